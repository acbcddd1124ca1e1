//! A 2D character trips and falls down stairs. Checks where it ends, and draws the fall.
//!
//! `cargo run -p ragdoll-core --example flat -- fall.svg`

mod character;
mod sheet;

use ragdoll_core::glam::{DVec2, dvec2, vec2};
use ragdoll_core::{
    FlatPose, FlatScenery, FlatSeed, FlatSpace, FlatVelocity, RagdollDesc, RagdollSet, Rig, STEP,
    State, Surface,
};

const FLOOR: f64 = 350.0;
const WALL: f64 = 620.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let space = FlatSpace::new(character::PIXELS_PER_METRE, true)?;
    let bones = character::bones();
    let rig = Rig::new(&RagdollDesc::from_flat_bones(&bones, space)?)?;

    let mut ground = vec![dvec2(20.0, 200.0)];
    for (x, y) in (0..6).map(f64::from).map(|step| (120.0 + 30.0 * step, 200.0 + 25.0 * step)) {
        ground.extend([dvec2(x, y), dvec2(x, y + 25.0)]);
    }
    ground.extend([dvec2(WALL, FLOOR), dvec2(WALL, 20.0)]);
    let mut level = FlatScenery::default();
    level.add_line(&ground, space, &Surface::default())?;

    // A game takes these from its animation. Here it stands on the landing, with its near leg swinging.
    let mut poses: Vec<FlatPose> = bones.iter().map(|bone| bone.rest).collect();
    poses.iter_mut().for_each(|pose| pose.position += dvec2(90.0, 200.0));
    let mut velocities = vec![FlatVelocity::ZERO; bones.len()];
    velocities[9].spin = -6.0;
    velocities[10].velocity.x = 6.0 * bones[9].length;

    let mut ragdolls = RagdollSet::default();
    let body = ragdolls.create(&rig)?;
    let seed = FlatSeed::new(&poses).with_velocities(&velocities).with_velocity(vec2(200.0, 0.0));
    ragdolls.seed_flat(body, &seed, space)?;
    ragdolls.apply_impulse(body, 1, space.vector_to_world(vec2(6000.0, 0.0)), None)?;

    let (mut frames, mut steps) = (vec![], 0);
    while ragdolls.state(body)? == State::Active {
        assert!(steps < 600, "it settles within 10 s");
        if steps % 12 == 0 && frames.len() < 8 {
            frames.push((f64::from(steps) * STEP, poses.clone()));
        }
        ragdolls.step(STEP, &level)?;
        ragdolls.read_flat(body, space, &mut poses)?;
        steps += 1;
    }
    let time = f64::from(steps) * STEP;
    frames.push((time, poses.clone()));
    if let Some(path) = std::env::args_os().nth(1) {
        let sheet = sheet::Sheet { bones: &bones, ground: &ground, frames: &frames };
        std::fs::write(path, sheet.to_string())?;
    }

    assert_eq!(ragdolls.state(body)?, State::Settled);
    for (bone, FlatPose { position: DVec2 { x, y }, .. }) in bones.iter().zip(&poses) {
        assert!(*x > 120.0 && *x < WALL, "{} is between the landing and the wall", bone.name);
        assert!(*y > 200.0 && *y < FLOOR, "{} is below the landing and above the floor", bone.name);
    }
    println!("settled after {time:.2} s, with its hips at {:.0}", poses[0].position);
    Ok(())
}
