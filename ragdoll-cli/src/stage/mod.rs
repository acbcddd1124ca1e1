//! A scene with its files loaded and its rigs fitted, ready to simulate and to draw.

mod bindings;
mod lookup;

pub use lookup::at;

use crate::character::{Character, top};
use crate::console::warn;
use crate::import::{Clip, Model};
use crate::mesh::{self, Material, Mesh};
use crate::scene::{self, ClipName, Form, ModelName, Rigging, Scene, Size};
use anyhow::{Context, Result, ensure};
use bindings::Bindings;
use glam::{DVec3, Quat, Vec3};
use lookup::find_part;
use ragdoll_core::{ObjectId, Rig, Seed, Transform};
use ragdoll_world::{Geometry, World};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

/// The finite-difference interval for a clip's velocities, in seconds.
const CLIP_GAP: f64 = 1.0 / 120.0;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    /// The scenery at time 0, before any removal.
    pub world: World,
    pub props: Vec<Prop<'a>>,
    pub actors: Vec<Actor<'a>>,
}

/// A piece of scenery.
pub struct Prop<'a> {
    pub scenery: &'a scene::Scenery,
    pub solid: Arc<Solid>,
    pub id: ObjectId,
}

/// The shape of a piece of scenery, in its own frame.
pub struct Solid {
    geometry: Geometry,
    /// Empty for a plane.
    pub meshes: Vec<Mesh>,
    /// The lowest and highest corner of the meshes.
    pub bounds: Option<[Vec3; 2]>,
    pub model: Option<Model>,
}

/// A figure.
pub struct Actor<'a> {
    pub figure: &'a scene::Figure,
    pub character: Arc<Character>,
    pub rig: Rig,
    /// The height of the rig's shapes at rest, in metres.
    pub height: f32,
    /// The part that each of the figure's hits lands on.
    pub hit_parts: Vec<usize>,
    /// The pose that the figure goes limp from and the pose `CLIP_GAP` earlier, if it has a clip.
    start: Option<[Vec<Transform>; 2]>,
    /// The clip that the figure starts in, and the starting time in that clip, in seconds.
    clip: Option<(Arc<Clip>, f64)>,
    pub bindings: Bindings,
    /// For lying face up and face down.
    pub get_up_clips: [Arc<Clip>; 2],
}

impl<'a> Stage<'a> {
    /// Textures are decoded only `for_pictures`.
    pub fn new(scene: &'a Scene, for_pictures: bool) -> Result<Self> {
        let mut stage = Self { scene, world: World::default(), props: vec![], actors: vec![] };
        let mut loader = Loader { for_pictures, ..Loader::default() };
        for scenery in &scene.scenery {
            let place = || scenery.place.clone();
            let solid = loader.solid(&scenery.form).with_context(place)?;
            let mut surface = scenery.surface;
            surface.user_id = stage.props.len() as u64 + 1;
            let id =
                stage.world.add(&solid.geometry, scenery.pose(0.0), surface).with_context(place)?;
            stage.props.push(Prop { scenery, solid, id });
        }
        for figure in &scene.figures {
            let mut actor = loader.actor(figure)?;
            for hit in &figure.hits {
                actor.hit_parts.push(at(&hit.place, find_part(&actor.rig, hit.part.as_deref()))?);
            }
            stage.actors.push(actor);
        }
        let rigs: Vec<Rig> = stage.actors.iter().map(|actor| actor.rig.clone()).collect();
        for (number, actor) in stage.actors.iter_mut().enumerate() {
            actor.bindings = Bindings::new(scene, &rigs, number)?;
        }
        Ok(stage)
    }

    /// Reports what each fit had to guess, once.
    pub fn warn(&self) {
        let mut warned = HashSet::new();
        for Actor { character, rig, .. } in &self.actors {
            let warnings = rig.desc().skeleton.iter().flat_map(|skeleton| &skeleton.warnings);
            for warning in warnings.filter(|&warning| warned.insert((&character.name, warning))) {
                warn(format_args!("{}: {warning}", character.name));
            }
        }
    }

    /// The props that move or are removed.
    pub fn changing(&self) -> impl Iterator<Item = &Prop<'a>> {
        self.props.iter().filter(|prop| prop.scenery.changes())
    }

    /// The centre of the capsule that the actor follows, at `time` and before any jump at that
    /// time.
    pub fn target(&self, actor: &Actor, time: f64) -> Option<DVec3> {
        let track = actor.figure.follow.as_ref()?;
        let foot = if time > 0.0 { track.arriving(time) } else { track.at(time) }.position;
        Some(foot + (self.scene.up() * (0.5 * actor.height)).as_dvec3())
    }

    /// A point near the figures, used as the origin of single-precision coordinates.
    pub fn origin(&self) -> DVec3 {
        self.actors[0].figure.position
    }
}

impl Solid {
    fn new(geometry: Geometry, meshes: Vec<Mesh>, model: Option<Model>) -> Arc<Self> {
        let points = meshes.iter().flat_map(|mesh| &mesh.vertices).map(|v| [v.position; 2]);
        let bounds = points.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]);
        Arc::new(Self { geometry, meshes, bounds, model })
    }
}

