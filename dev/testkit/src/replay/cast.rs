//! The characters: made-up skeletons of every kind, and the rigs that are fitted to them.

use crate::replay::dice::{Dice, about};
use glam::{DQuat, DVec3, Vec3, dvec2, dvec3};
use ragdoll_core::{
    Bone, Fit, FlatBone, FlatPose, FlatSpace, RagdollDesc, Result, Rig, Skeleton, SkinVertex,
    Transform,
};
use std::sync::LazyLock;

/// A bone's name, its parent's, its origin and the radius of the skin around it, in metres. A name with
/// a `*` is a bone on either side.
type Row = (&'static str, &'static str, [f64; 3], f32);

const PERSON: &[Row] = &[
    ("Hips", "", [0.0, 0.95, 0.0], 0.14),
    ("Spine", "Hips", [0.0, 1.07, 0.01], 0.13),
    ("Spine1", "Spine", [0.0, 1.2, 0.0], 0.14),
    ("Spine2", "Spine1", [0.0, 1.34, -0.01], 0.15),
    ("Neck", "Spine2", [0.0, 1.5, -0.02], 0.05),
    ("Head", "Neck", [0.0, 1.6, 0.0], 0.1),
    ("HeadTop_End", "Head", [0.0, 1.78, 0.02], 0.0),
    ("*Shoulder", "Spine2", [0.05, 1.44, 0.0], 0.05),
    ("*Arm", "*Shoulder", [0.18, 1.43, -0.02], 0.05),
    ("*ForeArm", "*Arm", [0.39, 1.24, -0.04], 0.04),
    ("*Hand", "*ForeArm", [0.57, 1.07, 0.02], 0.035),
    ("*HandIndex1", "*Hand", [0.63, 1.0, 0.05], 0.01),
    ("Sword", "RightHand", [-0.62, 1.0, 0.4], 0.04),
    ("Braid", "Head", [0.0, 1.62, -0.16], 0.07),
    ("*UpLeg", "Hips", [0.1, 0.9, 0.0], 0.08),
    ("*Leg", "*UpLeg", [0.12, 0.5, 0.02], 0.055),
    ("*Foot", "*Leg", [0.13, 0.09, -0.02], 0.045),
    ("*ToeBase", "*Foot", [0.14, 0.03, 0.12], 0.03),
];

const DOG: &[Row] = &[
    ("Pelvis", "", [0.0, 0.6, -0.3], 0.13),
    ("Spine", "Pelvis", [0.0, 0.61, -0.05], 0.13),
    ("Chest", "Spine", [0.0, 0.6, 0.2], 0.15),
    ("Neck", "Chest", [0.0, 0.68, 0.36], 0.07),
    ("Head", "Neck", [0.0, 0.8, 0.48], 0.08),
    ("Nose", "Head", [0.0, 0.76, 0.68], 0.03),
    ("Tail1", "Pelvis", [0.0, 0.66, -0.42], 0.025),
    ("Tail2", "Tail1", [0.0, 0.62, -0.6], 0.02),
    ("*FrontUpLeg", "Chest", [0.1, 0.52, 0.26], 0.045),
    ("*FrontLowLeg", "*FrontUpLeg", [0.1, 0.28, 0.24], 0.03),
    ("*FrontFoot", "*FrontLowLeg", [0.1, 0.04, 0.27], 0.03),
    ("*BackUpLeg", "Pelvis", [0.1, 0.54, -0.3], 0.06),
    ("*BackLowLeg", "*BackUpLeg", [0.1, 0.3, -0.38], 0.03),
    ("*BackFoot", "*BackLowLeg", [0.1, 0.04, -0.33], 0.03),
];

const FISH: &[Row] = &[
    ("Body", "", [0.0, 0.3, 0.2], 0.18),
    ("Jaw", "Body", [0.0, 0.3, 0.6], 0.12),
    ("*Fin", "Body", [0.15, 0.25, 0.25], 0.04),
    ("*FinTip", "*Fin", [0.5, 0.2, 0.1], 0.03),
    ("Back", "Body", [0.0, 0.32, -0.2], 0.14),
    ("Tail", "Back", [0.0, 0.3, -0.6], 0.08),
    ("TailTip", "Tail", [0.0, 0.35, -0.95], 0.05),
];

