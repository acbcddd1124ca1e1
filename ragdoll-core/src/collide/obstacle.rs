//! A piece of scenery, validated and prepared for collision tests.

use super::facet::Facet;
use super::material::Material;
use crate::math;
use crate::scenery::Piece;
use glam::{DVec3, Vec3, Vec3A};
use std::num::NonZeroU64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub min: Vec3,
    pub max: Vec3,
    pub form: Form,
    pub material: Material,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Plane(Plane),
    Facet(Facet),
    Cuboid(Cuboid),
    Rod(Rod),
    /// Marks this many following obstacles as the faces of a convex solid. It makes no contacts.
    Hull(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    pub centre: Vec3,
    pub axes: [Vec3; 3],
    pub half_size: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rod {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// Beyond this, in metres, products of lengths could overflow.
const FARTHEST: f32 = 1e8;

impl Obstacle {
    /// `None` for an invalid piece. `Some(None)` for a triangle with no area, which is valid, but
    /// is no obstacle.
    pub fn new(material: Material, piece: Piece) -> Option<Option<Self>> {
        let sane = |v: Vec3| v.abs().cmplt(Vec3::splat(FARTHEST)).all();
        let (min, max, form) = match piece {
            Piece::Plane { normal, offset } => {
                let plane = Plane { normal: normal.try_normalize()?, offset };
                (offset.abs() < FARTHEST).then_some((Vec3::MIN, Vec3::MAX, Form::Plane(plane)))?
            }
            Piece::Hull { .. } => (Vec3::MAX, Vec3::MIN, Form::Hull(0)),
            Piece::Triangle(corners @ [a, b, c]) => {
                let Some(facet) = corners.into_iter().all(sane).then(|| Facet::new(corners))?
                else {
                    return Some(None);
                };
                (a.min(b).min(c), a.max(b).max(c), Form::Facet(facet))
            }
            Piece::Box { position, rotation, size } => {
                let valid = sane(position)
                    && sane(size)
                    && size.min_element() >= 0.0
                    && math::is_rotation(rotation);
                let rotation = valid.then(|| math::normalize(rotation))?;
                let (axes, half_size) =
                    (Vec3::AXES.map(|axis| math::rotate(rotation, axis)), size * 0.5);
                let reach = axes[0].abs() * half_size.x
                    + axes[1].abs() * half_size.y
                    + axes[2].abs() * half_size.z;
                (
                    position - reach,
                    position + reach,
                    Form::Cuboid(Cuboid { centre: position, axes, half_size }),
                )
            }
            Piece::Capsule { from, to, radius } => {
                let valid = sane(from) && sane(to) && (0.0..FARTHEST).contains(&radius);
                valid.then_some((
                    from.min(to) - radius,
                    from.max(to) + radius,
                    Form::Rod(Rod { from, to, radius }),
                ))?
            }
        };
        Some(Some(Self { min, max, form, material }))
    }

    /// An edge of this obstacle, as a separate obstacle.
    pub fn edge(&self, [from, to]: [Vec3; 2]) -> Self {
        Self {
            min: from.min(to),
            max: from.max(to),
            form: Form::Rod(Rod { from, to, radius: 0.0 }),
            ..*self
        }
    }

    #[inline(always)]
    pub fn overlaps(&self, min: Vec3, max: Vec3) -> bool {
        (Vec3A::from(self.min).cmple(max.into()) & Vec3A::from(self.max).cmpge(min.into())).all()
    }
}

/// The indices of the `obstacles` that overlap a box. They are tested 64 at a time with no branch,
/// since which ones overlap is unpredictable.
#[inline(always)]
pub(super) fn overlapping(
    obstacles: &[Obstacle],
    min: Vec3,
    max: Vec3,
) -> impl Iterator<Item = usize> {
    obstacles.chunks(64).enumerate().flat_map(move |(run, obstacles)| {
        let bit = |(place, it): (usize, &Obstacle)| u64::from(it.overlaps(min, max)) << place;
        let mut bits = obstacles.iter().enumerate().map(bit).fold(0, |all, own| all | own);
        std::iter::from_fn(move || {
            let place = NonZeroU64::new(bits)?.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(64 * run + place)
        })
    })
}

/// A sleeper's capsule. It acts as scenery for a figure that touches the sleeper without waking it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SleepingLimb {
    pub start: DVec3,
    pub along: Vec3,
    pub radius: f32,
    pub friction: f32,
}

impl SleepingLimb {
    /// The capsule as an obstacle, relative to a figure's `origin`.
    pub fn obstacle(&self, origin: DVec3) -> Option<Obstacle> {
        let (from, material) = (
            (self.start - origin).as_vec3(),
            Material { friction: self.friction, heft: f32::INFINITY, ..Material::default() },
        );
        Obstacle::new(
            material,
            Piece::Capsule { from, to: from + self.along, radius: self.radius },
        )?
    }
}
