//! A game that was written against release 0.1, and calls every public function. It never changes.

use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec2, Vec3, dvec2, dvec3, vec3};
use ragdoll_core::*;
use ragdoll_world::{Geometry, Placement, World};

pub fn main() -> Result<()> {
    let mut game = Game::new(descs()?.map(|(_, desc)| Rig::new(&desc).unwrap()))?;
    (0..TICKS).try_for_each(|_| game.tick())?;
    ask(&game)?;
    send(&game)?;
    roll_back(&mut game)?;
    get_up(&mut game)?;
    disturb(&mut game)?;
    carry_a_lamp()?;
    throw_a_sprite(&game.rigs[2])?;
    convert()
}

pub const TICKS: u32 = 300;
const TRUCK: u64 = 7;

fn unreal() -> Result<Space> {
    Space::new(Vec3::Z, true, 0.01)
}

/// In Unreal's convention.
fn skeleton() -> Skeleton {
    let at = |x, y, z| Transform { translation: vec3(x, y, z), ..Transform::IDENTITY };
    let mut bones = vec![Bone::new("pelvis", None, at(0.0, 0.0, 97.0))];
    let mut chain = |mut parent, links: &[(&str, Transform)], side: &str| {
        for (name, rest) in links {
            bones.push(Bone::new(format!("{name}{side}"), Some(parent), *rest));
            parent = bones.len() - 1;
        }
    };
    let rise = |z| at(0.0, 0.0, z);
    chain(
        0,
        &[("spine", rise(11.0)), ("chest", rise(20.0)), ("neck", rise(23.0)), ("skull", rise(9.0))],
        "",
    );
    for (side, y) in [("_l", -1.0), ("_r", 1.0)] {
        let arm = [at(0.0, 19.0 * y, 16.0), at(0.0, 21.0 * y, -21.0), at(2.0, 18.0 * y, -18.0)];
        chain(2, &[("upperarm", arm[0]), ("lowerarm", arm[1]), ("hand", arm[2])], side);
        let leg = [at(0.0, 9.0 * y, -5.0), at(1.0, 0.0, -42.0), at(-1.0, 0.0, -42.0)];
        chain(0, &[("thigh", leg[0]), ("calf", leg[1]), ("foot", leg[2])], side);
    }
    bones.push(Bone::new("ik hand", None, at(2.0, -58.0, 105.0)));
    Skeleton::new(bones)
}

/// Between them, their rig files have every record.
pub fn descs() -> Result<[(&'static str, RagdollDesc); 3]> {
    let (skeleton, skin) =
        (skeleton(), [SkinVertex::new(vec3(0.0, 0.0, 175.0), [4; 4], [0.25; 4])]);
    let fit = Fit::new(&skeleton).with_space(unreal()?).with_scale(1.0).with_mass(80.0);
    let fit = fit.with_kind(BodyKind::Humanoid).with_bone_map(&[("head", "skull")]);
    assert!(fit.with_skin(&skin).desc().is_ok() && RagdollDesc::fit(&Skeleton::default()).is_err());
    let mut hero = fit.desc()?;
    let bones = hero.skeleton.as_mut().unwrap();
    assert_eq!((bones.kind.map(BodyKind::name), bones.role("head")), (Some("humanoid"), Some(4)));
    bones.rides[17] = Ride::Bone(skeleton.find_bone("hand_l").unwrap());
    bones.warnings.push("a \"quoted\" warning".into());
    hero.joint_mut("neck").unwrap().kind = JointKind::cone(0.6, 0.4);

    let mut dog = RagdollDesc::quadruped();
    dog.scale(0.45)?;
    dog.set_mass(30.0)?;
    dog.scale_limits(1.1)?;
    let (chest, size) = (dog.find_part("chest").unwrap(), Vec3::splat(0.2));
    dog.parts[chest].shapes.push(Shape::Box {
        size,
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
    });
    dog.joint_mut("tail").unwrap().limited = false;

    let rest = |angle| FlatPose { position: dvec2(0.0, -90.0), angle };
    let leg = FlatBone::new("leg", Some(0), rest(1.5), 90.0, 14.0);
    let bones = [
        FlatBone::new("body", None, rest(-1.5), 60.0, 24.0),
        leg.with_limits(AngleRange::degrees(-120.0, 25.0)),
    ];
    let sprite = RagdollDesc::from_flat_bones(&bones, FlatSpace::new(100.0, true)?)?;
    assert_eq!(RagdollDesc::from_text(&hero.to_text())?, hero);
    Ok([("hero", hero), ("dog", dog), ("sprite", sprite)])
}

/// The ground, a truck's deck, and one of every other kind. In Unreal's convention.
pub fn geometries() -> Result<Vec<Geometry>> {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 100.0);
    Ok(vec![
        Geometry::plane(Vec3::Z)?,
        Geometry::box_of(vec3(900.0, 900.0, 20.0))?,
        Geometry::capsule(Vec3::ZERO, corners[3], 20.0)?,
        Geometry::convex_hull(&corners)?,
        Geometry::mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?,
        Geometry::heightfield(&[0.0, 10.0, 20.0, 5.0], 2, 2, Vec2::splat(100.0))?,
        Geometry::compound(&[(Placement::IDENTITY, Geometry::ball(50.0)?)])?,
    ])
}

