//! Characters that keep their feet, react, and get up.

use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec2, dvec3, vec3};
use ragdoll_core::{
    EventKind, FlatBone, FlatPose, FlatSpace, RagdollDesc, RagdollSet, Reactions, Rig, STEP, Seed,
    Shape, Stance, State, Surface, Viewer, Water,
};
use ragdoll_testkit::workload::{Actor, Level, Random, Solid, balancing, compass, people};
use ragdoll_world::{Geometry, Placement, World};
use std::f32::consts::FRAC_PI_4;

fn mannequin() -> Rig {
    Rig::new(&RagdollDesc::humanoid()).unwrap()
}

fn sides() -> impl Iterator<Item = Vec3> {
    (0..8).map(|side| compass(side as f32 * FRAC_PI_4))
}

fn on(level: &Level, reactions: &Reactions) -> Actor {
    let mut actor = Actor::standing(&mannequin(), level, DVec3::ZERO, 0.0, reactions);
    actor.run(1.0);
    actor
}

/// Every reaction, but it stays down.
fn mortal() -> Reactions {
    let mut reactions = Reactions::ALIVE;
    (reactions.rise_after, reactions.writhe) = (None, 0.0);
    reactions
}

/// The point of each foot that is on the ground as it stands. An ankle moves as the leg leans, with no slip.
fn soles(actor: &Actor) -> [Vec3; 2] {
    ["calf_l", "calf_r"].map(|name| {
        let part = actor.rig.find_part(name).unwrap();
        let Shape::Capsule { radius, .. } = actor.rig.desc().parts[part].shapes[0] else {
            panic!()
        };
        actor.end_of(name) + actor.parts()[part].y_axis.truncate() * radius
    })
}

fn ankles(actor: &Actor) -> [Vec3; 2] {
    ["calf_l", "calf_r"].map(|name| actor.end_of(name))
}

#[test]
fn it_stands_for_a_minute_with_no_help_and_its_feet_stay_put() {
    let places = [
        (Level::floor(), DVec3::ZERO),
        (Level::slope(15.0), DVec3::Y * 0.04),
        (Level::stairs(), dvec3(2.66, 1.71, 0.0)),
    ];
    for (level, place) in places {
        for yaw in [0.0, 1.57, 4.0] {
            let mut actor = Actor::standing(&mannequin(), &level, place, yaw, &balancing(0.0));
            actor.run(3.0);
            let before = ankles(&actor);
            actor.run(57.0);
            assert_eq!((actor.footing().stance, actor.most_help), (Stance::Standing, 0.0));
            for (before, after) in before.into_iter().zip(ankles(&actor)) {
                assert!(before.distance(after) < 0.01, "{place} {yaw}: {before} to {after}");
            }
        }
    }
}

#[test]
fn it_leans_into_a_truck_that_speeds_up() {
    for way in sides() {
        let mut actor =
            Actor::standing(&mannequin(), &Level::default(), DVec3::ZERO, 0.0, &balancing(1.0));
        let (bed, at) = (Geometry::box_of(vec3(6.0, 1.0, 6.0)).unwrap(), |time: f64| {
            way.as_dvec3() * 0.5 * time * time
        });
        let truck = actor
            .world
            .add(&bed, Placement::new(DVec3::NEG_Y * 0.5, Quat::IDENTITY), Surface::default())
            .unwrap();
        actor.run(1.0);
        let before = soles(&actor);
        for frame in 1..=600 {
            let place =
                Placement::new(at(f64::from(frame) * STEP) - DVec3::Y * 0.5, Quat::IDENTITY);
            actor.world.move_to(truck, place, STEP).unwrap();
            actor.step();
        }
        assert_eq!((actor.footing().stance, actor.most_steps), (Stance::Standing, 0), "{way}");
        for (before, after) in before.into_iter().zip(soles(&actor)) {
            let slip = (after - at(10.0).as_vec3() - before).length();
            assert!(slip < 0.01, "{way}: {slip}");
        }
    }
}

