//! Limits, rig files and flat figures.

#[path = "../../examples/flat/character.rs"]
mod character;
mod flat;
mod flat_input;
mod flat_stage;
mod limits;
mod text;
