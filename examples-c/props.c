// A door that a body pushes open. The game owns the door: it applies the pushes, and moves it.

#include "stage.h"

static const float INERTIA = 15.0f * 1.2f * 1.2f / 3;  // About the hinge, in kg m^2.

// The door's own origin is its middle, 0.6 m from the hinge.
static RagdollPlacement swung(double angle) {
  RagdollPlacement at = {{0.6 * cos(angle) - 0.6, 1.05, -0.6 * sin(angle)},
                         {0, (float)sin(angle / 2), 0, (float)cos(angle / 2)}};
  return at;
}

// Returns how far the body gets past a door that can turn this many radians away from it.
static double run_at_door(double opening) {
  RagdollWorld *world;
  RagdollSet *set;
  RagdollGeometry *floor, *leaf;
  RagdollObjectId door;
  RagdollPlacement shut = swung(0);
  TRY(ragdoll_world_create(NULL, &world, &error));
  TRY(ragdoll_set_create(NULL, &set, &error));
  TRY(ragdoll_geometry_create_plane((RagdollVec3){0, 1, 0}, &floor, &error));
  TRY(ragdoll_geometry_create_box((RagdollVec3){1.2f, 2, 0.05f}, &leaf, &error));
  TRY(ragdoll_world_add(world, floor, NULL, NULL, NULL, &error));
  TRY(ragdoll_world_add(world, leaf, &shut, NULL, &door, &error));

  RagdollMass mass = ragdoll_default_mass();
  mass.mass = 15;
  mass.inertia = (RagdollVec3){5, 1.8f, 6.8f};
  mass.mount = RAGDOLL_MOUNT_HINGE;
  mass.point = (RagdollVec3){-0.6f, 0, 0};
  mass.axis = (RagdollVec3){0, 1, 0};
  TRY(ragdoll_world_set_mass(world, door, &mass, &error));

  RagdollId body = drop_figure(set, (RagdollDVec3){0, 0.1, -0.7}, (RagdollVec3){0, 0, 5});
  double angle = 0, spin = 0;
  for (int tick = 0; tick < 90; tick++) {
    angle += spin * RAGDOLL_STEP;
    if (angle < -opening || angle > 0) angle = fmax(-opening, fmin(angle, 0)), spin = 0;
    RagdollPlacement at = swung(angle);
    mass.play[0] = (float)(opening + angle), mass.play[1] = (float)-angle;
    TRY(ragdoll_world_set_mass(world, door, &mass, &error));
    TRY(ragdoll_world_move_to(world, door, &at, RAGDOLL_STEP, &error));
    TRY(ragdoll_step(set, RAGDOLL_STEP, ragdoll_world_scenery(world), NULL, &error));

    RagdollPush pushes[8] = {ragdoll_default_push()};
    size_t count;
    TRY(ragdoll_read_pushes(set, pushes, COUNT(pushes), &count, &error));
    for (const RagdollPush *push = pushes; push < pushes + count; push++) {
      double turn = push->point.z * push->impulse.x - (push->point.x + 0.6) * push->impulse.z;
      spin += (turn + push->angular_impulse.y) / INERTIA;
    }
  }
  double reached = position_of(set, body).z;

  mass.mount = 9;
  REFUSED(INVALID, "`mount`", ragdoll_world_set_mass(world, door, &mass, &error));
  TRY(ragdoll_world_get_mass(world, door, &mass, &error));
  CHECK(mass.mass == 15 && mass.mount == RAGDOLL_MOUNT_HINGE);
  TRY(ragdoll_world_set_mass(world, door, NULL, &error));
  TRY(ragdoll_world_get_mass(world, door, &mass, &error));
  CHECK(mass.mass == 0);

  ragdoll_geometry_destroy(floor);
  ragdoll_geometry_destroy(leaf);
  ragdoll_set_destroy(set);
  ragdoll_world_destroy(world);
  return reached;
}

int main(void) {
  double through = run_at_door(2), stopped = run_at_door(0);
  printf("A body ends %.1f m past a free door, and %.1f m short of a locked one.\n", through, -stopped);
  CHECK(through > 1 && stopped < 0);
  return 0;
}
