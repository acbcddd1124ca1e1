//! Scenery as plain data.

use crate::workload::Terrain;
use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Result, Surface};
use ragdoll_world::{Geometry, Placement, World};

/// One still piece of a level, with friction 0.6 and no bounce of its own. Sizes are in metres.
#[derive(Clone, Debug)]
pub enum Solid {
    /// Everything under Y = 0.
    Floor,
    /// A box.
    Cuboid {
        /// Its full size along its own axes.
        size: Vec3,
        /// Its middle.
        centre: DVec3,
        /// Its rotation about its middle.
        rotation: Quat,
    },
    /// Every point within `radius` of a segment.
    Capsule {
        /// The ends of the segment.
        ends: [Vec3; 2],
        /// Half its thickness.
        radius: f32,
    },
    /// Uneven ground.
    Terrain(Terrain),
    /// Two triangles with no thickness, given by four corners in order round their rim.
    Sheet([Vec3; 4]),
}

impl Solid {
    /// A sheet's triangles, as indices into its corners.
    pub const SHEET_TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

    /// A box along the world's axes.
    pub fn block(size: Vec3, centre: DVec3) -> Self {
        Self::Cuboid { size, centre, rotation: Quat::IDENTITY }
    }

    /// A wall 5 cm thick in the plane X = 0, too wide and high to get round.
    pub fn wall() -> Self {
        Self::block(vec3(0.05, 100.0, 400.0), dvec3(0.0, 40.0, 0.0))
    }

    /// [`Solid::wall`] with no thickness, facing -X.
    pub fn sheet_wall() -> Self {
        let corners = [(-10.0, -200.0), (-10.0, 200.0), (90.0, 200.0), (90.0, -200.0)];
        Self::Sheet(corners.map(|(y, z)| vec3(0.0, y, z)))
    }

    fn geometry(&self) -> Result<(Geometry, Placement)> {
        let in_place = match self {
            Self::Floor => Geometry::plane(Vec3::Y)?,
            &Self::Cuboid { size, centre, rotation } => {
                return Ok((Geometry::box_of(size)?, Placement::new(centre, rotation)));
            }
            &Self::Capsule { ends: [from, to], radius } => Geometry::capsule(from, to, radius)?,
            Self::Terrain(terrain) => Geometry::mesh(terrain.vertices(), &terrain.triangles())?,
            Self::Sheet(corners) => Geometry::mesh(corners, &Self::SHEET_TRIANGLES)?,
        };
        Ok((in_place, Placement::IDENTITY))
    }
}

/// Everything that a scene's figures can hit. The default is empty space.
#[derive(Clone, Debug, Default)]
pub struct Level(pub Vec<Solid>);

impl Level {
    /// A floor at Y = 0.
    pub fn floor() -> Self {
        Self(vec![Solid::Floor])
    }

    /// Twenty steps, 17 cm high and 28 cm deep, that climb from a floor toward +X from X = 0, with
    /// a landing at the top.
    pub fn stairs() -> Self {
        // Each step runs on under those above it, so that no seam hides a part's true depth.
        let steps = (0..20).map(|step| {
            let (front, top) = (0.28 * f64::from(step), 0.17 * f64::from(step + 1));
            let (min, max) = (dvec3(front, -1.0, -40.0), dvec3(12.0, top, 40.0));
            Solid::block((max - min).as_vec3(), (min + max) / 2.0)
        });
        Self(steps.chain([Solid::Floor]).collect())
    }

    /// A slope through the origin that climbs toward +X.
    pub fn slope(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let (z, w) = libm::sincosf(degrees.to_radians() as f32 / 2.0);
        Self(vec![Solid::Cuboid {
            size: vec3(200.0, 10.0, 200.0),
            centre: dvec3(sin, -cos, 0.0) * 5.0,
            rotation: Quat::from_xyzw(0.0, 0.0, z, w),
        }])
    }

    /// This level with one more solid.
    pub fn with(mut self, solid: Solid) -> Self {
        self.0.push(solid);
        self
    }

    /// The same level in `ragdoll-world`.
    pub fn world(&self) -> Result<World> {
        let mut world = World::default();
        for solid in &self.0 {
            let (geometry, pose) = solid.geometry()?;
            world.add(&geometry, pose, Surface::default())?;
        }
        Ok(world)
    }
}
