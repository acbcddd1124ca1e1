//! The pieces of scenery near each figure, kept until it leaves their box.

use super::obstacle::{Form, Obstacle};
use super::seams::Seams;
use crate::scenery::{Nearby, Piece, Scenery};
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
}

/// Every region's obstacles, end to end, so that one figure on a dense mesh can have any number.
#[derive(Default)]
pub(crate) struct Pool {
    obstacles: Vec<Obstacle>,
    seams: Seams,
}

impl Pool {
    /// Makes room for the usual needs of this many moving figures.
    pub fn reserve(&mut self, figures: usize) {
        self.seams.reserve(256);
        let wanted = 1024 + 64 * figures.min(512);
        self.obstacles.reserve(wanted.saturating_sub(self.obstacles.len()));
    }

    pub fn gather(
        &mut self,
        scenery: &dyn Scenery,
        centre: DVec3,
        half_size: Vec3,
        groups: u32,
    ) -> Region {
        let start = self.obstacles.len();
        self.seams.clear();
        let mut receive = |surface: &_, piece| {
            let Some(obstacle) = Obstacle::new(surface, piece) else { return };
            if let (Piece::Triangle(corners), Form::Facet(facet)) = (piece, &obstacle.form) {
                self.seams.add(corners, facet.inward, self.obstacles.len());
            }
            self.obstacles.push(obstacle);
        };
        scenery.gather(&mut Nearby::new(centre, half_size, groups, &mut receive));
        for (ends, triangle) in self.seams.sharp() {
            let edge = self.obstacles[triangle].edge(ends);
            self.obstacles.extend(edge.overlaps(-half_size, half_size).then_some(edge));
        }
        Region { half_size, obstacles: start..self.obstacles.len() }
    }

    pub fn get(&self, region: &Region) -> &[Obstacle] {
        &self.obstacles[region.obstacles.clone()]
    }

    /// Whether so little is still `live` that the rest should be cleared away.
    pub fn is_untidy(&self, live: usize) -> bool {
        self.obstacles.len() > live + live / 2 + 256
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
