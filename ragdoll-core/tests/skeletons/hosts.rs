//! Hosts with other units, up axes and handedness, and characters of other sizes.

use crate::character::Character;
use crate::stage::{Stage, assert_all_same, fit, origin};
use ragdoll_core::glam::{DVec3, Mat3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    Cast, Fit, Floor, Hit, Nearby, Piece, RagdollDesc, RelativeTo, Scenery, Seed, Settings, Space,
    State, Surface, Transform,
};

/// Each host, and the matrix that takes the library's axes to its own.
fn hosts() -> Vec<(Space, Mat3, f32)> {
    let mut hosts = vec![];
    for up in [Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y] {
        for (left_handed, unit) in [(false, 1.0), (true, 1.0), (true, 0.01), (false, 0.0254)] {
            let space = Space::new(up, left_handed, unit).unwrap();
            let [x, y, z] = Vec3::AXES.map(|axis| space.outward().direction(axis));
            let axes = Mat3::from_cols(x, y, z);
            assert_eq!((y, axes.determinant() < 0.0), (up, left_handed));
            hosts.push((space, axes, unit as f32));
        }
    }
    hosts
}

fn turned(axes: Mat3, rotation: Quat) -> Quat {
    Quat::from_mat3(&(axes * Mat3::from_quat(rotation) * axes.transpose()))
}

/// A pose as an exporter would write it for that host.
fn exported(pose: &[Transform], axes: Mat3, unit: f32) -> Vec<Transform> {
    let export = |bone: &Transform| Transform {
        translation: axes * bone.translation / unit,
        rotation: turned(axes, bone.rotation),
        scale: (axes * bone.scale).abs(),
    };
    pose.iter().map(export).collect()
}

/// The character as that host has it, and its desc.
fn fitted_in(space: Space, axes: Mat3, unit: f32) -> (Character, RagdollDesc) {
    let mut host = Character::new();
    let rest = exported(&host.posed(&[]), axes, unit);
    host.skeleton.bones.iter_mut().zip(rest).for_each(|(bone, rest)| bone.rest = rest);
    host.skin.iter_mut().for_each(|vertex| vertex.position = axes * vertex.position / unit);
    let desc = Fit::new(&host.skeleton).with_skin(&host.skin).with_space(space).desc().unwrap();
    (host, desc)
}

/// A host's floor through its origin, which it hands over as a box.
struct Slab(Mat3, f32);

impl Scenery for Slab {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let up = self.0.y_axis;
        let distance = cast.origin.as_vec3().dot(up) / -cast.direction.dot(up);
        (0.0..=cast.distance)
            .contains(&distance)
            .then(|| Hit::new(distance, up, Surface::default()))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (size, rotation) = (
            (self.0 * vec3(40.0, 2.0, 30.0)).abs() / self.1,
            turned(self.0, Quat::from_rotation_y(0.3)),
        );
        let position = -self.0.y_axis / self.1 - nearby.centre().as_vec3();
        nearby.add(&Surface::default(), [Piece::Box { position, rotation, size }]);
        true
    }
}

#[test]
fn every_host_gets_the_same_fall() {
    let character = Character::new();
    let (pose, before) = (character.crouch(), character.posed(&[]));
    let (position, rotation) = (dvec3(1.0, 0.3, -2.0), Quat::from_rotation_y(0.7));
    let (velocity, spin) = (vec3(1.0, 0.5, 2.0), vec3(1.0, 2.0, -0.5));
    let mut native = Stage::new(&fit(&character, 1.0));
    let seed = Seed::from_pose(&pose).with_position(position).with_rotation(rotation);
    native.seed(
        seed.with_velocity(velocity)
            .with_spin(spin)
            .with_previous(&before, position, rotation, 2.0),
    );
    native.run(6);

    for (space, axes, unit) in hosts() {
        let what = format!("{space:?}");
        let (host, desc) = fitted_in(space, axes, unit);
        assert_eq!(RagdollDesc::from_text(&desc.to_text()).as_ref(), Ok(&desc), "{what}");
        assert_eq!(desc.skeleton.as_ref().unwrap().warnings, [""; 0], "{what}");

        let [pose, before] = [&pose, &before].map(|pose| exported(pose, axes, unit));
        let (position, rotation) =
            ((axes * position.as_vec3() / unit).as_dvec3(), turned(axes, rotation));
        let seed = Seed::from_pose(&pose).with_position(position).with_rotation(rotation);
        let seed =
            seed.with_velocity(axes * velocity / unit).with_spin(axes * spin * axes.determinant());
        let mut stage = Stage::new(&desc);
        stage.seed(seed.with_previous(&before, position, rotation, 2.0));

        // In the host's own space, its bones start exactly where it drew them.
        let to_metres = |bone: Mat4| Mat4::from_scale(Vec3::splat(unit)) * bone;
        let entity = Mat4::from_rotation_translation(rotation, position.as_vec3());
        let drawn: Vec<_> =
            host.matrices(&pose).iter().map(|&bone| to_metres(entity * bone)).collect();
        let read: Vec<_> = stage.bones().iter().map(|&bone| to_metres(bone)).collect();
        assert_all_same(&read, &drawn, &what);

        let mut local = vec![Transform::IDENTITY; pose.len()];
        stage
            .ragdolls
            .read_pose(stage.body, position, rotation, RelativeTo::Parent, &mut local)
            .unwrap();
        let read: Vec<_> =
            host.matrices(&local).iter().map(|&bone| to_metres(entity * bone)).collect();
        assert_all_same(&read, &drawn, &what);

        let slab = Slab(axes, unit);
        let level = space.scenery(&slab);
        (0..6).for_each(|_| _ = stage.ragdolls.step(1.0 / 60.0, &level).unwrap());
        for (part, (own, native)) in stage.parts().into_iter().zip(native.parts()).enumerate() {
            let apart = (origin(own) * unit).distance(axes * origin(native));
            assert!(apart < 1e-3, "{what}: part {part} is {apart} m from the native fall");
            assert!((own.determinant() - 1.0).abs() < 1e-4, "{what}: part {part} is not rigid");
        }
        (0..600).for_each(|_| _ = stage.ragdolls.step(1.0 / 60.0, &level).unwrap());
        assert_eq!(stage.ragdolls.state(stage.body), Ok(State::Settled), "{what}");
        let (lowest, ground) = (
            stage.ragdolls.bounds(stage.body).unwrap().min.y,
            stage.ragdolls.lying(stage.body, &level).unwrap().ground,
        );
        assert!(
            lowest.abs() < 0.005 && ground.unwrap().y.abs() < 1e-4,
            "{what}: it lies at {lowest} on {ground:?}"
        );
        let up = stage.ragdolls.plan_get_up(stage.body, &level, &before, &before).unwrap();
        let under = origin(stage.parts()[0]).reject_from(axes.y_axis);
        assert!(up.position.as_vec3().distance(under) * unit < 0.1, "{what}: {up:?}");
        assert!((up.rotation * axes.y_axis).distance(axes.y_axis) < 1e-3, "{what}: {up:?}");
    }
}

