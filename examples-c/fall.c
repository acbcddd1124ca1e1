// Shoves the built-in figure over on a floor.

#include "check.h"

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollSet *set;
  RagdollScenery *floor;
  RagdollId body;
  TRY(ragdoll_check_version(RAGDOLL_VERSION, &error));
  TRY(ragdoll_desc_create_mannequin(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_scenery_create_floor(0.0, &floor, &error));
  TRY(ragdoll_create(set, rig, &body, &error));

  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity.z = 3.0f;
  TRY(ragdoll_seed(set, body, &seed, &error));

  float matrices[11][16];
  for (int frame = 0; frame < 600; frame++) {
    TRY(ragdoll_step(set, 1.0 / 60.0, floor, NULL, &error));
    TRY(ragdoll_read_matrices(set, body, NULL, matrices[0], 11, 0, &error));
  }

  const float *head = &matrices[2][12];
  printf("fall: the head is at (%.2f, %.2f, %.2f)\n", head[0], head[1], head[2]);
  CHECK(head[1] > 0.0f && head[1] < 0.5f && head[2] > 0.5f);

  ragdoll_scenery_destroy(floor);
  ragdoll_set_destroy(set);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
