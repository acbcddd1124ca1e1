// A short game that makes most kinds of call, for the tests that play it in a hostile process.

#ifndef TOUR_H
#define TOUR_H

#include "skeleton.h"
#include "stage.h"

// Extra bones hang from a hand, so that a pose is too large for the library to keep on the stack.
enum { TOUR_BONES = 300, TOUR_BODIES = 70, TOUR_SIDE = 33 };

typedef struct Tour {
  RagdollRig *rig;
  RagdollSet *set, *client;
  RagdollWorld *world;
  RagdollObjectId car;
  RagdollId bodies[TOUR_BODIES], replica;
  RagdollSender sender;
  RagdollTransform pose[TOUR_BONES], fallen[TOUR_BONES];
  float matrices[TOUR_BONES][16];
} Tour;

// These programs do no arithmetic of their own that could round, so it cannot depend on their mode.
static inline void tour_fit(Tour *tour) {
  static RagdollBone all[TOUR_BONES];
  for (size_t i = 0; i < TOUR_BONES; i++) {
    all[i] = i < COUNT(bones) ? bones[i] : (RagdollBone)BONE("", 7, 1, 0, 0);
    tour->pose[i] = all[i].rest;
  }
  RagdollDesc *desc;
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = all;
  fit.bone_count = TOUR_BONES;
  fit.scale = 0.01f;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  TRY(ragdoll_rig_create(desc, &tour->rig, &error));
  ragdoll_desc_destroy(desc);
}

static inline void tour_build_level(Tour *tour) {
  static RagdollVec3 vertices[TOUR_SIDE * TOUR_SIDE];
  static uint32_t indices[TOUR_SIDE * TOUR_SIDE][6];
  size_t quads = 0;
  for (uint32_t i = 0; i < COUNT(vertices); i++) {
    uint32_t x = i % TOUR_SIDE, z = i / TOUR_SIDE, quad[] = {i, i - 1, i - TOUR_SIDE, i - 1, i - TOUR_SIDE, i - TOUR_SIDE - 1};
    vertices[i] = (RagdollVec3){(float)x - 8, (float)(i * 7 % 5) / 64, (float)z - 8};
    if (x > 0 && z > 0) memcpy(indices[quads++], quad, sizeof quad);
  }
  RagdollGeometry *ground, *car;
  TRY(ragdoll_world_create(NULL, &tour->world, &error));
  TRY(ragdoll_geometry_create_mesh(vertices, COUNT(vertices), indices[0], 2 * quads, &ground, &error));
  TRY(ragdoll_geometry_create_convex_hull((RagdollVec3[]){{-1, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, -3}}, 4, &car, &error));
  TRY(ragdoll_world_add(tour->world, ground, NULL, NULL, NULL, &error));
  TRY(ragdoll_world_add(tour->world, car, &(RagdollPlacement){{0, 0, -2}, {0, 0, 0, 1}}, NULL, &tour->car, &error));
  ragdoll_geometry_destroy(ground);
  ragdoll_geometry_destroy(car);
}

// Makes all that its frames need.
static inline void tour_begin(Tour *tour) {
  tour_build_level(tour);
  RagdollSettings settings = ragdoll_default_settings();
  settings.threads = 2;
  TRY(ragdoll_set_create(&settings, &tour->set, &error));
  TRY(ragdoll_set_create(NULL, &tour->client, &error));
  TRY(ragdoll_create(tour->client, tour->rig, &tour->replica, &error));
  memset(&tour->sender, 0, sizeof tour->sender);
  for (int i = 0; i < TOUR_BODIES; i++) {
    RagdollOptions options = ragdoll_default_options();
    RagdollSeed seed = ragdoll_default_seed();
    options.pile = i < 4;
    seed.bones = seed.previous_bones = tour->pose;
    seed.bone_count = seed.previous_bone_count = TOUR_BONES;
    seed.previous_seconds = 0.25;
    seed.position = (RagdollDVec3){i < 4 ? 0 : i % 8 * 2, 0.125 + (i < 4 ? 2 * i : 0), i / 8 * 2};
    seed.scale = i % 5 == 4 ? 0.75f : 1;
    TRY(ragdoll_create(tour->set, tour->rig, &tour->bodies[i], &error));
    TRY(ragdoll_set_options(tour->set, tour->bodies[i], &options, &error));
    TRY(ragdoll_seed(tour->set, tour->bodies[i], &seed, &error));
  }
  RagdollGrip grip = ragdoll_default_grip();
  RagdollMuscles muscles = ragdoll_default_muscles();
  RagdollViewer viewer = ragdoll_default_viewer();
  grip.anchor = (RagdollDVec3){10, 2, 0};
  muscles.brace = true;
  TRY(ragdoll_set_grip(tour->set, tour->bodies[5], 0, &grip, &error));
  TRY(ragdoll_set_muscles(tour->set, tour->bodies[6], &muscles, &error));
  TRY(ragdoll_set_viewers(tour->set, &viewer, 1, &error));
}

