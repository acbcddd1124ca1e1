//! What a client draws of a server's ragdoll, over a bad link.

use crate::allocation::allocations;
use crate::drive::{deck, truck};
use crate::expect::Expect;
use crate::link::{Client, DELAY, EVERY, LAG, Link, assert_whole, lossy, update};
use crate::stage::{Stage, clearance, lying_at, steps};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Cast, Event, EventKind, STEP, Seed, Sender, Settings, State, Surface};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Scene, Solid, Worst};
use ragdoll_world::Placement;

pub fn off_a_wall(seed: u32) -> Scene {
    let wall = Solid::block(vec3(10.0, 4.0, 0.6), dvec3(0.0, 2.0, 0.0));
    let velocity = vec3(0.0, 0.0, 2.5) + Random(seed.wrapping_mul(0x9e37_79b9)).vector(0.5);
    Scene::new(Level::floor().with(wall), [Launch { velocity, ..Launch::at(DVec3::Y * 4.0) }])
}

/// It rolls, heaves and turns at 8 m/s, and a body lies 30 m from its middle.
fn ship(time: f64) -> Placement {
    let (time, speed) = (time.max(0.0), (time / 4.0).clamp(0.0, 1.0));
    let turn = Quat::from_rotation_y((0.03 * time * speed) as f32)
        * Quat::from_rotation_z((0.02 * speed * (0.6 * time).sin()) as f32);
    let ahead = if time < 4.0 { time * time } else { 8.0 * time - 16.0 };
    Placement::new(dvec3(0.0, 0.3 * speed * (0.5 * time).sin(), ahead), turn)
}

pub fn on_a_ship() -> Link {
    let scene = Scene::new(Level::default(), [lying_at(dvec3(2.0, 0.3, 30.0))]);
    let mut link = Link::new(&scene, lossy(0.05, 1));
    link.drive(deck(100.0), ship);
    link
}

/// The most that any part moves from one frame to the next.
pub fn fastest<'a>(film: impl IntoIterator<Item = &'a Posture<'static>>) -> f64 {
    let film: Vec<_> = film.into_iter().collect();
    film.windows(2).map(|pair| pair[1].farthest_move(pair[0]).1).fold(0.0, f64::max)
}

#[test]
fn a_second_after_a_fall_from_a_wall_settles_the_client_has_it_within_5_mm_and_rays_agree() {
    for seed in 0..16 {
        let mut link = Link::new(&off_a_wall(seed), lossy(0.05, seed));
        // Some falls cross the place where stamps wrap, and some are on a clock that has run for years.
        link.epoch = [0.0, 66.9, 1.7e9 + 0.123_456][seed as usize % 3];
        link.settle();
        link.play(1.0);
        let error = link.drawn().farthest_move(&link.server.posture()).1;
        assert!(error < 0.005 && link.client.state() == State::Settled, "{seed}: {error} m");
        for part in 0..11 {
            let ray = Cast::ray(link.drawn().centre(part) + DVec3::Y * 2.0, Vec3::NEG_Y, 5.0);
            let [seen, real] = [&link.client.ragdolls, &link.server.run.ragdolls]
                .map(|set| set.cast(&ray).unwrap().unwrap());
            assert!(seen.point.distance(real.point) < 0.005, "{seed}: {seen:?} {real:?}");
        }
        assert_eq!(link.traffic(2.0), 0);
        let bytes: usize = link.truth.iter().map(|frame| frame.2).sum();
        println!("{seed}: {bytes} bytes, {:.2} mm", error * 1e3);
    }
}

#[test]
fn a_fall_is_drawn_close_whole_and_smooth_though_updates_are_lost_repeated_and_reordered() {
    for seed in 0..8 {
        let mut random = Random(seed);
        let copies = move |_| {
            let count = random.between(0.9, 3.0) as usize;
            (0..count).map(|_| random.between(0.05, 0.25).into()).collect()
        };
        let mut link = Link::new(&off_a_wall(seed), Box::new(copies));
        let (mut film, mut sum) = (vec![], 0.0);
        for _ in 0..steps(3.0) {
            let Some(drawn) = link.frame() else { continue };
            assert_whole(&drawn);
            sum += drawn.origin(0).distance(link.true_pose().origin(0));
            film.push(drawn);
        }
        let (mean, real) = (sum / film.len() as f64, fastest(link.truth.iter().map(|it| &it.0)));
        assert!(film.len() > steps(2.5) && mean < 0.02, "{seed}: the pelvis is {mean} m off");
        assert!(fastest(&film) < 1.5 * real, "{seed}: {} m in a frame, for {real}", fastest(&film));
    }
}

