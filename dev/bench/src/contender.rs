//! The engines that are compared.

use anyhow::Result;
use ragdoll_core::glam::{Quat, Vec3, vec3};
use ragdoll_core::{Parts, RagdollDesc, Rig, Settings, Tone};
use ragdoll_testkit::workload::{Engine, Launch, Run, Scene};

/// This library's name in every result.
pub const OURS: &str = "ragdoll";
/// In N·m. The other engines need it to sleep, and are timed without it.
pub const JOINT_FRICTION: f32 = 1.0;
/// The frequency of the other engines' joint motors, in hertz. They are critically damped.
pub const MOTOR_HERTZ: f32 = 4.0;
/// The box that stands for a floor in the other engines. Its top is at Y = 0.
pub const FLOOR_SIZE: Vec3 = vec3(400.0, 2.0, 400.0);

/// What a run is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Time, and the quality that goes with it. Nothing sleeps.
    Moving,
    /// The same, with every joint driven to the rest pose.
    Toned,
    /// How long bodies take to sleep, with whatever joint friction the engine needs for that.
    Settling,
}

/// An engine that can build any scene, at its default iterations.
pub trait Contender {
    /// In lower case.
    fn name(&self) -> &'static str;

    /// `desc` with the limits that this engine can have, which is what it is built from and
    /// scored against.
    fn adapt(&self, desc: &RagdollDesc) -> RagdollDesc {
        desc.clone()
    }

    /// `scene` with a `cast` of adapted descs, which take its launches in turn. Only one may be alive at a time.
    fn build_cast(
        &self,
        scene: &Scene,
        cast: &[RagdollDesc],
        purpose: Purpose,
    ) -> Result<Box<dyn Engine + '_>>;

    /// `scene` with its own desc, which is adapted.
    fn build(&self, scene: &Scene, purpose: Purpose) -> Result<Box<dyn Engine + '_>> {
        self.build_cast(scene, std::slice::from_ref(&scene.desc), purpose)
    }

    /// `scene` with an adapted desc.
    fn adapted(&self, scene: &Scene) -> Scene {
        Scene { desc: self.adapt(&scene.desc), ..scene.clone() }
    }
}

/// This library.
pub struct Ours(pub Settings);

impl Contender for Ours {
    fn name(&self) -> &'static str {
        OURS
    }

    fn build_cast(
        &self,
        scene: &Scene,
        cast: &[RagdollDesc],
        purpose: Purpose,
    ) -> Result<Box<dyn Engine + '_>> {
        let mut settings = self.0;
        settings.settle = purpose == Purpose::Settling;
        let mut run = Run::cast(scene, &rigs(cast)?, &settings)?;
        for &body in run.bodies.iter().filter(|_| purpose == Purpose::Toned) {
            run.ragdolls.set_tone(body, Parts::ALL, Tone::of(0.5), 0.0)?;
        }
        Ok(Box::new(run))
    }
}

pub fn rigs(cast: &[RagdollDesc]) -> Result<Vec<Rig>> {
    Ok(cast.iter().map(Rig::new).collect::<Result<_, _>>()?)
}

/// The bend of a hinge that is turned so, about this `axis` of its frame, in radians.
pub fn bend_of(turn: Quat, axis: Vec3) -> f32 {
    2.0 * (turn.xyz().dot(axis) / turn.w).atan()
}

/// How one part of a launched figure starts, as a rigid body.
pub struct Start {
    /// Of the part's origin.
    pub position: Vec3,
    pub rotation: Quat,
    /// Of its centre of mass.
    pub velocity: Vec3,
}

impl Start {
    pub fn new(rig: &Rig, index: usize, launch: &Launch) -> Self {
        let (parts, part) = (&rig.desc().parts, &rig.desc().parts[index]);
        let root = (0..parts.len()).find(|&part| rig.parent(part).is_none()).expect("it is a tree");
        let centre = part.position + part.rotation * rig.centre_of_mass(index).expect("it exists");
        let lever = launch.rotation * (centre - parts[root].position);
        let kick = launch.kick.filter(|kick| kick.0 == index).map_or(Vec3::ZERO, |kick| kick.1);
        Self {
            position: launch.position.as_vec3() + launch.rotation * part.position,
            rotation: launch.rotation * part.rotation,
            velocity: launch.velocity + launch.spin.cross(lever) + kick,
        }
    }
}
