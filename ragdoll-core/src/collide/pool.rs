//! The pieces of scenery near each figure, kept until it leaves their box.

use super::Around;
use super::material::{Material, Mover};
use super::obstacle::{Form, Obstacle};
use super::seams::Seams;
use crate::frame::Frame;
use crate::math;
use crate::save::{Plain, Reader, Sink};
use crate::scenery::{Bounds, Checked, Nearby, Piece, Surface};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// A box around a figure's origin, and where its obstacles are in the [`Pool`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    half_size: Vec3,
    pub obstacles: Range<usize>,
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
pub(crate) struct Request {
    pub centre: DVec3,
    pub half_size: Vec3,
    pub groups: u32,
    /// The start and the end of its slice, in seconds from the host's time.
    pub times: [f32; 2],
}

/// Every region's obstacles, end to end, so that one figure on a dense mesh can have any number.
#[derive(Default)]
pub(crate) struct Pool {
    obstacles: Vec<Obstacle>,
    tidy_len: usize,
    seams: Seams,
    /// Of the region that was gathered last, until it is released.
    movers: Vec<Mover>,
}

impl Pool {
    /// Makes room for the usual needs of this many moving figures.
    pub fn reserve(&mut self, figures: usize) {
        self.seams.reserve(256);
        self.movers.reserve(16);
        let wanted = 1024 + 48 * figures.min(256);
        self.obstacles.reserve(wanted.saturating_sub(self.obstacles.len()));
    }

    /// Moving pieces are put where they are at the start of the slice. Also returns whether the
    /// scenery gathers at all; if not, the region holds nothing.
    fn gather(&mut self, scenery: &Checked<'_>, request: &Request) -> (Region, bool) {
        let &Request { centre, half_size, groups, times } = request;
        let start = self.obstacles.len();
        self.seams.clear();
        let mut last: Option<(Surface, Material, Frame)> = None;
        let mut receive = |surface: &Surface, piece| {
            let (_, material, rewind) = match last {
                Some(last) if last.0 == *surface => last,
                _ => *last.insert(describe(surface, scenery, request, &mut self.movers)),
            };
            let piece = if material.mover.is_some() { moved(piece, rewind) } else { piece };
            let Some(Some(obstacle)) = scenery.expect(Obstacle::new(material, piece)) else {
                return;
            };
            if let (Piece::Triangle(corners), Form::Facet(facet)) = (piece, &obstacle.form) {
                self.seams.add(corners, facet.inward, self.obstacles.len());
            }
            self.obstacles.push(obstacle);
        };
        let gathered = scenery
            .scenery
            .gather(&mut Nearby::new(centre, half_size, groups, &mut receive).during(times));
        for (ends, triangle) in self.seams.sharp() {
            let edge = self.obstacles[triangle].edge(ends);
            self.obstacles.extend(
                (edge.material.mover.is_some() || edge.overlaps(-half_size, half_size))
                    .then_some(edge),
            );
        }
        if !gathered {
            self.obstacles.truncate(start);
            self.movers.clear();
        }
        let half_size = if gathered { half_size } else { Vec3::ZERO };
        (Region { half_size, obstacles: start..self.obstacles.len() }, gathered)
    }

    pub fn get(&self, region: &Region) -> &[Obstacle] {
        &self.obstacles[region.obstacles.clone()]
    }

    pub fn len(&self) -> usize {
        self.obstacles.len()
    }

    /// Whether it has grown by so much since it was last tidied that it should be again.
    pub fn is_untidy(&self) -> bool {
        self.obstacles.len() > self.tidy_len + self.tidy_len / 2 + 256
    }

    /// Drops everything from `end` on, all that is before it being in use.
    pub fn end_tidying(&mut self, end: usize) {
        self.obstacles.truncate(end);
        self.tidy_len = end;
    }

    /// Takes in a `region` that was gathered into `other`, when that was lent beside `shared` obstacles.
    pub fn adopt(&mut self, region: &mut Region, other: &Self, shared: usize) {
        let (start, Range { start: from, end: to }) =
            (self.obstacles.len(), region.obstacles.clone());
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

/// A pool as one thread sees it: obstacles that all may read, and after them a pool that is its own.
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
    pub fn gather(&mut self, scenery: &Checked<'_>, request: &Request) -> (Region, bool) {
        let ((mut region, gathered), shared) =
            (self.own.gather(scenery, request), self.shared.len());
        region.obstacles = region.obstacles.start + shared..region.obstacles.end + shared;
        (region, gathered)
    }

    /// What moves in the region that was gathered last, until it is released.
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

    /// Drops the region that was gathered last if anything in it moves, since it is then good for
    /// one slice.
    pub fn release(&mut self, region: &mut Region) {
        if !self.own.movers.is_empty() {
            self.forget(region);
        }
    }

    /// Drops the region that was gathered last, unless it has been.
    pub fn forget(&mut self, region: &mut Region) {
        self.own.movers.clear();
        let count = std::mem::take(region).obstacles.len();
        self.own.obstacles.truncate(self.own.obstacles.len() - count);
    }
}

/// A surface's material, and what takes its pieces from where they are to where they were.
fn describe(
    surface: &Surface,
    scenery: &Checked<'_>,
    request: &Request,
    movers: &mut Vec<Mover>,
) -> (Surface, Material, Frame) {
    let mut material = Material::new(surface, scenery);
    let mut rewind = Frame::default();
    if let Some(now) = scenery.motion(surface.object).filter(|motion| motion.is_moving()) {
        let then = now.after(request.times[0].into());
        rewind.position = (then.to_world(now.to_local(request.centre)) - request.centre).as_vec3();
        rewind.rotation = math::compose(then.rotation, now.rotation.conjugate());
        let known = movers.iter().position(|mover| mover.object == surface.object);
        material.mover = u16::try_from(known.unwrap_or(movers.len())).ok();
        movers.extend(known.is_none().then(|| Mover::new(surface.object, &then, request.centre)));
    }
    (*surface, material, rewind)
}

fn moved(piece: Piece, by: Frame) -> Piece {
    match piece {
        Piece::Plane { normal, offset } => {
            let normal = math::rotate(by.rotation, normal);
            Piece::Plane { normal, offset: offset + normal.dot(by.position) }
        }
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

/// A region is saved with its obstacles, since gathering again could give other bits.
impl Pool {
    pub const SHAPE: u64 = Obstacle::SHAPE;

    pub fn save(&self, region: &Region, to: &mut impl Sink) {
        let Region { half_size, obstacles: _ } = region;
        to.add((*half_size, self.get(region).len()));
        self.get(region).iter().for_each(|obstacle| obstacle.write(to));
    }

    pub fn load(&mut self, from: &mut Reader<'_>) -> Option<Region> {
        let (half_size, start) = (from.field("region")?, self.obstacles.len());
        for _ in 0..from.count()? {
            self.obstacles.push(from.read()?);
        }
        // Only active figures' regions are moved when the pool shrinks, and the others' are empty.
        let obstacles = Some(start..self.obstacles.len()).filter(|range| !range.is_empty());
        Some(Region { half_size, obstacles: obstacles.unwrap_or_default() })
    }
}
