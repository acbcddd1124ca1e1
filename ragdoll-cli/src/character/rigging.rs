//! Where a character's desc comes from: a fit that the user may steer, or a rig file.

use super::{Character, Source};
use crate::scene::{Kind, Rigging};
use anyhow::{Context, Result, bail, ensure};
use ragdoll_core::{Fit, RagdollDesc};
use std::collections::BTreeMap;

pub enum Plan {
    Given(RagdollDesc),
    /// `bone_map` takes a role to the index of its bone.
    Fitted {
        kind: Option<Kind>,
        bone_map: BTreeMap<String, usize>,
    },
}

impl Character {
    pub(super) fn rigged(mut self, rigging: &Rigging) -> Result<Self> {
        let (name, is_steered) = (&self.name, rigging.kind.is_some() || !rigging.bones.is_empty());
        let Plan::Fitted { kind, bone_map } = &mut self.plan else {
            ensure!(!is_steered, "\"{name}\" is built in; a kind and bones are for a model's file");
            return Ok(self);
        };
        // The roles that a file brings are a humanoid's, and give way to the user's.
        *kind = rigging.kind;
        if kind.is_some_and(|kind| kind != Kind::Humanoid) {
            bone_map.clear();
        }
        let chosen = rigging.bones.iter().map(|(role, bone)| {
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

    pub(super) fn desc(&self, scale: f32) -> Result<RagdollDesc> {
        let desc = match &self.plan {
            Plan::Given(desc) => {
                let mut desc = desc.clone();
                desc.scale(scale).map(|()| desc)
            }
            Plan::Fitted { kind, bone_map } => {
                let names: Vec<_> = bone_map.values().map(|&bone| self.bone_name(bone)).collect();
                let bone_map: Vec<_> =
                    bone_map.keys().zip(&names).map(|(role, name)| (&**role, &**name)).collect();
                let mut fit = Fit::new(&self.skeleton).with_scale(scale).with_bone_map(&bone_map);
                if let Source::File { skin, .. } = &self.source {
                    fit = fit.with_skin(skin);
                }
                match kind {
                    None => fit.desc(),
                    Some(Kind::Humanoid) => fit.humanoid(),
                    Some(Kind::Quadruped) => fit.quadruped(),
                    Some(Kind::Creature) => fit.creature(),
                }
            }
        };
        desc.with_context(|| self.name.clone())
    }

    /// As the fit knows it: by its index, if an earlier bone has the same name.
    fn bone_name(&self, bone: usize) -> String {
        let name = &self.skeleton.bones[bone].name;
        if self.skeleton.find_bone(name) == Some(bone) { name.clone() } else { format!("#{bone}") }
    }
}
