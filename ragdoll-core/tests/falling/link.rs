//! A server, a client, and a link between them that a test can spoil.

use crate::drive::{Block, Build, add_vehicle};
use crate::stage::{LONG, Stage, steps};
use ragdoll_core::__private::{sender_from_words, sender_to_words};
use ragdoll_core::glam::{DVec3, Mat4};
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{ObjectId, RagdollId, RagdollSet, Rig, STEP, Sender, Settings, State};
use ragdoll_testkit::workload::{Figure, Posture, Random, Scene};
use ragdoll_world::{Placement, World};

/// The server sends on one frame in this many: 15 times a second.
pub const EVERY: usize = 4;
/// Of the link, each way, in seconds.
pub const DELAY: f64 = 0.1;
/// How many frames the client draws behind the server: the delay, and two updates.
pub const LAG: usize = 6 + 2 * EVERY;

/// One ragdoll in a set of its own.
pub struct Client {
    pub ragdolls: RagdollSet,
    pub body: RagdollId,
    pub figure: &'static Figure,
}

impl Client {
    pub fn new(scene: &Scene) -> Self {
        let mut ragdolls = RagdollSet::default();
        let body = ragdolls.create(&Rig::new(&scene.desc).unwrap()).unwrap();
        Self { ragdolls, body, figure: Box::leak(Box::new(Figure::new(&scene.desc))) }
    }

    pub fn state(&self) -> State {
        self.ragdolls.state(self.body).unwrap()
    }

    pub fn posture_from(&self, origin: DVec3) -> Posture<'static> {
        let mut matrices = vec![Mat4::NAN; self.figure.part_count()];
        self.ragdolls.read_matrices_from(self.body, origin, &mut matrices).unwrap();
        Posture::new(self.figure, &matrices)
    }

    /// Forgets everything, and draws this one update of time zero.
    pub fn show(&mut self, bytes: &[u8]) -> ragdoll_core::Result<()> {
        let rig = self.ragdolls.rig(self.body)?.clone();
        self.ragdolls.destroy(self.body)?;
        self.body = self.ragdolls.create(&rig)?;
        self.ragdolls.receive_update(self.body, bytes, 0.0)?;
        self.ragdolls.pose_replicas(0.0, &())
    }
}

pub fn update(stage: &Stage, figure: usize, sender: &mut Sender, time: f64) -> Vec<u8> {
    let (run, mut buffer) = (&stage.run, [0; MAX_UPDATE_BYTES]);
    let length =
        run.ragdolls.write_update(run.bodies[figure], sender, time, &run.world, &mut buffer);
    buffer[..length.unwrap()].to_vec()
}

/// The delay of each copy of an update that arrives, given the state of the body.
pub type Fate = Box<dyn FnMut(State) -> Vec<f64>>;

pub fn lossy(loss: f32, seed: u32) -> Fate {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9));
    Box::new(move |_| if random.unit() < loss { vec![] } else { vec![DELAY] })
}

struct Vehicle {
    blocks: Vec<Block>,
    path: Box<dyn Fn(f64) -> Placement>,
    on_server: ObjectId,
    on_client: Option<ObjectId>,
}

pub struct Link {
    pub server: Stage,
    pub sender: Sender,
    pub client: Client,
    pub world: World,
    pub fate: Fate,
    /// The server's time at its first frame.
    pub epoch: f64,
    /// The server's pose and state, and the bytes that it sent, on each frame.
    pub truth: Vec<(Posture<'static>, State, usize)>,
    vehicle: Option<Vehicle>,
    updates: Vec<(f64, Vec<u8>)>,
    receipts: Vec<(f64, u32)>,
}

impl Link {
    pub fn new(scene: &Scene, fate: Fate) -> Self {
        let server = Stage::new(scene, &Settings::default());
        Self {
            truth: vec![(server.posture(), State::Active, 0)],
            server,
            sender: Sender::default(),
            client: Client::new(scene),
            world: scene.level.world().unwrap(),
            fate,
            epoch: 0.0,
            vehicle: None,
            updates: vec![],
            receipts: vec![],
        }
    }

