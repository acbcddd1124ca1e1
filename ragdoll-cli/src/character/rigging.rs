//! Where a character's desc comes from: a fit that the user may steer, or a rig file.

use super::{Character, Plan, Source};
use crate::files::read_text;
use crate::scene::{Kind, Rigging};
use anyhow::{Context, Result, bail, ensure};
use ragdoll_core::limits::MAX_RIG_TEXT;
use ragdoll_core::{BodyKind, Bone, Fit, RagdollDesc, Rig, Space};
use std::path::Path;

/// Reads a rig file, and checks it.
pub(super) fn read(path: &Path) -> Result<RagdollDesc> {
    let read = || -> Result<_> {
        let desc = RagdollDesc::from_text(&read_text(path, MAX_RIG_TEXT as u64)?)?;
        Rig::new(&desc)?;
        Ok(desc)
    };
    read().with_context(|| path.display().to_string())
}

impl Character {
    /// Applies the user's `rigging`. `saved` is the desc from its rig file, if it has one.
    pub(super) fn rigged(mut self, rigging: &Rigging, saved: Option<RagdollDesc>) -> Result<Self> {
        let (name, is_steered) = (
            &self.name,
            rigging.kind.is_some()
                || !rigging.bone_map.is_empty()
                || !rigging.left_alone.is_empty(),
        );
        if let Some((path, saved)) = rigging.file.as_ref().zip(saved) {
            ensure!(
                !is_steered,
                "a saved rig is not fitted again; give a rig, or a kind and a bone map"
            );
            return self.with_saved(saved).with_context(|| path.display().to_string());
        }
        let Plan::Fitted { kind, bone_map, left_alone } = &mut self.plan else {
            ensure!(
                !is_steered,
                "\"{name}\" is built in; a kind and a bone map are for a model's file"
            );
            return Ok(self);
        };
        // A file's own roles are for a humanoid, and the user's roles override them.
        *kind = rigging.kind;
        left_alone.clone_from(&rigging.left_alone);
        if kind.is_some_and(|kind| kind != Kind::Humanoid) {
            bone_map.clear();
        }
        let chosen = rigging.bone_map.iter().map(|(role, bone)| {
            let found = self.skeleton.find_bone(bone).or_else(|| {
                let Source::File { node_of_bone, .. } = &self.source else { return None };
                let node: usize = bone.strip_prefix('#')?.parse().ok()?;
                node_of_bone.iter().position(|&own| own == node)
            });
            let Some(found) = found else {
                let names: Vec<_> = self.skeleton.bones.iter().map(|b| b.name.as_str()).collect();
                bail!(
                    "{name} has no bone \"{bone}\" for `{role}`; use one of {}",
                    names.join(", ")
                );
            };
            Ok((role.clone(), found))
        });
        let chosen = chosen.collect::<Result<Vec<_>>>()?;
        bone_map.retain(|_, bone| chosen.iter().all(|entry| entry.1 != *bone));
        bone_map.extend(chosen);
        Ok(self)
    }

    /// A built-in model adopts the saved shapes. A model from a file must have the saved bones.
    fn with_saved(self, desc: RagdollDesc) -> Result<Self> {
        if let Source::BuiltIn = self.source {
            let kind = self.desc(1.0, None)?.skeleton.and_then(|skeleton| skeleton.kind);
            return Ok(Self::built_in(kind.unwrap_or(BodyKind::Creature), desc));
        }
        let Some(saved) = &desc.skeleton else {
            bail!("it has no bones to move {} by; use it with the model \"humanoid\"", self.name);
        };
        ensure!(
            saved.space == Space::default(),
            "it was fitted in another convention than glTF's; save it again with `inspect --save`"
        );
        let (saved, own) = (&saved.skeleton.bones, &self.skeleton.bones);
        let link = |bones: &[Bone], at: usize| bones.get(at).map(|b| (b.name.clone(), b.parent));
        if let Some(at) = (0..saved.len().max(own.len())).find(|&i| link(saved, i) != link(own, i))
        {
            let bone = &saved.get(at).unwrap_or_else(|| &own[at]).name;
            bail!(
                "its skeleton differs from that of {} at `{bone}`; save it again with `inspect --save`",
                self.name
            );
        }
        Ok(Self { plan: Plan::Given(desc.into()), ..self })
    }

    /// The text of the rig file. A built-in model's omits the bones, so that parts can be added by
    /// hand.
    pub fn rig_text(&self, rig: &Rig) -> String {
        let mut desc = rig.desc().clone();
        if let Source::BuiltIn = self.source {
            desc.skeleton = None;
        }
        desc.to_text()
    }

    pub(super) fn desc(&self, scale: f32, mass: Option<f32>) -> Result<RagdollDesc> {
        let desc = match &self.plan {
            Plan::Given(desc) => {
                let mut desc = RagdollDesc::clone(desc);
                desc.scale(scale)
                    .and_then(|()| mass.map_or(Ok(()), |mass| desc.set_mass(mass)))
                    .map(|()| desc)
            }
            Plan::Fitted { kind, bone_map, left_alone } => {
                let left_alone: Vec<&str> = left_alone.iter().map(|it| &**it).collect();
                let names: Vec<_> = bone_map.values().map(|&bone| self.bone_name(bone)).collect();
                let bone_map: Vec<_> =
                    bone_map.keys().zip(&names).map(|(role, name)| (&**role, &**name)).collect();
                let mut fit = Fit::new(&self.skeleton)
                    .with_scale(scale)
                    .with_bone_map(&bone_map)
                    .leaving_alone(&left_alone);
                fit = mass.map_or(fit, |mass| fit.with_mass(mass));
                if let Source::File { skin, accessories, .. } = &self.source {
                    fit = fit.with_skin(skin).with_accessories(accessories);
                }
                kind.map_or(fit, |kind| fit.with_kind(kind.into())).desc()
            }
        };
        desc.with_context(|| self.name.clone())
    }

    /// A bone's name for the fit's bone map: `#0` and its index, if an earlier bone has the same
    /// name. The zero distinguishes that from `#N`, the name of an unnamed node.
    fn bone_name(&self, bone: usize) -> String {
        let name = &self.skeleton.bones[bone].name;
        if self.skeleton.find_bone(name) == Some(bone) { name.clone() } else { format!("#0{bone}") }
    }
}
