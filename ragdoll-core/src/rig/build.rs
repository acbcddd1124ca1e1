//! Works out everything that the solver needs from a valid desc.

use super::anatomy::Anatomy;
use super::capsules::{self, Rod};
use super::inertia::body_frame;
use super::layout::{Capsule, Connection, Drawing, Inertia, Joint, Layout, Link, Rivet, Topology};
use super::model::{CapsuleLanes, Model};
use super::ordering::{batched_edges, spread_joints};
use super::points::{Points, half_extent, locate};
use super::validate::Tree;
use crate::desc::{JointDesc, JointKind, RagdollDesc};
use crate::frame::Frame;
use crate::lanes::{MAX_WIDTH, Segment, V3};
use crate::math;
use glam::{Quat, Vec3};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The mass-weighted half thickness of the built-in humanoid, in metres.
const HUMAN_THICKNESS: f32 = 0.095;

/// A joint's default friction, in N·m per kg of the lighter part, at the size of a human.
const JOINT_FRICTION: f32 = 0.3;

struct Builder<'a> {
    desc: &'a RagdollDesc,
    tree: &'a Tree,
    points: Points,
    bodies: Vec<(Frame, Inertia<f32>)>,
    mass: f32,
}

impl Model {
    /// `desc`'s rotations are at unit length.
    pub fn new(desc: &RagdollDesc, tree: &Tree) -> Self {
        let points = Points::new(desc, tree);
        let bodies = (0..desc.parts.len()).map(|part| body_frame(&points, part)).collect();
        Builder { desc, tree, points, bodies, mass: desc.parts.iter().map(|part| part.mass).sum() }
            .build()
    }
}

