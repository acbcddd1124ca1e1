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

// The most points of one dangle, and the most bones that it names.
#define RAGDOLL_MAX_DANGLE_POINTS 48

// The most viewers of one set.
#define RAGDOLL_MAX_VIEWERS 256

// The most grips on one ragdoll.
#define RAGDOLL_MAX_GRIPS 4

// Room for an update of any rig, in bytes.
#define RAGDOLL_MAX_UPDATE_BYTES 384

// The room for a message, in bytes, with its final zero.
#define RAGDOLL_MESSAGE_SIZE 508

// An index that names nothing, such as the parent of a root.
#define RAGDOLL_NONE UINT32_MAX

// The most parts in one rig.
#define RAGDOLL_MAX_PARTS 64

// The most shapes on one part.
#define RAGDOLL_MAX_SHAPES 8

// The most bones in one skeleton.
#define RAGDOLL_MAX_BONES 4096

// The length of the inner step, in seconds.
#define RAGDOLL_STEP (1.0 / 60.0)

// The collision group that stops ragdolls unless they are told otherwise.
#define RAGDOLL_GROUP_SCENERY 1

// A group for living characters' capsules, which ragdolls pass through unless told otherwise.
#define RAGDOLL_GROUP_CHARACTERS 2

// The version of this header: major * 1000000 + minor * 1000 + patch.
#define RAGDOLL_VERSION 2000

// The most boxes of water in one set.
#define RAGDOLL_MAX_WATERS 32

// Takes the changes that a host's `changes` reports. It lasts only for that call.
typedef struct RagdollChanges RagdollChanges;

// Parts, and the joints that connect them into one tree. Its values are validated together, by
// `ragdoll_rig_create`. Text read from it lasts until it is destroyed.
typedef struct RagdollDesc RagdollDesc;

// A validated shape. Lengths are in metres, or in the unit of the world that it is added to. It never
// changes, and any number of worlds can share it.
typedef struct RagdollGeometry RagdollGeometry;

// The work of one step. It lasts only until the `RagdollRunJobs` that was given it returns.
typedef struct RagdollJob RagdollJob;

// Takes the objects that a host's `objects` lists. It lasts only for that call.
typedef struct RagdollObjects RagdollObjects;

// Takes the pieces that a host's `gather` hands over. It lasts only for that call.
//
// Pieces are in metres, or the host's own space, from the box's `centre`, and `surface` may be
// NULL for the default. Their numbers are checked by the step, which reports bad ones as events.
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

// Your own allocator. Its callbacks may be called from any thread that calls the library, several at once.
typedef struct RagdollAllocator {
  // Set by `ragdoll_default_allocator()`.
  uint32_t struct_size;
  // Passed to both callbacks. It may be NULL.
  void *user;
  // Returns `size` bytes, which is never zero, at a multiple of `alignment`, a power of two. If it returns
  // NULL, the process aborts.
  void *(*allocate)(void *user, size_t size, size_t alignment);
  // Takes back a `block`, with the `size` and `alignment` that it was allocated with.
  void (*release)(void *user, void *block, size_t size, size_t alignment);
} RagdollAllocator;

// Why a call failed. A call that succeeds leaves it alone.
typedef struct RagdollError {
  // What the call returned.
  RagdollStatus status;
  // A sentence that names the argument, field, part or bone at fault.
  char message[RAGDOLL_MESSAGE_SIZE];
} RagdollError;

// Names one ragdoll in the set that made it, until it is destroyed. Every set gives out the same
// handles in the same order, so one cannot tell another's from its own.
typedef struct RagdollId {
  // Zero names nothing.
  uint64_t bits;
} RagdollId;

// A place in the world.
typedef struct RagdollDVec3 {
  double x;
  double y;
  double z;
} RagdollDVec3;

// A rotation, as a unit quaternion. `{0, 0, 0, 1}` turns nothing.
typedef struct RagdollQuat {
  float x;
  float y;
  float z;
  float w;
} RagdollQuat;

// What a bone's transform is relative to: one of `RAGDOLL_RELATIVE_TO_...`.
typedef uint32_t RagdollRelativeTo;

// A direction, a size, or a place near some origin.
typedef struct RagdollVec3 {
  float x;
  float y;
  float z;
} RagdollVec3;

// A bone's pose: scaled, then rotated, then moved.
typedef struct RagdollTransform {
  // Where its origin is, in the skeleton's units.
  struct RagdollVec3 translation;
  // How it is turned.
  struct RagdollQuat rotation;
  // Along its own axes.
  struct RagdollVec3 scale;
} RagdollTransform;

// Where a character stands to get up, in metres or its rig's space.
typedef struct RagdollGetUp {
  // Set by `ragdoll_default_get_up()`.
  uint32_t struct_size;
  // Whether it lies on its back, and so takes the face-up clip.
  bool face_up;
  // Where to put its entity: on the ground, with the clip's pelvis over the fallen one.
  struct RagdollDVec3 position;
  // How to turn its entity: upright, with the clip lying along the fallen body.
  struct RagdollQuat rotation;
  // The level unit direction that it faces once it stands.
  struct RagdollVec3 heading;
} RagdollGetUp;

// What a body does by its own muscles. Each intensity is from 0, which is off, to 1. The default has all of
// them, as `ragdoll_hit` gives.
typedef struct RagdollReactions {
  // Set by `ragdoll_default_reactions()`.
  uint32_t struct_size;
  // Whether it stays on its feet if it can, and braces if it cannot.
  bool balance;
  // A hand goes to where it was hit.
  float clutch;
  // A leg that was hit gives way.
  float buckle;
  // It waves its limbs and turns to face the ground in a high fall.
  float flail;
  // It puts out its hands to a wall that it stumbles toward.
  float catch_wall;
  // It writhes once it is down, for up to six seconds, and fades; 0.5 by default.
  float writhe;
  // The share that it may use of the helping force. At 0 nothing outside acts on it.
  float help;
  // For how long it stays down before it gets up, in seconds; 2 by default. If this is negative, it waits for
  // `ragdoll_rise`.
  float rise_after;
  // Varies how it moves. With 0, each body of a set has a seed of its own.
  uint32_t seed;
} RagdollReactions;

// What a body is doing about its feet.
typedef uint32_t RagdollStance;

// How a body keeps its feet.
typedef struct RagdollFooting {
  // Set by `ragdoll_default_footing()`.
  uint32_t struct_size;
  // What it is doing.
  RagdollStance stance;
  // The steps that it has taken to catch itself since it was last steady.
  uint32_t steps;
  // The outside force that helped it in the last step, in newtons.
  struct RagdollVec3 help;
} RagdollFooting;

// How finely a ragdoll is solved: one of `RAGDOLL_QUALITY_...`.
typedef uint32_t RagdollQuality;

// What applies to one ragdoll.
typedef struct RagdollOptions {
  // Set by `ragdoll_default_options()`.
  uint32_t struct_size;
  // Whether its parts stop each other, neighbours aside; true by default.
  bool self_collision;
  // The collision groups that stop it, as bits; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t stopped_by;
  // Bits. Two ragdolls collide if they share one; 0 by default.
  uint32_t pile;
  // Over `max_active`, a higher one is kept first, and then one nearer to a viewer; 0 by default.
  float priority;
  // The most finely that it is solved; `RAGDOLL_QUALITY_HIGH` by default.
  RagdollQuality quality;
  // Against fresh water's, 0.01 to 100; 0.95 by default, which floats.
  float density;
  // What the set's gravity is multiplied by for it, -100 to 100; 1 by default.
  float gravity_scale;
  // Whether `drag` applies in place of the set's; false by default.
  bool has_drag;
  // In 1/s, 0 to 100.
  float drag;
  // Your own number for it; 0 by default.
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
  // What it shows, to colour it by.
  RagdollLineKind kind;
} RagdollDebugLine;

// A ray, or a ball swept along one. The default is a ray that goes 1000 m straight down.
typedef struct RagdollCast {
  // Set by `ragdoll_default_cast()`.
  uint32_t struct_size;
  // It meets only scenery in one of these groups; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t groups;
  // Where it starts, in metres.
  struct RagdollDVec3 origin;
  // Of any length but zero.
  struct RagdollVec3 direction;
  // How far it goes, in metres. It may be infinite.
  float distance;
  // Of the ball, in metres; zero for a ray.
  float radius;
} RagdollCast;

// How a dangle moves: one of `RAGDOLL_DANGLE_...`.
typedef uint32_t RagdollDangleKind;

// The angles that a joint can take about one axis, in radians, within 170 degrees either way.
typedef struct RagdollAngleRange {
  // The lowest.
  float min;
  // The highest.
  float max;
} RagdollAngleRange;

// Bones that swing from a part and give way to scenery. The body never feels them. Every range is 90 degrees
// each way by default.
typedef struct RagdollDangle {
  // Set by `ragdoll_default_dangle()`.
  uint32_t struct_size;
  // How it moves.
  RagdollDangleKind kind;
  // The axes of its ranges at rest, in model space.
  struct RagdollQuat rotation;
  // How far it swings about its X axis.
  struct RagdollAngleRange swing_x;
  // How far it swings about its Z axis.
  struct RagdollAngleRange swing_z;
  // How far it twists about its Y axis.
  struct RagdollAngleRange twist;
  // The torque that turns it back, for each radian, as a multiple of its weight's when it is held level.
  float stiffness;
  // How many `bones` there are; 1 by default.
  uint32_t bone_count;
  // The bone that it turns about, and any others that turn with it.
  uint32_t bones[RAGDOLL_MAX_DANGLE_POINTS];
  // How many `points` there are.
  uint32_t point_count;
  // The corners of its outline at rest, in model space, in metres.
  struct RagdollVec3 points[RAGDOLL_MAX_DANGLE_POINTS];
  // The bone that moves each of those.
  uint32_t point_bones[RAGDOLL_MAX_DANGLE_POINTS];
} RagdollDangle;

// What a desc was fitted as: one of `RAGDOLL_BODY_...`.
typedef uint32_t RagdollBodyKind;

// A host's convention. Unreal is `{{0, 0, 1}, true, 0.01}`, and Unity is `{{0, 1, 0}, true, 1}`.
// Wherever one is taken, NULL is the library's own: metres, Y up and right-handed.
typedef struct RagdollSpace {
  // One of the host's axes, or its opposite.
  struct RagdollVec3 up;
  // Whether its axes are left-handed.
  bool left_handed;
  // The length of its unit, from 1e-6 to 1e6.
  double metres_per_unit;
} RagdollSpace;

