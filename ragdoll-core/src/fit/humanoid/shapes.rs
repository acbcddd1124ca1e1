//! Gives a humanoid's parts their capsules: first from proportions, then fitted to any skin.

use super::clouds::Clouds;
use super::marks::Marks;
use super::rides::LADEN_NECK;
use super::roles::{Humanoid, UPPER_PARTS};
use crate::desc::Shape;
use crate::desc::humanoid::{HEAD, PART_COUNT, PELVIS, TORSO};
use crate::fit::flesh::distance_to;
use crate::fit::pad::{self, Ball};
use crate::fit::wrap::{Capsule, Cloud};
use crate::frame::Frame;
use crate::limits::MIN_SHAPE_SIZE;
use crate::math;
use glam::{Vec3, vec3};

pub(super) struct Shapes {
    /// Empty for a part that the skeleton has no bone for.
    pub capsules: [Vec<Shape>; PART_COUNT],
    /// The parts that had too little skin to fit to.
    pub bare: Vec<usize>,
}

/// `marks` are in model space.
pub(super) fn humanoid(
    roles: &Humanoid,
    marks: &Marks,
    frames: &[Frame; PART_COUNT],
    clouds: &Clouds,
) -> Shapes {
    let height = marks.height();
    let mut body =
        Body { roles, marks, frames, clouds, height, parts: Default::default(), bare: vec![] };
    let torso = if roles.spine.is_empty() { PELVIS } else { TORSO };
    body.add_torso(torso);
    if torso != PELVIS {
        body.add_pelvis();
    }
    body.add_head();
    body.share_neck(torso);
    (0..4).for_each(|limb| body.add_limb(limb));
    body.pad(torso);
    Shapes { capsules: std::array::from_fn(|part| body.shapes(part)), bare: body.bare }
}

/// A body being shaped. Bare numbers in its methods are shares of its `height`.
struct Body<'a> {
    roles: &'a Humanoid,
    marks: &'a Marks,
    frames: &'a [Frame; PART_COUNT],
    clouds: &'a Clouds,
    height: f32,
    parts: [Part; PART_COUNT],
    bare: Vec<usize>,
}

/// A part's capsules and the skin that they were fitted to, in its frame.
#[derive(Default)]
struct Part {
    capsules: Vec<Capsule>,
    skin: Vec<Cloud>,
}

