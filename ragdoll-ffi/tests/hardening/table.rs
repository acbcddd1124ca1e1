//! Every C function, with where its arguments come from.
//!
//! `_` is any value of the argument's type. A count or capacity is that of the array before it.
//! The error, which comes last, is left out.

use super::caller::Caller;
use super::host::{draw, filter, run_jobs};
use super::values::text;
use super::*;
use ragdoll::version::*;
use std::ptr::null_mut;

pub struct Row {
    pub name: &'static str,
    /// Whether it is meant to affect every ragdoll in the set.
    pub is_for_all: bool,
    pub call: fn(&mut Caller) -> RagdollStatus,
}

macro_rules! argument {
    ($caller:ident, _) => {
        $caller.any()
    };
    ($caller:ident, [$($given:tt)+]) => {
        $($given)+
    };
}

macro_rules! rows {
    ($c:ident, $is_for_all:literal: $($name:ident($($argument:tt),*);)+) => {
        &[$(Row {
            name: stringify!($name),
            is_for_all: $is_for_all,
            #[allow(unused_unsafe)]
            // SAFETY: every pointer is null, or to as many live values as its count gives.
            call: |$c| unsafe { $name($(argument!($c, $argument),)* $c.error()) },
        }),+]
    };
}

/// What a game does on most frames. These are picked more often.
pub const FRAME: &[&[Row]] = &[
    rows! { c, false:
        ragdoll_create(_, _, [c.new_body()]);
        ragdoll_seed(_, _, _);
        ragdoll_apply_impulse(_, _, _, _, _);
        ragdoll_set_options(_, _, _);
        ragdoll_follow(_, _, _);
        ragdoll_teleport(_, _, _, _);
        ragdoll_animate(_, _, _);
        ragdoll_set_tone(_, _, [c.dice.0], _, _);
        ragdoll_set_grip(_, _, _, _);
        ragdoll_rig_create(_, [c.made()]);
        ragdoll_write_update(_, _, [c.sender()], _, _, [c.keep(PACKET)], _, [c.length(PACKET)]);
        ragdoll_receive_update(_, _, [c.kept(PACKET)], _, _, _);
    },
    rows! { c, true:
        ragdoll_step(_, [c.dt()], _, _);
        ragdoll_step_on(_, [c.unless_wild(run_jobs as _)], [null_mut()], [c.dt()], _, _);
        ragdoll_pose_replicas(_, _, _);
        ragdoll_world_add(_, _, _, _, [c.new_object()]);
        ragdoll_world_move_to(_, _, _, [c.dt()]);
    },
];

const WHOLE_SET: &[Row] = rows! { c, true:
    ragdoll_set_settings(_, _);
    ragdoll_set_viewers(_, [c.defs()], _);
    ragdoll_set_water(_, [c.defs()], _);
    ragdoll_blast(_, _, _, _);
    ragdoll_blast_through_scenery(_, _, _, _);
    ragdoll_wake_in(_, _);
    ragdoll_shift_origin(_, _);
    ragdoll_restore(_, [c.kept(SET)], _, [c.all()], _, _);
};

const BODIES: &[Row] = rows! { c, false:
    ragdoll_destroy(_, _);
    ragdoll_pin(_, _, _);
    ragdoll_sever(_, _, _, [c.new_body()]);
    ragdoll_drop_gear(_, _, [c.gear_bone()], [c.new_body()]);
    ragdoll_get_parts(_, _, _);
    ragdoll_unpin(_, _);
    ragdoll_wake(_, _);
    ragdoll_end(_, _);
    ragdoll_seed_flat(_, _, _, _);
    ragdoll_set_muscles(_, _, _);
    ragdoll_set_reactions(_, _, _);
    ragdoll_get_reactions(_, _, _);
    ragdoll_get_footing(_, _, _);
    ragdoll_hit(_, _, _, _, _);
    ragdoll_rise(_, _);
    ragdoll_move_grip(_, _, _, _);
    ragdoll_turn_grip(_, _, _, _);
    ragdoll_set_rig(_, _, _);
    ragdoll_get_scale(_, _, _);
    ragdoll_get_velocity(_, _, _);
    ragdoll_get_part_velocity(_, _, _, _, _);
    ragdoll_get_muscles(_, _, _);
    ragdoll_get_tone(_, _, _, _);
    ragdoll_get_grip_force(_, _, _, _);
    ragdoll_get_options(_, _, _);
    ragdoll_get_state(_, _, _);
    ragdoll_get_position(_, _, _);
    ragdoll_get_bounds(_, _, _);
    ragdoll_get_length_error(_, _, _);
    ragdoll_get_lying(_, _, _, _);
    ragdoll_plan_get_up(_, _, _, [c.pose()], [c.pose()], _, _);
    ragdoll_is_replica(_, _, _);
    ragdoll_read_matrices(_, _, _, [c.matrices()], _, [c.stride]);
    ragdoll_read_bones(_, _, _, [c.matrices()], _, [c.stride]);
    ragdoll_read_pose(_, _, _, _, [c.constant(2)], [c.floats()], _);
    ragdoll_read_flat(_, _, _, [c.array_out()], _);
    ragdoll_debug_lines(_, _, _, [c.unless_wild(draw as _)], [null_mut()]);
    ragdoll_blend_poses([c.pose()], [c.pose()], _, _, [c.room(c.true_count())]);
    ragdoll_acknowledge([c.sender()], _);
};