// A summary of a desc.
typedef struct RagdollDescInfo {
  // Set by `ragdoll_default_desc_info()`.
  uint32_t struct_size;
  // How many parts it has.
  uint32_t part_count;
  // How many joints it has.
  uint32_t joint_count;
  // How many bones its skeleton has; zero without one.
  uint32_t bone_count;
  // How many bones the fit recognised.
  uint32_t role_count;
  // How many things the fit had to guess or repair.
  uint32_t warning_count;
  // What it was fitted as.
  RagdollBodyKind kind;
  // Of all its parts, in kilograms.
  float mass;
  // Friction coefficient.
  float friction;
  // Share of the closing speed that a bounce gives back.
  float restitution;
  // Takes the skeleton's own space to model space, in metres.
  struct RagdollTransform placement;
  // The convention in which its ragdolls are seeded and read.
  struct RagdollSpace space;
  // Whether its parts can stop each other.
  bool self_collision;
  // Whether it is held in the world's plane Z = 0.
  bool flat;
  // Never read.
  uint8_t reserved[6];
  // How many dangles its skeleton has.
  uint32_t dangle_count;
} RagdollDescInfo;

// One bone of a character's skeleton. Bones may be listed in any order.
typedef struct RagdollBone {
  // May be empty or NULL.
  const char *name;
  // Index into the bones, or `RAGDOLL_NONE`.
  uint32_t parent;
  // Its rest pose, local to its parent.
  struct RagdollTransform rest;
} RagdollBone;

// One vertex of a character's mesh.
typedef struct RagdollSkinVertex {
  // Where it is in the skeleton's rest pose, in the skeleton's space and units.
  struct RagdollVec3 position;
  // Indices into the bones. One whose weight is zero is ignored.
  uint32_t bones[4];
  // How much each of those bones moves it. They need not sum to 1.
  float weights[4];
} RagdollSkinVertex;

// Overrides the bone that a role is given to.
typedef struct RagdollBoneMapEntry {
  // Such as `forearm_l`.
  const char *role;
  // The bone's name, or `#N` for the bone with index N.
  const char *bone;
} RagdollBoneMapEntry;

// A character to make a desc for. It may stand along any axis and face any way.
typedef struct RagdollFit {
  // Set by `ragdoll_default_fit()`.
  uint32_t struct_size;
  // Its skeleton. Poses are given and read in this order.
  const struct RagdollBone *bones;
  // How many `bones` there are.
  size_t bone_count;
  // Vertices to fit the shapes to, or NULL to take them from proportions.
  const struct RagdollSkinVertex *skin;
  // How many vertices `skin` has.
  size_t skin_count;
  // In kilograms, or zero for the kind of body's default.
  float mass;
  // The world's units per skeleton unit; 1 by default. It is 0.01 for a skeleton in centimetres
  // and a world in metres. Poses are still given in the skeleton's units.
  float scale;
  // The convention of `bones` and `skin`, or NULL for the library's. Ragdolls of the rig are seeded and
  // read in it.
  const struct RagdollSpace *space;
  // Roles to override, or NULL. The others are still found.
  const struct RagdollBoneMapEntry *bone_map;
  // How many entries `bone_map` has.
  size_t bone_map_count;
  // The kind of body to insist on. With `RAGDOLL_BODY_NONE`, the default, it is found.
  RagdollBodyKind kind;
  // Vertices of things worn or held that are meshes of their own, or NULL. Each is weighted to the bone
  // that it is attached to.
  const struct RagdollSkinVertex *accessories;
  // How many vertices `accessories` has.
  size_t accessory_count;
  // The names of bones that get no dangle, nor does any under them; or NULL.
  const char *const *left_alone;
  // How many names `left_alone` has.
  size_t left_alone_count;
} RagdollFit;

// Names an object in the scenery. A world gives these out, and a `RagdollHost` makes them from any
// numbers.
typedef struct RagdollObjectId {
  // Zero names nothing.
  uint64_t bits;
} RagdollObjectId;

// Where a cast met a surface.
typedef struct RagdollHit {
  // Set by `ragdoll_default_hit()`.
  uint32_t struct_size;
  // Whether it met anything. If not, the fields below are zero.
  bool found;
  // How far the cast went, in metres.
  float distance;
  // The surface's unit normal, toward the cast.
  struct RagdollVec3 normal;
  // The surface's friction coefficient.
  float friction;
  // The surface's share of bounce.
  float restitution;
  // The surface's collision groups.
  uint32_t groups;
  // Your own number for the surface.
  uint64_t user_id;
  // Whether the surface reports pushes.
  bool report_pushes;
  // The surface's object.
  struct RagdollObjectId object;
} RagdollHit;

// One of `RAGDOLL_JOINT_...`.
typedef uint32_t RagdollJointKind;

// Connects a child part, at its origin, to a parent part. Angles are right-handed, about the axes of
// the child's frame in the neutral pose. Every range is 45 degrees each way by default.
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
  // A ball's turn about X: positive takes +Y toward +Z.
  struct RagdollAngleRange swing_x;
  // A ball's turn about Z: positive takes +Y toward -X.
  struct RagdollAngleRange swing_z;
  // A ball's turn about Y.
  struct RagdollAngleRange twist;
  // A hinge's turn about X: positive takes +Y toward +Z.
  struct RagdollAngleRange bend;
  // Whether the ranges are enforced; true by default. A hinge without them is still a hinge.
  bool limited;
  // Whether `neutral` is given. If not, the angles are zero in the rest pose.
  bool has_neutral;
  // Whether `friction_torque` is given. If not, it is scaled from the weight of the limb.
  bool has_friction_torque;
  // The child's rotation in model space when every angle is zero and the parent is at rest.
  struct RagdollQuat neutral;
  // Torque that resists turning this joint, in N m. Without some, a body rocks for ever.
  float friction_torque;
  // Never read.
  uint8_t reserved[4];
  // Whether `damping` is given. If not, it is scaled from the limb.
  bool has_damping;
  // Whether `end_damping` is given. If not, it is scaled from the limb.
  bool has_end_damping;
  // Whether `hamstring_limit` is given. If not, a biped's knee has 80 degrees, and other joints none.
  bool has_hamstring_limit;
  // Torque that resists turning this joint, for each rad/s, in N m s.
  float damping;
  // The damping that is added at the end of its range, rising over the last fifth, in N m s.
  float end_damping;
  // For a knee: how far its thigh can lift forward while it is straight, in radians. Pi couples nothing.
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
  // A box's rotation about that centre.
  struct RagdollQuat rotation;
} RagdollShape;

// One rigid piece of a figure. Its frame has its origin at the joint to its parent (the root's is at
// its middle), +Y toward its far end, and +X along the axis of its hinge if it has one.
typedef struct RagdollPart {
  // Set by `ragdoll_default_part()`.
  uint32_t struct_size;
  // Unique within the desc, and not empty.
  const char *name;
  // In kilograms; 1 by default.
  float mass;
  // The origin of its frame at rest, in model space, in metres.
  struct RagdollVec3 position;
  // The rotation of its frame at rest, in model space.
  struct RagdollQuat rotation;
  // How many of `shapes` it has; 1 by default.
  uint32_t shape_count;
  // What collides, the main shape first.
  struct RagdollShape shapes[RAGDOLL_MAX_SHAPES];
} RagdollPart;

// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
// If the set was made in a space, or the rig fitted with one, all of it is in that.
typedef struct RagdollSeed {
  // Set by `ragdoll_default_seed()`.
  uint32_t struct_size;
  // The local transform of every bone of the rig's skeleton, or NULL.
  const struct RagdollTransform *bones;
  // How many `bones` there are: as many as the rig has.
  size_t bone_count;
  // In place of `bones`: every part's matrix in model space, or NULL. Each is 16
  // floats, column by column. The root gives its position, and every part its rotation.
  const float *parts;
  // How many matrices `parts` has: one for each part.
  size_t part_count;
  // Where the model's origin is in the world, in metres.
  struct RagdollDVec3 position;
  // How the model is turned about its origin.
  struct RagdollQuat rotation;
  // Of the root part, in world space, in m/s.
  struct RagdollVec3 velocity;
  // Of the whole body about the root part's origin, in world space, in rad/s.
  struct RagdollVec3 spin;
  // If true, `position` is the ground under the rest pose, and `rotation` turns a figure that
  // faces +Z, or -Y where Z is up, however its skeleton was modelled. False by default.
  bool standing;
  // The local pose `previous_seconds` earlier, or NULL. With it each limb keeps the velocity that it
  // had, and `velocity` and `spin` are added to that.
  const struct RagdollTransform *previous_bones;
  // How many `previous_bones` there are: as many as the rig has.
  size_t previous_bone_count;
  // What `position` was then, or NULL if it was the same.
  const struct RagdollDVec3 *previous_position;
  // What `rotation` was then, or NULL if it was the same.
  const struct RagdollQuat *previous_rotation;
  // How long ago that was, in seconds.
  double previous_seconds;
  // The scale of the character's entity, which multiplies the ragdoll's size; 1 by default. So does a scale at
  // the root of `bones`. The ragdoll's mass stays.
  float scale;
} RagdollSeed;

// An instruction set for the solver: one of `RAGDOLL_SIMD_...`. Every one gives the same bits.
typedef uint32_t RagdollSimd;

// What applies to every ragdoll in a set.
typedef struct RagdollSettings {
  // Set by `ragdoll_default_settings()`.
  uint32_t struct_size;
  // In m/s^2, at most 1000; (0, -9.81, 0) by default.
  struct RagdollVec3 gravity;
  // The rate at which a body loses its speed to the air, in 1/s, 0 to 100.
  float drag;
  // Whether still bodies freeze; true by default.
  bool settle;
  // The most inner steps that one call takes, 1 to 600. In the time beyond them, bodies keep their place on what carries them.
  uint32_t max_steps;
  // `RAGDOLL_SIMD_AUTO` by default.
  RagdollSimd simd;
  // The most ragdolls that are solved; the rest are laid down. `RAGDOLL_NONE`, the
  // default, is no cap.
  uint32_t max_active;
  // The room for one step's events, and for its pushes; 1024 by default.
  uint32_t max_events;
  // A slower impact is no event. In m/s; 1.5 by default.
  float impact_speed;
  // A body that is farther from the target that it follows ends. In metres; 10 by default.
  float follow_limit;
  // Whether the server's ragdolls are the truth; true by default. If false they are cosmetic: a
  // server writes no updates, and a client simulates its replicas on from where they are drawn.
  bool server_side;
  // The most jobs that `ragdoll_step_on` runs at once, 1 to 64; 1 by default.
  uint32_t threads;
  // A body farther than this from every viewer, in metres, has medium quality at best, and twice as
  // far, low. Infinite by default.
  float quality_distance;
} RagdollSettings;

