//! A scene in Rapier, at its default iterations. It sweeps fast bodies against scenery by default.

use crate::words::Words;
use rapier3d::glamx::Mat4;
use rapier3d::prelude::*;

/// Per second. It stands in for joint friction, which takes joints off the SIMD path.
const ANGULAR_DAMPING: f32 = 0.5;
/// So stiff that a motor's force limit makes it dry friction.
const MOTOR_DAMPING: f32 = 1e4;
/// Figures share the other 31 collision groups.
const SCENERY: Group = Group::GROUP_32;

#[derive(Default)]
pub struct World {
    physics: PhysicsWorld,
    /// For each part of each kind, its frame in its body's.
    drawn: Vec<Pose>,
    parts: usize,
    bodies: Vec<RigidBodyHandle>,
    matrices: Vec<Mat4>,
}

impl World {
    pub fn read(words: &mut Words) -> Self {
        let mut world = Self::default();
        let sleep = words.count() == 1;
        world.physics.gravity = words.vector();
        let [dt, drag, friction, restitution, scenery_friction, joint_friction, hertz] =
            words.numbers();
        let piled = words.count() == 1;
        world.physics.integration_parameters.dt = dt;
        for solid in [words.list(cuboid), words.list(mesh)].into_iter().flatten() {
            let groups = InteractionGroups::all().with_memberships(SCENERY);
            let solid = solid.friction(scenery_friction).collision_groups(groups);
            world.physics.insert_collider(solid, None);
        }
        let kinds = words.list(|words| {
            let parts = words.list(|words| {
                let touching = |it: ColliderBuilder| {
                    it.friction(friction)
                        .restitution(restitution)
                        .restitution_combine_rule(CoefficientCombineRule::Max)
                };
                let capsules: Vec<_> = capsules(words).into_iter().map(touching).collect();
                world.drawn.push(words.pose());
                capsules
            });
            (
                parts,
                words.list(|words| {
                    (words.count(), words.count(), joint(words, joint_friction, hertz))
                }),
            )
        });
        world.parts = kinds[0].0.len();
        let body = RigidBodyBuilder::dynamic()
            .can_sleep(sleep)
            .linear_damping(drag)
            .angular_damping(if joint_friction > 0.0 { 0.0 } else { ANGULAR_DAMPING });
        let mut starts = vec![];
        for (parts, joints) in kinds.iter().cycle().take(words.count()) {
            let bodies: Vec<_> = (parts.iter())
                .map(|_| {
                    body.clone().pose(words.pose()).linvel(words.vector()).angvel(words.vector())
                })
                .collect();
            let own = if piled {
                Group::GROUP_1
            } else {
                loneliest_group(&mut starts, bodies[0].position.translation)
            };
            let groups = InteractionGroups::new(own, own | SCENERY, InteractionTestMode::And);
            let first = world.bodies.len();
            for (body, capsules) in bodies.into_iter().zip(parts) {
                let grouped = |capsule: &ColliderBuilder| capsule.clone().collision_groups(groups);
                let body = world.physics.insert(body, grouped(&capsules[0])).0;
                for capsule in &capsules[1..] {
                    world.physics.insert_collider(grouped(capsule), Some(body));
                }
                world.bodies.push(body);
            }
            for &(parent, child, joint) in joints {
                let [parent, child] = [parent, child].map(|part| world.bodies[first + part]);
                world.physics.insert_impulse_joint(parent, child, joint);
            }
        }
        world.matrices = vec![Mat4::IDENTITY; world.bodies.len()];
        world
    }

    pub fn step(&mut self) {
        self.physics.step();
        let parts = self.bodies.iter().zip(self.drawn.iter().cycle());
        for ((&body, drawn), matrix) in parts.zip(&mut self.matrices) {
            let pose = self.physics.bodies[body].position() * drawn;
            *matrix = Mat4::from_rotation_translation(pose.rotation, pose.translation);
        }
        std::hint::black_box(&self.matrices);
    }

    /// Every matrix, and then whether each figure sleeps.
    pub fn report(&self) -> impl Iterator<Item = f32> {
        let roots = self.bodies.iter().step_by(self.parts);
        let asleep = roots.map(|&body| f32::from(self.physics.bodies[body].is_sleeping()));
        self.matrices.iter().flat_map(Mat4::to_cols_array).chain(asleep)
    }
}

fn cuboid(words: &mut Words) -> ColliderBuilder {
    let [x, y, z] = words.numbers();
    ColliderBuilder::cuboid(x, y, z).position(words.pose())
}

fn mesh(words: &mut Words) -> ColliderBuilder {
    let vertices = words.list(Words::vector);
    let triangles = words.list(|words| std::array::from_fn(|_| words.count() as u32));
    ColliderBuilder::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)
        .expect("the mesh has triangles")
}

/// The first has all the mass. Its largest principal inertia goes on all three axes, or its joints' limits leak.
fn capsules(words: &mut Words) -> Vec<ColliderBuilder> {
    let mass = words.number();
    let mut all = words.list(|words| {
        let [radius, half_length] = words.numbers();
        ColliderBuilder::capsule_y(half_length, radius).position(words.pose()).density(0.0)
    });
    let solid = all[0].clone().mass(mass).build().mass_properties();
    let inertia = Vector::splat(solid.principal_inertia().max_element());
    all[0] = all[0].clone().mass_properties(MassProperties::new(Vector::ZERO, mass, inertia));
    all
}

/// Each axis has a limit of its own, because a cone takes the joint off the SIMD path.
fn joint(words: &mut Words, friction: f32, hertz: f32) -> GenericJoint {
    let hinge = words.count() == 1;
    let locked = if hinge {
        JointAxesMask::LOCKED_REVOLUTE_AXES
    } else {
        JointAxesMask::LOCKED_SPHERICAL_AXES
    };
    let mut joint = GenericJointBuilder::new(locked)
        .local_frame1(words.pose())
        .local_frame2(words.pose())
        .contacts_enabled(false);
    let [min, max, y, z] = words.numbers();
    let axes =
        [(JointAxis::AngX, [min, max]), (JointAxis::AngY, [-y, y]), (JointAxis::AngZ, [-z, z])];
    let (rest, rate) = (words.numbers::<3>(), std::f32::consts::TAU * hertz);
    for ((axis, limits), rest) in axes.into_iter().zip(rest).take(if hinge { 1 } else { 3 }) {
        joint = joint.limits(axis, limits);
        if hertz > 0.0 {
            joint = joint.motor_position(axis, rest, rate * rate, 2.0 * rate);
        }
        if friction > 0.0 {
            joint = joint.motor_velocity(axis, 0.0, MOTOR_DAMPING).motor_max_force(axis, friction);
        }
    }
    joint.build()
}

/// Takes the group whose figures start farthest from `start`, so that no two of a group meet. A
/// filtering hook would be exact, but costs time.
fn loneliest_group(taken: &mut Vec<(usize, Vector)>, start: Vector) -> Group {
    let mut nearest = [f32::INFINITY; 31];
    for &(group, other) in &*taken {
        nearest[group] = nearest[group].min(start.distance(other));
    }
    let group = (0..31).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b])).expect("there are some");
    taken.push((group, start));
    Group::from_bits_truncate(1 << group)
}
