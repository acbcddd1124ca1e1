//! One ragdoll, and the skeleton that it poses.

use crate::convert::{point, to_vector, vector};
use crate::report;
use crate::rig::RagdollNativeRig;
use crate::set::RagdollNativeSet;
use crate::skeleton::{Entity, Poser};
use godot::prelude::*;
use ragdoll_core::glam::{Quat, Vec3};
use ragdoll_core::limits::{MAX_RIG_SIZE, MAX_UPDATE_BYTES};
use ragdoll_core::{
    Error, ErrorKind, PartHit, RagdollId, RagdollSet, Reactions, RelativeTo, Result, Rig, Seed,
    Sender, State, Transform, blend_poses,
};
use std::collections::HashMap;

/// A node that moved this far between two samples, in metres, was teleported, so its ragdoll
/// inherits no velocity from those samples.
const JUMP: f32 = 2.0;

/// The library hides a ragdoll's lost bones by giving them a scale below this.
const HIDDEN: f32 = 1e-3;

/// An animated pose, the skeleton's global transform, and the seconds since the previous sample.
#[derive(Clone)]
struct Sample {
    pose: Vec<Transform>,
    place: Transform3D,
    seconds: f64,
}

#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct RagdollNativeBody {
    set: Gd<RagdollNativeSet>,
    id: RagdollId,
    rig: Rig,
    tilt: Quat,
    scale: f32,
    poser: Poser,
    /// The animation's last two samples, latest first, and how many of them are valid.
    samples: [Sample; 2],
    sampled: usize,
    /// The ragdoll's last drawn pose, and a scratch buffer for blending.
    pose: Vec<Transform>,
    blended: Vec<Transform>,
    /// The bones at which the ragdoll has lost a limb or gear, and the scale that hides each.
    lost: Vec<(usize, Vec3)>,
    senders: HashMap<i64, Sender>,
}

#[godot_api]
impl RagdollNativeBody {
    /// Creates an unseeded ragdoll in the `set`.
    #[func]
    fn create(
        mut set: Gd<RagdollNativeSet>,
        rig: Gd<RagdollNativeRig>,
        skeleton: Gd<Node3D>,
    ) -> Option<Gd<Self>> {
        let (tilt, scale, rig) = (rig.bind().tilt, rig.bind().scale, rig.bind().rig.clone()?);
        let id = report(set.bind_mut().ragdolls.create(&rig))?;
        let pose = vec![Transform::IDENTITY; rig.bone_count()];
        let sample = Sample { pose: pose.clone(), place: Transform3D::IDENTITY, seconds: 0.0 };
        let (poser, samples, blended) =
            (Poser::new(skeleton), [sample.clone(), sample], pose.clone());
        Some(Gd::from_object(Self {
            set,
            id,
            rig,
            tilt,
            scale,
            poser,
            samples,
            sampled: 0,
            pose,
            blended,
            lost: vec![],
            senders: HashMap::new(),
        }))
    }

    /// `node` is the instance id of the node that receives the ragdoll's events.
    #[func]
    fn configure(&mut self, node: i64, mask: u32, piles: u32, priority: f32, gravity_scale: f32) {
        self.act(|set, id| {
            let mut options = set.options(id)?;
            (options.user_id, options.stopped_by, options.pile) = (node as u64, mask, piles);
            (options.priority, options.gravity_scale) = (priority, gravity_scale);
            set.set_options(id, &options)
        });
    }

    /// Records the skeleton's animated pose, `seconds` after the last sample, and hides lost bones.
    #[func]
    fn sample(&mut self, seconds: f64) {
        if seconds > 0.0 {
            self.samples.swap(0, 1);
            (self.samples[0].seconds, self.sampled) = (seconds, (self.sampled + 1).min(2));
        }
        self.poser.read(&mut self.samples[0].pose);
        if !self.lost.is_empty() {
            self.lost.iter().for_each(|&(bone, scale)| self.samples[0].pose[bone].scale = scale);
            self.poser.write(&self.samples[0].pose);
        }
        self.samples[0].place = self.poser.node.get_global_transform();
    }

