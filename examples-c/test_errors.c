// Every bad call gets the right status and a message that names the fault, and changes nothing.

#include "check.h"
#include <math.h>
#include <string.h>

static RagdollDesc *desc;
static RagdollRig *rig;
static RagdollSet *set;
static RagdollWorld *world;
static const RagdollScenery *scenery;
static RagdollId body;
static float matrices[11 * 16];

static void null_pointers(void) {
  RagdollGeometry *geometry = NULL;
  RagdollChild child = {{{0, 0, 0}, {0, 0, 0, 1}}, NULL};
  RagdollPart part = ragdoll_default_part();
  RagdollCast cast = ragdoll_default_cast();
  RagdollSeed seed = ragdoll_default_seed();
  seed.bone_count = 3;
  REFUSED(NULL, "`set`", ragdoll_set_create(NULL, NULL, &error));
  REFUSED(NULL, "`desc`", ragdoll_rig_create(NULL, &rig, &error));
  REFUSED(NULL, "`rig`", ragdoll_create(set, NULL, &body, &error));
  REFUSED(NULL, "`body`", ragdoll_create(set, rig, NULL, &error));
  REFUSED(NULL, "`seed`", ragdoll_seed(set, body, NULL, &error));
  REFUSED(NULL, "`bones`", ragdoll_seed(set, body, &seed, &error));
  REFUSED(NULL, "`set`", ragdoll_step(NULL, 0.1, scenery, NULL, &error));
  REFUSED(NULL, "`scenery`", ragdoll_step(set, 0.1, ragdoll_world_scenery(NULL), NULL, &error));
  REFUSED(NULL, "`matrices`", ragdoll_read_matrices(set, body, NULL, NULL, 11, 0, &error));
  REFUSED(NULL, "`name`", ragdoll_desc_add_part(desc, &part, NULL, &error));
  REFUSED(NULL, "`hit`", ragdoll_scenery_cast(scenery, &cast, NULL, &error));
  REFUSED(NULL, "`vertices`", ragdoll_geometry_create_mesh(NULL, 3, NULL, 1, &geometry, &error));
  REFUSED(NULL, "children[0]", ragdoll_geometry_create_compound(&child, 1, &geometry, &error));
  CHECK(geometry == NULL);
  CHECK(!strcmp(ragdoll_status_text(ragdoll_wake(NULL, body, NULL)), "null pointer"));
  ragdoll_desc_destroy(NULL);
  ragdoll_geometry_destroy(NULL);
  ragdoll_rig_destroy(NULL);
  ragdoll_scenery_destroy(NULL);
  ragdoll_set_destroy(NULL);
  ragdoll_world_destroy(NULL);
}

static void stale_handles(void) {
  RagdollId stale[] = {{0}, {0}, {UINT64_MAX}}, successor;
  RagdollSeed seed = ragdoll_default_seed();
  RagdollState state;
  TRY(ragdoll_create(set, rig, &stale[1], &error));
  TRY(ragdoll_destroy(set, stale[1], &error));
  TRY(ragdoll_create(set, rig, &successor, &error));
  for (size_t i = 0; i < COUNT(stale); i++) {
    REFUSED(STALE_HANDLE, "", ragdoll_seed(set, stale[i], &seed, &error));
    REFUSED(STALE_HANDLE, "", ragdoll_read_matrices(set, stale[i], NULL, matrices, 11, 0, &error));
    REFUSED(STALE_HANDLE, "", ragdoll_get_state(set, stale[i], &state, &error));
    REFUSED(STALE_HANDLE, "", ragdoll_destroy(set, stale[i], &error));
  }
  TRY(ragdoll_get_state(set, successor, &state, &error));
  CHECK(state == RAGDOLL_STATE_UNSEEDED);
  REFUSED(STALE_HANDLE, "object", ragdoll_world_remove(world, (RagdollObjectId){0}, &error));
}

