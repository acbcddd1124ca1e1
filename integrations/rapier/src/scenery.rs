//! Implements `Scenery` with Rapier's queries.

use crate::changes::Changes;
use crate::mass::{is_walker, mass};
use crate::object::{body_of, owner};
use crate::pieces::pieces;
use ragdoll_core::glam::Vec3;
use ragdoll_core::{Cast, Change, Hit, Mass, Motion, Nearby, ObjectId, Props, Scenery, Surface};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

pub(crate) struct View<'a> {
    pub world: &'a PhysicsWorld,
    pub groups: InteractionGroups,
    pub surface: fn(&Collider, Surface) -> Surface,
    pub changes: &'a Changes,
}

impl View<'_> {
    fn filter<'a>(&self) -> QueryFilter<'a> {
        QueryFilter::new().exclude_sensors().groups(self.groups)
    }

    fn surface(&self, collider: &Collider) -> Surface {
        let mut surface = Surface::default()
            .with_friction(collider.friction())
            .with_restitution(collider.restitution().min(1.0))
            .with_user_id(collider.user_data as u64);
        if collider.parent().is_some_and(|body| is_walker(self.world, &self.world.bodies[body])) {
            surface.groups |= Surface::CHARACTERS;
        }
        (self.surface)(collider, surface).with_object(owner(collider))
    }

    fn cast_ray(&self, queries: &QueryPipeline<'_>, ray: Ray, distance: f32) -> Option<Hit> {
        let hits = queries.intersect_ray(ray, distance, true).filter_map(|(_, collider, hit)| {
            let mut normal = hit.normal;
            if hit.time_of_impact == 0.0 {
                // Rapier gives no normal from inside a solid, so take the nearest way out.
                let out = collider.shape().project_point(collider.position(), ray.origin, false);
                normal = (out.point - ray.origin).normalize_or(normal);
            }
            (normal.dot(ray.dir) < 0.0)
                .then(|| Hit::new(hit.time_of_impact, normal, self.surface(collider)))
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl Props for View<'_> {
    fn mass(&self, object: ObjectId) -> Option<Mass> {
        mass(self.world, body_of(object))
    }
}

impl Scenery for View<'_> {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let is_wanted = |_, collider: &Collider| self.surface(collider).groups & cast.groups != 0;
        let queries = self.world.query_pipeline_with_filter(self.filter().predicate(&is_wanted));
        let (origin, distance) = (cast.origin.as_vec3(), cast.distance.min(f32::MAX));
        if cast.radius == 0.0 {
            return self.cast_ray(&queries, Ray::new(origin, cast.direction), distance);
        }
        let mut options = ShapeCastOptions::with_max_time_of_impact(distance);
        options.stop_at_penetration = false;
        let (start, ball) = (Pose::from_translation(origin), Ball::new(cast.radius));
        let (handle, hit) = queries.cast_shape(&start, cast.direction, &ball, options)?;
        Some(Hit::new(hit.time_of_impact, hit.normal1, self.surface(&self.world.colliders[handle])))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (centre, [from, to]) = (nearby.centre().as_vec3(), nearby.times());
        let (around, time) =
            (Aabb::from_half_extents(Vec3::ZERO, nearby.half_size()), from.abs().max(to.abs()));
        // A moving collider counts if it could be in the box at any of the times asked for.
        let swept = around.loosened(self.changes.top_speed * time).translated(centre);
        for (_, collider) in self.world.intersect_aabb_conservative(swept, self.filter()) {
            let speed = collider.parent().map_or(0.0, |body| {
                let body = &self.world.bodies[body];
                body.velocity_at_point(centre).length()
                    + body.angvel().length() * nearby.half_size().length()
            });
            let wanted = around.loosened(speed * time);
            if collider.compute_aabb().intersects(&wanted.translated(centre)) {
                let (surface, pose) =
                    (self.surface(collider), collider.position().append_translation(-centre));
                pieces(collider.shape(), &pose, &wanted, &mut |piece| {
                    nearby.add(&surface, [piece])
                });
            }
        }
        true
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        let body = self.world.bodies.get(body_of(object))?;
        let (origin, rotation) = (body.translation(), *body.rotation());
        Some(Motion::new(origin.into(), rotation, body.velocity_at_point(origin), body.angvel()))
    }

    fn props(&self) -> Option<&dyn Props> {
        Some(self)
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        for (_, body) in self.world.rigid_bodies().filter(|it| !it.1.is_fixed()) {
            let surfaces =
                body.colliders().iter().map(|&it| self.surface(&self.world.colliders[it]));
            surfaces.for_each(|surface| visit(surface.object, surface.user_id));
        }
    }

    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        if since != Some(self.changes.revision) {
            self.changes.list.iter().for_each(visit);
        }
        since.is_none_or(|since| since == self.changes.since || since == self.changes.revision)
    }

    fn revision(&self) -> Option<u64> {
        Some(self.changes.revision)
    }
}
