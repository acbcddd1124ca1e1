//! Real characters that keep their feet and get up, and the scene keys for that.

use crate::support::{Folder, trace, with_models};
use glam::DVec3;
use ragdoll_cli::__private::read_rig;
use ragdoll_core::{Rig, Stance};
use ragdoll_testkit::workload::{Actor, Level, Random, balancing, compass};

const FLOOR: &str = "[[scenery]]\nplane = 0\n";
const PEOPLE: [&str; 8] = [
    "m2m_male.glb",
    "gdquest_mannequiny.glb",
    "quat_man_mixamo.glb",
    "quat_ual_rigify.glb",
    "rigify_metarig.glb",
    "biped_rocketbox.glb",
    "vroid_testkun.glb",
    "khr_cesiumman.glb",
];

pub fn rig(name: &str, height: f32) -> Rig {
    read_rig(&with_models("", &[name]).path(name), |_| height).unwrap()
}

/// After each of eight shoves from all round with this `speed` in m/s: its steps, if it stays up.
fn shoved(rig: &Rig, speed: f32) -> impl Iterator<Item = Option<u32>> {
    (0..8_u8).map(move |side| {
        let mut actor = Actor::standing(rig, &Level::floor(), DVec3::ZERO, 0.0, &balancing(1.0));
        actor.run(1.0);
        let way = compass(f32::from(side) * std::f32::consts::FRAC_PI_4);
        actor.survives(way * (speed * rig.desc().mass())).map(|_| actor.most_steps)
    })
}

/// Of this many resting `poses`, how many it rises from within five seconds.
fn risen(rig: &Rig, poses: usize, random: &mut Random) -> usize {
    let mut rises = || Actor::fallen(rig, &Level::floor(), DVec3::Y * 0.1, random).rises(5.0);
    (0..poses).filter_map(|_| rises()).count()
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn people_sway_step_or_fall_as_a_shove_deserves() {
    let rigs = [&PEOPLE[..], &["kaykit_knight.glb"]]
        .concat()
        .into_iter()
        .map(|name| rig(name, 1.8))
        .collect::<Vec<_>>();
    let up = [(15.0, 0), (60.0, 3), (100.0, 99), (300.0, 99)].map(|(impulse, most)| {
        let all = rigs.iter().flat_map(|rig| shoved(rig, impulse / 70.0));
        all.flatten().filter(|&steps| steps <= most).count() as f32 / 72.0
    });
    assert!(up[0] == 1.0 && up[1] >= 0.9 && up[2] >= 0.6 && up[3] == 0.0, "{up:?}");
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn people_stand_on_a_slope_and_get_up_from_the_floor() {
    let (mut random, mut count) = (Random::default(), 0);
    for name in PEOPLE {
        let rig = rig(name, 1.8);
        let mut actor =
            Actor::standing(&rig, &Level::slope(15.0), DVec3::Y * 0.04, 1.0, &balancing(1.0));
        actor.run(3.0);
        let before = actor.end_of("calf_l");
        actor.run(20.0);
        assert!(
            actor.footing().stance == Stance::Standing
                && actor.end_of("calf_l").distance(before) < 0.01,
            "{name}"
        );
        count += risen(&rig, 10, &mut random);
    }
    assert!(count >= 76, "{count} of 80");
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_horse_and_a_dog_keep_their_feet_go_down_and_get_up() {
    for (name, height) in [("quat_farm_horse.glb", 2.0), ("quat_dog_noname.glb", 0.6)] {
        let rig = rig(name, height);
        assert_eq!(shoved(&rig, 0.8).flatten().count(), 8, "{name}");
        assert_eq!(shoved(&rig, 4.0).flatten().count(), 0, "{name}");
        assert!(risen(&rig, 10, &mut Random::default()) >= 9, "{name}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn people_get_up_on_a_slope_and_on_stairs() {
    let (rigs, mut random) = (PEOPLE.map(|name| rig(name, 1.8)), Random::default());
    for (level, place, least) in [
        (Level::slope(15.0), DVec3::Y * 0.2, 68),
        (Level::stairs(), DVec3::new(2.66, 1.85, 0.0), 56),
    ] {
        let rises = |rig| Actor::fallen(rig, &level, place, &mut random).rises(5.0);
        let count = rigs.iter().cycle().take(80).filter_map(rises).count();
        assert!(count >= least, "{count} of 80 at {place}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn creatures_of_other_builds_stand_with_no_step() {
    for (name, height) in [
        ("quat_spider.glb", 0.6),
        ("more/m2m_trex.glb", 4.0),
        ("more/m2m_dragon.glb", 3.0),
        ("more/m2m_eagle.glb", 0.35),
    ] {
        let mut actor =
            Actor::standing(&rig(name, height), &Level::floor(), DVec3::ZERO, 0.0, &balancing(1.0));
        actor.run(10.0);
        assert_eq!((actor.footing().stance, actor.most_steps), (Stance::Standing, 0), "{name}");
    }
}

#[test]
fn a_scene_has_a_figure_stagger_fall_and_rise() {
    let hits = "hits = [{ at = 0.5, part = 'torso', impulse = [0, 0, 60] }, { at = 4, part = 'torso', impulse = [0, 0, 300] }]";
    let trace = trace(&format!(
        "seconds = 14\nfps = 2\n{FLOOR}[[figure]]\nmodel = 'humanoid'\nbalance = true\nrise_at = 8\n{hits}"
    ));
    let stances =
        [0, 2, 7, 9, 15, 17, 28].map(|frame| trace.figures(frame)[0]["stance"].as_str().unwrap());
    assert_eq!(
        stances,
        ["standing", "staggering", "standing", "falling", "down", "rising", "standing"]
    );
    assert_eq!(["recovered", "lost_balance", "stood"].map(|kind| trace.events(kind).len()), [1; 3]);
    assert!(trace.centre_of_mass(28).y > 0.9);
}

#[test]
fn figures_differ_from_each_other_and_not_with_the_threads() {
    let figure =
        "[[figure]]\nmodel = 'humanoid'\nposition = [0, 9, 0]\nreactions = { flail = 1 }\n";
    let folder = Folder::with_scene(&format!("seconds = 1\nfps = 1\n{}", figure.repeat(2)));
    let [one, two] = ["--threads 1", "--threads 2"].map(|flags| folder.trace(flags));
    assert_eq!(one.figures(1), two.figures(1));
    assert_ne!(one.figures(1)[0]["parts"], one.figures(1)[1]["parts"]);
}
