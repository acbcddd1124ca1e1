//! Made-up animals in metres, facing +Z.

use crate::character::Character;
use crate::stage::Stage;
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Bone, RagdollDesc, Seed, Skeleton, State, Transform};

/// A bone's name, its parent's, its origin, and where its skin ends and its radius, or 0 for none.
/// A name that ends in `.*` is a bone on either side.
pub type Row<'a> = (&'a str, &'a str, [f32; 3], [f32; 3], f32);

pub fn animal(rows: &[Row<'_>]) -> Character {
    let mut animal = Character { skeleton: Skeleton::default(), skin: vec![] };
    let mut origins: Vec<Vec3> = vec![];
    for &(name, parent, from, to, radius) in rows {
        for (side, x) in [("L", 1.0), ("R", -1.0)].into_iter().take(1 + name.matches('*').count()) {
            let [from, to] = [from, to].map(|at| Vec3::from(at) * vec3(x, 1.0, 1.0));
            let name = name.replace('*', side);
            let parent = animal.skeleton.find_bone(&parent.replace('*', side));
            let translation = from - parent.map_or(Vec3::ZERO, |parent| origins[parent]);
            let rest = Transform { translation, ..Transform::IDENTITY };
            animal.skeleton.bones.push(Bone::new(&name, parent, rest));
            origins.push(from);
            for along in [0.1, 0.5, 0.9].into_iter().filter(|_| radius > 0.0) {
                animal.add_egg(&name, from.lerp(to, along), Vec3::splat(radius));
            }
        }
    }
    animal
}

/// With a chain for its spine, and hooves at the ends of its legs.
pub fn pony() -> Character {
    animal(&[
        ("Root", "", [0.0; 3], [0.0; 3], 0.0),
        ("Pelvis", "Root", [0.0, 1.2, -0.55], [0.0, 1.2, -0.3], 0.27),
        ("Spine1", "Pelvis", [0.0, 1.2, -0.3], [0.0, 1.2, 0.0], 0.27),
        ("Spine2", "Spine1", [0.0, 1.2, 0.0], [0.0, 1.2, 0.3], 0.28),
        ("Chest", "Spine2", [0.0, 1.2, 0.3], [0.0, 1.2, 0.55], 0.28),
        ("Neck1", "Chest", [0.0, 1.35, 0.65], [0.0, 1.55, 0.85], 0.14),
        ("Neck2", "Neck1", [0.0, 1.55, 0.85], [0.0, 1.75, 1.0], 0.12),
        ("Head", "Neck2", [0.0, 1.75, 1.0], [0.0, 1.55, 1.4], 0.1),
        ("Tail1", "Pelvis", [0.0, 1.35, -0.8], [0.0, 1.2, -1.0], 0.04),
        ("Tail2", "Tail1", [0.0, 1.2, -1.0], [0.0, 0.95, -1.1], 0.05),
        ("Tail3", "Tail2", [0.0, 0.95, -1.1], [0.0, 0.7, -1.1], 0.04),
        ("FrontUpLeg.*", "Chest", [0.17, 1.0, 0.5], [0.17, 0.52, 0.52], 0.08),
        ("FrontLowLeg.*", "FrontUpLeg.*", [0.17, 0.52, 0.52], [0.17, 0.1, 0.5], 0.045),
        ("FrontFoot.*", "FrontLowLeg.*", [0.17, 0.06, 0.5], [0.17, 0.06, 0.56], 0.06),
        ("BackUpLeg.*", "Pelvis", [0.17, 1.05, -0.52], [0.17, 0.55, -0.66], 0.1),
        ("BackLowLeg.*", "BackUpLeg.*", [0.17, 0.55, -0.66], [0.17, 0.1, -0.6], 0.045),
        ("BackFoot.*", "BackLowLeg.*", [0.17, 0.06, -0.6], [0.17, 0.06, -0.54], 0.06),
    ])
}

/// Wide, with everything hung from one bone, and skinned IK hooves under the root.
pub fn cow() -> Character {
    animal(&[
        ("Root", "", [0.0; 3], [0.0; 3], 0.0),
        ("Body", "Root", [0.0, 0.75, 0.0], [0.0; 3], 0.0),
        ("Back", "Body", [0.0, 1.0, -0.65], [0.0, 1.0, -0.45], 0.35),
        ("Hips", "Body", [0.0, 1.0, -0.4], [0.0, 1.0, -0.05], 0.38),
        ("Torso", "Hips", [0.0, 1.0, 0.0], [0.0, 1.0, 0.4], 0.38),
        ("Shoulders", "Body", [0.0, 1.0, 0.45], [0.0, 1.0, 0.6], 0.35),
        ("Neck", "Shoulders", [0.0, 1.15, 0.8], [0.0, 1.25, 1.05], 0.18),
        ("Head", "Neck", [0.0, 1.25, 1.05], [0.0, 1.1, 1.4], 0.16),
        ("Tail1", "Back", [0.0, 1.2, -0.95], [0.0, 0.9, -1.1], 0.03),
        ("Tail2", "Tail1", [0.0, 0.9, -1.1], [0.0, 0.6, -1.1], 0.03),
        ("FrontUpLeg.*", "Body", [0.27, 0.8, 0.55], [0.27, 0.42, 0.58], 0.09),
        ("FrontLowLeg.*", "FrontUpLeg.*", [0.27, 0.42, 0.58], [0.27, 0.1, 0.55], 0.06),
        ("FrontLowLeg_end.*", "FrontLowLeg.*", [0.27, 0.06, 0.55], [0.0; 3], 0.0),
        ("FrontFoot.*", "Root", [0.27, 0.06, 0.55], [0.27, 0.06, 0.62], 0.06),
        ("BackUpLeg.*", "Body", [0.27, 0.8, -0.6], [0.27, 0.48, -0.72], 0.11),
        ("BackLowLeg.*", "BackUpLeg.*", [0.27, 0.48, -0.72], [0.27, 0.1, -0.68], 0.06),
        ("BackLowLeg_end.*", "BackLowLeg.*", [0.27, 0.06, -0.68], [0.0; 3], 0.0),
        ("BackFoot.*", "Root", [0.27, 0.06, -0.68], [0.27, 0.06, -0.61], 0.06),
    ])
}

/// With a stifle and a hock in each hind leg, and names that tell of neither.
pub fn dog() -> Character {
    animal(&[
        ("Pelvis", "", [0.0, 0.65, -0.3], [0.0, 0.65, 0.0], 0.13),
        ("Chest", "Pelvis", [0.0, 0.65, 0.0], [0.0, 0.65, 0.3], 0.14),
        ("Neck", "Chest", [0.0, 0.7, 0.35], [0.0, 0.82, 0.48], 0.08),
        ("Head", "Neck", [0.0, 0.82, 0.48], [0.0, 0.8, 0.7], 0.08),
        ("Tail", "Pelvis", [0.0, 0.7, -0.42], [0.0, 0.6, -0.7], 0.025),
        ("Front1.*", "Chest", [0.1, 0.58, 0.28], [0.1, 0.32, 0.27], 0.045),
        ("Front2.*", "Front1.*", [0.1, 0.32, 0.27], [0.1, 0.05, 0.28], 0.03),
        ("Front3.*", "Front2.*", [0.1, 0.03, 0.28], [0.1, 0.03, 0.34], 0.03),
        ("Back1.*", "Pelvis", [0.1, 0.62, -0.3], [0.1, 0.35, -0.18], 0.055),
        ("Back2.*", "Back1.*", [0.1, 0.35, -0.18], [0.1, 0.2, -0.3], 0.035),
        ("Back3.*", "Back2.*", [0.1, 0.2, -0.3], [0.1, 0.05, -0.26], 0.03),
        ("Back4.*", "Back3.*", [0.1, 0.03, -0.26], [0.1, 0.03, -0.2], 0.03),
    ])
}

/// Shoved any way, it settles with its lowest skin within 3% of its height from the floor.
#[track_caller]
pub fn assert_lies_on_the_floor(animal: &Character, desc: &RagdollDesc) {
    let rest = animal.skeleton.rest_pose();
    let height = animal.skin.iter().map(|vertex| vertex.position.y).fold(0.0, f32::max);
    for shove in [vec3(3.0, 1.0, 0.0), vec3(-1.0, 2.0, 3.0), vec3(1.0, 0.0, -3.0)] {
        let mut stage = Stage::new(desc);
        let seed = Seed::from_pose(&rest).standing_at(DVec3::ZERO, Quat::IDENTITY);
        stage.seed(seed.with_velocity(shove));
        stage.run(600);
        assert_eq!(stage.ragdolls.state(stage.body).unwrap(), State::Settled, "{shove}");
        let lowest = animal.skinned(&stage.bones()).iter().map(|at| at.y).fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 0.03 * height, "shoved by {shove}, its skin is at {lowest} m");
    }
}
