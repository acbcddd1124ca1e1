//! Bodies and props, beside Rapier's own ragdoll. Each figure is the median of 20 trials.

use crate::trial::Trial;
use ragdoll_core::glam::{Quat, Vec3, vec3};
use rapier3d::prelude::*;

const TRIALS: u64 = 20;
const CHEST: usize = 1;

/// What each trial measured, in order of size.
struct Spread(Vec<f32>);

impl Spread {
    fn median(&self) -> f32 {
        self.0[self.0.len() / 2]
    }

    fn count(&self) -> f32 {
        self.0.iter().sum()
    }
}

/// Plays a `scene` with our ragdoll at each rate of the host, and has it `judge`d beside Rapier's own at 60 Hz.
fn compare<const N: usize>(
    names: [&str; N],
    scene: fn(&mut Trial) -> [f32; N],
    judge: impl Fn(&[Spread; N], &[Spread; N]) -> bool,
) {
    let play = |is_ours: bool, hertz: u32| {
        let all: Vec<_> =
            (0..TRIALS).map(|number| scene(&mut Trial::new(is_ours, hertz, number))).collect();
        let spreads: [Spread; N] = std::array::from_fn(|index| {
            let mut values: Vec<f32> = all.iter().map(|it| it[index]).collect();
            values.sort_by(f32::total_cmp);
            Spread(values)
        });
        let figures = names.iter().zip(&spreads).map(|(name, it)| {
            format!(
                "{name} {:.3} ({:.3} to {:.3}, mean {:.2})",
                it.median(),
                it.0[0],
                it.0[it.0.len() - 1],
                it.count() / TRIALS as f32
            )
        });
        println!(
            "{} at {hertz:3} Hz: {}",
            if is_ours { "Ragdoll" } else { "Rapier " },
            figures.collect::<Vec<_>>().join("; ")
        );
        spreads
    };
    let own = play(false, 60);
    let failed: Vec<_> =
        [30, 60, 120].into_iter().filter(|&hertz| !judge(&play(true, hertz), &own)).collect();
    assert!(failed.is_empty(), "it fails at {failed:?} Hz");
}

fn at(x: f32, y: f32, z: f32) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(vec3(x, y, z))
}

/// Joins a `prop` to the ground. Both frames are `frame`, which is in the prop's.
fn mount(trial: &mut Trial, prop: RigidBodyHandle, frame: Pose, joint: GenericJointBuilder) {
    let ground = trial
        .world
        .insert_body(RigidBodyBuilder::fixed().pose(*trial.world.bodies[prop].position()));
    trial.world.insert_impulse_joint(ground, prop, joint.local_frame1(frame).local_frame2(frame));
}

fn hinge() -> GenericJointBuilder {
    GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
}

/// Takes a joint's axis, which is X, to Y.
fn upright(at: Vec3) -> Pose {
    Pose::from_parts(at, Quat::from_rotation_arc(Vec3::X, Vec3::Y))
}

fn lay_corpse(trial: &mut Trial) {
    trial.start(vec3(0.0, 0.25, 0.0), true, Vec3::ZERO);
    trial.play(3.0, |_, _| ());
}

#[test]
fn a_light_crate_on_the_ground_bears_a_body_that_falls_on_it() {
    let scene = |trial: &mut Trial| {
        let prop = trial.block(at(0.0, 0.25, 0.0), Vec3::splat(0.5), 5.0);
        trial.start(vec3(0.0, 1.62, 0.1), true, Vec3::ZERO);
        let (mut speed, mut depth) = (0.0_f32, 0.0_f32);
        trial.play(8.0, |trial, _| {
            speed = speed.max(trial.world.bodies[prop].linvel().length());
            depth = depth.max(trial.depth_in(prop));
        });
        [speed, depth, trial.is_settled().into()]
    };
    compare(["crate m/s", "depth", "settled"], scene, |[speed, depth, settled], _| {
        speed.median() < 1.5 && depth.median() < 0.03 && settled.count() >= 18.0
    });
}

