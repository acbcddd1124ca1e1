// What keeps a program working with a later library: versions, layouts, and structs that have grown.

#include <ragdoll_layout.h>

#include "check.h"

// These stand for an older header's structs. Each is the start of today's.
typedef struct {
  uint32_t struct_size;
  RagdollVec3 gravity;
} OldSettings;

typedef struct {
  uint32_t struct_size;
  const RagdollTransform *bones;
  size_t bone_count;
  const float *parts;
  size_t part_count;
  RagdollDVec3 position;
} OldSeed;

typedef struct {
  uint32_t struct_size;
  RagdollDVec3 position;
} OldViewer;

typedef struct {
  uint32_t struct_size;
  RagdollEventKind kind;
  RagdollId body;
} OldEvent;

typedef struct {
  uint32_t struct_size;
  void *user;
  bool (*cast)(void *user, const RagdollCast *cast, RagdollHit *hit);
} OldHost;

enum { GARBAGE = 0xff, SPARE = 256 };

// Room for an old struct, amid bytes that are NaNs and wild pointers to whoever reads them.
static void *amid_garbage(size_t size) {
  void *bytes = malloc(size + SPARE);
  CHECK(bytes != NULL);
  return memset(bytes, GARBAGE, size + SPARE);
}

static void free_unspilled(void *bytes, size_t size) {
  for (size_t i = 0; i < SPARE; i++) CHECK(((uint8_t *)bytes)[size + i] == GARBAGE);
  free(bytes);
}

static void only_a_library_that_can_serve_the_header_passes(void) {
  CHECK(ragdoll_version() == RAGDOLL_VERSION);
  TRY(ragdoll_check_version(RAGDOLL_VERSION, &error));
  TRY(ragdoll_check_version(RAGDOLL_VERSION + 1, &error));
  TRY(ragdoll_check_version(RAGDOLL_VERSION / 1000000 * 1000000, &error));
  REFUSED(UNSUPPORTED, "the library is", ragdoll_check_version(RAGDOLL_VERSION + 1000, &error));
  REFUSED(UNSUPPORTED, "Ragdoll 99.0.2", ragdoll_check_version(99000002, &error));
}

// The library's struct is as large as the header's, and any smaller one is filled no further than it goes.
#define SIZES(Type, name)                                                           \
  for (size_t size = 8; size <= sizeof(Type) + 4; size += 4) {                      \
    Type *old = (Type *)amid_garbage(size);                                         \
    bool taken = ragdoll_init_##name(old, size, &error) == RAGDOLL_OK;              \
    if (size > sizeof(Type)) CHECK(!taken);                                         \
    else if (size % 8 == 0 || size == sizeof(Type)) CHECK(taken);                   \
    CHECK(*(uint32_t *)(void *)old == (taken ? (uint32_t)size : UINT32_MAX));       \
    free_unspilled(old, size);                                                      \
  }

static void defaults_fill_a_struct_of_any_older_size(void) {
  SIZES(RagdollEvent, event)
  SIZES(RagdollFit, fit)
  SIZES(RagdollHit, hit)
  SIZES(RagdollHost, host)
  SIZES(RagdollJoint, joint)
  SIZES(RagdollGrip, grip)
  SIZES(RagdollMuscles, muscles)
  SIZES(RagdollTone, tone)
  SIZES(RagdollWater, water)
  SIZES(RagdollOptions, options)
  SIZES(RagdollPart, part)
  SIZES(RagdollSeed, seed)
  SIZES(RagdollSettings, settings)
  SIZES(RagdollSurface, surface)
}

static void a_size_that_cuts_a_pointer_in_half_is_refused(void) {
  RagdollScenery *scenery;
  RagdollHost host = ragdoll_default_host();
  host.struct_size = (uint32_t)(offsetof(RagdollHost, cast) + sizeof host.cast / 2);
  REFUSED(INVALID, "`struct_size`", ragdoll_scenery_create_host(&host, &scenery, &error));
}

static RagdollSet *old_set(void) {
  RagdollSet *set;
  OldSettings *old = (OldSettings *)amid_garbage(sizeof *old);
  TRY(ragdoll_init_settings((RagdollSettings *)old, sizeof *old, &error));
  old->gravity.y = -12;
  TRY(ragdoll_set_create((RagdollSettings *)old, &set, &error));

  RagdollSettings whole = ragdoll_default_settings(), defaults = whole;
  TRY(ragdoll_get_settings(set, &whole, &error));
  CHECK(whole.gravity.y == -12 && whole.drag == defaults.drag);
  CHECK(whole.max_events == defaults.max_events);

  old->gravity.y = 0;
  TRY(ragdoll_get_settings(set, (RagdollSettings *)old, &error));
  CHECK(old->struct_size == sizeof *old && old->gravity.y == -12);
  free_unspilled(old, sizeof *old);
  return set;
}

