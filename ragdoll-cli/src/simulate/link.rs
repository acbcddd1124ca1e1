//! Plays figures through a simulated network, to a client that only draws them.
//!
//! A client draws the past. So the server runs ahead by the client's lag, and each frame is queued
//! here until the client draws its time.

use super::level::Level;
use crate::frame::{Frame, Remote, Snapshot};
use crate::scene::{INSTANT, Network};
use crate::stage::{Stage, at};
use anyhow::Result;
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{RagdollId, RagdollSet, Scenery, Sender};
use std::collections::VecDeque;
use std::ops::Range;

/// The client draws this many updates behind the latest, to hide a lost update.
const BUFFERED: f64 = 2.0;
/// The most delay that `BUFFERED` may add, in seconds.
const LONGEST_BUFFER: f64 = 4.0;
/// The finite-difference interval for the velocities of the client's scenery, in seconds.
const GLANCE: f64 = 1e-3;

pub struct Link<'a> {
    network: Network,
    /// How far the client's render time is behind the server's, in seconds.
    lag: f64,
    /// The first figure's index in the scene.
    first: usize,
    /// For each figure and each of its possible pieces, the server's sender and the client's
    /// replica.
    ends: Vec<Vec<(Sender, RagdollId)>>,
    client: RagdollSet,
    level: Level<'a>,
    /// How many frames the server has run, and which update it last sent.
    frames: usize,
    round: Option<u64>,
    waiting: VecDeque<Frame>,
    /// The updates in flight, each with its arrival time and the indices of its figure and piece.
    updates: VecDeque<(f64, [usize; 2], Vec<u8>)>,
    receipts: VecDeque<(f64, [usize; 2], u32)>,
}

impl<'a> Link<'a> {
    pub fn new(stage: &'a Stage<'a>, network: Network, figures: Range<usize>) -> Result<Self> {
        let (mut client, fps) = (RagdollSet::default(), stage.scene.fps);
        // Like a game's client, this client knows the pose that each figure fell from, and so the
        // pose of its hands.
        let ends = stage.actors[figures.clone()].iter().map(|actor| {
            let end = |_| {
                let body = client.create(&actor.rig)?;
                at(&actor.figure.place, client.seed(body, &actor.seed()).map_err(Into::into))?;
                client.end(body)?;
                Ok((Sender::new(network.limb_bytes), body))
            };
            (0..=actor.bindings.severs.len()).map(end).collect()
        });
        let interval = (fps / network.rate - INSTANT).ceil() / fps;
        Ok(Self {
            network,
            lag: network.delay + (BUFFERED * interval).min(LONGEST_BUFFER),
            first: figures.start,
            ends: ends.collect::<Result<_>>()?,
            client,
            level: Level::new(stage, 0.0)?,
            frames: 0,
            round: None,
            waiting: VecDeque::new(),
            updates: VecDeque::new(),
            receipts: VecDeque::new(),
        })
    }

    /// The time of the server's next frame, if that comes before the client draws `time`.
    pub fn due(&self, time: f64, fps: f64) -> Option<f64> {
        Some(self.frames as f64 / fps).filter(|&next| next <= time + self.lag + INSTANT)
    }

    /// Queues the frame that the server has just run, and sends updates if they are due.
    pub fn send(
        &mut self,
        mut frame: Frame,
        (server, scenery): (&RagdollSet, &dyn Scenery),
        bodies: impl Iterator<Item = Vec<RagdollId>>,
    ) -> Result<()> {
        let now = frame.time;
        while let Some((_, [figure, piece], receipt)) =
            self.receipts.pop_front_if(|it| it.0 <= now + INSTANT)
        {
            self.ends[figure][piece].0.acknowledge(receipt);
        }
        let round = ((now + INSTANT) * self.network.rate) as u64;
        let sends = self.round.replace(round) != Some(round);
        for (figure, (bodies, snapshot)) in bodies.zip(&mut frame.figures).enumerate() {
            let (mut buffer, mut sent) = ([0; MAX_UPDATE_BYTES], 0);
            for (piece, body) in bodies.into_iter().enumerate().filter(|_| sends) {
                let length = server.write_update(
                    body,
                    &mut self.ends[figure][piece].0,
                    now,
                    scenery,
                    &mut buffer,
                )?;
                if length > 0 && !self.loses(figure, now, false) {
                    self.updates.push_back((
                        now + self.network.delay,
                        [figure, piece],
                        buffer[..length].to_vec(),
                    ));
                }
                sent += length;
            }
            snapshot.remote = Some(Remote { sent, replica: None });
        }
        self.frames += 1;
        self.waiting.push_back(frame);
        Ok(())
    }

    /// The oldest frame that is waiting, with what the client draws for its time.
    pub fn draw(&mut self, with_bones: bool) -> Result<Frame> {
        let mut frame = self.waiting.pop_front().expect("the server is ahead of the client");
        let (time, now) = (frame.time, frame.time + self.lag + INSTANT);
        while let Some((arrival, [figure, piece], bytes)) =
            self.updates.pop_front_if(|it| it.0 <= now)
        {
            if let Some(receipt) =
                self.client.receive_update(self.ends[figure][piece].1, &bytes, time)?
                && !self.loses(figure, arrival, true)
            {
                self.receipts.push_back((arrival + self.network.delay, [figure, piece], receipt));
            }
        }
        // A jump within `GLANCE` is refused as too fast a move, so the scenery is teleported
        // instead.
        if time > GLANCE && self.level.advance(time - GLANCE, time).is_err() {
            self.level.jump(time)?;
        }
        self.client.pose_replicas(time, &*self.level.world)?;
        for (snapshot, ends) in frame.figures.iter_mut().zip(&self.ends) {
            let (body, mut pieces) =
                (ends[0].1, ends[1..].iter().map(|end| end.1).collect::<Vec<_>>());
            pieces.retain(|&piece| self.client.is_replica(piece).is_ok_and(|it| it));
            if let Some(remote) = &mut snapshot.remote
                && self.client.is_replica(body)?
            {
                remote.replica =
                    Some(Box::new(Snapshot::read_all(&self.client, body, &pieces, with_bones)?));
            }
        }
        Ok(frame)
    }

    /// Whether this figure's packet at `time` is lost: a receipt if `back`, otherwise an update.
    /// The result is the same on every run and on any thread.
    fn loses(&self, figure: usize, time: f64, back: bool) -> bool {
        let stir = |hash: u64, word: u64| {
            let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
        };
        let words = [(self.first + figure) as u64, back.into(), (time * 1e6).round() as u64, 0];
        (words.into_iter().fold(1, stir) >> 11) as f64 / (1_u64 << 53) as f64 + f64::EPSILON
            <= self.network.loss
    }
}