struct InTurn;

impl Jobs for InTurn {
    fn run(&self, count: u32, job: &(dyn Fn() + Sync)) {
        (0..count).for_each(|_| job());
    }
}

pub struct Game {
    pub rigs: [Rig; 3],
    pub world: World,
    pub ragdolls: RagdollSet,
    /// A rider, one that is animated, one that hangs, one that floats, one that follows, and a sprite.
    pub bodies: [RagdollId; 6],
    pub time: f64,
    truck: ObjectId,
    kinds: Vec<EventKind>,
}

impl Game {
    pub fn new(rigs: [Rig; 3]) -> Result<Self> {
        let (mut world, geometries) = (World::new(unreal()?), geometries()?);
        let surface = Surface::default().with_friction(0.8).with_restitution(0.1);
        world.add(&geometries[0], Placement::IDENTITY, surface.with_groups(Surface::SCENERY))?;
        let truck = world.add(&geometries[1], Placement::IDENTITY, surface.with_user_id(TRUCK))?;
        world.set_surface(truck, world.surface(truck)?.with_report_pushes(true))?;
        world.place(truck, Placement::at(DVec3::Z * 50.0))?;
        let far =
            |number: u32| Placement::new(DVec3::Y * f64::from(9000 + 500 * number), Quat::IDENTITY);
        for (geometry, number) in geometries[2..].iter().zip(0..) {
            world.add(geometry, far(number), surface.with_groups(Surface::CHARACTERS))?;
        }
        let gone = world.add(&geometries[2], far(9), surface)?;
        world.remove(gone)?;

        let mut settings = Settings::default();
        (settings.max_active, settings.threads, settings.follow_limit) = (50, 2, 12.0);
        let mut ragdolls = RagdollSet::new(&settings)?;
        let gone = ragdolls.create(&rigs[1])?;
        ragdolls.destroy(gone)?;
        let bodies = [0, 0, 1, 1, 1, 2].map(|rig| ragdolls.create(&rigs[rig]).unwrap());
        let (pose, turn) = (skeleton().rest_pose(), Quat::IDENTITY);
        let running = Seed::from_pose(&pose).with_position(DVec3::Z * 70.0).with_rotation(turn);
        ragdolls
            .seed(bodies[0], &running.with_previous(&pose, dvec3(-2.0, 0.0, 70.0), turn, STEP))?;
        ragdolls.apply_impulse(bodies[0], 1, Vec3::X * 30.0, Some(DVec3::Y * 2.0))?;
        let standing = Seed::from_pose(&pose).standing_at(DVec3::Y * 1000.0, turn);
        ragdolls.seed(bodies[1], &standing)?;
        ragdolls.animate(bodies[1], &standing)?;
        let arm = rigs[0].branch(rigs[0].part_of_bone(5).unwrap());
        ragdolls.set_tone(bodies[1], Parts::ALL & !arm, Tone::ANIMATED, 0.0)?;
        ragdolls.set_tone(bodies[1], Parts::only(2) | Parts::from_bits(2), Tone::of(0.6), 60.0)?;
        let mut muscles = ragdolls.muscles(bodies[1])?;
        (muscles.brace, muscles.root_force) = (true, 900.0);
        ragdolls.set_muscles(bodies[1], &muscles)?;
        for (body, x) in bodies[2..].iter().zip([-10.0, -20.0, -30.0, -40.0]) {
            let seed = Seed::default().with_position(dvec3(x, 2.0, 0.0));
            ragdolls.seed(*body, &seed.with_velocity(Vec3::Z).with_spin(Vec3::X))?;
        }
        let hook = Grip::new(3, Vec3::ZERO, Anchor::Point(dvec3(-10.0, 3.0, 0.0)));
        ragdolls.set_grip(bodies[2], 1, Some(hook.breaking_at(1e5)))?;
        let pool = Bounds { min: dvec3(-24.0, 0.0, -9.0), max: dvec3(-16.0, 1.5, 9.0) };
        ragdolls.set_water(&[Water::new(pool), Water::level(-5.0)])?;
        let mut options = ragdolls.options(bodies[4])?;
        (options.pile, options.priority, options.quality) = (3, 2.0, Quality::Medium);
        ragdolls.set_options(bodies[4], &options)?;
        ragdolls.follow(bodies[4], Some(dvec3(-31.0, 0.5, 0.0)))?;
        ragdolls.set_viewers(&[Viewer::at(DVec3::Y).looking(Vec3::NEG_X, std::f32::consts::PI)])?;
        Ok(Self { rigs, world, ragdolls, bodies, time: 0.0, truck, kinds: vec![] })
    }

