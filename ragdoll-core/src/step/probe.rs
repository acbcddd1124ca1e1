//! Casts for a ragdoll that is moved without being solved.

use crate::environment::Environment;
use crate::figure::Figure;
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Cast, Change, Checked, Hit, Motion};
use glam::{DVec3, Vec3};

/// The surfaces of other objects that a cast for one passes, at most.
const MOST_PASSED: usize = 4;
/// The share of a capsule's radius that is swept. The whole of it would catch on what it lies on.
const CORE: f32 = 0.8;

pub(super) struct Prober<'a> {
    scenery: &'a Checked<'a>,
    groups: u32,
    pub up: Vec3,
    /// How far its carrier has gone since the time that is asked about. Scenery answers for the host's.
    lead: DVec3,
}

/// Where a rigid figure first meets an object.
#[derive(Clone, Copy)]
pub(super) struct Collision {
    /// How much of the time has passed by then, 0 to 1.
    pub share: f32,
    pub part: usize,
    /// From the figure's root.
    pub arm: Vec3,
    pub hit: Hit,
    /// At the end of the time. For the level it is still.
    pub motion: Motion,
}

impl<'a> Prober<'a> {
    /// For a figure as it is `time` seconds from the host's.
    pub fn new(figure: &Figure, environment: &Environment<'a>, time: f64) -> Self {
        Self {
            scenery: environment.scenery,
            groups: figure.options.stopped_by,
            up: -environment.gravity.normalize_or(Vec3::NEG_Y),
            lead: figure.carrier_velocity().as_dvec3() * -time,
        }
    }

    pub fn ground(&self, from: DVec3, distance: f32) -> Option<Hit> {
        self.scenery.ground(&Cast {
            groups: self.groups,
            ..Cast::ray(from + self.lead, -self.up, distance)
        })
    }

    pub fn along(&self, from: DVec3, way: Vec3) -> Option<Hit> {
        let ray = Cast::ray(from + self.lead, way.try_normalize()?, way.length());
        self.scenery.cast(&Cast { groups: self.groups, ..ray })
    }

    /// The first surface along `way`, if that is too steep to lie on.
    pub fn wall(&self, from: DVec3, way: Vec3) -> Option<Hit> {
        self.along(from, way).filter(|hit| hit.normal.dot(self.up) < 0.5)
    }

    /// Where a ball first meets one moving `object`, or with none, whatever is still. All is as it is at the host's time.
    pub fn sweep(&self, object: ObjectId, from: DVec3, way: Vec3, radius: f32) -> Option<Hit> {
        let (direction, length, mut passed) = (way.try_normalize()?, way.length(), 0.0);
        for _ in 0..=MOST_PASSED {
            let ball = Cast::ball(
                from + (direction * passed).as_dvec3(),
                direction,
                length - passed,
                radius,
            );
            let hit = self.scenery.cast(&Cast { groups: self.groups, ..ball })?;
            let own = hit.surface.object;
            if if object == ObjectId::NONE { !self.scenery.is_moving(own) } else { own == object } {
                return Some(Hit { distance: passed + hit.distance, ..hit });
            }
            passed = (passed + hit.distance + 2.0 * radius + 0.01).min(length);
        }
        None
    }

    /// Where a figure that goes by `travel` between two `times` first meets one moving `object`, or with none, the level.
    pub fn collision(
        &self,
        figure: &Figure,
        object: ObjectId,
        times: [f64; 2],
        travel: Vec3,
    ) -> Option<Collision> {
        let now = self.scenery.motion(object).unwrap_or_default();
        let ([before, after], root) = (times.map(|time| now.after(time)), figure.root());
        let mut first: Option<Collision> = None;
        figure.with_parts(|parts| {
            for (part, arm, radius) in figure.model().balls(parts) {
                let from = now.to_world(before.to_local(root + arm.as_dvec3()));
                let way = (now.to_world(after.to_local(root + (arm + travel).as_dvec3())) - from)
                    .as_vec3();
                let Some(hit) = self.sweep(object, from, way, CORE * radius) else { continue };
                let share = hit.distance / way.length();
                if first.is_none_or(|first| share < first.share) {
                    first = Some(Collision {
                        share,
                        part,
                        arm: arm - hit.normal * radius,
                        hit,
                        motion: after,
                    });
                }
            }
        });
        first
    }

    /// The moving objects among the `changes` that may reach a figure, but for its carrier and light props.
    pub fn movers<'c>(
        &self,
        figure: &Figure,
        travel: Vec3,
        changes: &'c [Change],
    ) -> impl Iterator<Item = ObjectId> + use<'a, 'c> {
        let bounds = Bounds::around(figure.root(), figure.model().reach + travel.length());
        let (carrier, scenery) =
            (figure.support.carrier.map(|carrier| carrier.object), self.scenery);
        let near = changes.iter().filter(move |change| change.bounds.overlaps(&bounds));
        let light = figure.light_limit();
        near.map(|change| change.object).filter(move |&object| {
            Some(object) != carrier && scenery.is_moving(object) && scenery.heft(object) > light
        })
    }
}

impl Collision {
    /// The change in a rigid figure's `velocity` that stops it closing, and how fast it closed. A blow from
    /// above is taken as level, since the ground would bear the rest.
    pub fn response(&self, root: DVec3, velocity: Vec3, up: Vec3) -> (Vec3, f32) {
        let normal = (self.hit.normal - up * self.hit.normal.dot(up).min(0.0)).normalize_or_zero();
        let closing =
            normal.dot(self.motion.velocity_at(root + self.arm.as_dvec3()) - velocity).max(0.0);
        (normal * closing, closing)
    }
}
