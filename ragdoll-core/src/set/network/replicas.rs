//! The client's end of a network: ragdolls that are posed from updates, and not solved.
//!
//! To the rest of the set a replica is an unseeded ragdoll, which costs nothing. Its figure is put
//! in the drawn pose on each frame, so reads need no special case.

use super::sending::tick;
use crate::actuation::Tone;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::MAX_PARTS;
use crate::net::replica::{Ease, Network, Replica, Shown};
use crate::net::{History, Moment, Update};
use crate::rig::ScaledRig;
use crate::scenery::{Cast, Checked, Scenery};
use crate::set::RagdollSet;
use crate::set::seed::Placed;
use crate::set::seeding::keep_moving;
use crate::skeleton::Portion;
use crate::state::State;
use crate::store::Slot;
use crate::{math, rig};
use glam::{DVec3, Quat, Vec3};

/// An update farther than this from the render time, in seconds, is refused. Its stamp wraps at
/// 68 s.
const WINDOW: f64 = 20.0;
/// How long a replica takes to make up for a late update, in seconds.
const CORRECTING: f32 = 0.2;
/// The least and most time, in seconds, to blend from a simulated pose to the server's. Between
/// these, it takes a second for each metre.
const TAKING_OVER: [f32; 2] = [0.5, 2.0];
/// A replica is *gliding* while it is drawn farther than this from where its updates put it, in
/// metres at the size of a human.
const GLIDING: f32 = 0.1;
/// The highest rise that a gliding replica is lifted over in one frame, in the same units.
const HIGHEST_RISE: f32 = 0.3;
/// The fastest that a gliding replica comes down from a rise, in m/s.
const FASTEST_DROP: f32 = 5.0;
/// The oldest that an update already seen can be, in seconds, and still replace a simulated
/// ragdoll.
const NEWS: f64 = 0.25;
/// An older update still does if it is the latest and is of a body at rest, once ragdolls have been
/// server-side for this long, in seconds.
const SILENCE: f64 = 1.0;

impl RagdollSet {
    /// Gives a ragdoll an update that [`RagdollSet::write_update`] wrote for the same rig. Updates
    /// may come late, twice, out of order or not at all. `time` is the render time, in the server's
    /// seconds.
    ///
    /// If the update is of a ragdoll at rest, this returns a receipt, which the game sends back for
    /// [`Sender::acknowledge`](crate::Sender::acknowledge). It is an error if the bytes are too few
    /// or too many, of an unknown version or another rig, or stamped over 20 s from `time`.
    ///
    /// An update of a [severed](RagdollSet::sever) ragdoll makes the replica the same piece. Only
    /// such an update, and a ragdoll's first, allocate.
    pub fn receive_update(
        &mut self,
        body: RagdollId,
        bytes: &[u8],
        time: f64,
    ) -> Result<Option<u32>> {
        let index = self.store.index(body)?;
        let whole = self.store.figures[index].rig.whole();
        let (parts, mut rig) = (whole.part_count(), ScaledRig::new(whole));
        rig.set(whole, Update::portion(whole.limbs(), bytes)?, 1.0).map_err(|_| {
            Error::new(
                ErrorKind::Invalid,
                "the update is of parts that do not hang together in this rig",
            )
        })?;
        let turns = &mut [Quat::IDENTITY; MAX_PARTS][..parts];
        let update = Update::decode([whole.limbs(), rig.limbs()], bytes, tick(time)?, turns)?;
        rig.spread(turns);
        let gap = (update.time() - time).abs();
        ensure!(
            gap <= WINDOW,
            "the update is stamped {gap:.1} s from `time`, which must be on the server's clock"
        );
        self.network.carriers.reserve(self.store.slots.len());
        self.store.has_replicas = true;
        let replica = self.store.slots[index].replication.replica.get_or_insert_with(|| {
            let ease = Ease { root: Vec3::ZERO, turns: vec![Quat::IDENTITY; parts], left: 0.0 };
            Box::new(Replica { history: History::new(parts), shown: None, ease })
        });
        let kept = replica.history.add(update, rig.whole_part(rig.limbs().root), turns, time);
        if !self.store.settings.server_side {
            replica.history.mark_seen();
        }
        Ok((kept && update.state != State::Active).then_some(update.tick as u32))
    }

