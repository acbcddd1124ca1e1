//! Finds the head, the tail, and the bones between the limbs.

use super::Found;
use super::body::Body;
use super::tree::{Tree, best};
use super::words::Word;
use crate::skeleton::BodyKind;
use glam::Vec3;

/// The most bones of a neck or a tail that are followed.
const MOST_LINKS: usize = 32;
/// How far a person's head joint is above the shoulders, over the distance from there to the hips.
const HEAD_HEIGHT: f32 = 0.26;

/// How far a point is past the shoulders, in trunk lengths. An animal may hold its head straight
/// up.
fn ahead(body: &Body<'_>, at: Vec3) -> f32 {
    let lift = if body.kind == BodyKind::Quadruped { 0.3 } else { 0.0 };
    (at - body.fore.root()).dot(body.axis + body.back() * lift) / body.length
}

/// How far a bone or its skin reaches past the shoulders, in trunk lengths.
fn reach(body: &Body<'_>, bone: usize) -> f32 {
    ahead(body, body.tree[bone].at).max(ahead(body, body.tree[bone].tip))
}

/// Whether a bone could be on the body's midline, away from the limbs.
fn is_free(body: &Body<'_>, bone: usize) -> bool {
    !body.is_in_limb(bone) && body.girdles().iter().all(|&it| !body.tree.holds(bone, it))
}

/// The chains that leave the trunk and are not limbs, each along its heaviest bones.
fn branches(body: &Body<'_>) -> Vec<Vec<usize>> {
    let tree = body.tree;
    let [chest, pelvis] = body.girdles();
    let fork = tree.fork(chest, pelvis);
    let below_fork = |bone| tree.lineage(bone).take_while(move |&it| it != fork).take(MOST_LINKS);
    let trunk =
        below_fork(chest).chain(below_fork(pelvis)).chain(tree.lineage(fork).take(MOST_LINKS));
    let starts = trunk.flat_map(|bone| &tree[bone].children).filter(|&&it| is_free(body, it));
    let next = |&bone: &usize| {
        let aside = |child: usize| (tree[child].at - tree[bone].at).dot(body.across).abs();
        best(tree[bone].children.iter().copied(), |&child| {
            4.0 * tree[child].bulk + 0.02 * tree.count(child).min(10) as f32
                - aside(child) / body.length
        })
    };
    let starts = starts.filter(|&&start| !tree.is_marker(start));
    starts
        .map(|&start| std::iter::successors(Some(start), next).take(MOST_LINKS).collect())
        .collect()
}

pub(super) fn head(body: &Body<'_>) -> Option<usize> {
    let tree = body.tree;
    let is_named = |&bone: &usize| {
        let name = tree[bone].name;
        name.is(Word::Head) && !name.marker && is_free(body, bone) && reach(body, bone) > -0.2
    };
    let named = best(tree.bones.iter().copied().filter(is_named), |&bone| tree.weight(bone));
    match named {
        // A `head` that moves no skin, and hangs from no neck that does, is a control.
        Some(bone) if tree.is_bare(bone) => {
            unnamed_head(body).filter(|&it| !tree.is_bare(it) && !tree.holds(it, bone)).or(named)
        }
        _ => named.or_else(|| unnamed_head(body)),
    }
}

