//! Spheres that approximate the figures, for aiming the camera and the shadow maps.

use crate::character::balls;
use crate::frame::Frame;
use crate::stage::Stage;
use glam::Vec3;

/// Figures that start farther than this from the first, in metres, are not followed.
const CROWD_RADIUS: f64 = 200.0;

/// A centre and a radius.
pub type Ball = (Vec3, f32);

/// Spheres that outline the parts of the figures that the camera follows.
pub fn outline<'a>(stage: &'a Stage, frame: &'a Frame) -> impl Iterator<Item = Ball> + 'a {
    let all = stage.actors.iter().zip(&frame.figures);
    let followed = all.filter(|(a, _)| a.figure.position.distance(stage.origin()) < CROWD_RADIUS);
    followed.flat_map(move |(actor, figure)| {
        let offset = (figure.origin - stage.origin()).as_vec3();
        actor.rig.desc().parts.iter().zip(&figure.parts).flat_map(move |(part, matrix)| {
            let balls = part.shapes.iter().flat_map(balls);
            balls.map(move |(centre, radius)| (offset + matrix.transform_point3(centre), radius))
        })
    })
}

/// A bounding sphere of all the `balls`.
pub fn enclose(balls: impl Iterator<Item = Ball>) -> Ball {
    let balls: Vec<Ball> = balls.collect();
    let low = balls.iter().fold(Vec3::MAX, |low, (centre, radius)| low.min(centre - radius));
    let high = balls.iter().fold(Vec3::MIN, |high, (centre, radius)| high.max(centre + radius));
    let middle = low.midpoint(high);
    let reach = balls.iter().map(|(centre, radius)| centre.distance(middle) + radius);
    (middle, reach.fold(0.0, f32::max))
}
