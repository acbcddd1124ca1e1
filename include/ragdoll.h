// Ragdoll makes game characters fall. docs/c.md is the guide. Licence: MIT OR Apache-2.0.
//
// Generated from ragdoll-ffi, by RAGDOLL_WRITE_HEADER=1 cargo test --workspace --test c the_header
//
// - Units are metres, kilograms, seconds and radians, with Y up and a right hand. A model faces +Z.
//   A RagdollSpace lets a set, a character, a world or a host keep another convention. Every call on
//   a set that was made in a space takes and gives that, in place of metres. Any pointer to a
//   RagdollSpace or a RagdollFlatSpace may be NULL, for the library's own.
// - A call that returns RagdollStatus takes a RagdollError last, which may be NULL. If the call
//   fails, it fills that in and changes nothing else.
// - No other pointer may be NULL, unless its comment says so or its count is zero. Each must point
//   to as many live values as its count gives. Text is UTF-8 and ends with a zero. No pointer is
//   kept after the call, but for those in a RagdollHost and a RagdollAllocator.
// - A struct that leads with struct_size must start from its ragdoll_default_...(), even when a
//   call is to fill it in. In an array for a call to fill in, only the first element must.
//   Those functions are at the end of this file.
// - Objects may be destroyed in any order, and destroying NULL does nothing.
// - Any number of threads may use an object through const pointers, or one thread may change it.
// - A call works in any floating-point mode, and leaves the mode as it was. One that does not fit
//   a character takes under 32 KiB of stack.

#ifndef RAGDOLL_H
#define RAGDOLL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most points, and the most bones, in one dangle.
#define RAGDOLL_MAX_DANGLE_POINTS 48

// The most viewers of one set.
#define RAGDOLL_MAX_VIEWERS 256

// The most grips on one ragdoll.
#define RAGDOLL_MAX_GRIPS 4

// The largest update of any rig, in bytes.
#define RAGDOLL_MAX_UPDATE_BYTES 384

// The size of an error message's buffer, in bytes, including the terminating zero.
#define RAGDOLL_MESSAGE_SIZE 508

// The null index, as for the parent of a root.
#define RAGDOLL_NONE UINT32_MAX

// The most parts in one rig.
#define RAGDOLL_MAX_PARTS 64

// The most shapes on one part.
#define RAGDOLL_MAX_SHAPES 8

// The most bones in one skeleton.
#define RAGDOLL_MAX_BONES 4096

// The length of the fixed inner step, in seconds.
#define RAGDOLL_STEP (1.0 / 60.0)

// The collision group that ragdolls collide with by default.
#define RAGDOLL_GROUP_SCENERY 1

// A collision group for living characters' capsules. Ragdolls pass through it by default.
#define RAGDOLL_GROUP_CHARACTERS 2

// The version of this header: major * 1000000 + minor * 1000 + patch.
#define RAGDOLL_VERSION 2000

// The most boxes of water in one set.
#define RAGDOLL_MAX_WATERS 32

// Collects the changes that a host's `changes` reports. It is valid only during that call.
typedef struct RagdollChanges RagdollChanges;

// Parts, and the joints that connect them into one tree. A desc's values are validated together,
// by `ragdoll_rig_create`. Strings read from a desc are valid until it is destroyed.
typedef struct RagdollDesc RagdollDesc;

// A validated, immutable shape, which any number of worlds can share. Lengths are in metres, or in
// the unit of the world that it is added to.
typedef struct RagdollGeometry RagdollGeometry;

// The work of one step. It is valid only until the `RagdollRunJobs` that received it returns.
typedef struct RagdollJob RagdollJob;

// Collects the objects that a host's `objects` lists. It is valid only during that call.
typedef struct RagdollObjects RagdollObjects;

// Collects the pieces that a host's `gather` adds. It is valid only during that call.
//
// Pieces are in metres, or the host's own space, relative to the box's `centre`. In every
// `ragdoll_pieces_add_...`, `surface` may be NULL for the default. The step validates the pieces'
// numbers, and reports bad ones as `RAGDOLL_EVENT_BAD_SCENERY`.
typedef struct RagdollPieces RagdollPieces;

// An immutable figure. Any number of ragdolls, sets and threads can share it.
typedef struct RagdollRig RagdollRig;

// What ragdolls fall against: a floor, 2D lines, your own callbacks, or a world through
// `ragdoll_world_scenery`.
typedef struct RagdollScenery RagdollScenery;

// Ragdolls that are stepped together.
typedef struct RagdollSet RagdollSet;

// A level: geometries, each with a placement and a surface.
typedef struct RagdollWorld RagdollWorld;

// `RAGDOLL_OK`, which is zero, or one of `RAGDOLL_ERROR_...`.
typedef int32_t RagdollStatus;

// Your own allocator. Its callbacks may run on any thread that calls the library, several at once.
typedef struct RagdollAllocator {
  // Set by `ragdoll_default_allocator()`.
  uint32_t struct_size;
  // Passed to both callbacks. It may be NULL.
  void *user;
  // Returns a block of `size` bytes, aligned to `alignment`. `size` is never zero, and
  // `alignment` is a power of two. Returning NULL aborts the process.
  void *(*allocate)(void *user, size_t size, size_t alignment);
  // Frees a `block`. `size` and `alignment` are those that it was allocated with.
  void (*release)(void *user, void *block, size_t size, size_t alignment);
} RagdollAllocator;

// Why a call failed. A call that succeeds leaves this struct unchanged.
typedef struct RagdollError {
  // What the call returned.
  RagdollStatus status;
  // A sentence that names the argument, field, part or bone at fault.
  char message[RAGDOLL_MESSAGE_SIZE];
} RagdollError;

// A handle to one ragdoll, valid in the set that made it until the ragdoll is destroyed. Every set
// issues the same handles in the same order, so a set cannot detect a handle from another.
typedef struct RagdollId {
  // Zero is the null handle.
  uint64_t bits;
} RagdollId;

// A position in world space.
typedef struct RagdollDVec3 {
  double x;
  double y;
  double z;
} RagdollDVec3;

// A rotation, as a unit quaternion. The identity is `{0, 0, 0, 1}`.
typedef struct RagdollQuat {
  float x;
  float y;
  float z;
  float w;
} RagdollQuat;

// What a bone's transform is relative to: one of `RAGDOLL_RELATIVE_TO_...`.
typedef uint32_t RagdollRelativeTo;

// A direction, a size, or a position relative to a nearby origin.
typedef struct RagdollVec3 {
  float x;
  float y;
  float z;
} RagdollVec3;

// A bone's pose: scaled, then rotated, then translated.
typedef struct RagdollTransform {
  // The position of the bone's origin, in the skeleton's units.
  struct RagdollVec3 translation;
  // The rotation about the bone's origin.
  struct RagdollQuat rotation;
  // The scale along the bone's own axes.
  struct RagdollVec3 scale;
} RagdollTransform;

// Where a character stands to get up, in metres or its rig's space.
typedef struct RagdollGetUp {
  // Set by `ragdoll_default_get_up()`.
  uint32_t struct_size;
  // Whether the ragdoll lies on its back, and so needs the face-up clip.
  bool face_up;
  // The entity's new position: on the ground, with the clip's pelvis over the ragdoll's.
  struct RagdollDVec3 position;
  // The entity's new rotation: upright, with the clip lying along the ragdoll.
  struct RagdollQuat rotation;
  // The horizontal unit direction that the character faces once it stands.
  struct RagdollVec3 heading;
} RagdollGetUp;

// What a ragdoll does with its own muscles. Each intensity is from 0, which is off, to 1. The
// default turns every reaction on, as `ragdoll_hit` does.
typedef struct RagdollReactions {
  // Set by `ragdoll_default_reactions()`.
  uint32_t struct_size;
  // Whether the ragdoll stays on its feet if it can, and braces if it cannot.
  bool balance;
  // The intensity with which a hand reaches for the place that was hit.
  float clutch;
  // The intensity with which a leg that was hit gives way.
  float buckle;
  // The intensity of waving the limbs and turning to face the ground in a high fall.
  float flail;
  // The intensity of putting the hands out when stumbling toward a wall.
  float catch_wall;
  // The intensity of writhing on the ground, which fades within six seconds; 0.5 by default.
  float writhe;
  // The fraction that the ragdoll may use of the helping force, an external force that aids its
  // balance. At 0 there is no such force.
  float help;
  // The time that the ragdoll stays down before it gets up, in seconds; 2 by default. If this is
  // negative, the ragdoll waits for `ragdoll_rise`.
  float rise_after;
  // A random seed that varies the motion. With 0, each ragdoll of a set gets a different seed.
  uint32_t seed;
} RagdollReactions;

// A ragdoll's state of balance: one of `RAGDOLL_STANCE_...`.
typedef uint32_t RagdollStance;

// How a ragdoll is keeping its balance.
typedef struct RagdollFooting {
  // Set by `ragdoll_default_footing()`.
  uint32_t struct_size;
  // The current state of balance.
  RagdollStance stance;
  // The footsteps that the ragdoll has taken to catch itself since it was last steady.
  uint32_t steps;
  // The external force that helped the ragdoll in the last simulation step, in newtons.
  struct RagdollVec3 help;
} RagdollFooting;

// How finely a ragdoll is solved: one of `RAGDOLL_QUALITY_...`.
typedef uint32_t RagdollQuality;

// The options of one ragdoll.
typedef struct RagdollOptions {
  // Set by `ragdoll_default_options()`.
  uint32_t struct_size;
  // Whether the ragdoll's parts collide with each other, neighbours aside; true by default.
  bool self_collision;
  // A bit mask of the scenery groups that it collides with; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t stopped_by;
  // A bit mask. Two ragdolls collide if their masks share a bit; 0 by default.
  uint32_t pile;
  // Decides which ragdolls are solved when there are more than `max_active`: higher priorities
  // first, then those nearer to a viewer. 0 by default.
  float priority;
  // The highest quality at which the ragdoll is solved; `RAGDOLL_QUALITY_HIGH` by default.
  RagdollQuality quality;
  // Density relative to fresh water, 0.01 to 100; 0.95 by default, which floats.
  float density;
  // Multiplies the set's gravity for this ragdoll, -100 to 100; 1 by default.
  float gravity_scale;
  // Whether `drag` applies in place of the set's; false by default.
  bool has_drag;
  // Air drag, in 1/s, 0 to 100.
  float drag;
  // Your own id for the ragdoll; 0 by default.
  uint64_t user_id;
} RagdollOptions;

// Kinds of debug line, as bits: `RAGDOLL_LINE_...`.
typedef uint32_t RagdollLineKind;

// A line for the game to draw.
typedef struct RagdollDebugLine {
  // One end, in the world, in metres.
  struct RagdollDVec3 from;
  // The other end, in metres.
  struct RagdollDVec3 to;
  // What the line shows, for choosing its colour.
  RagdollLineKind kind;
} RagdollDebugLine;

// A ray cast, or a sphere cast. The default is a ray that goes 1000 m straight down.
typedef struct RagdollCast {
  // Set by `ragdoll_default_cast()`.
  uint32_t struct_size;
  // A bit mask of the scenery groups that the cast can hit; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t groups;
  // The start of the cast, in metres.
  struct RagdollDVec3 origin;
  // The direction of the cast, of any length but zero.
  struct RagdollVec3 direction;
  // The length of the cast, in metres. It may be infinite.
  float distance;
  // The sphere's radius, in metres; zero for a ray.
  float radius;
} RagdollCast;

// How a dangle moves: one of `RAGDOLL_DANGLE_...`.
typedef uint32_t RagdollDangleKind;

// The angles that a joint can take about one axis, in radians, within 170 degrees either way.
typedef struct RagdollAngleRange {
  // The lower limit.
  float min;
  // The upper limit.
  float max;
} RagdollAngleRange;

// Bones that swing from a part and yield to scenery, but exert no force on the ragdoll. Every
// range is 90 degrees each way by default.
typedef struct RagdollDangle {
  // Set by `ragdoll_default_dangle()`.
  uint32_t struct_size;
  // How the dangle moves.
  RagdollDangleKind kind;
  // The frame that the ranges are measured in, at rest, in model space.
  struct RagdollQuat rotation;
  // The range of swing about the dangle's X axis.
  struct RagdollAngleRange swing_x;
  // The range of swing about the dangle's Z axis.
  struct RagdollAngleRange swing_z;
  // The range of twist about the dangle's Y axis.
  struct RagdollAngleRange twist;
  // The restoring torque per radian, as a multiple of gravity's torque on the dangle when it is
  // held level.
  float stiffness;
  // How many `bones` there are; 1 by default.
  uint32_t bone_count;
  // The bone that the dangle pivots about, and any others that rotate with it.
  uint32_t bones[RAGDOLL_MAX_DANGLE_POINTS];
  // How many `points` there are.
  uint32_t point_count;
  // The corners of the dangle's outline at rest, in model space, in metres.
  struct RagdollVec3 points[RAGDOLL_MAX_DANGLE_POINTS];
  // The bone that moves each of `points`.
  uint32_t point_bones[RAGDOLL_MAX_DANGLE_POINTS];
} RagdollDangle;

// What a desc was fitted as: one of `RAGDOLL_BODY_...`.
typedef uint32_t RagdollBodyKind;

// A host's convention for units and axes. Unreal is `{{0, 0, 1}, true, 0.01}`, and Unity is
// `{{0, 1, 0}, true, 1}`. A NULL pointer to a space means the library's convention: metres, Y up
// and right-handed.
typedef struct RagdollSpace {
  // The host's up direction: one of its axes, positive or negative.
  struct RagdollVec3 up;
  // Whether the host's axes are left-handed.
  bool left_handed;
  // The length of the host's unit, in metres, from 1e-6 to 1e6.
  double metres_per_unit;
} RagdollSpace;

