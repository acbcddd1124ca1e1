//! Finds one figure's contacts with scenery for the next slice of a step.
//!
//! A calm figure takes a step in one slice. A figure that is fast among edges, or near a moving
//! object, takes shorter slices with fresh contacts for each.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::gathering::gather;
use super::newcomers;
use super::props::{CONTACTS_PER_FIGURE, Share};
use super::slice::{EDGE_TRAVEL, Forecast, first_slice};
use crate::behaviour::{STEEP, follow};
use crate::collide::{
    Around, Collider, ContactPoint, Horizon, IgnoredCollider, Lent, Load, Mover, Obstacle, Outlook,
    Rays, Region, Solids, Subject, Survey,
};
use crate::environment::Environment;
use crate::figure::{Figure, MOST_SLEEPING_LIMBS, Newcomers};
use crate::handle::ObjectId;
use crate::lanes::Lanes;
use crate::limits::MAX_PARTS;
use crate::rig::Model;

/// The farthest that a figure goes in one slice: in the open, and among faces.
const OPEN_TRAVEL: f32 = 2.0;
const FACE_TRAVEL: f32 = 0.25;

/// A slow object may penetrate a sleeper by this much, in metres, without disturbing it.
const LEGAL_DEPTH: f32 = 0.003;
/// An object slower than this, in m/s, wakes a sleeper only by penetrating it.
const CRAWL: f32 = 0.02;

/// What is about to happen to a sleeper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Threat {
    None,
    /// The sleeper lies on just one object, which has started to move.
    Leaving {
        object: ObjectId,
        friction: f32,
    },
    /// The sleeper meets an object that does not move with it.
    Blow,
    /// A slow object penetrates the sleeper, at this relative speed in m/s.
    Creep(f32),
}

/// The space that a figure may sweep in its next slice.
pub(super) struct Sweep {
    survey: Survey,
    horizon: Horizon,
    /// When the slice starts, in seconds from the host's time.
    start: f64,
    /// Whether the scenery's pieces were gathered. If not, contacts come from rays.
    gathered: bool,
    /// The figure's greatest speed relative to any nearby scenery, in m/s.
    speed: f32,
    /// How far ahead props are looked for, if the scenery has any.
    foresight: Option<Horizon>,
}

/// Makes sure that the pool holds the scenery that a figure may meet in its next slice. Gathering a
/// new region moves the figure's origin, but not the figure.
pub(super) fn gather_ahead(
    figure: &mut Figure,
    pool: &mut Lent<'_>,
    environment: &Environment<'_>,
) -> Sweep {
    figure.trace();
    if figure.limit_speed(figure.survey().speed) {
        figure.trace();
    }
    let mut survey = figure.survey();
    let (scale, gravity) = (figure.model().scale, figure.gravity(environment.gravity).length());
    let (time_left, suspicious, inner_speed) =
        (figure.progress.time_left, figure.recovery.tangled, survey.inner_speed);
    let start = environment.end - f64::from(time_left);
    let horizon_for = |speed: f32, travel: f32| {
        let time = first_slice(time_left, speed, travel);
        let margin = 0.01 * scale + (speed.max(inner_speed) + gravity * time) * time;
        Horizon { time, margin, suspicious }
    };

    let own_speed = survey.speed + figure.controls.drift.length();
    let mut horizon = horizon_for(own_speed, OPEN_TRAVEL);
    let foresight = environment.scenery.has_props().then(|| {
        let time = (environment.next_push() - start) as f32;
        Horizon { time, margin: 0.02 * scale + gravity * time * time, suspicious }
    });
    let (mut min, mut max) = horizon.bounds(&survey);
    if let Some((low, high)) = foresight.map(|it| it.bounds(&survey)) {
        (min, max) = (min.min(low), max.max(high));
    }
    // A region's padding already covers hands and feet.
    let overhang = figure
        .rig
        .binding()
        .map_or(0.0, |it| (it.links.reach * figure.rig.factor() - 0.3 * scale).max(0.0));
    (min, max) = (min - overhang, max + overhang);
    let longest = Horizon { time: foresight.unwrap_or(horizon).time, ..horizon };
    let is_new = !figure.region.holds(min, max);
    if is_new {
        // Leaves room ahead of the figure.
        let ahead = (survey.velocity * 0.06).clamp_length_max(0.5 * scale);
        figure.rebase((min + max) * 0.5 + ahead);
        let half_size = (max - min) * 0.5 + ahead.abs() + 0.2 * scale;
        figure.region = Region { half_size, ..Region::default() };
        survey = figure.survey();
    }
    let mut region = std::mem::take(&mut figure.region);
    let mut fill = |region: &mut _| gather(figure, region, pool, environment, &longest, start);
    let gathered = region.kept
        || if is_new || region.crowded {
            fill(&mut region)
        } else {
            environment.scenery.again(|| fill(&mut region))
        };
    figure.region = region;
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
    Sweep { survey, horizon, start, gathered, speed, foresight }
}

