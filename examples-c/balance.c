// A character is shoved and keeps its feet, is knocked down, gets up, and is killed.

#include "check.h"
#include <math.h>

static RagdollSet *set;
static RagdollWorld *world;
static RagdollId body;

// Steps until there is an event of this `kind`, and returns it. The outside force never passes `most` newtons.
static RagdollEvent wait_for(RagdollEventKind kind, float most) {
  for (int frame = 0; frame < 15 * 60; frame++) {
    TRY(ragdoll_step(set, 1.0 / 60.0, ragdoll_world_scenery(world), NULL, &error));
    RagdollFooting footing = ragdoll_default_footing();
    TRY(ragdoll_get_footing(set, body, &footing, &error));
    CHECK(hypotf(hypotf(footing.help.x, footing.help.y), footing.help.z) <= most);
    RagdollEvent events[64] = {ragdoll_default_event()};
    size_t count;
    TRY(ragdoll_read_events(set, events, COUNT(events), &count, &error));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == kind) return events[i];
    }
  }
  CHECK(!"the event never came");
  return ragdoll_default_event();
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollGeometry *floor;
  uint32_t torso;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_find_part(desc, "torso", &torso, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &floor, &error));
  TRY(ragdoll_world_add(world, floor, NULL, NULL, NULL, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_create(set, rig, &body, &error));
  RagdollSeed seed = ragdoll_default_seed();
  TRY(ragdoll_seed(set, body, &seed, &error));
  const float weight = 70 * 9.81f;

  // One call does it all. The event says where the game's entity now stands, and which way it faces.
  TRY(ragdoll_hit(set, body, torso, (RagdollVec3){0, 0, 60}, NULL, &error));
  RagdollEvent steady = wait_for(RAGDOLL_EVENT_RECOVERED, 0.051f * weight);
  CHECK(steady.point.z > 0.2 && fabs(steady.point.y) < 0.02 && steady.normal.z > 0.8f);

  // This time it stays down until it is told.
  RagdollReactions reactions = ragdoll_default_reactions();
  TRY(ragdoll_get_reactions(set, body, &reactions, &error));
  reactions.rise_after = -1;
  TRY(ragdoll_set_reactions(set, body, &reactions, &error));
  TRY(ragdoll_hit(set, body, torso, (RagdollVec3){0, 0, 300}, NULL, &error));
  wait_for(RAGDOLL_EVENT_LOST_BALANCE, 0.051f * weight);
  wait_for(RAGDOLL_EVENT_SETTLED, 0);
  TRY(ragdoll_rise(set, body, &error));
  wait_for(RAGDOLL_EVENT_STOOD, 0.251f * weight);

  TRY(ragdoll_set_reactions(set, body, NULL, &error));
  CHECK(wait_for(RAGDOLL_EVENT_SETTLED, 0).point.y < 0.4);
  printf("balance: it stepped %.1f m, fell, got up and died\n", steady.point.z);

  ragdoll_set_destroy(set);
  ragdoll_geometry_destroy(floor);
  ragdoll_world_destroy(world);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
