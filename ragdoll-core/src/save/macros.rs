//! Saving a struct or an enum from a list of its fields.
//!
//! Every number must be finite, and every rotation of unit length. `field in RANGE` also refuses a
//! value that would do harm: an index, or a bound of a loop or a `clamp`.

/// Makes a struct [`Saved`](super::Saved). The fields after `; skip` are working memory, or are
/// restored in some other way.
macro_rules! saved {
    ($name:ty { $($field:ident $(in $rule:expr)?),* $(; skip $($skipped:ident),*)? $(,)? }) => {
        impl $crate::save::Saved for $name {
            const SHAPE: u64 = $crate::save::shape(&[
                $((stringify!($field), $crate::save::shape_of(|it: &Self| &it.$field))),*
            ]);

            fn save(&self, to: &mut impl $crate::save::Sink) {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                $($crate::save::Saved::save($field, to);)*
            }

            fn load(&mut self, from: &mut $crate::save::Reader<'_>) -> Option<()> {
                $(
                    let sound = $crate::save::Saved::load(&mut self.$field, from).is_some()
                        $(&& $crate::save::Rule::allows(&($rule), &self.$field))?;
                    from.require(sound, stringify!($field))?;
                )*
                Some(())
            }
        }
    };
}
pub(crate) use saved;

/// Makes a struct or an enum [`Plain`](super::Plain).
macro_rules! plain {
    (enum $name:ident { $($variant:ident $(($inner:ident: $kind:ty))?),* $(,)? }) => {
        impl $crate::save::Plain for $name {
            const SHAPE: u64 = $crate::save::shape(&[
                $((stringify!($variant), 0 $(^ <$kind as $crate::save::Plain>::SHAPE)?)),*
            ]);

            fn write(&self, to: &mut impl $crate::save::Sink) {
                enum Tag { $($variant),* }
                match self {
                    $(Self::$variant $(($inner))? => {
                        to.put(&[Tag::$variant as u8]);
                        $($crate::save::Plain::write($inner, to);)?
                    })*
                }
            }

            fn read(from: &mut $crate::save::Reader<'_>) -> Option<Self> {
                enum Tag { $($variant),* }
                let tag: u8 = from.read()?;
                $(if tag == Tag::$variant as u8 {
                    return Some(Self::$variant $((from.read::<$kind>()?))?);
                })*
                None
            }
        }
    };
    ($name:ty { $($field:ident $(in $rule:expr)?),* $(,)? }) => {
        impl $crate::save::Plain for $name {
            const SHAPE: u64 = $crate::save::shape(&[
                $((stringify!($field), $crate::save::shape_of(|it: &Self| &it.$field))),*
            ]);

            #[inline]
            fn write(&self, to: &mut impl $crate::save::Sink) {
                $($crate::save::Plain::write(&self.$field, to);)*
            }

            #[inline]
            fn read(from: &mut $crate::save::Reader<'_>) -> Option<Self> {
                let it = Self { $($field: from.field(stringify!($field))?),* };
                $($(from.require($crate::save::Rule::allows(&($rule), &it.$field), stringify!($field))?;)?)*
                Some(it)
            }
        }
    };
}
pub(crate) use plain;
