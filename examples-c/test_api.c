// What is written through the C API has its effect, and reads back the same.

#include "check.h"
#include "skeleton.h"
#include <math.h>
#include <string.h>

static const RagdollQuat unturned = {0, 0, 0, 1};

// A box with a capsule hinged on top, and a chain of `bone_count` bones that rides them.
static RagdollDesc *flail(uint32_t bone_count) {
  RagdollDesc *desc;
  TRY(ragdoll_desc_create(&desc, &error));
  RagdollPart part = ragdoll_default_part();
  part.name = "base";
  part.mass = 3;
  part.shapes[0].kind = RAGDOLL_SHAPE_BOX;
  part.shapes[0].size = (RagdollVec3){0.3f, 0.4f, 0.5f};
  RagdollJoint joint = ragdoll_default_joint();
  TRY(ragdoll_desc_add_part(desc, &part, &joint.parent, &error));

  part = ragdoll_default_part();
  part.name = "arm";
  part.position.y = 0.2f;
  part.shapes[0].to.y = 0.6f;
  part.shapes[0].radius = 0.05f;
  TRY(ragdoll_desc_add_part(desc, &part, &joint.child, &error));
  joint.kind = RAGDOLL_JOINT_HINGE;
  joint.bend = (RagdollAngleRange){-0.1f, 2};
  TRY(ragdoll_desc_add_joint(desc, &joint, NULL, &error));

  static RagdollBone chain[300];
  static RagdollRide rides[300] = {{RAGDOLL_RIDE_PART, 0, 0, 0, 0}, {RAGDOLL_RIDE_PART, 1, 0, 0, 0}};
  for (uint32_t i = 0; i < bone_count; i++) {
    chain[i] = (RagdollBone){i == 1 ? "elbow" : NULL, i ? i - 1 : RAGDOLL_NONE,
                             {{0, i == 1 ? 0.2f : 0, i > 1 ? 0.0078125f : 0}, unturned, {1, 1, 1}}};
  }
  TRY(ragdoll_desc_set_skeleton(desc, chain, rides, bone_count, NULL, NULL, &error));
  return desc;
}

static RagdollId spawn(RagdollSet *set, RagdollDesc *desc) {
  RagdollRig *rig;
  RagdollId body;
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_create(set, rig, &body, &error));
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return body;
}

static void a_desc_reads_back_as_it_was_edited(void) {
  RagdollDesc *first = flail(3), *desc;
  TRY(ragdoll_desc_create_copy(first, &desc, &error));
  ragdoll_desc_destroy(first);
  TRY(ragdoll_desc_set_mass(desc, 8, &error));
  float small, large;
  TRY(ragdoll_desc_get_mass_for_size(desc, &small, &error));
  TRY(ragdoll_desc_scale(desc, 2, &error));
  TRY(ragdoll_desc_get_mass_for_size(desc, &large, &error));
  NEAR(large / small, 8);
  TRY(ragdoll_desc_set_material(desc, 0.9f, 0.3f, &error));

  RagdollPart part = ragdoll_default_part();
  TRY(ragdoll_desc_get_part(desc, 0, &part, &error));
  CHECK(!strcmp(part.name, "base") && part.mass == 6 && part.shapes[0].size.z == 1);
  part.shapes[part.shape_count++].radius = 0.1f;
  TRY(ragdoll_desc_set_part(desc, 0, &part, &error));
  part = ragdoll_default_part();
  TRY(ragdoll_desc_get_part(desc, 0, &part, &error));
  CHECK(part.shape_count == 2 && part.shapes[0].kind == RAGDOLL_SHAPE_BOX);

  uint32_t index;
  RagdollJoint joint = ragdoll_default_joint();
  TRY(ragdoll_desc_get_joint(desc, 0, &joint, &error));
  CHECK(joint.kind == RAGDOLL_JOINT_HINGE && joint.bend.max == 2 && !joint.has_friction_torque);
  joint.name = "wrist";
  joint.kind = RAGDOLL_JOINT_BALL;
  joint.swing_z.max = joint.friction_torque = 0.25f;
  joint.has_friction_torque = joint.has_damping = joint.has_end_damping = true;
  joint.damping = 0.5f;
  joint.end_damping = 4;
  joint.limited = false;
  TRY(ragdoll_desc_set_joint(desc, 0, &joint, &error));
  joint = ragdoll_default_joint();
  TRY(ragdoll_desc_find_joint(desc, "wrist", &index, &error));
  TRY(ragdoll_desc_get_joint(desc, index, &joint, &error));
  CHECK(joint.swing_z.max == 0.25f && joint.friction_torque == 0.25f && !joint.limited);
  CHECK(joint.damping == 0.5f && joint.end_damping == 4 && !joint.has_hamstring_limit);

  RagdollBone bone;
  RagdollRide ride = {RAGDOLL_RIDE_BETWEEN, 1, 0, 0.5f, 0.25f}, read;
  TRY(ragdoll_desc_find_bone(desc, "elbow", &index, &error));
  TRY(ragdoll_desc_get_bone(desc, index, &bone, &error));
  CHECK(index == 1 && bone.parent == 0 && !strcmp(bone.name, "elbow"));
  TRY(ragdoll_desc_set_ride(desc, 2, &ride, &error));
  TRY(ragdoll_desc_get_ride(desc, 2, &read, &error));
  CHECK(!memcmp(&ride, &read, sizeof ride));

  RagdollDescInfo info = ragdoll_default_desc_info();
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  CHECK(info.part_count == 2 && info.joint_count == 1 && info.bone_count == 3 && info.mass == 8);
  CHECK(info.friction == 0.9f && info.restitution == 0.3f && info.placement.scale.x == 2);
  ragdoll_desc_destroy(desc);
}

