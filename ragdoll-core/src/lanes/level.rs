//! The instruction sets that a user can choose between.

/// An instruction set for the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this processor has.
    #[default]
    Auto,
    /// One figure at a time, on any processor.
    Scalar,
    /// Four lanes, on x86.
    Sse2,
    /// Eight lanes, on x86.
    Avx2,
    /// Sixteen lanes, on x86 from Ice Lake and Zen 4.
    Avx512,
    /// Four lanes, on 64-bit Arm.
    Neon,
}
