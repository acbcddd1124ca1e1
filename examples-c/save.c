// Saves a game in which a body lands on a moving deck, rolls it back, and loads it into a new one.

#include "check.h"

typedef struct {
  RagdollSet *set;
  RagdollWorld *world;
} Game;

typedef struct {
  void *set, *world;
  size_t set_length, world_length;
} Saved;

static Game create(void) {
  Game game;
  TRY(ragdoll_set_create(NULL, &game.set, &error));
  TRY(ragdoll_world_create(NULL, &game.world, &error));
  return game;
}

static Saved save(Game game) {
  Saved it;
  TRY(ragdoll_save(game.set, NULL, 0, &it.set_length, &error));
  TRY(ragdoll_world_save(game.world, NULL, 0, &it.world_length, &error));
  it.set = malloc(it.set_length);
  it.world = malloc(it.world_length);
  TRY(ragdoll_save(game.set, it.set, it.set_length, &it.set_length, &error));
  TRY(ragdoll_world_save(game.world, it.world, it.world_length, &it.world_length, &error));
  return it;
}

static void restore(Game game, Saved it, const RagdollRig *rig, const RagdollGeometry *deck) {
  bool exact;
  TRY(ragdoll_world_restore(game.world, it.world, it.world_length, &deck, 1, &error));
  TRY(ragdoll_restore(game.set, it.set, it.set_length, &rig, 1, &exact, &error));
  CHECK(exact);
}

// Plays from one tick to another, and returns the hash of the state.
static uint64_t play(Game game, RagdollObjectId deck, int from, int to) {
  for (int tick = from + 1; tick <= to; tick++) {
    RagdollPlacement pose = {{tick / 30.0, 0.0, 0.0}, {0.0f, 0.0f, 0.0f, 1.0f}};
    TRY(ragdoll_world_move_to(game.world, deck, &pose, 1.0 / 60.0, &error));
    TRY(ragdoll_step(game.set, 1.0 / 60.0, ragdoll_world_scenery(game.world), NULL, &error));
  }
  uint64_t hash;
  TRY(ragdoll_get_state_hash(game.set, &hash, &error));
  return hash;
}

int main(void) {
  RagdollDesc *desc;
  RagdollRig *rig;
  RagdollGeometry *slab;
  RagdollObjectId deck;
  RagdollId body;
  Game game = create(), loaded = create();
  RagdollVec3 size = {12.0f, 0.4f, 12.0f};
  TRY(ragdoll_desc_create_humanoid(&desc, &error));
  TRY(ragdoll_rig_create(desc, &rig, &error));
  TRY(ragdoll_geometry_create_box(size, &slab, &error));
  TRY(ragdoll_world_add(game.world, slab, NULL, NULL, &deck, &error));
  TRY(ragdoll_create(game.set, rig, &body, &error));
  RagdollSeed seed = ragdoll_default_seed();
  seed.position.y = 2.0;
  TRY(ragdoll_seed(game.set, body, &seed, &error));

  uint64_t early = play(game, deck, 0, 20);
  Saved saved = save(game);
  uint64_t late = play(game, deck, 20, 320);
  CHECK(late != early);

  restore(game, saved, rig, slab);
  CHECK(play(game, deck, 20, 20) == early && play(game, deck, 20, 320) == late);
  restore(loaded, saved, rig, slab);
  CHECK(play(loaded, deck, 20, 320) == late);

  float matrices[2][11][16];
  TRY(ragdoll_read_matrices(game.set, body, NULL, matrices[0][0], 11, 0, &error));
  TRY(ragdoll_read_matrices(loaded.set, body, NULL, matrices[1][0], 11, 0, &error));
  CHECK(memcmp(matrices[0], matrices[1], sizeof matrices[0]) == 0 && matrices[0][0][12] > 5.0f);

  // A snapshot is for rollback, within one release.
  static char snapshot[8192];
  size_t snapshot_length;
  TRY(ragdoll_snapshot(game.set, snapshot, sizeof snapshot, &snapshot_length, &error));
  TRY(ragdoll_destroy(game.set, body, &error));
  TRY(ragdoll_restore(game.set, snapshot, snapshot_length, (const RagdollRig *const *)&rig, 1, NULL, &error));
  CHECK(play(game, deck, 320, 320) == late);

  // What is refused changes nothing.
  const RagdollRig *rigs[] = {rig, NULL};
  size_t length = saved.set_length;
  CHECK(ragdoll_restore(game.set, saved.set, length - 1, rigs, 1, NULL, NULL) != RAGDOLL_OK);
  CHECK(ragdoll_restore(game.set, saved.set, length, rigs, 2, NULL, NULL) != RAGDOLL_OK);
  CHECK(ragdoll_restore(game.set, saved.set, length, NULL, 0, NULL, NULL) != RAGDOLL_OK);
  CHECK(ragdoll_save(game.set, saved.set, 100, &length, NULL) == RAGDOLL_ERROR_SHORT_BUFFER);
  CHECK(play(game, deck, 320, 320) == late);
  printf("save: %zu bytes for the set, and %zu for the world\n", length, saved.world_length);

  free(saved.set);
  free(saved.world);
  ragdoll_set_destroy(game.set);
  ragdoll_set_destroy(loaded.set);
  ragdoll_world_destroy(game.world);
  ragdoll_world_destroy(loaded.world);
  ragdoll_geometry_destroy(slab);
  ragdoll_rig_destroy(rig);
  ragdoll_desc_destroy(desc);
  return 0;
}
