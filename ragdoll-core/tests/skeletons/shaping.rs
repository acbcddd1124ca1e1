//! The capsules that a character gets.

use crate::character::{Character, HEIGHT};
use crate::stage::fit;
use ragdoll_core::glam::{Vec3, vec3};
use ragdoll_core::{BodyKind, Fit, RagdollDesc, Shape, SkinVertex};

/// Every capsule in model space.
fn capsules(desc: &RagdollDesc) -> Vec<(Vec3, Vec3, f32)> {
    let shapes = desc.parts.iter().flat_map(|part| part.shapes.iter().map(move |it| (part, it)));
    let placed = shapes.map(|(part, shape)| {
        let Shape::Capsule { from, to, radius } = *shape else { panic!("{shape:?}") };
        (part.position + part.rotation * from, part.position + part.rotation * to, radius)
    });
    placed.collect()
}

/// How far a point is outside every capsule.
fn outside(capsules: &[(Vec3, Vec3, f32)], point: Vec3) -> f32 {
    let gap = |&(from, to, radius): &(Vec3, Vec3, f32)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0))) - radius
    };
    capsules.iter().map(gap).fold(f32::MAX, f32::min)
}

/// No skin stands out by 3% of the height, and no capsule's end stands as far off the skin.
#[track_caller]
fn assert_snug(character: &Character, desc: &RagdollDesc) {
    let capsules = capsules(desc);
    assert!(capsules.len() <= 16);
    // Toes are left to the foot, which points when they meet something.
    for vertex in character.skin.iter().filter(|it| it.position.y > 0.1 || it.position.z < 0.1) {
        let out = outside(&capsules, vertex.position);
        assert!(out < 0.03 * HEIGHT, "skin at {} is {out} m out", vertex.position);
    }
    for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let skin = character.skin.iter().map(|it| it.position.dot(way)).fold(f32::MIN, f32::max);
        for &(from, to, radius) in &capsules {
            let beyond = from.dot(way).max(to.dot(way)) + radius - skin;
            assert!(beyond < 0.03 * HEIGHT, "a capsule is {beyond} m past the skin along {way}");
        }
    }
}

#[test]
fn shapes_hug_an_ordinary_person_with_or_without_the_skin() {
    let character = Character::new();
    assert_snug(&character, &fit(&character, 1.0));
    assert_snug(
        &character,
        &Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap(),
    );
}

#[test]
fn shapes_follow_a_huge_head_a_belly_and_long_shoes() {
    let mut character = Character::new();
    character.add_egg("head", vec3(0.0, 1.85, 0.0), Vec3::splat(0.3));
    character.add_egg("spine_02", vec3(0.0, 1.25, 0.06), vec3(0.22, 0.2, 0.2));
    character.add_egg("foot_l", vec3(0.1, 0.05, 0.15), vec3(0.06, 0.05, 0.25));
    assert_snug(&character, &fit(&character, 1.0));
}

#[test]
fn the_corners_of_a_blocky_pelvis_do_not_drag_its_capsule_out_sideways() {
    let mut character = Character::new();
    let bones = [character.bone("pelvis") as u32; 4];
    character.skin.retain(|vertex| vertex.bones[0] != bones[0]);
    for corner in 0..8 {
        let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let position = vec3(0.0, 0.99, 0.0) + signs * vec3(0.14, 0.17, 0.11);
        character.skin.push(SkinVertex::new(position, bones, [0.25; 4]));
    }
    let (from, to, radius) = capsules(&fit(&character, 1.0))[0];
    let beyond = from.x.abs().max(to.x.abs()) + radius - 0.14;
    assert!(beyond.abs() < 0.03 * HEIGHT, "{beyond}");
}

#[test]
fn stray_vertices_a_sword_and_a_prop_do_not_swell_the_shapes() {
    let plain = Character::new();
    let mut messy = plain.clone();
    let mut add = |bone, at| {
        messy.skin.push(SkinVertex::new(at, [plain.bone(bone) as u32; 4], [0.25; 4]));
    };
    add("head", vec3(0.0, 3.0, 0.0));
    add("calf_l", vec3(0.0, -5.0, 0.0));
    add("pelvis", vec3(40.0, 1.0, 0.0));
    (0..8).for_each(|step| add("weapon", vec3(-0.8, 1.43, 0.4 + 0.1 * step as f32)));
    messy.add_egg("root", vec3(1.0, 0.5, 1.0), Vec3::splat(0.5));
    assert_snug(&plain, &fit(&messy, 1.0));
}

#[test]
fn the_figure_stands_on_its_soles_and_has_no_gap_at_any_joint() {
    let character = Character::new();
    for desc in [
        fit(&character, 1.0),
        Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap(),
    ] {
        let capsules = capsules(&desc);
        let lowest = capsules.iter().map(|it| it.0.y.min(it.1.y) - it.2).fold(f32::MAX, f32::min);
        assert!((-1e-5..0.005).contains(&lowest), "{lowest}");
        for step in 0..80 {
            let point = vec3(0.0, 0.95 + step as f32 * 0.01, 0.0);
            assert!(outside(&capsules, point) < 0.015, "the trunk is open at {point}");
        }
        assert!(desc.parts[3..].iter().all(|limb| outside(&capsules, limb.position) < -0.02));
    }
}

#[test]
fn a_part_with_no_skin_gets_a_shape_and_a_warning() {
    let whole = Character::new();
    let mut headless = whole.clone();
    headless.skin.retain(|vertex| vertex.bones[0] as usize != whole.bone("head"));
    let desc = fit(&headless, 1.0);
    assert_snug(&whole, &desc);
    assert!(desc.skeleton.unwrap().warnings[0].contains("`head`"));
}
