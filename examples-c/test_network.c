// Updates through a host's own scenery, and the calls that are refused.

#include "stage.h"

// A level of one endless floor, which slides along X at 2 m/s.
typedef struct Belt {
  RagdollObjectId object;
  double x;
} Belt;

static bool on_cast(void *belt, const RagdollCast *cast, RagdollHit *hit) {
  if (cast->direction.y >= 0 || cast->origin.y < cast->radius) return false;
  hit->distance = ((float)cast->origin.y - cast->radius) / -cast->direction.y;
  hit->normal = (RagdollVec3){0, 1, 0};
  hit->object = ((Belt *)belt)->object;
  return hit->distance <= cast->distance;
}

static bool on_motion(void *belt, RagdollObjectId object, RagdollMotion *motion) {
  motion->position.x = ((Belt *)belt)->x;
  motion->velocity.x = 2;
  return object.bits == ((Belt *)belt)->object.bits;
}

static void on_objects(void *belt, RagdollObjects *objects) {
  TRY(ragdoll_objects_add(objects, ((Belt *)belt)->object, 9, &error));
}

static RagdollScenery *scenery_of(Belt *belt) {
  RagdollScenery *scenery;
  RagdollHost host = ragdoll_default_host();
  host.user = belt;
  host.cast = on_cast;
  host.motion = on_motion;
  host.objects = on_objects;
  TRY(ragdoll_scenery_create_host(&host, &scenery, &error));
  return scenery;
}

int main(void) {
  Belt here = {{1}, 0}, there = {{2}, 500};
  RagdollScenery *level = scenery_of(&here), *other = scenery_of(&there);
  RagdollSet *set;
  RagdollDesc *desc;
  TRY(ragdoll_set_create(NULL, &set, &error));
  RagdollId body = drop_figure(set, (RagdollDVec3){0, 0, 0}, (RagdollVec3){2, 0, 1});
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  RagdollId copy = add_body(set, desc);
  TRY(ragdoll_desc_create_quadruped(&desc, &error));
  RagdollId horse = add_body(set, desc);

  RagdollSender sender = {.limb_bytes = 16};
  uint8_t bytes[RAGDOLL_MAX_UPDATE_BYTES];
  size_t length;
  TRY(ragdoll_write_update(set, body, &sender, 0, level, bytes, sizeof bytes, &length, &error));
  CHECK(length == 36);
  for (int step = 0; step < 360; step++) {
    here.x += 2 * RAGDOLL_STEP;
    TRY(ragdoll_step(set, RAGDOLL_STEP, level, NULL, &error));
  }

  RagdollSender before = sender;
  REFUSED(SHORT_BUFFER, "capacity", ragdoll_write_update(set, body, &sender, 6, level, bytes, 28, &length, &error));
  CHECK(memcmp(before.memory, sender.memory, sizeof sender.memory) == 0);
  REFUSED(NULL, "sender", ragdoll_write_update(set, body, NULL, 6, level, bytes, 99, &length, &error));
  REFUSED(NULL, "bytes", ragdoll_write_update(set, body, &sender, 6, level, NULL, 99, &length, &error));
  TRY(ragdoll_write_update(set, body, &sender, 6, level, bytes, sizeof bytes, &length, &error));

  RagdollReceipt receipt;
  REFUSED(INVALID, "cut short", ragdoll_receive_update(set, copy, bytes, length - 1, 6, NULL, &error));
  REFUSED(INVALID, "different rig", ragdoll_receive_update(set, horse, bytes, length, 6, NULL, &error));
  REFUSED(NULL, "bytes", ragdoll_receive_update(set, copy, NULL, length, 6, NULL, &error));
  REFUSED(INVALID, "time", ragdoll_pose_replicas(set, NAN, other, &error));
  REFUSED(NULL, "sender", ragdoll_acknowledge(NULL, 0, &error));
  TRY(ragdoll_receive_update(set, copy, bytes, length, 6, &receipt, &error));
  TRY(ragdoll_pose_replicas(set, 6, other, &error));
  CHECK(receipt.due && state_of(set, copy) == RAGDOLL_STATE_SETTLED);
  CHECK(fabs((position_of(set, copy).x - there.x) - (position_of(set, body).x - here.x)) < 0.001);

  TRY(ragdoll_acknowledge(&sender, receipt.number, &error));
  TRY(ragdoll_write_update(set, body, &sender, 6, level, bytes, sizeof bytes, &length, &error));
  CHECK(length == 0);

  ragdoll_set_destroy(set);
  ragdoll_scenery_destroy(level);
  ragdoll_scenery_destroy(other);
  puts("test_network: ok");
  return 0;
}
