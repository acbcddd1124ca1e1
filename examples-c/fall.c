// Shoves the built-in humanoid over on a floor.

#include <ragdoll.h>
#include <stdio.h>
#include <stdlib.h>

static RagdollError error;

static void check(RagdollStatus status) {
  if (status == RAGDOLL_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(EXIT_FAILURE);
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollSet *set;
  RagdollScenery *floor;
  RagdollId body;
  check(ragdoll_check_version(RAGDOLL_VERSION, &error));
  check(ragdoll_desc_create_humanoid(&desc, &error));
  check(ragdoll_rig_create(desc, &rig, &error));
  check(ragdoll_set_create(NULL, &set, &error));
  check(ragdoll_scenery_create_floor(0.0, &floor, &error));
  check(ragdoll_create(set, rig, &body, &error));

  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity.z = 3.0f;
  check(ragdoll_seed(set, body, &seed, &error));

  float matrices[11][16];
  for (int frame = 0; frame < 600; frame++) {
    check(ragdoll_step(set, 1.0 / 60.0, floor, NULL, &error));
    check(ragdoll_read_matrices(set, body, NULL, matrices[0], 11, 0, &error));
  }
  const float *head = &matrices[2][12];
  printf("fall: the head is at (%.2f, %.2f, %.2f)\n", head[0], head[1], head[2]);

  ragdoll_scenery_destroy(floor);
  ragdoll_set_destroy(set);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return head[1] > 0.0f && head[1] < 0.5f && head[2] > 0.5f ? EXIT_SUCCESS : EXIT_FAILURE;
}
