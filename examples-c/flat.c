// A 2D character runs into a wall and falls, in pixels with Y down.

#include "stage.h"

#define UP -1.5707963f
#define DOWN 1.5707963f

enum { GROUND = 400, WALL = 420 };

static const RagdollFlatSpace space = {100, true};

// It faces +X. Each has a name, a parent, a joint and an angle, a length, a thickness, and limits.
static const RagdollFlatBone bones[] = {
    {"trunk", RAGDOLL_NONE, {{0, -95}, UP}, 55, 26, false, {0, 0}},
    {"head", 0, {{0, -150}, UP}, 25, 22, true, {-0.5f, 0.7f}},
    {"arm", 0, {{0, -143}, DOWN}, 60, 9, false, {0, 0}},
    {"thigh", 0, {{0, -95}, DOWN}, 45, 16, true, {-2.0f, 0.3f}},
    {"calf", 3, {{0, -50}, DOWN}, 48, 12, true, {0, 2.4f}},
};

// Returns how far the knee is bent at the end.
static float fall(RagdollSet *set, RagdollId body, const RagdollScenery *level, bool mirrored) {
  RagdollFlatPose poses[COUNT(bones)];
  RagdollFlatVelocity velocities[COUNT(bones)] = {{{0, 0}, 0}};
  for (size_t i = 0; i < COUNT(bones); i++) {
    poses[i] = bones[i].rest;
    poses[i].position.x += 300;
    poses[i].position.y += GROUND - 20;
  }
  velocities[2].spin = -6;
  RagdollFlatSeed seed = ragdoll_default_flat_seed();
  seed.poses = poses;
  seed.velocities = velocities;
  seed.count = COUNT(poses);
  seed.velocity.x = 300;
  seed.mirrored = mirrored;
  TRY(ragdoll_seed_flat(set, body, &seed, &space, &error));
  TRY(ragdoll_step(set, RAGDOLL_STEP, level, NULL, &error));
  TRY(ragdoll_read_flat(set, body, &space, poses, COUNT(poses), &error));
  CHECK(fabs(poses[0].position.x - 305) < 1 && poses[2].angle < DOWN - 0.05f);

  RagdollVec3 blow;
  TRY(ragdoll_flat_vector_to_world(&space, (RagdollVec2){0, 5000}, &blow, &error));
  NEAR(blow.y, -50);
  TRY(ragdoll_apply_impulse(set, body, 0, blow, NULL, &error));
  run_to_rest(set, body, level);
  TRY(ragdoll_read_flat(set, body, &space, poses, COUNT(poses), &error));
  for (size_t i = 0; i < COUNT(poses); i++)
    CHECK(poses[i].position.x < WALL && poses[i].position.y < GROUND);
  CHECK(poses[0].position.y > GROUND - 70);

  RagdollDVec2 root;
  RagdollDVec3 again;
  TRY(ragdoll_flat_point_from_world(&space, position_of(set, body), &root, &error));
  TRY(ragdoll_flat_point_to_world(&space, root, &again, &error));
  NEAR(root.y, poses[0].position.y);
  NEAR(again.y, -root.y / 100);
  return remainderf(poses[4].angle - poses[3].angle, 4 * DOWN);
}

static void bad_calls(RagdollSet *set, RagdollId body, RagdollScenery *level) {
  RagdollFlatPose poses[COUNT(bones)] = {{{0, 0}, 0}};
  RagdollFlatSeed seed = ragdoll_default_flat_seed();
  RagdollFlatBone thin = bones[0];
  RagdollFlatSpace tiny = {0, false};
  RagdollDVec2 line[] = {{0, 0}, {NAN, 0}};
  RagdollDesc *desc;
  RagdollScenery *floor;
  RagdollId solid = drop_figure(set, (RagdollDVec3){0, 0, 0}, (RagdollVec3){0, 0, 0});
  thin.thickness = 0;
  seed.count = 2;
  REFUSED(INVALID, "`trunk`", ragdoll_desc_create_from_flat_bones(&thin, 1, &space, &desc, &error));
  REFUSED(INVALID, "`pixels_per_metre`", ragdoll_desc_create_from_flat_bones(bones, 1, &tiny, &desc, &error));
  REFUSED(NULL, "`poses`", ragdoll_seed_flat(set, body, &seed, &space, &error));
  seed.poses = poses;
  REFUSED(INVALID, "2 poses", ragdoll_seed_flat(set, body, &seed, &space, &error));
  REFUSED(SHORT_BUFFER, "`capacity`", ragdoll_read_flat(set, body, &space, poses, 2, &error));
  REFUSED(INVALID, "`flat`", ragdoll_read_flat(set, solid, &space, poses, 2, &error));
  REFUSED(INVALID, "point 1", ragdoll_scenery_add_line(level, line, 2, &space, NULL, &error));
  TRY(ragdoll_scenery_create_floor(0, &floor, &error));
  REFUSED(INVALID, "`scenery`", ragdoll_scenery_add_line(floor, line, 2, &space, NULL, &error));
  ragdoll_scenery_destroy(floor);
}

int main(void) {
  static const RagdollDVec2 outline[] = {{-500, GROUND}, {WALL, GROUND}, {WALL, 0}};
  RagdollScenery *level;
  RagdollDesc *desc;
  RagdollSet *set;
  RagdollDescInfo info = ragdoll_default_desc_info();
  TRY(ragdoll_scenery_create_flat(&level, &error));
  TRY(ragdoll_scenery_add_line(level, outline, COUNT(outline), &space, NULL, &error));
  TRY(ragdoll_desc_create_from_flat_bones(bones, COUNT(bones), &space, &desc, &error));
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  CHECK(info.flat && !info.self_collision && info.part_count == COUNT(bones));
  TRY(ragdoll_set_create(NULL, &set, &error));
  RagdollId body = add_body(set, desc);

  float knee = fall(set, body, level, false), flipped = fall(set, body, level, true);
  CHECK(knee > -0.05f && knee < 2.45f && flipped < 0.05f && flipped > -2.45f);
  printf("flat: its knee ends at %.2f rad, and at %.2f when it faces the other way\n", knee, flipped);
  bad_calls(set, body, level);

  ragdoll_set_destroy(set);
  ragdoll_scenery_destroy(level);
  return 0;
}
