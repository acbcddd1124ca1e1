// A small game in Jolt, with one figure: a ragdoll of ours, or one of Jolt's own with the same parts.

#pragma once

#include <ragdoll_jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>

using namespace JPH;
using ragdoll::jolt_detail::in;
using ragdoll::jolt_detail::out;
using ragdoll::jolt_detail::place;

namespace Layers {
constexpr ObjectLayer STILL = 0, MOVING = 1, GHOSTS = 2;
}

inline int failures = 0;

inline void expect(bool holds, const char *what) {
    std::printf("%s %s\n", holds ? "ok    " : "FAILED", what);
    failures += !holds;
}

inline void must(RagdollStatus status) {
    if (status != RAGDOLL_OK) {
        std::printf("FAILED a call: %s\n", ragdoll_status_text(status));
        std::exit(1);
    }
}

inline void start_jolt() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
}

inline Quat turn(RagdollQuat it) { return Quat(it.x, it.y, it.z, it.w).Normalized(); }

struct Trees final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(layer != Layers::STILL);
    }
};

struct Pairs final : ObjectLayerPairFilter {
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a != Layers::GHOSTS && b != Layers::GHOSTS;
    }
};

// A part's capsule, along the Y of a frame at its middle.
struct Limb {
    RagdollPart part = ragdoll_default_part();
    Mat44 in_part, in_model;
    Ref<Shape> shape;
    BodyID body;
};

class Game {
    Trees trees;
    ObjectVsBroadPhaseLayerFilter every_tree;
    Pairs pairs;
    TempAllocatorImpl scratch{4 << 20};
    JobSystemSingleThreaded one_thread{cMaxPhysicsJobs};
    RagdollDesc *desc = nullptr;
    std::vector<Limb> limbs;
    bool is_ours;
    uint64_t dice;

  public:
    PhysicsSystem physics;
    ragdoll::JoltAdapter adapter{physics, Layers::MOVING};
    JobSystem *jobs = &one_thread;
    RagdollSet *ragdolls = nullptr;
    RagdollRig *rig = nullptr;
    RagdollId body{};
    float dt, mass = 0;

    // A floor, with its top at zero.
    explicit Game(bool ours = true, int hertz = 60, uint64_t number = 0)
        : is_ours(ours), dice(number), dt(1.0f / float(hertz)) {
        physics.Init(2048, 0, 2048, 2048, trees, every_tree, pairs);
        add(new BoxShape(Vec3(60, 1, 60)), Vec3(0, -1, 0));
        must(ragdoll_desc_create_humanoid(&desc, nullptr));
        must(ragdoll_rig_create(desc, &rig, nullptr));
        must(ragdoll_set_create(nullptr, &ragdolls, nullptr));
        must(ragdoll_create(ragdolls, rig, &body, nullptr));
        for (Limb limb; ragdoll_desc_get_part(desc, uint32_t(limbs.size()), &limb.part, nullptr) == RAGDOLL_OK;) {
            const Vec3 from = in(limb.part.shapes[0].from), to = in(limb.part.shapes[0].to);
            limb.in_part = Mat44::sRotationTranslation(Quat::sFromTo(Vec3::sAxisY(), to - from), 0.5f * (from + to));
            limb.in_model =
                Mat44::sRotationTranslation(turn(limb.part.rotation), in(limb.part.position)) * limb.in_part;
            limb.shape = new CapsuleShape(std::max(0.5f * (to - from).Length(), 1e-4f), limb.part.shapes[0].radius);
            limbs.push_back(limb);
            mass += limb.part.mass;
        }
    }

    ~Game() {
        ragdoll_set_destroy(ragdolls);
        ragdoll_rig_destroy(rig);
        ragdoll_desc_destroy(desc);
    }

    BodyInterface &bodies() { return physics.GetBodyInterfaceNoLock(); }
    Body &get(BodyID id) { return *physics.GetBodyLockInterfaceNoLock().TryGetBody(id); }

