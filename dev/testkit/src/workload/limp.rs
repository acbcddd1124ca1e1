//! Follows one limp body to its rest, and measures whether it was passive.

use crate::workload::{EnergyGain, Figure, Posture};
use glam::Mat4;
use ragdoll_core::{__private, RagdollDesc, RagdollSet, Rig, STEP, Scenery, Seed, State};

/// What a limp body did. Energies are in joules for each kilogram.
#[derive(Clone, Debug)]
pub struct LimpFall {
    /// The most that its energy rose above its earlier least, in the solver's state.
    pub state_gain: f64,
    /// The same in its drawn poses.
    pub drawn_gain: f64,
    /// When it settled; infinite if it never did.
    pub seconds: f64,
    /// Whether that was by force.
    pub forced: bool,
    /// How far over the ground its centre of mass went, in metres.
    pub travel: f64,
}

impl LimpFall {
    /// Plays a fall at default settings, for at most this many `seconds`.
    pub fn play(desc: &RagdollDesc, seed: &Seed<'_>, scenery: &dyn Scenery, seconds: f64) -> Self {
        let (mut set, figure) = (RagdollSet::default(), Figure::new(desc));
        let body = set.create(&Rig::new(desc).expect("the desc is valid")).expect("there is room");
        set.seed(body, seed).expect("the seed is valid");
        let mut matrices = vec![Mat4::NAN; figure.part_count()];
        let mut read = |set: &RagdollSet| {
            set.read_matrices(body, &mut matrices).expect("the body is alive");
            Posture::new(&figure, &matrices)
        };
        let (mut state, mut drawn) = <(EnergyGain, EnergyGain)>::default();
        let mut last = read(&set);
        let (start, mut settled) = (last.centre_of_mass(), f64::INFINITY);
        for step in 1..=(seconds / STEP) as usize {
            set.step(STEP, scenery).expect("the step is valid");
            let now = read(&set);
            state.add(__private::energy(&set, body).expect("the body is alive"));
            drawn.add_drawn(&last, &now);
            last = now;
            if set.state(body) == Ok(State::Settled) {
                settled = step as f64 * STEP;
                break;
            }
        }
        Self {
            state_gain: state.most,
            drawn_gain: drawn.most,
            seconds: settled,
            forced: set.stats().forced > 0,
            travel: (last.centre_of_mass() - start).with_y(0.0).length(),
        }
    }

    /// Whether it gained no more energy than is allowed, by either measure.
    pub fn is_passive(&self) -> bool {
        self.state_gain.max(self.drawn_gain) <= EnergyGain::ALLOWED
    }

    /// Whether it settled by itself within this many `seconds`.
    pub fn rests_within(&self, seconds: f64) -> bool {
        self.seconds <= seconds && !self.forced
    }
}

/// How far a figure's lowest point is below its model's origin at rest, in metres.
pub fn depth_at_rest(desc: &RagdollDesc) -> f64 {
    let figure = Figure::new(desc);
    -Posture::new(&figure, &figure.posed(&[])).bounds().0.y
}
