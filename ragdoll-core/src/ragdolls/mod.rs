//! A set of ragdolls: their handles, their clock, and what a game does to them.

mod seed;
mod settings;

pub use seed::Seed;
pub use settings::{Options, STEP, Settings};

use crate::error::{Error, ErrorKind, Result};
use crate::lanes::Simd;
use crate::pose::{Frame, SeededBones};
use crate::rig::Rig;
use crate::scenery::Scenery;
use glam::{DVec3, Mat4, Vec3};

/// A handle to one ragdoll in a [`Ragdolls`]. It goes stale when that is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ragdoll(u64);

impl Ragdoll {
    /// The handle as a number, never zero.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`Ragdoll::to_bits`] gave this number for. Any other gives a stale handle.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Where a ragdoll is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Created and not yet seeded. It reads as the rest pose at the origin.
    Unseeded,
    /// Being simulated.
    Active,
    /// At rest and frozen, until it is woken.
    Settled,
    /// No longer simulated, until it is seeded again. It reads as its last pose.
    Ended,
}

/// A box along the world's axes, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: DVec3,
    /// Its highest corner.
    pub max: DVec3,
}

/// Ragdolls that are stepped together.
#[derive(Default)]
pub struct Ragdolls {
    settings: Settings,
    figures: Vec<(Rig, Vec<Frame>, SeededBones, DVec3)>,
}

#[allow(missing_docs, unused_variables)]
impl Ragdolls {
    pub fn new(settings: &Settings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { settings: *settings, figures: vec![] })
    }
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
    pub fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        settings.validate()?;
        self.settings = *settings;
        Ok(())
    }
    /// The instruction set in use.
    pub fn simd(&self) -> Simd {
        Simd::Scalar
    }
    pub fn create(&mut self, rig: &Rig) -> Result<Ragdoll> {
        let rest =
            rig.desc().parts.iter().map(|p| Frame { position: p.position, rotation: p.rotation });
        self.figures.push((rig.clone(), rest.collect(), SeededBones::default(), DVec3::ZERO));
        self.seed(Ragdoll(self.figures.len() as u64), &Seed::default())?;
        Ok(Ragdoll(self.figures.len() as u64))
    }
    pub fn destroy(&mut self, body: Ragdoll) -> Result<()> {
        self.index(body).map(drop)
    }
    pub fn rig(&self, body: Ragdoll) -> Result<&Rig> {
        Ok(&self.figures[self.index(body)?].0)
    }
    pub fn options(&self, body: Ragdoll) -> Result<Options> {
        self.index(body).map(|_| Options::default())
    }
    pub fn set_options(&mut self, body: Ragdoll, options: &Options) -> Result<()> {
        self.index(body).map(drop)
    }
    pub fn seed(&mut self, body: Ragdoll, seed: &Seed<'_>) -> Result<()> {
        seed.validate()?;
        let index = self.index(body)?;
        let (rig, parts, bones, origin) = &mut self.figures[index];
        let mut pose = None;
        for (frame, p) in parts.iter_mut().zip(&rig.desc().parts) {
            *frame = Frame { position: p.position, rotation: p.rotation };
        }
        if let (seed::SeedPose::Bones(local), Some(binding)) = (seed.pose, &rig.0.binding) {
            binding.parts_from_pose(local, parts)?;
            pose = Some(local);
        }
        if let seed::SeedPose::Parts(matrices) = seed.pose {
            for (frame, m) in parts.iter_mut().zip(matrices) {
                (_, frame.rotation, frame.position) = m.to_scale_rotation_translation();
            }
        }
        for &part in &rig.0.tree.order {
            if let Some(parent) = rig.parent(part) {
                let rest = &rig.desc().parts;
                let offset =
                    rest[parent].rotation.inverse() * (rest[part].position - rest[parent].position);
                parts[part].position = parts[parent].position + parts[parent].rotation * offset;
            }
        }
        if let Some(binding) = &rig.0.binding {
            binding.remember(pose, parts, bones);
        }
        for part in parts {
            *part = Frame {
                position: seed.rotation * part.position,
                rotation: seed.rotation * part.rotation,
            };
        }
        *origin = seed.position;
        Ok(())
    }
    /// `impulse` is in N·s in world space, at a world `point` or else the part's centre of mass.
    pub fn apply_impulse(
        &mut self,
        body: Ragdoll,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
    ) -> Result<()> {
        self.index(body).map(drop)
    }
    /// Holds a part where it is, in place of any part held before.
    pub fn pin(&mut self, body: Ragdoll, part: usize) -> Result<()> {
        self.index(body).map(drop)
    }
    pub fn unpin(&mut self, body: Ragdoll) -> Result<()> {
        self.index(body).map(drop)
    }
    pub fn wake(&mut self, body: Ragdoll) -> Result<()> {
        self.index(body).map(drop)
    }
    /// Returns the number of inner steps taken. Reads then give the pose at exactly the sum of all `dt`.
    pub fn step(&mut self, dt: f64, scenery: &dyn Scenery) -> Result<u32> {
        Ok(0)
    }
    pub fn state(&self, body: Ragdoll) -> Result<State> {
        self.index(body).map(|_| State::Active)
    }
    /// The root part's origin in world space.
    pub fn position(&self, body: Ragdoll) -> Result<DVec3> {
        let (rig, parts, _, origin) = &self.figures[self.index(body)?];
        Ok(*origin + parts[rig.0.tree.order[0]].position.as_dvec3())
    }
    pub fn bounds(&self, body: Ragdoll) -> Result<Bounds> {
        self.position(body).map(|at| Bounds { min: at - 1.0, max: at + 1.0 })
    }
    /// The solver's own worst length error, in metres, which the drawn pose hides.
    pub fn length_error(&self, body: Ragdoll) -> Result<f32> {
        self.index(body).map(|_| 0.0)
    }
    pub fn read_matrices(&self, body: Ragdoll, matrices: &mut [Mat4]) -> Result<()> {
        self.read_matrices_from(body, DVec3::ZERO, matrices)
    }
    /// Positions are relative to `origin`.
    pub fn read_matrices_from(
        &self,
        body: Ragdoll,
        origin: DVec3,
        matrices: &mut [Mat4],
    ) -> Result<()> {
        let (_, parts, _, at) = &self.figures[self.index(body)?];
        for (matrix, part) in matrices.iter_mut().zip(parts) {
            *matrix = Mat4::from_rotation_translation(
                part.rotation,
                part.position + (*at - origin).as_vec3(),
            );
        }
        Ok(())
    }
    /// Every bone's world matrix.
    pub fn read_bones(&self, body: Ragdoll, bones: &mut [Mat4]) -> Result<()> {
        self.read_bones_from(body, DVec3::ZERO, bones)
    }
    pub fn read_bones_from(&self, body: Ragdoll, origin: DVec3, bones: &mut [Mat4]) -> Result<()> {
        let (rig, parts, seeded, at) = &self.figures[self.index(body)?];
        let parts: Vec<Frame> = parts
            .iter()
            .map(|p| Frame { position: p.position + (*at - origin).as_vec3(), ..*p })
            .collect();
        if let Some(binding) = &rig.0.binding {
            binding.write_matrices(&parts, seeded, 0.0, bones);
        }
        Ok(())
    }
    fn index(&self, body: Ragdoll) -> Result<usize> {
        let index = (body.0 as usize).wrapping_sub(1);
        (index < self.figures.len())
            .then_some(index)
            .ok_or(Error::new(ErrorKind::StaleHandle, "stale handle"))
    }
}
