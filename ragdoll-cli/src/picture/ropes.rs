//! Where grips are, to draw them.

use crate::frame::Frame;
use crate::scene::{Holder, INSTANT};
use crate::stage::Stage;
use glam::{DVec3, Vec3};
use ragdoll_core::{EventKind, State};

/// The gripped point and the anchor of each grip that is active on the last of the `frames`.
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
                (*figure, event.kind, event.grip) == (index, EventKind::GripBroke, number)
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
