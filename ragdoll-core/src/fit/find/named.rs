//! Finds roles from names alone, for a skeleton whose shape is inconclusive: one with a limb
//! missing or unlike its twin, or whose limbs are single bones with no skin.

use super::tree::{Tree, best};
use super::words::{Girdle, Word};
use super::{Found, roles, trunk};
use crate::fit::flesh::farthest;
use crate::skeleton::BodyKind;
use glam::Vec3;

pub(super) fn find(tree: &Tree, kind: BodyKind) -> Found {
    let mut found = Found::new(kind);
    let on_fours = kind == BodyKind::Quadruped;
    for (index, &[upper, lower, end]) in roles::limbs(kind).iter().enumerate() {
        let girdle = Some(if index < 2 { Girdle::Fore } else { Girdle::Hind });
        let piece = |word: Word, above: Option<usize>| {
            first(tree, word, |bone| {
                let name = tree[bone].name;
                let said = if on_fours {
                    name.place
                } else {
                    name.girdle.filter(|_| name.place.is_none())
                };
                let said = said.or((word == Word::Shoulder && !on_fours).then_some(Girdle::Fore));
                name.side == Some(index % 2)
                    && said == girdle
                    && !name.twist
                    && above.is_none_or(|above| above != bone && tree.holds(above, bone))
            })
        };
        let root =
            [Word::Upper, Word::Limb, Word::Shoulder].into_iter().find_map(|it| piece(it, None));
        let middle = piece(Word::Lower, None).or_else(|| piece(Word::Limb, Some(root?)));
        found.set(upper, root);
        found.set(lower, middle);
        found.set(end, piece(Word::End, None));
    }
    let central = |word| first(tree, word, |bone| tree[bone].name.side.is_none());
    let (head, spine) = (central(Word::Head), central(Word::Spine));
    let carrier = |limbs: &[[&str; 3]], also: Option<usize>| {
        let roots = limbs.iter().filter_map(|limb| tree[found.role(limb[0])?].parent);
        roots
            .chain(also)
            .reduce(|a, b| tree.fork(a, b))
            .filter(|&it| it != tree.top() && Some(it) != head)
    };
    let (fore, hind) = roles::limbs(kind).split_at(2);
    let chest = carrier(fore, head.and_then(|head| tree[head].parent));
    let chest =
        chest.filter(|&chest| !spine.is_some_and(|spine| tree.holds(chest, spine))).or(spine);
    let pelvis = central(Word::Hip).or(carrier(hind, chest)).or(spine);
    found.set("pelvis", pelvis);
    found.set("chest", chest);
    found.set("head", head);
    found.set("tail", central(Word::Tail).filter(|_| on_fours));
    trunk::add_spine(tree, &mut found);
    found
}

/// Completes by name each limb that the search by shape lost, where the limb stops mirroring its
/// twin.
pub(super) fn complete(tree: &Tree, mut shaped: Found) -> Found {
    let (named, limbs) = (find(tree, shaped.kind), roles::limbs(shaped.kind));
    for &[upper, lower, end] in limbs {
        let Some(root) = shaped.role(upper).filter(|_| shaped.role(end).is_none()) else {
            continue;
        };
        let Some(twin) = limbs.iter().find(|it| named.role(it[0]) == Some(root)) else { continue };
        let below =
            |role, above| named.role(role).filter(|&it| it != above && tree.holds(above, it));
        if let Some(middle) = below(twin[1], root) {
            shaped.set(lower, Some(middle));
            shaped.set(end, named.role(twin[2]).filter(|&it| !tree.holds(it, middle)));
        }
    }
    shaped
}

/// Whether a humanoid's legs, if they show a direction, point away from its shoulders.
pub(super) fn stands_upright(tree: &Tree, found: &Found) -> bool {
    let at = |role| found.role(role).map(|bone| tree[bone].at);
    let (arms, legs) = roles::limbs(BodyKind::Humanoid).split_at(2);
    let slope = |(arm, &[thigh, calf, foot]): (&[&'static str; 3], &[&'static str; 3])| {
        let (shoulder, hip, low) = (at(arm[0])?, at(thigh)?, at(foot).or(at(calf))?);
        Some((low - hip).normalize_or_zero().dot((shoulder - hip).normalize_or_zero()))
    };
    arms.iter().zip(legs).map(slope).any(|slope| slope.is_none_or(|slope| slope < -0.4))
}

/// Whether an animal's supposed front legs are short, and end well above the ground that its hind
/// legs stand on, as a raptor's arms do. Only the model's coordinate axes can distinguish that from
/// a sloping back.
pub(super) fn has_arms(tree: &Tree, found: &Found) -> bool {
    let reaches = ["fl", "fr", "bl", "br"].map(|leg| {
        let top = found.role(&format!("upper_leg_{leg}"))?;
        let ends = tree.bones.iter().filter(|&&it| tree.holds(top, it)).map(|&it| tree[it].tip);
        Some((tree[top].at, tree[top].reach, ends.collect::<Vec<_>>()))
    });
    let [Some(fl), Some(fr), Some(bl), Some(br)] = reaches else { return false };
    let drop = [&bl, &br].map(|leg| farthest(leg.0, leg.2.iter().copied()) - leg.0);
    let (drop, across) =
        ((drop[0] + drop[1]).normalize_or_zero(), (bl.0 - br.0).normalize_or_zero());
    let down = Vec3::AXES[drop.abs().max_position()] * drop.signum();
    let depth =
        |ends: &[Vec3]| ends.iter().map(|&it| (it - bl.0).dot(down)).fold(f32::MIN, f32::max);
    drop.dot(down) > 0.8
        && across.abs().max_element() > 0.99
        && fl.1 + fr.1 < 0.75 * (bl.1 + br.1)
        && depth(&fl.2).max(depth(&fr.2)) < 0.7 * depth(&bl.2).max(depth(&br.2))
}

/// Whether the names indicate more than two legs on the left.
pub(super) fn has_many_legs(tree: &Tree) -> bool {
    let is_leg = |bone: usize| {
        let name = tree[bone].name;
        name.girdle == Some(Girdle::Hind) && name.side == Some(0) && !name.control && !name.twist
    };
    let starts_leg = |&&bone: &&usize| {
        let is_long = tree[bone].name.is(Word::Limb) || tree[bone].name.is(Word::Upper);
        is_long && is_leg(bone) && !tree[bone].parent.is_some_and(is_leg) && !tree.is_bare(bone)
    };
    tree.bones.iter().filter(starts_leg).count() > 2
}

/// Of the bones that have this word and pass `fits`, the one with the greatest [`Tree::weight`].
fn first(tree: &Tree, word: Word, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let is_named =
        |&bone: &usize| tree[bone].name.is(word) && !tree[bone].name.marker && fits(bone);
    let bones = tree.bones.iter().copied().filter(is_named);
    best(bones, |&bone| tree.weight(bone))
}
