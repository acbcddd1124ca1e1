//! Scenery with mass, in a host that only integrates. The adapters' tests have real engines.

use crate::allocation::allocations;
use crate::stage::MASS;
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    Anchor, Cast, Grip, Mass, Mount, ObjectId, RagdollDesc, RagdollId, RagdollSet, Rig, Scenery,
    Seed, Settings, Space, State, Surface,
};
use ragdoll_testkit::replay::{Dice, Script, played};
use ragdoll_testkit::workload::{Figure, Launch, Posture};
use ragdoll_world::{Geometry, Placement, World};

/// Figures and one box, which feels no gravity and cannot turn.
struct Host {
    ragdolls: RagdollSet,
    bodies: Vec<RagdollId>,
    world: World,
    prop: ObjectId,
    mass: f32,
    position: DVec3,
    velocity: Vec3,
    /// 1 along those that it can move on.
    axes: Vec3,
}

impl Host {
    fn new(gravity: f32, size: Vec3, mass: f32, position: DVec3) -> Self {
        let (mut settings, mut world) = (Settings::default(), World::default());
        (settings.gravity, settings.drag) = (Vec3::NEG_Y * gravity, 0.0);
        let prop = world
            .add(&Geometry::box_of(size).unwrap(), Placement::at(position), Surface::default())
            .unwrap();
        world.set_mass(prop, Some(Mass::new(mass, Vec3::INFINITY))).unwrap();
        let ragdolls = RagdollSet::new(&settings).unwrap();
        let (velocity, axes) = (Vec3::ZERO, Vec3::ONE);
        Self { ragdolls, bodies: vec![], world, prop, mass, position, velocity, axes }
    }

    fn add(&mut self, seed: Seed<'_>) -> RagdollId {
        let body = self.ragdolls.create(&Rig::new(&RagdollDesc::humanoid()).unwrap()).unwrap();
        self.ragdolls.seed(body, &seed).unwrap();
        self.bodies.push(body);
        body
    }

    fn add_floor(&mut self) {
        let floor = Geometry::box_of(vec3(90.0, 1.0, 90.0)).unwrap();
        self.world.add(&floor, Placement::at(DVec3::Y * -0.5), Surface::default()).unwrap();
    }

    /// Lets the prop slide along one `axis` only.
    fn put_on_rails(&mut self, axis: Vec3) {
        let mass = Mass::new(self.mass, Vec3::ONE).with_mount(Mount::Slider { axis });
        self.world.set_mass(self.prop, Some(mass)).unwrap();
        self.axes = axis;
    }

    /// Returns the sum of the pushes.
    fn tick(&mut self, dt: f64) -> Vec3 {
        self.position += self.velocity.as_dvec3() * dt;
        self.world.move_to(self.prop, Placement::at(self.position), dt).unwrap();
        self.ragdolls.step(dt, &self.world).unwrap();
        let impulse: Vec3 = self.ragdolls.pushes().iter().map(|push| push.impulse).sum();
        self.velocity += self.axes * impulse / self.mass;
        impulse
    }

    /// Of the figures' centres and the prop, in N·s and J.
    fn momentum_and_energy(&self) -> (Vec3, f32) {
        let bodies =
            self.bodies.iter().map(|&body| (MASS as f32, self.ragdolls.velocity(body).unwrap()));
        let all = bodies.chain([(self.mass, self.velocity)]);
        all.fold((Vec3::ZERO, 0.0), |sum, (mass, it)| {
            (sum.0 + it * mass, sum.1 + 0.5 * mass * it.length_squared())
        })
    }
}

