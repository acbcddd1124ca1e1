//! A character's skin, grouped by the bone or part that moves it.

use crate::error::{Result, ensure};
use crate::limits::{MAX_BONE_OFFSET, MAX_SKIN_VERTICES};
use crate::skeleton::{Affine, Hierarchy, Ride};
use glam::{DVec3, Vec3};

/// One vertex of a character's mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkinVertex {
    /// The position in the skeleton's rest pose, in the skeleton's space and units.
    pub position: Vec3,
    /// Indices into the skeleton's bones. An index whose weight is zero is ignored.
    pub bones: [u32; 4],
    /// The skinning weight of each of those bones. They need not sum to 1.
    pub weights: [f32; 4],
}

impl SkinVertex {
    /// A vertex from its fields. Its `position` is in the skeleton's units.
    pub fn new(position: Vec3, bones: [u32; 4], weights: [f32; 4]) -> Self {
        Self { position, bones, weights }
    }

    fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let bones = self.bones.into_iter().map(|bone| bone as usize);
        bones.zip(self.weights).filter(|&(_, weight)| weight != 0.0)
    }

    pub(super) fn main_bone(&self) -> Option<usize> {
        self.influences().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
    }
}

pub(super) fn validate(what: &str, skin: &[SkinVertex], bones: usize, scale: f32) -> Result<()> {
    ensure!(
        skin.len() <= MAX_SKIN_VERTICES,
        TooLarge,
        "the {what} has {} vertices; the limit is {MAX_SKIN_VERTICES}",
        skin.len()
    );
    for (index, vertex) in skin.iter().enumerate() {
        ensure!(
            vertex.position.length() * scale <= MAX_BONE_OFFSET,
            "{what} vertex {index}: `position` is {}; it must be within {MAX_BONE_OFFSET:e} m",
            vertex.position
        );
        for (bone, weight) in vertex.influences() {
            ensure!(
                weight > 0.0 && weight.is_finite(),
                "{what} vertex {index}: a weight is {weight}; it must be 0 or more"
            );
            ensure!(bone < bones, "{what} vertex {index} names bone {bone}, but there are {bones}");
        }
    }
    Ok(())
}

/// For each of `count` bones, the weighted centroid of the skin that it moves, times `scale`.
/// `None` if the bone's weights add up to less than one vertex.
pub(super) fn middles(skin: &[SkinVertex], count: usize, scale: f32) -> Vec<Option<Vec3>> {
    let mut sums = vec![(DVec3::ZERO, 0.0); count];
    for vertex in skin {
        let whole: f64 = vertex.weights.map(f64::from).iter().sum();
        for (bone, weight) in vertex.influences() {
            let (share, (sum, total)) = (f64::from(weight) / whole, sums[bone]);
            sums[bone] = (sum + vertex.position.as_dvec3() * share, total + share);
        }
    }
    let mean = |(sum, total): (DVec3, f64)| (total >= 1.0).then(|| (sum / total).as_vec3() * scale);
    sums.into_iter().map(mean).collect()
}

/// The skin in model space, in `count` clouds. `cloud_of` names the cloud of each bone that rides a
/// part, given that bone and its part; every other bone takes the cloud of the bone that carries
/// it.
///
/// A vertex joins the cloud that has most of its weight. Skin on bones that are no part of the
/// body, such as a prop under the root, is left out.
pub(super) fn clouds(
    skin: &[SkinVertex],
    placement: Affine,
    hierarchy: &Hierarchy,
    rides: &[Ride],
    count: usize,
    cloud_of: impl Fn(usize, usize) -> usize,
) -> Vec<Vec<Vec3>> {
    let own = |bone: usize| match rides[bone] {
        Ride::Part(part) | Ride::Between { part, .. } => Some(cloud_of(bone, part)),
        Ride::Parent | Ride::Bone(_) => None,
    };
    let mut owners = vec![None; hierarchy.len()];
    for &bone in &hierarchy.order {
        owners[bone] = match rides[bone] {
            Ride::Parent => hierarchy.parent(bone).and_then(|parent| owners[parent]),
            Ride::Bone(carrier) => own(carrier),
            Ride::Part(_) | Ride::Between { .. } => own(bone),
        };
    }
    let mut clouds = vec![vec![]; count];
    for vertex in skin {
        let weight = |owner| -> f32 {
            let shared = vertex.influences().filter(|&(bone, _)| owners[bone] == owner);
            shared.map(|(_, weight)| weight).sum()
        };
        let candidates = vertex.influences().map(|(bone, _)| owners[bone]);
        if let Some(Some(cloud)) = candidates.max_by(|&a, &b| weight(a).total_cmp(&weight(b))) {
            clouds[cloud].push(placement.point(vertex.position));
        }
    }
    clouds
}

/// For each of `count` bones, the vertices that move mostly with it, in the space of `placement`.
pub(super) fn by_bone<'a>(
    skin: impl IntoIterator<Item = &'a SkinVertex>,
    placement: Affine,
    count: usize,
) -> Vec<Vec<Vec3>> {
    let mut clouds = vec![vec![]; count];
    for vertex in skin {
        vertex
            .main_bone()
            .into_iter()
            .for_each(|bone| clouds[bone].push(placement.point(vertex.position)));
    }
    clouds
}
