//! Starts a fall.

use super::seed::{Placed, SeedPose};
use super::{RagdollSet, Seed};
use crate::behaviour::follow::Follow;
use crate::error::{Error, Result, ensure};
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::{MAX_COORDINATE, MAX_POSE_SPEED};
use crate::math;
use crate::rig::{self, Connection, Rig};
use crate::skeleton::Portion;
use crate::state::State;
use glam::{Mat4, Vec3};

/// The cap on a limb's speed relative to the root between two poses, in m/s at the size of a human.
/// Anything faster is a cut from one clip to another.
const FASTEST_LIMB: f32 = 30.0;

impl RagdollSet {
    /// Starts a fall, whatever the ragdoll was doing. Its options are kept; its pin, follow target,
    /// tone and grips are cleared. A severed ragdoll becomes whole again, except for any limb that
    /// the pose scales to nothing.
    ///
    /// A pose that breaks joint limits, or penetrates itself or the scenery, is corrected gently.
    pub fn seed(&mut self, body: RagdollId, seed: &Seed<'_>) -> Result<()> {
        let index = self.store.index(body)?;
        self.pose(index, seed)?;
        self.store.slots[index].replication.close();
        self.store.slots[index].replication.cut();
        self.store.set_state(index, State::Unseeded);
        self.store.set_state(index, State::Active);
        Ok(())
    }

    /// Puts a ragdoll in the seed's pose and at its size, without making it active.
    pub(super) fn pose(&mut self, index: usize, seed: &Seed<'_>) -> Result<()> {
        let rig = self.store.figures[index].rig.whole().clone();
        let convention = self.convention.or(&rig.0.convention);
        let ((now, before), (velocity, spin)) =
            (seed.resolve(&rig, convention)?, seed.motion(convention));
        with_frames(2 * rig.part_count(), |frames| {
            let (parts, earlier) = frames.split_at_mut(rig.part_count());
            let (scale, portion) = read_parts(&rig, now.pose, parts)?;
            let factor = seed.factor(scale)?;
            if let Some((before, _)) = before {
                read_parts(&rig, before.pose, earlier).map_err(|error| {
                    Error::new(error.kind(), format!("the previous pose: {error}"))
                })?;
            }
            let is_new = self.store.figures[index].rig.portion().parts != portion.parts;
            if portion != Portion::WHOLE {
                rig.severed(portion)?;
            }
            self.store.wake_neighbours(index);
            self.store.let_go(index);
            let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
            if let Some(binding) = &rig.0.binding {
                let bones = if let SeedPose::Bones(bones) = now.pose { Some(bones) } else { None };
                binding.remember(bones, scale, parts, &mut slot.bones);
            }
            slot.swings.reset(rig.0.binding.as_ref().map_or(0, |it| it.links.all.len()));
            figure.rig.set(&rig, portion, factor)?;
            figure.state.shape(figure.rig.model());
            figure.rig.find_stumps(parts, &mut slot.stumps);
            let (parts, earlier) = (figure.rig.select(parts), figure.rig.select(earlier));
            self.store.reach = self.store.reach.max(figure.model().reach);
            parts.iter_mut().chain(&mut *earlier).for_each(|part| part.position *= factor);
            parts.iter_mut().for_each(|part| *part = part.turned(now.rotation));
            let now = now.scaled(factor);
            figure.place(now.position, parts, velocity, spin);
            if before.is_some_and(|(before, seconds)| {
                !keep_moving(figure, &now, (&before.scaled(factor), earlier), seconds)
            }) {
                self.store.log.add(Event::new(figure.handle, EventKind::SeedJumped, figure.root()));
            }
            (figure.controls.pinned, figure.immersion.wet, slot.age) = (None, false, 0.0);
            if let Some(actuation) = figure.actuation.get_mut() {
                actuation.reset(figure.rig.model(), now.position, parts);
            }
            slot.leave(figure, 0.0);
            slot.begin_fall(figure);
            slot.follow = Follow::listed(slot.follow.listed);
            if is_new {
                self.reserve(index);
            }
            Ok(())
        })
    }
}

