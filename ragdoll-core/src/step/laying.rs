//! Eases an unsolved ragdoll into one of its rig's sprawls, or lying poses, at a spot where the
//! pose fits.

use super::probe::Prober;
use crate::behaviour::follow::HIGHEST_STEP;
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::math;
use crate::pose::{self, Sprawl};
use crate::rig::{self, Connection, Model};
use crate::store::Bed;
use glam::{DVec3, Quat, Vec3};

/// How long a figure takes to lie down, in seconds at the size of a human: from standing, and at
/// the quickest.
const SLOWEST: f32 = 0.6;
const QUICKEST: f32 = 0.45;
/// A sprawl fits if it penetrates a wall by less than this, in metres at the size of a human.
const FITS: f32 = 0.01;

/// A sprawl at a place.
struct Spot {
    sprawl: usize,
    turn: Quat,
    root: DVec3,
    /// How far the sprawl penetrates walls, in metres.
    intrusion: f32,
}

/// Chooses the bed for a figure that has landed at this `speed` on ground with this `normal`.
/// Unless the figure `is_sliding`, the bed is placed clear of walls.
pub(super) fn find_bed(
    figure: &Figure,
    prober: &Prober<'_>,
    normal: Vec3,
    speed: f32,
    is_sliding: bool,
) -> Option<Bed> {
    // A set finds the sprawls of its rigs as soon as it has a budget.
    let (model, sprawls) = (figure.model(), figure.rig.0.sprawls.get()?);
    let rotation = Quat::from_array(figure.rotations()[model.topology.root]);
    let (side, heading) =
        sprawls.choose(rotation, figure.velocity() - figure.carrier_velocity(), prober.up);
    let duration =
        (SLOWEST / (1.0 + 0.2 * speed)).max(QUICKEST) * model.scale.clamp(0.25, 100.0).sqrt();
    let bed = Bed {
        sprawl: side,
        turn: math::from_y_and_x(normal, heading),
        way: None,
        duration,
        spent: 0.0,
    };
    if is_sliding {
        return Some(bed);
    }
    let across = (!figure.rig.desc().flat).then(|| (side, prober.up.cross(heading)));
    let huddle = sprawls.huddle().map(|huddle| (huddle, heading));
    let mut best: Option<Spot> = None;
    for (sprawl, heading) in [(side, heading)].into_iter().chain(across).chain(huddle) {
        let spot = fit(figure, prober, sprawl, &sprawls.poses[sprawl], heading);
        best = best.into_iter().chain(spot).min_by(|a, b| a.intrusion.total_cmp(&b.intrusion));
        if best.as_ref().is_some_and(|spot| spot.intrusion < FITS * model.scale) {
            break;
        }
    }
    Some(best.map_or(
        Bed { way: Some(Vec3::ZERO), ..bed },
        |Spot { sprawl, turn, root, .. }| Bed {
            sprawl,
            turn,
            way: Some((root - figure.root()).as_vec3()),
            ..bed
        },
    ))
}

/// Places the `sprawl` with this `number` on the ground under a figure, along `heading` and clear
/// of walls if possible.
fn fit(
    figure: &Figure,
    prober: &Prober<'_>,
    number: usize,
    sprawl: &Sprawl,
    heading: Vec3,
) -> Option<Spot> {
    let (model, up, factor) = (figure.model(), prober.up, figure.rig.factor());
    let (height, lift) = (sprawl.height * factor, 0.5 * HIGHEST_STEP * model.scale);
    // Rays for walls start above kerbs and steps.
    let below = prober.ground(figure.root(), model.reach)?.distance;
    let mut over = figure.root() + (up * (height + lift - below)).as_dvec3();
    let pose_on = |over: DVec3, parts: &mut [Frame]| {
        let (ground, normal) =
            ground_under(prober, over, heading * (sprawl.half_length * factor), 2.0 * model.reach)?;
        let turn = math::from_y_and_x(normal, heading);
        parts
            .iter_mut()
            .zip(&sprawl.rotations)
            .for_each(|(part, &own)| part.rotation = math::compose(turn, own));
        rig::join(model, Vec3::ZERO, parts);
        Some(Spot {
            sprawl: number,
            turn,
            root: ground + (normal * height).as_dvec3(),
            intrusion: 0.0,
        })
    };
    with_frames(figure.rig.part_count(), |parts| {
        for _ in 0..3 {
            let spot = pose_on(over, parts)?;
            let (shift, intrusion) = clear_of_walls(model, parts, over, prober);
            if intrusion == 0.0 {
                return Some(spot);
            }
            over += shift.as_dvec3();
        }
        let spot = pose_on(over, parts)?;
        Some(Spot { intrusion: clear_of_walls(model, parts, over, prober).1, ..spot })
    })
}

