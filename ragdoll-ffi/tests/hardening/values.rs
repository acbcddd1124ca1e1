//! Any value of each type in the API: mostly a sensible one, and now and then the worst.

use super::caller::Caller;
use super::*;
use glam::{Mat4, Quat, Vec3};
use ragdoll_core::Bone;
use std::ffi::{CString, c_char};
use std::ptr::null;

pub trait Any {
    fn any(caller: &mut Caller) -> Self;
}

/// A struct that leads with its size.
pub trait Def: Sized {
    fn with_size(self, size: u32) -> Self;
}

macro_rules! any {
    ($c:ident: $($kind:ty => $value:expr;)+) => {$(
        impl Any for $kind {
            fn any($c: &mut Caller) -> Self {
                $value
            }
        }
    )+};
}

/// A field with no value takes any of its type.
macro_rules! field {
    ($c:ident) => {
        $c.any()
    };
    ($c:ident, $value:expr) => {
        $value
    };
}

macro_rules! structs {
    ($c:ident: $($kind:ident { $($field:ident $(: $value:expr)?),* })+) => {
        any! { $c: $($kind => $kind { $($field: field!($c $(, $value)?)),* };)+ }
    };
}

/// Fields that are not listed keep their defaults.
macro_rules! defs {
    ($c:ident: $($kind:ident { $($field:ident $(: $value:expr)?),* })+) => {$(
        impl Any for $kind {
            #[allow(clippy::needless_update)]
            fn any($c: &mut Caller) -> Self {
                Self { $($field: field!($c $(, $value)?),)* struct_size: $c.size_of::<Self>(), ..Self::default() }
            }
        }

        impl Def for $kind {
            fn with_size(self, struct_size: u32) -> Self {
                Self { struct_size, ..self }
            }
        }
    )+};
}

const EXTREMES: [f32; 16] = [
    f32::NAN,
    f32::INFINITY,
    f32::MAX,
    1e30,
    1e18,
    9e8,
    1e6,
    1e4,
    570.0,
    100.0,
    10.0,
    1e-3,
    1e-9,
    1e-20,
    1e-42,
    0.0,
];

fn within(c: &mut Caller, low: f32, high: f32) -> f32 {
    let sensible = low + (high - low) * c.dice.below(1000) as f32 / 1000.0;
    if c.is_wild() { c.pick(&EXTREMES) * c.pick(&[1.0, 1.0, -1.0]) } else { sensible }
}

fn signed(c: &mut Caller) -> f32 {
    within(c, -1.0, 2.0)
}

fn wide(c: &mut Caller, value: f32) -> f64 {
    let is_wilder = c.is_wild() && c.dice.below(4) == 0;
    if is_wilder { c.pick(&[f64::MAX, -1e300, 1e100, 1e12, 1e-300]) } else { value.into() }
}

fn place(c: &mut Caller) -> f64 {
    let value = signed(c);
    wide(c, value)
}

/// A value that is right as it is, unless the caller is wild.
fn or_any<T: Any>(c: &mut Caller, value: T) -> T {
    if c.is_wild() && c.dice.below(4) == 0 { c.any() } else { value }
}

/// A pointer that is null as often as not.
pub fn maybe<T: Any + 'static>(c: &mut Caller) -> *const T {
    if c.dice.below(2) == 0 { null() } else { c.lend_any() }
}

pub fn text(c: &mut Caller) -> *const c_char {
    let wrong = c.pick(&[c"", c"\xff\xfe", c"\"\n#@1", c"é"]);
    let name =
        if c.is_wild() { wrong } else { c.pick(&[c"head", c"Head", c"knee_l", c"pelvis", c"new"]) };
    c.unless_wild(name.as_ptr()).unwrap_or(null())
}

fn rotation(c: &mut Caller) -> RagdollQuat {
    let [x, y, z] = [(); 3].map(|()| c.dice.below(600) as f32 / 100.0 - 3.0);
    let [x, y, z, w] =
        Quat::from_scaled_axis(Vec3::new(x, y, z)).to_array().map(|part| within(c, part, part));
    RagdollQuat { x, y, z, w }
}