/// Adds to each point of a figure that has just been placed the velocity that brought it from the
/// `earlier` parts in `seconds`. Returns false if the root moved too far, in which case only the
/// limbs' relative motion is added.
pub(super) fn keep_moving(
    figure: &mut Figure,
    now: &Placed<'_>,
    (before, earlier): (&Placed<'_>, &[Frame]),
    seconds: f32,
) -> bool {
    let model = figure.model();
    let root = earlier[model.topology.root].position;
    let travel = (figure.root() - before.position).as_vec3() - math::rotate(before.rotation, root);
    let walked = travel.length() <= MAX_POSE_SPEED * seconds;
    let (travel, turn) =
        if walked { (travel, before.rotation) } else { (Vec3::ZERO, now.rotation) };
    let swing = |figure: &Figure, point: usize| {
        let model = figure.model();
        let was = earlier[model.topology.owners[point]]
            .to_outer(model.layout.places.get(&model.constants, point).into());
        Vec3::from(figure.positions()[point]) - math::rotate(turn, was - root)
    };
    let points = 0..model.topology.point_count;
    let widest =
        points.clone().fold(0.0, |widest: f32, point| widest.max(swing(figure, point).length()));
    let share = (FASTEST_LIMB * model.scale.max(1.0) * seconds / widest).min(1.0);
    for point in points {
        let velocity = (travel + swing(figure, point) * share) / seconds;
        let own = &mut figure.velocities_mut()[point];
        *own = (Vec3::from(*own) + velocity).into();
    }
    figure.progress.speed += (travel.length() + widest * share) / seconds;
    walked
}

/// Writes the part frames of a seed's pose at the rig's own size, with joints closed and hinges
/// aligned. Returns the pose's scale, and the portion of the figure that it does not scale to
/// nothing.
pub(super) fn read_parts(
    rig: &Rig,
    pose: SeedPose<'_>,
    parts: &mut [Frame],
) -> Result<(f32, Portion)> {
    let (desc, mut scale, mut gone) = (rig.desc(), 1.0, 0);
    match pose {
        SeedPose::Rest => {
            for (frame, part) in parts.iter_mut().zip(&desc.parts) {
                *frame = part.frame();
            }
        }
        SeedPose::Parts(matrices) | SeedPose::HostParts(matrices, _) => {
            let inward =
                if let SeedPose::HostParts(_, inward) = pose { Some(inward) } else { None };
            let (given, needed) = (matrices.len(), parts.len());
            ensure!(
                given == needed,
                "the seed has {given} matrices, but the rig has {needed} parts"
            );
            for ((frame, matrix), part) in parts.iter_mut().zip(matrices).zip(&desc.parts) {
                *frame = frame_of(&inward.map_or(*matrix, |it| it.part(*matrix)), &part.name)?;
            }
        }
        SeedPose::Bones(bones) => match &rig.0.binding {
            Some(binding) => (scale, gone) = binding.parts_from_pose(bones, parts)?,
            None => {
                ensure!(false, "the seed is a pose of bones, but the rig has no skeleton");
            }
        },
    }
    for &Connection { parent, child, .. } in &rig.0.model.topology.joints {
        gone |= (gone >> parent & 1) << child;
        if gone >> child & 1 == 1 {
            let rest =
                math::compose(desc.parts[parent].rotation.conjugate(), desc.parts[child].rotation);
            parts[child].rotation = math::compose(parts[parent].rotation, rest);
        }
    }
    rig::make_true(&rig.0.model, parts);
    Ok((scale, rig.portion_without(Portion::WHOLE, gone)))
}

fn frame_of(matrix: &Mat4, name: &str) -> Result<Frame> {
    let (x, y, position) =
        (matrix.x_axis.truncate(), matrix.y_axis.truncate(), matrix.w_axis.truncate());
    ensure!(
        matrix.is_finite()
            && x.cross(y).try_normalize().is_some()
            && f64::from(position.length()) <= MAX_COORDINATE,
        "the seed's matrix for part `{name}` is not finite, or has no X or Y axis"
    );
    Ok(Frame { position, rotation: math::from_y_and_x(y, x) })
}
