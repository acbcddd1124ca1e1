//! Characters with bones: fitting a desc, seeding from a pose, and reading the bones back.

mod animals;
mod animating;
mod builds;
mod character;
mod creatures;
mod dangles;
mod falling;
mod families;
mod fitting;
mod handing_over;
mod hosts;
mod refusing;
mod replicas;
mod roles;
mod scaling;
mod seeding;
mod severing;
mod shaping;
mod stage;
mod varying;
mod zoo;
