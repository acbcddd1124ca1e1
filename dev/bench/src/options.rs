//! The command line.

use crate::contender::OURS;
use crate::timing::Key;
use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, Command, value_parser};
use ragdoll_core::Simd;
use std::path::PathBuf;

pub const ENGINES: [&str; 4] = [OURS, "box3d", "jolt", "rapier"];
/// What `--only` can name besides timed scenes.
const SECTIONS: [&str; 8] =
    ["quality", "settling", "wall", "yank", "worst-step", "heap", "create", "growth"];
const SIMD_NAMES: [(&str, Simd); 6] = [
    ("auto", Simd::Auto),
    ("scalar", Simd::Scalar),
    ("sse2", Simd::Sse2),
    ("avx2", Simd::Avx2),
    ("avx512", Simd::Avx512),
    ("neon", Simd::Neon),
];

pub struct Options {
    pub json: bool,
    pub runs: u32,
    pub simd: Simd,
    pub engines: Vec<String>,
    pub chart: PathBuf,
    /// Empty for everything.
    only: Vec<String>,
}

impl Options {
    /// Exits if the arguments are wrong.
    pub fn parse() -> Self {
        let option = |name, help| Arg::new(name).long(name).help(help);
        let list = |name, help| option(name, help).value_delimiter(',').action(ArgAction::Append);
        let arguments = Command::new(env!("CARGO_PKG_NAME"))
            .about(env!("CARGO_PKG_DESCRIPTION"))
            .args([
                option("json", "Print only the times, as JSON").action(ArgAction::SetTrue),
                list("only", "Scenes and sections, such as flat:256,street,quality"),
                list("engines", "The engines to run").value_parser(ENGINES).default_values(ENGINES),
                option("runs", "Timed runs of each scene; the best counts")
                    .value_parser(value_parser!(u32).range(1..=1000))
                    .default_value("3"),
                option("simd", "Ragdoll's instruction set")
                    .value_parser(SIMD_NAMES.map(|(name, _)| name))
                    .default_value("auto"),
                option("chart", "Where to write the SVG chart")
                    .value_parser(value_parser!(PathBuf))
                    .default_value(concat!(env!("CARGO_MANIFEST_DIR"), "/target/performance.svg")),
            ])
            .get_matches();
        let words = |name| arguments.get_many(name).into_iter().flatten().cloned().collect();
        let simd = arguments.get_one::<String>("simd").expect("it has a default");
        Self {
            json: arguments.get_flag("json"),
            runs: *arguments.get_one("runs").expect("it has a default"),
            simd: SIMD_NAMES.into_iter().find(|(name, _)| name == simd).expect("it is listed").1,
            engines: words("engines"),
            chart: arguments.get_one::<PathBuf>("chart").expect("it has a default").clone(),
            only: words("only"),
        }
    }

    pub fn wants(&self, section: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == section)
    }

    pub fn wants_scene(&self, (scene, figures): Key) -> bool {
        self.wants(scene) || self.wants(&format!("{scene}:{figures}"))
    }

    /// Refuses an `--only` that names nothing.
    pub fn check(&self, scenes: impl Iterator<Item = Key>) -> Result<()> {
        let scenes = scenes.map(|(scene, figures)| format!("{scene}:{figures}"));
        let known: Vec<_> = scenes.chain(SECTIONS.map(String::from)).collect();
        for name in &self.only {
            let names = |known: &String| known == name || known.split(':').next() == Some(name);
            ensure!(known.iter().any(names), "`{name}` is not one of {}", known.join(", "));
        }
        Ok(())
    }
}
