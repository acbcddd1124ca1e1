//! Hands, feet, hair and gear.

use crate::character::Character;
use crate::stage::{Stage, assert_same, fit, origin, rigid};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{
    Bone, Cast, DangleKind, Fit, Floor, Hit, Options, Parts, Quality, RagdollDesc, RelativeTo, Rig,
    STEP, Scenery, Seed, Sender, State, Surface, Tone, Transform, Viewer,
};
use ragdoll_testkit::workload::{Level, Random, Solid, Terrain};
use ragdoll_world::{Geometry, Placement, World};

/// With a sword, and a braid to the waist. No name tells what either is.
pub fn swordswoman() -> Character {
    let mut own = Character::new();
    let socket = own.skeleton.bones[own.bone("weapon")].clone();
    own.skeleton.bones.push(Bone::new("b0", socket.parent, socket.rest));
    own.add_egg("b0", vec3(-0.8, 1.43, 0.4), vec3(0.04, 0.01, 0.55));
    for (link, above) in ["head", "b1", "b2"].into_iter().enumerate() {
        let (name, parent) = (format!("b{}", link + 1), own.bone(above));
        let at = vec3(0.0, 1.7 - 0.2 * link as f32, -0.17);
        let translation =
            own.matrices(&own.skeleton.rest_pose())[parent].inverse().transform_point3(at);
        own.skeleton.bones.push(Bone::new(
            &name,
            Some(parent),
            Transform { translation, ..Transform::IDENTITY },
        ));
        own.add_egg(&name, at - Vec3::Y * 0.1, vec3(0.03, 0.11, 0.03));
    }
    own
}

fn shove(random: &mut Random) -> Seed<'static> {
    Seed::default().with_velocity(random.vector(2.5).with_y(1.0)).with_spin(random.vector(2.0))
}

/// The skin of the bones whose names start with any of these.
fn skin_of(character: &Character, bones: &[Mat4], names: &[&str]) -> Vec<Vec3> {
    let is_named = |bone: u32| {
        names.iter().any(|it| character.skeleton.bones[bone as usize].name.starts_with(it))
    };
    let placed = character.skin.iter().zip(character.skinned(bones));
    placed.filter(|it| is_named(it.0.bones[0])).map(|it| it.1).collect()
}

fn lowest(character: &Character, stage: &Stage, names: &[&str]) -> f32 {
    skin_of(character, &stage.bones(), names).iter().map(|it| it.y).fold(f32::MAX, f32::min)
}

/// How far a bone is turned from its rest pose on its parent, as a rotation vector in the space of that pose.
fn turn_of(character: &Character, stage: &Stage, name: &str) -> Vec3 {
    let (rest, bone) = (character.matrices(&character.skeleton.rest_pose()), character.bone(name));
    let turn = rest[bone]
        * character.local(&rest, name).inverse()
        * character.local(&stage.bones(), name)
        * rest[bone].inverse();
    let turn = Quat::from_mat4(&turn);
    (turn * turn.w.signum()).to_scaled_axis().map(f32::to_degrees)
}

fn settle(stage: &mut Stage, scenery: &dyn Scenery) {
    (0..480).for_each(|_| _ = stage.ragdolls.step(STEP, scenery).unwrap());
    assert_eq!(stage.ragdolls.state(stage.body), Ok(State::Settled));
}

#[test]
fn a_sword_and_a_braid_are_found_by_their_shapes_and_change_no_part() {
    let (own, plain) = (swordswoman(), fit(&Character::new(), 1.0));
    let desc = fit(&own, 1.0);
    assert_eq!(desc.parts, plain.parts);
    let kinds = desc
        .skeleton
        .as_ref()
        .unwrap()
        .dangles
        .iter()
        .map(|it| (&*own.skeleton.bones[it.bones[0]].name, it.kind.name()));
    let ends = ["hand_l", "hand_r", "foot_l", "foot_r"].map(|it| (it, "extremity"));
    assert_eq!(
        kinds.collect::<Vec<_>>(),
        [&ends[..], &[("b0", "gear"), ("b1", "hanging"), ("b2", "hanging"), ("b3", "hanging")]]
            .concat()
    );
    assert_eq!(RagdollDesc::from_text(&desc.to_text()), Ok(desc));
}

#[test]
fn a_spear_that_is_weighted_to_a_hand_does_not_thicken_the_arm() {
    let mut own = Character::new();
    own.add_egg("hand_r", vec3(-0.82, 1.43, 0.2), vec3(0.02, 0.02, 0.9));
    let desc = fit(&own, 1.0);
    let forearm = &desc.parts[desc.find_part("forearm_r").unwrap()];
    assert!(
        forearm
            .shapes
            .iter()
            .all(|it| matches!(it, ragdoll_core::Shape::Capsule { radius, .. } if *radius < 0.06))
    );
    let (mut stage, random) = (Stage::new(&desc), &mut Random::default());
    for _ in 0..10 {
        stage.seed(shove(random));
        settle(&mut stage, &Floor(0.0));
        assert!(lowest(&own, &stage, &["hand_r"]) > -0.03);
    }
}

