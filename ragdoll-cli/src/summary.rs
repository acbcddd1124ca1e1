//! What a run prints: where each figure ended up, and when.

use crate::simulate::Frame;
use crate::stage::Stage;
use glam::DVec3;
use ragdoll_core::State;

/// A larger crowd is summed up after this many lines.
const LISTED: usize = 12;

#[derive(Default)]
pub struct Summary {
    frames: usize,
    time: f64,
    figures: Vec<Outcome>,
}

struct Outcome {
    state: &'static str,
    /// When it stopped being active, if it has.
    stopped: Option<f64>,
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
            start,
            end: start,
        }));
        for (outcome, figure) in self.figures.iter_mut().zip(&frame.figures) {
            (outcome.state, outcome.end) = (figure.state_name(), figure.origin);
            let stopped = figure.state != State::Active;
            outcome.stopped = stopped.then(|| outcome.stopped.unwrap_or(frame.time));
        }
    }

    pub fn text(&self, stage: &Stage) -> String {
        let count = self.figures.len();
        let settled = self.figures.iter().filter(|outcome| outcome.state == "settled").count();
        let Self { time, frames, .. } = self;
        let mut text = format!("{time:.2} s, {frames} frames: {settled} of {count} settled\n");
        for (index, (outcome, actor)) in
            self.figures.iter().zip(&stage.actors).take(LISTED).enumerate()
        {
            let Outcome { state, stopped, start, end } = *outcome;
            let state = stopped.map_or("still active".into(), |at| format!("{state} at {at:.2} s"));
            text += &format!(
                "figure {index} ({}): {state}, pelvis at {end:.2}, {:.2} m from its start\n",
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
