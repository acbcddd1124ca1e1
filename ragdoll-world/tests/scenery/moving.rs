//! Objects that move, and the record of what has changed.

use crate::casts::clearance;
use crate::levels::*;
use glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{Bounds, Cast, Change, Motion, Nearby, ObjectId, Piece, STEP, Scenery, Surface};
use ragdoll_world::{Geometry, Placement, World};

fn alone(geometry: &Geometry, pose: Placement) -> (World, ObjectId) {
    let mut world = World::default();
    let id = world.add(geometry, pose, Surface::default()).unwrap();
    (world, id)
}

fn ball() -> (World, ObjectId) {
    alone(&Geometry::ball(1.0).unwrap(), Placement::IDENTITY)
}

fn pose_after(motion: Motion, time: f64) -> Placement {
    let turn = Quat::from_scaled_axis(motion.spin * time as f32);
    Placement::new(motion.position + motion.velocity.as_dvec3() * time, turn * motion.rotation)
}

fn changes(world: &World, since: Option<u64>) -> Option<Vec<Change>> {
    let mut all = vec![];
    world.changes(since, &mut |change| all.push(*change)).then_some(all)
}

fn holds(bounds: Bounds, point: DVec3) -> bool {
    bounds.overlaps(&Bounds { min: point - 1e-5, max: point + 1e-5 })
}

fn pieces_during(world: &World, centre: DVec3, times: [f32; 2]) -> Vec<Piece> {
    let mut all = vec![];
    let mut keep = |_: &Surface, piece| all.push(piece);
    assert!(world.gather(&mut Nearby::new(centre, Vec3::ONE, !0, &mut keep).during(times)));
    all.retain(|piece| !matches!(piece, Piece::Hull { .. }));
    all
}

#[test]
fn a_motion_run_backward_gives_the_old_pose() {
    let (mut random, (mut world, id), mut old) = (Random(3), ball(), Placement::IDENTITY);
    for dt in [0.02, 0.25, 3.0].repeat(50) {
        let new = random.pose(5.0);
        world.move_to(id, new, dt).unwrap();
        let motion = world.motion(id).unwrap();
        let back = pose_after(motion, -dt);
        assert_eq!(motion.position, new.position);
        assert!(back.position.distance(old.position) < 1e-5);
        assert!(Vec3::AXES.iter().all(|&v| (back.rotation * v).distance(old.rotation * v) < 1e-5));
        assert!(motion.spin.length() * dt as f32 <= std::f32::consts::PI + 1e-5);
        old = new;
    }
}

#[test]
fn an_object_keeps_its_speed_until_it_stands_or_jumps() {
    let (mut world, id) = ball();
    let speed = |world: &World| world.motion(id).map(|motion| motion.velocity.x);
    assert_eq!(speed(&world), Some(0.0));
    for stop in [World::place, |world: &mut World, id, pose| world.move_to(id, pose, 0.5)] {
        world.place(id, Placement::IDENTITY).unwrap();
        world.move_to(id, Placement::at(DVec3::X), 0.5).unwrap();
        world.move_to(id, Placement::at(DVec3::X), 0.0).unwrap();
        assert_eq!(speed(&world), Some(2.0));
        let moving = world.revision();
        stop(&mut world, id, Placement::at(DVec3::X)).unwrap();
        assert_eq!((speed(&world), changes(&world, moving).unwrap().len()), (Some(0.0), 1));
        let standing = world.revision();
        stop(&mut world, id, Placement::new(DVec3::X, -Quat::IDENTITY)).unwrap();
        assert_eq!((world.revision(), changes(&world, standing)), (standing, Some(vec![])));
    }
    let hit = world.cast(&Cast::ray(dvec3(1.0, 5.0, 0.0), Vec3::NEG_Y, 9.0)).unwrap();
    assert_eq!(hit.surface.object, id);
    world.remove(id).unwrap();
    assert_eq!((speed(&world), world.motion(ObjectId::NONE)), (None, None));
}

#[test]
fn a_bad_move_or_shift_is_refused_and_changes_nothing() {
    let (mut world, id) = ball();
    let before = world.revision();
    for dt in [f64::NAN, f64::INFINITY, -1.0, 0.0, 1e-300] {
        for pose in
            [Placement::at(DVec3::X), Placement::new(DVec3::ZERO, Quat::from_rotation_x(1.0))]
        {
            assert!(world.move_to(id, pose, dt).unwrap_err().to_string().contains("`dt`"));
        }
    }
    for by in [DVec3::NAN, DVec3::X * 1e300] {
        assert!(world.shift_origin(by).unwrap_err().to_string().contains("`by`"));
    }
    assert_eq!(world.revision(), before);
}

#[test]
fn whatever_passes_through_the_box_in_its_times_is_handed_over_as_it_is_now() {
    let mut random = Random(4);
    for kind in every_kind() {
        let mut touches = 0;
        for _ in 0..150 {
            let (mut world, id) = alone(&kind, random.pose(1.0));
            world.move_to(id, random.pose(2.0), 0.05).unwrap();
            let motion = world.motion(id).unwrap();
            let all = pieces(&world, DVec3::ZERO, 40.0);
            let time = random.point(0.15).x;
            let then = pose_after(motion, time.into());
            let (local, offset) = (random.point(1.0), random.point(0.7));
            let now = motion.position.as_vec3() + motion.rotation * local;
            let centre = then.position.as_vec3() + then.rotation * local + offset;
            let truth = clearance(&all, now);
            if truth < 0.3 {
                touches += 1;
                let near = pieces_during(&world, centre.as_dvec3(), [time - 0.001, time]);
                assert!((clearance(&near, now - centre) - truth).abs() < 1e-4, "{kind:?}");
            }
        }
        assert!(touches > 2, "{kind:?}");
    }
}