#[test]
fn it_does_the_right_thing_for_the_size_of_a_shove() {
    let rigs = [&[mannequin()][..], &people().unwrap()[..4]].concat();
    let mut up = [0; 4];
    for (rig, way) in rigs.iter().flat_map(|rig| sides().map(move |way| (rig, way))) {
        for (count, impulse) in up.iter_mut().zip([15.0, 60.0, 100.0, 300.0]) {
            let mut actor = Actor::standing(rig, &Level::floor(), DVec3::ZERO, 0.0, &mortal());
            actor.run(1.0);
            let survived = actor.survives(way * (impulse * rig.desc().mass() / 70.0)).is_some();
            let kind = if survived { EventKind::Recovered } else { EventKind::LostBalance };
            assert_eq!(actor.events, [kind]);
            assert!(actor.most_help <= 0.0501);
            let most_steps = if impulse < 20.0 {
                0
            } else if impulse < 70.0 {
                3
            } else {
                u32::MAX
            };
            *count += usize::from(survived && actor.most_steps <= most_steps);
        }
    }
    assert!(up[0] == 40 && up[1] >= 36 && up[2] >= 24 && up[3] == 0, "{up:?} of 40");
}

#[test]
fn nothing_holds_it_up_on_ice_or_in_the_air() {
    let mut desc = RagdollDesc::humanoid();
    desc.friction = 0.0;
    for (level, way) in
        [Level::floor(), Level::default()].iter().flat_map(|it| sides().map(move |way| (it, way)))
    {
        let mut actor =
            Actor::standing(&Rig::new(&desc).unwrap(), level, DVec3::ZERO, 0.0, &Reactions::ALIVE);
        let mut settings = *actor.ragdolls.settings();
        settings.drag = 0.0;
        actor.ragdolls.set_settings(&settings).unwrap();
        actor.run(0.2);
        actor.shove(way * 70.0);
        actor.run(2.0);
        assert!(actor.velocity().with_y(0.0).distance(way) < 0.03, "{way}: {}", actor.velocity());
        assert_eq!(actor.most_help, 0.0);
    }
}

#[test]
fn it_catches_itself_on_a_wall_with_its_hands() {
    let level = Level::floor().with(Solid::block(vec3(6.0, 4.0, 1.0), dvec3(0.0, 2.0, 1.4)));
    let mut actor = on(&level, &mortal());
    actor.shove(Vec3::Z * 130.0);
    let (mut hands, mut chest) = (0.0_f32, 0.0_f32);
    actor.run_until(5.0, |it| {
        hands = hands.max(it.end_of("forearm_l").z.min(it.end_of("forearm_r").z));
        chest = chest.max(it.end_of("head").z);
        assert!(ankles(it).iter().all(|ankle| ankle.z < 0.9));
        false
    });
    assert_eq!(actor.footing().stance, Stance::Standing);
    assert!(hands > 0.83 && chest < 0.8, "{hands} {chest}");
}

#[test]
fn it_steps_up_a_kerb_and_never_out_over_a_drop() {
    let kerb = Level::floor().with(Solid::block(vec3(6.0, 0.24, 6.0), dvec3(0.0, 0.0, 3.25)));
    let mut actor = on(&kerb, &mortal());
    assert!(actor.survives(Vec3::Z * 70.0).is_some());
    assert!(ankles(&actor).iter().all(|ankle| ankle.y > 0.15), "{:?}", ankles(&actor));

    let ledge = Level(vec![Solid::block(vec3(6.0, 1.0, 6.0), dvec3(0.0, -0.5, -2.7))]);
    let mut actor = on(&ledge, &mortal());
    assert!(actor.survives(Vec3::Z * 45.0).is_some());
    assert!(ankles(&actor).iter().all(|ankle| ankle.z < 0.3), "{:?}", ankles(&actor));
    assert!(actor.survives(Vec3::Z * 120.0).is_none());
}

