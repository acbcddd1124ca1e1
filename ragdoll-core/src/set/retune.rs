//! Changes a ragdoll's limits and masses while it falls.

use super::RagdollSet;
use crate::desc::{JointDesc, JointKind, RagdollDesc};
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::rig::Rig;

impl RagdollSet {
    /// Gives a ragdoll another rig of the same figure, and wakes it. Its pose, velocities, size,
    /// tone and grips are kept. A joint that is outside its new limits is brought in gently.
    ///
    /// The new rig may differ in masses, materials, and joints' ranges, friction and damping. Its
    /// parts' rest poses and shapes, the kinds of its joints and its skeleton must be the same. A
    /// replica needs the same limits as the server's ragdoll.
    pub fn set_rig(&mut self, body: RagdollId, rig: &Rig) -> Result<()> {
        let index = self.store.index(body)?;
        check_same_figure(self.store.figures[index].rig.whole().desc(), rig.desc())?;
        self.store.wake_up(index);
        let figure = &mut self.store.figures[index];
        figure.rig.set(rig, figure.rig.portion(), figure.rig.factor())?;
        figure.forget_forces();
        self.reserve(index);
        Ok(())
    }
}

fn check_same_figure(old: &RagdollDesc, new: &RagdollDesc) -> Result<()> {
    let (had, has) = (old.parts.len(), new.parts.len());
    ensure!(had == has, "the rig has {has} parts, but the ragdoll has {had}");
    for (old, new) in old.parts.iter().zip(&new.parts) {
        ensure!(
            (old.position, old.rotation, &old.shapes) == (new.position, new.rotation, &new.shapes),
            "part `{}`: its `position`, `rotation` and `shapes` must be as in the ragdoll's rig",
            new.name
        );
    }
    let build = |joint: &JointDesc| {
        (joint.parent, joint.child, joint.neutral, matches!(joint.kind, JointKind::Hinge { .. }))
    };
    for (own, joint) in old.joints.iter().zip(&new.joints) {
        ensure!(
            build(own) == build(joint),
            "the joint of part `{}`: its parts, its `neutral` and its kind must be as in the ragdoll's rig",
            new.parts[joint.child].name
        );
    }
    ensure!(
        (old.flat, &old.skeleton) == (new.flat, &new.skeleton),
        "`flat` and `skeleton` must be as in the ragdoll's rig"
    );
    Ok(())
}