any! { c:
    f32 => within(c, 0.05, 1.0);
    f64 => { let value = c.any(); wide(c, value) };
    u32 => c.constant(6);
    u64 => if c.is_wild() { c.dice.0 } else { c.constant(6).into() };
    usize => c.count;
    RagdollQuat => rotation(c);
    RagdollId => c.any_body();
    RagdollObjectId => {
        let known = c.pick(&c.objects.clone());
        if c.is_wild() { RagdollObjectId { bits: known.bits ^ 1 << c.dice.below(64) } } else { known }
    };
    Flag => {
        let byte = if c.is_wild() { 0xf0 } else { c.dice.below(2) as u8 };
        // SAFETY: a flag is any byte.
        unsafe { std::mem::transmute::<u8, Flag>(byte) }
    };
    RagdollSeed => seed(c);
    RagdollFit => fit(c);
}

structs! { c:
    RagdollVec2 { x: signed(c), y: signed(c) }
    RagdollVec3 { x: signed(c), y: signed(c), z: signed(c) }
    RagdollDVec2 { x: place(c), y: place(c) }
    RagdollDVec3 { x: place(c), y: place(c), z: place(c) }
    RagdollBounds { min, max }
    RagdollAngleRange { min: within(c, -1.0, 0.0), max }
    RagdollPlacement { position, rotation }
    RagdollChild { placement, geometry: c.object(false) }
    RagdollTransform { translation, rotation, scale: Vec3::splat(within(c, 1.0, 1.0)).into() }
    RagdollSpace { up: { let up = c.pick(&Vec3::AXES); or_any(c, up.into()) }, left_handed, metres_per_unit }
    RagdollFlatSpace { pixels_per_metre, y_down }
    RagdollFlatPose { position, angle }
    RagdollFlatVelocity { velocity, spin }
    RagdollRide { kind: c.constant(4), target, toward, bend, twist }
    RagdollShape {
        kind: c.constant(2), from, to, radius, size: Vec3::new(c.any(), c.any(), c.any()).into(), position,
        rotation
    }
}

defs! { c:
    RagdollDangle { kind: c.constant(3), rotation, swing_x, stiffness, bone_count: c.constant(3), point_count: c.constant(49),
        bones: [c.any(); 48], point_bones: [c.any(); 48], points: std::array::from_fn(|_| c.any()) }
    RagdollOptions { self_collision, stopped_by: c.constant(3) | 1, pile, priority, quality: c.constant(3), density,
        gravity_scale: signed(c), has_drag, drag, user_id }
    RagdollTone { strength, animated: within(c, 0.0, 1.0).round(), max_torque: within(c, -300.0, 300.0) }
    RagdollReactions { balance, clutch: within(c, 0.0, 1.0), writhe: within(c, 0.0, 1.0), help: within(c, 0.0, 1.0), rise_after, seed }
    RagdollFooting { steps }
    RagdollMuscles { brace, root_force: within(c, 0.0, 5000.0), recovery, knockdown_speed }
    RagdollGrip {
        part, point, anchor, break_force: within(c, 0.0, 9000.0), other_part, holds_rotation, rotation,
        object: if c.dice.below(4) == 0 { c.any() } else { RagdollObjectId::default() },
        other: if c.dice.below(3) == 0 { c.any() } else { RagdollId::default() }
    }
    RagdollWater {
        current, density, drag, bounds: RagdollBounds { min: glam::DVec3::splat(-9.0).into(), max: c.any() }
    }
    RagdollSettings {
        gravity, drag, settle, max_steps: c.constant(8).wrapping_add(1), simd: c.constant(3), max_active,
        max_events, impact_speed, follow_limit: within(c, 1.0, 20.0), server_side,
        threads: c.constant(3).wrapping_add(1), quality_distance
    }
    RagdollViewer { position, direction, half_angle }
    RagdollCast { groups, origin, direction, distance: within(c, 0.0, 9.0), radius }
    RagdollSurface { friction, restitution, groups: c.constant(3) | 1, user_id, report_pushes, object }
    RagdollHit { found, distance, normal: (Quat::from(rotation(c)) * Vec3::Y).into(), friction, restitution, object }
    RagdollMass {
        mass: within(c, 0.0, 900.0), centre, axes, mount: c.constant(4), point, axis, play,
        inertia: Vec3::new(c.any(), c.any(), c.any()).into()
    }
    RagdollMotion { found, position, rotation, velocity, spin }
    RagdollJoint {
        name: text(c), parent, child, kind: c.constant(2), swing_x, swing_z, twist, bend, limited,
        has_neutral, has_friction_torque, neutral, friction_torque, has_damping, has_end_damping,
        has_hamstring_limit, damping, end_damping, hamstring_limit
    }
    RagdollPart { name: text(c), mass, position, rotation, shape_count: c.constant(3), shapes }
    RagdollFlatSeed {
        velocities: { let start = c.several(5); if c.dice.below(2) == 0 { start } else { null() } },
        poses: c.several(5), count: c.count, velocity, mirrored
    }
    RagdollAllocator {} RagdollDescInfo {} RagdollEvent {} RagdollGetUp {} RagdollLying {} RagdollPartHit {} RagdollPush {}
    RagdollStats {}
}

