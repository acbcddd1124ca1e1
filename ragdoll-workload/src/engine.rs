//! What it takes to be timed and scored.

use cpu_time::ThreadTime;
use glam::Mat4;

/// The length of a timed run, in steps.
pub const TIMED_STEPS: usize = 180;

/// A [`Scene`](crate::Scene) built in some physics engine.
pub trait Engine {
    /// Advances 1/60 s on this thread, and reads every part's matrix.
    fn step(&mut self);

    /// The world matrices from the last step: figure by figure, parts in the desc's order.
    fn matrices(&self) -> &[Mat4];

    /// Whether this figure has been put to sleep.
    fn is_settled(&self, figure: usize) -> bool;

    /// The stretch that this figure's drawn pose hides, in metres, if the engine hides any.
    fn length_error(&self, _figure: usize) -> Option<f64> {
        None
    }
}

/// Takes [`TIMED_STEPS`] steps, and returns the thread's CPU time per figure and step, in µs.
pub fn time(engine: &mut dyn Engine, figures: usize) -> f64 {
    let start = ThreadTime::now();
    for _ in 0..TIMED_STEPS {
        engine.step();
        std::hint::black_box(engine.matrices());
    }
    start.elapsed().as_secs_f64() * 1e6 / (figures * TIMED_STEPS) as f64
}