static void sizes(void) {
  RagdollGeometry *geometry;
  RagdollPart part = ragdoll_default_part();
  RagdollSeed zeroed = {0}, newer = ragdoll_default_seed();
  newer.struct_size += 8;
  matrices[0] = 42;
  REFUSED(SHORT_BUFFER, "11", ragdoll_read_matrices(set, body, NULL, matrices, 10, 0, &error));
  REFUSED(INVALID, "`stride`", ragdoll_read_matrices(set, body, NULL, matrices, 11, 16, &error));
  CHECK(matrices[0] == 42);
  REFUSED(INVALID, "`struct_size`", ragdoll_seed(set, body, &zeroed, &error));
  REFUSED(INVALID, "`struct_size`", ragdoll_seed(set, body, &newer, &error));
  REFUSED(INVALID, "`struct_size`", ragdoll_init_seed(&zeroed, 4, &error));
  REFUSED(TOO_LARGE, "`heights`",
          ragdoll_geometry_create_heightfield(matrices, SIZE_MAX, 2, 1, 1, &geometry, &error));
  REFUSED(INVALID, "11 parts", ragdoll_desc_get_part(desc, 11, &part, &error));
  REFUSED(INVALID, "part", ragdoll_pin(set, body, RAGDOLL_NONE, &error));
  part.name = "tail";
  part.shape_count = 9;
  REFUSED(INVALID, "`shape_count`", ragdoll_desc_add_part(desc, &part, NULL, &error));
}