#[test]
fn with_the_settle_and_the_wake_update_lost_it_is_right_soon_after_the_next_and_stale_ones_are_ignored()
 {
    let mut last = State::Active;
    // The first update of each state is lost. Every other comes again, seconds later.
    let fate = move |state| {
        if std::mem::replace(&mut last, state) == state {
            vec![DELAY, 0.27, 2.5, 5.0]
        } else {
            vec![]
        }
    };
    let mut link = Link::new(&off_a_wall(0), Box::new(fate));
    let mut clean = Link::new(&off_a_wall(0), lossy(0.0, 0));
    let next_update_and_a_little = 2.0 * EVERY as f64 * STEP + DELAY + 0.3;
    for _ in 0..2 {
        link.settle();
        link.play(next_update_and_a_little);
        for _ in 0..steps(1.5) {
            assert!(link.error() < 0.002 && link.client.state() == State::Settled);
            link.frame();
        }
        clean.play(link.server.time - clean.server.time);
        for link in [&mut link, &mut clean] {
            link.server.hit("torso", dvec3(0.0, 500.0, 150.0), None);
            link.play(next_update_and_a_little);
        }
        let off = link.drawn().farthest_move(&clean.drawn()).1;
        assert!(off < 0.002 && link.client.state() == State::Active, "{off} m from a clean link's");
    }
    // Receipts for the earlier rests are still arriving, and must not end the repeats of this one.
    link.fate = Box::new(|state| if state == State::Active { vec![DELAY] } else { vec![] });
    link.settle();
    link.play(5.0);
    assert!(link.traffic(1.0) > 0);
}

#[test]
fn after_an_outage_it_has_stayed_above_the_floor_and_glides_to_the_truth_within_0_3_s() {
    let mut link = Link::new(&off_a_wall(0), lossy(0.0, 0));
    while link.server.position().y > 2.0 {
        link.frame();
    }
    link.fate = lossy(1.0, 0);
    link.settle();
    assert!(link.drawn().origin(0).y > 0.1 && link.error() > 0.2);
    link.fate = lossy(0.0, 0);
    let (error, frames) = (link.error(), EVERY + steps(DELAY + 0.3));
    let film: Vec<_> = (0..frames).filter_map(|_| link.frame()).collect();
    assert!(link.error() < 0.002, "{} m", link.error());
    assert!(fastest(&film) < 0.4 * error, "{} of {error} m in a frame", fastest(&film));
}

#[test]
fn a_late_joiner_draws_nothing_until_it_has_the_ship_and_then_is_right_and_never_slides() {
    let mut link = on_a_ship();
    link.fate = lossy(1.0, 0);
    link.play(8.0);
    assert!(link.server.is_settled());
    (link.sender, link.fate) = (Sender::default(), lossy(0.05, 2));
    for _ in 0..steps(1.0) {
        assert!(link.frame().is_none());
        let ray = Cast::ray(DVec3::Y * 5.0, Vec3::NEG_Y, 10.0);
        assert_eq!(link.client.ragdolls.cast(&ray).unwrap(), None);
    }
    link.show_vehicle();
    let (first, mut place) = (link.truth.len(), None);
    for _ in 0..steps(80.0) {
        assert_whole(&link.frame().unwrap());
        assert!(link.error() < 0.001 && link.client.state() == State::Settled, "{}", link.error());
        let Placement { position, rotation } = ship(link.render_time());
        let root = link.client.ragdolls.position(link.client.body).unwrap();
        let aboard = rotation.as_dquat().normalize().inverse() * (root - position);
        assert!(place.get_or_insert(aboard).distance(aboard) < 1e-4);
    }
    assert!(link.truth[first..].iter().all(|frame| frame.2 == 0), "a settled rider is silent");
}

