//! Moves the points of a pack of figures through a slice of time, against given contact planes.

mod body;
mod bump;
mod contacts;
mod draw;
mod joints;
mod links;
mod orders;
mod pack;
mod pairs;
mod plane;

pub(crate) use body::Body;
pub(crate) use bump::Bump;
pub(crate) use contacts::CONTACT_LEN;
pub(crate) use draw::true_hinge;
pub(crate) use links::hold_lengths;
pub(crate) use orders::{Contact, ORDERS_LEN, Orders};
pub(crate) use pack::Pack;