// With NULL `run_jobs` it steps on this thread.
static inline void tour_frame(Tour *tour, int frame, RagdollRunJobs run_jobs) {
  const RagdollScenery *level = ragdoll_world_scenery(tour->world);
  double dt = frame == 12 ? 0.5 : 1.0 / 64;
  RagdollPlacement car = {{0, 0, frame / 8.0 - 2}, {0, 0, 0, 1}};
  RagdollViewer viewer = ragdoll_default_viewer();
  viewer.half_angle = frame < 20 ? 3 : 0.5f;
  TRY(ragdoll_world_move_to(tour->world, tour->car, &car, dt, &error));
  TRY(ragdoll_set_viewers(tour->set, &viewer, 1, &error));
  if (frame == 5) TRY(ragdoll_blast(tour->set, (RagdollDVec3){6, 1, 6}, 5, 8, &error));
  if (frame == 6) TRY(ragdoll_apply_impulse(tour->set, tour->bodies[7], HEAD, (RagdollVec3){9, 0, 0}, NULL, &error));
  if (run_jobs) TRY(ragdoll_step_on(tour->set, run_jobs, NULL, dt, level, NULL, &error));
  if (!run_jobs) TRY(ragdoll_step(tour->set, dt, level, NULL, &error));

  static RagdollPartHit hits[4];
  RagdollId body = tour->bodies[frame % TOUR_BODIES];
  RagdollGetUp up = ragdoll_default_get_up();
  RagdollCast cast = ragdoll_default_cast();
  size_t count;
  hits[0] = ragdoll_default_part_hit();
  cast.origin.y = 9;
  count_events(tour->set, RAGDOLL_EVENT_IMPACT, NULL);
  TRY(ragdoll_cast(tour->set, &cast, hits, &error));
  TRY(ragdoll_overlap(tour->set, cast.origin, 12, hits, COUNT(hits), &count, NULL, &error));
  TRY(ragdoll_read_matrices(tour->set, body, NULL, tour->matrices[0], TOUR_BONES, 0, &error));
  TRY(ragdoll_read_bones(tour->set, body, NULL, tour->matrices[0], TOUR_BONES, 0, &error));
  TRY(ragdoll_plan_get_up(tour->set, body, level, tour->pose, tour->pose, TOUR_BONES, &up, &error));
  TRY(ragdoll_read_pose(tour->set, body, up.position, up.rotation, RAGDOLL_RELATIVE_TO_PARENT,
                        tour->fallen, TOUR_BONES, &error));
  TRY(ragdoll_blend_poses(tour->fallen, tour->pose, TOUR_BONES, 0.25f, tour->fallen, &error));
}

static inline void tour_replicate(Tour *tour, int frame) {
  const RagdollScenery *level = ragdoll_world_scenery(tour->world);
  uint8_t update[RAGDOLL_MAX_UPDATE_BYTES];
  size_t length;
  TRY(ragdoll_write_update(tour->set, tour->bodies[0], &tour->sender, frame / 64.0, level, update,
                           sizeof update, &length, &error));
  if (length > 0)
    TRY(ragdoll_receive_update(tour->client, tour->replica, update, length, frame / 64.0, NULL, &error));
  TRY(ragdoll_pose_replicas(tour->client, frame / 64.0, level, &error));
}

// Saves and loads the game, frees it, and returns a hash of how it ended.
static inline uint64_t tour_end(Tour *tour) {
  size_t length;
  uint64_t hash, clients;
  TRY(ragdoll_save(tour->set, NULL, 0, &length, &error));
  void *saved = malloc(length);
  const RagdollRig *rigs[] = {tour->rig};
  TRY(ragdoll_save(tour->set, saved, length, &length, &error));
  TRY(ragdoll_get_state_hash(tour->client, &clients, &error));
  TRY(ragdoll_restore(tour->client, saved, length, rigs, 1, NULL, &error));
  TRY(ragdoll_get_state_hash(tour->client, &hash, &error));
  free(saved);
  ragdoll_set_destroy(tour->set);
  ragdoll_set_destroy(tour->client);
  ragdoll_world_destroy(tour->world);
  ragdoll_rig_destroy(tour->rig);
  const unsigned char *bytes = (const unsigned char *)tour->fallen;
  for (size_t i = 0; i < sizeof tour->fallen; i++) hash = hash * 31 + bytes[i];
  return hash ^ clients;
}

// All of it but the fit.
static inline uint64_t tour_play(Tour *tour, RagdollRunJobs run_jobs) {
  tour_begin(tour);
  for (int frame = 0; frame < 40; frame++) {
    tour_frame(tour, frame, run_jobs);
    tour_replicate(tour, frame);
  }
  return tour_end(tour);
}

#endif