    /// Poses every ragdoll that has had updates, as it was on the server at the render `time`, in
    /// seconds. Call it on each frame, after any step, with `scenery` as it is drawn for that same
    /// time.
    ///
    /// A ragdoll that was being simulated glides to the server's pose. An unseeded ragdoll stays
    /// [`State::Unseeded`], and should not be drawn, until its pose and its carrier are known. This
    /// call does nothing while [`Settings::server_side`](crate::Settings::server_side) is off.
    pub fn pose_replicas(&mut self, time: f64, scenery: &dyn Scenery) -> Result<()> {
        tick(time)?;
        if !self.store.settings.server_side {
            return Ok(());
        }
        let converted = self.convention.convert(scenery);
        let scenery = Checked::new(converted.as_ref().map_or(scenery, |it| it));
        self.network.carriers.open();
        self.network.since.get_or_insert(time);
        for index in 0..self.store.slots.len() {
            if let Some(mut replica) = self.store.slots[index].replication.replica.take() {
                replica.shown = self.pose_replica(index, &mut replica, time, &scenery);
                replica.history.mark_seen();
                self.store.slots[index].replication.replica = Some(replica);
            }
        }
        self.store.log.add_bad_answers(
            RagdollId::default(),
            DVec3::ZERO,
            scenery.take_bad_answers(),
        );
        Ok(())
    }

    /// Whether a ragdoll is being posed from updates. Hits, pins, blasts and teleports have no
    /// effect on a replica. Seeding or ending it returns it to the game's control, until its next
    /// update.
    pub fn is_replica(&self, body: RagdollId) -> Result<bool> {
        Ok(self.store.slots[self.store.index(body)?].replication.shown().is_some())
    }

    fn pose_replica(
        &mut self,
        index: usize,
        Replica { history, shown, ease }: &mut Replica,
        time: f64,
        scenery: &Checked<'_>,
    ) -> Option<Shown> {
        let count = ease.turns.len();
        let turns = &mut [Quat::IDENTITY; MAX_PARTS][..count];
        let now = self.sample_history(index, history, [time; 2], true, scenery, turns)?;

        let (was, elapsed) = if let Some(last) = *shown {
            // Negative across a cut, which must not be blended.
            let elapsed = if last.cut == now.cut { time - last.time } else { -1.0 };
            if history.has_fresh() {
                self.smooth_correction(index, history, [last.time, time], now.cut, ease, scenery);
            }
            ease.fade(if elapsed < 0.0 { f32::MAX } else { elapsed as f32 });
            self.take_portion(index, &now, elapsed >= 0.0)?;
            (last.state, elapsed)
        } else {
            let was = self.store.slots[index].state;
            self.become_replica(index, &now, turns, time, ease)?;
            (was, 0.0)
        };

        if ease.left > 0.0 {
            for (turn, &offset) in turns.iter_mut().zip(&ease.turns) {
                *turn = math::normalize(math::compose(offset, *turn));
            }
        }
        let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
        if elapsed != 0.0 || shown.is_none() {
            slot.leave(figure, elapsed.max(0.0));
        }
        slot.age = (slot.age + elapsed.max(0.0) as f32).min(Slot::OLD);
        figure.progress.clock += elapsed.max(0.0) as f32;
        let turns = figure.rig.select(turns);
        self.draw_replica(index, &now, ease, turns, scenery);
        let is_moving = now.state == State::Active || ease.left > 0.0;
        let elapsed = (shown.is_some() && elapsed >= 0.0).then_some(elapsed as f32);
        self.pipeline.swing_replica(&mut self.store, index, is_moving, elapsed, scenery);
        let (figure, kind) = (&self.store.figures[index], EventKind::of_change(was, now.state));
        kind.into_iter()
            .for_each(|kind| self.store.log.add(Event::new(figure.handle, kind, figure.root())));
        Some(Shown { time, state: now.state, cut: now.cut })
    }

