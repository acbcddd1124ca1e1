// What a game does with one body, in a set that works in centimetres, with Z up and a left hand.

#include "stage.h"

enum { SHOOTER = 7001, FOREARM = 4 };

static RagdollSet *set;

static bool is_not_the_shooter(void *shooter, RagdollId body, uint32_t part) {
  RagdollOptions options = ragdoll_default_options();
  TRY(ragdoll_get_options(set, body, &options, &error));
  return options.user_id != *(uint64_t *)shooter && part < PART_COUNT;
}

static void play(const RagdollScenery *scenery, int steps) {
  while (steps--) TRY(ragdoll_step(set, RAGDOLL_STEP, scenery, NULL, &error));
}

static void a_shooter_does_not_hit_himself(RagdollId shooter, RagdollId target) {
  RagdollOptions options = ragdoll_default_options();
  options.user_id = SHOOTER;
  TRY(ragdoll_set_options(set, shooter, &options, &error));
  RagdollCast cast = ragdoll_default_cast();
  RagdollPartHit hit = ragdoll_default_part_hit();
  cast.origin = position_of(set, shooter);
  cast.direction = (RagdollVec3){0, -1, 0};
  TRY(ragdoll_cast_filtered(set, &cast, is_not_the_shooter, &options.user_id, &hit, &error));
  CHECK(hit.body.bits == target.bits && hit.distance > 270 && hit.distance < 300);
  size_t count;
  TRY(ragdoll_overlap_filtered(set, cast.origin, 400, is_not_the_shooter, &options.user_id, &hit, 1,
                               &count, NULL, &error));
  CHECK(count == 1 && hit.body.bits == target.bits);
}

static void a_small_one_drifts_down_slowly(RagdollId body, const RagdollScenery *floor) {
  RagdollOptions options = ragdoll_default_options();
  RagdollSeed seed = ragdoll_default_seed();
  options.gravity_scale = 0.5f;
  options.has_drag = true;
  options.drag = 5;
  seed.position.z = 1000;
  seed.scale = 0.5f;
  TRY(ragdoll_set_options(set, body, &options, &error));
  TRY(ragdoll_seed(set, body, &seed, &error));
  CHECK(position_of(set, body).z > 1040 && position_of(set, body).z < 1055);
  play(floor, 90);
  float scale;
  RagdollVec3 velocity, heads, spin;
  TRY(ragdoll_get_scale(set, body, &scale, &error));
  TRY(ragdoll_get_velocity(set, body, &velocity, &error));
  TRY(ragdoll_get_part_velocity(set, body, HEAD, &heads, &spin, &error));
  CHECK(scale == 0.5f && fabsf(velocity.z + 100) < 10 && fabsf(heads.z - velocity.z) < 20);

  // It is made twice as heavy in mid-fall, with no jump.
  RagdollDesc *desc;
  RagdollRig *heavy;
  RagdollDVec3 before = position_of(set, body);
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_set_mass(desc, 140, &error));
  TRY(ragdoll_rig_create(desc, &heavy, &error));
  TRY(ragdoll_set_rig(set, body, heavy, &error));
  NEAR(position_of(set, body).z, before.z);
  TRY(ragdoll_apply_impulse(set, body, TORSO, (RagdollVec3){14000, 0, 0}, NULL, &error));
  TRY(ragdoll_get_velocity(set, body, &velocity, &error));
  CHECK(fabsf(velocity.x - 100) < 1);
  ragdoll_rig_destroy(heavy);
  ragdoll_desc_destroy(desc);
}

static void a_floor_shelters_from_a_blast_unless_it_goes_through(RagdollId body, const RagdollScenery *floor) {
  run_to_rest(set, body, floor);
  RagdollDVec3 below = position_of(set, body);
  below.z = -100;
  TRY(ragdoll_blast(set, below, 300, 1000, &error));
  play(floor, 1);
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED);
  TRY(ragdoll_blast_through_scenery(set, below, 300, 1000, &error));
  play(floor, 15);
  CHECK(position_of(set, body).z > 50);
}

static void a_grip_holds_the_angle(RagdollId body, const RagdollScenery *floor) {
  RagdollGrip grip = ragdoll_default_grip();
  float matrices[PART_COUNT][16];
  grip.part = FOREARM;
  grip.anchor.z = 250;
  grip.holds_rotation = true;
  RagdollSeed standing = ragdoll_default_seed();
  TRY(ragdoll_seed(set, body, &standing, &error));
  TRY(ragdoll_set_grip(set, body, 0, &grip, &error));
  TRY(ragdoll_turn_grip(set, body, 0, (RagdollQuat){sqrtf(0.5f), 0, 0, sqrtf(0.5f)}, &error));
  play(floor, 240);
  TRY(ragdoll_read_matrices(set, body, NULL, matrices[0], PART_COUNT, 0, &error));
  CHECK(matrices[FOREARM][6] > 0.99f && fabsf(matrices[FOREARM][14] - 250) < 2);
}

// A floor at Z = 0, in the game's own units.
static bool on_cast(void *user, const RagdollCast *cast, RagdollHit *hit) {
  (void)user;
  if (cast->origin.z < 0 && cast->direction.z > 0) {
    hit->distance = (float)(-cast->origin.z / cast->direction.z);
    hit->normal.z = -1;
  } else if (cast->direction.z < 0) {
    hit->distance = fmaxf((float)cast->origin.z - cast->radius, 0) / -cast->direction.z;
    hit->normal.z = 1;
  }
  return hit->normal.z != 0 && hit->distance <= cast->distance;
}

int main(void) {
  RagdollSpace space = {{0, 0, 1}, true, 0.01};
  RagdollHost host = ragdoll_default_host();
  RagdollScenery *floor;
  host.cast = on_cast;
  TRY(ragdoll_scenery_create_host(&host, &floor, &error));
  TRY(ragdoll_set_create_in_space(&space, &set, &error));
  TRY(ragdoll_get_space(set, &space, &error));
  CHECK(space.up.z == 1 && space.left_handed);

  RagdollVec3 still = {0, 0, 0};
  RagdollId shooter = drop_figure(set, (RagdollDVec3){0, 0, 0}, still);
  RagdollId target = drop_figure(set, (RagdollDVec3){0, -300, 0}, still);
  a_shooter_does_not_hit_himself(shooter, target);
  a_small_one_drifts_down_slowly(shooter, floor);
  a_floor_shelters_from_a_blast_unless_it_goes_through(target, floor);
  a_grip_holds_the_angle(target, floor);
  printf("one_body: the target ended %.0f cm up\n", position_of(set, target).z);

  ragdoll_set_destroy(set);
  ragdoll_scenery_destroy(floor);
  return 0;
}
