// A game's own skeleton is shot under a bridge, 100 km from the origin, and read back bone by bone.

#include "check.h"
#include "skeleton.h"
#include <math.h>

static const RagdollDVec3 camera = {100000, 20, -100000};

static RagdollWorld *build_level(void) {
  static const RagdollVec3 corners[] = {{-50, 0, -50}, {-50, 0, 50}, {50, 0, 50}, {50, 0, -50}};
  static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
  RagdollWorld *world;
  RagdollGeometry *road, *bridge;
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_geometry_create_mesh(corners, 4, indices, 2, &road, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){40, 0.3f, 8}, &bridge, &error));

  RagdollPlacement pose = {camera, {0, 0, 0, 1}};
  TRY(ragdoll_world_add(world, road, &pose, NULL, NULL, &error));
  pose.position.y += 3;
  TRY(ragdoll_world_add(world, bridge, &pose, NULL, NULL, &error));
  ragdoll_geometry_destroy(road);
  ragdoll_geometry_destroy(bridge);
  return world;
}

int main(void) {
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = bones;
  fit.bone_count = COUNT(bones);
  fit.scale = 0.01f;
  RagdollDesc *desc;
  RagdollRig *rig;
  uint32_t torso, head;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  TRY(ragdoll_desc_find_part(desc, "torso", &torso, &error));
  TRY(ragdoll_desc_find_role(desc, "head", &head, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  ragdoll_desc_destroy(desc);

  RagdollWorld *world = build_level();
  RagdollSet *set;
  RagdollId body;
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_create(set, rig, &body, &error));

  // The pose that the animation had reached: at rest, but with the left arm raised.
  RagdollTransform pose[COUNT(bones)];
  for (size_t i = 0; i < COUNT(bones); i++) pose[i] = bones[i].rest;
  pose[5].rotation = (RagdollQuat){0, 0, sinf(0.4f), cosf(0.4f)};
  RagdollSeed seed = ragdoll_default_seed();
  seed.bones = pose;
  seed.bone_count = COUNT(pose);
  seed.position = camera;
  TRY(ragdoll_seed(set, body, &seed, &error));
  TRY(ragdoll_apply_impulse(set, body, torso, (RagdollVec3){0, 0, -150}, NULL, &error));

  // Bones go straight into the renderer's own structs, measured from the camera.
  struct { int material; float matrix[16]; } drawn[COUNT(bones)];
  TRY(ragdoll_read_bones(set, body, &camera, drawn[0].matrix, COUNT(drawn), sizeof drawn[0], &error));
  CHECK(fabsf(drawn[head].matrix[13] - 1.60f) < 0.001f);
  CHECK(fabsf(drawn[6].matrix[13] - 1.444f) < 0.001f);

  RagdollState state = RAGDOLL_STATE_ACTIVE;
  int frames = 0;
  for (; state == RAGDOLL_STATE_ACTIVE && frames < 10 * 144; frames++) {
    TRY(ragdoll_step(set, 1.0 / 144.0, ragdoll_world_scenery(world), NULL, &error));
    TRY(ragdoll_get_state(set, body, &state, &error));
  }
  TRY(ragdoll_read_bones(set, body, &camera, drawn[0].matrix, COUNT(drawn), sizeof drawn[0], &error));
  CHECK(state == RAGDOLL_STATE_SETTLED);
  CHECK(drawn[head].matrix[13] > 0 && drawn[head].matrix[13] < 0.6f && drawn[head].matrix[14] < 0);

  RagdollCast probe = ragdoll_default_cast();
  RagdollHit ground = ragdoll_default_hit();
  TRY(ragdoll_get_position(set, body, &probe.origin, &error));
  TRY(ragdoll_scenery_ground(ragdoll_world_scenery(world), &probe, &ground, &error));
  CHECK(ground.found && fabs(probe.origin.y - ground.distance - camera.y) < 1e-4);
  printf("character: settled after %.1f s, its pelvis %.2f m above the road\n", frames / 144.0,
         ground.distance);

  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  ragdoll_rig_destroy(rig);
  return 0;
}