/// One cast, for every test that needs no other.
pub static CAST: LazyLock<Cast> = LazyLock::new(|| Cast::new().unwrap());

/// The rigs of a game.
pub struct Cast {
    /// The built-in figure, a person with a skin, one with none, a dog, a fish and a small person.
    pub rigs: Vec<Rig>,
    /// A 2D figure.
    pub flat: Rig,
}

impl Cast {
    /// Fits every character.
    pub fn new() -> Result<Self> {
        let fit = |rows, turn| {
            let (skeleton, skin) = model(rows, turn);
            Rig::new(&Fit::new(&skeleton).with_skin(&skin).desc()?)
        };
        let person = fit(PERSON, about(DVec3::Y, 2.0))?;
        let bare = model(PERSON, about(DVec3::X, std::f64::consts::FRAC_PI_2)).0;
        let rigs = vec![
            Rig::new(&RagdollDesc::humanoid())?,
            person.clone(),
            Rig::new(&RagdollDesc::fit(&bare)?)?,
            fit(DOG, DQuat::IDENTITY)?,
            fit(FISH, DQuat::IDENTITY)?,
            person.scaled(0.7)?,
        ];
        Ok(Self { rigs, flat: flat_figure()? })
    }

    /// Every rig.
    pub fn all(&self) -> impl Iterator<Item = &Rig> {
        self.rigs.iter().chain([&self.flat])
    }
}

/// A character that is turned as a whole, and whose bones have any axes.
fn model(rows: &[Row], turn: DQuat) -> (Skeleton, Vec<SkinVertex>) {
    let (mut skeleton, mut skin, mut dice) = (Skeleton::default(), vec![], Dice(1));
    let mut frames: Vec<(DVec3, DQuat)> = vec![];
    for &(name, parent, [x, y, z], radius) in rows {
        for (side, x) in
            [("Left", x), ("Right", -x)].into_iter().take(1 + name.matches('*').count())
        {
            let parent = skeleton.find_bone(&parent.replace('*', side));
            let (origin, axes) = (turn * dvec3(x, y, z), dice.turn(3.0));
            let (from, outer) = parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |it| frames[it]);
            let rest = Transform {
                translation: (outer.conjugate() * (origin - from)).as_vec3(),
                rotation: (outer.conjugate() * axes).as_quat(),
                scale: Vec3::ONE,
            };
            // Skin around the joint, and halfway back to the parent.
            let halfway = parent.map(|parent| (parent, from.midpoint(origin)));
            for (bone, centre) in halfway.into_iter().chain([(frames.len(), origin)]) {
                skin.extend((0..60).filter(|_| radius > 0.0).map(|_| {
                    let position = centre.as_vec3() + dice.vector(1.0).normalize() * radius;
                    SkinVertex::new(position, [bone as u32, 0, 0, 0], [1.0, 0.0, 0.0, 0.0])
                }));
            }
            skeleton.bones.push(Bone::new(name.replace('*', side), parent, rest));
            frames.push((origin, axes));
        }
    }
    (skeleton, skin)
}

fn flat_figure() -> Result<Rig> {
    let bone = |name, parent, y, angle, length, thickness| {
        FlatBone::new(name, parent, FlatPose { position: dvec2(0.0, y), angle }, length, thickness)
    };
    let bones = [
        bone("trunk", None, 0.9, 1.55, 0.6, 0.22),
        bone("head", Some(0), 1.5, 1.6, 0.25, 0.2),
        bone("arm", Some(0), 1.4, -1.2, 0.6, 0.09),
        bone("thigh", Some(0), 0.9, -1.57, 0.45, 0.14),
        bone("shin", Some(3), 0.45, -1.6, 0.45, 0.1),
    ];
    Rig::new(&RagdollDesc::from_flat_bones(&bones, FlatSpace::new(1.0, false)?)?)
}

/// A rig's rest pose with every bone turned a little. It is empty if the rig has no skeleton.
pub(crate) fn any_pose(rig: &Rig, dice: &mut Dice) -> Vec<Transform> {
    let bones = rig.desc().skeleton.iter().flat_map(|it| &it.skeleton.bones);
    let turned = |rest: Transform| Transform {
        rotation: (rest.rotation.as_dquat() * dice.turn(0.25)).as_quat(),
        ..rest
    };
    bones.map(|bone| bone.rest).map(turned).collect()
}
