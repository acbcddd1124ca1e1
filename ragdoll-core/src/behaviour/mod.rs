//! What a body tries to do. Each behaviour sets targets and strengths, which the solver then acts on.

mod actuate;
mod brace;
pub(crate) mod follow;
mod keel;
mod slump;
mod wilt;

pub(crate) use actuate::actuate;
pub(crate) use slump::Slump;
