//! A game that was written against release 0.2. It goes on from that of 0.1, and calls what 0.2 added. It never changes.

use super::first;
pub use first::{TICKS, geometries};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3};
use ragdoll_core::*;
use ragdoll_world::parry3d::{math::Pose, shape::SharedShape};
use ragdoll_world::{Geometry, Placement, World};

pub fn main() -> Result<()> {
    let mut game = new_game(descs()?.map(|(_, desc)| Rig::new(&desc).unwrap()))?;
    (0..TICKS).try_for_each(|_| game.tick())?;
    stagger_and_rise()?;
    fall_in_centimetres()?;
    weigh_on_a_raft()
}

/// Between them, their rig files have every record.
pub fn descs() -> Result<[(&'static str, RagdollDesc); 3]> {
    let [(name, mut hero), dog, sprite] = first::descs()?;
    let knee = hero.joint_mut("knee_l").unwrap();
    (knee.damping, knee.end_damping, knee.hamstring_limit) = (Some(0.5), Some(2.0), Some(2.0));
    let bones = hero.skeleton.as_mut().unwrap();
    let hand = bones.skeleton.find_bone("hand_r").unwrap();
    let mut claw =
        Dangle::new(DangleKind::Gear, hand, [Vec3::X * 0.3, Vec3::Y * 0.05, Vec3::Z * 0.05]);
    claw.twist = AngleRange::degrees(-10.0, 10.0);
    assert_eq!(claw.kind.name(), "gear");
    bones.dangles.retain(|dangle| !dangle.bones.contains(&hand));
    bones.dangles.push(claw);

    let skin = [SkinVertex::new(Vec3::Z * 175.0, [4; 4], [0.25; 4])];
    let fit = Fit::new(&bones.skeleton).with_space(bones.space).with_bone_map(&[("head", "skull")]);
    let desc = fit.with_skin(&skin).with_accessories(&[]).leaving_alone(&["hand_l"]).desc()?;
    assert!((40.0..120.0).contains(&desc.mass_for_size()));
    Ok([(name, hero), dog, sprite])
}

/// That of 0.1 with a prop, a small hero who loses an arm and a claw, and one who stands.
pub fn new_game(rigs: [Rig; 3]) -> Result<first::Game> {
    let mut game = first::Game::new(rigs)?;
    let first::Game { ragdolls, world, rigs: [hero, ..], .. } = &mut game;
    let door =
        world.add(&geometries()?[2], Placement::at(DVec3::Y * -9000.0), Surface::default())?;
    let hinge = Mount::Hinge { point: Vec3::ZERO, axis: Vec3::Z };
    let mass = Mass::of_box(20.0, Vec3::splat(40.0)).with_centre(Vec3::Z * 50.0);
    world.set_mass(door, Some(mass.with_mount(hinge).with_play([1.0, 2.0])))?;
    assert_eq!(world.mass_of(door)?.map(|mass| mass.mount), Some(hinge));

    let [small, alive] = [(); 2].map(|()| ragdolls.create(hero).unwrap());
    let at = |y: f64| Seed::default().standing_at(DVec3::Y * y, Quat::IDENTITY);
    ragdolls.seed(small, &at(2000.0).with_scale(0.8).with_velocity(Vec3::X * 200.0))?;
    let mut options = ragdolls.options(small)?;
    (options.user_id, options.gravity_scale, options.drag) = (9, 0.9, Some(0.2));
    ragdolls.set_options(small, &options)?;
    let bones = &hero.desc().skeleton.as_ref().unwrap().skeleton;
    ragdolls.drop_gear(small, bones.find_bone("hand_r").unwrap())?;
    let arm = ragdolls.sever(small, hero.find_joint("shoulder_l").unwrap())?;
    assert_eq!((ragdolls.parts(arm)?.to_bits().count_ones(), ragdolls.scale(arm)?), (2, 0.8));
    ragdolls.seed(alive, &at(3000.0))?;
    let mut reactions = Reactions::ALIVE;
    (reactions.writhe, reactions.rise_after, reactions.seed) = (0.25, None, 3);
    ragdolls.set_reactions(alive, &reactions)?;
    Ok(game)
}

/// Whether an event of this `kind` comes within fifteen seconds.
fn comes(ragdolls: &mut RagdollSet, scenery: &dyn Scenery, kind: EventKind) -> bool {
    (0..900).any(|_| {
        ragdolls.step(STEP, scenery).unwrap();
        ragdolls
            .events()
            .iter()
            .any(|event| event.kind == kind && event.other == RagdollId::default())
    })
}

fn stagger_and_rise() -> Result<()> {
    let (rig, mut ragdolls, mut world) =
        (Rig::new(&RagdollDesc::humanoid())?, RagdollSet::default(), World::default());
    let floor = Geometry::from_parry(&SharedShape::halfspace(Vec3::Y))?;
    world.add(&floor, Pose::IDENTITY.into(), Surface::default())?;
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::default())?;
    ragdolls.hit(body, 1, Vec3::Z * 30.0, None)?;
    assert!(
        comes(&mut ragdolls, &world, EventKind::Recovered) && ragdolls.reactions(body)?.balance
    );
    ragdolls.blast_through_scenery(dvec3(0.0, 1.0, -1.0), 9.0, 8.0)?;
    assert!(ragdolls.velocity(body)?.z > 3.0 && ragdolls.part_velocity(body, 0)?.0.z > 3.0);
    assert!(comes(&mut ragdolls, &world, EventKind::LostBalance));
    (0..180).try_for_each(|_| ragdolls.step(STEP, &world).map(drop))?;
    ragdolls.rise(body)?;
    assert!(comes(&mut ragdolls, &world, EventKind::Stood));
    let footing: Footing = ragdolls.footing(body)?;
    assert!(
        footing.stance == Stance::Standing && footing.help.length() < 180.0 && footing.steps < 99
    );

    let (place, mut bytes) = (ragdolls.position(body)?, vec![]);
    let others = |own: RagdollId, _: usize| own != body;
    assert!(ragdolls.cast_filtered(&Cast::ray(place, Vec3::X, 9.0), &others)?.is_none());
    assert_eq!(ragdolls.overlap_filtered(place, 9.0, &others, &mut [PartHit::default()])?, 0);
    ragdolls.snapshot(&mut bytes);
    assert_eq!((ragdolls.restore(&bytes, [&rig])?, ragdolls.stats().forced), (Restored::Exact, 0));
    Ok(())
}

