//! Checks of a geometry's input against the limits. `name` leads the message of an error.

use crate::limits::{MAX_SIZE, MIN_SIZE};
use glam::Vec3;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use std::fmt;

pub(crate) fn check_size(size: f32, name: fmt::Arguments<'_>) -> Result<()> {
    ensure!(
        (MIN_SIZE..=MAX_SIZE).contains(&size),
        "{name} is {size}; it must be from {MIN_SIZE} to {MAX_SIZE:e} m"
    );
    Ok(())
}

pub(crate) fn check_point(point: Vec3, name: fmt::Arguments<'_>) -> Result<()> {
    ensure!(
        point.abs().cmple(Vec3::splat(MAX_SIZE)).all(),
        "{name} is {point}; it must be finite and within {MAX_SIZE:e} m"
    );
    Ok(())
}

pub(crate) fn check_count(count: usize, limit: usize, shape: &str, things: &str) -> Result<()> {
    ensure!(count <= limit, TooLarge, "{shape}: {count} {things} are over the limit of {limit}");
    Ok(())
}
