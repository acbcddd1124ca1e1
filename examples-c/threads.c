// Shares a crowd's step between threads, and gets the same poses as on one.

#include "check.h"
#include <pthread.h>

enum { THREADS = 3, BODIES = 100, PARTS = 11 };

static void *run_one(void *job) {
  ragdoll_job_run(job);
  return NULL;
}

// A game would hand these to its job system, and not start threads for each step.
static void run_jobs(void *calls, uint32_t count, const RagdollJob *job) {
  pthread_t threads[THREADS];
  CHECK(count <= THREADS);
  for (uint32_t i = 1; i < count; i++)
    CHECK(pthread_create(&threads[i], NULL, run_one, (void *)job) == 0);
  ragdoll_job_run(job);
  for (uint32_t i = 1; i < count; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  ++*(int *)calls;
}

static RagdollSet *crowd(const RagdollRig *rig, uint32_t threads, RagdollId *bodies) {
  RagdollSet *set;
  RagdollSettings settings = ragdoll_default_settings();
  settings.threads = threads;
  TRY(ragdoll_set_create(&settings, &set, &error));
  for (int i = 0; i < BODIES; i++) {
    TRY(ragdoll_create(set, rig, &bodies[i], &error));
    RagdollOptions options = ragdoll_default_options();
    options.quality = i < 30 ? RAGDOLL_QUALITY_HIGH : RAGDOLL_QUALITY_LOW;
    TRY(ragdoll_set_options(set, bodies[i], &options, &error));
    RagdollSeed seed = ragdoll_default_seed();
    seed.position.x = 3.0 * i;
    seed.velocity.z = 2.0f + 0.05f * (float)i;
    TRY(ragdoll_seed(set, bodies[i], &seed, &error));
  }
  return set;
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollScenery *floor;
  RagdollId own[BODIES], shared[BODIES];
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_scenery_create_floor(0.0, &floor, &error));
  RagdollSet *alone = crowd(rig, 1, own), *together = crowd(rig, THREADS, shared);

  int calls = 0;
  for (int frame = 0; frame < 30; frame++) {
    TRY(ragdoll_step(alone, 1.0 / 60.0, floor, NULL, &error));
    TRY(ragdoll_step_on(together, run_jobs, &calls, 1.0 / 60.0, floor, NULL, &error));
  }
  CHECK(calls == 30);
  for (int i = 0; i < BODIES; i++) {
    float expected[PARTS][16], matrices[PARTS][16];
    TRY(ragdoll_read_matrices(alone, own[i], NULL, expected[0], PARTS, 0, &error));
    TRY(ragdoll_read_matrices(together, shared[i], NULL, matrices[0], PARTS, 0, &error));
    CHECK(memcmp(expected, matrices, sizeof matrices) == 0 && matrices[0][14] > 0.5f);
  }
  printf("threads: %d bodies fell alike on 1 and on %d threads\n", BODIES, THREADS);

  RagdollOptions options = ragdoll_default_options();
  TRY(ragdoll_get_options(together, shared[BODIES - 1], &options, &error));
  CHECK(options.quality == RAGDOLL_QUALITY_LOW);
  options.quality = 7;
  REFUSED(INVALID, "quality", ragdoll_set_options(together, shared[0], &options, &error));
  REFUSED(NULL, "run_jobs", ragdoll_step_on(together, NULL, NULL, 0.1, floor, NULL, &error));

  ragdoll_set_destroy(alone);
  ragdoll_set_destroy(together);
  ragdoll_scenery_destroy(floor);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
