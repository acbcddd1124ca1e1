//! Detects a skeleton's kind of body, and assigns roles to its bones.
//!
//! The skeleton's shape decides, with names as evidence. `tree` holds what is known of each bone,
//! with the `words` of its name. `pairs` finds the chains that mirror each other, and `joints`
//! their elbows and knees. `shaped` tries the pairs as the arms and legs of a `body`, and `trunk`
//! finds the other roles. Where the shape is inconclusive, `named` uses names alone. The user's
//! `map` overrides both.

mod body;
mod found;
mod joints;
mod map;
mod named;
mod pairs;
mod roles;
mod shaped;
mod stuff;
mod tree;
mod trunk;
mod words;

use super::Fit;
use crate::error::{Result, ensure};
use crate::skeleton::{BodyKind, Hierarchy, Transform};
use map::BoneMap;
use roles::PRESETS;
use tree::Tree;
use words::{Name, Word};

pub(super) use found::Found;
pub(super) use map::find_bone;
pub(super) use roles::HUMAN_LIMBS;
pub(super) use stuff::Stuff;

/// Finds the roles of `kind`, or of whichever kind fits. `pose` is the checked rest pose.
pub(super) fn find(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    pose: &[Transform],
    kind: Option<BodyKind>,
) -> Result<Found> {
    let kind = kind.or(map::kind(fit.bone_map.iter().map(|entry| entry.0)));
    let map = BoneMap::new(fit.skeleton, fit.bone_map, kind)?;
    let mut names: Vec<Name> = fit.skeleton.bones.iter().map(|it| Name::read(&it.name)).collect();
    if names.iter().all(|name| name.control || name.word.is_none()) {
        // Every body word is on a control bone, so the controls are the body.
        names.iter_mut().filter(|name| name.word.is_some()).for_each(|name| name.control = false);
    }
    // A mesh may be named for the limb that wears it.
    for bone in fit.accessory_bones(hierarchy) {
        names[bone] = Name::read("end");
    }
    // A mapped bone is read as if it were named for its role, which steers the rest of its limb.
    map.entries.iter().for_each(|&(role, bone)| names[bone] = Name::read(role));
    let joints = hierarchy.origins(pose, Transform::IDENTITY);
    let tree = Tree::new(hierarchy, &joints, &names, fit.skin);
    // The skin may cover only a little of the body, when the rest is rigid pieces.
    let skinless = || shaped::find(&Tree::new(hierarchy, &joints, &names, &[]));
    let is_wing =
        |(stuff, name): (_, &Name)| name.side.is_some() && stuff == Some(Stuff::Appendage);
    let has_wings = Stuff::of_bones(fit.skeleton).into_iter().zip(&names).any(is_wing);
    let finder = Finder { shaped: shaped::find(&tree).or_else(skinless), tree, map, has_wings };
    let Some(kind) = kind else { return Ok(finder.any()) };
    let found = finder.as_kind(kind);
    let missing = found.missing();
    let other = finder.shaped.map(|it| it.kind).filter(|&other| other != kind);
    ensure!(
        missing.is_empty(),
        "not a {}: no bone fits {}. Name what is missing in the bone map, or fit it as a {}",
        kind.name(),
        missing.join(", "),
        other.unwrap_or(BodyKind::Creature).name()
    );
    Ok(found)
}

/// Whether a bone's name says that it is a shin or a forearm.
pub(super) fn names_a_lower_limb(name: &str) -> bool {
    Name::read(name).word == Some(Word::Lower)
}

struct Finder<'a> {
    tree: Tree,
    map: BoneMap<'a>,
    /// The kind and roles found from the skeleton's shape, if any.
    shaped: Option<Found>,
    has_wings: bool,
}

impl Finder<'_> {
    /// Assigns as many of `kind`'s roles as have a bone.
    fn as_kind(&self, kind: BodyKind) -> Found {
        let mut found = match &self.shaped {
            _ if kind == BodyKind::Creature => Found::new(kind),
            Some(shaped) if shaped.kind == kind => named::complete(&self.tree, shaped.clone()),
            Some(_) if map::kind(self.map.entries.iter().map(|entry| entry.0)).is_none() => {
                // The shape shows another kind's limbs, whatever their names say.
                let mut found = named::find(&self.tree, kind);
                roles::limbs(kind)[..2].iter().flatten().for_each(|role| found.set(role, None));
                found
            }
            _ => named::find(&self.tree, kind),
        };
        self.map.apply(&mut found);
        found.roles.sort_by_key(|role| roles::all(kind).position(|name| name == role.name));
        found
    }

    /// The kind that fits, or else a creature.
    fn any(&self) -> Found {
        let mut creature = self.as_kind(BodyKind::Creature);
        let nearest = match &self.shaped {
            Some(shaped) => self.as_kind(shaped.kind),
            None if named::has_many_legs(&self.tree) => return creature,
            None => {
                let [person, animal] = PRESETS.map(|kind| self.as_kind(kind));
                if animal.missing().len() < person.missing().len() { animal } else { person }
            }
        };
        let is_mapped = map::kind(self.map.entries.iter().map(|entry| entry.0)).is_some();
        if nearest.kind == BodyKind::Quadruped
            && !is_mapped
            && named::has_arms(&self.tree, &nearest)
        {
            return creature;
        }
        let missing = nearest.missing();
        let by_names = self.shaped.is_none() && nearest.kind == BodyKind::Humanoid;
        let doubt = match missing.len() {
            0 if by_names && !named::stands_upright(&self.tree, &nearest) => {
                "it does not stand upright".into()
            }
            0 => return nearest,
            _ if missing.iter().all(|it| it.contains("arm")) && self.has_wings => return creature,
            count if count <= 2 || self.shaped.is_some() => {
                format!("no bone fits {}", missing.join(", "))
            }
            // Nothing of a person or an animal was found, as in a snake.
            count if count + 3 > roles::needed(nearest.kind).count() => return creature,
            _ => {
                let (kind, missing) = (nearest.kind.name(), missing.join(", "));
                let warning = format!("it is a creature; as a {kind}, no bone would fit {missing}");
                creature.warnings.push(warning);
                return creature;
            }
        };
        let kind = nearest.kind.name();
        creature.warnings.push(format!("it is nearly a {kind}, but {doubt}, so it is a creature"));
        creature
    }
}
