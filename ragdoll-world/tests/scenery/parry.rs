//! parry's shapes as scenery, measured against parry's own queries.

use crate::levels::{Random, pieces, world_of};
use crate::parry_shapes::{collapsed_kinds, every_kind, plain_kinds, pose};
use glam::{DVec3, IVec3, Vec3, vec3};
use ragdoll_core::{Cast, ErrorKind, RagdollDesc, RagdollSet, Rig, Scenery, Seed, State};
use ragdoll_world::parry3d::bounding_volume::{Aabb, BoundingSphere};
use ragdoll_world::parry3d::mass_properties::MassProperties;
use ragdoll_world::parry3d::math::Pose;
use ragdoll_world::parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use ragdoll_world::parry3d::shape::*;
use ragdoll_world::parry3d::utils::Array2;
use ragdoll_world::{Geometry, Placement, World};

/// For the thickness that a wire is given, and for parry's iterations in f32, in metres.
const SLACK: f32 = 5e-4;

fn world_with(shape: &SharedShape, pose: Pose) -> World {
    world_of([(pose.into(), Geometry::from_parry(shape).unwrap())])
}

/// From a point to a shape at the origin, by parry.
fn distance(shape: &SharedShape, point: Vec3) -> f32 {
    match shape.as_typed_shape() {
        // parry's projection on a rounded shape iterates, and that on its inner shape is exact.
        TypedShape::RoundCuboid(it) => from_border(it, point),
        TypedShape::RoundTriangle(it) => from_border(it, point),
        TypedShape::RoundCylinder(it) => from_border(it, point),
        TypedShape::RoundCone(it) => from_border(it, point),
        TypedShape::RoundConvexPolyhedron(it) => from_border(it, point),
        TypedShape::Compound(it) => {
            let from = |(pose, child): &(Pose, _)| distance(child, pose.inverse() * point);
            it.shapes().iter().map(from).fold(f32::MAX, f32::min)
        }
        _ => shape.distance_to_local_point(point, true),
    }
}

fn from_border(shape: &RoundShape<impl PointQuery>, point: Vec3) -> f32 {
    (shape.inner_shape.distance_to_local_point(point, true) - shape.border_radius).max(0.0)
}

/// Whether a ball is clear of everything. One that is not would sink further along some axis.
fn is_clear(world: &World, centre: Vec3, radius: f32) -> bool {
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).all(|direction| {
        let mut cast = Cast::ray(centre.as_dvec3(), direction, 0.0);
        cast.radius = radius;
        world.cast(&cast).is_none()
    })
}

#[test]
fn every_kind_is_as_far_from_a_point_as_parry_says() {
    let mut random = Random(11);
    let mut samples = collapsed_kinds();
    (0..8).for_each(|_| samples.extend(every_kind(&mut random)));
    for (shape, tolerance) in samples {
        let pose = pose(&mut random, 5.0);
        let (world, mut outside) = (world_with(&shape, pose), 0);
        for _ in 0..200 {
            let local = random.point(2.5);
            let (point, gap) = (pose * local, distance(&shape, local));
            if gap > 0.01 {
                let kind = shape.shape_type();
                assert!(is_clear(&world, point, gap - SLACK), "{kind:?} juts out near {local}");
                let sunk = gap + tolerance + SLACK;
                assert!(!is_clear(&world, point, sunk), "{kind:?} falls short near {local}");
                outside += 1;
            }
        }
        assert!(outside > 50, "{shape:?}");
    }
}