fn fall_in_centimetres() -> Result<()> {
    let (space, mut desc) = (Space::new(Vec3::Z, true, 0.01)?, RagdollDesc::humanoid());
    let mut ragdolls = RagdollSet::in_space(space);
    assert!(ragdolls.space() == space && space.forward().z == 0.0);
    let body = ragdolls.create(&Rig::new(&desc)?)?;
    ragdolls.seed(body, &Seed::default().standing_at(DVec3::ZERO, Quat::IDENTITY))?;
    let grip = Grip::new(2, Vec3::ZERO, Anchor::Point(DVec3::Z * 300.0));
    ragdolls.set_grip(body, 0, Some(grip.holding_rotation(Quat::IDENTITY)))?;
    ragdolls.turn_grip(body, 0, Quat::from_rotation_z(0.2))?;
    desc.set_mass(90.0)?;
    ragdolls.set_rig(body, &Rig::new(&desc)?)?;
    (0..180).try_for_each(|_| ragdolls.step(STEP, &()).map(drop))?;
    let mut parts = [Mat4::NAN; 11];
    ragdolls.read_matrices(body, &mut parts)?;
    assert!(parts[2].w_axis.truncate().distance(Vec3::Z * 300.0) < 5.0);
    Ok(())
}

/// A floor that has a mass.
struct Raft;

impl Raft {
    const OBJECT: ObjectId = ObjectId::from_bits(1);
}

impl Scenery for Raft {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let hit = Floor(0.0).cast(cast)?;
        Some(Hit::new(hit.distance, hit.normal, hit.surface.with_object(Self::OBJECT)))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let plane = Piece::Plane { normal: Vec3::Y, offset: -nearby.centre().y as f32 };
        nearby.add(&Surface::default().with_object(Self::OBJECT), [plane]);
        true
    }

    fn motion(&self, _: ObjectId) -> Option<Motion> {
        Some(Motion::new(DVec3::ZERO, Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO))
    }

    fn props(&self) -> Option<&dyn Props> {
        Some(self)
    }
}

impl Props for Raft {
    fn mass(&self, _: ObjectId) -> Option<Mass> {
        Some(Mass::new(5e4, Vec3::splat(1e6)).with_mount(Mount::Slider { axis: Vec3::Y }))
    }
}

fn weigh_on_a_raft() -> Result<()> {
    let mut ragdolls = RagdollSet::default();
    let body = ragdolls.create(&Rig::new(&RagdollDesc::humanoid())?)?;
    ragdolls.seed(body, &Seed::default().with_velocity(Vec3::Z))?;
    assert!(comes(&mut ragdolls, &Raft, EventKind::Settled));
    (0..30).try_for_each(|_| ragdolls.step(STEP, &Raft).map(drop))?;
    let weights = ragdolls.pushes().iter().filter(|push| push.is_resting);
    assert!((600.0..780.0).contains(&weights.map(|push| -60.0 * push.impulse.y).sum::<f32>()));
    assert_eq!(Mass::walker(80.0).mount, Mount::Walker);
    Ok(())
}
