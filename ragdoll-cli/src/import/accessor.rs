//! Arrays of numbers: plain, interleaved, quantised or sparse.
//!
//! The `gltf` crate's own readers take only floats for positions, and panic on a short buffer.

use super::Container;
use crate::limits;
use anyhow::{Context, Result, ensure};
use gltf::Accessor;
use gltf::accessor::{DataType, sparse::IndexType};

/// The first `N` components of every element. Missing components are zero.
pub fn floats<const N: usize>(file: &Container, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
    let (kind, normalised) = (accessor.data_type(), accessor.normalized());
    let values = read(file, accessor, |bytes| float(bytes, kind, normalised))?;
    let finite = values.as_flattened().iter().all(|value| value.is_finite());
    ensure!(finite, "accessor {} holds a number that is not finite", accessor.index());
    Ok(values)
}

/// Like `floats`, but reads unsigned integers.
pub fn integers<const N: usize>(file: &Container, accessor: &Accessor) -> Result<Vec<[u32; N]>> {
    let whole = accessor.data_type() != DataType::F32;
    ensure!(whole, "accessor {} holds floats where indices belong", accessor.index());
    read(file, accessor, integer)
}

fn read<T: Copy + Default, const N: usize>(
    file: &Container,
    accessor: &Accessor,
    decode: impl Fn(&[u8]) -> T,
) -> Result<Vec<[T; N]>> {
    let (index, count, size) = (accessor.index(), accessor.count(), accessor.size());
    let most = 12 * limits::TRIANGLES / N.max(4);
    ensure!(count <= most, "accessor {index} has {count} elements; the most is {most}");
    let elements = |view: &gltf::buffer::View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let bytes = file.view(view)?.get(offset..).unwrap_or_default();
        let fits =
            count == 0 || (count - 1).saturating_mul(stride).saturating_add(size) <= bytes.len();
        ensure!(fits, "accessor {index} runs past the end of its buffer view");
        Ok((0..count).map(move |i| &bytes[i * stride..][..size]))
    };
    let element = |bytes: &[u8]| {
        let mut components = bytes.chunks_exact(accessor.data_type().size());
        std::array::from_fn(|_| components.next().map(&decode).unwrap_or_default())
    };
    let mut values = match accessor.view() {
        Some(view) => elements(&view, accessor.offset(), count, size)?.map(element).collect(),
        None => vec![[T::default(); N]; count],
    };
    if let Some(sparse) = accessor.sparse() {
        let (at, to) = (sparse.indices(), sparse.values());
        let index_size = match at.index_type() {
            IndexType::U8 => 1,
            IndexType::U16 => 2,
            IndexType::U32 => 4,
        };
        let places = elements(&at.view(), at.offset(), sparse.count(), index_size)?;
        for (place, bytes) in places.zip(elements(&to.view(), to.offset(), sparse.count(), size)?) {
            let slot = values.get_mut(integer(place) as usize);
            *slot.with_context(|| format!("accessor {index} has a sparse index out of range"))? =
                element(bytes);
        }
    }
    Ok(values)
}

fn integer(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn float(bytes: &[u8], kind: DataType, normalised: bool) -> f32 {
    let bits = integer(bytes);
    let (value, largest) = match kind {
        DataType::F32 => return f32::from_bits(bits),
        DataType::I8 => (f32::from(bits as i8), 127.0),
        DataType::I16 => (f32::from(bits as i16), 32767.0),
        DataType::U8 => (bits as f32, 255.0),
        DataType::U16 => (bits as f32, 65535.0),
        DataType::U32 => (bits as f32, 1.0),
    };
    if normalised { (value / largest).max(-1.0) } else { value }
}