// A summary of a desc.
typedef struct RagdollDescInfo {
  // Set by `ragdoll_default_desc_info()`.
  uint32_t struct_size;
  // The number of parts.
  uint32_t part_count;
  // The number of joints.
  uint32_t joint_count;
  // The number of bones; zero without a skeleton.
  uint32_t bone_count;
  // The number of bones that the fit recognised.
  uint32_t role_count;
  // The number of things that the fit had to guess or repair.
  uint32_t warning_count;
  // The kind of body that the desc was fitted as.
  RagdollBodyKind kind;
  // The total mass of the parts, in kilograms.
  float mass;
  // Friction coefficient.
  float friction;
  // The fraction of the closing speed that a bounce gives back.
  float restitution;
  // Takes the skeleton's own space to model space, in metres.
  struct RagdollTransform placement;
  // The convention in which the desc's ragdolls are seeded and read.
  struct RagdollSpace space;
  // Whether the parts can collide with each other.
  bool self_collision;
  // Whether the figure is held in the world's plane Z = 0.
  bool flat;
  // Padding; never read.
  uint8_t reserved[6];
  // The number of dangles in the skeleton.
  uint32_t dangle_count;
} RagdollDescInfo;

// One bone of a character's skeleton. Bones may be listed in any order.
typedef struct RagdollBone {
  // The bone's name, which may be empty or NULL.
  const char *name;
  // The parent bone's index, or `RAGDOLL_NONE`.
  uint32_t parent;
  // The rest pose, relative to the parent bone.
  struct RagdollTransform rest;
} RagdollBone;

// One vertex of a character's mesh.
typedef struct RagdollSkinVertex {
  // The position in the skeleton's rest pose, in the skeleton's space and units.
  struct RagdollVec3 position;
  // Indices into the bones. An index whose weight is zero is ignored.
  uint32_t bones[4];
  // The skin weight of each of `bones`. The weights need not sum to 1.
  float weights[4];
} RagdollSkinVertex;

// Assigns a role to a bone, overriding detection.
typedef struct RagdollBoneMapEntry {
  // The role, such as `forearm_l`.
  const char *role;
  // The bone's name, or `#N` for the bone with index N.
  const char *bone;
} RagdollBoneMapEntry;

// A character to make a desc for. It may stand along any axis and face any way.
typedef struct RagdollFit {
  // Set by `ragdoll_default_fit()`.
  uint32_t struct_size;
  // The character's skeleton. Poses are given and read in this order.
  const struct RagdollBone *bones;
  // How many `bones` there are.
  size_t bone_count;
  // Vertices to fit the shapes to, or NULL to size the shapes from the skeleton's proportions.
  const struct RagdollSkinVertex *skin;
  // How many vertices `skin` has.
  size_t skin_count;
  // The total mass in kilograms, or zero for the default for the kind of body.
  float mass;
  // The world's units per skeleton unit; 1 by default. It is 0.01 for a skeleton in centimetres
  // and a world in metres. Poses are still given in the skeleton's units.
  float scale;
  // The convention of `bones` and `skin`, or NULL for the library's. The rig's ragdolls are
  // seeded and read in this convention.
  const struct RagdollSpace *space;
  // Roles to override, or NULL. Other roles are still detected.
  const struct RagdollBoneMapEntry *bone_map;
  // How many entries `bone_map` has.
  size_t bone_map_count;
  // The kind of body to require. With `RAGDOLL_BODY_NONE`, the default, the kind is detected.
  RagdollBodyKind kind;
  // Vertices of worn or held items that are separate meshes, or NULL. Each vertex is weighted to
  // the bone that its item is attached to.
  const struct RagdollSkinVertex *accessories;
  // How many vertices `accessories` has.
  size_t accessory_count;
  // The names of bones that get no dangle, and whose descendants get none; or NULL.
  const char *const *left_alone;
  // How many names `left_alone` has.
  size_t left_alone_count;
} RagdollFit;

// A handle to an object in the scenery. A world issues these handles, and a `RagdollHost` may use
// any numbers.
typedef struct RagdollObjectId {
  // Zero is the null handle.
  uint64_t bits;
} RagdollObjectId;

// Where a cast hit a surface.
typedef struct RagdollHit {
  // Set by `ragdoll_default_hit()`.
  uint32_t struct_size;
  // Whether the cast hit anything. If not, the fields below are zero.
  bool found;
  // How far the cast went, in metres.
  float distance;
  // The surface's unit normal, toward the cast.
  struct RagdollVec3 normal;
  // The surface's friction coefficient.
  float friction;
  // The surface's restitution.
  float restitution;
  // The surface's collision groups.
  uint32_t groups;
  // Your own id for the surface.
  uint64_t user_id;
  // Whether the surface reports pushes.
  bool report_pushes;
  // The surface's object.
  struct RagdollObjectId object;
} RagdollHit;

// One of `RAGDOLL_JOINT_...`.
typedef uint32_t RagdollJointKind;

// Connects a child part, at its origin, to a parent part. Angles are right-handed, about the axes
// of the child's frame in the neutral pose. Every range is 45 degrees each way by default.
typedef struct RagdollJoint {
  // Set by `ragdoll_default_joint()`.
  uint32_t struct_size;
  // Unique within the desc, or empty, or NULL.
  const char *name;
  // Index into the desc's parts.
  uint32_t parent;
  // Index into the desc's parts.
  uint32_t child;
  // A ball by default.
  RagdollJointKind kind;
  // A ball joint's range about X: positive takes +Y toward +Z.
  struct RagdollAngleRange swing_x;
  // A ball joint's range about Z: positive takes +Y toward -X.
  struct RagdollAngleRange swing_z;
  // A ball joint's range about Y.
  struct RagdollAngleRange twist;
  // A hinge's range about X: positive takes +Y toward +Z.
  struct RagdollAngleRange bend;
  // Whether the ranges are enforced; true by default. A hinge without them is still a hinge.
  bool limited;
  // Whether `neutral` is given. If not, the angles are zero in the rest pose.
  bool has_neutral;
  // Whether `friction_torque` is given. If not, the torque is derived from the limb's weight.
  bool has_friction_torque;
  // The child's rotation in model space when every angle is zero and the parent is at rest.
  struct RagdollQuat neutral;
  // Torque that resists turning this joint, in N m. Without some, a ragdoll rocks for ever.
  float friction_torque;
  // Padding; never read.
  uint8_t reserved[4];
  // Whether `damping` is given. If not, the damping is derived from the limb.
  bool has_damping;
  // Whether `end_damping` is given. If not, the damping is derived from the limb.
  bool has_end_damping;
  // Whether `hamstring_limit` is given. If not, a biped's knee has 80 degrees, and other joints
  // none.
  bool has_hamstring_limit;
  // Viscous damping: the torque that resists each rad/s of the joint's rotation, in N m s.
  float damping;
  // Extra damping at the end of the joint's range, rising over the last fifth, in N m s.
  float end_damping;
  // For a knee: how far the thigh can lift forward while the knee is straight, in radians. A
  // higher lift bends the knee. Pi turns this coupling off.
  float hamstring_limit;
} RagdollJoint;

// One of `RAGDOLL_SHAPE_...`.
typedef uint32_t RagdollShapeKind;

// A solid in its part's frame, in metres. The fields of other kinds are ignored.
typedef struct RagdollShape {
  // A capsule by default.
  RagdollShapeKind kind;
  // One end of a capsule's segment.
  struct RagdollVec3 from;
  // The other end.
  struct RagdollVec3 to;
  // Half a capsule's thickness.
  float radius;
  // A box's full size along its own axes.
  struct RagdollVec3 size;
  // A box's centre.
  struct RagdollVec3 position;
  // A box's rotation about its centre.
  struct RagdollQuat rotation;
} RagdollShape;

// One rigid body of a figure. Its frame has its origin at the joint to its parent (for the root,
// at its middle), +Y toward its far end, and +X along the axis of its hinge if it has one.
typedef struct RagdollPart {
  // Set by `ragdoll_default_part()`.
  uint32_t struct_size;
  // Unique within the desc, and not empty.
  const char *name;
  // In kilograms; 1 by default.
  float mass;
  // The origin of the part's frame at rest, in model space, in metres.
  struct RagdollVec3 position;
  // The rotation of the part's frame at rest, in model space.
  struct RagdollQuat rotation;
  // How many of `shapes` are used; 1 by default.
  uint32_t shape_count;
  // The collision shapes, with the main shape first.
  struct RagdollShape shapes[RAGDOLL_MAX_SHAPES];
} RagdollPart;

// A ragdoll's initial pose, placement and velocity. The default is the rest pose, still, at the
// origin. If the set was made in a space, or the rig fitted with one, every field is in that
// space.
typedef struct RagdollSeed {
  // Set by `ragdoll_default_seed()`.
  uint32_t struct_size;
  // The local transform of every bone of the rig's skeleton, or NULL.
  const struct RagdollTransform *bones;
  // How many `bones` there are: as many as the rig has.
  size_t bone_count;
  // In place of `bones`: every part's matrix in model space, or NULL. Each is 16 floats,
  // column-major. Only the root's position is used, and every part's rotation.
  const float *parts;
  // How many matrices `parts` has: one for each part.
  size_t part_count;
  // Where the model's origin is in the world, in metres.
  struct RagdollDVec3 position;
  // The model's rotation about its origin.
  struct RagdollQuat rotation;
  // The root part's velocity, in world space, in m/s.
  struct RagdollVec3 velocity;
  // The ragdoll's angular velocity about the root part's origin, in world space, in rad/s.
  struct RagdollVec3 spin;
  // If true, `position` is the ground under the rest pose, and `rotation` turns a figure that
  // faces +Z, or -Y where Z is up, however its skeleton was modelled. False by default.
  bool standing;
  // The local pose `previous_seconds` earlier, or NULL. If given, each limb keeps its animated
  // velocity, and `velocity` and `spin` are added.
  const struct RagdollTransform *previous_bones;
  // How many `previous_bones` there are: as many as the rig has.
  size_t previous_bone_count;
  // `position` at the time of `previous_bones`, or NULL if it was the same.
  const struct RagdollDVec3 *previous_position;
  // `rotation` at the time of `previous_bones`, or NULL if it was the same.
  const struct RagdollQuat *previous_rotation;
  // The time since the pose in `previous_bones`, in seconds.
  double previous_seconds;
  // The scale of the character's entity; 1 by default. It multiplies the ragdoll's size, as does
  // a scale at the root of `bones`. The mass is unchanged.
  float scale;
} RagdollSeed;

// An instruction set for the solver: one of `RAGDOLL_SIMD_...`. All give bit-identical results.
typedef uint32_t RagdollSimd;

// The settings shared by every ragdoll in a set.
typedef struct RagdollSettings {
  // Set by `ragdoll_default_settings()`.
  uint32_t struct_size;
  // In m/s^2, at most 1000; (0, -9.81, 0) by default.
  struct RagdollVec3 gravity;
  // Air drag: the rate at which a ragdoll loses speed, in 1/s, 0 to 100.
  float drag;
  // Whether ragdolls at rest are frozen (put to sleep); true by default.
  bool settle;
  // The most inner steps that one call takes, 1 to 600; 8 by default. Any further time is
  // skipped, and ragdolls keep their place on the objects that carry them.
  uint32_t max_steps;
  // `RAGDOLL_SIMD_AUTO` by default.
  RagdollSimd simd;
  // The most ragdolls that are solved; the rest are put in a lying pose. `RAGDOLL_NONE`, the
  // default, is no cap.
  uint32_t max_active;
  // The capacity for one step's events, and likewise for its pushes; 1024 by default.
  uint32_t max_events;
  // The lowest closing speed that gives an impact event, in m/s; 1.5 by default.
  float impact_speed;
  // A ragdoll ends if it is farther than this from its follow target, in metres; 10 by default.
  float follow_limit;
  // Whether the server's ragdolls are authoritative; true by default. If false they are
  // cosmetic: a server writes no updates, and a client simulates its replicas onward from their
  // drawn poses.
  bool server_side;
  // The most jobs that `ragdoll_step_on` runs at once, 1 to 64; 1 by default.
  uint32_t threads;
  // Beyond this distance from every viewer, in metres, a ragdoll has at most medium quality, and
  // beyond twice the distance, low. Infinite by default.
  float quality_distance;
} RagdollSettings;

// The material, collision groups and identity of a piece of scenery.
typedef struct RagdollSurface {
  // Set by `ragdoll_default_surface()`.
  uint32_t struct_size;
  // Friction coefficient, 0.6 by default.
  float friction;
  // The fraction of the closing speed that a bounce gives back, 0 to 1; 0 by default.
  float restitution;
  // A bit mask of the surface's collision groups; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t groups;
  // Your own id for the surface.
  uint64_t user_id;
  // Whether `ragdoll_read_pushes` reports ragdolls' impulses on the surface; false by default.
  bool report_pushes;
  // The handle that is passed to a host's `motion` for this surface's object. A static object
  // needs none, and a world fills the handle in itself.
  struct RagdollObjectId object;
} RagdollSurface;

// An axis-aligned box around one ragdoll, in which to gather pieces.
typedef struct RagdollNearby {
  // The box's centre, in world space, in metres or the host's own space. Pieces are given
  // relative to this point.
  struct RagdollDVec3 centre;
  // The box's half extents, in the same units.
  struct RagdollVec3 half_size;
  // The groups that this ragdoll collides with. Pieces in none of them are skipped.
  uint32_t groups;
  // The start and end of the interval that the box is for, in seconds from now; negative is the
  // past. Add a moving piece where it is now, if its motion brings it into the box in that
  // interval.
  float times[2];
} RagdollNearby;

// Where an object is now, and how it moved over the last tick.
typedef struct RagdollMotion {
  // Set by `ragdoll_default_motion()`.
  uint32_t struct_size;
  // Whether the object exists.
  bool found;
  // The position of the object's origin, in world space, in metres.
  struct RagdollDVec3 position;
  // The object's rotation about its origin.
  struct RagdollQuat rotation;
  // The velocity of the object's origin, in m/s.
  struct RagdollVec3 velocity;
  // The object's angular velocity about its origin, in world space, in rad/s.
  struct RagdollVec3 spin;
} RagdollMotion;

// How a prop is free to move: one of `RAGDOLL_MOUNT_...`.
typedef uint32_t RagdollMount;

