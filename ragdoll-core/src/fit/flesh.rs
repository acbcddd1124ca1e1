//! Gives an animal's parts as few capsules as match its skin.

use super::SkinVertex;
use super::pad::pad;
use super::wrap::{Capsule, Cloud};
use crate::desc::{RagdollDesc, Shape};
use crate::frame::Frame;
use crate::limits::MIN_SHAPE_SIZE;
use crate::math;
use glam::Vec3;

/// The fitting error below which no more capsules are tried, as a share of the body's height.
const CLOSE_ENOUGH: f32 = 0.045;
/// The share of a vertex's weight above which the vertex counts as moving with one bone.
const MOSTLY: f32 = 0.65;

/// A section of one part, to fit shapes to. Everything is in model space.
pub(super) struct Piece<'a> {
    /// The part's frame.
    pub frame: Frame,
    /// The initial shape, from body proportions.
    pub guess: Capsule,
    pub skin: &'a [Vec3],
}

/// What all of a body's pieces share, in metres.
pub(super) struct Flesh {
    pub height: f32,
    /// No shape starts below this level.
    pub ground: f32,
}

impl Flesh {
    /// A piece's shapes in its part's frame, and whether it had enough skin to fit them to.
    pub fn shapes(&self, piece: &Piece<'_>) -> (Vec<Shape>, bool) {
        let Piece { frame, guess, skin } = *piece;
        let guess = Capsule { ends: guess.ends.map(|end| frame.to_local(end)), ..guess };
        let points: Vec<Vec3> = skin.iter().map(|&point| frame.to_local(point)).collect();
        let fitted = self.fit(guess, points);
        let is_fitted = fitted.is_some();
        let up = math::rotate(frame.rotation.conjugate(), Vec3::Y);
        let shapes = fitted.unwrap_or(vec![guess]).into_iter().map(|capsule| {
            let radius = capsule.radius.max(0.008 * self.height).max(MIN_SHAPE_SIZE);
            let lowest = self.ground + radius - frame.position.y;
            let [from, to] = capsule.ends.map(|end| end + up * (lowest - end.dot(up)).max(0.0));
            Shape::Capsule { from, to, radius }
        });
        (shapes.collect(), is_fitted)
    }

    fn fit(&self, mut guess: Capsule, points: Vec<Vec3>) -> Option<Vec<Capsule>> {
        let (low, high) = bounds(points.iter().copied());
        let length = guess.ends[0].distance(guess.ends[1]);
        let cloud = Cloud::new(points, length.max(0.3 * self.height), 0.008 * self.height)?;
        let size = high - low;
        // A coarse mesh may give a whole limb one ring of vertices, which shows only its girth.
        if size.y < 0.5 * (guess.ends[1] - guess.ends[0]).y {
            cloud.sleeve(&mut guess);
            guess.ends[1].y = guess.ends[1].y.min(high.y.max(length) - 0.5 * guess.radius);
            return Some(self.padded(vec![guess], cloud));
        }
        let mut axes = Vec3::AXES.map(|axis| axis * size * 0.25);
        axes.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let [long, wide, thin] = axes;
        let rod = |at: Vec3| Capsule::new(at - long, at + long, 1.5 * thin.length());
        let mut best = (f32::MAX, vec![]);
        for mut capsules in [
            vec![guess],
            vec![rod(Vec3::ZERO)],
            vec![rod(wide), rod(-wide)],
            vec![rod(wide + thin), rod(wide - thin), rod(thin - wide), rod(-wide - thin)],
        ] {
            cloud.wrap(&mut capsules);
            let miss = cloud.miss(&capsules);
            // Each capsule costs time in every step, so more capsules must fit much better.
            if miss < best.0 * if capsules.len() > best.1.len() { 0.65 } else { 0.99 } {
                best = (miss, capsules);
            }
            if best.0 < CLOSE_ENOUGH * self.height {
                break;
            }
        }
        Some(self.padded(best.1, cloud))
    }

    fn padded(&self, mut capsules: Vec<Capsule>, cloud: Cloud) -> Vec<Capsule> {
        pad(&mut capsules, &[cloud], &[], self.height);
        capsules
    }
}

