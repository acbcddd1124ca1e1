use crate::drawn::{Drawn, FAR, add, alone, laden, settle, tumbling};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{
    Cast, ErrorKind, Floor, PartDesc, PartHit, RagdollDesc, RagdollId, RagdollSet, Rig, Seed, Shape,
};

/// In metres.
const CLOSE: f32 = 2e-5;

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_cast_stops_where_it_first_touches_what_is_drawn(
        place in prop::sample::select(&[DVec3::ZERO, FAR]), spin in vector(8.0), steps in 0..40u32,
        start in vector(2.0), aim in vector(0.2), radius in prop_oneof![Just(0.0), 0.0..0.3f32],
    ) {
        let (ragdolls, body) = tumbling(place, spin, steps);
        let drawn = Drawn::new(&ragdolls, body);
        for matrix in &drawn.matrices {
            let direction = (matrix.transform_point3(aim + Vec3::Y * 0.2) - start).normalize();
            let cast = Cast::ball(drawn.root + start.as_dvec3(), direction, 4.0, radius);
            let at = |distance: f32| cast.origin + (direction * distance).as_dvec3();
            let hit = ragdolls.cast(&cast).unwrap();

            let mut gone = 0.0;
            while gone < hit.map_or(cast.distance, |hit| hit.distance) {
                let clear = drawn.gap(at(gone)) - radius;
                prop_assert!(clear > -CLOSE, "passed {clear} m inside at {gone} m");
                gone += clear.max(0.002);
            }
            let Some(hit) = hit else { continue };
            let gap = drawn.part_gap(hit.part, at(hit.distance));
            prop_assert!(hit.body == body && hit.normal.is_normalized() && gap < radius + CLOSE);
            if hit.distance > 0.0 {
                prop_assert!(gap > radius - CLOSE && drawn.part_gap(hit.part, hit.point).abs() < CLOSE);
                let centre = hit.point + (hit.normal * radius).as_dvec3();
                prop_assert!(centre.distance(at(hit.distance)) < f64::from(CLOSE));
                let above = hit.point + hit.normal.as_dvec3() * 0.05;
                prop_assert!(drawn.shape_gaps(hit.part, above).any(|gap| (gap - 0.05).abs() < CLOSE));
            }
        }
    }

    #[test]
    fn a_sphere_finds_the_nearest_point_of_what_is_drawn(
        place in prop::sample::select(&[DVec3::ZERO, FAR]), spin in vector(8.0), steps in 0..40u32,
        offset in vector(0.8), radius in 0.0..0.8f32,
    ) {
        let (ragdolls, body) = tumbling(place, spin, steps);
        let drawn = Drawn::new(&ragdolls, body);
        let (centre, mut hits) = (drawn.root + offset.as_dvec3(), [PartHit::default()]);
        let gap = drawn.gap(centre).max(0.0);
        let count = ragdolls.overlap(centre, radius, &mut hits).unwrap();
        prop_assert_eq!(count, usize::from(gap <= radius));
        for hit in &hits[..count] {
            prop_assert!((hit.distance - gap).abs() < CLOSE);
            prop_assert!(drawn.part_gap(hit.part, hit.point) < CLOSE);
            let back = hit.point + (hit.normal * gap).as_dvec3();
            prop_assert!(back.distance(centre) < f64::from(CLOSE));
        }
    }
}

/// Figures that stand 2 m apart along Z, nearest first, which is not the order of their handles.
fn queue() -> (RagdollSet, Vec<RagdollId>) {
    let (mut ragdolls, desc) = (RagdollSet::default(), RagdollDesc::humanoid());
    let mut bodies = vec![PartHit::default().body; 23];
    for place in (0..23).map(|made| (made * 7 + 11) % 23) {
        let seed = Seed::default().with_position(DVec3::Z * 2.0 * (place + 1) as f64);
        bodies[place] = add(&mut ragdolls, &desc, seed);
    }
    (ragdolls, bodies)
}

const CHEST: DVec3 = DVec3::new(0.0, 1.3, 0.0);