static void a_ragdoll_keeps_its_rig_and_reads_skeletons_of_any_size(RagdollSet *set, uint32_t count) {
  RagdollId body = spawn(set, flail(count));
  RagdollRig *rig;
  RagdollDesc *desc;
  size_t parts, bone_count;
  uint32_t root, parent;
  RagdollVec3 centre;
  TRY(ragdoll_rig_create_from_body(set, body, &rig, &error));
  TRY(ragdoll_rig_get_part_count(rig, &parts, &error));
  TRY(ragdoll_rig_get_bone_count(rig, &bone_count, &error));
  TRY(ragdoll_rig_get_parent(rig, 0, &root, &error));
  TRY(ragdoll_rig_get_parent(rig, 1, &parent, &error));
  TRY(ragdoll_rig_get_centre_of_mass(rig, 1, &centre, &error));
  CHECK(parts == 2 && bone_count == count && root == RAGDOLL_NONE && parent == 0);
  NEAR(centre.y, 0.3);
  TRY(ragdoll_desc_create_from_rig(rig, &desc, &error));
  TRY(ragdoll_desc_find_part(desc, "arm", &parent, &error));
  CHECK(parent == 1);

  // An exact fit, and off the 16-byte grid, so that valgrind sees any stray write.
  float *room = malloc((1 + 16 * count) * sizeof *room);
  TRY(ragdoll_read_bones(set, body, NULL, room + 1, count, 0, &error));
  NEAR(room[1 + 16 * (count - 1) + 14], 0.0078125 * (count - 2));
  free(room);
  ragdoll_desc_destroy(desc);
  ragdoll_rig_destroy(rig);
  TRY(ragdoll_destroy(set, body, &error));
}

