//! From the frames of the parts to the matrix of every bone.

use super::outline::Outlines;
use super::swing::Swings;
use super::{Anchor, Binding};
use crate::frame::Frame;
use crate::math::{self, compose_wide as compose, rotate_wide as rotate};
use crate::skeleton::{Affine, Portion, Transform};
use glam::{Mat3, Mat3A, Mat4, Quat, Vec3, Vec3A};

/// How long the bones take to move from the seeded pose to their places on the parts, in seconds.
const FADE: f32 = 0.3;
/// An offset too small to be worth fading, in metres. Most limb bones have no larger one in any
/// pose.
const UNSEEN: f32 = 2e-6;

/// What one ragdoll remembers of the pose that it was seeded from.
#[derive(Clone, Debug, Default)]
pub(crate) struct SeededBones {
    /// Whether any anchor may start away from its place on its part.
    fades: bool,
    anchors: Vec<SeededAnchor>,
    /// Each passenger in the space of its carrier.
    passengers: Vec<Mat4>,
    /// The seeded local pose, and its scale.
    pub(super) pose: Vec<Transform>,
    pub(super) scale: f32,
    pub outlines: Outlines,
    /// Scratch space, so that seeding again allocates nothing.
    placed: Vec<Affine>,
}

/// Everything that determines one ragdoll's bones, apart from its parts' frames.
#[derive(Clone, Copy)]
pub(crate) struct Drawn<'a> {
    pub seeded: &'a SeededBones,
    /// Seconds since the seed.
    pub age: f32,
    /// The dangles' swings, and the interpolation factor from their previous step to their latest.
    pub swings: &'a Swings,
    pub share: f32,
    pub portion: Portion,
    /// Gives the part at whose joint a missing part was cut off.
    pub cut: &'a dyn Fn(usize) -> usize,
}

impl SeededBones {
    /// The seeded pose, or `None` if the seed had no pose. Every other field follows from this and
    /// the rig.
    pub fn given(&self) -> Option<&[Transform]> {
        self.fades.then_some(&self.pose)
    }

    /// Whether the ragdoll was seeded with this pose, to the bit.
    pub fn is_from(&self, pose: Option<&[Transform]>) -> bool {
        let bits = |it: &Transform| {
            let vectors = [it.translation, it.scale].map(|v| v.to_array().map(f32::to_bits));
            (vectors, it.rotation.to_array().map(f32::to_bits))
        };
        match (self.given(), pose) {
            (Some(own), Some(pose)) => own.iter().map(bits).eq(pose.iter().map(bits)),
            (own, pose) => own == pose && !self.pose.is_empty(),
        }
    }
}

#[derive(Clone, Debug)]
struct SeededAnchor {
    /// The bone's scale, with any shear or mirroring. It never fades.
    stretch: Mat3A,
    /// The seeded rotation, which fades to the anchor's `rotation`. Its sign gives the shorter arc.
    rotation: Quat,
    /// The seeded offset, which fades to the anchor's `reach`.
    reach: Vec3A,
}

impl Binding {
    /// Records a `pose` that `parts_from_pose` accepted and its `scale`, or else the rest pose.
    /// `parts` are the frames that the ragdoll starts from, in the space that `parts_from_pose`
    /// wrote them in, joined at the rig's lengths and with every hinge aligned.
    pub fn remember(
        &self,
        pose: Option<&[Transform]>,
        scale: f32,
        parts: &[Frame],
        seeded: &mut SeededBones,
    ) {
        seeded.scale = scale;
        let SeededBones { fades, anchors, passengers, pose: kept, placed, outlines, .. } = seeded;
        kept.clear();
        match pose {
            Some(pose) => kept.extend_from_slice(pose),
            None => kept.extend(self.hierarchy.skeleton.bones.iter().map(|bone| bone.rest)),
        }
        *fades = pose.is_some();
        match pose {
            Some(pose) => self.hierarchy.place_all(pose, self.to_rig(scale), placed),
            None => placed.clone_from(&self.rest),
        }
        anchors.clear();
        anchors.extend(self.anchors.iter().map(|anchor| self.seeded_anchor(anchor, placed, parts)));
        passengers.clear();
        passengers.extend(self.passengers.iter().map(|it| match placed[it.carrier] {
            carrier if carrier.is_collapsed() => Mat4::IDENTITY,
            carrier => carrier.localize(placed[it.bone]).to_mat4(),
        }));
        let seat = |bone: usize| Vec3::from(self.anchors[self.carriers[bone].0].position);
        let place = |bone: usize, point: Vec3| {
            let (anchor, passenger) = self.carriers[bone];
            let point = passenger.map_or(point, |it| {
                Mat3::from_mat4(passengers[it]) * point + passengers[it].w_axis.truncate()
            });
            seat(bone)
                + math::rotate(
                    self.anchors[anchor].rotation,
                    Mat3::from(anchors[anchor].stretch) * point,
                )
        };
        outlines.measure(&self.links, place, seat);
    }

