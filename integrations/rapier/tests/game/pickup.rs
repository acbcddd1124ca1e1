//! One figure rides in the back of a pickup, which hits a second and brakes hard. A third is thrown at a loose crate.

use crate::pickup_level::{CAR, Level, NOSE};
use ragdoll_core::glam::{Mat4, Quat, Vec3, vec3};
use ragdoll_core::{EventKind, RagdollDesc, RagdollId, RagdollSet, Result, Rig, Seed, State};
use ragdoll_rapier::Adapter;
use rapier3d::prelude::QueryFilter;

/// The car's cruising speed, in m/s.
const CRUISE: f32 = 12.0;
/// Where the victim stands.
const CROSSING: Vec3 = vec3(0.0, 0.0, 60.0);

#[test]
fn a_pickup_carries_one_body_and_hits_another() -> Result<()> {
    let failed: Vec<_> = play()?.into_iter().filter(|it| !it.0).collect();
    assert!(failed.is_empty(), "{failed:?}");
    Ok(())
}

struct Game {
    level: Level,
    ragdolls: RagdollSet,
    rig: Rig,
    adapter: Adapter,
    bodies: Vec<RagdollId>,
    /// Each impact on the car: whose it was, and its closing speed in m/s.
    car_impacts: Vec<(RagdollId, f32)>,
    /// How often a joint has been drawn inside a collider or under the road.
    buried: usize,
    bad_answers: u32,
}

impl Game {
    /// One frame, with the car's driver aiming for `speed`.
    fn tick(&mut self, speed: f32) -> Result<()> {
        self.level.drive(speed);
        self.adapter.step(&mut self.level.world, &mut self.ragdolls, |world| world.step())?;
        self.take_notes()
    }

    fn take_notes(&mut self) -> Result<()> {
        for event in self.ragdolls.events() {
            if event.kind == EventKind::Impact && event.user_id == CAR {
                self.car_impacts.push((event.body, event.speed));
            }
        }
        self.bad_answers += self.ragdolls.stats().bad_answers;
        let mut matrices = vec![Mat4::IDENTITY; self.rig.part_count()];
        for &body in &self.bodies {
            self.ragdolls.read_matrices(body, &mut matrices)?;
            for joint in matrices.iter().map(|matrix| matrix.w_axis.truncate()) {
                let inside = self.level.world.intersect_point(joint, QueryFilter::new()).next();
                self.buried += usize::from(inside.is_some() || joint.y < 0.0);
            }
        }
        Ok(())
    }

    fn run(&mut self, seconds: u32, speed: f32) -> Result<()> {
        (0..seconds * 60).try_for_each(|_| self.tick(speed))
    }

    fn fall(&mut self, position: Vec3, seed: Seed<'_>) -> Result<RagdollId> {
        let body = self.ragdolls.create(&self.rig)?;
        self.ragdolls.seed(body, &seed.with_position(position.into()))?;
        self.bodies.push(body);
        Ok(body)
    }

    /// Where a point is in the car's frame.
    fn in_car(&self, point: Vec3) -> Vec3 {
        self.level.world.bodies[self.level.car].position().inverse_transform_point(point)
    }

    fn position(&self, body: RagdollId) -> Result<Vec3> {
        Ok(self.ragdolls.position(body)?.as_vec3())
    }

    fn is_settled(&self, body: RagdollId) -> bool {
        self.ragdolls.state(body) == Ok(State::Settled)
    }
}

/// Plays the scene, and returns each thing that should have happened with whether it did.
fn play() -> Result<Vec<(bool, String)>> {
    let mut game = Game {
        level: Level::new(),
        ragdolls: RagdollSet::default(),
        rig: Rig::new(&RagdollDesc::humanoid())?,
        adapter: Adapter::default(),
        bodies: vec![],
        car_impacts: vec![],
        buried: 0,
        bad_answers: 0,
    };
    let crate_z = |game: &Game| game.level.world.bodies[game.level.loose_crate].translation().z;
    let crate_start = crate_z(&game);

    let on_its_back = Seed::default().with_rotation(Quat::from_rotation_x(-1.5));
    let rider = game.fall(vec3(0.0, 1.1, 0.0), on_its_back)?;
    let thrown = game.fall(vec3(6.0, 0.0, 0.5), Seed::default().with_velocity(Vec3::Z * 6.0))?;
    game.run(2, 0.0)?;
    let seat = game.in_car(game.position(rider)?);

    game.run(5, CRUISE)?;
    for _ in 0..600 {
        if game.in_car(CROSSING).z > NOSE + 0.8 {
            game.tick(CRUISE)?;
        }
    }
    let (rode_settled, last_seat) = (game.is_settled(rider), game.in_car(game.position(rider)?));
    let victim = game.fall(CROSSING, Seed::default())?;
    game.run(10, 0.0)?;

    let slip = last_seat.distance(seat);
    let slide = game.in_car(game.position(rider)?).z - last_seat.z;
    // The first, since it whips limbs back that then meet the car faster.
    let impact = game.car_impacts.iter().find(|(body, _)| *body == victim);
    let blow = impact.map_or(0.0, |&(_, speed)| speed);
    let flung = game.position(victim)? - CROSSING;
    let shoved = crate_z(&game) - crate_start;
    let Game { buried, bad_answers, .. } = game;
    Ok(vec![
        (rode_settled, format!("the rider is settled at {CRUISE} m/s")),
        (slip < 0.1, format!("the rider slips {slip:.3} m on the way")),
        ((0.1..2.0).contains(&slide), format!("the rider slides {slide:.2} m when the car brakes")),
        ((blow - CRUISE).abs() < 2.0, format!("the car hits its victim at {blow:.1} m/s")),
        (flung.z > 8.0 && flung.y < 0.4, format!("the victim lies {:.1} m down the road", flung.z)),
        ((0.1..4.0).contains(&shoved), format!("the crate is shoved {shoved:.2} m")),
        ([rider, victim, thrown].iter().all(|&body| game.is_settled(body)), "all settle".into()),
        (buried == 0, format!("a joint is drawn inside the scenery {buried} times")),
        (bad_answers == 0, format!("Rapier gives {bad_answers} bad answers")),
    ])
}
