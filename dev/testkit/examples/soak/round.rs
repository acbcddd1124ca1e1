//! One round: a crowd is thrown about a spot in a level, and may be run over, blown up and cut apart.

use crate::doors::Door;
use crate::models::{Level, Models};
use crate::watch::{Outcome, Watch};
use glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Cast, EventKind, RagdollSet, Reactions, Result, Scenery, Seed, State, Surface};
use ragdoll_testkit::replay::Dice;
use ragdoll_testkit::workload::Random;
use ragdoll_world::Placement;

/// They share two rigs, since the solver is fastest with many of a kind.
pub const FIGURES: usize = 100;
/// How many of them collide with each other, in a round with a pile.
const PILED: usize = 8;
/// In seconds. By then a figure that started in the scenery has been lifted out of it.
const START: f64 = 0.5;
/// In seconds. By then the car has stopped or gone, and the blast is over.
const CALM: f64 = 3.0;
/// How many fight to keep their feet in a round with balance, and until when, in seconds.
const LIVING: usize = 30;
const DEATH: f64 = 8.0;
/// How many are severed in a round with that.
const SEVERED: usize = 20;
/// In a round with long frames, one in this many lasts this many seconds.
const HITCH: (usize, f64) = (25, 0.3);
/// In seconds. A figure that is active then has never settled.
const END: f64 = 30.0;
/// A figure starts in a ball of this radius, in metres, that has no scenery just under it.
const ROOM: f32 = 1.0;

/// A point on the top of the level, within `reach` metres of `near` on the map.
fn ground(
    level: &Level,
    near: DVec3,
    reach: f32,
    radius: f32,
    random: &mut Random,
) -> Option<DVec3> {
    (0..20).find_map(|_| {
        let from = near + random.vector(reach).with_y(200.0).as_dvec3();
        let hit = level.world.cast(&Cast::ball(from, Vec3::NEG_Y, 400.0, radius))?;
        Some(from - DVec3::Y * f64::from(hit.distance + radius))
    })
}

