// A guard stands with a limp arm, flinches, is knocked down, is dragged to a pool and floats.

#include "check.h"

enum { TORSO = 1, UPPER_ARM = 3, FOREARM = 4 };

static RagdollSet *set;
static RagdollScenery *ground;
static RagdollId body;
static float matrices[11][16];

// Plays some frames, and counts the events of one kind.
static int play(int frames, RagdollEventKind kind) {
  int seen = 0;
  while (frames--) {
    RagdollEvent events[64] = {ragdoll_default_event()};
    size_t count;
    TRY(ragdoll_step(set, 1.0 / 60.0, ground, NULL, &error));
    TRY(ragdoll_read_events(set, events, COUNT(events), &count, &error));
    while (count--) seen += events[count].kind == kind;
  }
  TRY(ragdoll_read_matrices(set, body, NULL, matrices[0], 11, 0, &error));
  return seen;
}

static void stand_and_fall(const RagdollRig *rig) {
  // A game gives its animated bones here, on every frame.
  RagdollSeed pose = ragdoll_default_seed();
  TRY(ragdoll_seed(set, body, &pose, &error));
  TRY(ragdoll_animate(set, body, &pose, &error));

  RagdollTone animated = ragdoll_default_tone(), limp = ragdoll_default_tone();
  animated.strength = animated.animated = 1.0f;
  uint64_t arm;
  TRY(ragdoll_rig_get_branch(rig, UPPER_ARM, &arm, &error));
  TRY(ragdoll_set_tone(set, body, UINT64_MAX, &animated, 0.0f, &error));
  TRY(ragdoll_set_tone(set, body, arm, &limp, 0.2f, &error));
  TRY(ragdoll_apply_impulse(set, body, TORSO, (RagdollVec3){0, 0, -10}, NULL, &error));
  CHECK(play(120, RAGDOLL_EVENT_KNOCKED_DOWN) == 0);
  NEAR(matrices[TORSO][13], 1.08);
  CHECK(matrices[FOREARM][12] < 0.3f);

  TRY(ragdoll_apply_impulse(set, body, TORSO, (RagdollVec3){0, 0, 150}, NULL, &error));
  CHECK(play(1, RAGDOLL_EVENT_KNOCKED_DOWN) == 1);
  RagdollMuscles muscles = ragdoll_default_muscles();
  TRY(ragdoll_get_muscles(set, body, &muscles, &error));
  muscles.brace = true;
  TRY(ragdoll_set_muscles(set, body, &muscles, &error));
  TRY(ragdoll_set_tone(set, body, UINT64_MAX, &limp, 0.1f, &error));
  CHECK(play(600, RAGDOLL_EVENT_SETTLED) == 1);
  TRY(ragdoll_get_tone(set, body, TORSO, &animated, &error));
  CHECK(animated.strength == 0.0f && matrices[TORSO][13] < 0.4f);
}

static void drag_and_drop(void) {
  RagdollWater pool = ragdoll_default_water();
  pool.bounds.min.x = 3.0;
  pool.bounds.max.y = 2.0;
  TRY(ragdoll_set_water(set, &pool, 1, &error));

  RagdollGrip grip = ragdoll_default_grip();
  grip.part = FOREARM;
  grip.point.y = 0.3f;
  grip.anchor.y = 5.0;
  TRY(ragdoll_set_grip(set, body, 0, &grip, &error));
  for (int frame = 0; frame < 480; frame++) {
    grip.anchor.x = fmin(frame / 60.0, 6.0);
    TRY(ragdoll_move_grip(set, body, 0, grip.anchor, &error));
    play(1, RAGDOLL_EVENT_SPLASH);
  }
  // It swings, so the pull is its weight only on average.
  float force = 0.0f;
  for (int frame = 0; frame < 600; frame++) {
    float now;
    play(1, RAGDOLL_EVENT_SPLASH);
    TRY(ragdoll_get_grip_force(set, body, 0, &now, &error));
    force += now / 600.0f;
  }
  CHECK(force > 500.0f && force < 900.0f);
  REFUSED(INVALID, "`number`", ragdoll_set_grip(set, body, RAGDOLL_MAX_GRIPS, NULL, &error));

  grip.break_force = 300.0f;
  TRY(ragdoll_set_grip(set, body, 0, &grip, &error));
  CHECK(play(10, RAGDOLL_EVENT_GRIP_BROKE) == 1);
  CHECK(play(900, RAGDOLL_EVENT_SPLASH) == 1);
  printf("muscles: it hung by %.0f N, and floats at %.2f m\n", force, matrices[TORSO][13]);
  CHECK(matrices[TORSO][13] > 1.4f && matrices[TORSO][13] < 2.1f);
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_scenery_create_floor(0.0, &ground, &error));
  TRY(ragdoll_create(set, rig, &body, &error));

  stand_and_fall(rig);
  drag_and_drop();

  ragdoll_scenery_destroy(ground);
  ragdoll_set_destroy(set);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