    /// How an `anchor` starts out on its part, given every bone as the seed has `placed` it.
    fn seeded_anchor(&self, anchor: &Anchor, placed: &[Affine], parts: &[Frame]) -> SeededAnchor {
        let drift = |anchor: &Anchor| Vec3A::from(placed[anchor.bone].origin) - anchor.seat(parts);
        let bone = placed[anchor.bone];
        let rotation = if bone.is_collapsed() {
            compose(anchor.turn(parts), anchor.rotation)
        } else {
            bone.frame().rotation
        };
        let (part, inherited) = match anchor.above.map(|above| &self.anchors[above]) {
            Some(above) => (above.part, drift(above)),
            None => (anchor.part, Vec3A::ZERO),
        };
        let local = compose(anchor.turn(parts).conjugate(), rotation);
        let offset = if bone.is_collapsed() {
            Vec3A::ZERO
        } else {
            rotate(parts[part].rotation.conjugate(), drift(anchor) - inherited)
        };
        SeededAnchor {
            stretch: bone.stretch(rotation).into(),
            rotation: local * math::dot(local, anchor.rotation).signum(),
            reach: anchor.reach + offset,
        }
    }

    /// Writes every bone's matrix in the space of `parts`, which are those of the whole figure.
    pub fn write_matrices(&self, parts: &[Frame], drawn: &Drawn<'_>, bones: &mut [Mat4]) {
        let &Drawn { seeded, age, swings, share, portion, cut } = drawn;
        let faded = if seeded.fades { math::smoothstep(0.0, FADE, age) } else { 1.0 };
        for (anchor, start) in self.anchors.iter().zip(&seeded.anchors) {
            let mut position = anchor.seat(parts);
            let mut rotation = anchor.rotation;
            if faded < 1.0 {
                rotation = math::normalize(start.rotation + (rotation - start.rotation) * faded);
                position += self.drift(anchor, start.reach, faded, parts, bones);
            }
            let axes = Mat3A::from_quat(compose(anchor.turn(parts), rotation)) * start.stretch;
            bones[anchor.bone] = Mat4::from_cols(
                axes.x_axis.extend(0.0),
                axes.y_axis.extend(0.0),
                axes.z_axis.extend(0.0),
                position.extend(1.0),
            );
        }
        for (passenger, relative) in self.passengers.iter().zip(&seeded.passengers) {
            bones[passenger.bone] = bones[passenger.carrier] * *relative;
        }
        self.swing(parts, swings, share, bones);
        if portion != Portion::WHOLE {
            self.hide(portion, parts, cut, bones);
        }
    }

    /// A fading anchor's offset from its seat. It inherits the drift of the anchor above it, which
    /// is in `bones` already, and rotates about that anchor, so that no bone changes length during
    /// the fade.
    #[inline(always)]
    fn drift(
        &self,
        anchor: &Anchor,
        from: Vec3A,
        faded: f32,
        parts: &[Frame],
        bones: &[Mat4],
    ) -> Vec3A {
        let Some(above) = anchor.above.map(|above| &self.anchors[above]) else {
            return rotate(parts[anchor.part].rotation, from * (1.0 - faded));
        };
        let inherited = Vec3A::from_vec4(bones[above.bone].w_axis) - above.seat(parts);
        let (to, change) = (anchor.reach, from - anchor.reach);
        if change.abs().cmplt(Vec3A::splat(UNSEEN)).all() {
            return inherited;
        }
        let length = from.length() * (1.0 - faded) + to.length() * faded;
        let reach = (from - change * faded).normalize_or_zero() * length;
        inherited + rotate(parts[above.part].rotation, reach - to)
    }
}

impl Anchor {
    /// The anchor's *seat*: where its origin is when fixed to its part.
    #[inline(always)]
    pub(super) fn seat(&self, parts: &[Frame]) -> Vec3A {
        Vec3A::from(parts[self.part].position) + rotate(parts[self.part].rotation, self.position)
    }

    /// The rotation of the anchor's part, with the anchor's share of the neighbouring part's.
    #[inline(always)]
    pub(super) fn turn(&self, parts: &[Frame]) -> Quat {
        let own = parts[self.part].rotation;
        let Some(lean) = &self.lean else { return own };
        let joint = compose(compose(own.conjugate(), parts[lean.toward].rotation), lean.rest);
        let size = (joint.y * joint.y + joint.w * joint.w).sqrt();
        if size < 1e-6 {
            return own;
        }
        let twist = Quat::from_xyzw(0.0, joint.y, 0.0, joint.w) / size;
        let bend = compose(joint, twist.conjugate());
        let share = |turn: Quat, t: f32| Quat::IDENTITY * (1.0 - t) + turn * t.copysign(turn.w);
        math::normalize(compose(own, compose(share(bend, lean.bend), share(twist, lean.twist))))
    }
}
