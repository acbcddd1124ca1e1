// A set of built-in figures, for the programs that are about something else.

#ifndef STAGE_H
#define STAGE_H

#include "check.h"

enum { PELVIS, TORSO, HEAD, PART_COUNT = 11 };

// Adds the built-in figure, standing limp at `position`.
static inline RagdollId drop_figure(RagdollSet *set, RagdollDVec3 position, RagdollVec3 velocity) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollId body;
  RagdollSeed seed = ragdoll_default_seed();
  seed.position = position;
  seed.velocity = velocity;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_create(set, rig, &body, &error));
  TRY(ragdoll_seed(set, body, &seed, &error));
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return body;
}

static inline RagdollDVec3 position_of(const RagdollSet *set, RagdollId body) {
  RagdollDVec3 position;
  TRY(ragdoll_get_position(set, body, &position, &error));
  return position;
}

static inline RagdollState state_of(const RagdollSet *set, RagdollId body) {
  RagdollState state;
  TRY(ragdoll_get_state(set, body, &state, &error));
  return state;
}

// Steps until the body has settled, which it must within 15 s.
static inline void run_to_rest(RagdollSet *set, RagdollId body, const RagdollScenery *scenery) {
  for (int step = 0; step < 900 && state_of(set, body) == RAGDOLL_STATE_ACTIVE; step++)
    TRY(ragdoll_step(set, RAGDOLL_STEP, scenery, NULL, &error));
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED);
}

// Adds a ragdoll of this desc, unseeded, and destroys the desc.
static inline RagdollId add_body(RagdollSet *set, RagdollDesc *desc) {
  RagdollRig *rig;
  RagdollId body;
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_create(set, rig, &body, &error));
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return body;
}

// How many events of a kind the last step had. `last`, unless NULL, gets the last of them.
static inline int count_events(const RagdollSet *set, RagdollEventKind kind, RagdollEvent *last) {
  static RagdollEvent events[1024];
  size_t count;
  int found = 0;
  events[0] = ragdoll_default_event();
  TRY(ragdoll_read_events(set, events, COUNT(events), &count, &error));
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind != kind) continue;
    if (last) *last = events[i];
    found++;
  }
  return found;
}

static inline RagdollStats stats_of(const RagdollSet *set) {
  RagdollStats stats = ragdoll_default_stats();
  TRY(ragdoll_get_stats(set, &stats, &error));
  return stats;
}

#endif
