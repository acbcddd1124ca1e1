// A game that was written against release 0.1. It never changes.

#include <math.h>
#include <ragdoll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static RagdollError error;

static void stop_unless(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, error.message);
  exit(EXIT_FAILURE);
}

#define CHECK(condition) stop_unless(condition, __LINE__)
#define TRY(call) CHECK((call) == RAGDOLL_OK)
#define BONE(name, parent, x, y, z) {name, parent, {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}}

enum { BONES = 15, TRUCK = 7 };

static const RagdollSpace unreal = {{0, 0, 1}, true, 0.01};
static const RagdollBone bones[BONES] = {
    BONE("pelvis", RAGDOLL_NONE, 0, 0, 97), BONE("chest", 0, 0, 0, 25),
    BONE("skull", 1, 0, 0, 35),             BONE("upperarm_l", 1, 0, -19, 22),
    BONE("lowerarm_l", 3, 0, -21, -21),     BONE("hand_l", 4, 2, -18, -18),
    BONE("upperarm_r", 1, 0, 19, 22),       BONE("lowerarm_r", 6, 0, 21, -21),
    BONE("hand_r", 7, 2, 18, -18),          BONE("thigh_l", 0, 0, -9, -5),
    BONE("calf_l", 9, 1, 0, -42),           BONE("foot_l", 10, -1, 0, -42),
    BONE("thigh_r", 0, 0, 9, -5),           BONE("calf_r", 12, 1, 0, -42),
    BONE("foot_r", 13, -1, 0, -42),
};

static RagdollTransform pose[BONES];
static RagdollRig *rig;
static RagdollSet *set;
static RagdollWorld *world;
static const RagdollScenery *level;
static RagdollObjectId truck;
static double now;
static unsigned heard;  // A bit for each kind of event.

static void fit_a_rig(void) {
  RagdollBoneMapEntry head = {"head", "skull"};
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = bones;
  fit.bone_count = BONES;
  fit.space = &unreal;
  fit.bone_map = &head;
  fit.bone_map_count = 1;
  fit.kind = RAGDOLL_BODY_HUMANOID;
  RagdollDesc *desc, *loaded;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));

  RagdollJoint joint = ragdoll_default_joint();
  RagdollPart part = ragdoll_default_part();
  TRY(ragdoll_desc_get_joint(desc, 0, &joint, &error));
  TRY(ragdoll_desc_set_joint(desc, 0, &joint, &error));
  TRY(ragdoll_desc_get_part(desc, 0, &part, &error));
  TRY(ragdoll_desc_set_part(desc, 0, &part, &error));
  CHECK(joint.kind == RAGDOLL_JOINT_BALL && !strcmp(part.name, "pelvis"));

  static char text[1 << 16];
  size_t length;
  RagdollDescInfo info = ragdoll_default_desc_info();
  TRY(ragdoll_desc_write_text(desc, text, sizeof text, &length, &error));
  TRY(ragdoll_desc_create_from_text(text, length, &loaded, &error));
  TRY(ragdoll_desc_get_info(loaded, &info, &error));
  CHECK(info.part_count == 11 && info.bone_count == BONES && info.space.left_handed);
  TRY(ragdoll_rig_create(loaded, &rig, &error));
  ragdoll_desc_destroy(desc);
  ragdoll_desc_destroy(loaded);
  for (int i = 0; i < BONES; i++) pose[i] = bones[i].rest;
}

static void build_a_level(void) {
  RagdollGeometry *ground, *deck;
  RagdollSurface surface = ragdoll_default_surface();
  surface.user_id = TRUCK;
  surface.report_pushes = true;
  TRY(ragdoll_world_create(&unreal, &world, &error));
  TRY(ragdoll_geometry_create_plane(unreal.up, &ground, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){900, 900, 100}, &deck, &error));
  TRY(ragdoll_world_add(world, ground, NULL, NULL, NULL, &error));
  TRY(ragdoll_world_add(world, deck, NULL, &surface, &truck, &error));
  ragdoll_geometry_destroy(ground);
  ragdoll_geometry_destroy(deck);
  level = ragdoll_world_scenery(world);
}

