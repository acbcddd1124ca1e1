//! What the server and its clients share: the level, the bodies and the truck's route.

use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{ObjectId, RagdollDesc, RagdollId, RagdollSet, Rig, STEP, Surface};
use ragdoll_world::{Geometry, Placement, World};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub const BODIES: usize = 3;
/// In m/s.
pub const SPEED: f32 = 12.0;
/// Every machine has its own handle for the truck. They agree on this.
const TRUCK: u64 = 1;

pub struct Game {
    pub ragdolls: RagdollSet,
    pub bodies: Vec<RagdollId>,
    pub world: World,
    truck: ObjectId,
    /// On the server's clock, in seconds.
    pub time: f64,
}

/// Round a wide bend. A real game sends its vehicles' poses, and blends them to the render time.
fn route(time: f64) -> Placement {
    const RADIUS: f64 = 200.0;
    let angle = f64::from(SPEED) * time / RADIUS;
    let position = dvec3(RADIUS * (1.0 - angle.cos()), 1.0, RADIUS * angle.sin());
    Placement::new(position, Quat::from_rotation_y(angle as f32))
}

impl Game {
    pub fn new(time: f64) -> Result<Self> {
        let block =
            |size, middle| Geometry::box_of(size).map(|block| (Placement::at(middle), block));
        let truck = Geometry::compound(&[
            block(vec3(2.6, 0.4, 8.0), dvec3(0.0, -0.2, 0.0))?,
            block(vec3(0.1, 1.2, 8.0), dvec3(-1.25, 0.6, 0.0))?,
            block(vec3(0.1, 1.2, 8.0), dvec3(1.25, 0.6, 0.0))?,
            block(vec3(2.6, 1.2, 0.1), dvec3(0.0, 0.6, -3.95))?,
            block(vec3(2.6, 2.0, 2.0), dvec3(0.0, 0.6, 5.0))?,
        ])?;
        let (mut world, mut surface) = (World::default(), Surface::default());
        world.add(&Geometry::plane(Vec3::Y)?, Placement::IDENTITY, surface)?;
        surface.user_id = TRUCK;
        let truck = world.add(&truck, route(time), surface)?;

        let (mut ragdolls, rig) = (RagdollSet::default(), Rig::new(&RagdollDesc::humanoid())?);
        let bodies = (0..BODIES).map(|_| Ok(ragdolls.create(&rig)?)).collect::<Result<_>>()?;
        Ok(Self { ragdolls, bodies, world, truck, time })
    }

    pub fn tick(&mut self) -> Result<()> {
        self.time += STEP;
        self.world.move_to(self.truck, route(self.time), STEP)?;
        self.ragdolls.step(STEP, &self.world)?;
        Ok(())
    }

    /// Where a body's joints are drawn, in the truck's frame.
    pub fn aboard(&self, body: RagdollId) -> Result<Vec<DVec3>> {
        let (truck, mut parts) = (route(self.time), [Mat4::IDENTITY; 11]);
        self.ragdolls.read_matrices_from(body, truck.position, &mut parts)?;
        let joint = |part: &Mat4| (truck.rotation.inverse() * part.w_axis.truncate()).as_dvec3();
        Ok(parts.iter().map(joint).collect())
    }
}
