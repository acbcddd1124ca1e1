//! Makes game characters fall, with no physics engine.
//!
//! Data flows one way: a [`Skeleton`] is fitted with a [`RagdollDesc`], which is plain data; that
//! is validated into a shared [`Rig`]; [`RagdollSet`] holds and steps ragdolls made from rigs,
//! against any [`Scenery`]; and the game reads their matrices. Units are metres, kilograms, seconds
//! and radians, with Y up and a right hand; a [`Space`] fits other conventions. Vectors are those
//! of [`glam`], which is re-exported.
//!
//! ```
//! use ragdoll_core::glam::{Mat4, vec3};
//! use ragdoll_core::{Floor, RagdollDesc, RagdollSet, Rig, Seed, State};
//!
//! let rig = Rig::new(&RagdollDesc::humanoid())?;
//! let mut ragdolls = RagdollSet::default();
//! let body = ragdolls.create(&rig)?;
//! ragdolls.seed(body, &Seed::default().with_velocity(vec3(0.0, 1.0, 3.0)))?;
//!
//! let mut matrices = vec![Mat4::IDENTITY; rig.part_count()];
//! while ragdolls.state(body)? == State::Active {
//!     ragdolls.step(1.0 / 60.0, &Floor(0.0))?;
//!     ragdolls.read_matrices(body, &mut matrices)?;
//! }
//! assert!(matrices[0].w_axis.y < 0.3, "the pelvis is on the floor");
//! # Ok::<(), ragdoll_core::Error>(())
//! ```

#![forbid(unsafe_code)]

mod actuation;
mod behaviour;
mod collide;
mod desc;
mod environment;
mod error;
mod events;
mod figure;
mod fit;
mod flat;
mod frame;
mod handle;
mod lanes;
pub mod limits;
mod math;
mod net;
mod pose;
mod rig;
mod save;
mod scenery;
mod set;
mod skeleton;
mod sleep;
mod solver;
mod space;
mod state;
mod step;
mod store;

pub use glam;

pub use actuation::{Anchor, Footing, Grip, Muscles, Reactions, Stance, Tone};
pub use desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
pub use error::{Error, ErrorKind, Result};
pub use events::{Event, EventKind, Push, Stats};
pub use figure::{Options, Quality};
pub use fit::{Fit, SkinVertex};
pub use flat::{FlatBone, FlatPose, FlatScenery, FlatSeed, FlatSpace, FlatVelocity};
pub use handle::{ObjectId, RagdollId};
pub use lanes::Simd;
pub use net::Sender;
pub use pose::RelativeTo;
pub use rig::{Parts, Rig};
pub use scenery::{
    Bounds, Cast, Change, Floor, Hit, Mass, Motion, Mount, Nearby, Piece, Props, Scenery, Surface,
    Water,
};
pub use set::{DebugLine, GetUp, LineKind, Lying, PartHit, RagdollSet, Restored, Seed, Show};
pub use skeleton::{
    BodyKind, Bone, Dangle, DangleKind, Ride, Role, Skeleton, SkeletonDesc, Transform, blend_poses,
};
pub use solver::STEP;
pub use space::{Conversion, Space};
pub use state::State;
pub use step::Jobs;
#[cfg(feature = "rayon")]
pub use step::Rayon;
pub use store::{Settings, Viewer};

/// What this project's own crates share. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::error::ensure;
    pub use crate::net::{sender_from_words, sender_to_words};
    pub use crate::save::{Format, Hasher, Reader, Saved, Sections, Sink};
    pub use crate::set::{energy, is_tangled};
    pub use crate::skeleton::blend_bones;
    pub use crate::space::check_mass;
}