#[test]
fn a_body_goes_through_a_stack_of_crates() {
    let scene = |trial: &mut Trial| {
        for level in [0.25, 0.75, 1.25] {
            trial.block(at(0.0, level, 0.0), Vec3::splat(0.5), 5.0);
        }
        trial.start(vec3(0.0, 0.15, -0.8), false, Vec3::Z * 5.0);
        trial.play(4.0, |_, _| ());
        [trial.centre().z]
    };
    compare(["metres beyond"], scene, |[ours], [own]| {
        (ours.median() / own.median() - 1.0).abs() < 1.0 / 3.0
    });
}

/// A door with these `limits`, which opens away from the figure at negative angles.
fn doorway(trial: &mut Trial, limits: [f32; 2]) -> [f32; 2] {
    for side in [-1.62, 1.62] {
        trial.block(
            RigidBodyBuilder::fixed().translation(vec3(side, 1.2, 0.0)),
            vec3(2.0, 2.4, 0.1),
            0.0,
        );
    }
    let door = trial.block(at(0.0, 1.07, 0.0), vec3(1.1, 2.1, 0.05), 15.0);
    mount(trial, door, upright(Vec3::X * -0.55), hinge().limits(JointAxis::AngX, limits));
    trial.start(vec3(0.05, 0.15, -0.6), false, Vec3::Z * 5.0);
    let mut speed = None;
    trial.play(1.5, |trial, _| {
        speed = speed.or((trial.centre().z > 0.4).then(|| trial.velocity().z))
    });
    [speed.is_some().into(), speed.unwrap_or(0.0)]
}

#[test]
fn a_door_that_opens_the_other_way_stops_a_body() {
    compare(
        ["through", "m/s"],
        |trial| doorway(trial, [0.0, 3.0]),
        |[through, _], _| through.count() == 0.0,
    );
}

#[test]
fn a_body_goes_through_a_free_door() {
    let scene = |trial: &mut Trial| doorway(trial, [-3.0, 0.0]);
    compare(["through", "m/s"], scene, |[through, ours], [_, own]| {
        through.count() >= 19.0 && (ours.median() / own.median() - 1.0).abs() < 0.2
    });
}

#[test]
fn a_body_tips_a_seesaw() {
    let scene = |trial: &mut Trial| {
        let tilt = Quat::from_rotation_x(-0.18);
        let plank = trial.block(
            at(0.0, 0.4, 0.0).rotation(tilt.to_scaled_axis()),
            vec3(1.0, 0.08, 4.0),
            20.0,
        );
        mount(trial, plank, Pose::IDENTITY, hinge());
        let seat = Vec3::Y * 0.4 + tilt * vec3(0.0, 0.29, -1.6);
        trial.block(
            at(seat.x, seat.y, seat.z).rotation(tilt.to_scaled_axis()),
            Vec3::splat(0.5),
            10.0,
        );
        trial.play(1.0, |_, _| ());
        trial.start(vec3(0.0, 1.1, 1.2), true, Vec3::ZERO);
        let mut tipped = 10.0_f32;
        trial.play(10.0, |trial, time| {
            if trial.world.bodies[plank].rotation().to_scaled_axis().x > 0.16 {
                tipped = tipped.min(time);
            }
        });
        [tipped, trial.is_settled().into()]
    };
    compare(["seconds to tip", "settled"], scene, |[ours, settled], [own, _]| {
        (ours.median() - own.median()).abs() < 0.25 && settled.count() >= 18.0
    });
}

#[test]
fn a_box_that_falls_on_a_chest_stays_out_of_it_and_can_rest_there() {
    let scene = |trial: &mut Trial| {
        lay_corpse(trial);
        let chest = trial.middle(CHEST);
        let prop = trial.block(at(chest.x, chest.y + 1.3, chest.z + 0.1), vec3(0.4, 0.2, 0.4), 2.0);
        let mut depth = 0.0_f32;
        trial.play(5.0, |trial, _| depth = depth.max(trial.depth_in(prop)));
        [
            depth,
            trial.depth_in(prop),
            (trial.world.bodies[prop].translation().y > 0.22).into(),
            trial.is_settled().into(),
        ]
    };
    compare(
        ["depth", "last depth", "rests on it", "settled"],
        scene,
        |[depth, last, rests, settled], _| {
            depth.median() < 0.03
                && last.median() < 0.01
                && rests.count() >= 10.0
                && settled.count() >= 18.0
        },
    );
}

