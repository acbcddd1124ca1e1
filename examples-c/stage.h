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
  TRY(ragdoll_desc_create_mannequin(&desc, &error));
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

#endif
