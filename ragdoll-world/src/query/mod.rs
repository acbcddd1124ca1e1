//! Casts and gathering, on the convex pieces that a query finds. The arithmetic is in f64, relative
//! to the query's origin, so a level far from the world's origin loses no precision.

mod convex;
mod gather;
mod region;
mod sweep;

pub(crate) use convex::{Convex, Visitor, from_segment, front, has_area};
pub(crate) use gather::Gatherer;
pub(crate) use region::Region;
pub(crate) use sweep::Sweep;
