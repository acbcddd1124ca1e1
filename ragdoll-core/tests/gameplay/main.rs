//! What a game asks of its ragdolls: rays and spheres, how a body lies, and debug lines.

mod drawn;
mod lines;
mod lying;
mod queries;
