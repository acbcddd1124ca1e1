//! The scene's `[network]` table.

use crate::pictures::{is_orange, tiles};
use crate::support::*;
use glam::DVec3;
use serde_json::Value;

const SHOVE: &str = "velocity = [1, 2, 3]\n";

fn sent(trace: &Trace) -> Vec<u64> {
    (0..=trace.last()).map(|frame| trace.figures(frame)[0]["sent"].as_u64().unwrap()).collect()
}

/// The mean distance between the server's joints and the client's.
fn error(trace: &Trace, frame: usize) -> f64 {
    let joints = |key: &str| -> Vec<DVec3> {
        let matrices = trace.figures(frame)[0][key].as_array().unwrap();
        matrices.iter().map(|cells| vector(&cells.as_array().unwrap()[12..15].into())).collect()
    };
    let (server, client) = (joints("parts"), joints("replica"));
    server.iter().zip(&client).map(|(a, b)| a.distance(*b)).sum::<f64>() / server.len() as f64
}

#[test]
fn the_client_draws_the_servers_fall_from_28_bytes_15_times_a_second_and_then_from_none() {
    let scene = format!("{FLOOR}{MANNEQUIN}{SHOVE}");
    let (plain, trace) = (trace(&scene), trace(&format!("{scene}[network]")));
    let sent = sent(&trace);
    assert_eq!(sent[..60], [28, 0, 0, 0].repeat(15));
    assert_eq!(sent[300..].iter().sum::<u64>(), 0);
    let mean = (8..120).map(|frame| error(&trace, frame)).sum::<f64>() / 112.0;
    assert!(mean < 0.035 && error(&trace, trace.last()) < 0.001, "{mean} m");
    for frame in 0..=plain.last() {
        assert_eq!(plain.figures(frame)[0]["parts"], trace.figures(frame)[0]["parts"]);
        assert_eq!(plain.figures(frame)[0].get("sent"), None);
    }
}

#[test]
fn every_key_has_its_effect() {
    let run = |keys: &str| trace(&format!("{FLOOR}{MANNEQUIN}{SHOVE}[network]\n{keys}"));
    let rich = run("rate = 60\nlimb_bytes = 24\nloss = 0\ndelay = 0");
    assert_eq!(sent(&rich)[..60], [44; 60]);
    assert!((0..120).all(|frame| error(&rich, frame) < 0.004));
    let total = |trace: &Trace| sent(trace).iter().sum::<u64>();
    assert!(total(&run("loss = 0\ndelay = 1")) > total(&run("loss = 0")) + 20 * 50);
    let cut = run("loss = 1");
    assert!(
        (0..=cut.last()).all(|frame| cut.figures(frame)[0].get("replica") == Some(&Value::Null))
    );
    assert!(sent(&cut)[300..].iter().sum::<u64>() > 0);
}

#[test]
fn a_rider_is_drawn_on_its_deck_at_any_frame_rate_and_costs_nothing_once_settled() {
    for fps in [1, 30, 144] {
        let deck = "[[scenery]]\nbox = [30, 1, 30]\nposition = [0, -0.5, 0]\n\
                    path = [{ at = 8, position = [0, -0.5, 160], rotation = [0, 10, 0] }]\n";
        let trace = trace(&format!(
            "seconds = 7\nfps = {fps}\n{deck}{MANNEQUIN}velocity = [1, 0, 20]\n[network]"
        ));
        assert!(error(&trace, trace.last()) < 0.001, "{fps} fps");
        assert_eq!(sent(&trace)[6 * fps..].iter().sum::<u64>(), 0, "{fps} fps");
    }
}

#[test]
fn the_losses_are_the_same_on_any_number_of_threads() {
    let figures = format!("{MANNEQUIN}{SHOVE}").repeat(3);
    let folder = Folder::with_scene(&format!("seconds = 2\n{FLOOR}{figures}[network]\nloss = 0.4"));
    let one = folder.trace("--threads 1");
    assert_eq!(one.frames, folder.trace("--threads 3").frames);
    assert!(
        (0..60).any(|frame| one.figures(frame)[0]["replica"] != one.figures(frame)[1]["replica"])
    );
}

#[test]
fn a_picture_has_the_server_beside_the_client_which_is_empty_if_nothing_arrives() {
    for (loss, arrives) in [(0, true), (1, false)] {
        let scene = format!("seconds = 0.1\nfps = 10\n{FLOOR}{MANNEQUIN}[network]\nloss = {loss}");
        let tiles = tiles(&Folder::with_scene(&scene));
        let shown =
            tiles.iter().map(|tile| tile.pixels().filter(|&&p| is_orange(p)).count() > 2000);
        assert_eq!(shown.collect::<Vec<_>>(), [true, arrives].repeat(2));
    }
}

#[test]
fn a_bad_key_is_refused_by_name_and_line() {
    for line in
        ["rate = 0", "limb_bytes = 0", "limb_bytes = 8.5", "delay = -1", "loss = 2", "lag = 1"]
    {
        let key = format!("`{}`", line.split(' ').next().unwrap());
        let folder = Folder::with_scene(&format!("{MANNEQUIN}[network]\n{line}"));
        folder.refuse("run scene.toml", &["scene.toml, line 4", &key]);
    }
}
