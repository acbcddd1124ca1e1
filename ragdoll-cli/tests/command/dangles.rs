//! Where real characters' hands, feet and capes come to rest.

use crate::balance::rig;
use glam::{Mat4, Vec3, vec3};
use ragdoll_core::{DangleKind, Floor, RagdollSet, Rig, STEP, Seed};

/// The heights at which the outlines of the dangles of a `kind` end, after a fall from this `seed`.
fn heights(rig: &Rig, kind: DangleKind, seed: &Seed<'_>) -> Vec<f32> {
    let mut set = RagdollSet::default();
    let body = set.create(rig).unwrap();
    set.seed(body, seed).unwrap();
    let bones = |set: &RagdollSet| {
        let mut bones = vec![Mat4::NAN; rig.bone_count()];
        set.read_bones(body, &mut bones).unwrap();
        bones
    };
    let before = bones(&set);
    (0..480).for_each(|_| _ = set.step(STEP, &Floor(0.0)).unwrap());
    let (after, dangles) = (bones(&set), &rig.desc().skeleton.as_ref().unwrap().dangles);
    let points = dangles.iter().filter(|it| it.kind == kind).flat_map(|it| &it.points);
    points
        .map(|&(bone, at)| (after[bone] * before[bone].inverse()).transform_point3(at).y)
        .collect()
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn no_hand_or_foot_ends_a_centimetre_in_the_floor() {
    for (name, height) in [
        ("m2m_male.glb", 1.8),
        ("quat_man_mixamo.glb", 1.8),
        ("biped_rocketbox.glb", 1.8),
        ("vroid_testkun.glb", 1.8),
        ("kaykit_knight.glb", 1.8),
        ("more/quat_demon.gltf", 1.9),
        ("more/quat_mech_george.glb", 3.0),
    ] {
        let rig = rig(name, height);
        for number in 0..8_u8 {
            let (x, z) = (0.9 * f32::from(number)).sin_cos();
            let seed = Seed::default().with_velocity(vec3(x, 0.5, z)).with_spin(vec3(z, 0.0, -x));
            let all = heights(&rig, DangleKind::Extremity, &seed);
            let lowest = all.into_iter().reduce(f32::min).unwrap();
            assert!(lowest > -0.01, "{name}, fall {number}: {lowest}");
        }
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_cape_stays_under_a_wearer_who_falls_on_it() {
    let rig = rig("kaykit_knight.glb", 1.8);
    for speed in [1.0, 2.0, 3.0] {
        let seed = Seed::default().with_velocity(Vec3::NEG_Z * speed);
        let highest =
            heights(&rig, DangleKind::Hanging, &seed).into_iter().reduce(f32::max).unwrap();
        assert!(highest < 0.75, "at {speed} m/s: {highest}");
    }
}
