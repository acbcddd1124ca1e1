//! Converts the frames of a figure's parts to what a game draws, and a pose of its bones back to
//! frames.

mod bones;
mod bounds;
mod sprawl;

pub use bones::RelativeTo;
pub(crate) use bones::{
    Binding, Cluster, Drawn, HIDDEN, Link, MOST_CLUSTERS, Outline, Outlines, SeededBones, Swing,
    Swings,
};
pub(crate) use bounds::{bounds, reach};
pub(crate) use sprawl::{Sprawl, Sprawls};
