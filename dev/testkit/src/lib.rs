//! What Ragdoll's tests, benchmarks and fuzzer share. It is never published.

#![forbid(unsafe_code)]

#[cfg(feature = "hardening")]
pub mod hardening;
pub mod replay;
pub mod rounds;
// It reads a thread's CPU time, which WebAssembly does not have.
#[cfg(not(target_arch = "wasm32"))]
pub mod workload;
