//! The native half of the addon for Godot 4. Its classes are private to the scripts in
//! `addons/ragdoll`, so the two change together. A call that fails prints the reason as an error,
//! and returns false or nothing.

mod body;
mod convert;
mod rig;
mod set;
mod shapes;
mod skeleton;

use godot::prelude::*;

struct Extension;

// SAFETY: the library has no entry point but this one, and shares no Godot object between threads.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// Returns a call's value, or prints its error and returns `None`.
fn report<T>(result: ragdoll_core::Result<T>) -> Option<T> {
    result.inspect_err(|error| godot_error!("Ragdoll: {error}")).ok()
}
