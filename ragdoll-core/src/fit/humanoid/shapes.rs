//! Gives a humanoid's parts their capsules: first from proportions, then fitted to any skin.

use super::roles::Humanoid;
use crate::desc::Shape;
use crate::desc::humanoid::{ARMS, HEAD, LEGS, PART_COUNT, PELVIS, TORSO};
use crate::fit::wrap::{Capsule, Cloud};
use crate::limits::MIN_SHAPE_SIZE;
use crate::math;
use crate::pose::Frame;
use glam::{Vec3, vec3};

/// The skin in model space, by part.
pub(super) struct Clouds {
    /// Without the hands, the feet and the skull.
    pub main: Vec<Vec<Vec3>>,
    /// The hand of a forearm, the foot of a calf, and the head above the neck.
    pub ends: Vec<Vec<Vec3>>,
}

pub(super) struct Shapes {
    pub capsules: [Vec<Shape>; PART_COUNT],
    /// The parts that had too little skin to fit to.
    pub bare: Vec<usize>,
}

/// `joints` are the bones' origins in model space.
pub(super) fn humanoid(
    roles: &Humanoid,
    joints: &[Vec3],
    frames: &[Frame; PART_COUNT],
    clouds: &Clouds,
) -> Shapes {
    let shapes = Shapes { capsules: Default::default(), bare: vec![] };
    let mut body = Body { roles, joints, frames, clouds, height: roles.height(joints), shapes };
    body.add_trunk();
    for side in 0..2 {
        body.add_arm(ARMS[side], roles.arms[side]);
        body.add_leg(LEGS[side], roles.legs[side]);
    }
    body.shapes
}

/// A body being shaped. Bare numbers in its methods are shares of its `height`.
struct Body<'a> {
    roles: &'a Humanoid,
    joints: &'a [Vec3],
    frames: &'a [Frame; PART_COUNT],
    clouds: &'a Clouds,
    height: f32,
    shapes: Shapes,
}

impl Body<'_> {
    fn add_trunk(&mut self) {
        let height = self.height;
        let hip = self.joint(PELVIS, self.roles.legs[0][0]).x.abs() * 0.7;
        let mut pelvis = [Capsule::new(Vec3::X * hip, Vec3::X * -hip, 0.064 * height)];
        self.wrap(PELVIS, &self.clouds.main, &mut pelvis);
        self.add(PELVIS, &pelvis);

        // Two side by side make a flat back, which a body can lie on without rolling.
        let radius = 0.06 * height;
        let top = (self.joint(TORSO, self.roles.neck[0]).y - radius).max(radius);
        let shoulder = self.joint(TORSO, self.roles.arms[0][0]).x.abs();
        let mut torso = [1.0, -1.0].map(|out| {
            let [low, high] = [(0.2, radius * 0.5), (0.35, top)]
                .map(|(x, y)| vec3(out * x * shoulder, y, 0.01 * height));
            Capsule::new(low, high, radius)
        });
        self.wrap(TORSO, &self.clouds.main, &mut torso);
        for capsule in &mut torso {
            // It reaches into the pelvis, so that nothing thin can slip in at the waist.
            capsule.ends[0].y = capsule.ends[0].y.min(capsule.radius * 0.5);
        }
        self.add(TORSO, &torso);

        let skull = self.joint(HEAD, self.roles.head());
        let [low, high] = [0.02, 0.055].map(|y| skull + vec3(0.0, y, 0.008) * height);
        let mut head = [Capsule::new(low, high, 0.054 * height)];
        self.wrap(HEAD, &self.clouds.ends, &mut head);
        // The neck has no shape of its own, so the skull's reaches down to the torso's.
        let [Capsule { ends: [chin, _], radius }] = &mut head;
        chin.y = chin.y.min(*radius);
        self.add(HEAD, &head);
    }

    fn add_arm(&mut self, upper: usize, [_, elbow, wrist]: [usize; 3]) {
        self.add_sleeve(upper, elbow, 0.028);
        self.add_sleeve(upper + 1, wrist, 0.022);
        let wrist = self.joint(upper + 1, wrist);
        let [from, to] = [0.02, 0.08].map(|y| wrist + Vec3::Y * (y * self.height));
        self.add_end(upper + 1, Capsule::new(from, to, 0.02 * self.height));
    }

    fn add_leg(&mut self, upper: usize, [_, knee, ankle]: [usize; 3]) {
        self.add_sleeve(upper, knee, 0.042);
        self.add_sleeve(upper + 1, ankle, 0.031);
        let (ankle, radius) = (self.joints[ankle], 0.022 * self.height);
        let sole = ankle.with_y((ankle.y - 0.1 * self.height).max(0.0) + radius);
        let [heel, toe] = [-0.012, 0.09].map(|z| sole + Vec3::Z * (z * self.height));
        let [heel, toe] = [heel, toe].map(|end| self.local(upper + 1, end));
        self.add_end(upper + 1, Capsule::new(heel, toe, radius));
    }

    /// Adds the capsule from a limb part's origin to that of the bone `next`.
    fn add_sleeve(&mut self, part: usize, next: usize, radius: f32) {
        let mut capsule = Capsule::new(Vec3::ZERO, self.joint(part, next), radius * self.height);
        match self.cloud(part, &self.clouds.main, capsule.ends[1].length()) {
            Some(cloud) => cloud.sleeve(&mut capsule),
            None => self.shapes.bare.push(part),
        }
        self.add(part, &[capsule]);
    }

    /// Adds a hand or a foot, for which `guess` is the shape from proportions.
    fn add_end(&mut self, part: usize, guess: Capsule) {
        let mut capsules = [guess];
        if let Some(cloud) = self.cloud(part, &self.clouds.ends, 0.16 * self.height) {
            cloud.wrap(&mut capsules);
        }
        self.add(part, &capsules);
    }

    fn wrap(&mut self, part: usize, clouds: &[Vec<Vec3>], capsules: &mut [Capsule]) {
        match self.cloud(part, clouds, 0.2 * self.height) {
            Some(cloud) => cloud.wrap(capsules),
            None => self.shapes.bare.push(part),
        }
    }

    /// Adds capsules to a part, raised where they would start under the ground.
    fn add(&mut self, part: usize, capsules: &[Capsule]) {
        let Frame { position, rotation } = self.frames[part];
        let up = math::rotate(rotation.conjugate(), Vec3::Y);
        self.shapes.capsules[part].extend(capsules.iter().map(|capsule| {
            let radius = capsule.radius.max(0.008 * self.height).max(MIN_SHAPE_SIZE);
            let [from, to] =
                capsule.ends.map(|end| end + up * (radius - position.y - end.dot(up)).max(0.0));
            Shape::Capsule { from, to, radius }
        }));
    }

    /// A part's skin in its own frame. Nothing within `size` metres of its middle counts as stray.
    fn cloud(&self, part: usize, clouds: &[Vec<Vec3>], size: f32) -> Option<Cloud> {
        let points = clouds[part].iter().map(|&point| self.local(part, point));
        Cloud::new(points.collect(), size, 0.008 * self.height)
    }

    fn joint(&self, part: usize, bone: usize) -> Vec3 {
        self.local(part, self.joints[bone])
    }

    fn local(&self, part: usize, point: Vec3) -> Vec3 {
        math::rotate(self.frames[part].rotation.conjugate(), point - self.frames[part].position)
    }
}
