//! The poses that a person passes through in getting up, and how they suit the ground and a loss of balance.
//!
//! The numbers were tuned together, by an evolution strategy, to stand soon with little sliding.

/// A pose, or a change to one. Of each pair of limbs, the one on the leading side is first.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// How far the pelvis is pitched forward, and the back curled and twisted, in radians.
    pub pitch: f32,
    pub back: [f32; 2],
    /// Lift, spread and bend, in radians.
    pub legs: [[f32; 3]; 2],
    /// Likewise. Hands that are on the ground have their place under, ahead of and outside the shoulder, in arms.
    pub arms: [[f32; 3]; 2],
    /// How far its weight is ahead of its knees and toward the leading side, and the help that lifts its chest.
    pub weight: [f32; 3],
}

/// How many keys there are, and how many of them roll it onto its front.
pub(super) const KEY_COUNT: usize = 8;
pub(super) const ROLLS: usize = 3;

/// The time that it takes to get to each.
#[rustfmt::skip]
const BEATS: [f32; KEY_COUNT] = [
    1.44, 1.12, 0.95, 1.89, 0.76, 1.18, 1.52, 1.03,
];

#[rustfmt::skip]
const KEYS: [Key; KEY_COUNT] = [
    // On its back, it draws up a foot.
    Key { pitch: 1.50, back: [-0.55, -0.74], legs: [[0.89, -0.04, 2.67], [0.51, 0.12, 0.14]], arms: [[0.41, -0.02, 0.13], [0.39, 0.36, 0.63]], weight: [-0.05, 0.13, -0.01] },
    // Pushes with it, and throws an arm across.
    Key { pitch: 1.24, back: [0.15, 0.34], legs: [[-0.39, -0.25, 1.64], [0.28, -0.25, 0.52]], arms: [[2.01, -0.86, 0.07], [-0.34, -0.15, -0.27]], weight: [0.00, 0.14, 0.03] },
    // On its side, it brings that leg over.
    Key { pitch: 1.92, back: [-0.42, -0.55], legs: [[1.09, 0.60, 0.14], [-1.11, 0.55, 0.68]], arms: [[0.34, 1.96, 1.79], [-0.68, 0.27, 0.24]], weight: [-0.12, -0.09, 0.05] },
    // Lies on its front, and draws its hands in.
    Key { pitch: 1.82, back: [-0.19, -0.50], legs: [[0.27, 1.34, 0.12], [0.71, 1.08, 0.67]], arms: [[0.93, 1.08, 2.15], [-0.44, 1.83, 2.40]], weight: [-0.19, 0.00, -0.04] },
    // Pushes up onto all fours.
    Key { pitch: 1.06, back: [-0.21, -0.17], legs: [[1.14, 0.17, 1.65], [1.48, 0.21, 2.01]], arms: [[1.50, 0.30, 0.25], [1.16, -0.57, 1.50]], weight: [0.13, -0.14, 0.11] },
    // Sits back over its heels.
    Key { pitch: 0.28, back: [-0.39, 0.18], legs: [[1.48, 0.54, 2.44], [1.87, 0.00, 2.66]], arms: [[0.72, 0.47, 0.19], [1.63, -0.17, 0.52]], weight: [0.07, -0.22, 0.37] },
    // Kneels up.
    Key { pitch: 0.04, back: [-0.13, -0.11], legs: [[0.69, 0.37, 2.70], [0.91, -0.23, 2.23]], arms: [[-0.35, 0.20, 0.79], [0.39, 0.71, 0.01]], weight: [-0.09, -0.11, -0.08] },
    // Plants a foot.
    Key { pitch: 0.01, back: [-0.41, 0.05], legs: [[1.08, 0.17, 2.27], [0.99, 0.21, 2.28]], arms: [[0.41, 0.92, 1.22], [0.09, 0.53, 0.22]], weight: [-0.21, -0.13, -0.24] },
];

