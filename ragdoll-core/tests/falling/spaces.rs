//! A set in the host's own convention.

use crate::grips::{FOREARM, WRIST};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    Anchor, Bounds, Cast, Grip, Hit, Muscles, PartHit, Parts, RagdollDesc, RagdollSet, Rig, STEP,
    Scenery, Seed, Show, Space, State, Surface, Tone, Viewer, Water,
};
use ragdoll_world::{Geometry, Placement, World};

/// A floor through the origin that answers rays in whatever convention it is asked in.
struct OwnFloor(Vec3);

impl Scenery for OwnFloor {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let distance = cast.origin.as_vec3().dot(self.0).max(0.0) / -cast.direction.dot(self.0);
        (0.0..=cast.distance)
            .contains(&distance)
            .then(|| Hit::new(distance, self.0, Surface::default()))
    }
}

/// Plays one game with every value given in `space`, and returns all that it reads, in the library's convention.
fn play(space: Space) -> Vec<(&'static str, DVec3)> {
    let (out, back, mut ragdolls) = (space.outward(), space.inward(), RagdollSet::in_space(space));
    let mut world = World::new(space);
    let surface = Surface::default().with_report_pushes(true);
    world.add(&Geometry::plane(space.up()).unwrap(), Placement::IDENTITY, surface).unwrap();
    let rig = Rig::new(&RagdollDesc::humanoid()).unwrap();
    let [body, held] = [(); 2].map(|()| ragdolls.create(&rig).unwrap());
    let point = |x, y, z| out.point(dvec3(x, y, z));
    let standing =
        Seed::default().standing_at(point(1.0, 0.0, 2.0), out.rotation(Quat::from_rotation_y(0.5)));
    ragdolls
        .seed(
            body,
            &standing.with_velocity(out.vector(vec3(1.0, -3.0, 0.0))).with_spin(out.spin(Vec3::Y)),
        )
        .unwrap();
    ragdolls.seed(held, &Seed::default().with_position(point(9.0, 5.0, 0.0))).unwrap();
    ragdolls
        .apply_impulse(body, 1, out.vector(vec3(20.0, 0.0, 30.0)), Some(point(1.1, 1.4, 2.0)))
        .unwrap();
    ragdolls.blast(point(0.0, 1.0, 0.0), out.length(5.0), out.length(2.0)).unwrap();
    ragdolls.follow(body, Some(point(3.0, 0.9, 2.0))).unwrap();
    ragdolls
        .teleport(held, point(8.0, 6.0, 1.0), out.rotation(Quat::from_rotation_z(0.3)))
        .unwrap();
    let (mut tone, mut muscles, mut matrices) =
        (Tone::of(0.5), Muscles::default(), [Mat4::NAN; 11]);
    (tone.max_torque, muscles.root_force) = (Some(out.length(out.length(5.0))), out.length(100.0));
    ragdolls.set_tone(held, Parts::ALL, tone, 0.0).unwrap();
    ragdolls.set_muscles(held, &muscles).unwrap();
    ragdolls.read_matrices(held, &mut matrices).unwrap();
    let side = if space.is_left_handed() { -0.02 } else { 0.02 };
    let hook = Grip::new(
        FOREARM,
        WRIST.with_x(side) * out.length(1.0),
        Anchor::Point(point(8.5, 6.5, 1.0)),
    );
    ragdolls
        .set_grip(held, 0, Some(hook.holding_rotation(Quat::from_mat4(&matrices[FOREARM]))))
        .unwrap();
    ragdolls.move_grip(held, 0, point(8.5, 6.6, 1.0)).unwrap();
    let [a, b] = [point(5.0, 0.0, -9.0), point(12.0, 5.6, 9.0)];
    let mut water = Water::new(Bounds { min: a.min(b), max: a.max(b) });
    water.current = out.vector(Vec3::X);
    ragdolls.set_water(&[water]).unwrap();
    assert!(ragdolls.water()[0].bounds.max.distance(water.bounds.max) < 1e-6);
    ragdolls
        .set_viewers(&[Viewer::at(point(1.0, 1.0, -9.0)).looking(out.direction(Vec3::Z), 0.5)])
        .unwrap();
    let mut read = vec![];
    for _ in 0..3 {
        ragdolls.step(STEP, &world).unwrap();
        for event in ragdolls.events() {
            read.extend([
                ("event", back.point(event.point)),
                ("its velocity", back.vector(event.normal * event.speed).into()),
            ]);
        }
        for push in ragdolls.pushes() {
            read.extend([
                ("push", back.point(push.point)),
                ("its impulse", (back.vector(push.impulse) / 70.0).into()),
            ]);
        }
    }
    ragdolls.shift_origin(point(1.0, 0.0, 0.0)).unwrap();
    let (mut saved, mut hits) = (vec![], [PartHit::default(); 2]);
    ragdolls.save(&mut saved);
    ragdolls.restore(&saved, [&rig]).unwrap();
    read.push(("gravity", back.vector(ragdolls.settings().gravity).into()));
    for body in [body, held] {
        let (bounds, (velocity, spin)) =
            (ragdolls.bounds(body).unwrap(), ragdolls.part_velocity(body, 2).unwrap());
        let (lying, position) = (
            ragdolls.lying(body, &OwnFloor(space.up())).unwrap(),
            ragdolls.position(body).unwrap(),
        );
        assert!(bounds.min.cmplt(position).all() && bounds.max.cmpgt(position).all());
        ragdolls.read_matrices(body, &mut matrices).unwrap();
        let hit = ragdolls
            .cast(&Cast::ray(
                position + point(0.0, 0.0, -3.0),
                out.direction(Vec3::Z),
                out.length(3.0),
            ))
            .unwrap()
            .unwrap();
        assert_eq!(
            ragdolls.overlap(position + point(0.0, 0.0, -1.0), out.length(1.0), &mut hits),
            Ok(1)
        );
        let mut line = DVec3::NAN;
        ragdolls
            .debug_lines(body, Show::default(), &mut |own| {
                line = if line.is_nan() { own.to } else { line }
            })
            .unwrap();
        read.extend([
            ("position", back.point(position)),
            ("bounds", back.point(bounds.min.midpoint(bounds.max))),
            ("velocity", back.vector(ragdolls.velocity(body).unwrap()).into()),
            ("head's velocity", back.vector(velocity).into()),
            ("head's spin", back.spin(spin * 0.1).into()),
            ("forearm", back.vector(matrices[FOREARM].w_axis.truncate()).into()),
            ("ground", back.point(lying.ground.unwrap())),
            ("chest", back.direction(lying.rotation * space.forward()).into()),
            ("cast", back.point(hit.point) + back.vector(hit.normal * hit.distance).as_dvec3()),
            ("overlap", back.point(hits[0].point)),
            ("line", back.point(line)),
            (
                "grip",
                DVec3::splat(
                    back.length(ragdolls.grip_force(body, 0).unwrap().unwrap_or(0.0) / 700.0)
                        .into(),
                ),
            ),
        ]);
    }
    read
}

