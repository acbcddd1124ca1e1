//! A made-up person with Unreal's bone names, which can be modelled in any convention.

use ragdoll_core::glam::{Mat4, Quat, Vec3, vec3};
use ragdoll_core::{Bone, Skeleton, SkinVertex, Transform};

/// Name, parent and origin of each bone in a T-pose, 1.8 m tall, facing +Z. `*` is either side.
const BONES: &[(&str, &str, [f32; 3])] = &[
    ("root", "", [0.0, 0.0, 0.0]),
    ("pelvis", "root", [0.0, 0.96, 0.0]),
    ("spine_01", "pelvis", [0.0, 1.04, 0.0]),
    ("spine_02", "spine_01", [0.0, 1.15, 0.01]),
    ("spine_03", "spine_02", [0.0, 1.3, 0.0]),
    ("neck_01", "spine_03", [0.0, 1.5, -0.02]),
    ("head", "neck_01", [0.0, 1.6, 0.0]),
    ("clavicle_*", "spine_03", [0.03, 1.45, 0.02]),
    ("upperarm_*", "clavicle_*", [0.19, 1.45, -0.02]),
    ("upperarm_twist_01_*", "upperarm_*", [0.25, 1.45, -0.02]),
    // The elbow sags a little, which a hinge axis must not be taken from.
    ("lowerarm_*", "upperarm_*", [0.48, 1.445, -0.02]),
    ("lowerarm_twist_01_*", "lowerarm_*", [0.62, 1.448, -0.02]),
    ("hand_*", "lowerarm_*", [0.74, 1.45, -0.02]),
    ("index_01_*", "hand_*", [0.83, 1.45, 0.0]),
    ("index_02_*", "index_01_*", [0.87, 1.45, 0.0]),
    ("thigh_*", "pelvis", [0.1, 0.93, 0.0]),
    ("thigh_twist_01_*", "thigh_*", [0.1, 0.75, 0.0]),
    ("calf_*", "thigh_*", [0.1, 0.51, 0.01]),
    ("foot_*", "calf_*", [0.1, 0.09, -0.02]),
    ("ball_*", "foot_*", [0.1, 0.02, 0.12]),
    ("weapon", "hand_r", [-0.8, 1.43, 0.0]),
    ("ik_foot_root", "root", [0.0, 0.0, 0.0]),
    ("ik_foot_*", "ik_foot_root", [0.1, 0.09, -0.02]),
    ("ik_hand_gun", "root", [-0.74, 1.45, -0.02]),
];

/// The skin as eggs: the bone, the egg's centre and its radii.
const FLESH: &[(&str, [f32; 3], [f32; 3])] = &[
    ("pelvis", [0.0, 0.97, 0.0], [0.17, 0.12, 0.12]),
    ("spine_01", [0.0, 1.09, 0.0], [0.14, 0.08, 0.1]),
    ("spine_02", [0.0, 1.22, 0.0], [0.15, 0.12, 0.11]),
    ("spine_03", [0.0, 1.38, 0.0], [0.18, 0.13, 0.12]),
    ("neck_01", [0.0, 1.54, -0.01], [0.05, 0.06, 0.05]),
    ("head", [0.0, 1.68, 0.01], [0.08, 0.12, 0.1]),
    ("upperarm_twist_01_*", [0.33, 1.45, -0.02], [0.17, 0.05, 0.05]),
    ("lowerarm_*", [0.61, 1.45, -0.02], [0.15, 0.04, 0.04]),
    ("hand_*", [0.83, 1.45, -0.02], [0.1, 0.02, 0.05]),
    ("thigh_*", [0.1, 0.72, 0.0], [0.08, 0.24, 0.08]),
    ("calf_*", [0.1, 0.3, -0.01], [0.055, 0.23, 0.055]),
    ("foot_*", [0.1, 0.04, 0.05], [0.05, 0.04, 0.14]),
];

pub const HEIGHT: f32 = 1.8;

#[derive(Clone, Debug)]
pub struct Character {
    pub skeleton: Skeleton,
    pub skin: Vec<SkinVertex>,
}

