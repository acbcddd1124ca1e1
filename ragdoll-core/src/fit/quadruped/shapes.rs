//! Places a quadruped's parts, and shapes them: from proportions, and then to any skin.

use super::anatomy::Anatomy;
use crate::desc::Shape;
use crate::desc::quadruped::{CHEST, HEAD, LEGS, NECK, PART_COUNT, PELVIS, TAIL, frame};
use crate::fit::flesh::{Flesh, Piece, with_seams};
use crate::fit::wrap::{Capsule, Cloud};
use crate::fit::{Fit, skin};
use crate::frame::Frame;
use crate::limits::MAX_SHAPES;
use crate::skeleton::{Hierarchy, Ride, Transform};
use glam::{Vec3, vec3};

type Part = Option<(Frame, Vec<Shape>)>;

pub(super) struct Body<'a> {
    anatomy: &'a Anatomy,
    /// The skin of each part, and then of each foot.
    clouds: Vec<Vec<Vec3>>,
    /// Where the spine bends, unless the trunk is one piece.
    waist: Option<Vec3>,
    flesh: Flesh,
}

impl<'a> Body<'a> {
    pub fn new(
        fit: &Fit<'_>,
        hierarchy: &Hierarchy,
        placement: Transform,
        anatomy: &'a Anatomy,
        rides: &[Ride],
        waist: Vec3,
    ) -> Self {
        let mut owners = rides.to_vec();
        for (index, leg) in anatomy.legs.iter().enumerate() {
            leg.foot.into_iter().for_each(|foot| owners[foot] = Ride::Part(PART_COUNT + index));
        }
        let skin = with_seams(fit.skin);
        let count = PART_COUNT + LEGS.len();
        let clouds = skin::clouds(&skin, placement.into(), hierarchy, &owners, count, |_, it| it);
        let least = anatomy.joints[anatomy.head].y.max(anatomy.leg_length());
        let height = clouds.iter().flatten().fold(least, |top, point| top.max(point.y));
        let waist = rides.contains(&Ride::Part(CHEST)).then_some(waist);
        Self { anatomy, clouds, waist, flesh: Flesh { height, ground: 0.0 } }
    }

    /// The body's height, in metres.
    pub fn height(&self) -> f32 {
        self.flesh.height
    }

    /// The skin of a part, and of any foot on that part.
    pub fn skin(&self, part: usize) -> Vec<Cloud> {
        let foot = LEGS.iter().position(|&(upper, _)| upper + 1 == part);
        let clouds = [Some(part), foot.map(|leg| PART_COUNT + leg)].into_iter().flatten();
        let size = 0.3 * self.height();
        // With too little skin for a cloud, nothing shows which of the part's shapes are needed.
        let clouds = clouds.filter(|&cloud| !self.clouds[cloud].is_empty());
        let clouds = clouds.map(|cloud| Cloud::new(self.clouds[cloud].clone(), size, 0.0));
        clouds.collect::<Option<_>>().unwrap_or_default()
    }

    /// Each part, or `None` where the animal lacks it, and the indices of the parts that had too
    /// little skin to fit to.
    pub fn parts(&self) -> (Vec<Part>, Vec<usize>) {
        let (mut parts, mut bare): (Vec<Part>, _) = (vec![None; PART_COUNT], vec![]);
        for (part, frame, guess) in self.guesses() {
            let (shapes, fitted) =
                self.flesh.shapes(&Piece { frame, guess, skin: &self.clouds[part] });
            parts[part] = Some((frame, shapes));
            bare.extend((!fitted).then_some(part));
        }
        for (index, (leg, (upper, _))) in self.anatomy.legs.iter().zip(LEGS).enumerate() {
            let Some((frame, shapes)) = &mut parts[upper + 1] else { continue };
            let guess =
                Capsule::new(leg.points[2], leg.points[3], 0.05 * self.anatomy.leg_length());
            let skin = &self.clouds[PART_COUNT + index];
            let (foot, fitted) = self.flesh.shapes(&Piece { frame: *frame, guess, skin });
            let is_own = leg.foot.is_some() && bare.contains(&(upper + 1));
            if fitted || (is_own && leg.points[2] != leg.points[3]) {
                shapes.truncate(MAX_SHAPES - foot.len().min(2));
                shapes.extend(foot);
                shapes.truncate(MAX_SHAPES);
            }
        }
        (parts, bare)
    }

    /// Each part's frame, and its shape from proportions in model space.
    fn guesses(&self) -> Vec<(usize, Frame, Capsule)> {
        let Anatomy { joints, legs, neck, head, tail, muzzle, tail_tip, .. } = self.anatomy;
        let [front, hind] = self.anatomy.girdles();
        let (length, leg_length) = (front.distance(hind), self.anatomy.leg_length());
        let girth = (0.27 * length).min(0.45 * leg_length);
        let [front, hind] = [front, hind].map(|girdle| girdle + Vec3::Y * (0.4 * girth));
        let limb = |part, from: Vec3, to: Vec3, radius| {
            (part, frame(from, to - from), Capsule::new(from, to, radius))
        };

        let seam = self.waist.map_or(front, |waist| front.midpoint(hind).with_z(waist.z));
        let rump = Capsule::new(hind, hind.lerp(seam, 0.8), girth);
        let mut guesses = vec![(PELVIS, frame(hind.midpoint(seam), front - hind), rump)];
        if let Some(waist) = self.waist {
            let ribs = Capsule::new(front.lerp(seam, 0.8), front, girth);
            guesses.push((CHEST, frame(waist, front - hind), ribs));
        }
        let skull = joints[*head];
        guesses.extend(neck.first().map(|&base| limb(NECK, joints[base], skull, 0.45 * girth)));
        // Bones under the head may be no more than ears, which do not show where the head points.
        let muzzle = muzzle.filter(|end| end.z - skull.z > 0.5 * end.distance(skull));
        let muzzle = muzzle.map_or(skull + vec3(0.0, -0.3, 1.2) * girth, |end| end.with_x(skull.x));
        guesses.push(limb(HEAD, skull, skull.lerp(muzzle, 0.8), 0.45 * girth));
        for (leg, (upper, _)) in legs.iter().zip(LEGS) {
            let [hip, knee, ankle, _] = leg.points;
            guesses.push(limb(upper, hip, knee, 0.3 * girth));
            guesses.push(limb(upper + 1, knee, ankle, 0.18 * girth));
        }
        guesses.extend(tail.first().map(|&base| {
            let tip = tail_tip.unwrap_or(joints[base] - vec3(0.0, 0.5, 1.0) * girth);
            limb(TAIL, joints[base], tip, 0.18 * girth)
        }));
        guesses
    }
}
