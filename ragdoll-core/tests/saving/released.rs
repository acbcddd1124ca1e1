//! The Rust program of each release, and the files that it stored.

#[path = "../../../dev/compat/0.1/game.rs"]
mod first;
#[path = "../../../dev/compat/0.2/game.rs"]
mod game;

use crate::migration::from_another_release;
use ragdoll_core::glam::{DVec3, Mat4};
use ragdoll_core::limits::{MAX_GRIPS, MAX_UPDATE_BYTES};
use ragdoll_core::{
    RagdollDesc, RagdollId, RagdollSet, Restored, Rig, STEP, Scenery, Sender, Stance, State,
};
use ragdoll_world::World;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const RELEASES: &[&str] = &["0.1", "0.2"];
const RIGS: [&str; 3] = ["hero", "dog", "sprite"];
/// Updates are recorded on this tick, when the bodies are falling, and on the last.
const EARLY_TICK: u32 = 20;

/// Numbers that a game can read, by name. A later release may add names.
type Readings = BTreeMap<String, Vec<f64>>;

fn folder(release: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../dev/compat").join(release)
}

fn rigs(folder: &Path) -> [Rig; 3] {
    let text = |name| fs::read_to_string(folder.join(format!("{name}.rig"))).unwrap();
    RIGS.map(|name| Rig::new(&RagdollDesc::from_text(&text(name)).unwrap()).unwrap())
}

/// The origin of each part and bone in metres, and the way that it points.
fn pose(ragdolls: &RagdollSet, body: RagdollId) -> Vec<f64> {
    let rig = ragdolls.rig(body).unwrap();
    let unit = rig.desc().skeleton.as_ref().map_or(1.0, |it| it.space.metres_per_unit());
    let mut matrices = vec![Mat4::NAN; rig.part_count() + rig.bone_count()];
    let (parts, bones) = matrices.split_at_mut(rig.part_count());
    ragdolls.read_matrices(body, parts).unwrap();
    ragdolls.read_bones(body, bones).unwrap();
    let vectors =
        matrices.iter().flat_map(|it| [it.w_axis.as_dvec4() * unit, it.y_axis.as_dvec4()]);
    vectors.flat_map(|vector| vector.truncate().to_array()).collect()
}

fn read_game(ragdolls: &RagdollSet, world: &World, readings: &mut Readings) {
    let settings = ragdolls.settings();
    readings
        .insert("settings".into(), vec![settings.max_active.into(), settings.follow_limit.into()]);
    readings.insert("water".into(), ragdolls.water().iter().map(|it| it.bounds.max.y).collect());
    for body in ragdolls.bodies() {
        let mut add =
            |name, values| readings.insert(format!("{:x}.{name}", body.to_bits()), values);
        let (options, muscles) = (ragdolls.options(body).unwrap(), ragdolls.muscles(body).unwrap());
        let tones = (0..ragdolls.rig(body).unwrap().part_count())
            .filter_map(|part| ragdolls.tone(body, part).ok());
        let holds = |grip| u8::from(ragdolls.grip_force(body, grip).unwrap().is_some()).into();
        add("pose", pose(ragdolls, body));
        add("settled", vec![u8::from(ragdolls.state(body) == Ok(State::Settled)).into()]);
        add("options", vec![options.pile.into(), options.priority.into(), options.density.into()]);
        add("muscles", vec![u8::from(muscles.brace).into(), muscles.root_force.into()]);
        add(
            "tones",
            tones.flat_map(|tone| [tone.strength, tone.animated]).map(f64::from).collect(),
        );
        let (reactions, parts) = (ragdolls.reactions(body).unwrap(), ragdolls.parts(body).unwrap());
        let stance = ragdolls.footing(body).unwrap().stance;
        add(
            "own",
            vec![
                options.user_id as f64,
                options.gravity_scale.into(),
                ragdolls.scale(body).unwrap().into(),
                parts.to_bits() as f64,
            ],
        );
        add(
            "reactions",
            vec![
                reactions.writhe.into(),
                reactions.seed.into(),
                u8::from(stance == Stance::Standing).into(),
            ],
        );
        add("grips", (0..MAX_GRIPS).map(holds).collect());
    }
    world.objects(&mut |object, user_id| {
        let (motion, surface) = (world.motion(object).unwrap(), world.surface(object).unwrap());
        let rest = DVec3::new(user_id as f64, surface.friction.into(), surface.groups.into());
        let values = [motion.position, motion.velocity.as_dvec3(), rest].map(|it| it.to_array());
        readings.insert(format!("object.{:x}", object.to_bits()), values.concat());
        let mass = world.mass_of(object).unwrap().map_or(0.0, |it| it.mass);
        readings.insert(format!("mass.{:x}", object.to_bits()), vec![mass.into()]);
    });
}

