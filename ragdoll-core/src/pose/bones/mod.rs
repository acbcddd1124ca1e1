//! Carries a pose between a character's bones and its ragdoll's parts.
//!
//! A bone that rides a part is an *anchor*. Every other bone is a *passenger*, which keeps its
//! seeded matrix relative to one anchor, its *carrier*. Dangles, called *links* here, then rotate
//! some bones of either kind.

mod hiding;
mod limb;
mod links;
mod local;
mod outline;
mod read;
mod seed;
mod swing;

pub(crate) use hiding::HIDDEN;
pub(crate) use links::{Link, MOST_CLUSTERS};
pub use local::RelativeTo;
pub(crate) use outline::{Cluster, Outline, Outlines};
pub(crate) use read::{Drawn, SeededBones};
pub(crate) use swing::{Swing, Swings};

use crate::desc::RagdollDesc;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::frame::Frame;
use crate::limits::{MAX_BONE_OFFSET, MAX_BONE_SCALE};
use crate::math;
use crate::skeleton::{Affine, Hierarchy, Ride, SkeletonDesc, Transform};
use glam::{Quat, Vec3, Vec3A};
use limb::Limb;
use links::Links;

/// A validated [`SkeletonDesc`]. Parts are in the desc's order.
#[derive(Debug)]
pub(crate) struct Binding {
    hierarchy: Hierarchy,
    /// Takes the skeleton's space to metres, without turning or moving it.
    to_metres: Transform,
    /// Every bone at rest, in model space.
    rest: Vec<Affine>,
    /// Parents before children.
    anchors: Vec<Anchor>,
    passengers: Vec<Passenger>,
    limbs: Vec<Limb>,
    /// The bone that the root part is seeded from.
    root_bone: usize,
    /// For each bone.
    sources: Vec<Source>,
    /// For each bone: the index of its anchor or its carrier's, and its index in `passengers` if it
    /// is a passenger.
    carriers: Vec<(usize, Option<usize>)>,
    pub links: Links,
}

#[derive(Debug)]
struct Anchor {
    bone: usize,
    part: usize,
    /// Whether the part is seeded from this bone.
    leads: bool,
    /// The bone's origin at rest, in its part's frame.
    position: Vec3A,
    /// The bone's rotation at rest, in its part's frame.
    rotation: Quat,
    /// The nearest anchor above it, as an index into the anchors.
    above: Option<usize>,
    /// From that anchor to this one at rest, along the axes of that anchor's part.
    reach: Vec3A,
    lean: Option<Lean>,
}

/// An anchor's share of the turn of a neighbouring part.
#[derive(Debug)]
struct Lean {
    toward: usize,
    /// The anchor's part in the frame of `toward`, at rest.
    rest: Quat,
    bend: f32,
    twist: f32,
}

#[derive(Debug)]
struct Passenger {
    bone: usize,
    /// The bone of the anchor that carries it.
    carrier: usize,
}

/// Where a bone's local transform comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    /// The seeded pose, so the bone follows its parent.
    Seeded,
    /// The ragdoll: the transform is derived from the bone's matrix.
    Placed,
}

impl Binding {
    /// `desc`'s parts and joints must be valid.
    pub fn new(desc: &RagdollDesc, skeleton: &SkeletonDesc, root_part: usize) -> Result<Self> {
        let hierarchy = Hierarchy::new(&skeleton.skeleton)?;
        check_placement(skeleton.placement)?;
        check_rides(skeleton, desc.parts.len())?;
        let pose = skeleton.skeleton.rest_pose();
        hierarchy.check_pose(&pose, skeleton.placement.scale.abs().max_element())?;
        let mut rest = vec![];
        hierarchy.place_all(&pose, skeleton.placement.into(), &mut rest);
        let mut binding = Self {
            hierarchy,
            to_metres: Transform { scale: skeleton.placement.scale, ..Transform::IDENTITY },
            rest,
            anchors: vec![],
            passengers: vec![],
            sources: vec![],
            carriers: vec![],
            links: Links::default(),
            limbs: Limb::find_all(desc),
            root_bone: 0,
        };
        binding.add_anchors(desc, &skeleton.rides, &pose)?;
        binding.add_passengers(&skeleton.rides, root_part)?;
        let leads = |bone: usize| {
            binding.carriers[bone].1.is_none() && binding.anchors[binding.carriers[bone].0].leads
        };
        binding.links = Links::new(desc, skeleton, &binding.hierarchy, &binding.rest, leads)?;
        skeleton
            .dangles
            .iter()
            .flat_map(|it| &it.bones)
            .for_each(|&bone| binding.sources[bone] = Source::Placed);
        Ok(binding)
    }

    /// Takes a pose of this `scale` to metres, at the rig's unscaled size.
    fn to_rig(&self, scale: f32) -> Affine {
        Transform { scale: self.to_metres.scale / scale, ..self.to_metres }.into()
    }

    /// A bone's frame at rest, in model space. The bone must not be collapsed.
    pub fn rest_frame(&self, bone: usize) -> Frame {
        self.rest[bone].frame()
    }

    pub fn bone_count(&self) -> usize {
        self.hierarchy.len()
    }