    /// Starts a fall from the last sampled pose, with the animation's velocity plus `velocity`.
    #[func]
    fn seed(&mut self, velocity: Vector3) -> bool {
        if self.sampled == 0 {
            self.sample(0.0);
        }
        let (place, [latest, earlier]) =
            (self.poser.node.get_global_transform(), &mut self.samples);
        let now = Entity::new(place, self.tilt);
        let before = Entity::new(place * latest.place.affine_inverse() * earlier.place, self.tilt);
        [&mut *latest, &mut *earlier]
            .into_iter()
            .filter_map(|it| it.pose.last_mut())
            .for_each(|root| *root = now.root);
        let mut seed =
            Seed::from_pose(&latest.pose).with_position(now.position).with_rotation(now.rotation);
        if self.sampled == 2 && latest.place.origin.distance_to(earlier.place.origin) < JUMP {
            seed = seed.with_previous(
                &earlier.pose,
                before.position,
                before.rotation,
                latest.seconds.clamp(1e-4, 1.0),
            );
        }
        let seed = seed.with_scale(now.scale / self.scale).with_velocity(vector(velocity));
        self.sampled = 0;
        report(self.set.bind_mut().ragdolls.seed(self.id, &seed)).is_some()
    }

    /// Gives the skeleton the ragdoll's pose.
    #[func]
    fn draw(&mut self) {
        self.read_pose();
        self.poser.write(&self.pose);
    }

    /// Poses the skeleton a `share` of the way from the ragdoll's final pose to the animated pose.
    #[func]
    fn blend(&mut self, share: f32) {
        self.blended.copy_from_slice(&self.pose);
        self.poser.read(&mut self.blended);
        let animated = self.blended.clone();
        if report(blend_poses(&self.pose, &animated, share, &mut self.blended)).is_some() {
            self.poser.write(&self.blended);
        }
    }

    /// The global transform at which the skeleton's animated pose best takes over from the ragdoll.
    #[func]
    fn plan_return(&mut self) -> Transform3D {
        let entity = self.entity();
        self.poser.read(&mut self.blended);
        self.blended.last_mut().into_iter().for_each(|root| *root = entity.root);
        let set = self.set.bind();
        let plan =
            report(set.ragdolls.plan_get_up(self.id, &set.world, &self.blended, &self.blended));
        plan.map_or(self.poser.node.get_global_transform(), |it| {
            entity.moved(it.position, it.rotation)
        })
    }

    /// Ends the fall, and keeps the ragdoll's pose to blend from.
    #[func]
    fn end(&mut self) {
        self.read_pose();
        let scales = self.pose.iter().map(|bone| bone.scale).enumerate();
        self.lost = scales.filter(|it| it.1.abs().max_element() < HIDDEN).collect();
        self.sampled = 0;
        self.act(RagdollSet::end);
    }

    #[func]
    fn forget_losses(&mut self) {
        self.lost.clear();
    }

    /// Applies an impulse to a `bone`'s part. If the bone is -1 or has no part, the part nearest to
    /// `place` is struck.
    #[func]
    fn strike(&mut self, bone: i32, impulse: Vector3, place: Vector3) {
        let part = usize::try_from(bone).ok().and_then(|bone| self.rig.part_of_bone(bone));
        self.act(|set, id| {
            let mut nearest = [PartHit::default()];
            if part.is_none() {
                set.overlap_filtered(
                    point(place),
                    MAX_RIG_SIZE,
                    &|body, _| body == id,
                    &mut nearest,
                )?;
            }
            set.apply_impulse(
                id,
                part.unwrap_or(nearest[0].part),
                vector(impulse),
                Some(point(place)),
            )
        });
    }

    /// `shares` holds the intensities of clutch, buckle, flail, catch_wall, writhe and help. If it
    /// is empty, the ragdoll is limp. With a negative `rise_after` the ragdoll stays down.
    #[func]
    fn react(&mut self, balance: bool, shares: PackedFloat32Array, rise_after: f32) {
        let mut it = Reactions::default();
        if let &[clutch, buckle, flail, catch_wall, writhe, help] = shares.as_slice() {
            (it.clutch, it.buckle, it.flail, it.catch_wall, it.writhe, it.help) =
                (clutch, buckle, flail, catch_wall, writhe, help);
            (it.balance, it.rise_after) = (balance, (rise_after >= 0.0).then_some(rise_after));
        }
        self.act(|set, id| set.set_reactions(id, &it));
    }

