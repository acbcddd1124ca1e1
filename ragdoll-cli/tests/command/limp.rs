//! Real characters, limp: they gain no energy, come to rest, and keep their legs together.

use crate::support::{FLOOR, with_models};
use glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_cli::__private::{read_mesh, read_rig};
use ragdoll_core::{Cast, Floor, RagdollDesc, RagdollSet, Rig, STEP, Scenery, Seed, Surface};
use ragdoll_testkit::workload::{EnergyGain, Figure, Launch, Level, LimpFall, Posture, Random};
use ragdoll_world::{Geometry, Placement, World};
use std::path::PathBuf;

/// Each with its height in life, in metres.
const CHARACTERS: [(&str, f32); 22] = [
    ("m2m_male.glb", 1.8),
    ("gdquest_mannequiny.glb", 1.8),
    ("quat_man_mixamo.glb", 1.8),
    ("quat_ual_rigify.glb", 1.8),
    ("rigify_metarig.glb", 1.8),
    ("biped_rocketbox.glb", 1.8),
    ("vroid_testkun.glb", 1.8),
    ("kaykit_knight.glb", 1.8),
    ("kenney_mini.glb", 1.8),
    ("khr_cesiumman.glb", 1.8),
    ("quat_farm_horse.glb", 2.0),
    ("quat_farm_pug.glb", 0.35),
    ("quat_dog_noname.glb", 0.6),
    ("khr_fox.glb", 0.5),
    ("quat_spider.glb", 0.6),
    ("khr_riggedsimple.glb", 1.0),
    ("more/m2m_trex.glb", 4.0),
    ("more/m2m_dragon.glb", 3.0),
    ("more/m2m_eagle.glb", 0.35),
    ("more/quat_frog.glb", 0.1),
    ("more/quat_mech_george.glb", 3.0),
    ("more/quat_demon.gltf", 1.9),
];

/// Those of men, with a clip in which each stands, walks and runs.
const CLIPS: [(&str, [&str; 3]); 3] = [
    ("quat_man_mixamo.glb", ["Idle", "Walk", "Run"]),
    ("quat_ual_rigify.glb", ["Idle_Loop", "Walk_Loop", "Sprint_Loop"]),
    ("kaykit_knight.glb", ["Idle", "Walking_A", "Running_A"]),
];

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RAGDOLL_MODELS").unwrap()).join(name)
}

fn characters() -> impl Iterator<Item = (&'static str, f32, RagdollDesc)> {
    let fit = |name, height| read_rig(&path(name), |_| height).unwrap().desc().clone();
    CHARACTERS.into_iter().map(move |(name, height)| (name, height, fit(name, height)))
}

fn with(mut world: World, geometry: &Geometry) -> World {
    world.add(geometry, Placement::IDENTITY, Surface::default()).unwrap();
    world
}

/// Drops every character this many `rounds` on a world, and returns the falls that gained energy. `start`
/// gives a place for the middle of a figure of some size.
fn drop_all(
    world: &World,
    rounds: usize,
    start: impl Fn(Vec3, &mut Random) -> DVec3,
) -> Vec<(&'static str, LimpFall)> {
    let (random, mut faults) = (&mut Random::default(), vec![]);
    for (name, _, desc) in characters() {
        let figure = Figure::new(&desc);
        let (min, max) = Posture::new(&figure, &figure.posed(&[])).bounds();
        for _ in 0..rounds {
            let (middle, rotation) = (
                start((max - min).as_vec3(), random),
                Quat::from_rotation_y(random.between(0.0, 6.3)),
            );
            let position = middle - rotation.as_dquat() * min.midpoint(max);
            let launch = Launch { rotation, spin: random.vector(1.0), ..Launch::at(position) };
            let fall = LimpFall::play(&desc, &launch.place(Seed::default()), world, 6.0);
            faults.extend((!fall.is_passive()).then_some((name, fall)));
        }
    }
    faults
}

/// [`drop_all`] on something under 1.5 m high that stands on a floor.
fn drop_on(geometry: &Geometry) {
    let world = with(Level::floor().world().unwrap(), geometry);
    let faults =
        drop_all(&world, 6, |size, random| random.vector(0.8).with_y(1.8 + 0.5 * size.y).into());
    assert!(faults.is_empty(), "{faults:.2?}");
}

