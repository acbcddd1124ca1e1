//! Checks that the library is compatible with the header that a program was built against.

use crate::check::{guard, require};
use crate::status::{RagdollError, RagdollStatus};
use std::mem::MaybeUninit;

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const RAGDOLL_VERSION: u32 = 2000;

const fn number(text: &str) -> u32 {
    let Ok(number) = u32::from_str_radix(text, 10) else { panic!("a version is numbers") };
    number
}

// cbindgen needs a literal, so it is checked here.
const _: () = assert!(
    RAGDOLL_VERSION
        == number(env!("CARGO_PKG_VERSION_MAJOR")) * 1_000_000
            + number(env!("CARGO_PKG_VERSION_MINOR")) * 1000
            + number(env!("CARGO_PKG_VERSION_PATCH")),
    "RAGDOLL_VERSION must follow the version in Cargo.toml"
);

fn parts(version: u32) -> [u32; 3] {
    [version / 1_000_000, version / 1000 % 1000, version % 1000]
}

/// The `RAGDOLL_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_version() -> u32 {
    RAGDOLL_VERSION
}

/// Call this at start-up, with `RAGDOLL_VERSION`. It gives `RAGDOLL_ERROR_UNSUPPORTED` unless the
/// library has the same major version, and the same minor version or a later one.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_check_version(
    version: u32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ([major, minor, patch], library) = (parts(version), parts(RAGDOLL_VERSION));
        require!(
            major == library[0] && minor <= library[1],
            RAGDOLL_ERROR_UNSUPPORTED,
            "the program was built for Ragdoll {major}.{minor}.{patch}, but the library is {}; \
             use {major}.{minor} or a later {major}.x",
            env!("CARGO_PKG_VERSION")
        );
        Ok(())
    })
}
