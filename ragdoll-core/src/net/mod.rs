//! A ragdoll as a few bytes, and back. `docs/formats.md` gives the format.
//!
//! The codec reads nothing but the desc, so no change to the solver alters what an update means.

mod bits;
mod carriers;
mod history;
mod limbs;
pub(crate) mod replica;
mod sender;
mod update;

pub(crate) use carriers::{Carriers, key_of};
pub(crate) use history::{History, Moment};
pub(crate) use limbs::Limbs;
pub(crate) use sender::Stillness;
pub use sender::{Sender, sender_from_words, sender_to_words};
pub(crate) use update::{TICKS, Update};