#[test]
fn a_body_that_falls_into_a_fast_truck_and_is_blown_out_takes_28_bytes_and_stays_close() {
    let launch = Launch { velocity: Vec3::Z * 20.0, ..Launch::at(DVec3::Y * 2.0) };
    let mut link = Link::new(&Scene::new(Level::floor(), [launch]), lossy(0.0, 0));
    link.drive(truck(), |time| Placement::at(dvec3(0.0, 1.0, 20.0 * time)));
    link.show_vehicle();
    link.play(LAG as f64 * STEP);
    for frame in 0..steps(8.0) {
        if frame == steps(5.0) {
            assert!(link.truth[steps(4.5)..].iter().all(|frame| frame.2 == 0));
            link.server.hit("torso", dvec3(250.0, 600.0, 0.0), None);
        }
        let off = link.frame().unwrap().origin(0).distance(link.true_pose().origin(0));
        // A blow changes the velocity between two updates, and the client can only guess until the second.
        let lately = link.truth.windows(2).rev().take(LAG + steps(0.3));
        let velocities: Vec<_> =
            lately.map(|pair| (pair[1].0.origin(0) - pair[0].0.origin(0)) / STEP).collect();
        let changes = velocities.iter().zip(velocities.iter().skip(4)).map(|(a, b)| a.distance(*b));
        let unknown = changes.fold(0.0, f64::max) / 15.0;
        assert!(off < 0.03 + unknown, "{off} m off at frame {frame}, where {unknown} is unknown");
    }
    assert!(link.truth.iter().all(|&(_, state, bytes)| state != State::Active || bytes <= 28));
}

#[test]
fn a_body_that_settled_on_a_parked_truck_goes_with_it_and_is_silent_again() {
    let mut link =
        Link::new(&Scene::new(Level::floor(), [lying_at(DVec3::Y * 1.3)]), lossy(0.0, 0));
    link.drive(truck(), |time| Placement::at(dvec3(0.0, 1.0, 0.5 * (time - 3.0).max(0.0).powi(2))));
    link.show_vehicle();
    link.play(4.0);
    assert_eq!(link.traffic(4.0), 0);
    assert!(link.server.position().z > 10.0 && link.error() < 0.002, "{} m", link.error());
}

#[test]
fn a_rider_on_a_carrier_with_no_user_id_is_sent_in_the_world_and_still_keeps_up() {
    let mut link =
        Link::new(&Scene::new(Level::floor(), [lying_at(DVec3::Y * 1.3)]), lossy(0.0, 0));
    let id = link.drive(truck(), |time| Placement::at(dvec3(0.0, 1.0, 0.5 * time * time)));
    link.server.run.world.set_surface(id, Surface::default()).unwrap();
    link.play(4.0);
    assert!(link.server.is_settled());
    assert_eq!(link.traffic(1.0), 15 * 28);
    assert!(link.drawn().origin(0).distance(link.true_pose().origin(0)) < 0.005);
}

#[test]
fn a_teleport_and_a_new_seed_are_jumps_with_nothing_drawn_between() {
    let mut link = Link::new(&Scene::new(Level::floor(), [Launch::default()]), lossy(0.1, 3));
    for (round, x) in [50.0, 100.0, 150.0, 200.0, 250.0].into_iter().enumerate() {
        for _ in 0..steps(0.7) {
            let x = link.frame().map_or(0.0, |drawn| drawn.origin(0).x);
            assert!((x - 50.0 * (x / 50.0).round()).abs() < 2.0, "drawn at {x}");
        }
        assert!((link.drawn().origin(0).x - (x - 50.0)).abs() < 2.0);
        let (ragdolls, body) = (&mut link.server.run.ragdolls, link.server.body);
        if round % 2 == 0 {
            ragdolls.teleport(body, dvec3(x, 1.0, 0.0), Quat::IDENTITY).unwrap();
        } else {
            ragdolls.seed(body, &Seed::default().with_position(DVec3::X * x)).unwrap();
        }
    }
}

#[test]
fn a_replica_is_never_solved_ignores_hits_and_reports_the_servers_changes_of_state() {
    let (mut link, mut kinds) = (Link::new(&off_a_wall(0), lossy(0.0, 0)), vec![]);
    let mut play = |link: &mut Link, seconds| {
        for _ in 0..steps(seconds) {
            link.frame();
            assert_eq!(link.client.ragdolls.stats().solved, 0);
            kinds.extend(link.client.ragdolls.events().iter().map(|event| event.kind));
        }
    };
    play(&mut link, 6.0);
    let (root, Client { ragdolls, body, .. }) = (link.server.position(), &mut link.client);
    assert!(ragdolls.is_replica(*body).unwrap());
    ragdolls.apply_impulse(*body, 1, Vec3::Y * 500.0, None).unwrap();
    ragdolls.blast(root, 5.0, 10.0).unwrap();
    play(&mut link, 0.5);
    assert!(link.error() < 0.002);
    link.server.hit("torso", DVec3::Y * 300.0, None);
    play(&mut link, 0.3);
    link.server.run.ragdolls.end(link.server.body).unwrap();
    play(&mut link, 1.0);
    kinds.retain(|&kind| kind != EventKind::Impact);
    assert_eq!(kinds, [EventKind::Settled, EventKind::Woke, EventKind::Ended]);
    assert!(link.error() < 0.002 && link.traffic(1.0) == 0);
}

