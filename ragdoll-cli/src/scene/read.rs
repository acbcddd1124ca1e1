//! Checks a scene file's values. Every error gives the file, the line and what would be right.

use super::file::{CameraKeys, FigureKeys, HitKeys, NetworkKeys, SceneKeys, SceneryKeys};
use super::values::{BACKSLASHES, Reader};
use super::{Camera, Figure, Form, Hit, ModelName, Network, Place, Rigging, Scene, Scenery, Size};
use crate::files::read_text;
use crate::limits::{self, SIZE};
use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec3;
use ragdoll_core::limits::{MAX_COORDINATE, MAX_SPEED, MAX_SPIN, MAX_VIEWERS, MAX_WATERS};
use ragdoll_core::{Options, Surface};
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;

const COORDINATE: RangeInclusive<f64> = -MAX_COORDINATE..=MAX_COORDINATE;

impl Scene {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(
            &read_text(path, limits::SCENE_BYTES).with_context(|| path.display().to_string())?,
            path,
        )
    }

    /// `path` is for messages, and for finding the files that the scene names.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let newlines = text.match_indices('\n').map(|(at, _)| at).collect();
        let reader = Reader { path, newlines };
        let keys = toml::from_str(text).map_err(|error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let line = text.lines().nth(reader.line(&span) - 1).unwrap_or("").trim();
            let excerpt: String = line.chars().take(120).collect();
            let mut words = plain_words(error.message());
            if line.contains('\\') && (words.contains("escape") || words.contains("unicode")) {
                words = BACKSLASHES.into();
            }
            anyhow!("{}: {words}\n    {excerpt}", reader.place(span))
        })?;
        reader.scene(&keys)
    }
}

/// Rewords the parser's message in TOML's terms instead of Rust's.
fn plain_words(message: &str) -> String {
    let words = [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
        ("missing field", "missing key"),
        ("expected f64", "expected a number"),
        ("map, expected a sequence", "one table, expected a list; write its header as [[...]]"),
        ("expected a sequence", "expected a list in [ ]"),
    ];
    words.iter().fold(message.into(), |text, (from, to)| text.replace(from, to))
}

