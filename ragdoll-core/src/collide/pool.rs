//! Caches the pieces of scenery near each figure, until the figure leaves their box.
//!
//! The pool never grows during a step. A region that does not fit is gathered again for each slice.
//! The same box gives the same pieces, so which regions fit affects speed, but not results.

use super::Around;
use super::material::{Material, Mover};
use super::obstacle::{Form, Obstacle};
use super::seams::Seams;
use crate::frame::Frame;
use crate::math;
use crate::save::saved;
use crate::scenery::{Bounds, Checked, Nearby, Piece, Surface};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// The most triangles in one region, the most obstacles with their edges, and the most moving
/// objects.
const MOST_TRIANGLES: usize = 8192;
pub(super) const MOST_OBSTACLES: usize = 12288;
const MOST_MOVERS: usize = 256;

/// A box around a figure's origin, and where its obstacles are in the [`Pool`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    pub half_size: Vec3,
    /// Whether the box holds too many pieces, so that only those near the capsules are gathered.
    pub crowded: bool,
    /// Whether the region's obstacles are in the pool.
    pub kept: bool,
    pub obstacles: Range<usize>,
}
saved!(Region { half_size, crowded; skip kept, obstacles });

/// The result of asking the scenery for its pieces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gathered {
    All,
    TooMany,
    /// The scenery answers only casts.
    Nothing,
}

impl Region {
    pub fn holds(&self, min: Vec3, max: Vec3) -> bool {
        (min.cmpgt(-self.half_size) & max.cmplt(self.half_size)).all()
    }

    pub fn bounds(&self, origin: DVec3) -> Bounds {
        Bounds { min: origin - self.half_size.as_dvec3(), max: origin + self.half_size.as_dvec3() }
    }
}

/// What a figure asks the scenery for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub centre: DVec3,
    pub half_size: Vec3,
    pub groups: u32,
    /// The start and the end of its slice, in seconds from the host's time.
    pub times: [f32; 2],
    /// Whether a static triangle is wanted, given the centre and radius of its bounding ball.
    pub filter: Option<&'a dyn Fn(Vec3, f32) -> bool>,
}

/// Every region's obstacles, end to end, so that a figure on a dense mesh can take a large share.
#[derive(Default)]
pub(crate) struct Pool {
    obstacles: Vec<Obstacle>,
    /// The most obstacles that stay cached. There is memory for one more region beyond those.
    room: usize,
    tidy_len: usize,
    seams: Seams,
    /// The moving objects of the region that was gathered last, until it is released.
    movers: Vec<Mover>,
}

impl Pool {
    /// Makes room for the usual needs of this many moving figures.
    pub fn reserve(&mut self, figures: usize) {
        self.seams.reserve(MOST_TRIANGLES);
        self.movers.reserve(MOST_MOVERS);
        self.room = self.room.max(4096 + 48 * figures.next_power_of_two().min(256));
        self.obstacles.reserve_exact(self.room + MOST_OBSTACLES - self.obstacles.len());
    }

    /// Appends the requested pieces as obstacles, and returns their range. Moving pieces are placed
    /// where they are at the start of the slice.
    fn gather(&mut self, scenery: &Checked<'_>, request: &Request<'_>) -> (Range<usize>, Gathered) {
        let &Request { centre, half_size, groups, times, filter } = request;
        let (start, mut triangles, mut fits) = (self.obstacles.len(), 0, true);
        self.seams.clear();
        let mut last: Option<(Surface, Material, Frame)> = None;
        // The last hull's index, and how many of its triangles are still to come.
        let mut hull = (0, 0_u32);
        let mut receive = |surface: &Surface, piece| {
            let is_of_hull = hull.1 > 0 && matches!(piece, Piece::Triangle(_));
            hull = match piece {
                Piece::Hull { triangles } => (self.obstacles.len(), triangles),
                _ => (hull.0, if is_of_hull { hull.1 - 1 } else { 0 }),
            };
            fits &= triangles < MOST_TRIANGLES && self.obstacles.len() - start < MOST_OBSTACLES;
            let (_, material, rewind) = match last {
                _ if !fits => return,
                Some(last) if last.0 == *surface => last,
                _ => *last.insert(describe(surface, scenery, request, &mut self.movers)),
            };
            if let (Piece::Triangle([a, b, c]), Some(is_wanted), None) =
                (piece, filter.filter(|_| !is_of_hull), material.mover)
            {
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                if !is_wanted(min.midpoint(max), 0.5 * min.distance(max)) {
                    return;
                }
            }
            let piece = if material.mover.is_some() { moved(piece, rewind) } else { piece };
            let Some(Some(obstacle)) = scenery.expect(Obstacle::new(material, piece)) else {
                return;
            };
            if let (Piece::Triangle(corners), Form::Facet(facet)) = (piece, &obstacle.form) {
                self.seams.add(corners, facet.inward, self.obstacles.len());
                triangles += 1;
                if is_of_hull && let Form::Hull(faces) = &mut self.obstacles[hull.0].form {
                    *faces += 1;
                }
            }
            self.obstacles.push(obstacle);
        };
        let answers = scenery
            .scenery
            .gather(&mut Nearby::new(centre, half_size, groups, &mut receive).during(times));
        for (ends, triangle) in self.seams.sharp() {
            fits &= self.obstacles.len() - start < MOST_OBSTACLES;
            let edge = self.obstacles[triangle].edge(ends);
            let is_near = edge.material.mover.is_some() || edge.overlaps(-half_size, half_size);
            self.obstacles.extend((fits && is_near).then_some(edge));
        }
        if answers && fits {
            return (start..self.obstacles.len(), Gathered::All);
        }
        self.obstacles.truncate(start);
        self.movers.clear();
        (start..start, if answers { Gathered::TooMany } else { Gathered::Nothing })
    }