struct Rays;

impl Scenery for Rays {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        Floor(0.0).cast(cast)
    }
}

#[test]
fn nothing_ends_in_the_floor_or_outside_its_range() {
    let own = swordswoman();
    let (mut stage, random) = (Stage::new(&fit(&own, 1.0)), &mut Random::default());
    let (mut mesh, corners) =
        (World::default(), [[-9.0, -9.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -9.0]]);
    let square =
        Geometry::mesh(&corners.map(|[x, z]| vec3(x, 0.0, z)), &[[0, 1, 2], [0, 2, 3]]).unwrap();
    mesh.add(&square, Placement::IDENTITY, Surface::default()).unwrap();
    for round in 0..45 {
        stage.seed(shove(random));
        settle(&mut stage, [&Floor(0.0) as &dyn Scenery, &mesh, &Rays][round % 3]);
        let depths = [&["hand", "foot"][..], &["b"]].map(|names| -lowest(&own, &stage, names));
        assert!(depths[0] < 0.01 && depths[1] < 0.03, "{round}: {depths:?}");
        let (foot, hand) = (turn_of(&own, &stage, "foot_l"), turn_of(&own, &stage, "hand_l"));
        assert!(
            (-22.0..52.0).contains(&foot.x) && hand.z.abs() < 72.0 && hand.y.abs() < 35.0,
            "{foot} {hand}"
        );
    }
}

#[test]
fn hands_and_feet_stay_out_of_fine_cobbles() {
    let (own, random) = (Character::new(), &mut Random::default());
    let cobbles = Terrain::new(200, 0.04, |x, z| 0.01 + 0.01 * (9e3 * x * z).sin());
    let world = Level(vec![Solid::Terrain(cobbles)]).world().unwrap();
    let mut stage = Stage::new(&fit(&own, 1.0));
    for round in 0..6 {
        stage.seed(shove(random).with_position(DVec3::Y * 0.05));
        settle(&mut stage, &world);
        let depth = -lowest(&own, &stage, &["hand", "foot"]);
        assert!(depth < 0.01, "{round}: {depth}");
    }
}

#[test]
fn hands_and_feet_stay_out_of_stairs() {
    let (own, mut world) = (Character::new(), World::default());
    let step = Geometry::box_of(vec3(8.0, 4.0, 0.3)).unwrap();
    let middles: Vec<Vec3> =
        (-6..24).map(|it| vec3(0.0, -2.0 - 0.17 * it as f32, 0.3 * it as f32)).collect();
    for middle in &middles {
        world
            .add(
                &step,
                Placement { position: middle.as_dvec3(), ..Placement::IDENTITY },
                Surface::default().with_friction(1.0),
            )
            .unwrap();
    }
    let (mut stage, random) = (Stage::new(&fit(&own, 1.0)), &mut Random::default());
    for round in 0..20 {
        stage.seed(
            Seed::default()
                .with_position(DVec3::Y * 0.2)
                .with_velocity(random.vector(1.0))
                .with_spin(random.vector(1.5)),
        );
        settle(&mut stage, &world);
        let depth = |at: &Vec3| {
            middles
                .iter()
                .map(|&it| (2.0 + it.y - at.y).min(0.15 + it.z - at.z))
                .fold(0.0, f32::max)
        };
        let deepest =
            skin_of(&own, &stage.bones(), &["hand", "foot"]).iter().map(depth).fold(0.0, f32::max);
        assert!(deepest < 0.01, "{round}: {deepest}");
    }
}

#[test]
fn feet_point_on_the_back_and_on_the_front_and_hands_and_hair_lie_on_the_floor() {
    let own = swordswoman();
    for way in [1.0, -1.0] {
        let mut stage = Stage::new(&fit(&own, 1.0));
        stage.seed(
            Seed::default()
                .with_position(DVec3::Y * 0.4)
                .with_rotation(Quat::from_rotation_x(1.5 * way)),
        );
        settle(&mut stage, &Floor(0.0));
        for foot in ["foot_l", "foot_r"] {
            assert!(
                turn_of(&own, &stage, foot).length() > 25.0,
                "{way}: {}",
                turn_of(&own, &stage, foot)
            );
        }
        assert!(lowest(&own, &stage, &["hand_l"]) < 0.01);
        // On her front, the braid lies on her back or beside her.
        let heights = ["b1", "b2", "b3"].map(|link| lowest(&own, &stage, &[link]));
        assert!(heights[2] < if way > 0.0 { 0.3 } else { 0.02 }, "{way}: {heights:?}");
    }
}

