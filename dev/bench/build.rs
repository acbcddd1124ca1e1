//! Compiles Box3D as a game would ship it. `boxddd-sys`'s own build keeps its assertions and has no
//! switch for AVX2, and flags in a Cargo config would be lost when run from another folder.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=Cargo.lock");
    let root = sys_crate()?.join("third-party/box3d");
    let mut files = vec![];
    for entry in fs::read_dir(root.join("src"))? {
        files.extend(Some(entry?.path()).filter(|path| path.extension() == Some("c".as_ref())));
    }
    files.sort();
    let mut build = cc::Build::new();
    build.files(files).include(root.join("include")).std("gnu17").warnings(false);
    build.define("NDEBUG", None).flag_if_supported("-ffp-contract=off");
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        build.flag_if_supported("-mavx2").flag_if_supported("/arch:AVX2");
    }
    Ok(build.try_compile("box3d")?)
}

fn sys_crate() -> Result<PathBuf, Box<dyn Error>> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--filter-platform", &env::var("TARGET")?])
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "boxddd-sys");
    let folder = package.and_then(|package| Path::new(package["manifest_path"].as_str()?).parent());
    Ok(folder.ok_or("`cargo metadata` does not list boxddd-sys")?.into())
}
