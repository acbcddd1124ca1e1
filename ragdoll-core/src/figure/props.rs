//! What a figure remembers of the props that it is near.

use crate::handle::ObjectId;
use crate::limits::MAX_PROPS;
use crate::save::{plain, saved};
use crate::solver::prop::{self, Twist};
use glam::Vec3;

/// A prop of this many times the mass of the figures on it is moved by its pushes, but does not give way to them
/// within a step.
const HEAVY: f32 = 10.0;
/// The time over which the load on a prop is averaged, in seconds.
const AVERAGING: f32 = 0.06;

#[derive(Default)]
pub(crate) struct NearProps {
    pub all: Vec<NearProp>,
}

saved!(NearProps { all in ..=MAX_PROPS });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NearProp {
    pub object: ObjectId,
    pub user_id: u64,
    /// In this step: whether it could be touched by the next, whether it has been near, and whether the figure has
    /// pushed it.
    pub is_foreseen: bool,
    pub is_near: bool,
    pub is_pushed: bool,
    /// How many other figures pushed it in the last step.
    pub others: u32,
    /// Of the figures that may touch it in this step, the share that are in other islands.
    pub strangers: f32,
    /// Whether it gives way in the solve.
    pub is_light: bool,
    /// Whether it is speeding up, or slipping under the figure.
    pub is_restless: bool,
    /// The force on it, and the torque about the figure's root, averaged.
    pub load: Twist,
    pub forecast: Option<PropForecast>,
}

plain!(NearProp {
    object,
    user_id,
    is_foreseen,
    is_near,
    is_pushed,
    others,
    strangers,
    is_light,
    is_restless,
    load,
    forecast
});

impl NearProp {
    /// Whether the figure may touch it in the next step.
    pub fn is_in_reach(&self) -> bool {
        self.is_near || self.is_foreseen
    }
}

/// What the solver expects of a light prop, to compare with what the host then does.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PropForecast {
    /// Whether the host has moved on since.
    pub is_due: bool,
    /// Its velocity as the host gave it, and what has been added to that.
    pub given: Twist,
    pub change: Twist,
    /// In scaled speeds: what the figure's pushes came to, and what its resistance took.
    pub pushed: f32,
    pub resisted: f32,
    /// The acceleration with which something in the host holds it back.
    pub resistance: Twist,
    /// How much more that is taken to be good for, in scaled speeds a second.
    pub reserve: f32,
}

plain!(PropForecast { is_due, given, change, pushed, resisted, resistance, reserve });

impl NearProps {
    /// The heft up to which a prop gives way to a figure of this `mass`.
    pub fn light_limit(&self, mass: f32) -> f32 {
        HEAVY * mass * (1.0 + self.all.iter().map(|it| it.others).max().unwrap_or(0) as f32)
    }

    pub fn is_light(&self, object: ObjectId) -> bool {
        self.all.iter().any(|it| it.object == object && it.is_light)
    }

    /// The place of an `object`, which is added if there is room, or in place of one that is not near.
    pub fn meet(&mut self, object: ObjectId, user_id: u64) -> Option<usize> {
        let new = NearProp { object, user_id, ..NearProp::default() };
        let place = self.all.iter().position(|it| it.object == object).or_else(|| {
            if self.all.len() < MAX_PROPS {
                self.all.push(new);
                return Some(self.all.len() - 1);
            }
            let place =
                self.all.iter().position(|it| !it.is_near && it.load == Twist::default())?;
            self.all[place] = new;
            Some(place)
        })?;
        let own = &mut self.all[place];
        (own.is_near, own.user_id) = (true, if user_id == 0 { own.user_id } else { user_id });
        Some(place)
    }

    /// Notes that the figure could touch an `object` by the next step, if there is room.
    pub fn foresee(&mut self, object: ObjectId) {
        match self.all.iter().position(|it| it.object == object) {
            Some(place) => self.all[place].is_foreseen = true,
            None if self.all.len() < MAX_PROPS => {
                self.all.push(NearProp { object, is_foreseen: true, ..NearProp::default() });
            }
            None => {}
        }
    }

    /// Forgets those that it left behind in the last step. `is_due` says whether the host has moved on since.
    pub fn begin_step(&mut self, is_due: bool) {
        self.all.retain(NearProp::is_in_reach);
        for own in &mut self.all {
            (own.is_foreseen, own.is_near, own.is_pushed) = (false, false, false);
            own.forecast.iter_mut().for_each(|forecast| forecast.is_due |= is_due);
        }
    }

    /// Lets the loads fade over a slice of `time`.
    pub fn fade(&mut self, time: f32) {
        for own in &mut self.all {
            own.load = own.load.map(|it| it * (1.0 - time / AVERAGING).max(0.0));
        }
    }

    /// Notes an `impulse` on the prop at `place`, which acts at `arm` from the figure's root.
    pub fn add_load(&mut self, place: usize, arm: Vec3, [impulse, angular]: Twist) {
        let own = &mut self.all[place];
        own.load = prop::plus(own.load, [impulse, angular + arm.cross(impulse)], 1.0 / AVERAGING);
        own.is_pushed = true;
    }
}
