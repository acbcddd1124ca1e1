//! The library's memory, from the host's allocator.

use crate::check::{self, given, guard, require};
use crate::status::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Your own allocator. Its callbacks may run on any thread that calls the library, several at once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollAllocator {
    /// Set by `ragdoll_default_allocator()`.
    pub struct_size: u32,
    /// Passed to both callbacks. It may be NULL.
    pub user: *mut c_void,
    /// Returns a block of `size` bytes, aligned to `alignment`. `size` is never zero, and
    /// `alignment` is a power of two. Returning NULL aborts the process.
    pub allocate: Option<
        unsafe extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void,
    >,
    /// Frees a `block`. `size` and `alignment` are those that it was allocated with.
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

/// The global allocator. It has no lock, since on some systems a lock allocates.
struct Hooks {
    /// Written only while there are no blocks, and no other call is being made.
    allocator: UnsafeCell<RagdollAllocator>,
    /// The number of live blocks.
    blocks: AtomicUsize,
}

// SAFETY: no thread reads `allocator` while it is written, and the callbacks are thread-safe.
unsafe impl Sync for Hooks {}

#[global_allocator]
static HOOKS: Hooks =
    Hooks { allocator: UnsafeCell::new(RagdollAllocator::SYSTEM), blocks: AtomicUsize::new(0) };

// SAFETY: a block returns to its allocator, which cannot change while any block is live.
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

/// Routes all of the library's allocations to `allocator`, or to `malloc` if it is NULL. The struct
/// is copied, and applies to the whole process. The call fails while any of the library's objects
/// exists. No other thread may call the library meanwhile.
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