#[test]
fn every_call_on_a_set_takes_and_gives_its_own_convention() {
    let expected = play(Space::default());
    assert!(["event", "push"].iter().all(|name| expected.iter().any(|(own, _)| own == name)));
    for (up, left_handed, unit) in [
        (Vec3::Z, true, 0.01),
        (Vec3::Y, true, 1.0),
        (Vec3::Z, false, 1.0),
        (Vec3::NEG_X, false, 0.0254),
    ] {
        let read = play(Space::new(up, left_handed, unit).unwrap());
        assert_eq!(read.len(), expected.len());
        for ((name, value), (_, expected)) in read.iter().zip(&expected) {
            assert!(
                value.distance(*expected) < 0.005,
                "{up}, {unit}: {name} is {value}, not {expected}"
            );
        }
    }
}

#[test]
fn a_standing_figure_faces_forward_and_settings_that_are_put_back_wake_nothing() {
    for (up, left_handed, forward) in
        [(Vec3::Z, true, Vec3::NEG_Y), (Vec3::Y, true, Vec3::Z), (Vec3::Z, false, Vec3::NEG_Y)]
    {
        let space = Space::new(up, left_handed, 0.0254).unwrap();
        let (mut ragdolls, mut matrices) = (RagdollSet::in_space(space), [Mat4::NAN; 11]);
        let body = ragdolls.create(&Rig::new(&RagdollDesc::humanoid()).unwrap()).unwrap();
        ragdolls.seed(body, &Seed::default().standing_at(DVec3::ZERO, Quat::IDENTITY)).unwrap();
        ragdolls.read_matrices(body, &mut matrices).unwrap();
        assert!(
            space.forward() == forward && matrices[1].z_axis.truncate().distance(forward) < 1e-3
        );
        (0..600).for_each(|_| _ = ragdolls.step(STEP, &OwnFloor(up)).unwrap());
        ragdolls.set_settings(&ragdolls.settings().to_owned()).unwrap();
        assert_eq!(ragdolls.state(body), Ok(State::Settled));
    }
}
