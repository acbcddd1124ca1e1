//! The built-in humanoid, whose joints are also the default for every fitted humanoid.

use super::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::math;
use glam::{Quat, Vec3, vec3};

/// The frame of a limb that hangs straight down: +X is the figure's left, and +Z is backward.
const HANGING: Quat = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);
const MASS: f32 = 70.0;

impl RagdollDesc {
    /// The built-in humanoid: 11 parts, 1.78 m, 70 kg, standing with its arms held out at 45°.
    ///
    /// Its parts are `pelvis`, `torso`, `head`, then `upper_arm`, `forearm`, `thigh` and `calf` with
    /// `_l`, then the same with `_r`. Its joints are `spine`, `neck`, and `shoulder`, `elbow`, `hip`
    /// and `knee` for each side.
    pub fn mannequin() -> Self {
        let mut desc = Self::default();
        let up = |y: f32| vec3(0.0, y, 0.0);
        let hips = [vec3(0.06, 0.97, 0.0), vec3(-0.06, 0.97, 0.0)];
        let pelvis = desc.add_trunk("pelvis", 0.200, up(0.97), hips, 0.11);
        let torso = desc.add_trunk("torso", 0.297, up(1.08), [up(1.20), up(1.38)], 0.13);
        let head = desc.add_trunk("head", 0.081, up(1.51), [up(1.63), up(1.68)], 0.10);
        let spine = ball([-25.0, 40.0], [-25.0, 25.0], 30.0);
        let neck = ball([-60.0, 50.0], [-40.0, 40.0], 70.0);
        desc.add_joint("spine".into(), pelvis, torso, spine, Some(Quat::IDENTITY));
        desc.add_joint("neck".into(), torso, head, neck, Some(Quat::IDENTITY));
        for (side, out) in [("l", 1.0), ("r", -1.0)] {
            desc.add_arm(torso, side, out);
            desc.add_leg(pelvis, side, out);
        }
        desc
    }

    fn add_arm(&mut self, torso: usize, side: &str, out: f32) {
        let [shoulder, elbow, hand] =
            [(0.19, 1.44), (0.40, 1.23), (0.63, 1.00)].map(|(x, y)| vec3(x * out, y, 0.0));
        let upper = self.add_limb(format!("upper_arm_{side}"), 0.028, shoulder, elbow, 0.05);
        let lower = self.add_limb(format!("forearm_{side}"), 0.022, elbow, hand, 0.04);
        let cone = ball([-80.0, 80.0], [-85.0, 85.0], 60.0);
        let middle = limb_frame(vec3(out, -1.0, 0.5));
        self.add_joint(format!("shoulder_{side}"), torso, upper, cone, Some(middle));
        let bend = AngleRange::degrees(-145.0, 3.0);
        self.add_joint(format!("elbow_{side}"), upper, lower, JointKind::Hinge { bend }, None);
    }

    fn add_leg(&mut self, pelvis: usize, side: &str, out: f32) {
        let [hip, knee, foot] = [0.92, 0.50, 0.07].map(|y| vec3(0.09 * out, y, 0.0));
        let thigh = self.add_limb(format!("thigh_{side}"), 0.100, hip, knee, 0.075);
        let calf = self.add_limb(format!("calf_{side}"), 0.061, knee, foot, 0.055);
        let sideways = if out > 0.0 { [-45.0, 25.0] } else { [-25.0, 45.0] };
        let cone = ball([-120.0, 20.0], sideways, 35.0);
        self.add_joint(format!("hip_{side}"), pelvis, thigh, cone, Some(HANGING));
        let bend = AngleRange::degrees(-3.0, 140.0);
        self.add_joint(format!("knee_{side}"), thigh, calf, JointKind::Hinge { bend }, None);
    }

    fn add_trunk(
        &mut self,
        name: &str,
        share: f32,
        origin: Vec3,
        ends: [Vec3; 2],
        radius: f32,
    ) -> usize {
        let shape = Shape::Capsule { from: ends[0] - origin, to: ends[1] - origin, radius };
        self.parts.push(PartDesc::new(name, share * MASS, origin, Quat::IDENTITY, shape));
        self.parts.len() - 1
    }

    fn add_limb(&mut self, name: String, share: f32, from: Vec3, to: Vec3, radius: f32) -> usize {
        let shape = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * from.distance(to), radius };
        self.parts.push(PartDesc::new(name, share * MASS, from, limb_frame(to - from), shape));
        self.parts.len() - 1
    }

    fn add_joint(
        &mut self,
        name: String,
        parent: usize,
        child: usize,
        kind: JointKind,
        neutral: Option<Quat>,
    ) {
        self.joints.push(JointDesc { neutral, ..JointDesc::new(name, parent, child, kind) });
    }
}

/// The frame of a limb swung the short way from hanging down to `direction`.
pub(crate) fn limb_frame(direction: Vec3) -> Quat {
    math::compose(math::arc(Vec3::NEG_Y, direction.normalize()), HANGING)
}

fn ball(swing_x: [f32; 2], swing_z: [f32; 2], twist: f32) -> JointKind {
    JointKind::Ball {
        swing_x: AngleRange::degrees(swing_x[0], swing_x[1]),
        swing_z: AngleRange::degrees(swing_z[0], swing_z[1]),
        twist: AngleRange::degrees(-twist, twist),
    }
}
