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
    1.54, 1.07, 0.99, 1.44, 0.89, 0.84, 1.55, 0.36,
];

#[rustfmt::skip]
const KEYS: [Key; KEY_COUNT] = [
    // On its back, it draws up a foot.
    Key { pitch: 1.24, back: [-0.03, -0.52], legs: [[0.28, 0.25, 2.44], [-0.10, -0.25, 0.36]], arms: [[0.66, 0.17, 1.03], [0.04, 0.17, 0.54]], weight: [0.03, 0.04, -0.10] },
    // Pushes with it, and throws an arm across.
    Key { pitch: 1.68, back: [-0.53, 0.36], legs: [[-0.50, -0.97, 1.60], [0.02, 0.19, 0.71]], arms: [[1.29, -0.48, 0.25], [-0.32, 0.19, -0.42]], weight: [0.05, -0.04, 0.07] },
    // On its side, it brings that leg over.
    Key { pitch: 2.14, back: [-0.29, -0.06], legs: [[0.39, -0.46, 0.67], [-0.79, 0.81, 0.20]], arms: [[0.51, 0.99, 1.27], [-0.67, 0.34, 0.43]], weight: [0.30, 0.02, 0.10] },
    // Lies on its front, and draws its hands in.
    Key { pitch: 1.74, back: [-0.40, -0.37], legs: [[0.91, 0.46, 0.26], [1.06, 0.30, 0.41]], arms: [[0.64, 1.60, 1.94], [-0.01, 1.92, 2.02]], weight: [0.07, 0.02, 0.01] },
    // Pushes up onto all fours.
    Key { pitch: 1.19, back: [-0.03, 0.05], legs: [[1.74, 0.16, 1.71], [1.63, 0.65, 1.45]], arms: [[1.26, 0.22, 0.17], [1.29, -0.48, 0.63]], weight: [0.04, -0.03, 0.15] },
    // Sits back over its heels.
    Key { pitch: 0.96, back: [0.19, -0.08], legs: [[2.05, 0.17, 2.60], [1.94, 0.07, 2.55]], arms: [[0.96, 0.07, 0.45], [0.66, -0.45, 0.24]], weight: [0.04, 0.12, 0.25] },
    // Kneels up.
    Key { pitch: 0.00, back: [0.20, 0.00], legs: [[0.58, 0.31, 2.52], [0.89, -0.06, 2.23]], arms: [[0.01, 0.42, 1.03], [0.56, 0.08, 0.12]], weight: [-0.20, -0.08, -0.12] },
    // Plants a foot.
    Key { pitch: 0.42, back: [0.10, 0.25], legs: [[0.98, 0.24, 2.40], [0.84, 0.41, 2.07]], arms: [[-0.33, 0.55, 1.26], [0.16, 0.56, 0.53]], weight: [-0.12, -0.10, 0.08] },
];

/// What is added to each key after the rolls, for each unit that the ground rises ahead of it.
#[rustfmt::skip]
const UPHILL: [Key; 5] = [
    Key { pitch: -0.34, back: [0.78, 0.19], legs: [[0.16, -0.28, 0.07], [0.00, -0.08, -0.40]], arms: [[-0.16, 0.95, -0.03], [0.62, 0.42, 1.38]], weight: [-0.15, -0.19, 0.14] },
    Key { pitch: 0.05, back: [-0.39, 0.35], legs: [[0.02, -0.19, 0.02], [0.17, -0.28, -0.28]], arms: [[-1.81, -0.45, 0.58], [-0.25, 0.21, 0.02]], weight: [-0.25, -0.04, 0.27] },
    Key { pitch: -0.54, back: [0.09, 0.30], legs: [[-0.47, 0.32, -0.92], [-0.22, 0.27, -0.82]], arms: [[0.16, -0.27, 0.30], [-0.53, -0.42, 0.02]], weight: [0.00, -0.04, -0.14] },
    Key { pitch: -0.23, back: [0.20, 0.02], legs: [[0.71, 0.36, -0.69], [0.70, 0.16, -0.33]], arms: [[0.09, -0.64, 0.30], [0.62, -0.56, 0.51]], weight: [0.05, -0.14, -0.07] },
    Key { pitch: -0.23, back: [-0.12, 0.12], legs: [[0.17, 0.20, -0.35], [0.56, -0.63, 0.58]], arms: [[-0.33, -0.69, -0.25], [-0.37, -0.97, 0.39]], weight: [0.06, 0.11, -0.05] },
];

