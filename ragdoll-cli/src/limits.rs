//! Size limits. Input that exceeds a limit is refused before it is processed.

use std::ops::RangeInclusive;

/// Bytes in a scene file.
pub const SCENE_BYTES: u64 = 16 << 20;
/// Bytes in a model file, and in all of its side files together.
pub const MODEL_BYTES: u64 = 1 << 30;
/// Nodes in a model.
pub const NODES: usize = 100_000;
/// Triangles in a model, counting each use of a mesh.
pub const TRIANGLES: usize = 5_000_000;
/// The length of a run, in seconds.
pub const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;
/// Frames a second.
pub const FPS: RangeInclusive<f64> = 0.01..=10_000.0;
/// A scale, or a length in metres.
pub const SIZE: RangeInclusive<f64> = 1e-4..=1e5;
/// The mass of a figure, in kilograms.
pub const MASS: RangeInclusive<f64> = 0.01..=1e6;
/// The factor that scales joint limits.
pub const LIMIT_FACTOR: RangeInclusive<f64> = 0.0..=1000.0;
/// Updates a second, on a network.
pub const RATE: RangeInclusive<f64> = 0.1..=10_000.0;
/// A network's delay, in seconds.
pub const DELAY: RangeInclusive<f64> = 0.0..=10.0;
/// Frames in a run.
pub const FRAMES: usize = 1_000_000;
/// Figures in a scene.
pub const FIGURES: usize = 20_000;
/// Entries of scenery in a scene.
pub const SCENERY: usize = 20_000;
/// Threads.
pub const THREADS: RangeInclusive<i64> = 1..=256;
/// Matrices of parts and bones, over all frames, that are kept for a picture or a GLB.
pub const RECORDED_MATRICES: usize = 1 << 24;
/// The length of a GIF, in seconds.
pub const GIF_SECONDS: f64 = 120.0;
/// Triangles in a picture, over all scenery and figures.
pub const DRAWN_TRIANGLES: usize = 20_000_000;
