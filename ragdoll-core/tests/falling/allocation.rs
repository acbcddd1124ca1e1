//! A steady step stays off the heap.

use crate::drive::{Build, add_vehicle, truck};
use crate::stage::{Stage, lying_at};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3};
use ragdoll_core::{STEP, Seed, Settings, Viewer};
use ragdoll_testkit::workload::{Engine, Host, Launch, Level, Run, Scene, Solid, Terrain};
use ragdoll_world::Placement;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises about `layout` are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How often `work` allocates.
pub fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// Steps, reads and disturbs every figure for 8 s. Returns the steps that allocated.
fn allocating_steps(run: &mut Run) -> Vec<usize> {
    let mut matrices = [Mat4::IDENTITY; 11];
    let allocates = |&step: &usize| {
        let before = ALLOCATIONS.get();
        run.step();
        for &body in &run.bodies {
            run.ragdolls.read_matrices_from(body, DVec3::ONE, &mut matrices).unwrap();
            run.ragdolls.bounds(body).unwrap();
            run.ragdolls.position(body).unwrap();
            if step == 300 {
                run.ragdolls.apply_impulse(body, 1, Vec3::Y * 100.0, None).unwrap();
            }
        }
        ALLOCATIONS.get() != before
    };
    (0..480).filter(allocates).collect()
}

#[test]
fn falling_settling_waking_and_reading_allocate_nothing() {
    let rough = |cell: f64| {
        Level(vec![Solid::Terrain(Terrain::new(300, cell, |x, z| 0.002 * (9e3 * x * z).sin()))])
    };
    let dropped = |cell, count| Scene::drops(rough(cell), count, DVec3::Y * 1.2, 0.5);
    let heap = Scene::new(Level::floor(), [Launch { pile: 1, ..Launch::default() }; 40]);
    let scenes = [
        ("flat", Scene::flat(40)),
        ("street", Scene::street(256)),
        ("fine mesh", dropped(0.1, 20)),
        ("scan", dropped(0.02, 1)),
        ("heap", heap),
    ];
    for (name, scene) in scenes {
        let before = ALLOCATIONS.get();
        let mut run = Run::new(&scene, &Settings::default()).unwrap();
        assert!(ALLOCATIONS.get() > before, "allocations are not being counted");
        let first = allocating_steps(&mut run);
        assert!(first.is_empty(), "{name}: the first fall allocated in steps {first:?}");
        let lowest = run.ragdolls.bounds(run.bodies[0]).unwrap().min.y;
        assert!(lowest > -0.2, "{name}: it is at {lowest} m");
    }
}

#[test]
fn a_game_with_a_truck_a_pile_followers_and_a_cap_allocates_nothing() {
    for host in [Host::Shapes, Host::RaysAndMotion] {
        let mut scene = Scene::pile(Level::floor(), 4, DVec3::Y);
        scene.launches.push(lying_at(dvec3(0.0, 0.2, 12.0)));
        scene
            .launches
            .extend((0..12).map(|n| Launch::at(dvec3(5.0 + 3.0 * f64::from(n), 0.2, 0.0))));
        let mut settings = Settings::default();
        settings.max_active = 12;
        let mut run = Run::new(&scene, &settings).unwrap();
        run.host = host;
        run.ragdolls.set_viewers(&[Viewer::at(DVec3::ZERO)]).unwrap();
        let truck = add_vehicle(&mut run.world, &truck(), Build::Mesh, Placement::at(DVec3::Y));
        let mut play = || {
            run.world.place(truck, Placement::at(DVec3::Y)).unwrap();
            for (&body, launch) in run.bodies.iter().zip(&scene.launches) {
                run.ragdolls.seed(body, &launch.place(Seed::default())).unwrap();
            }
            let mut frame = |step: u32| {
                let time = f64::from(step) * STEP;
                let pose = Placement::new(dvec3(0.0, 1.0, time * time), Quat::IDENTITY);
                run.world.move_to(truck, pose, STEP).unwrap();
                run.ragdolls
                    .set_viewers(&[Viewer::at(pose.position).looking(Vec3::Z, 2.0)])
                    .unwrap();
                run.ragdolls.follow(run.bodies[5], Some(dvec3(5.0, 0.0, time))).unwrap();
                if step == 240 {
                    run.ragdolls.blast(dvec3(20.0, 0.0, 0.0), 15.0, 5.0).unwrap();
                }
                run.step();
            };
            (1..360).filter(|&step| allocations(|| frame(step)) > 0).collect::<Vec<_>>()
        };
        let first = play();
        assert!(first.is_empty(), "{host:?}: the first game allocated in steps {first:?}");
        assert_eq!(play(), [0_u32; 0], "{host:?}: steps of a second game that allocated");
    }
}

#[test]
fn thousands_of_moving_objects_allocate_nothing_and_the_one_that_matters_still_hits() {
    let mut stage = Stage::one(Level::floor(), lying_at(DVec3::Y * 0.15));
    stage.settle();
    let place = |car: usize, time: f64| {
        Placement::at(dvec3(10.0 * (2999 - car) as f64, 1.0, 10.0 * time - 6.0))
    };
    let cars: Vec<_> = (0..3000)
        .map(|car| add_vehicle(&mut stage.run.world, &truck(), Build::Boxes, place(car, 0.0)))
        .collect();
    for step in 1..=40 {
        for (car, &object) in cars.iter().enumerate() {
            stage.run.world.move_to(object, place(car, f64::from(step) * STEP), STEP).unwrap();
        }
        assert_eq!(allocations(|| _ = stage.run.call(STEP).unwrap()), 0, "step {step}");
        assert!(step > 8 || stage.is_settled(), "step {step}");
    }
    assert!(stage.position().z > 3.0);
}
