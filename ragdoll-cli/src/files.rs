//! Finding and reading the user's files.

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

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

/// Reads a scene or rig file: UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path, most: u64) -> Result<String> {
    let bytes = read_up_to(path, most)?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    // UTF-16 with no byte order mark can decode as UTF-8 that is full of zeros.
    ensure!(!is_malformed && !text.contains('\0'), "this is not UTF-8 text; save it as UTF-8");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Resolves a path that is `written` in the file `from`. Without an exact match, the search follows
/// Windows and macOS: backslashes separate folders, and letter case and Unicode normalisation are
/// ignored.
pub fn resolve(from: &Path, written: &str) -> PathBuf {
    let folder = from.parent().unwrap_or(Path::new(""));
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    let written = written.replace('\\', "/");
    Path::new(&written).iter().fold(folder.into(), |folder: PathBuf, name| {
        let exact = folder.join(name);
        if exact.exists() {
            exact
        } else {
            lookalike(&folder, name).map_or(exact, |own| folder.join(own))
        }
    })
}

/// The name in `folder` that matches `name` but for letter case and Unicode normalisation. `None`
/// if several match.
fn lookalike(folder: &Path, name: &OsStr) -> Option<OsString> {
    let plain = |name: &OsStr| name.to_string_lossy().to_lowercase().nfd().collect::<String>();
    let wanted = plain(name);
    let names =
        Path::new(".").join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let mut alike = names.filter(|own| plain(own) == wanted);
    alike.next().filter(|_| alike.next().is_none())
}

/// Whether the path has one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}