/// The head by its place and its skin, in the chain that leads on from the shoulders.
fn unnamed_head(body: &Body<'_>) -> Option<usize> {
    let tree = body.tree;
    let reach = |bone: usize| reach(body, bone);
    let farthest = |chain: &[usize]| chain.iter().map(|&bone| reach(bone)).fold(f32::MIN, f32::max);
    let chains = branches(body).into_iter().filter(|chain| farthest(chain) > 0.05);
    let mut chain = best(chains, |chain| {
        let start = &tree[chain[0]];
        let aside = (start.at - body.fore.root()).dot(body.across).abs() / body.length;
        let named = match start.name.word {
            Some(Word::Neck) => 1.0,
            Some(Word::Extra | Word::Tail) => -1.0,
            _ => 0.0,
        };
        farthest(chain).min(0.5) + 3.0 * start.bulk - 3.0 * aside + named
    })?;
    let is_past_head = |bone: usize| tree.is_marker(bone) || tree[bone].name.is(Word::Extra);
    chain.truncate(chain.iter().position(|&bone| is_past_head(bone)).unwrap_or(chain.len()));
    if let [.., before, last] = chain[..]
        && body.kind == BodyKind::Quadruped
        && !tree.skinned
        && tree[last].children.is_empty()
        && (tree[last].at - tree[before].at).dot(body.back()) < 0.2 * tree[last].offset
    {
        // A neck rises, and a muzzle does not.
        chain.pop();
    }
    if let [.., before, last] = chain[..]
        && ahead(body, tree[before].at) > 0.75 * HEAD_HEIGHT
        && tree[last].children.is_empty()
        && body.hind.pair.solid_links(tree) < body.hind.pair.links.len()
        && tree[last].name.word.is_none()
        && body.kind == BodyKind::Humanoid
    {
        // Where the feet end in markers, so does the head, though the head's marker may have skin.
        chain.pop();
    }
    // Where the spine's numbered names continue through the neck, the last one is the head.
    let top = chain.iter().rposition(|&bone| tree[bone].name.is(Word::Spine));
    let flesh = chain.iter().map(|&bone| tree[bone].flesh).sum::<f32>().max(f32::MIN_POSITIVE);
    let likeliest = best(chain.iter().enumerate(), |&(place, &bone)| {
        let placed = match body.kind {
            BodyKind::Humanoid => {
                -(5.0 * (ahead(body, tree[bone].at) - HEAD_HEIGHT).abs()).min(1.2)
            }
            _ => 0.4 * place as f32 / chain.len() as f32,
        };
        let numbered = if top == Some(place) && reach(bone) > 0.2 { 0.9 } else { 0.0 };
        placed + numbered + 1.2 * tree[bone].flesh / flesh + 0.3 * features(tree, bone)
    });
    likeliest.map(|(_, &bone)| bone)
}

/// How many more children than one a bone has, up to 3: eyes, ears and a jaw.
fn features(tree: &Tree, bone: usize) -> f32 {
    (tree[bone].children.len().clamp(1, 4) - 1) as f32
}

/// A score for how much a bone resembles a head rather than the end of a tail.
pub(super) fn headness(body: &Body<'_>, head: usize) -> f32 {
    let node = &body.tree[head];
    let named = match node.name.word {
        Some(Word::Head | Word::Neck) => 2.0,
        Some(Word::Tail) => -2.0,
        _ => 0.0,
    };
    let raised = (node.at - body.fore.root()).dot(body.back()) / body.length;
    let raised = if body.kind == BodyKind::Quadruped { raised.clamp(-0.3, 0.3) } else { 0.0 };
    named + 3.0 * node.bulk.min(0.3) + 0.2 * features(body.tree, head) + 0.7 * raised
}

/// Adds every role that is not in a limb.
pub(super) fn add_roles(body: &Body<'_>, head: Option<usize>, found: &mut Found) {
    let tree = body.tree;
    let [chest, pelvis] = match body.kind {
        BodyKind::Humanoid => person(body, head),
        _ => animal(body, head),
    };
    let bone = |node: usize| (node != tree.top()).then_some(node);
    found.set("pelvis", bone(pelvis));
    found.set("chest", bone(chest));
    found.set("head", head);
    add_spine(tree, found);
    if body.kind == BodyKind::Quadruped {
        found.set("tail", tail(body, pelvis));
    }
}

/// Adds the first bone after the pelvis, and the first between the chest and the head.
pub(super) fn add_spine(tree: &Tree, found: &mut Found) {
    let first = |from: &str, to: &str| {
        let (from, to) = (found.role(from)?, found.role(to)?);
        tree.lineage(to).find(|&bone| tree[bone].parent == Some(from))
    };
    let (spine, neck) = (first("pelvis", "chest"), first("chest", "head"));
    found.set("spine", spine);
    found.set("neck", neck.filter(|&neck| Some(neck) != found.role("head")));
}

