//! Rapier's world as ragdolls' scenery. Nothing is copied: every answer comes from Rapier's queries.
//!
//! Each tick, step Rapier, step the ragdolls with a new [`RapierScenery`], then call [`push_back`].
//! When you add or remove a collider, call `RagdollSet::wake_in` with its bounds.

use ragdoll_core::glam::{DVec3, Vec3};
use ragdoll_core::{
    Bounds, Cast, Change, Hit, Motion, Nearby, ObjectId, Piece, RagdollSet, STEP, Scenery, Surface,
};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

/// A push that changes a ragdoll's speed by more than this, in m/s, is more than its weight.
const BLOW: f32 = 0.3;

pub struct RapierScenery<'a> {
    world: &'a PhysicsWorld,
    queries: QueryPipeline<'a>,
    /// Of the fastest point of any collider, in m/s.
    top_speed: f32,
    /// Whether nearby shapes are handed over. Without them, bodies feel their way with casts.
    pub gathers: bool,
}

impl<'a> RapierScenery<'a> {
    pub fn new(world: &'a PhysicsWorld) -> Self {
        let queries = world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors());
        let top_speed = awake(world).map(|(_, _, speed)| speed).fold(0.0, f32::max);
        Self { world, queries, top_speed, gathers: true }
    }

    /// Every collider is in the default group. Map your own collision groups here.
    fn surface(&self, collider: &Collider) -> Surface {
        let mut surface = Surface::default();
        surface.friction = collider.friction();
        surface.restitution = collider.restitution();
        surface.user_id = collider.user_data as u64;
        if let Some(body) = collider.parent().filter(|&body| !self.world.bodies[body].is_fixed()) {
            surface.object = object_of(body);
            surface.report_pushes = self.world.bodies[body].is_dynamic();
        }
        surface
    }

    fn cast_ray(&self, ray: Ray, distance: f32) -> Option<Hit> {
        let hits =
            self.queries.intersect_ray(ray, distance, true).filter_map(|(_, collider, hit)| {
                let mut normal = hit.normal;
                if hit.time_of_impact == 0.0 {
                    // Rapier gives no normal from inside a solid, so take the nearest way out.
                    let out =
                        collider.shape().project_point(collider.position(), ray.origin, false);
                    normal = (out.point - ray.origin).normalize_or(normal);
                }
                let entering = normal.dot(ray.dir) < 0.0;
                entering.then(|| Hit::new(hit.time_of_impact, normal, self.surface(collider)))
            });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl Scenery for RapierScenery<'_> {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let origin = cast.origin.as_vec3();
        let hit = if cast.radius == 0.0 {
            self.cast_ray(Ray::new(origin, cast.direction), cast.distance)?
        } else {
            let mut options = ShapeCastOptions::with_max_time_of_impact(cast.distance);
            options.stop_at_penetration = false;
            let (start, ball) = (Pose::from_translation(origin), Ball::new(cast.radius));
            let (handle, hit) = self.queries.cast_shape(&start, cast.direction, &ball, options)?;
            Hit::new(hit.time_of_impact, hit.normal1, self.surface(&self.world.colliders[handle]))
        };
        (hit.surface.groups & cast.groups != 0).then_some(hit)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        if !self.gathers {
            return false;
        }
        let centre = nearby.centre().as_vec3();
        let around = Aabb::from_half_extents(Vec3::ZERO, nearby.half_size());
        // A moving collider counts if it could be in the box at any of the times asked for.
        let [from, to] = nearby.times();
        let swept = around.loosened(self.top_speed * from.abs().max(to.abs()));
        for (_, collider) in self.queries.intersect_aabb_conservative(swept.translated(centre)) {
            let surface = self.surface(collider);
            let wanted = if surface.object == ObjectId::NONE { &around } else { &swept };
            let pose = Pose::from_translation(-centre) * *collider.position();
            pieces(collider.shape(), &pose, wanted, &mut |piece| nearby.add(&surface, [piece]));
        }
        true
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        let body = self.world.bodies.get(body_of(object))?;
        let (origin, rotation) = (body.translation(), *body.rotation());
        Some(Motion::new(origin.into(), rotation, body.velocity_at_point(origin), body.angvel()))
    }

    fn changes(&self, _since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        let time = self.world.integration_parameters.dt.max(STEP as f32);
        for (body, aabb, speed) in awake(self.world) {
            let swept = aabb.loosened(speed * time);
            let (min, max) = (DVec3::from(swept.mins), DVec3::from(swept.maxs));
            visit(&Change::new(object_of(body), Bounds { min, max }));
        }
        true
    }
}

