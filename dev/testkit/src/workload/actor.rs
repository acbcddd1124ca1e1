//! One character that acts by itself, and the trials that it is put through.

use super::{Level, Random};
use glam::{DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{
    EventKind, Footing, RagdollId, RagdollSet, Reactions, Rig, STEP, Seed, Stance, State,
};
use ragdoll_world::World;

/// A ragdoll in a world of its own. Every call on it is expected to succeed.
pub struct Actor {
    /// It alone is in this.
    pub ragdolls: RagdollSet,
    /// Its handle.
    pub body: RagdollId,
    /// What it was made from.
    pub rig: Rig,
    /// What it stands on.
    pub world: World,
    /// The kinds of its events so far, but for impacts.
    pub events: Vec<EventKind>,
    /// The greatest help that it has had, as a share of its weight.
    pub most_help: f32,
    /// The most steps that it has taken in one stumble.
    pub most_steps: u32,
}

/// Balance, with this share of the helping force, and nothing else.
pub fn balancing(help: f32) -> Reactions {
    let mut reactions = Reactions::default();
    (reactions.balance, reactions.help) = (true, help);
    reactions
}

/// The level direction at this `angle` in radians from +Z toward +X.
pub fn compass(angle: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(angle);
    Vec3::new(sin, 0.0, cos)
}

impl Actor {
    /// A limp one, from a `seed`.
    pub fn new(rig: &Rig, level: &Level, seed: &Seed<'_>) -> Self {
        let mut ragdolls = RagdollSet::default();
        let body = ragdolls.create(rig).expect("there is room");
        ragdolls.seed(body, seed).expect("the seed is valid");
        let world = level.world().expect("the level is valid");
        Self {
            ragdolls,
            body,
            rig: rig.clone(),
            world,
            events: vec![],
            most_help: 0.0,
            most_steps: 0,
        }
    }

    /// One that stands at a `place`, turned by a `yaw` in radians.
    pub fn standing(
        rig: &Rig,
        level: &Level,
        place: DVec3,
        yaw: f32,
        reactions: &Reactions,
    ) -> Self {
        let (sin, cos) = libm::sincosf(0.5 * yaw);
        let mut actor = Self::new(
            rig,
            level,
            &Seed::default().standing_at(place, Quat::from_xyzw(0.0, sin, 0.0, cos)),
        );
        actor.ragdolls.set_reactions(actor.body, reactions).expect("the reactions are valid");
        actor
    }

    /// One that has been thrown down at a `place`, and has come to rest.
    pub fn fallen(rig: &Rig, level: &Level, place: DVec3, random: &mut Random) -> Self {
        let (sin, cos) = libm::sincosf(random.between(0.0, std::f32::consts::PI));
        let seed = Seed::default().standing_at(place, Quat::from_xyzw(0.0, sin, 0.0, cos));
        let mut actor = Self::new(
            rig,
            level,
            &seed.with_velocity(random.vector(2.0)).with_spin(random.vector(2.5)),
        );
        actor.run_until(10.0, |it| it.ragdolls.state(it.body) == Ok(State::Settled));
        actor.events.clear();
        actor
    }

    /// Takes one step, and notes what happened.
    pub fn step(&mut self) {
        self.ragdolls.step(STEP, &self.world).expect("the step is valid");
        let kinds = self.ragdolls.events().iter().map(|event| event.kind);
        self.events.extend(kinds.filter(|&kind| kind != EventKind::Impact));
        let footing = self.footing();
        self.most_help =
            self.most_help.max(footing.help.length() / (9.81 * self.rig.desc().mass()));
        self.most_steps = self.most_steps.max(footing.steps);
    }

    /// Steps for these `seconds`.
    pub fn run(&mut self, seconds: f32) {
        self.run_until(seconds, |_| false);
    }

    /// Steps for up to these `seconds`, and returns when it `is_done`, if it is.
    pub fn run_until(
        &mut self,
        seconds: f32,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> Option<f32> {
        let last = (1..=(seconds / STEP as f32).round() as u32).find(|_| {
            self.step();
            is_done(self)
        });
        last.map(|steps| steps as f32 * STEP as f32)
    }

    /// What it is doing about its feet.
    pub fn footing(&self) -> Footing {
        self.ragdolls.footing(self.body).expect("the body is alive")
    }

    /// Whether it is on its feet.
    pub fn is_up(&self) -> bool {
        matches!(self.footing().stance, Stance::Standing | Stance::Staggering)
    }

    /// Of its root.
    pub fn position(&self) -> DVec3 {
        self.ragdolls.position(self.body).expect("the body is alive")
    }

    /// Of its centre of mass.
    pub fn velocity(&self) -> Vec3 {
        self.ragdolls.velocity(self.body).expect("the body is alive")
    }

    /// Each part's matrix.
    pub fn parts(&self) -> Vec<Mat4> {
        let mut parts = vec![Mat4::NAN; self.rig.part_count()];
        self.ragdolls.read_matrices(self.body, &mut parts).expect("the body is alive");
        parts
    }

    /// The far end of the axis of the main shape of the part with this `name`: an ankle, or a wrist.
    pub fn end_of(&self, name: &str) -> Vec3 {
        let part = self.rig.find_part(name).expect("the rig has that part");
        let end = match self.rig.desc().parts[part].shapes[0] {
            ragdoll_core::Shape::Capsule { from, to, .. } => {
                if to.y > from.y {
                    to
                } else {
                    from
                }
            }
            _ => Vec3::ZERO,
        };
        self.parts()[part].transform_point3(end)
    }

    /// Strikes the torso, or an animal's chest, with an `impulse` in N·s.
    pub fn shove(&mut self, impulse: Vec3) {
        let part = ["torso", "chest"].into_iter().find_map(|name| self.rig.find_part(name));
        self.ragdolls
            .apply_impulse(self.body, part.unwrap_or(0), impulse, None)
            .expect("the impulse is valid");
    }

    /// Shoves it, and returns how long it takes to recover, if it does.
    pub fn survives(&mut self, impulse: Vec3) -> Option<f32> {
        self.shove(impulse);
        self.run_until(8.0, |it| it.footing().stance != Stance::Staggering).filter(|_| self.is_up())
    }

    /// Has it get up, and returns how long that takes, if it stands within these `seconds`.
    pub fn rises(&mut self, seconds: f32) -> Option<f32> {
        self.ragdolls.rise(self.body).expect("it has legs");
        self.run_until(seconds, |it| it.footing().stance != Stance::Rising).filter(|_| self.is_up())
    }
}
