// Include this in one file, and it compiles only if your compiler lays out the structs as the library
// does, which `#pragma pack` can prevent. It checks 64-bit targets. Bindings can read offsets here.
//
// Generated with ragdoll.h.

#ifndef RAGDOLL_LAYOUT_H
#define RAGDOLL_LAYOUT_H

#include "ragdoll.h"

#if UINTPTR_MAX > 0xffffffffu

#define RAGDOLL_STRUCT(Type, size) typedef char Type##_has_its_size[sizeof(Type) == size ? 1 : -1]
#define RAGDOLL_FIELD(Type, field, offset, size) \
  typedef char Type##_##field##_is_in_place      \
      [offsetof(Type, field) == offset && sizeof(((Type *)0)->field) == size ? 1 : -1]

RAGDOLL_STRUCT(RagdollAllocator, 32);
RAGDOLL_FIELD(RagdollAllocator, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollAllocator, user, 8, 8);
RAGDOLL_FIELD(RagdollAllocator, allocate, 16, 8);
RAGDOLL_FIELD(RagdollAllocator, release, 24, 8);

RAGDOLL_STRUCT(RagdollAngleRange, 8);
RAGDOLL_FIELD(RagdollAngleRange, min, 0, 4);
RAGDOLL_FIELD(RagdollAngleRange, max, 4, 4);

RAGDOLL_STRUCT(RagdollBone, 56);
RAGDOLL_FIELD(RagdollBone, name, 0, 8);
RAGDOLL_FIELD(RagdollBone, parent, 8, 4);
RAGDOLL_FIELD(RagdollBone, rest, 12, 40);

RAGDOLL_STRUCT(RagdollBoneMapEntry, 16);
RAGDOLL_FIELD(RagdollBoneMapEntry, role, 0, 8);
RAGDOLL_FIELD(RagdollBoneMapEntry, bone, 8, 8);

RAGDOLL_STRUCT(RagdollBounds, 48);
RAGDOLL_FIELD(RagdollBounds, min, 0, 24);
RAGDOLL_FIELD(RagdollBounds, max, 24, 24);

RAGDOLL_STRUCT(RagdollCast, 56);
RAGDOLL_FIELD(RagdollCast, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollCast, groups, 4, 4);
RAGDOLL_FIELD(RagdollCast, origin, 8, 24);
RAGDOLL_FIELD(RagdollCast, direction, 32, 12);
RAGDOLL_FIELD(RagdollCast, distance, 44, 4);
RAGDOLL_FIELD(RagdollCast, radius, 48, 4);

RAGDOLL_STRUCT(RagdollChild, 48);
RAGDOLL_FIELD(RagdollChild, placement, 0, 40);
RAGDOLL_FIELD(RagdollChild, geometry, 40, 8);

RAGDOLL_STRUCT(RagdollDVec2, 16);
RAGDOLL_FIELD(RagdollDVec2, x, 0, 8);
RAGDOLL_FIELD(RagdollDVec2, y, 8, 8);

RAGDOLL_STRUCT(RagdollDVec3, 24);
RAGDOLL_FIELD(RagdollDVec3, x, 0, 8);
RAGDOLL_FIELD(RagdollDVec3, y, 8, 8);
RAGDOLL_FIELD(RagdollDVec3, z, 16, 8);

RAGDOLL_STRUCT(RagdollDangle, 1020);
RAGDOLL_FIELD(RagdollDangle, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollDangle, kind, 4, 4);
RAGDOLL_FIELD(RagdollDangle, rotation, 8, 16);
RAGDOLL_FIELD(RagdollDangle, swing_x, 24, 8);
RAGDOLL_FIELD(RagdollDangle, swing_z, 32, 8);
RAGDOLL_FIELD(RagdollDangle, twist, 40, 8);
RAGDOLL_FIELD(RagdollDangle, stiffness, 48, 4);
RAGDOLL_FIELD(RagdollDangle, bone_count, 52, 4);
RAGDOLL_FIELD(RagdollDangle, bones, 56, 192);
RAGDOLL_FIELD(RagdollDangle, point_count, 248, 4);
RAGDOLL_FIELD(RagdollDangle, points, 252, 576);
RAGDOLL_FIELD(RagdollDangle, point_bones, 828, 192);

