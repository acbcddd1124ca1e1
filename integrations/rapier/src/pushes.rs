//! Applies the ragdolls' pushes to Rapier's bodies.

use crate::object::body_of;
use ragdoll_core::Push;
use rapier3d::prelude::*;

#[derive(Debug, Default)]
pub(crate) struct Pushes {
    /// The bodies pushed in this step, each with its user force and torque from before the push.
    loaded: Vec<(RigidBodyHandle, Vector, Vector)>,
}

impl Pushes {
    /// Rapier takes substeps, so an impulse at the start of a step would drive a prop into its
    /// support. Only the share of a push that stops the prop is applied as an impulse. The rest is
    /// a force over the step, as is the whole of a push on a multibody's link.
    pub fn apply(&mut self, world: &mut PhysicsWorld, pushes: &[Push]) {
        let dt = world.integration_parameters.dt;
        for push in pushes {
            let handle = body_of(push.object);
            let Some(body) = world.bodies.get(handle).filter(|it| it.is_dynamic()) else {
                continue;
            };
            if body.is_sleeping() && push.is_resting {
                continue;
            }
            let is_link = world.multibody_joints.rigid_body_link(handle).is_some();
            let body = &mut world.bodies[handle];
            if body.is_sleeping() {
                body.wake_up(true);
            }
            let arm = push.point.as_vec3() - body.center_of_mass();
            let turn = arm.cross(push.impulse) + push.angular_impulse;
            let own = body.mass_properties();
            let give = push.impulse.dot(own.effective_inv_mass * push.impulse)
                + turn.dot(own.effective_world_inv_inertia * turn);
            let against = -push.impulse.dot(body.linvel()) - turn.dot(body.angvel());
            let sudden = if against > 0.0 && !is_link { (against / give).min(1.0) } else { 0.0 };
            body.apply_impulse(push.impulse * sudden, false);
            body.apply_torque_impulse(turn * sudden, false);
            self.loaded.push((handle, body.user_force(), body.user_torque()));
            body.add_force(push.impulse * ((1.0 - sudden) / dt), false);
            body.add_torque(turn * ((1.0 - sudden) / dt), false);
        }
    }

    /// Removes the pushes' forces, and restores the game's own.
    pub fn lift(&mut self, world: &mut PhysicsWorld) {
        for (handle, force, torque) in self.loaded.drain(..).rev() {
            if let Some(body) = world.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
                body.add_force(force, false);
                body.add_torque(torque, false);
            }
        }
    }
}
