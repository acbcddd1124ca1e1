// Plays ragdoll-bench's scenes in Jolt, at its default iterations, on one thread.
// ../src/worker/mod.rs describes what it reads and writes.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>
#include <Jolt/RegisterTypes.h>

#include <ragdoll_jolt.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <memory>
#include <string>

using namespace JPH;

namespace {

constexpr ObjectLayer SCENERY = 0, FIGURES = 1;
constexpr uint MAX_BODIES = 8192, MAX_PAIRS = 65536, MAX_CONTACTS = 32768;

void require(bool condition, const char *otherwise) {
    if (!condition) {
        std::fprintf(stderr, "jolt: %s\n", otherwise);
        std::exit(1);
    }
}

template <typename T = float> T next() {
    T value{};
    require(bool(std::cin >> value), "a command is cut short");
    return value;
}

// Braces, because they evaluate their arguments in order.
Vec3 next_vector() { return Vec3{next(), next(), next()}; }

struct Pose {
    Vec3 position = next_vector();
    Quat rotation = Quat{next(), next(), next(), next()}.Normalized();
};

// Each object layer has a tree of its own. Only moving bodies look for pairs, so no layer needs filtering.
struct Trees final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(BroadPhaseLayer::Type(layer));
    }
};

// A part meets scenery, those parts of its own figure that are not its neighbours, and in a pile other figures.
struct OwnFigure final : GroupFilter {
    Ref<Skeleton> skeleton;
    bool piled = false;

    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        if (a.GetGroupID() != b.GetGroupID())
            return piled || !a.GetGroupFilter() || !b.GetGroupFilter();
        int first = int(a.GetSubGroupID()), second = int(b.GetSubGroupID());
        return skeleton->GetJoint(max(first, second)).mParentJointIndex != min(first, second);
    }
};

// Between two shapes with these centres of mass.
Ref<TwoBodyConstraintSettings> next_joint(float friction, Vec3 parent_centre, Vec3 child_centre) {
    bool hinge = next<int>();
    Pose parent, child;
    float low = next(), high = next(), about_y = next(), about_z = next();
    [[maybe_unused]] Vec3 rest = next_vector();
    parent.position -= parent_centre, child.position -= child_centre;
    if (hinge) {
        auto *joint = new HingeConstraintSettings;
        joint->mSpace = EConstraintSpace::LocalToBodyCOM;
        joint->mPoint1 = parent.position;
        joint->mHingeAxis1 = parent.rotation.RotateAxisX();
        joint->mNormalAxis1 = parent.rotation.RotateAxisY();
        joint->mPoint2 = child.position;
        joint->mHingeAxis2 = child.rotation.RotateAxisX();
        joint->mNormalAxis2 = child.rotation.RotateAxisY();
        joint->mLimitsMin = low;
        joint->mLimitsMax = high;
        joint->mMaxFrictionTorque = friction;
        return joint;
    }
    auto *joint = new SwingTwistConstraintSettings;
    joint->mSpace = EConstraintSpace::LocalToBodyCOM;
    joint->mPosition1 = parent.position;
    joint->mTwistAxis1 = parent.rotation.RotateAxisX();
    joint->mPlaneAxis1 = parent.rotation.RotateAxisZ();
    joint->mPosition2 = child.position;
    joint->mTwistAxis2 = child.rotation.RotateAxisX();
    joint->mPlaneAxis2 = child.rotation.RotateAxisZ();
    joint->mPlaneHalfConeAngle = about_y;
    joint->mNormalHalfConeAngle = about_z;
    joint->mTwistMinAngle = low;
    joint->mTwistMaxAngle = high;
    joint->mMaxFrictionTorque = friction;
    return joint;
}

// Drives a joint to where it is.
void hold(TwoBodyConstraint *joint, float hertz) {
    if (joint->GetSubType() == EConstraintSubType::Hinge) {
        auto *hinge = static_cast<HingeConstraint *>(joint);
        hinge->GetMotorSettings() = MotorSettings(hertz, 1.0f);
        hinge->SetMotorState(EMotorState::Position);
        return hinge->SetTargetAngle(hinge->GetCurrentAngle());
    }
    auto *ball = static_cast<SwingTwistConstraint *>(joint);
    ball->GetSwingMotorSettings() = ball->GetTwistMotorSettings() = MotorSettings(hertz, 1.0f);
    ball->SetSwingMotorState(EMotorState::Position), ball->SetTwistMotorState(EMotorState::Position);
    ball->SetTargetOrientationCS(ball->GetRotationInConstraintSpace());
}