    /// Adds to `ease` the change that fresh updates make to the frame that was last drawn, so that
    /// the replica does not jump. `times` are that frame's render time and this frame's.
    fn smooth_correction(
        &mut self,
        index: usize,
        history: &History,
        times: [f64; 2],
        cut: u8,
        ease: &mut Ease,
        scenery: &Checked<'_>,
    ) {
        let mut room = [[Quat::IDENTITY; MAX_PARTS]; 2];
        let [old_turns, new_turns] = room.each_mut().map(|turns| &mut turns[..ease.turns.len()]);
        let mut then = |fresh, turns: &mut [Quat]| {
            let moment = self.sample_history(index, history, times, fresh, scenery, turns);
            moment.filter(|moment| moment.cut == cut)
        };
        if let (Some(old), Some(new)) = (then(false, old_turns), then(true, new_turns)) {
            ease.add((old.root, old_turns), (new.root, new_turns), CORRECTING);
        }
    }

    /// Takes a ragdoll from the solver, and starts any glide from its simulated pose to the
    /// server's. Returns `None` if the updates cannot pose it yet.
    fn become_replica(
        &mut self,
        index: usize,
        now: &Moment,
        turns: &[Quat],
        time: f64,
        ease: &mut Ease,
    ) -> Option<()> {
        let simulated = matches!(self.store.slots[index].state, State::Active | State::Settled);
        let (resting, waited) = (now.state != State::Active, time - self.network.since?);
        let is_current =
            now.fresh || now.age <= NEWS || (resting && now.latest && waited.abs() > SILENCE);
        if (now.age < -1e-9 && !resting) || (simulated && !is_current) {
            return None;
        }
        ease.fade(f32::MAX);
        self.take_portion(index, now, simulated)?;
        if simulated {
            let old_turns = &mut [Quat::IDENTITY; MAX_PARTS][..turns.len()];
            let root = self.store.drawn_root(index);
            let rig = &self.store.figures[index].rig;
            self.store.with_drawn(index, root, |parts| rig.limbs().to_turns(parts, old_turns));
            rig.spread(old_turns);
            let seconds = (root.distance(now.root) as f32).clamp(TAKING_OVER[0], TAKING_OVER[1]);
            ease.add((root, old_turns), (now.root, turns), seconds);
        }
        self.store.set_state(index, State::Unseeded);
        let figure = &mut self.store.figures[index];
        figure.support.carrier = None;
        for motor in figure.actuation.get_mut().into_iter().flat_map(|it| &mut it.motors) {
            motor.set(Tone::LIMP, 0.0);
        }
        Some(())
    }

    /// Reshapes a replica to the portion that its updates give `now`. Within the `same_fall`,
    /// anything that the game has severed ahead of the updates stays severed.
    fn take_portion(&mut self, index: usize, now: &Moment, same_fall: bool) -> Option<()> {
        let rig = &self.store.figures[index].rig;
        let (own, told) = (rig.portion(), now.portion);
        let is_same = same_fall
            && rig.whole_part(rig.model().topology.root) == now.root_part
            && !own.is_gear()
            && !told.is_gear();
        let portion = if is_same {
            Portion { parts: own.parts & told.parts, gear: own.gear | told.gear }
        } else {
            told
        };
        if portion == own { Some(()) } else { self.become_portion(index, portion).ok() }
    }

