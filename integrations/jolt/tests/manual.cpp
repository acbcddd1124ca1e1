// The sample in docs/engines.md: a body runs into a stack of Jolt's crates.

#include "game.h"

int main() {
    start_jolt();
    Game game;
    BodyID top;
    for (const float height : {0.25f, 0.75f, 1.25f})
        top = game.add(Game::box(Vec3::sReplicate(0.5f)), Vec3(0, height, 1), 5);
    game.start(Vec3::sZero(), false, Vec3(0, 0, 5));
    PhysicsSystem &physics = game.physics;
    RagdollSet *ragdolls = game.ragdolls;
    TempAllocatorImpl scratch(4 << 20);
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    const float dt = 1.0f / 60;

    ragdoll::JoltAdapter adapter(physics, Layers::MOVING);
    for (int tick = 0; tick < 240; ++tick) {
        physics.Update(dt, 1, &scratch, &jobs);
        adapter.step(ragdolls, dt, &jobs);
    }

    expect(game.get(top).GetPosition().GetZ() > 1.5f, "the manual's sample knocks a crate off its stack");
    return failures > 0;
}
