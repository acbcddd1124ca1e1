//! Moves the points of a pack of figures through a slice of time, against given contact planes.
//!
//! Each stage is a few short loops and not one long one. A long chain of square roots and divisions
//! leaves the processor waiting, and it can overlap only the rounds of a short loop.

mod body;
mod contacts;
mod draw;
mod joints;
mod links;
mod outline;
mod pack;
mod pair_contact;
mod params;
mod plane;
mod points;
mod self_contacts;

pub(crate) use body::Body;
pub(crate) use contacts::CONTACT_LEN;
pub(crate) use links::hold_lengths;
pub(crate) use outline::trace;
pub(crate) use pack::Pack;
pub(crate) use pair_contact::PairContact;
pub(crate) use params::{Contact, PARAMS_LEN, SliceParams};

/// The length of the inner step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;
