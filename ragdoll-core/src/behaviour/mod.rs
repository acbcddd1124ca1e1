//! What a body tries to do. Each behaviour sets targets and strengths, which the solver then acts
//! on.

mod actuate;
mod brace;
mod collapse;
pub(crate) mod follow;
mod poise;
mod wilt;

pub(crate) use actuate::actuate;
pub(crate) use collapse::Collapse;
pub(crate) use poise::STEEP;
