//! Props with one way each to move, and the little physics that a game needs for them.

use crate::replay::dice::yaw;
use glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{Mass, Mount, ObjectId, Push, Result, Surface};
use ragdoll_world::{Geometry, Placement, World};

/// Where a door, a sprung platform, a crate, a cart and a walker start.
pub const HOMES: [DVec3; 5] = [
    dvec3(-9.0, 1.05, 9.0),
    dvec3(-5.0, 0.8, 9.0),
    dvec3(-1.0, 0.25, 9.0),
    dvec3(3.0, 0.4, 9.0),
    dvec3(-1.0, 0.9, 2.0),
];

pub struct Prop {
    pub object: ObjectId,
    home: DVec3,
    /// It slides along this, or with none turns about Y.
    way: Option<DVec3>,
    /// In SI units, for sliding or turning.
    inertia: f64,
    stiffness: f64,
    damping: f64,
    /// How far it has gone, and its speed.
    pub state: [f64; 2],
}

pub fn add_props(world: &mut World) -> Result<Vec<Prop>> {
    let (door, platform, cart) = (vec3(2.0, 2.0, 0.06), vec3(2.5, 0.1, 2.5), vec3(2.5, 0.6, 3.0));
    let (hinge, slider) =
        (Mount::Hinge { point: Vec3::ZERO, axis: Vec3::Y }, |axis| Mount::Slider { axis });
    let kinds = [
        (door, Mass::of_box(15.0, door).with_mount(hinge), None, [5.0, 0.0, 3.0, 0.0]),
        (
            platform,
            Mass::of_box(30.0, platform).with_mount(slider(Vec3::Y)),
            Some(DVec3::Y),
            [30.0, 5000.0, 500.0, 0.0],
        ),
        (
            Vec3::splat(0.5),
            Mass::of_box(5.0, Vec3::splat(0.5)),
            Some(DVec3::Z),
            [5.0, 0.0, 100.0, 0.0],
        ),
        (
            cart,
            Mass::of_box(1200.0, cart).with_mount(slider(Vec3::Z)),
            Some(DVec3::Z),
            [1200.0, 0.0, 0.0, 0.3],
        ),
        (vec3(0.4, 1.8, 0.4), Mass::walker(80.0), Some(DVec3::Z), [f64::INFINITY, 0.0, 0.0, 1.2]),
    ];
    let mut props = vec![];
    for ((size, mass, way, [inertia, stiffness, damping, speed]), home) in
        kinds.into_iter().zip(HOMES)
    {
        let object =
            world.add(&Geometry::box_of(size)?, Placement::at(home), Surface::default())?;
        world.set_mass(object, Some(mass))?;
        props.push(Prop { object, home, way, inertia, stiffness, damping, state: [0.0, speed] });
    }
    Ok(props)
}

impl Prop {
    /// Moves it on by `dt` seconds, in a world that has been shifted to `origin`.
    pub fn advance(&mut self, world: &mut World, dt: f64, origin: DVec3) -> Result<()> {
        let [place, speed] = &mut self.state;
        let rate = dt / self.inertia;
        *speed = (*speed - self.stiffness * *place * rate)
            / (1.0 + (self.damping + self.stiffness * dt) * rate);
        *place += *speed * dt;
        let turn = yaw(if self.way.is_none() { *place } else { 0.0 });
        world.move_to(
            self.object,
            Placement::new(self.home + self.way.unwrap_or_default() * *place - origin, turn),
            dt,
        )
    }

    pub fn take(&mut self, pushes: &[Push], origin: DVec3) {
        for push in pushes.iter().filter(|it| it.object == self.object) {
            let impulse = push.impulse.as_dvec3();
            let turn = (push.point + origin - self.home).cross(impulse).y
                + f64::from(push.angular_impulse.y);
            self.state[1] += self.way.map_or(turn, |way| way.dot(impulse)) / self.inertia;
        }
    }
}
