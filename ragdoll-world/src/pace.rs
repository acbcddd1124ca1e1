//! How fast an object moves, and the space that it sweeps.

use crate::placement::Frame;
use crate::query::Region;
use glam::{DVec3, Vec3};
use ragdoll_core::__private::ensure;
use ragdoll_core::limits::{MAX_SPEED, MAX_SPIN};
use ragdoll_core::{Result, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pace {
    /// The velocity of the object's origin, in the world's units a second.
    pub velocity: Vec3,
    /// The angular velocity, in world space, in rad/s.
    pub spin: Vec3,
}

impl Pace {
    /// The constant velocity that goes from one frame to the other in `dt` seconds, rotating by the
    /// shortest arc.
    pub fn between(from: &Frame, to: &Frame, dt: f64, space: Space) -> Result<Self> {
        if from.coincides(to) {
            return Ok(Self::default());
        }
        let turn = to.rotation * from.rotation.conjugate();
        let sine = turn.xyz().length();
        let angle = 2.0 * libm::atan2(sine, turn.w.abs()).copysign(turn.w);
        let has_turned = from.axes != to.axes && sine > 0.0;
        let spin = if has_turned { turn.xyz() / sine * angle / dt } else { DVec3::ZERO };
        let pace =
            Self { velocity: ((to.origin - from.origin) / dt).as_vec3(), spin: spin.as_vec3() };
        ensure!(
            pace.is_possible(space),
            "placement: getting there in a `dt` of {dt} s takes {} m/s and {} rad/s, but the limits are \
             {MAX_SPEED} m/s and {MAX_SPIN} rad/s; use `place` for a jump",
            space.inward().length(pace.velocity.length()),
            pace.spin.length()
        );
        Ok(pace)
    }

    /// Whether the velocity and spin are within their limits, in a world of this convention.
    pub fn is_possible(&self, space: Space) -> bool {
        self.velocity.length() * space.metres_per_unit() as f32 <= MAX_SPEED
            && self.spin.length() <= MAX_SPIN
    }

    pub fn is_still(&self) -> bool {
        *self == Self::default()
    }

    /// An upper bound on the speed of points within `arm` of the object's origin, in the world's
    /// units a second.
    pub fn top_speed(&self, arm: f64) -> f64 {
        self.velocity.as_dvec3().length() + self.spin.as_dvec3().length() * arm
    }

    /// Sweeps a box between two `times`. The result bounds the object's points that are now in the
    /// box and within `arm` of the object's origin.
    pub fn sweep(&self, [low, high]: [DVec3; 2], arm: f64, times: [f64; 2]) -> [DVec3; 2] {
        let [early, late] = times.map(|time| self.velocity.as_dvec3() * time);
        let angle = self.spin.as_dvec3().length() * times[0].abs().max(times[1].abs());
        // Rotation moves no point along the axis, and no point by more than twice its arm.
        let axis = self.spin.as_dvec3().normalize_or_zero();
        let across = (1.0 - axis * axis).max(DVec3::ZERO).map(f64::sqrt);
        let swing = across * (angle.min(2.0) * arm);
        [low + early.min(late) - swing, high + early.max(late) + swing]
    }

    /// For an object at `origin`: a region that now holds every point that will be, or was, in a
    /// box between two `times`. The box has this `half` size, and is centred on zero.
    pub fn source(&self, origin: DVec3, half: DVec3, times: [f64; 2]) -> Region<'static> {
        let distance = |time: f64| (origin + self.velocity.as_dvec3() * time).length();
        let arm = distance(times[0]).max(distance(times[1])) + half.length();
        let [low, high] = self.sweep([-half, half], arm, times.map(|time| -time));
        Region { centre: (low + high) * 0.5, half: (high - low) * 0.5, path: None }
    }
}

/// A histogram of the moving objects' top speeds, with a bin for each power of two.
#[derive(Clone, Debug)]
pub(crate) struct Speeds([u32; 64]);

impl Default for Speeds {
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Speeds {
    /// Replaces an object's `old` speed with its `new` one. Zero is not counted.
    pub fn replace(&mut self, old: f64, new: f64) {
        let class = |speed: f64| (speed as u64 | 1).ilog2() as usize;
        self.0[class(old)] -= u32::from(old > 0.0);
        self.0[class(new)] += u32::from(new > 0.0);
    }

    /// An upper bound on every object's speed, in the world's units a second.
    pub fn ceiling(&self) -> f64 {
        self.0.iter().rposition(|&count| count > 0).map_or(0.0, |class| (2u128 << class) as f64)
    }
}
