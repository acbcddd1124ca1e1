//! Writes a desc as a rig file.

use super::words::{self, Names, Word};
use crate::desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::skeleton::{Dangle, Ride, SkeletonDesc, Transform};
use crate::space::Space;
use glam::{Quat, Vec3};
use std::fmt::{Display, Formatter, Result};

/// The version that is written, and the newest that is read.
pub(super) const VERSION: u32 = 1;

pub(super) struct File<'a>(pub &'a RagdollDesc);

impl Display for File<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let RagdollDesc { friction, restitution, self_collision, flat, .. } = self.0;
        writeln!(f, "ragdoll version={VERSION}")?;
        writeln!(f, "# Metres, kilograms and degrees. Y is up, and the figure faces +Z.")?;
        write!(f, "figure friction={friction} restitution={restitution}")?;
        writeln!(f, " self_collision={self_collision} flat={flat}")?;
        let mut parts = Names::default();
        self.0.parts.iter().for_each(|part| parts.add(&part.name));
        writeln!(f, "\n# Joints. A range is min,max; limited=false turns it off.")?;
        self.0.joints.iter().try_for_each(|item| joint(f, item, &parts))?;
        writeln!(f, "\n# Parts at rest, each with its shapes in its own frame.")?;
        self.0.parts.iter().try_for_each(|item| part(f, item))?;
        self.0.skeleton.iter().try_for_each(|item| skeleton(f, item, &parts))?;
        writeln!(f, "\nend")
    }
}

fn start(f: &mut Formatter<'_>, keyword: &str, name: &str) -> Result {
    if name.is_empty() { f.write_str(keyword) } else { write!(f, "{keyword} {}", Word(name)) }
}

fn numbers(f: &mut Formatter<'_>, key: &str, values: &[f32]) -> Result {
    write!(f, " {key}")?;
    for (index, value) in values.iter().enumerate() {
        f.write_str(if index == 0 { "=" } else { "," })?;
        let tiny = *value != 0.0 && value.abs() < 1e-4;
        if tiny { write!(f, "{value:e}")? } else { write!(f, "{value}")? }
    }
    Ok(())
}

/// Writes a field, unless it equals its default to the bit.
fn unless(f: &mut Formatter<'_>, key: &str, values: &[f32], default: &[f32]) -> Result {
    let same = values.iter().zip(default).all(|(a, b)| a.to_bits() == b.to_bits());
    if same { Ok(()) } else { numbers(f, key, values) }
}

fn place(f: &mut Formatter<'_>, position: Vec3, rotation: Quat) -> Result {
    unless(f, "position", &position.to_array(), &[0.0; 3])?;
    unless(f, "rotation", &rotation.to_array(), &Quat::IDENTITY.to_array())
}

fn end_with_transform(f: &mut Formatter<'_>, transform: &Transform) -> Result {
    place(f, transform.translation, transform.rotation)?;
    unless(f, "scale", &transform.scale.to_array(), &[1.0; 3])?;
    writeln!(f)
}

fn range(f: &mut Formatter<'_>, key: &str, range: AngleRange) -> Result {
    write!(f, " {key}={},{}", words::degrees(range.min), words::degrees(range.max))
}

fn joint(f: &mut Formatter<'_>, joint: &JointDesc, parts: &Names) -> Result {
    let (keyword, ranges) = match joint.kind {
        JointKind::Ball { swing_x, swing_z, twist } => {
            ("ball", &[("swing_x", swing_x), ("swing_z", swing_z), ("twist", twist)][..])
        }
        JointKind::Hinge { bend } => ("hinge", &[("bend", bend)][..]),
    };
    start(f, keyword, &joint.name)?;
    write!(f, " parent={} child={}", parts.reference(joint.parent), parts.reference(joint.child))?;
    ranges.iter().try_for_each(|&(key, angles)| range(f, key, angles))?;
    if !joint.limited {
        f.write_str(" limited=false")?;
    }
    for (key, value) in joint.resistances() {
        value.iter().try_for_each(|&value| numbers(f, key, &[value]))?;
    }
    if let Some(limit) = joint.hamstring_limit {
        write!(f, " hamstring_limit={}", words::degrees(limit))?;
    }
    joint.neutral.iter().try_for_each(|neutral| numbers(f, "neutral", &neutral.to_array()))?;
    writeln!(f)
}

