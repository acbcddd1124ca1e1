//! What each game does, frame by frame.

use crate::replay::cast::any_pose;
use crate::replay::dice::yaw;
use crate::replay::level::{HILLS, PATHS, RUBBLE, RaysOnly, crate_geometry};
use crate::replay::props::HOMES;
use crate::replay::{CAST, Dice, Game, Script};
use glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{
    Anchor, Bounds, Grip, Muscles, Parts, RagdollId, Result, Rig, STEP, Scenery, Seed, Simd, State,
    Surface, Tone, Viewer, Water,
};
use ragdoll_world::Placement;

/// A game that has played this many frames.
pub fn played(script: Script, frames: u32) -> Game<'static> {
    let mut game = Game::new(&CAST, script, Simd::Auto).unwrap();
    (0..frames).for_each(|_| game.play().unwrap());
    game
}

impl Game<'_> {
    /// Plays one frame.
    pub fn play(&mut self) -> Result<()> {
        self.act()?;
        let (start, end) = (self.script.time(self.frame), self.script.time(self.frame + 1));
        for (&vehicle, path) in self.vehicles.iter().zip(PATHS) {
            let Placement { position, rotation } = path(end);
            let pose = Placement::new(position - self.origin(), rotation);
            self.world.move_to(vehicle, pose, end - start)?;
        }
        let origin = self.origin();
        self.props
            .iter_mut()
            .try_for_each(|prop| prop.advance(&mut self.world, end - start, origin))?;
        let scenery: &dyn Scenery = match self.script {
            Script::Rays => &RaysOnly(&self.world),
            Script::Flat => &self.flat_level,
            _ => &self.world,
        };
        self.ragdolls.step(end - start, scenery)?;
        self.props.iter_mut().for_each(|prop| prop.take(self.ragdolls.pushes(), origin));
        self.frame += 1;
        Ok(())
    }

    fn act(&mut self) -> Result<()> {
        let dice = &mut Dice(self.frame.into());
        if let Some((_, by)) = self.script.shift().filter(|&(frame, _)| frame == self.frame) {
            self.world.shift_origin(by)?;
            self.ragdolls.shift_origin(by)?;
        }
        match self.script {
            Script::Street => self.street(dice),
            Script::Traffic => self.traffic(dice),
            Script::Piles => self.piles(dice),
            Script::Crowd => self.crowd(dice),
            Script::Rays => self.rays(dice),
            Script::Flat => self.flat(dice),
            Script::Living => self.living(dice),
            Script::Props => self.among_props(dice),
        }
    }

    fn street(&mut self, dice: &mut Dice) -> Result<()> {
        if self.frame < 18 || self.frame.is_multiple_of(31) {
            let place = [HILLS, RUBBLE][dice.below(2)] + dice.vector(4.0).with_y(2.0).as_dvec3();
            let velocity = dice.vector(if self.frame.is_multiple_of(6) { 25.0 } else { 4.0 });
            self.drop_next(place, velocity, dice)?;
        }
        let chosen = dice.below(self.bodies.len());
        let body = self.bodies[chosen];
        let is_down = matches!(self.ragdolls.state(body)?, State::Active | State::Settled);
        match self.frame % 200 {
            20 | 120 if is_down => self.ragdolls.apply_impulse(body, 1, dice.vector(150.0), None),
            30 if is_down => self.ragdolls.pin(body, 2),
            45 => self.bodies.iter().try_for_each(|&body| self.ragdolls.wake(body)),
            60 | 65 | 170 => self.ragdolls.destroy(self.bodies.swap_remove(chosen)),
            70 if is_down => self.ragdolls.teleport(body, DVec3::Y * 3.0 - self.origin(), yaw(1.0)),
            80 => self.ragdolls.end(body),
            90 => self.ragdolls.create(&self.cast.rigs[1]).map(|body| self.bodies.push(body)),
            100 => {
                let pose = Placement::at(dvec3(0.0, 0.4, 0.0) - self.origin());
                self.crate_object = self.world.add(&crate_geometry()?, pose, Surface::default())?;
                Ok(())
            }
            150 => self.ragdolls.blast(RUBBLE - self.origin(), 4.0, 6.0),
            190 => self.world.remove(self.crate_object),
            _ => Ok(()),
        }
    }

    fn traffic(&mut self, dice: &mut Dice) -> Result<()> {
        let time = self.script.time(self.frame);
        let (place, velocity) = match self.frame {
            0..4 | 230 => self.over_the_truck(f64::from(self.frame % 4) * 1.4 - 2.0),
            4..8 => (PATHS[1](time).position + dice.vector(2.0).with_y(0.5).as_dvec3(), Vec3::ZERO),
            10 | 100 | 190 => (dvec3(-40.0, 0.0, 3.0), Vec3::ZERO),
            12 | 200 | 320 => (PATHS[2](time).position + dvec3(0.2, 0.0, 5.0), Vec3::ZERO),
            _ => return Ok(()),
        };
        self.drop_next(place, velocity, dice).map(drop)
    }

    fn piles(&mut self, dice: &mut Dice) -> Result<()> {
        let (place, velocity) = match self.frame {
            0 | 15 | 30 | 45 | 60 | 390 => (dice.vector(0.3).with_y(1.2).as_dvec3(), Vec3::ZERO),
            5 | 40 | 75 => self.over_the_truck(0.0),
            450 => return self.ragdolls.destroy(self.bodies.remove(0)),
            _ => return Ok(()),
        };
        let body = self.drop_next(place, velocity, dice)?;
        let mut options = self.ragdolls.options(body)?;
        options.pile = 1;
        self.ragdolls.set_options(body, &options)
    }

    fn crowd(&mut self, dice: &mut Dice) -> Result<()> {
        let time = self.script.time(self.frame);
        let home =
            |index: usize| dvec3(2.0 * (index % 6) as f64 - 5.0, 0.0, 2.0 * (index / 6) as f64);
        if self.frame == 0 {
            let mut settings = self.ragdolls.settings().to_owned();
            (settings.max_active, settings.max_events, settings.drag) = (6, 3, 0.2);
            self.ragdolls.set_settings(&settings)?;
        }
        if self.frame.is_multiple_of(23) && self.bodies.len() < 24 {
            let place = home(self.bodies.len()) + DVec3::Y;
            let body = self.drop_next(place, dice.vector(3.0), dice)?;
            let mut options = self.ragdolls.options(body)?;
            options.priority = dice.below(3) as f32;
            self.ragdolls.set_options(body, &options)?;
        }
        for (index, &body) in self.bodies.iter().enumerate().step_by(3) {
            self.ragdolls.follow(body, Some(home(index) + DVec3::Z * (0.6 * time)))?;
        }
        let gaze = vec3(libm::sin(2.0 * time) as f32, 0.0, 1.0);
        self.ragdolls.set_viewers(&[Viewer::at(dvec3(0.0, 1.7, -5.0)).looking(gaze, 0.6)])
    }

    fn rays(&mut self, dice: &mut Dice) -> Result<()> {
        let (place, velocity) = match self.frame {
            0 | 210 => self.over_the_truck(2.0),
            1..4 => (RUBBLE + dice.vector(3.0).with_y(1.5).as_dvec3(), dice.vector(5.0)),
            _ => return Ok(()),
        };
        self.drop_next(place, velocity, dice).map(drop)
    }

    fn flat(&mut self, dice: &mut Dice) -> Result<()> {
        if self.frame.is_multiple_of(40) {
            let place = dvec3(dice.within(5.0).into(), 2.0, 0.0);
            self.drop_one(&self.cast.flat, place, dice.vector(6.0), dice)?;
        }
        Ok(())
    }

    fn living(&mut self, dice: &mut Dice) -> Result<()> {
        let (time, origin) = (self.script.time(self.frame + 1), self.origin());
        let home = |index: usize| dvec3(1.5 * index as f64 - 6.0, 1.0, 0.0);
        if self.frame == 0 {
            for index in 0..7 {
                self.drop_next(home(index), dice.vector(2.0), dice)?;
            }
            let (place, velocity) = self.over_the_truck(0.0);
            self.drop_next(place, velocity, dice)?;
            for index in [0, 1] {
                self.drop_one(
                    &self.cast.rigs[index],
                    home(index) + Vec3::Z.as_dvec3() * 3.0,
                    Vec3::ZERO,
                    dice,
                )?;
            }
            let mut pool =
                Water::new(Bounds { min: home(6) - 1.5, max: home(6) + dvec3(5.0, 0.2, 5.0) });
            pool.current = Vec3::X * 0.2;
            self.ragdolls.set_water(&[pool])?;
        }
        let (set, bodies, point) = (&mut self.ragdolls, &self.bodies, Vec3::Y * 0.1);
        match self.frame {
            1 => {
                let mut muscles = Muscles::default();
                muscles.brace = true;
                set.set_muscles(bodies[2], &muscles)?;
                set.set_tone(bodies[1], Parts::ALL, Tone::ANIMATED, 0.3)?;
                set.set_tone(bodies[0], Parts::ALL, Tone::of(0.6), 0.0)?;
                let anchors = [
                    (3, Anchor::Point(home(3))),
                    (4, Anchor::Part { body: bodies[5], part: 1, point }),
                    (7, Anchor::Object { object: self.vehicles[0], point: Vec3::Y }),
                ];
                for (index, anchor) in anchors {
                    set.set_grip(
                        bodies[index],
                        1,
                        Some(Grip::new(2, point, anchor).breaking_at(9000.0)),
                    )?;
                }
            }
            2 => {
                set.seed(
                    bodies[8],
                    &Seed::default().standing_at(home(0) + dvec3(0.0, -1.0, 3.0), yaw(0.0)),
                )?;
                set.hit(bodies[8], 1, Vec3::Z * 40.0, None)?;
            }
            100 => set.rise(bodies[9])?,
            150 => set.hit(bodies[8], 1, Vec3::X * 300.0, None)?,
            60 => set.set_tone(bodies[1], set.rig(bodies[1])?.branch(3), Tone::LIMP, 0.2)?,
            120 | 370 => set.apply_impulse(bodies[1], 1, dice.vector(40.0), None)?,
            200 => set.set_tone(bodies[0], Parts::ALL, Tone::LIMP, 4.0)?,
            _ => {}
        }
        let (rig, walked) = (set.rig(bodies[1])?.clone(), DVec3::Z * time - origin);
        let pose = any_pose(&rig, &mut Dice((self.frame / 50).into()));
        let seed = if pose.is_empty() { Seed::default() } else { Seed::from_pose(&pose) };
        set.animate(bodies[1], &seed.standing_at(home(1) + walked, yaw(0.0)))?;
        set.move_grip(bodies[3], 1, home(3) + walked)
    }

    fn among_props(&mut self, dice: &mut Dice) -> Result<()> {
        let (place, velocity) = match self.frame {
            0 | 260 => (HOMES[0] + dvec3(0.5, -1.0, -1.2), Vec3::Z * 5.0),
            1..4 => (HOMES[self.frame as usize] + DVec3::Y * 0.4, Vec3::ZERO),
            4 => (HOMES[4] + dvec3(0.1, -0.9, 4.0), Vec3::ZERO),
            5 => (HOMES[2] + dvec3(0.3, 0.5, -0.6), Vec3::Z),
            30 => {
                let anchor = Anchor::Object { object: self.props[2].object, point: Vec3::Y * 0.3 };
                return self.ragdolls.set_grip(
                    self.bodies[5],
                    0,
                    Some(Grip::new(2, Vec3::ZERO, anchor)),
                );
            }
            _ => return Ok(()),
        };
        self.drop_next(place, velocity, dice).map(drop)
    }

    /// A place over the truck's bed, this many metres ahead of its middle, and the truck's velocity.
    fn over_the_truck(&self, ahead: f64) -> (DVec3, Vec3) {
        let time = self.script.time(self.frame);
        let (now, soon) = (PATHS[0](time), PATHS[0](time + STEP));
        let place = now.position + now.rotation.as_dquat() * dvec3(0.0, 0.7, ahead);
        (place, ((soon.position - now.position) / STEP).as_vec3())
    }

    fn drop_next(&mut self, place: DVec3, velocity: Vec3, dice: &mut Dice) -> Result<RagdollId> {
        let rigs = &self.cast.rigs;
        self.drop_one(&rigs[self.bodies.len() % rigs.len()], place, velocity, dice)
    }

    fn drop_one(
        &mut self,
        rig: &Rig,
        place: DVec3,
        velocity: Vec3,
        dice: &mut Dice,
    ) -> Result<RagdollId> {
        let (pose, before) = (any_pose(rig, dice), any_pose(rig, dice));
        let (place, turn) = (place - self.origin(), dice.turn(0.5).as_quat());
        let seed = if pose.is_empty() { Seed::default() } else { Seed::from_pose(&pose) };
        let seed = if self.script == Script::Street && !pose.is_empty() {
            seed.with_position(place).with_rotation(turn).with_previous(&before, place, turn, 0.1)
        } else {
            seed.standing_at(place, turn)
        };
        let body = self.ragdolls.create(rig)?;
        self.ragdolls.seed(body, &seed.with_velocity(velocity).with_spin(dice.vector(1.5)))?;
        self.bodies.push(body);
        Ok(body)
    }
}
