//! Describes a Rapier body as a prop: its mass properties and its mount.

use ragdoll_core::glam::{BVec3, Vec3};
use ragdoll_core::{Mass, Mount};
use rapier3d::prelude::*;

/// A joint to a body at least this many times as heavy counts as a joint to the level.
const ANCHORING: f32 = 5.0;
/// The assumed mass of a kinematic character, in kilograms.
const WALKER: f32 = 80.0;

/// Whether a body is a living character: a single upright capsule that cannot tip over.
pub(crate) fn is_walker(world: &PhysicsWorld, body: &RigidBody) -> bool {
    let locks = body.is_rotation_locked().into_iter().filter(|&it| it).count();
    let is_upright = |&handle: &ColliderHandle| {
        let collider = &world.colliders[handle];
        let axis = collider
            .shape()
            .as_capsule()
            .map(|it| collider.position().rotation * it.segment.scaled_direction());
        axis.is_some_and(|axis| {
            axis.normalize_or_zero().dot(world.gravity.normalize_or(Vec3::Y)).abs() > 0.99
        })
    };
    let mut solid = body.colliders().iter().filter(|&&it| !world.colliders[it].is_sensor());
    (body.is_kinematic() || body.is_dynamic() && locks >= 2)
        && solid.next().is_some_and(is_upright)
        && solid.next().is_none()
}

pub(crate) fn mass(world: &PhysicsWorld, handle: RigidBodyHandle) -> Option<Mass> {
    let body = world.bodies.get(handle)?;
    if is_walker(world, body) {
        return Some(Mass::walker(if body.is_dynamic() && body.mass() > 0.0 {
            body.mass()
        } else {
            WALKER
        }));
    }
    if !body.is_dynamic() || body.mass() == 0.0 {
        return None;
    }
    let own = body.mass_properties().local_mprops;
    let mut mass =
        Mass::new(body.mass(), own.inv_principal_inertia.recip()).with_centre(own.local_com);
    mass.axes = own.principal_inertia_local_frame;

    let impulse_joints =
        world.impulse_joints_with(handle).map(|(one, other, _, joint)| (one, other, &joint.data));
    let links = world.multibody_joints.attached_joints(handle).filter_map(|(one, other, joint)| {
        let (tree, link) = world.multibody_joints.get(joint)?;
        Some((one, other, &tree.link(link)?.joint.data))
    });
    for (one, other, joint) in impulse_joints.chain(links).filter(|it| it.2.is_enabled()) {
        let (holder, frame) =
            if one == handle { (other, joint.local_frame1) } else { (one, joint.local_frame2) };
        let holder = &world.bodies[holder];
        if !holder.is_dynamic() || holder.mass() >= ANCHORING * body.mass() {
            let (point, axis) = (frame.translation, frame.rotation * Vec3::X);
            let frames = [(one, joint.local_frame1), (other, joint.local_frame2)];
            let [first, second] = frames.map(|(body, frame)| world.bodies[body].position() * frame);
            let travel = first.inv_mul(&second);
            let turn = travel.rotation * travel.rotation.w.signum();
            let (mount, free, now) = match joint.locked_axes {
                JointAxesMask::LOCKED_REVOLUTE_AXES => {
                    (Mount::Hinge { point, axis }, JointAxis::AngX, 2.0 * turn.x.atan2(turn.w))
                }
                JointAxesMask::LOCKED_PRISMATIC_AXES => {
                    (Mount::Slider { axis }, JointAxis::LinX, travel.translation.x)
                }
                JointAxesMask::LOCKED_FIXED_AXES => {
                    return Some(mass.with_mount(Mount::Slider { axis }).with_play([0.0; 2]));
                }
                _ => continue,
            };
            let [back, on] =
                joint.limits(free).map_or(mass.play, |it| [now - it.min, it.max - now]);
            return Some(mass.with_mount(mount).with_play(if one == handle {
                [on, back]
            } else {
                [back, on]
            }));
        }
    }
    Some(with_locks(mass, body))
}

/// Makes a body whose axis locks leave one degree of freedom a hinge or a slider. One that cannot
/// rotate gets infinite inertia. The solver sees any other lock only as a resistance.
fn with_locks(mut mass: Mass, body: &RigidBody) -> Mass {
    let slides = Vec3::from(body.mass_properties().effective_inv_mass.cmpgt(Vec3::ZERO));
    let turns = Vec3::from(!BVec3::from(body.is_rotation_locked()));
    let back = body.rotation().conjugate();
    match (slides.element_sum() as u8, turns.element_sum() as u8) {
        (0, 1) => mass.mount = Mount::Hinge { point: mass.centre, axis: back * turns },
        (1, 0) => mass.mount = Mount::Slider { axis: back * slides },
        (_, 0) => mass.inertia = Vec3::INFINITY,
        _ => {}
    }
    mass
}
