//! Muscles, grips and water.

use crate::act;
use ragdoll_core::glam::Mat4;
use ragdoll_core::{Anchor, Bounds, Grip, Parts, Seed, Tone, Water};

/// The number of the one grip that each body has here.
const GRIP: usize = 0;

/// Reads a pose for the muscles to work toward.
#[unsafe(no_mangle)]
pub extern "C" fn body_animate(body: usize) -> f64 {
    act(|it| {
        let (body, pose) = (it.bodies.get(body)?, it.input.pose()?);
        it.set.animate(body, &Seed::from_pose(&pose))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_set_strength(body: usize, strength: f32, seconds: f32) -> f64 {
    act(|it| it.set.set_tone(it.bodies.get(body)?, Parts::ALL, Tone::of(strength), seconds))
}

#[unsafe(no_mangle)]
pub extern "C" fn body_set_brace(body: usize, brace: u32) -> f64 {
    act(|it| {
        let body = it.bodies.get(body)?;
        let mut muscles = it.set.muscles(body)?;
        muscles.brace = brace != 0;
        it.set.set_muscles(body, &muscles)
    })
}

/// Reads a part, and the point in the world to hold it by.
#[unsafe(no_mangle)]
pub extern "C" fn body_grab(body: usize) -> f64 {
    act(|it| {
        let (body, part, point) = (it.bodies.get(body)?, it.input.index() as _, it.input.point());
        it.matrices.resize(it.set.rig(body)?.part_count(), Mat4::IDENTITY);
        it.set.read_matrices_from(body, point, &mut it.matrices)?;
        // The library refuses a part that the rig lacks.
        let frame: Mat4 = it.matrices.get(part).copied().unwrap_or_default();
        let grip = Grip::new(part, frame.inverse().w_axis.truncate(), Anchor::Point(point));
        it.set.set_grip(body, GRIP, Some(grip))
    })
}

/// Reads a point.
#[unsafe(no_mangle)]
pub extern "C" fn body_drag(body: usize) -> f64 {
    act(|it| it.set.move_grip(it.bodies.get(body)?, GRIP, it.input.point()))
}

#[unsafe(no_mangle)]
pub extern "C" fn body_let_go(body: usize) -> f64 {
    act(|it| it.set.set_grip(it.bodies.get(body)?, GRIP, None))
}

/// Reads a list of waters: each has its lowest corner, its highest and its current.
#[unsafe(no_mangle)]
pub extern "C" fn set_water() -> f64 {
    act(|it| {
        let waters = it.input.list(|input| {
            let mut water = Water::new(Bounds { min: input.point(), max: input.point() });
            water.current = input.vector();
            water
        })?;
        it.set.set_water(&waters)
    })
}
