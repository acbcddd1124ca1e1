//! Each kind of collider stops a figure, a ray and a ball.

use crate::trial::Trial;
use ragdoll_core::glam::{IVec3, Vec3, vec3};
use ragdoll_core::{Cast, Scenery};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use std::f32::consts::PI;

/// The middle of each collider's level top.
const TOP: Vec3 = vec3(30.0, 90.0, -20.0);

fn slab() -> [Vec3; 8] {
    Cuboid::new(vec3(3.0, 1.0, 3.0)).local_aabb().vertices()
}

#[test]
fn every_shape_bears_a_body() {
    let [a, b, c] = [vec3(-9.0, 0.0, -9.0), vec3(9.0, 0.0, -9.0), vec3(0.0, 0.0, 9.0)];
    let overturned = |shape| SharedShape::compound(vec![(Pose::rotation(Vec3::X * PI), shape)]);
    let cells: Vec<_> = (0..36).map(|it| IVec3::new(it / 6 - 3, 0, it % 6 - 3)).collect();
    let wires =
        (-60..=60).flat_map(|it| [-4.0, 4.0].map(|z| vec3(it as f32 * 0.04, 0.0, z))).collect();
    let kinds = [
        ("cuboid", SharedShape::cuboid(3.0, 1.0, 3.0), 1.0),
        ("round cuboid", SharedShape::round_cuboid(3.0, 1.0, 3.0, 0.2), 1.2),
        ("ball", SharedShape::ball(40.0), 40.0),
        ("capsule", SharedShape::capsule_y(2.0, 40.0), 42.0),
        ("half-space", SharedShape::halfspace(Vec3::Y), 0.0),
        ("triangle", SharedShape::triangle(a, b, c), 0.0),
        ("round triangle", SharedShape::round_triangle(a, b, c, 0.2), 0.2),
        ("mesh", SharedShape::trimesh(vec![a, b, c], vec![[0, 1, 2]]).unwrap(), 0.0),
        (
            "heightfield",
            SharedShape::heightfield(Array2::new(5, 5, vec![1.0; 25]), vec3(8.0, 2.0, 8.0)),
            2.0,
        ),
        ("voxels", SharedShape::voxels(Vec3::ONE, &cells), 1.0),
        (
            "polyline",
            SharedShape::polyline(wires, Some((0..121).map(|it| [2 * it, 2 * it + 1]).collect())),
            0.0,
        ),
        ("hull", SharedShape::convex_hull(&slab()).unwrap(), 1.0),
        ("round hull", SharedShape::round_convex_hull(&slab(), 0.2).unwrap(), 1.2),
        ("cylinder", SharedShape::cylinder(1.0, 3.0), 1.0),
        ("round cylinder", SharedShape::round_cylinder(1.0, 3.0, 0.2), 1.2),
        ("cone", overturned(SharedShape::cone(1.0, 3.0)), 1.0),
        ("round cone", overturned(SharedShape::round_cone(1.0, 3.0, 0.2)), 1.2),
    ];
    for (name, shape, height) in kinds {
        let mut trial = Trial::new(true, 60, 0);
        let collider = ColliderBuilder::new(shape).translation(TOP - Vec3::Y * height);
        trial.world.insert_collider(collider.rotation(Vec3::Y * 0.5), None);
        trial.start(TOP + Vec3::Y, true, Vec3::ZERO);
        trial.play(6.0, |_, _| ());
        let pelvis = trial.middle(0).y - TOP.y;
        assert!(
            trial.is_settled() && (0.09..0.14).contains(&pelvis),
            "{name}: the pelvis is {pelvis} m up"
        );
        for radius in [0.0, 0.25].into_iter().skip(usize::from(name == "polyline")) {
            let hit = trial.adapter.scenery(&trial.world).cast(&Cast::ball(
                (TOP + Vec3::Y).into(),
                Vec3::NEG_Y,
                2.0,
                radius,
            ));
            assert!(
                hit.is_some_and(
                    |it| (it.distance + radius - 1.0).abs() < 0.01 && it.normal.y > 0.99
                ),
                "{name}: {hit:?}"
            );
        }
    }
}

#[test]
fn a_body_that_starts_inside_a_hull_comes_out() {
    let mut trial = Trial::new(true, 60, 0);
    trial
        .world
        .insert_collider(ColliderBuilder::convex_hull(&slab()).unwrap().translation(Vec3::Y), None);
    trial.start(Vec3::Y * 1.6, true, Vec3::ZERO);
    trial.play(5.0, |_, _| ());
    assert!(trial.centre().y > 2.0);
}