    pub fn tick(&mut self) -> Result<()> {
        self.time += STEP;
        self.world.move_to(self.truck, Placement::at(dvec3(100.0 * self.time, 0.0, 50.0)), STEP)?;
        self.ragdolls.move_grip(self.bodies[2], 1, dvec3(-10.0, 3.0, self.time))?;
        self.ragdolls.step_on(&InTurn, STEP, &self.world)?;
        self.kinds.extend(self.ragdolls.events().iter().map(|event: &Event| event.kind));
        assert!(self.ragdolls.pushes().iter().all(|push: &Push| push.object == self.truck));
        Ok(())
    }
}

fn ask(Game { ragdolls, world, rigs: [hero, ..], bodies, truck, kinds, .. }: &Game) -> Result<()> {
    assert!(kinds.contains(&EventKind::Impact) && kinds.contains(&EventKind::Splash));
    assert_eq!((ragdolls.bodies().count(), ragdolls.water().len()), (6, 2));
    assert!(ragdolls.stats().active > 0 && ragdolls.simd() != Simd::Auto);
    assert!(
        ragdolls.grip_force(bodies[2], 1)?.unwrap() > 100.0
            && ragdolls.length_error(bodies[2])? < 0.05
    );
    assert_eq!(ragdolls.tone(bodies[1], hero.find_part("forearm_l").unwrap())?, Tone::LIMP);
    assert!(hero.branch(0).contains(1) && hero.branch(0).to_bits().count_ones() == 11);
    assert!(hero.parent(0).is_none() && hero.centre_of_mass(0).is_some());
    assert!((hero.scaled(2.0)?.desc().mass() - 80.0).abs() < 0.01);

    let (rider, root) = (RagdollId::from_bits(bodies[0].to_bits()), ragdolls.position(bodies[0])?);
    let (mut parts, mut bones) =
        (vec![Mat4::NAN; hero.part_count()], vec![Mat4::NAN; hero.bone_count()]);
    ragdolls.read_matrices(rider, &mut parts)?;
    ragdolls.read_bones(rider, &mut bones)?;
    assert!(bones[0].w_axis.x > 400.0 && (60.0..110.0).contains(&parts[0].w_axis.z), "it rides");
    let origin = parts[0].w_axis.truncate().as_dvec3();
    ragdolls.read_matrices_from(rider, origin, &mut parts)?;
    ragdolls.read_bones_from(rider, origin, &mut bones)?;
    assert!(
        parts[0].w_axis.truncate().length() < 0.01 && bones[0].w_axis.truncate().length() < 20.0
    );
    assert!(ragdolls.bounds(rider)?.overlaps(&Bounds { min: root, max: root }));

    let down = Cast::ball(root + DVec3::Y * 3.0, Vec3::NEG_Y, 9.0, 0.1);
    assert_eq!(ragdolls.cast(&down)?.map(|hit| hit.body), Some(rider));
    assert_eq!(ragdolls.overlap(root, 1.0, &mut [PartHit::default(); 4])?, 1);
    assert_eq!(world.cast(&down).map(|hit| hit.surface.user_id), Some(TRUCK));
    assert!(
        world.ground(&Cast::ray(root, Vec3::NEG_Y, 9.0)).is_some() && world.revision().is_some()
    );
    assert!((world.motion(*truck).unwrap().velocity.length() - 1.0).abs() < 0.01);
    let mut shapes = 0;
    let mut count = |line: DebugLine| shapes += usize::from(line.kind == LineKind::Shape);
    ragdolls.debug_lines(rider, Show::default(), &mut count)?;
    assert!(shapes > 11);
    Ok(())
}

