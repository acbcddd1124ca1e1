//! Splits one ragdoll into two.

use super::{RagdollSet, motion};
use crate::actuation::Anchor;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::MAX_PARTS;
use crate::math;
use crate::pose::Drawn;
use crate::rig::{self, Parts, Rig};
use crate::skeleton::Portion;
use crate::state::State;
use glam::{DVec3, Mat3, Mat4, Vec3};
use std::sync::PoisonError;

/// A copy of a ragdoll's pose and motion, for every part of its whole figure. Parts are relative to
/// the root, at the rig's own size.
struct Capture {
    /// The pose now, and at the start of the last step.
    parts: [[Frame; MAX_PARTS]; 2],
    roots: [DVec3; 2],
    /// The velocity of each part's origin, and its spin.
    motions: [(Vec3, Vec3); MAX_PARTS],
}

impl RagdollSet {
    /// Splits a ragdoll at a `joint`, which is an index into its desc's joints. The parts that hang
    /// from the joint become a new ragdoll, which is returned. Both ragdolls keep their poses and
    /// velocities, and wake.
    ///
    /// The new ragdoll is limp, and has the same rig, size and options. Grips and a pin go with
    /// their parts. Parts and bones keep their indices in both ragdolls. Those that a ragdoll lacks
    /// are read as scaled to almost nothing, at the cut, so draw each ragdoll with the whole mesh.
    pub fn sever(&mut self, body: RagdollId, joint: usize) -> Result<RagdollId> {
        let index = self.divisible(body)?;
        let rig = &self.store.figures[index].rig;
        let (whole, own) = (rig.whole(), rig.portion());
        let count = whole.desc().joints.len();
        ensure!(joint < count, "`joint` is {joint}, but the rig has {count} joints");
        let joint = &whole.desc().joints[joint];
        ensure!(
            own.has_part(joint.parent) && own.has_part(joint.child),
            "joint `{}` has been severed from this ragdoll",
            joint.name
        );
        let branch = whole.branch(joint.child).to_bits();
        self.divide(index, whole.portion_without(own, branch), whole.portion_without(own, !branch))
    }

    /// Drops the [gear](crate::DangleKind::Gear) that a `bone` belongs to. The gear becomes a new
    /// ragdoll, which is returned, and is drawn like a [severed](RagdollSet::sever) piece. It is a
    /// single box, with a fortieth of the rig's mass, and has the part index of the part that held
    /// it.
    pub fn drop_gear(&mut self, body: RagdollId, bone: usize) -> Result<RagdollId> {
        let index = self.divisible(body)?;
        let rig = &self.store.figures[index].rig;
        let (own, count) = (rig.portion(), rig.whole().bone_count());
        ensure!(bone < count, "`bone` is {bone}, but the rig has {count} bones");
        let link = rig.binding().and_then(|it| it.links.gear(it.links.gear_of(bone)));
        let link = link.filter(|link| !own.is_gear() && own.has(link.part, link.gear)).ok_or_else(
            || {
                let label = rig
                    .whole()
                    .desc()
                    .skeleton
                    .as_ref()
                    .map(|it| it.skeleton.label(bone))
                    .unwrap_or_default();
                Error::new(
                    ErrorKind::Invalid,
                    format!("{label} is in no gear that this ragdoll holds"),
                )
            },
        )?;
        self.divide(
            index,
            Portion { gear: own.gear | link.gear, ..own },
            Portion { parts: 0, gear: link.gear },
        )
    }

    /// The parts of its rig that a ragdoll has: all, unless it has been
    /// [severed](RagdollSet::sever). Dropped gear has none.
    pub fn parts(&self, body: RagdollId) -> Result<Parts> {
        let rig = &self.store.figures[self.store.index(body)?].rig;
        Ok(if rig.portion().is_gear() { Parts::default() } else { rig.parts() })
    }

    /// The index of a ragdoll that is active, settled or a replica.
    fn divisible(&self, body: RagdollId) -> Result<usize> {
        if self.is_replica(body)? { self.store.index(body) } else { self.store.falling(body) }
    }

