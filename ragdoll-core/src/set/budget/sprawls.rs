//! Finds how a rig lies, by dropping one of its ragdolls on each side.

use crate::desc::PartDesc;
use crate::error::Result;
use crate::math;
use crate::pose::{self, Sprawl, Sprawls};
use crate::rig::Rig;
use crate::scenery::Floor;
use crate::set::{RagdollSet, STEP, Seed, State};
use glam::{DVec3, Quat, Vec3};

const LONGEST_DROP: usize = 300;

/// The first call for a rig takes a few milliseconds.
pub(crate) fn of(rig: &Rig) -> &Sprawls {
    rig.0.sprawls.get_or_init(|| {
        let rest: Vec<_> = rig.desc().parts.iter().map(PartDesc::frame).collect();
        let (min, max) = pose::bounds(rig.desc(), &rest);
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
            dropped(rig, &seed.with_spin(Vec3::new(0.5, 1.0, 0.0)), math::rotate(to_root, long))
                .unwrap_or_else(|_| unturned())
        });
        Sprawls { long: math::rotate(to_root, long), thin: math::rotate(to_root, thin), sides }
    })
}

/// `long` is in the root's frame.
fn dropped(rig: &Rig, seed: &Seed<'_>, long: Vec3) -> Result<Sprawl> {
    let mut set = RagdollSet::default();
    let body = set.create(rig)?;
    set.seed(body, seed)?;
    for _ in 0..LONGEST_DROP {
        if set.state(body)? == State::Active {
            set.step(STEP, &Floor(0.0))?;
        }
    }
    let (figure, root) = (&set.figures[body.index()], set.position(body)?);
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