RAGDOLL_STRUCT(RagdollDebugLine, 56);
RAGDOLL_FIELD(RagdollDebugLine, from, 0, 24);
RAGDOLL_FIELD(RagdollDebugLine, to, 24, 24);
RAGDOLL_FIELD(RagdollDebugLine, kind, 48, 4);

RAGDOLL_STRUCT(RagdollDescInfo, 120);
RAGDOLL_FIELD(RagdollDescInfo, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollDescInfo, part_count, 4, 4);
RAGDOLL_FIELD(RagdollDescInfo, joint_count, 8, 4);
RAGDOLL_FIELD(RagdollDescInfo, bone_count, 12, 4);
RAGDOLL_FIELD(RagdollDescInfo, role_count, 16, 4);
RAGDOLL_FIELD(RagdollDescInfo, warning_count, 20, 4);
RAGDOLL_FIELD(RagdollDescInfo, kind, 24, 4);
RAGDOLL_FIELD(RagdollDescInfo, mass, 28, 4);
RAGDOLL_FIELD(RagdollDescInfo, friction, 32, 4);
RAGDOLL_FIELD(RagdollDescInfo, restitution, 36, 4);
RAGDOLL_FIELD(RagdollDescInfo, placement, 40, 40);
RAGDOLL_FIELD(RagdollDescInfo, space, 80, 24);
RAGDOLL_FIELD(RagdollDescInfo, self_collision, 104, 1);
RAGDOLL_FIELD(RagdollDescInfo, flat, 105, 1);
RAGDOLL_FIELD(RagdollDescInfo, reserved, 106, 6);
RAGDOLL_FIELD(RagdollDescInfo, dangle_count, 112, 4);

RAGDOLL_STRUCT(RagdollError, 512);
RAGDOLL_FIELD(RagdollError, status, 0, 4);
RAGDOLL_FIELD(RagdollError, message, 4, 508);

RAGDOLL_STRUCT(RagdollEvent, 80);
RAGDOLL_FIELD(RagdollEvent, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollEvent, kind, 4, 4);
RAGDOLL_FIELD(RagdollEvent, body, 8, 8);
RAGDOLL_FIELD(RagdollEvent, point, 16, 24);
RAGDOLL_FIELD(RagdollEvent, user_id, 40, 8);
RAGDOLL_FIELD(RagdollEvent, normal, 48, 12);
RAGDOLL_FIELD(RagdollEvent, speed, 60, 4);
RAGDOLL_FIELD(RagdollEvent, part, 64, 4);
RAGDOLL_FIELD(RagdollEvent, grip, 68, 4);
RAGDOLL_FIELD(RagdollEvent, other, 72, 8);

RAGDOLL_STRUCT(RagdollFit, 112);
RAGDOLL_FIELD(RagdollFit, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollFit, bones, 8, 8);
RAGDOLL_FIELD(RagdollFit, bone_count, 16, 8);
RAGDOLL_FIELD(RagdollFit, skin, 24, 8);
RAGDOLL_FIELD(RagdollFit, skin_count, 32, 8);
RAGDOLL_FIELD(RagdollFit, mass, 40, 4);
RAGDOLL_FIELD(RagdollFit, scale, 44, 4);
RAGDOLL_FIELD(RagdollFit, space, 48, 8);
RAGDOLL_FIELD(RagdollFit, bone_map, 56, 8);
RAGDOLL_FIELD(RagdollFit, bone_map_count, 64, 8);
RAGDOLL_FIELD(RagdollFit, kind, 72, 4);
RAGDOLL_FIELD(RagdollFit, accessories, 80, 8);
RAGDOLL_FIELD(RagdollFit, accessory_count, 88, 8);
RAGDOLL_FIELD(RagdollFit, left_alone, 96, 8);
RAGDOLL_FIELD(RagdollFit, left_alone_count, 104, 8);

RAGDOLL_STRUCT(RagdollFlatBone, 64);
RAGDOLL_FIELD(RagdollFlatBone, name, 0, 8);
RAGDOLL_FIELD(RagdollFlatBone, parent, 8, 4);
RAGDOLL_FIELD(RagdollFlatBone, rest, 16, 24);
RAGDOLL_FIELD(RagdollFlatBone, length, 40, 4);
RAGDOLL_FIELD(RagdollFlatBone, thickness, 44, 4);
RAGDOLL_FIELD(RagdollFlatBone, limited, 48, 1);
RAGDOLL_FIELD(RagdollFlatBone, limits, 52, 8);

