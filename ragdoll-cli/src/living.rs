//! A scene's muscles and grips, with their names looked up.

use crate::scene::{Gripping, Holder, INSTANT};
use crate::simulate::Frame;
use crate::stage::{Actor, Stage, at, find_part};
use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3};
use ragdoll_core::{Anchor, Grip, Ragdoll, Ragdolls, Rig, Shape, State};

/// What the names in a figure's tones and grips stand for.
#[derive(Default)]
pub struct Bindings {
    /// The parts of each tone, as bits.
    tones: Vec<u64>,
    /// For each grip, the part and the point that it holds, and those of any figure that it is anchored to.
    grips: Vec<[(usize, Vec3); 2]>,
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
    /// For the actor with this `number`.
    pub fn new(stage: &Stage, number: usize) -> Result<Self> {
        let (Actor { figure, rig, .. }, mut bindings) = (&stage.actors[number], Self::default());
        for toning in &figure.living.tones {
            let part = toning.part.as_deref().map(|name| find_part(rig, Some(name))).transpose();
            bindings.tones.push(at(&toning.place, part)?.map_or(u64::MAX, |part| rig.branch(part)));
        }
        let ends = |grip: &Gripping| {
            let other = match &grip.holder {
                Holder::Hand(_) => Default::default(),
                &Holder::Scenery(index, point) => {
                    let count = stage.props.len();
                    ensure!(
                        index < count,
                        "`scenery` is {index}, but there are {count}, counted from 0"
                    );
                    (index, point)
                }
                Holder::Figure(index, part, point) => {
                    let other = stage.actors.get(*index).filter(|_| *index != number);
                    let fault =
                        || format!("`figure` is {index}; it must be another, counted from 0");
                    spot(&other.with_context(fault)?.rig, part, *point)?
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

impl Actor<'_> {
    /// Makes the change of tone with this `number`.
    pub fn tone(&self, ragdolls: &mut Ragdolls, body: Ragdoll, number: usize) -> Result<()> {
        let (toning, parts) = (&self.figure.living.tones[number], self.bindings.tones[number]);
        at(
            &toning.place,
            ragdolls.set_tone(body, parts, toning.tone, toning.fade).map_err(Into::into),
        )
    }

    /// Puts on the grip with this `number`. `bodies` gives the ragdoll of a figure.
    pub fn grip(
        &self,
        (stage, ragdolls): (&Stage, &mut Ragdolls),
        (body, number): (Ragdoll, usize),
        bodies: impl Fn(usize) -> Ragdoll,
    ) -> Result<()> {
        let (own, [held, (part, point)]) =
            (&self.figure.living.grips[number], self.bindings.grips[number]);
        let anchor = match &own.holder {
            Holder::Hand(track) => Anchor::Point(track.at(own.at).position),
            Holder::Scenery(index, _) => {
                Anchor::Object { object: stage.props[*index].id.to_bits(), point }
            }
            Holder::Figure(index, ..) if ragdolls.state(bodies(*index))? == State::Ended => {
                return Ok(());
            }
            Holder::Figure(index, ..) => Anchor::Part { ragdoll: bodies(*index), part, point },
        };
        let mut grip = Grip::new(held.0, held.1, anchor);
        grip.break_force = own.break_force;
        at(&own.place, ragdolls.set_grip(body, number, Some(grip)).map_err(Into::into))
    }

    /// Moves its target pose and the hands that hold it to where they are at `time`.
    pub fn lead(&self, ragdolls: &mut Ragdolls, body: Ragdoll, time: f64) -> Result<()> {
        let living = &self.figure.living;
        for (number, grip) in living.grips.iter().enumerate() {
            if let Holder::Hand(track) = &grip.holder {
                ragdolls.move_grip(body, number, track.arriving(time).position)?;
            }
        }
        if let Some(pose) = self.playing(time) {
            ragdolls.animate(body, &self.placed(&pose))?;
        }
        Ok(())
    }
}

/// Each grip that is in force on the last of the `frames`: the point that is held, and its anchor.
pub fn ropes(stage: &Stage, frames: &[Frame]) -> Vec<[DVec3; 2]> {
    let Some(Frame { time, figures, .. }) = frames.last() else { return vec![] };
    let place = |figure: usize, (part, point): (usize, Vec3)| {
        figures[figure].origin + figures[figure].parts[part].transform_point3(point).as_dvec3()
    };
    let mut ropes = vec![];
    for (index, actor) in stage.actors.iter().enumerate() {
        for ((grip, &[held, other]), number) in
            actor.figure.living.grips.iter().zip(&actor.bindings.grips).zip(0..)
        {
            let broke = frames.iter().flat_map(|frame| &frame.events).any(|(figure, event)| {
                (*figure, event.kind, event.user_id)
                    == (index, ragdoll_core::EventKind::GripBroke, number)
            });
            let is_on = (grip.at..grip.until.unwrap_or(f64::MAX)).contains(&(time + INSTANT));
            if !is_on || broke || figures[index].state == State::Ended {
                continue;
            }
            let anchor = match &grip.holder {
                Holder::Hand(track) => track.at(*time).position,
                Holder::Scenery(prop, point) => {
                    let pose = stage.props[*prop].scenery.pose(*time);
                    pose.position + (pose.rotation * *point).as_dvec3()
                }
                Holder::Figure(figure, ..) => place(*figure, other),
            };
            ropes.push([place(index, held), anchor]);
        }
    }
    ropes
}