/// What is added to each key after the rolls, for each unit that the ground rises ahead of it.
#[rustfmt::skip]
const UPHILL: [Key; 5] = [
    Key { pitch: -0.36, back: [0.16, 0.26], legs: [[0.61, -0.35, 0.77], [0.55, -0.12, 0.70]], arms: [[-0.56, 0.43, -0.91], [0.41, 0.21, -0.67]], weight: [-0.04, -0.21, 0.40] },
    Key { pitch: -0.48, back: [-1.43, 0.91], legs: [[-1.46, 0.41, -0.64], [-1.03, 0.95, -1.28]], arms: [[-0.41, 0.08, 0.40], [0.28, -1.01, -0.32]], weight: [-0.07, -0.15, 0.03] },
    Key { pitch: 0.11, back: [-0.09, -0.09], legs: [[-0.74, 0.92, -0.59], [-0.60, -0.33, -1.51]], arms: [[-0.08, -0.08, -0.04], [0.60, -0.01, 0.26]], weight: [0.01, 0.13, -0.18] },
    Key { pitch: -0.56, back: [0.12, -0.04], legs: [[0.68, 1.35, -1.29], [0.48, 0.58, -0.73]], arms: [[0.11, -0.33, 0.16], [-0.04, 0.04, 1.50]], weight: [0.30, -0.17, -0.12] },
    Key { pitch: 0.13, back: [0.48, -0.09], legs: [[0.78, 1.21, -0.04], [1.10, -0.11, -0.20]], arms: [[0.40, -0.15, 0.46], [-0.85, -0.99, -0.53]], weight: [0.06, -0.25, -0.03] },
];

/// The same for each that it falls ahead of it.
#[rustfmt::skip]
const DOWNHILL: [Key; 5] = [
    Key { pitch: 0.83, back: [0.18, -0.35], legs: [[-0.37, 1.13, 0.74], [0.32, 0.37, 1.55]], arms: [[-0.85, 0.14, 0.14], [0.31, 0.93, 0.11]], weight: [-0.05, -0.05, -0.10] },
    Key { pitch: -0.17, back: [0.12, 0.57], legs: [[0.97, 0.80, 1.14], [-0.50, 0.38, 1.04]], arms: [[0.06, -0.43, -0.08], [0.93, 0.20, 0.34]], weight: [0.17, 0.47, -0.03] },
    Key { pitch: 1.21, back: [0.71, 0.39], legs: [[-0.22, 0.71, 0.60], [0.12, -0.34, 0.08]], arms: [[0.83, 0.25, -0.69], [-0.88, 0.59, -1.56]], weight: [-0.27, 0.15, 0.14] },
    Key { pitch: 0.52, back: [0.74, -0.50], legs: [[0.73, -0.30, 1.99], [-1.02, -0.66, 1.22]], arms: [[-0.21, -0.73, -0.35], [1.11, 1.15, 0.00]], weight: [-0.32, -0.21, -0.05] },
    Key { pitch: -0.39, back: [1.49, -0.61], legs: [[0.77, 0.82, 1.66], [-0.61, -0.21, 0.16]], arms: [[-0.71, -0.74, 1.91], [-0.42, 0.05, -0.09]], weight: [0.17, -0.10, 0.77] },
];

