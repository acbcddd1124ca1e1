//! Between the velocities of the solver's points, and those of rigid parts.

use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::rig;
use glam::{Quat, Vec3};

/// Visits the velocity of each part's origin in m/s, and its spin in rad/s.
pub(super) fn visit_parts(figure: &Figure, mut visit: impl FnMut(Vec3, Vec3)) {
    let model = figure.model();
    let position = |point: usize| Vec3::from(figure.positions()[point]);
    let velocity = |point| Vec3::from(model.layout.velocities.get(&figure.state, point));
    with_frames(figure.rig.part_count(), |parts| {
        for (part, &rotation) in parts.iter_mut().zip(figure.rotations()) {
            part.rotation = Quat::from_array(rotation);
        }
        rig::join(model, figure.report().root.into(), parts);
        for (part, &[a, b, c]) in parts.iter().zip(&model.topology.triangles) {
            let [u, v] = [b, c].map(|point| position(point) - position(a));
            let [du, dv] = [b, c].map(|point| velocity(point) - velocity(a));
            let normal = u.cross(v);
            let spin = (u * dv.dot(normal) - v * du.dot(normal) + normal * du.dot(v))
                / normal.length_squared().max(1e-30);
            visit(velocity(a) + spin.cross(part.position - position(a)), spin);
        }
    });
}

/// The reverse of [`visit_parts`], for a figure that has just been placed with its root at its origin.
pub(super) fn set_part(figure: &mut Figure, (index, part): (usize, &Frame), motion: (Vec3, Vec3)) {
    let (velocity, spin) = motion;
    for point in 0..figure.positions().len() {
        if figure.model().topology.owners[point] == index {
            let own = velocity + spin.cross(Vec3::from(figure.positions()[point]) - part.position);
            figure.velocities_mut()[point] = own.into();
            figure.progress.speed = figure.progress.speed.max(own.length());
        }
    }
}
