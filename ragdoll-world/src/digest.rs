//! The hash behind a world's revision. It is the same on every platform, and is not cryptographic.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest(pub u64);

impl Digest {
    /// A digest seeded with the `name` of the kind of data that it hashes.
    pub fn of(name: &str) -> Self {
        Self::default().words(name.bytes().map(u64::from))
    }

    /// Each step is a bijection of the state, so changing any one word changes the result.
    pub fn word(self, word: u64) -> Self {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ word).wrapping_add(ODD).wrapping_mul(ODD);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(ODD);
        Self(mixed ^ (mixed >> 29))
    }

    pub fn words(self, words: impl IntoIterator<Item = u64>) -> Self {
        words.into_iter().fold(self, Self::word)
    }

    pub fn floats(self, values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        self.words(values.into_iter().map(|value| value.into().to_bits()))
    }
}
