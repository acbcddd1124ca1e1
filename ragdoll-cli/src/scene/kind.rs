//! The kinds of body, as a scene file and a flag spell them.

use ragdoll_core::BodyKind;

#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Humanoid,
    Quadruped,
    Creature,
}

impl From<Kind> for BodyKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Humanoid => Self::Humanoid,
            Kind::Quadruped => Self::Quadruped,
            Kind::Creature => Self::Creature,
        }
    }
}
