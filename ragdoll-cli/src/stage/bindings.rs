//! A scene's muscles and grips, with their names looked up.

use super::lookup::{at, find_part};
use crate::scene::{Gripping, Holder, Scene};
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use ragdoll_core::{Parts, Rig, Shape};

/// What the names in a figure's tones and grips stand for.
#[derive(Default)]
pub struct Bindings {
    /// The parts of each tone.
    pub tones: Vec<Parts>,
    /// For each grip, the part and the point that it holds, and those of any figure that it is anchored to.
    pub grips: Vec<[(usize, Vec3); 2]>,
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

impl Bindings {
    /// For the figure with this `number`. There is one of `rigs` for each figure.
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
        Ok(bindings)
    }
}
