//! Fits capsules to a cloud of skin.
//!
//! A body rests on whatever reaches furthest toward the floor. So these fits match the support
//! functions of the capsules and the cloud (how far each reaches in many directions), which vertex
//! density cannot bias.

use glam::{Vec3, vec3};

/// The fewest vertices that a shape is fitted to.
pub(super) const FEWEST: usize = 6;
const ROUNDS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    pub fn new(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { ends: [from, to], radius }
    }
}

/// Skin in a part's frame, with enough vertices to fit a shape to.
pub(super) struct Cloud {
    points: Vec<Vec3>,
    /// The fitting error above which an error is weighted more heavily, in metres.
    slack: f32,
}

impl Cloud {
    /// Leaves out stray vertices, and thin things that protrude far, such as a sword or a plume.
    /// Nothing within `size` metres of the middle counts as stray.
    pub fn new(mut points: Vec<Vec3>, size: f32, slack: f32) -> Option<Self> {
        if points.len() < FEWEST {
            return None;
        }
        let centre =
            Vec3::from_array([0, 1, 2].map(|axis| rank(points.iter().map(|p| p[axis]), 0.5)));
        let usual = rank(points.iter().map(|point| point.distance(centre)), 0.8);
        points.retain(|point| point.distance(centre) <= (2.5 * usual).max(size));
        (points.len() >= FEWEST && usual > 0.01 * size).then_some(Self { points, slack })
    }

    /// Moves and resizes `capsules`, which start as a guess, until together they match the cloud.
    pub fn wrap(&self, capsules: &mut [Capsule]) {
        let targets: Vec<_> = directions(3).map(|way| (way, reach(&self.points, way))).collect();
        // A capsule much thicker than the cloud's least width would hold the skin off the floor.
        let widths = targets.chunks_exact(2).map(|pair| pair[0].1 + pair[1].1);
        let thickest = widths.fold(f32::MAX, f32::min) * 0.55 + self.slack * 0.5;
        let (middle, half_size) = self.bounds();
        move_to(middle, capsules);
        for _ in 0..ROUNDS {
            let mut pulls = vec![[Vec3::ZERO; 2]; capsules.len()];
            let (mut growth, mut total) = (0.0, 0.0);
            for &(way, target) in &targets {
                let (capsule, end) = furthest(capsules, way);
                let Capsule { ends, radius } = capsules[capsule];
                let short = target - ends[end].dot(way) - radius;
                // Large misses count most, and a thumb in the floor shows more than a gap under it.
                let miss = short.max(short * -0.7) / self.slack;
                let weight = 1.0 + miss * miss;
                pulls[capsule][end] += way * (short * weight);
                growth += short * weight;
                total += weight;
            }
            for (capsule, pull) in capsules.iter_mut().zip(pulls) {
                let radius = capsule.radius + growth * (0.25 / total);
                capsule.radius = radius.min(thickest).max(thickest * 0.5);
                // Square corners would otherwise drag the ends far out through the flat sides.
                let room = (half_size + 3.0 * self.slack - capsule.radius).max(Vec3::ZERO);
                for (end, pull) in capsule.ends.iter_mut().zip(pull) {
                    *end = (*end + pull * (0.5 / total)).clamp(middle - room, middle + room);
                }
            }
        }
    }

    /// Sets the radius of a capsule that runs along Y, and moves its ends sideways, to match the
    /// girth of each half of a limb. The ends keep their heights, so limbs meet with no gap.
    pub fn sleeve(&self, capsule: &mut Capsule) {
        let middle = capsule.ends[0].midpoint(capsule.ends[1]).y;
        let halves: (Vec<Vec3>, Vec<Vec3>) = self.points.iter().partition(|point| point.y < middle);
        let [near, far] = [halves.0, halves.1]
            .map(|half| girth(if half.len() >= FEWEST / 2 { &half } else { &self.points }));
        capsule.radius = (near.1 + far.1) * 0.5;
        for (end, (centre, _)) in capsule.ends.iter_mut().zip([near, far]) {
            *end = centre.with_y(end.y);
        }
    }

