//! The simulation's output for each frame, and the names of its states and events.

use anyhow::Result;
use glam::{DVec3, Mat4};
use ragdoll_core::{Event, EventKind, Footing, RagdollId, RagdollSet, Reactions, Stance, State};

/// Every figure at one time.
#[derive(Clone)]
pub struct Frame {
    /// In seconds.
    pub time: f64,
    pub figures: Vec<Snapshot>,
    /// The events since the previous frame, each with its figure's index, sorted by that index.
    pub events: Vec<(usize, Event)>,
}

/// One figure at one time.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub state: State,
    /// "rising" or "standing", once the figure has begun to get up by a clip.
    pub get_up: Option<&'static str>,
    /// `None` unless the figure has reactions.
    pub footing: Option<Footing>,
    /// The matrices are relative to this point.
    pub origin: DVec3,
    pub parts: Vec<Mat4>,
    /// One for each of the character's bones, if they were asked for.
    pub bones: Vec<Mat4>,
    /// The severed pieces, in the order that they came off. `parts` includes their parts.
    pub pieces: Vec<Snapshot>,
    /// If the scene has a network.
    pub remote: Option<Remote>,
}

/// One figure on the network, at one time.
#[derive(Clone, PartialEq)]
pub struct Remote {
    /// Bytes that the server sent for the figure on this frame, including lost packets.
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

    /// Reads a figure from its `first` ragdoll and the `pieces` severed from it. The figure counts
    /// as settled only when no piece is active.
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

    /// The figure as the network client draws it, if at all.
    pub fn replica(&self) -> Option<&Self> {
        self.remote.as_ref()?.replica.as_deref()
    }

    /// Where each part's joint is in the world.
    pub fn joints(&self) -> impl Iterator<Item = DVec3> {
        self.parts.iter().map(|part| self.origin + part.w_axis.truncate().as_dvec3())
    }

    /// What the figure is doing, for summaries and picture labels.
    pub fn caption(&self) -> &'static str {
        self.get_up
            .or(self.stance_name().filter(|_| self.state == State::Active))
            .unwrap_or(self.state_name())
    }

    /// The stance as traces spell it, if the figure has reactions.
    pub fn stance_name(&self) -> Option<&'static str> {
        Some(match self.footing?.stance {
            Stance::Standing => "standing",
            Stance::Staggering => "staggering",
            Stance::Falling => "falling",
            Stance::Rising => "rising",
            _ => "down",
        })
    }

    /// The state as traces spell it.
    pub fn state_name(&self) -> &'static str {
        match self.state {
            State::Settled => "settled",
            State::Ended => "ended",
            _ => "active",
        }
    }
}
