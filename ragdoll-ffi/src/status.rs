//! How a call reports failure.

use ragdoll_core::{Error, ErrorKind};
use std::ffi::c_char;

/// `RAGDOLL_OK`, which is zero, or one of `RAGDOLL_ERROR_...`.
pub type RagdollStatus = i32;

/// The call succeeded.
pub const RAGDOLL_OK: RagdollStatus = 0;
/// A pointer is NULL.
pub const RAGDOLL_ERROR_NULL: RagdollStatus = 1;
/// A value is not finite, is out of range, refers to nothing, or contradicts another.
pub const RAGDOLL_ERROR_INVALID: RagdollStatus = 2;
/// A handle is zero, or its ragdoll or object has been destroyed.
pub const RAGDOLL_ERROR_STALE_HANDLE: RagdollStatus = 3;
/// An output buffer has too few elements.
pub const RAGDOLL_ERROR_SHORT_BUFFER: RagdollStatus = 4;
/// A size is beyond one of the stated limits.
pub const RAGDOLL_ERROR_TOO_LARGE: RagdollStatus = 5;
/// This processor, or this version of the library, cannot do what was asked.
pub const RAGDOLL_ERROR_UNSUPPORTED: RagdollStatus = 6;
/// A bug in the library. Destroy the object that the call was changing.
pub const RAGDOLL_ERROR_INTERNAL: RagdollStatus = 7;

/// The size of an error message's buffer, in bytes, including the terminating zero.
pub const RAGDOLL_MESSAGE_SIZE: usize = 508;

/// Why a call failed. A call that succeeds leaves this struct unchanged.
#[repr(C)]
pub struct RagdollError {
    /// What the call returned.
    pub status: RagdollStatus,
    /// A sentence that names the argument, field, part or bone at fault.
    pub message: [c_char; RAGDOLL_MESSAGE_SIZE],
}

pub(crate) struct Failure {
    pub status: RagdollStatus,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn invalid(message: String) -> Self {
        Self { status: RAGDOLL_ERROR_INVALID, message }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::StaleHandle => RAGDOLL_ERROR_STALE_HANDLE,
            ErrorKind::ShortBuffer => RAGDOLL_ERROR_SHORT_BUFFER,
            ErrorKind::TooLarge => RAGDOLL_ERROR_TOO_LARGE,
            ErrorKind::Unsupported => RAGDOLL_ERROR_UNSUPPORTED,
            _ => RAGDOLL_ERROR_INVALID,
        };
        Self { status, message: error.to_string() }
    }
}

impl From<Failure> for RagdollError {
    fn from(Failure { status, message: text }: Failure) -> Self {
        let mut message = [0; RAGDOLL_MESSAGE_SIZE];
        let fits = &text[..text.floor_char_boundary(RAGDOLL_MESSAGE_SIZE - 1)];
        message.iter_mut().zip(fits.bytes()).for_each(|(to, byte)| *to = byte as c_char);
        Self { status, message }
    }
}

/// A short description of a status, for callers that pass no `RagdollError`. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_status_text(status: RagdollStatus) -> *const c_char {
    let text = match status {
        RAGDOLL_OK => c"success",
        RAGDOLL_ERROR_NULL => c"null pointer",
        RAGDOLL_ERROR_INVALID => c"invalid value",
        RAGDOLL_ERROR_STALE_HANDLE => c"stale handle",
        RAGDOLL_ERROR_SHORT_BUFFER => c"buffer too short",
        RAGDOLL_ERROR_TOO_LARGE => c"beyond a size limit",
        RAGDOLL_ERROR_UNSUPPORTED => c"not supported",
        RAGDOLL_ERROR_INTERNAL => c"bug in the library",
        _ => c"unknown status",
    };
    text.as_ptr()
}
