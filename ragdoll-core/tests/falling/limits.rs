//! The library refuses input just beyond each stated limit, and names the limit.

use ragdoll_core::Fit;
use ragdoll_core::glam::{DVec2, DVec3, Vec2, Vec3};
use ragdoll_core::limits::*;
use ragdoll_core::*;
use ragdoll_world::limits::*;
use ragdoll_world::{Geometry, Placement};

#[track_caller]
fn assert_refused<T>(result: Result<T>, limit: impl ToString) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(&limit.to_string()), "{message}");
}

#[test]
fn a_character_beyond_a_limit_is_refused() {
    let changed = |change: fn(&mut RagdollDesc)| {
        let mut desc = RagdollDesc::humanoid();
        change(&mut desc);
        Rig::new(&desc)
    };
    assert_refused(changed(|it| it.parts.resize(MAX_PARTS + 1, it.parts[0].clone())), MAX_PARTS);
    let shapes = |it: &mut RagdollDesc| {
        it.parts[0].shapes = vec![it.parts[0].shapes[0]; MAX_SHAPES + 1];
    };
    assert_refused(changed(shapes), MAX_SHAPES);
    assert_refused(changed(|it| it.parts[0].mass = 1.1 * PART_MASS.end()), "mass");
    assert_refused(changed(|it| it.parts[0].position.x = 1.1 * MAX_RIG_SIZE), MAX_RIG_SIZE);

    let mut skeleton = Skeleton::default();
    skeleton.bones.push(Bone::new("bone", None, Transform::IDENTITY));
    let skin = vec![SkinVertex::new(Vec3::X, [0; 4], [1.0, 0.0, 0.0, 0.0]); MAX_SKIN_VERTICES + 1];
    assert_refused(Fit::new(&skeleton).with_skin(&skin).desc(), MAX_SKIN_VERTICES);
    skeleton.bones.resize(MAX_BONES + 1, Bone::new("bone", Some(0), Transform::IDENTITY));
    assert_refused(RagdollDesc::fit(&skeleton), MAX_BONES);
    assert_refused(RagdollDesc::from_text(&"#".repeat(MAX_RIG_TEXT + 1)), MAX_RIG_TEXT);
}

#[test]
fn a_fall_beyond_a_limit_is_refused() {
    let mut set = RagdollSet::default();
    let body = set.create(&Rig::new(&RagdollDesc::humanoid()).unwrap()).unwrap();
    let seeds = |share: f32| {
        [
            (Seed::default().with_velocity(Vec3::X * MAX_SPEED * share), "1000"),
            (Seed::default().with_spin(Vec3::X * MAX_SPIN * share), "200"),
            (Seed::default().with_position(DVec3::X * MAX_COORDINATE * f64::from(share)), "1e9"),
        ]
    };
    for ((within, limit), (beyond, _)) in seeds(0.99).into_iter().zip(seeds(1.01)) {
        set.seed(body, &within).unwrap();
        assert_refused(set.seed(body, &beyond), limit);
    }
    assert_refused(set.set_viewers(&[Viewer::at(DVec3::ZERO); MAX_VIEWERS + 1]), MAX_VIEWERS);
    assert_refused(set.set_water(&[Water::level(0.0); MAX_WATERS + 1]), MAX_WATERS);
    assert_refused(set.set_grip(body, MAX_GRIPS, None), MAX_GRIPS);
    let [mut events, mut threads] = [Settings::default(); 2];
    (events.max_events, threads.threads) = (MAX_EVENTS + 1, MAX_THREADS + 1);
    assert_refused(set.set_settings(&events), MAX_EVENTS);
    assert_refused(set.set_settings(&threads), MAX_THREADS);
}

#[test]
fn scenery_beyond_a_limit_is_refused() {
    let triangles = vec![[0; 3]; MAX_MESH_TRIANGLES + 1];
    assert_refused(Geometry::mesh(&[Vec3::ZERO], &triangles), MAX_MESH_TRIANGLES);
    assert_refused(Geometry::convex_hull(&vec![Vec3::X; MAX_HULL_POINTS + 1]), MAX_HULL_POINTS);
    let side = MAX_HEIGHTFIELD_SIDE + 1;
    let field = Geometry::heightfield(&vec![0.0; 2 * side], side, 2, Vec2::ONE);
    assert_refused(field, MAX_HEIGHTFIELD_SIDE);
    let children =
        vec![(Placement::IDENTITY, Geometry::ball(1.0).unwrap()); MAX_COMPOUND_CHILDREN + 1];
    assert_refused(Geometry::compound(&children), MAX_COMPOUND_CHILDREN);
    let line: Vec<_> = (0..MAX_FLAT_SEGMENTS + 2).map(|x| DVec2::X * x as f64).collect();
    let space = FlatSpace::new(1.0, false).unwrap();
    let added = FlatScenery::default().add_line(&line, space, &Surface::default());
    assert_refused(added, MAX_FLAT_SEGMENTS);
}