static void play(int ticks) {
  static RagdollEvent events[64];
  static RagdollPush pushes[64];
  events[0] = ragdoll_default_event();
  pushes[0] = ragdoll_default_push();
  for (size_t count; ticks > 0; ticks--) {
    now += RAGDOLL_STEP;
    RagdollPlacement placement = {{100 * now, 0, 0}, {0, 0, 0, 1}};
    TRY(ragdoll_world_move_to(world, truck, &placement, RAGDOLL_STEP, &error));
    TRY(ragdoll_step(set, RAGDOLL_STEP, level, NULL, &error));
    TRY(ragdoll_read_events(set, events, 64, &count, &error));
    while (count--) heard |= events[count].kind < 32 ? 1u << events[count].kind : 0;
    TRY(ragdoll_read_pushes(set, pushes, 64, &count, &error));
    while (count--) CHECK(pushes[count].user_id == TRUCK);
  }
}

static RagdollId drop(RagdollDVec3 position) {
  RagdollId body;
  RagdollSeed seed = ragdoll_default_seed();
  RagdollDVec3 before = {position.x - 2, position.y, position.z};
  seed.bones = seed.previous_bones = pose;
  seed.bone_count = seed.previous_bone_count = BONES;
  seed.position = position;
  seed.previous_position = &before;
  seed.previous_seconds = RAGDOLL_STEP;
  TRY(ragdoll_create(set, rig, &body, &error));
  TRY(ragdoll_seed(set, body, &seed, &error));
  return body;
}

static RagdollDVec3 position_of(const RagdollSet *owner, RagdollId body) {
  RagdollDVec3 position;
  TRY(ragdoll_get_position(owner, body, &position, &error));
  return position;
}

static void send(RagdollId body) {
  RagdollSet *client;
  RagdollId replica;
  RagdollSender sender = {0};
  RagdollReceipt receipt;
  uint8_t update[RAGDOLL_MAX_UPDATE_BYTES];
  size_t length;
  TRY(ragdoll_set_create(NULL, &client, &error));
  TRY(ragdoll_create(client, rig, &replica, &error));
  TRY(ragdoll_write_update(set, body, &sender, now, level, update, sizeof update, &length, &error));
  TRY(ragdoll_receive_update(client, replica, update, length, now, &receipt, &error));
  if (receipt.due) TRY(ragdoll_acknowledge(&sender, receipt.number, &error));
  TRY(ragdoll_pose_replicas(client, now, level, &error));
  CHECK(fabs(position_of(client, replica).x - position_of(set, body).x) < 0.01);
  ragdoll_set_destroy(client);
}

static void roll_back(void) {
  size_t length;
  uint64_t before, after;
  bool exact;
  const RagdollRig *rigs[] = {rig};
  TRY(ragdoll_save(set, NULL, 0, &length, &error));
  void *bytes = malloc(length);
  TRY(ragdoll_save(set, bytes, length, &length, &error));
  TRY(ragdoll_get_state_hash(set, &before, &error));
  TRY(ragdoll_blast(set, (RagdollDVec3){0, 0, 0}, 50, 10, &error));
  TRY(ragdoll_restore(set, bytes, length, rigs, 1, &exact, &error));
  TRY(ragdoll_get_state_hash(set, &after, &error));
  CHECK(exact && before == after);
  free(bytes);
}

static void shoot_and_get_up(RagdollId body) {
  RagdollCast cast = ragdoll_default_cast();
  RagdollPartHit part = ragdoll_default_part_hit();
  RagdollHit hit = ragdoll_default_hit();
  RagdollMotion motion = ragdoll_default_motion();
  cast.origin = position_of(set, body);
  cast.origin.y += 3;
  TRY(ragdoll_cast(set, &cast, &part, &error));
  TRY(ragdoll_scenery_cast(level, &cast, &hit, &error));
  TRY(ragdoll_scenery_get_motion(level, hit.object, &motion, &error));
  CHECK(part.body.bits == body.bits && hit.user_id == TRUCK && fabsf(motion.velocity.x) > 0.99f);

  RagdollLying lying = ragdoll_default_lying();
  RagdollGetUp up = ragdoll_default_get_up();
  RagdollTransform fallen[BONES];
  TRY(ragdoll_get_lying(set, body, level, &lying, &error));
  TRY(ragdoll_plan_get_up(set, body, level, pose, pose, BONES, &up, &error));
  TRY(ragdoll_read_pose(set, body, up.position, up.rotation, RAGDOLL_RELATIVE_TO_PARENT, fallen,
                        BONES, &error));
  TRY(ragdoll_blend_poses(fallen, pose, BONES, 1, fallen, &error));
  CHECK(lying.face_up == up.face_up && fabs(up.position.z - 50) < 0.1);
  CHECK(fabsf(fallen[0].translation.z - 97) < 0.1f);
  TRY(ragdoll_destroy(set, body, &error));
  CHECK(ragdoll_wake(set, body, &error) == RAGDOLL_ERROR_STALE_HANDLE);
}