#[test]
fn each_end_can_shift_its_own_origin() {
    let scene = Scene::flat(1);
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    let (truth, shift) = (stage.settle(), dvec3(-300.0, 2.0, 70.0));
    stage.run.ragdolls.shift_origin(dvec3(1000.0, 0.0, 0.0)).unwrap();
    client.ragdolls.shift_origin(shift).unwrap();
    client.show(&update(&stage, 0, &mut Sender::default(), 0.0)).unwrap();
    assert!(client.posture_from(-shift).farthest_move(&truth).1 < 0.001);
}

#[test]
fn any_render_time_can_be_drawn_in_any_order_even_after_more_updates_than_are_kept() {
    let scene = off_a_wall(0);
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    let mut truth = vec![];
    for _ in 0..100 {
        let bytes = update(&stage, 0, &mut Sender::new(24), stage.time);
        client.ragdolls.receive_update(client.body, &bytes, 0.0).unwrap();
        truth.push((stage.time, stage.position()));
        stage.step();
    }
    for (time, root) in (0..100).map(|n| truth[n * 37 % 100]) {
        client.ragdolls.pose_replicas(time, &()).unwrap();
        let off = client.ragdolls.position(client.body).unwrap().distance(root);
        assert!(off < 0.15, "{off} m at {time} s");
    }
}

#[test]
fn writing_receiving_and_posing_allocate_nothing_after_the_first_update() {
    let mut link = on_a_ship();
    link.show_vehicle();
    link.play(0.3);
    for _ in 0..steps(4.0) {
        link.frame();
        let (time, buffer) = (link.render_time(), &mut [0; 100]);
        let Link { server, client: Client { ragdolls, body, .. }, world, .. } = &mut link;
        let count = allocations(|| {
            let (run, sender) = (&server.run, &mut Sender::default());
            let length =
                run.ragdolls.write_update(server.body, sender, server.time, &run.world, buffer);
            ragdolls.receive_update(*body, &buffer[..length.unwrap()], time).unwrap();
            ragdolls.pose_replicas(time, world).unwrap();
        });
        assert_eq!(count, 0);
    }
}

#[test]
fn a_replica_stays_out_of_the_ground_when_a_third_of_its_updates_are_lost() {
    let mut sunk = Worst::default();
    for (seed, launch) in Scene::flat(40).launches.into_iter().enumerate() {
        let mut link = Link::new(&Scene::new(Level::floor(), [launch]), lossy(0.3, seed as u32));
        for frame in 0..steps(4.0) {
            link.frame().inspect(|drawn| {
                sunk.add(-clearance(drawn), format_args!("fall {seed}, frame {frame}"))
            });
        }
    }
    Expect::default().worst("depth, m", &sunk, 0.05);
}

#[test]
fn a_replica_reports_impacts_when_the_servers_body_has_them() {
    let (mut heard, mut real, mut false_alarms) = (0, 0, 0);
    for (seed, launch) in Scene::flat(40).launches.into_iter().enumerate() {
        let mut link = Link::new(&Scene::new(Level::floor(), [launch]), lossy(0.05, seed as u32));
        let mut own = vec![];
        for _ in 0..steps(6.0) {
            link.frame();
            let impacts =
                link.client.ragdolls.events().iter().filter(|it| it.kind == EventKind::Impact);
            own.extend(impacts.map(|event| (link.render_time(), *event)));
        }
        let true_ones = link.server.events(0, EventKind::Impact);
        let is_among =
            |all: &[(f64, Event)], time: f64| all.iter().any(|other| (other.0 - time).abs() < 0.15);
        let hard: Vec<_> = true_ones.iter().filter(|(_, event)| event.speed > 3.0).collect();
        real += hard.len();
        heard += hard.iter().filter(|(time, _)| is_among(&own, *time)).count();
        false_alarms += own.iter().filter(|(time, _)| !is_among(&true_ones, *time)).count();
        assert!(own.iter().all(|(_, event)| event.normal.y > 0.99 && event.point.y.abs() < 0.01));
    }
    println!("{heard} of {real} hard impacts were heard, and {false_alarms} false ones");
    assert!(
        real > 100 && heard * 10 >= real * 9 && false_alarms * 10 <= real,
        "{heard} of {real}; {false_alarms} false"
    );
}
