//! Checks a desc, naming whatever is at fault.

use crate::desc::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::error::{Result, ensure};
use crate::limits::{MAX_PARTS, MAX_RIG_SIZE, MAX_SHAPES, MIN_SHAPE_SIZE, PART_MASS};
use crate::math;
use glam::Vec3;

/// The hierarchy of a valid desc's parts.
#[derive(Debug)]
pub(crate) struct Tree {
    /// Every part, parents before children.
    pub order: Vec<usize>,
    /// For each part, the joint whose child it is.
    pub joint_of: Vec<Option<usize>>,
}

pub(super) fn validate(desc: &RagdollDesc) -> Result<Tree> {
    let count = desc.parts.len();
    ensure!(count > 0, "the desc has no parts");
    ensure!(count <= MAX_PARTS, TooLarge, "the desc has {count} parts; the limit is {MAX_PARTS}");
    let RagdollDesc { friction, restitution, .. } = *desc;
    ensure!(
        (0.0..=100.0).contains(&friction),
        "`friction` is {friction}; it must be from 0 to 100"
    );
    ensure!(
        (0.0..=1.0).contains(&restitution),
        "`restitution` is {restitution}; it must be from 0 to 1"
    );
    for (index, part) in desc.parts.iter().enumerate() {
        ensure!(!part.name.is_empty(), "part {index} has no name");
        ensure!(desc.find_part(&part.name) == Some(index), "two parts are named `{}`", part.name);
        check_part(part)?;
    }
    let tree = tree(desc)?;
    if desc.flat {
        validate_flat(desc)?;
    }
    Ok(tree)
}

fn tree(desc: &RagdollDesc) -> Result<Tree> {
    let count = desc.parts.len();
    let name = |part: usize| &desc.parts[part].name;
    let mut joint_of = vec![None; count];
    for (index, joint) in desc.joints.iter().enumerate() {
        let label = match joint.name.as_str() {
            "" => format!("joint {index}"),
            name => format!("joint `{name}`"),
        };
        let repeated = desc.joints[..index].iter().any(|other| other.name == joint.name);
        ensure!(joint.name.is_empty() || !repeated, "two joints are named `{}`", joint.name);
        for (field, part) in [("parent", joint.parent), ("child", joint.child)] {
            ensure!(part < count, "{label}: `{field}` is {part}, but there are {count} parts");
        }
        let first = joint_of[joint.child].replace(index).is_none();
        ensure!(
            first,
            "{label}: part `{}` is the child of another joint already",
            name(joint.child)
        );
        check_joint(joint, &label)?;
    }
    let mut order: Vec<usize> = (0..count).filter(|&part| joint_of[part].is_none()).collect();
    if let [a, b, ..] = order[..] {
        ensure!(
            false,
            "parts `{}` and `{}` both have no parent; join them into one tree",
            name(a),
            name(b)
        );
    }
    let mut next = 0;
    while let Some(&part) = order.get(next) {
        order.extend(
            desc.joints.iter().filter(|joint| joint.parent == part).map(|joint| joint.child),
        );
        next += 1;
    }
    if let Some(part) = (0..count).find(|part| !order.contains(part)) {
        ensure!(
            false,
            "part `{}` is in or under a loop of joints; they must form a tree",
            name(part)
        );
    }
    Ok(Tree { order, joint_of })
}

fn check_part(part: &PartDesc) -> Result<()> {
    let PartDesc { name, mass, position, rotation, shapes } = part;
    let place = |field: &str, at: Vec3| {
        ensure!(
            at.length() <= MAX_RIG_SIZE,
            "part `{name}`: `{field}` is {at}; it must be within {MAX_RIG_SIZE} m"
        );
        Ok(())
    };
    let extent = |field: &str, size: f32| {
        ensure!(
            (MIN_SHAPE_SIZE..=MAX_RIG_SIZE).contains(&size),
            "part `{name}`: `{field}` is {size}; it must be from {MIN_SHAPE_SIZE} to {MAX_RIG_SIZE} m"
        );
        Ok(())
    };
    let turn = |rotation| {
        ensure!(
            math::is_rotation(rotation),
            "part `{name}`: `rotation` is {rotation}; it must be a unit quaternion"
        );
        Ok(())
    };
    let (lightest, heaviest) = PART_MASS.into_inner();
    ensure!(
        PART_MASS.contains(mass),
        "part `{name}`: `mass` is {mass}; it must be from {lightest} to {heaviest} kg"
    );
    place("position", *position)?;
    turn(*rotation)?;
    ensure!(!shapes.is_empty(), "part `{name}` has no shape");
    ensure!(
        shapes.len() <= MAX_SHAPES,
        TooLarge,
        "part `{name}` has {} shapes; the limit is {MAX_SHAPES}",
        shapes.len()
    );
    shapes.iter().try_for_each(|shape| match *shape {
        Shape::Capsule { from, to, radius } => {
            place("from", from)?;
            place("to", to)?;
            extent("radius", radius)
        }
        Shape::Box { size, position, rotation } => {
            size.to_array().into_iter().try_for_each(|side| extent("size", side))?;
            place("position", position)?;
            turn(rotation)
        }
    })
}

fn check_joint(joint: &JointDesc, label: &str) -> Result<()> {
    if let Some(neutral) = joint.neutral {
        ensure!(
            math::is_rotation(neutral),
            "{label}: `neutral` is {neutral}; it must be a unit quaternion"
        );
    }
    for ((field, value), unit) in joint.resistances().into_iter().zip(["N·m", "N·m·s", "N·m·s"])
    {
        let value = value.unwrap_or(0.0);
        ensure!(
            (0.0..=1e9).contains(&value),
            "{label}: `{field}` is {value}; it must be from 0 to 1e9 {unit}"
        );
    }
    if let Some(limit) = joint.hamstring_limit {
        ensure!(
            (0.0..=std::f32::consts::PI + 1e-5).contains(&limit),
            "{label}: `hamstring_limit` is {:.1}°; it must be from 0° to 180°",
            limit.to_degrees()
        );
    }
    let range = |field: &str, range @ AngleRange { min, max }: AngleRange| {
        ensure!(
            range.is_valid(),
            "{label}: `{field}` is {:.1}° to {:.1}°; it must run from low to high, within ±170°",
            min.to_degrees(),
            max.to_degrees()
        );
        Ok(())
    };
    match joint.kind {
        JointKind::Ball { swing_x, swing_z, twist } => {
            range("swing_x", swing_x)?;
            range("swing_z", swing_z)?;
            range("twist", twist)
        }
        JointKind::Hinge { bend } => range("bend", bend),
    }
}

/// Checks that a desc which is otherwise valid lies in the plane, and can move in it.
fn validate_flat(desc: &RagdollDesc) -> Result<()> {
    let faces_z =
        |rotation| math::rotate(math::normalize(rotation), Vec3::X).distance(Vec3::Z) < 1e-3;
    for part in &desc.parts {
        let name = &part.name;
        ensure!(
            faces_z(part.rotation),
            "part `{name}`: in a flat desc, `rotation` must take its X axis to +Z"
        );
        ensure!(
            part.shapes
                .iter()
                .all(|shape| shape.centre().x.abs().max(part.position.z.abs()) < 1e-4),
            "part `{name}`: in a flat desc, its `position` and its shapes' centres must be at Z = 0"
        );
    }
    for joint in &desc.joints {
        ensure!(
            matches!(joint.kind, JointKind::Hinge { .. }) && joint.neutral.is_none_or(faces_z),
            "the joint of part `{}`: in a flat desc, it must be a hinge about +Z",
            desc.parts[joint.child].name
        );
    }
    Ok(())
}
