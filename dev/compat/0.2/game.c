// A game that was written against release 0.2, and calls what that added. It never changes.

#include <math.h>
#include <ragdoll.h>
#include <stdio.h>
#include <stdlib.h>

static RagdollError error;

static void stop_unless(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, error.message);
  exit(EXIT_FAILURE);
}

#define CHECK(condition) stop_unless(condition, __LINE__)
#define TRY(call) CHECK((call) == RAGDOLL_OK)

static RagdollSet *set;
static RagdollWorld *world;

static bool comes(RagdollEventKind kind) {
  for (int frame = 0; frame < 900; frame++) {
    RagdollEvent events[64] = {ragdoll_default_event()};
    size_t count;
    TRY(ragdoll_step(set, 1.0 / 60.0, ragdoll_world_scenery(world), NULL, &error));
    TRY(ragdoll_read_events(set, events, 64, &count, &error));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == kind) return true;
    }
  }
  return false;
}

static void add_a_floor_and_a_crate(void) {
  RagdollGeometry *floor, *box;
  RagdollObjectId crate;
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &floor, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){1, 1, 1}, &box, &error));
  RagdollPlacement place = {{9, 0.5, 0}, {0, 0, 0, 1}};
  TRY(ragdoll_world_add(world, floor, NULL, NULL, NULL, &error));
  TRY(ragdoll_world_add(world, box, &place, NULL, &crate, &error));
  RagdollMass mass = ragdoll_default_mass();
  mass.mass = 12;
  mass.inertia = (RagdollVec3){2, 2, 2};
  TRY(ragdoll_world_set_mass(world, crate, &mass, &error));
  ragdoll_geometry_destroy(floor);
  ragdoll_geometry_destroy(box);
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollId body, arm;
  uint32_t shoulder;
  float mass;
  TRY(ragdoll_check_version(RAGDOLL_VERSION, &error));
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_find_joint(desc, "shoulder_l", &shoulder, &error));
  TRY(ragdoll_desc_get_mass_for_size(desc, &mass, &error));
  CHECK(mass > 30 && mass < 120);
  TRY(ragdoll_rig_create(desc, &rig, &error));
  add_a_floor_and_a_crate();
  const RagdollSpace metres = {{0, 1, 0}, false, 1};
  TRY(ragdoll_set_create_in_space(&metres, &set, &error));
  TRY(ragdoll_create(set, rig, &body, &error));
  RagdollSeed seed = ragdoll_default_seed();
  TRY(ragdoll_seed(set, body, &seed, &error));

  RagdollReactions reactions = ragdoll_default_reactions();
  RagdollVec3 velocity;
  TRY(ragdoll_hit(set, body, 1, (RagdollVec3){0, 0, 350}, NULL, &error));
  TRY(ragdoll_get_velocity(set, body, &velocity, &error));
  CHECK(fabsf(velocity.z - 5) < 0.1f);
  TRY(ragdoll_get_reactions(set, body, &reactions, &error));
  reactions.rise_after = -1;
  TRY(ragdoll_set_reactions(set, body, &reactions, &error));
  CHECK(comes(RAGDOLL_EVENT_LOST_BALANCE) && comes(RAGDOLL_EVENT_SETTLED));
  TRY(ragdoll_rise(set, body, &error));
  CHECK(comes(RAGDOLL_EVENT_STOOD));
  RagdollFooting footing = ragdoll_default_footing();
  TRY(ragdoll_get_footing(set, body, &footing, &error));
  CHECK(footing.stance == RAGDOLL_STANCE_STANDING);

  static char bytes[1 << 16];
  size_t length;
  TRY(ragdoll_sever(set, body, shoulder, &arm, &error));
  CHECK(comes(RAGDOLL_EVENT_SETTLED));
  TRY(ragdoll_snapshot(set, bytes, sizeof bytes, &length, &error));
  CHECK(length > 0);

  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
