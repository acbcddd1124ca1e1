//! Pictures of a run, from a software renderer.

mod animation;
mod camera;
mod company;
mod diagram;
mod draw;
mod film;
mod outline;
mod posed;
mod raster;
mod render;
mod ropes;
mod shade;
mod shadow;
mod sheet;
mod shot;
mod tiles;
mod viewpoint;
mod water;

pub use animation::write_gif;
pub use diagram::write_diagram;
pub use film::Film;
pub use sheet::write_sheet;
