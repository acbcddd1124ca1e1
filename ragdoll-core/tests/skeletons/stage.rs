//! One ragdoll to seed, step and read.

use crate::character::Character;
use ragdoll_core::glam::{Mat4, Vec3};
use ragdoll_core::{BodyKind, Fit, Floor, RagdollDesc, RagdollId, RagdollSet, Rig, Seed};

pub fn fit(character: &Character, scale: f32) -> RagdollDesc {
    Fit::new(&character.skeleton)
        .with_skin(&character.skin)
        .with_scale(scale)
        .with_kind(BodyKind::Humanoid)
        .desc()
        .unwrap()
}

/// The same figure with its hands, feet and gear fixed.
pub fn rigid(mut desc: RagdollDesc) -> RagdollDesc {
    desc.skeleton.as_mut().unwrap().dangles.clear();
    desc
}

pub struct Stage {
    pub rig: Rig,
    pub ragdolls: RagdollSet,
    pub body: RagdollId,
}

impl Stage {
    pub fn new(desc: &RagdollDesc) -> Self {
        let rig = Rig::new(desc).unwrap();
        let mut ragdolls = RagdollSet::default();
        let body = ragdolls.create(&rig).unwrap();
        Self { rig, ragdolls, body }
    }

    pub fn seed(&mut self, seed: Seed<'_>) {
        self.ragdolls.seed(self.body, &seed).unwrap();
    }

    /// Runs at 60 frames a second over a floor at height 0.
    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.ragdolls.step(1.0 / 60.0, &Floor(0.0)).unwrap();
        }
    }

    pub fn bones(&self) -> Vec<Mat4> {
        let mut bones = vec![Mat4::NAN; self.rig.bone_count()];
        self.ragdolls.read_bones(self.body, &mut bones).unwrap();
        bones
    }

    pub fn parts(&self) -> Vec<Mat4> {
        let mut parts = vec![Mat4::NAN; self.rig.part_count()];
        self.ragdolls.read_matrices(self.body, &mut parts).unwrap();
        parts
    }

    pub fn part(&self, name: &str) -> Mat4 {
        self.parts()[self.rig.desc().find_part(name).unwrap()]
    }
}

pub fn origin(matrix: Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

/// Origins within 1 mm, and axes within 0.1° and the same share of their length.
#[track_caller]
pub fn assert_same(got: Mat4, expected: Mat4, what: &str) {
    let apart = origin(got).distance(origin(expected));
    assert!(apart < 1e-3, "{what} is {apart} m away");
    for axis in 0..3 {
        let off = got.col(axis).distance(expected.col(axis)) / expected.col(axis).length();
        assert!(off < 0.1f32.to_radians(), "{what}: axis {axis} is {}° off", off.to_degrees());
    }
}

#[track_caller]
pub fn assert_all_same(got: &[Mat4], expected: &[Mat4], what: &str) {
    assert_eq!(got.len(), expected.len());
    for (index, (&got, &expected)) in got.iter().zip(expected).enumerate() {
        assert_same(got, expected, &format!("{what}: matrix {index}"));
    }
}
