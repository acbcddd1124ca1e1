//! How far one ragdoll's dangles have swung, and what that does to its bones.

use super::Binding;
use crate::frame::{Frame, with_frames};
use crate::limits::{MAX_DANGLES, MAX_RIG_SIZE};
use crate::math;
use crate::save::{plain, saved};
use glam::{Mat3A, Mat4, Quat, Vec3, Vec3A};

/// The state of one dangle. `turn` and `slip` are along the axes of its part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swing {
    /// The rotation from the seeded pose, relative to the parent: now, and a step before.
    pub turn: [Quat; 2],
    /// How far scenery has pushed the dangle from its place, now and a step before, in metres at
    /// the rig's unscaled size.
    pub slip: [Vec3; 2],
    /// In world space: the angular velocity relative to the parent in rad/s, and the joint's
    /// velocity in m/s.
    pub spin: Vec3,
    pub velocity: Option<Vec3>,
    /// The rotation that a jammed dangle is escaping to, and how many escapes it has tried.
    pub escape: Option<Quat>,
    pub tries: u8,
    /// How many more steps the dangle may skip, if its part stays still.
    pub idle: u8,
}

plain!(Swing { turn, slip, spin, velocity, escape, tries, idle });

impl Swing {
    /// The turn and the slip, interpolated by `share` from the previous step to the latest.
    #[inline]
    pub fn at(&self, share: f32) -> (Quat, Vec3) {
        let ([turn, earlier], [slip, before]) = (self.turn, self.slip);
        if share < 1.0 {
            (math::blend(earlier, turn, share), before + (slip - before) * share)
        } else {
            (turn, slip)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Swings {
    /// One for each link.
    pub all: Vec<Swing>,
    /// How much longer a replica's dangles are simulated, in seconds.
    pub restless: f32,
}

saved!(Swings { all in ..=MAX_DANGLES, restless });

impl Swings {
    pub fn reset(&mut self, count: usize) {
        self.all.clear();
        self.all.resize(count, Swing::default());
    }

    /// Whether loaded swings are valid for `count` links.
    pub fn fit(&self, count: usize) -> bool {
        let is_sound = |it: &Swing| {
            it.spin.length() <= 1e4 && it.slip.iter().all(|it| it.length() <= 3.0 * MAX_RIG_SIZE)
        };
        self.all.len() == count && self.all.iter().all(is_sound)
    }

    /// Copies each current turn and slip to the previous step's, before a new step.
    pub fn leave(&mut self) {
        self.all.iter_mut().for_each(|it| (it.turn[1], it.slip[1]) = (it.turn[0], it.slip[0]));
    }
}

impl Binding {
    /// The seat of the anchor that carries a `bone`, and the rotation of that anchor's part, with
    /// any lean.
    #[inline]
    pub fn carrier(&self, bone: usize, parts: &[Frame]) -> Frame {
        let anchor = &self.anchors[self.carriers[bone].0];
        Frame { position: anchor.seat(parts).into(), rotation: anchor.turn(parts) }
    }

    /// Rotates the `bones` of each dangle, interpolated by `share` from the previous step to the
    /// latest.
    pub(super) fn swing(&self, parts: &[Frame], swings: &Swings, share: f32, bones: &mut [Mat4]) {
        if swings.all.iter().all(|it| it.turn == [Quat::IDENTITY; 2] && it.slip == [Vec3::ZERO; 2])
        {
            return;
        }
        let links = &self.links.all;
        // Where each joint goes, and how far its bones are turned about it.
        with_frames(links.len(), |moves| {
            let joint = |link: usize| bones[links[link].bone].w_axis.truncate();
            for (index, (link, swing)) in links.iter().zip(&swings.all).enumerate() {
                let axes = self.anchors[self.carriers[link.bone].0].turn(parts);
                let (turn, slip) = swing.at(share);
                let turn = Quat::from_vec4(math::rotate(axes, turn.xyz()).extend(turn.w));
                let slip = math::rotate(axes, slip);
                moves[index] = match link.parent {
                    Some(above) => Frame {
                        position: moves[above].to_outer(joint(index) - joint(above) + slip),
                        rotation: math::compose(moves[above].rotation, turn),
                    },
                    None => Frame { position: joint(index) + slip, rotation: turn },
                };
            }
            for (link, own) in links.iter().zip(moves) {
                let (turn, joint) =
                    (math::to_matrix(own.rotation), Vec3A::from_vec4(bones[link.bone].w_axis));
                let turn = Mat3A::from_mat4(turn);
                for &bone in &link.moved {
                    let bone = &mut bones[bone];
                    let [x, y, z] = [bone.x_axis, bone.y_axis, bone.z_axis]
                        .map(|it| (turn * Vec3A::from_vec4(it)).extend(0.0));
                    let origin =
                        turn * (Vec3A::from_vec4(bone.w_axis) - joint) + Vec3A::from(own.position);
                    *bone = Mat4::from_cols(x, y, z, origin.extend(1.0));
                }
            }
        });
    }
}
