//! How numbers, vectors, options and lists are saved. Released states depend on every one of these.

use super::{Plain, Reader, Saved, Sink, plain, shape};
use crate::handle::{ObjectId, RagdollId};
use crate::lanes::V3;
use crate::math;
use crate::scenery::{Bounds, Change, Motion};
use crate::space::Space;
use glam::{DVec3, Quat, Vec3};

/// The largest `f64` that is loaded, so that every one is finite as an `f32`.
const LARGEST: f64 = 1e18;

macro_rules! values {
    ($($kind:ty: |$it:ident, $to:ident| $write:expr, |$from:ident| $read:expr;)*) => {$(
        impl Plain for $kind {
            const SHAPE: u64 = shape(&[(stringify!($kind), 0)]);

            #[inline]
            fn write(&self, $to: &mut impl Sink) {
                let $it = *self;
                $write
            }

            #[inline]
            fn read($from: &mut Reader<'_>) -> Option<Self> {
                $read
            }
        }
    )*};
}

values! {
    u8: |it, to| to.put(&[it]), |from| from.take().map(u8::from_le_bytes);
    u16: |it, to| to.put(&it.to_le_bytes()), |from| from.take().map(u16::from_le_bytes);
    u32: |it, to| to.put(&it.to_le_bytes()), |from| from.take().map(u32::from_le_bytes);
    u64: |it, to| to.put(&it.to_le_bytes()), |from| from.take().map(u64::from_le_bytes);
    i64: |it, to| to.put(&it.to_le_bytes()), |from| from.take().map(i64::from_le_bytes);
    usize: |it, to| to.add(it as u32), |from| from.read::<u32>().map(|it| it as usize);
    bool: |it, to| to.add(u8::from(it)), |from| from.read::<u8>().filter(|&it| it < 2).map(|it| it == 1);
    f32: |it, to| to.single(it), |from| from.take().map(f32::from_le_bytes).filter(|it| it.is_finite());
    f64: |it, to| to.double(it), |from| from.take().map(f64::from_le_bytes).filter(|it| it.abs() <= LARGEST);
    Quat: |it, to| to.add(it.to_array()),
        |from| from.read().map(Quat::from_array).filter(|&it| math::is_rotation(it));
    RagdollId: |it, to| to.add(it.to_bits()), |from| from.read().map(RagdollId::from_bits);
    ObjectId: |it, to| to.add(it.to_bits()), |from| from.read().map(ObjectId::from_bits);
    // These may be infinite.
    Bounds: |it, to| to.add([it.min.to_array(), it.max.to_array()]), |from| {
        let corners: [[u64; 3]; 2] = from.read()?;
        let [min, max] = corners.map(|corner| DVec3::from(corner.map(f64::from_bits)));
        min.cmple(max).all().then_some(Bounds { min, max })
    };
}

plain!(Vec3 { x, y, z });
plain!(DVec3 { x, y, z });
plain!(V3<f32> { x, y, z });
plain!(Motion { position, rotation, velocity in ..=1e4, spin in ..=1e4 });
plain!(Change { object, bounds });

impl Plain for Space {
    const SHAPE: u64 = shape(&[("Space", 0)]);

    fn write(&self, to: &mut impl Sink) {
        to.add((self.up(), self.is_left_handed(), self.metres_per_unit()));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Self::new(from.read()?, from.read()?, from.read()?).ok()
    }
}

impl<T: Plain> Plain for Option<T> {
    const SHAPE: u64 = shape(&[("Option", T::SHAPE)]);

    #[inline]
    fn write(&self, to: &mut impl Sink) {
        to.add(self.is_some());
        self.iter().for_each(|value| value.write(to));
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Option<Self> {
        if from.read()? { from.read().map(Some) } else { Some(None) }
    }
}

impl<T: Plain + Copy + Default, const N: usize> Plain for [T; N] {
    const SHAPE: u64 = shape(&[("array", T::SHAPE), ("of", N as u64)]);

    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.iter().for_each(|item| item.write(to));
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let mut items = [T::default(); N];
        items.iter_mut().try_for_each(|item| item.load(from))?;
        Some(items)
    }
}

macro_rules! tuple {
    ($($kind:ident $at:tt),*) => {
        impl<$($kind: Plain),*> Plain for ($($kind,)*) {
            const SHAPE: u64 = shape(&[$(("tuple", $kind::SHAPE)),*]);

            #[inline]
            fn write(&self, to: &mut impl Sink) {
                $(self.$at.write(to);)*
            }

            #[inline]
            fn read(from: &mut Reader<'_>) -> Option<Self> {
                Some(($(from.read::<$kind>()?,)*))
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

impl<T: Plain> Saved for Vec<T> {
    const SHAPE: u64 = shape(&[("Vec", T::SHAPE)]);

    fn save(&self, to: &mut impl Sink) {
        to.add(self.len());
        self.iter().for_each(|item| item.write(to));
    }

    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        self.clear();
        (0..from.count()?).try_for_each(|_| from.read().map(|item| self.push(item)))
    }
}