    /// Reduces a ragdoll to the `kept` portion, and makes a new ragdoll of the `piece`.
    fn divide(&mut self, index: usize, kept: Portion, piece: Portion) -> Result<RagdollId> {
        let whole = self.store.figures[index].rig.whole().clone();
        for portion in [kept, piece].into_iter().filter(|it| it.parts != u64::MAX) {
            whole.severed(portion)?;
        }
        let handle = self.create(&whole)?;
        let other = handle.index();
        self.store.wake_neighbours(index);
        self.store.wake_up(index);
        let captured = self.capture(index);

        self.put_options(other, &self.store.figures[index].options.clone());
        let is_solved = self.store.slots[index].state == State::Active;
        self.store.set_state(other, State::Active);
        if let (Ok([from, to]), Ok([figure, own])) = (
            self.store.slots.get_disjoint_mut([index, other]),
            self.store.figures.get_disjoint_mut([index, other]),
        ) {
            (to.bones, to.swings, to.age) = (from.bones.clone(), from.swings.clone(), from.age);
            if is_solved {
                (to.span, to.late) = (from.span, from.late);
            }
            own.rig.set(&whole, Portion::WHOLE, figure.rig.factor())?;
            own.support.carrier = figure.support.carrier;
            own.controls.pinned = figure.controls.pinned.map(|it| figure.rig.whole_part(it));
        }
        self.reshape(other, piece, &captured)?;
        self.hand_over_grips(index, other);
        self.reshape(index, kept, &captured)?;
        Ok(handle)
    }

    /// Reshapes a replica to the `portion` that its updates describe.
    pub(in crate::set) fn become_portion(&mut self, index: usize, portion: Portion) -> Result<()> {
        self.store.let_go(index);
        self.store.wake_up(index);
        self.reshape(index, portion, &self.capture(index))
    }

    fn capture(&self, index: usize) -> Capture {
        let (figure, slot) = (&self.store.figures[index], &self.store.slots[index]);
        let (rig, blank) = (&figure.rig, [Frame::default(); MAX_PARTS]);
        let mut captured = Capture {
            parts: [blank; 2],
            roots: [figure.root(), slot.earlier_root],
            motions: [Default::default(); MAX_PARTS],
        };
        for (time, all) in captured.parts.iter_mut().enumerate() {
            figure.with_parts(|own| {
                own.iter_mut()
                    .zip(&slot.earlier_rotations)
                    .filter(|_| time == 1)
                    .for_each(|(part, &it)| part.rotation = it);
                rig::join(&rig.0.model, Vec3::ZERO, own);
                rig.with_whole(own, &slot.stumps, |parts| {
                    all[..parts.len()].copy_from_slice(parts)
                });
            });
        }
        let mut own = 0..;
        motion::visit_parts(figure, |velocity, spin| {
            captured.motions[rig.whole_part(own.next().unwrap_or(0))] = (velocity, spin)
        });
        captured
    }

    /// Reshapes a ragdoll to a `portion` of its figure, with the pose and motion of `captured`.
    fn reshape(&mut self, index: usize, portion: Portion, captured: &Capture) -> Result<()> {
        let whole = self.store.figures[index].rig.whole().clone();
        let gear =
            portion.is_gear().then(|| self.place_of_gear(index, &whole, portion)).transpose()?;
        let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
        let (had, factor) = (figure.rig.parts(), figure.rig.factor());
        let old_root = figure.rig.whole_part(figure.model().topology.root);
        let pinned = figure.controls.pinned.map(|it| figure.rig.whole_part(it));
        figure.rig.set(&whole, portion, factor)?;
        figure.state.shape(figure.rig.model());
        figure.rig.find_stumps(&captured.parts[0][..whole.part_count()], &mut slot.stumps);
        let root = figure.rig.whole_part(figure.model().topology.root);
        if let Some(own) = gear {
            let back = own.rotation.conjugate();
            slot.stumps[root] =
                Frame { position: -math::rotate(back, own.position), rotation: back };
        }
        let frame = |time: usize, part: usize| {
            let (holder, own) = (captured.parts[time][part], gear.unwrap_or_default());
            Frame {
                position: holder.to_outer(own.position) * factor,
                rotation: math::compose(holder.rotation, own.rotation),
            }
        };
        let (carrier, clock, count) =
            (figure.support.carrier, figure.progress.clock, figure.rig.part_count());
        slot.earlier_root = captured.roots[1] + frame(1, root).position.as_dvec3();
        slot.earlier_rotations.clear();
        slot.earlier_rotations
            .extend((0..count).map(|own| frame(1, figure.rig.whole_part(own)).rotation));
        with_frames(count, |parts| {
            parts.iter_mut().enumerate().for_each(|(own, part)| {
                part.rotation = frame(0, figure.rig.whole_part(own)).rotation
            });
            rig::join(figure.model(), Vec3::ZERO, parts);
            let origin = captured.roots[0] + frame(0, root).position.as_dvec3();
            figure.place(origin, parts, Vec3::ZERO, Vec3::ZERO);
            for (own, part) in parts.iter().enumerate() {
                let holder = figure.rig.whole_part(own);
                let (velocity, spin) = captured.motions[holder];
                let arm = frame(0, holder).position - captured.parts[0][holder].position * factor;
                motion::set_part(figure, (own, part), (velocity + spin.cross(arm), spin));
            }
            if let Some(actuation) = figure.actuation.get_mut() {
                let mut members = (0..MAX_PARTS).filter(|&it| had.contains(it));
                actuation.motors.retain(|_| members.next().is_some_and(|it| portion.has_part(it)));
                actuation.poise.wound = None;
                if root != old_root || actuation.motors.len() != count {
                    actuation.reset(figure.rig.model(), origin, parts);
                }
            }
        });
        (figure.support.carrier, figure.progress.clock) = (carrier, clock);
        figure.controls.pinned =
            pinned.filter(|&it| portion.has_part(it)).and_then(|it| figure.rig.own_part(it));
        slot.rest.reset(figure);
        slot.coast = Default::default();
        self.store.reach = self.store.reach.max(figure.model().reach);
        self.reserve(index);
        Ok(())
    }

