//! What the camera keeps in view beside the figures: moving scenery near them, and their targets.

use super::outline::Ball;
use crate::stage::Stage;
use glam::{BVec3, Vec3};

/// An object counts fully within the first distance from the figures, and not at all beyond the
/// second. The unit is half the first figure's height.
const GAPS: [f32; 2] = [4.0, 10.0];
/// How far beyond the figures an object is shown, in the same unit. A car fits; a train does not.
const REACH: f32 = 3.5;

/// Extra points to keep in view at `time`, given the figures' bounding sphere. An object's points
/// move toward the centre as the object leaves, so that the camera does not jump.
pub fn company(stage: &Stage, time: f64, (centre, radius): Ball) -> Vec<Ball> {
    let unit = 0.5 * stage.actors[0].height;
    let mut points = vec![];
    let mut show = |offset: Vec3, gap: f32| {
        let share = ((GAPS[1] - (gap - radius) / unit) / (GAPS[1] - GAPS[0])).min(1.0);
        if share > 0.0 {
            points.push((centre + offset.clamp_length_max(radius + REACH * unit) * share, 0.0));
        }
    };
    let middle = stage.origin() + centre.as_dvec3();
    for prop in stage.changing().filter(|prop| prop.scenery.moves && !prop.scenery.is_gone(time)) {
        let Some([low, high]) = prop.solid.bounds else { continue };
        let pose = prop.scenery.pose(time);
        let local = pose.rotation.inverse() * (middle - pose.position).as_vec3();
        let gap = local.distance(local.clamp(low, high));
        for bits in 0..8 {
            let corner = Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit == 0)), low, high);
            show(pose.rotation * (corner - local), gap);
        }
    }
    for actor in &stage.actors {
        let Some(target) = stage.target(actor, time) else { continue };
        let offset = (target - middle).as_vec3();
        for end in [-0.5, 0.5] {
            show(offset + stage.scene.up() * (end * actor.height), offset.length());
        }
    }
    points
}
