//! Finds a figure's contacts in scenery that can only cast rays.
//!
//! Each end of each capsule probes the ground, looks where it is going, and looks toward every wall that
//! the figure knows of. So a wall that one end meets stops them all, and still holds a body at rest.

use super::contact::{ContactPoint, Face, Outlook, Walls, assess};
use super::material::{Material, Mover};
use super::survey::stretches;
use super::{Subject, untangle};
use crate::handle::ObjectId;
use crate::scenery::{Cast, Checked, Hit, Motion};
use glam::{DVec3, Vec3};

/// The cosine of the angle within which two normals are one wall's.
const ALIKE: f32 = 0.95;
/// The most that two still surfaces may press an end into each other, in metres.
const SQUEEZE: f32 = 0.01;

/// Where a figure is, to the scenery.
pub(crate) struct Rays<'a> {
    pub scenery: &'a Checked<'a>,
    pub origin: DVec3,
    pub groups: u32,
    /// Of unit length, or zero with no gravity.
    pub down: Vec3,
    /// The start of the slice, in seconds from the host's time.
    pub time: f64,
    /// Moving objects that may be near.
    pub movers: &'a [Mover],
}

/// What all the ends do in one pass.
#[derive(Clone, Copy)]
enum Pass {
    Ground,
    /// Along each end's velocity relative to this object, or to the level if there is none.
    Ahead(ObjectId),
    Wall(Vec3, ObjectId),
}

