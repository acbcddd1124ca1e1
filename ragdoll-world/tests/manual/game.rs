//! What the samples take for granted: a character that stands on a floor.

use ragdoll_core::glam::{Mat4, Vec3};
use ragdoll_core::*;
use ragdoll_world::{Geometry, Placement, World};

pub struct ModelBone {
    pub name: &'static str,
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// In metres, each bone measured from its parent.
pub fn model() -> Vec<ModelBone> {
    let bones = [
        ("pelvis", None, [0.0, 0.97, 0.0]),
        ("spine", Some(0), [0.0, 0.11, 0.0]),
        ("chest", Some(1), [0.0, 0.2, 0.0]),
        ("neck", Some(2), [0.0, 0.23, 0.0]),
        ("Skull", Some(3), [0.0, 0.09, 0.0]),
        ("upperarm_l", Some(2), [0.19, 0.16, 0.0]),
        ("lowerarm_l", Some(5), [0.21, -0.21, 0.0]),
        ("hand_l", Some(6), [0.18, -0.18, 0.02]),
        ("upperarm_r", Some(2), [-0.19, 0.16, 0.0]),
        ("lowerarm_r", Some(8), [-0.21, -0.21, 0.0]),
        ("hand_r", Some(9), [-0.18, -0.18, 0.02]),
        ("thigh_l", Some(0), [0.09, -0.05, 0.0]),
        ("calf_l", Some(11), [0.0, -0.42, 0.01]),
        ("foot_l", Some(12), [0.0, -0.42, -0.01]),
        ("thigh_r", Some(0), [-0.09, -0.05, 0.0]),
        ("calf_r", Some(14), [0.0, -0.42, 0.01]),
        ("foot_r", Some(15), [0.0, -0.42, -0.01]),
    ];
    let rest = |at: [f32; 3]| Transform { translation: at.into(), ..Transform::IDENTITY };
    bones.map(|(name, parent, at)| ModelBone { name, parent, rest: rest(at) }).into()
}

pub struct Game {
    pub skeleton: Skeleton,
    pub pose: Vec<Transform>,
    pub bones: Vec<Mat4>,
    pub rig: Rig,
    pub world: World,
    pub ragdolls: RagdollSet,
    /// Seeded, at the origin.
    pub body: RagdollId,
    pub dt: f64,
}

pub fn game() -> Result<Game> {
    let model = model();
    let bones = model.iter().map(|bone| Bone::new(bone.name, bone.parent, bone.rest));
    let skeleton = Skeleton::new(bones.collect());
    let rig = Rig::new(&RagdollDesc::fit(&skeleton)?)?;
    let (pose, bones) = (skeleton.rest_pose(), vec![Mat4::NAN; rig.bone_count()]);
    let mut world = World::default();
    world.add(&Geometry::plane(Vec3::Y)?, Placement::IDENTITY, Surface::default())?;
    let mut settings = Settings::default();
    settings.max_active = 32;
    let mut ragdolls = RagdollSet::new(&settings)?;
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::from_pose(&pose))?;
    Ok(Game { skeleton, pose, bones, rig, world, ragdolls, body, dt: STEP })
}

pub fn play(ragdolls: &mut RagdollSet, scenery: &dyn Scenery, seconds: u32) -> Result<()> {
    (0..60 * seconds).try_for_each(|_| ragdolls.step(STEP, scenery).map(drop))
}

/// Where the pelvis is drawn.
pub fn pelvis(bones: &[Mat4]) -> Vec3 {
    bones[0].w_axis.truncate()
}
