//! How a body lies, for a get-up to start from.

use crate::error::Result;
use crate::handle::RagdollId;
use crate::math;
use crate::scenery::{Cast, Checked, Scenery};
use crate::set::RagdollSet;
use glam::{DVec3, Quat, Vec3};

/// How far under the pelvis the ground is looked for, in metres.
const PROBE_DEPTH: f32 = 1000.0;

/// How a ragdoll lies. Its *pelvis* is its root, its *torso* is the heaviest part that others hang
/// from, and *up* is against gravity, or +Y if there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lying {
    /// The torso's rotation from its rest pose. It maps [forward](crate::Space::forward) (+Z in the
    /// native space) to the way that the chest faces, and the up axis toward the head.
    pub rotation: Quat,
    /// Whether the chest faces up more than down.
    pub face_up: bool,
    /// The first surface under the pelvis that stops this ragdoll, in world space, in metres.
    /// `None` if there is none within 1000 m, or if the scenery's answer is unusable.
    pub ground: Option<DVec3>,
    /// The ground's unit normal, or up if there is no ground.
    pub normal: Vec3,
}

impl RagdollSet {
    /// How a ragdoll lies as it is drawn, and the ground under it.
    pub fn lying(&self, body: RagdollId, scenery: &dyn Scenery) -> Result<Lying> {
        let (index, outward) = (self.store.index(body)?, &self.convention.outward);
        let Lying { rotation, face_up, ground, normal } = self.find_lying(index, scenery);
        let (rotation, normal) = (outward.rotation(rotation), outward.direction(normal));
        Ok(Lying { rotation, face_up, ground: ground.map(|ground| outward.point(ground)), normal })
    }

    /// [`RagdollSet::lying`], with the result in the library's convention.
    pub(crate) fn find_lying(&self, index: usize, scenery: &dyn Scenery) -> Lying {
        let converted = self.convention.convert(scenery);
        let scenery = converted.as_ref().map_or(scenery, |it| it);
        let figure = &self.store.figures[index];
        let (parts, pelvis) = (&figure.rig.desc().parts, figure.model().topology.root);
        let torso = figure.rig.model().anatomy.torso;

        // The middle of a shape is clear of the ground, which a part's origin need not be.
        let root = self.store.drawn_root(index);
        let (turn, middle) = self.store.with_drawn(index, root, |frames| {
            (
                frames[torso].rotation,
                frames[pelvis].to_outer(parts[pelvis].shapes[0].centre() * figure.rig.factor()),
            )
        });
        let rotation = math::normalize(math::compose(turn, parts[torso].rotation.conjugate()));

        let up = (-self.store.settings.gravity.as_dvec3()).normalize_or(DVec3::Y).as_vec3();
        let origin = root + middle.as_dvec3();
        let probe =
            Cast { groups: figure.options.stopped_by, ..Cast::ray(origin, -up, PROBE_DEPTH) };
        let ground = Checked::new(scenery)
            .ground(&probe)
            .map(|hit| (origin - up.as_dvec3() * f64::from(hit.distance), hit.normal));
        Lying {
            rotation,
            face_up: math::rotate(rotation, Vec3::Z).dot(up) > 0.0,
            ground: ground.map(|(point, _)| point),
            normal: ground.map_or(up, |(_, normal)| normal),
        }
    }
}