#[test]
fn a_shot_hits_the_first_in_a_queue_if_it_reaches() {
    let (mut ragdolls, bodies) = queue();
    assert_eq!(ragdolls.cast(&Cast::ray(CHEST, Vec3::Z, 1.86)), Ok(None));
    assert_eq!(ragdolls.cast(&Cast::ray(CHEST, Vec3::NEG_Z, f32::INFINITY)), Ok(None));
    for (place, &body) in bodies.iter().enumerate() {
        let hit = ragdolls.cast(&Cast::ray(CHEST, Vec3::Z, f32::INFINITY)).unwrap().unwrap();
        assert_eq!((hit.body, hit.part), (body, 1));
        assert!((hit.distance - (2.0 * place as f32 + 1.87)).abs() < CLOSE);
        assert!(hit.normal.abs_diff_eq(Vec3::NEG_Z, 1e-4));
        ragdolls.destroy(body).unwrap();
    }
}

#[test]
fn a_short_buffer_keeps_the_nearest_and_the_count_tells_of_the_rest() {
    let (ragdolls, bodies) = queue();
    for room in 0..25 {
        let mut hits = vec![PartHit::default(); room];
        assert_eq!(ragdolls.overlap(CHEST, 40.0, &mut hits), Ok(20));
        let found: Vec<_> = hits.iter().take(20).map(|hit| hit.body).collect();
        assert_eq!(found, bodies[..room.min(20)]);
    }
}

#[test]
fn a_shot_from_100_km_lands_on_the_skin() {
    let (ragdolls, _) = alone(&laden(), Seed::default());
    let hit = ragdolls.cast(&Cast::ray(CHEST + DVec3::Z * 1e5, Vec3::NEG_Z, 2e5)).unwrap().unwrap();
    assert!(hit.point.distance(CHEST + DVec3::Z * 0.13) < f64::from(CLOSE));
}

#[test]
fn rays_along_an_axis_meet_a_capsule_s_cap_and_a_box_s_face() {
    let down = Cast::ray(DVec3::Y * 3.0, Vec3::NEG_Y, 9.0);
    for (desc, top) in [(RagdollDesc::humanoid(), 1.78), (laden(), 1.76)] {
        let hit = alone(&desc, Seed::default()).0.cast(&down).unwrap().unwrap();
        assert!(hit.point.distance(DVec3::Y * top) < f64::from(CLOSE));
        assert!(hit.normal.abs_diff_eq(Vec3::Y, 1e-4));
    }
}

#[test]
fn a_query_from_inside_a_part_meets_it_at_once() {
    let (ragdolls, _) = alone(&laden(), Seed::default());
    for (inside, part) in [(CHEST, 1), (DVec3::Y * 1.66, 2)] {
        let mut hits = [PartHit::default()];
        assert_eq!(ragdolls.overlap(inside, 0.0, &mut hits), Ok(1));
        for hit in [hits[0], ragdolls.cast(&Cast::ray(inside, Vec3::X, 0.0)).unwrap().unwrap()] {
            assert_eq!((hit.part, hit.point, hit.distance), (part, inside, 0.0));
            assert!(hit.normal.is_normalized());
        }
    }
}

#[test]
fn the_far_corner_of_a_long_plank_is_found() {
    let (size, position) = (Vec3::new(10.0, 0.1, 1.0), Vec3::X * 6.0);
    let plank = Shape::Box { size, position, rotation: Quat::IDENTITY };
    let mut desc = RagdollDesc::default();
    desc.parts.push(PartDesc::new("plank", 9.0, Vec3::ZERO, Quat::IDENTITY, plank));
    let (ragdolls, _) = alone(&desc, Seed::default());
    assert_eq!(ragdolls.overlap(dvec3(10.999, 0.049, 0.499), 0.0, &mut []), Ok(1));
    assert_eq!(ragdolls.overlap(dvec3(11.001, 0.049, 0.499), 0.0, &mut []), Ok(0));
}

