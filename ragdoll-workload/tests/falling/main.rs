//! How bodies fall, measured from outside on the drawn pose.

mod allocation;
mod bad_hosts;
mod budget;
mod carried;
mod clock;
mod commands;
mod determinism;
mod drive;
mod events;
mod expect;
mod flings;
mod follow;
mod impulses;
mod joints;
mod misuse;
mod piles;
mod pushes;
mod rays;
mod rest;
mod scenery;
mod shapes;
mod stage;
mod starts;
mod struck;
mod thin;
mod trees;
