use crate::character;
use crate::flat_stage::{Stage, pixels, room, tilted, wrapped};
use ragdoll_core::glam::{DVec2, DVec3, Mat4, Quat, Vec2, dvec2, dvec3, vec2, vec3};
use ragdoll_core::*;

/// Throws of up to 12 m/s, in every direction and at every tilt.
fn throws() -> impl Iterator<Item = Stage> {
    (0..48).map(|throw| {
        let velocity = Vec2::from_angle(2.4 * throw as f32) * 25.0 * throw as f32;
        Stage::new(&FlatSeed::new(&tilted(1.1 * throw as f32, 220.0)).with_velocity(velocity))
    })
}

#[test]
fn thrown_figures_keep_their_limits_stay_in_the_room_and_settle() {
    let room = room();
    for (throw, mut stage) in throws().enumerate() {
        let (mut worst, mut deep) = (0.0_f32, 0.0_f64);
        for _ in 0..600 {
            stage.run(1, &room);
            let Bounds { min, max } = stage.set.bounds(stage.body).unwrap();
            deep = deep.max((-min.y).max(-4.0 - min.x).max(max.x - 4.0));
            worst = worst.max(stage.excess(1.0));
            assert!(stage.off_plane() < 1e-3, "throw {throw}: {}", stage.off_plane());
        }
        let bounds = stage.set.bounds(stage.body).unwrap();
        assert!(worst < 5.0 && deep < 0.01, "throw {throw}: {worst}° past a limit, {deep} m deep");
        assert!(stage.settled(), "throw {throw}");
        assert!(stage.excess(1.0) < 1.0 && bounds.min.y.abs() < 0.005, "throw {throw}");
    }
}

#[test]
fn a_figure_stays_in_its_plane_when_struck_across_it() {
    let (mut stage, room) = (Stage::new(&FlatSeed::new(&tilted(0.0, 0.0))), room());
    for step in 0..330 {
        if step % 30 == 0 {
            let point = stage.set.position(stage.body).unwrap() + dvec3(0.1, 0.2, 0.3);
            let blow = vec3(if step % 60 == 0 { 200.0 } else { -200.0 }, 100.0, 500.0);
            stage.set.apply_impulse(stage.body, step / 30, blow, Some(point)).unwrap();
        }
        stage.run(1, &room);
        assert!(stage.off_plane() < 1e-3, "step {step}: {}", stage.off_plane());
    }
}

#[test]
fn a_seed_from_outside_the_plane_is_put_in_it() {
    let mut stage = Stage::new(&FlatSeed::new(&tilted(0.0, 0.0)));
    let seed = Seed::default().with_position(dvec3(1.0, 1.0, 7.0)).with_spin(vec3(3.0, 3.0, 0.0));
    stage.set.seed(stage.body, &seed.with_rotation(Quat::from_rotation_y(0.7))).unwrap();
    assert!(stage.off_plane() < 1e-5);
    stage.run(600, &room());
    assert!(stage.settled() && stage.off_plane() < 1e-3);
}

#[test]
fn a_figure_that_goes_limp_standing_lies_down() {
    for push in [0.0, -20.0, 20.0, -60.0, 60.0, -120.0, 120.0] {
        let mut stage =
            Stage::new(&FlatSeed::new(&tilted(0.0, 0.0)).with_velocity(vec2(push, 0.0)));
        stage.run(360, &room());
        let top = stage.set.bounds(stage.body).unwrap().max.y;
        assert!(stage.settled() && top < 0.7, "pushed at {push}, it is {top} m tall");
    }
}

#[test]
fn figures_dropped_on_their_feet_do_not_end_kneeling_or_sitting_up() {
    let (room, rest) = (room(), tilted(0.0, 0.0));
    let is_upright = |drop: &u32| {
        let poses = tilted(0.03 * (drop % 15) as f32 - 0.21, 5.0 + 12.0 * f64::from(drop / 15));
        let mut stage = Stage::new(&FlatSeed::new(&poses));
        stage.run(480, &room);
        !stage.settled() || (stage.poses()[1].angle - rest[1].angle).cos() > 0.7
    };
    let upright: Vec<_> = (0..120).filter(is_upright).collect();
    assert!(upright.len() <= 1, "{upright:?}");
}