#[test]
fn the_body_never_feels_its_hands_and_feet_and_no_bone_changes_length() {
    let own = Character::new();
    let [mut loose, mut fixed] =
        [fit(&own, 1.0), rigid(fit(&own, 1.0))].map(|desc| Stage::new(&desc));
    let (pose, mut local) = (own.crouch(), own.crouch());
    for stage in [&mut loose, &mut fixed] {
        stage.seed(Seed::from_pose(&pose).with_velocity(vec3(3.0, 4.0, 0.0)).with_spin(Vec3::ONE));
    }
    for _ in 0..300 {
        [&mut loose, &mut fixed]
            .into_iter()
            .for_each(|it| _ = it.ragdolls.step(0.007, &Floor(0.0)).unwrap());
        assert_eq!(loose.parts(), fixed.parts());
        let [hand, ik, finger] = ["hand_r", "ik_hand_gun", "index_01_r"].map(|it| own.bone(it));
        let (bones, still) = (loose.bones(), fixed.bones());
        assert!(origin(bones[hand]).distance(origin(still[hand])) < 1e-4);
        for other in [ik, finger] {
            assert_same(
                bones[hand].inverse() * bones[other],
                still[hand].inverse() * still[other],
                "on the hand",
            );
        }
        loose
            .ragdolls
            .read_pose(loose.body, DVec3::ZERO, Quat::IDENTITY, RelativeTo::Parent, &mut local)
            .unwrap();
        assert_same(own.matrices(&local)[finger], bones[finger], "in the pose");
    }
}

#[test]
fn they_keep_still_at_low_quality_when_animated_and_when_left_alone() {
    let own = swordswoman();
    let alone = Fit::new(&own.skeleton)
        .with_skin(&own.skin)
        .leaving_alone(&["head", "hand_l"])
        .desc()
        .unwrap();
    for case in 0..3 {
        let mut stage = Stage::new(&if case == 0 { alone.clone() } else { fit(&own, 1.0) });
        let mut options = Options::default();
        options.quality = if case == 1 { Quality::Low } else { Quality::High };
        stage.ragdolls.set_options(stage.body, &options).unwrap();
        stage.seed(Seed::default());
        let tone = if case == 2 { Tone::ANIMATED } else { Tone::LIMP };
        stage.ragdolls.set_tone(stage.body, Parts::ALL, tone, 0.0).unwrap();
        stage.run(120);
        for bone in ["hand_l", "b1", "b3"] {
            assert!(turn_of(&own, &stage, bone).length() < 0.1, "{case}: {bone}");
        }
    }
    let error = Fit::new(&own.skeleton).leaving_alone(&["wig"]).desc().unwrap_err();
    assert!(error.to_string().contains("`wig`"), "{error}");
}

#[test]
fn a_replica_and_a_body_that_fell_unseen_keep_them_out_of_the_floor_too() {
    let (own, random) = (swordswoman(), &mut Random::default());
    let desc = fit(&own, 1.0);
    for round in 0..10 {
        let [mut server, mut early, mut late, mut unseen] = [(); 4].map(|()| Stage::new(&desc));
        let (mut senders, mut bytes, seed) =
            ([Sender::default(); 2], [0; MAX_UPDATE_BYTES], shove(random));
        server.seed(seed);
        for frame in 1..=400 {
            server.run(1);
            let (time, clients) = (
                f64::from(frame) * STEP,
                [(&mut early, frame % 4 == 0), (&mut late, frame == 400)],
            );
            for ((client, sends), sender) in clients.into_iter().zip(&mut senders) {
                let length = server
                    .ragdolls
                    .write_update(server.body, sender, time, &Floor(0.0), &mut bytes)
                    .unwrap();
                if sends {
                    client.ragdolls.receive_update(client.body, &bytes[..length], time).unwrap();
                }
                client
                    .ragdolls
                    .pose_replicas(time - if frame < 400 { 0.1 } else { 0.0 }, &Floor(0.0))
                    .unwrap();
            }
        }
        unseen.ragdolls.set_viewers(&[Viewer::at(DVec3::Z * 50.0).looking(Vec3::Z, 0.3)]).unwrap();
        unseen.seed(seed);
        settle(&mut unseen, &Floor(0.0));
        for (which, stage) in [early, late, unseen].iter().enumerate() {
            let depth = -lowest(&own, stage, &["hand", "foot", "b"]);
            assert!(depth < 0.03, "{round}, {which}: {depth}");
        }
    }
}

#[test]
fn a_dangle_that_makes_no_sense_is_refused_by_its_number() {
    let own = Character::new();
    type Spoil = fn(&mut ragdoll_core::Dangle, &Character);
    let faults: [(Spoil, &str); 6] = [
        (|it, _| it.points.clear(), "`points`"),
        (|it, _| it.points[0].1.x = f32::NAN, "a point"),
        (|it, _| it.stiffness = -1.0, "`stiffness`"),
        (|it, _| it.twist.min = 0.1, "`twist`"),
        (|it, own| it.bones.push(own.bone("lowerarm_r")), "`lowerarm_r`"),
        (|it, own| it.points[0].0 = own.bone("head"), "`head`"),
    ];
    for (spoil, words) in faults {
        let mut desc = fit(&own, 1.0);
        let dangle = &mut desc.skeleton.as_mut().unwrap().dangles[1];
        assert_eq!(dangle.kind, DangleKind::Extremity);
        spoil(dangle, &own);
        let error = Rig::new(&desc).unwrap_err().to_string();
        assert!(error.contains("dangle 1") && error.contains(words), "{error}");
    }
}
