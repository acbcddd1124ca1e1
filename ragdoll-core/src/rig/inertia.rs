//! The mass properties of parts, as solids, and of the limbs that they make up.

use super::validate::Tree;
use crate::desc::{PartDesc, RagdollDesc, Shape};
use crate::lanes::{M3, Q4, Symmetric};
use crate::math;
use glam::Vec3;

/// A part's mass is spread evenly through the volumes of its shapes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    /// The centre of mass, in the part's frame.
    pub centre: Vec3,
    /// The inertia about the centre of mass, in the part's frame, in kg·m².
    pub inertia: Symmetric<f32>,
    /// A lower bound on the least principal moment of inertia.
    pub least_moment: f32,
}

impl Solid {
    pub fn of(part: &PartDesc) -> Self {
        let (centre, volume) = (centroid(part), part.shapes.iter().map(Shape::volume).sum::<f32>());
        let (mut inertia, mut least_moment) = (Symmetric::scalar(0.0), 0.0);
        for shape in &part.shapes {
            let (mass, (rotation, squares)) =
                (part.mass * (shape.volume() / volume), gyration(shape));
            let ([x, y, z], arm) = (Q4::from(rotation).axes(), shape.centre() - centre);
            let own = Symmetric { diagonal: (squares * mass).into(), products: Vec3::ZERO.into() };
            inertia +=
                own.turned(&M3 { x, y, z }) + Symmetric::outer((arm * -mass).into(), arm.into());
            inertia.raise(mass * arm.length_squared());
            least_moment += mass * squares.min_element();
        }
        Self { centre, inertia, least_moment }
    }

    /// The moment of inertia about the centre of mass, averaged over the two greater principal
    /// moments.
    fn swinging_moment(&self) -> f32 {
        0.5 * (Vec3::from(self.inertia.diagonal).element_sum() - self.least_moment)
    }
}

/// The centre of a part's volume, in its frame.
pub(super) fn centroid(part: &PartDesc) -> Vec3 {
    let volume: f32 = part.shapes.iter().map(Shape::volume).sum();
    part.shapes.iter().map(|shape| shape.centre() * (shape.volume() / volume)).sum()
}

/// A shape's principal axes, and its squared radii of gyration about them.
fn gyration(shape: &Shape) -> (glam::Quat, Vec3) {
    match *shape {
        Shape::Capsule { from, to, radius: r } => {
            let length = from.distance(to);
            let tube = length / (length + r * (4.0 / 3.0));
            let along = r * r * (0.5 * tube + 0.4 * (1.0 - tube));
            let caps = 0.4 * r * r + 0.25 * length * length + 0.375 * length * r;
            let across = tube * (length * length / 12.0 + 0.25 * r * r) + (1.0 - tube) * caps;
            (
                math::arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)),
                Vec3::new(across, along, across),
            )
        }
        Shape::Box { size, rotation, .. } => {
            let square = size * size;
            let sums = Vec3::new(square.y + square.z, square.z + square.x, square.x + square.y);
            (rotation, sums / 12.0)
        }
    }
}

/// The mass that swings about a joint: whichever side of the joint has less inertia.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pendulum {
    /// About the joint, in kg·m².
    pub inertia: f32,
    /// Each part's mass times its radius of gyration about the joint, summed, in kg·m.
    pub moment: f32,
}

/// The pendulum of each part's joint. The root's is the whole figure.
pub(super) fn pendulums(desc: &RagdollDesc, tree: &Tree, solids: &[Solid]) -> Vec<Pendulum> {
    let parts = &desc.parts;
    let mut branches: Vec<u64> = (0..parts.len()).map(|part| 1 << part).collect();
    for joint in tree.order.iter().rev().filter_map(|&part| tree.joint_of[part]) {
        branches[desc.joints[joint].parent] |= branches[desc.joints[joint].child];
    }
    let about = |(joint, branch): (&PartDesc, u64)| {
        let [mut inside, mut outside] = [Pendulum::default(); 2];
        for (index, (part, solid)) in parts.iter().zip(solids).enumerate() {
            let arm = part.frame().to_outer(solid.centre) - joint.position;
            let inertia = part.mass * arm.length_squared() + solid.swinging_moment();
            let side = if branch >> index & 1 == 1 { &mut inside } else { &mut outside };
            side.inertia += inertia;
            side.moment += (inertia * part.mass).sqrt();
        }
        if outside.inertia > 0.0 && outside.inertia < inside.inertia { outside } else { inside }
    };
    parts.iter().zip(branches).map(about).collect()
}
