// The adapter on each kind of shape, and on layers, changes, characters, grips and jobs.

#include "game.h"

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Character/Character.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/MutableCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TriangleShape.h>

#include <string>

Ref<Shape> make(const ShapeSettings &settings) { return settings.Create().Get(); }

Ref<Shape> hull(Vec3 half) {
    Array<Vec3> corners;
    for (int index = 0; index < 8; ++index)
        corners.push_back(half * Vec3(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1));
    return make(ConvexHullShapeSettings(corners));
}

// Drops a figure, a ray and a ball on a shape whose top is this `height` above its origin.
void drop_on(const char *name, Ref<Shape> shape, float height, float tolerance = 0.01f) {
    Game game;
    const Vec3 top(30, 90, -20);
    game.add(shape, top - Vec3(0, height, 0), 0, Quat::sRotation(Vec3::sAxisY(), 0.5f));
    game.start(top + Vec3(0, 1, 0), true);
    game.play(6);
    const float pelvis = game.pose(0).GetTranslation().GetY() - top.GetY();
    bool holds = game.is_settled() && pelvis > -tolerance && pelvis < 0.25f;
    for (const float radius : {0.0f, 0.25f}) {
        RagdollCast cast = ragdoll_default_cast();
        RagdollHit hit = ragdoll_default_hit();
        cast.origin = place(top + Vec3(0, 1, 0)), cast.direction = {0, -1, 0}, cast.distance = 2, cast.radius = radius;
        must(ragdoll_scenery_cast(game.adapter.scenery(), &cast, &hit, nullptr));
        holds &= hit.found && std::abs(hit.distance + radius - 1) < 0.01f && hit.normal.y > 0.99f;
    }
    expect(holds, (std::string(name) + " stops casts, and holds a pelvis " + std::to_string(pelvis) + " m up").c_str());
}

void shapes() {
    const Ref<Shape> slab = new BoxShape(Vec3(3, 1, 3));
    const Vec3 up(0, 1, 0);
    const std::vector<float> heights(64, 1);
    const TriangleList upside_down = {Triangle(Vec3(-9, 0, -9), Vec3(9, 0, -9), Vec3(0, 0, 9))};
    StaticCompoundShapeSettings compound;
    MutableCompoundShapeSettings changeable;
    for (CompoundShapeSettings *it : std::initializer_list<CompoundShapeSettings *>{&compound, &changeable}) {
        it->AddShape(up, Quat::sIdentity(), slab);
        it->AddShape(Vec3(9, 0, 0), Quat::sIdentity(), make(EmptyShapeSettings()));
        it->AddShape(Vec3(-9, 0, 0), Quat::sIdentity(), new SphereShape(1));
    }
    drop_on("a box", slab, 1);
    drop_on("a sphere", new SphereShape(40), 40);
    drop_on("a capsule", new CapsuleShape(2, 40), 42);
    drop_on("a tapered capsule", make(TaperedCapsuleShapeSettings(5, 30, 32)), 35, 0.1f);
    drop_on("a cylinder", new CylinderShape(1, 3), 1);
    drop_on("a cone", make(TaperedCylinderShapeSettings(1, 3, 0, 0)), 1);
    drop_on("a hull", hull(Vec3(3, 1, 3)), 1);
    drop_on("a triangle", new TriangleShape(Vec3(-9, 0, -9), Vec3(0, 0, 9), Vec3(9, 0, -9)), 0);
    drop_on("a plane", new PlaneShape(Plane(up, 0)), 0);
    drop_on("the back of a mesh", make(MeshShapeSettings(upside_down)), 0);
    drop_on("a heightfield", make(HeightFieldShapeSettings(heights.data(), Vec3(-7, 0, -7), Vec3(2, 2, 2), 8)), 2);
    drop_on("a compound", make(compound), 2);
    drop_on("a mutable compound", make(changeable), 2);
    drop_on("a mirrored and scaled hull", new ScaledShape(hull(Vec3(3, 1, 3)), Vec3(-2, 0.5f, 1)), 0.5f);
    drop_on("a turned and moved box",
            new RotatedTranslatedShape(up, Quat::sRotation(Vec3::sAxisX(), JPH_PI / 2), new BoxShape(Vec3(3, 3, 1))),
            2);
    drop_on("a box with its centre moved", new OffsetCenterOfMassShape(slab, Vec3(1, -2, 0)), 1);

    Game game;
    game.add(hull(Vec3(3, 1, 3)), Vec3(0, 1, 0));
    game.start(Vec3(0, 1.6f, 0), true);
    game.play(5);
    expect(game.centre().GetY() > 2, "a body that starts inside a hull comes out");
}

void filters() {
    Game game;
    BodyCreationSettings shelf = Game::describe(Game::box(Vec3(4, 0.2f, 4)), Vec3(0, 1, 0));
    shelf.mObjectLayer = Layers::GHOSTS;
    game.add(shelf);
    shelf.mObjectLayer = Layers::STILL, shelf.mIsSensor = true;
    game.add(shelf);
    shelf.mIsSensor = false, shelf.mUserData = 7;
    game.add(shelf);
    game.adapter.edit_surface = [](const Body &, RagdollSurface &surface) { surface.groups *= surface.user_id != 7; };
    game.start(Vec3(0, 1.5f, 0), true);
    game.play(4);
    expect(game.centre().GetY() < 0.3f, "a body falls through other layers, sensors and surfaces with no groups");
}