    /// The most by which `capsules`, which have one radius, reach past the cloud or fall short of
    /// it, in metres.
    pub fn miss(&self, capsules: &[Capsule]) -> f32 {
        let misses = directions(3).map(|way| {
            let (capsule, end) = furthest(capsules, way);
            let Capsule { ends, radius } = capsules[capsule];
            (reach(&self.points, way) - ends[end].dot(way) - radius).abs()
        });
        misses.fold(0.0, f32::max)
    }

    /// How far the cloud reaches along the unit vector `way`.
    pub fn reach(&self, way: Vec3) -> f32 {
        reach(&self.points, way)
    }

    /// The vertex that is furthest along `way`.
    pub fn peak(&self, way: Vec3) -> Vec3 {
        let along = self.points.iter().map(|&point| (point, point.dot(way)));
        along.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0
    }

    /// The centre of the cloud's outline, which vertex density cannot bias.
    pub fn middle(&self) -> Vec3 {
        let sum: Vec3 = directions(3).map(|way| way * self.reach(way)).sum();
        sum * (3.0 / directions(3).count() as f32)
    }

    /// The middle and the half size of the box around the cloud.
    fn bounds(&self) -> (Vec3, Vec3) {
        let low = self.points.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = self.points.iter().copied().fold(Vec3::MIN, Vec3::max);
        (low.midpoint(high), (high - low) * 0.5)
    }
}

/// Moves the capsules together, so that their ends lie around `middle`.
fn move_to(middle: Vec3, capsules: &mut [Capsule]) {
    let ends: Vec3 = capsules.iter().flat_map(|capsule| capsule.ends).sum();
    let shift = middle - ends / (2 * capsules.len()) as f32;
    capsules.iter_mut().flat_map(|capsule| &mut capsule.ends).for_each(|end| *end += shift);
}

/// Unit vectors spread evenly over the sphere, each followed by its opposite. They are symmetric in
/// X, so a left and a right part get the same fit. There are about 13 × `fineness`² of them.
pub(super) fn directions(fineness: i8) -> impl Iterator<Item = Vec3> {
    let steps = move || (-fineness..=fineness).map(f32::from);
    let grid =
        steps().flat_map(move |x| steps().flat_map(move |y| steps().map(move |z| vec3(x, y, z))));
    let shell = grid.filter(move |at| (at.length() - f32::from(fineness)).abs() < 0.6);
    let half = shell.filter(|at| at.dot(vec3(961.0, 31.0, 1.0)) > 0.0);
    half.flat_map(|at| [at.normalize(), -at.normalize()])
}

/// Which capsule reaches furthest along `way`, and by which end. They all have one radius.
fn furthest(capsules: &[Capsule], way: Vec3) -> (usize, usize) {
    let ends = (0..capsules.len()).flat_map(|capsule| [(capsule, 0), (capsule, 1)]);
    let along = |&(capsule, end): &(usize, usize)| capsules[capsule].ends[end].dot(way);
    ends.max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or_default()
}

/// How far `points` reach along the unit vector `way`.
fn reach(points: &[Vec3], way: Vec3) -> f32 {
    points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max)
}

/// The centre and radius of the circle that best matches `points` seen along Y.
fn girth(points: &[Vec3]) -> (Vec3, f32) {
    const SIDES: usize = 16;
    let (mut centre, mut radius) = (Vec3::ZERO, 0.0);
    for side in 0..SIDES {
        let (sin, cos) = libm::sincosf(side as f32 * (std::f32::consts::TAU / SIDES as f32));
        let way = vec3(cos, 0.0, sin);
        let share = reach(points, way) / SIDES as f32;
        centre += way * (2.0 * share);
        radius += share;
    }
    (centre, radius)
}

/// The quantile of `values` at `fraction`. There must be at least one value.
fn rank(values: impl Iterator<Item = f32>, fraction: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let place = ((values.len() - 1) as f32 * fraction) as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}
