//! How bodies fall, measured from outside on the drawn pose.

mod allocation;
mod clock;
mod determinism;
mod expect;
mod flings;
mod impulses;
mod joints;
mod misuse;
mod rest;
mod scenery;
mod shapes;
mod stage;
mod starts;
mod thin;
mod trees;