void changes() {
    Game game;
    for (int index = 0; index < 1500; ++index)
        game.add(new SphereShape(0.1f), Vec3(50, float(index), 50));
    const BodyID upper = game.add(Game::box(Vec3(4, 0.2f, 4)), Vec3(0, 2, 0)),
                 lower = game.add(Game::box(Vec3(4, 0.2f, 4)), Vec3(0, 1, 0));
    BodyCreationSettings idle = Game::describe(Game::box(Vec3(4, 0.2f, 4)), Vec3(0, 0.3f, 0), 100);
    idle.mMotionType = EMotionType::Kinematic, idle.mAllowSleeping = false;
    const BodyID lift = game.add(idle);
    game.start(Vec3(0, 2.3f, 0), true);
    const auto rests_at = [&](float height) {
        game.play(4);
        return game.is_settled() && std::abs(game.centre().GetY() - height - 0.2f) < 0.1f;
    };
    expect(rests_at(2), "a body settles on a shelf");
    game.bodies().RemoveBody(upper);
    expect(rests_at(1), "it falls when that is removed");
    game.bodies().SetPosition(lower, Vec3(20, 1, 0), EActivation::DontActivate);
    expect(rests_at(0.3f), "it falls when the next is moved, and settles on a lift that is awake but still");
    game.bodies().SetLinearVelocity(lift, Vec3(0, 0.2f, 0));
    expect(rests_at(1.1f), "it rides the lift asleep");
}

void creeping_shelf() {
    Game game;
    const BodyID shelf = game.add(Game::box(Vec3(4, 0.2f, 4)), Vec3(0, 2, 0));
    game.start(Vec3(0, 2.3f, 0), true);
    game.play(4);
    game.play(6, [&](float time) {
        game.bodies().SetPosition(shelf, Vec3(0, 2 - 0.05f * time, 0), EActivation::DontActivate);
    });
    expect(std::abs(game.centre().GetY() - 1.9f) < 0.1f, "a body follows a static shelf that is lowered slowly");
}

void sleeping_prop() {
    Game game;
    const BodyID prop = game.add(Game::box(Vec3::sReplicate(0.8f)), Vec3(0, 0.4f, 0), 10);
    game.play(2);
    const bool slept = !game.get(prop).IsActive();
    game.start(Vec3(0, 0, -1), false, Vec3(0, 0, 4));
    game.play(10);
    expect(slept && game.get(prop).GetPosition().GetZ() > 0.3f, "a body wakes a sleeping crate");
    expect(game.is_settled() && !game.get(prop).IsActive(), "both go to sleep again");
}

void walker(Vec3 from, float speed) {
    Game game;
    game.lay_corpse();
    const Vec3 start = game.centre();
    CharacterSettings settings;
    settings.mShape = new CapsuleShape(0.6f, 0.3f), settings.mLayer = Layers::MOVING;
    Ref<Character> player = new Character(&settings, from + Vec3(0, 0.9f, 0), Quat::sIdentity(), 0, &game.physics);
    player->AddToPhysicsSystem();
    float highest = 0;
    const Vec3 way = (-from).Normalized();
    game.play(8 / speed, [&](float) {
        player->SetLinearVelocity(way * speed);
        highest = std::max(highest, game.centre().GetY());
    });
    const float moved = (game.centre() - start).Length();
    expect(moved > 0.01f && moved < 1 && highest < 0.25f && player->GetPosition().Dot(way) > 3,
           ("a player walks on, and nudges a corpse " + std::to_string(moved) + " m").c_str());
    player->RemoveFromPhysicsSystem();
}

void grip() {
    Game game;
    const BodyID prop = game.add(Game::box(Vec3::sReplicate(0.3f)), Vec3(0.3f, 2.6f, 0), 4);
    game.bodies().SetGravityFactor(prop, 0);
    game.start(Vec3(0, 1, 0), false);
    RagdollGrip hold = ragdoll_default_grip();
    hold.part = 1, hold.object = ragdoll::object_of(prop), hold.anchor = {-0.3, -0.3, 0};
    must(ragdoll_set_grip(game.ragdolls, game.body, 0, &hold, nullptr));
    game.play(5);
    expect(game.centre().GetY() < 0.4f &&
               (game.get(prop).GetPosition() - game.pose(1).GetTranslation()).Length() < 0.7f,
           "a body drags down the floating box that it is gripped to");
}

uint64_t crowd(JobSystem *jobs) {
    Game game;
    RagdollSettings settings = ragdoll_default_settings();
    settings.threads = jobs ? 4 : 1;
    must(ragdoll_set_settings(game.ragdolls, &settings, nullptr));
    game.jobs = jobs ? jobs : game.jobs;
    for (int index = 0; index < 40; ++index) {
        const float x = 0.6f * float(index) - 12;
        const Ref<Shape> shape =
            index % 2 ? hull(Vec3::sReplicate(0.25f)) : Ref<Shape>(Game::box(Vec3::sReplicate(0.5f)));
        game.add(shape, Vec3(x, 0.25f, 0), 5);
        must(ragdoll_create(game.ragdolls, game.rig, &game.body, nullptr));
        game.start(Vec3(x, 0.1f, -0.8f), false, Vec3(0, 0, 3));
    }
    game.play(2);
    uint64_t hash = 0;
    must(ragdoll_get_state_hash(game.ragdolls, &hash, nullptr));
    return hash;
}

int main() {
    start_jolt();
    shapes();
    filters();
    changes();
    creeping_shelf();
    sleeping_prop();
    for (const Vec3 from : {Vec3(-2, 0, 0), Vec3(-2, 0, 1), Vec3(0, 0, 2), Vec3(0, 0, -2)})
        for (const float speed : {0.7f, 1.5f, 5.0f})
            walker(from, speed);
    grip();
    JobSystemThreadPool pool(cMaxPhysicsJobs, cMaxPhysicsBarriers, 3);
    expect(crowd(&pool) == crowd(nullptr), "Jolt's job system gives the same bits as one thread");
    return failures > 0;
}
