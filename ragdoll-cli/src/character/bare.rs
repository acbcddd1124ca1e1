//! Characters that have no mesh, and are drawn as their rig's shapes.

use super::{Character, Plan, Source, extremities};
use crate::mesh::mannequin;
use anyhow::Result;
use glam::Mat4;
use ragdoll_core::{BodyKind, RagdollDesc, Ride, Transform};
use std::sync::OnceLock;

impl Character {
    /// Gives a valid desc a bone for each part, so that it can be posed like any other character.
    pub(super) fn built_in(kind: BodyKind, mut desc: RagdollDesc) -> Self {
        desc.set_skeleton_from_parts().kind = Some(kind);
        let mut rest: Vec<_> = desc
            .parts
            .iter()
            .map(|p| Mat4::from_rotation_translation(p.rotation, p.position))
            .collect();
        let mut meshes = mannequin(&desc);
        extremities::add(&mut desc, &mut meshes[0], &mut rest);
        Self {
            name: kind.name().into(),
            skeleton: desc.skeleton.as_ref().map(|it| it.skeleton.clone()).unwrap_or_default(),
            meshes,
            joints: rest.iter().map(Mat4::inverse).enumerate().collect(),
            height: OnceLock::new(),
            source: Source::BuiltIn,
            plan: Plan::Given(desc.into()),
        }
    }

    /// Builds meshes from the rig's shapes, so that pictures can show a model that is only a
    /// skeleton.
    pub(super) fn wear_shapes(&mut self) -> Result<()> {
        let desc = self.desc(1.0, None)?;
        let (Source::File { model, node_of_bone, .. }, Some(fit)) = (&self.source, &desc.skeleton)
        else {
            return Ok(());
        };
        let Transform { translation, rotation, scale } = fit.placement;
        let placement = Mat4::from_scale_rotation_translation(scale, rotation, translation);
        let joints = (0..desc.parts.len()).map(|part| {
            let bone = fit.rides.iter().position(|&ride| ride == Ride::Part(part)).unwrap_or(0);
            (bone, (placement * model.nodes[node_of_bone[bone]].world).inverse())
        });
        (self.joints, self.meshes) = (joints.collect(), mannequin(&desc));
        Ok(())
    }
}
