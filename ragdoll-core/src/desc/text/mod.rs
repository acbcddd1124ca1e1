//! The rig file: a desc as text that people can read and edit, one record a line.

mod read;
mod record;
mod words;
mod write;

use super::RagdollDesc;
use crate::error::{Result, ensure};
use crate::limits::MAX_RIG_TEXT;

impl RagdollDesc {
    /// The whole desc as a rig file, with angles in degrees. [`RagdollDesc::from_text`] gives back
    /// a valid desc to the bit.
    pub fn to_text(&self) -> String {
        write::File(self).to_string()
    }

    /// Reads a rig file. An error names the line and the field. As with any desc,
    /// [`Rig::new`](crate::Rig::new) is what checks that the figure makes sense.
    pub fn from_text(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_RIG_TEXT,
            TooLarge,
            "the rig file has {} bytes; the limit is {MAX_RIG_TEXT}",
            text.len()
        );
        read::desc(text.strip_prefix('\u{feff}').unwrap_or(text))
    }
}
