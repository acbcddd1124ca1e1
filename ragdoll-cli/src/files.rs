//! Finding and reading the user's files.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The whole of a file of at most `most` bytes.
pub fn read_up_to(path: &Path, most: u64) -> Result<Vec<u8>> {
    let unreadable = "cannot read it";
    let file = File::open(path).context(unreadable)?;
    let too_large = || format!("the file is too large; the most is {} MiB", most >> 20);
    ensure!(file.metadata().context(unreadable)?.len() <= most, too_large());
    let mut bytes = vec![];
    file.take(most + 1).read_to_end(&mut bytes).context(unreadable)?;
    ensure!(bytes.len() as u64 <= most, too_large());
    Ok(bytes)
}

/// The whole of a scene file or a rig file.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_up_to(path, crate::limits::TEXT_BYTES)?;
    let text = str::from_utf8(without_bom(&bytes)).ok().filter(|text| !text.contains('\0'));
    Ok(text.context("this is not UTF-8 text; save it as UTF-8")?.into())
}

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// The file that `written` names from within the file `from`. Backslashes may separate folders.
pub fn resolve(from: &Path, written: &str) -> PathBuf {
    let folder = from.parent().unwrap_or(Path::new(""));
    let exact = folder.join(written);
    if exact.exists() { exact } else { folder.join(written.replace('\\', "/")) }
}

/// Whether the name of the file ends in one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}