    // A number between minus and plus `most`.
    float jitter(float most) {
        dice = dice * 6364136223846793005u + 1442695040888963407u;
        return (float((dice >> 33) % 2001) / 1000 - 1) * most;
    }

    // With no `kilograms`, it is static.
    static BodyCreationSettings describe(const Shape *shape, Vec3 at, float kilograms = 0,
                                         Quat rotation = Quat::sIdentity()) {
        BodyCreationSettings it(shape, at, rotation, kilograms > 0 ? EMotionType::Dynamic : EMotionType::Static,
                                kilograms > 0 ? Layers::MOVING : Layers::STILL);
        it.mFriction = 0.6f;
        it.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        it.mMassPropertiesOverride.mMass = kilograms;
        return it;
    }

    BodyID add(const BodyCreationSettings &settings) {
        return bodies().CreateAndAddBody(settings, EActivation::Activate);
    }
    BodyID add(const Shape *shape, Vec3 at, float kilograms = 0, Quat rotation = Quat::sIdentity()) {
        return add(describe(shape, at, kilograms, rotation));
    }
    static Shape *box(Vec3 size) { return new BoxShape(0.5f * size, 0.01f); }

    // Starts the figure upright with its feet `at` a place, or on its back with its pelvis there and its head toward
    // -Z.
    void start(Vec3 at, bool is_lying, Vec3 velocity = Vec3::sZero()) {
        const float yaw = jitter(0.2f), lean = jitter(0.05f) - (is_lying ? JPH_PI / 2 : 0), x = jitter(0.04f),
                    z = jitter(0.04f);
        const Quat rotation = Quat::sRotation(Vec3::sAxisY(), yaw) * Quat::sRotation(Vec3::sAxisX(), lean);
        at += Vec3(x, 0, z) - (is_lying ? rotation * in(limbs[0].part.position) : Vec3::sZero());
        if (!is_ours)
            return build_own(Mat44::sRotationTranslation(rotation, at), velocity);
        RagdollSeed seed = ragdoll_default_seed();
        seed.position = place(at), seed.rotation = out(rotation), seed.velocity = out(velocity);
        must(ragdoll_seed(ragdolls, body, &seed, nullptr));
    }

    void lay_corpse() {
        start(Vec3(0, 0.25f, 0), true);
        play(3);
    }

    // Plays this many `seconds`, and calls `watch` with the time after each tick.
    void play(float seconds, const std::function<void(float)> &watch = [](float) {}) {
        for (long tick = 1; tick <= std::lround(seconds / dt); ++tick) {
            physics.Update(dt, 1, &scratch, jobs);
            RagdollStatus status = adapter.step(ragdolls, dt, jobs);
            must(status);
            must(stats().bad_answers == 0 ? RAGDOLL_OK : RAGDOLL_ERROR_INVALID);
            watch(float(tick) * dt);
        }
    }

    RagdollStats stats() const {
        RagdollStats it = ragdoll_default_stats();
        must(ragdoll_get_stats(ragdolls, &it, nullptr));
        return it;
    }

    // That of a part's capsule.
    Mat44 pose(size_t part) {
        if (!is_ours)
            return bodies().GetWorldTransform(limbs[part].body);
        Mat44 all[RAGDOLL_MAX_PARTS];
        must(ragdoll_read_matrices(ragdolls, body, nullptr, reinterpret_cast<float *>(all), RAGDOLL_MAX_PARTS,
                                   sizeof(Mat44), nullptr));
        return all[part] * limbs[part].in_part;
    }

    Vec3 centre() {
        Vec3 sum = Vec3::sZero();
        for (size_t part = 0; part < limbs.size(); ++part)
            sum += pose(part).GetTranslation() * limbs[part].part.mass;
        return sum / mass;
    }

