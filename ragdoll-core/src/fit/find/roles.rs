//! The roles that each kind of body has.

use crate::skeleton::BodyKind;

/// The kinds that have roles to fill.
pub(super) const PRESETS: [BodyKind; 2] = [BodyKind::Humanoid, BodyKind::Quadruped];

/// A humanoid's [`limbs`].
pub(in crate::fit) const HUMAN_LIMBS: [[&str; 3]; 4] = [
    ["upper_arm_l", "forearm_l", "hand_l"],
    ["upper_arm_r", "forearm_r", "hand_r"],
    ["thigh_l", "calf_l", "foot_l"],
    ["thigh_r", "calf_r", "foot_r"],
];

/// The three pieces of each limb: fore left, fore right, hind left, hind right.
pub(super) fn limbs(kind: BodyKind) -> &'static [[&'static str; 3]] {
    match kind {
        BodyKind::Humanoid => &HUMAN_LIMBS,
        BodyKind::Quadruped => &[
            ["upper_leg_fl", "lower_leg_fl", "foot_fl"],
            ["upper_leg_fr", "lower_leg_fr", "foot_fr"],
            ["upper_leg_bl", "lower_leg_bl", "foot_bl"],
            ["upper_leg_br", "lower_leg_br", "foot_br"],
        ],
        BodyKind::Creature => &[],
    }
}

/// The roles that may share one bone.
pub(super) const TRUNK: [&str; 3] = ["pelvis", "spine", "chest"];

/// Every role of a kind, in the order that they are reported in.
pub(super) fn all(kind: BodyKind) -> impl Iterator<Item = &'static str> {
    let tail = (kind != BodyKind::Humanoid).then_some("tail");
    TRUNK
        .into_iter()
        .chain(["neck", "head"])
        .chain(limbs(kind).iter().flatten().copied())
        .chain(tail)
}

/// The roles that a kind requires.
pub(super) fn needed(kind: BodyKind) -> impl Iterator<Item = &'static str> {
    let pieces = if kind == BodyKind::Quadruped { 2 } else { 1 };
    let trunk = ["pelvis", "chest", "head"].into_iter().filter(move |_| kind != BodyKind::Creature);
    trunk.chain(limbs(kind).iter().flat_map(move |limb| limb[..pieces].iter().copied()))
}