    /// Puts a replica's figure in the pose of these `turns`, with the velocities that took it there
    /// from its previous pose.
    fn draw_replica(
        &mut self,
        index: usize,
        now: &Moment,
        ease: &Ease,
        turns: &[Quat],
        scenery: &Checked<'_>,
    ) {
        // A pose at rest is precise, and is drawn as it came.
        let is_rough = now.state == State::Active || ease.left > 0.0;
        let is_gliding = ease.root.length() > GLIDING * self.store.figures[index].model().scale;
        let mut root = now.root + ease.root.as_dvec3();
        with_frames(turns.len(), |parts| {
            self.store.figures[index].rig.limbs().to_frames(turns, parts);
            if is_gliding {
                root += self.lift_over_ground(index, root, parts, scenery);
            }
            self.store.figures[index].repose(root, parts, Vec3::ZERO);
        });
        set_moving(&mut self.store.figures[index], &self.store.slots[index]);
        if is_rough {
            let is_falling = now.state == State::Active && !is_gliding;
            self.pipeline.ground_replica(&mut self.store, index, is_falling, scenery, set_moving);
        }
    }

    /// The offset that lifts a gliding replica, with these `parts` at `root`, over any rise in the
    /// ground.
    fn lift_over_ground(
        &self,
        index: usize,
        root: DVec3,
        parts: &mut [Frame],
        scenery: &Checked<'_>,
    ) -> DVec3 {
        let (figure, up) =
            (&self.store.figures[index], -self.store.settings.gravity.normalize_or(Vec3::NEG_Y));
        let before = (figure.root() - root).as_vec3().dot(up).max(0.0);
        let above = before + HIGHEST_RISE * figure.model().scale;
        rig::join(figure.model(), Vec3::ZERO, parts);
        let lifts = figure.model().balls(parts).filter_map(|(_, centre, radius)| {
            let ball =
                Cast::ball(root + (centre + up * above).as_dvec3(), -up, above, 0.8 * radius);
            let hit = scenery.cast(&Cast { groups: figure.options.stopped_by, ..ball })?;
            // A cast that starts inside a wall has found no ground.
            (hit.distance > 0.0).then_some(above - hit.distance)
        });
        let least = (before - FASTEST_DROP * self.store.slots[index].span as f32).max(0.0);
        (up * lifts.fold(least, f32::max)).as_dvec3()
    }

    /// [`History::at`], with the root extrapolated as far as the scenery allows. The scenery is as
    /// it is at the time `now`.
    fn sample_history(
        &mut self,
        index: usize,
        history: &History,
        [time, now]: [f64; 2],
        fresh: bool,
        scenery: &Checked<'_>,
        turns: &mut [Quat],
    ) -> Option<Moment> {
        let Network { shift, carriers, .. } = &mut self.network;
        let mut frame = |key| Some(carriers.frame(key, now, *shift, scenery)?.after(time - now));
        let mut moment = history.at(time, fresh, &mut frame, turns)?;
        if let Some(way) = moment.guess.try_normalize() {
            let figure = &self.store.figures[index];
            let (far, clearance) = (moment.guess.length(), 0.15 * figure.model().scale);
            let ray = Cast::ray(moment.root, way, far + clearance);
            let hit = scenery.cast(&Cast { groups: figure.options.stopped_by, ..ray });
            moment.root +=
                (way * hit.map_or(far, |hit| (hit.distance - clearance).max(0.0))).as_dvec3();
        }
        Some(moment)
    }

    /// Hands every replica to the solver, with its drawn pose and velocities.
    pub(crate) fn release_replicas(&mut self) {
        self.network.since = None;
        for index in 0..self.store.slots.len() {
            let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
            let Some(shown) =
                slot.replication.replica.as_mut().and_then(|replica| replica.shown.take())
            else {
                continue;
            };
            if shown.state == State::Ended {
                slot.state = State::Ended;
                continue;
            }
            slot.begin_fall(figure);
            if shown.state == State::Settled {
                self.store.log.add(Event::new(figure.handle, EventKind::Woke, figure.root()));
            }
            self.store.set_state(index, State::Active);
        }
    }
}

/// Gives a figure that has just been posed the velocities that took it there from its last pose.
fn set_moving(figure: &mut Figure, slot: &Slot) {
    if slot.span > 1e-5 {
        slot.with_earlier_parts(figure, |figure, earlier| {
            keep_moving(
                figure,
                &Placed::default(),
                (&Placed::at(slot.earlier_root), earlier),
                slot.span as f32,
            );
        });
    }
}
