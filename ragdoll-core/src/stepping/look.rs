//! Finds one figure's contacts for the next slice of a step, and chooses how long that slice is.
//!
//! A calm figure takes a step in one slice. One that is fast among edges, or near something that moves,
//! takes shorter slices with fresh contacts for each.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::{Environment, Figure};
use crate::collide::{
    BURIED, Collider, Found, Ghost, Horizon, Lent, Mover, Outlook, Rays, Request, Subject, Survey,
};
use crate::handle::ObjectId;
use crate::lanes::Lanes;
use crate::scenery::Bounds;
use crate::solver::STEP;
use glam::Vec3;

/// The farthest that a figure goes in one slice: in the open, among faces, and at an edge.
const OPEN_TRAVEL: f32 = 2.0;
const FACE_TRAVEL: f32 = 0.25;
pub(super) const EDGE_TRAVEL: f32 = 0.08;
const MOST_SLICES: f32 = 64.0;

/// A depth, and an angle in radians, beyond which a figure that is easing needs mending.
const LEGAL_DEPTH: f32 = 0.003;
const LEGAL_STRAIN: f32 = 0.015;
/// A neighbour slower than this, in m/s, wakes a frozen figure only once it has moved into it.
const CRAWL: f32 = 0.02;

/// A pose that this many steps have not mended is one that the rig cannot leave.
const MOST_MENDINGS: u8 = 120;

/// The most moving objects that rays are cast for, beside a figure's carrier.
const MOST_RAY_MOVERS: usize = 2;

/// What is about to happen to a frozen figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Threat {
    None,
    /// All that it lies on is one object, which has started to move.
    Leaving {
        object: ObjectId,
        friction: f32,
    },
    /// It meets something that does not move with it.
    Blow,
}

/// What lies ahead of a figure.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub survey: Survey,
    pub outlook: Outlook,
    /// The longest that the slice may be, in seconds.
    pub time: f32,
    /// Whether the slice should mend its pose, and take no time.
    pub mending: bool,
}

/// The length of the first of the equal slices of `time_left` in which `speed` covers at most `travel`.
pub(super) fn slice(time_left: f32, speed: f32, travel: f32) -> f32 {
    let slices = (time_left * speed / travel).min(time_left * (MOST_SLICES / STEP as f32));
    if slices > 1.0 { time_left / slices.ceil() } else { time_left }
}

pub(super) struct Scout<F: Lanes> {
    pub collider: Collider<F>,
    /// The contacts of every figure looked at since this was cleared.
    pub found: Vec<Found>,
}

