//! Finds which bone is what.

use crate::skeleton::Role;

/// The bones that were recognised.
pub(super) struct Found {
    pub roles: Vec<Role>,
}

impl Found {
    /// The bone that has this role.
    pub fn role(&self, name: &str) -> Option<usize> {
        self.roles.iter().find(|role| role.name == name).map(|role| role.bone)
    }
}