/// The same for each that it rises toward the leading side.
#[rustfmt::skip]
const BANKED: [Key; 5] = [
    Key { pitch: -0.39, back: [-0.70, -2.24], legs: [[0.59, -1.05, -0.37], [0.26, -0.18, -0.32]], arms: [[-0.11, -0.21, 0.92], [-0.75, -0.37, 0.11]], weight: [0.05, 0.50, -0.06] },
    Key { pitch: -0.72, back: [-0.30, -1.21], legs: [[0.10, 1.07, 0.05], [0.57, 1.23, -0.06]], arms: [[-0.09, 0.19, -0.49], [-0.19, 0.02, 0.00]], weight: [-0.03, 0.55, 0.36] },
    Key { pitch: -0.21, back: [0.73, 1.22], legs: [[0.19, -0.80, 0.66], [-0.80, 1.63, 0.66]], arms: [[-0.21, -0.11, -0.17], [1.16, -0.19, 0.06]], weight: [-0.37, 0.41, -0.18] },
    Key { pitch: -1.10, back: [-0.36, 0.84], legs: [[0.24, 1.28, -1.09], [-1.19, 1.02, 0.37]], arms: [[0.57, 0.08, 0.14], [-1.03, -0.50, -0.80]], weight: [0.34, -0.02, -0.01] },
    Key { pitch: -1.74, back: [0.24, -0.23], legs: [[0.04, -0.47, 0.33], [-0.31, 0.82, -1.19]], arms: [[0.02, 0.13, -0.65], [1.29, -0.53, -0.18]], weight: [0.07, 0.13, -0.36] },
];

/// What is added once it is off its front, for each radian that the trunk is to be pitched and rolled, and for each unit
/// that its knees are ahead of its weight and to the leading side of it.
#[rustfmt::skip]
const CORRECTIONS: [Key; 4] = [
    Key { pitch: -0.60, back: [-0.35, -0.16], legs: [[0.16, -1.30, -0.46], [0.24, 0.38, -1.02]], arms: [[-0.53, 0.66, 0.13], [-0.92, -0.18, -0.25]], weight: [-0.07, -0.14, -0.17] },
    Key { pitch: -0.58, back: [1.06, 0.75], legs: [[0.15, -0.80, -0.56], [0.18, 0.41, 1.02]], arms: [[0.32, -0.04, -0.77], [0.02, 1.04, -0.21]], weight: [0.05, 0.35, -0.05] },
    Key { pitch: -0.99, back: [-0.09, -0.81], legs: [[-0.44, 1.03, -1.38], [-1.57, -0.28, -0.74]], arms: [[-0.06, -0.63, 0.06], [0.58, 1.90, 0.71]], weight: [0.34, 0.14, -0.47] },
    Key { pitch: 0.35, back: [0.61, 0.42], legs: [[0.47, 0.28, 0.62], [-0.36, 0.70, -0.31]], arms: [[-0.95, -1.04, -0.62], [0.05, -0.18, -0.51]], weight: [-0.18, -0.15, 0.57] },
];

impl Key {
    /// How long the key of a `stage` takes.
    pub fn beats(stage: usize) -> f32 {
        BEATS[stage]
    }

    /// That of a `stage`, on ground that rises by this much `ahead` of it and `aside`, toward its leading side.
    pub fn on_slope(stage: usize, ahead: f32, aside: f32) -> Self {
        let Some(row) = stage.checked_sub(ROLLS) else { return KEYS[stage] };
        KEYS[stage]
            .plus(&UPHILL[row], ahead.max(0.0))
            .plus(&DOWNHILL[row], (-ahead).max(0.0))
            .plus(&BANKED[row], aside)
    }

    /// With the [`CORRECTIONS`] of these `errors`.
    pub fn corrected(self, errors: [f32; 4]) -> Self {
        CORRECTIONS.iter().zip(errors).fold(self, |key, (change, error)| key.plus(change, error))
    }

    fn plus(self, change: &Self, times: f32) -> Self {
        fn sum<const N: usize>(own: [f32; N], change: [f32; N], times: f32) -> [f32; N] {
            std::array::from_fn(|it| own[it] + change[it] * times)
        }
        Self {
            pitch: self.pitch + change.pitch * times,
            back: sum(self.back, change.back, times),
            legs: [0, 1].map(|it| sum(self.legs[it], change.legs[it], times)),
            arms: [0, 1].map(|it| sum(self.arms[it], change.arms[it], times)),
            weight: sum(self.weight, change.weight, times),
        }
    }
}