RAGDOLL_STRUCT(RagdollFlatPose, 24);
RAGDOLL_FIELD(RagdollFlatPose, position, 0, 16);
RAGDOLL_FIELD(RagdollFlatPose, angle, 16, 4);

RAGDOLL_STRUCT(RagdollFlatSeed, 48);
RAGDOLL_FIELD(RagdollFlatSeed, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollFlatSeed, poses, 8, 8);
RAGDOLL_FIELD(RagdollFlatSeed, velocities, 16, 8);
RAGDOLL_FIELD(RagdollFlatSeed, count, 24, 8);
RAGDOLL_FIELD(RagdollFlatSeed, velocity, 32, 8);
RAGDOLL_FIELD(RagdollFlatSeed, mirrored, 40, 1);

RAGDOLL_STRUCT(RagdollFlatSpace, 16);
RAGDOLL_FIELD(RagdollFlatSpace, pixels_per_metre, 0, 8);
RAGDOLL_FIELD(RagdollFlatSpace, y_down, 8, 1);

RAGDOLL_STRUCT(RagdollFlatVelocity, 12);
RAGDOLL_FIELD(RagdollFlatVelocity, velocity, 0, 8);
RAGDOLL_FIELD(RagdollFlatVelocity, spin, 8, 4);

RAGDOLL_STRUCT(RagdollFooting, 24);
RAGDOLL_FIELD(RagdollFooting, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollFooting, stance, 4, 4);
RAGDOLL_FIELD(RagdollFooting, steps, 8, 4);
RAGDOLL_FIELD(RagdollFooting, help, 12, 12);

RAGDOLL_STRUCT(RagdollGetUp, 64);
RAGDOLL_FIELD(RagdollGetUp, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollGetUp, face_up, 4, 1);
RAGDOLL_FIELD(RagdollGetUp, position, 8, 24);
RAGDOLL_FIELD(RagdollGetUp, rotation, 32, 16);
RAGDOLL_FIELD(RagdollGetUp, heading, 48, 12);

RAGDOLL_STRUCT(RagdollGrip, 96);
RAGDOLL_FIELD(RagdollGrip, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollGrip, part, 4, 4);
RAGDOLL_FIELD(RagdollGrip, point, 8, 12);
RAGDOLL_FIELD(RagdollGrip, break_force, 20, 4);
RAGDOLL_FIELD(RagdollGrip, anchor, 24, 24);
RAGDOLL_FIELD(RagdollGrip, object, 48, 8);
RAGDOLL_FIELD(RagdollGrip, other, 56, 8);
RAGDOLL_FIELD(RagdollGrip, other_part, 64, 4);
RAGDOLL_FIELD(RagdollGrip, reserved, 68, 4);
RAGDOLL_FIELD(RagdollGrip, holds_rotation, 72, 1);
RAGDOLL_FIELD(RagdollGrip, rotation, 76, 16);

RAGDOLL_STRUCT(RagdollHit, 64);
RAGDOLL_FIELD(RagdollHit, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollHit, found, 4, 1);
RAGDOLL_FIELD(RagdollHit, distance, 8, 4);
RAGDOLL_FIELD(RagdollHit, normal, 12, 12);
RAGDOLL_FIELD(RagdollHit, friction, 24, 4);
RAGDOLL_FIELD(RagdollHit, restitution, 28, 4);
RAGDOLL_FIELD(RagdollHit, groups, 32, 4);
RAGDOLL_FIELD(RagdollHit, user_id, 40, 8);
RAGDOLL_FIELD(RagdollHit, report_pushes, 48, 1);
RAGDOLL_FIELD(RagdollHit, object, 56, 8);