#[test]
fn a_ray_stops_where_parrys_does() {
    let (mut random, mut hits) = (Random(12), 0);
    for (shape, tolerance) in (0..8).flat_map(|seed| every_kind(&mut Random(seed))) {
        let (pose, kind) = (pose(&mut random, 5.0), shape.shape_type());
        if matches!(kind, ShapeType::Segment | ShapeType::Polyline) {
            // parry's rays hit a wire by coming near enough, so only its distances are a measure.
            continue;
        }
        let world = world_with(&shape, pose);
        for _ in 0..100 {
            let origin = pose * (random.direction() * 9.0);
            let ray = Ray::new(origin, (pose * random.point(1.0) - origin).normalize());
            let theirs = shape.cast_ray_and_get_normal(&pose, &ray, 20.0, true);
            let ours = world.cast(&Cast::ray(origin.as_dvec3(), ray.dir, 20.0));
            if let Some(hit) = ours {
                let point = pose.inverse() * ray.point_at(hit.distance);
                assert!(distance(&shape, point) < SLACK, "{kind:?} is not at {point}");
            }
            // A ray may clip a rim, or graze a side, that a polygon leaves out.
            let is_square = |hit: &RayIntersection| hit.normal.dot(ray.dir).abs() > 0.5;
            let Some(theirs) = theirs.filter(is_square).map(|hit| hit.time_of_impact) else {
                continue;
            };
            let beyond = pose.inverse() * ray.point_at(theirs + 0.1);
            if tolerance == 0.0 || (shape.is_convex() && distance(&shape, beyond) == 0.0) {
                let late = ours.map_or(f32::MAX, |hit| hit.distance - theirs);
                assert!(late < 3.0 * tolerance + 0.005, "{kind:?} is hit {late} m late");
                hits += 1;
            }
        }
    }
    assert!(hits > 5000, "{hits}");
}

#[test]
fn a_wide_cylinder_is_within_a_centimetre() {
    for (radius, tolerance) in [(0.1, 0.0005), (2.0, 0.01), (9.0, 0.01), (130.0, 0.01), (1e3, 0.1)]
    {
        let world = world_with(&SharedShape::cylinder(1.0, radius), Pose::IDENTITY);
        for step in 0..1000 {
            let out = vec3((step as f32).cos(), 0.0, (step as f32).sin());
            let cast = Cast::ray(out.as_dvec3() * f64::from(radius + 1.0), -out, 2.0);
            let gap = world.cast(&cast).unwrap().distance - 1.0;
            assert!((-0.01 * tolerance..tolerance).contains(&gap), "{gap} m at radius {radius}");
        }
    }
}

#[test]
fn a_block_of_voxels_is_one_box() {
    let cells: Vec<_> =
        (0..8000).map(|at| IVec3::new(at % 20, at / 20 % 20, at / 400) - 9).collect();
    let world = world_with(&SharedShape::voxels(Vec3::splat(0.1), &cells), Pose::IDENTITY);
    assert_eq!(pieces(&world, DVec3::ZERO, 5.0).len(), 1);
}

#[test]
fn a_body_comes_to_rest_on_top() {
    let slab = [-3.0, 3.0].map(|x| [-3.0, 3.0].map(|z| [vec3(x, 0.3, z), vec3(x, -0.3, z)]));
    let steps = (0..400).map(|at| IVec3::new(at % 20 - 10, -(at % 3 / 2), at / 20 - 10));
    let wires = (-30..=30).flat_map(|at| [-3.0, 3.0].map(|z| vec3(at as f32 * 0.08, 0.5, z)));
    let rig = Rig::new(&RagdollDesc::humanoid()).unwrap();
    for shape in [
        SharedShape::cylinder(0.5, 3.0),
        SharedShape::cone(0.4, 6.0),
        SharedShape::round_cylinder(0.3, 3.0, 0.2),
        SharedShape::round_cuboid(3.0, 0.3, 3.0, 0.2),
        SharedShape::round_convex_hull(slab.as_flattened().as_flattened(), 0.2).unwrap(),
        SharedShape::heightfield(Array2::repeat(9, 9, 1.0), vec3(8.0, 0.5, 8.0)),
        SharedShape::voxels(vec3(0.3, 0.1, 0.3), &steps.collect::<Vec<_>>()),
        SharedShape::polyline(wires.collect(), None),
    ] {
        let (world, kind) = (world_with(&shape, Pose::IDENTITY), shape.shape_type());
        let mut ragdolls = RagdollSet::default();
        let body = ragdolls.create(&rig).unwrap();
        let seed = Seed::default().with_position(DVec3::Y).with_velocity(Vec3::Z);
        ragdolls.seed(body, &seed).unwrap();
        for _ in 0..600 {
            ragdolls.step(1.0 / 60.0, &world).unwrap();
        }
        let pelvis = ragdolls.position(body).unwrap().as_vec3();
        assert_ne!(ragdolls.state(body).unwrap(), State::Active, "on {kind:?}");
        assert!((0.03..0.5).contains(&distance(&shape, pelvis)), "{pelvis} on {kind:?}");
    }
}