static bool on_cast(void *user, const RagdollCast *cast, RagdollHit *hit) {
  hit->distance = (float)(*(double *)user - cast->origin.y) / cast->direction.y;
  hit->normal = (RagdollVec3){0, 1, 0};
  return cast->direction.y < 0 && hit->distance >= 0 && hit->distance <= cast->distance;
}

static bool on_gather(void *user, const RagdollNearby *nearby, RagdollPieces *pieces) {
  float offset = (float)(*(double *)user - nearby->centre.y);
  return ragdoll_pieces_add_plane(pieces, NULL, (RagdollVec3){0, 1, 0}, offset, NULL) == RAGDOLL_OK;
}

static void fall_on_our_own_floor(RagdollId body) {
  double height = -2;
  RagdollScenery *floor;
  RagdollHost host = ragdoll_default_host();
  host.user = &height;
  host.cast = on_cast;
  host.gather = on_gather;
  TRY(ragdoll_scenery_create_host(&host, &floor, &error));
  TRY(ragdoll_set_grip(set, body, 0, NULL, &error));
  for (int tick = 0; tick < 240; tick++) TRY(ragdoll_step(set, RAGDOLL_STEP, floor, NULL, &error));
  CHECK(fabs(position_of(set, body).y - height - 0.25) < 0.25);
  ragdoll_scenery_destroy(floor);
}

int main(void) {
  TRY(ragdoll_check_version(RAGDOLL_VERSION, &error));
  RagdollSettings settings = ragdoll_default_settings();
  settings.max_events = 64;
  TRY(ragdoll_set_create(&settings, &set, &error));
  fit_a_rig();
  build_a_level();

  RagdollId rider = drop((RagdollDVec3){0, 0, 60}), hanged = drop((RagdollDVec3){-900, 0, 100});
  uint32_t chest, forearm;
  uint64_t arm;
  TRY(ragdoll_rig_get_part_of_bone(rig, 1, &chest, &error));
  TRY(ragdoll_apply_impulse(set, rider, chest, (RagdollVec3){0, 0, 40}, NULL, &error));

  RagdollGrip grip = ragdoll_default_grip();
  RagdollTone tone = ragdoll_default_tone();
  RagdollMuscles muscles = ragdoll_default_muscles();
  RagdollOptions options = ragdoll_default_options();
  RagdollViewer viewer = ragdoll_default_viewer();
  RagdollWater water = ragdoll_default_water();
  TRY(ragdoll_rig_find_part(rig, "forearm_l", &forearm, &error));
  TRY(ragdoll_rig_get_branch(rig, forearm, &arm, &error));
  grip.part = forearm;
  grip.anchor = position_of(set, hanged);
  grip.anchor.y = 3;
  tone.strength = 0.3f;
  muscles.recovery = 1;
  options.quality = RAGDOLL_QUALITY_MEDIUM;
  water.bounds.max.y = -50;
  TRY(ragdoll_set_grip(set, hanged, 0, &grip, &error));
  TRY(ragdoll_set_tone(set, hanged, arm, &tone, 0.5f, &error));
  TRY(ragdoll_set_muscles(set, hanged, &muscles, &error));
  TRY(ragdoll_set_options(set, hanged, &options, &error));
  TRY(ragdoll_set_viewers(set, &viewer, 1, &error));
  TRY(ragdoll_set_water(set, &water, 1, &error));
  play(480);

  float drawn[BONES][16];
  RagdollStats stats = ragdoll_default_stats();
  TRY(ragdoll_read_bones(set, rider, NULL, drawn[0], BONES, 0, &error));
  TRY(ragdoll_get_stats(set, &stats, &error));
  CHECK(drawn[0][12] > 700 && drawn[0][14] > 50 && drawn[0][14] < 100 && stats.settled > 0);
  CHECK(heard >> RAGDOLL_EVENT_IMPACT & heard >> RAGDOLL_EVENT_SETTLED & 1);
  CHECK(position_of(set, hanged).y > 1.5);
  send(rider);
  roll_back();
  shoot_and_get_up(rider);
  fall_on_our_own_floor(hanged);

  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  ragdoll_rig_destroy(rig);
  return 0;
}