/// The skin, plus a copy without its main bone of each vertex that no bone dominates. Such a vertex
/// is blended between its bones, so it stays off the floor if both parts cover it.
pub(super) fn with_seams(skin: &[SkinVertex]) -> Vec<SkinVertex> {
    let seams = skin.iter().filter_map(|&(mut vertex)| {
        let whole: f32 = vertex.weights.iter().sum();
        let main = vertex.weights.iter_mut().max_by(|a, b| a.total_cmp(b))?;
        (std::mem::take(main) < MOSTLY * whole).then_some(vertex)
    });
    skin.iter().copied().chain(seams).collect()
}

/// The lowest and highest corners of the box around `points`.
pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// The point that is farthest from `from`, or `from` if there is none.
pub(super) fn farthest(from: Vec3, points: impl Iterator<Item = Vec3>) -> Vec3 {
    let further = |far: Vec3, point: Vec3| point.distance(from) > far.distance(from) * 1.0001;
    points.fold(from, |far, point| if further(far, point) { point } else { far })
}

/// The warning for a part that has a shape from proportions although there is skin.
pub(super) fn bare_warning(part: &str) -> String {
    format!("too little skin moves with `{part}`, so its shape is from proportions")
}

/// A warning for a size, in metres, that suggests the wrong units.
pub(super) fn doubt_size(size: f32) -> Option<String> {
    (!(0.05..=6.0).contains(&size))
        .then(|| format!("the animal is about {size:.2} m tall; if that is wrong, set its scale"))
}

/// The approximate volume of shapes that may overlap, in m³.
pub(super) fn bulk(shapes: &[Shape]) -> f32 {
    let corners = shapes.iter().flat_map(|shape| {
        let half = Vec3::from(Vec3::AXES.map(|axis| shape.half_extent(axis)));
        [shape.centre() - half, shape.centre() + half]
    });
    let (low, high) = bounds(corners);
    shapes.iter().map(Shape::volume).sum::<f32>().min(0.7 * (high - low).element_product())
}

/// The mass of flesh that would fill the desc's shapes, in kilograms.
fn flesh_mass(desc: &RagdollDesc) -> f32 {
    800.0 * desc.parts.iter().map(|part| bulk(&part.shapes)).sum::<f32>()
}

impl RagdollDesc {
    /// A plausible mass for the figure's size, in kilograms, to give to
    /// [`set_mass`](Self::set_mass). A fitted humanoid weighs as much as a person of its height,
    /// and any other figure as much as its volume of flesh.
    pub fn mass_for_size(&self) -> f32 {
        if self.skeleton.as_ref().is_none_or(|it| it.kind != Some(crate::BodyKind::Humanoid)) {
            return flesh_mass(self);
        }
        let ends = self.parts.iter().flat_map(|part| {
            let (frame, up) = (part.frame(), math::rotate(part.rotation.conjugate(), Vec3::Y));
            part.shapes.iter().flat_map(move |shape| {
                [-1.0, 1.0].map(|way| {
                    frame.to_outer(shape.centre()) + Vec3::Y * (way * shape.half_extent(up))
                })
            })
        });
        let (low, high) = bounds(ends);
        let scale = (high.y - low.y) / 1.75;
        70.0 * scale * scale * scale
    }
}

/// A warning if the desc's mass is far from that of its volume of flesh. A cartoon or a bird is a
/// tenth as dense as flesh, and a machine a few times denser.
pub(super) fn doubt_mass(desc: &RagdollDesc) -> Option<String> {
    let (mass, usual) = (desc.mass(), flesh_mass(desc));
    let rounded = |kilograms: f32| {
        format!("{kilograms:.*}", (1.0 - libm::log10f(kilograms)).ceil().clamp(0.0, 9.0) as usize)
    };
    (!(usual / 25.0..=5.0 * usual).contains(&mass)).then(|| {
        format!("its mass is {} kg, but flesh of its size weighs about {} kg; check its mass and its scale", rounded(mass), rounded(usual))
    })
}

/// The distance from a `point` to a line segment.
pub(super) fn distance_to(segment: [Vec3; 2], point: Vec3) -> f32 {
    math::nearest_on(segment, point).distance(point)
}