/// Returns the shift that gets `parts` out of walls, and their deepest penetration. The parts are
/// relative to `root`.
fn clear_of_walls(model: &Model, parts: &[Frame], root: DVec3, prober: &Prober<'_>) -> (Vec3, f32) {
    let (mut shift, mut deepest) = (Vec3::ZERO, 0.0_f32);
    for (_, centre, radius) in model.balls(parts) {
        let (from, way) = (root + shift.as_dvec3(), centre.normalize_or_zero());
        let Some(wall) = prober.wall(from, centre + way * (4.0 * radius)) else { continue };
        let depth = radius - wall.normal.dot(centre - way * wall.distance);
        if depth > 1e-3 {
            let back = (wall.normal - prober.up * wall.normal.dot(prober.up)) * depth;
            // The shift stops halfway to an opposite wall.
            shift += back
                * prober
                    .along(from, back * 2.0)
                    .map_or(1.0, |hit| 0.5 * hit.distance / back.length());
            deepest = deepest.max(depth);
        }
    }
    (shift, deepest)
}

/// The ground within `depth` below `from`, for a figure that extends by `half` each way, and a
/// normal that follows the slope of stairs.
fn ground_under(prober: &Prober<'_>, from: DVec3, half: Vec3, depth: f32) -> Option<(DVec3, Vec3)> {
    let (hit, up) = (prober.ground(from, depth)?, prober.up);
    let ground = from - (up * hit.distance).as_dvec3();
    let (reach, above) = (0.6 * half.length(), (0.6 * half.length()).min(hit.distance + 0.3));
    let rise = |way: Vec3| {
        let found = prober.ground(ground + (way * 0.6 + up * above).as_dvec3(), above + reach)?;
        // A ray that starts inside a wall has found no ground.
        (found.distance > 0.0).then_some(above - found.distance)
    };
    let (mut normal, mut lift) = (hit.normal, 0.0_f32);
    let [across, along] = [up.cross(half), half].map(|way| {
        let (ahead, behind) = (rise(way)?, rise(-way)?);
        lift = lift.max(0.5 * (ahead + behind));
        (way * 1.2 + up * (ahead - behind)).try_normalize()
    });
    if let (Some(along), Some(across)) = (along, across) {
        normal = along.cross(across).normalize_or(up);
    } else if let Some(slope) = along.or(across) {
        normal = normal.reject_from_normalized(slope).normalize_or(up);
    }
    Some((ground + (up * lift).as_dvec3(), normal))
}

/// Eases a figure toward its `bed` for a step of `time`. Returns whether it has reached its final
/// pose and place.
pub(super) fn ease(figure: &mut Figure, bed: &mut Option<Bed>, up: Vec3, time: f32) -> bool {
    let rig = figure.rig.original().clone();
    let Some((bed, sprawl)) = bed.as_mut().and_then(|bed| {
        let sprawl = rig.0.sprawls.get()?.poses.get(bed.sprawl)?;
        (bed.spent < bed.duration).then_some((bed, sprawl))
    }) else {
        return false;
    };
    // The motion accelerates, as a fall does.
    let left = |spent: f32| 1.0 - (spent / bed.duration) * (spent / bed.duration);
    let spent = (bed.spent + time).min(bed.duration);
    let share = (1.0 - left(spent) / left(bed.spent).max(1e-6)).clamp(0.0, 1.0);
    let normal = math::rotate(bed.turn, Vec3::Y);
    with_frames(rig.part_count(), |parts| {
        let model = figure.model();
        let own = |part: usize| Quat::from_array(figure.rotations()[part]);
        let root = model.topology.root;
        parts[root].rotation =
            math::blend(own(root), math::compose(bed.turn, sprawl.rotations[root]), share);
        for &Connection { parent, child, .. } in &model.topology.joints {
            let from = math::compose(own(parent).conjugate(), own(child));
            let to = math::compose(sprawl.rotations[parent].conjugate(), sprawl.rotations[child]);
            parts[child].rotation = math::normalize(math::compose(
                parts[parent].rotation,
                math::blend(from, to, share),
            ));
        }
        rig::join(model, Vec3::ZERO, parts);
        let depth = pose::reach(&figure.rig, parts, -normal);
        let travel = match &mut bed.way {
            Some(way) => {
                // The figure is lifted to keep its lowest point out of the ground, but only slowly.
                let height = sprawl.height * figure.rig.factor() - way.dot(normal) * (1.0 - share);
                let lift = (depth - height).clamp(0.0, (way.dot(-normal) * share).max(0.0) + time);
                let travel = *way * share + normal * if spent < bed.duration { lift } else { 0.0 };
                *way -= travel;
                travel
            }
            None => {
                up * (depth - figure.with_parts(|before| pose::reach(&figure.rig, before, -normal)))
            }
        };
        let velocity =
            if bed.way.is_some() { figure.carrier_velocity() } else { figure.velocity() };
        figure.repose(figure.root() + travel.as_dvec3(), parts, velocity);
    });
    bed.spent = spent;
    spent == bed.duration && bed.way.is_some()
}
