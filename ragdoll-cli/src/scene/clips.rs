//! Checks the keys that lead from animation into a fall, and back.

use super::file::{FigureKeys, Key};
use super::values::Reader;
use super::{ClipName, GetUp};
use crate::limits::SECONDS;
use anyhow::{Result, bail, ensure};

/// The default blend time, in seconds, from the fallen pose to the clip's first pose. A shorter
/// blend whips round an arm that has far to go.
const BLEND: f64 = 1.0;

impl Reader<'_> {
    /// The clip to go limp from, and the time in it.
    pub fn start(&self, keys: &FigureKeys) -> Result<Option<(ClipName, f64)>> {
        let time = self.number("clip_time", &keys.clip_time, SECONDS)?.unwrap_or(0.0);
        if let (None, Some(key), true) = (&keys.clip, &keys.clip_time, time > 0.0) {
            bail!("{}: `clip_time` needs a `clip`; name one", self.place(key.span()));
        }
        Ok(self.clip(&keys.clip).map(|clip| (clip, time)))
    }

    /// `everyone` is the scene's `get_up_at`, which is the default for each figure.
    pub fn get_up(&self, keys: &FigureKeys, everyone: Option<f64>) -> Result<GetUp> {
        let at = self.number("get_up_at", &keys.get_up_at, SECONDS)?.or(everyone);
        let [face_up, face_down] =
            [&keys.get_up_clip, &keys.get_up_clip_face_down].map(|key| self.clip(key));
        let either = face_up.or(face_down.clone());
        if let Some(ClipName { place, .. }) = &either {
            ensure!(at.is_some(), "{place}: a clip to get up by needs a time; add `get_up_at`");
        }
        let blend = self.number("get_up_blend", &keys.get_up_blend, SECONDS)?.unwrap_or(BLEND);
        Ok(GetUp { at, clips: [either.clone(), face_down.or(either)], blend })
    }

    fn clip(&self, key: &Key<String>) -> Option<ClipName> {
        key.as_ref()
            .map(|key| ClipName { place: self.place(key.span()), name: key.get_ref().clone() })
    }
}
