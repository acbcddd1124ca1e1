//! Files that appear whole or not at all.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file being written. The data stays in an unnamed temporary file until [`commit`], so a run
/// that fails or is killed leaves nothing behind.
pub struct Output {
    /// The path as the user gave it.
    pub path: PathBuf,
    /// The path with symbolic links resolved.
    pub target: PathBuf,
    pub writer: BufWriter<File>,
}

impl Output {
    /// Fails now if the file could not be written later.
    pub fn new(path: &Path) -> Result<Self> {
        let open = || {
            ensure!(!path.is_dir(), "it is a folder; give the name of a file");
            if is_stream(path) {
                return Ok((path.to_owned(), tempfile::tempfile()?));
            }
            let name = path.file_name().context("give the name of a file")?;
            let folder = folder(path).canonicalize().context("its folder does not exist")?;
            let target = path.canonicalize().unwrap_or(folder.join(name));
            let file = tempfile::tempfile_in(self::folder(&target))?;
            Ok((target, file))
        };
        let (target, file) = open().with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), target, writer: BufWriter::new(file) })
    }

    /// Calls `write` to append to the file, and adds the path to any error.
    pub fn fill(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        write(&mut self.writer).with_context(|| cannot_write(&self.path))
    }

    /// Copies the bytes to a file beside the target, or straight into a pipe or device.
    fn stage(&mut self) -> Result<Option<NamedTempFile>> {
        self.writer.rewind()?;
        if is_stream(&self.target) {
            io::copy(self.writer.get_mut(), &mut File::options().append(true).open(&self.target)?)?;
            return Ok(None);
        }
        // `create_new` gives the user's usual permissions, which a temporary file would not have.
        let mut staged =
            tempfile::Builder::new().make_in(folder(&self.target), |p| File::create_new(p))?;
        io::copy(self.writer.get_mut(), staged.as_file_mut())?;
        Ok(Some(staged))
    }
}

/// Opens an output for each path that was given. No file may be one of the `inputs`, or be given
/// twice.
pub fn open<'a, const N: usize>(
    paths: [&Option<PathBuf>; N],
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<[Option<Output>; N]> {
    let mut taken: Vec<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    let mut outputs = [const { None }; N];
    for (slot, path) in outputs.iter_mut().zip(paths) {
        let Some(path) = path else { continue };
        let output = Output::new(path)?;
        ensure!(
            is_stream(&output.target) || !taken.contains(&output.target),
            "{} is already an input or an output of this run; give another name",
            path.display()
        );
        taken.push(output.target.clone());
        *slot = Some(output);
    }
    Ok(outputs)
}

/// Fills the output, if it was asked for.
pub fn fill(
    output: &mut Option<Output>,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    output.as_mut().map_or(Ok(()), |output| output.fill(write))
}

/// Moves every output to its target path, once all of them are safely written.
pub fn commit(mut outputs: Vec<Output>) -> Result<()> {
    let mut staged = vec![];
    for output in &mut outputs {
        staged.push(output.stage().with_context(|| cannot_write(&output.path))?);
    }
    for (file, output) in staged.into_iter().zip(&outputs) {
        if let Some(file) = file {
            file.persist(&output.target).with_context(|| cannot_write(&output.path))?;
        }
    }
    Ok(())
}

/// Whether the path is a pipe or a device, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
