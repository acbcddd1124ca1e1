//! Moves the points of a pack of figures through a slice of time, against given contact planes.
//!
//! Each stage is a few short loops, not one long one. A long chain of square roots and divisions
//! stalls the processor, which can overlap iterations only if the loop is short.

mod blow;
mod bodies;
mod body;
mod contacts;
mod coupling;
pub(crate) mod dangle;
mod depenetration;
mod friction;
mod inputs;
mod joints;
mod motors;
mod outline;
mod pack;
mod params;
pub(crate) mod prop;
mod responses;
mod rows;
mod self_contacts;
mod self_forces;
mod tree;

pub(crate) use blow::Blow;
pub(crate) use body::Body;
pub(crate) use coupling::{Couplings, End, Impulses, Law, Parting};
pub(crate) use motors::{MotorTarget, RootTarget};
pub(crate) use outline::trace;
pub(crate) use pack::Pack;
pub(crate) use params::{CONTACT_LEN, Contact, LEVERAGE, MOST_SUBSTEPS, PARAMS_LEN, SliceParams};

/// The length of the inner step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;
