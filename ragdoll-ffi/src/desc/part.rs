//! A desc's parts and their shapes.

use super::{RagdollDesc, push};
use crate::check::{self, Def, answer, given, guard, require};
use crate::status::{Failure, RagdollError, RagdollStatus, Result};
use crate::values::{RAGDOLL_MAX_PARTS, RAGDOLL_MAX_SHAPES, RagdollQuat, RagdollVec3};
use ragdoll_core::{PartDesc, Shape};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// One of `RAGDOLL_SHAPE_...`.
pub type RagdollShapeKind = u32;

/// Every point within `radius` of the segment between `from` and `to`. A ball if they are the same.
pub const RAGDOLL_SHAPE_CAPSULE: RagdollShapeKind = 0;
/// A box, given by `size`, `position` and `rotation`.
pub const RAGDOLL_SHAPE_BOX: RagdollShapeKind = 1;

/// A solid in its part's frame, in metres. The fields of other kinds are ignored.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollShape {
    /// A capsule by default.
    pub kind: RagdollShapeKind,
    /// One end of a capsule's segment.
    pub from: RagdollVec3,
    /// The other end.
    pub to: RagdollVec3,
    /// Half a capsule's thickness.
    pub radius: f32,
    /// A box's full size along its own axes.
    pub size: RagdollVec3,
    /// A box's centre.
    pub position: RagdollVec3,
    /// A box's rotation about its centre.
    pub rotation: RagdollQuat,
}

impl RagdollShape {
    fn describe(shape: &Shape) -> Result<Self> {
        let mut def = Self::default();
        match *shape {
            Shape::Capsule { from, to, radius } => {
                (def.from, def.to, def.radius) = (from.into(), to.into(), radius)
            }
            Shape::Box { size, position, rotation } => {
                def.kind = RAGDOLL_SHAPE_BOX;
                (def.size, def.position, def.rotation) =
                    (size.into(), position.into(), rotation.into());
            }
            other => return Err(check::not_in_c(other)),
        }
        Ok(def)
    }

    fn convert(&self) -> Result<Shape> {
        let Self { kind, from, to, radius, size, position, rotation } = *self;
        match kind {
            RAGDOLL_SHAPE_CAPSULE => {
                Ok(Shape::Capsule { from: from.into(), to: to.into(), radius })
            }
            RAGDOLL_SHAPE_BOX => Ok(Shape::Box {
                size: size.into(),
                position: position.into(),
                rotation: rotation.into(),
            }),
            _ => Err(check::unknown(kind, "kind", "RAGDOLL_SHAPE")),
        }
    }
}

/// One rigid body of a figure. Its frame has its origin at the joint to its parent (for the root,
/// at its middle), +Y toward its far end, and +X along the axis of its hinge if it has one.
#[repr(C)]
pub struct RagdollPart {
    /// Set by `ragdoll_default_part()`.
    pub struct_size: u32,
    /// Unique within the desc, and not empty.
    pub name: *const c_char,
    /// In kilograms; 1 by default.
    pub mass: f32,
    /// The origin of the part's frame at rest, in model space, in metres.
    pub position: RagdollVec3,
    /// The rotation of the part's frame at rest, in model space.
    pub rotation: RagdollQuat,
    /// How many of `shapes` are used; 1 by default.
    pub shape_count: u32,
    /// The collision shapes, with the main shape first.
    pub shapes: [RagdollShape; RAGDOLL_MAX_SHAPES],
}

impl Default for RagdollPart {
    fn default() -> Self {
        Self {
            struct_size: Self::SIZE,
            name: std::ptr::null(),
            mass: 1.0,
            position: RagdollVec3::default(),
            rotation: RagdollQuat::default(),
            shape_count: 1,
            shapes: Default::default(),
        }
    }
}

unsafe fn read(part: *const RagdollPart) -> Result<PartDesc> {
    // SAFETY: `part` is null or a def, whose name is null or text.
    let (name, def) = unsafe {
        let def = check::def(part, "part")?;
        (check::text(def.name, "name")?, def)
    };
    let count = def.shape_count as usize;
    require!(
        (1..=RAGDOLL_MAX_SHAPES).contains(&count),
        RAGDOLL_ERROR_INVALID,
        "part `{name}`: `shape_count` is {count}; it must be from 1 to {RAGDOLL_MAX_SHAPES}"
    );
    let shapes: Vec<_> =
        def.shapes[..count].iter().map(RagdollShape::convert).collect::<Result<_>>()?;
    let mut part =
        PartDesc::new(name, def.mass, def.position.into(), def.rotation.into(), shapes[0]);
    part.shapes = shapes;
    Ok(part)
}

/// Adds a part after the others. `index`, which may be NULL, gets its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_add_part(
    desc: Option<&mut RagdollDesc>,
    part: *const RagdollPart,
    index: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `part` is null or a def.
        let part = unsafe { read(part) }?;
        check::offer(
            index,
            push(&mut given(desc, "desc")?.data.parts, part, RAGDOLL_MAX_PARTS, "parts")?,
        );
        Ok(())
    })
}

/// Reads a part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_get_part(
    desc: Option<&RagdollDesc>,
    index: u32,
    part: *mut RagdollPart,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let desc = given(desc, "desc")?;
        let data = &desc.data.parts[check::index(index, desc.data.parts.len(), "parts")?];
        let (name, count) = (&data.name, data.shapes.len());
        require!(
            count <= RAGDOLL_MAX_SHAPES,
            RAGDOLL_ERROR_TOO_LARGE,
            "part `{name}` has {count} shapes; the limit is {RAGDOLL_MAX_SHAPES}"
        );
        let mut def = RagdollPart {
            name: desc.lend(name),
            mass: data.mass,
            position: data.position.into(),
            rotation: data.rotation.into(),
            shape_count: count as u32,
            ..RagdollPart::default()
        };
        for (to, shape) in def.shapes.iter_mut().zip(&data.shapes) {
            *to = RagdollShape::describe(shape)?;
        }
        // SAFETY: `part` is null or a def.
        unsafe { check::fill(part, "part", def) }
    })
}

/// Replaces a part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_set_part(
    desc: Option<&mut RagdollDesc>,
    index: u32,
    part: *const RagdollPart,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let parts = &mut given(desc, "desc")?.data.parts;
        let index = check::index(index, parts.len(), "parts")?;
        // SAFETY: `part` is null or a def.
        parts[index] = unsafe { read(part) }?;
        Ok(())
    })
}

/// The index of the part with this name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_find_part(
    desc: Option<&RagdollDesc>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `name` is null or text.
    answer(index, "index", error, || unsafe { find_part(&given(desc, "desc")?.data, name) })
}

/// Looks up a name, which must be null or text.
pub(crate) unsafe fn find_part(
    desc: &ragdoll_core::RagdollDesc,
    name: *const c_char,
) -> Result<u32> {
    // SAFETY: the contract is the same.
    let name = unsafe { check::text(name, "name") }?;
    desc.find_part(name).map(|index| index as u32).ok_or_else(|| {
        let names: Vec<_> = desc.parts.iter().map(|part| part.name.as_str()).collect();
        Failure::invalid(format!(
            "there is no part named `{name}`; use one of {}",
            names.join(", ")
        ))
    })
}