static void settings_options_and_pins_have_their_effect(RagdollSet *set) {
  RagdollSettings settings = ragdoll_default_settings();
  settings.gravity = (RagdollVec3){2, 0, 0};
  settings.drag = 0;
  settings.max_steps = 60;
  settings.simd = RAGDOLL_SIMD_SCALAR;
  TRY(ragdoll_set_settings(set, &settings, &error));
  RagdollSimd simd;
  settings = ragdoll_default_settings();
  TRY(ragdoll_get_settings(set, &settings, &error));
  TRY(ragdoll_get_simd(set, &simd, &error));
  CHECK(settings.gravity.x == 2 && settings.settle && simd == RAGDOLL_SIMD_SCALAR);

  RagdollId ghost = spawn(set, flail(0)), held = spawn(set, flail(0));
  float parts[2][16];
  TRY(ragdoll_read_matrices(set, ghost, NULL, parts[0], 2, 0, &error));
  parts[0][13] = 2;
  RagdollSeed seed = ragdoll_default_seed();
  seed.parts = parts[0];
  seed.part_count = 2;
  TRY(ragdoll_seed(set, held, &seed, &error));
  TRY(ragdoll_pin(set, held, 0, &error));
  seed.velocity.y = -5;
  TRY(ragdoll_seed(set, ghost, &seed, &error));
  RagdollOptions options = ragdoll_default_options();
  options.stopped_by = RAGDOLL_GROUP_CHARACTERS;
  TRY(ragdoll_set_options(set, ghost, &options, &error));
  options = ragdoll_default_options();
  TRY(ragdoll_get_options(set, ghost, &options, &error));
  CHECK(options.stopped_by == RAGDOLL_GROUP_CHARACTERS && options.self_collision);

  RagdollScenery *floor;
  RagdollDVec3 at;
  RagdollBounds bounds;
  uint32_t steps;
  float stretch;
  TRY(ragdoll_scenery_create_floor(0, &floor, &error));
  TRY(ragdoll_step(set, 60 * RAGDOLL_STEP, floor, &steps, &error));
  TRY(ragdoll_get_position(set, ghost, &at, &error));
  TRY(ragdoll_get_bounds(set, ghost, &bounds, &error));
  TRY(ragdoll_get_length_error(set, ghost, &stretch, &error));
  CHECK(steps == 60 && fabs(at.x - 1) < 0.02 && fabs(at.y + 3) < 0.02 && stretch < 0.001f);
  CHECK(bounds.min.y < at.y && at.y + 0.8 < bounds.max.y);
  TRY(ragdoll_get_position(set, held, &at, &error));
  CHECK(fabs(at.x) < 0.001 && fabs(at.y - 2) < 0.001);

  TRY(ragdoll_unpin(set, held, &error));
  TRY(ragdoll_wake(set, held, &error));
  TRY(ragdoll_step(set, 1, floor, NULL, &error));
  TRY(ragdoll_get_position(set, held, &at, &error));
  CHECK(at.x > 0.5);
  ragdoll_scenery_destroy(floor);
}

static void a_cast_finds_every_kind_of_geometry_where_it_was_put(void) {
  const RagdollVec3 points[] = {{-1, 4, -1}, {1, 4, -1}, {0, 4, 1}, {0, 0, 0}};
  const float heights[] = {5, 0, 0, 0, 0, 0};
  RagdollGeometry *kinds[7];  // The top of each is at its own index.
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &kinds[0], &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){1, 2, 3}, &kinds[1], &error));
  TRY(ragdoll_geometry_create_ball(2, &kinds[2], &error));
  TRY(ragdoll_geometry_create_capsule(points[3], (RagdollVec3){0, 2, 0}, 1, &kinds[3], &error));
  TRY(ragdoll_geometry_create_convex_hull(points, 4, &kinds[4], &error));
  TRY(ragdoll_geometry_create_heightfield(heights, 3, 2, 1, 2, &kinds[5], &error));
  const RagdollChild children[] = {{{{0, 5, 0}, unturned}, kinds[1]}, {{{0, 0, 0}, unturned}, kinds[2]}};
  TRY(ragdoll_geometry_create_compound(children, 2, &kinds[6], &error));

  RagdollWorld *world;
  TRY(ragdoll_world_create(NULL, &world, &error));
  const RagdollScenery *scenery = ragdoll_world_scenery(world);
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  cast.origin = (RagdollDVec3){50, 10, 0};
  cast.radius = 0.5f;
  for (size_t i = 0; i < COUNT(kinds); i++) {
    RagdollObjectId object;
    RagdollSurface surface = ragdoll_default_surface();
    surface.user_id = 100 + i;
    surface.friction = 0.25f;
    TRY(ragdoll_world_add(world, kinds[i], NULL, NULL, &object, &error));
    ragdoll_geometry_destroy(kinds[i]);
    TRY(ragdoll_world_place(world, object, &(RagdollPlacement){{50, 0, 0}, unturned}, &error));
    TRY(ragdoll_world_set_surface(world, object, &surface, &error));
    TRY(ragdoll_scenery_cast(scenery, &cast, &hit, &error));
    CHECK(hit.found && hit.user_id == 100 + i && hit.friction == 0.25f);
    NEAR(hit.distance, 9.5 - (double)i);
    NEAR(hit.normal.y, 1);
    TRY(ragdoll_world_remove(world, object, &error));
    TRY(ragdoll_scenery_cast(scenery, &cast, &hit, &error));
    CHECK(!hit.found);
  }
  ragdoll_world_destroy(world);
}

