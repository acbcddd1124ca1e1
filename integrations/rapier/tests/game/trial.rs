//! One figure in a Rapier world: a ragdoll of ours, or one of Rapier's own with the same parts.

use ragdoll_core::glam::{Mat4, Quat, Vec3, vec3};
use ragdoll_core::{JointKind, RagdollDesc, RagdollId, RagdollSet, Rig, Seed, Shape, State};
use ragdoll_rapier::Adapter;
use rapier3d::prelude::*;
use std::f32::consts::FRAC_PI_2;

pub struct Trial {
    pub world: PhysicsWorld,
    pub ragdolls: RagdollSet,
    pub adapter: Adapter,
    pub body: RagdollId,
    desc: RagdollDesc,
    is_ours: bool,
    /// The parts of Rapier's own ragdoll.
    parts: Vec<RigidBodyHandle>,
    dice: u64,
}

impl Trial {
    /// A floor, with its top at zero.
    pub fn new(is_ours: bool, hertz: u32, number: u64) -> Self {
        let (mut world, mut ragdolls, desc) =
            (PhysicsWorld::new(), RagdollSet::default(), RagdollDesc::humanoid());
        world.integration_parameters.dt = 1.0 / hertz as f32;
        world.insert_collider(
            ColliderBuilder::cuboid(60.0, 1.0, 60.0).translation(Vec3::NEG_Y).friction(0.6),
            None,
        );
        let body = ragdolls.create(&Rig::new(&desc).unwrap()).unwrap();
        Self {
            world,
            ragdolls,
            adapter: Adapter::default(),
            body,
            desc,
            is_ours,
            parts: vec![],
            dice: number,
        }
    }

    /// A number between minus and plus `most`.
    pub fn jitter(&mut self, most: f32) -> f32 {
        self.dice = (self.dice + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) >> 1;
        ((self.dice % 2001) as f32 / 1000.0 - 1.0) * most
    }

    pub fn block(&mut self, body: RigidBodyBuilder, size: Vec3, mass: f32) -> RigidBodyHandle {
        let collider = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
        self.world.insert(body, collider.mass(mass).friction(0.6)).0
    }

    /// Starts the figure upright with its feet `at` a place, or on its back with its pelvis there and its head toward -Z.
    pub fn start(&mut self, at: Vec3, is_lying: bool, velocity: Vec3) {
        let lean = if is_lying { -FRAC_PI_2 } else { 0.0 };
        let rotation = Quat::from_rotation_y(self.jitter(0.2))
            * Quat::from_rotation_x(lean + self.jitter(0.05));
        let pelvis = if is_lying { rotation * self.desc.parts[0].position } else { Vec3::ZERO };
        let at = at - pelvis + vec3(self.jitter(0.04), 0.0, self.jitter(0.04));
        if self.is_ours {
            let seed = Seed::default()
                .with_position(at.into())
                .with_rotation(rotation)
                .with_velocity(velocity);
            self.ragdolls.seed(self.body, &seed).unwrap();
        } else {
            self.build_own(Pose::from_parts(at, rotation), velocity);
        }
    }

