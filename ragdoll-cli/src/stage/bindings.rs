//! Resolves the names in a scene's tones, grips and severs to indices.

use super::lookup::{at, find_part};
use crate::scene::{Cut, Gripping, Holder, Scene};
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use ragdoll_core::{DangleKind, Parts, Rig, Shape};

/// A figure's tones, grips and severs, with their names resolved.
#[derive(Default)]
pub struct Bindings {
    /// The parts of each tone.
    pub tones: Vec<Parts>,
    /// For each grip, the gripped part and point, then the anchor's part (or scenery index) and
    /// point.
    pub grips: Vec<[(usize, Vec3); 2]>,
    pub severs: Vec<Cut<usize>>,
}

fn spot(rig: &Rig, name: &str, point: Option<Vec3>) -> Result<(usize, Vec3)> {
    let part = find_part(rig, Some(name))?;
    let far_end = || match rig.desc().parts[part].shapes[0] {
        Shape::Capsule { from, to, .. } if from.y != to.y => {
            if to.y > from.y {
                to
            } else {
                from
            }
        }
        _ => rig.centre_of_mass(part).unwrap_or_default(),
    };
    Ok((part, point.unwrap_or_else(far_end)))
}

fn find_cut(rig: &Rig, cut: &Cut<String>) -> Result<Cut<usize>> {
    let (desc, Cut::Joint(name) | Cut::Gear(name)) = (rig.desc(), cut);
    let gear = desc.skeleton.iter().flat_map(|own| {
        let bones =
            own.dangles.iter().filter(|it| it.kind == DangleKind::Gear).map(|it| it.bones[0]);
        bones.map(|bone| (&*own.skeleton.bones[bone].name, Cut::Gear(bone)))
    });
    let (key, all): (_, Vec<_>) = match cut {
        Cut::Joint(_) => (
            "joint",
            desc.joints
                .iter()
                .enumerate()
                .map(|(index, it)| (&*it.name, Cut::Joint(index)))
                .collect(),
        ),
        Cut::Gear(_) => ("gear", gear.collect()),
    };
    all.iter().find(|it| it.0 == name).map(|it| it.1).with_context(|| {
        let names: Vec<_> = all.iter().map(|it| it.0).collect();
        format!(
            "there is no `{key}` \"{name}\"; it has {}",
            if all.is_empty() { "none".into() } else { names.join(", ") }
        )
    })
}

impl Bindings {
    /// The bindings of the figure at index `number`. `rigs` has one rig for each figure.
    pub fn new(scene: &Scene, rigs: &[Rig], number: usize) -> Result<Self> {
        let (figure, rig, mut bindings) = (&scene.figures[number], &rigs[number], Self::default());
        for toning in &figure.living.tones {
            let part = toning.part.as_deref().map(|name| find_part(rig, Some(name))).transpose();
            bindings
                .tones
                .push(at(&toning.place, part)?.map_or(Parts::ALL, |part| rig.branch(part)));
        }
        let ends = |grip: &Gripping| {
            let other = match &grip.holder {
                Holder::Hand(_) => Default::default(),
                &Holder::Scenery(index, point) => {
                    let count = scene.scenery.len();
                    ensure!(
                        index < count,
                        "`scenery` is {index}, but there are {count}, counted from 0"
                    );
                    (index, point)
                }
                Holder::Figure(index, part, point) => {
                    let other = rigs.get(*index).filter(|_| *index != number);
                    let fault =
                        || format!("`figure` is {index}; it must be another, counted from 0");
                    spot(other.with_context(fault)?, part, *point)?
                }
            };
            Ok([spot(rig, &grip.part, grip.point)?, other])
        };
        for grip in &figure.living.grips {
            bindings.grips.push(at(&grip.place, ends(grip))?);
        }
        for sever in &figure.living.severs {
            let cut = at(&sever.place, find_cut(rig, &sever.cut))?;
            ensure!(!bindings.severs.contains(&cut), "{}: that is severed twice", sever.place);
            bindings.severs.push(cut);
        }
        Ok(bindings)
    }
}