/// Records the light props `around` a figure that it could touch by the end of its next step.
pub(super) fn foresee_props(figure: &mut Figure, sweep: &Sweep, around: Around<'_>) {
    let Some(horizon) = sweep.foresight else { return };
    let (min, max) = Horizon { time: 2.0 * horizon.time, ..horizon }.bounds(&sweep.survey);
    let limit = figure.light_limit();
    for it in
        around.obstacles.iter().filter(|it| it.material.heft <= limit && it.overlaps(min, max))
    {
        figure.props.foresee(it.material.object);
    }
}

/// Stores in a figure the parts of its `forecast` that outlast the slice.
pub(super) fn remember(
    figure: &mut Figure,
    Forecast { survey, outlook, newcomers, passing, climbing, .. }: &Forecast,
) {
    (figure.recovery.newcomers, figure.recovery.passing) = (*newcomers, *passing);
    figure.controls.climbing = *climbing;
    figure.progress.speed = match &figure.support.carrier {
        Some(_) => survey.velocity.distance(figure.carrier_velocity()) + survey.inner_speed,
        None => survey.speed,
    };
    figure.support.walls = outlook.walls;
    figure.recovery.tangled = outlook.tangled;
    figure.recovery.fair_root = outlook.fair_root.filter(|_| animated_parts(figure) == 0);
    if !outlook.near_ignored && !figure.recovery.redoing {
        figure.recovery.ignored = IgnoredCollider::default();
    }
}

/// The parts that pass through scenery, as bits.
fn animated_parts(figure: &Figure) -> u64 {
    figure.actuation.get().map_or(0, |actuation| actuation.animated)
}

/// Whether a contact is between the ground and the front of a foot. A standing figure flexes its
/// ankles, so its toes give way and its heels bear the load.
fn is_under_toe(figure: &Figure, found: &ContactPoint, environment: &Environment<'_>) -> bool {
    let (model, contact) = (figure.model(), found.contact());
    model
        .physique
        .is_toe(found.part, (contact.centre * model.anatomy.standing_height.recip()).into())
        && environment.gravity.normalize_or_zero().dot(contact.normal.into()) < -STEEP
}

pub(super) struct NarrowPhase<F: Lanes> {
    collider: Collider<F>,
    sleeping_limbs: Vec<Obstacle>,
    /// The contacts of every figure since the list was last cleared.
    pub found: Vec<ContactPoint>,
}

impl<F: Lanes> NarrowPhase<F> {
    pub fn new(zero: F) -> Self {
        Self {
            collider: Collider::new(zero),
            sleeping_limbs: Vec::with_capacity(MOST_SLEEPING_LIMBS),
            found: vec![],
        }
    }

    /// Appends the contacts that a figure may make in its `sweep`. Those with light props come
    /// last, beyond the forecast's range.
    pub fn find(
        &mut self,
        figure: &Figure,
        sweep: &Sweep,
        pool: &Lent<'_>,
        environment: &Environment<'_>,
    ) -> Forecast {
        let first = self.found.len();
        let (mut outlook, newcomers, passing) = self.find_scenery(figure, sweep, pool, environment);
        self.find_sleeping_limbs(figure, sweep, environment);
        let climbing = follow::climb(figure, &mut self.found, first, environment);
        drop_ignored(figure, &mut self.found, first, environment);
        keep_within_room(figure.model(), &mut self.found, first);
        Load::hand_on(&figure.support.loads, &mut self.found[first..]);
        let contacts = first..self.found.len();
        self.find_props(figure, sweep, pool, environment, &mut outlook);
        let time = if outlook.sharp {
            first_slice(figure.progress.time_left, sweep.speed, EDGE_TRAVEL * figure.model().scale)
        } else {
            sweep.horizon.time
        };
        Forecast {
            survey: sweep.survey,
            outlook,
            contacts,
            props: Share::default(),
            time,
            newcomers,
            passing,
            climbing,
        }
    }

