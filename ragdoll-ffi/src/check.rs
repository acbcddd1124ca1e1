//! The boundary's checks: panics, null pointers, counts, text, enum values and struct sizes.

use crate::float_mode;
use crate::status::*;
use glam::Mat4;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Returns a failure with this status unless the condition holds.
macro_rules! require {
    ($holds:expr, $status:ident, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            let (status, message) = ($crate::status::$status, format!($($message)+));
            return Err($crate::status::Failure { status, message });
        }
    };
}
pub(crate) use require;

/// Runs a call in the standard floating-point mode, and turns its failure or panic into a status.
pub fn guard(
    error: Option<&mut MaybeUninit<RagdollError>>,
    body: impl FnOnce() -> Result<()>,
) -> RagdollStatus {
    let failure = match float_mode::standard(|| catch_unwind(AssertUnwindSafe(body))) {
        Ok(Ok(())) => return RAGDOLL_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let reason = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            Failure { status: RAGDOLL_ERROR_INTERNAL, message: format!("bug in Ragdoll: {reason}") }
        }
    };
    let status = failure.status;
    offer(error, failure.into());
    status
}

/// [`guard`] for a call with one output. `out` is checked first, so that a failure changes nothing.
pub fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    name: &str,
    error: Option<&mut MaybeUninit<RagdollError>>,
    body: impl FnOnce() -> Result<T>,
) -> RagdollStatus {
    guard(error, || {
        given(out, name)?.write(body()?);
        Ok(())
    })
}

/// Writes an optional output, unless its pointer is null.
pub fn offer<T>(out: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// Unwraps a required pointer, or fails with its `name`.
pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer
        .ok_or_else(|| Failure { status: RAGDOLL_ERROR_NULL, message: format!("`{name}` is NULL") })
}

/// Checks an index against `count`. `things` names the elements in the error.
pub fn index(index: u32, count: usize, things: &str) -> Result<usize> {
    let within = (index as usize) < count;
    require!(within, RAGDOLL_ERROR_INVALID, "the index is {index}, but there are {count} {things}");
    Ok(index as usize)
}

/// The failure for a field that holds none of the constants that start with `prefix`.
pub fn unknown(value: u32, name: &str, prefix: &str) -> Failure {
    Failure::invalid(format!("`{name}` is {value}; it must be one of {prefix}_..."))
}

/// The failure for a variant of a Rust enum that has no C constant.
pub fn not_in_c(value: impl std::fmt::Debug) -> Failure {
    Failure { status: RAGDOLL_ERROR_UNSUPPORTED, message: format!("{value:?} has no form in C") }
}

fn check_pointer<T>(pointer: *const T, name: &str) -> Result<()> {
    given((!pointer.is_null()).then_some(()), name)?;
    require!(pointer.is_aligned(), RAGDOLL_ERROR_INVALID, "`{name}` is not aligned for its type");
    Ok(())
}

fn within(count: usize, limit: usize, name: &str) -> Result<()> {
    require!(
        count <= limit,
        RAGDOLL_ERROR_TOO_LARGE,
        "`{name}` has {count} elements; the limit is {limit}"
    );
    Ok(())
}

/// An array of at most `limit` elements. Unless null, `pointer` must point to `count` values.
pub unsafe fn array<'a, T>(
    pointer: *const T,
    count: usize,
    limit: usize,
    name: &str,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(pointer, name)?;
    within(count, limit, name)?;
    // SAFETY: `pointer` is aligned and not null, and the caller vouches for its length.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// Borrows an optional value from a def's field. Unless null, `pointer` must point to a value.
pub unsafe fn optional<'a, T>(pointer: *const T, name: &str) -> Result<Option<&'a T>> {
    // SAFETY: the contract is the same.
    Ok(unsafe { array(pointer, usize::from(!pointer.is_null()), 1, name) }?.first())
}

/// Borrows a UTF-8 string. Unless null, `pointer` must point to zero-terminated bytes.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check_pointer(pointer, name)?;
    // SAFETY: `pointer` is not null, and the caller vouches for the terminating zero.
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8: {bytes:?}")))
}

/// As [`text`], with null standing for no text.
pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the contract is the same.
    if pointer.is_null() { Ok("") } else { unsafe { text(pointer, name) } }
}