impl<F: Lanes> Scout<F> {
    pub fn look(
        &mut self,
        figure: &mut Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Look {
        let mut survey = figure.survey();
        if figure.limit_speed(survey.speed) {
            survey = figure.survey();
        }
        let (scale, gravity) = (figure.model().scale, environment.gravity.length());
        let (time_left, suspicious, inner_speed) =
            (figure.time_left, figure.tangled, survey.inner_speed);
        let horizon_for = |speed: f32, travel: f32| {
            let time = slice(time_left, speed, travel);
            Horizon {
                time,
                margin: 0.01 * scale + (speed.max(inner_speed) + gravity * time) * time,
                suspicious,
            }
        };

        let own_speed = survey.speed + figure.drift.length();
        let mut horizon = horizon_for(own_speed, OPEN_TRAVEL);
        let (min, max) = horizon.bounds(&survey);
        let mut gathered = true;
        if !figure.region.holds(min, max) {
            // With room for where it is going.
            let ahead = (survey.velocity * 0.06).clamp_length_max(0.5 * scale);
            figure.rebase((min + max) * 0.5 + ahead);
            gathered = gather(
                figure,
                pool,
                environment,
                (max - min) * 0.5 + ahead.abs() + 0.2 * scale,
                horizon.time,
            );
            survey = figure.survey();
        }
        let against = |mover: &Mover| {
            survey.velocity.distance(mover.velocity) + inner_speed + mover.spin.length() * scale
        };
        let around = pool.around(&figure.region);
        let speed = around.movers.iter().map(against).fold(own_speed, f32::max);
        let among_faces = horizon_for(speed, FACE_TRAVEL * scale);
        if speed > own_speed
            || (among_faces.time < horizon.time
                && (!gathered || around.is_cluttered(horizon.bounds(&survey))))
        {
            horizon = among_faces;
        }
        let (first, animated) =
            (self.found.len(), figure.life.get().map_or(0, |life| life.animated));
        let outlook = self.collide(figure, gathered, (&survey, horizon), pool, environment);
        if animated != 0 {
            super::living::drop_contacts(&mut self.found, first, animated);
        }

        figure.speed = match &figure.carrier {
            Some(carrier) => {
                survey.velocity.distance(carrier.motion.velocity_at(figure.origin)) + inner_speed
            }
            None => survey.speed,
        };
        figure.tangled = outlook.tangled;
        figure.fair_root = outlook.fair_root.filter(|_| animated == 0);
        if !outlook.haunted && !figure.redoing {
            figure.ghost = Ghost::default();
        }
        // A body that finds itself deep in something that it did not fall into is let out gently.
        let unhurried = figure.speed < 2.0 && speed == own_speed && outlook.depth > BURIED * scale;
        // So is one in a gap that is too narrow for it, whose two sides would throw it about for ever.
        let wedged = figure.lingering && speed == own_speed && outlook.depth > LEGAL_DEPTH * scale;
        figure.easing |= unhurried
            || wedged
            || (std::mem::take(&mut figure.displaced) && outlook.depth > 2.0 * LEGAL_DEPTH * scale);
        let illegal = outlook.tangled
            || outlook.depth > LEGAL_DEPTH * scale
            || figure.report().strain > LEGAL_STRAIN;
        figure.easing &=
            (suspicious || illegal) && figure.mendings < MOST_MENDINGS && animated == 0;
        let mending = figure.easing && illegal && !std::mem::replace(&mut figure.mended, true);
        figure.mendings = if figure.easing { figure.mendings + u8::from(mending) } else { 0 };
        let time =
            if outlook.sharp { slice(time_left, speed, EDGE_TRAVEL * scale) } else { horizon.time };
        Look { survey, outlook, time, mending }
    }

    /// What a frozen figure would meet in its time left.
    pub fn threat(
        &mut self,
        figure: &mut Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat {
        let survey = figure.survey();
        let horizon = Horizon {
            time: figure.time_left,
            margin: 0.002 * figure.model().scale,
            suspicious: false,
        };
        let (min, max) = horizon.bounds(&survey);
        let gathered = gather(figure, pool, environment, max.max(-min), horizon.time);
        let walls = figure.walls;
        self.found.clear();
        let Outlook { depth, .. } =
            self.collide(figure, gathered, (&survey, horizon), pool, environment);
        pool.forget(&mut figure.region);
        figure.walls = walls;
        let foreign = |found: &&Found| match &figure.carrier {
            Some(carrier) => found.material.object != carrier.object,
            None => found.material.mover.is_some(),
        };
        let Some(met) = self.found.iter().find(foreign) else { return Threat::None };
        let object = met.material.object;
        let is_brisk =
            |found: &Found| survey.velocity.distance(found.contact().velocity.into()) > CRAWL;
        if figure.carrier.is_none()
            && self.found.iter().all(|found| found.material.object == object)
        {
            Threat::Leaving { object, friction: met.contact().friction }
        } else if self.found.iter().filter(foreign).any(is_brisk) || depth > LEGAL_DEPTH {
            Threat::Blow
        } else {
            Threat::None
        }
    }

    fn collide(
        &mut self,
        figure: &mut Figure,
        gathered: bool,
        (survey, horizon): (&Survey, Horizon),
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Outlook {
        let subject = Subject {
            model: &figure.rig.0.model,
            state: &figure.state,
            outline: figure.state.outline(),
            survey,
            horizon,
            ghost: figure.ghost,
            fair_root: figure.fair_root,
        };
        let outlook = if gathered {
            self.collider.collide(&subject, pool.around(&figure.region), &mut self.found)
        } else {
            let rays = Rays {
                scenery: environment.scenery,
                origin: figure.origin,
                groups: figure.stopped_by,
                down: environment.gravity.normalize_or_zero(),
                time: environment.end - f64::from(figure.time_left),
                movers: pool.movers(),
            };
            rays.collide(&subject, &mut figure.walls, &mut self.found)
        };
        pool.release(&mut figure.region);
        outlook
    }
}

/// Asks the scenery for the box around the figure's origin, for `time`. If it has only casts, this
/// finds what moves there instead, and returns false.
fn gather(
    figure: &mut Figure,
    pool: &mut Lent<'_>,
    environment: &Environment<'_>,
    half_size: Vec3,
    time: f32,
) -> bool {
    let start = environment.end - f64::from(figure.time_left);
    let request = Request {
        centre: figure.origin,
        half_size,
        groups: figure.stopped_by,
        times: [start as f32, start as f32 + time],
    };
    let gathered;
    (figure.region, gathered) = pool.gather(environment.scenery, &request);
    if !gathered {
        let carrier = figure.carrier.map(|carrier| carrier.object);
        let bounds = Bounds::around(figure.origin, half_size.max_element());
        let changes = environment
            .changes
            .iter()
            .filter(|change| Some(change.object) != carrier && change.bounds.overlaps(&bounds));
        let movers =
            carrier.into_iter().chain(changes.map(|change| change.object)).filter_map(|object| {
                let motion =
                    environment.scenery.motion(object).filter(|motion| motion.is_moving())?;
                Some(Mover::new(object, &motion.after(start), figure.origin))
            });
        pool.movers().extend(movers.take(1 + MOST_RAY_MOVERS));
    }
    gathered
}
