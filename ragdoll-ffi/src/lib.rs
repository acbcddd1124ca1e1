//! The C ABI. cbindgen turns this crate, with its comments, into `include/ragdoll.h`.
//!
//! # Safety
//!
//! Every function has the same contract, which is given at the top of the header: a pointer is
//! null, or points to as many live values as its count says. A pointer to one value arrives as an
//! `Option` of a reference. Arrays, text and defs (structs that lead with `struct_size`) arrive as
//! raw pointers, which `check` validates and copies.

#![allow(clippy::missing_safety_doc)]

mod check;
mod float_mode;
mod poses;

pub mod allocator;
pub mod animation;
pub mod balance;
pub mod body;
pub mod debug;
pub mod defaults;
pub mod desc;
pub mod events;
pub mod flat;
pub mod game;
pub mod geometry;
pub mod grips;
pub mod handles;
pub mod host;
pub mod jobs;
pub mod mass;
pub mod muscles;
pub mod network;
pub mod pieces;
pub mod query;
pub mod read;
pub mod rig;
pub mod save;
pub mod scenery;
pub mod seed;
pub mod set;
pub mod severing;
pub mod space;
pub mod status;
pub mod surface;
pub mod values;
pub mod version;
pub mod water;
pub mod world;
