// The samples of docs/c.md that are in no other program.

#include "check.h"
#include "skeleton.h"

enum { BONE_COUNT = COUNT(bones) };

static void check(RagdollStatus status) { TRY(status); }

// A floor at the height that `level` points to.
static bool my_ray(const double *level, RagdollDVec3 origin, RagdollVec3 direction, float most,
                   float *distance, RagdollVec3 *normal) {
  *distance = (float)(*level - origin.y) / direction.y;
  *normal = (RagdollVec3){0, 1, 0};
  return direction.y < 0 && *distance >= 0 && *distance <= most;
}

static bool on_cast(void *level, const RagdollCast *cast, RagdollHit *hit) {
  return my_ray(level, cast->origin, cast->direction, cast->distance, &hit->distance, &hit->normal);
}

static void stiffen_a_knee(RagdollDesc *desc) {
  uint32_t knee;
  RagdollJoint joint = ragdoll_default_joint();
  check(ragdoll_desc_find_joint(desc, "knee_l", &knee, &error));
  check(ragdoll_desc_get_joint(desc, knee, &joint, &error));
  joint.bend.max = 1.5f;
  check(ragdoll_desc_set_joint(desc, knee, &joint, &error));

  joint = ragdoll_default_joint();
  check(ragdoll_desc_get_joint(desc, knee, &joint, &error));
  NEAR(joint.bend.max, 1.5);
}

static bool has_settled(const RagdollSet *set) {
  RagdollEvent events[1024] = {ragdoll_default_event()};
  size_t count;
  check(ragdoll_read_events(set, events, 1024, &count, &error));
  return count > 0 && events[count - 1].kind == RAGDOLL_EVENT_SETTLED;
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollSet *set;
  RagdollScenery *scenery;
  RagdollId body;
  RagdollTransform pose[BONE_COUNT];
  RagdollDVec3 position = {5, 2, 0};
  float matrices[BONE_COUNT][16];
  double level = 2, dt = 1.0 / 60;
  for (size_t i = 0; i < BONE_COUNT; i++) pose[i] = bones[i].rest;
  check(ragdoll_set_create(NULL, &set, &error));

  RagdollHost host = ragdoll_default_host();
  host.user = &level;
  host.cast = on_cast;
  check(ragdoll_scenery_create_host(&host, &scenery, &error));

  RagdollFit fit = ragdoll_default_fit();
  fit.bones = bones;
  fit.bone_count = BONE_COUNT;
  fit.scale = 0.01f;
  check(ragdoll_desc_create_fitted(&fit, &desc, &error));
  check(ragdoll_rig_create(desc, &rig, &error));

  RagdollSeed seed = ragdoll_default_seed();
  seed.bones = pose;
  seed.bone_count = BONE_COUNT;
  seed.position = position;
  check(ragdoll_create(set, rig, &body, &error));
  check(ragdoll_seed(set, body, &seed, &error));

  check(ragdoll_step(set, dt, scenery, NULL, &error));
  check(ragdoll_read_bones(set, body, NULL, matrices[0], BONE_COUNT, 0, &error));
  CHECK(fabsf(matrices[0][12] - 5) < 0.1f && matrices[0][13] > 2.8f);

  for (int frame = 0; !has_settled(set); frame++) {
    CHECK(frame < 900);
    check(ragdoll_step(set, dt, scenery, NULL, &error));
  }
  stiffen_a_knee(desc);
  puts("manual: passed");

  ragdoll_scenery_destroy(scenery);
  ragdoll_set_destroy(set);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
