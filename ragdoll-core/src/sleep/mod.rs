//! Rest detection, and the spatial index of sleepers: on the level, or on a carrier.

mod carrier_frame;
mod rest;
mod sleepers;

pub(crate) use carrier_frame::{Assurance, Seat, Sway};
pub(crate) use rest::{Rest, Verdict};
pub(crate) use sleepers::Sleepers;
