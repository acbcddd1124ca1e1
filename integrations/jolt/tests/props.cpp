// Bodies and props, beside Jolt's own ragdoll. Each figure is the median of 20 trials.

#include "game.h"

#include <numeric>

constexpr size_t TRIALS = 20, CHEST = 1;

using Figures = std::vector<float>;

// What each trial measured, in order of size.
struct Spread {
    Figures all;
    float median() const { return all[all.size() / 2]; }
    float count() const { return std::accumulate(all.begin(), all.end(), 0.0f); }
    bool is_near(const Spread &other, float share) const { return std::abs(median() / other.median() - 1) < share; }
};
using Spreads = const std::vector<Spread> &;

// Plays a `scene` with our ragdoll at each rate of the host, and has it judged beside Jolt's own at 60 Hz.
void compare(const char *what, const std::vector<const char *> &names, Figures (*scene)(Game &),
             bool (*judge)(Spreads ours, Spreads own)) {
    const auto play = [&](bool is_ours, int hertz) {
        std::vector<Spread> spreads(names.size());
        for (size_t number = 0; number < TRIALS; ++number) {
            Game game(is_ours, hertz, number);
            const Figures figures = scene(game);
            for (size_t index = 0; index < names.size(); ++index)
                spreads[index].all.push_back(figures[index]);
        }
        std::printf("  %s at %3d Hz:", is_ours ? "Ragdoll" : "Jolt   ", hertz);
        for (size_t index = 0; index < names.size(); ++index) {
            Spread &it = spreads[index];
            std::sort(it.all.begin(), it.all.end());
            std::printf(" %s %.3f (%.3f to %.3f, mean %.2f);", names[index], it.median(), it.all.front(), it.all.back(),
                        it.count() / TRIALS);
        }
        std::puts("");
        return spreads;
    };
    const auto own = play(false, 60);
    bool holds = true;
    for (const int hertz : {30, 60, 120})
        holds &= judge(play(true, hertz), own);
    expect(holds, what);
}

void hinge(Game &game, BodyID prop, Vec3 point, Vec3 axis, float least = -JPH_PI, float most = JPH_PI) {
    HingeConstraintSettings it;
    it.mPoint1 = it.mPoint2 = point, it.mHingeAxis1 = it.mHingeAxis2 = axis;
    it.mNormalAxis1 = it.mNormalAxis2 = Vec3::sAxisZ();
    it.mLimitsMin = least, it.mLimitsMax = most;
    game.physics.AddConstraint(it.Create(Body::sFixedToWorld, game.get(prop)));
}

Figures crate(Game &game) {
    const BodyID prop = game.add(Game::box(Vec3::sReplicate(0.5f)), Vec3(0, 0.25f, 0), 5);
    game.start(Vec3(0, 1.62f, 0.1f), true);
    float speed = 0, depth = 0;
    game.play(8, [&](float) {
        speed = std::max(speed, game.get(prop).GetLinearVelocity().Length());
        depth = std::max(depth, game.depth_in(prop));
    });
    return {speed, depth, float(game.is_settled())};
}

Figures stack(Game &game) {
    for (const float level : {0.25f, 0.75f, 1.25f})
        game.add(Game::box(Vec3::sReplicate(0.5f)), Vec3(0, level, 0), 5);
    game.start(Vec3(0, 0.15f, -0.8f), false, Vec3(0, 0, 5));
    game.play(4);
    return {game.centre().GetZ()};
}

Figures doorway(Game &game, float least, float most) {
    for (const float side : {-1.62f, 1.62f})
        game.add(Game::box(Vec3(2, 2.4f, 0.1f)), Vec3(side, 1.2f, 0));
    const BodyID door = game.add(Game::box(Vec3(1.1f, 2.1f, 0.05f)), Vec3(0, 1.07f, 0), 15);
    hinge(game, door, Vec3(-0.55f, 1.07f, 0), Vec3::sAxisY(), least, most);
    game.start(Vec3(0.05f, 0.15f, -0.6f), false, Vec3(0, 0, 5));
    float speed = 0, depth = 0;
    game.play(1.5f, [&](float) {
        speed = speed == 0 && game.centre().GetZ() > 0.4f ? game.velocity().GetZ() : speed;
        depth = std::max(depth, game.depth_in(door));
    });
    return {float(speed != 0), speed, depth};
}

Figures seesaw(Game &game) {
    const Quat tilt = Quat::sRotation(Vec3::sAxisX(), -0.18f);
    const Vec3 pivot(0, 0.4f, 0);
    const BodyID plank = game.add(Game::box(Vec3(1, 0.08f, 4)), pivot, 20, tilt);
    hinge(game, plank, pivot, Vec3::sAxisX());
    game.add(Game::box(Vec3::sReplicate(0.5f)), pivot + tilt * Vec3(0, 0.29f, -1.6f), 10, tilt);
    game.play(1);
    game.start(Vec3(0, 1.1f, 1.2f), true);
    float tipped = 10;
    game.play(10, [&](float time) {
        if (game.get(plank).GetRotation().GetRotationAngle(Vec3::sAxisX()) > 0.16f)
            tipped = std::min(tipped, time);
    });
    return {tipped, float(game.is_settled())};
}

Figures box_on_chest(Game &game) {
    game.lay_corpse();
    const BodyID prop =
        game.add(Game::box(Vec3(0.4f, 0.2f, 0.4f)), game.pose(CHEST).GetTranslation() + Vec3(0, 1.3f, 0.1f), 2);
    float depth = 0;
    game.play(5, [&](float) { depth = std::max(depth, game.depth_in(prop)); });
    return {depth, game.depth_in(prop), float(game.get(prop).GetPosition().GetY() > 0.22f), float(game.is_settled())};
}

