//! Checks the keys for muscles, grips, severs and water.

use super::file::{FigureKeys, GripKeys, Key, SeverKeys, ToneKeys, WaterKeys};
use super::values::Reader;
use super::{Place, Track};
use crate::limits::SECONDS;
use anyhow::{Result, bail, ensure};
use glam::{DVec3, Vec3};
use ragdoll_core::limits::{MAX_COORDINATE, MAX_FORCE, MAX_GRIPS, MAX_RIG_SIZE, MAX_SPEED};
use ragdoll_core::{Bounds, Muscles, Reactions, Tone, Water};
use toml::Spanned;

/// A figure's muscles, reactions, grips and severs.
#[derive(Default)]
pub struct Living {
    pub muscles: Muscles,
    /// The reactions at the start.
    pub reactions: Reactions,
    /// When the figure is told to rise, in seconds, and its reactions from then on.
    pub rising: Option<(f64, Reactions)>,
    pub tones: Vec<Toning>,
    pub grips: Vec<Gripping>,
    pub severs: Vec<Severing>,
}

/// A scheduled sever. `at` is in seconds.
pub struct Severing {
    pub place: Place,
    pub at: f64,
    pub cut: Cut<String>,
}

/// Where a piece is severed from a figure.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut<Name> {
    Joint(Name),
    /// Identified by the gear's first bone.
    Gear(Name),
}

/// A change of muscle tone. Times are in seconds.
pub struct Toning {
    pub place: Place,
    pub at: f64,
    /// The part to change, with its descendants. `None` is the whole body.
    pub part: Option<String>,
    pub tone: Tone,
    pub fade: f32,
}

/// A scheduled grip. Times are in seconds.
pub struct Gripping {
    pub place: Place,
    pub at: f64,
    pub until: Option<f64>,
    pub part: String,
    /// The gripped point, in the part's frame. `None` is the part's far end.
    pub point: Option<Vec3>,
    pub holder: Holder,
    pub break_force: Option<f32>,
}

/// What a grip is anchored to. Scenery and figures are counted from zero.
pub enum Holder {
    Hand(Track),
    Scenery(usize, Vec3),
    Figure(usize, String, Option<Vec3>),
}

