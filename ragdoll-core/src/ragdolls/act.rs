//! What a game does to one ragdoll.

use super::follow::Follow;
use super::seed::SeedPose;
use super::{Options, Ragdoll, Ragdolls, Seed, State};
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::limits::{MAX_COORDINATE, MAX_RIG_SIZE, check_place};
use crate::math;
use crate::pose::{self, Frame, with_frames};
use crate::rig::Rig;
use glam::{DVec3, Mat4, Vec3};

impl Ragdolls {
    /// Starts a fall, whatever the ragdoll was doing. Its options stay; its pin and its follow target go.
    ///
    /// A pose that is outside its limits, inside itself or inside the scenery is mended gently.
    pub fn seed(&mut self, body: Ragdoll, seed: &Seed<'_>) -> Result<()> {
        let index = self.index(body)?;
        self.pose(index, seed)?;
        self.set_state(index, State::Unseeded);
        self.set_state(index, State::Active);
        Ok(())
    }

    /// Strikes a part with an `impulse` in N·s, in world space, and wakes the ragdoll. It acts at a
    /// `point` in world space, or else at the part's centre of mass.
    pub fn apply_impulse(
        &mut self,
        body: Ragdoll,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
    ) -> Result<()> {
        let index = self.falling(body)?;
        let centre = self.part_centre(index, part)?;
        ensure!(impulse.length().is_finite(), "`impulse` is {impulse}; it must be finite");
        let arm = match point {
            None => Vec3::ZERO,
            Some(point) => {
                check_place(format_args!("`point`"), point)?;
                self.with_drawn(index, point, |parts| -parts[part].to_outer(centre))
                    .clamp_length_max(MAX_RIG_SIZE)
            }
        };
        self.rouse(index);
        self.figures[index].strike(part, impulse, arm, &mut self.scratch);
        Ok(())
    }

    /// Holds a part still where it is, in place of any part held before, and wakes the ragdoll.
    pub fn pin(&mut self, body: Ragdoll, part: usize) -> Result<()> {
        let index = self.falling(body)?;
        self.part_centre(index, part)?;
        self.figures[index].pinned = Some(part);
        self.rouse(index);
        Ok(())
    }

    /// Lets go of the part that [`Ragdolls::pin`] held, if any, and wakes the ragdoll.
    pub fn unpin(&mut self, body: Ragdoll) -> Result<()> {
        let index = self.index(body)?;
        self.figures[index].pinned = None;
        self.rouse(index);
        Ok(())
    }

    /// Makes a settled ragdoll active again, and an active one wait afresh before it settles.
    pub fn wake(&mut self, body: Ragdoll) -> Result<()> {
        self.index(body).map(|index| self.rouse(index))
    }

    /// A ragdoll's options.
    pub fn options(&self, body: Ragdoll) -> Result<Options> {
        Ok(self.slots[self.index(body)?].options)
    }

    /// Changes a ragdoll's options. It wakes if what it collides with is different.
    pub fn set_options(&mut self, body: Ragdoll, options: &Options) -> Result<()> {
        let index = self.index(body)?;
        ensure!(
            options.priority.is_finite(),
            "`priority` is {}; it must be finite",
            options.priority
        );
        let before = self.put_options(index, options);
        if (Options { priority: options.priority, ..before }) != *options {
            let figure = &mut self.figures[index];
            (figure.region, figure.easing, figure.tangled) = (Region::default(), true, true);

            self.rouse(index);
            self.reserve(index);
        }
        Ok(())
    }

    /// Stops simulating a ragdoll. It keeps its last pose, and can be seeded again.
    pub fn end(&mut self, body: Ragdoll) -> Result<()> {
        self.index(body).map(|index| self.set_state(index, State::Ended))
    }

