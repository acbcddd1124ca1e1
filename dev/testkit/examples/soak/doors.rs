//! Doors that swing when bodies push them. This stands in for a game's own physics.

use glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Mass, Mount, ObjectId, Push, Result, Surface};
use ragdoll_world::{Geometry, Placement, World};

const SIZE: Vec3 = vec3(1.2, 2.0, 0.06);
/// In kilograms, and about the hinge in kg·m².
const MASS: f32 = 25.0;
const INERTIA: f32 = MASS * SIZE.x * SIZE.x / 3.0;
/// What the hinge's friction takes from its spin, in rad/s².
const BRAKING: f32 = 3.0;

/// Engines cap a spin, as this does, in rad/s.
const FASTEST: f32 = 45.0;

pub struct Door {
    object: ObjectId,
    /// Half way up, in world space.
    hinge: DVec3,
    angle: f32,
    spin: f32,
}

impl Door {
    /// One whose hinge stands on the `ground`.
    pub fn new(world: &mut World, ground: DVec3, angle: f32) -> Result<Self> {
        let hinge = ground + DVec3::Y * f64::from(0.01 + SIZE.y / 2.0);
        let mut door = Self { object: ObjectId::NONE, hinge, angle, spin: 0.0 };
        door.object = world.add(&Geometry::box_of(SIZE)?, door.placement(), Surface::default())?;
        let mount = Mount::Hinge { point: Vec3::NEG_X * (SIZE.x / 2.0), axis: Vec3::Y };
        world.set_mass(door.object, Some(Mass::of_box(MASS, SIZE).with_mount(mount)))?;
        Ok(door)
    }

    fn placement(&self) -> Placement {
        let turn = Quat::from_rotation_y(self.angle);
        Placement::new(self.hinge + (turn * Vec3::X * (SIZE.x / 2.0)).as_dvec3(), turn)
    }

    /// Takes the last step's `pushes`, and swings for a `time`.
    pub fn swing(&mut self, world: &mut World, pushes: &[Push], time: f64) -> Result<()> {
        let own = pushes.iter().filter(|it| it.object == self.object);
        let is_asleep = self.spin == 0.0 && own.clone().all(|it| it.is_resting);
        for push in own.filter(|_| !is_asleep) {
            let arm = (push.point - self.hinge).as_vec3();
            self.spin += (arm.cross(push.impulse) + push.angular_impulse).y / INERTIA;
        }
        let braking = BRAKING * time as f32;
        self.spin = (self.spin - self.spin.clamp(-braking, braking)).clamp(-FASTEST, FASTEST);
        // A world takes the shorter way round.
        self.angle += (self.spin * time as f32).clamp(-3.0, 3.0);
        world.move_to(self.object, self.placement(), time)
    }

    /// Whether it could be doing work on a body at this `place`.
    pub fn may_drive(&self, place: DVec3) -> bool {
        self.spin != 0.0 && self.hinge.distance(place) < 4.0
    }
}
