//! The key poses of a person getting up, and their corrections for slope and for lost balance.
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
    /// As `legs`. For a hand on the ground, its place below, ahead of and outside the shoulder, in
    /// arm lengths.
    pub arms: [[f32; 3]; 2],
    /// How far the centre of mass is ahead of the knees and toward the leading side, and the upward
    /// helping force.
    pub weight: [f32; 3],
}

/// How many keys there are, and how many of them roll the figure onto its front.
pub(super) const KEY_COUNT: usize = 8;
pub(super) const ROLLS: usize = 3;

/// The time to reach each key.
#[rustfmt::skip]
const BEATS: [f32; KEY_COUNT] = [
    1.81, 0.90, 0.88, 1.60, 0.95, 0.83, 1.34, 0.15,
];

#[rustfmt::skip]
const KEYS: [Key; KEY_COUNT] = [
    // On its back, draws up a foot.
    Key { pitch: 1.06, back: [-0.04, -0.44], legs: [[0.30, 0.01, 2.24], [-0.34, 0.00, -0.08]], arms: [[0.71, 0.19, 1.09], [0.09, -0.09, 0.50]], weight: [-0.04, 0.00, -0.05] },
    // Pushes with that foot, and throws an arm across.
    Key { pitch: 1.48, back: [-0.51, 0.41], legs: [[-0.67, -1.12, 1.51], [0.03, 0.03, 0.93]], arms: [[1.21, -0.47, 0.48], [-0.41, 0.19, -0.55]], weight: [0.09, -0.09, 0.06] },
    // On its side, brings that leg over.
    Key { pitch: 1.93, back: [-0.35, -0.37], legs: [[0.30, -0.51, 0.68], [-0.73, 0.78, 0.24]], arms: [[0.20, 1.08, 1.08], [-0.97, 0.28, 0.43]], weight: [0.22, 0.02, 0.11] },
    // Lies on its front, and draws its hands in.
    Key { pitch: 1.58, back: [-0.30, -0.42], legs: [[1.01, 0.39, 0.44], [1.01, 0.37, 0.20]], arms: [[0.55, 1.78, 2.21], [0.13, 1.78, 1.87]], weight: [0.08, -0.01, 0.05] },
    // Pushes up onto all fours.
    Key { pitch: 1.00, back: [-0.15, 0.09], legs: [[1.94, 0.28, 1.89], [1.73, 0.61, 1.39]], arms: [[1.23, -0.11, 0.24], [1.11, -0.62, 0.56]], weight: [-0.02, -0.01, 0.17] },
    // Sits back over its heels.
    Key { pitch: 0.79, back: [0.09, -0.13], legs: [[2.07, 0.06, 2.41], [1.94, 0.08, 2.54]], arms: [[0.96, 0.01, 0.41], [0.69, -0.39, 0.24]], weight: [0.03, 0.14, 0.19] },
    // Kneels up.
    Key { pitch: 0.12, back: [0.32, 0.07], legs: [[0.58, 0.27, 2.62], [0.89, -0.12, 2.26]], arms: [[-0.17, 0.63, 0.88], [0.47, -0.01, 0.44]], weight: [-0.19, -0.10, -0.01] },
    // Plants a foot.
    Key { pitch: 0.27, back: [0.20, 0.23], legs: [[0.81, -0.15, 2.43], [0.87, 0.49, 2.06]], arms: [[-0.08, 0.62, 1.22], [0.31, 0.57, 0.71]], weight: [-0.08, -0.12, 0.10] },
];

/// Added to each key after the rolls, per unit of uphill gradient ahead.
#[rustfmt::skip]
const UPHILL: [Key; 5] = [
    Key { pitch: 0.03, back: [0.67, 0.20], legs: [[0.17, 0.13, -0.09], [0.40, -0.56, 0.28]], arms: [[-0.75, 0.34, -0.74], [0.77, -0.54, 1.34]], weight: [0.06, -0.10, 0.24] },
    Key { pitch: 0.71, back: [-0.02, 0.15], legs: [[-0.12, -0.52, -0.28], [0.73, -0.22, 0.73]], arms: [[-2.15, -0.27, 0.94], [0.00, 0.24, -0.09]], weight: [-0.27, -0.17, 0.52] },
    Key { pitch: -0.50, back: [0.58, 0.31], legs: [[-0.73, 0.49, -0.64], [0.13, 0.06, -0.84]], arms: [[0.19, -0.70, 0.91], [-0.35, -0.13, 0.31]], weight: [-0.38, -0.35, -0.33] },
    Key { pitch: 0.14, back: [0.33, -0.09], legs: [[0.95, 0.86, -0.09], [0.62, -0.16, 0.30]], arms: [[0.01, -1.05, -0.02], [-0.20, 0.22, -0.29]], weight: [-0.18, -0.16, -0.14] },
    Key { pitch: -0.58, back: [-0.05, 0.10], legs: [[0.62, 0.50, -0.42], [0.49, -0.30, 0.24]], arms: [[-0.35, -0.61, -0.27], [-0.94, -0.94, -0.21]], weight: [0.05, 0.25, 0.26] },
];

