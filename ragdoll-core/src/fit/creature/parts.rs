//! Turns a creature's segments into parts, with shapes and relative masses.

use super::body::Body;
use super::branches::{Branch, Branches};
use super::joints;
use super::segments::{self, Segment};
use crate::desc::{PartDesc, RagdollDesc};
use crate::fit::find::Stuff;
use crate::fit::flesh::{self, Flesh, Piece};
use crate::fit::wrap::Capsule;
use crate::fit::{Fit, skin};
use crate::frame::Frame;
use crate::skeleton::{Hierarchy, Ride, Transform};
use glam::Vec3;

/// The lightest part as a share of the heaviest. A far lighter part could not hold its neighbours.
const LEAST_MASS: f32 = 0.03;

/// A skeleton divided into parts that have no shapes yet.
pub(super) struct Plan<'a> {
    pub body: Body<'a>,
    pub branches: Branches,
    pub segments: Vec<Segment>,
    pub rides: Vec<Ride>,
    /// With no skin, `ground` is `f32::MIN`.
    pub flesh: Flesh,
    clouds: Vec<Vec<Vec3>>,
}

impl<'a> Plan<'a> {
    pub fn new(fit: &Fit<'_>, hierarchy: &'a Hierarchy, placement: Transform) -> Self {
        let body = Body::new(fit, hierarchy, &fit.skeleton.rest_pose(), placement);
        let branches = Branches::new(&body);
        let (mut segments, rides) = segments::divide(&body, &branches);
        let clouds =
            skin::clouds(fit.skin, placement.into(), hierarchy, &rides, segments.len(), |_, it| it);
        segments::set_ends(&body, &clouds, &mut segments);
        let (low, high) = flesh::bounds(clouds.iter().flatten().copied());
        let flesh = if low.y <= high.y {
            Flesh { height: (high.y - low.y).max(0.1 * body.size), ground: low.y }
        } else {
            Flesh { height: 0.5 * body.size, ground: f32::MIN }
        };
        Self { body, branches, segments, rides, flesh, clouds }
    }

    /// The parts, with their volumes as masses, and the joints. Only the `wanted` parts are fitted
    /// to skin.
    pub fn desc(&self, wanted: impl Fn(usize) -> bool, warnings: &mut Vec<String>) -> RagdollDesc {
        let (names, has_skin) =
            (names(self.body.hierarchy, &self.segments), self.flesh.ground > f32::MIN);
        let (frames, joints) = joints::connect(&self.segments, &names, |it| self.is_wing(it));
        let mut desc = RagdollDesc { joints, ..RagdollDesc::default() };
        for (part, ((segment, name), frame)) in
            self.segments.iter().zip(names).zip(frames).enumerate()
        {
            let guess = Capsule::new(segment.ends[0], segment.ends[1], segment.radius);
            let skin = if wanted(part) { &self.clouds[part][..] } else { &[] };
            let (shapes, fitted) = self.flesh.shapes(&Piece { frame, guess, skin });
            warnings
                .extend((has_skin && !fitted && wanted(part)).then(|| flesh::bare_warning(&name)));
            let mass = if has_skin { segment.volume() } else { flesh::bulk(&shapes) };
            let Frame { position, rotation } = frame;
            desc.parts.push(PartDesc { name, mass, position, rotation, shapes });
        }
        let heaviest = desc.parts.iter().map(|part| part.mass).fold(1e-12, f32::max);
        desc.parts.iter_mut().for_each(|part| part.mass = part.mass.max(LEAST_MASS * heaviest));
        desc
    }

    /// Whether a segment is in a limb that is named a wing, or is long and held out level. A wing
    /// gets no hinges where it is bent at rest, since it must also droop.
    fn is_wing(&self, segment: &Segment) -> bool {
        let (body, kinds) = (&self.body, &self.branches.kinds);
        let Branch::Limb(length) = kinds[segment.bone] else { return false };
        let limb = body
            .hierarchy
            .lineage(segment.bone)
            .take_while(|&it| kinds[it] == Branch::Limb(length));
        let top = limb.last().unwrap_or(segment.bone);
        let is_aloft = |bone: usize| {
            body.tips[bone].y.min(body.joints[bone].y)
                > self.flesh.ground + 0.25 * self.flesh.height
        };
        // A leg's last bone may end well above the ground, where an IK handle has its foot.
        let skin = || {
            self.segments
                .iter()
                .zip(&self.clouds)
                .filter(|it| body.hierarchy.is_under(it.0.bone, top))
                .flat_map(|it| it.1)
        };
        body.stuff[top] == Some(Stuff::Appendage)
            || (self.flesh.ground > f32::MIN
                && length > 0.5 * self.branches.size
                && body.family(top).all(is_aloft)
                && skin().all(|it| it.y > self.flesh.ground + 0.05 * self.flesh.height))
    }
}

/// Each part is named after its first bone, or numbered where that name is empty or taken.
fn names(hierarchy: &Hierarchy, segments: &[Segment]) -> Vec<String> {
    let mut names: Vec<String> = vec![];
    for (index, segment) in segments.iter().enumerate() {
        let mut name = hierarchy.skeleton.bones[segment.bone].name.clone();
        while name.is_empty() || names.contains(&name) {
            name = format!("{}_{index}", if name.is_empty() { "part" } else { &name });
        }
        names.push(name);
    }
    names
}
