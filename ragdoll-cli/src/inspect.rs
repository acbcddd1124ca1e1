//! `ragdoll inspect`: the rig that fits a model.

use crate::args::{FigureOptions, InspectOptions};
use crate::character::kind;
use crate::console::{print, printable};
use crate::frame::{Frame, Snapshot};
use crate::output::{self, fill};
use crate::scene::{ModelName, Scene};
use crate::stage::{Actor, Stage};
use crate::{picture, trace};
use anyhow::Result;
use ragdoll_core::{AngleRange, JointDesc, JointKind, PartDesc, RagdollSet, Rig, Shape, Show};
use serde::Serialize;
use serde_json::{Map, Value};
use std::io::Write;
use std::path::Path;

#[derive(Serialize)]
struct Report<'a> {
    model: &'a str,
    kind: &'static str,
    /// In kilograms.
    mass: f32,
    bones: usize,
    roles: Map<String, Value>,
    parts: Vec<trace::Part<'a>>,
    joints: Vec<Joint<'a>>,
    /// The kind of each dangle, by the name of its bone.
    dangles: Map<String, Value>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    parent: usize,
    child: usize,
    kind: &'static str,
    /// Each angle's minimum and maximum, in degrees.
    limits: Map<String, Value>,
}

pub fn inspect(model: &Path, options: &InspectOptions, figure: FigureOptions) -> Result<()> {
    let scene = Scene::of(figure.figure(ModelName::from_argument(model)), 0.0);
    let mut files = output::open([&options.save, &options.png], scene.inputs())?;
    let [save, png] = &mut files;
    let stage = Stage::new(&scene, png.is_some())?;
    let Actor { character, rig, .. } = &stage.actors[0];
    fill(save, |out| Ok(out.write_all(character.rig_text(rig).as_bytes())?))?;
    fill(png, |out| draw(out, &stage))?;
    output::commit(files.into_iter().flatten().collect())?;

    let (desc, fit) = (rig.desc(), rig.desc().skeleton.as_ref());
    let roles = fit.iter().flat_map(|fit| &fit.roles);
    let bones = &character.skeleton.bones;
    let report = Report {
        model: &character.name,
        kind: kind(rig).name(),
        mass: (desc.mass() * 1000.0).round() / 1000.0,
        bones: rig.bone_count(),
        roles: roles
            .map(|role| (role.name.clone(), bones[role.bone].name.as_str().into()))
            .collect(),
        parts: trace::parts(rig),
        joints: desc.joints.iter().map(joint).collect(),
        dangles: fit
            .iter()
            .flat_map(|fit| &fit.dangles)
            .map(|it| (bones[it.bones[0]].name.clone(), it.kind.name().into()))
            .collect(),
        warnings: fit.map_or(&[], |fit| &fit.warnings),
    };
    if options.json {
        print(&(serde_json::to_string_pretty(&report)? + "\n"))
    } else {
        print(&printable(&text(&report, rig)))
    }
}

fn draw(out: &mut impl Write, stage: &Stage) -> Result<()> {
    let (actor, mut ragdolls, mut lines) = (&stage.actors[0], RagdollSet::default(), vec![]);
    let body = ragdolls.create(&actor.rig)?;
    ragdolls.seed(body, &actor.seed())?;
    ragdolls.debug_lines(body, Show::default(), &mut |line| lines.push(line))?;
    let figures = vec![Snapshot::read(&ragdolls, body, true)?];
    picture::write_diagram(out, stage, &Frame { time: 0.0, figures, events: vec![] }, &lines)
}

fn joint(joint: &JointDesc) -> Joint<'_> {
    let (kind, ranges) = match joint.kind {
        JointKind::Ball { swing_x, swing_z, twist } => {
            ("ball", vec![("swing_x", swing_x), ("swing_z", swing_z), ("twist", twist)])
        }
        JointKind::Hinge { bend } => ("hinge", vec![("bend", bend)]),
        _ => ("other", vec![]),
    };
    let degrees = |angle: f32| (f64::from(angle).to_degrees() * 100.0).round() / 100.0;
    let limit = |(name, range): (&str, AngleRange)| {
        (name.into(), [range.min, range.max].map(degrees).into())
    };
    let limits = ranges.into_iter().filter(|_| joint.limited).map(limit).collect();
    Joint { name: &joint.name, parent: joint.parent, child: joint.child, kind, limits }
}

fn text(report: &Report, rig: &Rig) -> String {
    let Report { model, kind, mass, bones, .. } = report;
    let parts = &rig.desc().parts;
    let roles = report
        .roles
        .iter()
        .map(|(role, bone)| format!("{role:<14}{}", bone.as_str().unwrap_or("")));
    let joints = report.joints.iter().map(|Joint { name, kind, limits, .. }| {
        let limits = limits.iter().map(|(name, range)| {
            let [min, max] = [0, 1].map(|end| range[end].as_f64().unwrap_or_default());
            format!("{name} {min} to {max}")
        });
        format!("{name:<14}{kind:<7}{}", limits.collect::<Vec<_>>().join(", "))
    });
    let mut text = format!("{model}: {kind}, {mass} kg, {} parts, {bones} bones\n", parts.len());
    for (heading, lines) in [
        ("Roles", roles.collect()),
        ("Parts, in kilograms and metres", parts.iter().map(part_line).collect()),
        ("Joints, in degrees", joints.collect()),
        (
            "Dangles",
            report
                .dangles
                .iter()
                .map(|(bone, kind)| format!("{:<14}{bone}", kind.as_str().unwrap_or("")))
                .collect(),
        ),
        ("Warnings", report.warnings.to_vec()),
    ] {
        if !lines.is_empty() {
            text += &format!("\n{heading}\n  {}\n", lines.join("\n  "));
        }
    }
    text
}

fn part_line(part: &PartDesc) -> String {
    let shapes = part.shapes.iter().map(|shape| match *shape {
        Shape::Capsule { from, to, radius } => {
            format!("capsule {:.3} long, radius {radius:.3}", from.distance(to))
        }
        Shape::Box { size, .. } => format!("box {size:.3}"),
        _ => "another shape".into(),
    });
    format!("{:<13} {:>6.2}  {}", part.name, part.mass, shapes.collect::<Vec<_>>().join("; "))
}