impl Reader<'_> {
    pub fn living(&self, keys: &FigureKeys, figure: &Place) -> Result<Living> {
        let mut muscles = Muscles::default();
        muscles.brace = keys.brace;
        muscles.root_force =
            self.single("root_force", &keys.root_force, 0.0, MAX_FORCE)?.unwrap_or(0.0);
        let strength = self.single("strength", &keys.strength, 0.0, 1.0)?.filter(|&it| it > 0.0);
        let first = strength.map(|strength| {
            let (place, tone) = (figure.clone(), Tone::of(strength));
            Ok(Toning { place, at: 0.0, part: None, tone, fade: 0.0 })
        });
        let tones = first.into_iter().chain(keys.tones.iter().map(|keys| self.toning(keys)));
        let count = keys.grips.len();
        ensure!(count <= MAX_GRIPS, "{figure}: it has {count} `grips`; the most is {MAX_GRIPS}");
        let grips = keys.grips.iter().map(|keys| self.gripping(keys)).collect::<Result<_>>()?;
        let severs = keys.severs.iter().map(|keys| self.severing(keys)).collect::<Result<_>>()?;
        let rise_at = self.number("rise_at", &keys.rise_at, SECONDS)?;
        let (reactions, risen) = (self.reactions(keys, keys.balance)?, self.reactions(keys, true)?);
        let rising = rise_at.map(|at| (at, risen));
        Ok(Living {
            muscles,
            reactions,
            rising,
            tones: tones.collect::<Result<_>>()?,
            grips,
            severs,
        })
    }

    /// With `balance`, every reaction is on by default except writhing and getting up.
    fn reactions(&self, keys: &FigureKeys, balance: bool) -> Result<Reactions> {
        let mut all = if balance { Reactions::ALIVE } else { Reactions::default() };
        (all.writhe, all.rise_after) = (0.0, None);
        let Some(keys) = &keys.reactions else { return Ok(all) };
        all.help = 1.0;
        for (name, key, own) in [
            ("clutch", &keys.clutch, &mut all.clutch),
            ("buckle", &keys.buckle, &mut all.buckle),
            ("flail", &keys.flail, &mut all.flail),
            ("catch_wall", &keys.catch_wall, &mut all.catch_wall),
            ("writhe", &keys.writhe, &mut all.writhe),
            ("help", &keys.help, &mut all.help),
        ] {
            *own = self.single(name, key, 0.0, 1.0)?.unwrap_or(*own);
        }
        all.rise_after = self.single("rise_after", &keys.rise_after, 0.0, 3600.0)?;
        all.seed = keys.seed.unwrap_or(0);
        Ok(all)
    }

    fn severing(&self, table: &Spanned<SeverKeys>) -> Result<Severing> {
        let (place, keys) = (self.place(table.span()), table.get_ref());
        let cut = match (keys.joint.clone(), keys.gear.clone()) {
            (Some(joint), None) => Cut::Joint(joint),
            (None, Some(bone)) => Cut::Gear(bone),
            _ => bail!("{place}: a sever takes either `joint` or `gear`"),
        };
        Ok(Severing { at: self.number("at", &keys.at, SECONDS)?.unwrap_or(0.0), place, cut })
    }

    fn toning(&self, table: &Spanned<ToneKeys>) -> Result<Toning> {
        let keys = table.get_ref();
        let mut tone = Tone::of(self.single("strength", &keys.strength, 0.0, 1.0)?.unwrap_or(0.0));
        tone.animated = self.single("animated", &keys.animated, 0.0, 1.0)?.unwrap_or(0.0);
        Ok(Toning {
            place: self.place(table.span()),
            at: self.number("at", &keys.at, SECONDS)?.unwrap_or(0.0),
            part: keys.part.clone(),
            tone,
            fade: self.number("fade", &keys.fade, SECONDS)?.unwrap_or(0.0) as f32,
        })
    }

    fn gripping(&self, table: &Spanned<GripKeys>) -> Result<Gripping> {
        let (place, keys) = (self.place(table.span()), table.get_ref());
        let near = |name, key| {
            self.vector(name, key, MAX_RIG_SIZE.into()).map(|point| point.map(|it| it.as_vec3()))
        };
        let [scenery, figure] = [("scenery", &keys.scenery), ("figure", &keys.figure)]
            .map(|(name, key)| self.count(name, key).map(|it| it.map(|it| it as usize)));
        let holder = match (scenery?, figure?, &keys.figure_part, keys.path.is_empty()) {
            (None, None, None, _) if keys.position.is_some() => {
                Holder::Hand(self.track(&keys.position, &None, &keys.path)?)
            }
            (Some(scenery), None, None, true) => {
                Holder::Scenery(scenery, near("position", &keys.position)?.unwrap_or_default())
            }
            (None, Some(figure), Some(part), true) => {
                Holder::Figure(figure, part.clone(), near("position", &keys.position)?)
            }
            _ => bail!(
                "{place}: a grip takes one of `position` with any `path`, `scenery`, and `figure` \
                 with `figure_part`"
            ),
        };
        let at = self.number("at", &keys.at, SECONDS)?.unwrap_or(0.0);
        Ok(Gripping {
            at,
            until: self.number("until", &keys.until, at..=*SECONDS.end())?,
            part: keys.part.clone(),
            point: near("point", &keys.point)?,
            holder,
            break_force: self.single("break_force", &keys.break_force, 0.001, MAX_FORCE)?,
            place,
        })
    }

    pub fn water(&self, table: &Spanned<WaterKeys>) -> Result<Water> {
        let (place, keys) = (self.place(table.span()), table.get_ref());
        let level = self.number("level", &keys.level, -MAX_COORDINATE..=MAX_COORDINATE)?;
        let middle = self.vector("position", &keys.position, MAX_COORDINATE)?;
        let mut water = match (level, self.vector("box", &keys.cuboid, MAX_COORDINATE)?, middle) {
            (Some(level), None, None) => Water::level(level),
            (None, Some(size), _) => {
                let solid = size.min_element() > 0.0;
                ensure!(solid, "{place}: `box` is {size}; every side must be more than 0");
                let middle = middle.unwrap_or(DVec3::ZERO);
                Water::new(Bounds { min: middle - size / 2.0, max: middle + size / 2.0 })
            }
            _ => bail!("{place}: [[water]] takes either `level`, or `box` with any `position`"),
        };
        water.current =
            self.vector("current", &keys.current, MAX_SPEED.into())?.unwrap_or_default().as_vec3();
        water.density = self.single("density", &keys.density, 0.0, 100.0)?.unwrap_or(water.density);
        water.drag = self.single("drag", &keys.drag, 0.0, 100.0)?.unwrap_or(water.drag);
        Ok(water)
    }

    fn single(&self, name: &str, key: &Key<f64>, least: f64, most: f32) -> Result<Option<f32>> {
        Ok(self.number(name, key, least..=most.into())?.map(|value| value as f32))
    }
}
