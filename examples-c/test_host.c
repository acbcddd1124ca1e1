// Every callback of a host is heard, and its bad answers are survived and reported.

#include "stage.h"

// A floor at `height`, handed over as one kind of piece or met by rays.
typedef struct Level {
  enum { PLANE, TRIANGLES, BOX, CAPSULE, RAYS } kind;
  float height, normal;
  uint64_t revision, since;
} Level;

static bool on_cast(void *user, const RagdollCast *cast, RagdollHit *hit) {
  const Level *level = user;
  if (cast->direction.y >= 0) return false;
  hit->distance = fmaxf(0, ((float)cast->origin.y - cast->radius - level->height) / -cast->direction.y);
  hit->normal.y = level->normal;
  hit->user_id = 5;
  return hit->distance <= cast->distance;
}

static bool on_ground(void *user, const RagdollCast *probe, RagdollHit *hit) {
  bool found = on_cast(user, probe, hit);
  hit->user_id = 6;
  return found;
}

static bool on_gather(void *user, const RagdollNearby *nearby, RagdollPieces *pieces) {
  const Level *level = user;
  CHECK(nearby->groups == RAGDOLL_GROUP_SCENERY && nearby->half_size.y > 0);
  CHECK(nearby->times[0] <= nearby->times[1]);
  float y = level->height - (float)nearby->centre.y;
  RagdollSurface surface = ragdoll_default_surface(), ghost = surface;
  surface.user_id = 5;
  ghost.groups = RAGDOLL_GROUP_CHARACTERS;
  TRY(ragdoll_pieces_add_plane(pieces, &ghost, (RagdollVec3){0, 1, 0}, y + 1, &error));
  if (level->kind == PLANE) {
    TRY(ragdoll_pieces_add_plane(pieces, &surface, (RagdollVec3){0, level->normal, 0}, y, &error));
  } else if (level->kind == TRIANGLES) {
    RagdollVec3 corners[] = {{-9, y, -9}, {9, y, -9}, {9, y, 9}, {-9, y, -9}, {-9, y, 9}, {9, y, 9}};
    TRY(ragdoll_pieces_add_triangles(pieces, &surface, corners, 2, &error));
  } else if (level->kind == BOX) {
    RagdollQuat tipped = {sqrtf(0.5f), 0, 0, sqrtf(0.5f)};
    RagdollVec3 centre = {0, y - 1, 0}, size = {20, 20, 2};
    TRY(ragdoll_pieces_add_box(pieces, &surface, centre, tipped, size, &error));
  } else if (level->kind == CAPSULE) {
    float z = (float)-nearby->centre.z;
    RagdollVec3 from = {-9, y - 30, z}, to = {9, y - 30, z};
    TRY(ragdoll_pieces_add_capsule(pieces, &surface, from, to, 30, &error));
  }
  return level->kind != RAYS;
}

static bool on_changes(void *user, const uint64_t *since, RagdollChanges *changes) {
  Level *level = user;
  RagdollBounds all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
  if (!since) return false;
  level->since = *since;
  if (*since != level->revision && level->height != 3)
    TRY(ragdoll_changes_add(changes, (RagdollObjectId){0}, &all, &error));
  return true;
}

static uint64_t on_revision(void *user) { return ((Level *)user)->revision; }

static Level level;
static RagdollScenery *scenery;
static RagdollSet *set;

// Steps, and counts the events of one kind.
static int step(int count, RagdollEventKind kind, RagdollEvent *last) {
  int events = 0;
  while (count--) {
    TRY(ragdoll_step(set, RAGDOLL_STEP, scenery, NULL, &error));
    events += count_events(set, kind, last);
  }
  return events;
}

static RagdollId drop(Level on) {
  level = on;
  return drop_figure(set, (RagdollDVec3){0, 3.5, 0}, (RagdollVec3){2, 0, 0});
}

static void every_kind_of_piece_holds_a_body(void) {
  for (unsigned kind = PLANE; kind <= RAYS; kind++) {
    RagdollEvent impact = ragdoll_default_event();
    RagdollId body = drop((Level){kind, 3, 1, kind, 0});
    CHECK(step(120, RAGDOLL_EVENT_IMPACT, &impact) > 0 && impact.user_id >= 5);
    CHECK(position_of(set, body).y > 3 && position_of(set, body).y < 3.4);
    TRY(ragdoll_destroy(set, body, &error));
  }
}

static void only_a_reported_change_wakes_a_body(void) {
  RagdollId body = drop((Level){PLANE, 3, 1, 10, 0});
  CHECK(step(400, RAGDOLL_EVENT_SETTLED, NULL) == 1);
  level.revision++;
  CHECK(step(1, RAGDOLL_EVENT_WOKE, NULL) == 0 && level.since == 10);
  level.revision++;
  level.height = 2;
  CHECK(step(60, RAGDOLL_EVENT_WOKE, NULL) == 1 && position_of(set, body).y < 2.4);
  TRY(ragdoll_destroy(set, body, &error));
}

static void the_ground_has_its_own_callback(void) {
  RagdollCast cast = ragdoll_default_cast();
  RagdollHit hit = ragdoll_default_hit();
  level = (Level){RAYS, -2, 1, 20, 0};
  TRY(ragdoll_scenery_cast(scenery, &cast, &hit, &error));
  CHECK(hit.found && hit.distance == 2 && hit.user_id == 5 && hit.friction == 0.6f);
  TRY(ragdoll_scenery_ground(scenery, &cast, &hit, &error));
  CHECK(hit.found && hit.user_id == 6);
}

static void bad_answers_are_survived_and_reported(void) {
  const Level bad[] = {{PLANE, 3, 0, 30, 0}, {TRIANGLES, NAN, 1, 31, 0}, {BOX, INFINITY, 1, 32, 0},
                       {CAPSULE, NAN, 1, 33, 0}, {RAYS, 3, 0, 34, 0}, {RAYS, 3, NAN, 35, 0}};
  for (size_t i = 0; i < COUNT(bad); i++) {
    RagdollId body = drop(bad[i]);
    int events = 0;
    for (int frame = 0; frame < 30; frame++) {
      int more = step(1, RAGDOLL_EVENT_BAD_SCENERY, NULL);
      CHECK(!more || stats_of(set).bad_answers > 0);
      events += more;
    }
    CHECK(events > 0 && fabs(position_of(set, body).y) < 5);
    TRY(ragdoll_destroy(set, body, &error));
  }
}

int main(void) {
  RagdollHost host = ragdoll_default_host();
  host.user = &level;
  host.cast = on_cast;
  host.ground = on_ground;
  host.gather = on_gather;
  host.changes = on_changes;
  host.revision = on_revision;
  TRY(ragdoll_scenery_create_host(&host, &scenery, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  every_kind_of_piece_holds_a_body();
  only_a_reported_change_wakes_a_body();
  the_ground_has_its_own_callback();
  bad_answers_are_survived_and_reported();
  ragdoll_set_destroy(set);
  ragdoll_scenery_destroy(scenery);
  puts("test_host: passed");
  return 0;
}
