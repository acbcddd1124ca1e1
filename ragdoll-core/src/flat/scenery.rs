//! The ground and walls of a 2D level.

use super::FlatSpace;
use crate::error::{Result, ensure};
use crate::handle::ObjectId;
use crate::limits::{MAX_FLAT_SEGMENTS, check_place};
use crate::save::{Hasher, Sink};
use crate::scenery::{Cast, Hit, Nearby, Piece, Scenery, Surface};
use crate::space::Space;
use glam::{DVec2, Vec3};

/// How far beyond a ragdoll's box segments are gathered, in metres.
const MARGIN: f64 = 1.0;
/// How far past its ends a segment stops a ray, so that no ray slips between two, in metres.
const SEAM: f64 = 1e-6;

/// Static lines that stop bodies from both sides. Each is a wall that runs along Z without end.
#[derive(Clone, Debug, Default)]
pub struct FlatScenery {
    segments: Vec<Segment>,
    /// A hash of all the lines, so that two levels are never mistaken for each other.
    revision: u64,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    /// Two distinct points, in metres.
    ends: [DVec2; 2],
    surface: Surface,
}

impl FlatScenery {
    /// Adds the line through `points`, which are in pixels. Repeat the first point to close it.
    pub fn add_line(
        &mut self,
        points: &[DVec2],
        space: FlatSpace,
        surface: &Surface,
    ) -> Result<()> {
        let Surface { friction, restitution, groups, user_id, object, report_pushes } = *surface;
        ensure!(points.len() >= 2, "a line needs 2 `points` or more, but has {}", points.len());
        ensure!(
            self.segments.len() + points.len() - 1 <= MAX_FLAT_SEGMENTS,
            TooLarge,
            "the line has too many `points`; the limit is {MAX_FLAT_SEGMENTS} segments in all"
        );
        ensure!(
            (0.0..=100.0).contains(&friction),
            "the line's `friction` is {friction}; it must be from 0 to 100"
        );
        ensure!(
            (0.0..=1.0).contains(&restitution),
            "the line's `restitution` is {restitution}; it must be from 0 to 1"
        );
        ensure!(
            object == ObjectId::NONE,
            "the line's `object` must be none, as a line never moves"
        );
        for (index, &point) in points.iter().enumerate() {
            check_place(format_args!("point {index} of the line"), space.point_to_world(point))?;
        }
        let pairs =
            points.array_windows().map(|ends| ends.map(|end| space.point_to_world(end).truncate()));
        let proper = pairs.filter(|[a, b]| a.distance(*b) > SEAM);
        self.segments.extend(proper.map(|ends| Segment { ends, surface: *surface }));
        self.revision = Hasher::of(|to| {
            to.add((self.revision, [friction, restitution], groups, (user_id, report_pushes)));
            to.list(points.iter().map(|&point| space.point_to_world(point)));
        });
        Ok(())
    }
}

impl Segment {
    /// The time of impact and the normal of a disc that moves from `origin` at the velocity `way`.
    fn meet(&self, origin: DVec2, way: DVec2, radius: f64) -> Option<(f64, DVec2)> {
        let [a, b] = self.ends.map(|end| end - origin);
        let along = (b - a).normalize();
        let normal = if along.perp().dot(a) > 0.0 { -along.perp() } else { along.perp() };
        let closing = -way.dot(normal);
        let time = (-a.dot(normal) - radius).max(0.0) / closing;
        if closing > 0.0
            && (a.dot(along) - SEAM..=b.dot(along) + SEAM).contains(&(way.dot(along) * time))
        {
            return Some((time, normal));
        }
        let meet_end = |end: DVec2| {
            let (toward, outside) = (end.dot(way), end.length_squared() - radius * radius);
            let square = toward * toward - way.length_squared() * outside;
            let time = (outside / (toward + square.max(0.0).sqrt())).max(0.0);
            let normal = (way * time - end).try_normalize()?;
            (toward > 0.0 && square > 0.0 && radius > 0.0).then_some((time, normal))
        };
        [a, b].into_iter().filter_map(meet_end).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The segment clipped to the box `centre` ± `half`, relative to `centre`. An end inside the
    /// box is left exact, so that neighbours still share it.
    fn clipped(&self, centre: DVec2, half: DVec2) -> Option<[DVec2; 2]> {
        let mut ends = self.ends.map(|end| end - centre);
        for (axis, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let [a, b] = ends.map(|end| end[axis] * side - half[axis]);
            if a >= 0.0 && b >= 0.0 {
                return None;
            } else if a > 0.0 || b > 0.0 {
                ends[usize::from(b > 0.0)] = ends[0] + (ends[1] - ends[0]) * (a / (a - b));
            }
        }
        Some(ends)
    }
}

impl Scenery for FlatScenery {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let (origin, way) = (cast.origin.truncate(), cast.direction.truncate().as_dvec2());
        let solid =
            self.segments.iter().filter(|segment| segment.surface.groups & cast.groups != 0);
        let hits = solid.filter_map(|segment| {
            let (time, normal) = segment.meet(origin, way, cast.radius.into())?;
            Some(Hit::new(time as f32, normal.as_vec2().extend(0.0), segment.surface))
        });
        hits.filter(|hit| hit.distance <= cast.distance)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (centre, half) = (nearby.centre().truncate(), nearby.half_size().as_dvec3() + MARGIN);
        let depth = Vec3::Z * half.z as f32;
        for segment in &self.segments {
            if let Some(ends) = segment.clipped(centre, half.truncate()) {
                let [a, b] = ends.map(|end| end.as_vec2().extend(0.0));
                let corners = [a - depth, b - depth, b + depth, a + depth];
                let halves = [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| corners[corner]));
                nearby.add(&segment.surface, halves.map(Piece::Triangle));
            }
        }
        true
    }

    fn space(&self) -> Option<Space> {
        Some(Space::default())
    }

    fn revision(&self) -> Option<u64> {
        Some(self.revision)
    }
}