// The skeleton, modelled lying on its face and far from its own origin.
static RagdollDesc *fit_askew(RagdollTransform *pose) {
  RagdollBone askew[COUNT(bones)];
  memcpy(askew, bones, sizeof bones);
  askew[0].rest.translation = (RagdollVec3){300, 0, 97};
  askew[0].rest.rotation = (RagdollQuat){sqrtf(0.5f), 0, 0, sqrtf(0.5f)};
  for (size_t i = 0; i < COUNT(askew); i++) pose[i] = askew[i].rest;
  RagdollDesc *desc;
  RagdollFit fit = ragdoll_default_fit();
  fit.bones = askew;
  fit.bone_count = COUNT(askew);
  fit.scale = 0.01f;
  TRY(ragdoll_desc_create_fitted(&fit, &desc, &error));
  return desc;
}

static void every_role_reads_back_with_its_bone(void) {
  RagdollTransform pose[COUNT(bones)];
  RagdollDesc *desc = fit_askew(pose);
  RagdollDescInfo info = ragdoll_default_desc_info();
  RagdollRole role;
  uint32_t bone, seen = 0;
  TRY(ragdoll_desc_get_info(desc, &info, &error));
  for (uint32_t i = 0; i < info.role_count; i++) {
    TRY(ragdoll_desc_get_role(desc, i, &role, &error));
    TRY(ragdoll_desc_find_role(desc, role.name, &bone, &error));
    CHECK(bone == role.bone);
    if (!strcmp(role.name, "head") || !strcmp(role.name, "thigh_r")) {
      CHECK(!strcmp(bones[bone].name, role.name));
      seen++;
    }
  }
  CHECK(seen == 2);
  CHECK(ragdoll_desc_get_role(desc, info.role_count, &role, NULL) == RAGDOLL_ERROR_INVALID);
  ragdoll_desc_destroy(desc);
}

static void a_standing_seed_is_upright_however_the_skeleton_was_modelled(RagdollSet *set) {
  enum { HEAD = 4, LEFT_THIGH = 11 };
  RagdollTransform pose[COUNT(bones)];
  RagdollId body = spawn(set, fit_askew(pose));
  RagdollSeed seed = ragdoll_default_seed();
  float drawn[COUNT(bones)][16];
  seed.bones = pose;
  seed.bone_count = COUNT(pose);
  seed.position = (RagdollDVec3){10, 20, 30};
  TRY(ragdoll_seed(set, body, &seed, &error));
  TRY(ragdoll_read_bones(set, body, &seed.position, drawn[0], COUNT(drawn), 0, &error));
  NEAR(drawn[HEAD][12], 3);
  NEAR(drawn[HEAD][14], 1.6);

  seed.standing = true;
  seed.rotation = (RagdollQuat){0, sqrtf(0.5f), 0, sqrtf(0.5f)};
  TRY(ragdoll_seed(set, body, &seed, &error));
  TRY(ragdoll_read_bones(set, body, &seed.position, drawn[0], COUNT(drawn), 0, &error));
  CHECK(hypotf(drawn[HEAD][12], drawn[HEAD][14]) < 0.02f && fabsf(drawn[HEAD][13] - 1.6f) < 0.05f);
  CHECK(fabsf(drawn[LEFT_THIGH][14] + 0.09f) < 0.01f);
  TRY(ragdoll_destroy(set, body, &error));
}

static void a_part_with_more_shapes_than_its_struct_holds_is_refused(void) {
  char text[1024] = "ragdoll version=1\npart lump mass=1 position=0,0,0\n";
  for (int shape = 0; shape <= RAGDOLL_MAX_SHAPES; shape++) strcat(text, "box size=1,1,1\n");
  strcat(text, "end\n");
  RagdollDesc *desc;
  TRY(ragdoll_desc_create_from_text(text, strlen(text), &desc, &error));
  RagdollPart part = ragdoll_default_part();
  REFUSED(TOO_LARGE, "`lump` has 9 shapes", ragdoll_desc_get_part(desc, 0, &part, &error));
  ragdoll_desc_destroy(desc);
}

int main(void) {
  RagdollSet *set;
  TRY(ragdoll_set_create(NULL, &set, &error));
  a_desc_reads_back_as_it_was_edited();
  a_part_with_more_shapes_than_its_struct_holds_is_refused();
  a_cast_finds_every_kind_of_geometry_where_it_was_put();
  for (uint32_t count = 3; count <= 300; count *= 10) {
    a_ragdoll_keeps_its_rig_and_reads_skeletons_of_any_size(set, count);
  }
  every_role_reads_back_with_its_bone();
  a_standing_seed_is_upright_however_the_skeleton_was_modelled(set);
  settings_options_and_pins_have_their_effect(set);
  ragdoll_set_destroy(set);
  puts("test_api: passed");
  return 0;
}
