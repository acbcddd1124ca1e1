//! Checks the keys that make things move: paths, follow targets and viewers.

use super::Viewer;
use super::file::{FollowKeys, Key, PathKeys, Vector, ViewerKeys};
use super::track::{INSTANT, Track, Waypoint};
use super::values::Reader;
use crate::limits;
use anyhow::{Result, ensure};
use glam::DVec3;
use ragdoll_core::limits::{MAX_COORDINATE, MAX_SPEED, MAX_SPIN};
use toml::Spanned;

impl Reader<'_> {
    /// The track that starts at a table's `position` and `rotation`, and follows its `path`.
    pub fn track(
        &self,
        position: &Vector,
        rotation: &Vector,
        path: &[Spanned<PathKeys>],
    ) -> Result<Track> {
        let mut keys = vec![self.waypoint(Waypoint::default(), &None, position, rotation)?];
        for key in path {
            let (PathKeys { at, position, rotation }, from) = (key.get_ref(), keys[keys.len() - 1]);
            let to = self.waypoint(from, at, position, rotation)?;
            let time = to.at - from.at;
            let speed = from.position.distance(to.position) / time;
            let spin = from.turn_to(&to).1 / time;
            ensure!(
                time <= INSTANT || (speed <= MAX_SPEED.into() && spin <= MAX_SPIN.into()),
                "{}: `path` goes to this key at {speed:.0} m/s and {spin:.0} rad/s; the most is \
                 {MAX_SPEED} and {MAX_SPIN}. To jump, give two keys the same `at`",
                self.place(key.span())
            );
            keys.push(to);
        }
        Ok(Track(keys))
    }

    pub fn follow(&self, start: DVec3, path: &[FollowKeys]) -> Result<Track> {
        let mut keys = vec![Waypoint { position: start, ..Waypoint::default() }];
        for FollowKeys { at, position } in path {
            keys.push(self.waypoint(keys[keys.len() - 1], at, position, &None)?);
        }
        Ok(Track(keys))
    }

    pub fn viewer(&self, keys: &ViewerKeys) -> Result<Viewer> {
        let degrees = self.number("field_of_view", &keys.field_of_view, 1.0..=360.0)?;
        Ok(Viewer {
            track: self.track(&keys.position, &keys.rotation, &keys.path)?,
            half_angle: (0.5 * degrees.unwrap_or(360.0)).to_radians() as f32,
        })
    }

    /// Omitted values are taken from `previous`.
    fn waypoint(
        &self,
        previous: Waypoint,
        at: &Key<f64>,
        position: &Vector,
        rotation: &Vector,
    ) -> Result<Waypoint> {
        let time = self.number("at", at, limits::SECONDS)?.unwrap_or(previous.at);
        ensure!(
            time >= previous.at,
            "{}: `at` is {time}, and the key before is at {}; give a path's keys in order of time",
            self.place(at.as_ref().map_or(0..0, Spanned::span)),
            previous.at
        );
        Ok(Waypoint {
            at: time,
            position: self
                .vector("position", position, MAX_COORDINATE)?
                .unwrap_or(previous.position),
            rotation: self.rotation(rotation)?.unwrap_or(previous.rotation),
        })
    }
}