impl Actor<'_> {
    pub fn seed(&self) -> Seed<'_> {
        let scene::Figure { position, rotation, velocity, spin, .. } = *self.figure;
        let seed = match (&self.start, self.entity()) {
            (Some([pose, before]), Some((position, rotation))) => {
                self.placed(pose).with_previous(before, position, rotation, CLIP_GAP)
            }
            _ => Seed::default().with_position(position).with_rotation(rotation),
        };
        seed.with_velocity(velocity).with_spin(spin)
    }

    /// The position and rotation of the skeleton's model space in the world.
    fn entity(&self) -> Option<(DVec3, Quat)> {
        let (placement, turn) =
            (self.rig.desc().skeleton.as_ref()?.placement, self.figure.rotation.as_dquat());
        let position = self.figure.position + turn * placement.translation.as_dvec3();
        Some((position, (turn * placement.rotation.as_dquat()).normalize().as_quat()))
    }

    /// A seed with this `pose` of the bones, placed where the figure starts.
    pub fn placed<'p>(&self, pose: &'p [Transform]) -> Seed<'p> {
        let (position, rotation) = self.entity().unwrap_or_default();
        Seed::from_pose(pose).with_position(position).with_rotation(rotation)
    }

    /// The pose of the looping clip at `time`. `None` unless the figure has a clip and muscle tone.
    pub fn playing(&self, time: f64) -> Option<Vec<Transform>> {
        let (clip, start) = self.clip.as_ref().filter(|_| !self.figure.living.tones.is_empty())?;
        Some(clip.pose((start.min(clip.end()) + time) % clip.end().max(CLIP_GAP)))
    }
}

/// Reads each file, and fits each rig, once.
#[derive(Default)]
struct Loader<'a> {
    for_pictures: bool,
    levels: HashMap<Option<&'a Path>, Arc<Solid>>,
    characters: HashMap<(&'a ModelName, &'a Rigging), Arc<Character>>,
    /// `None` is the rest pose.
    clips: HashMap<(&'a ModelName, &'a Rigging, Option<&'a str>), Arc<Clip>>,
    /// The key includes the bits of the scale, height, mass and limit factor.
    rigs: HashMap<(&'a ModelName, &'a Rigging, [Option<u32>; 4]), Rig>,
}

impl<'a> Loader<'a> {
    fn solid(&mut self, form: &'a Form) -> Result<Arc<Solid>> {
        let simple = |geometry, meshes| Ok(Solid::new(geometry, meshes, None));
        match form {
            Form::Plane => simple(Geometry::plane(Vec3::Y)?, vec![]),
            Form::Box(size) => {
                let looks = mesh::cuboid(*size, Material::plain([150, 165, 185], 0.1));
                simple(Geometry::box_of(*size)?, vec![looks])
            }
            Form::Car => cached(&mut self.levels, None, || from_meshes(mesh::car(), None)),
            Form::File(path) => cached(&mut self.levels, Some(path), || {
                let mut model = Model::load(path, self.for_pictures)?;
                let meshes = model.rest_meshes();
                model.meshes = vec![];
                from_meshes(meshes, Some(model)).with_context(|| path.display().to_string())
            }),
        }
    }

    fn actor(&mut self, figure: &'a scene::Figure) -> Result<Actor<'a>> {
        let (model, rigging) = (&figure.model, &figure.rigging);
        let character = cached(&mut self.characters, (model, rigging), || {
            at(&figure.place, Character::load(model, rigging, self.for_pictures).map(Arc::new))
        })?;
        let (scale, height) = match figure.size {
            Some(Size::Scale(scale)) => (Some(scale), None),
            Some(Size::Height(height)) => (None, Some(height)),
            None => (None, None),
        };
        let numbers = [scale, height, figure.mass, figure.scale_limits]
            .map(|number| number.map(f32::to_bits));
        let rig = cached(&mut self.rigs, (model, rigging, numbers), || {
            at(&figure.place, character.rig(figure))
        })?;
        let mut clip = |clip: Option<&'a ClipName>| {
            let (place, name) = clip.map(|clip| (&*clip.place, &*clip.name)).unzip();
            let read = || at(place.unwrap_or(""), character.clip(name).map(Arc::new));
            cached(&mut self.clips, (model, rigging, name), read)
        };
        let [face_up, face_down] = &figure.get_up.clips;
        let get_up_clips = [clip(face_up.as_ref())?, clip(face_down.as_ref())?];
        let (mut start, mut playing) = (None, None);
        if let Some((name, time)) = &figure.start {
            let (clip, ClipName { place, name }) = (clip(Some(name))?, name);
            let end = clip.end();
            if *time > end + CLIP_GAP {
                warn(format_args!(
                    "{place}: \"{name}\" ends at {end:.3} s, so its last pose is used"
                ));
            }
            start = Some([clip.pose(*time), clip.pose_before(*time, CLIP_GAP)]);
            playing = Some((clip, *time));
        }
        let height = top(rig.desc());
        let (hit_parts, bindings) = Default::default();
        Ok(Actor {
            figure,
            character,
            height,
            rig,
            hit_parts,
            start,
            clip: playing,
            bindings,
            get_up_clips,
        })
    }
}

fn from_meshes(meshes: Vec<Mesh>, model: Option<Model>) -> Result<Arc<Solid>> {
    let (positions, triangles) = mesh::merge(&meshes);
    ensure!(!triangles.is_empty(), "its scene has no triangles");
    Ok(Solid::new(Geometry::mesh(&positions, &triangles)?, meshes, model))
}

fn cached<K: Eq + Hash, V: Clone>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    Ok(match cache.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(make()?).clone(),
    })
}
