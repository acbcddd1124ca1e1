//! Seeded random figures.

use crate::expect::Expect;
use crate::shapes::rests_on_the_floor;
use ragdoll_testkit::workload::{Figure, Posture, Scene, random_tree};

fn come_to_rest(clear: bool) {
    let mut expect = Expect::default();
    for seed in 0..32 {
        let mut scene = Scene { desc: random_tree(seed, clear), ..Scene::flat(4) };
        let figure = Figure::new(&scene.desc);
        let (lowest, _) = Posture::new(&figure, &figure.posed(&[])).bounds();
        scene.launches.iter_mut().for_each(|launch| launch.position.y -= lowest.y);
        rests_on_the_floor(&mut expect, &format!("tree {seed}"), &scene);
    }
}

#[test]
fn random_trees_stay_finite_and_unstretched_and_come_to_rest_on_the_floor() {
    come_to_rest(true);
}

#[test]
fn random_trees_whose_parts_overlap_at_rest_come_to_rest_too() {
    come_to_rest(false);
}
