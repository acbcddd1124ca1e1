//! A model's animations, as poses of its bones.

use super::Container;
use super::accessor::floats;
use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec4, Vec4};
use ragdoll_core::Transform;
use serde_json::Value;

/// A clip with no channels holds the rest pose.
pub struct Clip {
    rest: Vec<Transform>,
    channels: Vec<Channel>,
}

struct Channel {
    bone: usize,
    property: Property,
    curve: Curve,
    /// In seconds, and in order.
    times: Vec<f64>,
    /// One value for each time; for a cubic spline, the in-tangent, the value and the out-tangent.
    values: Vec<DVec4>,
}

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Step,
    Linear,
    Cubic,
}

impl Clip {
    pub fn still(rest: Vec<Transform>) -> Self {
        Self { rest, channels: vec![] }
    }

    /// Adds the animation of this name. Bone N is the node `nodes[N]`.
    pub fn read(mut self, file: &Container, name: &str, nodes: &[usize]) -> Result<Self> {
        let animation = find(&file.json["animations"], name)?;
        let accessors: Vec<_> = file.document.accessors().collect();
        let mut bone_of = vec![None; file.document.nodes().len()];
        nodes.iter().enumerate().for_each(|(bone, &node)| bone_of[node] = Some(bone));
        let mut seen = vec![[false; 3]; nodes.len()];
        for (number, channel) in list(&animation["channels"]).iter().enumerate() {
            let property = match channel["target"]["path"].as_str() {
                Some("translation") => Property::Translation,
                Some("rotation") => Property::Rotation,
                Some("scale") => Property::Scale,
                _ => continue,
            };
            let Some(&Some(bone)) = pick(&bone_of, &channel["target"]["node"]) else { continue };
            if std::mem::replace(&mut seen[bone][property as usize], true) {
                continue;
            }
            let sampler = pick(list(&animation["samplers"]), &channel["sampler"]);
            let read = sampler
                .context("it has no sampler")
                .and_then(|sampler| Channel::read(file, &accessors, sampler, bone, property));
            self.channels.push(read.with_context(|| format!("channel {number} of \"{name}\""))?);
        }
        Ok(self)
    }

    /// The time of the last key, in seconds.
    pub fn end(&self) -> f64 {
        self.channels
            .iter()
            .map(|channel| channel.times[channel.times.len() - 1])
            .fold(0.0, f64::max)
    }

    /// Every bone's local transform. `time` is clamped to each channel's keys.
    pub fn pose(&self, time: f64) -> Vec<Transform> {
        self.assemble(|channel| channel.at(time))
    }

    /// The pose `gap` seconds before `time`, for finding velocities. A step channel has no
    /// velocity. Before the clip's start, the other channels are extrapolated backward.
    pub fn pose_before(&self, time: f64, gap: f64) -> Vec<Transform> {
        let start = self.channels.iter().map(|channel| channel.times[0]).fold(f64::MAX, f64::min);
        self.assemble(|channel| {
            if channel.curve == Curve::Step {
                return channel.at(time);
            } else if time - gap >= start {
                return channel.at(time - gap);
            }
            let [now, next] = [0.0, gap].map(|later| channel.at(time.max(start) + later));
            let mirror = match channel.property {
                Property::Rotation => now.dot(next),
                _ => 1.0,
            };
            now * (2.0 * mirror) - next
        })
    }

    fn assemble(&self, value: impl Fn(&Channel) -> DVec4) -> Vec<Transform> {
        let mut pose = self.rest.clone();
        for channel in &self.channels {
            let (bone, value) = (&mut pose[channel.bone], value(channel));
            match channel.property {
                Property::Translation => bone.translation = value.truncate().as_vec3(),
                Property::Rotation => bone.rotation = DQuat::from_vec4(unit(value)).as_quat(),
                Property::Scale => bone.scale = value.truncate().as_vec3(),
            }
        }
        pose
    }
}

impl Channel {
    fn read(
        file: &Container,
        accessors: &[gltf::Accessor],
        sampler: &Value,
        bone: usize,
        property: Property,
    ) -> Result<Self> {
        let curve = match sampler["interpolation"].as_str() {
            None | Some("LINEAR") => Curve::Linear,
            Some("STEP") => Curve::Step,
            Some("CUBICSPLINE") => Curve::Cubic,
            Some(other) => bail!("its interpolation is {other}, not LINEAR, STEP or CUBICSPLINE"),
        };
        let accessor =
            |key| pick(accessors, &sampler[key]).with_context(|| format!("it has no `{key}`"));
        let times = floats::<1>(file, accessor("input")?)?;
        let times: Vec<f64> = times.into_iter().map(|[time]| time.into()).collect();
        ensure!(!times.is_empty() && times.is_sorted(), "its times are missing or out of order");
        let values = floats::<4>(file, accessor("output")?)?;
        let needed = times.len() * if curve == Curve::Cubic { 3 } else { 1 };
        ensure!(values.len() == needed, "it has {} values, and needs {needed}", values.len());
        let values = values.into_iter().map(|value| Vec4::from(value).as_dvec4()).collect();
        Ok(Self { bone, property, curve, times, values })
    }

    fn at(&self, time: f64) -> DVec4 {
        let value = |key| self.values[if self.curve == Curve::Cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&key| key <= f64::from(time as f32));
        if next == 0 || next == self.times.len() || self.curve == Curve::Step {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) =
            (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        match (self.curve, self.property) {
            (Curve::Cubic, _) => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let bulge = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                from + (to - from) * (t * t * (3.0 - 2.0 * t)) + bulge
            }
            (_, Property::Rotation) => slerp(unit(from), unit(to), t),
            _ => from + (to - from) * t,
        }
    }
}

/// The animation with this name, or with this name after an exporter's `Armature|`.
fn find<'a>(animations: &'a Value, name: &str) -> Result<&'a Value> {
    let names = list(animations).iter().enumerate().map(|(index, animation)| {
        let own = animation["name"].as_str().filter(|own| !own.is_empty());
        own.map_or_else(|| format!("#{index}"), String::from)
    });
    let names: Vec<String> = names.collect();
    ensure!(!names.is_empty(), "there is no clip \"{name}\"; the model has no animations");
    let exact = names.iter().position(|own| own == name);
    let found = exact.or_else(|| names.iter().position(|own| own.rsplit('|').next() == Some(name)));
    let unknown = || format!("there is no clip \"{name}\"; use one of {}", names.join(", "));
    Ok(&animations[found.with_context(unknown)?])
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn pick<'a, T>(items: &'a [T], index: &Value) -> Option<&'a T> {
    items.get(usize::try_from(index.as_u64()?).ok()?)
}

fn unit(rotation: DVec4) -> DVec4 {
    rotation.normalize_or(DVec4::W)
}

/// Spherical interpolation along the shortest arc, with the same bits in every build.
fn slerp(from: DVec4, to: DVec4, t: f64) -> DVec4 {
    let to = to * from.dot(to).signum();
    let angle = libm::acos(from.dot(to).min(1.0)).max(1e-6);
    unit(from * libm::sin(angle * (1.0 - t)) + to * libm::sin(angle * t))
}