// What a piece of scenery is like to touch.
typedef struct RagdollSurface {
  // Set by `ragdoll_default_surface()`.
  uint32_t struct_size;
  // Friction coefficient, 0.6 by default.
  float friction;
  // Share of the closing speed that a bounce gives back, 0 to 1; 0 by default.
  float restitution;
  // The collision groups that it is in, as bits; `RAGDOLL_GROUP_SCENERY` by default.
  uint32_t groups;
  // Your own number for it.
  uint64_t user_id;
  // Whether `ragdoll_read_pushes` tells of the impulses that bodies give it; false by default.
  bool report_pushes;
  // The name that a host's `motion` knows its object by. One that never moves needs none, and a world
  // fills in its own.
  struct RagdollObjectId object;
} RagdollSurface;

// A box around one ragdoll, along the world's axes.
typedef struct RagdollNearby {
  // In the world, in metres or the host's own space. Pieces are measured from here.
  struct RagdollDVec3 centre;
  // In the same units.
  struct RagdollVec3 half_size;
  // The collision groups that stop this ragdoll. Pieces in none of them are skipped.
  uint32_t groups;
  // From when to when the box is wanted, in seconds from now; negative is the past. Hand over a
  // moving piece as it is now, if its motion brings it into the box in that time.
  float times[2];
} RagdollNearby;

// Where an object is now, and how it moved over the last tick.
typedef struct RagdollMotion {
  // Set by `ragdoll_default_motion()`.
  uint32_t struct_size;
  // Whether there is such an object.
  bool found;
  // Of its origin, in the world, in metres.
  struct RagdollDVec3 position;
  // About its origin.
  struct RagdollQuat rotation;
  // Of its origin, in m/s.
  struct RagdollVec3 velocity;
  // About its origin, in world space, in rad/s.
  struct RagdollVec3 spin;
} RagdollMotion;

// How a prop is free to move.
typedef uint32_t RagdollMount;

// How a prop gives way: an object that your game moves, and applies pushes to. Points and axes are in its own frame.
typedef struct RagdollMass {
  // Set by `ragdoll_default_mass()`.
  uint32_t struct_size;
  // In kilograms. 0, the default, is an object that nothing can move.
  float mass;
  // Of mass, in metres.
  struct RagdollVec3 centre;
  // About that centre and each of its principal axes, in kg m^2. It cannot turn about one that is `INFINITY`.
  struct RagdollVec3 inertia;
  // Takes X, Y and Z to those axes.
  struct RagdollQuat axes;
  // `RAGDOLL_MOUNT_FREE` by default.
  RagdollMount mount;
  // On a hinge's axis, in metres.
  struct RagdollVec3 point;
  // Of a hinge or a slider. It has any length but zero.
  struct RagdollVec3 axis;
  // How far a hinge or a slider is from its stops now: backward, and forward along `axis`. In radians or metres,
  // and `INFINITY` by default.
  float play[2];
} RagdollMass;

// Your own collision, as callbacks. Only `cast` is required, and every answer is about now: the end
// of the `dt` being stepped.
//
// They run on the thread that made the call which needs them, or in the jobs of `ragdoll_step_on`.
// They must return normally, with no exception or `longjmp`, and must not use the set that is being
// stepped.
typedef struct RagdollHost {
  // Set by `ragdoll_default_host()`.
  uint32_t struct_size;
  // Passed to every callback. It may be NULL.
  void *user;
  // Returns whether the cast, whose direction has unit length, meets a surface. If so it sets the
  // first one's `distance` and `normal` in `hit`, which arrives with the default surface. A cast
  // that starts in touch with a surface and moves along it or away from it does not meet it.
  bool (*cast)(void *user, const struct RagdollCast *cast, struct RagdollHit *hit);
  // The same for a ray that looks down for the ground. With NULL, `cast` is asked.
  bool (*ground)(void *user, const struct RagdollCast *probe, struct RagdollHit *hit);
  // Gives `ragdoll_pieces_add_...` every piece that may reach into the box, always in the same
  // order, and returns true. With NULL or false, bodies feel their way with rays, which costs
  // many times more.
  bool (*gather)(void *user, const struct RagdollNearby *nearby, struct RagdollPieces *pieces);
  // Says where the object that a surface or hit named is, and how it moves. Returns false if it
  // is gone. It may be NULL if nothing moves.
  bool (*motion)(void *user, struct RagdollObjectId object, struct RagdollMotion *motion);
  // Gives `ragdoll_changes_add` every object that has changed after the revision `since`, or in
  // your last tick if that is NULL, and returns true. With NULL or false, every settled body wakes
  // whenever the revision changes.
  bool (*changes)(void *user, const uint64_t *since, struct RagdollChanges *changes);
  // Returns a number that is different whenever the scenery is, so that bodies can keep their
  // pieces. With NULL they gather on every step.
  uint64_t (*revision)(void *user);
  // Gives `ragdoll_objects_add` every object that may carry a body. Only a network needs it: the
  // server and its clients know a carrier by its user id. It may be NULL.
  void (*objects)(void *user, struct RagdollObjects *objects);
  // The convention in which the callbacks are asked and answer, or NULL for that of the set which asks. It is
  // copied.
  const struct RagdollSpace *space;
  // Fills in `mass` for an object that bodies can push, and returns true. It arrives with the defaults. It may be
  // NULL if there is no such object.
  bool (*mass)(void *user, struct RagdollObjectId object, struct RagdollMass *mass);
} RagdollHost;

// How a body lies. Its torso is its heaviest part, its pelvis is its root, and up is against gravity.
typedef struct RagdollLying {
  // Set by `ragdoll_default_lying()`.
  uint32_t struct_size;
  // Whether the chest faces up more than down.
  bool face_up;
  // Whether there is ground within 1000 m under the pelvis.
  bool has_ground;
  // The torso's turn from its rest pose. It takes +Z to the way that the chest faces, and +Y
  // toward the head.
  struct RagdollQuat rotation;
  // The ground's unit normal, or up if there is no ground.
  struct RagdollVec3 normal;
  // The point under the pelvis, in the world, in metres, or zero if there is no ground.
  struct RagdollDVec3 ground;
} RagdollLying;

// Where a query met a drawn part.
typedef struct RagdollPartHit {
  // Set by `ragdoll_default_part_hit()`.
  uint32_t struct_size;
  // Index into the desc's parts.
  uint32_t part;
  // Whose part it is. Its bits are zero if a cast met nothing.
  struct RagdollId body;
  // On the part's surface, in the world, in metres. If the query's origin or centre is inside
  // the part, it is that.
  struct RagdollDVec3 point;
  // The unit normal out of the part.
  struct RagdollVec3 normal;
  // How far the cast went, or how far `point` is from the sphere's centre, in metres.
  float distance;
} RagdollPartHit;

// What happened: one of `RAGDOLL_EVENT_...`. Skip those that you do not know.
typedef uint32_t RagdollEventKind;

// Something that happened to a ragdoll, which may have been destroyed since.
typedef struct RagdollEvent {
  // Set by `ragdoll_default_event()`.
  uint32_t struct_size;
  // What happened.
  RagdollEventKind kind;
  // To whom.
  struct RagdollId body;
  // Where it was hit or crushed, or else where its root is, in the world, in metres.
  struct RagdollDVec3 point;
  // Of an impact or a crush: your own number for the surface.
  uint64_t user_id;
  // Of an impact or a crush: the surface's unit normal.
  struct RagdollVec3 normal;
  // Of an impact or a crush: the closing speed, in m/s.
  float speed;
  // Of an impact or a crush: an index into the desc's parts.
  uint32_t part;
  // The number of the grip that broke.
  uint32_t grip;
  // Of an impact: the ragdoll that hit it, if it was one.
  struct RagdollId other;
} RagdollEvent;

// What a body gave to a prop, or to a surface that has `report_pushes`.
typedef struct RagdollPush {
  // Set by `ragdoll_default_push()`.
  uint32_t struct_size;
  // Who pushed.
  struct RagdollId body;
  // The surface's object.
  struct RagdollObjectId object;
  // Your own number for the surface.
  uint64_t user_id;
  // In the world, in metres.
  struct RagdollDVec3 point;
  // On the object, at `point`, in N s.
  struct RagdollVec3 impulse;
  // On the object, about `point`, in N m s.
  struct RagdollVec3 angular_impulse;
  // Whether it is only the weight of a settled body. Do not wake a sleeping prop for it.
  bool is_resting;
} RagdollPush;

// Counts, as of the last `ragdoll_step`.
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
  // Answers from the scenery that could not be used.
  uint32_t bad_answers;
  // Ragdolls that were settled by force, since they were jammed. On open ground there are none.
  uint32_t forced;
} RagdollStats;

// A camera, or a player on a server. The default sees all round.
typedef struct RagdollViewer {
  // Set by `ragdoll_default_viewer()`.
  uint32_t struct_size;
  // In the world, in metres.
  struct RagdollDVec3 position;
  // The way that it looks.
  struct RagdollVec3 direction;
  // From `direction` to the corners of its view, in radians. Pi sees all round.
  float half_angle;
} RagdollViewer;

// A place in a 2D game, in pixels.
typedef struct RagdollDVec2 {
  double x;
  double y;
} RagdollDVec2;

// Where a 2D bone is.
typedef struct RagdollFlatPose {
  // Of its joint, in pixels.
  struct RagdollDVec2 position;
  // The way that it points, in radians from +X toward +Y.
  float angle;
} RagdollFlatPose;

// A 2D velocity or impulse, measured in pixels.
typedef struct RagdollVec2 {
  float x;
  float y;
} RagdollVec2;