fn send(Game { ragdolls, world, bodies, time, .. }: &Game) -> Result<()> {
    let (mut client, mut sender) = (RagdollSet::default(), Sender::new(16));
    let (replica, mut buffer) =
        (client.create(ragdolls.rig(bodies[0])?)?, [0; limits::MAX_UPDATE_BYTES]);
    let length = ragdolls.write_update(bodies[0], &mut sender, *time, world, &mut buffer)?;
    if let Some(receipt) = client.receive_update(replica, &buffer[..length], *time)? {
        sender.acknowledge(receipt);
    }
    client.pose_replicas(*time, world)?;
    assert!(client.is_replica(replica)?);
    assert!(client.position(replica)?.distance(ragdolls.position(bodies[0])?) < 0.01);
    Ok(())
}

fn roll_back(Game { ragdolls, world, rigs, .. }: &mut Game) -> Result<()> {
    let (mut set_bytes, mut world_bytes, hash) = (vec![], vec![], ragdolls.state_hash());
    ragdolls.save(&mut set_bytes);
    world.save(&mut world_bytes);
    ragdolls.shift_origin(DVec3::X)?;
    world.shift_origin(unreal()?.outward().point(DVec3::X))?;
    world.restore(&world_bytes, &geometries()?)?;
    assert_eq!(
        (ragdolls.restore(&set_bytes, &*rigs)?, ragdolls.state_hash()),
        (Restored::Exact, hash)
    );
    Ok(())
}

fn get_up(Game { ragdolls, world, bodies: [rider, ..], .. }: &mut Game) -> Result<()> {
    let standing = skeleton().rest_pose();
    let (mut fallen, mut pose) = (standing.clone(), standing.clone());
    let (lying, up): (Lying, GetUp) = (
        ragdolls.lying(*rider, world)?,
        ragdolls.plan_get_up(*rider, world, &standing, &standing)?,
    );
    ragdolls.read_pose(*rider, up.position, up.rotation, RelativeTo::Parent, &mut fallen)?;
    blend_poses(&fallen, &standing, 0.5, &mut pose)?;
    assert!(lying.face_up == up.face_up && (up.position.z - 60.0).abs() < 0.1);
    assert!((45.0..80.0).contains(&pose[0].translation.z));
    ragdolls.end(*rider)?;
    assert_eq!(ragdolls.state(*rider)?, State::Ended);
    Ok(())
}

fn disturb(Game { ragdolls, bodies: [.., dog, _], .. }: &mut Game) -> Result<()> {
    let mut settings = *ragdolls.settings();
    settings.gravity = Vec3::ZERO;
    ragdolls.set_settings(&settings)?;
    ragdolls.follow(*dog, None)?;
    ragdolls.teleport(*dog, DVec3::Y * 100.0, Quat::IDENTITY)?;
    ragdolls.pin(*dog, 0)?;
    ragdolls.unpin(*dog)?;
    ragdolls.wake(*dog)?;
    ragdolls.wake_in(&ragdolls.bounds(*dog)?)?;
    ragdolls.blast(DVec3::Y * 98.0, 10.0, 20.0)?;
    ragdolls.step(0.1, &())?;
    assert!(ragdolls.position(*dog)?.y > 101.0);
    ragdolls.destroy(*dog)?;
    assert_eq!(
        ragdolls.wake(*dog).map_err(|error: Error| error.kind()),
        Err(ErrorKind::StaleHandle)
    );
    Ok(())
}

/// A floor that moves along X at 1 m/s, and has come this far.
struct Belt(f64);

impl Belt {
    const OBJECT: ObjectId = ObjectId::from_bits(1);
}

