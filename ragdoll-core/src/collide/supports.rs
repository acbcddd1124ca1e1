//! Finds a prop's supports: the contacts of its corners and edges with other scenery.
//!
//! The host's physics lets objects penetrate a little, and a stacked crate's corners lie on those
//! of the next. So a corner's side of a surface is judged from a point inset into the prop.

use super::material::Material;
use super::obstacle::{Form, Obstacle};
use super::solids::{Ball, Solid};
use crate::handle::ObjectId;
use crate::lanes::Segment;
use glam::Vec3;

/// How far a corner's test point is inset, in metres.
const INSET: f32 = 0.04;
/// Objects that penetrate deeper than this, in metres, are taken not to collide in the host.
const DEEPEST: f32 = 0.035;
/// The most edges of one prop that are tested.
const MOST_EDGES: usize = 192;

/// A contact, or a near contact, between a prop and another object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SupportPoint {
    /// On the prop.
    pub point: Vec3,
    /// Toward the prop.
    pub normal: Vec3,
    /// In metres.
    pub gap: f32,
    pub friction: f32,
    pub other: Material,
}

/// An edge of a prop, or the axis of a capsule.
#[derive(Clone, Copy)]
struct Edge {
    /// The edge's ends, and their inset test points.
    ends: [Vec3; 2],
    inset: [Vec3; 2],
    radius: f32,
    friction: f32,
}

/// Visits the points where an `object`'s pieces are within `reach` of the other `obstacles`,
/// corners first. Positions are relative to the object's centre of mass.
pub(crate) fn find_supports(
    object: ObjectId,
    obstacles: &[Obstacle],
    reach: f32,
    visit: &mut dyn FnMut(SupportPoint),
) {
    for at_ends in [true, false] {
        let own = obstacles.iter().filter(|it| it.material.object == object);
        for edge in own.flat_map(edges).take(MOST_EDGES) {
            let ([from, to], margin) = (edge.ends, edge.radius + reach);
            let is_near = |it: &&Obstacle| {
                it.overlaps(from.min(to) - margin, from.max(to) + margin)
                    && it.material.object != object
            };
            for obstacle in obstacles.iter().filter(is_near) {
                edge.meet(obstacle, at_ends, &mut |t, normal, witness| {
                    let point = from.lerp(to, t) - normal * edge.radius;
                    let (gap, other) = (normal.dot(point - witness), obstacle.material);
                    if (-DEEPEST..reach).contains(&gap) {
                        visit(SupportPoint {
                            point,
                            normal,
                            gap,
                            friction: (edge.friction * other.friction).sqrt(),
                            other,
                        });
                    }
                });
            }
        }
    }
}

fn edges(obstacle: &Obstacle) -> impl Iterator<Item = Edge> {
    let friction = obstacle.material.friction;
    (0..12).map_while(move |index| match &obstacle.form {
        Form::Cuboid(cuboid) => {
            let (start, along, _) = cuboid.edge(index);
            let (ends, depth) =
                ([start, start + along], INSET.min(0.8 * cuboid.half_size.min_element()));
            let inward = |end: Vec3| {
                cuboid
                    .axes
                    .iter()
                    .map(|&axis| axis * depth.copysign(axis.dot(cuboid.centre - end)))
                    .sum::<Vec3>()
            };
            Some(Edge { ends, inset: ends.map(|end| end + inward(end)), radius: 0.0, friction })
        }
        Form::Rod(rod) if index == 0 => {
            let ends = [rod.from, rod.to];
            // A rod with no radius is the edge of a mesh.
            let inward = |end: Vec3| {
                if rod.radius > 0.0 {
                    Vec3::ZERO
                } else {
                    (end * -0.5).clamp(Vec3::splat(-INSET), Vec3::splat(INSET))
                }
            };
            Some(Edge {
                ends,
                inset: ends.map(|end| end + inward(end)),
                radius: rod.radius,
                friction,
            })
        }
        _ => None,
    })
}

/// Receives a contact: the fraction along the edge, the normal, and a point on the other surface.
type OnContact<'a> = &'a mut dyn FnMut(f32, Vec3, Vec3);

impl Edge {
    fn meet(&self, obstacle: &Obstacle, at_ends: bool, met: OnContact<'_>) {
        match &obstacle.form {
            Form::Plane(plane) => self.meet_solid(plane, at_ends, false, met),
            Form::Cuboid(cuboid) => self.meet_solid(cuboid, at_ends, false, met),
            Form::Rod(rod) => self.meet_solid(rod, at_ends, rod.radius > 0.0, met),
            Form::Facet(facet) if at_ends => {
                for (t, end) in
                    [0.0, 1.0].into_iter().zip(self.inset).filter(|it| facet.covers(it.1))
                {
                    let height = facet.height::<f32>(end.into());
                    met(t, facet.normal * height.signum(), end - facet.normal * height);
                }
            }
            Form::Facet(_) | Form::Hull(_) => {}
        }
    }

    /// An end collides only with faces, and edges collide only where they cross, unless the solid
    /// `is_round`. So a prop does not catch on a seam.
    fn meet_solid<S: Solid>(&self, solid: &S, at_ends: bool, is_round: bool, met: OnContact<'_>) {
        let [from, to] = self.inset;
        let parting = |t: f32| {
            let centre = from.lerp(to, t).into();
            solid.parting(&Ball::<f32> { centre, heading: centre, radius: 0.0 })
        };
        if at_ends {
            for (t, found) in
                [0.0, 1.0].map(|t| (t, parting(t))).into_iter().filter(|it| it.1.face || is_round)
            {
                met(t, found.normal.into(), found.witness.into());
            }
            return;
        }
        for (start, along, _) in (0..S::EDGES).map(|index| solid.edge(index)) {
            let own = Segment::<f32>::new(from.into(), (to - from).into());
            let (t, s) = own.closest(&Segment::new(start.into(), along.into()), 1e-5);
            let crosses = (to - from).normalize_or_zero().cross(along.normalize_or_zero()).length()
                > 0.1
                && s > 0.0
                && s < 1.0;
            if t > 0.0 && t < 1.0 && (crosses || is_round) {
                let found = parting(t);
                met(t, found.normal.into(), found.witness.into());
            }
        }
    }
}