// How a 2D bone moves.
typedef struct RagdollFlatVelocity {
  // Of its joint, in pixels per second.
  struct RagdollVec2 velocity;
  // How fast its angle grows, in rad/s.
  float spin;
} RagdollFlatVelocity;

// How a 2D fall begins.
typedef struct RagdollFlatSeed {
  // Set by `ragdoll_default_flat_seed()`.
  uint32_t struct_size;
  // Every bone's pose in the world. The root gives its position, and every bone its angle.
  const struct RagdollFlatPose *poses;
  // The velocity that each bone had, or NULL.
  const struct RagdollFlatVelocity *velocities;
  // How many `poses` there are, and `velocities` if any: one for each bone.
  size_t count;
  // Added to every bone's velocity, in pixels per second.
  struct RagdollVec2 velocity;
  // Whether the character is flipped to face the other way, so that its joints bend the other way
  // too. An angle is still the way from a bone's joint to its tip.
  bool mirrored;
} RagdollFlatSeed;

// Pins a point of a part to an anchor: in the world, on an object, or on another ragdoll.
typedef struct RagdollGrip {
  // Set by `ragdoll_default_grip()`.
  uint32_t struct_size;
  // The part that is held.
  uint32_t part;
  // In that part's frame, in metres.
  struct RagdollVec3 point;
  // It breaks once its force, averaged over 0.05 s, is above this, in newtons. 0, the default, is never.
  float break_force;
  // In metres: in the frame of `object` or of `other_part` if there is one, and else in the world.
  struct RagdollDVec3 anchor;
  // The object that it is anchored to, or none.
  struct RagdollObjectId object;
  // In place of `object`: the ragdoll that it is anchored to, or none.
  struct RagdollId other;
  // Which part of `other`.
  uint32_t other_part;
  // Never read.
  uint8_t reserved[4];
  // Whether it holds the part's angle too, as a hand does a weapon; false by default.
  bool holds_rotation;
  // The part's rotation in the anchor's frame.
  struct RagdollQuat rotation;
} RagdollGrip;

// What applies to all the muscles of one ragdoll.
typedef struct RagdollMuscles {
  // Set by `ragdoll_default_muscles()`.
  uint32_t struct_size;
  // Whether it puts its hands out and guards its head as it falls; false by default.
  bool brace;
  // The most force with which the root follows the target's, in newtons; 0 by default.
  float root_force;
  // The time that a flinch takes to pass, in seconds; 0.6 by default.
  float recovery;
  // Hits in quick succession whose impulses, over the body's mass, add up to this speed in m/s give
  // `RAGDOLL_EVENT_KNOCKED_DOWN`; 1.5 by default.
  float knockdown_speed;
} RagdollMuscles;

// How a part keeps to the target pose. The default is limp.
typedef struct RagdollTone {
  // Set by `ragdoll_default_tone()`.
  uint32_t struct_size;
  // Of the muscle in the joint to its parent, 0 to 1. For the root it is the share of `root_force`.
  float strength;
  // How far the part is drawn as the target has it, whatever the physics, 0 to 1. At 1 its joint is
  // exactly the target's until it flinches, and it passes through scenery.
  float animated;
  // The muscle's greatest torque at full strength, in N m. Negative, the default, scales it from the
  // limb's weight.
  float max_torque;
} RagdollTone;

// A box along the world's axes.
typedef struct RagdollBounds {
  // Its lowest corner, in metres.
  struct RagdollDVec3 min;
  // Its highest corner, in metres.
  struct RagdollDVec3 max;
} RagdollBounds;

// A box of water, whose top is its surface. The default is everywhere under Y = 0.
typedef struct RagdollWater {
  // Set by `ragdoll_default_water()`.
  uint32_t struct_size;
  // Its velocity, in m/s.
  struct RagdollVec3 current;
  // In the world, in metres. All but its top may be infinite.
  struct RagdollBounds bounds;
  // Against fresh water's, 0 to 100; 1 by default.
  float density;
  // How much it slows a body, as a multiple of what water does, 0 to 100; 1 by default.
  float drag;
  // Your own number for it, which a splash reports.
  uint64_t user_id;
} RagdollWater;

// A bone, and what it is in the body.
typedef struct RagdollRole {
  // Such as `head` or `forearm_l`.
  const char *name;
  // Index into the bones.
  uint32_t bone;
} RagdollRole;

// One of `RAGDOLL_RIDE_...`.
typedef uint32_t RagdollRideKind;

// What moves a bone while the ragdoll falls. The fields of other kinds are ignored.
typedef struct RagdollRide {
  // How it is moved.
  RagdollRideKind kind;
  // The index of the part or bone that carries it.
  uint32_t target;
  // The index of the part across the joint.
  uint32_t toward;
  // Its share of the joint's bend, 0 to 1.
  float bend;
  // Its share of the joint's twist, 0 to 1.
  float twist;
} RagdollRide;

// How a 2D game's pixels map to the world's metres. Its angles run from its +X toward its +Y.
// Wherever one is taken, NULL is metres with Y up.
typedef struct RagdollFlatSpace {
  // From 0.001 to a million.
  double pixels_per_metre;
  // Whether Y grows down the screen.
  bool y_down;
} RagdollFlatSpace;

// One bone of a 2D character at rest.
typedef struct RagdollFlatBone {
  // Names its part, and its joint. Unique, or empty, or NULL.
  const char *name;
  // Index into the bones. Exactly one has `RAGDOLL_NONE`.
  uint32_t parent;
  // Relative to the character's origin, not to its parent.
  struct RagdollFlatPose rest;
  // From its joint to its tip, in pixels. With zero it is a disc about its joint.
  float length;
  // Its full width, in pixels.
  float thickness;
  // Whether `limits` applies. If not, it turns freely.
  bool limited;
  // How far it can turn against its parent, from the rest pose.
  struct RagdollAngleRange limits;
} RagdollFlatBone;

// A rotation about a geometry's own origin, and then a move.
typedef struct RagdollPlacement {
  // Where the geometry's origin goes, in metres or the world's own space.
  struct RagdollDVec3 position;
  // How it is turned.
  struct RagdollQuat rotation;
} RagdollPlacement;

// One geometry in a compound.
typedef struct RagdollChild {
  // In the compound's space.
  struct RagdollPlacement placement;
  // Any but a plane.
  const struct RagdollGeometry *geometry;
} RagdollChild;

// Your job system. It calls `ragdoll_job_run(job)` `count` times, side by side if it can, and returns
// when every call has. No call waits for another to start, so they may also be made one after the
// other, or fewer may be made.
typedef void (*RagdollRunJobs)(void *user, uint32_t count, const struct RagdollJob *job);

// What one client has been told about one ragdoll. The server keeps one for each such pair. It starts as
// all zeros, may be copied, and needs no freeing.
typedef struct RagdollSender {
  // The bytes to spend on a moving body's limbs; its update takes 20 more. It may change at any time.
  // Zero goes by the rig's joints, and is 8 for a humanoid.
  uint8_t limb_bytes;
  // The library's own.
  uint64_t memory[11];
} RagdollSender;

// What a client owes the server for an update.
typedef struct RagdollReceipt {
  // Whether the update was of a body at rest, which the server repeats until it has `number`.
  bool due;
  // To send back, for `ragdoll_acknowledge`.
  uint32_t number;
} RagdollReceipt;

// Returns whether a query may meet this part of this body. It may read the set, and must return normally.
typedef bool (*RagdollFilter)(void *user, struct RagdollId body, uint32_t part);

// Where a ragdoll is in its life: one of `RAGDOLL_STATE_...`.
typedef uint32_t RagdollState;

// Which way to convert: one of `RAGDOLL_WAY_...`.
typedef uint32_t RagdollWay;

// Its parent.
#define RAGDOLL_RELATIVE_TO_PARENT 0

// The character's entity. Any shear from uneven scales above it is lost.
#define RAGDOLL_RELATIVE_TO_ENTITY 1

// It makes no effort to stand: it has no reactions, or lies where it fell.
#define RAGDOLL_STANCE_DOWN 0

// It is steady on its feet.
#define RAGDOLL_STANCE_STANDING 1

// It is on its feet, and has yet to recover from a blow or a stumble.
#define RAGDOLL_STANCE_STAGGERING 2

// It has lost its balance, and braces.
#define RAGDOLL_STANCE_FALLING 3

// It is getting up.
#define RAGDOLL_STANCE_RISING 4

// The default.
#define RAGDOLL_QUALITY_HIGH 0

// For the middle distance: 60% of the substeps.
#define RAGDOLL_QUALITY_MEDIUM 1

// For specks in the distance: 40% of the substeps, and its parts pass through each other.
#define RAGDOLL_QUALITY_LOW 2

// The wireframe of a part's shape.
#define RAGDOLL_LINE_SHAPE 1

// A limited joint's range, with a longer needle where the joint is now.
#define RAGDOLL_LINE_LIMIT 2

// From a point of contact along its normal. The greater the load, the longer it is.
#define RAGDOLL_LINE_CONTACT 4

// Every kind.
#define RAGDOLL_LINE_ALL 7

// It was not fitted to a skeleton. In a fit, any kind will do.
#define RAGDOLL_BODY_NONE 0

// Two arms, two legs and a head.
#define RAGDOLL_BODY_HUMANOID 1

// Four legs under a level trunk, and a head.
#define RAGDOLL_BODY_QUADRUPED 2

// Any other tree of bones.
#define RAGDOLL_BODY_CREATURE 3

// A hand, a foot or a paw. It hangs, and its limb's muscles hold it up.
#define RAGDOLL_DANGLE_EXTREMITY 0

// Hair, cloth or an ear. It hangs, and lies on the body too.
#define RAGDOLL_DANGLE_HANGING 1

// A weapon or a hat. It keeps its place until scenery turns it or pushes it aside, and can be dropped.
#define RAGDOLL_DANGLE_GEAR 2

// The child's Y axis stays inside an oval cone, given by `swing_x` and `swing_z`, and it twists about
// that axis within `twist`. The cone leans to the middle of the two swing ranges.
#define RAGDOLL_JOINT_BALL 0

// The child turns about its X axis alone, within `bend`.
#define RAGDOLL_JOINT_HINGE 1

