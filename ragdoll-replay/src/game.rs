//! One game: its ragdolls, its level, and the little that it keeps itself.

use crate::level::{Level, PATHS, RaysOnly, crate_geometry, flat_level};
use crate::{Cast, Script};
use glam::DVec3;
use ragdoll_core::{
    FlatScenery, ObjectId, RagdollId, RagdollSet, Restored, Result, Scenery, Settings, Simd,
};
use ragdoll_world::{Placement, World};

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
    flat_level: FlatScenery,
}

/// All that a [`Game`] needs to go on from a frame.
#[derive(Clone, Debug, Default)]
pub struct SavedGame {
    /// From [`RagdollSet::save`].
    pub ragdolls: Vec<u8>,
    /// From [`World::save`].
    pub world: Vec<u8>,
    /// The game's own: the frame, and its handles.
    pub numbers: Vec<u64>,
}

impl<'a> Game<'a> {
    /// With its level loaded, and no ragdolls.
    pub fn new(cast: &'a Cast, script: Script, simd: Simd) -> Result<Self> {
        let mut settings = Settings::default();
        settings.simd = simd;
        let Level { world, vehicles } = Level::new()?;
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
        })
    }

    /// Plays one frame.
    pub fn play(&mut self) -> Result<()> {
        self.act()?;
        let (start, end) = (self.script.time(self.frame), self.script.time(self.frame + 1));
        for (&vehicle, path) in self.vehicles.iter().zip(PATHS) {
            let Placement { position, rotation } = path(end);
            let pose = Placement::new(position - self.origin(), rotation);
            self.world.move_to(vehicle, pose, end - start)?;
        }
        let scenery: &dyn Scenery = match self.script {
            Script::Rays => &RaysOnly(&self.world),
            Script::Flat => &self.flat_level,
            _ => &self.world,
        };
        self.ragdolls.step(end - start, scenery)?;
        self.frame += 1;
        Ok(())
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
        saved.numbers.extend(self.bodies.iter().map(|body| body.to_bits()));
        saved
    }

    /// Goes back, or on, to a saved frame of the same script.
    pub fn restore(&mut self, saved: &SavedGame) -> Result<Restored> {
        self.world.restore(&saved.world, [&crate_geometry()?])?;
        self.frame = saved.numbers[0] as u32;
        self.crate_object = ObjectId::from_bits(saved.numbers[1]);
        self.bodies = saved.numbers[2..].iter().map(|&bits| RagdollId::from_bits(bits)).collect();
        self.ragdolls.restore(&saved.ragdolls, self.cast.all())
    }
}
