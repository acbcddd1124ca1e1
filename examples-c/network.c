// A server and a client in one program. A body falls on a moving deck, and the client draws it from
// updates. Then ragdolls are made cosmetic, and server-side again.

#include "stage.h"

// Each end has its own handle for the deck. They agree on its user id.
enum { DECK_ID = 77, SEND_EVERY = 4, LAG = 10 };

typedef struct End {
  RagdollSet *set;
  RagdollWorld *world;
  RagdollObjectId deck;
  RagdollId body;
} End;

static RagdollPlacement deck_at(double time) {
  return (RagdollPlacement){{5 * time, -0.5, 0}, {0, 0, 0, 1}};
}

static End open_end(double time) {
  End end;
  RagdollGeometry *box;
  RagdollDesc *desc;
  RagdollPlacement pose = deck_at(time);
  RagdollSurface surface = ragdoll_default_surface();
  surface.user_id = DECK_ID;
  TRY(ragdoll_set_create(NULL, &end.set, &error));
  TRY(ragdoll_world_create(NULL, &end.world, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){10, 1, 10}, &box, &error));
  TRY(ragdoll_world_add(end.world, box, &pose, &surface, &end.deck, &error));
  ragdoll_geometry_destroy(box);
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  end.body = add_body(end.set, desc);
  return end;
}

static const RagdollScenery *tick(End *end, double time) {
  const RagdollScenery *level = ragdoll_world_scenery(end->world);
  RagdollPlacement pose = deck_at(time);
  TRY(ragdoll_world_move_to(end->world, end->deck, &pose, RAGDOLL_STEP, &error));
  TRY(ragdoll_step(end->set, RAGDOLL_STEP, level, NULL, &error));
  return level;
}

static void set_server_side(End *end, bool server_side) {
  RagdollSettings settings = ragdoll_default_settings();
  settings.server_side = server_side;
  TRY(ragdoll_set_settings(end->set, &settings, &error));
}

int main(void) {
  End server = open_end(0), client = open_end(-LAG * RAGDOLL_STEP);
  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity = (RagdollVec3){5, 0, 1};
  TRY(ragdoll_seed(server.set, server.body, &seed, &error));

  RagdollSender sender = {0};
  size_t total = 0;
  int last_sent = 0;
  for (int frame = 1; frame <= 600; frame++) {
    double now = frame * RAGDOLL_STEP, drawn = (frame - LAG) * RAGDOLL_STEP;
    if (frame == 300 || frame == 360) {
      set_server_side(&server, frame == 360);
      set_server_side(&client, frame == 360);
    }

    uint8_t update[RAGDOLL_MAX_UPDATE_BYTES];
    size_t length = 0;
    const RagdollScenery *level = tick(&server, now);
    if (frame % SEND_EVERY == 0)
      TRY(ragdoll_write_update(server.set, server.body, &sender, now, level, update, sizeof update,
                               &length, &error));

    // A game's transport goes here, both ways. It may lose, repeat and reorder what it carries.
    if (length > 0) {
      RagdollReceipt receipt;
      TRY(ragdoll_receive_update(client.set, client.body, update, length, drawn, &receipt, &error));
      if (receipt.due) TRY(ragdoll_acknowledge(&sender, receipt.number, &error));
      CHECK(receipt.due || length == 28);
      total += length, last_sent = frame;
    }

    TRY(ragdoll_pose_replicas(client.set, drawn, tick(&client, drawn), &error));
    if (state_of(client.set, client.body) == RAGDOLL_STATE_UNSEEDED) continue;
    float matrices[PART_COUNT][16];
    bool replica;
    TRY(ragdoll_read_matrices(client.set, client.body, NULL, matrices[0], PART_COUNT, 0, &error));
    TRY(ragdoll_is_replica(client.set, client.body, &replica, &error));
    CHECK(replica == (frame < 300 || frame >= 360 + LAG));
  }

  RagdollDVec3 real = position_of(server.set, server.body), seen = position_of(client.set, client.body);
  double off = hypot(real.x - 5 * LAG * RAGDOLL_STEP - seen.x, real.z - seen.z);
  printf("network: after %zu bytes, the client has the body within %.2f mm\n", total, off * 1000);
  CHECK(off < 0.001 && last_sent == 360);
  CHECK(state_of(client.set, client.body) == RAGDOLL_STATE_SETTLED);

  End ends[] = {server, client};
  for (size_t i = 0; i < COUNT(ends); i++) {
    ragdoll_set_destroy(ends[i].set);
    ragdoll_world_destroy(ends[i].world);
  }
  return 0;
}