RAGDOLL_STRUCT(RagdollHost, 88);
RAGDOLL_FIELD(RagdollHost, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollHost, user, 8, 8);
RAGDOLL_FIELD(RagdollHost, cast, 16, 8);
RAGDOLL_FIELD(RagdollHost, ground, 24, 8);
RAGDOLL_FIELD(RagdollHost, gather, 32, 8);
RAGDOLL_FIELD(RagdollHost, motion, 40, 8);
RAGDOLL_FIELD(RagdollHost, changes, 48, 8);
RAGDOLL_FIELD(RagdollHost, revision, 56, 8);
RAGDOLL_FIELD(RagdollHost, objects, 64, 8);
RAGDOLL_FIELD(RagdollHost, space, 72, 8);
RAGDOLL_FIELD(RagdollHost, mass, 80, 8);

RAGDOLL_STRUCT(RagdollId, 8);
RAGDOLL_FIELD(RagdollId, bits, 0, 8);

RAGDOLL_STRUCT(RagdollJoint, 104);
RAGDOLL_FIELD(RagdollJoint, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollJoint, name, 8, 8);
RAGDOLL_FIELD(RagdollJoint, parent, 16, 4);
RAGDOLL_FIELD(RagdollJoint, child, 20, 4);
RAGDOLL_FIELD(RagdollJoint, kind, 24, 4);
RAGDOLL_FIELD(RagdollJoint, swing_x, 28, 8);
RAGDOLL_FIELD(RagdollJoint, swing_z, 36, 8);
RAGDOLL_FIELD(RagdollJoint, twist, 44, 8);
RAGDOLL_FIELD(RagdollJoint, bend, 52, 8);
RAGDOLL_FIELD(RagdollJoint, limited, 60, 1);
RAGDOLL_FIELD(RagdollJoint, has_neutral, 61, 1);
RAGDOLL_FIELD(RagdollJoint, has_friction_torque, 62, 1);
RAGDOLL_FIELD(RagdollJoint, neutral, 64, 16);
RAGDOLL_FIELD(RagdollJoint, friction_torque, 80, 4);
RAGDOLL_FIELD(RagdollJoint, reserved, 84, 4);
RAGDOLL_FIELD(RagdollJoint, has_damping, 88, 1);
RAGDOLL_FIELD(RagdollJoint, has_end_damping, 89, 1);
RAGDOLL_FIELD(RagdollJoint, has_hamstring_limit, 90, 1);
RAGDOLL_FIELD(RagdollJoint, damping, 92, 4);
RAGDOLL_FIELD(RagdollJoint, end_damping, 96, 4);
RAGDOLL_FIELD(RagdollJoint, hamstring_limit, 100, 4);

RAGDOLL_STRUCT(RagdollLying, 64);
RAGDOLL_FIELD(RagdollLying, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollLying, face_up, 4, 1);
RAGDOLL_FIELD(RagdollLying, has_ground, 5, 1);
RAGDOLL_FIELD(RagdollLying, rotation, 8, 16);
RAGDOLL_FIELD(RagdollLying, normal, 24, 12);
RAGDOLL_FIELD(RagdollLying, ground, 40, 24);

RAGDOLL_STRUCT(RagdollMass, 84);
RAGDOLL_FIELD(RagdollMass, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollMass, mass, 4, 4);
RAGDOLL_FIELD(RagdollMass, centre, 8, 12);
RAGDOLL_FIELD(RagdollMass, inertia, 20, 12);
RAGDOLL_FIELD(RagdollMass, axes, 32, 16);
RAGDOLL_FIELD(RagdollMass, mount, 48, 4);
RAGDOLL_FIELD(RagdollMass, point, 52, 12);
RAGDOLL_FIELD(RagdollMass, axis, 64, 12);
RAGDOLL_FIELD(RagdollMass, play, 76, 8);

RAGDOLL_STRUCT(RagdollMotion, 72);
RAGDOLL_FIELD(RagdollMotion, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollMotion, found, 4, 1);
RAGDOLL_FIELD(RagdollMotion, position, 8, 24);
RAGDOLL_FIELD(RagdollMotion, rotation, 32, 16);
RAGDOLL_FIELD(RagdollMotion, velocity, 48, 12);
RAGDOLL_FIELD(RagdollMotion, spin, 60, 12);

RAGDOLL_STRUCT(RagdollMuscles, 20);
RAGDOLL_FIELD(RagdollMuscles, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollMuscles, brace, 4, 1);
RAGDOLL_FIELD(RagdollMuscles, root_force, 8, 4);
RAGDOLL_FIELD(RagdollMuscles, recovery, 12, 4);
RAGDOLL_FIELD(RagdollMuscles, knockdown_speed, 16, 4);

