//! Where a humanoid's joints are at rest, with the ends of limbs that no bone marks.

use super::roles::{Humanoid, Limb};
use crate::error::{Result, ensure};
use crate::fit::Fit;
use crate::fit::flesh::distance_to;
use crate::fit::wrap::Cloud;
use crate::limits::{MAX_RIG_SIZE, MIN_SHAPE_SIZE};
use crate::skeleton::{Affine, Hierarchy, Skeleton, Transform};
use glam::Vec3;

/// The landmarks of a body, in metres.
pub(super) struct Marks {
    /// Every bone's origin.
    pub bones: Vec<Vec3>,
    /// The root, middle and end of each of the roles' limbs. A limb with no middle bone is
    /// straight.
    pub limbs: [[Vec3; 3]; 4],
    /// For each limb in three pieces, the joint between its middle and its end.
    pub hocks: [Option<Vec3>; 4],
    /// The point between the hips.
    pub hips: Vec3,
    /// Where the torso turns on the pelvis.
    pub waist: Vec3,
    /// Where the head turns on the torso.
    pub neck: Vec3,
    /// The indices of the waist in the roles' spine, and of the neck joint in the roles' neck.
    pub pivots: [usize; 2],
}

impl Marks {
    /// `outer` transforms the skeleton's space to the space of the landmarks.
    pub fn new(
        fit: &Fit<'_>,
        hierarchy: &Hierarchy,
        pose: &[Transform],
        roles: &Humanoid,
        outer: Affine,
    ) -> Self {
        let mut placed = vec![];
        hierarchy.place_all(pose, outer, &mut placed);
        let bones: Vec<Vec3> = placed.iter().map(|bone| bone.origin).collect();
        let roots = roles.limbs.map(|limb| bones[limb.root]);
        let hips = roots[2].midpoint(roots[3]);

        // A joint nearer the root than a limb's carrying bone would pull the limb's bones apart.
        let earliest = |chain: &[usize], limbs: &[Limb]| {
            let carries = |&bone: &usize| limbs.iter().any(|it| hierarchy.is_under(it.root, bone));
            chain.iter().rposition(carries).unwrap_or(0)
        };
        let neck_pivot = earliest(&roles.neck, &roles.limbs[..2]);
        let neck = bones[roles.neck[neck_pivot]];
        let ideal = hips.lerp(neck, 1.0 / 3.0);
        let miss = |place: &usize| bones[roles.spine[*place]].distance(ideal);
        let places = earliest(&roles.spine, &roles.limbs[2..])..roles.spine.len();
        let waist_pivot = places.min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let waist = waist_pivot.map_or(ideal, |place| bones[roles.spine[place]]);

        let rest = Rest { fit, hierarchy, placed: &placed, outer, trunk: neck - hips };
        let limbs = [0, 1, 2, 3].map(|at| {
            let (limb, root) = (roles.limbs[at], roots[at]);
            let end = limb.end.map(|end| bones[end]).or_else(|| rest.tip(limb.last()));
            let end = end.unwrap_or_else(|| match limb.middle {
                Some(middle) => root.lerp(bones[middle], 2.0),
                None if at < 2 => rest.usual_hand(limb.root, root - roots[at ^ 1]),
                None => rest.usual_foot(root),
            });
            [root, limb.middle.map_or(root.midpoint(end), |middle| bones[middle]), end]
        });
        let hocks = [0, 1, 2, 3].map(|at| {
            let [_, knee, ankle] = limbs[at];
            hock(hierarchy, &bones, roles.limbs[at].middle?, [knee, ankle])
        });
        Self {
            bones,
            limbs,
            hocks,
            hips,
            waist,
            neck,
            pivots: [waist_pivot.unwrap_or(0), neck_pivot],
        }
    }

    /// From the right hip to the left.
    pub fn across_hips(&self) -> Vec3 {
        self.limbs[2][0] - self.limbs[3][0]
    }

    /// The height of a person with these legs and this trunk.
    pub fn height(&self) -> f32 {
        let [hip, knee, ankle] = self.limbs[2];
        (hip.distance(knee) + knee.distance(ankle) + self.hips.distance(self.neck)) / 0.79
    }