    fn add_anchors(
        &mut self,
        desc: &RagdollDesc,
        rides: &[Ride],
        pose: &[Transform],
    ) -> Result<()> {
        let turn = |part: usize| math::normalize(desc.parts[part].rotation);
        let mut nearest: Vec<Option<usize>> = vec![None; rides.len()];
        let mut led = vec![false; desc.parts.len()];
        for &bone in &self.hierarchy.order {
            let above = self.hierarchy.parent(bone).and_then(|parent| nearest[parent]);
            nearest[bone] = above;
            let (part, lean) = match rides[bone] {
                Ride::Part(part) => (part, None),
                Ride::Between { part, toward, bend, twist } => {
                    let rest = math::compose(turn(toward).conjugate(), turn(part));
                    (part, Some(Lean { toward, rest, bend, twist }))
                }
                Ride::Parent | Ride::Bone(_) => continue,
            };
            self.hierarchy.place_solid(pose, self.to_metres.into(), bone)?;
            let rest = self.rest[bone].frame();
            let offset = |part, from: Vec3| {
                Vec3A::from(math::rotate(turn(part).conjugate(), rest.position - from))
            };
            let position = offset(part, desc.parts[part].position);
            let rotation = math::compose(turn(part).conjugate(), rest.rotation);
            let reach = above
                .map(|above| &self.anchors[above])
                .map_or(Vec3A::ZERO, |above| offset(above.part, self.rest[above.bone].origin));
            let leads = lean.is_none() && !std::mem::replace(&mut led[part], true);
            nearest[bone] = Some(self.anchors.len());
            self.anchors.push(Anchor { bone, part, leads, position, rotation, above, reach, lean });
        }
        for (part, led) in desc.parts.iter().zip(led) {
            ensure!(led, "no bone rides part `{}`; give one to it in `rides`", part.name);
        }
        Ok(())
    }

    fn add_passengers(&mut self, rides: &[Ride], root_part: usize) -> Result<()> {
        let root = self.anchors.iter().find(|anchor| anchor.leads && anchor.part == root_part);
        let root = root.ok_or_else(|| Error::new(ErrorKind::Invalid, "no part is the root"))?.bone;
        self.root_bone = root;
        // In a local pose, the root bone's ancestors stay with the entity, so their other children
        // cannot follow them.
        let above: Vec<usize> = self
            .hierarchy
            .lineage(root)
            .skip(1)
            .filter(|&bone| rides[bone] == Ride::Parent)
            .collect();
        let follows =
            |bone| self.hierarchy.parent(bone).is_some_and(|parent| !above.contains(&parent));
        let seeded = |bone| rides[bone] == Ride::Parent && (follows(bone) || above.contains(&bone));
        self.sources = (0..rides.len())
            .map(|bone| if seeded(bone) { Source::Seeded } else { Source::Placed })
            .collect();

        let mut carriers = vec![root; rides.len()];
        for &bone in &self.hierarchy.order {
            let carrier = match rides[bone] {
                Ride::Parent => self.hierarchy.parent(bone).map_or(root, |above| carriers[above]),
                Ride::Bone(carrier) => carrier,
                Ride::Part(_) | Ride::Between { .. } => bone,
            };
            carriers[bone] = carrier;
            if carrier != bone {
                self.passengers.push(Passenger { bone, carrier });
            }
        }
        self.carriers = vec![(0, None); rides.len()];
        for (index, anchor) in self.anchors.iter().enumerate() {
            self.carriers[anchor.bone].0 = index;
        }
        for (index, passenger) in self.passengers.iter().enumerate() {
            self.carriers[passenger.bone] = (self.carriers[passenger.carrier].0, Some(index));
        }
        Ok(())
    }
}

fn check_placement(Transform { translation, rotation, scale }: Transform) -> Result<()> {
    ensure!(
        translation.length() <= MAX_BONE_OFFSET,
        "the skeleton's `placement`: `translation` is {translation}; it must be within {MAX_BONE_OFFSET:e} m"
    );
    ensure!(
        math::is_rotation(rotation),
        "the skeleton's `placement`: `rotation` is {rotation}; it must be a unit quaternion"
    );
    let sizes = 1.0 / MAX_BONE_SCALE..=MAX_BONE_SCALE;
    ensure!(
        scale.abs().to_array().iter().all(|size| sizes.contains(size)),
        "the skeleton's `placement`: `scale` is {scale}; it must be from {:e} to {:e} in size",
        sizes.start(),
        sizes.end()
    );
    Ok(())
}

fn check_rides(SkeletonDesc { skeleton, rides, .. }: &SkeletonDesc, parts: usize) -> Result<()> {
    ensure!(
        rides.len() == skeleton.bones.len(),
        "`rides` has {} entries, but the skeleton has {} bones",
        rides.len(),
        skeleton.bones.len()
    );
    for (bone, &ride) in rides.iter().enumerate() {
        let label = || skeleton.label(bone);
        let exists = |part: usize| {
            ensure!(part < parts, "{} rides part {part}, but there are {parts} parts", label());
            Ok(())
        };
        match ride {
            Ride::Parent => {}
            Ride::Part(part) => exists(part)?,
            Ride::Between { part, toward, bend, twist } => {
                exists(part.max(toward))?;
                for (field, share) in [("bend", bend), ("twist", twist)] {
                    ensure!(
                        (0.0..=1.0).contains(&share),
                        "{}: `{field}` is {share}; it must be from 0 to 1",
                        label()
                    );
                }
            }
            Ride::Bone(carrier) => {
                ensure!(
                    matches!(rides.get(carrier), Some(Ride::Part(_) | Ride::Between { .. })),
                    "{} follows bone {carrier}, which must be a bone that rides a part",
                    label()
                );
            }
        }
    }
    Ok(())
}
