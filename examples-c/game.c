// A client's game loop. A player is shot, falls, follows the server's capsule, settles and gets up.

#include "stage.h"

#define FRAME (1.0 / 90.0)

typedef struct Player {
  enum { STANDING, DOWN, GETTING_UP } mode;
  // The server's truth: a capsule that the hit sends sliding, in m and m/s.
  RagdollDVec3 capsule;
  double slide;
  // Only for show.
  RagdollId body;
  int thuds;
  // Where the get-up animation starts.
  RagdollLying lying;
} Player;

static void shoot(RagdollSet *set, Player *player) {
  // A game seeds the animation's pose here, through `seed.bones`.
  player->body = drop_figure(set, player->capsule, (RagdollVec3){0, 0, -2});
  player->mode = DOWN;
  player->slide = -4;

  RagdollCast bullet = ragdoll_default_cast();
  RagdollPartHit hit = ragdoll_default_part_hit();
  bullet.origin = (RagdollDVec3){player->capsule.x, 1.3, 10};
  bullet.direction = (RagdollVec3){0, 0, -1};
  TRY(ragdoll_cast(set, &bullet, &hit, &error));
  CHECK(hit.body.bits == player->body.bits && hit.part == TORSO);
  TRY(ragdoll_apply_impulse(set, hit.body, hit.part, (RagdollVec3){0, 0, -90}, &hit.point, &error));
}

// Stands in for the network. The capsule goes a little aside, which the ragdoll alone would not.
static void hear_from_server(Player *player) {
  player->slide = fmin(0, player->slide + 3 * FRAME);
  player->capsule.z += player->slide * FRAME;
  player->capsule.x += 0.3 * player->slide * FRAME;
}

static void handle(RagdollSet *set, const RagdollScenery *level, Player *player, RagdollEvent event) {
  if (event.kind == RAGDOLL_EVENT_IMPACT) {
    player->thuds++;  // Play a sound at event.point, as loud as event.speed.
  } else if (event.kind == RAGDOLL_EVENT_SETTLED) {
    player->lying = ragdoll_default_lying();
    TRY(ragdoll_get_lying(set, player->body, level, &player->lying, &error));
    TRY(ragdoll_end(set, player->body, &error));
    player->mode = GETTING_UP;
  }
}

int main(void) {
  RagdollSet *set;
  RagdollScenery *level;
  RagdollSettings settings = ragdoll_default_settings();
  RagdollEvent events[64] = {ragdoll_default_event()};
  settings.max_active = 16;
  settings.max_events = COUNT(events);
  TRY(ragdoll_set_create(&settings, &set, &error));
  TRY(ragdoll_scenery_create_floor(0, &level, &error));

  RagdollViewer camera = ragdoll_default_viewer();
  camera.position = (RagdollDVec3){5, 1.7, 6};
  camera.direction = (RagdollVec3){0, 0, -1};
  camera.half_angle = 0.8f;
  Player player = {.mode = STANDING, .capsule = {5, 0, 0}};

  int frame = 0;
  for (; player.mode != GETTING_UP && frame < 10 / FRAME; frame++) {
    if (frame == 10) shoot(set, &player);
    hear_from_server(&player);
    if (player.mode == DOWN) TRY(ragdoll_follow(set, player.body, &player.capsule, &error));
    TRY(ragdoll_set_viewers(set, &camera, 1, &error));
    TRY(ragdoll_step(set, FRAME, level, NULL, &error));

    size_t count;
    TRY(ragdoll_read_events(set, events, COUNT(events), &count, &error));
    for (size_t i = 0; i < count; i++) handle(set, level, &player, events[i]);

    // An ended body still reads as its last pose, for the get-up to blend from.
    float drawn[PART_COUNT][16];
    if (player.mode == STANDING) continue;
    TRY(ragdoll_read_matrices(set, player.body, &camera.position, drawn[0], PART_COUNT, 0, &error));
  }

  CHECK(player.mode == GETTING_UP && player.thuds > 0 && player.lying.has_ground);
  RagdollDVec3 start = player.lying.ground;
  double jump = hypot(start.x - player.capsule.x, start.z - player.capsule.z);
  printf("game: after %.1f s the player gets up from its %s, %.0f mm from the capsule\n",
         frame * FRAME, player.lying.face_up ? "back" : "front", jump * 1000);
  CHECK(jump < 0.05 && fabs(start.y) < 0.001);

  ragdoll_scenery_destroy(level);
  ragdoll_set_destroy(set);
  return 0;
}
