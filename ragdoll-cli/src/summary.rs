//! What a run prints: where each figure ended up, and when.

use crate::simulate::{Frame, event_name};
use crate::stage::Stage;
use glam::DVec3;
use ragdoll_core::{EventKind, State};

/// A larger crowd is summed up after this many lines.
const LISTED: usize = 12;
/// Events that are reported beside a figure's last state.
const MISHAPS: [EventKind; 2] = [EventKind::Crushed, EventKind::Missed];

#[derive(Default)]
pub struct Summary {
    frames: usize,
    time: f64,
    figures: Vec<Outcome>,
}

struct Outcome {
    state: &'static str,
    /// When it came into that state, unless it is active.
    stopped: Option<f64>,
    /// When each of the `MISHAPS` first befell it.
    mishaps: [Option<f64>; 2],
    start: DVec3,
    end: DVec3,
}

impl Summary {
    pub fn add(&mut self, frame: &Frame) {
        (self.frames, self.time) = (self.frames + 1, frame.time);
        let first = frame.figures[self.figures.len()..].iter().map(|figure| figure.origin);
        self.figures.extend(first.map(|start| Outcome {
            state: "",
            stopped: None,
            mishaps: [None; 2],
            start,
            end: start,
        }));
        for (outcome, figure) in self.figures.iter_mut().zip(&frame.figures) {
            outcome.stopped.take_if(|_| outcome.state != figure.caption());
            (outcome.state, outcome.end) = (figure.caption(), figure.origin);
            let stopped = figure.state != State::Active;
            outcome.stopped = stopped.then(|| outcome.stopped.unwrap_or(frame.time));
        }
        for (figure, event) in &frame.events {
            if let Some(mishap) = MISHAPS.iter().position(|&kind| kind == event.kind) {
                self.figures[*figure].mishaps[mishap].get_or_insert(frame.time);
            }
        }
    }

    pub fn text(&self, stage: &Stage) -> String {
        let count = self.figures.len();
        let in_state = |state| self.figures.iter().filter(|outcome| outcome.state == state).count();
        let (Self { time, frames, .. }, settled) = (self, in_state("settled"));
        let mut text = format!("{time:.2} s, {frames} frames: {settled} of {count} settled");
        let mishaps = MISHAPS.iter().enumerate().map(|(index, &kind)| {
            (self.figures.iter().filter_map(|o| o.mishaps[index]).count(), event_name(kind))
        });
        let others = ["ended", "rising", "standing"].map(|state| (in_state(state), state));
        for (count, name) in mishaps.chain(others).filter(|sum| sum.0 > 0) {
            text += &format!(", {count} {name}");
        }
        text += "\n";
        for (index, (outcome, actor)) in
            self.figures.iter().zip(&stage.actors).take(LISTED).enumerate()
        {
            let Outcome { state, stopped, mishaps, start, end } = *outcome;
            let state = stopped.map_or("still active".into(), |at| format!("{state} at {at:.2} s"));
            let mishaps = MISHAPS.iter().zip(mishaps);
            let mishaps: String = mishaps
                .filter_map(|(&kind, at)| Some(format!("{} at {:.2} s, ", event_name(kind), at?)))
                .collect();
            text += &format!(
                "figure {index} ({}): {mishaps}{state}, pelvis at {end:.2}, {:.2} m from its start\n",
                actor.character.name,
                start.distance(end)
            );
        }
        if count > LISTED {
            text += &format!("and {} more; --trace gives them all\n", count - LISTED);
        }
        text
    }
}
