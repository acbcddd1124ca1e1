//! Makes a desc from 2D bones.

use super::{FlatPose, FlatSpace};
use crate::desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::error::{Result, ensure};
use crate::limits::{MAX_PARTS, MAX_RIG_SIZE, MIN_SHAPE_SIZE};
use crate::rig::pointing;
use glam::Vec3;

/// The default mass, in kilograms.
const MASS: f32 = 70.0;

/// One bone of a 2D character at rest, in a [`FlatSpace`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlatBone {
    /// Names the bone's part and its joint. Unique, or empty.
    pub name: String,
    /// The parent's index among the bones. Exactly one bone has none.
    pub parent: Option<usize>,
    /// Relative to the character's origin, not to the parent. The joint can be anywhere on the
    /// parent.
    pub rest: FlatPose,
    /// From the joint to the tip, in pixels. With zero, the bone is a disc about its joint.
    pub length: f32,
    /// The bone's full width, in pixels.
    pub thickness: f32,
    /// How far the bone can turn relative to its parent, in radians from the rest pose. With `None`
    /// it turns freely.
    pub limits: Option<AngleRange>,
}

impl FlatBone {
    /// A bone that turns freely. Its `length` and `thickness` are in pixels.
    pub fn new(
        name: impl Into<String>,
        parent: Option<usize>,
        rest: FlatPose,
        length: f32,
        thickness: f32,
    ) -> Self {
        Self { name: name.into(), parent, rest, length, thickness, limits: None }
    }

    /// The same bone, with these limits.
    pub fn with_limits(self, limits: AngleRange) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// The bone's part, with its area standing in for its mass until the total is set.
    fn part(&self, index: usize, space: FlatSpace) -> Result<PartDesc> {
        let Self { rest: FlatPose { position, angle }, length, thickness, .. } = *self;
        let name = if self.name.is_empty() { format!("#{index}") } else { self.name.clone() };
        let origin = space.point_to_world(position).as_vec3();
        let (long, radius) = (space.metres(length), 0.5 * space.metres(thickness));
        ensure!(angle.is_finite(), "bone `{name}`: `angle` is {angle}; it must be finite");
        ensure!(
            origin.length() <= MAX_RIG_SIZE,
            "bone `{name}`: `position` is {position}; it must be within {MAX_RIG_SIZE} m of the \
             character's origin, so check `pixels_per_metre`"
        );
        ensure!(
            (0.0..=MAX_RIG_SIZE).contains(&long),
            "bone `{name}`: `length` is {length}; it must come to 0 to {MAX_RIG_SIZE} m"
        );
        ensure!(
            (MIN_SHAPE_SIZE..=MAX_RIG_SIZE).contains(&radius),
            "bone `{name}`: `thickness` is {thickness}; half of it must come to {MIN_SHAPE_SIZE} to \
             {MAX_RIG_SIZE} m"
        );
        // A slender bone is rounded about its joint, so that a limb has no gap there; a stout one,
        // such as a head, lies between its joint and its tip.
        let middle = 0.5 * long;
        let (from, to) = ((2.0 * radius - middle).clamp(0.0, middle), (long - radius).max(middle));
        let shape = Shape::Capsule { from: Vec3::Y * from, to: Vec3::Y * to, radius };
        let area = radius * (2.0 * (to - from) + std::f32::consts::PI * radius);
        Ok(PartDesc::new(name, area, origin, pointing(space.direction(angle), false), shape))
    }

    fn joint(&self, name: &str, ends: [usize; 2], space: FlatSpace) -> Result<JointDesc> {
        let range = self.limits.unwrap_or(AngleRange::degrees(-170.0, 170.0));
        ensure!(
            range.is_valid(),
            "bone `{name}`: `limits` is {:.1}° to {:.1}°; it must run from low to high, within ±170°",
            range.min.to_degrees(),
            range.max.to_degrees()
        );
        let (a, b) = (space.turn(range.min), space.turn(range.max));
        let kind = JointKind::Hinge { bend: AngleRange { min: a.min(b), max: a.max(b) } };
        Ok(JointDesc {
            limited: self.limits.is_some(),
            ..JointDesc::new(name, ends[0], ends[1], kind)
        })
    }
}

impl RagdollDesc {
    /// A flat figure with one part for each of `bones`, in their order, and 70 kg shared out by
    /// area. Its parts pass through each other, as the near and far limbs of a drawing must.
    pub fn from_flat_bones(bones: &[FlatBone], space: FlatSpace) -> Result<Self> {
        let count = bones.len();
        ensure!(count > 0, "there are no bones");
        ensure!(count <= MAX_PARTS, TooLarge, "there are {count} bones; the limit is {MAX_PARTS}");
        let mut desc = Self { flat: true, self_collision: false, ..Self::default() };
        for (index, bone) in bones.iter().enumerate() {
            let part = bone.part(index, space)?;
            if let Some(parent) = bone.parent {
                let name = &part.name;
                ensure!(
                    parent < count,
                    "bone `{name}`: `parent` is {parent}, but there are {count} bones"
                );
                desc.joints.push(bone.joint(name, [parent, index], space)?);
            }
            desc.parts.push(part);
        }
        desc.set_mass(MASS)?;
        Ok(desc)
    }
}