impl Character {
    /// In metres, facing +Z, with every bone's axes those of the model.
    pub fn new() -> Self {
        Self::with_bone_axes(Quat::IDENTITY)
    }

    pub fn with_bone_axes(axes: Quat) -> Self {
        let mut skeleton = Skeleton::default();
        let mut origins = vec![];
        for &(name, parent, origin) in BONES {
            for (side, mirror) in sides(name) {
                let origin = Vec3::from(origin) * mirror;
                let parent = skeleton.find_bone(&parent.replace('*', side));
                let rest = parent.map_or(Transform::IDENTITY, |parent| {
                    let outer = if parent == 0 { Quat::IDENTITY } else { axes.inverse() };
                    let translation = outer * (origin - origins[parent]);
                    Transform { translation, rotation: outer * axes, ..Transform::IDENTITY }
                });
                origins.push(origin);
                skeleton.bones.push(Bone::new(name.replace('*', side), parent, rest));
            }
        }
        let mut character = Self { skeleton, skin: vec![] };
        for &(bone, centre, radii) in FLESH {
            for (side, mirror) in sides(bone) {
                character.add_egg(
                    &bone.replace('*', side),
                    Vec3::from(centre) * mirror,
                    radii.into(),
                );
            }
        }
        character
    }

    pub fn add_egg(&mut self, bone: &str, centre: Vec3, radii: Vec3) {
        let bones = [self.bone(bone) as u32, 0, 0, 0];
        for (ring, around) in (0..=8).flat_map(|ring| (0..12).map(move |around| (ring, around))) {
            let turn = Quat::from_rotation_y((around as f32 * 30.0).to_radians())
                * Quat::from_rotation_x((ring as f32 * 22.5).to_radians());
            let position = centre + turn * Vec3::Y * radii;
            self.skin.push(SkinVertex::new(position, bones, [1.0, 0.0, 0.0, 0.0]));
        }
    }

    /// The same person, moved as a whole by the root bone.
    pub fn under(mut self, root: Transform) -> Self {
        self.skeleton.bones[0].rest = root;
        for vertex in &mut self.skin {
            vertex.position = matrix(root).transform_point3(vertex.position);
        }
        self
    }

    /// The same person, with its bones listed children first.
    pub fn reversed(mut self) -> Self {
        let last = self.skeleton.bones.len() - 1;
        self.skeleton.bones.reverse();
        self.skeleton.bones.iter_mut().for_each(|it| it.parent = it.parent.map(|at| last - at));
        self.skin.iter_mut().for_each(|it| it.bones = it.bones.map(|at| last as u32 - at));
        self
    }

    pub fn bone(&self, name: &str) -> usize {
        self.skeleton.find_bone(name).unwrap_or_else(|| panic!("no bone is named {name}"))
    }

    pub fn bone_mut(&mut self, name: &str) -> &mut Bone {
        let bone = self.bone(name);
        &mut self.skeleton.bones[bone]
    }

    /// The rest pose with some bones turned about their own axes, by rotation vectors in degrees.
    pub fn posed(&self, turns: &[(&str, [f32; 3])]) -> Vec<Transform> {
        let mut pose = self.skeleton.rest_pose();
        for &(name, degrees) in turns {
            for (side, mirror) in sides(name) {
                let turn = Vec3::from(degrees.map(f32::to_radians)) * mirror * mirror.x;
                pose[self.bone(&name.replace('*', side))].rotation *= Quat::from_scaled_axis(turn);
            }
        }
        pose
    }