/// As `UPHILL`, per unit of downhill gradient.
#[rustfmt::skip]
const DOWNHILL: [Key; 5] = [
    Key { pitch: 0.13, back: [-0.31, 0.50], legs: [[0.73, 0.18, -0.38], [1.79, 1.22, 0.36]], arms: [[-0.29, -0.02, 1.08], [-0.68, 0.09, 0.57]], weight: [-0.02, -0.04, -0.15] },
    Key { pitch: -0.77, back: [0.13, 0.05], legs: [[-0.59, 0.35, 0.67], [0.90, -0.20, 1.18]], arms: [[-1.43, 1.29, 0.75], [1.24, 0.64, -0.75]], weight: [0.11, 0.10, 0.39] },
    Key { pitch: 0.12, back: [0.10, 0.37], legs: [[-1.08, 1.28, -0.51], [1.07, 0.20, 1.08]], arms: [[-0.03, 0.11, -0.40], [0.31, 0.13, -1.28]], weight: [-0.27, 0.30, 0.13] },
    Key { pitch: -0.08, back: [0.92, -0.47], legs: [[-0.06, 0.40, 0.17], [-0.27, 0.14, 0.27]], arms: [[-0.21, 0.88, 0.29], [-0.75, -0.02, -0.17]], weight: [-0.10, 0.02, -0.32] },
    Key { pitch: -0.61, back: [-0.40, 0.37], legs: [[-0.69, -0.86, -0.32], [0.04, -0.02, -0.06]], arms: [[-1.20, -0.77, -0.19], [-0.36, -0.03, -0.63]], weight: [-0.24, -0.18, -0.23] },
];

/// As `UPHILL`, per unit of gradient up toward the leading side.
#[rustfmt::skip]
const BANKED: [Key; 5] = [
    Key { pitch: 0.12, back: [-0.10, -1.29], legs: [[-0.35, 0.32, 0.27], [0.92, -0.01, 0.75]], arms: [[1.02, -0.10, 0.41], [-1.11, -0.56, 1.28]], weight: [-0.13, 0.64, 0.07] },
    Key { pitch: 0.80, back: [-0.01, 0.65], legs: [[-0.41, 1.19, -0.19], [1.09, -0.34, 0.28]], arms: [[-1.06, -0.55, -0.03], [0.10, -0.08, -0.18]], weight: [-0.33, -0.09, 0.17] },
    Key { pitch: 0.13, back: [0.14, 0.62], legs: [[-0.05, 0.32, 0.48], [0.45, 0.00, 0.12]], arms: [[-0.07, -0.06, 0.07], [-0.26, 0.17, 0.17]], weight: [0.47, 0.10, 0.25] },
    Key { pitch: -0.62, back: [0.42, -0.52], legs: [[0.16, 0.32, 1.01], [0.59, 0.13, -0.49]], arms: [[0.43, -0.12, 1.18], [-0.02, 1.34, 0.02]], weight: [-0.17, 0.29, -0.20] },
    Key { pitch: -0.05, back: [0.23, -0.12], legs: [[-0.50, -1.22, 0.50], [-0.59, 0.13, -0.30]], arms: [[0.78, 0.35, 0.24], [0.40, -0.09, -0.47]], weight: [0.26, -0.15, 0.40] },
];

/// Added once the figure is off its front: per radian of the trunk's pitch and roll errors, and per
/// unit that the knees are ahead of the centre of mass and to its leading side.
#[rustfmt::skip]
const CORRECTIONS: [Key; 4] = [
    Key { pitch: 0.0, back: [-1.39, -0.23], legs: [[-0.09, -0.04, -0.79], [0.14, 0.07, -0.89]], arms: [[-0.26, 0.28, 0.69], [-0.49, -0.41, -0.28]], weight: [-0.26, -0.03, -0.43] },
    Key { pitch: 0.0, back: [-0.02, 0.81], legs: [[-0.11, 0.13, -0.22], [0.45, 0.30, 0.18]], arms: [[0.82, 1.02, 0.42], [-0.85, -0.59, 0.31]], weight: [-0.25, 0.22, -0.29] },
    Key { pitch: 0.0, back: [0.52, -0.56], legs: [[-0.62, 0.71, -0.81], [-1.56, -0.34, -1.00]], arms: [[-1.52, -0.96, -0.06], [0.37, -0.40, 0.73]], weight: [0.25, -0.33, 0.32] },
    Key { pitch: 0.0, back: [-0.31, -0.28], legs: [[0.99, -0.16, -0.03], [-0.89, 1.63, -0.44]], arms: [[-0.79, 0.51, -0.12], [0.66, 0.20, -0.72]], weight: [-0.01, 0.00, -0.18] },
];

impl Key {
    /// How long the key of a `stage` takes.
    pub fn beats(stage: usize) -> f32 {
        BEATS[stage]
    }

    /// The key of a `stage`, on ground whose gradient is `ahead` forward and `aside` toward the
    /// leading side.
    pub fn on_slope(stage: usize, ahead: f32, aside: f32) -> Self {
        let Some(row) = stage.checked_sub(ROLLS) else { return KEYS[stage] };
        KEYS[stage]
            .plus(&UPHILL[row], ahead.max(0.0))
            .plus(&DOWNHILL[row], (-ahead).max(0.0))
            .plus(&BANKED[row], aside)
    }

    /// This key plus each of the [`CORRECTIONS`], scaled by its error.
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
