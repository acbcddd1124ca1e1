//! Box3D, with continuous collision and its usual four substeps, on one thread.

mod convert;
mod figure;
mod level;

use crate::contender::{Contender, Purpose, rigs};
use anyhow::Result;
use boxddd_sys::ffi::*;
use ragdoll_core::glam::{Mat4, Vec3};
use ragdoll_core::{AngleRange, JointKind, RagdollDesc, STEP, Settings};
use ragdoll_testkit::workload::{Engine, Scene};

const SUBSTEPS: i32 = 4;

pub struct Box3d;

impl Contender for Box3d {
    fn name(&self) -> &'static str {
        "box3d"
    }

    /// Its cones are round, so each takes the larger half angle, up to the 90° that it allows.
    fn adapt(&self, desc: &RagdollDesc) -> RagdollDesc {
        let mut desc = desc.clone();
        for joint in &mut desc.joints {
            if let JointKind::Ball { swing_x, swing_z, .. } = &mut joint.kind {
                let half = swing_x.half_width().max(swing_z.half_width()).min(90f32.to_radians());
                for swing in [swing_x, swing_z] {
                    *swing = AngleRange { min: swing.middle() - half, max: swing.middle() + half };
                }
            }
        }
        desc
    }

    fn build_cast(
        &self,
        scene: &Scene,
        cast: &[RagdollDesc],
        purpose: Purpose,
    ) -> Result<Box<dyn Engine + '_>> {
        let (rigs, settling) = (rigs(cast)?, purpose == Purpose::Settling);
        let mut world = World::new(Settings::default().gravity, settling, rigs[0].part_count());
        scene.level.0.iter().for_each(|solid| world.add_solid(solid));
        for (launch, rig) in scene.launches.iter().zip(rigs.iter().cycle()) {
            world.add_figure(rig, launch, purpose);
        }
        Ok(Box::new(world))
    }
}

/// Every id in it is valid until it is dropped.
struct World {
    id: b3WorldId,
    /// Shapes borrow these, so they outlive the world.
    meshes: Vec<*mut b3MeshData>,
    /// Every figure's parts. A body's user data is its index here.
    bodies: Vec<b3BodyId>,
    matrices: Vec<Mat4>,
    parts: usize,
}

impl World {
    fn new(gravity: Vec3, sleep: bool, parts: usize) -> Self {
        // SAFETY: the def starts from Box3D's default, and outlives the call.
        let id = unsafe {
            let mut def = b3DefaultWorldDef();
            (def.gravity, def.enableSleep, def.workerCount) = (convert::vector(gravity), sleep, 1);
            b3CreateWorld(&def)
        };
        Self { id, meshes: vec![], bodies: vec![], matrices: vec![], parts }
    }
}

impl Engine for World {
    fn step(&mut self) {
        // SAFETY: the world is alive, and its events stay valid until its next step.
        let moves = unsafe {
            b3World_Step(self.id, STEP as f32, SUBSTEPS);
            match b3World_GetBodyEvents(self.id) {
                events if events.moveCount == 0 => &[],
                events => std::slice::from_raw_parts(events.moveEvents, events.moveCount as usize),
            }
        };
        // Move events are Box3D's fast way to read transforms.
        for moved in moves {
            self.matrices[moved.userData.addr()] = convert::matrix(moved.transform);
        }
    }

    fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    fn is_settled(&self, figure: usize) -> bool {
        // SAFETY: the body is alive. Joined bodies sleep together, so one speaks for all.
        !unsafe { b3Body_IsAwake(self.bodies[figure * self.parts]) }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, and the meshes after the shapes that use them.
        unsafe {
            b3DestroyWorld(self.id);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}