    /// Crouched, with a curled spine, shrugged clavicles, twisted forearms and curled fingers.
    pub fn crouch(&self) -> Vec<Transform> {
        let mut pose = self.posed(&[
            ("spine_01", [14.0, 4.0, 0.0]),
            ("spine_02", [6.0, 5.0, 3.0]),
            ("spine_03", [15.0, 5.0, 0.0]),
            ("neck_01", [-10.0, 10.0, 0.0]),
            ("head", [-20.0, 20.0, 5.0]),
            ("clavicle_*", [0.0, -10.0, 20.0]),
            ("upperarm_*", [0.0, -20.0, -60.0]),
            ("lowerarm_*", [0.0, -70.0, 15.0]),
            ("lowerarm_*", [70.0, 0.0, 0.0]),
            ("lowerarm_twist_01_*", [25.0, 0.0, 0.0]),
            ("hand_*", [10.0, 0.0, -30.0]),
            ("index_01_*", [0.0, 0.0, -50.0]),
            ("index_02_*", [0.0, 0.0, -60.0]),
            ("weapon", [30.0, 40.0, 0.0]),
            ("thigh_*", [-70.0, 0.0, 10.0]),
            ("calf_*", [100.0, 0.0, 4.0]),
            ("foot_*", [-30.0, 0.0, 0.0]),
        ]);
        pose[self.bone("pelvis")].translation.y -= 0.3;
        pose
    }

    /// Every bone's matrix in the skeleton's space.
    pub fn matrices(&self, pose: &[Transform]) -> Vec<Mat4> {
        let lineage =
            |bone| std::iter::successors(Some(bone), |&at: &usize| self.skeleton.bones[at].parent);
        let place = |bone| lineage(bone).fold(Mat4::IDENTITY, |inner, at| matrix(pose[at]) * inner);
        (0..pose.len()).map(place).collect()
    }

    /// A bone's matrix relative to its parent's.
    pub fn local(&self, bones: &[Mat4], name: &str) -> Mat4 {
        let bone = self.bone(name);
        bones[self.skeleton.bones[bone].parent.unwrap()].inverse() * bones[bone]
    }

    /// Where the skin is when the bones have these matrices.
    pub fn skinned(&self, bones: &[Mat4]) -> Vec<Vec3> {
        let rest = self.matrices(&self.skeleton.rest_pose());
        let moves: Vec<Mat4> =
            bones.iter().zip(rest).map(|(now, rest)| *now * rest.inverse()).collect();
        self.skin
            .iter()
            .map(|it| moves[it.bones[0] as usize].transform_point3(it.position))
            .collect()
    }
}

pub fn matrix(Transform { translation, rotation, scale }: Transform) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

/// The same person as different tools export it, with the metres per unit of each.
pub fn conventions() -> Vec<(&'static str, Character, f32)> {
    let quarter = std::f32::consts::FRAC_PI_2;
    let turned = |rotation| Character::new().under(Transform { rotation, ..Transform::IDENTITY });
    let scaled = |scale| Character::new().under(Transform { scale, ..Transform::IDENTITY });
    let mut shrunk = Character::new();
    shrunk.skeleton.bones.iter_mut().for_each(|bone| bone.rest.translation *= 100.0);
    shrunk.skeleton.bones[0].rest.scale = Vec3::splat(0.01);
    let moved = Transform { translation: vec3(2.0, -1.0, 3.0), ..Transform::IDENTITY };
    vec![
        ("plain", Character::new(), 1.0),
        ("facing -Z", turned(Quat::from_rotation_y(2.0 * quarter)), 1.0),
        ("facing askew", turned(Quat::from_rotation_y(0.7)), 1.0),
        ("Z up", turned(Quat::from_rotation_x(quarter)), 1.0),
        ("off the origin", Character::new().under(moved), 1.0),
        ("centimetres", scaled(Vec3::splat(100.0)), 0.01),
        ("centimetres under a 0.01 root", shrunk, 1.0),
        ("mirrored", scaled(vec3(-1.0, 1.0, 1.0)), 1.0),
        (
            "odd bone axes",
            Character::with_bone_axes(Quat::from_scaled_axis(vec3(1.0, 2.0, -0.5))),
            1.0,
        ),
        ("children first", Character::new().reversed(), 1.0),
    ]
}

fn sides(name: &str) -> impl Iterator<Item = (&'static str, Vec3)> {
    [("l", Vec3::ONE), ("r", vec3(-1.0, 1.0, 1.0))]
        .into_iter()
        .take(1 + name.contains('*') as usize)
}
