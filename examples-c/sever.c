// A swordsman drops his sword, loses a forearm, and falls in three pieces.

#include "check.h"
#include "skeleton.h"
#include <math.h>
#include <string.h>

enum { FOREARM = 6, HAND = 10, SWORD = COUNT(bones), BONES };

// How large a bone is drawn, against its size at rest.
static float size_of(const RagdollSet *set, RagdollId body, int bone) {
  float drawn[BONES][16];
  TRY(ragdoll_read_bones(set, body, NULL, drawn[0], BONES, 0, &error));
  const float *axis = drawn[bone];
  return 100 * sqrtf(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
}

static RagdollDesc *fit_swordsman(void) {
  RagdollBone all[BONES] = {[SWORD] = BONE("socket_r", HAND, -5, -5, 0)};
  memcpy(all, bones, sizeof bones);
  // The corners of the blade, in the skeleton's space.
  RagdollSkinVertex blade[8];
  for (int i = 0; i < 8; i++) {
    RagdollVec3 corner = {i & 1 ? -62 : -64, i & 2 ? 97 : 103, i & 4 ? -10 : 90};
    blade[i] = (RagdollSkinVertex){corner, {SWORD}, {1}};
  }
  const char *const left_alone[] = {"foot_l"};
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = all;
  fit.bone_count = BONES;
  fit.scale = 0.01f;
  fit.accessories = blade;
  fit.accessory_count = COUNT(blade);
  fit.left_alone = left_alone;
  fit.left_alone_count = COUNT(left_alone);
  RagdollDesc *desc;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  return desc;
}

int main(void) {
  // Two hands, a foot and the sword. Make the sword turn less in his hand.
  RagdollDesc *desc = fit_swordsman();
  RagdollDescInfo info = ragdoll_default_desc_info();
  RagdollDangle sword = ragdoll_default_dangle();
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  TRY(ragdoll_desc_get_dangle(desc, 3, &sword, &error));
  CHECK(info.dangle_count == 4 && sword.kind == RAGDOLL_DANGLE_GEAR && sword.bones[0] == SWORD);
  sword.twist = (RagdollAngleRange){-1, 1};
  TRY(ragdoll_desc_remove_dangle(desc, 3, &error));
  TRY(ragdoll_desc_add_dangle(desc, &sword, &error));

  RagdollRig *rig;
  RagdollSet *set;
  RagdollWorld *world;
  RagdollGeometry *floor;
  RagdollId pieces[3];
  uint32_t elbow, forearm;
  TRY(ragdoll_desc_find_joint(desc, "elbow_l", &elbow, &error));
  TRY(ragdoll_desc_find_part(desc, "forearm_l", &forearm, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &floor, &error));
  TRY(ragdoll_world_add(world, floor, NULL, NULL, NULL, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_create(set, rig, &pieces[0], &error));
  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity = (RagdollVec3){0, 1, -2};
  TRY(ragdoll_seed(set, pieces[0], &seed, &error));

  uint64_t parts;
  TRY(ragdoll_sever(set, pieces[0], elbow, &pieces[1], &error));
  TRY(ragdoll_drop_gear(set, pieces[0], SWORD, &pieces[2], &error));
  TRY(ragdoll_get_parts(set, pieces[1], &parts, &error));
  CHECK(parts == (uint64_t)1 << forearm);
  TRY(ragdoll_apply_impulse(set, pieces[1], forearm, (RagdollVec3){2, 1, 0}, NULL, &error));
  for (int frame = 0; frame < 6 * 60; frame++) {
    TRY(ragdoll_step(set, 1.0 / 60.0, ragdoll_world_scenery(world), NULL, &error));
  }

  // Each piece is drawn with the whole mesh, and shows only its own bones.
  static const int own[] = {HAND, FOREARM, SWORD};
  for (int piece = 0; piece < 3; piece++) {
    RagdollState state;
    TRY(ragdoll_get_state(set, pieces[piece], &state, &error));
    CHECK(state == RAGDOLL_STATE_SETTLED);
    for (int bone = 0; bone < 3; bone++) {
      CHECK(fabsf(size_of(set, pieces[piece], own[bone]) - (bone == piece ? 1.0f : 0.0f)) < 0.001f);
    }
  }
  printf("sever: a body, a forearm and a sword came to rest\n");

  ragdoll_set_destroy(set);
  ragdoll_geometry_destroy(floor);
  ragdoll_world_destroy(world);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