macro_rules! defs_made_by_hand {
    ($($kind:ty),+) => {$(
        impl Def for $kind {
            fn with_size(self, struct_size: u32) -> Self {
                Self { struct_size, ..self }
            }
        }
    )+};
}
defs_made_by_hand!(RagdollSeed, RagdollFit, RagdollHost);

impl<T: Any, const N: usize> Any for [T; N] {
    fn any(c: &mut Caller) -> Self {
        std::array::from_fn(|_| c.any())
    }
}

impl<T: Any + Def + 'static> Any for *const T {
    fn any(c: &mut Caller) -> Self {
        c.lend_any()
    }
}

impl<T: Def> Any for *mut T {
    fn any(c: &mut Caller) -> Self {
        let start = c.room(1);
        c.sized(start)
    }
}

impl<T: Any + 'static> Any for Option<&T> {
    fn any(c: &mut Caller) -> Self {
        // SAFETY: it is null, or lent until the call is over.
        unsafe { (if c.dice.below(4) == 0 { null() } else { c.lend_any::<T>() }).as_ref() }
    }
}

impl<T> Any for Out<'_, T> {
    fn any(c: &mut Caller) -> Self {
        let room = c.room(1);
        c.out(room)
    }
}

macro_rules! objects {
    ($($reference:ty => $prefers_first:literal, $convert:ident;)+) => {$(
        impl Any for Option<$reference> {
            fn any(c: &mut Caller) -> Self {
                // SAFETY: it is null, or in a pool.
                unsafe { c.object::<<$reference as std::ops::Deref>::Target>($prefers_first).$convert() }
            }
        }
    )+};
}
objects! {
    &RagdollSet => true, as_ref;
    &mut RagdollSet => true, as_mut;
    &RagdollWorld => true, as_ref;
    &mut RagdollWorld => true, as_mut;
    &RagdollDesc => false, as_ref;
    &mut RagdollDesc => false, as_mut;
    &RagdollRig => false, as_ref;
    &RagdollGeometry => false, as_ref;
    &mut RagdollScenery => false, as_mut;
}

impl Any for Option<&RagdollScenery> {
    fn any(c: &mut Caller) -> Self {
        match c.dice.below(2) {
            0 => ragdoll_world_scenery(c.any()),
            _ => c.any::<Option<&mut RagdollScenery>>().map(|scenery| &*scenery),
        }
    }
}

fn seed(c: &mut Caller) -> RagdollSeed {
    let mut seed = RagdollSeed::default().with_size(c.size_of::<RagdollSeed>());
    (seed.position, seed.rotation, seed.velocity, seed.spin) = (c.any(), c.any(), c.any(), c.any());
    (seed.standing, seed.scale) =
        (c.any(), if c.dice.below(3) == 0 { within(c, 0.5, 2.0) } else { 1.0 });
    let way = c.dice.below(5);
    if way < 2 {
        (seed.bones, seed.bone_count) = (c.pose(), c.count);
    }
    if way == 0 {
        (seed.previous_bones, seed.previous_bone_count) = (c.pose(), c.count);
        (seed.previous_position, seed.previous_rotation) = (maybe(c), maybe(c));
        seed.previous_seconds = c.any();
    }
    if way == 2 {
        let part = |_| {
            let RagdollTransform { translation, rotation, scale } =
                or_any(c, RagdollTransform::default());
            let [x, y, z] =
                Vec3::AXES.map(|axis| (Quat::from(rotation) * axis * scale.x).extend(0.0));
            Mat4::from_cols(x, y, z, Vec3::from(translation).extend(1.0)).to_cols_array()
        };
        let parts = (0..11).map(part).collect();
        (seed.parts, seed.part_count) = (c.array(parts).cast(), c.count);
    }
    seed
}

