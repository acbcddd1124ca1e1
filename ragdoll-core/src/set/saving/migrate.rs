//! Rebuilds a set that another release saved, from what a game could see of it.

use super::lasting::{BODY, QUALITIES, STATES, VIEWERS, missing};
use crate::error::Result;
use crate::events::Log;
use crate::figure::{Carrier, Figure, Options};
use crate::frame::with_frames;
use crate::handle::ObjectId;
use crate::rig;
use crate::save::{Reader, Saved, Sections};
use crate::scenery::Motion;
use crate::set::RagdollSet;
use crate::set::motion;
use crate::state::State;
use crate::store::Viewer;
use glam::{DVec3, Vec3};

/// A bound on a saved part's velocity in m/s plus its spin in rad/s. More means damage.
const WILDEST: f32 = 1e9;

impl RagdollSet {
    /// Fills in a new set that has its slots, rigs and seeded bones, and nothing else.
    pub(super) fn migrate(&mut self, sections: Sections<'_>) -> Result<()> {
        let mut viewers: Vec<(DVec3, Vec3, f32)> = vec![];
        sections.read(VIEWERS, |from| viewers.load(from))?;
        let viewer = |(position, direction, half)| Viewer::at(position).looking(direction, half);
        self.set_viewers(&viewers.into_iter().map(viewer).collect::<Vec<_>>())?;

        self.store.sleepers.reserve(self.store.slots.len());
        let mut records = sections.all(BODY);
        for index in self.store.live().collect::<Vec<_>>() {
            let mut from = records.next().ok_or_else(|| missing(index))?;
            from.within(format_args!("ragdoll {index}"), |from| self.migrate_body(index, from))?;
        }
        self.migrate_actuations(sections)?;
        // The game must not see the events that rebuilding raised.
        self.store.log = Log::default();
        self.store.log.set_room(self.store.settings.max_events as usize);
        (self.store.log.stats.active, self.store.log.stats.settled) =
            (self.store.active.len() as u32, self.store.sleepers.count);
        Ok(())
    }

    fn migrate_body(&mut self, index: usize, from: &mut Reader<'_>) -> Option<()> {
        let state = *STATES.get(usize::from(from.field::<u8>("state")?))?;
        let (self_collision, stopped_by, pile, priority) = from.field("options")?;
        let quality = *QUALITIES.get(usize::from(from.field::<u8>("quality")?))?;
        let mut options =
            Options { self_collision, stopped_by, pile, priority, quality, ..Options::default() };
        let (slot, figure) = (&mut self.store.slots[index], &mut self.store.figures[index]);
        let piled;
        (figure.controls.pinned, slot.follow.target, slot.age, piled) = from.read()?;
        let count = figure.rig.part_count();
        from.require(figure.controls.pinned.is_none_or(|part| part < count), "pinned")?;
        let seat: Option<(ObjectId, Motion, f32)> = from.field("seat")?;
        from.require(seat.is_none_or(|(object, ..)| object != ObjectId::NONE), "seat")?;
        read_pose(figure, state, from)?;
        slot.replication.cuts = from.field("cuts")?;
        options.density = from.later_field("density")?.unwrap_or(options.density);
        if let Some(later) = from.later_field("options")? {
            (options.gravity_scale, options.drag, options.user_id) = later;
        }
        from.require(options.validate().is_ok(), "options")?;
        let links = slot.swings.all.len();
        if !from.is_empty() {
            let count = from.count()?;
            for swing in slot.swings.all.iter_mut().take(count) {
                ((swing.turn[0], swing.slip[0]), swing.spin, swing.velocity) =
                    from.field("dangles")?;
            }
        }
        from.require(slot.swings.fit(links), "dangles")?;
        slot.leave(figure, 0.0);
        slot.begin_fall(figure);
        self.store.reach = self.store.reach.max(figure.model().reach);

        self.put_options(index, &options);
        self.store.set_state(index, state);
        self.store.figures[index].support.piled = piled;
        if state == State::Settled {
            self.migrate_sleeper(index, seat);
        }
        Some(())
    }

    /// Adds a settled ragdoll to the sleepers. A rider's `seat` is its carrier, with that carrier's
    /// motion and friction.
    fn migrate_sleeper(&mut self, index: usize, seat: Option<(ObjectId, Motion, f32)>) {
        let (figure, gravity) = (&mut self.store.figures[index], self.store.settings.gravity);
        figure.support.carrier =
            seat.map(|(object, now, friction)| Carrier::new(object, now, friction));
        let sleepers = &mut self.store.sleepers;
        match &figure.support.carrier {
            Some(carrier) => {
                let up = -gravity.normalize_or_zero();
                let seat = sleepers.add_rider(index, figure, up, carrier, carrier.motion, gravity);
                self.store.slots[index].seat = Some(seat);
            }
            None => sleepers.add_on_level(index, figure.root()),
        }
    }
}

/// Puts a figure in its saved pose, and if it is active, gives its parts their saved velocities.
fn read_pose(figure: &mut Figure, state: State, from: &mut Reader<'_>) -> Option<()> {
    let root = from.field("root")?;
    with_frames(figure.rig.part_count(), |parts| {
        for part in parts.iter_mut() {
            part.rotation = from.field("rotations")?;
        }
        rig::join(figure.model(), Vec3::ZERO, parts);
        figure.place(root, parts, Vec3::ZERO, Vec3::ZERO);
        for part in parts.iter().enumerate().filter(|_| state == State::Active) {
            let (velocity, spin): (Vec3, Vec3) = from.field("velocities")?;
            from.require(velocity.length() + spin.length() <= WILDEST, "velocities")?;
            motion::set_part(figure, part, (velocity, spin));
        }
        Some(())
    })
}
