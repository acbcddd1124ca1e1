//! Gives a fitted body its dangles: hands and feet, chains of hair and cloth, and gear.
//!
//! Bare numbers are shares of the body's height.

mod extremities;
mod outline;

use super::Fit;
use super::find::find_bone;
use super::flesh::{bounds, distance_to, farthest};
use super::loose::{Loose, Survey, Thing};
use crate::desc::{AngleRange, PartDesc, RagdollDesc, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_DANGLES;
use crate::math;
use crate::skeleton::{BodyKind, Dangle, DangleKind, Hierarchy};
use glam::Vec3;
use outline::outline;

/// The shortest link of a chain, and the longest chain that is stiff, as a fringe or an ear is.
const SHORTEST_LINK: f32 = 0.03;
const STIFF_CHAIN: f32 = 0.12;
/// A link's swing stops where its centre is half way from its depth in the body at rest to its
/// greatest depth, but at least `GRAZING` capsule radii deeper than at rest. The swing is sampled
/// in steps of `SWING_STEP` radians, starting at step `FEWEST_STEPS`.
const GRAZING: f32 = 0.1;
const SWING_STEP: f32 = 0.1;
const FEWEST_STEPS: u8 = 2;
/// The most pieces of gear.
const MOST_GEAR: usize = 32;

pub(super) fn add(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    loose: &Loose,
    desc: &mut RagdollDesc,
) -> Result<()> {
    let Some(mut skeleton) = desc.skeleton.take() else { return Ok(()) };
    let survey = Survey::new(fit, hierarchy, desc, &skeleton);
    let alone = left_alone(fit, hierarchy)?;
    let things =
        || loose.things.iter().copied().filter(|&(bone, _)| !alone[bone] && !survey.is_body[bone]);
    let mut in_thing = vec![false; hierarchy.len()];
    loose.things.iter().flat_map(|it| survey.family(it.0)).for_each(|bone| in_thing[bone] = true);

    let mut dangles = vec![];
    for end in survey.ends.iter().filter(|end| !alone[end.bones[0]]) {
        let skin = end.bones.iter().flat_map(|&bone| survey.skin(bone));
        let skin: Vec<_> =
            skin.filter(|it| !in_thing[it.0] && skeleton.part_of(it.0) == Some(end.part)).collect();
        let (part, is_laden) = (&mut desc.parts[end.part], loose.laden.contains(&end.bones[0]));
        let Some(dangle) = extremities::dangle(&survey, end, part, &skin, is_laden) else {
            continue;
        };
        if !end.is_hand && skeleton.kind == Some(BodyKind::Humanoid) {
            extremities::make_room(part, &dangle, survey.joints[end.bones[0]]);
        }
        if !is_laden && !skin.is_empty() {
            extremities::cover(part, &dangle, survey.joints[end.bones[0]], 0.0012 * survey.height);
        }
        dangles.push(dangle);
    }
    let gear = things().filter(|it| it.1 != Thing::Hanging).take(MOST_GEAR);
    dangles.extend(gear.filter_map(|(bone, thing)| self::gear(&survey, bone, thing)));

    // Links grow longer until there are few enough, and then the last chains are left out.
    let chains = |shortest: f32| -> Vec<Dangle> {
        let hanging = things().filter(|it| it.1 == Thing::Hanging);
        hanging
            .flat_map(|(bone, _)| chain(&survey, bone, shortest * survey.height, &alone))
            .map(|link| stop_at_body(link, &survey, &desc.parts))
            .collect()
    };
    let tries = [1.0, 2.0, 4.0].into_iter().map(|times| chains(times * SHORTEST_LINK));
    let few = tries.into_iter().find(|links| dangles.len() + links.len() <= MAX_DANGLES);
    dangles.extend(few.unwrap_or_else(|| chains(8.0 * SHORTEST_LINK)));
    dangles.truncate(MAX_DANGLES);
    skeleton.dangles = dangles;
    desc.skeleton = Some(skeleton);
    Ok(())
}

/// For each bone, whether the game asked to leave it or an ancestor alone.
fn left_alone(fit: &Fit<'_>, hierarchy: &Hierarchy) -> Result<Vec<bool>> {
    let mut alone = vec![false; hierarchy.len()];
    for &name in fit.left_alone {
        let missing =
            || Error::new(ErrorKind::Invalid, format!("there is no bone `{name}` to leave alone"));
        alone[find_bone(fit.skeleton, name).ok_or_else(missing)?] = true;
    }
    for &bone in &hierarchy.order {
        alone[bone] |= hierarchy.parent(bone).is_some_and(|parent| alone[parent]);
    }
    Ok(alone)
}

/// A dangle on `bone` whose Y axis points at the middle of its `skin`. `swing` and `twist` are its
/// limits either way, in degrees.
fn pointing(
    survey: &Survey<'_>,
    kind: DangleKind,
    bone: usize,
    skin: &[(usize, Vec3)],
    [swing, twist]: [f32; 2],
) -> Dangle {
    let most = if kind == DangleKind::Gear { 36 } else { 12 };
    let points = outline(skin, most, 0.004 * survey.height);
    let (low, high) = bounds(points.iter().map(|it| it.1));
    let [swing, twist] = [swing, twist].map(|most| AngleRange::degrees(-most, most));
    let rotation = math::from_y_and_x(low.midpoint(high) - survey.joints[bone], Vec3::X);
    Dangle {
        rotation,
        swing_x: swing,
        swing_z: swing,
        twist,
        points,
        ..Dangle::new(kind, bone, [])
    }
}

/// The vertices of a bone and of those descendants that move with the same part.
fn own_skin(survey: &Survey<'_>, bone: usize) -> Vec<(usize, Vec3)> {
    let part = survey.skeleton.part_of(bone);
    let family = survey.family(bone).filter(|&it| survey.skeleton.part_of(it) == part);
    family.flat_map(|it| survey.clouds[it].iter().map(move |&point| (it, point))).collect()
}

fn gear(survey: &Survey<'_>, bone: usize, thing: Thing) -> Option<Dangle> {
    let (skin, turn) = (own_skin(survey, bone), if thing == Thing::Close { 8.0 } else { 120.0 });
    (!skin.is_empty()).then(|| pointing(survey, DangleKind::Gear, bone, &skin, [turn; 2]))
}

/// The links of the chain that starts at the bone `first`, parents first. Each is at least
/// `shortest` metres long.
fn chain(survey: &Survey<'_>, first: usize, shortest: f32, alone: &[bool]) -> Vec<Dangle> {
    let (joints, part) = (&survey.joints, survey.skeleton.part_of(first));
    let mut links: Vec<(usize, Vec<(usize, Vec3)>)> = vec![];
    let mut open = vec![(first, None::<usize>)];
    while let Some((bone, mut link)) = open.pop() {
        let (cloud, origin) = (&survey.clouds[bone], joints[bone]);
        let is_long = || survey.skin(bone).any(|it| it.1.distance(origin) > 0.7 * shortest);
        let starts = !cloud.is_empty()
            && !alone[bone]
            && link.is_none_or(|it| joints[links[it].0].distance(origin) >= shortest && is_long());
        if starts {
            // A link holds the next link's joint out of the scenery.
            link.into_iter().for_each(|it| links[it].1.push((bone, origin)));
            link = Some(links.len());
            links.push((bone, vec![]));
        }
        link.into_iter()
            .for_each(|it| links[it].1.extend(cloud.iter().map(|&point| (bone, point))));
        let children =
            survey.children[bone].iter().filter(|&&it| survey.skeleton.part_of(it) == part);
        open.extend(children.map(|&child| (child, link)));
    }
    let length = farthest(joints[first], survey.skin(first).map(|it| it.1)).distance(joints[first]);
    let (swing, stiffness) =
        if length < STIFF_CHAIN * survey.height { (50.0, 1.5) } else { (85.0, 0.1) };
    let link = |(bone, skin): (usize, Vec<_>)| Dangle {
        stiffness,
        ..pointing(survey, DangleKind::Hanging, bone, &skin, [swing, 40.0])
    };
    links.into_iter().map(link).collect()
}

/// Limits a `link`'s swing where it would sink into the body's `parts`. The ground could otherwise
/// sweep a cape through its wearer, and leave it standing on the chest.
fn stop_at_body(mut link: Dangle, survey: &Survey<'_>, parts: &[PartDesc]) -> Dangle {
    let (joint, (low, high)) =
        (survey.joints[link.bones[0]], bounds(link.points.iter().map(|it| it.1)));
    let depth = |turn: Vec3| {
        let turn = math::from_scaled_axis(math::rotate(link.rotation, turn));
        let middle = joint + math::rotate(turn, low.midpoint(high) - joint);
        let depths = parts.iter().flat_map(|part| {
            let own = part.frame().to_local(middle);
            part.shapes.iter().map(move |shape| match *shape {
                Shape::Capsule { from, to, radius } => 1.0 - distance_to([from, to], own) / radius,
                Shape::Box { .. } => 0.0,
            })
        });
        depths.fold(0.0, f32::max)
    };
    let rest = depth(Vec3::ZERO);
    let stop = |axis: Vec3, end: f32| {
        let mut angles =
            (FEWEST_STEPS..).map(|step| f32::from(step) * SWING_STEP).take_while(|&it| it < end);
        let deepest = angles.clone().map(|angle| depth(axis * angle)).fold(rest, f32::max);
        let most = rest.midpoint(deepest).max(rest + GRAZING);
        angles.find(|&angle| depth(axis * angle) > most).unwrap_or(end)
    };
    for (range, axis) in [(&mut link.swing_x, Vec3::X), (&mut link.swing_z, Vec3::Z)] {
        (range.min, range.max) = (-stop(-axis, -range.min), stop(axis, range.max));
    }
    link
}
