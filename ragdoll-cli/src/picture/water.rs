//! Water, as a tint over whatever is seen through it.

use crate::stage::Stage;
use glam::{Vec3, vec3};

const COLOUR: Vec3 = vec3(0.04, 0.24, 0.42);
/// The tint's strength at the surface, and the most that depth adds.
const SURFACE: f32 = 0.4;
const DEPTHS: f32 = 0.45;
/// The path length in water that adds half of `DEPTHS`, in metres.
const CLARITY: f32 = 2.5;

/// Tints the `colour` of a point `distance` from the `eye` along the unit vector `way`, in the
/// film's space.
pub fn tint(stage: &Stage, (eye, way): (Vec3, Vec3), distance: f32, colour: Vec3) -> Vec3 {
    stage.scene.waters.iter().fold(colour, |colour, water| {
        let [low, high] = [water.bounds.min, water.bounds.max]
            .map(|corner| ((corner - stage.origin()).as_vec3() - eye) / way);
        let enters = low.min(high).max_element().max(0.0);
        let length = low.max(high).min_element().min(distance) - enters;
        if length > 0.0 {
            colour.lerp(COLOUR, SURFACE + DEPTHS * length / (length + CLARITY))
        } else {
            colour
        }
    })
}