// Every point within `radius` of the segment between `from` and `to`. A ball if they are the same.
#define RAGDOLL_SHAPE_CAPSULE 0

// A box, given by `size`, `position` and `rotation`.
#define RAGDOLL_SHAPE_BOX 1

// The bone keeps the local pose that it was seeded with, as a finger does.
#define RAGDOLL_RIDE_PARENT 0

// It is fixed to the part `target`. Every part needs one such bone.
#define RAGDOLL_RIDE_PART 1

// Its origin is fixed to the part `target`, and it takes some of the turn of the part `toward`.
#define RAGDOLL_RIDE_BETWEEN 2

// It keeps its seeded pose relative to the bone `target`, which must ride a part.
#define RAGDOLL_RIDE_BONE 3

// A part met scenery, or the `other` ragdoll, faster than `impact_speed`. It is not repeated while the part rests there.
#define RAGDOLL_EVENT_IMPACT 0

// The body came to rest, or was laid down.
#define RAGDOLL_EVENT_SETTLED 1

// A settled body became active.
#define RAGDOLL_EVENT_WOKE 2

// A moving object squeezed the body against something.
#define RAGDOLL_EVENT_CRUSHED 3

// The body is no longer simulated.
#define RAGDOLL_EVENT_ENDED 4

// The body could not reach the target that it follows.
#define RAGDOLL_EVENT_MISSED 5

// The scenery gave an answer that could not be used, such as NaN or a zero normal.
#define RAGDOLL_EVENT_BAD_SCENERY 6

// A seed's previous pose was too far away to be taken as speed.
#define RAGDOLL_EVENT_SEED_JUMPED 7

// A body with tone was hit too hard, or forced too far from its target, and should go down.
#define RAGDOLL_EVENT_KNOCKED_DOWN 8

// The `grip` on `part` broke.
#define RAGDOLL_EVENT_GRIP_BROKE 9

// The body entered the water with this `user_id`, at `point` and `speed`.
#define RAGDOLL_EVENT_SPLASH 10

// The body was on its feet or getting up, and is going down.
#define RAGDOLL_EVENT_LOST_BALANCE 11

// The body is steady again. `point` is on the ground under it, and `normal` is the way that it faces.
#define RAGDOLL_EVENT_RECOVERED 12

// The body has got up. `point` and `normal` are as for `RAGDOLL_EVENT_RECOVERED`.
#define RAGDOLL_EVENT_STOOD 13

// In every way, as a crate is.
#define RAGDOLL_MOUNT_FREE 0

// It only turns about `axis`, through `point`, as a door or a seesaw does.
#define RAGDOLL_MOUNT_HINGE 1

// It only slides along `axis`, as a platform on a spring does.
#define RAGDOLL_MOUNT_SLIDER 2

// It is a living character, and keeps its own pace. It nudges a body aside, and steps over what does not give.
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

// A value is not finite, is out of range, names nothing, or contradicts another.
#define RAGDOLL_ERROR_INVALID 2

// A handle is zero, or what it named has been destroyed.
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

// Makes all of the library's memory come from your `allocator`, or with NULL from `malloc`. It is copied, and
// applies to the whole process. The call is refused while any of the library's objects exists, and no
// other thread may be calling the library.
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

// Finds where a character should stand to get up from how it lies. `face_up` and `face_down` are
// the first local poses of its two get-up clips, of `bone_count` each. For a character that has
// none, give its standing pose twice. Move its entity there, call `ragdoll_read_pose` once, and
// blend from that into the clip.
RagdollStatus ragdoll_plan_get_up(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollScenery *scenery,
                                  const struct RagdollTransform *face_up,
                                  const struct RagdollTransform *face_down,
                                  size_t bone_count,
                                  struct RagdollGetUp *get_up,
                                  struct RagdollError *error);

// Writes the local pose a `share` of the way, 0 to 1, `from` one `to` another. All three have `count`
// bones, and `blended` may be one of the others. A bone that is as long in both keeps that length.
RagdollStatus ragdoll_blend_poses(const struct RagdollTransform *from,
                                  const struct RagdollTransform *to,
                                  size_t count,
                                  float share,
                                  struct RagdollTransform *blended,
                                  struct RagdollError *error);

// Strikes a living character, as `ragdoll_apply_impulse` does. It sways, staggers or falls as the blow deserves,
// and gets up again. If it has no reactions yet, it is given the default ones.
RagdollStatus ragdoll_hit(struct RagdollSet *set,
                          struct RagdollId body,
                          uint32_t part,
                          struct RagdollVec3 impulse,
                          const struct RagdollDVec3 *point,
                          struct RagdollError *error);

// Has a body act by itself, and wakes it. With NULL it goes limp, as it does when it is seeded.
RagdollStatus ragdoll_set_reactions(struct RagdollSet *set,
                                    struct RagdollId body,
                                    const struct RagdollReactions *reactions,
                                    struct RagdollError *error);

// Reads what a body does by itself.
RagdollStatus ragdoll_get_reactions(const struct RagdollSet *set,
                                    struct RagdollId body,
                                    struct RagdollReactions *reactions,
                                    struct RagdollError *error);

// Has a body get up by itself, unless it is up, and then keep its balance. It reports `RAGDOLL_EVENT_STOOD`, or
// `RAGDOLL_EVENT_LOST_BALANCE` if it is knocked down or gives up.
RagdollStatus ragdoll_rise(struct RagdollSet *set,
                           struct RagdollId body,
                           struct RagdollError *error);

// Reads what a body is doing about its feet, and the force that helps it.
RagdollStatus ragdoll_get_footing(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollFooting *footing,
                                  struct RagdollError *error);

// Adds a ragdoll to a set. It does not move until it is seeded.
RagdollStatus ragdoll_create(struct RagdollSet *set,
                             const struct RagdollRig *rig,
                             struct RagdollId *body,
                             struct RagdollError *error);

// Gives a ragdoll another rig of the same figure, and wakes it. Its pose, velocities, size, tone and grips stay.
// The rig may differ in masses, materials, and joints' ranges, friction and damping.
RagdollStatus ragdoll_set_rig(struct RagdollSet *set,
                              struct RagdollId body,
                              const struct RagdollRig *rig,
                              struct RagdollError *error);

// Takes a ragdoll out of its set. Its handle is stale from then on.
RagdollStatus ragdoll_destroy(struct RagdollSet *set,
                              struct RagdollId body,
                              struct RagdollError *error);

// Hits a part, and wakes the body. `impulse` is in N s, in world space. `point` is in the world, in
// metres, or NULL for the part's centre of mass.
RagdollStatus ragdoll_apply_impulse(struct RagdollSet *set,
                                    struct RagdollId body,
                                    uint32_t part,
                                    struct RagdollVec3 impulse,
                                    const struct RagdollDVec3 *point,
                                    struct RagdollError *error);

// Holds a part where it is, in place of any part held before.
RagdollStatus ragdoll_pin(struct RagdollSet *set,
                          struct RagdollId body,
                          uint32_t part,
                          struct RagdollError *error);

// Lets go of the part that is held, if any.
RagdollStatus ragdoll_unpin(struct RagdollSet *set,
                            struct RagdollId body,
                            struct RagdollError *error);

// Makes a settled body active again.
RagdollStatus ragdoll_wake(struct RagdollSet *set,
                           struct RagdollId body,
                           struct RagdollError *error);

// Reads a ragdoll's options.
RagdollStatus ragdoll_get_options(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollOptions *options,
                                  struct RagdollError *error);

// Changes a ragdoll's options. It wakes if any but its priority and its user id is different.
RagdollStatus ragdoll_set_options(struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollOptions *options,
                                  struct RagdollError *error);

// Calls `draw` with `user` and each line of the kinds in `show`. It must return normally, and must not
// change the set. `user` may be NULL.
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

// `ragdoll_default_desc_info()` for languages that cannot use this header. `size` is `sizeof *def`.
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

// `ragdoll_default_flat_seed()` for languages that cannot use this header. `size` is `sizeof *def`.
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

// `ragdoll_default_reactions()` for languages that cannot use this header. `size` is `sizeof *def`.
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

// `ragdoll_default_allocator()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_allocator(struct RagdollAllocator *def,
                                     size_t size,
                                     struct RagdollError *error);

// `ragdoll_default_mass()` for languages that cannot use this header. `size` is `sizeof *def`.
RagdollStatus ragdoll_init_mass(struct RagdollMass *def, size_t size, struct RagdollError *error);

// Makes a desc with no parts, to be written by hand.
RagdollStatus ragdoll_desc_create(struct RagdollDesc **desc, struct RagdollError *error);

// Makes the built-in 70 kg humanoid, which has no skeleton. Its 11 parts are `pelvis`, `torso`, `head`,
// then `upper_arm`, `forearm`, `thigh` and `calf` with `_l`, then the same with `_r`.
RagdollStatus ragdoll_desc_create_humanoid(struct RagdollDesc **desc,
                                           struct RagdollError *error);

// Makes the built-in 500 kg quadruped, which has no skeleton. Its 13 parts are `pelvis`, `chest`,
// `neck`, `head`, then `upper_leg` and `lower_leg` with `_fl`, `_fr`, `_bl` and `_br`, then `tail`.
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

// Gives a likely `mass` for a figure of its size, in kilograms: that of a person as tall, or of as much flesh.
RagdollStatus ragdoll_desc_get_mass_for_size(const struct RagdollDesc *desc,
                                             float *mass,
                                             struct RagdollError *error);

// Scales every part's mass so that they total `mass`, in kilograms.
RagdollStatus ragdoll_desc_set_mass(struct RagdollDesc *desc,
                                    float mass,
                                    struct RagdollError *error);

// Sets the figure's friction coefficient, which combines with the scenery's by their geometric mean,
// and its restitution, 0 to 1, of which the larger applies.
RagdollStatus ragdoll_desc_set_material(struct RagdollDesc *desc,
                                        float friction,
                                        float restitution,
                                        struct RagdollError *error);

// Multiplies every length by `factor`, about the model's origin. Masses stay.
RagdollStatus ragdoll_desc_scale(struct RagdollDesc *desc,
                                 float factor,
                                 struct RagdollError *error);

// Sets whether its parts can stop each other. If not, they never do, whatever a ragdoll's options say.
RagdollStatus ragdoll_desc_set_self_collision(struct RagdollDesc *desc,
                                              bool self_collision,
                                              struct RagdollError *error);

