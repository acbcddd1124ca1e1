//! Finds a rig's *sprawls*, the poses in which its unsolved ragdolls are laid, by simulating drops.

use super::{RagdollSet, Seed};
use crate::desc::PartDesc;
use crate::error::Result;
use crate::math;
use crate::pose::{self, Sprawl, Sprawls};
use crate::rig::{Rig, ScaledRig};
use crate::scenery::{Cast, Floor, Hit, Nearby, Piece, Scenery, Surface};
use crate::solver::STEP;
use crate::state::State;
use glam::{DVec3, Quat, Vec3};

const LONGEST_DROP: usize = 300;
/// From the middle of a closet to its walls, as a share of the figure's height.
const CLOSET: f32 = 0.23;

/// A rig's sprawls, found by dropping a ragdoll on each side, and in a closet. The first call for a
/// rig takes a few milliseconds.
pub(super) fn sprawls_of(rig: &Rig) -> &Sprawls {
    rig.0.sprawls.get_or_init(|| {
        let rest: Vec<_> = rig.desc().parts.iter().map(PartDesc::frame).collect();
        let (min, max) = pose::bounds(&ScaledRig::new(rig), &rest);
        let (size, flat) = (max - min, rig.desc().flat);
        // Outstretched arms do not make a figure long.
        let long = if flat {
            usize::from(size.y >= 0.7 * size.x)
        } else if size.y >= size.z.max(0.7 * size.x) {
            1
        } else if size.z >= size.x {
            2
        } else {
            0
        };
        let [a, b] = if flat { [1 - long; 2] } else { [(long + 1) % 3, (long + 2) % 3] };
        let (long, thin) = (Vec3::AXES[long], Vec3::AXES[if size[a] <= size[b] { a } else { b }]);
        let to_root = rest[rig.0.model.topology.root].rotation.conjugate();
        let sides = [thin, -thin].map(|up| {
            let turn = math::from_y_and_x(up, long).conjugate();
            let lowest = (min * up).min(max * up).element_sum();
            let seed = Seed::default()
                .native()
                .with_rotation(turn)
                .with_position(DVec3::Y * f64::from(0.1 * rig.0.model.reach - lowest));
            let unturned = || Sprawl {
                rotations: rest.iter().map(|part| part.rotation).collect(),
                ..Sprawl::default()
            };
            dropped(
                rig,
                &seed.with_spin(Vec3::new(0.5, 1.0, 0.0)),
                math::rotate(to_root, long),
                &Floor(0.0),
            )
            .unwrap_or_else(|_| unturned())
        });
        let (long, thin) = (math::rotate(to_root, long), math::rotate(to_root, thin));
        let standing =
            Seed::default().native().with_position(-min.midpoint(max).with_y(min.y).as_dvec3());
        let is_upright = size.y > 1.5 * size.x.min(size.z) && size.y >= 0.7 * size.max_element();
        let huddle =
            is_upright.then(|| dropped(rig, &standing, long, &Closet(CLOSET * size.y)).ok());
        Sprawls { long, thin, poses: sides.into_iter().chain(huddle.flatten()).collect() }
    })
}

/// Simulates a drop, and returns the final pose, turned to lie along X. `long` is the figure's long
/// axis, in the root's frame.
fn dropped(rig: &Rig, seed: &Seed<'_>, long: Vec3, scenery: &dyn Scenery) -> Result<Sprawl> {
    let mut set = RagdollSet::default();
    let body = set.create(rig)?;
    set.seed(body, seed)?;
    for _ in 0..LONGEST_DROP {
        if set.state(body)? == State::Active {
            set.step(STEP, scenery)?;
        }
    }
    let (figure, root) = (&set.store.figures[body.index()], set.position(body)?);
    let rotations = figure.rotations().iter().map(|&rotation| Quat::from_array(rotation));
    let lying = math::rotate(Quat::from_array(figure.rotations()[rig.0.model.topology.root]), long);
    let straighten = math::from_y_and_x(Vec3::Y, lying).conjugate();
    let bounds = set.bounds(body)?;
    Ok(Sprawl {
        rotations: rotations.map(|rotation| math::compose(straighten, rotation)).collect(),
        height: root.y as f32,
        half_length: (bounds.max - root).max(root - bounds.min).with_y(0.0).max_element() as f32,
    })
}

/// A floor at zero, within eight walls that are this far from the origin, in metres.
struct Closet(f32);

impl Scenery for Closet {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        Floor(0.0).cast(cast)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let centre = nearby.centre().as_vec3();
        let walls = (0..8_u8).map(|side| {
            let (sin, cos) = libm::sincosf(f32::from(side) * std::f32::consts::FRAC_PI_4);
            let normal = Vec3::new(sin, 0.0, cos);
            Piece::Plane { normal, offset: -self.0 - normal.dot(centre) }
        });
        nearby.add(&Surface::default().with_friction(0.0), walls);
        Floor(0.0).gather(nearby)
    }
}