// The mass properties of a prop: an object that your game moves, and applies pushes to. Points and
// axes are in the prop's frame.
typedef struct RagdollMass {
  // Set by `ragdoll_default_mass()`.
  uint32_t struct_size;
  // In kilograms. With 0, the default, the object is immovable.
  float mass;
  // The centre of mass, in metres.
  struct RagdollVec3 centre;
  // The principal moments of inertia about `centre`, in kg m^2. `INFINITY` locks rotation about
  // that axis.
  struct RagdollVec3 inertia;
  // The rotation that takes X, Y and Z to the principal axes.
  struct RagdollQuat axes;
  // `RAGDOLL_MOUNT_FREE` by default.
  RagdollMount mount;
  // A point on a hinge's axis, in metres.
  struct RagdollVec3 point;
  // The axis of a hinge or a slider, of any length but zero.
  struct RagdollVec3 axis;
  // A hinge's or slider's remaining travel to its stops: backward, then forward along `axis`. In
  // radians or metres; `INFINITY` by default.
  float play[2];
} RagdollMass;

// Your own collision, as callbacks. Only `cast` is required. Every result describes the scenery
// now: at the end of the `dt` being stepped.
//
// The callbacks run on the calling thread, or in the jobs of `ragdoll_step_on`. They must return
// normally, with no exception or `longjmp`, and must not use the set that is being stepped.
typedef struct RagdollHost {
  // Set by `ragdoll_default_host()`.
  uint32_t struct_size;
  // Passed to every callback. It may be NULL.
  void *user;
  // Returns whether the cast, whose direction has unit length, hits a surface. If so, set the
  // first hit's `distance` and `normal` in `hit`, which arrives with the default surface. A cast
  // that starts touching a surface, and moves along it or away from it, does not hit it.
  bool (*cast)(void *user, const struct RagdollCast *cast, struct RagdollHit *hit);
  // As `cast`, for a ray that probes down for the ground. If NULL, `cast` is used.
  bool (*ground)(void *user, const struct RagdollCast *probe, struct RagdollHit *hit);
  // Calls `ragdoll_pieces_add_...` for every piece that may overlap the box `nearby`, always in
  // the same order, and returns true. If it is NULL or returns false, ragdolls find contacts
  // with rays, which costs many times more.
  bool (*gather)(void *user, const struct RagdollNearby *nearby, struct RagdollPieces *pieces);
  // Fills in the placement and velocity of the `object` of a surface or a hit. Returns false if
  // the object is gone. It may be NULL if nothing moves.
  bool (*motion)(void *user, struct RagdollObjectId object, struct RagdollMotion *motion);
  // Calls `ragdoll_changes_add` for every object that has changed after the revision `since`, or
  // in your last tick if `since` is NULL, and returns true. If the callback is NULL or returns
  // false, every settled ragdoll wakes whenever the revision changes.
  bool (*changes)(void *user, const uint64_t *since, struct RagdollChanges *changes);
  // Returns a number that changes whenever the scenery does, so that ragdolls can cache their
  // pieces. If NULL, they gather on every step.
  uint64_t (*revision)(void *user);
  // Calls `ragdoll_objects_add` for every object that may carry a ragdoll. Only networking needs
  // this: the server and its clients identify a carrier by its user id. It may be NULL.
  void (*objects)(void *user, struct RagdollObjects *objects);
  // The convention of the callbacks' arguments and results, or NULL for that of the calling set.
  // The space is copied.
  const struct RagdollSpace *space;
  // Fills in `mass`, which arrives with the defaults, for an object that ragdolls can push, and
  // returns true. The callback may be NULL if there is no such object.
  bool (*mass)(void *user, struct RagdollObjectId object, struct RagdollMass *mass);
} RagdollHost;

// How a ragdoll lies. The torso is its heaviest part, the pelvis is its root, and up is against
// gravity.
typedef struct RagdollLying {
  // Set by `ragdoll_default_lying()`.
  uint32_t struct_size;
  // Whether the chest faces up more than down.
  bool face_up;
  // Whether there is ground within 1000 m under the pelvis.
  bool has_ground;
  // The torso's rotation from its rest pose. It takes +Z to the direction that the chest faces,
  // and +Y toward the head.
  struct RagdollQuat rotation;
  // The ground's unit normal, or up if there is no ground.
  struct RagdollVec3 normal;
  // The point under the pelvis, in the world, in metres, or zero if there is no ground.
  struct RagdollDVec3 ground;
} RagdollLying;

// Where a query hit a ragdoll's part, in its drawn pose.
typedef struct RagdollPartHit {
  // Set by `ragdoll_default_part_hit()`.
  uint32_t struct_size;
  // Index into the desc's parts.
  uint32_t part;
  // The ragdoll that was hit. Its `bits` are zero if a cast missed.
  struct RagdollId body;
  // The point on the part's surface, in world space, in metres; or the query's origin or centre,
  // if that is inside the part.
  struct RagdollDVec3 point;
  // The unit normal out of the part.
  struct RagdollVec3 normal;
  // How far the cast went, or how far `point` is from the sphere's centre, in metres.
  float distance;
} RagdollPartHit;

// What happened: one of `RAGDOLL_EVENT_...`. Skip any kind that you do not know.
typedef uint32_t RagdollEventKind;

// Something that happened to a ragdoll, which may have been destroyed since.
typedef struct RagdollEvent {
  // Set by `ragdoll_default_event()`.
  uint32_t struct_size;
  // What happened.
  RagdollEventKind kind;
  // The ragdoll that the event is about.
  struct RagdollId body;
  // Where the ragdoll was hit or crushed, or else its root's position, in world space, in
  // metres.
  struct RagdollDVec3 point;
  // For an impact or a crush: your own id for the surface.
  uint64_t user_id;
  // For an impact or a crush: the surface's unit normal.
  struct RagdollVec3 normal;
  // For an impact or a crush: the closing speed, in m/s.
  float speed;
  // For an impact or a crush: an index into the desc's parts.
  uint32_t part;
  // The number of the grip that broke.
  uint32_t grip;
  // For an impact between ragdolls: the other ragdoll.
  struct RagdollId other;
} RagdollEvent;

// An impulse that a ragdoll applied to a prop, or to a surface that has `report_pushes`.
typedef struct RagdollPush {
  // Set by `ragdoll_default_push()`.
  uint32_t struct_size;
  // The ragdoll that pushed.
  struct RagdollId body;
  // The surface's object.
  struct RagdollObjectId object;
  // Your own id for the surface.
  uint64_t user_id;
  // Where the impulse acts, in world space, in metres.
  struct RagdollDVec3 point;
  // The impulse on the object at `point`, in N s.
  struct RagdollVec3 impulse;
  // The angular impulse on the object about `point`, in N m s.
  struct RagdollVec3 angular_impulse;
  // Whether the push is only a settled ragdoll's weight. Do not wake a sleeping prop for it.
  bool is_resting;
} RagdollPush;

// A set's statistics, as of the last `ragdoll_step`.
typedef struct RagdollStats {
  // Set by `ragdoll_default_stats()`.
  uint32_t struct_size;
  // Ragdolls that are active.
  uint32_t active;
  // Ragdolls that are settled.
  uint32_t settled;
  // Inner steps solved, summed over the ragdolls.
  uint32_t solved;
  // Events to be read.
  uint32_t events;
  // Events for which `max_events` left no room.
  uint32_t events_lost;
  // Pushes to be read.
  uint32_t pushes;
  // Pushes for which `max_events` left no room.
  uint32_t pushes_lost;
  // Results of scenery queries that could not be used.
  uint32_t bad_answers;
  // Ragdolls that were settled by force, since they were jammed. On open ground there are none.
  uint32_t forced;
} RagdollStats;

// A camera, or a player on a server. The default sees in every direction.
typedef struct RagdollViewer {
  // Set by `ragdoll_default_viewer()`.
  uint32_t struct_size;
  // In the world, in metres.
  struct RagdollDVec3 position;
  // The view direction.
  struct RagdollVec3 direction;
  // The angle from `direction` to the corners of the view, in radians. Pi sees in every
  // direction.
  float half_angle;
} RagdollViewer;

// A position in a 2D game, in pixels.
typedef struct RagdollDVec2 {
  double x;
  double y;
} RagdollDVec2;

// Where a 2D bone is.
typedef struct RagdollFlatPose {
  // The position of the bone's joint, in pixels.
  struct RagdollDVec2 position;
  // The direction from the bone's joint to its tip, in radians from +X toward +Y.
  float angle;
} RagdollFlatPose;

// A 2D velocity or impulse, measured in pixels.
typedef struct RagdollVec2 {
  float x;
  float y;
} RagdollVec2;

// How a 2D bone moves.
typedef struct RagdollFlatVelocity {
  // The velocity of the bone's joint, in pixels per second.
  struct RagdollVec2 velocity;
  // The bone's angular velocity, from +X toward +Y, in rad/s.
  float spin;
} RagdollFlatVelocity;

// How a 2D fall begins.
typedef struct RagdollFlatSeed {
  // Set by `ragdoll_default_flat_seed()`.
  uint32_t struct_size;
  // Every bone's pose in the world. Only the root's position is used, and every bone's angle.
  const struct RagdollFlatPose *poses;
  // The velocity that each bone had, or NULL.
  const struct RagdollFlatVelocity *velocities;
  // How many `poses` there are, and `velocities` if any: one for each bone.
  size_t count;
  // Added to every bone's velocity, in pixels per second.
  struct RagdollVec2 velocity;
  // Whether the character is flipped to face the other way, so that its joints bend the other
  // way too. An angle is still the direction from a bone's joint to its tip.
  bool mirrored;
} RagdollFlatSeed;

// Pins a point of a part to an anchor: in the world, on an object, or on another ragdoll.
typedef struct RagdollGrip {
  // Set by `ragdoll_default_grip()`.
  uint32_t struct_size;
  // The part that is held.
  uint32_t part;
  // The point that is held, in the part's frame, in metres.
  struct RagdollVec3 point;
  // The grip breaks when its force, averaged over 0.05 s, exceeds this, in newtons. With 0, the
  // default, it never breaks.
  float break_force;
  // The anchor point, in metres: in the frame of `object` or of `other_part` if either is used,
  // and otherwise in world space.
  struct RagdollDVec3 anchor;
  // The object that the grip is anchored to, or zero.
  struct RagdollObjectId object;
  // In place of `object`: the ragdoll that the grip is anchored to, or zero.
  struct RagdollId other;
  // The part of `other` that the grip is anchored to.
  uint32_t other_part;
  // Padding; never read.
  uint8_t reserved[4];
  // Whether the grip also holds the part at `rotation`, as a hand holds a weapon; false by
  // default.
  bool holds_rotation;
  // The part's rotation in the anchor's frame.
  struct RagdollQuat rotation;
} RagdollGrip;

// The settings shared by all the muscles of one ragdoll.
typedef struct RagdollMuscles {
  // Set by `ragdoll_default_muscles()`.
  uint32_t struct_size;
  // Whether the ragdoll puts its hands out and guards its head as it falls; false by default.
  bool brace;
  // The greatest force that pulls the root toward the target pose's root, in newtons; 0 by
  // default.
  float root_force;
  // The time that a flinch takes to pass, in seconds; 0.6 by default.
  float recovery;
  // The threshold for `RAGDOLL_EVENT_KNOCKED_DOWN`, in m/s: the total impulse of hits in quick
  // succession, divided by the ragdoll's mass. 1.5 by default.
  float knockdown_speed;
} RagdollMuscles;

// How closely a part follows the target pose. The default is limp.
typedef struct RagdollTone {
  // Set by `ragdoll_default_tone()`.
  uint32_t struct_size;
  // The strength of the muscle (joint motor) between the part and its parent, 0 to 1. For the
  // root, it is the fraction of `root_force` to use.
  float strength;
  // The weight of the target pose in the part's drawn pose, whatever the physics, 0 to 1. At 1
  // the part's joint matches the target exactly until it flinches, and the part passes through
  // scenery.
  float animated;
  // The muscle's greatest torque at full strength, in N m. If negative, as by default, it is
  // derived from the limb's weight.
  float max_torque;
} RagdollTone;

// An axis-aligned bounding box in world space.
typedef struct RagdollBounds {
  // The minimum corner, in metres.
  struct RagdollDVec3 min;
  // The maximum corner, in metres.
  struct RagdollDVec3 max;
} RagdollBounds;

// A box of water, whose top is its surface. The default is everywhere under Y = 0.
typedef struct RagdollWater {
  // Set by `ragdoll_default_water()`.
  uint32_t struct_size;
  // The water's velocity, in m/s.
  struct RagdollVec3 current;
  // The box, in world space, in metres. Every side but the top may be at infinity.
  struct RagdollBounds bounds;
  // Density relative to fresh water, 0 to 100; 1 by default.
  float density;
  // Drag, as a multiple of real water's, 0 to 100; 1 by default.
  float drag;
  // Your own id for the water, which a splash event reports.
  uint64_t user_id;
} RagdollWater;

// A bone, and its anatomical role.
typedef struct RagdollRole {
  // The role, such as `head` or `forearm_l`.
  const char *name;
  // Index into the bones.
  uint32_t bone;
} RagdollRole;

// One of `RAGDOLL_RIDE_...`.
typedef uint32_t RagdollRideKind;

// What moves a bone while the ragdoll falls. The fields of other kinds are ignored.
typedef struct RagdollRide {
  // How the bone is moved.
  RagdollRideKind kind;
  // The index of the part or bone that carries this bone.
  uint32_t target;
  // The index of the part across the joint.
  uint32_t toward;
  // The bone's fraction of the joint's bend, 0 to 1.
  float bend;
  // The bone's fraction of the joint's twist, 0 to 1.
  float twist;
} RagdollRide;

// How a 2D game's pixels map to the world's metres. Angles run from the game's +X toward its +Y. A
// NULL pointer to a flat space means metres with Y up.
typedef struct RagdollFlatSpace {
  // From 0.001 to a million.
  double pixels_per_metre;
  // Whether Y grows down the screen.
  bool y_down;
} RagdollFlatSpace;

// One bone of a 2D character at rest.
typedef struct RagdollFlatBone {
  // The name of the bone's part and joint. Unique, or empty, or NULL.
  const char *name;
  // The parent bone's index. Exactly one bone, the root, has `RAGDOLL_NONE`.
  uint32_t parent;
  // The rest pose, relative to the character's origin, not to the parent bone.
  struct RagdollFlatPose rest;
  // The distance from joint to tip, in pixels. With zero the bone is a disc about its joint.
  float length;
  // The bone's full width, in pixels.
  float thickness;
  // Whether `limits` applies. If not, the bone rotates freely.
  bool limited;
  // The bone's range of rotation relative to its parent, measured from the rest pose.
  struct RagdollAngleRange limits;
} RagdollFlatBone;

