//! A conscious body protects itself as it falls, with no animation.
//!
//! Bracing only sets motor targets and strengths, so its torques are all internal.

use crate::actuation::{Actuation, Reactions};
use crate::desc::JointKind;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::math;
use crate::rig::Connection;
use crate::scenery::Cast;
use crate::solver::Body;
use glam::{Quat, Vec3};

/// How far ahead a figure looks for a wall, in seconds.
const FORESIGHT: f32 = 0.4;

/// Directions in world space.
struct Danger {
    /// Toward the surface that the figure will hit.
    impact: Vec3,
    /// The direction in which the hands should reach.
    reach: Vec3,
    /// How far the shoulders are below the hips, from 0 to 1.
    inverted: f32,
}

impl Danger {
    fn of(
        figure: &Figure,
        trunk: &Body<f32>,
        velocity: Vec3,
        environment: &Environment<'_>,
    ) -> Self {
        let (model, down) = (figure.model(), environment.gravity.normalize_or(Vec3::NEG_Y));
        let root = Body::of(model, &figure.state, model.topology.root);
        let spine = Vec3::from(trunk.centre() - root.centre()).normalize_or_zero();
        let level = |way: Vec3| way - down * way.dot(down);
        let heading = (level(velocity) * 0.7 + level(spine)).clamp_length_max(1.0);
        let wall = velocity.try_normalize().and_then(|way| {
            let from = figure.origin + Vec3::from(trunk.centre()).as_dvec3();
            let ray = Cast::ray(from, way, velocity.length() * FORESIGHT + 0.5 * model.reach);
            let hit =
                environment.scenery.cast(&Cast { groups: figure.options.stopped_by, ..ray })?;
            (hit.normal.dot(down) > -0.5).then_some(-hit.normal)
        });
        // An upright figure has yet to topple, so it expects the ground in its direction of travel.
        let upright = (-spine.dot(down)).max(0.0);
        let toward = |ahead: f32| wall.unwrap_or((down + heading * ahead).normalize_or(down));
        Self {
            impact: toward(2.0 * upright),
            reach: toward(0.3 + 1.5 * upright),
            inverted: spine.dot(down).max(0.0),
        }
    }
}

/// `rotation` turned by the rotation vector `turn`; for a hinge, by only the component about its
/// axis.
fn allowed(joint: &Connection, rotation: Quat, turn: Vec3) -> Quat {
    let axis = math::rotate(rotation, Vec3::X);
    let turn = if joint.hinge { axis * turn.dot(axis) } else { turn };
    math::compose(math::from_scaled_axis(turn), rotation)
}

/// A joint's bracing target, in its parent's frame, and its strength. Angles are in radians.
fn guard(figure: &Figure, joint: &Connection, danger: &Danger) -> (Quat, f32) {
    let (rig, model) = (&figure.rig, figure.model());
    let neutral = Quat::from(model.layout.parts.get(&model.constants, joint.child).neutral);
    let inward = Quat::from_array(figure.rotations()[joint.parent]).conjugate();
    let along = math::rotate(neutral, Vec3::Y);
    let impact = math::rotate(inward, danger.impact);
    let parts = &rig.desc().parts;
    let at_rest = |way: Vec3| math::rotate(parts[joint.parent].rotation.conjugate(), way);
    let backward = (-impact.dot(at_rest(Vec3::Z))).max(0.0);
    // A hinge's rotation, a `share` of the way from straight to the middle of its range.
    let folded = |share: f32| {
        let kind = rig.0.tree.joint_of[joint.child].map(|own| rig.desc().joints[own].kind);
        let bend = if let Some(JointKind::Hinge { bend }) = kind { bend.middle() } else { 0.0 };
        math::compose(neutral, math::from_scaled_axis(Vec3::X * (bend * share)))
    };
    let is_upper_arm = |part: usize| model.anatomy.upper_arms.contains(part);
    if model.anatomy.leg_parts >> joint.child & 1 == 1 {
        // A figure that falls backward sits down, which takes the height out of the fall. One that
        // falls head first tucks, and rolls.
        let sit = 0.15 + (0.8 * backward).max(1.3 * danger.inverted);
        let aim = if joint.hinge {
            folded(sit)
        } else {
            allowed(joint, neutral, at_rest(Vec3::NEG_X) * sit)
        };
        (aim, 0.45)
    } else if is_upper_arm(joint.child) {
        let out = parts[joint.child].position - parts[joint.parent].position;
        let out = at_rest(Vec3::X * out.x).normalize_or_zero();
        let way = (math::rotate(inward, danger.reach) + out * 0.25).normalize_or(along);
        let angle = libm::acosf(along.dot(way).clamp(-1.0, 1.0)).min(1.3);
        (allowed(joint, neutral, along.cross(way).normalize_or_zero() * angle), 0.8)
    } else if is_upper_arm(joint.parent) {
        (folded(0.4), 0.9)
    } else {
        // The neck and the spine curl away from the impact.
        let is_neck = rig.branch(joint.child).to_bits().count_ones() == 1;
        let (curl, strength) = if is_neck { (0.7, 1.0) } else { (0.15 + 0.4 * backward, 0.7) };
        (allowed(joint, neutral, impact.cross(along) * curl), strength)
    }
}

/// Updates the bracing reflex for a step of `time`, and blends its pose into the motors' targets.
pub(super) fn brace(
    actuation: &mut Actuation,
    figure: &Figure,
    time: f32,
    environment: &Environment<'_>,
) {
    let poise = &actuation.poise;
    let is_willing =
        !poise.is_up() && (actuation.muscles.brace || poise.reactions != Reactions::default());
    if poise.is_up() {
        actuation.reflex.level = 0.0;
    }
    if !is_willing && !actuation.reflex.is_at_work() {
        return;
    }
    let model = figure.model();
    let trunk = Body::of(model, &figure.state, figure.rig.model().anatomy.torso);
    let velocity = Vec3::from(trunk.velocity) - figure.carrier_velocity();
    let free = is_willing && !actuation.is_held(model) && !figure.immersion.wet;
    let touching = figure.touching();
    let supported = touching != 0 || figure.support.piled || figure.controls.pinned.is_some();
    let landed = supported.then_some(touching & !model.anatomy.leg_parts != 0);
    actuation.reflex.advance(velocity.length() / model.scale.sqrt(), landed, free, time);
    let level = actuation.reflex.level;
    if level == 0.0 {
        return;
    }
    let danger = Danger::of(figure, &trunk, velocity, environment);
    for joint in &model.topology.joints {
        let ((aim, strength), motor) =
            (guard(figure, joint, &danger), &mut actuation.motors[joint.child]);
        let share = level / (level + motor.activation * (1.0 - level));
        motor.aim = math::blend(motor.aim, aim, share);
        motor.aim_spin *= 1.0 - share;
        motor.activation = motor.activation.max(level * strength);
    }
}