/// Marks those that the last step settled by force: of all that it settled, the fastest.
fn blame_the_forced(set: &RagdollSet, watches: &mut [Watch<'_>]) {
    let settled = || set.events().iter().filter(|event| event.kind == EventKind::Settled);
    let mut own: Vec<_> =
        watches.iter_mut().filter(|it| settled().any(|event| event.body == it.body)).collect();
    own.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    own.into_iter().take(set.stats().forced as usize).for_each(|watch| watch.was_forced = true);
}

/// Parts some figures at a joint each, and watches the pieces.
fn sever(
    set: &mut RagdollSet,
    watches: &mut Vec<Watch<'_>>,
    dice: &mut Dice,
    time: f64,
) -> Result<()> {
    for index in FIGURES / 2 - SEVERED / 2..(FIGURES + SEVERED) / 2 {
        let Watch { body, name, .. } = watches[index];
        if let Ok(State::Active | State::Settled) = set.state(body) {
            let piece = set.sever(body, dice.below(set.rig(body)?.desc().joints.len()))?;
            watches.push(Watch::new(set, piece, name, time)?);
        }
    }
    Ok(())
}

/// What became of each figure, and of each piece. Faults are printed, and so is the path of the `traced` figure.
pub fn play(models: &Models, seed: u32, traced: Option<usize>) -> Result<Vec<Outcome>> {
    let dice = &mut Dice(seed.into());
    let random = &mut Random(dice.below(u32::MAX as usize) as u32);
    let level = &models.levels[dice.below(models.levels.len())];
    let spot = loop {
        let vertex = level.vertices[dice.below(level.vertices.len())].as_dvec3();
        if let Some(spot) = ground(level, vertex, 6.0, 0.0, random) {
            break spot;
        }
    };

    let (mut set, mut world, mut watches) = (RagdollSet::default(), level.world.clone(), vec![]);
    let (piles, rate) = (dice.below(8) == 0, [60.0, 60.0, 30.0, 75.0][dice.below(4)]);
    let [has_doors, hitches, severs, balances] = [(); 4].map(|()| dice.below(4) == 0);
    let mut doors = vec![];
    for side in [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].into_iter().filter(|_| has_doors) {
        if let Some(foot) = ground(level, spot + side * 2.5, 1.0, 0.0, random) {
            doors.push(Door::new(&mut world, foot, random.between(-3.2, 3.2))?);
        }
    }
    // A body is judged by straight lines between frames, so a long one must not take it far.
    let mut settings = *set.settings();
    settings.max_steps = 3;
    set.set_settings(&settings)?;
    let rigs = [(); 2].map(|()| &models.rigs[dice.below(models.rigs.len())]);
    // Each gets about half of the time, so there are fewer of one that has many shapes.
    let shapes = rigs
        .map(|(_, rig)| rig.desc().parts.iter().map(|it| it.shapes.len()).sum::<usize>().pow(2));
    for index in 0..FIGURES {
        let ((name, rig), reach) = (
            rigs[usize::from(dice.below(shapes[0] + shapes[1]) < shapes[0])],
            if index < FIGURES / 2 { 2.0 } else { 7.0 },
        );
        let place = ground(level, spot, reach, ROOM, random).unwrap_or(spot + DVec3::Y * 20.0);
        let upright = Quat::from_rotation_y(random.between(-3.2, 3.2));
        let turn = if dice.below(2) == 0 { upright } else { random.attitude() };
        // A tilted figure turns about its middle, so that its trunk stays in the clear.
        let lift = if turn == upright { Vec3::ZERO } else { Vec3::Y * ROOM - turn * Vec3::Y * 0.7 };
        let start = Seed::default()
            .standing_at(place + lift.as_dvec3(), turn)
            .with_velocity(random.vector([1.0, 4.0, 4.0, 15.0][dice.below(4)]))
            .with_spin(random.vector(4.0));
        let body = set.create(rig)?;
        set.seed(body, &start)?;
        let mut options = set.options(body)?;
        options.pile = (piles && index < PILED).into();
        set.set_options(body, &options)?;
        watches.push(Watch::new(&set, body, name, 0.0)?);
        if balances && index >= FIGURES - LIVING {
            set.hit(body, 0, random.vector(rig.desc().mass()), None)?;
            watches[index].alive_until = DEATH;
        }
    }

    // The car keeps its height and its line, so it also drives bodies into walls and hills.
    let heading = Quat::from_rotation_y(random.between(-3.2, 3.2));
    let velocity = heading * vec3(0.0, 0.0, random.between(4.0, 40.0));
    let arrival = f64::from(random.between(0.6, 2.5));
    let car_at = |time: f64| {
        Placement::new(spot + velocity.as_dvec3() * (time.min(CALM) - arrival), heading)
    };
    let (body, parks) = (&models.cars[dice.below(models.cars.len())], dice.below(2) == 0);
    let car = (dice.below(4) == 0).then(|| world.add(body, car_at(0.0), Surface::default()));
    let mut car = car.transpose()?;
    let mut blast = (dice.below(2) == 0).then(|| f64::from(random.between(0.1, CALM as f32)));
    let mut cut = severs.then(|| f64::from(random.between(0.1, CALM as f32)));
    let has = [car.is_some(), blast.is_some(), piles, has_doors, hitches, severs, balances];
    let words = [", car", ", blast", ", pile", ", doors", ", hitches", ", severing", ", balance"];
    let what: String = words.into_iter().zip(has).filter(|it| it.1).map(|it| it.0).collect();

    let mut time = 0.0;
    loop {
        let frame = if hitches && dice.below(HITCH.0) == 0 { HITCH.1 } else { 1.0 / rate };
        time += frame;
        doors.iter_mut().try_for_each(|door| door.swing(&mut world, set.pushes(), frame))?;
        if let Some(id) = car.take_if(|_| time > CALM && !parks) {
            world.remove(id)?;
        }
        if let Some(id) = car {
            world.move_to(id, car_at(time), frame)?;
        }
        let blown = blast.take_if(|at| *at <= time).is_some();
        if blown {
            set.blast(spot + random.vector(2.0).as_dvec3(), 10.0, random.between(5.0, 30.0))?;
        }
        let is_cut = cut.take_if(|at| *at <= time).is_some();
        if is_cut {
            sever(&mut set, &mut watches, dice, time - frame)?;
        }
        for watch in watches
            .iter()
            .filter(|it| (time - frame..time).contains(&it.alive_until) && it.alive_until > 0.0)
        {
            if let Ok(State::Active | State::Settled) = set.state(watch.body) {
                set.set_reactions(watch.body, &Reactions::default())?;
            }
        }
        set.step(frame, &world)?;
        blame_the_forced(&set, &mut watches);
        for (index, watch) in watches.iter_mut().enumerate() {
            let crushes = set.events().iter().filter(|event| event.kind == EventKind::Crushed);
            watch.was_crushed |= crushes.into_iter().any(|event| event.body == watch.body);
            watch.look(
                &mut set,
                level,
                time,
                frame == HITCH.1 && car.is_some() && time - frame < CALM,
            )?;
            let driven = (car.is_some() && time - frame < CALM + 0.1)
                || doors.iter().any(|door| door.may_drive(watch.place));
            let is_alive = time - frame < watch.alive_until + START;
            watch.weigh(&set, is_alive || blown || is_cut || driven || (piles && index < PILED));
            if traced == Some(index) && watch.is_moving(&set) {
                println!("{time:.3} s: {:.3}", watch.place);
            }
        }
        if time > END
            || (time - frame > if balances { DEATH } else { CALM } + 0.1
                && !watches.iter().any(|watch| watch.is_moving(&set)))
        {
            break;
        }
    }

    let report = |(index, watch): (usize, &Watch<'_>)| {
        let (outcome, story) = watch.outcome(&set);
        if outcome.is_fault() {
            let (words, level) = (outcome.words(), &level.name);
            println!("{words}: --seed {seed} --figure {index} ({level}, {rate} Hz{what}): {story}");
        }
        outcome
    };
    Ok(watches.iter().enumerate().map(report).collect())
}