/// Gives Rapier's dynamic bodies the impulses of the ragdolls' last step.
pub fn push_back(world: &mut PhysicsWorld, ragdolls: &RagdollSet) {
    for push in ragdolls.pushes() {
        let body = world.bodies.get_mut(body_of(push.object));
        let (Some(body), Ok(rig)) = (body, ragdolls.rig(push.body)) else { continue };
        let mass: f32 = rig.desc().parts.iter().map(|part| part.mass).sum();
        // A body that only leans on a prop lets it sleep, or each would keep the other awake.
        let is_blow = push.impulse.length() > mass * BLOW;
        if body.is_sleeping() && !is_blow {
            continue;
        }
        let arm = push.point.as_vec3() - body.center_of_mass();
        let (impulse, torque) = (push.impulse, arm.cross(push.impulse) + push.angular_impulse);
        // To a ragdoll, scenery never gives way. A prop does, by sliding and by turning, and so takes
        // only a share. Given the whole, a light one would fly off faster than it was hit.
        let prop = body.mass_properties();
        let give = impulse.dot(prop.effective_inv_mass * impulse)
            + torque.dot(prop.effective_world_inv_inertia * torque);
        let share = 1.0 / (1.0 + mass * give / impulse.length_squared().max(1e-9));
        body.apply_impulse(impulse * share, is_blow);
        body.apply_torque_impulse(torque * share, is_blow);
    }
}

/// The colliders that may be moving: each one's body, bounds, and the speed of its fastest point.
fn awake(world: &PhysicsWorld) -> impl Iterator<Item = (RigidBodyHandle, Aabb, f32)> {
    world.active_bodies().flat_map(move |(handle, body)| {
        body.colliders().iter().map(move |&collider| {
            let aabb = world.colliders[collider].compute_aabb();
            let speeds = aabb.vertices().map(|corner| body.velocity_at_point(corner).length());
            (handle, aabb, speeds.into_iter().fold(0.0, f32::max))
        })
    })
}

/// Never zero, which stands for what cannot move.
fn object_of(body: RigidBodyHandle) -> ObjectId {
    let (index, generation) = body.into_raw_parts();
    ObjectId::from_bits((u64::from(generation) << 32 | u64::from(index)) + 1)
}

fn body_of(object: ObjectId) -> RigidBodyHandle {
    let bits = object.to_bits().wrapping_sub(1);
    RigidBodyHandle::from_raw_parts(bits as u32, (bits >> 32) as u32)
}

/// Hands over the pieces of a shape at `pose` that may reach into `wanted`.
fn pieces(shape: &dyn Shape, pose: &Pose, wanted: &Aabb, add: &mut dyn FnMut(Piece)) {
    let local = wanted.transform_by(&pose.inverse());
    let triangle = |t: &Triangle| Piece::Triangle([t.a, t.b, t.c].map(|corner| pose * corner));
    let capsule =
        |a: Vec3, b: Vec3, radius| Piece::Capsule { from: pose * a, to: pose * b, radius };
    let mut skin = |(points, faces): (Vec<Vec3>, Vec<[u32; 3]>)| {
        for face in faces {
            add(Piece::Triangle(face.map(|corner| pose * points[corner as usize])));
        }
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => add(capsule(Vec3::ZERO, Vec3::ZERO, ball.radius)),
        TypedShape::Capsule(rod) => add(capsule(rod.segment.a, rod.segment.b, rod.radius)),
        TypedShape::HalfSpace(half) => {
            let normal = pose.rotation * half.normal;
            add(Piece::Plane { normal, offset: normal.dot(pose.translation) });
        }
        TypedShape::Triangle(one) => add(triangle(one)),
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(&local).for_each(|i| add(triangle(&mesh.triangle(i))));
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&local, &mut |_, one| add(triangle(one)));
        }
        TypedShape::Compound(compound) => {
            for index in compound.bvh().intersect_aabb(&local) {
                let (within, part) = &compound.shapes()[index as usize];
                pieces(&**part, &(pose * within), wanted, add);
            }
        }
        // These three allocate. If your level has many, keep their triangles.
        TypedShape::ConvexPolyhedron(hull) => skin(hull.to_trimesh()),
        TypedShape::Cylinder(cylinder) => skin(cylinder.to_trimesh(16)),
        TypedShape::Cone(cone) => skin(cone.to_trimesh(16)),
        // A cuboid is exactly its own bounds, and they stand in for any other shape.
        _ => {
            let bounds = shape.compute_local_aabb();
            let (position, size) = (pose * bounds.center(), bounds.extents());
            add(Piece::Box { position, rotation: pose.rotation, size });
        }
    }
}