/// The same for each that it falls ahead of it.
#[rustfmt::skip]
const DOWNHILL: [Key; 5] = [
    Key { pitch: 0.60, back: [-0.59, -0.51], legs: [[-0.51, 0.05, -0.26], [1.42, 0.45, 0.07]], arms: [[0.29, -0.36, 0.84], [-0.30, -0.37, -0.26]], weight: [-0.23, -0.11, -0.16] },
    Key { pitch: -0.26, back: [-0.07, -0.35], legs: [[-0.40, 0.47, 0.52], [0.37, -0.12, 1.09]], arms: [[-0.99, 0.88, -0.02], [0.26, 0.66, -0.91]], weight: [0.14, 0.25, 0.20] },
    Key { pitch: -0.26, back: [-0.14, -0.41], legs: [[-1.00, 0.79, -0.15], [1.10, -0.01, 0.98]], arms: [[0.25, 0.55, -0.18], [0.53, 0.14, -0.88]], weight: [-0.29, 0.20, -0.10] },
    Key { pitch: -0.65, back: [0.82, -0.33], legs: [[-0.22, 0.53, 0.61], [-0.12, 0.15, 0.41]], arms: [[-0.10, 0.31, 0.13], [-1.14, 0.52, 0.09]], weight: [-0.13, -0.12, -0.24] },
    Key { pitch: -0.37, back: [0.08, 0.29], legs: [[-1.07, -0.46, 0.30], [-0.07, 0.21, 0.43]], arms: [[-0.79, -0.67, -1.07], [0.14, -0.82, -0.52]], weight: [-0.25, -0.11, -0.32] },
];

/// The same for each that it rises toward the leading side.
#[rustfmt::skip]
const BANKED: [Key; 5] = [
    Key { pitch: -0.33, back: [0.37, -1.05], legs: [[-0.52, -0.20, 0.36], [0.44, 0.49, 0.39]], arms: [[0.35, 0.35, 0.80], [-0.10, -0.50, 0.76]], weight: [-0.19, 0.30, -0.09] },
    Key { pitch: 0.73, back: [-0.22, 0.32], legs: [[-0.10, 0.54, -0.77], [0.86, -0.17, 0.10]], arms: [[0.20, -1.23, -0.24], [-0.09, -0.37, -0.45]], weight: [-0.09, 0.07, 0.16] },
    Key { pitch: -0.06, back: [-0.12, 0.09], legs: [[0.08, -0.02, 0.48], [0.87, 0.68, 0.29]], arms: [[-0.23, -0.10, -0.38], [-0.17, 0.34, 0.55]], weight: [0.32, -0.09, 0.24] },
    Key { pitch: 0.30, back: [0.09, -0.67], legs: [[0.00, -0.02, 0.83], [0.06, -0.04, -0.04]], arms: [[0.46, -0.42, 0.72], [-1.07, 1.01, 0.14]], weight: [-0.15, 0.22, -0.08] },
    Key { pitch: 0.17, back: [0.27, -0.01], legs: [[-0.15, -0.61, 0.75], [-0.35, 0.46, 0.11]], arms: [[-0.18, 0.33, -0.12], [0.42, 0.18, -0.38]], weight: [-0.05, 0.05, 0.56] },
];

/// What is added once it is off its front, for each radian that the trunk is to be pitched and rolled, and for each unit
/// that its knees are ahead of its weight and to the leading side of it.
#[rustfmt::skip]
const CORRECTIONS: [Key; 4] = [
    Key { pitch: 0.01, back: [-1.21, -0.31], legs: [[-0.32, -0.32, -0.61], [-0.08, 0.28, -0.92]], arms: [[0.28, -0.07, 0.37], [-0.30, -0.80, -0.10]], weight: [-0.26, 0.02, -0.52] },
    Key { pitch: -0.16, back: [-0.18, 1.06], legs: [[-0.42, 0.10, -0.28], [0.32, -0.20, 0.26]], arms: [[0.04, 0.72, -0.08], [-0.52, -0.59, -0.03]], weight: [-0.11, 0.14, -0.03] },
    Key { pitch: -0.57, back: [0.25, -0.02], legs: [[-0.64, 0.50, -0.76], [-1.73, -0.48, -1.16]], arms: [[-1.15, -0.96, 0.35], [0.35, 0.14, -0.02]], weight: [0.16, -0.16, 0.09] },
    Key { pitch: -0.02, back: [-0.01, 0.00], legs: [[0.83, 0.21, 0.60], [-0.50, 0.75, -0.28]], arms: [[-1.27, 0.56, -0.43], [0.19, -0.21, -0.42]], weight: [0.00, 0.14, 0.15] },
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
