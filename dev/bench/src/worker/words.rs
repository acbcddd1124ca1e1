//! A scene as the numbers of a `build` command.
//!
//! A pose is a position and a quaternion, XYZW. A list starts with its length. In order:
//!
//! - 1 if bodies may sleep; gravity; the step; drag; a part's friction and restitution; the scenery's
//!   friction; the joints' friction; their motors' frequency, or 0; 1 if figures collide with each other.
//! - Boxes: half size, pose.
//! - Meshes: a list of vertices, a list of triangles.
//! - Kinds of figure, each with:
//!   - Parts: mass; a list of capsules along Y, each a radius, a half length and a pose in the body, which for the
//!     first is none; and the part's pose in its body.
//!   - Joints: parent; child; 1 for a hinge; its pose in each body; the least and the most turn about X;
//!     the most swing about Y and about Z; its turn about X, Y and Z at rest.
//! - Figures, which take those kinds in turn: for each part, its body's pose, velocity and spin.

use crate::contender::{FLOOR_SIZE, JOINT_FRICTION, MOTOR_HERTZ, Purpose, Start, bend_of, rigs};
use anyhow::{Result, bail};
use ragdoll_core::glam::{Affine3A, Quat, Vec3};
use ragdoll_core::{JointDesc, JointKind, PartDesc, RagdollDesc, STEP, Settings, Shape, Surface};
use ragdoll_testkit::workload::{Level, Scene, Solid};
use std::f32::consts::FRAC_PI_2;
use std::fmt::Display;

pub fn describe(scene: &Scene, cast: &[RagdollDesc], purpose: Purpose) -> Result<String> {
    let (desc, rigs, settings) = (&cast[0], rigs(cast)?, Settings::default());
    let (mut words, settling) = (Words::default(), purpose == Purpose::Settling);
    words.add([u8::from(settling)]);
    words.add(settings.gravity.to_array());
    words.add([STEP as f32, settings.drag, desc.friction, desc.restitution]);
    words.add([Surface::default().friction, if settling { JOINT_FRICTION } else { 0.0 }]);
    words.add([if purpose == Purpose::Toned { MOTOR_HERTZ } else { 0.0 }]);
    words.add([u8::from(scene.launches.iter().any(|launch| launch.pile != 0))]);
    words.level(&scene.level)?;

    words.add([cast.len()]);
    let kinds = cast.iter().map(|desc| words.kind(desc)).collect::<Result<Vec<_>>>()?;
    words.add([scene.launches.len()]);
    for (launch, (rig, bodies)) in scene.launches.iter().zip(rigs.iter().zip(&kinds).cycle()) {
        for (index, body) in bodies.iter().enumerate() {
            let Start { position, rotation, velocity } = Start::new(rig, index, launch);
            words.pose(pose(position, rotation) * body.in_part);
            words.add(velocity.to_array());
            words.add(launch.spin.to_array());
        }
    }
    Ok(words.0)
}

struct Capsule {
    in_part: Affine3A,
    radius: f32,
    half_length: f32,
}

impl Capsule {
    fn new(part: &PartDesc, shape: &Shape) -> Result<Self> {
        let &Shape::Capsule { from, to, radius } = shape else {
            bail!("`{}` has a shape that is no capsule", part.name);
        };
        let along = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let half_length = from.distance(to) / 2.0;
        Ok(Self { in_part: pose(from.midpoint(to), along), radius, half_length })
    }
}

fn pose(position: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation.normalize(), position)
}

#[derive(Default)]
struct Words(String);

impl Words {
    fn add(&mut self, numbers: impl IntoIterator<Item = impl Display>) {
        self.0.extend(numbers.into_iter().map(|number| format!(" {number}")));
    }

    fn pose(&mut self, pose: Affine3A) {
        let (_, rotation, position) = pose.to_scale_rotation_translation();
        self.add(position.to_array());
        self.add(rotation.normalize().to_array());
    }

    /// Returns the first capsule of each part, whose frame is its body's.
    fn kind(&mut self, desc: &RagdollDesc) -> Result<Vec<Capsule>> {
        self.add([desc.parts.len()]);
        let mut bodies = vec![];
        for part in &desc.parts {
            let body = Capsule::new(part, &part.shapes[0])?;
            self.add([part.mass, part.shapes.len() as f32]);
            for shape in &part.shapes {
                let capsule = Capsule::new(part, shape)?;
                self.add([capsule.radius, capsule.half_length]);
                self.pose(body.in_part.inverse() * capsule.in_part);
            }
            self.pose(body.in_part.inverse());
            bodies.push(body);
        }
        self.add([desc.joints.len()]);
        desc.joints.iter().try_for_each(|joint| self.joint(desc, joint, &bodies))?;
        Ok(bodies)
    }

    fn level(&mut self, level: &Level) -> Result<()> {
        let (mut boxes, mut meshes) = (vec![], vec![]);
        for solid in &level.0 {
            match *solid {
                Solid::Floor => {
                    boxes.push((FLOOR_SIZE, pose(FLOOR_SIZE * Vec3::NEG_Y / 2.0, Quat::IDENTITY)));
                }
                Solid::Cuboid { size, centre, rotation } => {
                    boxes.push((size, pose(centre.as_vec3(), rotation)));
                }
                Solid::Terrain(ref terrain) => meshes.push(terrain),
                _ => bail!("a worker's level has only boxes and terrain"),
            }
        }
        self.add([boxes.len()]);
        for (size, pose) in boxes {
            self.add((size / 2.0).to_array());
            self.pose(pose);
        }
        self.add([meshes.len()]);
        for mesh in meshes {
            let triangles = mesh.triangles();
            self.add([mesh.vertices().len()]);
            self.add(mesh.vertices().iter().flat_map(Vec3::to_array));
            self.add([triangles.len()]);
            self.add(triangles.as_flattened());
        }
        Ok(())
    }

    fn joint(&mut self, desc: &RagdollDesc, joint: &JointDesc, bodies: &[Capsule]) -> Result<()> {
        // A worker's joints turn about X, which `axis` takes to ours.
        let (hinge, lean, axis, limits) = match joint.kind {
            JointKind::Hinge { bend } if joint.limited => {
                (1, Quat::IDENTITY, Quat::IDENTITY, [bend.min, bend.max, 0.0, 0.0])
            }
            JointKind::Ball { swing_x, swing_z, twist } if joint.limited => (
                0,
                Quat::from_scaled_axis(Vec3::new(swing_x.middle(), 0.0, swing_z.middle())),
                Quat::from_rotation_z(FRAC_PI_2),
                [twist.min, twist.max, swing_x.half_width(), swing_z.half_width()],
            ),
            _ => bail!("`{}` is not a hinge or a ball joint with limits", joint.name),
        };
        let (parent, child) = (&desc.parts[joint.parent], &desc.parts[joint.child]);
        let in_model = pose(child.position, joint.neutral.unwrap_or(child.rotation) * lean * axis);
        let parent_body = pose(parent.position, parent.rotation) * bodies[joint.parent].in_part;
        self.add([joint.parent, joint.child, hinge]);
        self.pose(parent_body.inverse() * in_model);
        self.pose(bodies[joint.child].in_part.inverse() * pose(Vec3::ZERO, axis));
        self.add(limits);
        let rest = in_model.to_scale_rotation_translation().1.inverse() * child.rotation * axis;
        self.add(Vec3::AXES.map(|axis| bend_of(rest, axis)));
        Ok(())
    }
}
