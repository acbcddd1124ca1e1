//! Tries pairs of limbs as the fore and hind limbs of each kind of body, and keeps the likeliest.

use super::body::Body;
use super::joints::Limbs;
use super::pairs::Pair;
use super::tree::{Tree, best};
use super::words::Girdle;
use super::{Found, pairs, trunk};
use crate::skeleton::BodyKind;

/// The kind and roles found from the skeleton's shape, if four limbs stand as a person's or an
/// animal's do. A skeleton with more legs is a creature.
pub(super) fn find(tree: &Tree) -> Option<Found> {
    let pairs = pairs::find(tree);
    let mut bodies = vec![];
    for kind in [BodyKind::Humanoid, BodyKind::Quadruped] {
        let read = if kind == BodyKind::Humanoid { Limbs::of_person } else { Limbs::of_animal };
        let limbs: Vec<Limbs<'_>> = pairs.iter().map(|pair| read(tree, pair)).collect();
        for &fore in &limbs {
            bodies.extend(limbs.iter().filter_map(|&hind| Body::new(tree, kind, fore, hind)));
        }
    }
    // The fingers of two hands are not four legs.
    bodies.retain(|body| {
        let holder = |pair: &Pair, limbs: Limbs<'_>| {
            pair.roots().iter().position(|&root| {
                tree.holds(root, limbs.pair.roots()[0]) && tree.holds(root, limbs.pair.roots()[1])
            })
        };
        !pairs.iter().any(|pair| {
            holder(pair, body.fore).zip(holder(pair, body.hind)).is_some_and(|(a, b)| a != b)
                && pair.length > 2.0 * body.hind.length()
        })
    });
    let longest = bodies.iter().map(|body| body.hind.length()).fold(0.0, f32::max);
    let headed = bodies.iter().map(|body| (body, trunk::head(body)));
    let headed = headed.filter(|(body, head)| body.is_named() || body.is_balanced(*head));
    let (body, head) = best(headed, |(body, head)| score(body, *head, longest))?;
    if body.has_more_legs(&pairs) {
        return Some(Found::new(BodyKind::Creature));
    }
    let mut found = Found::new(body.kind);
    trunk::add_roles(body, head, &mut found);
    body.add_limbs(head, &mut found);
    Some(found)
}

fn score(body: &Body<'_>, head: Option<usize>, longest: f32) -> f32 {
    let Body { tree, fore, hind, .. } = *body;
    let size = (hind.length() + fore.length().min(hind.length())) / longest;
    let named = fore.pair.named_as(tree, Girdle::Fore) + hind.pair.named_as(tree, Girdle::Hind);
    let build = [fore, hind].map(|limbs| {
        let bare = if tree.is_bare(limbs.pair.roots()[0]) { 2.0 } else { 0.0 };
        let jointed = if limbs.lower.is_some() { 0.3 } else { 0.0 };
        let digits = limbs.pair.links.get(limbs.end).map_or(0, |end| tree[end[0]].children.len());
        2.0 * limbs.pair.bulk(tree).min(0.2) + jointed - bare + 0.05 * digits.min(5) as f32
    });
    // Most rigs are rooted at the hips.
    let [chest, pelvis] = body.girdles();
    let rooted = if chest != pelvis && tree.holds(pelvis, chest) { 0.3 } else { 0.0 };
    let head = head.map_or(0.0, |head| 1.0 + trunk::headness(body, head));
    1.5 * size + 0.6 * named + build[0] + build[1] + rooted + head
}