/// Converts values into an array. Unless null, `to` must have room for `capacity` of them.
pub unsafe fn write_array<T>(
    values: &[impl Copy + Into<T>],
    to: *mut T,
    capacity: usize,
    name: &str,
) -> Result<()> {
    // SAFETY: the contract is the same.
    unsafe { write_each(values.iter().copied(), to, capacity, name) }
}

/// [`write_array`], for values that are made one at a time.
pub unsafe fn write_each<T>(
    values: impl ExactSizeIterator<Item: Into<T>>,
    to: *mut T,
    capacity: usize,
    name: &str,
) -> Result<()> {
    let count = values.len();
    if capacity > 0 {
        check_pointer(to, name)?;
    }
    require!(
        capacity >= count,
        RAGDOLL_ERROR_SHORT_BUFFER,
        "`capacity` is {capacity}, but `{name}` needs {count}"
    );
    for (index, value) in (0..count).zip(values) {
        // SAFETY: `to` is aligned and not null, and `index` is under `capacity`.
        unsafe { to.add(index).write(value.into()) };
    }
    Ok(())
}

/// Writes matrices `stride` bytes apart. Unless null, `to` must have room for `capacity` of them.
pub unsafe fn write_matrices(
    matrices: &[Mat4],
    to: *mut f32,
    capacity: usize,
    stride: usize,
) -> Result<()> {
    const PACKED: usize = size_of::<Mat4>();
    let (count, stride) = (matrices.len(), if stride == 0 { PACKED } else { stride });
    if count > 0 || capacity > 0 {
        given((!to.is_null()).then_some(()), "matrices")?;
    }
    require!(
        (PACKED..=1 << 16).contains(&stride),
        RAGDOLL_ERROR_INVALID,
        "`stride` is {stride}; it must be 0, or from {PACKED} to 65536 bytes"
    );
    require!(
        capacity >= count,
        RAGDOLL_ERROR_SHORT_BUFFER,
        "`capacity` is {capacity}, but there are {count} matrices"
    );
    for (index, matrix) in matrices.iter().enumerate() {
        // SAFETY: `index` is under `capacity`, and the write needs no alignment.
        unsafe {
            to.byte_add(index * stride).cast::<[f32; 16]>().write_unaligned(matrix.to_cols_array())
        };
    }
    Ok(())
}

/// A struct that can grow at its end, so that old programs run on a new library.
///
/// # Safety
///
/// The struct must be `repr(C)`, lead with `struct_size: u32`, and be valid with any bits in any
/// field.
pub unsafe trait Def: Default {
    /// The offset of the first pointer field. A size that would cut a pointer in half is refused.
    const FIRST_POINTER: usize = usize::MAX;
    /// The `struct_size` of this version.
    const SIZE: u32 = size_of::<Self>() as u32;
}

/// Checks that some version of the def could have this size: `struct_size`, and at least one more
/// field.
fn known_size<T: Def>(size: usize, name: &str) -> Result<usize> {
    let step = if size > T::FIRST_POINTER { align_of::<usize>() } else { align_of::<u32>() };
    require!(
        (size_of::<u32>() + 1..=size_of::<T>()).contains(&size) && size.is_multiple_of(step),
        RAGDOLL_ERROR_INVALID,
        "`{name}` has a `struct_size` of {size}, not {}; start it from its ragdoll_default_...(), \
         and use a library that is no older than the header",
        T::SIZE
    );
    Ok(size)
}

/// Reads and checks a def's `struct_size`. A def is copied as bytes, and need only be aligned for a
/// `u32`, since an older version may have had no wider field.
unsafe fn stated_size<T: Def>(pointer: *const T, name: &str) -> Result<usize> {
    check_pointer(pointer.cast::<u32>(), name)?;
    // SAFETY: `pointer` is aligned and not null, and every def leads with its size.
    known_size::<T>(unsafe { pointer.cast::<u32>().read() } as usize, name)
}

/// Copies a def in. Fields that the caller's version lacks keep their defaults.
pub unsafe fn def<T: Def>(pointer: *const T, name: &str) -> Result<T> {
    let mut value = T::default();
    // SAFETY: the caller stated the size, which is at most that of `value`. Any bits are valid.
    unsafe {
        let size = stated_size(pointer, name)?;
        pointer.cast::<u8>().copy_to_nonoverlapping((&raw mut value).cast(), size);
    }
    Ok(value)
}

