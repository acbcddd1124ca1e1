//! The contact properties of scenery.

use crate::handle::ObjectId;

/// The contact properties and the identity of a piece of scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Surface {
    /// Friction coefficient, 0.6 by default.
    pub friction: f32,
    /// Share of the closing speed that a bounce gives back, 0 to 1; 0 by default.
    pub restitution: f32,
    /// The collision groups that it is in, as bits; [`Surface::SCENERY`] by default.
    pub groups: u32,
    /// The host's own number for the surface.
    pub user_id: u64,
    /// Identifies the surface's object to [`Scenery::motion`](super::Scenery::motion). An object
    /// that never moves needs no id, and a world fills in its own ids.
    pub object: ObjectId,
    /// Whether the game is told of the impulses that bodies give it; false by default.
    pub report_pushes: bool,
}

impl Surface {
    /// The group that stops ragdolls unless they are told otherwise.
    pub const SCENERY: u32 = 1;
    /// A group for living characters' capsules, which ragdolls pass through unless told otherwise.
    pub const CHARACTERS: u32 = 2;

    /// With this [`friction`](Surface::friction).
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// With this [`restitution`](Surface::restitution).
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// With this [`groups`](Surface::groups).
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// With this [`user_id`](Surface::user_id).
    pub fn with_user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    /// With this [`object`](Surface::object).
    pub fn with_object(self, object: ObjectId) -> Self {
        Self { object, ..self }
    }

    /// With this [`report_pushes`](Surface::report_pushes).
    pub fn with_report_pushes(self, report_pushes: bool) -> Self {
        Self { report_pushes, ..self }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            friction: 0.6,
            restitution: 0.0,
            groups: Self::SCENERY,
            user_id: 0,
            object: ObjectId::NONE,
            report_pushes: false,
        }
    }
}
