//! Makes game characters fall, with no physics engine.
//!
//! Data flows one way: a [`Skeleton`] is fitted with a [`RagdollDesc`], which is plain data; that is
//! validated into a shared [`Rig`]; [`Ragdolls`] holds and steps ragdolls made from rigs, against any
//! [`Scenery`]; and the game reads their matrices. Units are metres, kilograms, seconds and radians.
//!
//! ```
//! use ragdoll_core::glam::{Mat4, vec3};
//! use ragdoll_core::{Floor, RagdollDesc, Ragdolls, Rig, Seed, State};
//!
//! let rig = Rig::new(&RagdollDesc::mannequin())?;
//! let mut ragdolls = Ragdolls::default();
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

mod collide;
mod desc;
mod error;
mod events;
mod fit;
mod flat;
mod handle;
mod lanes;
mod life;
pub mod limits;
mod math;
mod net;
mod pose;
mod ragdolls;
mod rig;
#[doc(hidden)]
pub mod save;
mod scenery;
mod skeleton;
mod solver;
mod space;
mod stepping;

pub use glam;

pub use desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
pub use error::{Error, ErrorKind, Result};
pub use events::{Event, EventKind, Push, Stats};
pub use fit::{Fit, SkinVertex};
pub use flat::{FlatBone, FlatPose, FlatScenery, FlatSeed, FlatSpace, FlatVelocity};
pub use handle::Ragdoll;
pub use lanes::Simd;
pub use life::{Anchor, Grip, Muscles, Tone, Water};
pub use net::Sender;
pub use pose::BoneSpace;
#[cfg(feature = "rayon")]
pub use ragdolls::Rayon;
pub use ragdolls::{
    DebugLine, GetUp, Jobs, LineKind, Lying, Options, PartHit, Ragdolls, Restored, STEP, Seed,
    Settings, Show, State, Viewer,
};
pub use rig::Rig;
pub use scenery::{Bounds, Cast, Change, Floor, Hit, Motion, Nearby, Piece, Scenery, Surface};
pub use skeleton::{BodyKind, Bone, Ride, Role, Skeleton, SkeletonDesc, Transform, blend_poses};
pub use space::Space;
pub use stepping::Quality;
