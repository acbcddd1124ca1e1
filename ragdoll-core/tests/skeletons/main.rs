//! Characters with bones: fitting a desc, seeding from a pose, and reading the bones back.

mod character;
mod falling;
mod fitting;
mod handing_over;
mod hosts;
mod refusing;
mod seeding;
mod shaping;
mod stage;