/// A person's chest and pelvis. Some rigs hang the arms from the neck, and the legs from the spine.
fn person(body: &Body<'_>, head: Option<usize>) -> [usize; 2] {
    let tree = body.tree;
    let [arms, legs] = body.girdles();
    let mut chest = head.map_or(arms, |head| tree.fork(arms, head));
    let mut pelvis = tree.fork(legs, chest);
    if let Some(head) = head.filter(|_| chest == pelvis) {
        // The limbs are siblings of the spine, and not its descendants.
        let spine = || tree.lineage(head).skip(1).take_while(|&bone| bone != chest);
        let miss = |bone: usize| tree[bone].at.distance(body.hind.root());
        if let Some(upper) = spine().find(|&bone| ahead(body, tree[bone].at) < 0.0) {
            let lower = spine().skip_while(|&bone| bone != upper).skip(1);
            let lower = lower.chain((pelvis != tree.top()).then_some(pelvis));
            (chest, pelvis) = (upper, best(lower, |&bone| -miss(bone)).unwrap_or(upper));
        }
    }
    let above = |bone: usize| tree[bone].parent.filter(|&parent| parent != tree.top());
    if tree[chest].name.is(Word::Neck) && chest != pelvis {
        chest = above(chest).unwrap_or(chest);
    }
    if tree[pelvis].name.is(Word::Spine) {
        pelvis = above(pelvis).filter(|&it| tree[it].name.is(Word::Hip)).unwrap_or(pelvis);
    }
    [(chest, body.fore.root()), (pelvis, body.hind.root())]
        .map(|(node, at)| if node == tree.top() { nearest(body, node, at, head) } else { node })
}

/// An animal's chest and pelvis. Where one bone carries all four legs, these may be that bone's
/// children.
fn animal(body: &Body<'_>, head: Option<usize>) -> [usize; 2] {
    match body.girdles() {
        [chest, pelvis] if chest == pelvis => {
            [body.fore.root(), body.hind.root()].map(|at| nearest(body, chest, at, head))
        }
        girdles => girdles,
    }
}

/// Of a hub and its children in the trunk, the one nearest to a point.
fn nearest(body: &Body<'_>, hub: usize, at: Vec3, head: Option<usize>) -> usize {
    let tree = body.tree;
    let is_trunk = |&bone: &usize| {
        let along = (tree[bone].at - body.hind.root()).dot(body.axis) / body.length;
        !body.is_in_limb(bone)
            && !tree.is_marker(bone)
            && Some(bone) != head
            && tree[bone]
                .name
                .word
                .is_none_or(|word| matches!(word, Word::Spine | Word::Hip | Word::Shoulder))
            && (-0.2..1.1).contains(&along)
    };
    let bones = tree[hub].children.iter().copied().filter(is_trunk);
    let bones = bones.chain((hub != tree.top()).then_some(hub));
    best(bones, |&bone| -tree[bone].at.distance(at)).unwrap_or(hub)
}

/// The first bone of the chain that reaches farthest behind the hips.
fn tail(body: &Body<'_>, pelvis: usize) -> Option<usize> {
    let tree = body.tree;
    let behind = |at: Vec3| (body.hind.root() - at).dot(body.axis) / body.length;
    let can_be = |&bone: &usize| bone != pelvis && is_free(body, bone) && !tree.is_marker(bone);
    let is_named = |&bone: &usize| tree[bone].name.is(Word::Tail) && behind(tree[bone].at) > -0.5;
    let named = tree.bones.iter().copied().filter(is_named).filter(can_be);
    best(named, |&bone| tree.count(bone) as f32).or_else(|| {
        let reach =
            |chain: &Vec<usize>| chain.iter().map(|&it| behind(tree[it].tip)).fold(0.0, f32::max);
        let is_central = |chain: &Vec<usize>| {
            let aside = (tree[chain[0]].at - body.hind.root()).dot(body.across).abs();
            aside < 0.3 * body.hind.pair.across(body.hind.upper).length()
        };
        let chains = branches(body).into_iter().filter(is_central);
        let chain = best(chains, reach).filter(|chain| reach(chain) > 0.15)?;
        chain.into_iter().filter(can_be).find(|&bone| behind(tree[bone].at) > 0.0)
    })
}