Ref<Shape> next_capsules() {
    StaticCompoundShapeSettings all;
    for (int left = next<int>(); left > 0; --left) {
        float radius = next(), half_length = max(next(), 1e-4f);
        Pose pose;
        all.AddShape(pose.position, pose.rotation, new CapsuleShape(half_length, radius));
    }
    if (all.mSubShapes.size() == 1)
        return const_cast<Shape *>(all.mSubShapes[0].mShapePtr.GetPtr());
    return all.Create().Get();
}

void check(RagdollStatus status) { require(status == RAGDOLL_OK, "Ragdoll refused a call"); }

Ref<Shape> next_mesh() {
    VertexList vertices(next<size_t>());
    for (Float3 &vertex : vertices)
        next_vector().StoreFloat3(&vertex);
    IndexedTriangleList triangles(next<size_t>());
    for (IndexedTriangle &triangle : triangles)
        triangle = IndexedTriangle{next<uint32>(), next<uint32>(), next<uint32>(), 0};
    auto mesh = MeshShapeSettings(vertices, triangles).Create();
    require(mesh.IsValid(), "the mesh was refused");
    return mesh.Get();
}

class World {
  public:
    // Reads the rest of a `build` command, or if it is `hosting` of a `host` command.
    explicit World(bool hosting) {
        system.Init(MAX_BODIES, 0, MAX_PAIRS, MAX_CONTACTS, trees, every_tree, every_layer);
        PhysicsSettings settings;
        settings.mAllowSleeping = next<int>();
        system.SetPhysicsSettings(settings);
        system.SetGravity(next_vector());
        dt = next();
        JPH::RagdollSettings::Part part;
        part.mLinearDamping = next();
        part.mFriction = next();
        part.mRestitution = next();
        float scenery_friction = next(), joint_friction = next(), hertz = next();
        bool piled = next<int>();
        add_level(scenery_friction);
        Array<Ref<JPH::RagdollSettings>> kinds(next<size_t>());
        for (Ref<JPH::RagdollSettings> &kind : kinds)
            kind = next_figure(part, joint_friction, piled);
        parts = kinds[0]->mParts.size(), figures = next<uint>();
        if (hosting)
            add_guests(*kinds[0]);
        for (uint index = 0; index < figures && !hosting; ++index)
            add_ragdoll(*kinds[index % kinds.size()], index, hertz);
        matrices.resize(figures * parts);
        system.OptimizeBroadPhase();
    }

    ~World() {
        for (Ragdoll *ragdoll : ragdolls)
            ragdoll->RemoveFromPhysicsSystem();
        ragdoll_set_destroy(set);
    }

    void step(TempAllocator &scratch, JobSystem &jobs) {
        require(system.Update(dt, 1, &scratch, &jobs) == EPhysicsUpdateError::None, "out of room");
        Mat44 *matrix = matrices.data();
        for (const Ragdoll *ragdoll : ragdolls)
            for (BodyID body : ragdoll->GetBodyIDs()) {
                *matrix = bodies().GetWorldTransform(body) * drawn[size_t(matrix - matrices.data()) % drawn.size()];
                ++matrix;
            }
        if (set)
            check(adapter.step(set, dt));
        for (RagdollId guest : guests) {
            check(ragdoll_read_matrices(set, guest, nullptr, reinterpret_cast<float *>(matrix), parts, 0, nullptr));
            matrix += parts;
        }
    }

    void report() const {
        std::fwrite(matrices.data(), sizeof(Mat44), matrices.size(), stdout);
        for (uint index = 0; index < figures; ++index) {
            float asleep = !set && !ragdolls[index]->IsActive(false);
            std::fwrite(&asleep, sizeof asleep, 1, stdout);
        }
    }

  private:
    BodyInterface &bodies() { return system.GetBodyInterfaceNoLock(); }

    void add_level(float friction) {
        auto add = [&](const Shape *shape, Vec3 position, Quat rotation) {
            BodyCreationSettings solid(shape, position, rotation, EMotionType::Static, SCENERY);
            solid.mFriction = friction;
            bodies().CreateAndAddBody(solid, EActivation::DontActivate);
        };
        for (int left = next<int>(); left > 0; --left) {
            Vec3 half = next_vector();
            Pose pose;
            float rounding = min(cDefaultConvexRadius, half.ReduceMin());
            add(new BoxShape(half, rounding), pose.position, pose.rotation);
        }
        for (int left = next<int>(); left > 0; --left)
            add(next_mesh(), Vec3::sZero(), Quat::sIdentity());
    }

