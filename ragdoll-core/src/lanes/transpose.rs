//! Moves rows of floats into lanes and back.

use super::{Lanes, MAX_WIDTH};

/// Lane `i` of `wide[k]` becomes `rows[i][k]`. `wide` is a whole number of blocks long.
#[inline(always)]
pub(crate) fn gather<F: Lanes>(wide: &mut [F], rows: &[&[f32]; MAX_WIDTH]) {
    for (index, out) in wide.chunks_exact_mut(F::WIDTH).enumerate() {
        let mut block = [out[0]; MAX_WIDTH];
        for lane in 0..F::WIDTH {
            block[lane] = out[0].load(&rows[lane][index * F::WIDTH..]);
        }
        out.copy_from_slice(&transposed(block)[..F::WIDTH]);
    }
}

/// The reverse of [`gather`], skipping rows that are `None`. A negative zero is written as zero.
#[inline(always)]
pub(crate) fn scatter<F: Lanes>(wide: &[F], rows: &mut [Option<&mut [f32]>; MAX_WIDTH]) {
    for (index, source) in wide.chunks_exact(F::WIDTH).enumerate() {
        let mut block = [source[0]; MAX_WIDTH];
        block[..F::WIDTH].copy_from_slice(source);
        let block = transposed(block);
        for lane in 0..F::WIDTH {
            if let Some(row) = &mut rows[lane] {
                row[index * F::WIDTH..][..F::WIDTH].copy_from_slice(block[lane].plus(0.0).lanes());
            }
        }
    }
}

#[inline(always)]
fn transposed<F: Lanes>(mut block: [F; MAX_WIDTH]) -> [F; MAX_WIDTH] {
    for _ in 0..F::WIDTH.ilog2() {
        let before = block;
        for i in 0..F::WIDTH / 2 {
            (block[2 * i], block[2 * i + 1]) = before[i].interleave(before[i + F::WIDTH / 2]);
        }
    }
    block
}