    /// Appends a figure's contacts with all scenery but light props. Returns their outlook, the
    /// newcomers that still overlap the figure, and those of them that pass through it.
    #[inline(always)]
    fn find_scenery(
        &mut self,
        figure: &Figure,
        sweep: &Sweep,
        pool: &Lent<'_>,
        environment: &Environment<'_>,
    ) -> (Outlook, Newcomers, Newcomers) {
        let (first, hefts) = (self.found.len(), [figure.light_limit().next_up(), f32::INFINITY]);
        let mut collide_except = |passing: &[ObjectId], found: &mut _| {
            let (solids, around) = (Solids { passing, hefts }, pool.around(&figure.region));
            collide(&mut self.collider, figure, solids, around, sweep, environment, found)
        };
        let mut outlook = collide_except(&[], &mut self.found);
        if figure.recovery.newcomers.all().is_empty() {
            return (outlook, figure.recovery.newcomers, Newcomers::default());
        }
        let up = -environment.gravity.normalize_or_zero();
        let (newcomers, passing) = newcomers::sort(figure, &self.found[first..], up);
        if !passing.all().is_empty() {
            self.found.truncate(first);
            outlook = collide_except(passing.all(), &mut self.found);
            // With nothing else to lie on, the figure would fall through the world.
            if self.found.len() == first {
                outlook = collide_except(&[], &mut self.found);
            }
        }
        (outlook, newcomers, passing)
    }

    /// Appends a figure's contacts with the sleepers that it lies against, which act as scenery.
    #[inline(always)]
    fn find_sleeping_limbs(
        &mut self,
        figure: &Figure,
        sweep: &Sweep,
        environment: &Environment<'_>,
    ) {
        let limbs = &figure.support.sleeping_limbs;
        if limbs.is_empty() {
            return;
        }
        self.sleeping_limbs.clear();
        self.sleeping_limbs.extend(limbs.iter().filter_map(|it| it.obstacle(figure.origin)));
        let around = Around { obstacles: &self.sleeping_limbs, movers: &[] };
        let (sweep, found) = (&Sweep { gathered: true, ..*sweep }, &mut self.found);
        collide(&mut self.collider, figure, Solids::ALL, around, sweep, environment, found);
    }

    /// Appends the nearest contacts that a figure may make with light props, and adds them to its
    /// `outlook`.
    fn find_props(
        &mut self,
        figure: &Figure,
        sweep: &Sweep,
        pool: &Lent<'_>,
        environment: &Environment<'_>,
        outlook: &mut Outlook,
    ) {
        let Some(horizon) = sweep.foresight else { return };
        let (around, solids) = (
            pool.around(&figure.region),
            Solids { passing: &[], hefts: [0.0, figure.light_limit()] },
        );
        if sweep.gathered && !around.obstacles.iter().any(|it| solids.has(&it.material)) {
            return;
        }
        let first = self.found.len();
        let own = collide(
            &mut self.collider,
            figure,
            solids,
            around,
            &Sweep { horizon, ..*sweep },
            environment,
            &mut self.found,
        );
        let animated = animated_parts(figure);
        self.found
            .extract_if(first.., |it| {
                animated >> it.part & 1 == 1 || it.row == ContactPoint::NOTHING
            })
            .for_each(drop);
        if self.found.len() > first + CONTACTS_PER_FIGURE {
            let depth = |it: &ContactPoint| it.depth(figure.model(), &figure.state);
            self.found[first..].sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
            self.found.truncate(first + CONTACTS_PER_FIGURE);
        }
        outlook.impact_speed = outlook.impact_speed.max(own.impact_speed);
        outlook.sharp |= own.sharp;
        outlook.tangled |= own.tangled;
        outlook.near_ignored |= own.near_ignored;
    }

