//! Made-up characters with as many bones as real ones have.

use glam::{Vec3, vec3};
use ragdoll_core::{BodyKind, Bone, Fit, RagdollDesc, Result, Rig, Skeleton, Transform};

/// Name, parent and offset from it, in a T-pose 1.8 m tall.
type Row = (&'static str, &'static str, Vec3);

const TRUNK: [Row; 8] = [
    ("root", "", Vec3::ZERO),
    ("pelvis", "root", vec3(0.0, 0.96, 0.0)),
    ("spine_01", "pelvis", vec3(0.0, 0.08, 0.0)),
    ("spine_02", "spine_01", vec3(0.0, 0.11, 0.01)),
    ("spine_03", "spine_02", vec3(0.0, 0.15, -0.01)),
    ("neck_01", "spine_03", vec3(0.0, 0.2, -0.02)),
    ("head", "neck_01", vec3(0.0, 0.1, 0.02)),
    ("head_end", "head", vec3(0.0, 0.2, 0.0)),
];
const ARM: [Row; 4] = [
    ("clavicle", "spine_03", vec3(0.03, 0.15, 0.02)),
    ("upperarm", "clavicle", vec3(0.16, 0.0, -0.04)),
    ("lowerarm", "upperarm", vec3(0.29, 0.0, -0.01)),
    ("hand", "lowerarm", vec3(0.26, 0.0, 0.01)),
];
const LEG: [Row; 5] = [
    ("thigh", "pelvis", vec3(0.1, -0.03, 0.0)),
    ("calf", "thigh", vec3(0.0, -0.42, 0.01)),
    ("foot", "calf", vec3(0.0, -0.42, -0.03)),
    ("ball", "foot", vec3(0.0, -0.07, 0.14)),
    ("ball_end", "ball", vec3(0.0, 0.0, 0.07)),
];
const FINGERS: [&str; 5] = ["pinky", "ring", "middle", "index", "thumb"];

/// The lengths of the trunk, the arms and the legs, as shares of those above.
const BUILDS: [[f32; 3]; 8] = [
    [1.0, 1.0, 1.0],
    [0.92, 0.88, 0.9],
    [1.1, 1.1, 1.12],
    [1.15, 1.0, 0.8],
    [0.85, 1.0, 1.15],
    [1.05, 1.3, 0.85],
    [0.72, 0.62, 0.6],
    [1.3, 1.25, 1.2],
];

/// Eight humanoids, fitted to skeletons of different builds. Each has 66 bones, with Unreal's names.
pub fn people() -> Result<Vec<Rig>> {
    descs().map(|desc| Rig::new(&desc?)).collect()
}

/// The same, with hands and feet that do not swing.
pub fn rigid_people() -> Result<Vec<Rig>> {
    let rigid = |mut desc: RagdollDesc| {
        desc.skeleton.iter_mut().for_each(|binding| binding.dangles.clear());
        Rig::new(&desc)
    };
    descs().map(|desc| rigid(desc?)).collect()
}

fn descs() -> impl Iterator<Item = Result<RagdollDesc>> {
    BUILDS.into_iter().map(|build| Fit::new(&person(build)).with_kind(BodyKind::Humanoid).desc())
}

fn person([trunk, arms, legs]: [f32; 3]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    let mut add = |name: &str, parent: &str, side: &str, translation: Vec3| {
        let parent = skeleton.find_bone(&format!("{parent}{side}")).or(skeleton.find_bone(parent));
        let rest = Transform { translation, ..Transform::IDENTITY };
        skeleton.bones.push(Bone::new(format!("{name}{side}"), parent, rest));
    };
    for (name, parent, offset) in TRUNK {
        add(name, parent, "", offset * if name == "pelvis" { legs } else { trunk });
    }
    for (side, mirror) in [("_l", Vec3::ONE), ("_r", vec3(-1.0, 1.0, 1.0))] {
        for (rows, length) in [(&ARM[..], arms), (&LEG[..], legs)] {
            rows.iter().for_each(|row| add(row.0, row.1, side, row.2 * mirror * length));
        }
        for (index, finger) in FINGERS.into_iter().enumerate() {
            let (mut parent, mut offset) =
                ("hand".to_owned(), vec3(0.08, 0.0, 0.02 * index as f32 - 0.04));
            for joint in 1..=4 {
                let name = format!("{finger}_0{joint}");
                add(&name, &parent, side, offset * mirror * arms);
                (parent, offset) = (name, Vec3::X * 0.03);
            }
        }
    }
    skeleton
}

#[test]
fn people_of_every_build_have_66_bones_and_fall_together() {
    use crate::workload::{Engine, Run, Scene};
    use ragdoll_core::Settings;

    let rigs = people().unwrap();
    assert_eq!(rigs.iter().map(Rig::bone_count).collect::<Vec<_>>(), [66; 8]);
    let mut run = Run::mixed(&Scene::flat(8), &rigs, &Settings::default()).unwrap();
    (0..300).for_each(|_| run.step());
    assert_eq!(run.matrices().len(), rigs.iter().map(Rig::part_count).sum::<usize>());
    assert!(run.matrices().iter().all(|part| (0.0..0.7).contains(&part.w_axis.y)));
}