const SETS: &[Row] = rows! { c, false:
    ragdoll_set_create(_, [c.made()]);
    ragdoll_get_settings(_, _);
    ragdoll_get_simd(_, _);
    ragdoll_get_stats(_, _);
    ragdoll_get_state_hash(_, _);
    ragdoll_read_bodies(_, [c.array_out()], _, _);
    ragdoll_read_water(_, [c.defs_out()], _, _);
    ragdoll_read_events(_, [c.defs_out()], _, _);
    ragdoll_read_pushes(_, [c.defs_out()], _, _);
    ragdoll_set_create_in_space(_, [c.made()]);
    ragdoll_get_space(_, _);
    ragdoll_cast(_, _, _);
    ragdoll_cast_filtered(_, _, [c.unless_wild(filter as _)], [null_mut()], _);
    ragdoll_overlap_filtered(_, _, _, [c.unless_wild(filter as _)], [null_mut()], [c.defs_out()], _, _, _);
    ragdoll_overlap(_, _, _, [c.defs_out()], _, _, _);
    ragdoll_save(_, [c.keep(SET)], _, [c.length(SET)]);
    ragdoll_snapshot(_, [c.keep(SET)], _, [c.length(SET)]);
};

const DESCS: &[Row] = rows! { c, false:
    ragdoll_desc_create([c.made()]);
    ragdoll_desc_create_humanoid([c.made()]);
    ragdoll_desc_create_quadruped([c.made()]);
    ragdoll_desc_create_copy(_, [c.made()]);
    ragdoll_desc_create_from_rig(_, [c.made()]);
    ragdoll_desc_create_fitted(_, [c.made()]);
    ragdoll_desc_create_from_flat_bones([c.flat_bones()], _, _, [c.made()]);
    ragdoll_desc_create_from_text([c.kept(TEXT)], _, [c.made()]);
    ragdoll_desc_write_text(_, [c.keep(TEXT)], _, [c.length(TEXT)]);
    ragdoll_desc_get_info(_, _);
    ragdoll_desc_get_mass_for_size(_, _);
    ragdoll_desc_set_mass(_, _);
    ragdoll_desc_set_material(_, _, _);
    ragdoll_desc_scale(_, _);
    ragdoll_desc_set_self_collision(_, _);
    ragdoll_desc_set_flat(_, _);
    ragdoll_desc_get_role(_, _, _);
    ragdoll_desc_find_role(_, [text(c)], _);
    ragdoll_desc_get_warning(_, [c.constant(1)], _);
    ragdoll_desc_add_joint(_, _, _);
    ragdoll_desc_get_joint(_, _, _);
    ragdoll_desc_set_joint(_, _, _);
    ragdoll_desc_find_joint(_, [text(c)], _);
    ragdoll_desc_scale_limits(_, _);
    ragdoll_desc_set_cone(_, _, _, _);
    ragdoll_desc_add_part(_, _, _);
    ragdoll_desc_get_part(_, _, _);
    ragdoll_desc_set_part(_, _, _);
    ragdoll_desc_find_part(_, [text(c)], _);
    ragdoll_desc_set_skeleton(_, [c.bones()], [c.several(c.true_count())], _, _, _);
    ragdoll_desc_set_skeleton_from_parts(_);
    ragdoll_desc_get_bone(_, _, _);
    ragdoll_desc_find_bone(_, [text(c)], _);
    ragdoll_desc_get_dangle(_, _, _);
    ragdoll_desc_add_dangle(_, _);
    ragdoll_desc_remove_dangle(_, _);
    ragdoll_desc_get_ride(_, _, _);
    ragdoll_desc_set_ride(_, _, _);
    ragdoll_rig_create_from_body(_, _, [c.made()]);
    ragdoll_rig_create_scaled(_, _, [c.made()]);
    ragdoll_rig_get_part_count(_, _);
    ragdoll_rig_get_bone_count(_, _);
    ragdoll_rig_get_branch(_, _, _);
    ragdoll_rig_find_part(_, [text(c)], _);
    ragdoll_rig_get_part_of_bone(_, _, _);
    ragdoll_rig_get_parent(_, _, _);
    ragdoll_rig_get_centre_of_mass(_, _, _);
};

