//! The result of the search for roles.

use super::roles;
use crate::skeleton::{BodyKind, Role};

/// A kind of body, and the bones that have its roles.
#[derive(Clone, Debug)]
pub(in crate::fit) struct Found {
    pub kind: BodyKind,
    pub roles: Vec<Role>,
    /// Messages for the user about what had to be guessed.
    pub warnings: Vec<String>,
}

impl Found {
    pub(super) fn new(kind: BodyKind) -> Self {
        Self { kind, roles: vec![], warnings: vec![] }
    }

    /// The bone that has this role.
    pub fn role(&self, name: &str) -> Option<usize> {
        self.roles.iter().find(|role| role.name == name).map(|role| role.bone)
    }

    pub(super) fn set(&mut self, name: &str, bone: Option<usize>) {
        self.roles.retain(|role| role.name != name);
        self.roles.extend(bone.map(|bone| Role { name: name.into(), bone }));
    }

    /// The required roles that have no bone, each in backticks.
    pub(super) fn missing(&self) -> Vec<String> {
        let missing = roles::needed(self.kind).filter(|role| self.role(role).is_none());
        missing.map(|role| format!("`{role}`")).collect()
    }
}
