//! `ragdoll run`: simulates a scene, and writes what was asked for.

use crate::args::RunOptions;
use crate::character::{Character, top};
use crate::console::{print, printable, report};
use crate::files::has_extension;
use crate::output::{self, Output};
use crate::picture::{self, Film};
use crate::scene::{ModelName, Scene};
use crate::simulate::{Frame, Simulation};
use crate::stage::Stage;
use crate::summary::Summary;
use crate::{export, limits, trace};
use anyhow::{Context, Result, ensure};
use ragdoll_core::{BodyKind, Ragdolls};
use std::path::{Path, PathBuf};

/// Pictures never need more frames a second than this.
const PICTURE_FPS: f64 = 120.0;
/// Files with these endings are taken for models, if only to say how to convert them.
const MODELS: [&str; 8] = ["glb", "gltf", "vrm", "fbx", "obj", "dae", "blend", "usdz"];

pub fn run(input: &Path, options: &RunOptions) -> Result<()> {
    let model = ModelName::from_argument(input);
    let is_model = has_extension(input, &MODELS) || !matches!(model, ModelName::File(_));
    let scene = if is_model { shove(model)? } else { Scene::load(input)? };
    play(&scene, input, options, vec![])
}

fn shove(model: ModelName) -> Result<Scene> {
    let character = Character::load(&model, false)?;
    let rig = character.rig(1.0, None)?;
    let is_biped = character.kind(&rig) == BodyKind::Humanoid;
    Ok(Scene::shove(model, top(rig.desc()), is_biped))
}

/// `source` is where the scene came from. `outputs` are committed together with the run's own.
pub fn play(
    scene: &Scene,
    source: &Path,
    options: &RunOptions,
    mut outputs: Vec<Output>,
) -> Result<()> {
    let open = |path: &Option<PathBuf>| path.as_deref().map(Output::new).transpose();
    let mut files =
        [open(&options.trace)?, open(&options.glb)?, open(&options.gif)?, open(&options.png)?];
    check_targets(&files, scene.inputs().chain([source]))?;
    let [trace, glb, gif, png] = &mut files;
    let mut settings = scene.settings;
    settings.simd = options.simd.into();
    Ragdolls::new(&settings).context("--simd")?;

    let has_pictures = gif.is_some() || png.is_some();
    let records = has_pictures || glb.is_some();
    let stride = if glb.is_some() { 1 } else { (scene.fps / PICTURE_FPS).ceil() as usize };
    let stage = Stage::new(scene, has_pictures)?;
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

fn fill(
    output: &mut Option<Output>,
    write: impl FnOnce(&mut std::io::BufWriter<std::fs::File>) -> Result<()>,
) -> Result<()> {
    output.as_mut().map_or(Ok(()), |output| output.fill(write))
}

fn check_targets<'a>(
    files: &[Option<Output>],
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<()> {
    let mut taken: Vec<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    for output in files.iter().flatten().filter(|output| !output::is_stream(&output.target)) {
        ensure!(
            !taken.contains(&output.target),
            "{} is already an input or an output of this run; give another name",
            output.path.display()
        );
        taken.push(output.target.clone());
    }
    Ok(())
}

fn check_size(stage: &Stage, options: &RunOptions, stride: usize) -> Result<()> {
    let per_frame =
        stage.actors.iter().map(|a| a.rig.part_count() + a.character.skeleton.bones.len());
    let matrices = per_frame.sum::<usize>().saturating_mul(stage.scene.frame_count() / stride);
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
