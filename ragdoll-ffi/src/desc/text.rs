//! Rig files.

use super::{Data, RagdollDesc};
use crate::check::{self, answer, given};
use crate::status::{Failure, RagdollError, RagdollStatus};
use ragdoll_core::limits::MAX_RIG_TEXT;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Writes a desc as a zero-terminated rig file, and gives its `length` in bytes, without the zero.
/// `capacity` must be at least `length + 1`. With a NULL `text` and a `capacity` of zero it only
/// gives the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_write_text(
    desc: Option<&RagdollDesc>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(length, "length", error, || {
        let file = given(desc, "desc")?.data.to_text() + "\0";
        if !text.is_null() || capacity > 0 {
            // SAFETY: `text` is null or has room for `capacity` bytes.
            unsafe { check::write_array(file.as_bytes(), text.cast::<u8>(), capacity, "text") }?;
        }
        Ok(file.len() - 1)
    })
}

/// Reads a rig file of `length` bytes, at most 4 MiB, which needs no terminating zero. An error
/// names the line and the field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_create_from_text(
    text: *const c_char,
    length: usize,
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || {
        // SAFETY: `text` is null or has `length` bytes.
        let bytes = unsafe { check::array(text.cast::<u8>(), length, MAX_RIG_TEXT, "text") }?;
        let text = str::from_utf8(bytes).map_err(|fault| {
            let line = bytes[..fault.valid_up_to()].split(|&byte| byte == b'\n').count();
            Failure::invalid(format!("line {line}: the rig file is not UTF-8"))
        })?;
        Ok(RagdollDesc::boxed(Data::from_text(text)?))
    })
}
