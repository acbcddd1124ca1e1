//! Every measure over a whole run.

use super::{EnergyGain, Figure, Place, Posture, Ruler, Samples, Worst};
use crate::workload::{Engine, Scene};
use ragdoll_core::STEP;

/// One quantity over a run.
#[derive(Clone, Debug, Default)]
pub struct Measure {
    /// At every step until its figure settled, so that frozen poses do not thin the percentiles.
    pub moving: Samples,
    /// In the pose that each figure settled in, or its last if it never did.
    pub at_rest: Worst,
}

impl Measure {
    fn add(&mut self, value: f64, place: Place<'_>, last: bool) {
        self.moving.add(value, place);
        if last {
            self.at_rest.add(value, place);
        }
    }
}

/// How well an engine played a scene.
#[derive(Clone, Debug, Default)]
pub struct Quality {
    /// When each figure settled, in seconds; infinite if it never did.
    pub settle_seconds: Samples,
    /// How many figures never settled.
    pub unsettled: usize,
    /// How many were settled by force.
    pub forced: u32,
    /// Of each joint.
    pub gap_mm: Measure,
    /// Of each joint beyond its limits.
    pub excess_degrees: Measure,
    /// Of each part in the level.
    pub depth_mm: Measure,
    /// Of each figure's worst pair of parts that are not neighbours.
    pub overlap_mm: Measure,
    /// Of each figure's worst length inside the engine, if the drawn pose hides it.
    pub length_error_mm: Measure,
    /// How far each figure's energy is above its earlier least, in J/kg, by its drawn poses.
    pub energy_gain: Measure,
}

impl Quality {
    /// Steps `engine`, in which `scene` is built, until every figure has settled or `steps` have passed.
    pub fn of(scene: &Scene, engine: &mut dyn Engine, steps: usize) -> Self {
        Self::watching(scene, engine, steps, |_, _| {})
    }

    /// Like [`Quality::of`], and shows `watch` every pose that it scores.
    pub fn watching(
        scene: &Scene,
        engine: &mut dyn Engine,
        steps: usize,
        mut watch: impl FnMut(Place<'_>, &Posture<'_>),
    ) -> Self {
        let figure = Figure::new(&scene.desc).with_cone(engine.cone());
        let ruler = Ruler::new(&scene.level);
        let parts = figure.part_count();
        let mut quality = Self::default();
        let mut moving: Vec<usize> = (0..scene.launches.len()).collect();
        let mut energies = vec![(EnergyGain::default(), None); moving.len()];
        for step in 1..=steps {
            if moving.is_empty() {
                break;
            }
            engine.step();
            quality.forced += engine.forced();
            moving.retain(|&index| {
                let posture = Posture::new(&figure, &engine.matrices()[index * parts..][..parts]);
                let place = Place { figure: index, step, ..Place::default() };
                let settled = engine.is_settled(index);
                let last = settled || step == steps;
                quality.add(&posture, &ruler, place, last);
                if let Some(error) = engine.length_error(index) {
                    quality.length_error_mm.add(error * 1e3, place, last);
                }
                if last {
                    let seconds = if settled { step as f64 * STEP } else { f64::INFINITY };
                    quality.settle_seconds.add(seconds, place);
                    quality.unsettled += usize::from(!settled);
                }
                watch(place, &posture);
                let (gain, earlier) = &mut energies[index];
                if let Some(earlier) = earlier {
                    quality.energy_gain.add(gain.add_drawn(earlier, &posture), place, last);
                }
                *earlier = Some(posture);
                !settled
            });
        }
        quality
    }

    /// Every measure that has samples, with a label that gives its unit.
    pub fn measures(&self) -> impl Iterator<Item = (&'static str, &Measure)> {
        let all = [
            ("joint gap, mm", &self.gap_mm),
            ("limit excess, °", &self.excess_degrees),
            ("depth, mm", &self.depth_mm),
            ("self overlap, mm", &self.overlap_mm),
            ("length error, mm", &self.length_error_mm),
            ("energy gain, J/kg", &self.energy_gain),
        ];
        all.into_iter().filter(|(_, measure)| measure.moving.count() > 0)
    }

    fn add(&mut self, posture: &Posture<'_>, ruler: &Ruler, place: Place<'_>, last: bool) {
        let at = |part| Place { part: posture.figure.name(part), ..place };
        for (part, gap) in posture.gaps() {
            self.gap_mm.add(gap * 1e3, at(part), last);
        }
        for (part, excess) in posture.excesses() {
            self.excess_degrees.add(excess.to_degrees(), at(part), last);
        }
        for (part, depth) in ruler.depths(posture).into_iter().enumerate() {
            self.depth_mm.add(depth * 1e3, at(part), last);
        }
        if let Some(([a, b], overlap)) = posture.overlaps().max_by(|a, b| a.1.total_cmp(&b.1)) {
            let pair = Place { other: posture.figure.name(b), ..at(a) };
            self.overlap_mm.add(overlap * 1e3, pair, last);
        }
    }
}
