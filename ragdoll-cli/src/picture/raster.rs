//! Finds the samples that a triangle covers.

use glam::{DVec3, Vec3};

/// Calls `visit` with the column, the row and the interpolated z of every sample in a grid of
/// `size` whose centre is in the triangle. Triangles that share an edge leave no gap.
pub fn fill(size: [usize; 2], corners: [Vec3; 3], mut visit: impl FnMut(usize, usize, f32)) {
    let [a, b, c] = corners;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let rows = first_sample(low.y.into(), size[1])..first_sample(high.y.into(), size[1]);
    if rows.is_empty()
        || first_sample(low.x.into(), size[0]) == first_sample(high.x.into(), size[0])
    {
        return;
    }
    // Clipped corners can lie millions of samples off the grid.
    let mut corners = corners.map(|corner| corner.as_dvec3());
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    let normal = (middle - top).cross(bottom - top);
    let slope = -normal.truncate() / normal.z;
    if !slope.is_finite() {
        return;
    }
    for row in rows {
        let y = row as f64 + 0.5;
        let cross =
            |from: DVec3, to: DVec3| from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y);
        let short = if y < middle.y { cross(top, middle) } else { cross(middle, bottom) };
        let long = cross(top, bottom);
        let at_left = top.z + (y - top.y) * slope.y + (0.5 - top.x) * slope.x;
        for column in first_sample(short.min(long), size[0])..first_sample(short.max(long), size[0])
        {
            visit(column, row, (at_left + column as f64 * slope.x) as f32);
        }
    }
}

/// The first of `count` samples whose centre is past `edge`.
fn first_sample(edge: f64, count: usize) -> usize {
    ((edge + 0.5) as usize).min(count)
}

/// Clips a triangle to z ≥ `near`, and calls `visit` with each resulting triangle.
pub fn clip(corners: [Vec3; 3], near: f32, mut visit: impl FnMut([Vec3; 3])) {
    let (mut kept, mut count) = ([Vec3::ZERO; 4], 0);
    for (index, from) in corners.into_iter().enumerate() {
        let to = corners[(index + 1) % 3];
        let (inside, outside) = if from.z >= near { (from, to) } else { (to, from) };
        let crossing =
            || inside.lerp(outside, (inside.z - near) / (inside.z - outside.z)).with_z(near);
        let crosses = (from.z >= near) != (to.z >= near);
        for point in (from.z >= near).then_some(from).into_iter().chain(crosses.then(crossing)) {
            kept[count] = point;
            count += 1;
        }
    }
    (2..count).for_each(|last| visit([kept[0], kept[last - 1], kept[last]]));
}
