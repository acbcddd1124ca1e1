//! What scenery is like to touch.

use crate::check::Def;
use crate::handles::RagdollObjectId;
use crate::values::Flag;
use ragdoll_core::Surface;

/// What a piece of scenery is like to touch.
#[repr(C)]
pub struct RagdollSurface {
    /// Set by `ragdoll_default_surface()`.
    pub struct_size: u32,
    /// Friction coefficient, 0.6 by default.
    pub friction: f32,
    /// Share of the closing speed that a bounce gives back, 0 to 1; 0 by default.
    pub restitution: f32,
    /// The collision groups that it is in, as bits; `RAGDOLL_GROUP_SCENERY` by default.
    pub groups: u32,
    /// Your own number for it.
    pub user_id: u64,
    /// Whether `ragdoll_read_pushes` tells of the impulses that bodies give it; false by default.
    pub report_pushes: Flag,
    /// The name that a host's `motion` knows its object by. One that never moves needs none, and a world
    /// fills in its own.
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