Figures can(Game &game) {
    game.lay_corpse();
    const Vec3 start = game.centre(), aim(0.8f, -0.6f, 0);
    const BodyID prop = game.add(new CylinderShape(0.06f, 0.04f, 0.01f),
                                 game.pose(CHEST).GetTranslation() - aim * (0.8f + game.jitter(0.1f)), 0.5f);
    game.bodies().SetLinearVelocity(prop, aim * 10);
    float slowest = 10;
    game.play(3, [&](float time) {
        if (time < 0.15f)
            slowest = std::min(slowest, game.get(prop).GetLinearVelocity().Dot(aim));
    });
    return {(game.centre() - start).Length(), slowest};
}

Figures spring(Game &game) {
    const BodyID platform = game.add(Game::box(Vec3(2.4f, 0.1f, 2.4f)), Vec3(0, 1, 0), 20);
    SliderConstraintSettings it;
    it.mAutoDetectPoint = true, it.mLimitsMin = it.mLimitsMax = 0;
    it.SetSliderAxis(Vec3::sAxisY());
    it.mLimitsSpringSettings = SpringSettings(ESpringMode::StiffnessAndDamping, 5000, 400);
    game.physics.AddConstraint(it.Create(Body::sFixedToWorld, game.get(platform)));
    game.play(2);
    const float level = game.get(platform).GetPosition().GetY();
    game.start(Vec3(0, 1.25f, 0), true);
    bool slept = true;
    game.play(10, [&](float time) { slept &= time < 7 || game.is_settled(); });
    return {level - game.get(platform).GetPosition().GetY(), float(slept)};
}

BodyID launch(Game &game, Vec3 size, Vec3 at, Vec3 velocity) {
    BodyCreationSettings it = Game::describe(Game::box(size), at, 1200);
    it.mGravityFactor = it.mLinearDamping = 0, it.mLinearVelocity = velocity;
    return game.add(it);
}

Figures car(Game &game) {
    const BodyID prop = launch(game, Vec3(1.8f, 1.4f, 4), Vec3(0, 1.2f, -3), Vec3(0, 0, 12));
    game.start(Vec3(0, 0.6f, 0), false);
    game.play(0.3f);
    const float speed = game.get(prop).GetLinearVelocity().GetZ();
    return {speed, 1200 * (12 - speed) / (game.mass * game.velocity().GetZ())};
}

Figures press(Game &game) {
    game.lay_corpse();
    const Vec3 chest = game.pose(CHEST).GetTranslation();
    const BodyID prop = launch(game, Vec3::sReplicate(0.6f), Vec3(chest.GetX(), 0.9f, chest.GetZ()), Vec3(0, -4, 0));
    float impulse = 0;
    game.play(0.5f, [&](float) { impulse += game.get(prop).GetAccumulatedForce().GetY() * game.dt; });
    return {impulse};
}

int main() {
    start_jolt();
    compare("a light crate on the ground bears a body that falls on it", {"crate m/s", "depth", "settled"}, crate,
            [](Spreads ours, Spreads) {
                return ours[0].median() < 1.5f && ours[1].median() < 0.03f && ours[2].count() >= 18;
            });
    compare("a body goes through a stack of crates", {"metres beyond"}, stack,
            [](Spreads ours, Spreads own) { return ours[0].is_near(own[0], 1.0f / 3); });
    compare(
        "a body goes through a free door", {"through", "m/s", "depth"},
        [](Game &game) { return doorway(game, -JPH_PI, 0); },
        [](Spreads ours, Spreads own) { return ours[0].count() >= 19 && ours[1].is_near(own[1], 0.2f); });
    compare(
        "a door that opens the other way stops a body", {"through", "m/s", "depth"},
        [](Game &game) { return doorway(game, 0, JPH_PI); },
        [](Spreads ours, Spreads) { return ours[0].count() == 0 && ours[2].median() < 0.03f; });
    compare(
        "so does one that is ajar on a chain", {"through", "m/s", "depth"},
        [](Game &game) { return doorway(game, -0.1f, 0); }, [](Spreads ours, Spreads) { return ours[0].count() == 0; });
    compare("a body tips a seesaw", {"seconds to tip", "settled"}, seesaw, [](Spreads ours, Spreads own) {
        return std::abs(ours[0].median() - own[0].median()) < 0.25f && ours[1].count() >= 18;
    });
    compare("a box that falls on a chest stays out of it, and can rest there",
            {"depth", "last depth", "rests on it", "settled"}, box_on_chest, [](Spreads ours, Spreads) {
                return ours[0].median() < 0.03f && ours[1].median() < 0.01f && ours[2].count() >= 10 &&
                       ours[3].count() >= 18;
            });
    compare("a can does not throw a corpse", {"metres moved", "can m/s"}, can,
            [](Spreads ours, Spreads) { return ours[0].median() < 0.03f && ours[1].median() < 5; });
    compare("a settled body weighs on a sprung platform", {"sag", "asleep"}, spring,
            [](Spreads ours, Spreads own) { return ours[0].is_near(own[0], 0.1f) && ours[1].count() >= 18; });
    compare("a car loses the momentum that it gives", {"car m/s", "lost / given"}, car, [](Spreads ours, Spreads own) {
        return ours[0].is_near(own[0], 0.05f) && std::abs(ours[1].median() - 1) < 0.05f;
    });
    compare("a box that is lowered on a chest is pushed back", {"N s reported"}, press,
            [](Spreads ours, Spreads) { return ours[0].all.front() > 10; });
    return failures > 0;
}
