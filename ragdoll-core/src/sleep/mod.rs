//! The test for rest, and where the ragdolls that passed it are: on the level, or on a carrier.

mod carrier_frame;
mod rest;
mod sleepers;

pub(crate) use carrier_frame::{Assurance, Seat, Sway};
pub(crate) use rest::{Rest, Verdict};
pub(crate) use sleepers::Sleepers;
