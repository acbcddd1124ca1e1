//! The solids that ragdolls fall against.

use crate::exchange::Input;
use crate::{act, call};
use ragdoll_core::glam::Vec3;
use ragdoll_core::{Mass, Mount, Result, Surface};
use ragdoll_world::{Geometry, Placement};

fn pose(input: &mut Input) -> Placement {
    Placement::new(input.point(), input.rotation())
}

/// A kind and its sizes: 0 for a capsule, 1 for a box, 2 for a plane, 3 for a hull and 4 for a mesh.
fn shape(input: &mut Input) -> Result<(Placement, Geometry)> {
    let geometry = match input.index() {
        0 => Geometry::capsule(input.vector(), input.vector(), input.float())?,
        1 => {
            let size = input.vector();
            return Ok((pose(input), Geometry::box_of(size)?));
        }
        2 => Geometry::plane(Vec3::Y)?,
        3 => Geometry::convex_hull(&input.list(Input::vector)?)?,
        _ => {
            let vertices = input.list(Input::vector)?;
            Geometry::mesh(&vertices, &input.list(|input| [(); 3].map(|()| input.index()))?)?
        }
    };
    Ok((Placement::IDENTITY, geometry))
}

/// Reads a pose, a friction, a user id, optional groups and a list of shapes.
#[unsafe(no_mangle)]
pub extern "C" fn solid_add() -> f64 {
    call(|it| {
        let (pose, mut surface) = (pose(&mut it.input), Surface::default());
        (surface.friction, surface.user_id) = (it.input.float(), it.input.number() as u64);
        it.input.update(&mut surface.groups, Input::bits);
        let shapes = it.input.list(shape)?.into_iter().collect::<Result<Vec<_>>>()?;
        let geometry = match &shapes[..] {
            [(pose, only)] if *pose == Placement::IDENTITY => only.clone(),
            shapes => Geometry::compound(shapes)?,
        };
        Ok(it.solids.add(it.world.add(&geometry, pose, surface)?))
    })
}

/// Reads a pose, and optionally the seconds that it took to get there.
#[unsafe(no_mangle)]
pub extern "C" fn solid_move(solid: usize) -> f64 {
    act(|it| {
        let (solid, pose) = (it.solids.get(solid)?, pose(&mut it.input));
        match it.input.option(Input::number) {
            Some(seconds) => it.world.move_to(solid, pose, seconds),
            None => it.world.place(solid, pose),
        }
    })
}

/// Reads an optional mass: its kilograms, inertia and centre, and a mount. That is 0 for free, 1 for a hinge with
/// its point and axis, 2 for a slider with its axis, and 3 for a walker.
#[unsafe(no_mangle)]
pub extern "C" fn solid_set_mass(solid: usize) -> f64 {
    act(|it| {
        let mass = it.input.option(|input| {
            let mass = Mass::new(input.float(), input.vector()).with_centre(input.vector());
            mass.with_mount(match input.index() {
                0 => Mount::Free,
                1 => Mount::Hinge { point: input.vector(), axis: input.vector() },
                2 => Mount::Slider { axis: input.vector() },
                _ => Mount::Walker,
            })
        });
        it.world.set_mass(it.solids.get(solid)?, mass)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn solid_destroy(solid: usize) -> f64 {
    act(|it| it.world.remove(it.solids.remove(solid)?))
}
