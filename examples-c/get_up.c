// A runner goes limp, falls, and gets up through a blend. The game works in centimetres, with Z up,
// X forward and a left hand.

#include "skeleton.h"
#include "stage.h"

enum { BONES = COUNT(bones), THIGH = 11, CALF = 12, GROUND = 200 };

static const RagdollSpace space = {{0, 0, 1}, true, 0.01};
static RagdollBone skeleton[BONES];

// The game's animation: its left thigh swung forward by `angle`.
static void animate(RagdollTransform *pose, float angle) {
  for (size_t i = 0; i < BONES; i++) pose[i] = skeleton[i].rest;
  pose[THIGH].rotation = (RagdollQuat){0, -sinf(angle / 2), 0, cosf(angle / 2)};
}

static RagdollWorld *build_level(void) {
  RagdollWorld *world;
  RagdollGeometry *slab;
  RagdollPlacement placement = {{0, 0, GROUND - 50}, {0, 0, 0, 1}};
  TRY(ragdoll_world_create(&space, &world, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){5000, 5000, 100}, &slab, &error));
  TRY(ragdoll_world_add(world, slab, &placement, NULL, NULL, &error));
  ragdoll_geometry_destroy(slab);
  return world;
}

static RagdollVec3 turned(RagdollQuat q, RagdollVec3 v) {
  RagdollVec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z),
                   2 * (q.x * v.y - q.y * v.x)};
  return (RagdollVec3){v.x + q.w * t.x + q.y * t.z - q.z * t.y,
                       v.y + q.w * t.y + q.z * t.x - q.x * t.z,
                       v.z + q.w * t.z + q.x * t.y - q.y * t.x};
}

// Where the game draws a bone of a local pose.
static RagdollDVec3 place(const RagdollTransform *pose, uint32_t bone, RagdollDVec3 position,
                          RagdollQuat rotation) {
  RagdollVec3 at = {0, 0, 0};
  for (; bone != RAGDOLL_NONE; bone = skeleton[bone].parent) {
    RagdollVec3 by = pose[bone].translation;
    at = turned(pose[bone].rotation, at);
    at = (RagdollVec3){at.x + by.x, at.y + by.y, at.z + by.z};
  }
  at = turned(rotation, at);
  return (RagdollDVec3){position.x + at.x, position.y + at.y, position.z + at.z};
}

// Whether the game draws every bone within a millimetre of the ragdoll's.
static bool same(const RagdollTransform *pose, RagdollDVec3 position, RagdollQuat rotation,
                 float (*drawn)[16]) {
  for (uint32_t i = 0; i < BONES; i++) {
    RagdollDVec3 at = place(pose, i, position, rotation);
    if (!(hypot(hypot(at.x - drawn[i][12], at.y - drawn[i][13]), at.z - drawn[i][14]) < 0.1))
      return false;
  }
  return true;
}

int main(void) {
  for (size_t i = 0; i < BONES; i++) {
    RagdollVec3 at = bones[i].rest.translation;
    skeleton[i] = bones[i];
    skeleton[i].rest.translation = (RagdollVec3){at.z, -at.x, at.y};
  }
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = skeleton;
  fit.bone_count = BONES;
  fit.space = &space;
  RagdollDesc *desc;
  RagdollSet *set;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  RagdollId body = add_body(set, desc);
  RagdollWorld *world = build_level();
  const RagdollScenery *level = ragdoll_world_scenery(world);

  // It is in mid-stride at 420 cm/s, with its left leg coming forward at 6 rad/s.
  RagdollTransform pose[BONES], last[BONES];
  animate(last, 0.3f);
  animate(pose, 0.4f);
  RagdollSeed seed = ragdoll_default_seed();
  seed.bones = pose;
  seed.previous_bones = last;
  seed.bone_count = seed.previous_bone_count = BONES;
  seed.position = (RagdollDVec3){100, 50, GROUND + 10};
  seed.previous_position = &(RagdollDVec3){93, 50, GROUND + 10};
  seed.previous_seconds = 1.0 / 60;
  TRY(ragdoll_seed(set, body, &seed, &error));

  float drawn[BONES][16];
  TRY(ragdoll_read_bones(set, body, NULL, drawn[0], BONES, 0, &error));
  CHECK(same(pose, seed.position, seed.rotation, drawn));
  float pelvis = drawn[0][12], knee = drawn[CALF][12];
  TRY(ragdoll_step(set, RAGDOLL_STEP, level, NULL, &error));
  TRY(ragdoll_read_bones(set, body, NULL, drawn[0], BONES, 0, &error));
  CHECK(fabsf(drawn[0][12] - pelvis - 7) < 1 && drawn[CALF][12] - knee > 9);
  run_to_rest(set, body, level);
  TRY(ragdoll_read_bones(set, body, NULL, drawn[0], BONES, 0, &error));
  CHECK(drawn[0][12] > 200 && drawn[0][14] > GROUND && drawn[0][14] < GROUND + 50);

  // With no get-up clips, the standing pose serves for both.
  RagdollTransform standing[BONES], fallen[BONES];
  RagdollGetUp up = ragdoll_default_get_up();
  animate(standing, 0);
  TRY(ragdoll_plan_get_up(set, body, level, standing, standing, BONES, &up, &error));
  TRY(ragdoll_read_pose(set, body, up.position, up.rotation, RAGDOLL_RELATIVE_TO_PARENT, fallen,
                        BONES, &error));
  TRY(ragdoll_destroy(set, body, &error));
  // The pelvis part, which it stands over, has its origin within 6 cm of the pelvis bone.
  CHECK(fabs(up.position.z - GROUND) < 0.1 && fabs(up.position.x - drawn[0][12]) < 6);
  RagdollVec3 ahead = turned(up.rotation, (RagdollVec3){1, 0, 0});
  CHECK(ahead.x * up.heading.x + ahead.y * up.heading.y > 0.99f);

  for (int frame = 0; frame <= 18; frame++) {
    TRY(ragdoll_blend_poses(fallen, standing, BONES, (float)frame / 18, pose, &error));
    if (frame == 0) CHECK(same(pose, up.position, up.rotation, drawn));
  }
  CHECK(fabs(place(pose, 4, up.position, up.rotation).z - GROUND - 160) < 0.1);
  printf("get_up: fell face %s, and stood up %.0f cm further on\n", up.face_up ? "up" : "down",
         up.position.x - seed.position.x);

  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  return 0;
}
