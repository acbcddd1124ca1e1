//! Rig files and scene files.

use crate::hardening::assert_finite;
use crate::replay::CAST;
use glam::{Mat4, Vec3};
use ragdoll_core::{Floor, RagdollDesc, RagdollSet, Rig, STEP, Seed};

pub fn rigs() -> Vec<Vec<u8>> {
    CAST.all().map(|rig| rig.desc().to_text().into()).collect()
}

pub fn read_rig(input: &[u8]) -> bool {
    let Ok(desc) = RagdollDesc::from_text(&String::from_utf8_lossy(input)) else { return false };
    let Ok(rig) = Rig::new(&desc) else { return false };
    let text = desc.to_text();
    assert_eq!(RagdollDesc::from_text(&text).unwrap().to_text(), text);

    let mut set = RagdollSet::default();
    let body = set.create(&rig).unwrap();
    assert_finite(&set, &[body]);
    set.seed(body, &Seed::default().with_velocity(Vec3::new(1.0, -3.0, 0.0))).unwrap();
    for _ in 0..3 {
        set.step(STEP, &Floor(0.0)).unwrap();
        assert_finite(&set, &[body]);
    }
    true
}

pub fn scenes() -> Vec<Vec<u8>> {
    let scenes = [ragdoll_cli::__private::DEMO, include_str!("every_key.toml")];
    scenes.map(Vec::from).into()
}

pub fn read_scene(input: &[u8]) -> bool {
    let played = ragdoll_cli::__private::play_scene(&String::from_utf8_lossy(input), 0.07);
    played.inspect(|all| assert!(all.iter().all(Mat4::is_finite), "a pose is not finite")).is_ok()
}