/// A recording is a list of: a byte for the rig, two for the tick, a byte for the length, and the update.
fn read_updates(mut recording: &[u8], rigs: &[Rig; 3], world: &World, readings: &mut Readings) {
    let mut number = 0;
    while let Some((&[rig, low, high, length], rest)) = recording.split_first_chunk() {
        let (update, time) =
            (&rest[..length.into()], f64::from(u16::from_le_bytes([low, high])) * STEP);
        let mut client = RagdollSet::default();
        let replica = client.create(&rigs[usize::from(rig)]).unwrap();
        client.receive_update(replica, update, time).unwrap();
        client.pose_replicas(time, world).unwrap();
        assert_ne!(client.state(replica), Ok(State::Unseeded));
        readings.insert(format!("update.{number}"), pose(&client, replica));
        (recording, number) = (&rest[length.into()..], number + 1);
    }
}

/// Writes a new release's files.
fn freeze(folder: &Path) {
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes).unwrap();
    for (name, desc) in game::descs().unwrap() {
        write(&format!("{name}.rig"), desc.to_text().as_bytes());
    }
    let (mut game, mut recording) = (game::new_game(rigs(folder)).unwrap(), vec![]);
    for tick in 1..=game::TICKS {
        game.tick().unwrap();
        let wanted = if tick == EARLY_TICK || tick == game::TICKS {
            &[(0, 0), (2, 1), (5, 2)][..]
        } else {
            &[]
        };
        for &(body, rig) in wanted {
            let (mut sender, mut update) = (Sender::default(), [0; MAX_UPDATE_BYTES]);
            let length = game.ragdolls.write_update(
                game.bodies[body],
                &mut sender,
                game.time,
                &game.world,
                &mut update,
            );
            let update = &update[..length.unwrap()];
            recording.extend(
                [rig, tick as u8, (tick >> 8) as u8, update.len() as u8].iter().chain(update),
            );
        }
    }
    let (mut bytes, mut readings) = (vec![], Readings::new());
    write("updates.bin", &recording);
    game.ragdolls.save(&mut bytes);
    write("set.bin", &bytes);
    game.world.save(&mut bytes);
    write("world.bin", &bytes);
    read_game(&game.ragdolls, &game.world, &mut readings);
    read_updates(&recording, &game.rigs, &game.world, &mut readings);
    let line = |(name, values): (&String, &Vec<f64>)| {
        values.iter().fold(name.clone(), |line, value| format!("{line} {value:.4}")) + "\n"
    };
    write("readings.txt", readings.iter().map(line).collect::<String>().as_bytes());
}

#[test]
fn each_releases_program_runs() {
    first::main().unwrap();
    game::main().unwrap();
}

#[test]
fn what_each_release_stored_opens_whole() {
    if let Ok(release) = std::env::var("RAGDOLL_FREEZE") {
        freeze(&folder(&release));
    }
    for folder in RELEASES.iter().copied().map(folder) {
        let (read, rigs) = (|name| fs::read(folder.join(name)).unwrap(), rigs(&folder));
        // An earlier release's set is migrated as it is. This one's is also read as a later release will read it.
        let is_current = folder.ends_with(env!("CARGO_PKG_VERSION").rsplit_once('.').unwrap().0);
        let later = is_current.then(|| (from_another_release(&read("set.bin")), true));
        for (set, is_foreign) in [(read("set.bin"), !is_current)].into_iter().chain(later) {
            let (mut ragdolls, mut world, mut readings) =
                <(RagdollSet, World, Readings)>::default();
            world.restore(&read("world.bin"), &game::geometries().unwrap()).unwrap();
            let restored = ragdolls.restore(&set, &rigs).unwrap();
            assert!(restored == Restored::Migrated || !is_foreign);
            read_game(&ragdolls, &world, &mut readings);
            read_updates(&read("updates.bin"), &rigs, &world, &mut readings);

            for line in String::from_utf8(read("readings.txt")).unwrap().lines() {
                let (name, stored) = line.split_once(' ').unwrap();
                let stored: Vec<f64> = stored.split(' ').map(|it| it.parse().unwrap()).collect();
                let now = &readings[name];
                let agree = now.len() == stored.len()
                    && now.iter().zip(&stored).all(|(a, b)| (a - b).abs() < 1e-3);
                assert!(agree, "{folder:?}, {restored:?}: {name} is {now:.4?}, not {stored:?}");
            }
            let places = |set: &RagdollSet| {
                set.bodies().map(|body| set.position(body).unwrap()).collect::<Vec<_>>()
            };
            let before = places(&ragdolls);
            ragdolls.step(2.0 * STEP, &world).unwrap();
            assert!(
                places(&ragdolls).iter().zip(before).all(|(now, then)| now.distance(then) < 0.1)
            );
            for _ in 0..300 {
                ragdolls.step(STEP, &world).unwrap();
                assert!(places(&ragdolls).iter().all(|place| place.is_finite() && place.y > 0.0));
            }
        }
    }
}
