//! A figure that gets up: it leaves the simulation, blends into a clip, and plays that to its end.

use crate::frame::Snapshot;
use crate::import::Clip;
use crate::stage::Actor;
use anyhow::Result;
use ragdoll_core::{
    GetUp, RagdollId, RagdollSet, RelativeTo, Scenery, Seed, State, Transform, blend_poses,
};

pub struct Rise<'a> {
    actor: &'a Actor<'a>,
    /// The scene time at which the get-up began, in seconds.
    began: f64,
    place: GetUp,
    fallen: Vec<Transform>,
    clip: &'a Clip,
}

impl<'a> Rise<'a> {
    /// Ends the ragdoll. `clips` are for lying face up and face down.
    pub fn begin(
        ragdolls: &mut RagdollSet,
        (body, actor): (RagdollId, &'a Actor<'a>),
        scenery: &dyn Scenery,
        clips: [&'a Clip; 2],
        began: f64,
    ) -> Result<Self> {
        let [face_up, face_down] = clips.map(|clip| clip.pose(0.0));
        let place = ragdolls.plan_get_up(body, scenery, &face_up, &face_down)?;
        let mut fallen = face_up;
        ragdolls.read_pose(
            body,
            place.position,
            place.rotation,
            RelativeTo::Parent,
            &mut fallen,
        )?;
        ragdolls.end(body)?;
        Ok(Self { actor, began, clip: clips[usize::from(!place.face_up)], place, fallen })
    }

    /// Converts the blended pose to part matrices by seeding a temporary ragdoll in `spare`, which
    /// is never stepped.
    pub fn snapshot(
        &self,
        spare: &mut RagdollSet,
        time: f64,
        with_bones: bool,
    ) -> Result<Snapshot> {
        let (age, blend) = ((time - self.began).max(0.0), self.actor.figure.get_up.blend);
        let share = if age < blend { (age / blend) as f32 } else { 1.0 };
        let (goal, mut pose) = (self.clip.pose(age - blend), self.fallen.clone());
        blend_poses(&self.fallen, &goal, share * share * (3.0 - 2.0 * share), &mut pose)?;

        let body = spare.create(&self.actor.rig)?;
        let GetUp { position, rotation, .. } = self.place;
        spare
            .seed(body, &Seed::from_pose(&pose).with_position(position).with_rotation(rotation))?;
        let posed = Snapshot::read(spare, body, with_bones)?;
        spare.destroy(body)?;
        let get_up = Some(if age < blend + self.clip.end() { "rising" } else { "standing" });
        Ok(Snapshot { state: State::Ended, get_up, ..posed })
    }
}