#[test]
fn the_seeded_pose_reads_back_far_from_the_origin() {
    let mut poses = tilted(0.8, 0.0);
    poses.iter_mut().for_each(|pose| pose.position += dvec2(3e7, -2e6));
    poses[4].angle -= 1.0;
    for (read, given) in Stage::new(&FlatSeed::new(&poses)).poses().iter().zip(&poses) {
        assert!(read.position.distance(given.position) < 0.01, "{read:?} {given:?}");
        assert!(wrapped(read.angle - given.angle).abs() < 1e-4, "{read:?} {given:?}");
    }
}

#[test]
fn every_bone_keeps_the_velocity_that_it_was_seeded_with() {
    let poses = tilted(0.0, 500.0);
    let turning = |pose: &FlatPose| FlatVelocity {
        velocity: (pose.position - poses[0].position).perp().as_vec2() * 2.0,
        spin: 2.0,
    };
    let mut velocities: Vec<_> = poses.iter().map(turning).collect();
    velocities[6].spin += 5.0;
    let seed = FlatSeed::new(&poses).with_velocities(&velocities).with_velocity(vec2(300.0, 0.0));
    let mut stage = Stage::new(&seed);
    stage.run(1, &());
    for ((now, before), velocity) in stage.poses().iter().zip(&poses).zip(&velocities) {
        let linear = ((now.position - before.position) / STEP).as_vec2() - vec2(300.0, 10.0);
        assert!(linear.distance(velocity.velocity) < 15.0, "{linear} {velocity:?}");
        let spin = wrapped(now.angle - before.angle) / STEP as f32;
        assert!((spin - velocity.spin).abs() < 0.5, "{spin} {velocity:?}");
    }
}

#[test]
fn y_down_is_the_mirror_image_of_y_up() {
    let flip = |pose: FlatPose| FlatPose {
        position: pose.position * dvec2(1.0, -1.0),
        angle: -pose.angle,
    };
    let mut bones = character::bones();
    for bone in &mut bones {
        bone.rest = flip(bone.rest);
        bone.limits = bone.limits.map(|range| AngleRange { min: -range.max, max: -range.min });
    }
    let poses = tilted(0.3, 50.0);
    let flipped: Vec<_> = poses.iter().copied().map(flip).collect();
    let mut down = Stage::new(&FlatSeed::new(&poses).with_velocity(vec2(100.0, -200.0)));
    let seed = FlatSeed::new(&flipped).with_velocity(vec2(100.0, 200.0));
    let mut up = Stage::of(bones, FlatSpace::new(100.0, false).unwrap(), &seed);
    down.run(120, &Floor(0.0));
    up.run(120, &Floor(0.0));
    assert!(down.poses()[0].position.y > -60.0, "it fell down the screen");
    assert_eq!(down.poses(), up.poses().into_iter().map(flip).collect::<Vec<_>>());
}

#[test]
fn a_mirrored_figure_bends_the_other_way_even_when_laid_down_unsolved() {
    for (max_active, tilt) in [(1, 0.0), (0, 0.0), (0, 1.5), (0, -1.5), (0, 3.0)] {
        for side in [1.0, -1.0] {
            let mut stage = Stage::new(&FlatSeed::new(&tilted(tilt, 200.0)).mirrored(side < 0.0));
            let mut settings = Settings::default();
            settings.max_active = max_active;
            stage.set.set_settings(&settings).unwrap();
            stage.run(480, &room());
            let Bounds { min, max } = stage.set.bounds(stage.body).unwrap();
            let case = format!("cap {max_active}, tilt {tilt}, side {side}: {min} to {max}");
            assert!(stage.settled() && min.y.abs() < 0.02 && max.y < 0.7, "{case}");
            assert!(stage.excess(side) < 1.0 && stage.off_plane() < 1e-3, "{case}");
        }
    }
}