/// As [`def`], with null standing for the default.
pub unsafe fn optional_def<T: Def>(pointer: *const T, name: &str) -> Result<T> {
    // SAFETY: the contract is the same.
    if pointer.is_null() { Ok(T::default()) } else { unsafe { def(pointer, name) } }
}

/// Converts defs into `room`, whose length limits `count`. Unless null, `from` must point to
/// `count` defs.
pub unsafe fn def_array<'a, T: Def, U>(
    mut from: *const T,
    count: usize,
    name: &str,
    room: &'a mut [U],
    convert: impl Fn(T) -> U,
) -> Result<&'a [U]> {
    within(count, room.len(), name)?;
    for to in &mut room[..count] {
        // SAFETY: there are `count` defs, and each is as long as it says.
        unsafe {
            *to = convert(def(from, name)?);
            from = from.byte_add(stated_size(from, name)?);
        }
    }
    Ok(&room[..count])
}

/// Copies a def out, as far as the `struct_size` already at `to` allows.
pub unsafe fn fill<T: Def>(to: *mut T, name: &str, value: T) -> Result<()> {
    // SAFETY: the caller stated the size.
    unsafe { write_def(to, stated_size(to, name)?, name, value) }
}

/// Copies defs out, with the first element's `struct_size` as the stride, and returns their count.
/// Unless null, `to` must have room for `capacity` defs. A null `to` with a `capacity` of zero only
/// counts them.
pub unsafe fn fill_array<T: Def>(
    to: *mut T,
    capacity: usize,
    name: &str,
    values: &[impl Copy + Into<T>],
) -> Result<usize> {
    let count = values.len();
    if to.is_null() && capacity == 0 {
        return Ok(count);
    }
    require!(
        capacity >= count,
        RAGDOLL_ERROR_SHORT_BUFFER,
        "`capacity` is {capacity}, but there are {count} {name}"
    );
    if capacity == 0 {
        return Ok(0);
    }
    // SAFETY: the caller stated the size, and each index is under `capacity`.
    unsafe {
        let size = stated_size(to, name)?;
        for (index, &value) in values.iter().enumerate() {
            write_def(to.byte_add(index * size), size, name, value.into())?;
        }
    }
    Ok(count)
}

/// Copies a def out. Unless null, `to` must have room for `size` bytes.
pub unsafe fn write_def<T: Def>(to: *mut T, size: usize, name: &str, value: T) -> Result<()> {
    check_pointer(to.cast::<u32>(), name)?;
    let size = known_size::<T>(size, name)?;
    // SAFETY: both sides hold `size` bytes, and every def leads with its size.
    unsafe {
        to.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size);
        to.cast::<u32>().write(size as u32);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message_cut_between_characters() {
        let mut error = MaybeUninit::uninit();
        let status = guard(Some(&mut error), || panic!("{}", "é".repeat(400)));
        assert_eq!(status, RAGDOLL_ERROR_INTERNAL);
        // SAFETY: a failure writes the error, and its message ends with a zero.
        let message = unsafe { CStr::from_ptr(error.assume_init_ref().message.as_ptr()) };
        assert_eq!(message.to_str().unwrap(), format!("bug in Ragdoll: {}", "é".repeat(245)));
    }

    /// A def whose older version had only the three `u32`s.
    #[repr(C)]
    struct Grown([u32; 3], u64);

    impl Default for Grown {
        fn default() -> Self {
            Self([Self::SIZE, 1, 2], 3)
        }
    }

    // SAFETY: `Grown` holds only integers, and the first is its size.
    unsafe impl Def for Grown {}

    #[test]
    fn an_older_def_need_not_be_aligned_for_a_field_that_it_lacks() {
        #[repr(align(8))]
        struct Words([u32; 8]);
        let mut words = Words([99, 12, 5, 6, 99, 99, 99, 99]);
        let old = words.0[1..].as_mut_ptr().cast::<Grown>();
        // SAFETY: `old` is larger than the size that it states.
        unsafe {
            assert_eq!(def(old, "old").ok().map(|read| (read.0, read.1)), Some(([12, 5, 6], 3)));
            assert!(fill(old, "old", Grown::default()).is_ok());
        }
        assert_eq!(words.0, [99, 12, 1, 2, 99, 99, 99, 99]);
    }
}
