//! Asks the processor for memory that will be wanted soon.

/// Starts to bring `values` into the cache, and does not wait for them.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
        lines(token, values.as_ptr().cast(), size_of_val(values));
    }
    let _ = values;
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    fn lines(_token: Sse2, start: *const i8, length: usize) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        const LINE: usize = 64;
        for line in 0..(start.addr() % LINE + length).div_ceil(LINE) {
            _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(line * LINE));
        }
    }
);