static bool cast_at_floor(void *user, const RagdollCast *cast, RagdollHit *hit) {
  (void)user;
  if (cast->direction.y >= 0 || cast->origin.y < 0) return false;
  double distance = (cast->origin.y - cast->radius) / -cast->direction.y;
  hit->distance = distance > 0 ? (float)distance : 0;
  hit->normal = (RagdollVec3){0, 1, 0};
  return hit->distance <= cast->distance;
}

static RagdollScenery *old_floor(void) {
  RagdollScenery *scenery;
  OldHost *old = (OldHost *)amid_garbage(sizeof *old);
  TRY(ragdoll_init_host((RagdollHost *)old, sizeof *old, &error));
  old->cast = cast_at_floor;
  TRY(ragdoll_scenery_create_host((RagdollHost *)old, &scenery, &error));
  free_unspilled(old, sizeof *old);
  return scenery;
}

static RagdollId old_drop(RagdollSet *set, const RagdollRig *rig, double x) {
  RagdollId body;
  OldSeed *old = (OldSeed *)amid_garbage(sizeof *old);
  TRY(ragdoll_init_seed((RagdollSeed *)old, sizeof *old, &error));
  old->position = (RagdollDVec3){x, 1, 0};
  TRY(ragdoll_create(set, rig, &body, &error));
  TRY(ragdoll_seed(set, body, (RagdollSeed *)old, &error));
  free_unspilled(old, sizeof *old);
  return body;
}

static void old_viewers(RagdollSet *set) {
  OldViewer *old = (OldViewer *)amid_garbage(3 * sizeof *old);
  for (int i = 0; i < 3; i++) TRY(ragdoll_init_viewer((RagdollViewer *)&old[i], sizeof *old, &error));
  old[2].position.x = NAN;
  CHECK(ragdoll_set_viewers(set, (RagdollViewer *)old, 3, &error) == RAGDOLL_ERROR_INVALID);
  old[2].position.x = 4;
  TRY(ragdoll_set_viewers(set, (RagdollViewer *)old, 3, &error));
  free_unspilled(old, 3 * sizeof *old);
}

// Checks the step's events against today's, and returns how many there were.
static size_t old_events(const RagdollSet *set) {
  static RagdollEvent whole[1024];
  size_t count, old_count;
  whole[0] = ragdoll_default_event();
  TRY(ragdoll_read_events(set, whole, COUNT(whole), &count, &error));
  if (count == 0) return 0;

  OldEvent *old = (OldEvent *)amid_garbage(count * sizeof *old);
  TRY(ragdoll_init_event((RagdollEvent *)old, sizeof *old, &error));
  TRY(ragdoll_read_events(set, (RagdollEvent *)old, count, &old_count, &error));
  CHECK(old_count == count);
  for (size_t i = 0; i < count; i++) {
    CHECK(old[i].struct_size == sizeof *old && old[i].kind == whole[i].kind);
    CHECK(old[i].body.bits == whole[i].body.bits);
  }
  free_unspilled(old, count * sizeof *old);
  return count;
}

static void an_older_program_drops_two_figures(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  RagdollSet *set = old_set();
  RagdollScenery *scenery = old_floor();
  old_drop(set, rig, 0);
  RagdollId body = old_drop(set, rig, 8);
  old_viewers(set);

  size_t most_events = 0;
  for (int frame = 0; frame < 180; frame++) {
    TRY(ragdoll_step(set, 1.0 / 60.0, scenery, NULL, &error));
    size_t count = old_events(set);
    if (count > most_events) most_events = count;
  }
  RagdollDVec3 position;
  TRY(ragdoll_get_position(set, body, &position, &error));
  CHECK(most_events >= 2 && fabs(position.x - 8) < 2 && position.y > 0 && position.y < 0.7);

  ragdoll_scenery_destroy(scenery);
  ragdoll_set_destroy(set);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
}

int main(void) {
  only_a_library_that_can_serve_the_header_passes();
  defaults_fill_a_struct_of_any_older_size();
  a_size_that_cuts_a_pointer_in_half_is_refused();
  an_older_program_drops_two_figures();
  puts("test_abi: passed");
  return 0;
}