    /// Checks that joints which need a direction between them are apart.
    pub fn check(&self, skeleton: &Skeleton, roles: &Humanoid) -> Result<()> {
        let along = roles.limbs.iter().flat_map(|limb| limb.bones().zip(limb.bones().skip(1)));
        let across = [0, 2].map(|left| (roles.limbs[left].root, roles.limbs[left + 1].root));
        let neck = roles.neck[self.pivots[1]];
        let waist = roles.spine.get(self.pivots[0]).map(|&waist| (waist, neck));
        for (a, b) in along.chain(across).chain(waist) {
            let apart = self.bones[a].distance(self.bones[b]);
            ensure!(
                (MIN_SHAPE_SIZE..=MAX_RIG_SIZE).contains(&apart),
                "{} and {} are {apart} m apart at rest; they must be from {MIN_SHAPE_SIZE} to \
                 {MAX_RIG_SIZE} m apart. Check their transforms and the scale",
                skeleton.label(a),
                skeleton.label(b)
            );
        }
        ensure!(
            self.hips.distance(self.neck) >= MIN_SHAPE_SIZE,
            "{} is between the hips at rest, so the body has no trunk. Check its transform",
            skeleton.label(neck)
        );
        let height = self.height();
        ensure!(
            height <= MAX_RIG_SIZE * 0.75,
            "the figure is about {height:.0} m tall, which is too large for a rig. Give its scale \
             in metres per unit, such as 0.01 for centimetres"
        );
        Ok(())
    }
}

/// The extra joint of a limb in three pieces: a child of the `middle` bone that lies well off the
/// line from knee to ankle, and has a child at the ankle. `bones` has every bone's origin.
fn hock(
    hierarchy: &Hierarchy,
    bones: &[Vec3],
    middle: usize,
    [knee, ankle]: [Vec3; 2],
) -> Option<Vec3> {
    let bend = |joint: &Vec3| distance_to([knee, ankle], *joint) / knee.distance(ankle);
    let leads_on = |bone: usize| {
        (0..bones.len()).any(|it| {
            hierarchy.parent(it) == Some(bone)
                && bones[it].distance(ankle) < 0.05 * knee.distance(ankle)
        })
    };
    let below = (0..bones.len()).filter(|&it| hierarchy.parent(it) == Some(middle));
    below.filter(|&it| bend(&bones[it]) > 0.25).find(|&it| leads_on(it)).map(|it| bones[it])
}

/// The rest pose, for finding the end of a limb that has no hand or foot bone.
struct Rest<'a> {
    fit: &'a Fit<'a>,
    hierarchy: &'a Hierarchy,
    placed: &'a [Affine],
    outer: Affine,
    /// From the hips to the neck.
    trunk: Vec3,
}

impl Rest<'_> {
    /// Where a limb's last bone ends, by its skin, or else by the furthest bone that it carries.
    fn tip(&self, bone: usize) -> Option<Vec3> {
        let (origin, size) = (self.placed[bone].origin, self.trunk.length());
        let carried = |other| other == bone || self.hierarchy.is_under(other, bone);
        let carried: Vec<bool> = (0..self.placed.len()).map(carried).collect();
        let skin = self.fit.skin.iter().filter(|it| it.main_bone().is_some_and(|at| carried[at]));
        let skin = skin.map(|vertex| self.outer.point(vertex.position) - origin);
        let by_skin = Cloud::new(skin.collect(), 2.0 * size, 0.0).and_then(|cloud| {
            let way = cloud.middle().try_normalize()?;
            let axis = self.nearest_axis(bone, way);
            let way = if axis.dot(way) > 0.95 { axis } else { way };
            Some(way * cloud.reach(way))
        });
        let bones = self.placed.iter().zip(carried).filter(|&(_, carried)| carried);
        let by_bones = bones.map(|(bone, _)| bone.origin - origin);
        let offset = by_skin.or_else(|| by_bones.max_by(|a, b| a.length().total_cmp(&b.length())));
        offset.filter(|offset| offset.length() > 0.1 * size).map(|offset| origin + offset)
    }

    /// The end of a lone arm bone. Most tools point a bone along its Y axis.
    fn usual_hand(&self, bone: usize, outward: Vec3) -> Vec3 {
        let (outward, up) = (outward.normalize_or_zero(), self.trunk.normalize_or_zero());
        let along = self.placed[bone].axes.y_axis.normalize_or_zero();
        let way =
            if along.dot(outward - up) > 0.7 { along } else { self.nearest_axis(bone, outward) };
        self.placed[bone].origin + way * (1.3 * self.trunk.length())
    }

    /// The end of a lone leg bone: level with the skeleton's origin, if that could be the ground.
    fn usual_foot(&self, hip: Vec3) -> Vec3 {
        let drop = (hip - self.outer.origin).dot(self.trunk) / self.trunk.length_squared();
        hip - self.trunk * if (0.3..3.0).contains(&drop) { drop } else { 1.5 }
    }

    /// The bone's local axis, positive or negative, that is nearest to `way`.
    fn nearest_axis(&self, bone: usize, way: Vec3) -> Vec3 {
        let axes = [0, 1, 2].map(|axis| self.placed[bone].axes.col(axis).normalize_or_zero());
        let both = axes.into_iter().flat_map(|axis| [axis, -axis]);
        both.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(way)
    }
}
