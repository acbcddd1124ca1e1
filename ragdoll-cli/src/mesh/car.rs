//! The built-in car: 4.2 m long, facing +Z, standing on y = 0.

use super::{Material, Mesh};
use glam::{Quat, Vec3, vec3};

/// Cross-sections of the body from tail to nose: z, underside, top and half the width.
const BODY: [[f32; 4]; 7] = [
    [-2.10, 0.40, 0.78, 0.72],
    [-2.00, 0.28, 0.92, 0.84],
    [-1.50, 0.20, 0.96, 0.88],
    [0.95, 0.20, 0.94, 0.88],
    [1.65, 0.20, 0.85, 0.87],
    [2.00, 0.24, 0.76, 0.82],
    [2.10, 0.32, 0.64, 0.72],
];
const WHEEL_RADIUS: f32 = 0.33;

pub fn car() -> Vec<Mesh> {
    let [mut paint, mut glass, mut rubber, mut metal, mut lamps, mut tail_lamps] = [
        ([40, 110, 190], 0.6),
        ([34, 46, 60], 0.9),
        ([36, 36, 40], 0.05),
        ([190, 195, 202], 0.6),
        ([255, 246, 210], 0.5),
        ([205, 35, 35], 0.5),
    ]
    .map(|(colour, gloss)| Mesh::new(Material::plain(colour, gloss)));
    paint.add_loft(&BODY.map(section));
    add_cabin(&mut paint, &mut glass);
    let level = Quat::IDENTITY;
    rubber.add_box(vec3(0.76, 0.13, 0.04), vec3(0.0, 0.55, 2.095), level);
    for end in [-1.0, 1.0] {
        rubber.add_box(vec3(1.5, 0.12, 0.14), vec3(0.0, 0.36, 2.06 * end), level);
    }
    for side in [-1.0, 1.0] {
        lamps.add_box(vec3(0.26, 0.12, 0.08), vec3(0.55 * side, 0.57, 2.075), level);
        tail_lamps.add_box(vec3(0.3, 0.11, 0.08), vec3(0.51 * side, 0.68, -2.075), level);
        paint.add_box(vec3(0.17, 0.09, 0.07), vec3(0.87 * side, 1.0, 0.66), level);
        for z in [-0.05, -0.95] {
            metal.add_box(vec3(0.02, 0.03, 0.16), vec3(0.885 * side, 0.78, z), level);
        }
        for z in [-1.28, 1.3] {
            let hub = |x: f32| vec3(x * side, WHEEL_RADIUS, z);
            rubber.add_wheel(hub(0.8), WHEEL_RADIUS, 0.22);
            metal.add_wheel(hub(0.91), 0.19, 0.02);
            rubber.add_wheel(hub(0.92), 0.05, 0.02);
        }
    }
    vec![paint, glass, rubber, metal, lamps, tail_lamps]
}

/// A rectangle with its corners cut.
fn section([z, bottom, top, half]: [f32; 4]) -> Vec<Vec3> {
    let left =
        [(half - 0.05, bottom), (half, bottom + 0.08), (half, top - 0.11), (half - 0.09, top)];
    let right = left.into_iter().rev().map(|(x, y)| (-x, y));
    left.into_iter().chain(right).map(|(x, y)| vec3(x, y, z)).collect()
}

fn add_cabin(paint: &mut Mesh, glass: &mut Mesh) {
    let outline = |y: f32, half: f32, back: f32, front: f32| {
        [(-half, back), (-half, front), (half, front), (half, back)].map(|(x, z)| vec3(x, y, z))
    };
    let (sill, eaves) = (outline(0.92, 0.79, -1.6, 1.0), outline(1.38, 0.63, -1.02, 0.22));
    paint.add_loft(&[sill, eaves, outline(1.43, 0.54, -0.86, 0.04)].map(Vec::from));
    for wall in 0..4 {
        let next = (wall + 1) % 4;
        let out = (sill[next] - sill[wall]).cross(eaves[wall] - sill[wall]).normalize();
        let on_wall = |(along, up): (f32, f32)| {
            let [low, high] = [sill, eaves].map(|ring| ring[wall].lerp(ring[next], along));
            low.lerp(high, up) + out * 0.008
        };
        let panes: &[_] =
            if wall % 2 == 0 { &[(0.06, 0.48), (0.52, 0.94)] } else { &[(0.05, 0.95)] };
        for &(from, to) in panes {
            glass.add_face(&[(from, 0.15), (to, 0.15), (to, 0.92), (from, 0.92)].map(on_wall));
        }
    }
}
