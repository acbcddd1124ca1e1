//! A state opens in a release whose solver is not the one that saved it.

use ragdoll_core::glam::{DVec3, Mat4};
use ragdoll_core::{RagdollId, RagdollSet, Restored, State};
use ragdoll_testkit::replay::{CAST, Script, played, resealed};

/// The same state with another build's signature, and a section that this one has never heard of.
pub fn from_another_release(bytes: &[u8]) -> Vec<u8> {
    let mut at = 12;
    while &bytes[at..at + 4] != b"EXCT" {
        at += 12 + u64::from_le_bytes(*bytes[at + 4..].first_chunk().unwrap()) as usize;
    }
    let section = |tag: &[u8; 4]| [&tag[..], &9_u64.to_le_bytes(), b"different"].concat();
    resealed(&[&bytes[..at], &section(b"NEWS"), &section(b"EXCT"), &[0; 8]].concat())
}

/// Every part and bone.
fn matrices(ragdolls: &RagdollSet, body: RagdollId, origin: DVec3) -> Vec<Mat4> {
    let rig = ragdolls.rig(body).unwrap();
    let mut matrices = vec![Mat4::NAN; rig.part_count() + rig.bone_count()];
    let (parts, bones) = matrices.split_at_mut(rig.part_count());
    ragdolls.read_matrices_from(body, origin, parts).unwrap();
    ragdolls.read_bones_from(body, origin, bones).unwrap();
    matrices
}

/// The farthest that any part or bone of a body is from its twin, in metres.
fn distance(one: &RagdollSet, other: &RagdollSet, body: RagdollId) -> f32 {
    let [one, other] = [one, other].map(|set| matrices(set, body, one.position(body).unwrap()));
    one.iter().zip(other).map(|(a, b)| a.w_axis.distance(b.w_axis)).fold(0.0, f32::max)
}

#[test]
fn a_migrated_game_looks_the_same_and_its_settled_bodies_stay_so() {
    for script in Script::ALL {
        let (mut unbroken, mut migrated) = (played(script, 385), played(script, 0));
        let mut saved = unbroken.save();
        saved.ragdolls = from_another_release(&saved.ragdolls);
        assert_eq!(migrated.restore(&saved), Ok(Restored::Migrated));
        let (one, other) = (&unbroken.ragdolls, &migrated.ragdolls);
        assert_eq!((one.settings(), &[][..]), (other.settings(), other.events()));
        let mut settled = vec![];
        for &body in &unbroken.bodies {
            assert_eq!(
                (one.state(body), one.options(body)),
                (other.state(body), other.options(body))
            );
            assert!(
                distance(one, other, body) < 2e-3,
                "{script:?}: {}",
                distance(one, other, body)
            );
            settled.extend((one.state(body) == Ok(State::Settled)).then_some(body));
        }
        for _ in 0..4 {
            unbroken.play().unwrap();
            migrated.play().unwrap();
        }
        let (one, other) = (&unbroken.ragdolls, &migrated.ragdolls);
        // In the crowd, settled bodies follow their targets.
        settled.retain(|_| script != Script::Crowd);
        for body in settled.into_iter().filter(|&body| one.state(body) == Ok(State::Settled)) {
            assert_eq!(other.state(body), Ok(State::Settled), "{script:?}");
            assert!(distance(one, other, body) < 1e-4, "{script:?}");
        }
    }
}

#[test]
fn a_migrated_body_in_the_air_flies_and_spins_on() {
    use ragdoll_core::glam::vec3;
    use ragdoll_core::{STEP, Seed};
    for rig in &CAST.rigs {
        let (mut unbroken, mut migrated, mut bytes) =
            (RagdollSet::default(), RagdollSet::default(), vec![]);
        let body = unbroken.create(rig).unwrap();
        let seed =
            Seed::default().with_velocity(vec3(8.0, 5.0, 1.0)).with_spin(vec3(3.0, 2.0, -4.0));
        unbroken.seed(body, &seed).unwrap();
        (0..20).for_each(|_| _ = unbroken.step(STEP, &()).unwrap());
        unbroken.save(&mut bytes);
        migrated.restore(&from_another_release(&bytes), [rig]).unwrap();
        for set in [&mut unbroken, &mut migrated] {
            set.step(0.1, &()).unwrap();
        }
        let apart = distance(&unbroken, &migrated, body);
        assert!(apart < 0.01, "{apart} m apart after nearly a metre");
    }
}