// A rotation about a geometry's own origin, followed by a translation.
typedef struct RagdollPlacement {
  // The position of the geometry's origin, in metres or the world's own space.
  struct RagdollDVec3 position;
  // The rotation about the geometry's origin.
  struct RagdollQuat rotation;
} RagdollPlacement;

// One geometry in a compound.
typedef struct RagdollChild {
  // The child's placement in the compound's space.
  struct RagdollPlacement placement;
  // Any geometry but a plane.
  const struct RagdollGeometry *geometry;
} RagdollChild;

// Your job system. It calls `ragdoll_job_run(job)` `count` times, in parallel if it can, and
// returns when every call has returned. No call waits for another to start, so the calls may also
// be made one after the other, or fewer may be made.
typedef void (*RagdollRunJobs)(void *user, uint32_t count, const struct RagdollJob *job);

// What one client has been told about one ragdoll. The server keeps a sender for each such pair. A
// sender starts as all zeros, may be copied, and needs no freeing.
typedef struct RagdollSender {
  // The bytes to spend on a moving ragdoll's limbs; an update takes 20 more. It may change at
  // any time. With zero it is chosen from the rig's joints, and is 8 for a humanoid.
  uint8_t limb_bytes;
  // Private to the library.
  uint64_t memory[11];
} RagdollSender;

// A client's acknowledgement of an update.
typedef struct RagdollReceipt {
  // Whether to send `number` back. True for an update of a ragdoll at rest, which the server
  // repeats until it is acknowledged.
  bool due;
  // The value for the server to pass to `ragdoll_acknowledge`.
  uint32_t number;
} RagdollReceipt;

// Returns whether a query may hit this part of this ragdoll. The filter may read the set, and must
// return normally.
typedef bool (*RagdollFilter)(void *user, struct RagdollId body, uint32_t part);

// A ragdoll's simulation state: one of `RAGDOLL_STATE_...`.
typedef uint32_t RagdollState;

// Which way to convert: one of `RAGDOLL_WAY_...`.
typedef uint32_t RagdollWay;

// The bone's parent.
#define RAGDOLL_RELATIVE_TO_PARENT 0

// The character's entity. Any shear from non-uniform scales above the bone is lost.
#define RAGDOLL_RELATIVE_TO_ENTITY 1

// Not trying to stand: the ragdoll has no reactions, or lies where it fell.
#define RAGDOLL_STANCE_DOWN 0

// Steady on its feet.
#define RAGDOLL_STANCE_STANDING 1

// On its feet, but not yet recovered from a blow or a stumble.
#define RAGDOLL_STANCE_STAGGERING 2

// Off balance, and bracing for the fall.
#define RAGDOLL_STANCE_FALLING 3

// Getting up.
#define RAGDOLL_STANCE_RISING 4

// The default.
#define RAGDOLL_QUALITY_HIGH 0

// For the middle distance: 60% of the substeps.
#define RAGDOLL_QUALITY_MEDIUM 1

// For the far distance: 40% of the substeps, and no self-collision.
#define RAGDOLL_QUALITY_LOW 2

// The wireframe of a part's shape.
#define RAGDOLL_LINE_SHAPE 1

// A limited joint's range, with a longer needle where the joint is now.
#define RAGDOLL_LINE_LIMIT 2

// A line from a contact point along its normal. A greater load gives a longer line.
#define RAGDOLL_LINE_CONTACT 4

// Every kind.
#define RAGDOLL_LINE_ALL 7

// The desc was not fitted to a skeleton. In a `RagdollFit`, any kind is accepted.
#define RAGDOLL_BODY_NONE 0

// Two arms, two legs and a head.
#define RAGDOLL_BODY_HUMANOID 1

// Four legs under a level trunk, and a head.
#define RAGDOLL_BODY_QUADRUPED 2

// Any other tree of bones.
#define RAGDOLL_BODY_CREATURE 3

// A hand, a foot or a paw. It hangs, and its limb's muscles hold it up.
#define RAGDOLL_DANGLE_EXTREMITY 0

// Hair, cloth or an ear. It hangs, and also collides with the ragdoll's own parts.
#define RAGDOLL_DANGLE_HANGING 1

// A weapon or a hat. It keeps its pose until scenery turns it or pushes it aside, and can be
// dropped.
#define RAGDOLL_DANGLE_GEAR 2

// The child's Y axis stays inside an elliptical cone, given by `swing_x` and `swing_z`, and the
// child twists about that axis within `twist`. The cone is centred on the middle of the two swing
// ranges.
#define RAGDOLL_JOINT_BALL 0

// The child rotates only about its X axis, within `bend`.
#define RAGDOLL_JOINT_HINGE 1

// Every point within `radius` of the segment between `from` and `to`. A ball if they are the same.
#define RAGDOLL_SHAPE_CAPSULE 0

// A box, given by `size`, `position` and `rotation`.
#define RAGDOLL_SHAPE_BOX 1

// The bone keeps the local pose that it was seeded with, as a finger does.
#define RAGDOLL_RIDE_PARENT 0

// The bone is fixed to the part `target`. Every part needs one such bone.
#define RAGDOLL_RIDE_PART 1

// The bone's origin is fixed to the part `target`, and the bone takes some of the rotation of the
// part `toward`.
#define RAGDOLL_RIDE_BETWEEN 2

// The bone keeps its seeded pose relative to the bone `target`, which must ride a part.
#define RAGDOLL_RIDE_BONE 3

// A part hit scenery, or the `other` ragdoll, faster than `impact_speed`. The event is not
// repeated while the part rests there.
#define RAGDOLL_EVENT_IMPACT 0

// The ragdoll came to rest, or was put in a lying pose without being solved.
#define RAGDOLL_EVENT_SETTLED 1

// A settled ragdoll became active.
#define RAGDOLL_EVENT_WOKE 2

// A moving object squeezed the ragdoll against something.
#define RAGDOLL_EVENT_CRUSHED 3

// The ragdoll is no longer simulated.
#define RAGDOLL_EVENT_ENDED 4

// The ragdoll could not reach its follow target.
#define RAGDOLL_EVENT_MISSED 5

// A scenery query gave an unusable result, such as NaN or a zero normal.
#define RAGDOLL_EVENT_BAD_SCENERY 6

// A seed's previous pose was too far away to derive the root's velocity from.
#define RAGDOLL_EVENT_SEED_JUMPED 7

// A ragdoll with muscle tone was hit too hard, or forced too far from its target pose, and should
// fall.
#define RAGDOLL_EVENT_KNOCKED_DOWN 8

// The `grip` on `part` broke.
#define RAGDOLL_EVENT_GRIP_BROKE 9

// The ragdoll entered the water with this `user_id`, at `point` and `speed`.
#define RAGDOLL_EVENT_SPLASH 10

// The ragdoll was on its feet or getting up, and is now falling.
#define RAGDOLL_EVENT_LOST_BALANCE 11

// The ragdoll is steady again. `point` is on the ground under it, and `normal` is the direction
// that it faces.
#define RAGDOLL_EVENT_RECOVERED 12

// The ragdoll has got up. `point` and `normal` are as for `RAGDOLL_EVENT_RECOVERED`.
#define RAGDOLL_EVENT_STOOD 13

// The prop moves and rotates freely, as a crate does.
#define RAGDOLL_MOUNT_FREE 0

// The prop only rotates about `axis`, through `point`, as a door or a seesaw does.
#define RAGDOLL_MOUNT_HINGE 1

// The prop only slides along `axis`, as a platform on a spring does.
#define RAGDOLL_MOUNT_SLIDER 2

// The prop is a living character, which ragdolls do not slow down. It nudges a ragdoll aside, and
// steps over one that does not yield.
#define RAGDOLL_MOUNT_WALKER 3

// Created and not yet seeded. It reads as the rest pose at the origin.
#define RAGDOLL_STATE_UNSEEDED 0

// Being simulated.
#define RAGDOLL_STATE_ACTIVE 1

// At rest and frozen, until it is woken.
#define RAGDOLL_STATE_SETTLED 2

// No longer simulated, until it is seeded again. It reads as its last pose.
#define RAGDOLL_STATE_ENDED 3

// The widest that this processor has.
#define RAGDOLL_SIMD_AUTO 0

// One figure at a time, on any processor.
#define RAGDOLL_SIMD_SCALAR 1

// Four lanes, on x86.
#define RAGDOLL_SIMD_SSE2 2

// Eight lanes, on x86.
#define RAGDOLL_SIMD_AVX2 3

// Sixteen lanes, on x86 from Ice Lake and Zen 4.
#define RAGDOLL_SIMD_AVX512 4

// Four lanes, on 64-bit Arm.
#define RAGDOLL_SIMD_NEON 5

// Four lanes, on WebAssembly built with `simd128`.
#define RAGDOLL_SIMD_SIMD128 6

// From the host's convention to the library's.
#define RAGDOLL_WAY_IN 0

// From the library's convention to the host's.
#define RAGDOLL_WAY_OUT 1

// The call succeeded.
#define RAGDOLL_OK 0

// A pointer is NULL.
#define RAGDOLL_ERROR_NULL 1

// A value is not finite, is out of range, refers to nothing, or contradicts another.
#define RAGDOLL_ERROR_INVALID 2

// A handle is zero, or its ragdoll or object has been destroyed.
#define RAGDOLL_ERROR_STALE_HANDLE 3

// An output buffer has too few elements.
#define RAGDOLL_ERROR_SHORT_BUFFER 4

// A size is beyond one of the stated limits.
#define RAGDOLL_ERROR_TOO_LARGE 5

// This processor, or this version of the library, cannot do what was asked.
#define RAGDOLL_ERROR_UNSUPPORTED 6

// A bug in the library. Destroy the object that the call was changing.
#define RAGDOLL_ERROR_INTERNAL 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Routes all of the library's allocations to `allocator`, or to `malloc` if it is NULL. The struct
// is copied, and applies to the whole process. The call fails while any of the library's objects
// exists. No other thread may call the library meanwhile.
RagdollStatus ragdoll_set_allocator(const struct RagdollAllocator *allocator,
                                    struct RagdollError *error);

// Writes every bone's transform, in the skeleton's own units, for a character whose entity has
// this `position` and `rotation`, in metres or the rig's space. Bones above the pelvis stay with
// the entity. `capacity` must be at least the rig's number of bones.
RagdollStatus ragdoll_read_pose(const struct RagdollSet *set,
                                struct RagdollId body,
                                struct RagdollDVec3 position,
                                struct RagdollQuat rotation,
                                RagdollRelativeTo relative_to,
                                struct RagdollTransform *bones,
                                size_t capacity,
                                struct RagdollError *error);

// Finds where to put a character's entity so that a get-up clip matches how the ragdoll lies.
// `face_up` and `face_down` are the first local poses of the two clips, with `bone_count` bones
// each. Without clips, give the standing pose twice. Then move the entity, call
// `ragdoll_read_pose` once, and blend from that pose into the clip.
RagdollStatus ragdoll_plan_get_up(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollScenery *scenery,
                                  const struct RagdollTransform *face_up,
                                  const struct RagdollTransform *face_down,
                                  size_t bone_count,
                                  struct RagdollGetUp *get_up,
                                  struct RagdollError *error);

// Interpolates between two local poses: a `share` of 0 gives `from`, and 1 gives `to`. All three
// arrays have `count` bones, and `blended` may be one of the others. A bone that has the same
// length in both poses keeps that length.
RagdollStatus ragdoll_blend_poses(const struct RagdollTransform *from,
                                  const struct RagdollTransform *to,
                                  size_t count,
                                  float share,
                                  struct RagdollTransform *blended,
                                  struct RagdollError *error);

// Strikes a living character, as `ragdoll_apply_impulse` does; `point` may be NULL. The character
// sways, staggers or falls, depending on the blow, and gets up again. If it has no reactions yet,
// it is given the default ones.
RagdollStatus ragdoll_hit(struct RagdollSet *set,
                          struct RagdollId body,
                          uint32_t part,
                          struct RagdollVec3 impulse,
                          const struct RagdollDVec3 *point,
                          struct RagdollError *error);

// Sets a ragdoll's reactions, and wakes it. With NULL `reactions` it goes limp, as it does when it
// is seeded.
RagdollStatus ragdoll_set_reactions(struct RagdollSet *set,
                                    struct RagdollId body,
                                    const struct RagdollReactions *reactions,
                                    struct RagdollError *error);

// Reads a ragdoll's reactions.
RagdollStatus ragdoll_get_reactions(const struct RagdollSet *set,
                                    struct RagdollId body,
                                    struct RagdollReactions *reactions,
                                    struct RagdollError *error);

// Makes a ragdoll get up by itself, unless it is already up, and then keep its balance. It reports
// `RAGDOLL_EVENT_STOOD`, or `RAGDOLL_EVENT_LOST_BALANCE` if it is knocked down or gives up.
RagdollStatus ragdoll_rise(struct RagdollSet *set,
                           struct RagdollId body,
                           struct RagdollError *error);

// Reads a ragdoll's state of balance, and the force that helps it.
RagdollStatus ragdoll_get_footing(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollFooting *footing,
                                  struct RagdollError *error);

// Adds a ragdoll to a set. It does not move until it is seeded.
RagdollStatus ragdoll_create(struct RagdollSet *set,
                             const struct RagdollRig *rig,
                             struct RagdollId *body,
                             struct RagdollError *error);

// Gives a ragdoll another rig of the same figure, and wakes it. The ragdoll keeps its pose,
// velocities, size, tone and grips. The rig may differ in masses, materials, and joints' ranges,
// friction and damping.
RagdollStatus ragdoll_set_rig(struct RagdollSet *set,
                              struct RagdollId body,
                              const struct RagdollRig *rig,
                              struct RagdollError *error);

// Removes a ragdoll from its set. Its handle becomes stale.
RagdollStatus ragdoll_destroy(struct RagdollSet *set,
                              struct RagdollId body,
                              struct RagdollError *error);