#[test]
fn only_active_and_settled_bodies_are_found() {
    let mut ragdolls = RagdollSet::default();
    let found = |ragdolls: &RagdollSet| {
        let swept = ragdolls.cast(&Cast::ball(DVec3::Y * 9.0, Vec3::NEG_Y, 9.0, 3.0)).unwrap();
        (swept.is_some(), ragdolls.overlap(DVec3::ZERO, 3.0, &mut []).unwrap())
    };
    let body = ragdolls.create(&Rig::new(&RagdollDesc::humanoid()).unwrap()).unwrap();
    assert_eq!(found(&ragdolls), (false, 0));
    ragdolls.seed(body, &Seed::default()).unwrap();
    assert_eq!(found(&ragdolls), (true, 1));
    settle(&mut ragdolls, body, &Floor(0.0));
    assert_eq!(found(&ragdolls), (true, 1));
    ragdolls.end(body).unwrap();
    assert_eq!(found(&ragdolls), (false, 0));
    ragdolls.seed(body, &Seed::default()).unwrap();
    ragdolls.destroy(body).unwrap();
    assert_eq!(found(&ragdolls), (false, 0));
}

#[test]
fn a_bad_query_names_its_field() {
    let (ragdolls, _) = queue();
    let cast = |origin, direction, distance, radius| {
        ragdolls.cast(&Cast::ball(origin, direction, distance, radius)).unwrap_err()
    };
    for (field, error) in [
        ("`origin`", cast(DVec3::NAN, Vec3::Z, 1.0, 0.0)),
        ("`direction`", cast(CHEST, Vec3::ZERO, 1.0, 0.0)),
        ("`direction`", cast(CHEST, Vec3::INFINITY, 1.0, 0.0)),
        ("`distance`", cast(CHEST, Vec3::Z, f32::NAN, 0.0)),
        ("`distance`", cast(CHEST, Vec3::Z, -1.0, 0.0)),
        ("`radius`", cast(CHEST, Vec3::Z, 1.0, -1.0)),
        ("`centre`", ragdolls.overlap(DVec3::MAX, 1.0, &mut []).unwrap_err()),
        ("`radius`", ragdolls.overlap(CHEST, f32::NAN, &mut []).unwrap_err()),
    ] {
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(field), "{error}");
    }
}

#[test]
fn asking_allocates_nothing() {
    let (ragdolls, bodies) = queue();
    let counted = allocation_counter::measure(|| {
        ragdolls.cast(&Cast::ball(CHEST, Vec3::Z, 99.0, 0.1)).unwrap();
        ragdolls.overlap(CHEST, 99.0, &mut [PartHit::default(); 4]).unwrap();
        ragdolls.lying(bodies[0], &Floor(0.0)).unwrap();
        ragdolls.debug_lines(bodies[0], Default::default(), &mut |_| ()).unwrap();
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_query_among_many_sleepers_finds_what_asking_each_alone_does() {
    use ragdoll_testkit::workload::{Launch, Level, Random, Run, Scene};

    let random = &mut Random::default();
    let launches: Vec<_> =
        (0..150).map(|_| Launch::lying(random.vector(15.0).with_y(0.0).as_dvec3())).collect();
    let mut run = Run::new(&Scene::new(Level::floor(), launches), &Default::default()).unwrap();
    (0..240).for_each(|_| _ = run.call(ragdoll_core::STEP).unwrap());
    assert_eq!(run.ragdolls.stats().settled, 150);
    let (set, mut met) = (&run.ragdolls, 0);
    let drawn: Vec<_> = run.bodies.iter().map(|&body| Drawn::new(set, body)).collect();
    let gaps = |at: DVec3| drawn.iter().map(move |it| it.gap(at));
    for round in 0..200 {
        let (origin, aim) =
            (random.vector(40.0).with_y(random.unit()), random.vector(15.0).with_y(0.1));
        let radius = [0.0, 0.2, 3.0][round % 3];
        let cast = Cast::ball(origin.as_dvec3(), (aim - origin).normalize(), f32::INFINITY, radius);
        let (hit, mut gone) = (set.cast(&cast).unwrap(), 0.0);
        while gone < hit.map_or(100.0, |hit| hit.distance) {
            let clear = gaps(cast.origin + (cast.direction * gone).as_dvec3())
                .fold(f32::MAX, f32::min)
                - radius;
            assert!(clear > -1e-4, "round {round} passed {clear} m inside at {gone} m");
            gone += clear.max(0.02);
        }
        met += usize::from(hit.is_some());
        let within = gaps(aim.as_dvec3()).filter(|&gap| gap <= 2.0).count();
        assert_eq!(set.overlap(aim.as_dvec3(), 2.0, &mut []), Ok(within));
    }
    assert!(met > 100, "{met}");
}
