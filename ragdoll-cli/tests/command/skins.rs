//! How real characters' skins lie after a fall, measured on the exported GLB.

use crate::characters::{expected, figure, life_size};
use crate::player::Player;
use crate::support::*;
use glam::Vec3;

/// How far the skin's lowest point may be from the floor, as a share of the height.
const CLEARANCE: f32 = 0.03;

/// Shoves every character each way, and fails with all the faults that `judge` finds.
fn shove_everyone(judge: impl Fn(&Trace, &Player, f32) -> Option<String>) {
    let mut faults = vec![];
    for name in expected().keys() {
        let (folder, height) = (with_models("", &[name]), life_size(name));
        for way in [Vec3::new(0.3, 0.0, -1.0), Vec3::new(1.0, 0.0, 0.3)] {
            let (velocity, spin) =
                (1.4 * way * height.sqrt(), Vec3::Y.cross(2.2 * way) / height.sqrt());
            let figure = figure(name, &format!("velocity = {velocity}\nspin = {spin}"));
            folder.write("scene.toml", format!("seconds = 8\nfps = 10\n{FLOOR}{figure}"));
            let trace = folder.trace("--glb out.glb");
            let fault = judge(&trace, &Player::new(&folder.read("out.glb")), height);
            faults.extend(fault.map(|fault| format!("{name}, shoved along {way}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn every_character_settles_with_its_skin_on_the_floor() {
    shove_everyone(|trace, player, height| {
        let (state, low) =
            (trace.state(trace.last()), player.skin_heights(trace.last()).0 / height);
        let lies = state == "settled" && low.abs() <= CLEARANCE;
        (!lies).then(|| format!("{state}, with its skin at {:.1}% of its height", 100.0 * low))
    });
}