    #[func]
    fn rise(&mut self) {
        self.act(RagdollSet::rise);
    }

    /// Replaces this ragdoll with a piece of `whole`: the limb severed at the joint above a
    /// `bone`'s part, or with `is_gear` the gear that the bone carries.
    #[func]
    fn take_piece(&mut self, whole: Gd<Self>, bone: u32, is_gear: bool) -> bool {
        let (whole, part) = (whole.bind().id, self.rig.part_of_bone(bone as usize));
        let joint = self.rig.desc().joints.iter().position(|joint| Some(joint.child) == part);
        let piece = self.act(|set, id| {
            let no_joint = || {
                Error::new(
                    ErrorKind::Invalid,
                    format!("bone {bone} is on the root part, which no joint holds"),
                )
            };
            let piece = if is_gear {
                set.drop_gear(whole, bone as usize)
            } else {
                set.sever(whole, joint.ok_or_else(no_joint)?)
            }?;
            set.destroy(id).map(|()| piece)
        });
        piece.inspect(|&piece| self.id = piece).is_some()
    }

    /// Makes the ragdoll keep near a `target` point, or stop following if `target` is null.
    #[func]
    fn follow(&mut self, target: Variant) {
        self.act(|set, id| set.follow(id, target.try_to().ok().map(point)));
    }

    /// Returns 1 if the ragdoll is active, 2 if it is settled, and otherwise 0.
    #[func]
    fn get_state(&self) -> i32 {
        match self.set.bind().ragdolls.state(self.id) {
            Ok(State::Active) => 1,
            Ok(State::Settled) => 2,
            _ => 0,
        }
    }

    #[func]
    fn get_position(&self) -> Vector3 {
        to_vector(self.set.bind().ragdolls.position(self.id).unwrap_or_default().as_vec3())
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        to_vector(self.set.bind().ragdolls.velocity(self.id).unwrap_or_default())
    }

    #[func]
    fn write_update(&mut self, peer: i64, time: f64) -> PackedByteArray {
        let (set, mut bytes) = (self.set.bind(), [0; MAX_UPDATE_BYTES]);
        let length = set.ragdolls.write_update(
            self.id,
            self.senders.entry(peer).or_default(),
            time,
            &set.world,
            &mut bytes,
        );
        bytes[..report(length).unwrap_or(0)].into()
    }

    /// With a negative `receipt`, the peer is forgotten.
    #[func]
    fn acknowledge(&mut self, peer: i64, receipt: i64) {
        match u32::try_from(receipt) {
            Ok(receipt) => self.senders.entry(peer).or_default().acknowledge(receipt),
            Err(_) => _ = self.senders.remove(&peer),
        }
    }

    /// Returns the receipt, or -1 if none is due.
    #[func]
    fn receive_update(&mut self, bytes: PackedByteArray, time: f64) -> i64 {
        self.act(|set, id| set.receive_update(id, bytes.as_slice(), time))
            .flatten()
            .map_or(-1, i64::from)
    }
}

impl RagdollNativeBody {
    fn act<T>(
        &mut self,
        action: impl FnOnce(&mut RagdollSet, RagdollId) -> Result<T>,
    ) -> Option<T> {
        report(action(&mut self.set.bind_mut().ragdolls, self.id))
    }

    fn entity(&self) -> Entity {
        Entity::new(self.poser.node.get_global_transform(), self.tilt)
    }

    fn read_pose(&mut self) {
        let Entity { position, rotation, .. } = self.entity();
        report(self.set.bind().ragdolls.read_pose(
            self.id,
            position,
            rotation,
            RelativeTo::Parent,
            &mut self.pose,
        ));
    }
}

impl Drop for RagdollNativeBody {
    fn drop(&mut self) {
        self.act(RagdollSet::destroy);
    }
}