RAGDOLL_STRUCT(RagdollNearby, 48);
RAGDOLL_FIELD(RagdollNearby, centre, 0, 24);
RAGDOLL_FIELD(RagdollNearby, half_size, 24, 12);
RAGDOLL_FIELD(RagdollNearby, groups, 36, 4);
RAGDOLL_FIELD(RagdollNearby, times, 40, 8);

RAGDOLL_STRUCT(RagdollObjectId, 8);
RAGDOLL_FIELD(RagdollObjectId, bits, 0, 8);

RAGDOLL_STRUCT(RagdollOptions, 48);
RAGDOLL_FIELD(RagdollOptions, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollOptions, self_collision, 4, 1);
RAGDOLL_FIELD(RagdollOptions, stopped_by, 8, 4);
RAGDOLL_FIELD(RagdollOptions, pile, 12, 4);
RAGDOLL_FIELD(RagdollOptions, priority, 16, 4);
RAGDOLL_FIELD(RagdollOptions, quality, 20, 4);
RAGDOLL_FIELD(RagdollOptions, density, 24, 4);
RAGDOLL_FIELD(RagdollOptions, gravity_scale, 28, 4);
RAGDOLL_FIELD(RagdollOptions, has_drag, 32, 1);
RAGDOLL_FIELD(RagdollOptions, drag, 36, 4);
RAGDOLL_FIELD(RagdollOptions, user_id, 40, 8);

RAGDOLL_STRUCT(RagdollPart, 632);
RAGDOLL_FIELD(RagdollPart, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollPart, name, 8, 8);
RAGDOLL_FIELD(RagdollPart, mass, 16, 4);
RAGDOLL_FIELD(RagdollPart, position, 20, 12);
RAGDOLL_FIELD(RagdollPart, rotation, 32, 16);
RAGDOLL_FIELD(RagdollPart, shape_count, 48, 4);
RAGDOLL_FIELD(RagdollPart, shapes, 52, 576);

RAGDOLL_STRUCT(RagdollPartHit, 56);
RAGDOLL_FIELD(RagdollPartHit, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollPartHit, part, 4, 4);
RAGDOLL_FIELD(RagdollPartHit, body, 8, 8);
RAGDOLL_FIELD(RagdollPartHit, point, 16, 24);
RAGDOLL_FIELD(RagdollPartHit, normal, 40, 12);
RAGDOLL_FIELD(RagdollPartHit, distance, 52, 4);

RAGDOLL_STRUCT(RagdollPlacement, 40);
RAGDOLL_FIELD(RagdollPlacement, position, 0, 24);
RAGDOLL_FIELD(RagdollPlacement, rotation, 24, 16);

RAGDOLL_STRUCT(RagdollPush, 88);
RAGDOLL_FIELD(RagdollPush, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollPush, body, 8, 8);
RAGDOLL_FIELD(RagdollPush, object, 16, 8);
RAGDOLL_FIELD(RagdollPush, user_id, 24, 8);
RAGDOLL_FIELD(RagdollPush, point, 32, 24);
RAGDOLL_FIELD(RagdollPush, impulse, 56, 12);
RAGDOLL_FIELD(RagdollPush, angular_impulse, 68, 12);
RAGDOLL_FIELD(RagdollPush, is_resting, 80, 1);

RAGDOLL_STRUCT(RagdollQuat, 16);
RAGDOLL_FIELD(RagdollQuat, x, 0, 4);
RAGDOLL_FIELD(RagdollQuat, y, 4, 4);
RAGDOLL_FIELD(RagdollQuat, z, 8, 4);
RAGDOLL_FIELD(RagdollQuat, w, 12, 4);

RAGDOLL_STRUCT(RagdollReactions, 40);
RAGDOLL_FIELD(RagdollReactions, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollReactions, balance, 4, 1);
RAGDOLL_FIELD(RagdollReactions, clutch, 8, 4);
RAGDOLL_FIELD(RagdollReactions, buckle, 12, 4);
RAGDOLL_FIELD(RagdollReactions, flail, 16, 4);
RAGDOLL_FIELD(RagdollReactions, catch_wall, 20, 4);
RAGDOLL_FIELD(RagdollReactions, writhe, 24, 4);
RAGDOLL_FIELD(RagdollReactions, help, 28, 4);
RAGDOLL_FIELD(RagdollReactions, rise_after, 32, 4);
RAGDOLL_FIELD(RagdollReactions, seed, 36, 4);

