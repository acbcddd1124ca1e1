//! The instruction sets that a user can choose between.

use super::Lanes;
use fearless_simd::Level;

/// An instruction set for the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// Four lanes, on WebAssembly built with `simd128`.
    Simd128,
}

/// Something that can be built for any [`Lanes`].
pub(crate) trait Program {
    type Built;
    fn build<F: Lanes>(zero: F) -> Self::Built;
}

/// Builds `P` for `wanted`, and says which instruction set that is. `None` if the processor lacks
/// it.
pub(crate) fn instantiate<P: Program>(wanted: Simd) -> Option<(Simd, P::Built)> {
    // A target without SIMD uses neither `level` nor `offer`.
    #[allow(unused_variables)]
    let level = Level::new();
    #[allow(unused_macros)]
    macro_rules! offer {
        ($name:ident, $token:expr) => {
            if let (Simd::Auto | Simd::$name, Some(token)) = (wanted, $token) {
                return Some((Simd::$name, P::build(super::wide::Wide::new(token))));
            }
        };
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        offer!(Avx512, level.as_avx512());
        offer!(Avx2, level.as_avx2());
        offer!(Sse2, level.as_sse2());
    }
    #[cfg(target_arch = "aarch64")]
    offer!(Neon, level.as_neon());
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    offer!(Simd128, level.as_wasm_simd128());
    matches!(wanted, Simd::Auto | Simd::Scalar).then(|| (Simd::Scalar, P::build(0.0)))
}
