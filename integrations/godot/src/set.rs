//! The ragdolls of one `World3D`, and the copies of its physics bodies that they collide with.

use crate::convert::{placement, point, to_vector, transform, vector};
use crate::report;
use crate::rig::bone_of;
use crate::shapes::RagdollNativeShapes;
use godot::prelude::*;
use ragdoll_core::{Cast, Mass, Mount, ObjectId, RagdollId, RagdollSet, State, Surface, Viewer};
use ragdoll_world::World;
use std::collections::{BTreeSet, HashMap};

/// How far ahead a ragdoll's position is predicted to find its scenery, in seconds.
const LOOKAHEAD: f32 = 0.1;
/// The assumed mass of a `CharacterBody3D`, in kilograms.
const WALKER: f32 = 80.0;

#[derive(GodotClass)]
#[class(tool, init)]
pub struct RagdollNativeSet {
    pub ragdolls: RagdollSet,
    pub world: World,
    /// For each Godot body, by the number of its RID: its objects, each with its local transform.
    objects: HashMap<i64, Vec<(ObjectId, Transform3D)>>,
    owners: HashMap<ObjectId, i64>,
}

#[godot_api]
impl RagdollNativeSet {
    /// A `max_active` or a `quality_distance` of 0 is no limit.
    #[func]
    fn configure(
        &mut self,
        gravity: Vector3,
        max_active: u32,
        quality_distance: f32,
        server_side: bool,
    ) {
        let mut settings = *self.ragdolls.settings();
        (settings.gravity, settings.server_side) = (vector(gravity), server_side);
        settings.max_active = if max_active == 0 { u32::MAX } else { max_active };
        settings.quality_distance =
            if quality_distance > 0.0 { quality_distance } else { f32::INFINITY };
        if settings != *self.ragdolls.settings() {
            report(self.ragdolls.set_settings(&settings));
        }
    }

    /// Each viewer looks along its -Z, and sees a cone with the matching one of the `half_angles`.
    #[func]
    fn set_viewers(&mut self, places: Array<Transform3D>, half_angles: PackedFloat32Array) {
        let viewer = |(place, &half_angle): (Transform3D, &f32)| {
            Viewer::at(point(place.origin)).looking(-vector(place.basis.col_c()), half_angle)
        };
        let viewers: Vec<_> =
            places.iter_shared().zip(half_angles.as_slice()).map(viewer).collect();
        report(self.ragdolls.set_viewers(&viewers));
    }

    /// The centre of each grid cell of this `size` that a ragdoll is in, or is about to enter.
    #[func]
    fn find_cells(&self, size: f32) -> PackedVector3Array {
        let mut cells = BTreeSet::new();
        for body in self.ragdolls.bodies() {
            let (Ok(state @ (State::Active | State::Settled)), Ok(place)) =
                (self.ragdolls.state(body), self.ragdolls.position(body))
            else {
                continue;
            };
            let velocity = self
                .ragdolls
                .velocity(body)
                .ok()
                .filter(|_| state == State::Active)
                .unwrap_or_default();
            for time in [0.0, LOOKAHEAD] {
                cells.insert(
                    ((place.as_vec3() + velocity * time) / size).floor().as_ivec3().to_array(),
                );
            }
        }
        cells
            .into_iter()
            .map(|[x, y, z]| {
                (Vector3::new(x as f32, y as f32, z as f32) + Vector3::ONE / 2.0) * size
            })
            .collect()
    }

    #[func]
    fn add_object(&mut self, key: i64, mut shapes: Gd<RagdollNativeShapes>, place: Transform3D) {
        self.remove_object(key);
        for (local, geometry) in shapes.bind_mut().geometries() {
            if let Some(object) =
                report(self.world.add(&geometry, placement(place * local), Surface::default()))
            {
                self.objects.entry(key).or_default().push((object, local));
                self.owners.insert(object, key);
            }
        }
    }

    #[func]
    fn remove_object(&mut self, key: i64) {
        for (object, _) in self.objects.remove(&key).unwrap_or_default() {
            self.owners.remove(&object);
            report(self.world.remove(object));
        }
    }

    #[func]
    fn set_surface(&mut self, key: i64, friction: f32, bounce: f32, layers: u32, name: u32) {
        let surface = Surface::default()
            .with_friction(friction.abs())
            .with_restitution(bounce.clamp(0.0, 1.0));
        let surface = surface.with_groups(layers).with_user_id(name.into());
        for &(object, _) in self.objects.get(&key).into_iter().flatten() {
            report(self.world.set_surface(object, surface));
        }
    }

