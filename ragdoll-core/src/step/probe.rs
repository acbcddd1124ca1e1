//! Ray and ball casts for a ragdoll that is moved without being solved.

use crate::environment::Environment;
use crate::figure::Figure;
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Cast, Change, Checked, Hit, Motion};
use glam::{DVec3, Vec3};

/// The most surfaces of other objects that a cast against one object may pass through.
const MOST_PASSED: usize = 4;
/// The fraction of a capsule's radius that is swept. The full radius would catch on the ground that
/// the capsule lies on.
const CORE: f32 = 0.8;

pub(super) struct Prober<'a> {
    scenery: &'a Checked<'a>,
    groups: u32,
    pub up: Vec3,
    /// The travel of the figure's carrier from the figure's time to the host's, which is the only
    /// time that scenery answers for.
    lead: DVec3,
}

/// Where a rigid figure first meets an object.
#[derive(Clone, Copy)]
pub(super) struct Collision {
    /// The time of impact, as a fraction of the interval.
    pub share: f32,
    pub part: usize,
    /// From the figure's root.
    pub arm: Vec3,
    pub hit: Hit,
    /// The object's motion at the end of the interval. The level's is zero.
    pub motion: Motion,
}

impl<'a> Prober<'a> {
    /// A prober for a figure whose pose is `time` seconds from the host's time.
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

    /// The first surface along `way`, if it is too steep to lie on.
    pub fn wall(&self, from: DVec3, way: Vec3) -> Option<Hit> {
        self.along(from, way).filter(|hit| hit.normal.dot(self.up) < 0.5)
    }

    /// Where a ball first meets one moving `object`, or any stationary scenery for
    /// `ObjectId::NONE`. The scenery is posed at the host's time.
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

    /// Where a figure that moves by `travel` between two `times` first meets one moving `object`,
    /// or the level for `ObjectId::NONE`.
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

    /// The moving objects among the `changes` that may reach a figure, except its carrier and light
    /// props.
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
    /// The change in a rigid figure's `velocity` that stops it closing, and the closing speed. A
    /// blow from above is treated as horizontal, since the ground would bear the rest.
    pub fn response(&self, root: DVec3, velocity: Vec3, up: Vec3) -> (Vec3, f32) {
        let normal = (self.hit.normal - up * self.hit.normal.dot(up).min(0.0)).normalize_or_zero();
        let closing =
            normal.dot(self.motion.velocity_at(root + self.arm.as_dvec3()) - velocity).max(0.0);
        (normal * closing, closing)
    }
}
