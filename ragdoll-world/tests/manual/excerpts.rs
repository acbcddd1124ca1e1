//! Every sample in the manual is an excerpt of a program that is compiled and run.

use std::fs;
use std::path::{Path, PathBuf};

const PAGES: &[&str] = &[".", "docs", "playground", "playground/binding", "dev/bench"];

/// Each language of a sample, the ending of its files, and the folders of those that CI builds.
const PROGRAMS: &[(&str, &str, &[&str])] = &[
    (
        "rust",
        "rs",
        &["ragdoll-world/tests/manual", "packaging/users", "integrations/rapier/examples"],
    ),
    ("c", "c", &["examples-c"]),
    ("cpp", "cpp", &["examples-c", "integrations/jolt/tests"]),
    ("cmake", "txt", &["packaging/users"]),
    ("gdscript", "gd", &["integrations/godot/tests"]),
    ("ts", "ts", &["playground/binding"]),
];

/// Commands and data. The scenes and the rig file among them are run by their own tests.
const NOT_COMPILED: &[&str] = &["sh", "toml", "text", "json"];

fn files(folders: &[&str], ending: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = folders.iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|own| own == ending));
    wanted.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Without comments, white space, or the commas that a formatter adds before a closing bracket.
fn bare(code: &str, language: &str) -> String {
    let comment = if ["cmake", "gdscript"].contains(&language) { "#" } else { "//" };
    let lines = code.lines().map(|line| line.split(comment).next().unwrap());
    let code: String = lines.flat_map(str::split_whitespace).collect();
    code.replace(",)", ")").replace(",]", "]").replace(",}", "}")
}

#[test]
fn every_sample_is_in_a_program() {
    let mut checked = 0;
    for (page, text) in files(PAGES, "md") {
        for sample in text.split("\n```").skip(1).step_by(2) {
            let (language, code) = sample.split_once('\n').unwrap();
            let Some((_, ending, folders)) = PROGRAMS.iter().find(|it| it.0 == language) else {
                assert!(NOT_COMPILED.contains(&language), "{page:?} has a sample in `{language}`");
                continue;
            };
            let has_it = |(_, program): &(_, String)| {
                bare(program, language).contains(&bare(code, language))
            };
            assert!(
                files(folders, ending).iter().any(has_it),
                "{page:?}: add this to {folders:?}:\n{code}"
            );
            checked += 1;
        }
    }
    assert!(checked > 30, "only {checked} samples were found");
}