    /// Adds a vehicle to the server alone.
    pub fn drive(
        &mut self,
        blocks: Vec<Block>,
        path: impl Fn(f64) -> Placement + 'static,
    ) -> ObjectId {
        let on_server = add_vehicle(&mut self.server.run.world, &blocks, Build::Boxes, path(0.0));
        self.vehicle = Some(Vehicle { blocks, path: Box::new(path), on_server, on_client: None });
        on_server
    }

    /// Gives the client the vehicle, under another handle.
    pub fn show_vehicle(&mut self) {
        let (time, vehicle) = (self.render_time(), self.vehicle.as_mut().unwrap());
        let mut add =
            || add_vehicle(&mut self.world, &vehicle.blocks, Build::Boxes, (vehicle.path)(time));
        let (spare, own) = (add(), add());
        self.world.remove(spare).unwrap();
        assert_ne!(own, vehicle.on_server);
        vehicle.on_client = Some(own);
    }

    pub fn render_time(&self) -> f64 {
        self.server.time - LAG as f64 * STEP
    }

    /// One frame of both. Returns what the client draws, if anything.
    pub fn frame(&mut self) -> Option<Posture<'static>> {
        let (now, drawn) = (self.server.time + STEP, self.render_time() + STEP);
        if let Some(Vehicle { path, on_server, on_client, .. }) = &self.vehicle {
            self.server.run.world.move_to(*on_server, path(now), STEP).unwrap();
            on_client.iter().for_each(|&id| self.world.move_to(id, path(drawn), STEP).unwrap());
        }
        self.server.call(STEP);
        for (_, receipt) in self.receipts.extract_if(.., |(at, _)| *at <= now + 1e-6) {
            self.sender.acknowledge(receipt);
        }
        let (state, mut sent) = (self.server.run.ragdolls.state(self.server.body).unwrap(), vec![]);
        if self.truth.len() % EVERY == 1 {
            self.sender = sender_from_words(sender_to_words(self.sender));
            sent = update(&self.server, 0, &mut self.sender, self.epoch + now);
        }
        if !sent.is_empty() {
            self.updates.extend((self.fate)(state).iter().map(|delay| (now + delay, sent.clone())));
        }
        self.truth.push((self.server.posture(), state, sent.len()));

        let Client { ragdolls, body, .. } = &mut self.client;
        for (_, bytes) in self.updates.extract_if(.., |(at, _)| *at <= now + 1e-6) {
            let receipt = ragdolls.receive_update(*body, &bytes, self.epoch + drawn).unwrap();
            self.receipts.extend(receipt.map(|receipt| (now + DELAY, receipt)));
        }
        ragdolls.step(STEP, &self.world).unwrap();
        ragdolls.pose_replicas(self.epoch + drawn, &self.world).unwrap();
        (self.client.state() != State::Unseeded).then(|| self.drawn())
    }

    pub fn drawn(&self) -> Posture<'static> {
        self.client.posture_from(DVec3::ZERO)
    }

    /// The server's pose at the client's render time.
    pub fn true_pose(&self) -> &Posture<'static> {
        &self.truth[self.truth.len().saturating_sub(1 + LAG)].0
    }

    /// How far the client's worst part is from that, in metres.
    pub fn error(&self) -> f64 {
        self.drawn().farthest_move(self.true_pose()).1
    }

    pub fn play(&mut self, seconds: f64) {
        (0..steps(seconds)).for_each(|_| _ = self.frame());
    }

    /// Plays until the server's body has settled.
    #[track_caller]
    pub fn settle(&mut self) {
        let settles = |_| {
            self.frame();
            self.server.is_settled()
        };
        assert!((0..steps(LONG)).any(settles), "not settled after {LONG} s");
    }

    /// The bytes that the server sends while this many seconds are played.
    pub fn traffic(&mut self, seconds: f64) -> usize {
        let first = self.truth.len();
        self.play(seconds);
        self.truth[first..].iter().map(|frame| frame.2).sum()
    }
}

#[track_caller]
pub fn assert_whole(posture: &Posture<'_>) {
    assert!(posture.gaps().all(|(_, gap)| gap < 1e-4), "a joint has come apart");
}
