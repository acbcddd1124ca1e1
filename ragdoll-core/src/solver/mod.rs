//! Moves the points of a pack of figures through a slice of time, against given contact planes.
//!
//! Each stage is a few short loops and not one long one. A long chain of square roots and divisions
//! leaves the processor waiting, and it can overlap only the rounds of a short loop.

mod body;
mod bump;
mod contacts;
mod draw;
mod joints;
mod links;
mod orders;
mod outline;
mod pack;
mod pairs;
mod plane;
mod points;

pub(crate) use body::Body;
pub(crate) use bump::Bump;
pub(crate) use contacts::CONTACT_LEN;
pub(crate) use links::hold_lengths;
pub(crate) use orders::{Contact, ORDERS_LEN, Orders};
pub(crate) use outline::trace;
pub(crate) use pack::Pack;

/// The length of the inner step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;
