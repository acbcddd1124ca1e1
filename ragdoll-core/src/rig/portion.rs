//! Maps between a severed ragdoll's own part indices and its whole figure's. A game sees only the
//! whole figure's.

use super::{Parts, Rig, ScaledRig, join};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, with_frames};
use crate::math;
use crate::pose::Binding;
use crate::skeleton::Portion;
use glam::Vec3;

impl ScaledRig {
    pub fn portion(&self) -> Portion {
        self.portion
    }

    /// The whole figure's rig, unscaled.
    pub fn whole(&self) -> &Rig {
        self.severed.as_ref().map_or(self.original(), |it| &it.0)
    }

    pub fn binding(&self) -> Option<&Binding> {
        self.whole().0.binding.as_ref()
    }

    /// The index in the whole figure of the ragdoll's `own` part.
    pub fn whole_part(&self, own: usize) -> usize {
        self.severed.as_ref().map_or(own, |it| it.1.members[own])
    }

    /// The ragdoll's own index for a `part` of the whole figure, if it has that part.
    pub fn own_part(&self, part: usize) -> Option<usize> {
        self.severed.as_ref().map_or(Some(part), |it| it.1.members.binary_search(&part).ok())
    }

    /// [`Self::own_part`] for an index from the game. An invalid or severed part is an error.
    pub fn find_own(&self, part: usize) -> Result<usize> {
        self.whole().check_part(part)?;
        self.own_part(part).ok_or_else(|| {
            let name = &self.whole().desc().parts[part].name;
            Error::new(
                ErrorKind::Invalid,
                format!("part `{name}` has been severed from this ragdoll"),
            )
        })
    }

    /// The ragdoll's parts, by their indices in the whole figure.
    pub fn parts(&self) -> Parts {
        (0..self.part_count())
            .fold(Parts::default(), |all, own| all | Parts::only(self.whole_part(own)))
    }

    /// The part at whose joint a missing `part` was cut off.
    pub fn cut_of(&self, part: usize) -> usize {
        let whole = self.whole();
        let mut lineage = std::iter::successors(Some(part), |&it| whole.parent(it));
        let is_stump =
            |&it: &usize| whole.parent(it).is_some_and(|above| self.own_part(above).is_some());
        lineage.find(is_stump).unwrap_or_else(|| self.whole_part(self.model().topology.root))
    }

    /// Given an entry for `all` the whole figure's parts, moves those of the ragdoll's parts to the
    /// front, and returns them.
    pub fn select<'a, T: Copy>(&self, all: &'a mut [T]) -> &'a mut [T] {
        (0..self.part_count()).for_each(|own| all[own] = all[self.whole_part(own)]);
        &mut all[..self.part_count()]
    }

    /// The reverse of [`Self::select`]. The entries of missing parts are left unspecified.
    pub fn spread<T: Copy>(&self, all: &mut [T]) {
        (0..self.part_count()).rev().for_each(|own| all[self.whole_part(own)] = all[own]);
    }

    /// Calls `with` on the whole figure's frames, given the ragdoll's `own` at the rig's unscaled
    /// size. Missing parts are attached rigidly by the `stumps`, which hold each part's rotation
    /// relative to its parent, and for dropped gear, the holder's frame relative to the gear.
    pub fn with_whole<R>(
        &self,
        own: &mut [Frame],
        stumps: &[Frame],
        with: impl FnOnce(&mut [Frame]) -> R,
    ) -> R {
        let Some((whole, _)) = &self.severed else { return with(own) };
        let (model, own_root) = (&whole.0.model, self.model().topology.root);
        let (root, mut base) = (self.whole_part(own_root), own[own_root]);
        if self.portion.is_gear() {
            base = Frame {
                position: base.to_outer(stumps[root].position),
                rotation: math::compose(base.rotation, stumps[root].rotation),
            };
        }
        with_frames(whole.part_count(), |parts| {
            let mut known = self.parts().to_bits();
            own.iter().enumerate().for_each(|(index, part)| parts[self.whole_part(index)] = *part);
            parts[root] = base;
            for joint in model.topology.joints.iter().rev() {
                if known >> joint.child & 1 == 1 && known >> joint.parent & 1 == 0 {
                    parts[joint.parent].rotation = math::compose(
                        parts[joint.child].rotation,
                        stumps[joint.child].rotation.conjugate(),
                    );
                    known |= 1 << joint.parent;
                }
            }
            for joint in model.topology.joints.iter().filter(|joint| known >> joint.child & 1 == 0)
            {
                parts[joint.child].rotation =
                    math::compose(parts[joint.parent].rotation, stumps[joint.child].rotation);
            }
            join(model, Vec3::ZERO, parts);
            let shift = base.position - parts[root].position;
            parts.iter_mut().for_each(|part| part.position += shift);
            with(parts)
        })
    }

    /// Fills `stumps` from the whole figure's `parts`, or empties it if no part is missing. The
    /// caller sets the entry for dropped gear.
    pub fn find_stumps(&self, parts: &[Frame], stumps: &mut Vec<Frame>) {
        stumps.clear();
        stumps.extend(parts.iter().enumerate().filter(|_| self.severed.is_some()).map(
            |(index, part)| {
                let above = self.whole().parent(index).map_or(*part, |it| parts[it]);
                Frame {
                    position: Vec3::ZERO,
                    rotation: math::normalize(math::compose(
                        above.rotation.conjugate(),
                        part.rotation,
                    )),
                }
            },
        ));
    }
}