// Sets whether it is held in the world's plane Z = 0. Every joint must then be a hinge, and every
// part's X axis must lie along Z.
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

// Takes a dangle away, so that its bones keep their seeded pose. Those after it move up.
RagdollStatus ragdoll_desc_remove_dangle(struct RagdollDesc *desc,
                                         uint32_t index,
                                         struct RagdollError *error);

// Finds what kind of body a skeleton is, and fits that. One that is neither a humanoid nor a
// quadruped is a creature. If the fit insists on a kind, an error names the roles that no bone fits.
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

// Reads a joint. An unnamed one's name is empty.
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

// Multiplies every cone, twist and hinge bend by `factor`, up to 170 degrees. A hinge's straight stop
// stays where it is, so a looser knee folds further and never backward.
RagdollStatus ragdoll_desc_scale_limits(struct RagdollDesc *desc,
                                        float factor,
                                        struct RagdollError *error);

// Makes a joint a ball that swings up to `swing` in every direction and twists up to `twist` either
// way, in radians.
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

// Gives a desc a skeleton by hand, in place of any that it had. `bones` and `rides` both have
// `count` elements; zero takes the skeleton away. `placement` takes the skeleton's own space to
// model space, and may be NULL if they are the same. `space` is the convention in which its
// ragdolls are seeded and read, or NULL; `placement` must allow for it.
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

// Reads a bone. An unnamed one's name is empty.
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

// Writes a desc as a rig file, with a final zero, and gives its `length` in bytes without that. With
// a NULL `text` and a `capacity` of zero it only gives the length.
RagdollStatus ragdoll_desc_write_text(const struct RagdollDesc *desc,
                                      char *text,
                                      size_t capacity,
                                      size_t *length,
                                      struct RagdollError *error);

// Reads a rig file of `length` bytes, at most 4 MiB, which needs no final zero. An error names the
// line and the field.
RagdollStatus ragdoll_desc_create_from_text(const char *text,
                                            size_t length,
                                            struct RagdollDesc **desc,
                                            struct RagdollError *error);