impl Builder<'_> {
    fn build(&self) -> Model {
        let desc = self.desc;
        let (self_capsules, world_capsules) =
            (self.rods(capsules::filling), self.rods(capsules::outline));
        let topology = self.topology(&self_capsules, &world_capsules);
        let layout = Layout::new(&topology);
        let mut hasher = DefaultHasher::new();
        let [low, high] = [(); 2].map(|()| {
            topology.hash(&mut hasher);
            u128::from(hasher.finish())
        });
        let thickness: f32 =
            desc.parts.iter().map(|part| part.mass * capsules::thickness(&part.shapes[0])).sum();

        let mut model = Model {
            topology,
            topology_hash: low | high << 64,
            layout,
            constants: vec![0.0; layout.constants_len],
            mass: self.mass,
            reach: self.reach(),
            scale: thickness / (self.mass * HUMAN_THICKNESS),
            friction: desc.friction,
            restitution: desc.restitution,
            ..Model::default()
        };
        let heights =
            self.bodies.iter().map(|(frame, inertia)| (frame.position.y, inertia.inverse_mass));
        model.anatomy = Anatomy::new(desc, self.tree, heights);
        self.write_parts(&mut model);
        self.write_links(&mut model);
        self.write_joints(&mut model);
        self.write_self_capsules(&mut model, &self_capsules);
        self.write_world_capsules(&mut model, &world_capsules);
        model
    }

    fn frame(&self, part: usize) -> Frame {
        Frame { position: self.desc.parts[part].position, rotation: self.desc.parts[part].rotation }
    }

    fn joint_of(&self, part: usize) -> Option<&JointDesc> {
        self.tree.joint_of[part].map(|joint| &self.desc.joints[joint])
    }

    fn joints(&self) -> impl Iterator<Item = &JointDesc> {
        self.tree.order.iter().filter_map(|&part| self.joint_of(part))
    }

    fn neutral(&self, joint: &JointDesc) -> Quat {
        joint.neutral.unwrap_or(self.desc.parts[joint.child].rotation)
    }

    fn rods(&self, of_shape: fn(&crate::desc::Shape) -> Vec<Rod>) -> Vec<(usize, Rod)> {
        let of_part = |&part: &usize| {
            self.desc.parts[part].shapes.iter().flat_map(of_shape).map(move |rod| (part, rod))
        };
        self.tree.order.iter().flat_map(of_part).collect()
    }

    fn in_body_frame(&self, &(part, rod): &(usize, Rod)) -> Capsule<f32> {
        let [from, to] = [rod.from, rod.to]
            .map(|end| self.bodies[part].0.to_local(self.frame(part).to_outer(end)));
        Capsule { from: from.into(), along: (to - from).into(), radius: rod.radius }
    }

    fn topology(
        &self,
        self_capsules: &[(usize, Rod)],
        world_capsules: &[(usize, Rod)],
    ) -> Topology {
        let triangles: Vec<_> = self.points.triangles.iter().map(|triangle| triangle.0).collect();
        let hangs_from =
            |a: usize, b: usize| self.joint_of(a).is_some_and(|joint| joint.parent == b);
        let mut pairs = vec![];
        for (i, &(a, _)) in self_capsules.iter().enumerate() {
            let others = self_capsules.iter().enumerate().skip(i + 1);
            pairs.extend(
                others.filter(|(_, (b, _))| a != *b && !hangs_from(*b, a)).map(|(j, _)| [i, j]),
            );
        }
        let connection = |joint: &JointDesc| Connection {
            parent: joint.parent,
            child: joint.child,
            hinge: matches!(joint.kind, JointKind::Hinge { .. }),
        };
        let joints: Vec<_> = self.joints().map(connection).collect();
        Topology {
            point_count: self.points.masses.len(),
            owners: self.points.owners.clone(),
            links: batched_edges(self.tree.order.iter().map(|&part| triangles[part])),
            triangles,
            rivets: self.points.rivets.clone(),
            root: self.tree.order[0],
            turns: spread_joints(&joints),
            joints,
            world_capsules: world_capsules.iter().map(|world_capsule| world_capsule.0).collect(),
            self_capsules: self_capsules.iter().map(|self_capsule| self_capsule.0).collect(),
            pairs,
        }
    }

    fn reach(&self) -> f32 {
        let (mut to_joint, mut farthest) = (vec![0.0; self.desc.parts.len()], 0.0_f32);
        for &part in &self.tree.order {
            if let Some(joint) = self.joint_of(part) {
                to_joint[part] = to_joint[joint.parent]
                    + self.frame(joint.parent).position.distance(self.frame(part).position);
            }
            for shape in &self.desc.parts[part].shapes {
                farthest = farthest.max(to_joint[part] + shape.reach());
            }
        }
        farthest
    }

    fn write_parts(&self, model: &mut Model) {
        for (part, &(body, inertia)) in self.bodies.iter().enumerate() {
            let (frame, joint) = (self.frame(part), self.joint_of(part));
            let parent = joint.map_or(frame, |joint| self.frame(joint.parent));
            let neutral = joint.map_or(frame.rotation, |joint| self.neutral(joint));
            let drawing = Drawing {
                to_part: math::compose(body.rotation.conjugate(), frame.rotation).into(),
                origin: parent.to_local(frame.position).into(),
                neutral: math::compose(parent.rotation.conjugate(), neutral).into(),
                centre: frame.to_local(body.position).into(),
                mass_share: 1.0 / (inertia.inverse_mass * self.mass),
            };
            let (corners, shares) = self.points.triangles[part];
            let corner = |i: usize| frame.to_local(self.points.positions[corners[i]]) * shares[i];
            model.centres.push(corner(0) + corner(1) + corner(2));
            model.layout.inertias.set(&mut model.constants, part, inertia);
            model.layout.drawings.set(&mut model.constants, part, drawing);
        }
    }

    fn write_links(&self, model: &mut Model) {
        let Points { positions, masses, owners, .. } = &self.points;
        for (index, (&position, &owner)) in positions.iter().zip(owners).enumerate() {
            model.layout.places.set(
                &mut model.constants,
                index,
                self.frame(owner).to_local(position).into(),
            );
        }
        for (index, &[a, b]) in model.topology.links.iter().enumerate() {
            let both = masses[a] + masses[b];
            let square_length = positions[a].distance_squared(positions[b]);
            let link = Link { square_length, first: masses[b] / both, second: masses[a] / both };
            model.layout.links.set(&mut model.constants, index, link);
        }
        for (index, &(point, part)) in model.topology.rivets.iter().enumerate() {
            let corners = model.topology.triangles[part];
            let [a, b, c] = corners.map(|corner| positions[corner]);
            let (weights, height) = locate([a, b, c], positions[point]);
            let inverse = Vec3::from(corners.map(|corner| 1.0 / masses[corner]));
            let opposite =
                Vec3::new(b.distance_squared(c), c.distance_squared(a), a.distance_squared(b));
            let mass = 1.0
                / (1.0 / masses[point]
                    + inverse.dot(weights * weights + opposite * (height * height)));
            let rivet = Rivet {
                weights: weights.into(),
                height,
                own_response: mass / masses[point],
                response: (inverse * mass).into(),
            };
            model.layout.rivets.set(&mut model.constants, index, rivet);
        }
    }

    fn write_joints(&self, model: &mut Model) {
        for (index, joint) in self.joints().enumerate() {
            let (parent, child) = (&self.bodies[joint.parent], &self.bodies[joint.child]);
            let (lean, untwist, cone, range) = match joint.kind {
                JointKind::Ball { swing_x, swing_z, twist } => {
                    let lean = Vec3::new(swing_x.middle(), 0.0, swing_z.middle());
                    (lean, -twist.middle(), [swing_x.half_width(), swing_z.half_width()], twist)
                }
                JointKind::Hinge { bend } => (Vec3::X * bend.middle(), 0.0, [1.0; 2], bend),
            };
            let middle = math::compose(self.neutral(joint), math::from_scaled_axis(lean));
            let measured = math::compose(
                self.desc.parts[joint.child].rotation,
                math::from_scaled_axis(Vec3::Y * untwist),
            );
            let axis = |body: &Frame, frame: Quat, axis: Vec3| -> V3<f32> {
                math::rotate(body.rotation.conjugate(), math::rotate(frame, axis)).into()
            };
            let [cone_x, cone_z] = cone
                .map(|half: f32| libm::tanf(0.5 * half.max(0.005)))
                .map(|tan| 1.0 / (tan * tan));
            let (range_sin, range_cos) = libm::sincosf(range.half_width());
            let lighter = self.desc.parts[joint.parent].mass.min(self.desc.parts[joint.child].mass);
            let record = Joint {
                middle_x: axis(&parent.0, middle, Vec3::X),
                middle_y: axis(&parent.0, middle, Vec3::Y),
                child_x: axis(&child.0, measured, Vec3::X),
                child_y: axis(&child.0, measured, Vec3::Y),
                cone_x,
                cone_z,
                range_cos,
                range_sin,
                limited: f32::from(joint.limited),
                friction: joint.friction_torque.unwrap_or(JOINT_FRICTION * lighter * model.scale),
                least_moment: 1.0
                    / (parent.1.inverse_moment.largest() + child.1.inverse_moment.largest()),
                buckle: self.buckle(joint, model.anatomy.leg_parts),
            };
            model.layout.joints.set(&mut model.constants, index, record);
        }
    }

    /// How strongly a joint gives way. Knees fold toward the middle of their range, the left more
    /// than the right.
    fn buckle(&self, joint: &JointDesc, legs: u64) -> f32 {
        if legs >> joint.child & 1 == 0 {
            return 0.0;
        }
        let part = &self.desc.parts[joint.child];
        let weight_arm = self.mass * half_extent(part, Vec3::Y) / legs.count_ones() as f32;
        match joint.kind {
            JointKind::Hinge { bend } => {
                weight_arm * bend.middle().signum() * if part.position.x > 0.0 { 1.0 } else { 0.5 }
            }
            JointKind::Ball { .. } => weight_arm,
        }
    }

    fn write_self_capsules(&self, model: &mut Model, self_capsules: &[(usize, Rod)]) {
        for (index, self_capsule) in self_capsules.iter().enumerate() {
            model.layout.self_capsules.set(
                &mut model.constants,
                index,
                self.in_body_frame(self_capsule),
            );
        }
        for (index, pair) in model.topology.pairs.iter().enumerate() {
            let [a, b] = pair.map(|self_capsule| {
                let (part, rod) = self_capsules[self_capsule];
                let [from, to] = [rod.from, rod.to].map(|end| self.frame(part).to_outer(end));
                Segment::<f32>::new(from.into(), (to - from).into())
            });
            let (s, t) = a.closest(&b, 1e-6);
            let touching = self_capsules[pair[0]].1.radius + self_capsules[pair[1]].1.radius;
            // Parts that overlap at rest keep that leeway, and more, so that their joints can move.
            let overlap = (touching - (a.at(s) - b.at(t)).length()).max(0.0);
            model.layout.clearances.set(&mut model.constants, index, touching - 1.5 * overlap);
        }
    }

    fn write_world_capsules(&self, model: &mut Model, rods: &[(usize, Rod)]) {
        model.world_capsules = rods.iter().map(|rod| (rod.0, self.in_body_frame(rod))).collect();
        model.capsule_lanes.resize_with(rods.len().div_ceil(MAX_WIDTH), CapsuleLanes::default);
        for (index, (_, rod)) in rods.iter().enumerate() {
            model.layout.world_capsules.set(
                &mut model.constants,
                index,
                model.world_capsules[index].1,
            );
            let (world_capsules, lane) =
                (&mut model.capsule_lanes[index / MAX_WIDTH], index % MAX_WIDTH);
            (world_capsules.radius[lane], world_capsules.kind[lane]) =
                (rod.radius, 1.0 + f32::from(rod.ends));
        }
    }
}