#[test]
fn a_thin_wall_stops_a_figure_at_50_metres_a_second() {
    let mut stage = Stage::new(&FlatSeed::new(&tilted(0.4, 100.0)).with_velocity(vec2(5e3, 0.0)));
    stage.run(60, &room());
    assert!(stage.set.bounds(stage.body).unwrap().max.x < 4.01 && stage.off_plane() < 1e-3);
}

#[test]
fn one_disc_and_a_long_rope_come_to_rest() {
    for (count, length) in [(1, 0.0), (40, 12.0)] {
        let link = |index: usize| {
            let rest = FlatPose { position: dvec2(12.0 * index as f64 - 200.0, -80.0), angle: 0.0 };
            FlatBone::new("", index.checked_sub(1), rest, length, 6.0)
        };
        let bones: Vec<_> = (0..count).map(link).collect();
        let poses: Vec<_> = bones.iter().map(|bone| bone.rest).collect();
        let mut stage = Stage::of(bones, pixels(), &FlatSeed::new(&poses));
        stage.run(300, &room());
        assert!(stage.settled() && stage.off_plane() < 1e-3);
        assert!(stage.poses().iter().all(|pose| (pose.position.y + 3.0).abs() < 0.3));
    }
}

/// The bits of each of `flags.len()` figures of one topology, flat or not, after a fall together.
fn fall_together(simd: Simd, flags: &[bool]) -> Option<Vec<Vec<[u32; 16]>>> {
    let mut settings = Settings::default();
    settings.simd = simd;
    let (mut set, room) = (RagdollSet::new(&settings).ok()?, room());
    let mut desc = RagdollDesc::from_flat_bones(&character::bones(), pixels()).unwrap();
    let mut bodies = vec![];
    for (index, &flat) in flags.iter().enumerate() {
        desc.flat = flat;
        bodies.push(set.create(&Rig::new(&desc).unwrap()).unwrap());
        let seed = Seed::default().with_position(DVec3::Y).with_spin(vec3(1.0, 0.0, 2.0));
        set.seed(bodies[index], &seed.with_velocity(vec3(index as f32 - 9.0, 0.0, 1.0))).unwrap();
    }
    (0..90).for_each(|_| _ = set.step(STEP, &room).unwrap());
    let read = |body| {
        let mut matrices = [Mat4::IDENTITY; 11];
        set.read_matrices(body, &mut matrices).unwrap();
        matrices.map(|matrix| matrix.to_cols_array().map(f32::to_bits)).to_vec()
    };
    Some(bodies.into_iter().map(read).collect())
}

#[test]
fn flat_and_free_figures_in_one_pack_have_the_same_bits_at_every_width() {
    let flags: Vec<_> = (0..19).map(|index| index % 3 != 0).collect();
    let scalar = fall_together(Simd::Scalar, &flags).unwrap();
    assert!(f32::from_bits(scalar[0][0][14]) > 0.1, "the free figure left the plane");
    for simd in [Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon] {
        assert!(fall_together(simd, &flags).is_none_or(|wide| wide == scalar), "{simd:?}");
    }
}

