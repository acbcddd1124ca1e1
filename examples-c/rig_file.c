// A horse is tuned, saved as a rig file and loaded, and falls exactly as the original does.

#include "stage.h"

enum { PARTS = 13 };

static RagdollJoint joint_named(const RagdollDesc *desc, const char *name, uint32_t *index) {
  RagdollJoint joint = ragdoll_default_joint();
  TRY(ragdoll_desc_find_joint(desc, name, index, &error));
  TRY(ragdoll_desc_get_joint(desc, *index, &joint, &error));
  return joint;
}

static void fall(RagdollDesc *desc, float *matrices) {
  RagdollSet *set;
  RagdollScenery *floor;
  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity.x = 3;
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_scenery_create_floor(0, &floor, &error));
  RagdollId body = add_body(set, desc);
  TRY(ragdoll_seed(set, body, &seed, &error));
  run_to_rest(set, body, floor);
  TRY(ragdoll_read_matrices(set, body, NULL, matrices, PARTS, 0, &error));
  ragdoll_scenery_destroy(floor);
  ragdoll_set_destroy(set);
}

int main(void) {
  RagdollDesc *tuned, *loaded;
  uint32_t tail;
  TRY(ragdoll_desc_create_quadruped(&tuned, &error));
  TRY(ragdoll_desc_find_joint(tuned, "tail", &tail, &error));
  TRY(ragdoll_desc_set_cone(tuned, tail, 1.0f, 0.5f, &error));
  TRY(ragdoll_desc_scale_limits(tuned, 0.8f, &error));
  REFUSED(INVALID, "`factor`", ragdoll_desc_scale_limits(tuned, NAN, &error));
  REFUSED(INVALID, "joints", ragdoll_desc_set_cone(tuned, 99, 1, 1, &error));

  size_t length;
  TRY(ragdoll_desc_write_text(tuned, NULL, 0, &length, &error));
  char *text = malloc(length + 1);
  CHECK(text);
  REFUSED(SHORT_BUFFER, "`capacity`", ragdoll_desc_write_text(tuned, text, length, &length, &error));
  TRY(ragdoll_desc_write_text(tuned, text, length + 1, &length, &error));
  CHECK(strlen(text) == length);

  FILE *file = tmpfile();
  CHECK(file && fwrite(text, 1, length, file) == length);
  rewind(file);
  memset(text, '?', length + 1);
  CHECK(fread(text, 1, length, file) == length && fclose(file) == 0);
  TRY(ragdoll_desc_create_from_text(text, length, &loaded, &error));

  RagdollJoint joint = joint_named(loaded, "tail", &tail);
  NEAR(joint.swing_x.max, 0.8);
  NEAR(joint.swing_z.min, -0.8);
  NEAR(joint.twist.max, 0.4);

  REFUSED(INVALID, "line ", ragdoll_desc_create_from_text(text, length / 2, &loaded, &error));
  REFUSED(INVALID, "line 2", ragdoll_desc_create_from_text("\n\xff", 2, &loaded, &error));
  REFUSED(NULL, "`text`", ragdoll_desc_create_from_text(NULL, 5, &loaded, &error));
  free(text);

  float first[PARTS * 16], second[PARTS * 16];
  fall(tuned, first);
  fall(loaded, second);
  CHECK(memcmp(first, second, sizeof first) == 0 && first[13] < 0.8f);
  printf("rig_file: %zu bytes, and the same fall to the bit\n", length);
  return 0;
}
