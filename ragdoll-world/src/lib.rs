//! Scenery for ragdolls to fall against, for hosts that have no physics engine of their own.
//!
//! ```
//! use ragdoll_core::glam::{DVec3, Vec3};
//! use ragdoll_core::{Cast, Scenery, Surface};
//! use ragdoll_world::{Geometry, Placement, World};
//!
//! let mut world = World::default();
//! world.add(&Geometry::plane(Vec3::Y)?, Placement::IDENTITY, Surface::default())?;
//! let deck = Geometry::box_of(Vec3::new(4.0, 0.2, 20.0))?;
//! world.add(&deck, Placement::at(DVec3::new(0.0, 3.0, 0.0)), Surface::default())?;
//!
//! let under_the_deck = Cast::ray(DVec3::new(0.0, 1.0, 0.0), Vec3::NEG_Y, 10.0);
//! assert_eq!(world.ground(&under_the_deck).map(|hit| hit.distance), Some(1.0));
//! # Ok::<(), ragdoll_core::Error>(())
//! ```

#![forbid(unsafe_code)]

mod digest;
mod from_parry;
mod geometry;
mod index;
pub mod limits;
mod log;
mod object;
mod pace;
mod placement;
mod query;
mod world;

pub use geometry::Geometry;
/// The version of parry whose shapes and poses this crate takes.
pub use parry3d;
pub use placement::Placement;
pub use world::World;