#[test]
fn a_hand_goes_to_the_wound() {
    for (name, along) in [
        ("torso", 0.05),
        ("upper_arm_l", 0.15),
        ("forearm_r", 0.1),
        ("thigh_l", 0.15),
        ("head", 0.1),
    ] {
        let mut actor = on(&Level::floor(), &mortal());
        let part = actor.rig.find_part(name).unwrap();
        let from = actor.parts()[part].transform_point3(Vec3::Y * along) + Vec3::Z;
        let ray = ragdoll_core::Cast::ray(from.as_dvec3(), Vec3::NEG_Z, 2.0);
        let point = from - Vec3::Z * actor.ragdolls.cast(&ray).unwrap().unwrap().distance;
        let wound = actor.parts()[part].inverse().transform_point3(point);
        actor.ragdolls.hit(actor.body, part, Vec3::NEG_Z * 5.0, Some(point.as_dvec3())).unwrap();
        actor.run(0.6);
        let wound = actor.parts()[part].transform_point3(wound);
        let free = ["forearm_l", "forearm_r"].into_iter().filter(|&it| it != name);
        let gap = free.map(|it| actor.end_of(it).distance(wound)).fold(f32::MAX, f32::min);
        assert!(gap < 0.1, "{name}: {gap}");
    }
}

#[test]
fn a_hurt_leg_gives_way() {
    let dip = |buckle| {
        let mut reactions = balancing(1.0);
        reactions.buckle = buckle;
        let mut actor = on(&Level::floor(), &reactions);
        let (before, mut lowest) = (actor.position().y, f64::MAX);
        actor
            .ragdolls
            .hit(actor.body, actor.rig.find_part("thigh_l").unwrap(), Vec3::NEG_Z * 8.0, None)
            .unwrap();
        actor.run_until(1.0, |it| {
            lowest = lowest.min(it.position().y);
            false
        });
        before - lowest
    };
    assert!(dip(0.0) < 0.02 && dip(1.0) > 0.08, "{} {}", dip(0.0), dip(1.0));
}

/// How far a wrist goes about the root in these `seconds`.
fn waving(actor: &mut Actor, seconds: f32) -> f32 {
    let wrist = |it: &Actor| it.parts()[0].inverse().transform_point3(it.end_of("forearm_l"));
    let (mut last, mut path) = (wrist(actor), 0.0);
    actor.run_until(seconds, |it| {
        path += std::mem::replace(&mut last, wrist(it)).distance(last);
        false
    });
    path
}

#[test]
fn it_flails_in_a_high_fall_and_writhes_until_it_fades_in_a_way_of_its_own() {
    let fall = |seed, intensity, height: f64| {
        let mut reactions = mortal();
        (reactions.seed, reactions.flail, reactions.writhe) = (seed, intensity, intensity);
        let mut actor =
            Actor::standing(&mannequin(), &Level::floor(), DVec3::Y * height, 0.0, &reactions);
        actor.run(0.6);
        let flailing = waving(&mut actor, 0.6);
        actor.run_until(6.0, |it| it.footing().stance == Stance::Down).unwrap();
        actor.run(1.0);
        let writhing = waving(&mut actor, 2.0);
        actor.run_until(8.0, |it| it.ragdolls.state(it.body) == Ok(State::Settled)).unwrap();
        (flailing, writhing, actor.end_of("forearm_l"))
    };
    let [one, same, other] = [1, 1, 2].map(|seed| fall(seed, 1.0, 15.0));
    // A limp body sometimes lands sitting, and topples late.
    let mut limp = [15.0, 16.0, 17.0].map(|height| fall(1, 0.0, height));
    limp.sort_by(|a, b| a.1.total_cmp(&b.1));
    let still = limp[1];
    assert!(
        one.0 > 1.0 && one.0 > 2.0 * still.0 && one.1 > 0.5 && still.1 < 0.1,
        "{one:?} {still:?}"
    );
    assert!(one == same && one.2.distance(other.2) > 0.05);
}