// Applies an impulse to a part, and wakes the ragdoll. `impulse` is in N s, in world space.
// `point` is in world space, in metres, or NULL for the part's centre of mass.
RagdollStatus ragdoll_apply_impulse(struct RagdollSet *set,
                                    struct RagdollId body,
                                    uint32_t part,
                                    struct RagdollVec3 impulse,
                                    const struct RagdollDVec3 *point,
                                    struct RagdollError *error);

// Pins a part where it is, replacing the ragdoll's previous pin.
RagdollStatus ragdoll_pin(struct RagdollSet *set,
                          struct RagdollId body,
                          uint32_t part,
                          struct RagdollError *error);

// Releases the pinned part, if any.
RagdollStatus ragdoll_unpin(struct RagdollSet *set,
                            struct RagdollId body,
                            struct RagdollError *error);

// Makes a settled ragdoll active again.
RagdollStatus ragdoll_wake(struct RagdollSet *set,
                           struct RagdollId body,
                           struct RagdollError *error);

// Reads a ragdoll's options.
RagdollStatus ragdoll_get_options(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollOptions *options,
                                  struct RagdollError *error);

// Changes a ragdoll's options, and wakes it if any but `priority` and `user_id` differs.
RagdollStatus ragdoll_set_options(struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollOptions *options,
                                  struct RagdollError *error);

// Calls `draw` with `user` and each of a ragdoll's lines of the kinds in `show`. `draw` must
// return normally, and must not change the set. `user` may be NULL.
RagdollStatus ragdoll_debug_lines(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  RagdollLineKind show,
                                  void (*draw)(void *user, const struct RagdollDebugLine *line),
                                  void *user,
                                  struct RagdollError *error);

// `ragdoll_default_cast()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_cast(struct RagdollCast *def, size_t size, struct RagdollError *error);

// `ragdoll_default_dangle()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_dangle(struct RagdollDangle *def,
                                  size_t size,
                                  struct RagdollError *error);

// `ragdoll_default_desc_info()` for languages that cannot use this header. `size` is
// `sizeof *def`.
RagdollStatus ragdoll_init_desc_info(struct RagdollDescInfo *def,
                                     size_t size,
                                     struct RagdollError *error);

// `ragdoll_default_fit()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_fit(struct RagdollFit *def, size_t size, struct RagdollError *error);

// `ragdoll_default_hit()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_hit(struct RagdollHit *def, size_t size, struct RagdollError *error);

// `ragdoll_default_joint()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_joint(struct RagdollJoint *def, size_t size, struct RagdollError *error);

// `ragdoll_default_options()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_options(struct RagdollOptions *def,
                                   size_t size,
                                   struct RagdollError *error);

// `ragdoll_default_part()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_part(struct RagdollPart *def, size_t size, struct RagdollError *error);

// `ragdoll_default_seed()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_seed(struct RagdollSeed *def, size_t size, struct RagdollError *error);

// `ragdoll_default_settings()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_settings(struct RagdollSettings *def,
                                    size_t size,
                                    struct RagdollError *error);

// `ragdoll_default_surface()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_surface(struct RagdollSurface *def,
                                   size_t size,
                                   struct RagdollError *error);

// `ragdoll_default_host()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_host(struct RagdollHost *def, size_t size, struct RagdollError *error);

// `ragdoll_default_motion()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_motion(struct RagdollMotion *def,
                                  size_t size,
                                  struct RagdollError *error);

// `ragdoll_default_lying()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_lying(struct RagdollLying *def, size_t size, struct RagdollError *error);

// `ragdoll_default_part_hit()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_part_hit(struct RagdollPartHit *def,
                                    size_t size,
                                    struct RagdollError *error);

// `ragdoll_default_event()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_event(struct RagdollEvent *def, size_t size, struct RagdollError *error);

// `ragdoll_default_push()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_push(struct RagdollPush *def, size_t size, struct RagdollError *error);

// `ragdoll_default_stats()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_stats(struct RagdollStats *def, size_t size, struct RagdollError *error);

// `ragdoll_default_viewer()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_viewer(struct RagdollViewer *def,
                                  size_t size,
                                  struct RagdollError *error);

// `ragdoll_default_flat_seed()` for languages that cannot use this header. `size` is
// `sizeof *def`.
RagdollStatus ragdoll_init_flat_seed(struct RagdollFlatSeed *def,
                                     size_t size,
                                     struct RagdollError *error);

// `ragdoll_default_get_up()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_get_up(struct RagdollGetUp *def,
                                  size_t size,
                                  struct RagdollError *error);

// `ragdoll_default_grip()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_grip(struct RagdollGrip *def, size_t size, struct RagdollError *error);

// `ragdoll_default_muscles()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_muscles(struct RagdollMuscles *def,
                                   size_t size,
                                   struct RagdollError *error);

// `ragdoll_default_reactions()` for languages that cannot use this header. `size` is
// `sizeof *def`.
RagdollStatus ragdoll_init_reactions(struct RagdollReactions *def,
                                     size_t size,
                                     struct RagdollError *error);

// `ragdoll_default_footing()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_footing(struct RagdollFooting *def,
                                   size_t size,
                                   struct RagdollError *error);

// `ragdoll_default_tone()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_tone(struct RagdollTone *def, size_t size, struct RagdollError *error);

// `ragdoll_default_water()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_water(struct RagdollWater *def, size_t size, struct RagdollError *error);

// `ragdoll_default_allocator()` for languages that cannot use this header. `size` is
// `sizeof *def`.
RagdollStatus ragdoll_init_allocator(struct RagdollAllocator *def,
                                     size_t size,
                                     struct RagdollError *error);

// `ragdoll_default_mass()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_mass(struct RagdollMass *def, size_t size, struct RagdollError *error);

// Makes a desc with no parts, to be written by hand.
RagdollStatus ragdoll_desc_create(struct RagdollDesc **desc, struct RagdollError *error);

// Makes the built-in 70 kg humanoid, which has no skeleton. Its 11 parts are `pelvis`, `torso`,
// `head`, then `upper_arm`, `forearm`, `thigh` and `calf` with `_l`, then the same with `_r`.
RagdollStatus ragdoll_desc_create_humanoid(struct RagdollDesc **desc, struct RagdollError *error);

// Makes the built-in 500 kg quadruped, which has no skeleton. Its 13 parts are `pelvis`, `chest`,
// `neck`, `head`, then `upper_leg` and `lower_leg` with `_fl`, `_fr`, `_bl` and `_br`, then
// `tail`.
RagdollStatus ragdoll_desc_create_quadruped(struct RagdollDesc **desc, struct RagdollError *error);

// Makes a copy of another desc.
RagdollStatus ragdoll_desc_create_copy(const struct RagdollDesc *original,
                                       struct RagdollDesc **desc,
                                       struct RagdollError *error);

// Frees a desc. Rigs made from it keep working.
void ragdoll_desc_destroy(struct RagdollDesc *desc);

// Reads a desc's counts and totals.
RagdollStatus ragdoll_desc_get_info(const struct RagdollDesc *desc,
                                    struct RagdollDescInfo *info,
                                    struct RagdollError *error);

// Estimates a figure's `mass` from its size, in kilograms. A fitted humanoid gets the mass of a
// person of its height, and any other figure that of its volume of flesh.
RagdollStatus ragdoll_desc_get_mass_for_size(const struct RagdollDesc *desc,
                                             float *mass,
                                             struct RagdollError *error);

// Scales every part's mass so that they total `mass`, in kilograms.
RagdollStatus ragdoll_desc_set_mass(struct RagdollDesc *desc,
                                    float mass,
                                    struct RagdollError *error);

// Sets the figure's friction coefficient, and its restitution, 0 to 1. A contact uses the
// geometric mean of the figure's and the scenery's friction, and the larger restitution.
RagdollStatus ragdoll_desc_set_material(struct RagdollDesc *desc,
                                        float friction,
                                        float restitution,
                                        struct RagdollError *error);

// Multiplies every length by `factor`, about the model's origin. Masses are unchanged.
RagdollStatus ragdoll_desc_scale(struct RagdollDesc *desc,
                                 float factor,
                                 struct RagdollError *error);

// Sets whether a figure's parts can collide with each other. False overrides a ragdoll's options.
RagdollStatus ragdoll_desc_set_self_collision(struct RagdollDesc *desc,
                                              bool self_collision,
                                              struct RagdollError *error);

// Sets whether a figure is held in the world's plane Z = 0. Every joint must then be a hinge, and
// every part's X axis must lie along Z.
RagdollStatus ragdoll_desc_set_flat(struct RagdollDesc *desc,
                                    bool flat,
                                    struct RagdollError *error);

// Reads one of the skeleton's dangles.
RagdollStatus ragdoll_desc_get_dangle(const struct RagdollDesc *desc,
                                      uint32_t index,
                                      struct RagdollDangle *dangle,
                                      struct RagdollError *error);

// Adds a dangle after the skeleton's others.
RagdollStatus ragdoll_desc_add_dangle(struct RagdollDesc *desc,
                                      const struct RagdollDangle *dangle,
                                      struct RagdollError *error);

// Removes a dangle, so that its bones keep their seeded pose. Later dangles' indices fall by one.
RagdollStatus ragdoll_desc_remove_dangle(struct RagdollDesc *desc,
                                         uint32_t index,
                                         struct RagdollError *error);

// Detects a skeleton's kind of body, and fits a desc to it. A skeleton that is neither a humanoid
// nor a quadruped is a creature. If `fit` requires a kind, an error names the roles that no bone
// fits.
RagdollStatus ragdoll_desc_create_fitted(const struct RagdollFit *fit,
                                         struct RagdollDesc **desc,
                                         struct RagdollError *error);

// Reads one of the bones that the fit recognised.
RagdollStatus ragdoll_desc_get_role(const struct RagdollDesc *desc,
                                    uint32_t index,
                                    struct RagdollRole *role,
                                    struct RagdollError *error);

// The index of the bone that has the role with this name. It is an error if there is none.
RagdollStatus ragdoll_desc_find_role(const struct RagdollDesc *desc,
                                     const char *name,
                                     uint32_t *bone,
                                     struct RagdollError *error);

// Reads one of the things that the fit had to guess or repair, as a sentence for the user.
RagdollStatus ragdoll_desc_get_warning(const struct RagdollDesc *desc,
                                       uint32_t index,
                                       const char **warning,
                                       struct RagdollError *error);

// Adds a joint after the others. `index`, which may be NULL, gets its index.
RagdollStatus ragdoll_desc_add_joint(struct RagdollDesc *desc,
                                     const struct RagdollJoint *joint,
                                     uint32_t *index,
                                     struct RagdollError *error);

// Reads a joint. An unnamed joint has an empty name.
RagdollStatus ragdoll_desc_get_joint(const struct RagdollDesc *desc,
                                     uint32_t index,
                                     struct RagdollJoint *joint,
                                     struct RagdollError *error);

// Replaces a joint.
RagdollStatus ragdoll_desc_set_joint(struct RagdollDesc *desc,
                                     uint32_t index,
                                     const struct RagdollJoint *joint,
                                     struct RagdollError *error);

// The index of the joint with this name. It is an error if there is none.
RagdollStatus ragdoll_desc_find_joint(const struct RagdollDesc *desc,
                                      const char *name,
                                      uint32_t *index,
                                      struct RagdollError *error);

// Multiplies every cone, twist and hinge bend by `factor`, up to 170 degrees. A hinge's straight
// stop stays where it is, so a looser knee folds further and never backward.
RagdollStatus ragdoll_desc_scale_limits(struct RagdollDesc *desc,
                                        float factor,
                                        struct RagdollError *error);

// Makes a joint a ball that swings up to `swing` in every direction and twists up to `twist`
// either way, in radians.
RagdollStatus ragdoll_desc_set_cone(struct RagdollDesc *desc,
                                    uint32_t joint,
                                    float swing,
                                    float twist,
                                    struct RagdollError *error);

// Adds a part after the others. `index`, which may be NULL, gets its index.
RagdollStatus ragdoll_desc_add_part(struct RagdollDesc *desc,
                                    const struct RagdollPart *part,
                                    uint32_t *index,
                                    struct RagdollError *error);

// Reads a part.
RagdollStatus ragdoll_desc_get_part(const struct RagdollDesc *desc,
                                    uint32_t index,
                                    struct RagdollPart *part,
                                    struct RagdollError *error);

// Replaces a part.
RagdollStatus ragdoll_desc_set_part(struct RagdollDesc *desc,
                                    uint32_t index,
                                    const struct RagdollPart *part,
                                    struct RagdollError *error);

// The index of the part with this name. It is an error if there is none.
RagdollStatus ragdoll_desc_find_part(const struct RagdollDesc *desc,
                                     const char *name,
                                     uint32_t *index,
                                     struct RagdollError *error);

// Gives a desc a skeleton by hand, replacing any that it had. `bones` and `rides` both have
// `count` elements; a `count` of zero removes the skeleton. `placement` takes the skeleton's own
// space to model space, and may be NULL if they are the same. `space` is the convention in which
// the desc's ragdolls are seeded and read, or NULL for the library's; `placement` must allow for
// that convention.
RagdollStatus ragdoll_desc_set_skeleton(struct RagdollDesc *desc,
                                        const struct RagdollBone *bones,
                                        const struct RagdollRide *rides,
                                        size_t count,
                                        const struct RagdollTransform *placement,
                                        const struct RagdollSpace *space,
                                        struct RagdollError *error);

// Gives a desc a bone for each part, with that part's name and frame, in place of any skeleton
// that it had. A built-in figure can then be posed, animated and got up like any other character.
RagdollStatus ragdoll_desc_set_skeleton_from_parts(struct RagdollDesc *desc,
                                                   struct RagdollError *error);

// Reads a bone. An unnamed bone has an empty name.
RagdollStatus ragdoll_desc_get_bone(const struct RagdollDesc *desc,
                                    uint32_t index,
                                    struct RagdollBone *bone,
                                    struct RagdollError *error);

// The index of the first bone with exactly this name. It is an error if there is none.
RagdollStatus ragdoll_desc_find_bone(const struct RagdollDesc *desc,
                                     const char *name,
                                     uint32_t *index,
                                     struct RagdollError *error);

