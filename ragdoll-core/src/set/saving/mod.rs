//! Saves and restores a whole set.
//!
//! A saved set has two layers. The `lasting` sections hold what a game can observe, in a format
//! that never changes. The `exact` section holds the rest of this build's state, field for field.
//! Another build cannot read the exact section, and `migrate`s from the lasting sections alone.

mod actuation;
mod exact;
mod lasting;
mod migrate;

use super::RagdollSet;
use super::spare::Spare;
use crate::error::{Result, ensure};
use crate::rig::Rig;
use crate::save::{Format, Hasher, Sections, Sink};
use std::mem::swap;

const FORMAT: Format = Format { magic: *b"RAGDOLLS", version: 1, name: "set of ragdolls" };

/// How faithfully a state was restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restored {
    /// The same calls will give the same bits as they would have in the set that was saved.
    Exact,
    /// Another release saved the state. Handles, poses, velocities, states and options are as they
    /// were, but falls continue with this release's physics.
    Migrated,
}

impl RagdollSet {
    /// Replaces `bytes` with the whole state of the set: everything but its rigs, the scenery, its
    /// space, and the settings `simd` and `threads`. It allocates only if `bytes` has too little
    /// room.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        FORMAT.write(bytes, |to| self.write_sections(to));
    }

    /// [`RagdollSet::save`] for rollback. A snapshot leaves out what only a later release needs, so
    /// it is smaller and quicker, but only this release can restore it.
    pub fn snapshot(&self, bytes: &mut Vec<u8>) {
        FORMAT.write(bytes, |to| {
            self.write_lasting(to, false);
            self.write_exact(to);
        });
    }

    /// A hash of all that [`RagdollSet::save`] writes. Two sets of one release that have had the
    /// same calls agree on it, on any processor. It is not cryptographic.
    pub fn state_hash(&self) -> u64 {
        Hasher::of(|to| self.write_sections(to))
    }

    /// Replaces the set with a state that [`RagdollSet::save`] wrote in this or any earlier
    /// release, or that [`RagdollSet::snapshot`] wrote in this release. The saved handles are valid
    /// again, and any handle made since must be forgotten.
    ///
    /// `rigs` must hold the rig of every saved ragdoll, in any order; they are matched by their
    /// descs. Put the scenery back as it was before the next step. After its first restore, the set
    /// keeps a second copy of its memory, so that restoring a similar state allocates nothing.
    pub fn restore<'a>(
        &mut self,
        bytes: &[u8],
        rigs: impl IntoIterator<Item = &'a Rig>,
    ) -> Result<Restored> {
        self.restore_with(bytes, &mut rigs.into_iter())
    }

    fn restore_with(
        &mut self,
        bytes: &[u8],
        rigs: &mut dyn Iterator<Item = &Rig>,
    ) -> Result<Restored> {
        let sections = FORMAT.open(bytes)?;
        let mut spare = self.spare.take().unwrap_or_default();
        spare.rigs.extend(rigs.map(|rig| (rig.fingerprints().desc, rig.clone())));
        spare.rigs.sort_unstable_by_key(|&(fingerprint, _)| fingerprint);
        let restored = spare.load(sections)?;
        spare.rigs.clear();

        let set = &mut spare.set;
        set.store.settings.simd = self.store.settings.simd;
        set.store.settings.threads = self.store.settings.threads;
        swap(&mut set.pipeline.workers, &mut self.pipeline.workers);
        set.pipeline.workers.set_room(set.store.settings.max_events as usize);
        set.convention = self.convention;
        set.view.settings = set.convention.outward.settings(set.store.settings);
        set.refresh_view();
        swap(set, self);
        (0..self.store.slots.len()).for_each(|index| self.reserve(index));
        self.spare = Some(spare);
        Ok(restored)
    }

    fn write_sections(&self, to: &mut impl Sink) {
        self.write_lasting(to, true);
        self.write_actuations(to);
        self.write_exact(to);
    }
}

impl Spare<RagdollSet> {
    fn load(&mut self, sections: Sections<'_>) -> Result<Restored> {
        self.read_lasting(sections)?;
        if self.set.read_exact(sections)? {
            return Ok(Restored::Exact);
        }
        ensure!(
            self.set.store.live().next().is_none() || sections.all(lasting::BODY).next().is_some(),
            Unsupported,
            "this is a snapshot from another release, which only that one restores; keep games with `save`"
        );
        self.set = RagdollSet::default();
        self.read_lasting(sections)?;
        self.set.migrate(sections)?;
        Ok(Restored::Migrated)
    }
}