#[test]
fn it_gets_up_from_however_it_lies() {
    let (rigs, mut random) = ([mannequin(), people().unwrap().remove(0)], Random::default());
    let mut risen = 0;
    for index in 0..40 {
        let mut actor =
            Actor::fallen(&rigs[index % 2], &Level::floor(), DVec3::Y * 0.1, &mut random);
        if actor.rises(5.0).is_some() {
            actor.run(2.0);
            risen += usize::from(actor.is_up() && actor.events.contains(&EventKind::Stood));
        }
        assert!(actor.most_help <= 0.2501);
    }
    assert!(risen >= 38, "{risen} of 40");
}

#[test]
fn a_blow_knocks_it_down_as_it_rises_and_one_call_brings_it_back() {
    let mut actor = Actor::new(&mannequin(), &Level::floor(), &Seed::default());
    actor.ragdolls.hit(actor.body, 1, Vec3::Z * 300.0, None).unwrap();
    actor
        .run_until(10.0, |it| it.footing().stance == Stance::Rising && it.position().y > 0.5)
        .unwrap();
    actor.ragdolls.hit(actor.body, 1, Vec3::X * 100.0, None).unwrap();
    actor.run_until(20.0, |it| it.is_up()).unwrap();
    assert_eq!(actor.events, [EventKind::LostBalance, EventKind::LostBalance, EventKind::Stood]);
}

#[test]
fn it_is_limp_once_its_reactions_are_taken_away_or_it_is_seeded() {
    for reseed in [false, true] {
        let mut actor = on(&Level::floor(), &Reactions::ALIVE);
        match reseed {
            true => actor.ragdolls.seed(actor.body, &Seed::default()),
            false => actor.ragdolls.set_reactions(actor.body, &Reactions::default()),
        }
        .unwrap();
        actor.run(6.0);
        assert!(actor.position().y < 0.3 && actor.events == [EventKind::Settled]);
    }
}

#[test]
fn one_that_loses_a_leg_goes_down_and_cannot_rise() {
    let mut actor = on(&Level::floor(), &Reactions::ALIVE);
    actor.ragdolls.sever(actor.body, actor.rig.find_joint("hip_l").unwrap()).unwrap();
    actor.run(12.0);
    assert_eq!(actor.ragdolls.state(actor.body), Ok(State::Settled));
    assert!(actor.position().y < 0.4);
    assert!(actor.ragdolls.rise(actor.body).unwrap_err().to_string().contains("two legs"));
}

#[test]
fn out_of_view_it_waits_on_its_feet_at_no_cost() {
    let mut actor = on(&Level::floor(), &Reactions::ALIVE);
    let viewer = |way| [Viewer::at(dvec3(0.0, 1.0, -20.0)).looking(way, 0.5)];
    actor.ragdolls.set_viewers(&viewer(Vec3::NEG_Z)).unwrap();
    actor.run(3.0);
    assert!(actor.ragdolls.stats().solved == 0 && actor.position().y > 0.9);
    actor.ragdolls.set_viewers(&viewer(Vec3::Z)).unwrap();
    actor.run(0.5);
    assert_eq!(actor.ragdolls.stats().solved, 1);
    assert!(actor.survives(Vec3::Z * 60.0).is_some());
}

#[test]
fn any_size_and_any_gravity_need_no_tuning() {
    for (size, gravity) in [(0.3, 9.81_f32), (4.0, 9.81), (1.0, 1.6), (1.0, 20.0)] {
        let mut actor =
            Actor::new(&mannequin(), &Level::floor(), &Seed::default().with_scale(size));
        let mut settings = *actor.ragdolls.settings();
        settings.gravity = Vec3::NEG_Y * gravity;
        actor.ragdolls.set_settings(&settings).unwrap();
        actor.ragdolls.set_reactions(actor.body, &balancing(1.0)).unwrap();
        actor.run(2.0);
        assert!(
            actor.survives(Vec3::Z * 16.0 * (size * gravity).sqrt()).is_some(),
            "{size} {gravity}"
        );
    }
}

