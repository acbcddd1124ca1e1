//! Fits a rig to a skeleton and its meshes.

use crate::convert::{to_transform, transform, vector};
use crate::skeleton::Entity;
use godot::prelude::*;
use ragdoll_core::glam::Quat;
use ragdoll_core::{Bone, Fit, Result, Ride, Rig, Skeleton, SkinVertex, Transform};

#[derive(GodotClass)]
#[class(tool, init)]
pub struct RagdollNativeRig {
    skeleton: Skeleton,
    skin: Vec<SkinVertex>,
    accessories: Vec<SkinVertex>,
    /// The rotation from the skeleton's up axis to +Y, and its node's scale when it was fitted.
    pub tilt: Quat,
    pub scale: f32,
    root: Transform,
    pub rig: Option<Rig>,
}

#[godot_api]
impl RagdollNativeRig {
    /// Starts a fit for a skeleton node at `place`, whose local up axis is `up`. Add the bones and
    /// the meshes next.
    #[func]
    fn begin(&mut self, place: Transform3D, up: Vector3) {
        self.tilt = Quat::from_rotation_arc(vector(up), ragdoll_core::glam::Vec3::Y);
        Entity { scale: self.scale, root: self.root, .. } = Entity::new(place, self.tilt);
    }

    #[func]
    fn add_bone(&mut self, name: String, parent: i32, rest: Transform3D) {
        self.skeleton.bones.push(Bone::new(name, parent.try_into().ok(), transform(rest)));
    }

    /// Each vertex has 4 or 8 `slots` and `weights`, or none if it is rigidly bound to the first
    /// slot. A slot indexes `bones` and `binds`. A bind transforms a vertex to the skeleton's space
    /// at rest.
    #[func]
    fn add_surface(
        &mut self,
        vertices: PackedVector3Array,
        slots: PackedInt32Array,
        weights: PackedFloat32Array,
        bones: PackedInt32Array,
        binds: Array<Transform3D>,
    ) {
        let binds: Vec<_> =
            binds.iter_shared().map(|bind| to_transform(self.root) * bind).collect();
        let each = slots.len().min(weights.len()) / vertices.len().max(1);
        for (index, &vertex) in vertices.as_slice().iter().enumerate() {
            let own = |at: usize| (weights[at], slots[at] as usize);
            let mut shares: Vec<_> = (each * index..each * (index + 1)).map(own).collect();
            shares.extend((each == 0).then_some((1.0, 0)));
            shares.retain(|&(weight, slot)| weight > 0.0 && slot < binds.len() && bones[slot] >= 0);
            shares.sort_by(|a, b| b.0.total_cmp(&a.0));
            let Some(total) = shares.iter().map(|it| it.0).reduce(|a, b| a + b) else { continue };
            let position = shares
                .iter()
                .map(|&(weight, slot)| vector(binds[slot] * vertex) * (weight / total))
                .sum();
            let four = [0, 1, 2, 3].map(|at| shares.get(at).copied().unwrap_or((0.0, shares[0].1)));
            let list = if each == 0 { &mut self.accessories } else { &mut self.skin };
            list.push(SkinVertex::new(
                position,
                four.map(|it| bones[it.1] as u32),
                four.map(|it| it.0),
            ));
        }
    }

    /// A `mass` of 0 means the usual mass for the figure's size. `bone_map` alternates roles and
    /// bone names. Returns the reason if the fit fails, and otherwise the warnings.
    #[func]
    fn fit(
        &mut self,
        mass: f32,
        bone_map: PackedStringArray,
        left_alone: PackedStringArray,
    ) -> PackedStringArray {
        let [bone_map, left_alone] = [bone_map, left_alone]
            .map(|all| all.as_slice().iter().map(String::from).collect::<Vec<_>>());
        let bone_map: Vec<_> = bone_map.chunks_exact(2).map(|it| (&*it[0], &*it[1])).collect();
        let left_alone: Vec<_> = left_alone.iter().map(String::as_str).collect();
        let messages = match self.build(mass, &bone_map, &left_alone) {
            Ok(rig) => self
                .rig
                .insert(rig)
                .desc()
                .skeleton
                .iter()
                .flat_map(|it| it.warnings.clone())
                .collect(),
            Err(error) => vec![error.to_string()],
        };
        messages.iter().map(GString::from).collect()
    }

    #[func]
    fn is_fitted(&self) -> bool {
        self.rig.is_some()
    }

    /// In kilograms.
    #[func]
    fn get_mass(&self) -> f32 {
        self.rig.as_ref().map_or(0.0, |rig| rig.desc().mass())
    }
}

impl RagdollNativeRig {
    fn build(&mut self, mass: f32, bone_map: &[(&str, &str)], left_alone: &[&str]) -> Result<Rig> {
        let (mut skeleton, mut skin, mut accessories) = (
            std::mem::take(&mut self.skeleton),
            std::mem::take(&mut self.skin),
            std::mem::take(&mut self.accessories),
        );
        let root = skeleton.bones.len();
        skeleton.bones.iter_mut().for_each(|bone| _ = bone.parent.get_or_insert(root));
        skeleton.bones.push(Bone::new("Skeleton3D", None, self.root));
        if skin.is_empty() {
            // A robot or a puppet is made of rigid meshes alone.
            std::mem::swap(&mut skin, &mut accessories);
        }
        let mut fit = Fit::new(&skeleton)
            .with_scale(self.scale)
            .with_bone_map(bone_map)
            .leaving_alone(left_alone);
        if !skin.is_empty() {
            fit = fit.with_skin(&skin).with_accessories(&accessories);
        }
        let mut desc = if mass > 0.0 { fit.with_mass(mass) } else { fit }.desc()?;
        if mass <= 0.0 {
            desc.set_mass(desc.mass_for_size())?;
        }
        Rig::new(&desc)
    }
}

/// The first bone that is fixed to a `part`, or -1.
pub fn bone_of(rig: &Rig, part: usize) -> i32 {
    let rides = rig.desc().skeleton.iter().flat_map(|it| &it.rides);
    (0..).zip(rides).find(|it| *it.1 == Ride::Part(part)).map_or(-1, |it| it.0)
}