impl Reader<'_> {
    fn scene(&self, keys: &SceneKeys) -> Result<Scene> {
        let file = self.path.display();
        let mut scene = Scene::default();
        scene.seconds =
            self.number("seconds", &keys.seconds, limits::SECONDS)?.unwrap_or(scene.seconds);
        scene.fps = self.number("fps", &keys.fps, limits::FPS)?.unwrap_or(scene.fps);
        let settings = &mut scene.settings;
        if let Some(gravity) = self.vector("gravity", &keys.gravity, 1000.0)? {
            settings.gravity = gravity.as_vec3();
        }
        if let Some(drag) = self.number("drag", &keys.drag, 0.0..=100.0)? {
            settings.drag = drag as f32;
        }
        settings.settle = keys.settle.unwrap_or(settings.settle);
        settings.max_active =
            self.count("max_active", &keys.max_active)?.unwrap_or(settings.max_active);
        if let Some(limit) = self.number("follow_limit", &keys.follow_limit, SIZE)? {
            settings.follow_limit = limit as f32;
        }
        for (count, most, what) in [
            (scene.frame_count() - 1, limits::FRAMES, "frames (`seconds` times `fps`)"),
            (keys.figure.len(), limits::FIGURES, "[[figure]] tables"),
            (keys.scenery.len(), limits::SCENERY, "[[scenery]] tables"),
            (keys.viewer.len(), MAX_VIEWERS, "[[viewer]] tables"),
            (keys.water.len(), MAX_WATERS, "[[water]] tables"),
        ] {
            ensure!(count <= most, "{file}: it has {count} {what}; the most is {most}");
        }
        ensure!(!keys.figure.is_empty(), "{file}: add a [[figure]] with `model = \"humanoid\"`");
        scene.scenery =
            keys.scenery.iter().map(|keys| self.scenery(keys)).collect::<Result<_>>()?;
        let get_up_at = self.number("get_up_at", &keys.get_up_at, limits::SECONDS)?;
        scene.figures =
            keys.figure.iter().map(|keys| self.figure(keys, get_up_at)).collect::<Result<_>>()?;
        scene.viewers = keys.viewer.iter().map(|keys| self.viewer(keys)).collect::<Result<_>>()?;
        scene.waters = keys.water.iter().map(|keys| self.water(keys)).collect::<Result<_>>()?;
        if let Some(keys) = &keys.camera {
            scene.camera = self.camera(keys)?;
        }
        scene.network = keys.network.as_ref().map(|keys| self.network(keys)).transpose()?;
        Ok(scene)
    }

    fn network(&self, keys: &NetworkKeys) -> Result<Network> {
        self.number("limb_bytes", &keys.limb_bytes, 1.0..=u8::MAX.into())?;
        Ok(Network {
            rate: self.number("rate", &keys.rate, limits::RATE)?.unwrap_or(15.0),
            limb_bytes: self.count("limb_bytes", &keys.limb_bytes)?.map_or(8, |bytes| bytes as u8),
            delay: self.number("delay", &keys.delay, limits::DELAY)?.unwrap_or(0.1),
            loss: self.number("loss", &keys.loss, 0.0..=1.0)?.unwrap_or(0.05),
        })
    }

    fn camera(&self, keys: &CameraKeys) -> Result<Camera> {
        let from = self.vector("from", &keys.from, MAX_COORDINATE)?.map(DVec3::try_normalize);
        if let (Some(None), Some(key)) = (from, &keys.from) {
            bail!(
                "{}: `from` is zero; give a direction, such as [1, 0.4, 0]",
                self.place(key.span())
            );
        }
        let zoom = self.number("zoom", &keys.zoom, 0.01..=3.0)?.map(|zoom| zoom as f32);
        Ok(Camera { from: from.flatten().map(|from| from.as_vec3()), zoom })
    }

    fn scenery(&self, table: &Spanned<SceneryKeys>) -> Result<Scenery> {
        let (place, keys) = (self.place(table.span()), table.get_ref());
        let track = self.track(&keys.position, &keys.rotation, &keys.path)?;
        let remove_at = self.number("remove_at", &keys.remove_at, limits::SECONDS)?;
        let height = self.number("plane", &keys.plane, COORDINATE)?;
        let form = match (height, self.vector("box", &keys.cuboid, MAX_COORDINATE)?, &keys.mesh) {
            (Some(_), None, None) => Form::Plane,
            (None, Some(size), None) => {
                let solid = size.min_element() > 0.0;
                ensure!(solid, "{place}: `box` is {size}; every side must be more than 0");
                Form::Box(size.as_vec3())
            }
            (None, None, Some(name)) if name.get_ref().eq_ignore_ascii_case("car") => Form::Car,
            (None, None, Some(name)) => Form::File(self.file("mesh", name, "car")?),
            _ => bail!("{place}: [[scenery]] takes exactly one of `plane`, `box` and `mesh`"),
        };
        let mut surface = Surface::default();
        if let Some(friction) = self.number("friction", &keys.friction, 0.0..=100.0)? {
            surface.friction = friction as f32;
        }
        if let Some(restitution) = self.number("restitution", &keys.restitution, 0.0..=1.0)? {
            surface.restitution = restitution as f32;
        }
        let (height, moves) = (height.unwrap_or(0.0), track.moves());
        Ok(Scenery { place, form, track, height, moves, remove_at, surface })
    }

    fn figure(&self, table: &Spanned<FigureKeys>, get_up_at: Option<f64>) -> Result<Figure> {
        let (place, keys) = (self.place(table.span()), table.get_ref());
        let model = match ModelName::built_in(keys.model.get_ref()) {
            Some(model) => model,
            None => ModelName::File(self.file("model", &keys.model, "humanoid")?),
        };
        let scale = self.number("scale", &keys.scale, SIZE)?;
        let size = match (scale, self.number("height", &keys.height, SIZE)?) {
            (Some(_), Some(_)) => bail!("{place}: give `scale` or `height`, not both"),
            (Some(scale), None) => Some(Size::Scale(scale as f32)),
            (None, height) => height.map(|height| Size::Height(height as f32)),
        };
        let motion = |name, key, most: f32| {
            self.vector(name, key, most.into()).map(|given| given.unwrap_or_default().as_vec3())
        };
        let position = self.vector("position", &keys.position, MAX_COORDINATE)?.unwrap_or_default();
        let mut options = Options::default();
        options.pile = keys.pile.into();
        options.priority =
            self.number("priority", &keys.priority, -1e9..=1e9)?.unwrap_or(0.0) as f32;
        if let Some(density) = self.number("density", &keys.density, 0.01..=100.0)? {
            options.density = density as f32;
        }
        Ok(Figure {
            model,
            rigging: Rigging {
                kind: keys.kind,
                bone_map: keys.bone_map.clone().into_iter().collect(),
                left_alone: keys.left_alone.clone(),
                file: keys.rig.as_ref().map(|name| self.resolve(name)).transpose()?,
            },
            scale_limits: self
                .number("scale_limits", &keys.scale_limits, limits::LIMIT_FACTOR)?
                .map(|factor| factor as f32),
            start: self.start(keys)?,
            get_up: self.get_up(keys, get_up_at)?,
            position,
            rotation: self.rotation(&keys.rotation)?.unwrap_or_default().as_quat(),
            size,
            mass: self.number("mass", &keys.mass, limits::MASS)?.map(|mass| mass as f32),
            velocity: motion("velocity", &keys.velocity, MAX_SPEED)?,
            spin: motion("spin", &keys.spin, MAX_SPIN)?,
            hits: keys.hits.iter().map(|hit| self.hit(hit, &place)).collect::<Result<_>>()?,
            follow: keys.follow.as_ref().map(|path| self.follow(position, path)).transpose()?,
            options,
            living: self.living(keys, &place)?,
            place,
        })
    }

    fn hit(&self, keys: &HitKeys, figure: &Place) -> Result<Hit> {
        Ok(Hit {
            place: keys
                .part
                .as_ref()
                .map_or_else(|| figure.clone(), |part| self.place(part.span())),
            at: self.number("at", &keys.at, limits::SECONDS)?.unwrap_or(0.0),
            part: keys.part.as_ref().map(|part| part.get_ref().clone()),
            impulse: self.vector("impulse", &keys.impulse, 1e9)?.unwrap_or_default().as_vec3(),
            point: self.vector("point", &keys.point, MAX_COORDINATE)?,
        })
    }
}
