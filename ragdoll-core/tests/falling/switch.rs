//! Flipping between server-side and cosmetic ragdolls in a running game.

use crate::expect::Expect;
use crate::link::{Link, assert_whole, lossy};
use crate::replicas::{fastest, off_a_wall, on_a_ship};
use crate::stage::{steps, velocity};
use ragdoll_core::glam::{Vec3, dvec3};
use ragdoll_core::{STEP, Seed, State};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Ruler, Scene, Worst};

fn flip_client(link: &mut Link, server_side: bool) {
    let (mut settings, before) = (*link.client.ragdolls.settings(), link.drawn());
    settings.server_side = server_side;
    link.client.ragdolls.set_settings(&settings).unwrap();
    assert!(link.drawn().farthest_move(&before).1 < 1e-5);
}

fn flip(link: &mut Link, server_side: bool) {
    link.server.change_settings(|settings| settings.server_side = server_side);
    flip_client(link, server_side);
}

/// What the client draws now, and on each frame for this long.
fn film(link: &mut Link, seconds: f64) -> Vec<Posture<'static>> {
    let first = link.drawn();
    let frames = (0..steps(seconds)).map(|_| link.frame().unwrap());
    std::iter::once(first).chain(frames).inspect(assert_whole).collect()
}

fn is_replica(link: &Link) -> bool {
    link.client.ragdolls.is_replica(link.client.body).unwrap()
}

#[test]
fn made_cosmetic_in_mid_air_a_body_flies_on_at_its_speed_and_the_server_is_silent() {
    let mut link = Link::new(&off_a_wall(0), lossy(0.0, 0));
    link.play(0.9);
    let before = film(&mut link, STEP);
    flip(&mut link, false);
    let after = film(&mut link, STEP);
    let [was, is] = [before, after].map(|pair| velocity(&pair[0], &pair[1], STEP));
    assert!(was.length() > 3.0 && is.distance(was) < 0.5, "{was} became {is}");
    assert_eq!(link.traffic(8.0), 0);
    assert!(!is_replica(&link) && link.client.state() == State::Settled);
    assert!(link.drawn().origin(0).y < 0.3);
}

#[test]
fn made_server_side_again_a_body_glides_from_where_it_lies_to_the_servers() {
    let mut link = Link::new(&off_a_wall(0), lossy(0.05, 0));
    link.play(6.0);
    flip(&mut link, false);
    let limp = film(&mut link, 2.0);
    assert!(fastest(&limp) < 0.005 && link.error() < 0.03, "{} m", link.error());
    // Both ends see the same hit, so the pose that the client was last sent is no longer true.
    link.server.hit("torso", dvec3(300.0, 300.0, 0.0), None);
    let hit = dvec3(250.0, 300.0, 50.0).as_vec3();
    link.client.ragdolls.apply_impulse(link.client.body, 1, hit, None).unwrap();
    link.play(6.0);
    assert!(link.error() > 0.3);
    flip(&mut link, true);
    let fastest = fastest(&film(&mut link, 2.5));
    assert!(fastest < 0.1, "{fastest} m in a frame");
    assert!(is_replica(&link) && link.error() < 0.002, "{} m", link.error());
}

#[test]
fn a_client_that_flips_alone_comes_back_to_a_body_that_the_server_is_silent_about() {
    let mut link = Link::new(&off_a_wall(0), lossy(0.0, 0));
    link.play(0.7);
    flip_client(&mut link, false);
    link.play(8.0);
    flip_client(&mut link, true);
    assert_eq!(link.traffic(3.5), 0);
    assert!(is_replica(&link) && link.error() < 0.002, "{} m", link.error());
}

#[test]
fn flipping_at_any_moment_of_a_fall_moves_nothing_much_faster_than_the_fall_does() {
    for seed in 0..8 {
        let mut link = Link::new(&off_a_wall(seed), lossy(0.05, seed));
        link.play(0.5);
        let mut drawn = 0.0_f64;
        for round in 0..8 {
            let frames = film(&mut link, 0.05 + 0.07 * f64::from(seed));
            // Once a cosmetic body has been handed over, it is a fall of its own, whose limbs whip
            // differently.
            let told = if round % 2 == 1 { &frames[..4] } else { &frames[..] };
            drawn = drawn.max(fastest(told));
            flip(&mut link, round % 2 == 1);
        }
        link.settle();
        let real = fastest(link.truth.iter().map(|frame| &frame.0));
        assert!(drawn < 1.5 * real, "{seed}: {drawn} m in a frame, for {real}");
        link.play(2.5);
        assert!(link.error() < 0.002, "{seed}: {} m", link.error());
    }
}

#[test]
fn a_rider_keeps_its_place_on_the_deck_through_both_flips() {
    let mut link = on_a_ship();
    link.show_vehicle();
    link.play(8.0);
    for server_side in [false, true] {
        flip(&mut link, server_side);
        for _ in 0..steps(2.0) {
            link.frame();
            assert!(link.error() < 0.03, "{server_side}: {} m", link.error());
        }
        assert_eq!(is_replica(&link), server_side);
    }
    assert!(link.error() < 0.002);
}

#[test]
fn a_fall_that_the_client_began_itself_is_taken_over_with_no_jump() {
    let scene = off_a_wall(0);
    let mut link = Link::new(&scene, lossy(0.0, 0));
    let seed = scene.launches[0].place(Seed::default());
    link.client.ragdolls.seed(link.client.body, &seed).unwrap();
    let drawn = fastest(&film(&mut link, 6.0));
    assert!(drawn < 1.5 * fastest(link.truth.iter().map(|frame| &frame.0)), "{drawn} m");
    assert!(is_replica(&link) && link.error() < 0.002);
}

#[test]
fn a_glide_between_two_resting_poses_stays_out_of_the_ground() {
    let (mut sunk, random) = (Worst::default(), &mut Random::default());
    for (name, level) in [("floor", Level::floor()), ("stairs", Level::stairs())] {
        let ruler = Ruler::new(&level);
        for trial in 0..20 {
            let [theirs, own] = [(); 2].map(|()| {
                Launch::turned((random.vector(1.5) + Vec3::Y * 4.0).as_dvec3(), random.attitude())
            });
            let mut link = Link::new(&Scene::new(level.clone(), [theirs]), lossy(0.0, 0));
            flip(&mut link, false);
            link.client.ragdolls.seed(link.client.body, &own.place(Seed::default())).unwrap();
            link.play(8.0);
            flip(&mut link, true);
            let frames = film(&mut link, 3.0);
            for (frame, drawn) in frames.iter().enumerate() {
                sunk.add(
                    ruler.depths(drawn).into_iter().fold(0.0, f64::max),
                    format_args!("{name} {trial}, frame {frame}"),
                );
            }
            assert!(
                link.error() < 0.002 && fastest(&frames) < 0.4,
                "{name} {trial}: {} m in a frame",
                fastest(&frames)
            );
        }
    }
    Expect::default().worst("depth, m", &sunk, 0.05);
}
