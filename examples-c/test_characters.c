// Every kind of body, bone maps, sizes, spaces and poses, and what each of them refuses.

#include "skeleton.h"
#include "stage.h"

enum { BONES = COUNT(bones) };

static const RagdollSpace unreal = {{0, 0, 1}, true, 0.01};
static const RagdollDVec3 origin = {0, 0, 0};
static const RagdollQuat unturned = {0, 0, 0, 1};
static RagdollSet *set;
static RagdollScenery *ground;

static RagdollFit fit_of(const RagdollBone *skeleton, size_t count) {
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = skeleton;
  fit.bone_count = count;
  fit.scale = 0.01f;
  return fit;
}

// Destroys the desc.
static RagdollDescInfo info_of(RagdollDesc *desc) {
  RagdollDescInfo info = ragdoll_default_desc_info();
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  ragdoll_desc_destroy(desc);
  return info;
}

static void kinds(void) {
  static const RagdollBone animal[] = {
      BONE("pelvis", RAGDOLL_NONE, 0, 105, -45), BONE("chest", 0, 0, 0, 90),
      BONE("neck", 1, 0, 10, 15),                BONE("head", 2, 0, 30, 30),
      BONE("front_upper_leg_l", 1, 15, -10, 0),  BONE("front_lower_leg_l", 4, 0, -45, 2),
      BONE("front_foot_l", 5, 0, -45, -2),       BONE("front_upper_leg_r", 1, -15, -10, 0),
      BONE("front_lower_leg_r", 7, 0, -45, 2),   BONE("front_foot_r", 8, 0, -45, -2),
      BONE("back_upper_leg_l", 0, 15, -10, 0),   BONE("back_lower_leg_l", 10, 0, -45, -5),
      BONE("back_foot_l", 11, 0, -45, 5),        BONE("back_upper_leg_r", 0, -15, -10, 0),
      BONE("back_lower_leg_r", 13, 0, -45, -5),  BONE("back_foot_r", 14, 0, -45, 5),
  };
  static const RagdollBone snake[] = {BONE("a", RAGDOLL_NONE, 0, 5, 0), BONE("b", 0, 0, 0, 30),
                                      BONE("c", 1, 0, 0, 30), BONE("d", 2, 0, 0, 30)};
  RagdollDesc *desc;
  RagdollFit fit = fit_of(animal, COUNT(animal));
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  CHECK(info_of(desc).kind == RAGDOLL_BODY_QUADRUPED);
  fit.kind = RAGDOLL_BODY_QUADRUPED;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  CHECK(fabsf(info_of(desc).mass - 500) < 0.01f);
  fit.kind = RAGDOLL_BODY_CREATURE;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  CHECK(info_of(desc).kind == RAGDOLL_BODY_CREATURE);

  fit = fit_of(snake, COUNT(snake));
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  CHECK(info_of(desc).kind == RAGDOLL_BODY_CREATURE);
  fit.kind = 9;
  REFUSED(INVALID, "`kind`", ragdoll_desc_create_fitted(&fit, &desc, &error));
  fit.kind = RAGDOLL_BODY_QUADRUPED;
  REFUSED(INVALID, "not a quadruped", ragdoll_desc_create_fitted(&fit, &desc, &error));
  REFUSED(NULL, "`fit`", ragdoll_desc_create_fitted(NULL, &desc, &error));

  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_set_flat(desc, true, &error));
  TRY(ragdoll_desc_set_self_collision(desc, false, &error));
  RagdollDescInfo info = info_of(desc);
  CHECK(info.flat && !info.self_collision);
}

static void bone_map(void) {
  RagdollBoneMapEntry map[] = {{"chest", "#1"}, {"head", "head"}};
  RagdollFit fit = fit_of(bones, BONES);
  RagdollDesc *desc;
  uint32_t chest;
  fit.bone_map = map;
  fit.bone_map_count = COUNT(map);
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  TRY(ragdoll_desc_find_role(desc, "chest", &chest, &error));
  CHECK(chest == 1 && info_of(desc).kind == RAGDOLL_BODY_HUMANOID);
  map[1].bone = "skull";
  REFUSED(INVALID, "`skull`", ragdoll_desc_create_fitted(&fit, &desc, &error));
  map[1].role = NULL;
  REFUSED(NULL, "`bone_map[1].role`", ragdoll_desc_create_fitted(&fit, &desc, &error));
}

