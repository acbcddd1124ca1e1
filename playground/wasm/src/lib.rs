//! Ragdoll as a WebAssembly module with no imports. One instance is one set of ragdolls in one world.
//!
//! No pointer is ever passed in. The caller asks for room with [`numbers`] or [`bytes`], fills it,
//! and calls a function, whose comment lists what it reads. That returns a number of zero or more,
//! and leaves any further results at [`floats`] and [`written`]. On failure it returns -1, and the
//! message is what was written.
//!
//! `binding/src` is the only caller, so the two change together.

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("build with `-C target-feature=+simd128`, as .cargo/config.toml does");

mod balance;
mod bodies;
mod exchange;
mod life;
mod network;
mod queries;
mod reports;
mod rigs;
mod saves;
mod scenery;
mod settings;
mod table;

use exchange::{Input, Output};
use ragdoll_core::glam::Mat4;
use ragdoll_core::{Error, ErrorKind, ObjectId, RagdollId, RagdollSet, Result, Rig, Sender};
use ragdoll_world::World;
use std::cell::RefCell;
use table::{Handles, Table};

#[derive(Default)]
struct Instance {
    set: RagdollSet,
    world: World,
    rigs: Table<Rig>,
    bodies: Handles<RagdollId>,
    solids: Handles<ObjectId>,
    senders: Table<Sender>,
    input: Input,
    output: Output,
    /// Kept between reads, so that they allocate nothing.
    matrices: Vec<Mat4>,
}

thread_local! {
    static INSTANCE: RefCell<Instance> = RefCell::default();
}

/// Runs a function that has no number to return.
fn act(action: impl FnOnce(&mut Instance) -> Result<()>) -> f64 {
    call(|it| action(it).map(|()| 0.0))
}

fn call(function: impl FnOnce(&mut Instance) -> Result<f64>) -> f64 {
    INSTANCE.with_borrow_mut(|it| {
        it.output.clear();
        let result = function(it);
        it.input.clear();
        result.unwrap_or_else(|error| it.output.fail(&error))
    })
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// Room for the next call's numbers.
#[unsafe(no_mangle)]
pub extern "C" fn numbers(count: usize) -> *mut f64 {
    INSTANCE.with_borrow_mut(|it| it.input.room_for_numbers(count).as_mut_ptr())
}

/// Room for the next call's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn bytes(count: usize) -> *mut u8 {
    INSTANCE.with_borrow_mut(|it| it.input.room_for_bytes(count).as_mut_ptr())
}

/// The last call's results.
#[unsafe(no_mangle)]
pub extern "C" fn floats() -> *const f32 {
    INSTANCE.with_borrow(|it| it.output.floats.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn float_count() -> usize {
    INSTANCE.with_borrow(|it| it.output.floats.len())
}

/// The last call's text or bytes.
#[unsafe(no_mangle)]
pub extern "C" fn written() -> *const u8 {
    INSTANCE.with_borrow(|it| it.output.bytes.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn written_count() -> usize {
    INSTANCE.with_borrow(|it| it.output.bytes.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn step(seconds: f64) -> f64 {
    act(|it| it.set.step(seconds, &it.world).map(drop))
}
