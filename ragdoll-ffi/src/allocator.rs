//! The library's memory, from the host's allocator.

use crate::check::{self, given, guard, require};
use crate::status::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Your own allocator. Its callbacks may be called from any thread that calls the library, several at once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollAllocator {
    /// Set by `ragdoll_default_allocator()`.
    pub struct_size: u32,
    /// Passed to both callbacks. It may be NULL.
    pub user: *mut c_void,
    /// Returns `size` bytes, which is never zero, at a multiple of `alignment`, a power of two. If it returns
    /// NULL, the process aborts.
    pub allocate: Option<
        unsafe extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void,
    >,
    /// Takes back a `block`, with the `size` and `alignment` that it was allocated with.
    pub release: Option<
        unsafe extern "C" fn(user: *mut c_void, block: *mut c_void, size: usize, alignment: usize),
    >,
}

impl RagdollAllocator {
    const SYSTEM: Self = Self {
        struct_size: size_of::<Self>() as u32,
        user: ptr::null_mut(),
        allocate: None,
        release: None,
    };
}

impl Default for RagdollAllocator {
    fn default() -> Self {
        Self::SYSTEM
    }
}

/// It has no lock, since on some systems a lock allocates.
struct Hooks {
    /// Written only while there are no blocks, and no other call is being made.
    allocator: UnsafeCell<RagdollAllocator>,
    /// How many it has given that are not yet released.
    blocks: AtomicUsize,
}

// SAFETY: no thread reads `allocator` while it is written, and the host has made its callbacks safe for any.
unsafe impl Sync for Hooks {}

#[global_allocator]
static HOOKS: Hooks =
    Hooks { allocator: UnsafeCell::new(RagdollAllocator::SYSTEM), blocks: AtomicUsize::new(0) };

// SAFETY: a block goes back to the allocator that gave it, since that cannot change while any is live.
unsafe impl GlobalAlloc for Hooks {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.blocks.fetch_add(1, Relaxed);
        // SAFETY: the host vouched for its callback and `user`, and the caller for `layout`.
        unsafe {
            let own = *self.allocator.get();
            match own.allocate {
                Some(allocate) => allocate(own.user, layout.size(), layout.align()).cast(),
                None => System.alloc(layout),
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`, which gave `block`.
        unsafe {
            let own = *self.allocator.get();
            match own.release {
                Some(release) => release(own.user, block.cast(), layout.size(), layout.align()),
                None => System.dealloc(block, layout),
            }
        }
        self.blocks.fetch_sub(1, Relaxed);
    }
}

/// Makes all of the library's memory come from your `allocator`, or with NULL from `malloc`. It is copied, and
/// applies to the whole process. The call is refused while any of the library's objects exists, and no
/// other thread may be calling the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_allocator(
    allocator: *const RagdollAllocator,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `allocator` is null or a def.
        let wanted = unsafe { check::optional_def(allocator, "allocator") }?;
        if !allocator.is_null() {
            given(wanted.allocate, "allocate")?;
            given(wanted.release, "release")?;
        }
        let blocks = HOOKS.blocks.load(Relaxed);
        require!(
            blocks == 0,
            RAGDOLL_ERROR_INVALID,
            "the library holds {blocks} blocks of memory; set the allocator before you create anything"
        );
        // SAFETY: there are no blocks, and the host makes no other call meanwhile.
        unsafe { HOOKS.allocator.get().write(wanted) };
        Ok(())
    })
}