// Writes the events of the last `ragdoll_step`, and of the calls that led up to it, and gives their
// `count`. A `capacity` of the set's `max_events` is always enough. With a NULL
// array and a `capacity` of zero it only gives the count.
RagdollStatus ragdoll_read_events(const struct RagdollSet *set,
                                  struct RagdollEvent *events,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Writes the pushes of the last `ragdoll_step`, and gives their `count`. A `capacity` of the set's
// `max_events` is always enough. With a NULL
// array and a `capacity` of zero it only gives the count.
RagdollStatus ragdoll_read_pushes(const struct RagdollSet *set,
                                  struct RagdollPush *pushes,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Reads a set's counts.
RagdollStatus ragdoll_get_stats(const struct RagdollSet *set,
                                struct RagdollStats *stats,
                                struct RagdollError *error);

// Converts a point in pixels to one of the world, in metres.
RagdollStatus ragdoll_flat_point_to_world(const struct RagdollFlatSpace *space,
                                          struct RagdollDVec2 point,
                                          struct RagdollDVec3 *converted,
                                          struct RagdollError *error);

// Converts a point of the world, in metres, to one in pixels.
RagdollStatus ragdoll_flat_point_from_world(const struct RagdollFlatSpace *space,
                                            struct RagdollDVec3 point,
                                            struct RagdollDVec2 *converted,
                                            struct RagdollError *error);

// Converts a velocity, gravity or impulse measured in pixels to one measured in metres.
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

// Writes the pose in the world of every bone of a flat rig, to draw its sprite with. Positions are
// in pixels, and angles in radians from -pi to pi. `capacity` must be at least the rig's number of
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

// Adds a still line through `points`, in pixels, which stops bodies from both sides. Repeat the
// first point to close it. `surface` may be NULL for the default. A level holds up to 65536
// segments.
RagdollStatus ragdoll_scenery_add_line(struct RagdollScenery *scenery,
                                       const struct RagdollDVec2 *points,
                                       size_t count,
                                       const struct RagdollFlatSpace *space,
                                       const struct RagdollSurface *surface,
                                       struct RagdollError *error);

// Replaces the viewers with up to `RAGDOLL_MAX_VIEWERS`, from the next step on.
// Over `max_active`, the bodies nearest to one are kept,
// and a body that none can see is not solved. With no viewers, everything is seen.
RagdollStatus ragdoll_set_viewers(struct RagdollSet *set,
                                  const struct RagdollViewer *viewers,
                                  size_t count,
                                  struct RagdollError *error);

// Makes a body drift, across gravity, until its pelvis is at `target`, in metres: where the
// server's capsule is at the end of the coming step. NULL, or a seed, stops it. Beyond
// `follow_limit` the body ends.
RagdollStatus ragdoll_follow(struct RagdollSet *set,
                             struct RagdollId body,
                             const struct RagdollDVec3 *target,
                             struct RagdollError *error);

// Throws bodies outward as the next step begins, and wakes them. `speed` is in m/s at the centre, and falls
// evenly to zero at `radius`. Both are in metres. A part that the step's scenery hides is sheltered.
RagdollStatus ragdoll_blast(struct RagdollSet *set,
                            struct RagdollDVec3 centre,
                            float radius,
                            float speed,
                            struct RagdollError *error);

// `ragdoll_blast`, at once and with no shelter.
RagdollStatus ragdoll_blast_through_scenery(struct RagdollSet *set,
                                            struct RagdollDVec3 centre,
                                            float radius,
                                            float speed,
                                            struct RagdollError *error);

// Puts a body's root at `position`, in metres, at once, turns the body and its velocities about
// it, and wakes it. A follow target moves with it.
RagdollStatus ragdoll_teleport(struct RagdollSet *set,
                               struct RagdollId body,
                               struct RagdollDVec3 position,
                               struct RagdollQuat turn,
                               struct RagdollError *error);

// Wakes the settled bodies that reach into a box, in metres.
RagdollStatus ragdoll_wake_in(struct RagdollSet *set,
                              const struct RagdollBounds *bounds,
                              struct RagdollError *error);

// Subtracts `by`, in metres, from every position, with those of viewers and follow targets. Shift
// the scenery by the same amount before the next step.
RagdollStatus ragdoll_shift_origin(struct RagdollSet *set,
                                   struct RagdollDVec3 by,
                                   struct RagdollError *error);

// Stops simulating a body, until it is seeded again. It still reads as its last pose.
RagdollStatus ragdoll_end(struct RagdollSet *set,
                          struct RagdollId body,
                          struct RagdollError *error);

// Makes a solid that is everything behind the plane through the origin that faces along `normal`. For a
// floor, that is up.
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

// Makes a solid of every point within `radius` of a segment, in metres.
RagdollStatus ragdoll_geometry_create_capsule(struct RagdollVec3 from,
                                              struct RagdollVec3 to,
                                              float radius,
                                              struct RagdollGeometry **geometry,
                                              struct RagdollError *error);

// Makes the smallest convex surface around the points, in metres.
RagdollStatus ragdoll_geometry_create_convex_hull(const struct RagdollVec3 *points,
                                                  size_t point_count,
                                                  struct RagdollGeometry **geometry,
                                                  struct RagdollError *error);

// Makes a two-sided surface, in metres. `indices` holds three indices into `vertices` for each triangle.
// Triangles that have no area, or repeat another, are dropped.
RagdollStatus ragdoll_geometry_create_mesh(const struct RagdollVec3 *vertices,
                                           size_t vertex_count,
                                           const uint32_t *indices,
                                           size_t triangle_count,
                                           struct RagdollGeometry **geometry,
                                           struct RagdollError *error);

// Makes terrain, in metres, from at least 2 `columns` and 2 `rows`. There are as many `heights` as
// their product. `heights[row * columns + column]` is the y of the point at x = `column * cell_x`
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

// Lets go of a geometry. Worlds and compounds that use it keep working.
void ragdoll_geometry_destroy(struct RagdollGeometry *geometry);

// Puts a `grip` on a body, or lets go if it is NULL. `number` is your own, under `RAGDOLL_MAX_GRIPS`.
// Seeding, ending or teleporting a body lets go of its grips, and of those that are anchored to it.
RagdollStatus ragdoll_set_grip(struct RagdollSet *set,
                               struct RagdollId body,
                               uint32_t number,
                               const struct RagdollGrip *grip,
                               struct RagdollError *error);

// Moves a grip's anchor in the world to where it is at the end of the coming step, in metres. It does
// nothing if the grip has broken.
RagdollStatus ragdoll_move_grip(struct RagdollSet *set,
                                struct RagdollId body,
                                uint32_t number,
                                struct RagdollDVec3 point,
                                struct RagdollError *error);

// Makes a grip hold its part at this `rotation`, in the anchor's frame, by the end of the coming step. It does
// nothing if the grip has broken.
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

// Makes scenery that asks your callbacks. They and `user` are kept until it is destroyed.
RagdollStatus ragdoll_scenery_create_host(const struct RagdollHost *host,
                                          struct RagdollScenery **scenery,
                                          struct RagdollError *error);

// Reports an object that has moved, appeared, gone or been altered. `object` may name nothing. `bounds`
// holds it as it was and as it is, and if it is moving, where it will be in one `RAGDOLL_STEP`. It
// may be infinite.
RagdollStatus ragdoll_changes_add(struct RagdollChanges *changes,
                                  struct RagdollObjectId object,
                                  const struct RagdollBounds *bounds,
                                  struct RagdollError *error);

// Lists an object, by the name that `motion` knows it by, with its surface's user id.
RagdollStatus ragdoll_objects_add(struct RagdollObjects *objects,
                                  struct RagdollObjectId object,
                                  uint64_t user_id,
                                  struct RagdollError *error);

// Steps ragdolls from the job's queue until that is empty. Any number of threads may call it at once.
void ragdoll_job_run(const struct RagdollJob *job);

// `ragdoll_step`, shared between as many jobs as the set's `threads` setting allows. Poses and
// events are the same to the bit. `dt` is in seconds. `user` is passed to `run_jobs`, and it and
// `steps` may be NULL. A `RagdollHost`'s callbacks are then called from those jobs, several at
// once.
RagdollStatus ragdoll_step_on(struct RagdollSet *set,
                              RagdollRunJobs run_jobs,
                              void *user,
                              double dt,
                              const struct RagdollScenery *scenery,
                              uint32_t *steps,
                              struct RagdollError *error);

// Gives a body the pose that its muscles work toward, as it is at the end of the coming step. Call it on
// every frame of an animation. The seed's velocities are ignored.
RagdollStatus ragdoll_animate(struct RagdollSet *set,
                              struct RagdollId body,
                              const struct RagdollSeed *pose,
                              struct RagdollError *error);

// Takes some parts to `tone` over a `fade` in seconds. `part_mask` has a bit for each, as
// `ragdoll_rig_get_branch` gives, and `UINT64_MAX` is all of them. Seeding makes every part limp.
RagdollStatus ragdoll_set_tone(struct RagdollSet *set,
                               struct RagdollId body,
                               uint64_t part_mask,
                               const struct RagdollTone *tone,
                               float fade,
                               struct RagdollError *error);

// Reads a part's tone, as far as it has faded.
RagdollStatus ragdoll_get_tone(const struct RagdollSet *set,
                               struct RagdollId body,
                               uint32_t part,
                               struct RagdollTone *tone,
                               struct RagdollError *error);

// Changes what applies to all of a body's muscles. It stays when the body is seeded.
RagdollStatus ragdoll_set_muscles(struct RagdollSet *set,
                                  struct RagdollId body,
                                  const struct RagdollMuscles *muscles,
                                  struct RagdollError *error);

// Reads what applies to all of a body's muscles.
RagdollStatus ragdoll_get_muscles(const struct RagdollSet *set,
                                  struct RagdollId body,
                                  struct RagdollMuscles *muscles,
                                  struct RagdollError *error);

// Writes an update of a body for one client. Call it after a step, as often as you want to send, with the
// `scenery` of that step and the server's `time` in seconds.
//
// A `capacity` of `RAGDOLL_MAX_UPDATE_BYTES` is always enough. `length` gets zero if there is
// nothing to send: the body is unseeded or a replica, the client has acknowledged its pose at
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

// Gives a sender the number of a client's receipt. One for an earlier rest is ignored.
RagdollStatus ragdoll_acknowledge(struct RagdollSender *sender,
                                  uint32_t number,
                                  struct RagdollError *error);

// Gives a body an update for the same rig. Updates may come late, twice, out of order or not at
// all. `time` is the render time, in the server's seconds. `receipt` may be NULL.
//
// It is an error if the bytes are too few or too many, of an unknown version or another rig, or stamped
// over 20 s from `time`.
RagdollStatus ragdoll_receive_update(struct RagdollSet *set,
                                     struct RagdollId body,
                                     const uint8_t *bytes,
                                     size_t length,
                                     double time,
                                     struct RagdollReceipt *receipt,
                                     struct RagdollError *error);

// Poses every body that has had updates, as it was on the server at the render `time`, in seconds. Call
// it on each frame, after any step, with `scenery` as it is drawn for that same time.
//
// A body that was being simulated glides to the server's pose. One that was not stays
// `RAGDOLL_STATE_UNSEEDED`, and should not be drawn, until its pose and its carrier are known.
RagdollStatus ragdoll_pose_replicas(struct RagdollSet *set,
                                    double time,
                                    const struct RagdollScenery *scenery,
                                    struct RagdollError *error);

// Whether a body is being posed from updates. If so, hits, pins, blasts and teleports pass it by.
RagdollStatus ragdoll_is_replica(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 bool *replica,
                                 struct RagdollError *error);

// Hands over everything behind a plane. `normal` has unit length and points out of the solid, and
// `offset` is the plane's distance from the centre along it.
RagdollStatus ragdoll_pieces_add_plane(struct RagdollPieces *pieces,
                                       const struct RagdollSurface *surface,
                                       struct RagdollVec3 normal,
                                       float offset,
                                       struct RagdollError *error);

// Hands over two-sided triangles. `corners` has three for each, wound either way.
RagdollStatus ragdoll_pieces_add_triangles(struct RagdollPieces *pieces,
                                           const struct RagdollSurface *surface,
                                           const struct RagdollVec3 *corners,
                                           size_t triangle_count,
                                           struct RagdollError *error);

// Hands over a solid convex hull, as every triangle of its surface. `corners` has three for each, wound either way.
RagdollStatus ragdoll_pieces_add_hull(struct RagdollPieces *pieces,
                                      const struct RagdollSurface *surface,
                                      const struct RagdollVec3 *corners,
                                      size_t triangle_count,
                                      struct RagdollError *error);

// Hands over a solid box. `position` is its centre, and `size` its full size.
RagdollStatus ragdoll_pieces_add_box(struct RagdollPieces *pieces,
                                     const struct RagdollSurface *surface,
                                     struct RagdollVec3 position,
                                     struct RagdollQuat rotation,
                                     struct RagdollVec3 size,
                                     struct RagdollError *error);

// Hands over every point within `radius` of a segment. It is a ball if its ends are the same.
RagdollStatus ragdoll_pieces_add_capsule(struct RagdollPieces *pieces,
                                         const struct RagdollSurface *surface,
                                         struct RagdollVec3 from,
                                         struct RagdollVec3 to,
                                         float radius,
                                         struct RagdollError *error);

// Finds the first drawn part that a ray or a swept ball meets, of any active or settled body. One
// that starts inside a part meets it at once. Its `groups` are ignored, and scenery does not stop it.
RagdollStatus ragdoll_cast(const struct RagdollSet *set,
                           const struct RagdollCast *cast,
                           struct RagdollPartHit *hit,
                           struct RagdollError *error);

// `ragdoll_cast`, which meets only what passes the `filter`. `user` is given to that. Both may be NULL.
RagdollStatus ragdoll_cast_filtered(const struct RagdollSet *set,
                                    const struct RagdollCast *cast,
                                    RagdollFilter filter,
                                    void *user,
                                    struct RagdollPartHit *hit,
                                    struct RagdollError *error);

// Finds the bodies with a drawn part within `radius` of `centre`, in metres, and writes the nearest part
// of each, nearest first, as far as `capacity` allows. `count` gets how many were written, and
// `total`, which may be NULL, how many there are. It allocates only to write more than 128.
RagdollStatus ragdoll_overlap(const struct RagdollSet *set,
                              struct RagdollDVec3 centre,
                              float radius,
                              struct RagdollPartHit *hits,
                              size_t capacity,
                              size_t *count,
                              size_t *total,
                              struct RagdollError *error);

// `ragdoll_overlap`, which finds only what passes the `filter`. `user` is given to that. Both may be NULL, and
// so may `total`.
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

// Reads how a body lies, and the ground under it, for a get-up to start from.
RagdollStatus ragdoll_get_lying(const struct RagdollSet *set,
                                struct RagdollId body,
                                const struct RagdollScenery *scenery,
                                struct RagdollLying *lying,
                                struct RagdollError *error);

// Writes every part's world matrix, in the desc's order: 16 floats, column by column, with the
// position in elements 12 to 14. Positions are measured from `origin`, which may be NULL for the
// world's own. Both are in metres, or in the space that the rig was fitted with. `matrices` has room for
// `capacity` matrices that start `stride` bytes apart, from 64 to 65536; a `stride` of 0 means 64.
RagdollStatus ragdoll_read_matrices(const struct RagdollSet *set,
                                    struct RagdollId body,
                                    const struct RagdollDVec3 *origin,
                                    float *matrices,
                                    size_t capacity,
                                    size_t stride,
                                    struct RagdollError *error);

// Writes every bone's world matrix, in the skeleton's order. The arguments are those of
// `ragdoll_read_matrices`, and `origin` may be NULL.
RagdollStatus ragdoll_read_bones(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 const struct RagdollDVec3 *origin,
                                 float *matrices,
                                 size_t capacity,
                                 size_t stride,
                                 struct RagdollError *error);

// Where a ragdoll is in its life.
RagdollStatus ragdoll_get_state(const struct RagdollSet *set,
                                struct RagdollId body,
                                RagdollState *state,
                                struct RagdollError *error);

// The root part's origin in the world, in metres.
RagdollStatus ragdoll_get_position(const struct RagdollSet *set,
                                   struct RagdollId body,
                                   struct RagdollDVec3 *position,
                                   struct RagdollError *error);

// The velocity of a ragdoll's centre of mass, in m/s. A settled one has that of what carries it.
RagdollStatus ragdoll_get_velocity(const struct RagdollSet *set,
                                   struct RagdollId body,
                                   struct RagdollVec3 *velocity,
                                   struct RagdollError *error);

// The `velocity` of a part's centre of mass in m/s, and its `spin` in rad/s, both in world space. Either may
// be NULL.
RagdollStatus ragdoll_get_part_velocity(const struct RagdollSet *set,
                                        struct RagdollId body,
                                        uint32_t part,
                                        struct RagdollVec3 *velocity,
                                        struct RagdollVec3 *spin,
                                        struct RagdollError *error);

// How many times the size of its rig a ragdoll is, as its seed made it.
RagdollStatus ragdoll_get_scale(const struct RagdollSet *set,
                                struct RagdollId body,
                                float *scale,
                                struct RagdollError *error);

// A box that holds every part, in metres.
RagdollStatus ragdoll_get_bounds(const struct RagdollSet *set,
                                 struct RagdollId body,
                                 struct RagdollBounds *bounds,
                                 struct RagdollError *error);

// The solver's own worst length error, in metres, which the drawn pose hides.
RagdollStatus ragdoll_get_length_error(const struct RagdollSet *set,
                                       struct RagdollId body,
                                       float *metres,
                                       struct RagdollError *error);

// Writes the handle of every ragdoll in a set, in no particular order, and gives their `count`. With NULL
// `bodies` and a `capacity` of zero it only gives the count. It allocates.
RagdollStatus ragdoll_read_bodies(const struct RagdollSet *set,
                                  struct RagdollId *bodies,
                                  size_t capacity,
                                  size_t *count,
                                  struct RagdollError *error);

// Validates a desc. An error names the part, joint or bone at fault.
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

// Lets go of a rig. Ragdolls made from it keep working.
void ragdoll_rig_destroy(struct RagdollRig *rig);

// How many matrices `ragdoll_read_matrices` writes.
RagdollStatus ragdoll_rig_get_part_count(const struct RagdollRig *rig,
                                         size_t *count,
                                         struct RagdollError *error);

// How many matrices `ragdoll_read_bones` writes.
RagdollStatus ragdoll_rig_get_bone_count(const struct RagdollRig *rig,
                                         size_t *count,
                                         struct RagdollError *error);

// The part that `part` hangs from, or `RAGDOLL_NONE` for the root.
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

// Gives a part and all that hang from it, as bits.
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

// Writes the whole state of a set, but for its rigs, `simd` and `threads`, and gives its `length`
// in bytes. With NULL `bytes` and a `capacity` of zero it only gives the length, which changes
// from step to step.
RagdollStatus ragdoll_save(const struct RagdollSet *set,
                           void *bytes,
                           size_t capacity,
                           size_t *length,
                           struct RagdollError *error);

// `ragdoll_save` for rollback. It leaves out what only a later release needs, so it is smaller and quicker, and
// only this release restores it.
RagdollStatus ragdoll_snapshot(const struct RagdollSet *set,
                               void *bytes,
                               size_t capacity,
                               size_t *length,
                               struct RagdollError *error);

// Makes a set the one that `ragdoll_save` or `ragdoll_snapshot` wrote. Its handles are valid
// again. `rigs` must hold the rig of every saved ragdoll, in any order; they are matched by their descs.
//
// `exact`, which may be NULL, gets whether the same calls will give the same bits as they would have.
// It is false if another release saved the state.
RagdollStatus ragdoll_restore(struct RagdollSet *set,
                              const void *bytes,
                              size_t length,
                              const struct RagdollRig *const *rigs,
                              size_t rig_count,
                              bool *exact,
                              struct RagdollError *error);

// A hash of all that `ragdoll_save` writes. Two sets of one release that have had the same calls agree
// on it, on any processor.
RagdollStatus ragdoll_get_state_hash(const struct RagdollSet *set,
                                     uint64_t *hash,
                                     struct RagdollError *error);

// Writes its space, and every object's handle, placement, velocity and surface. A geometry is only named,
// by a hash. With NULL `bytes` and a `capacity` of zero it only gives the `length`.
RagdollStatus ragdoll_world_save(const struct RagdollWorld *world,
                                 void *bytes,
                                 size_t capacity,
                                 size_t *length,
                                 struct RagdollError *error);

// Makes a world the one that `ragdoll_world_save` wrote, with the same handles. Each saved object's
// geometry must be in `geometries`, or else in the world now; they are matched by their contents.
RagdollStatus ragdoll_world_restore(struct RagdollWorld *world,
                                    const void *bytes,
                                    size_t length,
                                    const struct RagdollGeometry *const *geometries,
                                    size_t geometry_count,
                                    struct RagdollError *error);

// Makes an endless level floor with the default surface, at this height on the Y axis, in metres.
RagdollStatus ragdoll_scenery_create_floor(double height,
                                           struct RagdollScenery **scenery,
                                           struct RagdollError *error);

// Frees scenery that a `ragdoll_scenery_create_...` made.
void ragdoll_scenery_destroy(struct RagdollScenery *scenery);

// Finds the first surface that a cast meets. A cast that starts in touch with a surface and moves
// along it or away from it does not meet it. Meeting nothing is not an error.
RagdollStatus ragdoll_scenery_cast(const struct RagdollScenery *scenery,
                                   const struct RagdollCast *cast,
                                   struct RagdollHit *hit,
                                   struct RagdollError *error);

// Finds the surface under the probe's origin, taking its direction as down. A deck above the origin
// never counts.
RagdollStatus ragdoll_scenery_ground(const struct RagdollScenery *scenery,
                                     const struct RagdollCast *probe,
                                     struct RagdollHit *hit,
                                     struct RagdollError *error);

// Finds how the `object` of a hit or a push moves. One that is gone is not an error.
RagdollStatus ragdoll_scenery_get_motion(const struct RagdollScenery *scenery,
                                         struct RagdollObjectId object,
                                         struct RagdollMotion *motion,
                                         struct RagdollError *error);

// Starts a fall, in place of any that is going on.
RagdollStatus ragdoll_seed(struct RagdollSet *set,
                           struct RagdollId body,
                           const struct RagdollSeed *seed,
                           struct RagdollError *error);

// Makes an empty set. `settings` may be NULL for the defaults.
RagdollStatus ragdoll_set_create(const struct RagdollSettings *settings,
                                 struct RagdollSet **set,
                                 struct RagdollError *error);

// Makes an empty set whose every call takes and gives the convention of `space`. Its settings are the defaults,
// converted to that: to change them, start from `ragdoll_get_settings`.
RagdollStatus ragdoll_set_create_in_space(const struct RagdollSpace *space,
                                          struct RagdollSet **set,
                                          struct RagdollError *error);

// The convention of a set's calls.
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

// Parts a ragdoll at the `joint` with this index in its desc. What hangs from that becomes the new ragdoll
// `piece`, which is limp, and has the same rig, size and options. Both keep their poses and velocities.
//
// Parts and bones keep their numbers in both. Those that one lacks read as scaled to almost nothing, at the cut,
// so draw each with the whole mesh. Seeding makes either whole again.
RagdollStatus ragdoll_sever(struct RagdollSet *set,
                            struct RagdollId body,
                            uint32_t joint,
                            struct RagdollId *piece,
                            struct RagdollError *error);

// Lets go of the `RAGDOLL_DANGLE_GEAR` that a `bone` is in. That becomes the new ragdoll `piece`, which is
// drawn as a severed one is. It is one box, which answers to the number of the part that held it.
RagdollStatus ragdoll_drop_gear(struct RagdollSet *set,
                                struct RagdollId body,
                                uint32_t bone,
                                struct RagdollId *piece,
                                struct RagdollError *error);

// A bit for each part of its rig that a ragdoll has, the lowest for the first. Dropped gear has none.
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

// Converts a spin, which stays in rad/s.
RagdollStatus ragdoll_convert_spin(const struct RagdollSpace *space,
                                   RagdollWay way,
                                   struct RagdollVec3 spin,
                                   struct RagdollVec3 *converted,
                                   struct RagdollError *error);

// Converts a turn in world space, or the rotation of a piece of scenery.
RagdollStatus ragdoll_convert_rotation(const struct RagdollSpace *space,
                                       RagdollWay way,
                                       struct RagdollQuat rotation,
                                       struct RagdollQuat *converted,
                                       struct RagdollError *error);

// A few words for a status, for callers that pass no `RagdollError`. The text is never freed.
const char *ragdoll_status_text(RagdollStatus status);

// The `RAGDOLL_VERSION` that the library was built with.
uint32_t ragdoll_version(void);

// Call this at start-up, with `RAGDOLL_VERSION`. It gives `RAGDOLL_ERROR_UNSUPPORTED` unless the
// library has the same major version, and the same minor version or a later one.
RagdollStatus ragdoll_check_version(uint32_t version, struct RagdollError *error);

// Replaces the set's water with up to `RAGDOLL_MAX_WATERS` boxes, and wakes the bodies in
// whatever has changed.
RagdollStatus ragdoll_set_water(struct RagdollSet *set,
                                const struct RagdollWater *waters,
                                size_t count,
                                struct RagdollError *error);

// Writes the set's boxes of water, and gives their `count`. A `capacity` of `RAGDOLL_MAX_WATERS` is always
// enough. With a NULL array and a `capacity` of zero it only gives the count.
RagdollStatus ragdoll_read_water(const struct RagdollSet *set,
                                 struct RagdollWater *waters,
                                 size_t capacity,
                                 size_t *count,
                                 struct RagdollError *error);

// Makes an empty world. Its geometry and placements are in the convention `space`, or with NULL in the
// library's. As scenery, it is asked and answers in the library's.
RagdollStatus ragdoll_world_create(const struct RagdollSpace *space,
                                   struct RagdollWorld **world,
                                   struct RagdollError *error);

// Frees a world and its objects.
void ragdoll_world_destroy(struct RagdollWorld *world);

// The world as scenery, for steps and casts. It follows the world's changes, and is freed with the
// world. NULL gives NULL.
const struct RagdollScenery *ragdoll_world_scenery(const struct RagdollWorld *world);

// Places a geometry, which is shared and not copied. `placement` may be NULL for the origin, `surface`
// for the default, and `object` if you will never change it.
RagdollStatus ragdoll_world_add(struct RagdollWorld *world,
                                const struct RagdollGeometry *geometry,
                                const struct RagdollPlacement *placement,
                                const struct RagdollSurface *surface,
                                struct RagdollObjectId *object,
                                struct RagdollError *error);

// Takes an object out. Its handle is stale from then on.
RagdollStatus ragdoll_world_remove(struct RagdollWorld *world,
                                   struct RagdollObjectId object,
                                   struct RagdollError *error);

// Puts an object somewhere else at once, with no speed.
RagdollStatus ragdoll_world_place(struct RagdollWorld *world,
                                  struct RagdollObjectId object,
                                  const struct RagdollPlacement *placement,
                                  struct RagdollError *error);

// Says that an object went to `placement` over this tick of `dt` seconds. It keeps that velocity and spin
// until it is next moved or placed, so call this on every tick, also when it stands. With a `dt` of
// zero the placement must be the same, and nothing changes.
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

// Changes an object's friction, bounce, groups or user id, or whether it reports pushes.
RagdollStatus ragdoll_world_set_surface(struct RagdollWorld *world,
                                        struct RagdollObjectId object,
                                        const struct RagdollSurface *surface,
                                        struct RagdollError *error);

// Reads what an object is like to touch.
RagdollStatus ragdoll_world_get_surface(const struct RagdollWorld *world,
                                        struct RagdollObjectId object,
                                        struct RagdollSurface *surface,
                                        struct RagdollError *error);

// Makes an object a prop, which bodies push and are pushed by; or with NULL, immovable again. Apply
// `ragdoll_read_pushes` to it in your own physics, and move it with `ragdoll_world_move_to`.
RagdollStatus ragdoll_world_set_mass(struct RagdollWorld *world,
                                     struct RagdollObjectId object,
                                     const struct RagdollMass *mass,
                                     struct RagdollError *error);

// Reads how an object gives way. One that is immovable has a `mass` of 0.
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