    /// Moves a body's objects to `place` over `seconds`, or teleports them if `seconds` is 0.
    #[func]
    fn move_object(&mut self, key: i64, place: Transform3D, seconds: f64) {
        for &(object, local) in self.objects.get(&key).into_iter().flatten() {
            let place = placement(place * local);
            if seconds == 0.0 || self.world.move_to(object, place, seconds).is_err() {
                report(self.world.place(object, place));
            }
        }
    }

    /// `frame` has its origin at the centre of mass, and its axes along the principal axes of
    /// `inertia`. `hinge` is null, or a transform whose Z is the hinge's axis.
    #[func]
    fn set_mass(
        &mut self,
        key: i64,
        mass: f32,
        inertia: Vector3,
        frame: Transform3D,
        hinge: Variant,
    ) {
        let mut mass = Mass::new(mass, vector(inertia)).with_centre(vector(frame.origin));
        mass.axes = transform(frame).rotation;
        if let Ok(hinge) = hinge.try_to::<Transform3D>() {
            mass.mount =
                Mount::Hinge { point: vector(hinge.origin), axis: vector(hinge.basis.col_c()) };
        }
        self.weigh(key, Some(mass));
    }

    /// Makes a body a walker (a living character), or else immovable.
    #[func]
    fn set_walker(&mut self, key: i64, is_walker: bool) {
        self.weigh(key, is_walker.then(|| Mass::walker(WALKER)));
    }

    /// Steps the ragdolls. Returns each event's node, kind, bone, point, normal, speed and surface
    /// user id.
    #[func]
    fn step(&mut self, seconds: f64, render_time: f64) -> VarArray {
        report(self.ragdolls.step(seconds, &self.world));
        report(self.ragdolls.pose_replicas(render_time, &self.world));
        let events = self.ragdolls.events().iter().filter_map(|it| {
            let (node, bone) = self.name(it.body, it.part)?;
            let (kind, point) = (format!("{:?}", it.kind), to_vector(it.point.as_vec3()));
            Some(
                varray![node, kind, bone, point, to_vector(it.normal), it.speed, it.user_id as i64]
                    .to_variant(),
            )
        });
        events.collect()
    }

    /// Returns each push's Godot body, point, impulse, angular impulse, and whether it is a resting
    /// load that need not wake the body.
    #[func]
    fn get_pushes(&self) -> VarArray {
        let pushes = self.ragdolls.pushes().iter().filter_map(|it| {
            let [point, impulse, turn] =
                [it.point.as_vec3(), it.impulse, it.angular_impulse].map(to_vector);
            Some(
                varray![*self.owners.get(&it.object)?, point, impulse, turn, it.is_resting]
                    .to_variant(),
            )
        });
        pushes.collect()
    }

    #[func]
    fn blast(&mut self, centre: Vector3, radius: f32, speed: f32) {
        report(self.ragdolls.blast(point(centre), radius, speed));
    }

    /// The node, bone, point and normal of a ray's first hit on a ragdoll, or an empty array.
    #[func]
    fn cast(&self, from: Vector3, to: Vector3) -> VarArray {
        let hit = report(self.ragdolls.cast(&Cast::ray(
            point(from),
            vector(to - from),
            from.distance_to(to),
        )));
        let found = hit.flatten().and_then(|hit| {
            let (node, bone) = self.name(hit.body, hit.part)?;
            Some(varray![node, bone, to_vector(hit.point.as_vec3()), to_vector(hit.normal)])
        });
        found.unwrap_or_default()
    }

    /// How many ragdolls are active, are settled, and were solved in the last step.
    #[func]
    fn get_counts(&self) -> Vector3i {
        let stats = self.ragdolls.stats();
        Vector3i::new(stats.active as i32, stats.settled as i32, stats.solved as i32)
    }
}

impl RagdollNativeSet {
    fn weigh(&mut self, key: i64, mass: Option<Mass>) {
        for &(object, _) in self.objects.get(&key).into_iter().flatten() {
            report(self.world.set_mass(object, mass));
        }
    }

    /// The instance id of a ragdoll's node, and the bone of one of its parts.
    fn name(&self, body: RagdollId, part: usize) -> Option<(i64, i32)> {
        Some((
            self.ragdolls.options(body).ok()?.user_id as i64,
            bone_of(self.ragdolls.rig(body).ok()?, part),
        ))
    }
}
