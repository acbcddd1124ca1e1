//! Another static library in the same game, with its own copy of Rust's runtime.

/// Allocates, panics and recovers.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_works() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(7))).is_err()
}
