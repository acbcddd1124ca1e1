//! From every bone's matrix to the transforms that an animation system works in.

use super::{Binding, Drawn, Source};
use crate::frame::Frame;
use crate::math;
use crate::skeleton::{Affine, Transform};
use glam::{Mat3, Mat4, Quat, Vec3};

/// What a bone's [`Transform`] is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RelativeTo {
    /// The bone's parent.
    Parent,
    /// The character's entity. Any shear from non-uniform scales in the bone's ancestors is lost.
    Entity,
}

impl Binding {
    /// Writes every bone in the skeleton's own units. `parts` are relative to the character's
    /// entity. `matrices` is working memory.
    pub fn write_pose(
        &self,
        parts: &[Frame],
        drawn: &Drawn<'_>,
        relative_to: RelativeTo,
        matrices: &mut [Mat4],
        bones: &mut [Transform],
    ) {
        let (seeded, size) = (drawn.seeded, |bone| self.size_of(bone, drawn.portion));
        let entity = self.to_rig(seeded.scale);
        self.write_matrices(parts, drawn, matrices);
        let affine = |matrix: Mat4| Affine {
            axes: Mat3::from_mat4(matrix),
            origin: matrix.w_axis.truncate(),
        };
        for &bone in &self.hierarchy.order {
            let parent =
                self.hierarchy.parent(bone).map_or(entity, |parent| affine(matrices[parent]));
            let mut local = seeded.pose[bone];
            let outer = self.hierarchy.parent(bone).map_or(1.0, size);
            local.scale *= size(bone) / outer;
            if (self.sources[bone] == Source::Placed || size(bone).min(outer) < 1.0)
                && !parent.is_collapsed()
            {
                local = with_scale(parent.localize(affine(matrices[bone])), local);
            }
            // Children are measured from where the host will have this bone, so that no error piles
            // up.
            matrices[bone] = (parent * local.into()).to_mat4();
            bones[bone] = match relative_to {
                RelativeTo::Parent => local,
                RelativeTo::Entity => {
                    let placed = entity.localize(affine(matrices[bone]));
                    let Mat3 { x_axis, y_axis, z_axis } = placed.axes;
                    let scale = Vec3::new(
                        x_axis.length().copysign(placed.axes.determinant()),
                        y_axis.length(),
                        z_axis.length(),
                    );
                    with_scale(placed, Transform { scale, rotation: Quat::IDENTITY, ..local })
                }
            };
        }
    }
}

/// The transform with the scale of `like` that is nearest to `placed`.
fn with_scale(placed: Affine, like: Transform) -> Transform {
    let (x, y) =
        (placed.axes.x_axis * like.scale.x.signum(), placed.axes.y_axis * like.scale.y.signum());
    let rotation =
        if x.cross(y).try_normalize().is_some() { math::from_y_and_x(y, x) } else { like.rotation };
    Transform { translation: placed.origin, rotation, scale: like.scale }
}
