//! Works out everything that the solver needs from a valid desc.

use super::anatomy::Anatomy;
use super::capsules::{self, Rod};
use super::inertia::{Solid, pendulums};
use super::joints::Joints;
use super::layout::{Capsule, Connection, Layout, Part, Topology, Triangle};
use super::model::{CapsuleLanes, Model};
use super::physique::Physique;
use super::points::{Points, locate};
use super::validate::Tree;
use crate::desc::{JointDesc, JointKind, RagdollDesc};
use crate::frame::Frame;
use crate::lanes::{MAX_WIDTH, Segment};
use crate::limits::MAX_PARTS;
use glam::{Quat, Vec3};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The mass-weighted half thickness of the built-in humanoid, in metres.
const HUMAN_THICKNESS: f32 = 0.095;
/// A contact's stiffness, as a multiple of the figure's mass; and its cap for `f32` precision, as a
/// multiple of the part's mass.
const CONTACT_STIFFNESS: f32 = 4.0;
const STIFFEST: f32 = 1000.0;

/// The most contacts with scenery. A capsule finds nine, and a few more if it is tangled.
const CONTACTS_PER_CAPSULE: u16 = 10;
const CONTACTS_PER_PART: u16 = 96;

struct Builder<'a> {
    desc: &'a RagdollDesc,
    tree: &'a Tree,
    points: Points,
    solids: Vec<Solid>,
}

impl Model {
    /// `desc`'s rotations are at unit length.
    pub fn new(desc: &RagdollDesc, tree: &Tree) -> Self {
        let solids = desc.parts.iter().map(Solid::of).collect();
        Builder { desc, tree, points: Points::new(desc, tree), solids }.build()
    }
}

fn capsule(&(_, rod): &(usize, Rod)) -> Capsule<f32> {
    Capsule { from: rod.from.into(), along: (rod.to - rod.from).into(), radius: rod.radius }
}

