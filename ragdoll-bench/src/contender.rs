//! The engines that are compared.

use ragdoll_core::{RagdollDesc, Result, Settings, Simd};
use ragdoll_workload::{Engine, Run, Scene};

/// What a run is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Time, and the quality that goes with it. Nothing sleeps.
    Moving,
    /// How long bodies take to sleep, with whatever joint friction the engine needs for that.
    Settling,
}

/// An engine that can build any scene, at its default iterations.
pub trait Contender {
    /// In lower case.
    fn name(&self) -> &'static str;

    /// `desc` with the limit shapes that this engine has, which is what it is built from and
    /// scored against.
    fn adapt(&self, desc: &RagdollDesc) -> RagdollDesc {
        desc.clone()
    }

    /// `scene` holds an adapted desc.
    fn build(&self, scene: &Scene, purpose: Purpose) -> Result<Box<dyn Engine>>;
}

/// This library, at default settings.
pub struct Ours(pub Simd);

impl Contender for Ours {
    fn name(&self) -> &'static str {
        "ragdoll"
    }

    fn build(&self, scene: &Scene, purpose: Purpose) -> Result<Box<dyn Engine>> {
        let mut settings = Settings::default();
        (settings.simd, settings.settle) = (self.0, purpose == Purpose::Settling);
        Ok(Box::new(Run::new(scene, &settings)?))
    }
}
