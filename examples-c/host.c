// A game that has its own collision, and no RagdollWorld. A body falls on a platform, which then
// carries it off. It runs with rays alone, and again with the boxes handed over.

#include "stage.h"

// The game's level: boxes along the axes. A box's object is its index plus one.
typedef struct Box {
  double centre[3], half[3];
  float speed;  // Along X, in m/s.
} Box;

enum { GROUND, PLATFORM, BOX_COUNT };

// Finds where a ray enters a box, if that is no farther than `hit->distance`. A swept ball is taken
// as a ray against a box that is larger by its radius.
static bool enter(const Box *box, const RagdollCast *cast, RagdollHit *hit) {
  const double origin[] = {cast->origin.x, cast->origin.y, cast->origin.z};
  const double direction[] = {cast->direction.x, cast->direction.y, cast->direction.z};
  double in = -INFINITY, out = INFINITY;
  int face = 0;
  for (int axis = 0; axis < 3; axis++) {
    double offset = box->centre[axis] - origin[axis], half = box->half[axis] + cast->radius;
    if (direction[axis] == 0) {
      if (fabs(offset) >= half) return false;
      continue;
    }
    double middle = offset / direction[axis], spread = half / fabs(direction[axis]);
    if (middle - spread > in) in = middle - spread, face = axis;
    out = fmin(out, middle + spread);
  }
  if (in < 0 || in > out || in > hit->distance) return false;
  float normal[3] = {0, 0, 0};
  normal[face] = direction[face] > 0 ? -1 : 1;
  hit->distance = (float)in;
  hit->normal = (RagdollVec3){normal[0], normal[1], normal[2]};
  return true;
}

static bool on_cast(void *level, const RagdollCast *cast, RagdollHit *hit) {
  hit->distance = cast->distance;
  for (unsigned i = 0; i < BOX_COUNT; i++) {
    if (enter((Box *)level + i, cast, hit)) hit->object.bits = i + 1;
  }
  return hit->object.bits != 0;
}

// Two boxes are not worth culling. A real level asks its broad phase for those near the box.
static bool on_gather(void *level, const RagdollNearby *nearby, RagdollPieces *pieces) {
  for (unsigned i = 0; i < BOX_COUNT; i++) {
    const double *at = ((Box *)level)[i].centre, *half = ((Box *)level)[i].half;
    RagdollVec3 position = {(float)(at[0] - nearby->centre.x), (float)(at[1] - nearby->centre.y),
                            (float)(at[2] - nearby->centre.z)};
    RagdollVec3 size = {2 * (float)half[0], 2 * (float)half[1], 2 * (float)half[2]};
    RagdollSurface surface = ragdoll_default_surface();
    surface.object.bits = i + 1;
    TRY(ragdoll_pieces_add_box(pieces, &surface, position, (RagdollQuat){0, 0, 0, 1}, size, &error));
  }
  return true;
}

static bool on_motion(void *level, RagdollObjectId object, RagdollMotion *motion) {
  const Box *box = (Box *)level + (object.bits - 1);
  motion->position = (RagdollDVec3){box->centre[0], box->centre[1], box->centre[2]};
  motion->velocity.x = box->speed;
  return true;
}

// With no `revision`, this is about the last tick. Only the platform ever changes.
static bool on_changes(void *level, const uint64_t *since, RagdollChanges *changes) {
  const Box *box = (Box *)level + PLATFORM;
  const double *at = box->centre, *half = box->half, reach = half[0] + box->speed * RAGDOLL_STEP;
  RagdollBounds bounds = {{at[0] - reach, at[1] - half[1], at[2] - half[2]},
                          {at[0] + reach, at[1] + half[1], at[2] + half[2]}};
  if (box->speed > 0) TRY(ragdoll_changes_add(changes, (RagdollObjectId){PLATFORM + 1}, &bounds, &error));
  (void)since;
  return true;
}

static void ride(bool hand_over_boxes) {
  Box level[] = {{{0, -1, 0}, {100, 1, 100}, 0}, {{0, 1.9, 0}, {3, 0.1, 3}, 0}};
  RagdollHost host = ragdoll_default_host();
  host.user = level;
  host.cast = on_cast;
  host.gather = hand_over_boxes ? on_gather : NULL;
  host.motion = on_motion;
  host.changes = on_changes;
  RagdollScenery *scenery;
  RagdollSet *set;
  TRY(ragdoll_scenery_create_host(&host, &scenery, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  RagdollId body = drop_figure(set, (RagdollDVec3){0, 2, 0}, (RagdollVec3){0, 0, 1});

  // After 6 s the platform speeds up gently, to 3 m/s.
  Box *platform = &level[PLATFORM];
  double seat = 0;
  for (int tick = 0; tick < 780; tick++) {
    if (tick == 360) seat = position_of(set, body).x;
    if (tick >= 360) platform->speed = fminf(3, platform->speed + 0.02f);
    platform->centre[0] += platform->speed * RAGDOLL_STEP;
    TRY(ragdoll_step(set, RAGDOLL_STEP, scenery, NULL, &error));
    CHECK(stats_of(set).bad_answers == 0 && stats_of(set).forced == 0);
  }

  RagdollDVec3 pelvis = position_of(set, body);
  double slip = fabs(pelvis.x - platform->centre[0] - seat);
  printf("host: with %s, the body rode %.1f m and slipped %.0f mm\n",
         hand_over_boxes ? "boxes" : "rays", platform->centre[0], slip * 1000);
  CHECK(slip < 0.05 && pelvis.y > 2 && pelvis.y < 2.4);
  CHECK(state_of(set, body) == RAGDOLL_STATE_SETTLED && stats_of(set).solved == 0);
  ragdoll_set_destroy(set);
  ragdoll_scenery_destroy(scenery);
}

int main(void) {
  ride(false);
  ride(true);
  return 0;
}
