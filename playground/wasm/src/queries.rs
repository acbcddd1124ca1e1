//! Rays, and lines that show what the solver sees.

use crate::exchange::Input;
use crate::{act, call};
use ragdoll_core::{Cast, Scenery, Show};

/// An origin, a direction and a distance.
fn ray(input: &mut Input) -> Cast {
    Cast::ray(input.point(), input.vector(), input.float())
}

/// Reads a ray. If it meets a ragdoll, returns 1 and gives the body, part, distance, point and normal.
#[unsafe(no_mangle)]
pub extern "C" fn cast_bodies() -> f64 {
    call(|it| {
        let Some(hit) = it.set.cast(&ray(&mut it.input))? else { return Ok(0.0) };
        let Some(body) = it.bodies.find(hit.body) else { return Ok(0.0) };
        it.output.put([body as f32, hit.part as f32, hit.distance]);
        it.output.point(hit.point);
        it.output.put(hit.normal.to_array());
        Ok(1.0)
    })
}

/// Reads a ray. If it meets scenery, returns 1 and gives the solid, distance, point and normal.
#[unsafe(no_mangle)]
pub extern "C" fn cast_scenery() -> f64 {
    call(|it| {
        let ray = ray(&mut it.input);
        let Some(hit) = it.world.cast(&ray) else { return Ok(0.0) };
        let solid = it.solids.find(hit.surface.object);
        let Some(solid) = solid else { return Ok(0.0) };
        it.output.put([solid as f32, hit.distance]);
        it.output.point(ray.origin + (ray.direction.normalize() * hit.distance).as_dvec3());
        it.output.put(hit.normal.to_array());
        Ok(1.0)
    })
}

/// Gives both ends of each line of one kind: 0 for shapes, 1 for limits and 2 for contacts.
#[unsafe(no_mangle)]
pub extern "C" fn body_lines(body: usize, kind: u32) -> f64 {
    act(|it| {
        let mut show = Show::default();
        [show.shapes, show.limits, show.contacts] = [0, 1, 2].map(|own| own == kind);
        it.set.debug_lines(it.bodies.get(body)?, show, &mut |line| {
            it.output.point(line.from);
            it.output.point(line.to);
        })
    })
}
