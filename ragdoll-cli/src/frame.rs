//! What a simulation gives for each frame, and the words for it.

use anyhow::Result;
use glam::{DVec3, Mat4};
use ragdoll_core::{Event, EventKind, Footing, RagdollId, RagdollSet, Reactions, Stance, State};

/// Every figure at one time.
#[derive(Clone)]
pub struct Frame {
    /// In seconds.
    pub time: f64,
    pub figures: Vec<Snapshot>,
    /// Since the frame before, each with the number of its figure, and in the figures' order.
    pub events: Vec<(usize, Event)>,
}

/// One figure at one time.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub state: State,
    /// Once it has begun to get up, how far it is, as traces and summaries spell that.
    pub get_up: Option<&'static str>,
    /// If it has reactions.
    pub footing: Option<Footing>,
    /// The matrices are relative to this point.
    pub origin: DVec3,
    pub parts: Vec<Mat4>,
    /// One for each of the character's bones, if they were asked for.
    pub bones: Vec<Mat4>,
    /// What has been severed from it, in the order that it came off. Their parts are among its own.
    pub pieces: Vec<Snapshot>,
    /// If the scene has a network.
    pub remote: Option<Remote>,
}

/// One figure on the network, at one time.
#[derive(Clone, PartialEq)]
pub struct Remote {
    /// Bytes that the server sent for it on this frame, lost or not.
    pub sent: usize,
    /// What the client draws for this time, if anything.
    pub replica: Option<Box<Snapshot>>,
}

/// An event's kind as traces and summaries spell it.
pub fn event_name(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Impact => "impact",
        EventKind::Settled => "settled",
        EventKind::Woke => "woke",
        EventKind::Crushed => "crushed",
        EventKind::Ended => "ended",
        EventKind::Missed => "missed",
        EventKind::KnockedDown => "knocked_down",
        EventKind::GripBroke => "grip_broke",
        EventKind::Splash => "splash",
        EventKind::LostBalance => "lost_balance",
        EventKind::Recovered => "recovered",
        EventKind::Stood => "stood",
        _ => "fault",
    }
}

impl Snapshot {
    pub fn read(ragdolls: &RagdollSet, body: RagdollId, with_bones: bool) -> Result<Self> {
        let (rig, origin) = (ragdolls.rig(body)?, ragdolls.position(body)?);
        let (mut parts, mut bones) = (vec![Mat4::IDENTITY; rig.part_count()], vec![]);
        ragdolls.read_matrices_from(body, origin, &mut parts)?;
        if with_bones {
            bones.resize(rig.bone_count(), Mat4::IDENTITY);
            ragdolls.read_bones_from(body, origin, &mut bones)?;
        }
        Ok(Self {
            state: ragdolls.state(body)?,
            get_up: None,
            footing: (ragdolls.reactions(body)? != Reactions::default())
                .then_some(ragdolls.footing(body)?),
            origin,
            parts,
            bones,
            pieces: vec![],
            remote: None,
        })
    }

    /// A figure whose ragdolls are the `first`, and these `pieces` of that. It has settled once they all have.
    pub fn read_all(
        ragdolls: &RagdollSet,
        first: RagdollId,
        pieces: &[RagdollId],
        with_bones: bool,
    ) -> Result<Self> {
        let mut whole = Self::read(ragdolls, first, with_bones)?;
        for &body in pieces {
            let piece = Self::read(ragdolls, body, with_bones)?;
            let (own, shift) = (
                ragdolls.parts(body)?,
                Mat4::from_translation((piece.origin - whole.origin).as_vec3()),
            );
            for part in (0..whole.parts.len()).filter(|&it| own.contains(it)) {
                whole.parts[part] = shift * piece.parts[part];
            }
            if (piece.state, whole.state) == (State::Active, State::Settled) {
                whole.state = State::Active;
            }
            whole.pieces.push(piece);
        }
        Ok(whole)
    }

    /// What a client draws of it, if anything.
    pub fn replica(&self) -> Option<&Self> {
        self.remote.as_ref()?.replica.as_deref()
    }

    /// Where each part's joint is in the world.
    pub fn joints(&self) -> impl Iterator<Item = DVec3> {
        self.parts.iter().map(|part| self.origin + part.w_axis.truncate().as_dvec3())
    }

    /// What it is doing, for a person to read.
    pub fn caption(&self) -> &'static str {
        self.get_up
            .or(self.stance_name().filter(|_| self.state == State::Active))
            .unwrap_or(self.state_name())
    }

    /// What it is doing about its feet, as traces spell it.
    pub fn stance_name(&self) -> Option<&'static str> {
        Some(match self.footing?.stance {
            Stance::Standing => "standing",
            Stance::Staggering => "staggering",
            Stance::Falling => "falling",
            Stance::Rising => "rising",
            _ => "down",
        })
    }

    /// Its state as traces spell it.
    pub fn state_name(&self) -> &'static str {
        match self.state {
            State::Settled => "settled",
            State::Ended => "ended",
            _ => "active",
        }
    }
}