#[test]
fn a_collision_keeps_momentum_and_gains_no_energy_at_any_mass_and_rate() {
    let mut dice = Dice(17);
    for mass in [0.2, 2.0, 20.0, 200.0, 690.0, 710.0, 20_000.0] {
        for (hertz, figures) in [(30, 1), (60, 1), (144, 1), (60, 3)] {
            let mut host = Host::new(0.0, vec3(5.0, 2.0, 0.5), mass, dvec3(0.0, 1.0, 1.5));
            for index in 0..figures {
                let seed = Seed::default().with_position(DVec3::X * (1.5 * f64::from(index) - 1.5));
                host.add(
                    seed.with_rotation(Quat::from_rotation_y(dice.within(3.0)))
                        .with_velocity(Vec3::Z * 6.0),
                );
            }
            let (momentum, energy) = host.momentum_and_energy();
            (0..hertz).for_each(|_| _ = host.tick(1.0 / f64::from(hertz)));
            let (now, left) = host.momentum_and_energy();
            let what = format!(
                "{figures} on {mass} kg at {hertz} Hz: {now} of {momentum}, {left} of {energy}, {}",
                host.velocity
            );
            assert!(
                now.distance(momentum) < 0.02 * momentum.length() && left <= energy * 1.001,
                "{what}"
            );
            let together = momentum.z / (mass + figures as f32 * MASS as f32);
            assert!((0.9..1.6).contains(&(host.velocity.z / together)), "{what}");
        }
    }
}

#[test]
fn a_settled_body_weighs_on_a_prop_on_every_tick_until_it_is_destroyed() {
    for hertz in [30, 60, 240] {
        let (mut host, dt) =
            (Host::new(9.81, vec3(4.0, 0.2, 4.0), 40.0, DVec3::Y * -0.1), 1.0 / f64::from(hertz));
        let at_its_stop = Mass::new(40.0, Vec3::ONE)
            .with_mount(Mount::Slider { axis: Vec3::Y })
            .with_play([0.0, 1.0]);
        host.world.set_mass(host.prop, Some(at_its_stop)).unwrap();
        host.mass = f32::INFINITY;
        let body = host.add(Seed::default().with_velocity(Vec3::Z));
        (0..5 * hertz).for_each(|_| _ = host.tick(dt));
        for _ in 0..20 {
            let weight = -host.tick(dt).y / dt as f32;
            assert!((weight / (9.81 * MASS as f32) - 1.0).abs() < 0.02, "{weight} N at {hertz} Hz");
            assert!(host.ragdolls.pushes().iter().all(|push| push.is_resting));
            assert_eq!(
                (host.ragdolls.state(body), host.ragdolls.stats().solved),
                (Ok(State::Settled), 0)
            );
        }
        host.ragdolls.destroy(body).unwrap();
        let wakes_it = |_| {
            host.tick(dt);
            host.ragdolls.pushes().iter().any(|push| !push.is_resting)
        };
        assert_eq!((0..hertz).map(wakes_it).filter(|&it| it).count(), 1);
        assert!(host.ragdolls.pushes().is_empty());
    }
}

#[test]
fn a_grip_tows_its_object() {
    for mass in [1.0, 70.0, 2000.0] {
        let mut host = Host::new(0.0, Vec3::splat(0.2), mass, dvec3(0.0, 1.0, -1.0));
        let body = host.add(Seed::default().with_velocity(Vec3::Z * 2.0));
        let point = (host.ragdolls.position(body).unwrap() - host.position).as_vec3();
        let grip = Grip::new(0, Vec3::ZERO, Anchor::Object { object: host.prop, point });
        host.ragdolls.set_grip(body, 0, Some(grip)).unwrap();
        (0..120).for_each(|_| _ = host.tick(1.0 / 60.0));
        let together = 2.0 * MASS as f32 / (MASS as f32 + mass);
        assert!((host.velocity.z / together - 1.0).abs() < 0.1, "{mass} kg: {}", host.velocity);
    }
}

#[test]
fn a_hinge_turns_the_same_way_in_a_mirrored_space() {
    let mass = Mass::of_box(15.0, vec3(100.0, 5.0, 200.0))
        .with_mount(Mount::Hinge { point: Vec3::X * 50.0, axis: Vec3::Z });
    let mut world = World::new(Space::new(Vec3::Z, true, 0.01).unwrap());
    let turned = Placement::new(DVec3::ZERO, Quat::from_rotation_z(0.1));
    let door = world
        .add(&Geometry::box_of(Vec3::ONE).unwrap(), Placement::IDENTITY, Surface::default())
        .unwrap();
    world.set_mass(door, Some(mass)).unwrap();
    world.move_to(door, turned, 0.1).unwrap();
    let seen = world.props().unwrap().mass(door).unwrap();
    let Mount::Hinge { point, axis } = seen.mount else { panic!("{seen:?}") };
    assert!(
        (point.length() - 0.5).abs() < 1e-5 && (seen.inertia.y - 1.253).abs() < 1e-3,
        "{seen:?}"
    );
    assert!(axis.dot(world.motion(door).unwrap().spin) > 0.99);
}