    fn build_own(&mut self, root: Pose, velocity: Vec3) {
        let rest = |part: usize| {
            Pose::from_parts(self.desc.parts[part].position, self.desc.parts[part].rotation)
        };
        for (index, part) in self.desc.parts.iter().enumerate() {
            let (Segment { a, b }, radius) = self.capsule(index);
            let body = RigidBodyBuilder::dynamic()
                .pose(root * rest(index))
                .linvel(velocity)
                .angular_damping(0.5);
            let collider = ColliderBuilder::capsule_from_endpoints(a, b, radius)
                .mass(part.mass)
                .friction(self.desc.friction);
            self.parts.push(self.world.insert(body, collider).0);
        }
        for joint in &self.desc.joints {
            // Rapier's joints twist or bend about X.
            let (locked, lean, axis, ranges) = match joint.kind {
                JointKind::Hinge { bend } => (
                    JointAxesMask::LOCKED_REVOLUTE_AXES,
                    Vec3::ZERO,
                    0.0,
                    vec![[bend.min, bend.max]],
                ),
                JointKind::Ball { swing_x, swing_z, twist } => {
                    let [y, z] = [swing_x, swing_z].map(|it| [-it.half_width(), it.half_width()]);
                    (
                        JointAxesMask::LOCKED_SPHERICAL_AXES,
                        vec3(swing_x.middle(), 0.0, swing_z.middle()),
                        FRAC_PI_2,
                        vec![[twist.min, twist.max], y, z],
                    )
                }
                _ => unreachable!("the humanoid has no other joints"),
            };
            let (child, axis) = (rest(joint.child), Quat::from_rotation_z(axis));
            let middle =
                joint.neutral.unwrap_or(child.rotation) * Quat::from_scaled_axis(lean) * axis;
            let mut own = GenericJointBuilder::new(locked)
                .local_frame1(
                    rest(joint.parent).inverse() * Pose::from_parts(child.translation, middle),
                )
                .local_frame2(Pose::from_rotation(axis))
                .contacts_enabled(false);
            for (axis, range) in
                [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().zip(ranges)
            {
                own = own
                    .limits(axis, range)
                    .motor_velocity(axis, 0.0, 1e4)
                    .motor_max_force(axis, 1.0);
            }
            self.world.insert_impulse_joint(self.parts[joint.parent], self.parts[joint.child], own);
        }
    }

    fn capsule(&self, part: usize) -> (Segment, f32) {
        let [Shape::Capsule { from, to, radius }] = self.desc.parts[part].shapes[..] else {
            panic!("each part is a capsule")
        };
        (Segment::new(from, to), radius)
    }

    /// Plays this many `seconds`, and calls `watch` with the time after each tick.
    pub fn play(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self, f32)) {
        let dt = self.world.integration_parameters.dt;
        for tick in 1..=(seconds / dt).round() as u32 {
            self.adapter.step(&mut self.world, &mut self.ragdolls, |world| world.step()).unwrap();
            assert_eq!(self.ragdolls.stats().bad_answers, 0);
            watch(self, tick as f32 * dt);
        }
    }

    pub fn poses(&self) -> Vec<Pose> {
        if !self.is_ours {
            return self.parts.iter().map(|&part| *self.world.bodies[part].position()).collect();
        }
        let mut matrices = vec![Mat4::IDENTITY; self.desc.parts.len()];
        self.ragdolls.read_matrices(self.body, &mut matrices).unwrap();
        matrices
            .iter()
            .map(|it| Pose::from_parts(it.w_axis.truncate(), Quat::from_mat4(it)))
            .collect()
    }

    pub fn mass(&self) -> f32 {
        self.desc.parts.iter().map(|part| part.mass).sum()
    }

    /// The middle of a part's capsule.
    pub fn middle(&self, part: usize) -> Vec3 {
        let (Segment { a, b }, _) = self.capsule(part);
        self.poses()[part] * a.midpoint(b)
    }

    pub fn centre(&self) -> Vec3 {
        self.desc
            .parts
            .iter()
            .enumerate()
            .map(|(index, part)| self.middle(index) * part.mass)
            .sum::<Vec3>()
            / self.mass()
    }

    pub fn velocity(&self) -> Vec3 {
        if self.is_ours {
            return self.ragdolls.velocity(self.body).unwrap();
        }
        self.parts
            .iter()
            .map(|&part| self.world.bodies[part].linvel() * self.world.bodies[part].mass())
            .sum::<Vec3>()
            / self.mass()
    }

    pub fn is_settled(&self) -> bool {
        match self.parts.first() {
            Some(&pelvis) => self.world.bodies[pelvis].is_sleeping(),
            None => self.ragdolls.state(self.body) == Ok(State::Settled),
        }
    }

    /// How deep the figure is in a prop, in metres.
    pub fn depth_in(&self, prop: RigidBodyHandle) -> f32 {
        let collider = &self.world.colliders[self.world.bodies[prop].colliders()[0]];
        let depth = |(part, pose): (usize, Pose)| {
            let (segment, radius) = self.capsule(part);
            let found = rapier3d::parry::query::contact(
                &pose,
                &Capsule { segment, radius },
                collider.position(),
                collider.shape(),
                0.0,
            );
            found.unwrap().map_or(0.0, |it| -it.dist)
        };
        self.poses().into_iter().enumerate().map(depth).fold(0.0, f32::max)
    }
}