RAGDOLL_STRUCT(RagdollReceipt, 8);
RAGDOLL_FIELD(RagdollReceipt, due, 0, 1);
RAGDOLL_FIELD(RagdollReceipt, number, 4, 4);

RAGDOLL_STRUCT(RagdollRide, 20);
RAGDOLL_FIELD(RagdollRide, kind, 0, 4);
RAGDOLL_FIELD(RagdollRide, target, 4, 4);
RAGDOLL_FIELD(RagdollRide, toward, 8, 4);
RAGDOLL_FIELD(RagdollRide, bend, 12, 4);
RAGDOLL_FIELD(RagdollRide, twist, 16, 4);

RAGDOLL_STRUCT(RagdollRole, 16);
RAGDOLL_FIELD(RagdollRole, name, 0, 8);
RAGDOLL_FIELD(RagdollRole, bone, 8, 4);

RAGDOLL_STRUCT(RagdollSeed, 160);
RAGDOLL_FIELD(RagdollSeed, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollSeed, bones, 8, 8);
RAGDOLL_FIELD(RagdollSeed, bone_count, 16, 8);
RAGDOLL_FIELD(RagdollSeed, parts, 24, 8);
RAGDOLL_FIELD(RagdollSeed, part_count, 32, 8);
RAGDOLL_FIELD(RagdollSeed, position, 40, 24);
RAGDOLL_FIELD(RagdollSeed, rotation, 64, 16);
RAGDOLL_FIELD(RagdollSeed, velocity, 80, 12);
RAGDOLL_FIELD(RagdollSeed, spin, 92, 12);
RAGDOLL_FIELD(RagdollSeed, standing, 104, 1);
RAGDOLL_FIELD(RagdollSeed, previous_bones, 112, 8);
RAGDOLL_FIELD(RagdollSeed, previous_bone_count, 120, 8);
RAGDOLL_FIELD(RagdollSeed, previous_position, 128, 8);
RAGDOLL_FIELD(RagdollSeed, previous_rotation, 136, 8);
RAGDOLL_FIELD(RagdollSeed, previous_seconds, 144, 8);
RAGDOLL_FIELD(RagdollSeed, scale, 152, 4);

RAGDOLL_STRUCT(RagdollSender, 96);
RAGDOLL_FIELD(RagdollSender, limb_bytes, 0, 1);
RAGDOLL_FIELD(RagdollSender, memory, 8, 88);

RAGDOLL_STRUCT(RagdollSettings, 60);
RAGDOLL_FIELD(RagdollSettings, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollSettings, gravity, 4, 12);
RAGDOLL_FIELD(RagdollSettings, drag, 16, 4);
RAGDOLL_FIELD(RagdollSettings, settle, 20, 1);
RAGDOLL_FIELD(RagdollSettings, max_steps, 24, 4);
RAGDOLL_FIELD(RagdollSettings, simd, 28, 4);
RAGDOLL_FIELD(RagdollSettings, max_active, 32, 4);
RAGDOLL_FIELD(RagdollSettings, max_events, 36, 4);
RAGDOLL_FIELD(RagdollSettings, impact_speed, 40, 4);
RAGDOLL_FIELD(RagdollSettings, follow_limit, 44, 4);
RAGDOLL_FIELD(RagdollSettings, server_side, 48, 1);
RAGDOLL_FIELD(RagdollSettings, threads, 52, 4);
RAGDOLL_FIELD(RagdollSettings, quality_distance, 56, 4);

RAGDOLL_STRUCT(RagdollShape, 72);
RAGDOLL_FIELD(RagdollShape, kind, 0, 4);
RAGDOLL_FIELD(RagdollShape, from, 4, 12);
RAGDOLL_FIELD(RagdollShape, to, 16, 12);
RAGDOLL_FIELD(RagdollShape, radius, 28, 4);
RAGDOLL_FIELD(RagdollShape, size, 32, 12);
RAGDOLL_FIELD(RagdollShape, position, 44, 12);
RAGDOLL_FIELD(RagdollShape, rotation, 56, 16);