    /// Replaces `found` with the contacts that a figure would make within a `horizon`, from the
    /// start of the `environment`'s time.
    pub fn touch(
        &mut self,
        figure: &Figure,
        horizon: Horizon,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Outlook {
        let (survey, start) = (figure.survey(), environment.start());
        let (min, max) = horizon.bounds(&survey);
        let mut region = Region { half_size: max.max(-min), ..Region::default() };
        let gathered = gather(figure, &mut region, pool, environment, &horizon, start);
        let sweep = Sweep { survey, horizon, start, gathered, speed: 0.0, foresight: None };
        self.found.clear();
        let outlook = collide(
            &mut self.collider,
            figure,
            Solids::ALL,
            pool.around(&region),
            &sweep,
            environment,
            &mut self.found,
        );
        pool.forget(&mut region);
        outlook
    }

    /// What a sleeper would meet in the `environment`'s time.
    pub fn threat(
        &mut self,
        figure: &Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat {
        let (survey, time) = (figure.survey(), environment.duration as f32);
        let horizon = Horizon { time, margin: 0.002 * figure.model().scale, suspicious: false };
        let Outlook { depth, .. } = self.touch(figure, horizon, pool, environment);
        let foreign = |found: &&ContactPoint| match &figure.support.carrier {
            Some(carrier) => found.material.object != carrier.object,
            None => found.material.mover.is_some(),
        };
        let Some(met) = self.found.iter().find(foreign) else { return Threat::None };
        let object = met.material.object;
        let slip = |found: &ContactPoint| survey.velocity.distance(found.contact().velocity.into());
        let speed = self.found.iter().filter(foreign).map(slip).fold(0.0, f32::max);
        if figure.support.carrier.is_none()
            && self.found.iter().all(|found| found.material.object == object)
        {
            Threat::Leaving { object, friction: met.contact().friction }
        } else if speed > CRAWL {
            Threat::Blow
        } else if depth > LEGAL_DEPTH {
            Threat::Creep(speed)
        } else {
            Threat::None
        }
    }
}

/// Appends the contacts that a figure may make in its `sweep`, with the `solids` that are `around`
/// it.
fn collide<F: Lanes>(
    collider: &mut Collider<F>,
    figure: &Figure,
    solids: Solids<'_>,
    around: Around<'_>,
    sweep: &Sweep,
    environment: &Environment<'_>,
    found: &mut Vec<ContactPoint>,
) -> Outlook {
    let subject = Subject {
        model: figure.model(),
        state: &figure.state,
        outline: figure.state.outline(),
        survey: &sweep.survey,
        horizon: sweep.horizon,
        ignored: figure.recovery.ignored,
        solids,
        fair_root: figure.recovery.fair_root.filter(|_| solids.hefts[1].is_infinite()),
    };
    if sweep.gathered {
        return collider.collide(&subject, around, found);
    }
    let rays = Rays {
        scenery: environment.scenery,
        origin: figure.origin,
        groups: figure.options.stopped_by,
        down: figure.gravity(environment.gravity).normalize_or_zero(),
        time: sweep.start,
        movers: around.movers,
    };
    rays.collide(&subject, figure.support.walls, found)
}

/// Drops the contacts, from the `first` on, of animated parts and of a standing figure's toes.
#[inline(always)]
fn drop_ignored(
    figure: &Figure,
    found: &mut Vec<ContactPoint>,
    first: usize,
    environment: &Environment<'_>,
) {
    let animated = animated_parts(figure);
    if animated != 0 {
        found.extract_if(first.., |it| animated >> it.part & 1 == 1).for_each(drop);
    }
    if figure.actuation.get().is_some_and(|actuation| actuation.poise.is_up()) {
        found.extract_if(first.., |it| is_under_toe(figure, it, environment)).for_each(drop);
    }
}

/// Drops the excess contacts of each part that has too many. The figure's contacts start at
/// `first`.
fn keep_within_room(model: &Model, found: &mut Vec<ContactPoint>, first: usize) {
    let (room, mut counts) = (&model.topology.contact_room, [0_u16; MAX_PARTS]);
    let is_spare = |found: &mut ContactPoint| {
        counts[found.part % MAX_PARTS] += 1;
        counts[found.part % MAX_PARTS] > room[found.part]
    };
    found.extract_if(first.., is_spare).for_each(drop);
}