#[test]
fn a_can_does_not_throw_a_corpse() {
    let scene = |trial: &mut Trial| {
        lay_corpse(trial);
        let (start, aim) = (trial.centre(), vec3(0.8, -0.6, 0.0));
        let from = trial.middle(CHEST) - aim * (0.8 + trial.jitter(0.1));
        let can = trial
            .world
            .insert(
                at(from.x, from.y, from.z).linvel(aim * 10.0),
                ColliderBuilder::cylinder(0.06, 0.04).mass(0.5),
            )
            .0;
        let mut slowest = f32::MAX;
        trial.play(3.0, |trial, time| {
            if time < 0.15 {
                slowest = slowest.min(trial.world.bodies[can].linvel().dot(aim));
            }
        });
        [trial.centre().distance(start), slowest]
    };
    compare(["metres moved", "can m/s"], scene, |[moved, can], _| {
        moved.median() < 0.03 && can.median() < 5.0
    });
}

#[test]
fn a_settled_body_weighs_on_a_sprung_platform() {
    let scene = |trial: &mut Trial| {
        let platform = trial.block(at(0.0, 1.0, 0.0), vec3(2.4, 0.1, 2.4), 20.0);
        let spring = GenericJointBuilder::new(JointAxesMask::LOCKED_PRISMATIC_AXES)
            .motor_model(JointAxis::LinX, MotorModel::ForceBased);
        mount(
            trial,
            platform,
            upright(Vec3::ZERO),
            spring.motor_position(JointAxis::LinX, 0.0, 5000.0, 400.0),
        );
        trial.play(2.0, |_, _| ());
        let level = trial.world.bodies[platform].translation().y;
        trial.start(vec3(0.0, 1.25, 0.0), true, Vec3::ZERO);
        let mut slept = true;
        trial.play(10.0, |trial, time| slept &= time < 7.0 || trial.is_settled());
        [level - trial.world.bodies[platform].translation().y, slept.into()]
    };
    compare(["sag", "asleep"], scene, |[ours, asleep], [own, _]| {
        (ours.median() / own.median() - 1.0).abs() < 0.1 && asleep.count() >= 18.0
    });
}

#[test]
fn a_car_loses_the_momentum_that_it_gives() {
    let scene = |trial: &mut Trial| {
        let car = trial.block(
            at(0.0, 1.2, -3.0).gravity_scale(0.0).linvel(Vec3::Z * 12.0),
            vec3(1.8, 1.4, 4.0),
            1200.0,
        );
        trial.start(vec3(0.0, 0.6, 0.0), false, Vec3::ZERO);
        trial.play(0.3, |_, _| ());
        let speed = trial.world.bodies[car].linvel().z;
        [speed, 1200.0 * (12.0 - speed) / (trial.mass() * trial.velocity().z)]
    };
    compare(["car m/s", "lost / given"], scene, |[ours, ratio], [own, _]| {
        (ours.median() / own.median() - 1.0).abs() < 0.05 && (ratio.median() - 1.0).abs() < 0.05
    });
}

#[test]
fn a_box_that_is_lowered_on_a_chest_is_pushed_back() {
    let scene = |trial: &mut Trial| {
        lay_corpse(trial);
        let chest = trial.middle(CHEST);
        let prop = trial.block(
            at(chest.x, 0.9, chest.z).gravity_scale(0.0).linvel(Vec3::Y * -4.0),
            Vec3::splat(0.6),
            1200.0,
        );
        let mut impulse = 0.0;
        trial.play(0.5, |trial, _| {
            impulse += trial
                .ragdolls
                .pushes()
                .iter()
                .filter(|it| it.object == ragdoll_rapier::object_of(prop))
                .map(|it| it.impulse.y)
                .sum::<f32>()
        });
        [impulse]
    };
    compare(["N s reported"], scene, |[impulse], _| impulse.0[0] > 10.0);
}
