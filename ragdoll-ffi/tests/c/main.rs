//! The library as C sees it.

mod header;
mod layout;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod released;

use std::path::Path;

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
