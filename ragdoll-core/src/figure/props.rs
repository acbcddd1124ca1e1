//! What a figure remembers of the props that it is near.

use crate::handle::ObjectId;
use crate::limits::MAX_PROPS;
use crate::save::{plain, saved};
use crate::solver::prop::{self, Twist};
use glam::Vec3;

/// A prop of over this many times the mass of the figures on it is immovable within a step, and
/// receives its pushes afterwards.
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
    /// Flags for this step: whether the figure could touch the prop by the next step, has been near
    /// it, and has pushed it.
    pub is_foreseen: bool,
    pub is_near: bool,
    pub is_pushed: bool,
    /// How many other figures pushed the prop in the last step.
    pub others: u32,
    /// Of the figures that may touch the prop in this step, the share that are in other islands.
    pub strangers: f32,
    /// Whether the prop is solved together with the figure.
    pub is_light: bool,
    /// Whether the prop is accelerating, or slipping under the figure.
    pub is_restless: bool,
    /// The force on the prop, and the torque about the figure's root, averaged over time.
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
    /// Whether the figure may touch the prop in the next step.
    pub fn is_in_reach(&self) -> bool {
        self.is_near || self.is_foreseen
    }
}

/// The solver's prediction for a light prop, to compare with what the host then does.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PropForecast {
    /// Whether the host has ticked since the forecast was made.
    pub is_due: bool,
    /// The prop's velocity as the host gave it, and the change that the solver has added.
    pub given: Twist,
    pub change: Twist,
    /// The total size of the figure's pushes, and of the resistance applied, in scaled speeds.
    pub pushed: f32,
    pub resisted: f32,
    /// The acceleration with which something in the host, such as a spring, holds the prop back.
    pub resistance: Twist,
    /// The extra resistance assumed for a prop that is held fast, in scaled speeds per second.
    pub reserve: f32,
}

plain!(PropForecast { is_due, given, change, pushed, resisted, resistance, reserve });

impl NearProps {
    /// The greatest heft of a prop that is light for a figure of this `mass`.
    pub fn light_limit(&self, mass: f32) -> f32 {
        HEAVY * mass * (1.0 + self.all.iter().map(|it| it.others).max().unwrap_or(0) as f32)
    }

    pub fn is_light(&self, object: ObjectId) -> bool {
        self.all.iter().any(|it| it.object == object && it.is_light)
    }

    /// Marks an `object` as near, and returns its index. A new object takes a free entry, or
    /// replaces a prop that is neither near nor loaded; `None` if it can do neither.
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

    /// Forgets the props that were out of reach in the last step, and clears the step's flags.
    /// `is_due` says whether the host has ticked since.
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

    /// Notes an `impulse` on the prop at index `place`, which acts at `arm` from the figure's root.
    pub fn add_load(&mut self, place: usize, arm: Vec3, [impulse, angular]: Twist) {
        let own = &mut self.all[place];
        own.load = prop::plus(own.load, [impulse, angular + arm.cross(impulse)], 1.0 / AVERAGING);
        own.is_pushed = true;
    }
}
