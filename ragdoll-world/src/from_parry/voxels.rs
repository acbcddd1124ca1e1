//! parry's voxels, merged greedily into solid boxes.

use crate::geometry::check_size;
use crate::limits::MAX_COMPOUND_CHILDREN;
use crate::{Geometry, Placement};
use glam::I64Vec3;
use parry3d::shape::Voxels;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use std::collections::BTreeSet;

/// Sorted, so that the boxes do not depend on the order in which parry keeps its chunks.
type Cells = BTreeSet<[i64; 3]>;

pub(super) fn convert(voxels: &Voxels) -> Result<Geometry> {
    let size = voxels.voxel_size();
    for (side, axis) in size.to_array().into_iter().zip(["x", "y", "z"]) {
        check_size(side, format_args!("`voxel_size.{axis}`"))?;
    }
    let filled = voxels.voxels().filter(|voxel| !voxel.state.is_empty());
    let mut cells: Cells = filled.map(|it| it.grid_coords.to_array().map(i64::from)).collect();
    ensure!(!cells.is_empty(), "none of its voxels is filled");
    let mut boxes = vec![];
    while let Some(low) = cells.pop_first().map(I64Vec3::from) {
        ensure!(
            boxes.len() < MAX_COMPOUND_CHILDREN,
            TooLarge,
            "its voxels merge into more than {MAX_COMPOUND_CHILDREN} boxes; cut it into chunks"
        );
        let count = take_box(&mut cells, low).as_dvec3();
        let centre = (low.as_dvec3() + 0.5 * count) * size.as_dvec3();
        boxes.push((Placement::at(centre), Geometry::box_of(count.as_vec3() * size)?));
    }
    Geometry::compound(&boxes)
}

/// Grows a box from the cell at `low`, and removes the box's cells from `cells`. Returns its size
/// in cells.
fn take_box(cells: &mut Cells, low: I64Vec3) -> I64Vec3 {
    let mut count = I64Vec3::ONE;
    // Upward first, so that rough ground takes at most one box for each column.
    for axis in [1, 0, 2] {
        loop {
            let (mut start, mut extent) = (low, count);
            (start[axis], extent[axis]) = (low[axis] + count[axis], 1);
            if !block(start, extent).all(|cell| cells.contains(&cell)) {
                break;
            }
            for cell in block(start, extent) {
                cells.remove(&cell);
            }
            count[axis] += 1;
        }
    }
    count
}

fn block(low: I64Vec3, count: I64Vec3) -> impl Iterator<Item = [i64; 3]> {
    let along = move |axis: usize| low[axis]..low[axis] + count[axis];
    along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
}