RAGDOLL_STRUCT(RagdollSkinVertex, 44);
RAGDOLL_FIELD(RagdollSkinVertex, position, 0, 12);
RAGDOLL_FIELD(RagdollSkinVertex, bones, 12, 16);
RAGDOLL_FIELD(RagdollSkinVertex, weights, 28, 16);

RAGDOLL_STRUCT(RagdollSpace, 24);
RAGDOLL_FIELD(RagdollSpace, up, 0, 12);
RAGDOLL_FIELD(RagdollSpace, left_handed, 12, 1);
RAGDOLL_FIELD(RagdollSpace, metres_per_unit, 16, 8);

RAGDOLL_STRUCT(RagdollStats, 40);
RAGDOLL_FIELD(RagdollStats, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollStats, active, 4, 4);
RAGDOLL_FIELD(RagdollStats, settled, 8, 4);
RAGDOLL_FIELD(RagdollStats, solved, 12, 4);
RAGDOLL_FIELD(RagdollStats, events, 16, 4);
RAGDOLL_FIELD(RagdollStats, events_lost, 20, 4);
RAGDOLL_FIELD(RagdollStats, pushes, 24, 4);
RAGDOLL_FIELD(RagdollStats, pushes_lost, 28, 4);
RAGDOLL_FIELD(RagdollStats, bad_answers, 32, 4);
RAGDOLL_FIELD(RagdollStats, forced, 36, 4);

RAGDOLL_STRUCT(RagdollSurface, 40);
RAGDOLL_FIELD(RagdollSurface, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollSurface, friction, 4, 4);
RAGDOLL_FIELD(RagdollSurface, restitution, 8, 4);
RAGDOLL_FIELD(RagdollSurface, groups, 12, 4);
RAGDOLL_FIELD(RagdollSurface, user_id, 16, 8);
RAGDOLL_FIELD(RagdollSurface, report_pushes, 24, 1);
RAGDOLL_FIELD(RagdollSurface, object, 32, 8);

RAGDOLL_STRUCT(RagdollTone, 16);
RAGDOLL_FIELD(RagdollTone, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollTone, strength, 4, 4);
RAGDOLL_FIELD(RagdollTone, animated, 8, 4);
RAGDOLL_FIELD(RagdollTone, max_torque, 12, 4);

RAGDOLL_STRUCT(RagdollTransform, 40);
RAGDOLL_FIELD(RagdollTransform, translation, 0, 12);
RAGDOLL_FIELD(RagdollTransform, rotation, 12, 16);
RAGDOLL_FIELD(RagdollTransform, scale, 28, 12);

RAGDOLL_STRUCT(RagdollVec2, 8);
RAGDOLL_FIELD(RagdollVec2, x, 0, 4);
RAGDOLL_FIELD(RagdollVec2, y, 4, 4);

RAGDOLL_STRUCT(RagdollVec3, 12);
RAGDOLL_FIELD(RagdollVec3, x, 0, 4);
RAGDOLL_FIELD(RagdollVec3, y, 4, 4);
RAGDOLL_FIELD(RagdollVec3, z, 8, 4);

RAGDOLL_STRUCT(RagdollViewer, 48);
RAGDOLL_FIELD(RagdollViewer, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollViewer, position, 8, 24);
RAGDOLL_FIELD(RagdollViewer, direction, 32, 12);
RAGDOLL_FIELD(RagdollViewer, half_angle, 44, 4);

RAGDOLL_STRUCT(RagdollWater, 80);
RAGDOLL_FIELD(RagdollWater, struct_size, 0, 4);
RAGDOLL_FIELD(RagdollWater, current, 4, 12);
RAGDOLL_FIELD(RagdollWater, bounds, 16, 48);
RAGDOLL_FIELD(RagdollWater, density, 64, 4);
RAGDOLL_FIELD(RagdollWater, drag, 68, 4);
RAGDOLL_FIELD(RagdollWater, user_id, 72, 8);

#undef RAGDOLL_STRUCT
#undef RAGDOLL_FIELD

#endif

#endif  // RAGDOLL_LAYOUT_H
