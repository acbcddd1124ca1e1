//! What a game sets up for the budget: its viewers, and the poses in which unsolved ragdolls lie.

use super::{RagdollSet, Seed};
use crate::desc::PartDesc;
use crate::error::{Result, ensure};
use crate::limits::{MAX_VIEWERS, check_place};
use crate::math;
use crate::pose::{self, Sprawl, Sprawls};
use crate::rig::Rig;
use crate::scenery::Floor;
use crate::solver::STEP;
use crate::state::State;
use crate::store::{Cone, Viewer};
use glam::{DVec3, Quat, Vec3};
use std::f32::consts::PI;
use std::ops::Range;

impl RagdollSet {
    /// Says where the game is watched from, in place of the viewers given before.
    ///
    /// Over [`Settings::max_active`](crate::Settings::max_active), the ragdolls nearest to a viewer are
    /// kept. One that no viewer sees is not solved: it flies on as a point, and is laid down where it
    /// lands. With no viewers, everything is seen.
    pub fn set_viewers(&mut self, viewers: &[Viewer]) -> Result<()> {
        ensure!(
            viewers.len() <= MAX_VIEWERS,
            TooLarge,
            "there are {} viewers; the limit is {MAX_VIEWERS}",
            viewers.len()
        );
        for (index, &Viewer { position, direction, half_angle }) in viewers.iter().enumerate() {
            check_place(format_args!("viewer {index}: `position`"), position)?;
            ensure!(
                direction.try_normalize().is_some(),
                "viewer {index}: `direction` is {direction}; it must be finite and not zero"
            );
            ensure!(
                (0.0..=PI).contains(&half_angle),
                "viewer {index}: `half_angle` is {half_angle}; it must be from 0 to π"
            );
        }
        let had_budget = self.store.has_budget();
        self.store.budget.cones.clear();
        self.store.budget.cones.extend(viewers.iter().map(Cone::of));
        if !had_budget {
            self.prepare_sprawls(0..self.store.figures.len());
        }
        Ok(())
    }

    /// Works out how the rigs of these ragdolls lie, if the set may have to lay them down.
    pub(super) fn prepare_sprawls(&self, indices: Range<usize>) {
        if self.store.has_budget() {
            self.store.figures[indices].iter().for_each(|figure| _ = sprawls_of(&figure.rig));
        }
    }
}

const LONGEST_DROP: usize = 300;

/// Drops one of its ragdolls on each side. The first call for a rig takes a few milliseconds.
fn sprawls_of(rig: &Rig) -> &Sprawls {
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
