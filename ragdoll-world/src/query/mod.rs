//! What is done with the convex pieces that a query finds. All of it is in f64, measured from the
//! query's own origin, so a level far from the world's origin loses nothing.

mod convex;
mod gather;
mod region;
mod sweep;

pub(crate) use convex::{Convex, Visitor, from_segment, front, has_area};
pub(crate) use gather::Gatherer;
pub(crate) use region::Region;
pub(crate) use sweep::Sweep;
