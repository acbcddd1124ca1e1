//! What it takes to be timed and scored.

use crate::workload::Cone;
use cpu_time::ThreadTime;
use glam::Mat4;

/// The length of a timed run, in steps.
pub const TIMED_STEPS: usize = 180;

/// A [`Scene`](crate::workload::Scene) built in some physics engine.
pub trait Engine {
    /// Advances 1/60 s on this thread, and reads every part's matrix.
    fn step(&mut self);

    /// The world matrices from the last step: figure by figure, parts in the desc's order.
    fn matrices(&self) -> &[Mat4];

    /// Whether this figure has been put to sleep.
    fn is_settled(&self, figure: usize) -> bool;

    /// How many figures the last step settled by force.
    fn forced(&self) -> u32 {
        0
    }

    /// The stretch that this figure's drawn pose hides, in metres, if the engine hides any.
    fn length_error(&self, _figure: usize) -> Option<f64> {
        None
    }

    /// The shape that its ball joints give to their swing ranges.
    fn cone(&self) -> Cone {
        Cone::Oval
    }

    /// Takes `steps` steps, and returns the CPU time of the thread that took them, in µs.
    fn time_steps(&mut self, steps: usize) -> f64 {
        cpu_microseconds(|| {
            for _ in 0..steps {
                self.step();
                std::hint::black_box(self.matrices());
            }
        })
    }
}

/// Takes [`TIMED_STEPS`] steps, and returns the thread's CPU time per figure and step, in µs.
pub fn time(engine: &mut dyn Engine, figures: usize) -> f64 {
    engine.time_steps(TIMED_STEPS) / (figures * TIMED_STEPS) as f64
}

/// The CPU time that this thread spends on `work`, in µs.
pub fn cpu_microseconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}
