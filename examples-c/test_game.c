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
  for (RagdollLineKind show = 0; show <= RAGDOLL_LINE_ALL; show++) {
    RagdollLineKind seen = 0;
    TRY(ragdoll_debug_lines(set, body, show, note_line, &seen, &error));
    CHECK(seen == show);
  }
}

static void a_moved_object_has_a_motion_that_a_shift_keeps(void) {
  RagdollPlacement pose = {{1, 0, 0}, {0, sinf(0.1f), 0, cosf(0.1f)}};
  RagdollMotion motion = ragdoll_default_motion();
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  TRY(ragdoll_world_move_to(world, ground, &pose, 0.5, &error));
  TRY(ragdoll_world_shift_origin(world, (RagdollDVec3){0, 30, 0}, &error));
  TRY(ragdoll_scenery_cast(scenery, &cast, &hit, &error));
  CHECK(hit.object.bits == ground.bits && hit.distance == 30);
  TRY(ragdoll_scenery_get_motion(scenery, hit.object, &motion, &error));
  CHECK(motion.found && motion.position.y == -30 && motion.velocity.x == 2);
  NEAR(motion.spin.y, 0.4);
  NEAR(motion.rotation.y, pose.rotation.y);
  TRY(ragdoll_world_place(world, ground, &(RagdollPlacement){zero, unturned}, &error));
  TRY(ragdoll_scenery_get_motion(scenery, hit.object, &motion, &error));
  CHECK(motion.found && motion.velocity.x == 0);
  TRY(ragdoll_scenery_get_motion(scenery, (RagdollObjectId){0}, &motion, &error));
  CHECK(!motion.found);
}

static void settle(RagdollId body) {
  for (int i = 0; i < 600 && state_of(set, body) == RAGDOLL_STATE_ACTIVE; i++) step(1);
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED);
}

static void settings_and_options_read_back(void) {
  RagdollId body = drop_figure(set, zero, still);
  RagdollSettings settings = ragdoll_default_settings(), old = settings;
  RagdollOptions options = ragdoll_default_options();
  CHECK(settings.max_active == RAGDOLL_NONE && settings.max_events == 1024 && options.pile == 0);
  settings.max_active = options.pile = 3;
  settings.max_events = 4;
  settings.impact_speed = options.priority = 5;
  settings.follow_limit = 6;
  TRY(ragdoll_set_settings(set, &settings, &error));
  TRY(ragdoll_set_options(set, body, &options, &error));
  settings = ragdoll_default_settings();
  options = ragdoll_default_options();
  TRY(ragdoll_get_settings(set, &settings, &error));
  TRY(ragdoll_get_options(set, body, &options, &error));
  CHECK(settings.max_active == 3 && settings.max_events == 4 && settings.impact_speed == 5);
  CHECK(settings.follow_limit == 6 && options.pile == 3 && options.priority == 5);

  // A program from before the struct grew gets the defaults for what it lacks.
  old.struct_size = offsetof(RagdollSettings, max_active);
  old.max_events = 9;
  TRY(ragdoll_set_settings(set, &old, &error));
  TRY(ragdoll_get_settings(set, &settings, &error));
  CHECK(settings.max_events == 1024);
}

