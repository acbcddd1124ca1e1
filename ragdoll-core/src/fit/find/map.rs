//! The user's own choice of bones for roles.

use super::Found;
use super::roles::{self, PRESETS};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::skeleton::{BodyKind, Skeleton};

/// Roles and their bones, checked.
pub(super) struct BoneMap<'a> {
    pub entries: Vec<(&'a str, usize)>,
}

impl<'a> BoneMap<'a> {
    /// Every role must be one of `kind`'s, or of some kind if none is given.
    pub fn new(
        skeleton: &Skeleton,
        map: &[(&'a str, &str)],
        kind: Option<BodyKind>,
    ) -> Result<Self> {
        let kinds = PRESETS
            .into_iter()
            .filter(|&it| kind.is_none_or(|kind| kind == it || kind == BodyKind::Creature));
        let mut known: Vec<&str> = vec![];
        for role in kinds.flat_map(roles::all) {
            known.extend((!known.contains(&role)).then_some(role));
        }
        let mut entries: Vec<(&str, usize)> = vec![];
        for &(role, name) in map {
            ensure!(
                known.contains(&role),
                "bone map: `{role}` is not a role of a {}; the roles are {}",
                kind.map_or("body", BodyKind::name),
                known.join(", ")
            );
            let bone = find_bone(skeleton, name).ok_or_else(|| {
                let message =
                    format!("bone map: `{role}` is given `{name}`, but there is no such bone");
                Error::new(ErrorKind::Invalid, message)
            })?;
            for &(other, taken) in &entries {
                ensure!(other != role, "bone map: `{role}` is given twice");
                ensure!(
                    taken != bone || can_share(role, other),
                    "bone map: {} is given to both `{other}` and `{role}`",
                    skeleton.label(bone)
                );
            }
            entries.push((role, bone));
        }
        Ok(Self { entries })
    }

    /// Gives the mapped bones their roles, and removes any conflicting roles from those bones.
    pub fn apply(&self, found: &mut Found) {
        for &(role, bone) in &self.entries {
            found.roles.retain(|it| it.bone != bone || can_share(&it.name, role));
            found.set(role, Some(bone));
        }
    }
}

/// The kind that the first limb among these roles belongs to.
pub(super) fn kind<'a>(mut mapped: impl Iterator<Item = &'a str>) -> Option<BodyKind> {
    let owns = |kind, role| roles::limbs(kind).iter().flatten().any(|&it| it == role);
    mapped.find_map(|role| PRESETS.into_iter().find(|&kind| owns(kind, role)))
}

fn can_share(role: &str, other: &str) -> bool {
    roles::TRUNK.contains(&role) && roles::TRUNK.contains(&other)
}

/// The bone with this `name`, or with the index that follows a `#`.
pub(in crate::fit) fn find_bone(skeleton: &Skeleton, name: &str) -> Option<usize> {
    let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&it| it < skeleton.bones.len());
    skeleton.find_bone(name).filter(|_| !name.is_empty()).or_else(numbered)
}