impl Rays<'_> {
    /// Appends the subject's contacts, given the `walls` that it was last near.
    pub fn collide(
        &self,
        subject: &Subject<'_>,
        mut walls: Walls,
        found: &mut Vec<ContactPoint>,
    ) -> Outlook {
        let (first, mut outlook) = (found.len(), Outlook::default());
        let mut run = |pass, found: &mut Vec<ContactPoint>| {
            self.run(pass, subject, (found, first), &mut outlook)
        };
        run(Pass::Ground, found);
        let grounded = found.len();
        for object in
            std::iter::once(ObjectId::NONE).chain(self.movers.iter().map(|mover| mover.object))
        {
            run(Pass::Ahead(object), found);
        }
        for met in &found[grounded..] {
            let (normal, object) = (Vec3::from(met.contact().normal), met.material.moving_object());
            let known = walls
                .iter()
                .flatten()
                .any(|&(wall, own)| own == object && wall.dot(normal) > ALIKE);
            if !known && normal.dot(self.down) > -0.7 {
                walls.sort_unstable_by_key(Option::is_none);
                walls.rotate_right(1);
                walls[0] = Some((normal, object));
            }
        }
        for wall in &mut walls {
            *wall = wall.filter(|&(normal, object)| run(Pass::Wall(normal, object), found));
        }
        outlook.near_ignored |= self.movers.iter().any(|mover| subject.ignored.is(mover.object));
        let entry = |from: Vec3, to: Vec3| {
            let cast = self.ray(from, (to - from).try_normalize()?, from.distance(to));
            let face = self.face(&cast, self.scenery.cast(&cast)?);
            let is_solid = face.material.mover.is_none() && subject.solids.has(&face.material);
            (is_solid && !self.is_low_ledge(&face, subject)).then_some(face)
        };
        let doubtful = subject.horizon.suspicious
            || subject.survey.speed > 2.0
            || outlook.depth > 0.01 * subject.model.scale;
        outlook.tangled = doubtful && untangle::untangle(subject, None, entry, found, first);
        Outlook { walls, ..outlook }
    }

    /// Casts one ray from each end. Returns whether any met something near.
    fn run(
        &self,
        pass: Pass,
        subject: &Subject<'_>,
        (found, first): (&mut Vec<ContactPoint>, usize),
        outlook: &mut Outlook,
    ) -> bool {
        let (model, horizon) = (subject.model, &subject.horizon);
        let object = match pass {
            Pass::Ground => ObjectId::NONE,
            Pass::Ahead(object) | Pass::Wall(_, object) => object,
        };
        // The scenery is as it is now, so a ray at a moving object starts where that has taken it since.
        let now = self.scenery.motion(object).unwrap_or_default();
        let then = now.after(self.time);
        let mut any = false;
        for (world_capsule, &(part, capsule)) in model.world_capsules.iter().enumerate() {
            let stretch = stretches(0.0, model, subject.outline, world_capsule);
            for (t, velocity) in [(0.0, stretch.first), (1.0, stretch.last)] {
                let (centre, velocity) =
                    (Vec3::from(stretch.start + stretch.along * t), Vec3::from(velocity));
                let relative = velocity - then.velocity_at(self.origin + centre.as_dvec3());
                let reach =
                    3.0 * capsule.radius + relative.length() * horizon.time + horizon.margin;
                let direction = match pass {
                    Pass::Ground => self.down,
                    Pass::Ahead(_) if relative.length() > 0.05 => relative.normalize(),
                    Pass::Ahead(_) => Vec3::ZERO,
                    Pass::Wall(normal, _) => -normal,
                };
                if direction == Vec3::ZERO {
                    continue;
                }
                let mut cast = self.ray(centre, direction, reach);
                if object != ObjectId::NONE {
                    cast.origin = now.to_world(then.to_local(cast.origin));
                }
                let hit = if matches!(pass, Pass::Ground) {
                    self.scenery.ground(&cast)
                } else {
                    self.scenery.cast(&cast)
                };
                let Some(mut face) = hit.map(|hit| self.face(&cast, hit)) else { continue };
                let moving = face.material.moving_object();
                let ignoring = subject.ignored.is(face.material.object)
                    && subject.ignored.parts >> part & 1 == 1;
                outlook.near_ignored |= ignoring;
                if ignoring
                    || !subject.solids.has(&face.material)
                    || (moving != object && !matches!(pass, Pass::Ground))
                {
                    continue;
                }
                let mut gap = face.normal.dot(centre - face.point) - capsule.radius;
                if gap < 0.0
                    && moving == ObjectId::NONE
                    && !self.lies_under(&face, centre, capsule.radius)
                {
                    let proven = (face.point.distance(centre) - capsule.radius).min(0.0);
                    face.point -= face.normal * (proven - gap);
                    gap = proven;
                }
                let velocities = [velocity, subject.survey.velocity]
                    .map(|velocity| (velocity - face.velocity).into());
                let (near, blow) = assess(gap, face.normal.into(), velocities, horizon);
                let same = |other: &ContactPoint| {
                    (other.world_capsule as usize, other.t) == (world_capsule, t)
                        && face.normal.dot(other.contact().normal.into()) > ALIKE
                };
                // An end can slide under a ledge that no ray met. The ground must then not give way.
                let leaves_no_room = |other: &ContactPoint| {
                    let normal = Vec3::from(other.contact().normal);
                    (other.world_capsule as usize, other.t) == (world_capsule, t)
                        && normal.dot(face.normal) < -0.5
                        && gap + normal.dot(centre - other.point) - capsule.radius
                            < -SQUEEZE * model.scale
                };
                any |= near || gap < capsule.radius;
                let mut earlier = found[first..].iter();
                if near
                    && gap > -1.01 * capsule.radius
                    && !earlier.any(|other| {
                        same(other) || (moving == ObjectId::NONE && leaves_no_room(other))
                    })
                {
                    found.push(ContactPoint::new(model, world_capsule, t, &face));
                    outlook.impact_speed = outlook.impact_speed.max(blow);
                    outlook.depth = outlook.depth.max(-gap);
                }
            }
        }
        any
    }

    /// Whether a `face` that a slanting ray met goes on as far as a ball. Beyond its edge, to be in its
    /// plane is to be in nothing.
    fn lies_under(&self, face: &Face, centre: Vec3, radius: f32) -> bool {
        let height = face.normal.dot(centre - face.point);
        let is_near = |hit: Hit| hit.distance < height + 0.02 * radius;
        height > 0.999 * centre.distance(face.point)
            || self.scenery.cast(&self.ray(centre, -face.normal, radius)).is_some_and(is_near)
    }

    /// Whether a `face` hangs too low over the ground for the subject to fit under it. To be brought back through such
    /// a one is to be pressed into the ground.
    fn is_low_ledge(&self, face: &Face, subject: &Subject<'_>) -> bool {
        let radii = subject.model.world_capsules.iter().map(|(_, capsule)| capsule.radius);
        let fits = |thickest: f32| {
            let under = face.point + self.down * (0.1 * thickest);
            self.scenery.ground(&self.ray(under, self.down, 1.9 * thickest)).is_none()
        };
        face.normal.dot(self.down) > 0.7 && !fits(radii.fold(0.0, f32::max))
    }

    fn ray(&self, from: Vec3, direction: Vec3, distance: f32) -> Cast {
        Cast {
            groups: self.groups,
            ..Cast::ray(self.origin + from.as_dvec3(), direction, distance)
        }
    }

    /// What was hit, as it is at the start of the slice.
    fn face(&self, cast: &Cast, hit: Hit) -> Face {
        let mut material = Material::new(&hit.surface, self.scenery);
        let (mut point, mut normal) =
            (cast.origin + (cast.direction * hit.distance).as_dvec3(), hit.normal);
        let mut velocity = Vec3::ZERO;
        if let Some(now) = self.scenery.motion(material.object).filter(Motion::is_moving) {
            let then = now.after(self.time);
            point = then.to_world(now.to_local(point));
            normal = crate::math::rotate(
                crate::math::compose(then.rotation, now.rotation.conjugate()),
                normal,
            );
            (velocity, material.mover) = (then.velocity_at(point), Some(0));
        }
        Face { normal, point: (point - self.origin).as_vec3(), velocity, material }
    }
}
