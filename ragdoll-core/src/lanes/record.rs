//! Named fields over a flat row of numbers.
//!
//! A figure's state and a rig's constants are rows of floats, so that the same transposition moves
//! any of them into lanes. A [`Record`] gives a stretch of such a row its names and types.

use super::Lanes;
use std::marker::PhantomData;

/// Something stored as `LEN` consecutive numbers.
pub(crate) trait Record<F>: Copy {
    const LEN: usize;
    fn read(row: &[F]) -> Self;
    fn write(self, row: &mut [F]);
    /// With `value` in every field.
    fn filled(value: F) -> Self;
}

/// A record over lanes, from which one lane can be taken.
pub(crate) trait Narrow {
    type One;
    fn one(&self, lane: usize) -> Self::One;
}

impl<F: Lanes> Narrow for F {
    type One = f32;
    #[inline(always)]
    fn one(&self, lane: usize) -> f32 {
        self.lanes()[lane]
    }
}

impl<F: Lanes> Record<F> for F {
    const LEN: usize = 1;
    #[inline(always)]
    fn read(row: &[F]) -> Self {
        row[0]
    }
    #[inline(always)]
    fn write(self, row: &mut [F]) {
        row[0] = self;
    }
    #[inline(always)]
    fn filled(value: F) -> Self {
        value
    }
}

/// Declares a struct over lanes `F` whose fields are records, and makes it a [`Record`].
macro_rules! record {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name<F> {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl<F: $crate::lanes::Lanes> $crate::lanes::Record<F> for $name<F> {
            const LEN: usize = 0 $(+ <$kind as $crate::lanes::Record<F>>::LEN)*;

            #[inline(always)]
            fn read(row: &[F]) -> Self {
                let _rest = &row[..<Self as $crate::lanes::Record<F>>::LEN];
                $(let ($field, _rest) = _rest.split_at(<$kind as $crate::lanes::Record<F>>::LEN);)*
                Self { $($field: <$kind as $crate::lanes::Record<F>>::read($field),)* }
            }

            #[inline(always)]
            fn write(self, row: &mut [F]) {
                let _rest = &mut row[..<Self as $crate::lanes::Record<F>>::LEN];
                $(
                    let (head, _rest) = _rest.split_at_mut(<$kind as $crate::lanes::Record<F>>::LEN);
                    <$kind as $crate::lanes::Record<F>>::write(self.$field, head);
                )*
            }

            #[inline(always)]
            fn filled(value: F) -> Self {
                Self { $($field: <$kind as $crate::lanes::Record<F>>::filled(value),)* }
            }
        }

        impl<F: $crate::lanes::Lanes> $crate::lanes::Narrow for $name<F> {
            type One = $name<f32>;

            #[inline(always)]
            fn one(&self, lane: usize) -> $name<f32> {
                $name { $($field: $crate::lanes::Narrow::one(&self.$field, lane),)* }
            }
        }

        impl<F: $crate::lanes::Lanes> $crate::lanes::record::Family<F> for $name<f32> {
            type Over = $name<F>;
        }
    };
}
pub(crate) use record;

/// Names the same record over other lanes.
pub(crate) trait Family<F> {
    type Over: Record<F>;
}

impl<F: Lanes> Family<F> for f32 {
    type Over = F;
}

/// Where an array of `R` lies in a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Table<R> {
    start: usize,
    record: PhantomData<R>,
}

impl<R: Record<f32>> Table<R> {
    /// Claims room for `count` records at the `end` of a row, and advances `end`.
    pub fn append(end: &mut usize, count: usize) -> Self {
        let start = *end;
        *end += count * R::LEN;
        Self { start, record: PhantomData }
    }

    pub fn start(self) -> usize {
        self.start
    }

    #[inline(always)]
    pub fn get<F>(self, row: &[F], index: usize) -> R::Over
    where
        R: Family<F>,
    {
        R::Over::read(&row[self.start + index * R::LEN..])
    }

    /// Iterates from the first record to the row's end, past the end of the table: zip it with
    /// something of the right length.
    #[inline(always)]
    pub fn all<F>(self, row: &[F]) -> Records<'_, F, R>
    where
        R: Family<F>,
    {
        Records { rows: row[self.start..].chunks_exact(R::LEN), record: PhantomData }
    }

    #[inline(always)]
    pub fn set<F>(self, row: &mut [F], index: usize, value: R::Over)
    where
        R: Family<F>,
    {
        value.write(&mut row[self.start + index * R::LEN..]);
    }
}

/// See [`Table::all`].
pub(crate) struct Records<'a, F, R> {
    rows: std::slice::ChunksExact<'a, F>,
    record: PhantomData<R>,
}

impl<F, R: Family<F>> Iterator for Records<'_, F, R> {
    type Item = R::Over;

    #[inline(always)]
    fn next(&mut self) -> Option<R::Over> {
        Some(R::Over::read(self.rows.next()?))
    }
}
