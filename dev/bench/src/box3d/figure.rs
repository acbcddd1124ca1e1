//! A desc as bodies and joints.

use super::convert::{transform, vector};
use super::{World, level::SCENERY};
use crate::contender::{JOINT_FRICTION, MOTOR_HERTZ, Purpose, Start, bend_of};
use boxddd_sys::ffi::*;
use ragdoll_core::glam::{Mat4, Quat, Vec3};
use ragdoll_core::{JointDesc, JointKind, RagdollDesc, Rig, Settings, Shape};
use ragdoll_testkit::workload::Launch;
use std::f32::consts::FRAC_PI_2;

impl World {
    pub fn add_figure(&mut self, rig: &Rig, launch: &Launch, purpose: Purpose) {
        let first = self.bodies.len();
        // A positive group always collides with itself; the mask keeps other figures out, except in a pile.
        let group = (first / self.parts + 1) as i32;
        let filter = b3Filter {
            categoryBits: SCENERY << 1,
            maskBits: SCENERY | u64::from(launch.pile) << 1,
            groupIndex: group,
        };
        (0..self.parts).for_each(|part| self.add_part(rig, part, launch, filter));
        for joint in &rig.desc().joints {
            self.add_joint(rig.desc(), joint, &self.bodies[first..], purpose);
        }
    }

    fn add_part(&mut self, rig: &Rig, index: usize, launch: &Launch, filter: b3Filter) {
        let (desc, part) = (rig.desc(), &rig.desc().parts[index]);
        let Start { position, rotation, velocity } = Start::new(rig, index, launch);
        let b3Transform { p, q } = transform(position, rotation);
        // SAFETY: the world is alive, the defs start from Box3D's defaults, and the user data is
        // never read as a pointer.
        let body = unsafe {
            let mut def = b3DefaultBodyDef();
            (def.type_, def.position, def.rotation) = (b3BodyType_b3_dynamicBody, p, q);
            def.linearDamping = Settings::default().drag;
            def.userData = std::ptr::without_provenance_mut(self.bodies.len());
            let body = b3CreateBody(self.id, &def);

            let mut def = b3ShapeDef { filter, ..b3DefaultShapeDef() };
            def.baseMaterial.friction = desc.friction;
            def.baseMaterial.restitution = desc.restitution;
            for shape in &part.shapes {
                add_shape(body, &def, shape);
                // The main shape carries all the mass.
                def.density = 0.0;
            }
            b3Body_SetMassData(body, with_mass(b3Body_GetMassData(body), part.mass));
            b3Body_SetLinearVelocity(body, vector(velocity));
            b3Body_SetAngularVelocity(body, vector(launch.spin));
            body
        };
        self.bodies.push(body);
        self.matrices.push(Mat4::from_rotation_translation(rotation, position));
    }

    fn add_joint(
        &self,
        desc: &RagdollDesc,
        joint: &JointDesc,
        bodies: &[b3BodyId],
        purpose: Purpose,
    ) {
        let (friction, toned) =
            ((purpose == Purpose::Settling).then_some(JOINT_FRICTION), purpose == Purpose::Toned);
        let (parent, child) = (&desc.parts[joint.parent], &desc.parts[joint.child]);
        let anchor = parent.rotation.inverse() * (child.position - parent.position);
        let neutral = parent.rotation.inverse() * joint.neutral.unwrap_or(child.rotation);
        // Box3D's joints turn about Z, which `axis` takes to ours.
        let between = |base: b3JointDef, lean: Quat, axis: Quat| b3JointDef {
            bodyIdA: bodies[joint.parent],
            bodyIdB: bodies[joint.child],
            localFrameA: transform(anchor, neutral * lean * axis),
            localFrameB: transform(Vec3::ZERO, axis),
            ..base
        };
        let rest = |lean: Quat, axis: Quat| {
            (parent.rotation * neutral * lean * axis).inverse() * child.rotation * axis
        };
        match joint.kind {
            // SAFETY: the world and both bodies are alive, and the def starts from Box3D's default.
            JointKind::Ball { swing_x, swing_z, twist } => unsafe {
                let lean =
                    Quat::from_scaled_axis(Vec3::new(swing_x.middle(), 0.0, swing_z.middle()));
                let mut def = b3DefaultSphericalJointDef();
                let axis = Quat::from_rotation_x(-FRAC_PI_2);
                def.base = between(def.base, lean, axis);
                (def.enableSpring, def.hertz, def.dampingRatio) = (toned, MOTOR_HERTZ, 1.0);
                def.targetRotation = transform(Vec3::ZERO, rest(lean, axis)).q;
                (def.enableConeLimit, def.coneAngle) = (joint.limited, swing_x.half_width());
                def.enableTwistLimit = joint.limited;
                (def.lowerTwistAngle, def.upperTwistAngle) = (twist.min, twist.max);
                (def.enableMotor, def.maxMotorTorque) =
                    (friction.is_some(), friction.unwrap_or(0.0));
                b3CreateSphericalJoint(self.id, &def);
            },
            // SAFETY: as above.
            JointKind::Hinge { bend } => unsafe {
                let mut def = b3DefaultRevoluteJointDef();
                let axis = Quat::from_rotation_y(FRAC_PI_2);
                def.base = between(def.base, Quat::IDENTITY, axis);
                (def.enableSpring, def.hertz, def.dampingRatio) = (toned, MOTOR_HERTZ, 1.0);
                def.targetAngle = bend_of(rest(Quat::IDENTITY, axis), Vec3::Z);
                (def.enableLimit, def.lowerAngle, def.upperAngle) =
                    (joint.limited, bend.min, bend.max);
                (def.enableMotor, def.maxMotorTorque) =
                    (friction.is_some(), friction.unwrap_or(0.0));
                b3CreateRevoluteJoint(self.id, &def);
            },
            kind => unreachable!("{kind:?} in Box3D"),
        }
    }
}

/// `body` must be alive.
pub fn add_shape(body: b3BodyId, def: &b3ShapeDef, shape: &Shape) {
    // SAFETY: Box3D copies each shape before the call returns.
    unsafe {
        match *shape {
            Shape::Capsule { from, to, radius } if from == to => {
                b3CreateSphereShape(body, def, &b3Sphere { center: vector(from), radius })
            }
            Shape::Capsule { from, to, radius } => {
                let capsule = b3Capsule { center1: vector(from), center2: vector(to), radius };
                b3CreateCapsuleShape(body, def, &capsule)
            }
            Shape::Box { size, position, rotation } => {
                let Vec3 { x, y, z } = size / 2.0;
                let hull = b3MakeTransformedBoxHull(x, y, z, transform(position, rotation));
                // A hull's arrays follow its header, so the pointer must cover the whole.
                b3CreateHullShape(body, def, (&raw const hull).cast())
            }
            shape => unreachable!("{shape:?} in Box3D"),
        };
    }
}

fn with_mass(mut data: b3MassData, mass: f32) -> b3MassData {
    let scale = mass / data.mass;
    for column in [&mut data.inertia.cx, &mut data.inertia.cy, &mut data.inertia.cz] {
        *column = vector(Vec3::new(column.x, column.y, column.z) * scale);
    }
    b3MassData { mass, ..data }
}
