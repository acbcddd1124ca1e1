//! A step that is shared between threads gives what it would have on one.

use crate::stage::bits;
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{Event, EventKind, Jobs, Push, STEP, Settings, Stats, Surface};
use ragdoll_testkit::workload::{Level, Run, Scene};
use ragdoll_world::{Geometry, Placement};
use std::sync::atomic::{AtomicU32, Ordering};

/// Starts a thread for each job, and counts them.
#[derive(Default)]
struct Threads(AtomicU32);

impl Jobs for Threads {
    fn run(&self, count: u32, job: &(dyn Fn() + Sync)) {
        self.0.fetch_add(count, Ordering::Relaxed);
        std::thread::scope(|scope| (0..count).for_each(|_| drop(scope.spawn(job))));
    }
}

/// Makes this many calls, whatever it was asked for.
struct Wayward(u32);

impl Jobs for Wayward {
    fn run(&self, _: u32, job: &(dyn Fn() + Sync)) {
        (0..self.0).for_each(|_| job());
    }
}

type Frame = (Vec<u32>, Vec<Event>, Vec<Push>, Stats, u64);

/// A street where some bodies pile up and a long blade sweeps through the rest.
fn play(threads: u32, max_events: u32, jobs: &dyn Jobs) -> Vec<Frame> {
    let mut scene = Scene::street(150);
    for index in [10, 80, 140] {
        scene.launches[index].pile = 1;
        scene.launches[index].position =
            scene.launches[10].position + DVec3::Y * (index as f64 / 70.0);
        scene.launches[index].velocity = Vec3::ZERO;
    }
    let mut settings = Settings::default();
    (settings.threads, settings.max_events) = (threads, max_events);
    let Run { mut ragdolls, mut world, bodies, .. } = Run::new(&scene, &settings).unwrap();
    let mut surface = Surface::default();
    surface.report_pushes = true;
    let at = |time: f64| Placement::new(DVec3::new(-20.0 + 6.0 * time, 0.5, -20.0), Quat::IDENTITY);
    let blade =
        world.add(&Geometry::box_of(Vec3::new(1.0, 1.5, 70.0)).unwrap(), at(0.0), surface).unwrap();
    let mut matrices = vec![Mat4::NAN; 11 * bodies.len()];
    let frame = |step: usize| {
        world.move_to(blade, at(step as f64 * STEP), STEP).unwrap();
        ragdolls.step_on(jobs, STEP, &world).unwrap();
        for (&body, matrices) in bodies.iter().zip(matrices.chunks_mut(11)) {
            ragdolls.read_matrices(body, matrices).unwrap();
        }
        let (events, pushes) = (ragdolls.events().to_vec(), ragdolls.pushes().to_vec());
        (bits(&matrices), events, pushes, ragdolls.stats(), ragdolls.state_hash())
    };
    (1..=170).map(frame).collect()
}

fn first_difference(one: &[Frame], other: &[Frame]) -> Option<usize> {
    one.iter().zip(other).position(|(one, other)| one != other)
}

#[test]
fn any_number_of_threads_gives_the_same_poses_events_and_pushes() {
    let jobs = Threads::default();
    let expected = play(1, 1024, &jobs);
    assert_eq!(jobs.0.load(Ordering::Relaxed), 0, "one thread needs no jobs");
    for kind in [EventKind::Impact, EventKind::Settled] {
        assert!(expected.iter().flat_map(|frame| &frame.1).any(|event| event.kind == kind));
    }
    for threads in [2, 4] {
        assert_eq!(first_difference(&play(threads, 1024, &jobs), &expected), None);
    }
    assert!(jobs.0.load(Ordering::Relaxed) > 600);
}

#[test]
fn the_same_events_are_lost_on_any_number_of_threads() {
    let jobs = Threads::default();
    let expected = play(1, 3, &jobs);
    assert!(expected.iter().any(|frame| frame.3.events_lost > 0));
    assert!(expected.iter().any(|frame| frame.3.pushes_lost > 0));
    assert_eq!(first_difference(&play(3, 3, &jobs), &expected), None);
}

#[test]
fn a_job_system_that_makes_too_few_or_too_many_calls_changes_nothing() {
    assert_eq!(first_difference(&play(2, 64, &Wayward(0)), &play(2, 64, &Wayward(5))), None);
}

#[test]
fn two_piles_are_two_jobs_and_fall_as_on_one_thread() {
    let piles = [-5.0, 5.0].map(|x| Scene::pile(Level::default(), 10, DVec3::X * x).launches);
    let play = |threads| {
        let (mut settings, jobs) = (Settings::default(), Threads::default());
        settings.threads = threads;
        let mut run = Run::new(&Scene::new(Level::floor(), piles.concat()), &settings).unwrap();
        (0..120).for_each(|_| _ = run.ragdolls.step_on(&jobs, STEP, &run.world).unwrap());
        (run.ragdolls.state_hash(), jobs.0.into_inner())
    };
    let ((alone, _), (shared, jobs)) = (play(1), play(2));
    assert!(alone == shared && jobs > 60, "{jobs} jobs");
}