#[test]
fn a_bad_intensity_is_refused_by_name() {
    let (mut ragdolls, mut reactions) = (RagdollSet::default(), Reactions::ALIVE);
    let body = ragdolls.create(&mannequin()).unwrap();
    ragdolls.seed(body, &Seed::default()).unwrap();
    reactions.writhe = f32::NAN;
    assert!(ragdolls.set_reactions(body, &reactions).unwrap_err().to_string().contains("`writhe`"));
    assert!(ragdolls.hit(body, 99, Vec3::Z, None).is_err());
    ragdolls.step(STEP, &World::default()).unwrap();
    assert_eq!(ragdolls.reactions(body), Ok(Reactions::default()));
}

#[test]
fn one_that_fell_out_of_view_gets_up_when_it_is_seen() {
    let mut actor = on(&Level::floor(), &Reactions::ALIVE);
    assert!(actor.survives(Vec3::Z * 300.0).is_none());
    let away = Viewer::at(dvec3(0.0, 1.0, -20.0)).looking(Vec3::NEG_Z, 0.5);
    actor.ragdolls.set_viewers(&[away]).unwrap();
    actor.run(5.0);
    assert_eq!(actor.ragdolls.state(actor.body), Ok(State::Settled));
    actor.ragdolls.set_viewers(&[]).unwrap();
    assert!(actor.run_until(20.0, |it| it.is_up()).is_some());
}

#[test]
fn one_that_is_afloat_comes_to_rest() {
    let mut actor =
        Actor::standing(&mannequin(), &Level::default(), DVec3::ZERO, 0.0, &Reactions::ALIVE);
    actor.ragdolls.set_water(&[Water::level(0.0)]).unwrap();
    assert!(actor.run_until(90.0, |it| it.ragdolls.state(it.body) == Ok(State::Settled)).is_some());
}

#[test]
fn a_flat_figure_keeps_its_feet_in_its_plane() {
    let bone = |name, parent, y, angle, length, thickness| {
        FlatBone::new(name, parent, FlatPose { position: dvec2(0.0, y), angle }, length, thickness)
    };
    let mut bones = vec![
        bone("trunk", None, 0.95, 1.57, 0.6, 0.22),
        bone("head", Some(0), 1.55, 1.57, 0.25, 0.2),
    ];
    for [thigh, shin] in [["thigh_l", "shin_l"], ["thigh_r", "shin_r"]] {
        let top = Some(bones.len());
        bones.extend([
            bone(thigh, Some(0), 0.95, -1.57, 0.45, 0.14),
            bone(shin, top, 0.5, -1.57, 0.45, 0.1),
        ]);
    }
    let rig = Rig::new(
        &RagdollDesc::from_flat_bones(&bones, FlatSpace::new(1.0, false).unwrap()).unwrap(),
    )
    .unwrap();
    let mut actor = Actor::standing(&rig, &Level::floor(), DVec3::ZERO, 0.0, &balancing(1.0));
    actor.run(2.0);
    assert!(actor.survives(Vec3::X * 0.5 * rig.desc().mass()).is_some(), "{:?}", actor.events);
    assert!(actor.position().z.abs() < 1e-6);
}

#[test]
fn it_can_get_up_on_the_stump_of_an_arm() {
    let (rig, mut random) = (mannequin(), Random::default());
    let mut rises = |elbow: &str| {
        let mut actor = Actor::fallen(&rig, &Level::floor(), DVec3::Y * 0.15, &mut random);
        actor.ragdolls.sever(actor.body, rig.find_joint(elbow).unwrap()).unwrap();
        actor.rises(15.0).is_some()
    };
    let risen = ["elbow_l", "elbow_r"].repeat(12).into_iter().filter(|elbow| rises(elbow)).count();
    assert!(risen >= 9, "{risen} of 24");
}