    pub fn len(&self) -> usize {
        self.obstacles.len()
    }

    /// Whether the pool has grown enough since its last compaction to need another.
    pub fn is_untidy(&self) -> bool {
        self.obstacles.len()
            > self.tidy_len + (self.tidy_len / 2).min((self.room - self.tidy_len) / 2) + 256
    }

    /// Ends a compaction: drops the obstacles from `end` on. All earlier ones must be in use.
    pub fn end_tidying(&mut self, end: usize) {
        self.obstacles.truncate(end);
        self.tidy_len = end;
    }

    /// Copies a `region` from a worker's pool, `other`, whose indices start after `shared`
    /// obstacles. A region that does not fit is left uncached.
    pub fn adopt(&mut self, region: &mut Region, other: &Self, shared: usize) {
        let (start, Range { start: from, end: to }) =
            (self.obstacles.len(), region.obstacles.clone());
        if start + to - from > self.room {
            return (region.kept, region.obstacles) = Default::default();
        }
        self.obstacles.extend_from_slice(&other.obstacles[from - shared..to - shared]);
        region.obstacles = start..self.obstacles.len();
    }

    /// Moves `region`'s obstacles down to `end`. Regions must come in the order of their starts.
    pub fn pack_down(&mut self, region: &mut Region, end: &mut usize) {
        self.obstacles.copy_within(region.obstacles.clone(), *end);
        region.obstacles = *end..*end + region.obstacles.len();
        *end = region.obstacles.end;
    }

    pub fn truncate(&mut self, end: usize) {
        self.obstacles.truncate(end);
    }
}

/// One thread's view of the pool: shared, read-only obstacles, followed by a private pool.
pub(crate) struct Lent<'a> {
    shared: &'a [Obstacle],
    own: &'a mut Pool,
}

impl<'a> Lent<'a> {
    pub fn whole(pool: &'a mut Pool) -> Self {
        Self { shared: &[], own: pool }
    }

    pub fn beside(shared: &'a Pool, own: &'a mut Pool) -> Self {
        Self { shared: &shared.obstacles, own }
    }

    /// As [`Pool::gather`].
    pub fn gather(
        &mut self,
        scenery: &Checked<'_>,
        request: &Request<'_>,
    ) -> (Range<usize>, Gathered) {
        let ((own, gathered), shared) = (self.own.gather(scenery, request), self.shared.len());
        (own.start + shared..own.end + shared, gathered)
    }

    /// The moving objects of the region that was gathered last, until it is released.
    pub fn movers(&mut self) -> &mut Vec<Mover> {
        &mut self.own.movers
    }

    pub fn around(&self, region: &Region) -> Around<'_> {
        let (Range { start, end }, shared) = (region.obstacles.clone(), self.shared.len());
        let obstacles = match start.checked_sub(shared) {
            Some(start) => &self.own.obstacles[start..end - shared],
            None => &self.shared[start..end],
        };
        Around { obstacles, movers: &self.own.movers }
    }

    /// Drops the region that was gathered last if anything in it moves, since it is then valid for
    /// only one slice. A region that is crowded, or does not fit, keeps only its box.
    pub fn release(&mut self, region: &mut Region) {
        let (half_size, crowded) = (region.half_size, region.crowded);
        if !self.own.movers.is_empty() {
            self.forget(region);
        } else if crowded || self.own.len() > self.own.room {
            self.forget(region);
            (region.half_size, region.crowded) = (half_size, crowded);
        }
    }

    /// Drops the region that was gathered last. A second call does nothing.
    pub fn forget(&mut self, region: &mut Region) {
        self.own.movers.clear();
        let count = std::mem::take(region).obstacles.len();
        self.own.obstacles.truncate(self.own.obstacles.len() - count);
    }
}

/// A surface's material, and the transform that takes its pieces from the host's time to the start
/// of the slice. Adds the surface's object to `movers` if it moves.
fn describe(
    surface: &Surface,
    scenery: &Checked<'_>,
    request: &Request<'_>,
    movers: &mut Vec<Mover>,
) -> (Surface, Material, Frame) {
    let mut material = Material::new(surface, scenery);
    let mut rewind = Frame::default();
    if let Some(now) = scenery.motion(surface.object).filter(|motion| motion.is_moving()) {
        let then = now.after(request.times[0].into());
        rewind.position = (then.to_world(now.to_local(request.centre)) - request.centre).as_vec3();
        rewind.rotation = math::compose(then.rotation, now.rotation.conjugate());
        let known = movers.iter().position(|mover| mover.object == surface.object);
        let is_new = known.is_none() && movers.len() < MOST_MOVERS;
        material.mover = known.or(is_new.then_some(movers.len())).map(|place| place as u8);
        movers.extend(is_new.then(|| Mover::new(surface.object, &then, request.centre)));
    }
    (*surface, material, rewind)
}

fn moved(piece: Piece, by: Frame) -> Piece {
    match piece {
        Piece::Plane { normal, offset } => {
            let normal = math::rotate(by.rotation, normal);
            Piece::Plane { normal, offset: offset + normal.dot(by.position) }
        }
        Piece::Hull { .. } => piece,
        Piece::Triangle(corners) => Piece::Triangle(corners.map(|corner| by.to_outer(corner))),
        Piece::Box { position, rotation, size } => Piece::Box {
            position: by.to_outer(position),
            rotation: math::compose(by.rotation, rotation),
            size,
        },
        Piece::Capsule { from, to, radius } => {
            Piece::Capsule { from: by.to_outer(from), to: by.to_outer(to), radius }
        }
    }
}