    Ref<JPH::RagdollSettings> next_figure(JPH::RagdollSettings::Part part, float joint_friction, bool piled) {
        Ref<JPH::RagdollSettings> figure = new JPH::RagdollSettings;
        Ref<OwnFigure> filter = new OwnFigure;
        filter->skeleton = figure->mSkeleton = new Skeleton;
        filter->piled = piled;
        part.mObjectLayer = FIGURES;
        part.mMotionQuality = EMotionQuality::LinearCast;
        part.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        for (uint index = 0, count = next<uint>(); index < count; ++index) {
            part.mMassPropertiesOverride.mMass = next();
            part.SetShape(next_capsules());
            part.mCollisionGroup = CollisionGroup(filter, 0, index);
            figure->mParts.push_back(part);
            figure->mSkeleton->AddJoint(std::to_string(index));
            Pose pose;
            drawn.push_back(Mat44::sRotationTranslation(pose.rotation, pose.position));
        }
        auto centre = [&](int index) { return figure->mParts[index].GetShape()->GetCenterOfMass(); };
        for (int left = next<int>(); left > 0; --left) {
            int parent = next<int>(), child = next<int>();
            figure->mSkeleton->GetJoint(child).mParentJointIndex = parent;
            figure->mParts[child].mToParent = next_joint(joint_friction, centre(parent), centre(child));
        }
        require(figure->mSkeleton->AreJointsCorrectlyOrdered(), "a part comes before its parent");
        require(figure->Stabilize(), "the figure cannot be stabilised");
        figure->CalculateConstraintPriorities();
        return figure;
    }

    void add_ragdoll(const JPH::RagdollSettings &figure, uint group, float hertz) {
        Ref<Ragdoll> ragdoll = figure.CreateRagdoll(group, 0, &system);
        require(ragdoll != nullptr, "too many bodies");
        ragdoll->AddToPhysicsSystem(EActivation::Activate);
        for (BodyID body : ragdoll->GetBodyIDs()) {
            Pose pose;
            Vec3 velocity = next_vector(), spin = next_vector();
            bodies().SetPositionRotationAndVelocity(body, pose.position, pose.rotation, velocity, spin);
        }
        for (size_t joint = 0; hertz > 0.0f && joint < ragdoll->GetConstraintCount(); ++joint)
            hold(ragdoll->GetConstraint(int(joint)), hertz);
        ragdolls.push_back(ragdoll);
    }

    // Seeds our built-in humanoid in place of each `figure`.
    void add_guests(const JPH::RagdollSettings &figure) {
        using ragdoll::jolt_detail::out;
        RagdollDesc *desc;
        RagdollRig *rig;
        auto settings = ragdoll_default_settings();
        settings.settle = system.GetPhysicsSettings().mAllowSleeping;
        check(ragdoll_desc_create_humanoid(&desc, nullptr));
        check(ragdoll_rig_create(desc, &rig, nullptr));
        check(ragdoll_set_create(&settings, &set, nullptr));
        guests.resize(figures);
        for (RagdollId &guest : guests) {
            Array<Mat44> pose(figure.mParts.size());
            RagdollSeed seed = ragdoll_default_seed();
            for (size_t part = 0; part < parts; ++part) {
                Pose body;
                Vec3 velocity = next_vector(), spin = next_vector();
                pose[part] = Mat44::sRotationTranslation(body.rotation, body.position) * drawn[part];
                if (part == 0)
                    seed.velocity = out(velocity), seed.spin = out(spin);
            }
            seed.parts = reinterpret_cast<const float *>(pose.data()), seed.part_count = parts;
            check(ragdoll_create(set, rig, &guest, nullptr));
            check(ragdoll_seed(set, guest, &seed, nullptr));
        }
        ragdoll_rig_destroy(rig);
        ragdoll_desc_destroy(desc);
    }

    Trees trees;
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_layer;
    PhysicsSystem system;
    float dt;
    size_t parts;
    uint figures;
    // For each part of each kind, its frame in its body's.
    Array<Mat44> drawn;
    Array<Ref<Ragdoll>> ragdolls;
    Array<Mat44> matrices;
    ragdoll::JoltAdapter adapter{system, FIGURES};
    RagdollSet *set = nullptr;
    Array<RagdollId> guests;
};

double thread_microseconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) * 1e6 + double(now.tv_nsec) / 1e3;
}

} // namespace

int main() {
    std::ios::sync_with_stdio(false);
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    TempAllocatorImpl scratch(64 << 20);
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    std::unique_ptr<World> world;
    for (std::string command; std::cin >> command; std::fflush(stdout)) {
        if (command == "build" || command == "host") {
            world.reset();
            world = std::make_unique<World>(command == "host");
        } else if (command == "step" && world) {
            world->step(scratch, jobs);
            world->report();
        } else {
            require(command == "time" && world, "that is not a command");
            int steps = next<int>();
            double start = thread_microseconds();
            while (steps-- > 0)
                world->step(scratch, jobs);
            float spent = float(thread_microseconds() - start);
            std::fwrite(&spent, sizeof spent, 1, stdout);
        }
    }
}
