//! Converts between the velocities of the solver's points and those of rigid parts.

use crate::figure::Figure;
use crate::frame::Frame;
use crate::solver::Body;
use glam::Vec3;

/// Visits the velocity of each part's origin in m/s, and its spin in rad/s.
pub(super) fn visit_parts(figure: &Figure, mut visit: impl FnMut(Vec3, Vec3)) {
    for body in
        (0..figure.rig.part_count()).map(|part| Body::of(figure.model(), &figure.state, part))
    {
        visit(body.velocity_at(Vec3::ZERO.into()).into(), body.spin.into());
    }
}

/// The reverse of [`visit_parts`], for a figure that has just been placed with its root at its
/// origin.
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
