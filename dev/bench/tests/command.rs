//! The program, as a script would use it.

use serde_json::Value;
use std::process::{Command, Output};

fn bench(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ragdoll-bench"));
    command.args(arguments.split(' ')).env("JOLT_PREFIX", env!("CARGO_TARGET_TMPDIR"));
    command.output().unwrap()
}

#[test]
fn json_is_all_that_is_printed_and_a_missing_jolt_is_skipped_with_advice() {
    let output = bench("--json --only flat:1 --runs 1 --engines ragdoll,box3d,jolt");
    let records: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(records.iter().map(|it| &it["engine"]).collect::<Vec<_>>(), ["ragdoll", "box3d"]);
    for record in records {
        assert!(record["scene"] == "flat" && record["figures"] == 1, "{record}");
        assert!(record["us_per_figure_step"].as_f64().unwrap() > 0.0);
    }
    assert!(String::from_utf8_lossy(&output.stderr).contains("Jolt is skipped"));
}

#[test]
fn an_unknown_scene_is_refused_with_the_names_that_there_are() {
    let output = bench("--only flat:3");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("flat:256"));
}