#[test]
fn a_shape_is_taken_however_it_is_held() {
    let cuboid = Cuboid::new(Vec3::ONE);
    let (shared, erased) = (SharedShape::new(cuboid), &cuboid as &dyn Shape);
    let revision = |geometry: Result<_, _>| {
        world_of([((&Pose::IDENTITY).into(), geometry.unwrap())]).revision()
    };
    for geometry in [
        Geometry::from_parry(&shared),
        Geometry::from_parry(&*shared),
        Geometry::from_parry(shared.as_ref()),
        Geometry::from_parry(&cuboid),
        Geometry::from_parry(erased),
    ] {
        assert_eq!(revision(geometry), revision(Geometry::box_of(Vec3::splat(2.0))));
    }
}

#[test]
fn a_saved_world_knows_shapes_that_are_converted_again() {
    let convert = || -> Vec<_> {
        let kinds = every_kind(&mut Random(3));
        kinds.iter().map(|(shape, _)| Geometry::from_parry(shape).unwrap()).collect()
    };
    let mut random = Random(4);
    let world = world_of(convert().into_iter().map(|it| (pose(&mut random, 9.0).into(), it)));
    let (mut bytes, mut restored) = (vec![], World::default());
    world.save(&mut bytes);
    restored.restore(&bytes, &convert()).unwrap();
    assert_eq!(restored.revision(), world.revision());
    assert_eq!(pieces(&restored, DVec3::ZERO, 20.0), pieces(&world, DVec3::ZERO, 20.0));
}

/// A saved world names a geometry by its hash, so a change here would strand players' saves.
#[test]
fn shapes_convert_to_the_same_bits_on_every_platform() {
    let kinds = plain_kinds(&mut Random(1));
    let placed =
        |(shape, _): &(SharedShape, _)| (Placement::IDENTITY, Geometry::from_parry(shape).unwrap());
    assert_eq!(world_of(kinds.iter().map(placed)).revision(), Some(12_697_231_139_183_758_484));
}