#[test]
fn parts_pass_through_each_other_unless_asked() {
    // An arm on a post, swung down on to a second arm that cannot turn.
    let bone = |parent, y, angle| {
        FlatBone::new("", parent, FlatPose { position: dvec2(0.0, y), angle }, 60.0, 8.0)
    };
    let fixed = bone(Some(0), -20.0, 0.0).with_limits(AngleRange::degrees(0.0, 0.0));
    let bones = vec![bone(None, 0.0, -1.571), bone(Some(0), -50.0, 0.0), fixed];
    let poses: Vec<_> = bones.iter().map(|bone| bone.rest).collect();
    for collide in [false, true] {
        let mut desc = RagdollDesc::from_flat_bones(&bones, pixels()).unwrap();
        desc.self_collision |= collide;
        let mut stage = Stage::of(bones.clone(), pixels(), &FlatSeed::new(&poses));
        stage.set.destroy(stage.body).unwrap();
        stage.body = stage.set.create(&Rig::new(&desc).unwrap()).unwrap();
        stage.set.seed_flat(stage.body, &FlatSeed::new(&poses), pixels()).unwrap();
        stage.set.pin(stage.body, 0).unwrap();
        stage.run(600, &());
        assert_eq!(stage.poses()[1].angle < 0.6, collide, "{:?}", stage.poses());
    }
}

#[test]
fn a_flat_fall_allocates_nothing() {
    let (mut poses, room) = (tilted(0.5, 100.0), room());
    let Stage { mut set, body, space, .. } = Stage::new(&FlatSeed::new(&poses));
    let allocations = allocation_counter::measure(|| {
        set.seed_flat(body, &FlatSeed::new(&poses), space).unwrap();
        for _ in 0..120 {
            set.step(STEP, &room).unwrap();
            set.read_flat(body, space, &mut poses).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn casts_meet_a_lines_faces_and_ends() {
    let mut ledge = FlatScenery::default();
    let points = [DVec2::ZERO, DVec2::X, DVec2::X, DVec2::X * 2.0];
    ledge.add_line(&points, FlatSpace::default(), &Surface::default()).unwrap();
    let (down, up) = (vec3(0.0, -1.0, 0.0), vec3(0.0, 1.0, 0.0));
    for (origin, direction, radius, expected) in [
        (dvec3(1.0, 3.0, 9.0), down, 0.0, Some((3.0, up))),
        (dvec3(0.5, -3.0, 0.0), up, 0.5, Some((2.5, down))),
        (dvec3(0.5, 3.0, 0.0), vec3(0.0, -0.6, 0.8), 0.0, Some((5.0, up))),
        (dvec3(2.3, 3.0, 0.0), down, 0.5, Some((2.6, vec3(0.6, 0.8, 0.0)))),
        (dvec3(2.3, 3.0, 0.0), down, 0.0, None),
        (dvec3(0.5, 0.5, 0.0), up, 0.5, None),
        (dvec3(0.5, 0.5, 0.0), vec3(1.0, 0.0, 0.0), 0.5, None),
        (dvec3(0.5, 30.0, 0.0), down, 0.0, None),
    ] {
        let hit = ledge.cast(&Cast::ball(origin, direction, 10.0, radius));
        assert_eq!(hit.is_some(), expected.is_some(), "from {origin}");
        if let Some((hit, (distance, normal))) = hit.zip(expected) {
            assert!(
                (hit.distance - distance).abs() + hit.normal.distance(normal) < 1e-5,
                "{hit:?}"
            );
        }
    }
}

#[test]
fn a_replica_stays_in_the_plane_and_has_the_servers_sprites() {
    let poses = tilted(0.5, 100.0);
    for mirrored in [false, true] {
        let mut server = Stage::new(&FlatSeed::new(&poses).mirrored(mirrored));
        let mut client = Stage::new(&FlatSeed::new(&poses));
        client.set.end(client.body).unwrap();
        let (sender, bytes, room) = (&mut Sender::new(8), &mut [0; 100], room());
        for time in (1..100).map(|round| f64::from(round) * 4.0 * STEP) {
            server.run(4, &room);
            let length = server.set.write_update(server.body, sender, time, &room, bytes).unwrap();
            client.set.receive_update(client.body, &bytes[..length], time).unwrap();
            client.set.pose_replicas(time, &room).unwrap();
            assert!(client.off_plane() < 1e-5);
            for (seen, real) in client.poses().iter().zip(server.poses()) {
                let pixels = seen.position.distance(real.position);
                assert!(pixels < 5.0, "{pixels} pixels at {time} s");
            }
        }
    }
}