    /// The drawn frame of the box of the gear that `portion` names, relative to the part that holds
    /// the gear.
    fn place_of_gear(&self, index: usize, whole: &Rig, portion: Portion) -> Result<Frame> {
        let rest = whole.severed(portion)?.rig.desc().parts[0].frame();
        let Some((binding, link)) =
            whole.0.binding.as_ref().and_then(|it| Some((it, it.links.gear(portion.gear)?)))
        else {
            return Ok(rest);
        };
        let mut bones = self.matrices.lock().unwrap_or_else(PoisonError::into_inner);
        let (holder, bone): (Frame, Mat4) =
            self.store.with_whole(index, self.store.drawn_root(index), |parts, drawn| {
                binding.write_matrices(
                    parts,
                    &Drawn { portion: Portion::WHOLE, ..*drawn },
                    &mut bones[..whole.bone_count()],
                );
                (parts[link.part], bones[link.bone])
            });
        let (at_rest, axes) = (binding.rest_frame(link.bone), Mat3::from_mat4(bone));
        let turn = math::compose(
            math::from_y_and_x(axes.y_axis, axes.x_axis),
            at_rest.rotation.conjugate(),
        );
        let position =
            bone.w_axis.truncate() + math::rotate(turn, rest.position - at_rest.position);
        let rotation =
            math::compose(holder.rotation.conjugate(), math::compose(turn, rest.rotation));
        Ok(Frame { position: holder.to_local(position), rotation: math::normalize(rotation) })
    }

    /// Moves the grips on severed parts, and the anchors on those parts, to the new `piece`.
    /// Renumbers the parts in all the ragdoll's grips and anchors for the two smaller rigs.
    fn hand_over_grips(&mut self, index: usize, piece: usize) {
        let figures = &self.store.figures;
        let (body, handle, had) =
            (figures[index].handle, figures[piece].handle, figures[index].rig.parts().to_bits());
        let taken = figures[piece].rig.portion().parts & had;
        let find = |own: usize| {
            let part = (0..MAX_PARTS).filter(|it| had >> it & 1 == 1).nth(own).unwrap_or(0);
            let (holder, parts) =
                if taken >> part & 1 == 1 { (handle, taken) } else { (body, had & !taken) };
            (holder, (parts & ((1 << part) - 1)).count_ones() as usize)
        };
        for own in self.store.actuated.clone().into_iter().map(|it| it as usize) {
            for (number, attachment) in self.store.attachments(own).into_iter().enumerate() {
                let Some(mut attachment) = attachment else { continue };
                let mut holder = self.store.figures[own].handle;
                if own == index {
                    (holder, attachment.grip.part) = find(attachment.grip.part);
                } else if let Anchor::Part { body: other, part, .. } = &mut attachment.grip.anchor
                    && *other == body
                {
                    (*other, *part) = find(*part);
                    self.ensure_actuation(other.index());
                }
                self.ensure_actuation(own).attachments[number] = None;
                self.ensure_actuation(holder.index()).attachments[number] = Some(attachment);
            }
        }
    }
}