impl Builder<'_> {
    fn build(&self) -> Model {
        let Self { desc, tree, solids, .. } = self;
        let centres: Vec<_> = solids.iter().map(|solid| solid.centre).collect();
        let (anatomy, pendulums) =
            (Anatomy::new(desc, tree, &centres), pendulums(desc, tree, solids));
        let joints = Joints { desc, tree, solids, pendulums: &pendulums, anatomy: &anatomy };
        let (self_capsules, world_capsules) =
            (self.rods(capsules::filling), self.rods(capsules::outline));
        let topology = self.topology(&joints, &self_capsules, &world_capsules);
        let layout = Layout::new(&topology);
        let mut hasher = DefaultHasher::new();
        let [low, high] = [(); 2].map(|()| {
            topology.hash(&mut hasher);
            u128::from(hasher.finish())
        });
        let thickness: f32 =
            desc.parts.iter().map(|part| part.mass * capsules::thickness(&part.shapes[0])).sum();

        let mut model = Model {
            topology: Arc::new(topology),
            topology_hash: low | high << 64,
            layout,
            constants: vec![0.0; layout.constants_len],
            mass: desc.mass(),
            reach: self.reach(),
            scale: thickness / (desc.mass() * HUMAN_THICKNESS),
            friction: desc.friction,
            restitution: desc.restitution,
            ..Model::default()
        };
        self.write_parts(&mut model, &joints);
        self.write_joints(&mut model, &joints);
        self.write_self_capsules(&mut model, &self_capsules);
        self.write_world_capsules(&mut model, &world_capsules);
        let physique = Arc::new(Physique::new(desc, tree, &anatomy, &centres, &world_capsules));
        Model { anatomy, physique, pendulums, ..model }
    }

    fn frame(&self, part: usize) -> Frame {
        self.desc.parts[part].frame()
    }

    fn joint_of(&self, part: usize) -> Option<&JointDesc> {
        self.tree.joint_of[part].map(|joint| &self.desc.joints[joint])
    }

    fn joints(&self) -> impl Iterator<Item = &JointDesc> {
        self.tree.order.iter().filter_map(|&part| self.joint_of(part))
    }

    fn rods(&self, of_shape: fn(&crate::desc::Shape) -> Vec<Rod>) -> Vec<(usize, Rod)> {
        let of_part = |&part: &usize| {
            self.desc.parts[part].shapes.iter().flat_map(of_shape).map(move |rod| (part, rod))
        };
        self.tree.order.iter().flat_map(of_part).collect()
    }

    fn topology(
        &self,
        joints: &Joints<'_>,
        self_capsules: &[(usize, Rod)],
        world_capsules: &[(usize, Rod)],
    ) -> Topology {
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
        let mut joint_of = vec![None; self.desc.parts.len()];
        self.joints().enumerate().for_each(|(index, joint)| joint_of[joint.child] = Some(index));
        let coupled = |knee: &JointDesc| {
            Some([joint_of[joints.hamstring(knee)?.0.child]?, joint_of[knee.child]?])
        };
        let contact_room = |part: usize| {
            let capsules = world_capsules.iter().filter(|capsule| capsule.0 == part).count();
            (capsules as u16 * CONTACTS_PER_CAPSULE).min(CONTACTS_PER_PART)
        };
        Topology {
            point_count: self.points.owners.len(),
            owners: self.points.owners.clone(),
            triangles: self.points.triangles.clone(),
            root: self.tree.order[0],
            joints: self.joints().map(connection).collect(),
            hamstrings: self.joints().filter_map(coupled).collect(),
            joint_of,
            world_capsules: world_capsules.iter().map(|capsule| capsule.0).collect(),
            contact_room: (0..self.desc.parts.len()).map(contact_room).collect(),
            self_capsules: self_capsules.iter().map(|capsule| capsule.0).collect(),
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

    fn write_parts(&self, model: &mut Model, joints: &Joints<'_>) {
        for (index, (solid, &corners)) in self.solids.iter().zip(&self.points.corners).enumerate() {
            let (mass, joint) = (self.desc.parts[index].mass, self.joint_of(index));
            let parent = self.frame(joint.map_or(index, |joint| joint.parent));
            let part = Part {
                mass,
                mass_share: mass / model.mass,
                centre: solid.centre.into(),
                inertia: solid.inertia,
                softest: 1.0 / solid.least_moment,
                contact_stiffness: (CONTACT_STIFFNESS * model.mass).min(STIFFEST * mass),
                origin: parent.to_local(self.frame(index).position).into(),
                neutral: joint.map_or(Quat::IDENTITY, |joint| joints.neutral(joint)).into(),
            };
            let (first, second) = (corners[1] - corners[0], corners[2] - corners[0]);
            let [x, y, centre] =
                [Vec3::X, Vec3::Y, solid.centre - corners[0]].map(|it| locate(corners, it).into());
            let inverse_area = 1.0 / first.cross(second).length_squared();
            let inverse_spread = 1.0 / (first.length_squared() + second.length_squared());
            model.layout.parts.set(&mut model.constants, index, part);
            model.layout.triangles.set(
                &mut model.constants,
                index,
                Triangle { x, y, centre, inverse_area, inverse_spread },
            );
        }
        for (index, &place) in self.points.places.iter().enumerate() {
            model.layout.places.set(&mut model.constants, index, place.into());
        }
    }

    fn write_joints(&self, model: &mut Model, joints: &Joints<'_>) {
        for (index, joint) in self.joints().enumerate() {
            model.layout.joints.set(&mut model.constants, index, joints.constants(joint));
        }
        for (index, (_, hamstring)) in
            self.joints().filter_map(|knee| joints.hamstring(knee)).enumerate()
        {
            model.layout.hamstrings.set(&mut model.constants, index, hamstring);
        }
    }

    fn write_self_capsules(&self, model: &mut Model, self_capsules: &[(usize, Rod)]) {
        for (index, self_capsule) in self_capsules.iter().enumerate() {
            model.layout.self_capsules.set(&mut model.constants, index, capsule(self_capsule));
        }
        let touching = |[a, b]: [usize; 2]| self_capsules[a].1.radius + self_capsules[b].1.radius;
        let parts = |[a, b]: [usize; 2]| self_capsules[a].0 * MAX_PARTS + self_capsules[b].0;
        let mut overlaps = vec![0.0_f32; MAX_PARTS * MAX_PARTS];
        for &pair in &model.topology.pairs {
            let [a, b] = pair.map(|self_capsule| {
                let (part, rod) = self_capsules[self_capsule];
                let [from, to] = [rod.from, rod.to].map(|end| self.frame(part).to_outer(end));
                Segment::<f32>::new(from.into(), (to - from).into())
            });
            let ((s, t), deepest) = (a.closest(&b, 1e-6), &mut overlaps[parts(pair)]);
            *deepest = deepest.max(touching(pair) - (a.at(s) - b.at(t)).length());
        }
        // Parts that overlap at rest may overlap 50% deeper, so that their joints can move.
        for (index, &pair) in model.topology.pairs.iter().enumerate() {
            let clearance = touching(pair) - 1.5 * overlaps[parts(pair)];
            model.layout.clearances.set(&mut model.constants, index, clearance);
        }
    }

    fn write_world_capsules(&self, model: &mut Model, rods: &[(usize, Rod)]) {
        model.world_capsules = rods.iter().map(|rod| (rod.0, capsule(rod))).collect();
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
            world_capsules.fills[lane] = rod.fills.into();
        }
    }
}