static void enums_and_names(void) {
  RagdollSettings settings = ragdoll_default_settings();
  RagdollJoint joint = ragdoll_default_joint();
  RagdollPart part = ragdoll_default_part();
  RagdollBone bone = {"pelvis", RAGDOLL_NONE, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
  RagdollRide ride = {99, 0, 0, 0, 0};
  RagdollFit fit = ragdoll_default_fit();
  const char *warning;
  uint32_t index;
  settings.simd = joint.kind = part.shapes[0].kind = 99;
  part.name = "tail";
  fit.bones = &bone;
  fit.bone_count = 1;
  REFUSED(INVALID, "RAGDOLL_SIMD", ragdoll_set_settings(set, &settings, &error));
  REFUSED(INVALID, "RAGDOLL_JOINT", ragdoll_desc_set_joint(desc, 0, &joint, &error));
  REFUSED(INVALID, "RAGDOLL_SHAPE", ragdoll_desc_set_part(desc, 0, &part, &error));
  REFUSED(INVALID, "RAGDOLL_RIDE", ragdoll_desc_set_skeleton(desc, &bone, &ride, 1, NULL, NULL, &error));
  REFUSED(INVALID, "`tail`", ragdoll_desc_find_part(desc, "tail", &index, &error));
  REFUSED(INVALID, "UTF-8", ragdoll_desc_find_joint(desc, "\xff", &index, &error));
  REFUSED(INVALID, "no skeleton", ragdoll_desc_get_warning(desc, 0, &warning, &error));
  fit.kind = RAGDOLL_BODY_HUMANOID;
  REFUSED(INVALID, "humanoid", ragdoll_desc_create_fitted(&fit, &desc, &error));
}

static void numbers_that_are_not(void) {
  RagdollSeed seed = ragdoll_default_seed();
  RagdollSettings settings = ragdoll_default_settings();
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  RagdollPart part = ragdoll_default_part();
  RagdollDVec3 nowhere = {0, NAN, 0};
  RagdollGeometry *geometry;
  RagdollScenery *floor;
  TRY(ragdoll_desc_get_part(desc, 2, &part, &error));
  seed.velocity.x = settings.drag = cast.direction.z = part.mass = NAN;
  REFUSED(INVALID, "`velocity`", ragdoll_seed(set, body, &seed, &error));
  REFUSED(INVALID, "`drag`", ragdoll_set_settings(set, &settings, &error));
  REFUSED(INVALID, "dt", ragdoll_step(set, NAN, scenery, NULL, &error));
  REFUSED(INVALID, "impulse", ragdoll_apply_impulse(set, body, 0, seed.velocity, NULL, &error));
  REFUSED(INVALID, "point", ragdoll_apply_impulse(set, body, 0, seed.spin, &nowhere, &error));
  REFUSED(INVALID, "origin", ragdoll_read_matrices(set, body, &nowhere, matrices, 11, 0, &error));
  REFUSED(INVALID, "`direction`", ragdoll_scenery_ground(scenery, &cast, &hit, &error));
  REFUSED(INVALID, "`radius`", ragdoll_geometry_create_ball(NAN, &geometry, &error));
  REFUSED(INVALID, "`height`", ragdoll_scenery_create_floor(INFINITY, &floor, &error));
  TRY(ragdoll_desc_set_part(desc, 2, &part, &error));
  REFUSED(INVALID, "`head`", ragdoll_rig_create(desc, &rig, &error));
}

static void ignore_line(void *user, const RagdollDebugLine *line) { (void)user, (void)line; }

static void queries(void) {
  RagdollCast cast = ragdoll_default_cast();
  RagdollPartHit hit = ragdoll_default_part_hit(), zeroed = {0};
  RagdollLying lying = ragdoll_default_lying();
  RagdollDVec3 centre = {0, 1, 0};
  size_t count = 42;
  REFUSED(NULL, "`hit`", ragdoll_cast(set, &cast, NULL, &error));
  cast.radius = -1;
  REFUSED(INVALID, "`radius`", ragdoll_cast(set, &cast, &hit, &error));
  REFUSED(INVALID, "`radius`", ragdoll_overlap(set, centre, NAN, &hit, 1, &count, NULL, &error));
  REFUSED(NULL, "`hits`", ragdoll_overlap(set, centre, 1, NULL, 1, &count, NULL, &error));
  REFUSED(NULL, "`count`", ragdoll_overlap(set, centre, 1, &hit, 1, NULL, NULL, &error));
  REFUSED(INVALID, "`struct_size`", ragdoll_overlap(set, centre, 1, &zeroed, 1, &count, NULL, &error));
  CHECK(count == 42 && hit.body.bits == 0);
  REFUSED(NULL, "`scenery`", ragdoll_get_lying(set, body, NULL, &lying, &error));
  REFUSED(STALE_HANDLE, "", ragdoll_get_lying(set, hit.body, scenery, &lying, &error));
  REFUSED(NULL, "`draw`", ragdoll_debug_lines(set, body, RAGDOLL_LINE_ALL, NULL, NULL, &error));
  REFUSED(INVALID, "`show`", ragdoll_debug_lines(set, body, 8, ignore_line, NULL, &error));
}

static void gameplay(void) {
  RagdollViewer viewers[] = {ragdoll_default_viewer(), {0}};
  RagdollSettings settings = ragdoll_default_settings();
  RagdollOptions options = ragdoll_default_options();
  RagdollEvent zeroed = {0};
  RagdollDVec3 here = {0, 0, 0}, nowhere = {0, NAN, 0};
  RagdollQuat unturned = {0, 0, 0, 1}, no_turn = {0, 0, 0, 0};
  RagdollId stale = {0};
  size_t count;
  REFUSED(NULL, "`viewers`", ragdoll_set_viewers(set, NULL, 1, &error));
  REFUSED(TOO_LARGE, "`viewers`", ragdoll_set_viewers(set, viewers, RAGDOLL_MAX_VIEWERS + 1, &error));
  REFUSED(INVALID, "`struct_size`", ragdoll_set_viewers(set, viewers, 2, &error));
  viewers[0].half_angle = settings.follow_limit = options.priority = NAN;
  REFUSED(INVALID, "half_angle", ragdoll_set_viewers(set, viewers, 1, &error));
  REFUSED(INVALID, "follow_limit", ragdoll_set_settings(set, &settings, &error));
  REFUSED(INVALID, "priority", ragdoll_set_options(set, body, &options, &error));
  REFUSED(INVALID, "target", ragdoll_follow(set, body, &nowhere, &error));
  REFUSED(INVALID, "centre", ragdoll_blast(set, nowhere, 1, 1, &error));
  REFUSED(INVALID, "radius", ragdoll_blast(set, here, -1, 1, &error));
  REFUSED(INVALID, "position", ragdoll_teleport(set, body, nowhere, unturned, &error));
  REFUSED(INVALID, "turn", ragdoll_teleport(set, body, here, no_turn, &error));
  REFUSED(INVALID, "`by`", ragdoll_shift_origin(set, nowhere, &error));
  REFUSED(INVALID, "bounds", ragdoll_wake_in(set, &(RagdollBounds){here, nowhere}, &error));
  REFUSED(NULL, "`bounds`", ragdoll_wake_in(set, NULL, &error));
  REFUSED(STALE_HANDLE, "", ragdoll_follow(set, stale, &here, &error));
  REFUSED(STALE_HANDLE, "", ragdoll_teleport(set, stale, here, unturned, &error));
  REFUSED(STALE_HANDLE, "", ragdoll_end(set, stale, &error));
  REFUSED(INVALID, "`struct_size`", ragdoll_read_events(set, &zeroed, 1, &count, &error));
  REFUSED(NULL, "`pushes`", ragdoll_read_pushes(set, NULL, 1, &count, &error));
  REFUSED(NULL, "`count`", ragdoll_read_pushes(set, NULL, 0, NULL, &error));
  REFUSED(NULL, "`stats`", ragdoll_get_stats(set, NULL, &error));
}

static void moving_and_host_scenery(void) {
  RagdollHost host = ragdoll_default_host();
  RagdollScenery *made;
  RagdollGeometry *ball;
  RagdollObjectId object;
  RagdollPlacement far = {{1e6, 0, 0}, {0, 0, 0, 1}};
  RagdollVec3 up = {0, 1, 0};
  REFUSED(NULL, "`host`", ragdoll_scenery_create_host(NULL, &made, &error));
  REFUSED(NULL, "`cast`", ragdoll_scenery_create_host(&host, &made, &error));
  REFUSED(NULL, "`pieces`", ragdoll_pieces_add_plane(NULL, NULL, up, 0, &error));
  REFUSED(NULL, "`corners`", ragdoll_pieces_add_triangles(NULL, NULL, NULL, 1, &error));
  REFUSED(NULL, "`changes`", ragdoll_changes_add(NULL, (RagdollObjectId){0}, NULL, &error));
  REFUSED(NULL, "`motion`", ragdoll_scenery_get_motion(scenery, (RagdollObjectId){1}, NULL, &error));
  TRY(ragdoll_geometry_create_ball(1, &ball, &error));
  TRY(ragdoll_world_add(world, ball, NULL, NULL, &object, &error));
  ragdoll_geometry_destroy(ball);
  REFUSED(NULL, "`placement`", ragdoll_world_move_to(world, object, NULL, 1, &error));
  REFUSED(INVALID, "`dt`", ragdoll_world_move_to(world, object, &far, NAN, &error));
  REFUSED(INVALID, "`place`", ragdoll_world_move_to(world, object, &far, 0.01, &error));
  REFUSED(INVALID, "`by`", ragdoll_world_shift_origin(world, (RagdollDVec3){NAN, 0, 0}, &error));
  TRY(ragdoll_world_remove(world, object, &error));
  REFUSED(STALE_HANDLE, "object", ragdoll_world_move_to(world, object, &far, 1000, &error));
}

int main(void) {
  RagdollSeed seed = ragdoll_default_seed();
  float before[11 * 16];
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_world_create(NULL, &world, &error));
  scenery = ragdoll_world_scenery(world);
  TRY(ragdoll_create(set, rig, &body, &error));
  TRY(ragdoll_seed(set, body, &seed, &error));
  TRY(ragdoll_step(set, 0.1, scenery, NULL, &error));
  TRY(ragdoll_read_matrices(set, body, NULL, before, 11, 0, &error));

  null_pointers();
  stale_handles();
  sizes();
  enums_and_names();
  numbers_that_are_not();
  queries();
  gameplay();
  moving_and_host_scenery();

  TRY(ragdoll_read_matrices(set, body, NULL, matrices, 11, 0, &error));
  CHECK(!memcmp(before, matrices, sizeof before));
  ragdoll_desc_destroy(desc);
  ragdoll_rig_destroy(rig);
  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  puts("test_errors: passed");
  return 0;
}
