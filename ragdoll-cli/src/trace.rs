//! The trace: JSON Lines, a header and then a line for each frame.

use crate::frame::{Frame, Snapshot, event_name};
use crate::stage::Stage;
use anyhow::Result;
use glam::{EulerRot, Vec3};
use ragdoll_core::{Event, EventKind, Rig, Shape};
use serde::Serialize;
use std::io::Write;

#[derive(Serialize)]
pub struct Part<'a> {
    name: &'a str,
    parent: Option<usize>,
    mass: f32,
    centre: [f32; 3],
    shapes: Vec<Solid>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Solid {
    Capsule { from: [f32; 3], to: [f32; 3], radius: f32 },
    Box { r#box: [f32; 3], position: [f32; 3], rotation: [f32; 3] },
}

#[derive(Serialize)]
struct Header<'a> {
    figures: Vec<Parts<'a>>,
}

#[derive(Serialize)]
struct Parts<'a> {
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
struct Line {
    time: f64,
    figures: Vec<Pose>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<Happening>,
}

#[derive(Serialize)]
struct Happening {
    figure: usize,
    kind: &'static str,
    #[serde(flatten)]
    impact: Option<Impact>,
}

#[derive(Serialize)]
struct Impact {
    part: usize,
    point: [f64; 3],
    normal: [f32; 3],
    speed: f32,
    scenery: Option<u64>,
}

#[derive(Serialize)]
struct Pose {
    state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    get_up: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stance: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<[f32; 3]>,
    parts: Vec<[Number; 16]>,
    #[serde(flatten)]
    remote: Option<Remote>,
}

#[derive(Serialize)]
struct Remote {
    sent: usize,
    replica: Option<Vec<[Number; 16]>>,
}

/// Only translations are written in double precision, which halves the file.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Single(f32),
    Double(f64),
}

pub fn parts(rig: &Rig) -> Vec<Part<'_>> {
    let parts = rig.desc().parts.iter().enumerate().map(|(index, part)| Part {
        name: &part.name,
        parent: rig.parent(index),
        mass: part.mass,
        centre: rig.centre_of_mass(index).unwrap_or(Vec3::ZERO).into(),
        shapes: part.shapes.iter().filter_map(solid).collect(),
    });
    parts.collect()
}

fn solid(shape: &Shape) -> Option<Solid> {
    match *shape {
        Shape::Capsule { from, to, radius } => {
            Some(Solid::Capsule { from: from.into(), to: to.into(), radius })
        }
        Shape::Box { size, position, rotation } => {
            let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
            let rotation = [x, y, z].map(|angle| angle.to_degrees() as f32);
            Some(Solid::Box { r#box: size.into(), position: position.into(), rotation })
        }
        _ => None,
    }
}

pub fn write_header(out: &mut impl Write, stage: &Stage) -> Result<()> {
    let figures = stage.actors.iter().map(|actor| Parts { parts: parts(&actor.rig) });
    write_line(out, &Header { figures: figures.collect() })
}

pub fn write_frame(out: &mut impl Write, frame: &Frame) -> Result<()> {
    let figures = frame.figures.iter().map(pose).collect();
    let events = frame.events.iter().map(happening).collect();
    write_line(out, &Line { time: frame.time, figures, events })
}

fn happening(&(figure, event): &(usize, Event)) -> Happening {
    let impact = (event.kind == EventKind::Impact).then(|| Impact {
        part: event.part,
        point: event.point.into(),
        normal: event.normal.into(),
        speed: event.speed,
        scenery: event.user_id.checked_sub(1),
    });
    Happening { figure, kind: event_name(event.kind), impact }
}

fn pose(figure: &Snapshot) -> Pose {
    let remote = figure.remote.as_ref();
    let remote = remote.map(|it| Remote { sent: it.sent, replica: figure.replica().map(matrices) });
    Pose {
        state: figure.state_name(),
        get_up: figure.get_up,
        stance: figure.stance_name(),
        help: figure.footing.map(|it| it.help.to_array()),
        parts: matrices(figure),
        remote,
    }
}

fn matrices(figure: &Snapshot) -> Vec<[Number; 16]> {
    let parts = figure.parts.iter().map(|matrix| {
        let cells = matrix.to_cols_array();
        std::array::from_fn(|i| match i {
            12..15 => Number::Double(figure.origin[i - 12] + f64::from(cells[i])),
            _ => Number::Single(cells[i]),
        })
    });
    parts.collect()
}

fn write_line(out: &mut impl Write, line: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    Ok(out.write_all(b"\n")?)
}