#[test]
fn a_mass_that_cannot_be_right_is_refused_by_its_field() {
    let Host { mut world, prop, .. } = Host::new(0.0, Vec3::ONE, 1.0, DVec3::ZERO);
    let (good, revision) = (world.mass_of(prop).unwrap().unwrap(), world.revision());
    for (field, mass) in [
        ("`mass`", Mass::new(f32::NAN, Vec3::ONE)),
        ("`inertia`", Mass::new(1.0, Vec3::ZERO)),
        ("`centre`", good.with_centre(Vec3::INFINITY)),
        ("`axis`", good.with_mount(Mount::Slider { axis: Vec3::ZERO })),
        ("`play`", good.with_play([f32::NAN; 2])),
    ] {
        assert!(world.set_mass(prop, Some(mass)).unwrap_err().to_string().contains(field));
    }
    assert_eq!(world.revision(), revision);
    world.set_mass(prop, None).unwrap();
    assert!(world.props().is_none());
}

#[test]
fn a_prop_that_creeps_into_a_sleeper_wakes_it_after_about_a_centimetre() {
    let mut host = Host::new(9.81, vec3(1.0, 1.0, 6.0), 20.0, dvec3(9.0, 0.6, 0.0));
    host.add_floor();
    let body = host.add(Launch::lying(DVec3::ZERO).place(Seed::default()));
    (0..240).for_each(|_| _ = host.tick(1.0 / 60.0));
    let (figure, mut parts) = (Figure::new(&RagdollDesc::humanoid()), [Mat4::NAN; 11]);
    host.ragdolls.read_matrices(body, &mut parts).unwrap();
    let edge = Posture::new(&figure, &parts).bounds().1.x + 0.5;
    (host.position, host.velocity) = (dvec3(edge + 0.1, 0.502, 0.0), Vec3::NEG_X * 0.01);
    host.world.place(host.prop, Placement::at(host.position)).unwrap();
    while host.ragdolls.state(body) == Ok(State::Settled) && host.position.x > edge - 0.1 {
        host.tick(1.0 / 60.0);
    }
    let depth = edge - host.position.x;
    assert!((0.005..0.012).contains(&depth), "{depth} m");
}

#[test]
fn bodies_that_lean_on_both_sides_of_a_light_panel_come_to_rest() {
    let mut dice = Dice(5);
    for (hertz, pairs) in [(30, 1), (60, 1), (75, 1), (30, 4), (60, 4), (75, 4)] {
        let mut host = Host::new(9.81, vec3(8.0, 2.0, 0.06), 5.0, DVec3::Y * 1.05);
        host.add_floor();
        host.put_on_rails(Vec3::Z);
        for (place, side) in (0..pairs).flat_map(|place| [(place, -1.0), (place, 1.0)]) {
            let position = vec3(1.8 * place as f32 - 2.7, 0.0, side * (0.6 + dice.within(0.1)));
            let seed = Seed::default()
                .standing_at(position.into(), Quat::from_rotation_y(dice.within(3.0)));
            host.add(seed.with_velocity(Vec3::Z * -2.0 * side));
        }
        let mut forced = 0;
        for _ in 0..7 * hertz {
            host.tick(1.0 / f64::from(hertz));
            // Its rails have a little friction.
            host.velocity.z -= host.velocity.z.clamp(-2.0 / hertz as f32, 2.0 / hertz as f32);
            forced += host.ragdolls.stats().forced;
        }
        let what = format!("{pairs} pairs at {hertz} Hz, {}", host.velocity);
        assert_eq!((host.ragdolls.stats().active, forced), (0, 0), "{what}");
    }
}