impl Body<'_> {
    fn add_pelvis(&mut self) {
        let hip = self.local(PELVIS, self.marks.limbs[2][0]).x.abs() * 0.7;
        let guess = Capsule::new(Vec3::X * hip, Vec3::X * -hip, 0.064 * self.height);
        let fitted = self.wrap(PELVIS, &self.clouds.main, 0.2, &[guess]);
        // A torso that starts at the hips has all the skin of the trunk.
        if !fitted && self.marks.waist.distance(self.marks.hips) > 0.03 * self.height {
            self.bare.push(PELVIS);
        }
    }

    /// Two capsules side by side make a flat back, which a body can lie on without rolling.
    fn add_torso(&mut self, part: usize) {
        let radius = 0.06 * self.height;
        let top = (self.local(part, self.marks.neck).y - radius).max(radius);
        let shoulder = self.local(part, self.marks.limbs[0][0]).x.abs();
        let guess = [1.0, -1.0].map(|out| {
            let [low, high] = [(0.2, radius * 0.5), (0.35, top)]
                .map(|(x, y)| vec3(out * x * shoulder, y, 0.01 * self.height));
            Capsule::new(low, high, radius)
        });
        if !self.wrap(part, &self.clouds.main, 0.2, &guess) {
            self.bare.push(part);
        }
        for capsule in &mut self.parts[part].capsules {
            // The torso reaches into the pelvis, so that nothing thin can slip in at the waist.
            capsule.ends[0].y = capsule.ends[0].y.min(capsule.radius * 0.5);
        }
    }

    fn add_head(&mut self) {
        let skull = self.local(HEAD, self.marks.bones[self.roles.head()]);
        let [low, high] = [0.02, 0.055].map(|y| skull + vec3(0.0, y, 0.008) * self.height);
        let guess = Capsule::new(low, high, 0.054 * self.height);
        if !self.wrap(HEAD, &self.clouds.ends, 0.2, &[guess]) {
            self.bare.push(HEAD);
        }
        // The neck has no shape of its own, so the skull's capsule reaches down to the torso.
        let Capsule { ends: [chin, _], radius } = &mut self.parts[HEAD].capsules[0];
        chin.y = chin.y.min(*radius);
        let neck = self.cloud(HEAD, &self.clouds.main, 0.2 * self.height);
        self.parts[HEAD].skin.extend(neck);
    }

    /// Adds to the torso's skin any neck skin that reaches far from the neck, as wings do. Such
    /// skin is blended between the head and the torso, so it stays out of the floor if both parts
    /// cover it.
    fn share_neck(&mut self, torso: usize) {
        let is_far =
            |point: &&Vec3| point.distance(self.frames[HEAD].position) > LADEN_NECK * self.height;
        let far =
            self.clouds.main[HEAD].iter().filter(is_far).map(|&point| self.local(torso, point));
        let cloud = Cloud::new(far.collect(), self.height, 0.008 * self.height);
        self.parts[torso].skin.extend(cloud);
    }

    fn add_limb(&mut self, at: usize) {
        let (limb, [_, middle, end]) = (self.roles.limbs[at], self.marks.limbs[at]);
        let [thick, thin] = if at < 2 { [0.028, 0.022] } else { [0.042, 0.031] };
        let upper = UPPER_PARTS[at];
        let (last, radius) = if limb.middle.is_some() { (upper + 1, thin) } else { (upper, thick) };
        if last != upper {
            self.add_sleeve(upper, middle, thick);
        }
        if limb.end.is_some() {
            match self.marks.hocks[at] {
                Some(hock) => {
                    self.add_piece(last, [middle, hock], [hock, end], radius);
                    self.add_piece(last, [hock, end], [middle, hock], radius);
                }
                None => self.add_sleeve(last, end, radius),
            }
            let guess = if at < 2 { self.hand(last, end) } else { self.foot(last, end) };
            self.wrap(last, &self.clouds.ends, 0.16, &[guess]);
            return;
        }
        // With no hand or foot, `end` is the very tip.
        let (length, radius) = (self.local(last, end).length(), radius * self.height);
        let guess = Capsule::new(Vec3::ZERO, Vec3::Y * (length - radius).max(0.0), radius);
        if !self.wrap(last, &self.clouds.main, length / self.height, &[guess]) {
            self.bare.push(last);
        }
    }

    fn hand(&self, part: usize, wrist: Vec3) -> Capsule {
        let [from, to] =
            [0.02, 0.08].map(|y| self.local(part, wrist) + Vec3::Y * (y * self.height));
        Capsule::new(from, to, 0.02 * self.height)
    }

    /// A foot's capsule from proportions: flat if the foot is on the ground, or else perpendicular
    /// to the shin.
    fn foot(&self, part: usize, ankle: Vec3) -> Capsule {
        let radius = 0.022 * self.height;
        let depth = self.marks.limbs[2][2].y.min(self.marks.limbs[3][2].y).min(0.1 * self.height);
        let [heel, toe] = [-0.012, 0.09].map(|z| {
            let offset = vec3(0.0, radius - depth, z * self.height);
            if ankle.y < depth + 0.02 * self.height {
                self.local(part, ankle + offset)
            } else {
                self.local(part, ankle) - offset
            }
        });
        Capsule::new(heel, toe, radius)
    }

    /// Adds the capsule from a limb part's origin to the joint `next`.
    fn add_sleeve(&mut self, part: usize, next: Vec3, radius: f32) {
        let mut capsule = Capsule::new(Vec3::ZERO, self.local(part, next), radius * self.height);
        let cloud = self.cloud(part, &self.clouds.main, capsule.ends[1].length());
        match &cloud {
            Some(cloud) => cloud.sleeve(&mut capsule),
            None => self.bare.push(part),
        }
        self.parts[part].capsules.push(capsule);
        self.parts[part].skin.extend(cloud);
    }

    /// Adds a capsule along the segment `own` of a bent part. Its radius fits the skin that is
    /// nearer to `own` than to the `other` segment.
    fn add_piece(&mut self, part: usize, own: [Vec3; 2], other: [Vec3; 2], radius: f32) {
        let gaps =
            self.clouds.main[part].iter().map(|&it| (distance_to(own, it), distance_to(other, it)));
        let (sum, count) = gaps
            .filter(|gap| gap.0 < gap.1)
            .fold((0.0, 0.0), |(sum, count), gap| (sum + gap.0, count + 1.0));
        let [from, to] = own.map(|end| self.local(part, end));
        let radius = if count > 0.0 { sum / count } else { radius * self.height };
        self.parts[part].capsules.push(Capsule::new(from, to, radius));
        let cloud = self.cloud(part, &self.clouds.main, from.distance(to));
        self.parts[part].skin.extend(cloud);
    }

    /// Adds capsules that start as `guess`, and returns whether there was skin to fit them to.
    fn wrap(&mut self, part: usize, clouds: &[Vec<Vec3>], size: f32, guess: &[Capsule]) -> bool {
        let (cloud, mut capsules) = (self.cloud(part, clouds, size * self.height), guess.to_vec());
        let fitted = cloud.is_some();
        if let Some(cloud) = &cloud {
            cloud.wrap(&mut capsules);
        }
        self.parts[part].capsules.extend(capsules);
        self.parts[part].skin.extend(cloud);
        fitted
    }

    /// Adds capsules wherever skin could still sink into a floor.
    fn pad(&mut self, torso: usize) {
        let tops = (0..PART_COUNT).flat_map(|part| {
            let up = self.up(part);
            self.parts[part].skin.iter().map(move |cloud| (part, cloud.reach(up)))
        });
        let stature =
            tops.map(|(part, top)| self.frames[part].position.y + top).fold(0.0, f32::max);
        // Each joint's parts, and how far a point moves as the joint bends, per metre from the
        // joint.
        let mut joints = vec![(PELVIS, TORSO, 0.5), (torso, HEAD, 0.9)];
        for (trunk, upper) in [torso, torso, PELVIS, PELVIS].into_iter().zip(UPPER_PARTS) {
            joints.extend([(trunk, upper, 1.2), (upper, upper + 1, 1.2)]);
        }
        let mut guards: [Vec<Ball>; PART_COUNT] = Default::default();
        for (parent, child, swing) in joints {
            for (part, other) in [(parent, child), (child, parent)] {
                for &Capsule { ends, radius } in &self.parts[other].capsules {
                    guards[part].extend(ends.map(|end| self.frames[other].to_outer(end)).map(
                        |at| {
                            let radius = radius - swing * at.distance(self.frames[child].position);
                            Ball { centre: self.local(part, at), radius }
                        },
                    ));
                }
            }
        }
        for (Part { capsules, skin }, guards) in self.parts.iter_mut().zip(guards) {
            pad::pad(capsules, skin, &guards, stature.max(0.8 * self.height));
        }
    }

    /// A part's capsules, raised where they would start under the ground.
    fn shapes(&self, part: usize) -> Vec<Shape> {
        let (level, up) = (self.frames[part].position.y, self.up(part));
        let shapes = self.parts[part].capsules.iter().map(|capsule| {
            let radius = capsule.radius.max(0.008 * self.height).max(MIN_SHAPE_SIZE);
            let [from, to] =
                capsule.ends.map(|end| end + up * (radius - level - end.dot(up)).max(0.0));
            Shape::Capsule { from, to, radius }
        });
        shapes.collect()
    }

    /// A part's skin in its own frame. Nothing within `size` metres of its middle counts as stray.
    fn cloud(&self, part: usize, clouds: &[Vec<Vec3>], size: f32) -> Option<Cloud> {
        let points = clouds[part].iter().map(|&point| self.local(part, point));
        Cloud::new(points.collect(), size, 0.008 * self.height)
    }

    fn up(&self, part: usize) -> Vec3 {
        math::rotate(self.frames[part].rotation.conjugate(), Vec3::Y)
    }

    fn local(&self, part: usize, point: Vec3) -> Vec3 {
        self.frames[part].to_local(point)
    }
}