static void sizes_and_spaces(void) {
  RagdollId body = drop_figure(set, (RagdollDVec3){1, 0, 2}, (RagdollVec3){0, 0, 0}), giant;
  RagdollRig *rig, *large;
  TRY(ragdoll_rig_create_from_body(set, body, &rig, &error));
  REFUSED(INVALID, "above 0", ragdoll_rig_create_scaled(rig, 0, &large, &error));
  TRY(ragdoll_rig_create_scaled(rig, 2, &large, &error));
  TRY(ragdoll_create(set, large, &giant, &error));
  NEAR(position_of(set, giant).y, 2 * position_of(set, body).y);
  ragdoll_rig_destroy(rig);
  ragdoll_rig_destroy(large);

  RagdollDVec3 root;
  TRY(ragdoll_convert_point(&unreal, RAGDOLL_WAY_OUT, position_of(set, body), &root, &error));
  NEAR(root.z, 100 * position_of(set, body).y);

  const RagdollVec3 z = {0, 0, 1};
  const RagdollQuat about_z = {0, 0, 0.6f, 0.8f};
  RagdollVec3 vector;
  RagdollQuat turn;
  float length;
  TRY(ragdoll_convert_length(&unreal, RAGDOLL_WAY_IN, 250, &length, &error));
  NEAR(length, 2.5);
  TRY(ragdoll_convert_vector(&unreal, RAGDOLL_WAY_IN, z, &vector, &error));
  NEAR(vector.y, 0.01);
  TRY(ragdoll_convert_direction(&unreal, RAGDOLL_WAY_IN, z, &vector, &error));
  NEAR(vector.y, 1);
  TRY(ragdoll_convert_spin(&unreal, RAGDOLL_WAY_IN, z, &vector, &error));
  NEAR(vector.y, -1);
  TRY(ragdoll_convert_rotation(&unreal, RAGDOLL_WAY_IN, about_z, &turn, &error));
  NEAR(turn.y, -0.6);
  REFUSED(INVALID, "`way`", ragdoll_convert_length(&unreal, 2, 1, &length, &error));
}

// The ground is 3 m under the origin, in centimetres with Z up.
static bool on_cast(void *user, const RagdollCast *cast, RagdollHit *hit) {
  (void)user;
  hit->distance = (float)(cast->origin.z + 300) / -cast->direction.z;
  hit->normal = (RagdollVec3){0, 0, 1};
  return hit->distance >= 0 && hit->distance <= cast->distance;
}

static void levels_in_a_space(void) {
  const RagdollSpace slanted = {{0, 1, 1}, false, 1};
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  RagdollHost host = ragdoll_default_host();
  RagdollScenery *level;
  host.cast = on_cast;
  host.space = &slanted;
  REFUSED(INVALID, "`up`", ragdoll_scenery_create_host(&host, &level, &error));
  host.space = &unreal;
  TRY(ragdoll_scenery_create_host(&host, &level, &error));
  TRY(ragdoll_scenery_cast(level, &cast, &hit, &error));
  NEAR(hit.distance, 3);
  ragdoll_scenery_destroy(level);

  RagdollWorld *world;
  RagdollGeometry *plane;
  RagdollObjectId lift;
  RagdollPlacement placement = {{0, 0, -400}, {0, 0, 0, 1}};
  RagdollSurface surface = ragdoll_default_surface();
  REFUSED(INVALID, "`up`", ragdoll_world_create(&slanted, &world, &error));
  TRY(ragdoll_world_create(&unreal, &world, &error));
  TRY(ragdoll_geometry_create_plane(unreal.up, &plane, &error));
  TRY(ragdoll_world_add(world, plane, &placement, NULL, &lift, &error));
  placement.position.z = -200;
  TRY(ragdoll_world_move_to(world, lift, &placement, 0.1, &error));
  TRY(ragdoll_scenery_cast(ragdoll_world_scenery(world), &cast, &hit, &error));
  NEAR(hit.distance, 2);
  TRY(ragdoll_world_get_surface(world, lift, &surface, &error));
  CHECK(surface.object.bits == lift.bits && hit.object.bits == lift.bits);
  ragdoll_geometry_destroy(plane);
  ragdoll_world_destroy(world);
}

