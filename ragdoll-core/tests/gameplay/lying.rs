use crate::drawn::{Drawn, FAR, alone, settle, tumbling};
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{
    Cast, Floor, Hit, Options, PartDesc, RagdollDesc, Scenery, Seed, Settings, Shape, Surface,
};
use std::f32::consts::FRAC_PI_2;

/// Level sheets with no thickness, at these heights.
struct Decks(Vec<f64>);

impl Scenery for Decks {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let below = self.0.iter().filter(|&&height| height <= cast.origin.y);
        Floor(below.copied().reduce(f64::max)?).cast(cast)
    }
}

/// A host that always gives this distance and normal.
struct Says(f32, Vec3);

impl Scenery for Says {
    fn cast(&self, _: &Cast) -> Option<Hit> {
        Some(Hit::new(self.0, self.1, Surface::default()))
    }
}

#[test]
fn a_body_on_a_thin_deck_under_a_bridge_knows_its_facing_and_its_deck() {
    for (pitch, face_up) in [(-FRAC_PI_2, true), (FRAC_PI_2, false)] {
        let turn = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(pitch);
        let seed = Seed::default().with_position(FAR + DVec3::Y * 0.2).with_rotation(turn);
        let (mut ragdolls, body) = alone(&RagdollDesc::humanoid(), seed);
        settle(&mut ragdolls, body, &Floor(FAR.y));

        let lying = ragdolls.lying(body, &Decks(vec![FAR.y - 3.0, FAR.y, FAR.y + 0.3])).unwrap();
        assert_eq!((lying.face_up, lying.normal), (face_up, Vec3::Y));
        assert!(lying.rotation.angle_between(turn) < 0.3);
        let under = ragdolls.position(body).unwrap().with_y(FAR.y);
        assert!(lying.ground.unwrap().distance(under) < 1e-4);
    }
}

#[test]
fn the_turn_is_the_drawn_torso_s_between_steps() {
    let (ragdolls, body) = tumbling(DVec3::ZERO, vec3(5.0, 3.0, -4.0), 20);
    let drawn = Quat::from_mat4(&Drawn::new(&ragdolls, body).matrices[1]);
    assert!(ragdolls.lying(body, &()).unwrap().rotation.dot(drawn).abs() > 1.0 - 1e-6);
}

#[test]
fn the_torso_is_the_heaviest_part_however_it_rests() {
    let turn = Quat::from_scaled_axis(vec3(-1.0, 0.4, 0.2));
    for heaviest in ["pelvis", "thigh_l"] {
        let mut desc = RagdollDesc::humanoid();
        let part = desc.find_part(heaviest).unwrap();
        desc.parts[part].mass = 40.0;
        let (mut ragdolls, body) = alone(&desc, Seed::default().with_rotation(turn));
        let off = |lying: ragdoll_core::Lying, turn: Quat| 1.0 - lying.rotation.dot(turn).abs();
        assert!(off(ragdolls.lying(body, &()).unwrap(), turn) < 1e-6);

        settle(&mut ragdolls, body, &Floor(-1.0));
        let drawn = Quat::from_mat4(&Drawn::new(&ragdolls, body).matrices[part]);
        let turn = drawn * desc.parts[part].rotation.inverse();
        assert!(off(ragdolls.lying(body, &()).unwrap(), turn) < 1e-6);
    }
}

#[test]
fn a_root_whose_origin_is_under_its_shape_still_finds_its_deck() {
    let ball = Shape::Capsule { from: Vec3::Y, to: Vec3::Y, radius: 0.5 };
    let mut desc = RagdollDesc::default();
    desc.parts.push(PartDesc::new("ball", 1.0, Vec3::ZERO, Quat::IDENTITY, ball));
    let (ragdolls, body) = alone(&desc, Seed::default());
    let ground = ragdolls.lying(body, &Decks(vec![-3.0, 0.5])).unwrap().ground.unwrap();
    assert!(ground.distance(DVec3::Y * 0.5) < 1e-5);
}

#[test]
fn up_is_against_gravity() {
    let seed = Seed::default().with_rotation(Quat::from_rotation_x(-0.1));
    let (mut ragdolls, body) = alone(&RagdollDesc::humanoid(), seed);
    for (gravity, up, face_up) in
        [(Vec3::NEG_Z, Vec3::Z, true), (Vec3::Z, Vec3::NEG_Z, false), (Vec3::ZERO, Vec3::Y, true)]
    {
        let mut settings = Settings::default();
        settings.gravity = gravity * 3.0;
        ragdolls.set_settings(&settings).unwrap();
        let lying = ragdolls.lying(body, &()).unwrap();
        assert_eq!((lying.face_up, lying.ground, lying.normal), (face_up, None, up));
        let ground = ragdolls.lying(body, &Says(2.0, up)).unwrap().ground.unwrap();
        assert!(ground.distance(ragdolls.position(body).unwrap() - up.as_dvec3() * 2.0) < 1e-5);
    }
}

#[test]
fn what_does_not_stop_a_body_is_not_its_ground() {
    let (mut ragdolls, body) = alone(&RagdollDesc::humanoid(), Seed::default());
    let mut options = Options::default();
    options.stopped_by = Surface::CHARACTERS;
    ragdolls.set_options(body, &options).unwrap();
    assert_eq!(ragdolls.lying(body, &Floor(0.0)).unwrap().ground, None);
}

#[test]
fn a_bad_answer_gives_no_ground() {
    let (ragdolls, body) = alone(&RagdollDesc::humanoid(), Seed::default());
    let distances = [f32::NAN, f32::INFINITY, -1.0].map(|distance| Says(distance, Vec3::X));
    let normals = [Vec3::NAN, Vec3::INFINITY, Vec3::ZERO].map(|normal| Says(1.0, normal));
    for host in distances.iter().chain(&normals) {
        let lying = ragdolls.lying(body, host).unwrap();
        assert_eq!((lying.ground, lying.normal), (None, Vec3::Y));
    }
}