    /// Returns the options that it had.
    pub(super) fn put_options(&mut self, index: usize, options: &Options) -> Options {
        let (figure, before) =
            (&mut self.figures[index], std::mem::replace(&mut self.slots[index].options, *options));
        (figure.self_collision, figure.stopped_by) = (options.self_collision, options.stopped_by);
        self.piling.count =
            self.piling.count + usize::from(options.pile != 0) - usize::from(before.pile != 0);
        before
    }

    /// The index of a ragdoll that is active or settled.
    pub(super) fn falling(&self, body: Ragdoll) -> Result<usize> {
        let index = self.index(body)?;
        let state = self.slots[index].state;
        ensure!(
            matches!(state, State::Active | State::Settled),
            "the ragdoll is {state:?}; seed it first"
        );
        Ok(index)
    }

    fn part_centre(&self, index: usize, part: usize) -> Result<Vec3> {
        let rig = &self.figures[index].rig;
        ensure!(
            part < rig.part_count(),
            "`part` is {part}, but the rig has {} parts",
            rig.part_count()
        );
        Ok(rig.centre_of_mass(part).unwrap_or_default())
    }

    /// Puts a ragdoll in the seed's pose, without making it active.
    pub(super) fn pose(&mut self, index: usize, seed: &Seed<'_>) -> Result<()> {
        seed.validate()?;
        with_frames(self.figures[index].rig.part_count(), |parts| {
            read_pose(&self.figures[index].rig, seed.pose, parts)?;
            self.rouse_neighbours(index);
            let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
            pose::make_true(figure.model(), parts);
            if let Some(binding) = &figure.rig.0.binding {
                let bones = if let SeedPose::Bones(bones) = seed.pose { Some(bones) } else { None };
                binding.remember(bones, parts, &mut slot.bones);
            }
            let turn = math::normalize(seed.rotation);
            for part in parts.iter_mut() {
                *part = Frame {
                    position: math::rotate(turn, part.position),
                    rotation: math::compose(turn, part.rotation),
                };
            }
            figure.place(seed.position, parts, seed.velocity, seed.spin);
            (figure.pinned, slot.age) = (None, 0.0);
            slot.leave(figure, 0.0);
            slot.rest.reset(figure);
            slot.follow = Follow::listed(slot.follow.listed);
            Ok(())
        })
    }

    /// The last resort for a state that is no longer finite: starts again, still, from the step before.
    pub(super) fn restore_earlier_pose(&mut self, index: usize) {
        let (figure, slot) = (&mut self.figures[index], &self.slots[index]);
        with_frames(figure.rig.part_count(), |parts| {
            parts
                .iter_mut()
                .zip(&slot.earlier_rotations)
                .for_each(|(part, &rotation)| part.rotation = rotation);
            pose::join(figure.model(), Vec3::ZERO, parts);
            figure.place(slot.earlier_root, parts, Vec3::ZERO, Vec3::ZERO);
        });
    }
}

/// Writes the parts' frames that a seed asks for.
fn read_pose(rig: &Rig, pose: SeedPose<'_>, parts: &mut [Frame]) -> Result<()> {
    let desc = rig.desc();
    match pose {
        SeedPose::Rest => {
            for (frame, part) in parts.iter_mut().zip(&desc.parts) {
                *frame = Frame { position: part.position, rotation: part.rotation };
            }
        }
        SeedPose::Parts(matrices) => {
            let (given, needed) = (matrices.len(), parts.len());
            ensure!(
                given == needed,
                "the seed has {given} matrices, but the rig has {needed} parts"
            );
            for ((frame, matrix), part) in parts.iter_mut().zip(matrices).zip(&desc.parts) {
                *frame = frame_of(matrix, &part.name)?;
            }
        }
        SeedPose::Bones(bones) => match &rig.0.binding {
            Some(binding) => binding.parts_from_pose(bones, parts)?,
            None => {
                ensure!(false, "the seed is a pose of bones, but the rig has no skeleton");
            }
        },
    }
    Ok(())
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
