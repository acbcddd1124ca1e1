//! The adapter, in small games.

mod changes;
mod pickup;
mod pickup_level;
mod props;
mod shapes;
mod trial;
