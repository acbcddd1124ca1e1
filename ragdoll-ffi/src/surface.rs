//! The surface properties of scenery.

use crate::check::Def;
use crate::handles::RagdollObjectId;
use crate::values::Flag;
use ragdoll_core::Surface;

/// The material, collision groups and identity of a piece of scenery.
#[repr(C)]
pub struct RagdollSurface {
    /// Set by `ragdoll_default_surface()`.
    pub struct_size: u32,
    /// Friction coefficient, 0.6 by default.
    pub friction: f32,
    /// The fraction of the closing speed that a bounce gives back, 0 to 1; 0 by default.
    pub restitution: f32,
    /// A bit mask of the surface's collision groups; `RAGDOLL_GROUP_SCENERY` by default.
    pub groups: u32,
    /// Your own id for the surface.
    pub user_id: u64,
    /// Whether `ragdoll_read_pushes` reports ragdolls' impulses on the surface; false by default.
    pub report_pushes: Flag,
    /// The handle that is passed to a host's `motion` for this surface's object. A static object
    /// needs none, and a world fills the handle in itself.
    pub object: RagdollObjectId,
}

impl Default for RagdollSurface {
    fn default() -> Self {
        Surface::default().into()
    }
}

impl From<Surface> for RagdollSurface {
    fn from(surface: Surface) -> Self {
        let Surface { friction, restitution, groups, user_id, object, .. } = surface;
        let (struct_size, report_pushes, object) =
            (Self::SIZE, surface.report_pushes.into(), object.into());
        Self { struct_size, friction, restitution, groups, user_id, report_pushes, object }
    }
}

impl From<RagdollSurface> for Surface {
    fn from(def: RagdollSurface) -> Self {
        let mut surface = Self::default();
        surface.friction = def.friction;
        surface.restitution = def.restitution;
        surface.groups = def.groups;
        surface.user_id = def.user_id;
        surface.report_pushes = def.report_pushes.into();
        surface.object = def.object.into();
        surface
    }
}