impl Scenery for Belt {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let hit = Floor(0.0).cast(cast)?;
        Some(Hit::new(hit.distance, hit.normal, hit.surface.with_object(Self::OBJECT)))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let plane = Piece::Plane { normal: Vec3::Y, offset: -nearby.centre().y as f32 };
        assert!(
            nearby.half_size().y > 0.0
                && nearby.groups() != 0
                && nearby.times()[1] >= nearby.times()[0]
        );
        nearby.add(&Surface::default().with_object(Self::OBJECT), [plane]);
        true
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        (object.to_bits() == 1)
            .then(|| Motion::new(DVec3::X * self.0, Quat::IDENTITY, Vec3::X, Vec3::ZERO))
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        visit(Self::OBJECT, 1);
    }

    fn changes(&self, _: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        visit(&Change::new(ObjectId::NONE, Bounds::default()));
        true
    }
}

fn carry_a_lamp() -> Result<()> {
    let rod = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * 0.4, radius: 0.05 };
    let bend = AngleRange { min: -0.1, max: AngleRange::WIDEST };
    assert!(bend.middle() < bend.half_width());
    let mut desc = RagdollDesc::default();
    desc.parts.extend(
        [("base", 0.1), ("arm", 0.5)]
            .map(|(name, y)| PartDesc::new(name, 1.0, Vec3::Y * y, Quat::IDENTITY, rod)),
    );
    desc.joints.push(JointDesc::new("elbow", 0, 1, JointKind::Hinge { bend }));
    let bones = desc.set_skeleton_from_parts().skeleton.clone();
    desc.skeleton = Some(SkeletonDesc::new(bones, vec![Ride::Part(0), Ride::Part(1)]));

    let mut ragdolls = RagdollSet::default();
    let lamp = ragdolls.create(&Rig::new(&desc)?)?;
    ragdolls.seed(lamp, &Seed::from_parts(&[Mat4::from_translation(Vec3::Y * 0.1); 2]))?;
    for tick in 1..=30 {
        ragdolls.step(STEP, &Space::default().scenery(&Belt(f64::from(tick) * STEP)))?;
    }
    assert!(ragdolls.position(lamp)?.x > 0.05 && RagdollDesc::humanoid().parts.len() == 11);

    let mut pieces = 0;
    Belt(0.0).gather(
        &mut Nearby::new(DVec3::ZERO, Vec3::ONE, 1, &mut |_, _| pieces += 1).during([0.0, 0.1]),
    );
    assert_eq!(pieces, 1);
    Ok(())
}

fn throw_a_sprite(rig: &Rig) -> Result<()> {
    let (space, mut level, mut ragdolls) =
        (FlatSpace::new(100.0, true)?, FlatScenery::default(), RagdollSet::default());
    level.add_line(&[dvec2(-900.0, 0.0), dvec2(900.0, 0.0)], space, &Surface::default())?;
    let (body, mut poses) = (
        ragdolls.create(rig)?,
        [-1.5, 1.5].map(|angle| FlatPose { position: dvec2(0.0, -200.0), angle }),
    );
    let velocities = [FlatVelocity::ZERO, FlatVelocity { velocity: Vec2::ZERO, spin: 1.0 }];
    let seed = FlatSeed::new(&poses).with_velocities(&velocities).with_velocity(Vec2::X * 300.0);
    ragdolls.seed_flat(body, &seed.mirrored(true), space)?;
    (0..240).try_for_each(|_| ragdolls.step(STEP, &level).map(drop))?;
    ragdolls.read_flat(body, space, &mut poses)?;
    assert!(poses[0].position.x > 100.0 && (-90.0..0.0).contains(&poses[0].position.y));
    assert_eq!(
        space.point_from_world(space.point_to_world(dvec2(100.0, 50.0))),
        dvec2(100.0, 50.0)
    );
    assert!((space.vector_to_world(Vec2::Y * 100.0).y + 1.0).abs() < 1e-5);
    Ok(())
}

fn convert() -> Result<()> {
    let space = unreal()?;
    assert_eq!(
        (space.up(), space.is_left_handed(), space.metres_per_unit()),
        (Vec3::Z, true, 0.01)
    );
    let inward: Conversion = space.inward();
    assert_eq!((inward.length(200.0), inward.vector(Vec3::Z * 100.0)), (2.0, Vec3::Y));
    assert_eq!((inward.direction(Vec3::Z), inward.spin(Vec3::Z)), (Vec3::Y, Vec3::NEG_Y));
    assert_eq!(inward.rotation(Quat::IDENTITY), Quat::IDENTITY);
    Ok(())
}
