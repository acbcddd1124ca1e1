//! What a scene's keys do, seen in the trace.

use crate::support::*;
use serde_json::json;

#[test]
fn a_trace_has_a_header_and_then_every_frame_from_time_zero() {
    let trace = trace(MANNEQUIN);
    let pelvis = json!({
        "name": "pelvis", "parent": null, "mass": 14.0, "centre": trace.parts()[0]["centre"],
        "shapes": [{"from": [0.06, 0.0, 0.0], "to": [-0.06, 0.0, 0.0], "radius": 0.11}],
    });
    assert_eq!((trace.parts().len(), &trace.parts()[0]), (11, &pelvis));
    assert_near(vector(&trace.parts()[1]["centre"]), [0.0, 0.21, 0.0], 1e-6);
    assert_eq!(trace.parts()[2]["parent"], 1);
    assert_eq!(trace.frames.len(), 361);
    assert_eq!(
        [0, 30, 360].map(|frame| trace.frames[frame]["time"].as_f64().unwrap()),
        [0.0, 0.5, 6.0]
    );
    assert_eq!(trace.state(0), "active");
    assert_near(trace.joint(0, "pelvis"), [0.0, 0.97, 0.0], 1e-6);
}

#[test]
fn a_frame_shows_the_pose_at_its_own_time_at_any_frame_rate() {
    for fps in [0.05, 1.0, 25.0, 144.0] {
        let trace = trace(&format!(
            "seconds = 20\nfps = {fps}\n{WEIGHTLESS}{MANNEQUIN}velocity = [3, 0, 0]"
        ));
        for frame in [1, trace.last()] {
            let moved = trace.centre_of_mass(frame) - trace.centre_of_mass(0);
            assert_near(moved, [3.0 * frame as f64 / fps, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn a_hit_lands_at_its_own_time_between_frames() {
    let hits = "hits = [{ at = 1.5, part = 'torso', impulse = [0, 0, 35] }, { part = 'pelvis', impulse = [35, 0, 0] }]";
    let trace = trace(&format!("seconds = 2\nfps = 1\n{WEIGHTLESS}{MANNEQUIN}mass = 35\n{hits}"));
    let moved = |frame| trace.centre_of_mass(frame) - trace.centre_of_mass(0);
    assert_near(moved(1), [1.0, 0.0, 0.0], 0.02);
    assert_near(moved(2), [2.0, 0.0, 0.5], 0.03);
}

#[test]
fn rotations_turn_about_the_fixed_x_then_y_then_z() {
    let trace =
        trace(&format!("seconds = 0\n{MANNEQUIN}rotation = [90, 90, 180]\nposition = [1, 2, 3]"));
    assert_near(trace.joint(0, "pelvis"), [1.0 - 0.97, 2.0, 3.0], 1e-5);
    assert_near(trace.matrix(0, "pelvis").z_axis.truncate(), [0.0, 1.0, 0.0], 1e-5);
}

#[test]
fn positions_keep_double_precision() {
    let trace = trace(&format!("seconds = 0\n{MANNEQUIN}position = [1e8, 0, 0.001]"));
    assert_near(trace.joint(0, "thigh_l"), [1e8 + 0.09, 0.92, 0.001], 1e-6);
}

#[test]
fn height_and_scale_resize_a_figure_and_leave_its_mass() {
    for size in ["scale = 2", "height = 3.56"] {
        let trace = trace(&format!("seconds = 0\n{MANNEQUIN}{size}"));
        assert_near(trace.joint(0, "head"), [0.0, 3.02, 0.0], 1e-4);
        assert!((trace.mass() - 70.0).abs() < 1e-3);
    }
}

#[test]
fn a_figure_settles_on_each_kind_of_scenery_and_falls_without_any() {
    let ends = |scenery: &str| {
        let trace =
            trace(&format!("fps = 1\nseconds = 8\n{scenery}\n{MANNEQUIN}position = [0, 3, 0]"));
        (trace.state(8).to_owned(), trace.joint(8, "pelvis").y)
    };
    for shape in [
        "plane = 2.5",
        "plane = 2\nposition = [0, 0.5, 0]",
        "box = [9, 9, 5]\nrotation = [90, 0, 0]",
    ] {
        let (state, height) = ends(&format!("[[scenery]]\n{shape}"));
        assert!(
            state == "settled" && (2.59..2.8).contains(&height),
            "{shape}: {state} at {height}"
        );
    }
    assert!(ends("").1 < -200.0);
    assert_eq!(ends(&format!("settle = false\n{FLOOR}")).0, "active");
}

#[test]
fn a_body_slides_farther_on_a_slippery_floor() {
    let slide = |friction| {
        let scene =
            format!("fps = 1\n{FLOOR}friction = {friction}\n{MANNEQUIN}velocity = [6, 0, 0]");
        trace(&scene).joint(6, "pelvis").x
    };
    assert!(slide(0.02) > 2.0 * slide(0.6));
}

#[test]
fn threads_and_instruction_sets_change_no_byte() {
    let figure = |i| {
        let hit = format!("{{ at = 0.0{i}7, part = 'head', impulse = [20, 0, {i}] }}");
        format!("{MANNEQUIN}position = [{i}, 0.2, 0]\nspin = [{i}, 1, 2]\nhits = [{hit}]\n")
    };
    let figures: String = (0..7).map(figure).collect();
    let folder = Folder::with_scene(&format!("seconds = 1\nfps = 50\n{FLOOR}{figures}"));
    let run = |options: &str| {
        let summary = folder.succeed(&format!("run scene.toml --trace t --glb g {options}"));
        (summary, folder.read("t"), folder.read("g"))
    };
    let expected = run("--threads 1");
    for options in ["--threads 3", "--threads 64", "--simd scalar"] {
        assert!(run(options) == expected, "{options}");
    }
}

#[test]
fn a_scene_saved_on_windows_reads_the_same() {
    let scene = format!("seconds = 0.2\n{FLOOR}{MANNEQUIN}");
    assert_eq!(
        trace(&format!("\u{feff}{}", scene.replace('\n', "\r\n"))).frames,
        trace(&scene).frames
    );
}