    Vec3 velocity() {
        RagdollVec3 ours{};
        if (is_ours)
            must(ragdoll_get_velocity(ragdolls, body, &ours, nullptr));
        Vec3 sum = in(ours);
        for (const Limb &limb : limbs)
            sum += bodies().GetLinearVelocity(limb.body) * (limb.part.mass / mass);
        return sum;
    }

    bool is_settled() { return is_ours ? stats().active == 0 : !bodies().IsActive(limbs[0].body); }

    // How deep the figure is in a prop, in metres.
    float depth_in(BodyID prop) {
        float depth = 0;
        for (size_t part = 0; part < limbs.size(); ++part) {
            ClosestHitCollisionCollector<CollideShapeCollector> deepest;
            get(prop).GetTransformedShape().CollideShape(limbs[part].shape, Vec3::sReplicate(1), pose(part), {},
                                                         Vec3::sZero(), deepest);
            depth = std::max(depth, deepest.HadHit() ? deepest.mHit.mPenetrationDepth : 0);
        }
        return depth;
    }

  private:
    void build_own(Mat44 root, Vec3 velocity) {
        Ref<GroupFilterTable> neighbours = new GroupFilterTable(uint(limbs.size()));
        for (uint index = 0; index < limbs.size(); ++index) {
            const Mat44 at = root * limbs[index].in_model;
            BodyCreationSettings it = describe(limbs[index].shape, at.GetTranslation(), limbs[index].part.mass,
                                               at.GetQuaternion().Normalized());
            it.mLinearVelocity = velocity, it.mCollisionGroup = CollisionGroup(neighbours, 0, index);
            limbs[index].body = add(it);
        }
        RagdollJoint joint = ragdoll_default_joint();
        for (uint32_t index = 0; ragdoll_desc_get_joint(desc, index, &joint, nullptr) == RAGDOLL_OK; ++index) {
            neighbours->DisableCollision(joint.parent, joint.child);
            physics.AddConstraint(
                own_joint(joint, root)->Create(get(limbs[joint.parent].body), get(limbs[joint.child].body)));
        }
    }

    Ref<TwoBodyConstraintSettings> own_joint(const RagdollJoint &joint, Mat44 root) {
        const RagdollPart &child = limbs[joint.child].part;
        const auto middle = [](RagdollAngleRange it) { return 0.5f * (it.min + it.max); };
        const Vec3 at = root * in(child.position), lean(middle(joint.swing_x), 0, middle(joint.swing_z));
        const Quat own = root.GetQuaternion() * turn(child.rotation),
                   neutral = joint.has_neutral ? root.GetQuaternion() * turn(joint.neutral) : own;
        if (joint.kind == RAGDOLL_JOINT_HINGE) {
            auto *it = new HingeConstraintSettings;
            it->mPoint1 = it->mPoint2 = at;
            it->mHingeAxis1 = neutral.RotateAxisX(), it->mNormalAxis1 = neutral.RotateAxisY();
            it->mHingeAxis2 = own.RotateAxisX(), it->mNormalAxis2 = own.RotateAxisY();
            it->mLimitsMin = joint.bend.min, it->mLimitsMax = joint.bend.max, it->mMaxFrictionTorque = 1;
            return it;
        }
        const Quat cone = neutral * Quat::sRotation(lean.NormalizedOr(Vec3::sAxisX()), lean.Length());
        auto *it = new SwingTwistConstraintSettings;
        it->mPosition1 = it->mPosition2 = at;
        it->mTwistAxis1 = cone.RotateAxisY(), it->mPlaneAxis1 = cone.RotateAxisZ();
        it->mTwistAxis2 = own.RotateAxisY(), it->mPlaneAxis2 = own.RotateAxisZ();
        it->mPlaneHalfConeAngle = joint.swing_x.max - lean.GetX(),
        it->mNormalHalfConeAngle = joint.swing_z.max - lean.GetZ();
        it->mTwistMinAngle = joint.twist.min, it->mTwistMaxAngle = joint.twist.max, it->mMaxFrictionTorque = 1;
        return it;
    }
};
