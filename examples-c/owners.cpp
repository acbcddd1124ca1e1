// A fall in C++, where objects free themselves and failures are thrown.

#include <ragdoll.hpp>
#include <vector>

#include "check.h"

using ragdoll::call;
using ragdoll::make;

static void a_figure_falls_in_a_level(const ragdoll::Set &set, const ragdoll::Rig &rig) {
  ragdoll::World world = make(ragdoll_world_create)(nullptr);
  ragdoll::Geometry slab = make(ragdoll_geometry_create_box)({20, 1, 20});
  RagdollPlacement placement = {{0, -0.5, 0}, {0, 0, 0, 1}};
  RagdollObjectId ground;
  call(ragdoll_world_add)(world, slab, &placement, nullptr, &ground);

  ragdoll::Body body = ragdoll::make_body(set, rig);
  RagdollSeed seed = ragdoll_default_seed();
  seed.velocity.z = 3;
  call(ragdoll_seed)(set, body, &seed);
  for (int frame = 0; frame < 240; frame++) {
    call(ragdoll_step)(set, 1.0 / 60, ragdoll_world_scenery(world), nullptr);
  }

  float matrices[11][16];
  call(ragdoll_read_matrices)(set, body, nullptr, matrices[0], 11, 0);
  const float *pelvis = &matrices[0][12];
  printf("owners: the pelvis is at (%.2f, %.2f, %.2f)\n", pelvis[0], pelvis[1], pelvis[2]);
  CHECK(pelvis[1] > 0 && pelvis[1] < 0.5f && pelvis[2] > 0.5f);
}

// A temporary gives up no pointer or handle, and an owner cannot be destroyed by hand.
static_assert(std::is_convertible_v<ragdoll::Rig &, RagdollRig *>);
static_assert(!std::is_convertible_v<ragdoll::Rig, RagdollRig *>);
static_assert(!std::is_convertible_v<ragdoll::Body, RagdollId>);
constexpr auto destroy = [](auto &set) -> decltype(ragdoll_set_destroy(set)) {};
static_assert(std::is_invocable_v<decltype(destroy), RagdollSet *&>);
static_assert(!std::is_invocable_v<decltype(destroy), ragdoll::Set &>);

static bool exists(const RagdollSet *set, RagdollId body) {
  RagdollState state;
  return ragdoll_get_state(set, body, &state, nullptr) == RAGDOLL_OK;
}

static void a_body_lasts_as_long_as_its_owner(const ragdoll::Set &set, const ragdoll::Rig &rig) {
  std::vector<ragdoll::Body> bodies;
  for (int i = 0; i < 3; i++) bodies.push_back(ragdoll::make_body(set, rig));
  RagdollId first = bodies[0], second = bodies[1], third = bodies[2].release();
  bodies.erase(bodies.begin());
  CHECK(!exists(set, first) && exists(set, second));
  bodies.clear();
  CHECK(!exists(set, second) && exists(set, third));
}

static void a_failure_is_thrown_with_its_message() {
  try {
    make(ragdoll_rig_create)(nullptr);
    CHECK(!"it throws");
  } catch (const ragdoll::Error &failure) {
    CHECK(failure.status() == RAGDOLL_ERROR_NULL && strstr(failure.what(), "`desc`"));
  }
}

static void owners_work_with_the_plain_calls() {
  ragdoll::Desc desc, other;
  TRY(ragdoll_desc_create_humanoid(desc.out(), &error));
  TRY(ragdoll_desc_create_quadruped(desc.out(), &error));
  TRY(ragdoll_desc_create_copy(desc, other.out(), &error));
  desc = std::move(other);
  CHECK(desc && !other);
}

int main() {
  call(ragdoll_check_version)(RAGDOLL_VERSION);
  ragdoll::Desc desc = make(ragdoll_desc_create_humanoid)();
  ragdoll::Rig rig = make(ragdoll_rig_create)(desc);
  ragdoll::Set set = make(ragdoll_set_create)(nullptr);
  a_figure_falls_in_a_level(set, rig);
  a_body_lasts_as_long_as_its_owner(set, rig);
  a_failure_is_thrown_with_its_message();
  owners_work_with_the_plain_calls();
}
