//! Limits on size. Input beyond one is refused.

/// Parts in one rig.
pub const MAX_PARTS: usize = 64;
/// Shapes on one part.
pub const MAX_SHAPES: usize = 8;
/// Bones in one skeleton.
pub const MAX_BONES: usize = 4096;
/// Dangles on one skeleton.
pub const MAX_DANGLES: usize = 128;
/// Points of one dangle, and bones that turn with it.
pub const MAX_DANGLE_POINTS: usize = 48;
/// Vertices in the skin that shapes are fitted to.
pub const MAX_SKIN_VERTICES: usize = 1 << 22;
/// A bone's distance from its parent, in metres.
pub const MAX_BONE_OFFSET: f32 = 1e6;
/// A bone's scale, multiplied by its ancestors'. A bone that rides a part must have a scale of at
/// least the inverse.
pub const MAX_BONE_SCALE: f32 = 1e6;
/// Segments in one [`FlatScenery`](crate::FlatScenery).
pub const MAX_FLAT_SEGMENTS: usize = 1 << 16;
/// Bytes in a rig file.
pub const MAX_RIG_TEXT: usize = 1 << 22;
/// Ragdolls in one set.
pub const MAX_RAGDOLLS: usize = 1 << 20;
/// The smallest radius or side of a part's shape, in metres.
pub const MIN_SHAPE_SIZE: f32 = 0.001;
/// The largest size of a part's shape, and its largest distance from the model's origin, in metres.
pub const MAX_RIG_SIZE: f32 = 100.0;
/// The lightest and heaviest part, in kilograms.
pub const PART_MASS: std::ops::RangeInclusive<f32> = 1e-4..=1e6;
/// The lightest and heaviest prop, in kilograms.
pub const PROP_MASS: std::ops::RangeInclusive<f32> = 1e-4..=1e12;
/// The farthest that a prop's centre of mass or hinge is from its origin, in metres.
pub const MAX_PROP_SIZE: f32 = 1e5;
/// Props that one ragdoll moves at a time. The ragdoll passes through any more.
pub const MAX_PROPS: usize = 8;
/// The largest world coordinate, in metres.
pub const MAX_COORDINATE: f64 = 1e9;
/// The highest speed, in m/s. A faster seed is refused; gravity and impulses add no speed beyond
/// it.
pub const MAX_SPEED: f32 = 1000.0;
/// The strongest gravity, in m/s².
pub const MAX_GRAVITY: f32 = 1000.0;

/// The size of a ragdoll, as a multiple of its rig's.
pub const BODY_SCALE: std::ops::RangeInclusive<f32> = 0.01..=100.0;

/// The highest root speed that is inferred from a seed's previous pose, in m/s.
pub const MAX_POSE_SPEED: f32 = 120.0;
/// The fastest spin of a seed, in rad/s.
pub const MAX_SPIN: f32 = 200.0;
/// Grips on one ragdoll.
pub const MAX_GRIPS: usize = 4;
/// Boxes of water in one set.
pub const MAX_WATERS: usize = 32;
/// The greatest force of a grip or a muscle, in newtons, and the greatest torque in N·m.
pub const MAX_FORCE: f32 = 1e12;
/// Viewers of one set.
pub const MAX_VIEWERS: usize = 256;
/// Bytes in one update, of any rig.
pub const MAX_UPDATE_BYTES: usize = 384;
/// The server's time, either way from zero, in seconds.
pub const MAX_NETWORK_TIME: f64 = 1e12;
/// The largest capacity for the events of one step.
pub const MAX_EVENTS: u32 = 1 << 20;

/// Refuses a position in world space that is beyond [`MAX_COORDINATE`], or not finite.
pub(crate) fn check_place(name: std::fmt::Arguments<'_>, place: glam::DVec3) -> crate::Result<()> {
    crate::error::ensure!(
        place.abs().cmple(glam::DVec3::splat(MAX_COORDINATE)).all(),
        "{name} is {place}; it must be within {MAX_COORDINATE:e} m of the origin"
    );
    Ok(())
}

/// The most jobs that one step is shared between.
pub const MAX_THREADS: u32 = 64;