fn part(f: &mut Formatter<'_>, part: &PartDesc) -> Result {
    start(f, "part", &part.name)?;
    numbers(f, "mass", &[part.mass])?;
    place(f, part.position, part.rotation)?;
    for shape in &part.shapes {
        match *shape {
            Shape::Capsule { from, to, radius } => {
                f.write_str("\n  capsule")?;
                numbers(f, "radius", &[radius])?;
                numbers(f, "from", &from.to_array())?;
                numbers(f, "to", &to.to_array())?;
            }
            Shape::Box { size, position, rotation } => {
                f.write_str("\n  box")?;
                numbers(f, "size", &size.to_array())?;
                place(f, position, rotation)?;
            }
        }
    }
    writeln!(f)
}

fn skeleton(f: &mut Formatter<'_>, desc: &SkeletonDesc, parts: &Names) -> Result {
    let mut bones = Names::default();
    desc.skeleton.bones.iter().for_each(|bone| bones.add(&bone.name));
    f.write_str(
        "\n# The character's bones, in its own units, and the parts that they ride.\nskeleton",
    )?;
    desc.kind.iter().try_for_each(|kind| write!(f, " kind={}", kind.name()))?;
    if desc.space != Space::default() {
        numbers(f, "up", &desc.space.up().to_array())?;
        let (left_handed, unit) = (desc.space.is_left_handed(), desc.space.metres_per_unit());
        write!(f, " left_handed={left_handed} metres_per_unit={unit}")?;
    }
    end_with_transform(f, &desc.placement)?;
    desc.warnings.iter().try_for_each(|warning| writeln!(f, "warning {}", Word(warning)))?;
    for role in &desc.roles {
        writeln!(f, "role {} bone={}", Word(&role.name), bones.reference(role.bone))?;
    }
    for (index, bone) in desc.skeleton.bones.iter().enumerate() {
        start(f, "bone", &bone.name)?;
        bone.parent.iter().try_for_each(|&bone| write!(f, " parent={}", bones.reference(bone)))?;
        match desc.rides.get(index).copied().unwrap_or_default() {
            Ride::Parent => {}
            Ride::Part(part) => write!(f, " rides={}", parts.reference(part))?,
            Ride::Between { part, toward, bend, twist } => {
                let [part, toward] = [part, toward].map(|part| parts.reference(part));
                write!(f, " rides={part} toward={toward} bend={bend} twist={twist}")?;
            }
            Ride::Bone(bone) => write!(f, " rides_bone={}", bones.reference(bone))?,
        }
        end_with_transform(f, &bone.rest)?;
    }
    desc.dangles.iter().try_for_each(|item| dangle(f, item, &bones))
}

fn dangle(f: &mut Formatter<'_>, dangle: &Dangle, bones: &Names) -> Result {
    write!(f, "dangle kind={}", dangle.kind.name())?;
    dangle
        .bones
        .iter()
        .take(1)
        .try_for_each(|&bone| write!(f, " bone={}", bones.reference(bone)))?;
    for (key, angles) in
        [("swing_x", dangle.swing_x), ("swing_z", dangle.swing_z), ("twist", dangle.twist)]
    {
        range(f, key, angles)?;
    }
    numbers(f, "stiffness", &[dangle.stiffness])?;
    place(f, Vec3::ZERO, dangle.rotation)?;
    dangle
        .bones
        .iter()
        .skip(1)
        .try_for_each(|&bone| write!(f, "\n  with bone={}", bones.reference(bone)))?;
    for &(bone, position) in &dangle.points {
        write!(f, "\n  point bone={}", bones.reference(bone))?;
        numbers(f, "position", &position.to_array())?;
    }
    writeln!(f)
}
