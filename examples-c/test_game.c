// What gameplay needs has its effect through C.

#include "stage.h"
#include <math.h>

static const RagdollVec3 still = {0, 0, 0};
static const RagdollQuat unturned = {0, 0, 0, 1};
static const RagdollDVec3 zero = {0, 0, 0};

// Each test starts with an empty set, and a world whose ground has the user id 7.
static RagdollSet *set;
static RagdollWorld *world;
static RagdollObjectId ground;
static const RagdollScenery *scenery;

static void step(int count) {
  while (count--) TRY(ragdoll_step(set, RAGDOLL_STEP, scenery, NULL, &error));
}

static void queries_meet_the_drawn_parts(void) {
  RagdollId near = drop_figure(set, zero, still), far = drop_figure(set, (RagdollDVec3){0, 0, -2}, still);
  RagdollCast cast = ragdoll_default_cast();
  RagdollPartHit hit = ragdoll_default_part_hit();
  cast.origin.y = 5;
  TRY(ragdoll_cast(set, &cast, &hit, &error));
  CHECK(hit.body.bits == near.bits && hit.part == HEAD && hit.normal.y > 0.9f);
  NEAR(hit.point.y, 5 - hit.distance);
  cast.origin.x = 3;
  TRY(ragdoll_cast(set, &cast, &hit, &error));
  CHECK(hit.body.bits == 0);

  RagdollPartHit hits[150] = {ragdoll_default_part_hit()};
  RagdollDVec3 centre = {0, 1, 1};
  size_t count, total;
  TRY(ragdoll_overlap(set, centre, 4, hits, 1, &count, &total, &error));
  CHECK(count == 1 && total == 2 && hits[0].body.bits == near.bits && hits[1].body.bits == 0);
  TRY(ragdoll_overlap(set, centre, 4, NULL, 0, &count, &total, &error));
  CHECK(count == 0 && total == 2);

  RagdollRig *rig;
  RagdollSeed seed = ragdoll_default_seed();
  TRY(ragdoll_rig_create_from_body(set, far, &rig, &error));
  for (int i = 0; i < 140; i++) {
    RagdollId more;
    seed.position.z = -3 - i;
    TRY(ragdoll_create(set, rig, &more, &error));
    TRY(ragdoll_seed(set, more, &seed, &error));
  }
  ragdoll_rig_destroy(rig);
  TRY(ragdoll_overlap(set, centre, 200, hits, COUNT(hits), &count, NULL, &error));
  CHECK(count == 142 && hits[1].body.bits == far.bits && fabsf(hits[141].distance - 143) < 0.3f);
}

static void lying_tells_the_side_and_the_ground(void) {
  RagdollId body = drop_figure(set, zero, still);
  RagdollSeed seed = ragdoll_default_seed();
  RagdollLying lying = ragdoll_default_lying();
  seed.position = (RagdollDVec3){4, 2, 0};
  for (int side = -1; side <= 1; side += 2) {
    seed.rotation = (RagdollQuat){(float)side * sqrtf(0.5f), 0, 0, sqrtf(0.5f)};
    TRY(ragdoll_seed(set, body, &seed, &error));
    TRY(ragdoll_get_lying(set, body, scenery, &lying, &error));
    CHECK(lying.face_up == (side < 0) && lying.has_ground && lying.normal.y == 1);
    NEAR(lying.rotation.x * lying.rotation.w, side * 0.5);
    NEAR(lying.ground.x, 4);
    NEAR(lying.ground.y, 0);
  }
  TRY(ragdoll_world_remove(world, ground, &error));
  TRY(ragdoll_get_lying(set, body, scenery, &lying, &error));
  CHECK(!lying.has_ground);
}

static void note_line(void *kinds, const RagdollDebugLine *line) {
  CHECK(fabs(line->from.x - 50) < 3 && fabs(line->to.x - 50) < 3);
  *(RagdollLineKind *)kinds |= line->kind;
}

static void debug_lines_are_of_the_kinds_asked_for(void) {
  RagdollId body = drop_figure(set, (RagdollDVec3){50, 0, 0}, still);
  step(10);
  for (RagdollLineKind show = 0; show < RAGDOLL_LINE_CONTACT; show++) {
    RagdollLineKind seen = 0;
    TRY(ragdoll_debug_lines(set, body, show, note_line, &seen, &error));
    CHECK(seen == show);
  }
}

static void a_moved_object_has_a_motion_that_a_shift_keeps(void) {
  RagdollPose pose = {{1, 0, 0}, {0, sinf(0.1f), 0, cosf(0.1f)}};
  RagdollMotion motion = ragdoll_default_motion();
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  TRY(ragdoll_world_move_to(world, ground, &pose, 0.5, &error));
  TRY(ragdoll_world_shift_origin(world, (RagdollDVec3){0, 30, 0}, &error));
  TRY(ragdoll_scenery_cast(scenery, &cast, &hit, &error));
  CHECK(hit.object == ground.bits && hit.distance == 30);
  TRY(ragdoll_scenery_get_motion(scenery, hit.object, &motion, &error));
  CHECK(motion.found && motion.position.y == -30 && motion.velocity.x == 2);
  NEAR(motion.spin.y, 0.4);
  NEAR(motion.rotation.y, pose.rotation.y);
  TRY(ragdoll_world_set_pose(world, ground, &(RagdollPose){zero, unturned}, &error));
  TRY(ragdoll_scenery_get_motion(scenery, hit.object, &motion, &error));
  CHECK(motion.found && motion.velocity.x == 0);
  TRY(ragdoll_scenery_get_motion(scenery, 0, &motion, &error));
  CHECK(!motion.found);
}

static void run(void (*test)(void)) {
  RagdollGeometry *plane;
  RagdollSurface surface = ragdoll_default_surface();
  surface.user_id = 7;
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_world_create(&world, &error));
  TRY(ragdoll_geometry_create_plane(&plane, &error));
  TRY(ragdoll_world_add(world, plane, NULL, &surface, &ground, &error));
  scenery = ragdoll_world_scenery(world);
  test();
  ragdoll_geometry_destroy(plane);
  ragdoll_world_destroy(world);
  ragdoll_set_destroy(set);
}

int main(void) {
  run(queries_meet_the_drawn_parts);
  run(lying_tells_the_side_and_the_ground);
  run(debug_lines_are_of_the_kinds_asked_for);
  run(a_moved_object_has_a_motion_that_a_shift_keeps);
  puts("test_game: passed");
  return 0;
}