const SCENERY: &[Row] = rows! { c, false:
    ragdoll_geometry_create_plane(_, [c.made()]);
    ragdoll_geometry_create_box(_, [c.made()]);
    ragdoll_geometry_create_ball(_, [c.made()]);
    ragdoll_geometry_create_capsule(_, _, _, [c.made()]);
    ragdoll_geometry_create_convex_hull([c.several(9)], _, [c.made()]);
    ragdoll_geometry_create_mesh([c.several(6)], _, [c.several(24)], [c.count / 3], [c.made()]);
    ragdoll_geometry_create_heightfield([c.several(16)], [c.up_to(4)], [c.up_to(4)], _, _, [c.made()]);
    ragdoll_geometry_create_compound([c.several(2)], _, [c.made()]);
    ragdoll_scenery_create_floor(_, [c.made()]);
    ragdoll_scenery_create_flat([c.made()]);
    ragdoll_scenery_create_host(_, [c.made()]);
    ragdoll_scenery_add_line(_, [c.several(4)], _, _, _);
    ragdoll_scenery_cast(_, _, _);
    ragdoll_scenery_ground(_, _, _);
    ragdoll_scenery_get_motion(_, _, _);
    ragdoll_world_create(_, [c.made()]);
    ragdoll_world_get_surface(_, _, _);
    ragdoll_world_get_mass(_, _, _);
    ragdoll_world_set_mass(_, _, _);
    ragdoll_world_remove(_, _);
    ragdoll_world_place(_, _, _);
    ragdoll_world_set_surface(_, _, _);
    ragdoll_world_shift_origin(_, _);
    ragdoll_world_save(_, [c.keep(WORLD)], _, [c.length(WORLD)]);
    ragdoll_world_restore(_, [c.kept(WORLD)], _, [c.all()], _);
};

const CONVERSIONS: &[Row] = rows! { c, false:
    ragdoll_convert_length(_, [c.constant(2)], _, _);
    ragdoll_convert_point(_, [c.constant(2)], _, _);
    ragdoll_convert_vector(_, [c.constant(2)], _, _);
    ragdoll_convert_direction(_, [c.constant(2)], _, _);
    ragdoll_convert_spin(_, [c.constant(2)], _, _);
    ragdoll_convert_rotation(_, [c.constant(2)], _, _);
    ragdoll_flat_point_to_world(_, _, _);
    ragdoll_flat_point_from_world(_, _, _);
    ragdoll_flat_vector_to_world(_, _, _);
};

const DEFAULTS: &[Row] = rows! { c, false:
    ragdoll_init_allocator(_, [c.size]);
    ragdoll_init_cast(_, [c.size]);
    ragdoll_init_dangle(_, [c.size]);
    ragdoll_init_desc_info(_, [c.size]);
    ragdoll_init_fit(_, [c.size]);
    ragdoll_init_hit(_, [c.size]);
    ragdoll_init_joint(_, [c.size]);
    ragdoll_init_options(_, [c.size]);
    ragdoll_init_part(_, [c.size]);
    ragdoll_init_seed(_, [c.size]);
    ragdoll_init_settings(_, [c.size]);
    ragdoll_init_surface(_, [c.size]);
    ragdoll_init_host(_, [c.size]);
    ragdoll_init_mass(_, [c.size]);
    ragdoll_init_motion(_, [c.size]);
    ragdoll_init_lying(_, [c.size]);
    ragdoll_init_part_hit(_, [c.size]);
    ragdoll_init_event(_, [c.size]);
    ragdoll_init_push(_, [c.size]);
    ragdoll_init_stats(_, [c.size]);
    ragdoll_init_viewer(_, [c.size]);
    ragdoll_init_flat_seed(_, [c.size]);
    ragdoll_init_get_up(_, [c.size]);
    ragdoll_check_version([c.pick(&[0, ragdoll_version(), u32::MAX])]);
    ragdoll_init_grip(_, [c.size]);
    ragdoll_init_muscles(_, [c.size]);
    ragdoll_init_reactions(_, [c.size]);
    ragdoll_init_footing(_, [c.size]);
    ragdoll_init_tone(_, [c.size]);
    ragdoll_init_water(_, [c.size]);
};

macro_rules! destroyers {
    ($($name:ident),+) => {
        &[$(Row {
            name: stringify!($name),
            is_for_all: false,
            call: |caller| {
                $name(caller.given_up());
                RAGDOLL_OK
            },
        }),+]
    };
}

const DESTROYERS: &[Row] = destroyers!(
    ragdoll_desc_destroy,
    ragdoll_geometry_destroy,
    ragdoll_rig_destroy,
    ragdoll_scenery_destroy,
    ragdoll_set_destroy,
    ragdoll_world_destroy
);

pub const OTHERS: &[&[Row]] =
    &[WHOLE_SET, BODIES, SETS, DESCS, SCENERY, CONVERSIONS, DEFAULTS, DESTROYERS];

/// Called by the host's callbacks, on the way to an argument, or only by a process that holds no memory.
pub const CALLED_ELSEWHERE: &[&str] = &[
    "ragdoll_changes_add",
    "ragdoll_job_run",
    "ragdoll_objects_add",
    "ragdoll_pieces_add_box",
    "ragdoll_pieces_add_capsule",
    "ragdoll_pieces_add_hull",
    "ragdoll_pieces_add_plane",
    "ragdoll_pieces_add_triangles",
    "ragdoll_set_allocator",
    "ragdoll_status_text",
    "ragdoll_version",
    "ragdoll_world_scenery",
];
