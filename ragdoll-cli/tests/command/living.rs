//! Muscles, grips and water in scenes.

use crate::support::*;

const RUN: &str = "run scene.toml --trace trace.jsonl";

#[test]
fn strength_keeps_a_pose_that_a_limp_figure_loses() {
    let reach = |keys: &str| {
        let trace = trace(&format!("seconds = 3\n{FLOOR}{MANNEQUIN}velocity = [0, 0, -2]\n{keys}"));
        let span = |frame| trace.joint(frame, "forearm_l").distance(trace.joint(frame, "calf_r"));
        (0..=trace.last()).map(|frame| (span(frame) - span(0)).abs()).fold(0.0, f64::max)
    };
    assert!(reach("strength = 1") < 0.5 * reach(""));
}

#[test]
fn a_braced_figure_puts_its_arms_out() {
    let hit = "hits = [{ impulse = [0, 0, 120] }]\nbrace = true";
    let trace = trace(&format!("seconds = 0.5\n{FLOOR}{MANNEQUIN}{hit}"));
    let elbow = trace.matrix(15, "torso").inverse().transform_point3(trace.joint(15, "forearm_l"));
    assert!(elbow.z > 0.15, "{elbow}");
}

#[test]
fn an_animated_figure_stands_until_its_tone_fades() {
    let tones = "tones = [{ animated = 1 }, { at = 2, fade = 0.5 }]";
    let trace = trace(&format!("seconds = 6\nfps = 1\n{FLOOR}{MANNEQUIN}{tones}"));
    assert_near(trace.joint(2, "head"), trace.joint(0, "head").into(), 1e-3);
    assert!(trace.joint(6, "head").y < 0.4);
}

#[test]
fn a_grip_follows_its_path_or_its_scenery_and_lets_go() {
    let path = "path = [{ at = 1 }, { at = 3, position = [2, 3, 0] }]";
    let hook = format!("[[scenery]]\nbox = [0.1, 0.1, 0.1]\nposition = [0, 3, 0]\n{path}\n");
    for anchor in [&format!("position = [0, 3, 0], {path}"), "scenery = 1, position = [0, -0.3, 0]"]
    {
        let grip = format!("grips = [{{ part = 'forearm_l', until = 4, {anchor} }}]");
        let trace = trace(&format!("seconds = 6\nfps = 10\n{FLOOR}{hook}{MANNEQUIN}{grip}"));
        assert_near(trace.joint(40, "forearm_l"), [2.0, 2.55, 0.0], 0.3);
        assert!(trace.joint(60, "forearm_l").y < 0.5);
    }
}

#[test]
fn one_figure_hangs_from_another_until_the_grip_breaks() {
    let first = "grips = [{ part = 'head', position = [0, 1.7, 0] }]\n";
    let scene = |force: u32| {
        let anchor = format!("figure = 0, figure_part = 'calf_l', break_force = {force}");
        let second = format!("position = [0, -1.6, 0]\ngrips = [{{ part = 'head', {anchor} }}]");
        trace(&format!("seconds = 2\n{MANNEQUIN}{first}{MANNEQUIN}{second}"))
    };
    assert_eq!([300, 5000].map(|force| scene(force).events("grip_broke").len()), [1, 0]);
}

#[test]
fn water_floats_a_figure_and_is_drawn() {
    let figure = format!(
        "seconds = 8\nfps = 2\n{FLOOR}{MANNEQUIN}position = [0, 4, 0]\nrotation = [20, 0, 0]\n"
    );
    let pool = "[[water]]\nbox = [20, 3, 20]\nposition = [0, 1.5, 0]\n";
    let [light, heavy] = ["", "density = 1.3\n"].map(|key| trace(&format!("{figure}{key}{pool}")));
    assert_eq!(light.events("splash").len(), 1);
    assert!(light.centre_of_mass(16).y > 2.4 && heavy.centre_of_mass(16).y < 0.5);

    let blue = |water: &str| {
        let folder = Folder::with_scene(&format!("seconds = 0\n{FLOOR}{MANNEQUIN}{water}"));
        folder.succeed("run scene.toml --png sheet.png");
        let sheet = image::load_from_memory(&folder.read("sheet.png")).unwrap().into_rgb8();
        sheet.pixels().map(|it| i64::from(it[2]) - i64::from(it[0])).sum::<i64>()
    };
    assert!(blue("[[water]]\nlevel = 1") > blue("") + 100_000);
}

#[test]
fn senseless_tones_grips_and_water_are_refused_with_their_line() {
    for (keys, word) in [
        ("strength = 2", "`strength`"),
        ("tones = [{ part = 'wing' }]", "wing"),
        ("grips = [{ part = 'head' }]", "`position`"),
        ("grips = [{ part = 'head', scenery = 3 }]", "`scenery`"),
        ("grips = [{ part = 'head', figure = 0, figure_part = 'head' }]", "`figure`"),
        ("[[water]]\ndrag = 1", "`level`"),
    ] {
        Folder::with_scene(&format!("{MANNEQUIN}{keys}"))
            .refuse(RUN, &["scene.toml, line 3", word]);
    }
}
