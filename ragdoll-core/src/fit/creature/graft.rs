//! Gives a quadruped the limbs that the standard parts leave out: wings, and the rest of a long
//! tail.

use super::branches::Branch;
use super::parts::Plan;
use crate::desc::{JointDesc, RagdollDesc};
use crate::error::Result;
use crate::fit::Fit;
use crate::skeleton::{BodyKind, Hierarchy, Ride, SkeletonDesc};

/// The shortest wing, as a share of the animal's height, and the longest tail that is one part.
const SHORTEST_WING: f32 = 0.5;
const LONGEST_TAIL: f32 = 1.5;

/// For each bone, whether it is in a grafted wing or tail.
pub(in crate::fit) struct Graft(Vec<bool>);

impl Graft {
    pub fn find(fit: &Fit<'_>, hierarchy: &Hierarchy, desc: &RagdollDesc) -> Self {
        let mut inside = vec![false; hierarchy.len()];
        let Some(skeleton) =
            desc.skeleton.as_ref().filter(|it| it.kind == Some(BodyKind::Quadruped))
        else {
            return Self(inside);
        };
        let plan = Plan::new(fit, hierarchy, skeleton.placement);
        let Plan { branches, flesh, body, .. } = &plan;
        let is_on_trunk = |bone| {
            let name = skeleton.part_of(bone).map(|part| &*desc.parts[part].name);
            matches!(name, Some("pelvis" | "chest" | "neck"))
        };
        let tail = skeleton
            .role("tail")
            .filter(|&it| branches.reach[it] > LONGEST_TAIL * flesh.height && !fit.skin.is_empty());
        for bone in plan.segments.iter().skip(1).map(|segment| segment.bone) {
            let is_wing = matches!(branches.kinds[bone], Branch::Limb(length) if length > SHORTEST_WING * flesh.height)
                && body.family(bone).all(|it| skeleton.rides[it] == Ride::Parent)
                && is_on_trunk(bone);
            let is_tail = tail.is_some_and(|tail| {
                hierarchy.is_under(bone, tail) && branches.reach[bone] < 0.85 * branches.reach[tail]
            });
            inside[bone] = is_wing || is_tail;
        }
        for &bone in &hierarchy.order {
            inside[bone] |= hierarchy.parent(bone).is_some_and(|parent| inside[parent]);
        }
        Self(inside)
    }

    pub fn has(&self, bone: usize) -> bool {
        self.0[bone]
    }

    /// Appends the grafted limbs' parts to a `desc` that was fitted without their skin. The total
    /// mass is unchanged.
    pub fn attach(
        &self,
        fit: &Fit<'_>,
        hierarchy: &Hierarchy,
        desc: &mut RagdollDesc,
    ) -> Result<()> {
        let mass = desc.mass();
        let RagdollDesc { parts, joints, skeleton: Some(skeleton), .. } = desc else {
            return Ok(());
        };
        if !self.0.contains(&true) {
            return Ok(());
        }
        let plan = Plan::new(fit, hierarchy, skeleton.placement);
        let is_new = |part: usize| self.has(plan.segments[part].bone);
        let creature = plan.desc(is_new, &mut skeleton.warnings);
        let trunk: f32 = (0..creature.parts.len())
            .filter(|&it| !is_new(it))
            .map(|it| creature.parts[it].mass)
            .sum();
        let mut places = vec![0; creature.parts.len()];
        for joint in creature.joints.iter().filter(|joint| is_new(joint.child)) {
            let (bone, mut part) =
                (plan.segments[joint.child].bone, creature.parts[joint.child].clone());
            let parent = if is_new(joint.parent) {
                places[joint.parent]
            } else {
                fix_base(skeleton, hierarchy, bone)
            };
            while parts.iter().any(|it| it.name == part.name)
                || joints.iter().any(|it| it.name == part.name)
            {
                part.name.push('_');
            }
            part.mass *= mass / trunk;
            places[joint.child] = parts.len();
            joints.push(JointDesc {
                name: part.name.clone(),
                parent,
                child: parts.len(),
                ..joint.clone()
            });
            parts.push(part);
        }
        for bone in (0..hierarchy.len()).filter(|&bone| self.has(bone)) {
            skeleton.rides[bone] = match plan.rides[bone] {
                Ride::Part(part) if is_new(part) => Ride::Part(places[part]),
                _ => Ride::Parent,
            };
        }
        desc.set_mass(mass)
    }
}

/// Fixes the bones that carry a limb's first `bone` to their part, and returns that part.
fn fix_base(skeleton: &mut SkeletonDesc, hierarchy: &Hierarchy, bone: usize) -> usize {
    let part = hierarchy.parent(bone).and_then(|it| skeleton.part_of(it)).unwrap_or(0);
    let is_tail = skeleton.role("tail").is_some_and(|tail| hierarchy.is_under(bone, tail));
    for above in hierarchy.lineage(bone).skip(1) {
        skeleton.rides[above] = match skeleton.rides[above] {
            Ride::Between { part: own, .. } if is_tail && own == part => Ride::Part(part),
            // Not `Ride::Part`, which could make this the bone that the part is seeded from.
            Ride::Parent => Ride::Between { part, toward: part, bend: 0.0, twist: 0.0 },
            _ => break,
        };
    }
    part
}