#[test]
fn bad_shapes_are_refused_by_kind_and_field() {
    let (nan, [a, b]) = (f32::NAN, [Vec3::X, Vec3::Y]);
    let field =
        |heights: [f32; 4], scale| HeightField::new(Array2::new(2, 2, heights.into()), scale);
    let mut hole = field([0.0; 4], Vec3::ONE);
    hole.set_cell_status(0, 0, HeightFieldCellStatus::CELL_REMOVED);
    let mut resized = Voxels::new(Vec3::ONE, &[IVec3::ZERO]);
    resized.set_voxel_size(vec3(1.0, 1e-9, 1.0));
    let only = |pose, child| SharedShape::compound(vec![(pose, child)]);
    for (shape, words) in [
        (SharedShape::ball(nan), "parry's `Ball`: `radius` is NaN"),
        (SharedShape::cuboid(1.0, 1e30, 1.0), "`Cuboid`: `half_extents.y`"),
        (SharedShape::capsule(a, b, -1.0), "`Capsule`: `radius`"),
        (SharedShape::segment(a, Vec3::INFINITY), "`Segment`: `b`"),
        (SharedShape::triangle(a, b, Vec3::NAN), "`Triangle`: `c`"),
        (SharedShape::cylinder(f32::INFINITY, 1.0), "`Cylinder`: `half_height`"),
        (SharedShape::cone(1.0, nan), "`Cone`: `radius`"),
        (SharedShape::round_cone(1.0, 1.0, nan), "`RoundCone`: `border_radius`"),
        (SharedShape::round_cuboid(1.0, 1.0, 1.0, -0.1), "`RoundCuboid`: `border_radius`"),
        (SharedShape::halfspace(Vec3::ZERO), "`HalfSpace`: plane: `normal`"),
        (SharedShape::polyline(vec![a, b, b * 1e9], None), "`Polyline`: segment 1: `b`"),
        (SharedShape::trimesh(vec![a, b, b * 1e9], vec![[0, 1, 2]]).unwrap(), "vertex 2"),
        (SharedShape::new(field([0.0; 4], vec3(1.0, nan, 1.0))), "`HeightField`: `scale.y`"),
        (SharedShape::new(field([0.0; 4], vec3(1.0, 1.0, 0.0))), "`scale.z`"),
        (SharedShape::new(field([0.0, 1e20, 0.0, 0.0], Vec3::ONE)), "`heights` at row 1, column 0"),
        (SharedShape::new(hole), "all its cells are removed"),
        (SharedShape::new(resized), "`Voxels`: `voxel_size.y`"),
        (SharedShape::voxels(Vec3::ONE, &[]), "none of its voxels"),
        (only(Pose::IDENTITY, SharedShape::cone(1.0, -1.0)), "child 0: parry's `Cone`: `radius`"),
        (only(Pose::IDENTITY, SharedShape::halfspace(b)), "child 0 is a plane"),
        (only(Pose::translation(nan, 0.0, 0.0), SharedShape::ball(1.0)), "child 0: `position`"),
    ] {
        let error = Geometry::from_parry(&shape).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn any_mix_of_extreme_sizes_converts_or_is_over_the_limit() {
    let sizes = [0.0, 1e-30, 1.5e-4, 1.0, 5e6];
    for [x, y, border] in (0..125).map(|at| [1, 5, 25].map(|step| sizes[at / step % 5])) {
        for shape in [
            SharedShape::round_cuboid(x, y, x, border),
            SharedShape::round_triangle(Vec3::X * x, Vec3::ONE * y, Vec3::Z, border),
            SharedShape::round_cylinder(y, x, border),
            SharedShape::round_cone(y, x, border),
        ] {
            if let Err(error) = Geometry::from_parry(&shape) {
                assert!(x.max(y) + border > 5e6, "{error}, for {x}, {y} and {border}");
            }
        }
    }
}

#[test]
fn voxels_that_will_not_merge_are_refused_over_the_limit() {
    let apart: Vec<_> =
        (0..41 * 41 * 41).map(|at| 2 * IVec3::new(at % 41, at / 41 % 41, at / (41 * 41))).collect();
    let error = Geometry::from_parry(&Voxels::new(Vec3::ONE, &apart)).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("chunks"), "{error}");
}

#[test]
fn a_custom_shape_is_refused_with_the_cure() {
    let error = Geometry::from_parry(&Torus).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(["`Custom`", "`Geometry::mesh`"].iter().all(|words| error.to_string().contains(words)));
}

/// A shape of a game's own, which answers nothing but its kind.
struct Torus;

macro_rules! unasked {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> $answer { unreachable!() })*
    };
}

impl Shape for Torus {
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    unasked! {
        compute_local_aabb() -> Aabb;
        compute_local_bounding_sphere() -> BoundingSphere;
        clone_dyn() -> Box<dyn Shape>;
        scale_dyn(Vec3, u32) -> Option<Box<dyn Shape>>;
        mass_properties(f32) -> MassProperties;
        ccd_thickness() -> f32;
        ccd_angular_thickness() -> f32;
    }
}

impl RayCast for Torus {
    unasked! { cast_local_ray_and_get_normal(&Ray, f32, bool) -> Option<RayIntersection>; }
}

impl PointQuery for Torus {
    unasked! {
        project_local_point(Vec3, bool) -> PointProjection;
        project_local_point_and_get_feature(Vec3) -> (PointProjection, FeatureId);
    }
}