// Reads what moves a bone.
RagdollStatus ragdoll_desc_get_ride(const struct RagdollDesc *desc,
                                    uint32_t bone,
                                    struct RagdollRide *ride,
                                    struct RagdollError *error);

// Changes what moves a bone.
RagdollStatus ragdoll_desc_set_ride(struct RagdollDesc *desc,
                                    uint32_t bone,
                                    const struct RagdollRide *ride,
                                    struct RagdollError *error);

// Writes a desc as a zero-terminated rig file, and gives its `length` in bytes, without the zero.
// `capacity` must be at least `length + 1`. With a NULL `text` and a `capacity` of zero it only
// gives the length.
RagdollStatus ragdoll_desc_write_text(const struct RagdollDesc *desc,
                                      char *text,
                                      size_t capacity,
                                      size_t *length,
                                      struct RagdollError *error);

// Reads a rig file of `length` bytes, at most 4 MiB, which needs no terminating zero. An error
// names the line and the field.
RagdollStatus ragdoll_desc_create_from_text(const char *text,
                                            size_t length,
                                            struct RagdollDesc **desc,
                                            struct RagdollError *error);

// Writes the events of the last `ragdoll_step`, and of the calls that led up to it, and gives
// their `count`. A `capacity` of the set's `max_events` is always enough. With a NULL array and a
// `capacity` of zero it only gives the count.
RagdollStatus ragdoll_read_events(const struct RagdollSet *set,
                                  struct RagdollEvent *events,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Writes the pushes of the last `ragdoll_step`, and gives their `count`. A `capacity` of the set's
// `max_events` is always enough. With a NULL array and a `capacity` of zero it only gives the
// count.
RagdollStatus ragdoll_read_pushes(const struct RagdollSet *set,
                                  struct RagdollPush *pushes,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Reads a set's counts.
RagdollStatus ragdoll_get_stats(const struct RagdollSet *set,
                                struct RagdollStats *stats,
                                struct RagdollError *error);

// Converts a point in pixels to world space, in metres.
RagdollStatus ragdoll_flat_point_to_world(const struct RagdollFlatSpace *space,
                                          struct RagdollDVec2 point,
                                          struct RagdollDVec3 *converted,
                                          struct RagdollError *error);

// Converts a point in world space, in metres, to pixels.
RagdollStatus ragdoll_flat_point_from_world(const struct RagdollFlatSpace *space,
                                            struct RagdollDVec3 point,
                                            struct RagdollDVec2 *converted,
                                            struct RagdollError *error);

// Converts a velocity, gravity or impulse from pixels to metres.
RagdollStatus ragdoll_flat_vector_to_world(const struct RagdollFlatSpace *space,
                                           struct RagdollVec2 vector,
                                           struct RagdollVec3 *converted,
                                           struct RagdollError *error);

// Makes a flat figure with one part for each of `bones`, in their order, and 70 kg shared out by
// area. Its parts pass through each other.
RagdollStatus ragdoll_desc_create_from_flat_bones(const struct RagdollFlatBone *bones,
                                                  size_t count,
                                                  const struct RagdollFlatSpace *space,
                                                  struct RagdollDesc **desc,
                                                  struct RagdollError *error);

// `ragdoll_seed` for a flat rig.
RagdollStatus ragdoll_seed_flat(struct RagdollSet *set,
                                struct RagdollId body,
                                const struct RagdollFlatSeed *seed,
                                const struct RagdollFlatSpace *space,
                                struct RagdollError *error);

// Writes the world pose of every bone of a flat rig, for drawing its sprites. Positions are in
// pixels, and angles in radians from -pi to pi. `capacity` must be at least the rig's number of
// parts.
RagdollStatus ragdoll_read_flat(const struct RagdollSet *set,
                                struct RagdollId body,
                                const struct RagdollFlatSpace *space,
                                struct RagdollFlatPose *poses,
                                size_t capacity,
                                struct RagdollError *error);

// Makes an empty 2D level, for `ragdoll_scenery_add_line`.
RagdollStatus ragdoll_scenery_create_flat(struct RagdollScenery **scenery,
                                          struct RagdollError *error);

// Adds a static, two-sided polyline through `points`, in pixels. Repeat the first point to close
// it. `surface` may be NULL for the default. A level holds up to 65536 segments.
RagdollStatus ragdoll_scenery_add_line(struct RagdollScenery *scenery,
                                       const struct RagdollDVec2 *points,
                                       size_t count,
                                       const struct RagdollFlatSpace *space,
                                       const struct RagdollSurface *surface,
                                       struct RagdollError *error);

// Replaces the set's viewers with up to `RAGDOLL_MAX_VIEWERS`, from the next step on. When there
// are more ragdolls than `max_active`, those nearest to a viewer are solved. A ragdoll that no
// viewer sees is not solved. With no viewers, every ragdoll counts as seen.
RagdollStatus ragdoll_set_viewers(struct RagdollSet *set,
                                  const struct RagdollViewer *viewers,
                                  size_t count,
                                  struct RagdollError *error);

// Makes a ragdoll drift horizontally until its pelvis is over or under `target`: the position of
// the server's capsule at the end of the coming step, in metres. A NULL `target`, or seeding,
// stops the drift. The ragdoll ends if the target is beyond `follow_limit`.
RagdollStatus ragdoll_follow(struct RagdollSet *set,
                             struct RagdollId body,
                             const struct RagdollDVec3 *target,
                             struct RagdollError *error);

// Throws ragdolls away from `centre` as the next step begins, and wakes them. `speed` is in m/s at
// the centre, and falls linearly to zero at `radius`. `centre` and `radius` are in metres. A part
// that the step's scenery hides from the centre is sheltered.
RagdollStatus ragdoll_blast(struct RagdollSet *set,
                            struct RagdollDVec3 centre,
                            float radius,
                            float speed,
                            struct RagdollError *error);

// `ragdoll_blast`, applied at once, and with no shelter from scenery.
RagdollStatus ragdoll_blast_through_scenery(struct RagdollSet *set,
                                            struct RagdollDVec3 centre,
                                            float radius,
                                            float speed,
                                            struct RagdollError *error);

// Moves a ragdoll's root to `position`, in metres, at once, rotates the ragdoll and its velocities
// about the root by `turn`, and wakes it. Any follow target moves too.
RagdollStatus ragdoll_teleport(struct RagdollSet *set,
                               struct RagdollId body,
                               struct RagdollDVec3 position,
                               struct RagdollQuat turn,
                               struct RagdollError *error);

// Wakes the settled ragdolls that overlap `bounds`, in metres.
RagdollStatus ragdoll_wake_in(struct RagdollSet *set,
                              const struct RagdollBounds *bounds,
                              struct RagdollError *error);

// Subtracts `by`, in metres, from every position, including those of viewers and follow targets.
// Shift the scenery by the same amount before the next step.
RagdollStatus ragdoll_shift_origin(struct RagdollSet *set,
                                   struct RagdollDVec3 by,
                                   struct RagdollError *error);

// Stops simulating a ragdoll, until it is seeded again. It still reads as its last pose.
RagdollStatus ragdoll_end(struct RagdollSet *set,
                          struct RagdollId body,
                          struct RagdollError *error);

// Makes a solid half-space: everything behind the plane through the origin with this `normal`. For
// a floor, `normal` is up.
RagdollStatus ragdoll_geometry_create_plane(struct RagdollVec3 normal,
                                            struct RagdollGeometry **geometry,
                                            struct RagdollError *error);

// Makes a solid box of this full size in metres, centred on the origin.
RagdollStatus ragdoll_geometry_create_box(struct RagdollVec3 size,
                                          struct RagdollGeometry **geometry,
                                          struct RagdollError *error);

// Makes a solid ball of this `radius` in metres, centred on the origin.
RagdollStatus ragdoll_geometry_create_ball(float radius,
                                           struct RagdollGeometry **geometry,
                                           struct RagdollError *error);

// Makes a solid capsule: every point within `radius` of a segment, in metres.
RagdollStatus ragdoll_geometry_create_capsule(struct RagdollVec3 from,
                                              struct RagdollVec3 to,
                                              float radius,
                                              struct RagdollGeometry **geometry,
                                              struct RagdollError *error);

// Makes the convex hull of `points`, in metres. It is solid to ragdolls, and a two-sided surface
// to casts.
RagdollStatus ragdoll_geometry_create_convex_hull(const struct RagdollVec3 *points,
                                                  size_t point_count,
                                                  struct RagdollGeometry **geometry,
                                                  struct RagdollError *error);

// Makes a two-sided triangle mesh, in metres. `indices` holds three indices into `vertices` for
// each triangle. Triangles that have no area, or repeat another, are dropped.
RagdollStatus ragdoll_geometry_create_mesh(const struct RagdollVec3 *vertices,
                                           size_t vertex_count,
                                           const uint32_t *indices,
                                           size_t triangle_count,
                                           struct RagdollGeometry **geometry,
                                           struct RagdollError *error);

// Makes terrain, in metres, from at least 2 `columns` and 2 `rows`. `heights` has `columns * rows`
// elements, and `heights[row * columns + column]` is the y of the point at x = `column * cell_x`
// and z = `row * cell_z`.
RagdollStatus ragdoll_geometry_create_heightfield(const float *heights,
                                                  size_t columns,
                                                  size_t rows,
                                                  float cell_x,
                                                  float cell_z,
                                                  struct RagdollGeometry **geometry,
                                                  struct RagdollError *error);

// Makes one geometry out of several, which are shared and not copied.
RagdollStatus ragdoll_geometry_create_compound(const struct RagdollChild *children,
                                               size_t child_count,
                                               struct RagdollGeometry **geometry,
                                               struct RagdollError *error);

// Releases a geometry. Worlds and compounds that use it keep working.
void ragdoll_geometry_destroy(struct RagdollGeometry *geometry);

// Puts a grip on a ragdoll, or releases it if `grip` is NULL. You choose the grip's `number`,
// under `RAGDOLL_MAX_GRIPS`. Seeding, ending or teleporting a ragdoll releases its grips, and any
// grips that are anchored to it.
RagdollStatus ragdoll_set_grip(struct RagdollSet *set,
                               struct RagdollId body,
                               uint32_t number,
                               const struct RagdollGrip *grip,
                               struct RagdollError *error);

// Moves a grip's world-space anchor, to reach `point`, in metres, at the end of the coming step.
// Does nothing if the grip has broken.
RagdollStatus ragdoll_move_grip(struct RagdollSet *set,
                                struct RagdollId body,
                                uint32_t number,
                                struct RagdollDVec3 point,
                                struct RagdollError *error);

// Makes a grip hold its part at this `rotation`, in the anchor's frame, by the end of the coming
// step. It does nothing if the grip has broken.
RagdollStatus ragdoll_turn_grip(struct RagdollSet *set,
                                struct RagdollId body,
                                uint32_t number,
                                struct RagdollQuat rotation,
                                struct RagdollError *error);

// Gives the `force` with which a grip pulls, in newtons, or -1 if it has broken or there is none.
RagdollStatus ragdoll_get_grip_force(const struct RagdollSet *set,
                                     struct RagdollId body,
                                     uint32_t number,
                                     float *force,
                                     struct RagdollError *error);

// Makes scenery that uses your callbacks. They and `user` must stay valid until the scenery is
// destroyed.
RagdollStatus ragdoll_scenery_create_host(const struct RagdollHost *host,
                                          struct RagdollScenery **scenery,
                                          struct RagdollError *error);

// Reports an object that has moved, appeared, gone or been altered. `object` may be zero. `bounds`
// must enclose the object before and after the change, and if it is moving, where it will be in
// one `RAGDOLL_STEP`. The bounds may be infinite.
RagdollStatus ragdoll_changes_add(struct RagdollChanges *changes,
                                  struct RagdollObjectId object,
                                  const struct RagdollBounds *bounds,
                                  struct RagdollError *error);

// Lists an object, with the handle that `motion` takes and its surface's user id.
RagdollStatus ragdoll_objects_add(struct RagdollObjects *objects,
                                  struct RagdollObjectId object,
                                  uint64_t user_id,
                                  struct RagdollError *error);

// Steps ragdolls from the job's queue until it is empty. Any number of threads may call this at
// once.
void ragdoll_job_run(const struct RagdollJob *job);

// `ragdoll_step`, shared between as many jobs as the set's `threads` setting allows. Poses and
// events are bit-identical. `dt` is in seconds. `user` is passed to `run_jobs`. `user` and `steps`
// may be NULL. A `RagdollHost`'s callbacks are called from the jobs, several at once.
RagdollStatus ragdoll_step_on(struct RagdollSet *set,
                              RagdollRunJobs run_jobs,
                              void *user,
                              double dt,
                              const struct RagdollScenery *scenery,
                              uint32_t *steps,
                              struct RagdollError *error);

// Sets the target pose of a ragdoll's muscles, for the end of the coming step. Call this on every
// frame of an animation. The velocities and scale in `pose` are ignored.
RagdollStatus ragdoll_animate(struct RagdollSet *set,
                              struct RagdollId body,
                              const struct RagdollSeed *pose,
                              struct RagdollError *error);

// Fades some parts to `tone` over `fade` seconds. `part_mask` has a bit for each part, as
// `ragdoll_rig_get_branch` gives, and `UINT64_MAX` is all of them. Seeding makes every part limp.
RagdollStatus ragdoll_set_tone(struct RagdollSet *set,
                               struct RagdollId body,
                               uint64_t part_mask,
                               const struct RagdollTone *tone,
                               float fade,
                               struct RagdollError *error);

// Reads a part's current tone, which may be partway through a fade.
RagdollStatus ragdoll_get_tone(const struct RagdollSet *set,
                               struct RagdollId body,
                               uint32_t part,
                               struct RagdollTone *tone,
                               struct RagdollError *error);

// Changes a ragdoll's muscle settings. Seeding does not reset them.
RagdollStatus ragdoll_set_muscles(struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollMuscles *muscles,
                                  struct RagdollError *error);

// Reads a ragdoll's muscle settings.
RagdollStatus ragdoll_get_muscles(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollMuscles *muscles,
                                  struct RagdollError *error);

// Writes an update of a ragdoll for one client. Call this after a step, as often as you want to
// send, with the `scenery` of that step and the server's `time` in seconds.
//
// A `capacity` of `RAGDOLL_MAX_UPDATE_BYTES` is always enough. `length` gets zero if there is
// nothing to send: the ragdoll is unseeded or a replica, the client has acknowledged its pose at
// rest, or `server_side` is off.
RagdollStatus ragdoll_write_update(const struct RagdollSet *set,
                                   struct RagdollId body,
                                   struct RagdollSender *sender,
                                   double time,
                                   const struct RagdollScenery *scenery,
                                   uint8_t *bytes,
                                   size_t capacity,
                                   size_t *length,
                                   struct RagdollError *error);

// Gives a sender the `number` of a client's receipt. A receipt from an earlier time that the
// ragdoll was at rest is ignored.
RagdollStatus ragdoll_acknowledge(struct RagdollSender *sender,
                                  uint32_t number,
                                  struct RagdollError *error);

// Gives a ragdoll an update that was written for the same rig. Updates may come late, twice, out
// of order or not at all. `time` is the render time, in the server's seconds. `receipt` may be
// NULL.
//
// The call fails if the update is too short or too long, is of an unknown version or another rig,
// or is stamped over 20 s from `time`.
RagdollStatus ragdoll_receive_update(struct RagdollSet *set,
                                     struct RagdollId body,
                                     const uint8_t *bytes,
                                     size_t length,
                                     double time,
                                     struct RagdollReceipt *receipt,
                                     struct RagdollError *error);

// Poses every ragdoll that has had updates, as it was on the server at the render `time`, in
// seconds. Call this on each frame, after any step, with `scenery` as it is drawn for that same
// time.
//
// A ragdoll that was being simulated blends to the server's pose. Any other stays
// `RAGDOLL_STATE_UNSEEDED`, and should not be drawn, until its pose and its carrier are known.
RagdollStatus ragdoll_pose_replicas(struct RagdollSet *set,
                                    double time,
                                    const struct RagdollScenery *scenery,
                                    struct RagdollError *error);

// Whether a ragdoll is being posed from updates. Hits, pins, blasts and teleports do not affect
// such a replica.
RagdollStatus ragdoll_is_replica(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 bool *replica,
                                 struct RagdollError *error);

// Adds a solid half-space: everything behind a plane. `normal` has unit length and points out of
// the solid, and `offset` is the plane's distance from the box's centre along `normal`.
RagdollStatus ragdoll_pieces_add_plane(struct RagdollPieces *pieces,
                                       const struct RagdollSurface *surface,
                                       struct RagdollVec3 normal,
                                       float offset,
                                       struct RagdollError *error);

// Adds two-sided triangles, wound either way. `corners` has `3 * triangle_count` elements.
RagdollStatus ragdoll_pieces_add_triangles(struct RagdollPieces *pieces,
                                           const struct RagdollSurface *surface,
                                           const struct RagdollVec3 *corners,
                                           size_t triangle_count,
                                           struct RagdollError *error);

// Adds a solid convex hull, as all the triangles of its surface, wound either way. `corners` has
// `3 * triangle_count` elements.
RagdollStatus ragdoll_pieces_add_hull(struct RagdollPieces *pieces,
                                      const struct RagdollSurface *surface,
                                      const struct RagdollVec3 *corners,
                                      size_t triangle_count,
                                      struct RagdollError *error);

// Adds a solid box. `position` is its centre, and `size` its full size.
RagdollStatus ragdoll_pieces_add_box(struct RagdollPieces *pieces,
                                     const struct RagdollSurface *surface,
                                     struct RagdollVec3 position,
                                     struct RagdollQuat rotation,
                                     struct RagdollVec3 size,
                                     struct RagdollError *error);

// Adds a capsule: every point within `radius` of a segment. Equal ends give a ball.
RagdollStatus ragdoll_pieces_add_capsule(struct RagdollPieces *pieces,
                                         const struct RagdollSurface *surface,
                                         struct RagdollVec3 from,
                                         struct RagdollVec3 to,
                                         float radius,
                                         struct RagdollError *error);

// Finds the first part that a ray or sphere cast hits, among the drawn poses of all active and
// settled ragdolls. A cast that starts inside a part hits it at once. The cast's `groups` are
// ignored, and scenery does not block it.
RagdollStatus ragdoll_cast(const struct RagdollSet *set,
                           const struct RagdollCast *cast,
                           struct RagdollPartHit *hit,
                           struct RagdollError *error);

// `ragdoll_cast`, limited to the parts that `filter` accepts. `user` is passed to `filter`. Both
// may be NULL.
RagdollStatus ragdoll_cast_filtered(const struct RagdollSet *set,
                                    const struct RagdollCast *cast,
                                    RagdollFilter filter,
                                    void *user,
                                    struct RagdollPartHit *hit,
                                    struct RagdollError *error);

// Finds the ragdolls with a drawn part within `radius` of `centre`, in metres, and writes the
// nearest part of each to `hits`, nearest first, as far as `capacity` allows. `count` gets how
// many were written, and `total`, which may be NULL, how many were found. The call allocates only
// to write more than 128.
RagdollStatus ragdoll_overlap(const struct RagdollSet *set,
                              struct RagdollDVec3 centre,
                              float radius,
                              struct RagdollPartHit *hits,
                              size_t capacity,
                              size_t *count,
                              size_t *total,
                              struct RagdollError *error);

// `ragdoll_overlap`, limited to the parts that `filter` accepts. `user` is passed to `filter`.
// `filter`, `user` and `total` may be NULL.
RagdollStatus ragdoll_overlap_filtered(const struct RagdollSet *set,
                                       struct RagdollDVec3 centre,
                                       float radius,
                                       RagdollFilter filter,
                                       void *user,
                                       struct RagdollPartHit *hits,
                                       size_t capacity,
                                       size_t *count,
                                       size_t *total,
                                       struct RagdollError *error);

// Reads how a ragdoll lies, and the ground under it, for a get-up to start from.
RagdollStatus ragdoll_get_lying(const struct RagdollSet *set,
                                struct RagdollId body,
                                const struct RagdollScenery *scenery,
                                struct RagdollLying *lying,
                                struct RagdollError *error);

// Writes every part's world matrix, in the desc's order: 16 floats, column-major, with the
// position in elements 12 to 14. Positions are relative to `origin`, which may be NULL for the
// world's origin. Positions and `origin` are in metres, or in the space that the rig was fitted
// with.
//
// `matrices` has room for `capacity` matrices that start `stride` bytes apart, from 64 to 65536; a
// `stride` of 0 means 64. `capacity` must be at least the rig's number of parts.
RagdollStatus ragdoll_read_matrices(const struct RagdollSet *set,
                                    struct RagdollId body,
                                    const struct RagdollDVec3 *origin,
                                    float *matrices,
                                    size_t capacity,
                                    size_t stride,
                                    struct RagdollError *error);

// Writes every bone's world matrix, in the skeleton's order. The arguments are those of
// `ragdoll_read_matrices`, and `origin` may be NULL. `capacity` must be at least the rig's number
// of bones.
RagdollStatus ragdoll_read_bones(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 const struct RagdollDVec3 *origin,
                                 float *matrices,
                                 size_t capacity,
                                 size_t stride,
                                 struct RagdollError *error);

// Reads a ragdoll's simulation state.
RagdollStatus ragdoll_get_state(const struct RagdollSet *set,
                                struct RagdollId body,
                                RagdollState *state,
                                struct RagdollError *error);

// The root part's origin in the world, in metres.
RagdollStatus ragdoll_get_position(const struct RagdollSet *set,
                                   struct RagdollId body,
                                   struct RagdollDVec3 *position,
                                   struct RagdollError *error);

// The velocity of a ragdoll's centre of mass, in m/s. A settled ragdoll has the velocity of the
// object that carries it.
RagdollStatus ragdoll_get_velocity(const struct RagdollSet *set,
                                   struct RagdollId body,
                                   struct RagdollVec3 *velocity,
                                   struct RagdollError *error);

// The `velocity` of a part's centre of mass in m/s, and its `spin` in rad/s, both in world space.
// Either may be NULL.
RagdollStatus ragdoll_get_part_velocity(const struct RagdollSet *set,
                                        struct RagdollId body,
                                        uint32_t part,
                                        struct RagdollVec3 *velocity,
                                        struct RagdollVec3 *spin,
                                        struct RagdollError *error);

// A ragdoll's size as a multiple of its rig's, as set by its seed.
RagdollStatus ragdoll_get_scale(const struct RagdollSet *set,
                                struct RagdollId body,
                                float *scale,
                                struct RagdollError *error);

// The axis-aligned bounding box of a ragdoll's parts, in metres.
RagdollStatus ragdoll_get_bounds(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 struct RagdollBounds *bounds,
                                 struct RagdollError *error);

// The largest gap that the solver leaves at a joint, in metres. The drawn pose never shows it.
RagdollStatus ragdoll_get_length_error(const struct RagdollSet *set,
                                       struct RagdollId body,
                                       float *metres,
                                       struct RagdollError *error);

// Writes the handle of every ragdoll in a set, in no particular order, and gives their `count`.
// With NULL `bodies` and a `capacity` of zero it only gives the count. This call allocates.
RagdollStatus ragdoll_read_bodies(const struct RagdollSet *set,
                                  struct RagdollId *bodies,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Validates a desc, and makes a rig from it. An error names the part, joint or bone at fault.
RagdollStatus ragdoll_rig_create(const struct RagdollDesc *desc,
                                 struct RagdollRig **rig,
                                 struct RagdollError *error);

// Makes another reference to a ragdoll's rig, which you must destroy too.
RagdollStatus ragdoll_rig_create_from_body(const struct RagdollSet *set,
                                           struct RagdollId body,
                                           struct RagdollRig **rig,
                                           struct RagdollError *error);

// Makes the same figure at `factor` times the size and with the same mass.
RagdollStatus ragdoll_rig_create_scaled(const struct RagdollRig *original,
                                        float factor,
                                        struct RagdollRig **rig,
                                        struct RagdollError *error);

// Releases a rig. Ragdolls made from it keep working.
void ragdoll_rig_destroy(struct RagdollRig *rig);

// How many matrices `ragdoll_read_matrices` writes.
RagdollStatus ragdoll_rig_get_part_count(const struct RagdollRig *rig,
                                         size_t *count,
                                         struct RagdollError *error);

// How many matrices `ragdoll_read_bones` writes.
RagdollStatus ragdoll_rig_get_bone_count(const struct RagdollRig *rig,
                                         size_t *count,
                                         struct RagdollError *error);

// The index of a part's parent, or `RAGDOLL_NONE` for the root.
RagdollStatus ragdoll_rig_get_parent(const struct RagdollRig *rig,
                                     uint32_t part,
                                     uint32_t *parent,
                                     struct RagdollError *error);

// A part's centre of mass in its own frame, in metres.
RagdollStatus ragdoll_rig_get_centre_of_mass(const struct RagdollRig *rig,
                                             uint32_t part,
                                             struct RagdollVec3 *centre,
                                             struct RagdollError *error);

// Makes a copy of the desc that a rig was made from.
RagdollStatus ragdoll_desc_create_from_rig(const struct RagdollRig *rig,
                                           struct RagdollDesc **desc,
                                           struct RagdollError *error);

// Gives a bit mask of a part and all its descendants: bit N is part N.
RagdollStatus ragdoll_rig_get_branch(const struct RagdollRig *rig,
                                     uint32_t part,
                                     uint64_t *part_mask,
                                     struct RagdollError *error);

// The index of the part with this name. It is an error if there is none.
RagdollStatus ragdoll_rig_find_part(const struct RagdollRig *rig,
                                    const char *name,
                                    uint32_t *part,
                                    struct RagdollError *error);

// The part that moves a bone, to turn a hit on a bone's hitbox into an impulse.
RagdollStatus ragdoll_rig_get_part_of_bone(const struct RagdollRig *rig,
                                           uint32_t bone,
                                           uint32_t *part,
                                           struct RagdollError *error);

// Writes the whole state of a set, except its rigs, `simd` and `threads`, and gives its `length`
// in bytes. With NULL `bytes` and a `capacity` of zero it only gives the length, which changes
// from step to step.
RagdollStatus ragdoll_save(const struct RagdollSet *set,
                           void *bytes,
                           size_t capacity,
                           size_t *length,
                           struct RagdollError *error);

// `ragdoll_save` for rollback. A snapshot leaves out what only a later release needs, so it is
// smaller and quicker, but only this release can restore it.
RagdollStatus ragdoll_snapshot(const struct RagdollSet *set,
                               void *bytes,
                               size_t capacity,
                               size_t *length,
                               struct RagdollError *error);

// Replaces a set's state with one that `ragdoll_save` or `ragdoll_snapshot` wrote. The saved
// handles are valid again. `rigs` must hold the rig of every saved ragdoll, in any order; rigs are
// matched by their descs.
//
// `exact`, which may be NULL, gets whether the set will continue bit-identically to the saved one,
// given the same calls. It is false if another release saved the state.
RagdollStatus ragdoll_restore(struct RagdollSet *set,
                              const void *bytes,
                              size_t length,
                              const struct RagdollRig *const *rigs,
                              size_t rig_count,
                              bool *exact,
                              struct RagdollError *error);

// A hash of all that `ragdoll_save` writes. Within one release, two sets that have had the same
// calls have the same hash, on any processor.
RagdollStatus ragdoll_get_state_hash(const struct RagdollSet *set,
                                     uint64_t *hash,
                                     struct RagdollError *error);

// Writes a world's space, and every object's handle, placement, velocity, surface and mass, and
// gives the `length` in bytes. Only a hash of each geometry is saved. With NULL `bytes` and a
// `capacity` of zero it only gives the length.
RagdollStatus ragdoll_world_save(const struct RagdollWorld *world,
                                 void *bytes,
                                 size_t capacity,
                                 size_t *length,
                                 struct RagdollError *error);

// Replaces a world's state with one that `ragdoll_world_save` wrote, with the same handles. Each
// saved object's geometry must be in `geometries`, or already in the world; geometries are matched
// by their contents.
RagdollStatus ragdoll_world_restore(struct RagdollWorld *world,
                                    const void *bytes,
                                    size_t length,
                                    const struct RagdollGeometry *const *geometries,
                                    size_t geometry_count,
                                    struct RagdollError *error);

// Makes an infinite level floor with the default surface, at this height on the Y axis, in metres.
RagdollStatus ragdoll_scenery_create_floor(double height,
                                           struct RagdollScenery **scenery,
                                           struct RagdollError *error);

// Frees scenery that a `ragdoll_scenery_create_...` made.
void ragdoll_scenery_destroy(struct RagdollScenery *scenery);

// Finds the first surface that a cast hits. A cast that starts touching a surface, and moves along
// it or away from it, does not hit it. A miss is not an error.
RagdollStatus ragdoll_scenery_cast(const struct RagdollScenery *scenery,
                                   const struct RagdollCast *cast,
                                   struct RagdollHit *hit,
                                   struct RagdollError *error);

// Finds the surface under the probe's origin, taking the probe's direction as down. A surface
// above the origin never counts.
RagdollStatus ragdoll_scenery_ground(const struct RagdollScenery *scenery,
                                     const struct RagdollCast *probe,
                                     struct RagdollHit *hit,
                                     struct RagdollError *error);

// Reads the motion of the `object` of a hit or a push. If the object is gone, the call succeeds
// and `found` is false.
RagdollStatus ragdoll_scenery_get_motion(const struct RagdollScenery *scenery,
                                         struct RagdollObjectId object,
                                         struct RagdollMotion *motion,
                                         struct RagdollError *error);

// Starts a fall from `seed`, replacing any fall in progress.
RagdollStatus ragdoll_seed(struct RagdollSet *set,
                           struct RagdollId body,
                           const struct RagdollSeed *seed,
                           struct RagdollError *error);

// Makes an empty set. `settings` may be NULL for the defaults.
RagdollStatus ragdoll_set_create(const struct RagdollSettings *settings,
                                 struct RagdollSet **set,
                                 struct RagdollError *error);

// Makes an empty set whose calls all take and give values in the convention of `space`. It has the
// default settings, converted to that space; to change them, start from `ragdoll_get_settings`.
RagdollStatus ragdoll_set_create_in_space(const struct RagdollSpace *space,
                                          struct RagdollSet **set,
                                          struct RagdollError *error);

// Reads the convention that a set's calls use.
RagdollStatus ragdoll_get_space(const struct RagdollSet *set,
                                struct RagdollSpace *space,
                                struct RagdollError *error);

// Frees a set and every ragdoll in it.
void ragdoll_set_destroy(struct RagdollSet *set);

// Reads a set's settings.
RagdollStatus ragdoll_get_settings(const struct RagdollSet *set,
                                   struct RagdollSettings *settings,
                                   struct RagdollError *error);

// Changes a set's settings.
RagdollStatus ragdoll_set_settings(struct RagdollSet *set,
                                   const struct RagdollSettings *settings,
                                   struct RagdollError *error);

// The instruction set in use, which is never `RAGDOLL_SIMD_AUTO`.
RagdollStatus ragdoll_get_simd(const struct RagdollSet *set,
                               RagdollSimd *simd,
                               struct RagdollError *error);

// Advances every ragdoll by `dt` seconds, which may be any length. Reads then give the pose at the
// sum of all `dt`. `steps`, which may be NULL, gets the number of inner steps taken.
RagdollStatus ragdoll_step(struct RagdollSet *set,
                           double dt,
                           const struct RagdollScenery *scenery,
                           uint32_t *steps,
                           struct RagdollError *error);

// Cuts a ragdoll at a `joint`, which is an index into its desc's joints. The parts beyond the
// joint become the new ragdoll `piece`, which is limp, and has the same rig, size and options.
// Both ragdolls keep their poses and velocities.
//
// Parts and bones keep their indices in both. Those that a ragdoll lacks read as scaled to almost
// nothing, at the cut, so draw each ragdoll with the whole mesh. Seeding makes either whole again.
RagdollStatus ragdoll_sever(struct RagdollSet *set,
                            struct RagdollId body,
                            uint32_t joint,
                            struct RagdollId *piece,
                            struct RagdollError *error);

// Drops the `RAGDOLL_DANGLE_GEAR` dangle that contains `bone`. The gear becomes the new ragdoll
// `piece`, which is drawn like a severed piece. It is a single box, and has the index of the part
// that held it.
RagdollStatus ragdoll_drop_gear(struct RagdollSet *set,
                                struct RagdollId body,
                                uint32_t bone,
                                struct RagdollId *piece,
                                struct RagdollError *error);

// Gives a bit mask of the parts that a ragdoll still has: bit N is part N of its rig. Dropped gear
// has none.
RagdollStatus ragdoll_get_parts(const struct RagdollSet *set,
                                struct RagdollId body,
                                uint64_t *part_mask,
                                struct RagdollError *error);

// Converts a length or a speed.
RagdollStatus ragdoll_convert_length(const struct RagdollSpace *space,
                                     RagdollWay way,
                                     float length,
                                     float *converted,
                                     struct RagdollError *error);

// Converts a position.
RagdollStatus ragdoll_convert_point(const struct RagdollSpace *space,
                                    RagdollWay way,
                                    struct RagdollDVec3 point,
                                    struct RagdollDVec3 *converted,
                                    struct RagdollError *error);

// Converts an offset, a velocity, an acceleration or an impulse.
RagdollStatus ragdoll_convert_vector(const struct RagdollSpace *space,
                                     RagdollWay way,
                                     struct RagdollVec3 vector,
                                     struct RagdollVec3 *converted,
                                     struct RagdollError *error);

// Converts a direction or a normal, and keeps its length.
RagdollStatus ragdoll_convert_direction(const struct RagdollSpace *space,
                                        RagdollWay way,
                                        struct RagdollVec3 direction,
                                        struct RagdollVec3 *converted,
                                        struct RagdollError *error);

// Converts an angular velocity, which stays in rad/s.
RagdollStatus ragdoll_convert_spin(const struct RagdollSpace *space,
                                   RagdollWay way,
                                   struct RagdollVec3 spin,
                                   struct RagdollVec3 *converted,
                                   struct RagdollError *error);

// Converts a rotation applied in world space, or the rotation of a piece of scenery.
RagdollStatus ragdoll_convert_rotation(const struct RagdollSpace *space,
                                       RagdollWay way,
                                       struct RagdollQuat rotation,
                                       struct RagdollQuat *converted,
                                       struct RagdollError *error);

// A short description of a status, for callers that pass no `RagdollError`. The text is static.
const char *ragdoll_status_text(RagdollStatus status);

// The `RAGDOLL_VERSION` that the library was built with.
uint32_t ragdoll_version(void);

// Call this at start-up, with `RAGDOLL_VERSION`. It gives `RAGDOLL_ERROR_UNSUPPORTED` unless the
// library has the same major version, and the same minor version or a later one.
RagdollStatus ragdoll_check_version(uint32_t version, struct RagdollError *error);

// Replaces the set's water with up to `RAGDOLL_MAX_WATERS` boxes, and wakes the ragdolls in any
// box that has changed.
RagdollStatus ragdoll_set_water(struct RagdollSet *set,
                                const struct RagdollWater *waters,
                                size_t count,
                                struct RagdollError *error);

// Writes the set's boxes of water, and gives their `count`. A `capacity` of `RAGDOLL_MAX_WATERS`
// is always enough. With a NULL array and a `capacity` of zero it only gives the count.
RagdollStatus ragdoll_read_water(const struct RagdollSet *set,
                                 struct RagdollWater *waters,
                                 size_t capacity,
                                 size_t *count,
                                 struct RagdollError *error);

// Makes an empty world. Its geometry and placements use the convention `space`, or the library's
// if that is NULL. Queries on its scenery always use the library's convention.
RagdollStatus ragdoll_world_create(const struct RagdollSpace *space,
                                   struct RagdollWorld **world,
                                   struct RagdollError *error);

// Frees a world and its objects.
void ragdoll_world_destroy(struct RagdollWorld *world);

// Borrows the world as scenery, for steps and casts. The scenery follows the world's changes, and
// is freed with the world. NULL gives NULL.
const struct RagdollScenery *ragdoll_world_scenery(const struct RagdollWorld *world);

// Adds an object to a world. Its geometry is shared, not copied. `placement` may be NULL for the
// origin, and `surface` may be NULL for the default. `object`, which may be NULL, gets the
// object's handle.
RagdollStatus ragdoll_world_add(struct RagdollWorld *world,
                                const struct RagdollGeometry *geometry,
                                const struct RagdollPlacement *placement,
                                const struct RagdollSurface *surface,
                                struct RagdollObjectId *object,
                                struct RagdollError *error);

// Removes an object. Its handle becomes stale.
RagdollStatus ragdoll_world_remove(struct RagdollWorld *world,
                                   struct RagdollObjectId object,
                                   struct RagdollError *error);

// Teleports an object, and sets its velocity to zero.
RagdollStatus ragdoll_world_place(struct RagdollWorld *world,
                                  struct RagdollObjectId object,
                                  const struct RagdollPlacement *placement,
                                  struct RagdollError *error);

// Moves an object to `placement` over this tick of `dt` seconds. The object keeps the resulting
// velocity and spin until it is next moved or placed, so call this on every tick, even when it is
// still. With a `dt` of zero the placement must be the same, and nothing changes.
RagdollStatus ragdoll_world_move_to(struct RagdollWorld *world,
                                    struct RagdollObjectId object,
                                    const struct RagdollPlacement *placement,
                                    double dt,
                                    struct RagdollError *error);

// Subtracts `by`, in metres or the world's own space, from every position. Shift the set by the
// same distance before the next step.
RagdollStatus ragdoll_world_shift_origin(struct RagdollWorld *world,
                                         struct RagdollDVec3 by,
                                         struct RagdollError *error);

// Changes an object's friction, restitution, groups or user id, or whether it reports pushes.
RagdollStatus ragdoll_world_set_surface(struct RagdollWorld *world,
                                        struct RagdollObjectId object,
                                        const struct RagdollSurface *surface,
                                        struct RagdollError *error);

// Reads an object's surface properties.
RagdollStatus ragdoll_world_get_surface(const struct RagdollWorld *world,
                                        struct RagdollObjectId object,
                                        struct RagdollSurface *surface,
                                        struct RagdollError *error);

// Makes an object a prop, which pushes ragdolls and is pushed by them. A NULL `mass` makes it
// immovable again. Apply the impulses from `ragdoll_read_pushes` to the prop in your own physics,
// and move it with `ragdoll_world_move_to`.
RagdollStatus ragdoll_world_set_mass(struct RagdollWorld *world,
                                     struct RagdollObjectId object,
                                     const struct RagdollMass *mass,
                                     struct RagdollError *error);

// Reads an object's mass properties. An immovable object has a `mass` of 0.
RagdollStatus ragdoll_world_get_mass(const struct RagdollWorld *world,
                                     struct RagdollObjectId object,
                                     struct RagdollMass *mass,
                                     struct RagdollError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// The defaults, by value. They are inline so that the size is the one you compiled against.
#define RAGDOLL_DEFAULT(Type, name)                       \
  static inline Type ragdoll_default_##name(void) {       \
    Type value;                                           \
    (void)ragdoll_init_##name(&value, sizeof value, NULL); \
    return value;                                         \
  }
RAGDOLL_DEFAULT(RagdollAllocator, allocator) // ragdoll_default_allocator()
RAGDOLL_DEFAULT(RagdollCast, cast)          // ragdoll_default_cast()
RAGDOLL_DEFAULT(RagdollDangle, dangle)      // ragdoll_default_dangle()
RAGDOLL_DEFAULT(RagdollDescInfo, desc_info) // ragdoll_default_desc_info()
RAGDOLL_DEFAULT(RagdollEvent, event)        // ragdoll_default_event()
RAGDOLL_DEFAULT(RagdollFit, fit)            // ragdoll_default_fit()
RAGDOLL_DEFAULT(RagdollFlatSeed, flat_seed) // ragdoll_default_flat_seed()
RAGDOLL_DEFAULT(RagdollFooting, footing)    // ragdoll_default_footing()
RAGDOLL_DEFAULT(RagdollGetUp, get_up)       // ragdoll_default_get_up()
RAGDOLL_DEFAULT(RagdollGrip, grip)          // ragdoll_default_grip()
RAGDOLL_DEFAULT(RagdollHit, hit)            // ragdoll_default_hit()
RAGDOLL_DEFAULT(RagdollHost, host)          // ragdoll_default_host()
RAGDOLL_DEFAULT(RagdollJoint, joint)        // ragdoll_default_joint()
RAGDOLL_DEFAULT(RagdollLying, lying)        // ragdoll_default_lying()
RAGDOLL_DEFAULT(RagdollMass, mass)          // ragdoll_default_mass()
RAGDOLL_DEFAULT(RagdollMotion, motion)      // ragdoll_default_motion()
RAGDOLL_DEFAULT(RagdollMuscles, muscles)    // ragdoll_default_muscles()
RAGDOLL_DEFAULT(RagdollOptions, options)    // ragdoll_default_options()
RAGDOLL_DEFAULT(RagdollPart, part)          // ragdoll_default_part()
RAGDOLL_DEFAULT(RagdollPartHit, part_hit)   // ragdoll_default_part_hit()
RAGDOLL_DEFAULT(RagdollPush, push)          // ragdoll_default_push()
RAGDOLL_DEFAULT(RagdollReactions, reactions) // ragdoll_default_reactions()
RAGDOLL_DEFAULT(RagdollSeed, seed)          // ragdoll_default_seed()
RAGDOLL_DEFAULT(RagdollSettings, settings)  // ragdoll_default_settings()
RAGDOLL_DEFAULT(RagdollStats, stats)        // ragdoll_default_stats()
RAGDOLL_DEFAULT(RagdollSurface, surface)    // ragdoll_default_surface()
RAGDOLL_DEFAULT(RagdollTone, tone)          // ragdoll_default_tone()
RAGDOLL_DEFAULT(RagdollViewer, viewer)      // ragdoll_default_viewer()
RAGDOLL_DEFAULT(RagdollWater, water)        // ragdoll_default_water()
#undef RAGDOLL_DEFAULT

#endif  // RAGDOLL_H
