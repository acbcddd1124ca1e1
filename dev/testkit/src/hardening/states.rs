//! Saved sets and worlds. The harness mends the checksum, or nothing would get past it.

use crate::hardening::assert_finite;
use crate::replay::{CAST, Game, SavedGame, Script, played, resealed};
use glam::{DVec3, Vec3};
use ragdoll_core::{Anchor, Grip, Muscles, Parts, RagdollSet, STEP, Seed, Sender, Tone, Water};
use std::sync::LazyLock;

/// Its handles are also those of every sample.
static TRAFFIC: LazyLock<(Game<'static>, SavedGame)> = LazyLock::new(|| {
    let game = played(Script::Traffic, 5);
    let saved = game.save();
    (game, saved)
});

/// The lasting sections alone, which must be migrated as another release's are.
fn lasting(bytes: &[u8]) -> Vec<u8> {
    let exact = bytes.windows(4).position(|tag| tag == b"EXCT").unwrap();
    resealed(&[&bytes[..exact], b"EXCT", &8_u64.to_le_bytes(), &[0; 16]].concat())
}

/// A client with one replica.
fn client() -> Vec<u8> {
    let (Game { ragdolls: server, bodies, world, .. }, _) = &*TRAFFIC;
    let (mut client, mut bytes) = (RagdollSet::default(), vec![0; 255]);
    let body = client.create(&CAST.rigs[0]).unwrap();
    let length = server.write_update(bodies[0], &mut Sender::new(8), 0.0, world, &mut bytes);
    client.receive_update(body, &bytes[..length.unwrap()], 0.0).unwrap();
    client.pose_replicas(0.0, world).unwrap();
    client.save(&mut bytes);
    bytes
}

/// Two bodies with muscles, in water, that hold a point and each other.
fn living() -> Vec<u8> {
    let Game { mut ragdolls, bodies, world, .. } = played(Script::Piles, 6);
    let mut muscles = Muscles::default();
    (muscles.brace, muscles.root_force) = (true, 300.0);
    let partner = Anchor::Part { body: bodies[0], part: 2, point: Vec3::ZERO };
    for (&body, anchor) in bodies.iter().zip([Anchor::Point(DVec3::Y * 2.0), partner]) {
        ragdolls.animate(body, &Seed::default()).unwrap();
        ragdolls.set_tone(body, Parts::ALL, Tone::of(0.7), 0.5).unwrap();
        ragdolls.set_muscles(body, &muscles).unwrap();
        ragdolls.set_grip(body, 0, Some(Grip::new(4, Vec3::ZERO, anchor))).unwrap();
    }
    ragdolls.rise(bodies[1]).unwrap();
    ragdolls.hit(bodies[0], 1, Vec3::X * 20.0, None).unwrap();
    ragdolls.set_water(&[Water::level(2.0)]).unwrap();
    ragdolls.step(STEP, &world).unwrap();
    let mut bytes = vec![];
    ragdolls.save(&mut bytes);
    bytes
}

pub fn sets() -> Vec<Vec<u8>> {
    let games = [(Script::Piles, 38), (Script::Crowd, 30), (Script::Rays, 200), (Script::Flat, 39)];
    let exact = games.map(|(script, frames)| played(script, frames).save().ragdolls);
    exact
        .into_iter()
        .chain([client(), living()])
        .flat_map(|bytes| [lasting(&bytes), bytes])
        .collect()
}

pub fn read_set(input: &[u8]) -> bool {
    let (Game { bodies, world, .. }, _) = &*TRAFFIC;
    let mut set = RagdollSet::default();
    let before = set.state_hash();
    if set.restore(&resealed(input), CAST.all()).is_err() {
        assert_eq!(set.state_hash(), before, "a refusal changed the set");
        return false;
    }
    assert_finite(&set, bodies);
    set.pose_replicas(0.1, world).unwrap();
    set.step(STEP, world).unwrap();
    assert_finite(&set, bodies);
    for &body in bodies {
        _ = set.write_update(body, &mut Sender::new(8), 0.0, world, &mut [0; 255]);
        _ = set.lying(body, world);
        _ = set.apply_impulse(body, 0, Vec3::X, None);
    }
    _ = set.destroy(bodies[1]);
    let body = set.create(&CAST.rigs[0]).unwrap();
    set.seed(body, &Seed::default().with_position(DVec3::Y)).unwrap();
    set.step(STEP, world).unwrap();
    assert_finite(&set, bodies);
    assert_finite(&set, &[body]);
    true
}

pub fn worlds() -> Vec<Vec<u8>> {
    vec![TRAFFIC.1.world.clone(), played(Script::Rays, 0).save().world]
}

pub fn read_world(input: &[u8]) -> bool {
    let (game, saved) = &*TRAFFIC;
    let mut world = game.world.clone();
    if world.restore(&resealed(input), []).is_err() {
        let mut after = vec![];
        world.save(&mut after);
        assert!(after == saved.world, "a refusal changed the world");
        return false;
    }
    let mut set = RagdollSet::default();
    set.restore(&saved.ragdolls, CAST.all()).unwrap();
    set.step(STEP, &world).unwrap();
    assert_finite(&set, &game.bodies);
    _ = world.shift_origin(DVec3::X);
    true
}
