//! Looks up names from a scene file, with errors that give the file and line.

use anyhow::{Context, Result};
use ragdoll_core::Rig;

/// Begins an error with the place in the scene file, if there is one.
pub fn at<T>(place: &str, result: Result<T>) -> Result<T> {
    if place.is_empty() { result } else { result.with_context(|| place.to_owned()) }
}

pub fn find_part(rig: &Rig, name: Option<&str>) -> Result<usize> {
    let parts = &rig.desc().parts;
    let found = match name {
        Some(name) => rig.desc().find_part(name),
        None => (0..parts.len()).max_by(|&a, &b| parts[a].mass.total_cmp(&parts[b].mass)),
    };
    found.with_context(|| {
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        format!("there is no `part` \"{}\"; use one of {}", name.unwrap_or(""), names.join(", "))
    })
}
