//! One flat figure in a level, measured on its sprites.

use crate::character;
use ragdoll_core::glam::{DVec2, Mat4, dvec2};
use ragdoll_core::*;
use std::f32::consts::{PI, TAU};

pub fn pixels() -> FlatSpace {
    FlatSpace::new(character::PIXELS_PER_METRE, true).unwrap()
}

/// A floor at zero, between walls 4 m to either side.
pub fn room() -> FlatScenery {
    let corners = [[-400.0, -9e3], [-400.0, 0.0], [400.0, 0.0], [400.0, -9e3]].map(DVec2::from);
    let mut room = FlatScenery::default();
    room.add_line(&corners, pixels(), &Surface::default()).unwrap();
    room
}

/// The rest pose, turned about the feet and raised by `height` pixels.
pub fn tilted(angle: f32, height: f64) -> Vec<FlatPose> {
    let pose = |bone: &FlatBone| FlatPose {
        position: DVec2::from_angle(angle.into()).rotate(bone.rest.position) - dvec2(0.0, height),
        angle: bone.rest.angle + angle,
    };
    character::bones().iter().map(pose).collect()
}

pub fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

pub struct Stage {
    pub set: RagdollSet,
    pub body: RagdollId,
    pub bones: Vec<FlatBone>,
    pub space: FlatSpace,
}

impl Stage {
    pub fn new(seed: &FlatSeed<'_>) -> Self {
        Self::of(character::bones(), pixels(), seed)
    }

    pub fn of(bones: Vec<FlatBone>, space: FlatSpace, seed: &FlatSeed<'_>) -> Self {
        let mut set = RagdollSet::default();
        let rig = Rig::new(&RagdollDesc::from_flat_bones(&bones, space).unwrap()).unwrap();
        let body = set.create(&rig).unwrap();
        set.seed_flat(body, seed, space).unwrap();
        Self { set, body, bones, space }
    }

    pub fn run(&mut self, steps: usize, level: &dyn Scenery) {
        (0..steps).for_each(|_| _ = self.set.step(STEP, level).unwrap());
    }

    pub fn settled(&self) -> bool {
        self.set.state(self.body).unwrap() == State::Settled
    }

    pub fn poses(&self) -> Vec<FlatPose> {
        let mut poses = vec![FlatPose::default(); self.bones.len()];
        self.set.read_flat(self.body, self.space, &mut poses).unwrap();
        poses
    }

    /// The farthest that any part is from the plane, in metres, or tilted from it, in radians.
    pub fn off_plane(&self) -> f32 {
        let mut matrices = vec![Mat4::IDENTITY; self.bones.len()];
        self.set.read_matrices(self.body, &mut matrices).unwrap();
        let off = |part: &Mat4| [part.y_axis.z, part.z_axis.z, part.w_axis.z].map(f32::abs);
        matrices.iter().flat_map(off).fold(0.0, f32::max)
    }

    /// The most that any joint is past its limits, in degrees. `side` is -1 for a mirrored figure.
    pub fn excess(&self, side: f32) -> f32 {
        let poses = self.poses();
        let excess = |(bone, pose): (&FlatBone, &FlatPose)| {
            let (parent, limits) = (bone.parent?, bone.limits?);
            let rest = bone.rest.angle - self.bones[parent].rest.angle;
            let bend = side * (pose.angle - poses[parent].angle) - rest;
            Some(wrapped(bend - limits.middle()).abs() - limits.half_width())
        };
        self.bones.iter().zip(&poses).filter_map(excess).fold(0.0, f32::max).to_degrees()
    }
}