static void bones_and_parts(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  uint32_t head, part;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_desc_set_skeleton_from_parts(desc, &error));
  TRY(ragdoll_desc_find_bone(desc, "head", &head, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  RagdollDescInfo info = info_of(desc);
  CHECK(info.bone_count == PART_COUNT && info.space.up.y == 1);
  TRY(ragdoll_rig_get_part_of_bone(rig, head, &part, &error));
  CHECK(part == HEAD);
  TRY(ragdoll_rig_find_part(rig, "pelvis", &part, &error));
  CHECK(part == PELVIS);
  REFUSED(INVALID, "one of pelvis, torso", ragdoll_rig_find_part(rig, "chest", &part, &error));

  RagdollId added, all[8];
  size_t before, count;
  TRY(ragdoll_read_bodies(set, NULL, 0, &before, &error));
  TRY(ragdoll_create(set, rig, &added, &error));
  TRY(ragdoll_read_bodies(set, all, COUNT(all), &count, &error));
  CHECK(count == before + 1 && all[count - 1].bits == added.bits);
  ragdoll_rig_destroy(rig);
}

static void poses(void) {
  RagdollFit fit = fit_of(bones, BONES);
  RagdollDesc *desc;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  RagdollId body = add_body(set, desc);
  RagdollTransform rest[BONES], pose[BONES];
  for (size_t i = 0; i < BONES; i++) rest[i] = bones[i].rest;

  RagdollSeed seed = ragdoll_default_seed();
  seed.bones = rest;
  seed.bone_count = seed.previous_bone_count = BONES;
  REFUSED(NULL, "`previous_bones`", ragdoll_seed(set, body, &seed, &error));
  seed.previous_bones = rest;
  REFUSED(INVALID, "0 s old", ragdoll_seed(set, body, &seed, &error));
  seed.previous_seconds = 0.02;
  seed.previous_position = &(RagdollDVec3){500, 0, 0};
  TRY(ragdoll_seed(set, body, &seed, &error));

  TRY(ragdoll_read_pose(set, body, origin, unturned, RAGDOLL_RELATIVE_TO_ENTITY, pose, BONES, &error));
  CHECK(fabsf(pose[4].translation.y - 160) < 0.01f);
  TRY(ragdoll_step(set, RAGDOLL_STEP, ground, NULL, &error));
  CHECK(count_events(set, RAGDOLL_EVENT_SEED_JUMPED, NULL) == 1);
  CHECK(fabs(position_of(set, body).x) < 0.01);

  memcpy(pose, rest, sizeof pose);
  pose[0].translation.y = 17;
  TRY(ragdoll_blend_poses(pose, rest, BONES, 0.25f, pose, &error));
  NEAR(pose[0].translation.y, 37);

  RagdollGetUp up = ragdoll_default_get_up();
  REFUSED(INVALID, "`share`", ragdoll_blend_poses(rest, rest, BONES, 2, pose, &error));
  REFUSED(NULL, "`blended`", ragdoll_blend_poses(rest, rest, BONES, 0, NULL, &error));
  REFUSED(NULL, "`face_down`", ragdoll_plan_get_up(set, body, ground, rest, NULL, BONES, &up, &error));
  REFUSED(INVALID, "17", ragdoll_plan_get_up(set, body, ground, rest, rest, 3, &up, &error));
  REFUSED(INVALID, "`relative_to`",
          ragdoll_read_pose(set, body, origin, unturned, 2, pose, BONES, &error));
  REFUSED(SHORT_BUFFER, "`capacity`",
          ragdoll_read_pose(set, body, origin, unturned, RAGDOLL_RELATIVE_TO_PARENT, pose, 3, &error));
  NEAR(pose[0].translation.y, 37);
}

int main(void) {
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_scenery_create_floor(0, &ground, &error));
  sizes_and_spaces();
  levels_in_a_space();
  bones_and_parts();
  poses();
  bone_map();
  kinds();
  ragdoll_scenery_destroy(ground);
  ragdoll_set_destroy(set);
  puts("test_characters: passed");
  return 0;
}
