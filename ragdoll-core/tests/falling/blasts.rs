//! Scenery shelters bodies from a blast.

use crate::drive::{Build, add_vehicle, truck};
use crate::stage::{Stage, weightless};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{EventKind, STEP, Seed, Settings};
use ragdoll_testkit::workload::{Host, Launch, Level, Scene, Solid};
use ragdoll_world::Placement;

/// Which of the bodies that lie on the ground at these `places` a blast throws. The others must sleep on.
fn thrown(stage: &mut Stage, centre: DVec3) -> Vec<bool> {
    stage.settle_all();
    stage.run.ragdolls.blast(centre, 8.0, 10.0).unwrap();
    stage.call(STEP);
    let is_thrown = |figure: usize| {
        let is_thrown =
            stage.run.ragdolls.velocity(stage.run.bodies[figure]).unwrap().length() > 2.0;
        assert_eq!(stage.count(figure, EventKind::Woke), usize::from(is_thrown), "figure {figure}");
        is_thrown
    };
    (0..stage.run.bodies.len()).map(is_thrown).collect()
}

fn lying_in(level: Level, places: &[DVec3]) -> Stage {
    Stage::new(
        &Scene::new(level, places.iter().map(|&ground| Launch::lying(ground))),
        &Settings::default(),
    )
}

#[test]
fn a_wall_shelters_what_is_behind_it_even_from_a_blast_on_its_face() {
    for host in [Host::Shapes, Host::Rays] {
        for (wall, x) in [
            (Solid::wall(), -1.0),
            (Solid::wall(), -0.025),
            (Solid::wall(), -0.024_99),
            (Solid::sheet_wall(), -1.0),
            (Solid::sheet_wall(), -0.002),
        ] {
            let mut stage =
                lying_in(Level::floor().with(wall.clone()), &[DVec3::X * -2.0, DVec3::X * 2.0]);
            stage.run.host = host;
            assert_eq!(thrown(&mut stage, dvec3(x, 0.3, 0.0)), [true, false], "{wall:?} from {x}");
        }
    }
    for x in [-1e-6, 0.0, 1e-6] {
        let mut stage = lying_in(Level::floor().with(Solid::sheet_wall()), &[DVec3::X * -2.0]);
        assert_eq!(thrown(&mut stage, dvec3(x, 0.3, 0.0)), [true], "from {x}");
    }
}

#[test]
fn a_floor_shelters_the_storey_below_from_a_blast_that_lies_on_it() {
    let corners =
        [(-9.0, -9.0), (-9.0, 9.0), (9.0, 9.0), (9.0, -9.0)].map(|(x, z)| vec3(x, 3.0, z));
    for floor in [Solid::Sheet(corners), Solid::block(vec3(18.0, 0.2, 18.0), DVec3::Y * 2.9)] {
        for (height, expected) in [(3.5, [true, false]), (3.0, [true, false]), (0.0, [false, true])]
        {
            let mut stage = lying_in(
                Level::floor().with(floor.clone()),
                &[dvec3(2.0, 3.0, 0.0), DVec3::X * 2.0],
            );
            assert_eq!(
                thrown(&mut stage, DVec3::Y * height),
                expected,
                "{floor:?} from {height} m"
            );
        }
    }
}

#[test]
fn a_blast_inside_a_car_throws_only_those_in_it() {
    for build in [Build::Boxes, Build::Mesh] {
        let mut stage = lying_in(Level::floor(), &[DVec3::Y, DVec3::X * 3.0]);
        add_vehicle(&mut stage.run.world, &truck(), build, Placement::at(DVec3::Y));
        assert_eq!(thrown(&mut stage, dvec3(0.0, 1.3, 2.0)), [true, false], "{build:?}");
    }
}

#[test]
fn behind_a_low_wall_only_the_upper_body_is_thrown_unless_scenery_is_ignored() {
    let wall = Solid::block(vec3(9.0, 1.0, 0.1), dvec3(0.0, 0.5, -0.5));
    let [sheltered, ignored] = [false, true].map(|ignores| {
        let mut stage =
            Stage::new(&Scene::new(Level(vec![wall.clone()]), [Launch::default()]), &weightless());
        let (ragdolls, centre) = (&mut stage.run.ragdolls, dvec3(0.0, 1.0, -3.0));
        if ignores {
            ragdolls.blast_through_scenery(centre, 8.0, 10.0)
        } else {
            ragdolls.blast(centre, 8.0, 10.0)
        }
        .unwrap();
        stage.call(STEP);
        ["head", "calf_l"].map(|part| {
            stage.run.ragdolls.part_velocity(stage.body, stage.figure.part(part)).unwrap().0.z
        })
    });
    assert!(sheltered[0] > 5.0 && sheltered[1].abs() < 1.0, "{sheltered:?}");
    assert!(ignored[0] > 5.0 && ignored[1] > 5.0, "{ignored:?}");
}

#[test]
fn a_blast_waits_for_the_step_through_a_save_and_a_shift_and_spares_a_later_fall() {
    let mut stage =
        Stage::new(&Scene::new(Level::default(), [Launch::default(); 3]), &weightless());
    let (ragdolls, bodies, mut saved) = (&mut stage.run.ragdolls, &stage.run.bodies, vec![]);
    ragdolls.blast(dvec3(0.0, 1.0, -3.0), 8.0, 10.0).unwrap();
    ragdolls.seed(bodies[1], &Seed::default()).unwrap();
    ragdolls.teleport(bodies[2], DVec3::Y, Quat::IDENTITY).unwrap();
    ragdolls.shift_origin(DVec3::Z * 100.0).unwrap();
    ragdolls.save(&mut saved);
    let rig = ragdolls.rig(bodies[0]).unwrap().clone();
    for _ in 0..2 {
        ragdolls.step(STEP, &()).unwrap();
        let speeds =
            bodies.iter().map(|&body| ragdolls.velocity(body).unwrap().dot(Vec3::Z).round());
        assert_eq!(speeds.collect::<Vec<_>>(), [6.0, 0.0, 0.0]);
        ragdolls.restore(&saved, [&rig]).unwrap();
    }
}
