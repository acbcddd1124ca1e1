//! A harness for each decoder, which the fuzzer in `dev/fuzz` and the tests share.
//!
//! A harness takes any bytes, and uses whatever is accepted as a game would. It panics if a pose is
//! not finite, or if a refusal changed something.

mod packets;
mod states;
mod texts;

use glam::Mat4;
use ragdoll_core::{RagdollId, RagdollSet};

/// A reader of bytes that come from outside.
pub struct Decoder {
    /// Of its fuzz target.
    pub name: &'static str,
    /// Sound inputs, to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
    /// The harness. It returns whether the bytes were accepted.
    pub read: fn(&[u8]) -> bool,
}

/// Every decoder.
pub const DECODERS: [Decoder; 5] = [
    Decoder { name: "packets", samples: packets::samples, read: packets::read },
    Decoder { name: "saved_set", samples: states::sets, read: states::read_set },
    Decoder { name: "saved_world", samples: states::worlds, read: states::read_world },
    Decoder { name: "rig_file", samples: texts::rigs, read: texts::read_rig },
    Decoder { name: "scene_file", samples: texts::scenes, read: texts::read_scene },
];

/// The decoder with this name.
pub fn decoder(name: &str) -> &'static Decoder {
    DECODERS.iter().find(|decoder| decoder.name == name).expect("no decoder has that name")
}

/// Whether every part and bone of a ragdoll is finite. A stale handle has none that is not.
pub fn is_finite(ragdolls: &RagdollSet, body: RagdollId) -> bool {
    let Ok(rig) = ragdolls.rig(body) else { return true };
    let mut matrices = vec![Mat4::ZERO; rig.part_count() + rig.bone_count()];
    let (parts, bones) = matrices.split_at_mut(rig.part_count());
    ragdolls.read_matrices(body, parts).unwrap();
    ragdolls.read_bones(body, bones).unwrap();
    matrices.iter().all(Mat4::is_finite)
}

#[track_caller]
fn assert_finite(ragdolls: &RagdollSet, bodies: &[RagdollId]) {
    assert!(bodies.iter().all(|&body| is_finite(ragdolls, body)), "a pose is not finite");
}
