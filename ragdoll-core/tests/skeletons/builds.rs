//! The made-up person, rebuilt in the ways that real rigs differ.

use crate::character::{Character, matrix};
use ragdoll_core::glam::{Mat4, Quat, Vec3, vec3};
use ragdoll_core::{Bone, SkinVertex, Transform};

const SIDES: [&str; 2] = ["l", "r"];

/// Each build, with the number of parts that it should get.
pub fn builds() -> Vec<(&'static str, Character, usize)> {
    vec![
        ("one-piece limbs", one_piece_limbs(), 7),
        ("one-piece trunk", Character::new().without(&["spine_"]), 10),
        (
            "no hands or feet",
            Character::new().without(&["hand", "index", "foot", "ball", "weapon"]),
            11,
        ),
        ("block head", block_head(), 11),
        ("biped", biped(), 11),
        ("split limbs", split_limbs(), 11),
        ("IK feet", ik_feet(), 11),
        ("mid-run", mid_run(), 11),
        ("mirrored bones", mirrored_bones(), 11),
        ("long thumbs", long_thumbs(), 11),
    ]
}

pub fn one_piece_limbs() -> Character {
    let below = ["lowerarm", "hand", "index", "weapon", "calf", "foot", "ball", "twist"];
    Character::new().without(&below)
}

/// A cube 60 cm wide, straight on the chest.
pub fn block_head() -> Character {
    let mut character = Character::new().without(&["neck"]);
    let bones = [character.bone("head") as u32; 4];
    for corner in 0..8 {
        let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        character.skin.push(SkinVertex::new(Vec3::Y * 1.87 + signs * 0.3, bones, [0.25; 4]));
    }
    character.skin.retain(|it| it.bones[0] != bones[0] || it.weights[0] < 1.0);
    character
}

/// Thighs hang from the spine, and clavicles from the neck.
pub fn biped() -> Character {
    let mut character = Character::new();
    for side in SIDES {
        character.hang(&format!("thigh_{side}"), "spine_01");
        character.hang(&format!("clavicle_{side}"), "neck_01");
    }
    character
}

fn split_limbs() -> Character {
    let mut character = Character::new();
    for side in SIDES {
        for (below, half) in [("lowerarm", "upperarm"), ("hand", "lowerarm"), ("calf", "thigh")] {
            character.hang(&format!("{below}_{side}"), &format!("{half}_twist_01_{side}"));
        }
    }
    character
}

/// The feet, with their skin, hang from the root.
pub fn ik_feet() -> Character {
    let mut character = Character::new().without(&["ik_"]);
    SIDES.iter().for_each(|side| character.hang(&format!("foot_{side}"), "root"));
    character
}

/// The rest pose leans forward from the pelvis, with one foot kicked up behind.
pub fn mid_run() -> Character {
    let mut character = Character::new().without(&["ik_"]);
    let pose = character.posed(&[
        ("pelvis", [25.0, 0.0, 0.0]),
        ("upperarm_*", [0.0, 0.0, -70.0]),
        ("lowerarm_*", [0.0, -80.0, 0.0]),
        ("thigh_l", [-65.0, 0.0, 0.0]),
        ("calf_l", [40.0, 0.0, 0.0]),
        ("thigh_r", [10.0, 0.0, 0.0]),
        ("calf_r", [80.0, 0.0, 0.0]),
    ]);
    let skin = character.skinned(&character.matrices(&pose));
    character.skin.iter_mut().zip(skin).for_each(|(vertex, at)| vertex.position = at);
    character.skeleton.bones.iter_mut().zip(pose).for_each(|(bone, rest)| bone.rest = rest);
    character
}

/// The bones of the right side are those of the left, with a scale of -1.
pub fn mirrored_bones() -> Character {
    let mirror = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    Character::new()
        .reframed(|bone, _| if bone.name.ends_with("_r") { mirror } else { Mat4::IDENTITY })
}

/// Each bone has this axis toward its first child.
pub fn bones_along(axis: Vec3) -> Character {
    Character::new().reframed(|_, way| Mat4::from_quat(Quat::from_rotation_arc(axis, way)))
}

fn long_thumbs() -> Character {
    let mut character = Character::new();
    for (hand, x) in [("hand_l", 0.78), ("hand_r", -0.78)] {
        character.add_egg(hand, vec3(x, 1.45, 0.07), vec3(0.015, 0.015, 0.08));
    }
    character
}

impl Character {
    /// Gives a bone another parent, and leaves it where it is.
    pub fn hang(&mut self, name: &str, parent: &str) {
        let (rest, parent) = (self.matrices(&self.skeleton.rest_pose()), self.bone(parent));
        let local = transform(rest[parent].inverse() * rest[self.bone(name)]);
        *self.bone_mut(name) = Bone::new(name, Some(parent), local);
    }

    /// Without the bones whose names hold any of `words`. Their parents take their skin and children.
    pub fn without(mut self, words: &[&str]) -> Self {
        let is_unwanted = |bone: &Bone| words.iter().any(|word| bone.name.contains(word));
        while let Some(gone) = self.skeleton.bones.iter().position(is_unwanted) {
            let Bone { parent, rest, .. } = self.skeleton.bones.remove(gone);
            let renumber =
                |at| if at == gone { parent.unwrap() } else { at - usize::from(at > gone) };
            for bone in &mut self.skeleton.bones {
                if bone.parent == Some(gone) {
                    bone.rest = transform(matrix(rest) * matrix(bone.rest));
                }
                bone.parent = bone.parent.map(renumber);
            }
            for vertex in &mut self.skin {
                vertex.bones = vertex.bones.map(|at| renumber(at as usize) as u32);
            }
        }
        self
    }

    /// The same body with other axes for each bone, given it and the way to its first child.
    fn reframed(mut self, axes: impl Fn(&Bone, Vec3) -> Mat4) -> Self {
        let bones = &mut self.skeleton.bones;
        let way = |at| {
            let child = bones.iter().find(|bone| bone.parent == Some(at));
            child.map_or(Vec3::Y, |child| child.rest.translation.normalize_or(Vec3::Y))
        };
        let changes: Vec<Mat4> = (0..bones.len()).map(|at| axes(&bones[at], way(at))).collect();
        for (bone, &change) in bones.iter_mut().zip(&changes) {
            let outer = bone.parent.map_or(Mat4::IDENTITY, |parent| changes[parent].inverse());
            bone.rest = transform(outer * matrix(bone.rest) * change);
        }
        self
    }
}

fn transform(matrix: Mat4) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Transform { translation, rotation, scale }
}
