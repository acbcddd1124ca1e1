//! One ragdoll, from its seed to its get-up.

use crate::exchange::Input;
use crate::{Instance, act, call};
use ragdoll_core::glam::Mat4;
use ragdoll_core::{
    RagdollId, RagdollSet, RelativeTo, Result, Seed, State, Transform, blend_poses,
};

#[unsafe(no_mangle)]
pub extern "C" fn body_create(rig: usize) -> f64 {
    call(|it| Ok(it.bodies.add(it.set.create(it.rigs.get(rig)?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn body_destroy(body: usize) -> f64 {
    act(|it| it.set.destroy(it.bodies.remove(body)?))
}

/// Reads a position, a rotation, a velocity, a spin, a scale, whether it is standing there, and a pose that may be
/// empty. Then, optionally, an earlier pose with its position, rotation and age.
#[unsafe(no_mangle)]
pub extern "C" fn body_seed(body: usize) -> f64 {
    act(|it| {
        let (body, input) = (it.bodies.get(body)?, &mut it.input);
        let (position, rotation) = (input.point(), input.rotation());
        let (velocity, spin, scale, standing) =
            (input.vector(), input.vector(), input.float(), input.flag());
        let pose = input.pose()?;
        let earlier = input.option(Input::pose).transpose()?;
        let mut seed = if pose.is_empty() { Seed::default() } else { Seed::from_pose(&pose) };
        seed = match standing {
            true => seed.standing_at(position, rotation),
            false => seed.with_position(position).with_rotation(rotation),
        };
        if let Some(earlier) = &earlier {
            seed =
                seed.with_previous(earlier, input.point(), input.rotation(), input.float().into());
        }
        it.set.seed(body, &seed.with_velocity(velocity).with_spin(spin).with_scale(scale))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_end(body: usize) -> f64 {
    act(|it| it.set.end(it.bodies.get(body)?))
}

/// Reads a part, an impulse and an optional point.
#[unsafe(no_mangle)]
pub extern "C" fn body_apply_impulse(body: usize) -> f64 {
    act(|it| {
        let (part, impulse) = (it.input.index() as usize, it.input.vector());
        it.set.apply_impulse(it.bodies.get(body)?, part, impulse, it.input.option(Input::point))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_set_pile(body: usize, pile: u32) -> f64 {
    act(|it| {
        let body = it.bodies.get(body)?;
        let mut options = it.set.options(body)?;
        options.pile = pile;
        it.set.set_options(body, &options)
    })
}

/// Returns 0 for unseeded, 1 for active, 2 for settled and 3 for ended.
#[unsafe(no_mangle)]
pub extern "C" fn body_state(body: usize) -> f64 {
    call(|it| {
        Ok(match it.set.state(it.bodies.get(body)?)? {
            State::Unseeded => 0.0,
            State::Active => 1.0,
            State::Settled => 2.0,
            _ => 3.0,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_position(body: usize) -> f64 {
    act(|it| it.set.position(it.bodies.get(body)?).map(|position| it.output.point(position)))
}

#[unsafe(no_mangle)]
pub extern "C" fn body_velocity(body: usize) -> f64 {
    act(|it| {
        it.set.velocity(it.bodies.get(body)?).map(|velocity| it.output.put(velocity.to_array()))
    })
}

/// Reads an optional target.
#[unsafe(no_mangle)]
pub extern "C" fn body_follow(body: usize) -> f64 {
    act(|it| it.set.follow(it.bodies.get(body)?, it.input.option(Input::point)))
}

#[unsafe(no_mangle)]
pub extern "C" fn body_wake(body: usize) -> f64 {
    act(|it| it.set.wake(it.bodies.get(body)?))
}

/// Reads a position and a turn.
#[unsafe(no_mangle)]
pub extern "C" fn body_teleport(body: usize) -> f64 {
    act(|it| it.set.teleport(it.bodies.get(body)?, it.input.point(), it.input.rotation()))
}

/// Reads a joint, and returns the piece.
#[unsafe(no_mangle)]
pub extern "C" fn body_sever(body: usize) -> f64 {
    call(|it| {
        it.set.sever(it.bodies.get(body)?, it.input.index() as _).map(|piece| it.bodies.add(piece))
    })
}

/// Reads a bone, and returns the piece.
#[unsafe(no_mangle)]
pub extern "C" fn body_drop_gear(body: usize) -> f64 {
    call(|it| {
        it.set
            .drop_gear(it.bodies.get(body)?, it.input.index() as _)
            .map(|piece| it.bodies.add(piece))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_matrices(body: usize) -> f64 {
    act(|it| {
        let body = it.bodies.get(body)?;
        give_matrices(it, body, it.set.rig(body)?.part_count(), RagdollSet::read_matrices)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_bones(body: usize) -> f64 {
    act(|it| {
        let body = it.bodies.get(body)?;
        give_matrices(it, body, it.set.rig(body)?.bone_count(), RagdollSet::read_bones)
    })
}

fn give_matrices(
    it: &mut Instance,
    body: RagdollId,
    count: usize,
    read: fn(&RagdollSet, RagdollId, &mut [Mat4]) -> Result<()>,
) -> Result<()> {
    it.matrices.resize(count, Mat4::IDENTITY);
    read(&it.set, body, &mut it.matrices)?;
    it.matrices.iter().for_each(|matrix| it.output.put(matrix.to_cols_array()));
    Ok(())
}

/// Reads an entity's position and rotation, and gives the local pose for it.
#[unsafe(no_mangle)]
pub extern "C" fn body_pose(body: usize) -> f64 {
    act(|it| {
        let body = it.bodies.get(body)?;
        let mut pose = vec![Transform::IDENTITY; it.set.rig(body)?.bone_count()];
        it.set.read_pose(
            body,
            it.input.point(),
            it.input.rotation(),
            RelativeTo::Parent,
            &mut pose,
        )?;
        it.output.pose(&pose);
        Ok(())
    })
}

/// Reads the face-up and face-down poses. Gives a position and a rotation, and returns 1 if it is face up.
#[unsafe(no_mangle)]
pub extern "C" fn body_get_up(body: usize) -> f64 {
    call(|it| {
        let (face_up, face_down) = (it.input.pose()?, it.input.pose()?);
        let up = it.set.plan_get_up(it.bodies.get(body)?, &it.world, &face_up, &face_down)?;
        it.output.point(up.position);
        it.output.put(up.rotation.to_array());
        Ok(up.face_up.into())
    })
}

/// Reads two poses, and gives the one that is a `share` of the way between them.
#[unsafe(no_mangle)]
pub extern "C" fn blend(share: f32) -> f64 {
    act(|it| {
        let (from, to) = (it.input.pose()?, it.input.pose()?);
        let mut pose = from.clone();
        blend_poses(&from, &to, share, &mut pose).map(|()| it.output.pose(&pose))
    })
}

/// Reads a centre, a radius, a speed, and whether it goes through scenery.
#[unsafe(no_mangle)]
pub extern "C" fn blast() -> f64 {
    act(|it| {
        let (centre, radius, speed) = (it.input.point(), it.input.float(), it.input.float());
        let blast =
            if it.input.flag() { RagdollSet::blast_through_scenery } else { RagdollSet::blast };
        blast(&mut it.set, centre, radius, speed)
    })
}
