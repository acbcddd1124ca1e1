//! Finds the contact planes for the bounding ball of a cluster of a dangle's points. The code is
//! scalar, since few dangles are near scenery.

use super::obstacle::{Form, Obstacle, Plane, overlapping};
use super::solids::{Ball, Solid};
use super::subject::{Around, Solids};
use crate::lanes::Segment;
use glam::Vec3;

/// The most obstacles that are listed for one dangle. Among more, each cluster looks through them all.
const MOST_NEAR: usize = 64;

/// A plane, as its normal and a point on it.
pub(crate) type Tangent = (Vec3, Vec3);

/// The obstacles that may overlap a ball.
pub(crate) struct Vicinity<'a> {
    obstacles: &'a [Obstacle],
    solids: Solids<'a>,
    near: [u16; MOST_NEAR],
    /// How many of `near` are in use, unless there was no room for them all.
    count: Option<usize>,
}

impl<'a> Vicinity<'a> {
    pub fn new(around: Around<'a>, solids: Solids<'a>) -> Self {
        Self { obstacles: around.obstacles, solids, near: [0; MOST_NEAR], count: Some(0) }
    }

    /// Lists the obstacles near a ball, or near the path to it `from` a point, in place of the last
    /// ball's. Returns whether there are any.
    #[inline]
    pub fn move_to(&mut self, from: Vec3, centre: Vec3, radius: f32) -> bool {
        let (min, max) = (from.min(centre - radius), from.max(centre + radius));
        let mut count = 0;
        for index in overlapping(self.obstacles, min, max) {
            let obstacle = &self.obstacles[index];
            let is_near = match &obstacle.form {
                &Form::Plane(Plane { normal, offset }) => normal.dot(centre) - offset < radius,
                Form::Facet(facet) => {
                    let (own, other): (f32, f32) =
                        (facet.height(centre.into()), facet.height(from.into()));
                    (own.abs() < radius) | (own * other < 0.0)
                }
                form => !matches!(form, Form::Hull(_)),
            };
            if is_near & self.solids.has(&obstacle.material) {
                if count == MOST_NEAR {
                    self.count = None;
                    return true;
                }
                self.near[count] = index as u16;
                count += 1;
            }
        }
        self.count = Some(count);
        count > 0
    }

    /// The nearest plane to a ball, and the nearest other plane that the first does not hide. Both
    /// face the side that is reached from the point `from`, which must be in free space.
    #[inline]
    pub fn planes(&self, from: Vec3, centre: Vec3, radius: f32) -> [Option<Tangent>; 2] {
        let mut kept: [Option<(f32, Tangent)>; 2] = [None; 2];
        let (min, max) = (from.min(centre - radius), from.max(centre + radius));
        let hides = |(normal, point): Tangent, other: Tangent| {
            normal.dot(other.1 - point) < 1e-3 && normal.dot(other.0) > 0.1
        };
        for place in 0..self.count.unwrap_or(self.obstacles.len()) {
            let obstacle = &self.obstacles[self.count.map_or(place, |_| self.near[place].into())];
            if !obstacle.overlaps(min, max)
                || (self.count.is_none() && !self.solids.has(&obstacle.material))
            {
                continue;
            }
            let Some(own) = tangent(&obstacle.form, from, centre) else { continue };
            let gap = own.0.dot(centre - own.1);
            if gap >= radius {
                continue;
            }
            match kept {
                [Some((nearest, first)), second] if nearest <= gap => {
                    if !hides(first, own) && second.is_none_or(|it| gap < it.0) {
                        kept[1] = Some((gap, own));
                    }
                }
                _ => {
                    kept =
                        [Some((gap, own)), kept.into_iter().flatten().find(|it| !hides(own, it.1))]
                }
            }
        }
        kept.map(|it| Some(it?.1))
    }
}

#[inline(always)]
fn tangent(form: &Form, from: Vec3, centre: Vec3) -> Option<Tangent> {
    let way = Segment::<f32>::new(from.into(), (centre - from).into());
    let ball = Ball::<f32> { centre: centre.into(), heading: centre.into(), radius: 0.0 };
    let entered = |(enters, t, normal): (bool, f32, _)| {
        (enters && t >= 0.0).then(|| (Vec3::from(normal), way.at(t).into()))
    };
    let parting = match form {
        &Form::Plane(Plane { normal, offset }) => {
            return Some((normal, centre + normal * (offset - normal.dot(centre))));
        }
        Form::Facet(facet) => {
            let height: f32 = facet.height(centre.into());
            let over = || {
                facet
                    .is_over(centre)
                    .then(|| (facet.normal * height.signum(), centre - facet.normal * height))
            };
            return entered(facet.entry(&way)).or_else(over);
        }
        Form::Cuboid(cuboid) => match entered(cuboid.entry(&way)) {
            None => cuboid.parting(&ball),
            face => return face,
        },
        Form::Rod(rod) => rod.parting(&ball),
        Form::Hull(_) => return None,
    };
    Some((parting.normal.into(), parting.witness.into()))
}