static void events_tell_of_a_bodys_life(void) {
  RagdollId body = drop_figure(set, (RagdollDVec3){9, 0.5, 0}, (RagdollVec3){0, -6, 0});
  RagdollEvent event = ragdoll_default_event();
  size_t count;
  for (int i = 0; i < 20 && !count_events(set, RAGDOLL_EVENT_IMPACT, &event); i++) step(1);
  CHECK(count_events(set, RAGDOLL_EVENT_IMPACT, &event) && event.body.bits == body.bits);
  CHECK(event.user_id == 7 && event.speed > 5 && event.normal.y > 0.99f && event.part > HEAD);
  CHECK(fabs(event.point.x - 9) < 0.3 && fabs(event.point.y) < 0.1 && stats_of(set).events > 0);
  CHECK(ragdoll_read_events(set, &event, 0, &count, NULL) == RAGDOLL_ERROR_SHORT_BUFFER);
  TRY(ragdoll_read_events(set, NULL, 0, &count, &error));
  CHECK(count == stats_of(set).events);
  settle(body);
  CHECK(count_events(set, RAGDOLL_EVENT_SETTLED, NULL) == 1 && stats_of(set).settled == 1);

  TRY(ragdoll_wake_in(set, &(RagdollBounds){{-1, -1, -1}, {1, 1, 1}}, &error));
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED);
  TRY(ragdoll_wake_in(set, &(RagdollBounds){{7, -1, -2}, {11, 1, 2}}, &error));
  step(1);
  CHECK(count_events(set, RAGDOLL_EVENT_WOKE, NULL) == 1 && stats_of(set).active == 1);
  TRY(ragdoll_end(set, body, &error));
  step(1);
  CHECK(count_events(set, RAGDOLL_EVENT_ENDED, NULL) == 1 && state_of(set, body) == RAGDOLL_STATE_ENDED);
}

static void a_landing_gives_its_momentum_to_a_surface_that_asks(void) {
  RagdollSurface surface = ragdoll_default_surface();
  surface.user_id = 8;
  surface.report_pushes = true;
  TRY(ragdoll_world_set_surface(world, ground, &surface, &error));
  RagdollId body = drop_figure(set, zero, still);
  RagdollDescInfo info = ragdoll_default_desc_info();
  RagdollDesc *desc;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  ragdoll_desc_destroy(desc);

  RagdollPush pushes[64] = {ragdoll_default_push()};
  double given = 0, weight = 0;
  for (int i = 0; i < 600 && state_of(set, body) == RAGDOLL_STATE_ACTIVE; i++) {
    size_t count;
    step(1);
    weight += info.mass * 9.81 * RAGDOLL_STEP;
    TRY(ragdoll_read_pushes(set, pushes, COUNT(pushes), &count, &error));
    CHECK(count == stats_of(set).pushes);
    for (RagdollPush *push = pushes; push < pushes + count; push++) {
      CHECK(push->body.bits == body.bits && push->object.bits == ground.bits && push->user_id == 8);
      given -= push->impulse.y;
    }
  }
  CHECK(fabs(given / weight - 1) < 0.1);
}

static void the_cap_keeps_the_nearest_and_the_unseen_are_not_solved(void) {
  RagdollId first = drop_figure(set, zero, still), second = drop_figure(set, (RagdollDVec3){30, 5, 0}, still);
  RagdollSettings settings = ragdoll_default_settings();
  RagdollViewer viewers[] = {ragdoll_default_viewer(), ragdoll_default_viewer()};
  settings.max_active = 1;
  viewers[0].position.x = -100;
  viewers[1].position.x = 50;
  TRY(ragdoll_set_settings(set, &settings, &error));
  TRY(ragdoll_set_viewers(set, viewers, COUNT(viewers), &error));
  step(45);
  CHECK(state_of(set, first) == RAGDOLL_STATE_SETTLED && state_of(set, second) == RAGDOLL_STATE_ACTIVE);
  CHECK(stats_of(set).solved == 1);

  viewers[1].direction = (RagdollVec3){1, 0, 0};
  viewers[1].half_angle = 0.5f;
  TRY(ragdoll_set_viewers(set, &viewers[1], 1, &error));
  step(2);
  CHECK(stats_of(set).solved == 0);
  TRY(ragdoll_set_viewers(set, NULL, 0, &error));
  step(1);
  CHECK(stats_of(set).solved == 1);
}

