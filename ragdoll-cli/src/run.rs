//! `ragdoll run`: simulates a scene, and writes what was asked for.

use crate::args::{FigureOptions, RunOptions};
use crate::character::{Character, kind, top};
use crate::console::{print, printable, report};
use crate::files::has_extension;
use crate::frame::Frame;
use crate::output::{self, Output, fill};
use crate::picture::{self, Film};
use crate::scene::{ModelName, Scene};
use crate::simulate::Simulation;
use crate::stage::Stage;
use crate::summary::Summary;
use crate::{export, limits, trace};
use anyhow::{Context, Result, ensure};
use ragdoll_core::{BodyKind, RagdollSet};
use std::path::Path;

/// Pictures never need more frames a second than this.
const PICTURE_FPS: f64 = 120.0;
/// Extensions that mark a file as a model. Unsupported formats are included, so that the error can
/// say how to convert them.
const MODELS: [&str; 8] = ["glb", "gltf", "vrm", "fbx", "obj", "dae", "blend", "usdz"];

pub fn run(input: &Path, options: &RunOptions, figure: FigureOptions) -> Result<()> {
    let model = ModelName::from_argument(input);
    let scene = if has_extension(input, &MODELS) || !matches!(model, ModelName::File(_)) {
        let figure = figure.figure(model);
        let rig = Character::load(&figure.model, &figure.rigging, false)?.rig(&figure)?;
        Scene::shove(figure, top(rig.desc()), kind(&rig) == BodyKind::Humanoid)
    } else {
        ensure!(
            figure == FigureOptions::default(),
            "{} is a scene; give a model's options as keys of its [[figure]]",
            input.display()
        );
        Scene::load(input)?
    };
    play(&scene, input, options, vec![])
}

/// Runs a scene that came from `source`. `outputs` are committed together with the run's files.
pub fn play(
    scene: &Scene,
    source: &Path,
    options: &RunOptions,
    mut outputs: Vec<Output>,
) -> Result<()> {
    let paths = [&options.trace, &options.glb, &options.gif, &options.png];
    let mut files = output::open(paths, scene.inputs().chain([source]))?;
    let [trace, glb, gif, png] = &mut files;
    let mut settings = scene.settings;
    settings.simd = options.simd.into();
    RagdollSet::new(&settings).context("--simd")?;

    let has_pictures = gif.is_some() || png.is_some();
    let records = has_pictures || glb.is_some();
    let stride = if glb.is_some() { 1 } else { (scene.fps / PICTURE_FPS).ceil() as usize };
    let stage = Stage::new(scene, has_pictures)?;
    stage.warn();
    if records {
        check_size(&stage, options, stride).with_context(|| source.display().to_string())?;
    }
    let threads = options.threads.map(usize::from);
    let mut simulation = Simulation::new(&stage, settings, threads.unwrap_or(1))?;

    let (mut summary, mut recording) = (Summary::default(), Vec::<Frame>::new());
    fill(trace, |out| trace::write_header(out, &stage))?;
    let mut frames_left = scene.frame_count();
    simulation.run(records, |frame| {
        summary.add(&frame);
        fill(trace, |out| trace::write_frame(out, &frame))?;
        frames_left -= 1;
        if records && (recording.is_empty() || frames_left.is_multiple_of(stride)) {
            recording.push(frame);
        }
        Ok(())
    })?;

    fill(glb, |out| export::write_glb(out, &stage, &recording))?;
    if has_pictures {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
        let film = Film::new(&stage, &recording, threads.unwrap_or_else(cores))?;
        fill(png, |out| picture::write_sheet(out, &film))?;
        fill(gif, |out| picture::write_gif(out, &film))?;
    }
    outputs.extend(files.into_iter().flatten());
    let written: String = outputs.iter().map(|o| format!("wrote {}\n", o.path.display())).collect();
    output::commit(outputs)?;
    if options.time {
        let (simd, spent) = simulation.cost();
        report(format_args!(
            "stepping took {spent:.1?} with {}",
            format!("{simd:?}").to_lowercase()
        ));
    }
    print(&printable(&(summary.text(&stage) + &written)))
}

fn check_size(stage: &Stage, options: &RunOptions, stride: usize) -> Result<()> {
    let per_frame = stage.actors.iter().map(|a| {
        (a.rig.part_count() + a.character.skeleton.bones.len()) * (1 + a.bindings.severs.len())
    });
    let sides = 1 + usize::from(stage.scene.network.is_some());
    let matrices =
        (sides * per_frame.sum::<usize>()).saturating_mul(stage.scene.frame_count() / stride);
    let most = limits::RECORDED_MATRICES;
    ensure!(
        matrices <= most,
        "a picture or a GLB of it needs {matrices} matrices, and the most is {most}; lower `seconds` \
         or `fps`, or use fewer figures"
    );
    let most = limits::GIF_SECONDS;
    ensure!(
        options.gif.is_none() || stage.scene.seconds <= most,
        "a GIF lasts at most {most} s; lower `seconds`, or use --png"
    );
    let figures = stage.actors.iter().flat_map(|actor| &actor.character.meshes);
    let meshes = figures.chain(stage.props.iter().flat_map(|prop| &prop.solid.meshes));
    let (triangles, most) =
        (meshes.map(|m| m.triangles.len()).sum::<usize>(), limits::DRAWN_TRIANGLES);
    ensure!(
        triangles <= most || (options.gif.is_none() && options.png.is_none()),
        "a picture of it has {triangles} triangles, and the most is {most}; use fewer figures"
    );
    Ok(())
}
