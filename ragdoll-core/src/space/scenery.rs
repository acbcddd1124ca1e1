//! A host's level, seen in the library's convention.

use super::{Convention, Conversion, Space};
use crate::error::{Result, ensure};
use crate::handle::ObjectId;
use crate::scenery::{
    Cast, Change, Hit, Mass, Motion, Mount, Nearby, Piece, Props, Scenery, Surface,
};
use glam::Vec3;

impl Space {
    /// Wraps `scenery`, whose queries and answers are in this space, so that it uses the library's
    /// convention.
    pub fn scenery<'a, S: Scenery + ?Sized>(&self, scenery: &'a S) -> impl Scenery + use<'a, S> {
        let inward = self.inward();
        Converted { inward, outward: inward.inverse(), scenery }
    }
}

impl Convention {
    /// Wraps `scenery` in the library's convention, or returns `None` if it already uses that.
    /// Scenery that names no space is taken to use this convention.
    pub fn convert<'a, S: Scenery + ?Sized>(
        &self,
        scenery: &'a S,
    ) -> Option<impl Scenery + use<'a, S>> {
        let space = scenery.space().unwrap_or(self.space);
        (space != Space::default()).then(|| space.scenery(scenery))
    }
}

impl Conversion {
    fn mass(&self, mass: Mass) -> Mass {
        let mount = match mass.mount {
            Mount::Hinge { point, axis } => {
                Mount::Hinge { point: self.vector(point), axis: self.spin(axis) }
            }
            Mount::Slider { axis } => Mount::Slider { axis: self.direction(axis) },
            other => other,
        };
        let sign = self.direction(Vec3::ONE);
        let inertia = (self.vector(mass.inertia) * sign).map(|it| self.length(it));
        Mass {
            centre: self.vector(mass.centre),
            inertia,
            axes: self.rotation(mass.axes),
            mount,
            play: if let Mount::Slider { .. } = mount {
                mass.play.map(|it| self.length(it))
            } else {
                mass.play
            },
            ..mass
        }
    }

    fn piece(&self, piece: Piece) -> Piece {
        match piece {
            Piece::Plane { normal, offset } => {
                Piece::Plane { normal: self.direction(normal), offset: self.length(offset) }
            }
            Piece::Hull { .. } => piece,
            Piece::Triangle(corners) => Piece::Triangle(corners.map(|corner| self.vector(corner))),
            Piece::Box { position, rotation, size } => Piece::Box {
                position: self.vector(position),
                rotation: self.rotation(rotation),
                size: self.vector(size).abs(),
            },
            Piece::Capsule { from, to, radius } => Piece::Capsule {
                from: self.vector(from),
                to: self.vector(to),
                radius: self.length(radius),
            },
        }
    }
}

struct Converted<'a, S: ?Sized> {
    inward: Conversion,
    outward: Conversion,
    scenery: &'a S,
}

impl<S: ?Sized> Converted<'_, S> {
    fn ask(&self, cast: &Cast, answer: impl FnOnce(&Cast) -> Option<Hit>) -> Option<Hit> {
        let Self { inward, outward, .. } = self;
        let hit = answer(&outward.cast(cast))?;
        Some(Hit {
            distance: inward.length(hit.distance),
            normal: inward.direction(hit.normal),
            ..hit
        })
    }
}

impl<S: Scenery + ?Sized> Props for Converted<'_, S> {
    fn mass(&self, object: ObjectId) -> Option<Mass> {
        Some(self.inward.mass(self.scenery.props()?.mass(object)?))
    }
}

impl<S: Scenery + ?Sized> Scenery for Converted<'_, S> {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.ask(cast, |cast| self.scenery.cast(cast))
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.ask(probe, |probe| self.scenery.ground(probe))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (centre, half_size) =
            (self.outward.point(nearby.centre()), self.outward.vector(nearby.half_size()).abs());
        let (groups, times) = (nearby.groups(), nearby.times());
        let mut receive =
            |surface: &Surface, piece| nearby.add(surface, [self.inward.piece(piece)]);
        self.scenery.gather(&mut Nearby::new(centre, half_size, groups, &mut receive).during(times))
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        let (Motion { position, rotation, velocity, spin }, space) =
            (self.scenery.motion(object)?, &self.inward);
        Some(Motion::new(
            space.point(position),
            space.rotation(rotation),
            space.vector(velocity),
            space.spin(spin),
        ))
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        self.scenery.objects(visit);
    }

    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        self.scenery.changes(since, &mut |change| {
            visit(&Change::new(change.object, self.inward.bounds(change.bounds)));
        })
    }

    fn props(&self) -> Option<&dyn Props> {
        self.scenery.props().map(|_| self as _)
    }

    fn space(&self) -> Option<Space> {
        Some(Space::default())
    }

    fn revision(&self) -> Option<u64> {
        self.scenery.revision()
    }
}

/// Returns an error if `mass`, given in the convention of `space`, is invalid.
pub fn check_mass(mass: &Mass, space: Space) -> Result<()> {
    let fault = space.inward().mass(*mass).fault();
    let (field, rule) = fault.unwrap_or_default();
    ensure!(fault.is_none(), "mass: `{field}` must be {rule}, in {mass:?}");
    Ok(())
}