static void a_body_is_blasted_teleported_shifted_and_left_behind(void) {
  RagdollId body = drop_figure(set, (RagdollDVec3){0, 50, 0}, still);
  TRY(ragdoll_blast(set, (RagdollDVec3){-5, 51, 0}, 10, 12, &error));
  step(6);
  CHECK(fabs(position_of(set, body).x - 0.6) < 0.1);

  RagdollQuat quarter = {0, sqrtf(0.5f), 0, sqrtf(0.5f)};
  TRY(ragdoll_teleport(set, body, (RagdollDVec3){500, 50, 0}, quarter, &error));
  TRY(ragdoll_shift_origin(set, (RagdollDVec3){400, 0, 0}, &error));
  NEAR(position_of(set, body).x, 100);
  TRY(ragdoll_follow(set, body, &zero, &error));
  TRY(ragdoll_follow(set, body, NULL, &error));
  step(6);
  CHECK(fabs(position_of(set, body).z + 0.6) < 0.1);
  TRY(ragdoll_follow(set, body, &zero, &error));
  step(1);
  CHECK(state_of(set, body) == RAGDOLL_STATE_ENDED);
}

static RagdollObjectId add_box(RagdollVec3 size, RagdollDVec3 position) {
  RagdollGeometry *box;
  RagdollObjectId object;
  TRY(ragdoll_geometry_create_box(size, &box, &error));
  TRY(ragdoll_world_add(world, box, &(RagdollPlacement){position, unturned}, NULL, &object, &error));
  ragdoll_geometry_destroy(box);
  return object;
}

static void a_body_sleeps_through_a_shift_and_a_jump_and_a_press_crushes_it(void) {
  RagdollId body = drop_figure(set, zero, still);
  RagdollObjectId press = add_box((RagdollVec3){6, 1, 6}, (RagdollDVec3){-50, 0.5, 0});
  RagdollPlacement pose = {{50, 0.5, 0}, unturned};
  RagdollDVec3 by = {1000, 0, 0};
  settle(body);
  TRY(ragdoll_world_place(world, press, &pose, &error));
  TRY(ragdoll_world_shift_origin(world, by, &error));
  TRY(ragdoll_shift_origin(set, by, &error));
  step(1);
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED);

  int crushes = 0;
  pose.position = (RagdollDVec3){-1000, 1.5, 0};
  TRY(ragdoll_world_place(world, press, &pose, &error));
  while (pose.position.y > 0.55) {
    pose.position.y -= RAGDOLL_STEP;
    TRY(ragdoll_world_move_to(world, press, &pose, RAGDOLL_STEP, &error));
    step(1);
    crushes += count_events(set, RAGDOLL_EVENT_CRUSHED, NULL);
  }
  CHECK(crushes > 0 && position_of(set, body).y > 0);
}

static void a_target_behind_a_wall_is_missed(void) {
  RagdollId body = drop_figure(set, zero, still);
  int misses = 0;
  add_box((RagdollVec3){0.2f, 4, 40}, (RagdollDVec3){2, 2, 0});
  TRY(ragdoll_follow(set, body, &(RagdollDVec3){4, 0, 0}, &error));
  for (int i = 0; i < 600 && !misses; i++) {
    step(1);
    misses = count_events(set, RAGDOLL_EVENT_MISSED, NULL);
  }
  CHECK(misses == 1 && position_of(set, body).x < 2);
}

static void run(void (*test)(void)) {
  RagdollGeometry *plane;
  RagdollSurface surface = ragdoll_default_surface();
  surface.user_id = 7;
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &plane, &error));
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
  run(settings_and_options_read_back);
  run(events_tell_of_a_bodys_life);
  run(a_landing_gives_its_momentum_to_a_surface_that_asks);
  run(the_cap_keeps_the_nearest_and_the_unseen_are_not_solved);
  run(a_body_is_blasted_teleported_shifted_and_left_behind);
  run(a_body_sleeps_through_a_shift_and_a_jump_and_a_press_crushes_it);
  run(a_target_behind_a_wall_is_missed);
  puts("test_game: passed");
  return 0;
}
