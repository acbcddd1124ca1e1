//! Builds a desc from a rig file's records.

use super::record::{Record, Value, excerpt};
use super::words::Names;
use super::write::VERSION;
use crate::desc::{JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{MAX_BONES, MAX_PARTS};
use crate::skeleton::{
    BodyKind, Bone, Dangle, DangleKind, Ride, Role, Skeleton, SkeletonDesc, Transform,
};
use crate::space::Space;
use glam::Vec3;

#[derive(Default)]
struct Reader {
    desc: RagdollDesc,
    parts: Names,
    bones: Names,
    has_figure: bool,
}

pub(super) fn desc(text: &str) -> Result<RagdollDesc> {
    let records = || {
        text.lines().zip(1..).filter_map(|(line, number)| Record::parse(number, line).transpose())
    };
    check_version(records().next().and_then(Result::ok))?;

    // Names come first, so that a record can refer to a later one.
    let mut reader = Reader::default();
    for record in records() {
        reader.note_name(&record?)?;
    }
    let mut rest = records().skip(1);
    while let Some(mut record) = rest.next().transpose()? {
        if record.keyword == "end" {
            record.finish()?;
            return match rest.next().transpose()? {
                Some(late) => Err(late.error("nothing but comments may follow `end`")),
                None => Ok(reader.desc),
            };
        }
        reader.add(&mut record)?;
        record.finish()?;
    }
    let last = text.lines().count();
    Err(Error::new(ErrorKind::Invalid, format!("line {last}: the file stops before its `end`")))
}

fn check_version(first: Option<Record<'_>>) -> Result<()> {
    let Some(mut record) = first.filter(|record| record.keyword == "ragdoll") else {
        let message = format!("line 1: a rig file must begin with `ragdoll version={VERSION}`");
        return Err(Error::new(ErrorKind::Invalid, message));
    };
    let version = record.required("version", |value| {
        let version = value.text.parse::<u32>().ok().filter(|&version| version > 0);
        version.ok_or("it must be a whole number from 1".into())
    })?;
    if version > VERSION {
        let what = format!("`version` is {version}; this library reads up to version {VERSION}");
        return Err(record.error_of(ErrorKind::Unsupported, what));
    }
    record.finish()
}

impl Reader {
    fn note_name(&mut self, record: &Record<'_>) -> Result<()> {
        let (names, most) = match record.keyword {
            "part" => (&mut self.parts, MAX_PARTS),
            "bone" => (&mut self.bones, MAX_BONES),
            _ => return Ok(()),
        };
        if names.all.len() == most {
            let what = format!("too many {}s; the limit is {most}", record.keyword);
            return Err(record.error_of(ErrorKind::TooLarge, what));
        }
        names.add(record.name.as_deref().unwrap_or_default());
        Ok(())
    }

    fn add(&mut self, record: &mut Record<'_>) -> Result<()> {
        match record.keyword {
            "figure" if !self.has_figure => self.figure(record),
            "skeleton" if self.desc.skeleton.is_none() => self.skeleton(record),
            "ragdoll" | "figure" | "skeleton" => {
                Err(record.error(format_args!("there is a `{}` already", record.keyword)))
            }
            "part" => self.part(record),
            "capsule" | "box" => self.shape(record),
            "ball" | "hinge" => self.joint(record),
            "bone" | "role" | "warning" => self.skeleton_item(record),
            "dangle" => self.dangle(record),
            "with" | "point" => self.dangle_item(record),
            other => Err(record.error(format_args!(
                "`{}` is not one of figure, part, capsule, box, ball, hinge, skeleton, bone, role, \
                 warning, dangle, with, point, end",
                excerpt(other)
            ))),
        }
    }

    fn figure(&mut self, record: &mut Record<'_>) -> Result<()> {
        let desc = &mut self.desc;
        for (key, number) in
            [("friction", &mut desc.friction), ("restitution", &mut desc.restitution)]
        {
            *number = record.optional(key, Value::number)?.unwrap_or(*number);
        }
        for (key, flag) in [("self_collision", &mut desc.self_collision), ("flat", &mut desc.flat)]
        {
            *flag = record.optional(key, Value::flag)?.unwrap_or(*flag);
        }
        self.has_figure = true;
        Ok(())
    }

    fn part(&mut self, record: &mut Record<'_>) -> Result<()> {
        self.desc.parts.push(PartDesc {
            name: record.take_name(),
            mass: record.required("mass", Value::number)?,
            position: record.optional("position", Value::vector)?.unwrap_or_default(),
            rotation: record.optional("rotation", Value::rotation)?.unwrap_or_default(),
            shapes: vec![],
        });
        Ok(())
    }

    fn shape(&mut self, record: &mut Record<'_>) -> Result<()> {
        let part = self.desc.parts.last_mut();
        let part = part.ok_or_else(|| record.error("a shape must follow its `part`"))?;
        part.shapes.push(match record.keyword {
            "capsule" => Shape::Capsule {
                from: record.required("from", Value::vector)?,
                to: record.required("to", Value::vector)?,
                radius: record.required("radius", Value::number)?,
            },
            _ => Shape::Box {
                size: record.required("size", Value::vector)?,
                position: record.optional("position", Value::vector)?.unwrap_or_default(),
                rotation: record.optional("rotation", Value::rotation)?.unwrap_or_default(),
            },
        });
        Ok(())
    }

    fn joint(&mut self, record: &mut Record<'_>) -> Result<()> {
        let part = |value: &Value| value.index(&self.parts, "part");
        self.desc.joints.push(JointDesc {
            name: record.take_name(),
            parent: record.required("parent", part)?,
            child: record.required("child", part)?,
            kind: joint_kind(record)?,
            limited: record.optional("limited", Value::flag)?.unwrap_or(true),
            friction_torque: record.optional("friction_torque", Value::number)?,
            damping: record.optional("damping", Value::number)?,
            end_damping: record.optional("end_damping", Value::number)?,
            hamstring_limit: record.optional("hamstring_limit", Value::angle)?,
            neutral: record.optional("neutral", Value::rotation)?,
        });
        Ok(())
    }

    fn skeleton(&mut self, record: &mut Record<'_>) -> Result<()> {
        let kind = record.optional("kind", |value| {
            let kinds = [BodyKind::Humanoid, BodyKind::Quadruped, BodyKind::Creature];
            let kind = kinds.into_iter().find(|kind| kind.name() == value.text);
            kind.ok_or(format!("it must be one of {}", kinds.map(BodyKind::name).join(", ")))
        })?;
        let space = Space::new(
            record.optional("up", Value::vector)?.unwrap_or(Vec3::Y),
            record.optional("left_handed", Value::flag)?.unwrap_or(false),
            record.optional("metres_per_unit", Value::number)?.unwrap_or(1.0),
        );
        let space = space.map_err(|error| record.error(error))?;
        let empty = SkeletonDesc::new(Skeleton::default(), vec![]);
        self.desc.skeleton =
            Some(SkeletonDesc { kind, space, placement: transform(record)?, ..empty });
        Ok(())
    }

    fn dangle(&mut self, record: &mut Record<'_>) -> Result<()> {
        let skeleton = self
            .desc
            .skeleton
            .as_mut()
            .ok_or_else(|| record.error("a `dangle` must follow `skeleton`"))?;
        let kind = record.required("kind", |value| {
            let kind = DangleKind::ALL.into_iter().find(|kind| kind.name() == value.text);
            kind.ok_or(format!(
                "it must be one of {}",
                DangleKind::ALL.map(DangleKind::name).join(", ")
            ))
        })?;
        let mut own = Dangle::new(
            kind,
            record.required("bone", |value| value.index(&self.bones, "bone"))?,
            [],
        );
        for (key, range) in [
            ("swing_x", &mut own.swing_x),
            ("swing_z", &mut own.swing_z),
            ("twist", &mut own.twist),
        ] {
            *range = record.optional(key, Value::range)?.unwrap_or(*range);
        }
        own.stiffness = record.optional("stiffness", Value::number)?.unwrap_or(own.stiffness);
        own.rotation = record.optional("rotation", Value::rotation)?.unwrap_or_default();
        skeleton.dangles.push(own);
        Ok(())
    }

    fn dangle_item(&mut self, record: &mut Record<'_>) -> Result<()> {
        let last = self.desc.skeleton.as_mut().and_then(|it| it.dangles.last_mut());
        let dangle = last.ok_or_else(|| {
            record.error(format_args!("a `{}` must follow its `dangle`", record.keyword))
        })?;
        let bone = record.required("bone", |value| value.index(&self.bones, "bone"))?;
        match record.keyword {
            "with" => dangle.bones.push(bone),
            _ => dangle.points.push((bone, record.required("position", Value::vector)?)),
        }
        Ok(())
    }

    fn skeleton_item(&mut self, record: &mut Record<'_>) -> Result<()> {
        let early = || record.error(format_args!("a `{}` must follow `skeleton`", record.keyword));
        let skeleton = self.desc.skeleton.as_mut().ok_or_else(early)?;
        let (name, bone) = (record.take_name(), |value: &Value| value.index(&self.bones, "bone"));
        match record.keyword {
            "bone" => {
                let parent = record.optional("parent", bone)?;
                skeleton.rides.push(ride(record, &self.parts, &self.bones)?);
                skeleton.skeleton.bones.push(Bone::new(name, parent, transform(record)?));
            }
            "role" => skeleton.roles.push(Role { name, bone: record.required("bone", bone)? }),
            _ => skeleton.warnings.push(name),
        }
        Ok(())
    }
}

fn joint_kind(record: &mut Record<'_>) -> Result<JointKind> {
    if record.keyword == "hinge" {
        return Ok(JointKind::Hinge { bend: record.required("bend", Value::range)? });
    }
    let (swing_x, swing_z) = match record.optional("swing", Value::range)? {
        Some(both) => (both, both),
        None => {
            (record.required("swing_x", Value::range)?, record.required("swing_z", Value::range)?)
        }
    };
    Ok(JointKind::Ball { swing_x, swing_z, twist: record.required("twist", Value::range)? })
}

fn ride(record: &mut Record<'_>, parts: &Names, bones: &Names) -> Result<Ride> {
    let a_part = |value: &Value| value.index(parts, "part");
    let Some(part) = record.optional("rides", a_part)? else {
        let followed = record.optional("rides_bone", |value| value.index(bones, "bone"))?;
        return Ok(followed.map_or(Ride::Parent, Ride::Bone));
    };
    let Some(toward) = record.optional("toward", a_part)? else { return Ok(Ride::Part(part)) };
    let bend = record.required("bend", Value::number)?;
    Ok(Ride::Between { part, toward, bend, twist: record.required("twist", Value::number)? })
}

fn transform(record: &mut Record<'_>) -> Result<Transform> {
    Ok(Transform {
        translation: record.optional("position", Value::vector)?.unwrap_or_default(),
        rotation: record.optional("rotation", Value::rotation)?.unwrap_or_default(),
        scale: record.optional("scale", Value::vector)?.unwrap_or(Vec3::ONE),
    })
}
