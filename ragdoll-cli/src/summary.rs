//! What a run prints: where each figure ended up, and when.

use crate::frame::{Frame, Snapshot, event_name};
use crate::stage::Stage;
use glam::DVec3;
use ragdoll_core::{EventKind, State};

/// The most figures that are listed individually.
const LISTED: usize = 12;
/// Events that are reported beside a figure's last state.
const MISHAPS: [EventKind; 2] = [EventKind::Crushed, EventKind::Missed];

#[derive(Default)]
pub struct Summary {
    frames: usize,
    time: f64,
    figures: Vec<Outcome>,
    traffic: Traffic,
}

/// What went through the network.
#[derive(Default)]
struct Traffic {
    updates: usize,
    bytes: usize,
    /// The summed distance between the server's and the client's joints while figures are active,
    /// in metres. `joints` counts the terms.
    error: f64,
    joints: usize,
}

impl Traffic {
    fn add(&mut self, figure: &Snapshot) {
        let sent = figure.remote.as_ref().map_or(0, |remote| remote.sent);
        (self.updates, self.bytes) = (self.updates + usize::from(sent > 0), self.bytes + sent);
        if let Some(replica) = figure.replica().filter(|_| figure.state == State::Active) {
            self.error +=
                figure.joints().zip(replica.joints()).map(|(a, b)| a.distance(b)).sum::<f64>();
            self.joints += figure.parts.len();
        }
    }

    fn text(&self) -> String {
        let Self { updates, bytes, error, joints } = *self;
        let text = format!("network: {bytes} bytes in {updates} updates");
        if joints == 0 {
            return text + "\n";
        }
        let mean = 100.0 * error / joints as f64;
        format!("{text}; in a fall, the client's joints were {mean:.1} cm off on average\n")
    }
}

struct Outcome {
    state: &'static str,
    /// When the figure entered `state`, in seconds. `None` while it is active.
    stopped: Option<f64>,
    /// When each of the `MISHAPS` first happened to the figure, in seconds.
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
            self.traffic.add(figure);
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
        if stage.scene.network.is_some() {
            text += &self.traffic.text();
        }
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