#[test]
fn a_moving_object_that_misses_the_box_is_left_out() {
    let (mut world, id) = ball();
    world.move_to(id, Placement::at(DVec3::X), 0.01).unwrap();
    assert_eq!(pieces_during(&world, dvec3(9.0, 0.0, 0.0), [0.0, 0.1]).len(), 1);
    assert_eq!(pieces_during(&world, dvec3(9.0, 0.0, 0.0), [-0.01, 0.01]), []);
    assert_eq!(pieces_during(&world, dvec3(9.0, 0.0, 3.0), [0.0, 0.1]), []);
}

#[test]
fn a_change_holds_the_object_as_it_was_is_and_will_be() {
    let (mut random, half) = (Random(5), Vec3::new(3.0, 0.2, 1.0));
    let (mut world, id) = alone(&Geometry::box_of(half * 2.0).unwrap(), Placement::IDENTITY);
    let mut poses = vec![Placement::IDENTITY];
    for _ in 0..100 {
        let since = world.revision();
        poses.drain(..poses.len() - 1);
        for _ in 0..3 {
            let (old, turn) = (poses[poses.len() - 1], Quat::from_scaled_axis(random.point(0.1)));
            let position = old.position + random.point(1.0).as_dvec3();
            poses.push(Placement::new(position, (turn * old.rotation).normalize()));
            world.move_to(id, poses[poses.len() - 1], 0.01).unwrap();
        }
        let [change] = changes(&world, since).unwrap()[..] else { panic!("not once") };
        assert_eq!(change.object, id);
        for pose in poses.iter().chain([&pose_after(world.motion(id).unwrap(), STEP)]) {
            let corner = pose.rotation * (half * random.direction().signum());
            assert!(holds(change.bounds, pose.position + corner.as_dvec3()));
        }
        assert!((change.bounds.max - change.bounds.min).max_element() < 20.0);
    }
}

#[test]
fn a_jump_changes_nothing_between_its_ends() {
    let (mut world, id) = ball();
    let start = world.revision();
    world.place(id, Placement::at(DVec3::X * 100.0)).unwrap();
    world.move_to(id, Placement::at(DVec3::X * 105.0), 0.1).unwrap();
    let all = changes(&world, start).unwrap();
    let changed = |x| all.iter().any(|change| holds(change.bounds, DVec3::X * x));
    assert_eq!([0.0, 50.0, 100.0, 102.5].map(changed), [true, false, true, true]);
    assert_eq!(all.len(), 2);
}

#[test]
fn additions_removals_and_new_surfaces_are_changes() {
    let (mut world, old) = ball();
    let start = world.revision();
    world.remove(old).unwrap();
    let new = world
        .add(&Geometry::plane(Vec3::Y).unwrap(), Placement::IDENTITY, Surface::default())
        .unwrap();
    let [gone, added] = changes(&world, start).unwrap()[..] else { panic!("not two") };
    assert_eq!((gone.object, added.object), (old, new));
    assert_eq!(gone.bounds, Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE });
    assert!(holds(added.bounds, dvec3(1e6, 0.0, -1e6)));
    let (before, mut surface) = (world.revision(), Surface::default());
    surface.report_pushes = true;
    world.set_surface(new, surface).unwrap();
    assert_eq!(changes(&world, before), Some(vec![added]));
    assert_eq!((changes(&world, None), changes(&world, Some(7))), (None, None));
}

#[test]
fn thousands_of_vehicles_are_each_reported_once_without_allocating() {
    let (mut world, car) = (World::default(), Geometry::ball(1.0).unwrap());
    let at = |index: usize, tick: u32| {
        let along = f64::from(tick) * if index.is_multiple_of(2) { 0.2 } else { -0.2 };
        Placement::at(dvec3((index / 50) as f64 * 6.0 + along, 0.0, (index % 50) as f64 * 4.0))
    };
    let add = |index| world.add(&car, at(index, 0), Surface::default()).unwrap();
    let ids: Vec<_> = (0..2000).map(add).collect();
    let start = world.revision();
    let mut drive = |step: u32| {
        let (since, mut count) = (world.revision(), 0);
        for tick in step * 5 + 1..step * 5 + 6 {
            for (index, &id) in ids.iter().enumerate() {
                world.move_to(id, at(index, tick), 1.0 / 240.0).unwrap();
            }
        }
        assert!(world.changes(since, &mut |_| count += 1));
        assert_eq!(count, ids.len());
    };
    drive(0);
    assert_eq!(allocation_counter::measure(|| (1..9).for_each(drive)).count_total, 0);
    assert_eq!(changes(&world, start), None, "the log is bounded");
}

#[test]
fn shifting_the_origin_moves_everything_and_changes_nothing() {
    let (mut world, id) = ball();
    let (start, by) = (world.revision(), dvec3(4096.0, -8.0, 1e5));
    world.move_to(id, Placement::at(DVec3::X), 0.5).unwrap();
    let (before, near) = (world.revision(), pieces(&world, DVec3::ZERO, 1.0));
    world.shift_origin(by).unwrap();
    assert_eq!(changes(&world, before), Some(vec![]));
    assert!(holds(changes(&world, start).unwrap()[0].bounds, -by));
    assert_eq!((pieces(&world, -by, 1.0), pieces(&world, DVec3::ZERO, 1.0)), (near, vec![]));
    let motion = world.motion(id).unwrap();
    assert_eq!((motion.position, motion.velocity.x), (DVec3::X - by, 2.0));
    world.move_to(id, Placement::at(DVec3::X * 2.0 - by), 0.5).unwrap();
    assert_eq!(world.motion(id).unwrap().velocity, motion.velocity);
}