fn fit(c: &mut Caller) -> RagdollFit {
    let mut fit = RagdollFit::default().with_size(c.size_of::<RagdollFit>());
    (fit.bones, fit.bone_count) = (c.bones(), c.count);
    (fit.mass, fit.scale, fit.space) = (within(c, 5.0, 90.0), within(c, 1.0, 1.0), maybe(c));
    fit.kind = c.constant(4);
    let vertex = |_| RagdollSkinVertex { position: c.any(), bones: c.any(), weights: c.any() };
    let skin = (0..12).map(vertex).collect();
    if c.dice.below(2) == 0 {
        (fit.skin, fit.skin_count) = (c.array(skin), c.count);
    } else if c.dice.below(2) == 0 {
        (fit.accessories, fit.accessory_count) = (c.array(skin), c.count);
    }
    if c.dice.below(8) == 0 {
        let name = text(c);
        (fit.left_alone, fit.left_alone_count) = (c.array(vec![name]), c.count);
    }
    if c.dice.below(4) == 0 {
        let entry = RagdollBoneMapEntry { role: text(c), bone: text(c) };
        (fit.bone_map, fit.bone_map_count) = (c.array(vec![entry]), c.count);
    }
    fit
}

fn skeletons() -> impl Iterator<Item = &'static [Bone]> {
    CAST.all().filter_map(|rig| Some(&rig.desc().skeleton.as_ref()?.skeleton.bones[..]))
}

impl Caller {
    pub fn gear_bone(&mut self) -> u32 {
        let dangles =
            CAST.all().filter_map(|rig| rig.desc().skeleton.as_ref()).flat_map(|it| &it.dangles);
        let bones: Vec<u32> = dangles
            .filter(|it| it.kind == ragdoll_core::DangleKind::Gear)
            .map(|it| it.bones[0] as u32)
            .collect();
        if self.is_wild() { self.any() } else { self.pick(&bones) }
    }

    fn lend_any<T: Any + 'static>(&mut self) -> *const T {
        let value = self.any();
        self.one(value)
    }

    fn any_body(&mut self) -> RagdollId {
        let newest = self.bodies.len().saturating_sub(self.pick(&[2, 99]));
        let mut body = self.pick(&self.bodies.clone()[newest..]);
        if self.is_wild() {
            let near = body.bits ^ 1 << self.dice.below(64);
            body.bits = self.pick(&[0, u64::MAX, near, near]);
        }
        self.body = if body.bits == self.bystander.bits { RagdollId::default() } else { body };
        self.body
    }

    /// For the last body that was passed.
    pub fn pose(&mut self) -> *const RagdollTransform {
        let count = rig_of(&self.pools.sets.live[0], self.body).map_or(0, |rig| counts(&rig)[1]);
        let bones = skeletons().find(|bones| bones.len() == count).unwrap_or(&[]);
        let pose = bones.iter().map(|bone| or_any(self, bone.rest.into())).collect();
        self.array(pose)
    }

    pub fn bones(&mut self) -> *const RagdollBone {
        let bone = |c: &mut Self, bone: &Bone| {
            let name = CString::new(&*bone.name).unwrap();
            let (start, parent) = (name.as_ptr(), bone.parent.map_or(RAGDOLL_NONE, |it| it as u32));
            c.one(name);
            RagdollBone {
                name: start,
                parent: or_any(c, parent),
                rest: or_any(c, bone.rest.into()),
            }
        };
        let skeleton = self.pick(&skeletons().collect::<Vec<_>>());
        let bones = skeleton.iter().map(|each| bone(self, each)).collect();
        self.array(bones)
    }

    pub fn flat_bones(&mut self) -> *const RagdollFlatBone {
        let bone = |(index, name): (u32, &CStr)| RagdollFlatBone {
            name: name.as_ptr(),
            parent: or_any(self, index.wrapping_sub(1)),
            rest: self.any(),
            length: self.any(),
            thickness: self.any(),
            limited: self.any(),
            limits: self.any(),
        };
        let bones = (0..).zip([c"a", c"b", c"c", c"d", c"e"]).map(bone).collect();
        self.array(bones)
    }
}