#[test]
fn a_light_prop_that_many_bodies_meet_at_once_is_not_flung() {
    for (hertz, is_thrown) in [(30, false), (60, false), (30, true), (60, true)] {
        let mut host = Host::new(0.0, vec3(20.0, 2.0, 0.2), 2.0, dvec3(0.0, 1.0, 2.0));
        let mut speeds = [0.0, 6.0];
        speeds.rotate_left(usize::from(is_thrown));
        for place in 0..8 {
            let seed = Seed::default().with_position(DVec3::X * (2.0 * f64::from(place) - 7.0));
            host.add(seed.with_velocity(Vec3::Z * speeds[1]));
        }
        host.velocity = Vec3::NEG_Z * speeds[0];
        let speed = |_| (host.tick(1.0 / f64::from(hertz)), host.velocity.z).1;
        let fastest = (0..hertz).map(speed).fold(f32::MIN, f32::max) - speeds[1];
        assert!(
            (-0.5..1.5).contains(&fastest),
            "{fastest} m/s faster than the bodies at {hertz} Hz"
        );
    }
}

#[test]
fn a_sleeper_falls_when_the_prop_under_it_creeps_away() {
    let mut host = Host::new(9.81, vec3(4.0, 0.5, 0.6), 5000.0, dvec3(0.0, 0.25, -0.5));
    host.add_floor();
    host.mass = f32::INFINITY;
    let body = host.add(Launch::lying(DVec3::Y * 0.6).place(Seed::default()));
    (0..360).for_each(|_| _ = host.tick(1.0 / 60.0));
    assert_eq!(host.ragdolls.state(body), Ok(State::Settled));
    let top = |host: &Host| host.ragdolls.bounds(body).unwrap().max.y;
    let before = top(&host);
    host.velocity = Vec3::NEG_Y * 0.015;
    (0..900).for_each(|_| _ = host.tick(1.0 / 60.0));
    let sunk = before - top(&host);
    assert!(sunk > 0.12, "{sunk} m");
}

#[test]
fn a_body_that_starts_inside_a_hull_comes_out() {
    let mut dice = Dice(3);
    for trial in 0..10 {
        let mut host = Host::new(9.81, Vec3::ONE, 1.0, DVec3::X * 50.0);
        let boulder: Vec<_> =
            (0..60).map(|_| dice.vector(1.0).normalize() * vec3(4.0, 1.0, 4.0)).collect();
        let hull = Geometry::convex_hull(&boulder).unwrap();
        host.world.add(&hull, Placement::IDENTITY, Surface::default()).unwrap();
        let body = host.add(
            Seed::default()
                .with_position(dvec3(0.0, 0.5, 0.9))
                .with_rotation(Quat::from_rotation_x(-1.57)),
        );
        (0..120).for_each(|_| _ = host.tick(1.0 / 60.0));
        let pelvis = host.ragdolls.position(body).unwrap();
        let top = host.world.cast(&Cast::ray(pelvis.with_y(2.0), Vec3::NEG_Y, 3.0)).unwrap();
        let over = pelvis.y - f64::from(2.0 - top.distance);
        assert!(over > 0.07, "{trial}: {over} m over the hull");
    }
}

#[test]
fn a_step_among_props_allocates_nothing() {
    let mut game = played(Script::Props, 31);
    assert_eq!(allocations(|| (31..249).for_each(|_| game.play().unwrap())), 0);
}

#[test]
fn a_step_of_many_bodies_on_one_prop_allocates_nothing() {
    let mut host = Host::new(9.81, vec3(6.0, 0.2, 6.0), 40.0, DVec3::Y * 0.1);
    host.add_floor();
    host.mass = f32::INFINITY;
    let mut dice = Dice(9);
    for _ in 0..70 {
        host.add(Launch::lying(dice.vector(2.0).with_y(0.6).into()).place(Seed::default()));
    }
    host.tick(1.0 / 60.0);
    assert_eq!(allocations(|| (0..60).for_each(|_| _ = host.tick(1.0 / 60.0))), 0);
}
