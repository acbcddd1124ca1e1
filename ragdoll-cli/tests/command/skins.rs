//! How real characters' skins lie after a fall, measured on the exported GLB.

use crate::characters::{expected, figure, life_size};
use crate::player::Player;
use crate::support::*;
use glam::Vec3;

/// How far the skin's lowest point may be from the floor, as a share of the height.
const CLEARANCE: f32 = 0.03;
/// An edge is torn if it has doubled, has grown by this share of the height, and has grown more than
/// the character's own stride makes any grow.
const TEAR: f32 = 0.1;

/// Shoves every character each way, and fails with all the faults that `judge` finds.
fn shove_everyone(judge: impl Fn(&str, &Trace, &Player, f32) -> Option<String>) {
    let mut faults = vec![];
    for name in expected().keys() {
        let (folder, height) = (with_models("", &[name]), life_size(name));
        for way in [Vec3::new(0.3, 0.0, -1.0), Vec3::new(1.0, 0.0, 0.3)] {
            let (velocity, spin) =
                (1.4 * way * height.sqrt(), Vec3::Y.cross(2.2 * way) / height.sqrt());
            let figure = figure(name, &format!("velocity = {velocity}\nspin = {spin}"));
            folder.write("scene.toml", format!("seconds = 8\nfps = 10\n{FLOOR}{figure}"));
            let trace = folder.trace("--glb out.glb");
            let fault = judge(name, &trace, &Player::new(&folder.read("out.glb")), height);
            faults.extend(fault.map(|fault| format!("{name}, shoved along {way}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn every_character_settles_with_its_skin_on_the_floor() {
    shove_everyone(|_, trace, player, height| {
        let (state, low) =
            (trace.state(trace.last()), player.skin_heights(trace.last()).0 / height);
        let lies = state == "settled" && low.abs() <= CLEARANCE;
        (!lies).then(|| format!("{state}, with its skin at {:.1}% of its height", 100.0 * low))
    });
}

/// The length of every edge of the skin at this key.
fn edges(player: &Player, key: usize) -> Vec<f32> {
    let corners = player.corners(key, true);
    let triangles = corners.as_chunks().0.iter();
    triangles.flat_map(|&[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]).collect()
}

/// The most that any edge which has doubled has grown, in metres.
fn growth(rest: &[f32], now: &[f32]) -> f32 {
    let doubled = rest.iter().zip(now).filter(|&(rest, now)| *now > 2.0 * rest);
    doubled.map(|(rest, now)| now - rest).fold(0.0, f32::max)
}

/// The greatest [`growth`] in the first half second of the character's own walk and run. A mesh can
/// be weighted so that any swing of a leg stretches it.
fn growth_in_its_stride(name: &str, rest: &[f32]) -> f32 {
    let folder = with_models("", &[name]);
    let model = Player::new(&folder.read(name));
    let clips = model.file.animations().filter_map(|clip| clip.name());
    let strides = clips.filter(|clip| clip.ends_with("Run") || clip.ends_with("Walk"));
    let poses = strides.flat_map(|clip| [0.0, 0.15, 0.3, 0.45].map(|time| (clip, time)));
    let growths = poses.map(|(clip, time)| {
        let figure = figure(name, &format!("clip = '{clip}'\nclip_time = {time}"));
        folder.write("scene.toml", format!("seconds = 0.1\n{figure}"));
        folder.trace("--glb out.glb");
        growth(rest, &edges(&Player::new(&folder.read("out.glb")), 0))
    });
    growths.fold(0.0, f32::max)
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn no_fall_tears_a_characters_skin() {
    shove_everyone(|name, trace, player, height| {
        let rest = edges(player, 0);
        let grown = growth(&rest, &edges(player, trace.last()));
        let is_torn = grown > TEAR * height && grown > growth_in_its_stride(name, &rest);
        is_torn.then(|| format!("an edge grew by {:.1}% of its height", 100.0 * grown / height))
    });
}
