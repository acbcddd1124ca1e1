//! Builds the workers, under this crate's `target` folder.

use super::Worker;
use anyhow::{Context, Result, ensure};
use ragdoll_testkit::workload::Cone;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

const JOLT_PACKAGE: &str = "jolt-physics=5.5.0";
/// Those that conda-forge's library was compiled with. Its headers must see the same.
const JOLT_FLAGS: &str = "-std=c++17 -O3 -pthread -ffp-contract=off -fno-rtti -fno-exceptions \
    -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_OBJECT_STREAM \
    -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_USE_AVX2 -DJPH_USE_AVX -DJPH_USE_SSE4_1 \
    -DJPH_USE_SSE4_2 -DJPH_USE_LZCNT -DJPH_USE_TZCNT -DJPH_USE_F16C";

pub fn rapier() -> Result<Worker> {
    let (target, optimised) = (here("target/rapier"), !cfg!(debug_assertions));
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--manifest-path"]).arg(here("rapier/Cargo.toml"));
    cargo.arg("--target-dir").arg(&target).args(optimised.then_some("--release"));
    if has_avx2() {
        cargo
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env("RUSTFLAGS", "-C target-feature=+avx2,+fma");
    }
    run(&mut cargo).context("Rapier did not build")?;
    let folder = target.join(if optimised { "release" } else { "debug" });
    Worker::start("rapier", Cone::PerAxis, &folder.join("ragdoll-bench-rapier"))
}

/// This library, with Jolt as its scenery.
pub fn ours_in_jolt() -> Result<Worker> {
    let mut worker = jolt()?;
    (worker.name, worker.command) = (crate::contender::OURS, "host");
    Ok(worker)
}

pub fn jolt() -> Result<Worker> {
    ensure!(cfg!(target_os = "linux") && has_avx2(), "it is set up only for Linux with AVX2");
    let (prefix, source) = (jolt_prefix()?, here("jolt/main.cpp"));
    let (library, program) = (prefix.join("lib"), here("target/jolt-worker"));
    let (adapter, ours) = (here("../../integrations/jolt"), our_library()?);
    // What the program was built from, so that it is built again only when that changes.
    let dates = [&source, &adapter.join("ragdoll_jolt.h"), &ours]
        .map(|file| fs::metadata(file)?.modified());
    let recipe = format!("{prefix:?}\n{JOLT_FLAGS}\n{dates:?}");
    let stamp = program.with_extension("recipe");
    if !program.exists() || fs::read_to_string(&stamp).ok().as_ref() != Some(&recipe) {
        fs::create_dir_all(here("target"))?;
        let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
        compiler.args(JOLT_FLAGS.split_whitespace()).arg(source).arg("-o").arg(&program);
        compiler.arg("-isystem").arg(prefix.join("include")).arg("-L").arg(&library);
        compiler.arg("-I").arg(adapter).arg("-I").arg(here("../../include")).arg(ours);
        compiler.args(["-ldl", "-lJolt", "-Xlinker", "-rpath", "-Xlinker"]).arg(&library);
        run(&mut compiler).context("it needs a C++ compiler")?;
        fs::write(stamp, recipe)?;
    }
    Worker::start("jolt", Cone::Oval, &program)
}

/// The static library that Cargo has built beside this program.
fn our_library() -> Result<PathBuf> {
    let program = env::current_exe()?;
    let places = ["libragdoll.a", "deps/libragdoll.a"].map(|name| program.with_file_name(name));
    places.into_iter().find(|path| path.exists()).context("libragdoll.a has not been built")
}

/// Where Jolt is installed. Unless `JOLT_PREFIX` names a place, micromamba is asked to fetch it.
fn jolt_prefix() -> Result<PathBuf> {
    let named = env::var_os("JOLT_PREFIX").map(std::path::absolute).transpose()?;
    let prefix = named.clone().unwrap_or(here("target/jolt"));
    let installed = || prefix.join("lib/libJolt.so").exists();
    if named.is_none() && !installed() {
        let mut install = Command::new("micromamba");
        install.args(["create", "-q", "-y", "-c", "conda-forge", JOLT_PACKAGE, "-p"]).arg(&prefix);
        if let Err(error) = run(&mut install) {
            eprintln!("{error:#}");
        }
    }
    ensure!(
        installed(),
        "it is not installed. Get micromamba, and run `micromamba create -p {} -c conda-forge \
         {JOLT_PACKAGE}`, or set JOLT_PREFIX to a conda environment that has that package",
        prefix.display()
    );
    Ok(prefix)
}

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Standard output is kept for results.
fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.stdin(Stdio::null()).stdout(io::stderr()).status();
    ensure!(status.with_context(|| format!("cannot run `{name}`"))?.success(), "`{name}` failed");
    Ok(())
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
