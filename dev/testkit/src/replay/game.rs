//! One game: its ragdolls, its level, and the little that it keeps itself.

use crate::replay::level::{Level, crate_geometry, flat_level};
use crate::replay::props::{Prop, add_props};
use crate::replay::{Cast, Script};
use glam::DVec3;
use ragdoll_core::{
    FlatScenery, ObjectId, RagdollId, RagdollSet, Restored, Result, Settings, Simd,
};
use ragdoll_world::World;

/// A [`Script`] being played.
pub struct Game<'a> {
    /// The rigs.
    pub cast: &'a Cast,
    /// The set.
    pub ragdolls: RagdollSet,
    /// The level.
    pub world: World,
    /// Every ragdoll that exists.
    pub bodies: Vec<RagdollId>,
    /// How many frames have been played.
    pub frame: u32,
    pub(crate) script: Script,
    pub(crate) crate_object: ObjectId,
    pub(crate) vehicles: [ObjectId; 3],
    pub(crate) flat_level: FlatScenery,
    pub(crate) props: Vec<Prop>,
}

/// All that a [`Game`] needs to go on from a frame.
#[derive(Clone, Debug, Default)]
pub struct SavedGame {
    /// From [`RagdollSet::save`].
    pub ragdolls: Vec<u8>,
    /// From [`World::save`].
    pub world: Vec<u8>,
    /// The game's own: the frame, its props, and its handles.
    pub numbers: Vec<u64>,
}

impl<'a> Game<'a> {
    /// With its level loaded, and no ragdolls.
    pub fn new(cast: &'a Cast, script: Script, simd: Simd) -> Result<Self> {
        let mut settings = Settings::default();
        settings.simd = simd;
        let Level { mut world, vehicles } = Level::new()?;
        let props = if script == Script::Props { add_props(&mut world)? } else { vec![] };
        Ok(Self {
            cast,
            ragdolls: RagdollSet::new(&settings)?,
            world,
            bodies: vec![],
            frame: 0,
            script,
            crate_object: ObjectId::default(),
            vehicles,
            flat_level: flat_level()?,
            props,
        })
    }

    /// Where the origin has been shifted to.
    pub(crate) fn origin(&self) -> DVec3 {
        self.script.shift().filter(|&(frame, _)| self.frame >= frame).map_or(DVec3::ZERO, |it| it.1)
    }

    /// Saves it.
    pub fn save(&self) -> SavedGame {
        let mut saved = SavedGame::default();
        self.ragdolls.save(&mut saved.ragdolls);
        self.world.save(&mut saved.world);
        saved.numbers = vec![self.frame.into(), self.crate_object.to_bits()];
        saved.numbers.extend(self.props.iter().flat_map(|prop| prop.state.map(f64::to_bits)));
        saved.numbers.extend(self.bodies.iter().map(|body| body.to_bits()));
        saved
    }

    /// Goes back, or on, to a saved frame of the same script.
    pub fn restore(&mut self, saved: &SavedGame) -> Result<Restored> {
        self.world.restore(&saved.world, [&crate_geometry()?])?;
        self.frame = saved.numbers[0] as u32;
        self.crate_object = ObjectId::from_bits(saved.numbers[1]);
        let (states, bodies) = saved.numbers[2..].split_at(2 * self.props.len());
        for (prop, state) in self.props.iter_mut().zip(states.as_chunks().0) {
            prop.state = state.map(f64::from_bits);
        }
        self.bodies = bodies.iter().map(|&bits| RagdollId::from_bits(bits)).collect();
        self.ragdolls.restore(&saved.ragdolls, self.cast.all())
    }
}