fn mesh(name: &str) -> (Geometry, Vec<Vec3>) {
    let (vertices, triangles) = read_mesh(&path(name)).unwrap();
    (Geometry::mesh(&vertices, &triangles).unwrap(), vertices)
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn no_character_gains_energy_on_a_parked_car() {
    drop_on(&mesh("car_quaternius.glb").0);
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn no_character_gains_energy_on_a_hull_of_random_points() {
    let random = &mut Random::default();
    let points: Vec<_> = (0..200).map(|_| random.vector(1.0) * vec3(1.2, 1.4, 1.5)).collect();
    drop_on(&Geometry::convex_hull(&points).unwrap());
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn no_character_gains_energy_in_a_level() {
    for (level, vertices) in ["level_sketchbook.glb", "level_trucktown.glb"].map(mesh) {
        let world = with(World::default(), &level);
        // In a ball that holds all of it, and rests on the level.
        let try_a_place = |radius: f32, random: &mut Random| {
            let near =
                vertices[(random.unit() * vertices.len() as f32) as usize] + random.vector(0.5);
            let cast = Cast::ball(near.with_y(200.0).into(), Vec3::NEG_Y, 400.0, radius);
            Some(cast.origin - DVec3::Y * f64::from(world.cast(&cast)?.distance))
        };
        let faults = drop_all(&world, 8, |size, random| {
            (0..100).find_map(|_| try_a_place(0.5 * size.length(), random)).unwrap()
        });
        assert!(faults.is_empty(), "{faults:.2?}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn every_character_settles_soon_and_near_by_itself() {
    let (floor, mut faults) = (Level::floor().world().unwrap(), vec![]);
    for (name, height, desc) in characters() {
        let figure = Figure::new(&desc);
        let (min, max) = Posture::new(&figure, &figure.posed(&[])).bounds();
        let most = 6.0 * f64::from(height / 1.8).max(1.0).sqrt();
        for velocity in [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let launch = Launch { velocity, ..Launch::at(DVec3::Y * (-min.y).max(0.0)) };
            let fall = LimpFall::play(&desc, &launch.place(Seed::default()), &floor, most);
            let good = fall.is_passive()
                && fall.rests_within(most)
                && fall.travel < 2.0 * (max - min).max_element();
            faults.extend((!good).then(|| format!("{name}, shoved at {velocity}: {fall:.2?}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What one figure did after it left its clip.
#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn men_who_are_nudged_forward_seldom_end_on_their_knees() {
    let mut kneeling = vec![];
    for (name, _, desc) in characters().take(7) {
        let rig = Rig::new(&desc).unwrap();
        for speed in (1..=10).map(|step| 0.2 * step as f32) {
            let mut set = RagdollSet::default();
            let body = set.create(&rig).unwrap();
            set.seed(body, &Seed::default().with_velocity(Vec3::Z * speed)).unwrap();
            (0..300).for_each(|_| _ = set.step(STEP, &Floor(0.0)).unwrap());
            kneeling.extend((set.position(body).unwrap().y > 0.35).then_some((name, speed)));
        }
    }
    assert!(kneeling.len() <= 2, "{kneeling:?}");
}

#[derive(Debug, Default)]
struct Collapse {
    gain: f64,
    /// The angle between its thighs, at most and at rest, in degrees.
    widest: f64,
    at_rest: f64,
    /// The most that its pelvis was over its head, in metres.
    upended: f64,
}

fn collapses(model: &str, clip: &str, speed: f32) -> Vec<Collapse> {
    const PHASES: usize = 40;
    let figure = |phase| {
        format!(
            "[[figure]]\nmodel = '{model}'\nheight = 1.8\nclip = '{clip}'\nclip_time = {}\nvelocity = [0, 0, {speed}]\n",
            0.025 * phase as f32
        )
    };
    let scene = format!("seconds = 4\n{FLOOR}{}", (0..PHASES).map(figure).collect::<String>());
    let trace = with_models(&scene, &[model]).trace("");
    let figure = Figure::new(read_rig(&path(model), |_| 1.8).unwrap().desc());
    let follow = |phase: usize| {
        let pose = |frame| {
            let cells: Vec<[f32; 16]> =
                serde_json::from_value(trace.figures(frame)[phase]["parts"].clone()).unwrap();
            Posture::new(&figure, &cells.iter().map(Mat4::from_cols_array).collect::<Vec<_>>())
        };
        let (mut own, mut gain) = (Collapse::default(), EnergyGain::default());
        for pair in (0..=trace.last()).map(pose).collect::<Vec<_>>().windows(2) {
            gain.add_drawn(&pair[0], &pair[1]);
            let [left, right] =
                ["thigh_l", "thigh_r"].map(|it| pair[1].rotation(figure.part(it)) * DVec3::Y);
            let [pelvis, head] = ["pelvis", "head"].map(|it| pair[1].centre(figure.part(it)).y);
            own.at_rest = left.angle_between(right).to_degrees();
            (own.widest, own.upended) =
                (own.widest.max(own.at_rest), own.upended.max(pelvis - head));
        }
        Collapse { gain: gain.most, ..own }
    };
    (0..PHASES).map(follow).collect()
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_man_who_goes_limp_from_a_clip_does_no_handstand_and_no_splits() {
    let mut faults = vec![];
    for (model, clips) in CLIPS {
        for (clip, speed) in clips.into_iter().zip([0.0, 1.4, 4.0]) {
            let all = collapses(model, clip, speed);
            let wide = all.iter().filter(|it| it.widest > 120.0).count();
            faults.extend((wide > all.len() / 10).then(|| format!("{model} {clip}: {wide} split")));
            for (phase, own) in all.iter().enumerate() {
                let wrong =
                    own.gain > EnergyGain::ALLOWED || own.at_rest > 100.0 || own.upended > 0.6;
                faults.extend(wrong.then(|| format!("{model} {clip}, phase {phase}: {own:.2?}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