#[test]
fn the_parts_that_a_host_reads_seed_the_same_pose() {
    for (space, axes, unit) in hosts() {
        let mut stage = Stage::new(&fitted_in(space, axes, unit).1);
        stage.seed(Seed::default().with_velocity(axes * vec3(1.0, 0.0, 2.0) / unit));
        stage.run(40);
        let read = stage.parts();
        stage.seed(Seed::from_parts(&read));
        let in_metres = |parts: Vec<Mat4>| -> Vec<_> {
            parts.into_iter().map(|part| Mat4::from_scale(Vec3::splat(unit)) * part).collect()
        };
        assert_all_same(&in_metres(stage.parts()), &in_metres(read), &format!("{space:?}"));
    }
}

#[test]
fn a_body_over_the_cap_is_laid_flat_on_its_back_or_front_in_every_host() {
    let mut settings = Settings::default();
    settings.max_active = 0;
    for (space, axes, unit) in hosts() {
        let mut stage = Stage::new(&fitted_in(space, axes, unit).1);
        stage.ragdolls.set_settings(&settings).unwrap();
        stage.seed(Seed::default());
        stage.run(60);
        let (bounds, lying) = (
            stage.ragdolls.bounds(stage.body).unwrap(),
            stage.ragdolls.lying(stage.body, &Floor(0.0)).unwrap(),
        );
        let facing = (lying.rotation * Vec3::Z).y.abs();
        assert!(
            bounds.min.y > -0.02 && bounds.max.y < 0.4 && facing > 0.85,
            "{space:?}: {bounds:?}, {facing}"
        );
    }
}

#[test]
fn a_convention_and_its_inverse_undo_each_other() {
    let (point, rotation) = (dvec3(1.0, -2.0, 3.0), Quat::from_scaled_axis(vec3(0.3, 1.0, -0.8)));
    for (space, ..) in hosts() {
        let (inward, outward) = (space.inward(), space.outward());
        assert!(outward.point(inward.point(point)).distance(point) < 1e-12);
        assert_eq!(outward.rotation(inward.rotation(rotation)), rotation);
    }
    assert!(Space::new(vec3(0.6, 0.8, 0.0), false, 1.0).unwrap_err().to_string().contains("`up`"));
    assert!(
        Space::new(Vec3::Y, false, f64::NAN).unwrap_err().to_string().contains("`metres_per_unit`")
    );
}

#[test]
fn instances_of_one_character_fall_at_their_own_sizes() {
    let character = Character::new();
    let (pose, mut stage) = (character.crouch(), Stage::new(&fit(&character, 1.0)));
    let sizes = [0.25, 1.1, 3.0];
    let bodies = sizes.map(|size| stage.ragdolls.create(&stage.rig.scaled(size).unwrap()).unwrap());
    let seed = Seed::from_pose(&pose).with_position(DVec3::Y * 0.2).with_velocity(Vec3::Z * 2.0);
    bodies.iter().for_each(|&body| stage.ragdolls.seed(body, &seed).unwrap());
    (0..720).for_each(|_| _ = stage.ragdolls.step(1.0 / 60.0, &Floor(0.0)).unwrap());
    let [knee, foot] = ["calf_l", "foot_l"].map(|name| character.bone(name));
    for (body, size) in bodies.into_iter().zip(sizes) {
        let mut bones = vec![Mat4::NAN; pose.len()];
        stage.ragdolls.read_bones(body, &mut bones).unwrap();
        let shin =
            origin(bones[knee]).distance(origin(bones[foot])) / pose[foot].translation.length();
        assert!(
            (shin - size).abs() < 1e-3,
            "at {size} times the size, the shin is {shin} times as long"
        );
        assert_eq!(stage.ragdolls.state(body), Ok(State::Settled), "at {size} times the size");
    }
    assert!(stage.rig.scaled(0.0).unwrap_err().to_string().contains("`factor`"));
}
