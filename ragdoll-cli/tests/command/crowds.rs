//! Follow targets, the cap, viewers and piles, and what the summary says of them.

use crate::pictures::tiles;
use crate::support::*;
use image::Rgb;

fn figure(x: f64, y: f64, keys: &str) -> String {
    format!("{MANNEQUIN}position = [{x}, {y}, 0]\n{keys}\n")
}

/// Three figures that lie one over another.
fn stack(keys: &str) -> String {
    let lying = format!("rotation = [-90, 0, 0]\n{keys}");
    (0..3).map(|level| figure(0.0, 0.15 + 0.4 * f64::from(level), &lying)).collect()
}

fn summary(scene: &str) -> String {
    Folder::with_scene(scene).succeed("run scene.toml")
}

#[test]
fn a_body_comes_to_rest_at_its_capsule_at_any_frame_rate() {
    let follow = "follow = [{ at = 1, position = [2, 0, 0] }, { at = 2, position = [2, 0, 2] }]";
    for fps in [0.125, 60.0] {
        let trace = trace(&format!("seconds = 8\nfps = {fps}\n{FLOOR}{MANNEQUIN}{follow}"));
        assert_eq!(trace.state(trace.last()), "settled");
        assert_near(trace.joint(trace.last(), "pelvis").with_y(0.0), [2.0, 0.0, 2.0], 0.15);
    }
}

#[test]
fn a_body_too_far_from_its_capsule_ends() {
    let keys = "follow = [{ at = 1 }, { at = 1, position = [6, 0, 0] }]\nhits = [{ at = 2 }]";
    let text = summary(&format!("follow_limit = 4\n{FLOOR}{MANNEQUIN}{keys}"));
    assert!(text.contains("0 of 1 settled, 1 ended") && text.contains("ended at 1.0"), "{text}");
    assert!(!summary(&format!("{FLOOR}{MANNEQUIN}{keys}")).contains("ended"));
}

#[test]
fn the_summary_reports_a_capsule_behind_a_wall_and_a_crushed_body() {
    let wall = "[[scenery]]\nbox = [0.2, 4, 40]\nposition = [1.5, 2, 0]\n";
    let follow = "follow = [{ at = 1, position = [4, 0, 0] }]";
    let text = summary(&format!("seconds = 10\n{FLOOR}{wall}{MANNEQUIN}{follow}"));
    assert!(text.contains("1 missed") && text.contains("missed at"), "{text}");

    let press = "[[scenery]]\nbox = [6, 1, 6]\nposition = [0, 3, 0]\n\
        path = [{ at = 2 }, { at = 4, position = [0, 0.55, 0] }]\n";
    let text = summary(&format!("{FLOOR}{press}{MANNEQUIN}"));
    assert!(text.contains("1 crushed") && text.contains("crushed at"), "{text}");
}

#[test]
fn a_capsule_is_drawn() {
    let green = |keys: &str| {
        let tile = &tiles(&Folder::with_scene(&format!("seconds = 0\n{MANNEQUIN}{keys}")))[0];
        tile.pixels().filter(|Rgb([r, g, b])| g.saturating_sub(30) > *r.max(b)).count()
    };
    assert!(green("follow = [{ position = [3, 0, 0] }]") > 100);
    assert_eq!(green(""), 0);
}

#[test]
fn the_cap_keeps_the_highest_priority_and_then_the_nearest() {
    let figures = [(0.0, "priority = 1"), (5.0, ""), (10.0, ""), (15.0, "")];
    let figures: String = figures.map(|(x, keys)| figure(x, 0.0, keys)).concat();
    let viewer = "[[viewer]]\nposition = [16, 2, 0]\n";
    let trace = trace(&format!("seconds = 0.75\nmax_active = 2\n{FLOOR}{viewer}{figures}"));
    let states: Vec<_> = trace.figures(45).iter().map(|figure| &figure["state"]).collect();
    assert_eq!(states, ["active", "settled", "settled", "active"]);
    assert!(trace.figures(45)[1]["parts"][0][13].as_f64().unwrap() < 0.3);
}

#[test]
fn a_body_behind_the_viewer_is_not_simulated_and_is_found_on_the_ground() {
    let run = |turn: u32| {
        let eye = format!("position = [0, 2, -20]\nrotation = [0, {turn}, 0]\nfield_of_view = 60");
        trace(&format!("{FLOOR}[[viewer]]\n{eye}\n{}", figure(0.0, 2.0, "spin = [2, 0, 1]")))
    };
    let (seen, unseen) = (run(0), run(180));
    assert_eq!(
        seen.frames,
        trace(&format!("{FLOOR}{}", figure(0.0, 2.0, "spin = [2, 0, 1]"))).frames
    );
    assert_eq!([seen.state(90), unseen.state(90)], ["active", "settled"]);
    assert!((0.0..0.3).contains(&unseen.joint(360, "pelvis").y));
}

#[test]
fn figures_pass_through_each_other_unless_they_pile() {
    let highest = |keys| {
        let trace = trace(&format!("seconds = 8\nfps = 1\n{FLOOR}{}", stack(keys)));
        assert!(trace.figures(8).iter().all(|figure| figure["state"] == "settled"));
        let pelvises = trace.figures(8).iter().map(|f| f["parts"][0][13].as_f64().unwrap());
        pelvises.fold(0.0, f64::max)
    };
    assert!(highest("") < 0.15);
    assert!(highest("pile = true") > 0.25);
}

#[test]
fn threads_change_no_byte_of_a_pile_a_cap_or_a_moving_scene() {
    let lift = "path = [{ at = 0.513, position = [1, 0.3, 0] }]\nremove_at = 0.9\n";
    for (top, keys) in [("", "pile = true"), ("max_active = 2", ""), ("", "follow = []")] {
        let folder =
            Folder::with_scene(&format!("seconds = 1\n{top}\n{FLOOR}{lift}{}", stack(keys)));
        assert_eq!(folder.trace("--threads 1").frames, folder.trace("--threads 3").frames);
    }
}
