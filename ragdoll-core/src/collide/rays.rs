//! Finds a figure's contacts in scenery that can only cast rays.
//!
//! Each end of each capsule casts rays at the ground, along its velocity, and toward every wall
//! that the figure knows of. So a wall that one end finds stops them all, and still holds a figure
//! at rest.

use super::contact::{ContactPoint, Face, Horizon, Outlook, Walls, assess};
use super::material::{Material, Mover};
use super::survey::stretches;
use super::{Subject, untangle};
use crate::handle::ObjectId;
use crate::scenery::{Cast, Checked, Hit, Motion};
use glam::{DVec3, Vec3};

/// The cosine of the angle within which two normals belong to the same wall.
const ALIKE: f32 = 0.95;
/// The most total penetration of an end between two opposing surfaces, in metres.
const SQUEEZE: f32 = 0.01;

/// The context for one figure's ray casts.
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

/// The direction in which every capsule end casts its ray in one pass.
#[derive(Clone, Copy)]
enum Pass {
    Ground,
    /// Along each end's velocity relative to this object, or to the level if there is none.
    Ahead(ObjectId),
    Wall(Vec3, ObjectId),
}

impl Pass {
    /// The moving object that the rays are aimed at, if any.
    fn object(self) -> ObjectId {
        match self {
            Self::Ground => ObjectId::NONE,
            Self::Ahead(object) | Self::Wall(_, object) => object,
        }
    }
}

/// The ball at one end of a world capsule.
struct End {
    world_capsule: usize,
    part: usize,
    /// 0 at the capsule's start, and 1 at its end.
    t: f32,
    centre: Vec3,
    radius: f32,
    velocity: Vec3,
}

/// Both ends of each of the subject's world capsules.
fn ends(&Subject { model, outline, .. }: &Subject<'_>) -> impl Iterator<Item = End> {
    model.world_capsules.iter().enumerate().flat_map(move |(world_capsule, &(part, capsule))| {
        let stretch = stretches(0.0, model, outline, world_capsule);
        [(0.0, stretch.first), (1.0, stretch.last)].map(|(t, velocity)| End {
            world_capsule,
            part,
            t,
            centre: (stretch.start + stretch.along * t).into(),
            radius: capsule.radius,
            velocity: velocity.into(),
        })
    })
}

impl End {
    /// Whether a contact with `face`, at this `gap`, would duplicate an `earlier` contact of this
    /// end, or squeeze the end against it.
    fn conflicts(&self, face: &Face, gap: f32, earlier: &ContactPoint, scale: f32) -> bool {
        if (earlier.world_capsule as usize, earlier.t) != (self.world_capsule, self.t) {
            return false;
        }
        let normal = Vec3::from(earlier.contact().normal);
        // An end can slide under a ledge that no ray hit. The ground must then not give way.
        let squeezes = face.material.moving_object() == ObjectId::NONE
            && normal.dot(face.normal) < -0.5
            && gap + normal.dot(self.centre - earlier.point) - self.radius < -SQUEEZE * scale;
        face.normal.dot(normal) > ALIKE || squeezes
    }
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
            self.cast_pass(pass, subject, (found, first), &mut outlook)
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

    /// Casts one ray from each capsule end, and appends contacts to the subject's, which start at
    /// `first`. Returns whether any ray hit something near.
    fn cast_pass(
        &self,
        pass: Pass,
        subject: &Subject<'_>,
        (found, first): (&mut Vec<ContactPoint>, usize),
        outlook: &mut Outlook,
    ) -> bool {
        let (model, horizon, object) = (subject.model, &subject.horizon, pass.object());
        let now = self.scenery.motion(object).unwrap_or_default();
        let then = now.after(self.time);
        let mut any = false;
        for end in ends(subject) {
            let Some(mut face) = self.probe(pass, &end, horizon, [&now, &then]) else { continue };
            let moving = face.material.moving_object();
            let ignoring = subject.ignored.is(face.material.object)
                && subject.ignored.parts >> end.part & 1 == 1;
            outlook.near_ignored |= ignoring;
            if ignoring
                || !subject.solids.has(&face.material)
                || (moving != object && !matches!(pass, Pass::Ground))
            {
                continue;
            }
            let gap = self.limit_depth(&mut face, &end);
            let velocities = [end.velocity, subject.survey.velocity]
                .map(|velocity| (velocity - face.velocity).into());
            let (near, blow) = assess(gap, face.normal.into(), velocities, horizon);
            any |= near || gap < end.radius;
            let rules_out =
                |earlier: &ContactPoint| end.conflicts(&face, gap, earlier, model.scale);
            if near && gap > -1.01 * end.radius && !found[first..].iter().any(rules_out) {
                found.push(ContactPoint::new(model, end.world_capsule, end.t, &face));
                outlook.impact_speed = outlook.impact_speed.max(blow);
                outlook.depth = outlook.depth.max(-gap);
            }
        }
        any
    }

    /// Casts an `end`'s ray for a `pass`, and returns the face that it hits. `now` and `then` are
    /// the motions of the pass's object at the host's time and at the start of the slice.
    fn probe(
        &self,
        pass: Pass,
        end: &End,
        horizon: &Horizon,
        [now, then]: [&Motion; 2],
    ) -> Option<Face> {
        let relative = end.velocity - then.velocity_at(self.origin + end.centre.as_dvec3());
        let reach = 3.0 * end.radius + relative.length() * horizon.time + horizon.margin;
        let direction = match pass {
            Pass::Ground => self.down,
            Pass::Ahead(_) if relative.length() > 0.05 => relative.normalize(),
            Pass::Ahead(_) => Vec3::ZERO,
            Pass::Wall(normal, _) => -normal,
        };
        if direction == Vec3::ZERO {
            return None;
        }
        let mut cast = self.ray(end.centre, direction, reach);
        // Scenery answers for the host's time, so the ray's origin moves with the object till then.
        if pass.object() != ObjectId::NONE {
            cast.origin = now.to_world(then.to_local(cast.origin));
        }
        let hit = if matches!(pass, Pass::Ground) {
            self.scenery.ground(&cast)
        } else {
            self.scenery.cast(&cast)
        };
        hit.map(|hit| self.face(&cast, hit))
    }

    /// Returns the gap between an `end` and a `face`. A static face that does not extend under the
    /// end is first moved back, so that the end penetrates it no deeper than the hit point proves.
    fn limit_depth(&self, face: &mut Face, &End { centre, radius, .. }: &End) -> f32 {
        let gap = face.normal.dot(centre - face.point) - radius;
        if gap < 0.0
            && face.material.moving_object() == ObjectId::NONE
            && !self.lies_under(face, centre, radius)
        {
            let proven = (face.point.distance(centre) - radius).min(0.0);
            face.point -= face.normal * (proven - gap);
            return proven;
        }
        gap
    }

    /// Whether a `face` that a slanting ray hit extends under a ball. Beyond the face's edge,
    /// crossing its plane is not penetration.
    fn lies_under(&self, face: &Face, centre: Vec3, radius: f32) -> bool {
        let height = face.normal.dot(centre - face.point);
        let is_near = |hit: Hit| hit.distance < height + 0.02 * radius;
        height > 0.999 * centre.distance(face.point)
            || self.scenery.cast(&self.ray(centre, -face.normal, radius)).is_some_and(is_near)
    }

    /// Whether a `face` overhangs the ground too closely for the subject to fit under it. A part
    /// brought back through such a face would be pressed into the ground.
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

    /// The face that was hit, as it is at the start of the slice.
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
