//! Makes game characters fall.

#![forbid(unsafe_code)]

mod collide;
mod desc;
mod error;
mod fit;
mod lanes;
pub mod limits;
mod math;
mod pose;
mod ragdolls;
mod rig;
mod scenery;
mod skeleton;
mod solver;
mod stepping;

pub use glam;

pub use desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
pub use error::{Error, ErrorKind, Result};
pub use fit::{Fit, SkinVertex};
pub use lanes::Simd;
pub use ragdolls::{Bounds, Options, Ragdoll, Ragdolls, STEP, Seed, Settings, State};
pub use rig::Rig;
pub use scenery::{Cast, Floor, Hit, Nearby, Piece, Scenery, Surface};
pub use skeleton::{BodyKind, Bone, Ride, Role, Skeleton, SkeletonDesc, Transform};
