// Makes a Jolt PhysicsSystem the scenery of ragdolls, and lets them push its dynamic bodies. It
// needs C++17 and Jolt 5, and copies no shapes. docs/engines.md is the guide. Licence: MIT OR
// Apache-2.0.
//
//   ragdoll::JoltAdapter adapter(physics, Layers::MOVING);
//
//   physics.Update(dt, 1, &scratch, &jobs);
//   adapter.step(ragdolls, dt, &jobs);
//
// The adapter takes no locks, so nothing else may change the system during a step or a query.

#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystem.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <ragdoll.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace ragdoll {

// The id that identifies a Jolt body in hits, events, pushes and grips.
inline RagdollObjectId object_of(JPH::BodyID body) { return {uint64_t(body.GetIndexAndSequenceNumber()) + 1}; }
inline JPH::BodyID body_of(RagdollObjectId object) {
    const uint64_t bits = object.bits - 1;
    return bits >> 32 || bits & JPH::BodyID::cBroadPhaseBit ? JPH::BodyID() : JPH::BodyID(JPH::uint32(bits));
}

namespace jolt_detail {

using namespace JPH;

inline Vec3 in(RagdollVec3 it) { return {it.x, it.y, it.z}; }
inline RVec3 in(RagdollDVec3 it) { return {Real(it.x), Real(it.y), Real(it.z)}; }
inline RagdollVec3 out(Vec3Arg it) { return {it.GetX(), it.GetY(), it.GetZ()}; }
inline RagdollQuat out(QuatArg it) { return {it.GetX(), it.GetY(), it.GetZ(), it.GetW()}; }
template <typename Vector> RagdollDVec3 place(Vector it) {
    return {double(it.GetX()), double(it.GetY()), double(it.GetZ())};
}

inline bool is_moving(const Body &body) {
    return body.IsRigidBody() && body.IsActive() &&
           !(body.GetLinearVelocity() == Vec3::sZero() && body.GetAngularVelocity() == Vec3::sZero());
}

// An upper bound on the speed of the body's points within `reach` of `point`, in m/s.
inline float speed_near(const Body &body, RVec3Arg point, float reach) {
    return is_moving(body) ? body.GetPointVelocity(point).Length() + body.GetAngularVelocity().Length() * reach : 0.0f;
}

// Adds the leaves of a body's shape as scenery pieces, positioned relative to `centre`.
class Pieces final : public TransformedShapeCollector {
  public:
    Pieces(RagdollPieces *to, const RagdollSurface &surface, RVec3Arg centre, const AABox &wanted)
        : to_(to), surface_(surface), centre_(centre), wanted_(wanted) {}

    void AddHit(const TransformedShape &leaf) override {
        const Shape *shape = leaf.mShape;
        const Vec3 position(leaf.mShapePositionCOM - centre_), scale = leaf.GetShapeScale().Abs();
        const Quat rotation = leaf.mShapeRotation.Normalized();
        const auto rod = [&](float half_length, float radius) {
            const Vec3 along = rotation.RotateAxisY() * (half_length * scale.GetY());
            ragdoll_pieces_add_capsule(to_, &surface_, out(position - along), out(position + along),
                                       radius * scale.GetX(), nullptr);
        };
        switch (shape->GetSubType()) {
        case EShapeSubType::Sphere:
            return rod(0.0f, static_cast<const SphereShape *>(shape)->GetRadius());
        case EShapeSubType::Capsule: {
            const auto *capsule = static_cast<const CapsuleShape *>(shape);
            return rod(capsule->GetHalfHeightOfCylinder(), capsule->GetRadius());
        }
        case EShapeSubType::Box: {
            const Vec3 size = 2.0f * scale * static_cast<const BoxShape *>(shape)->GetHalfExtent();
            ragdoll_pieces_add_box(to_, &surface_, out(position), out(rotation), out(size), nullptr);
            return;
        }
        case EShapeSubType::Cylinder: {
            const float radius = static_cast<const CylinderShape *>(shape)->GetRadius();
            return lathe(leaf, radius, radius);
        }
        case EShapeSubType::TaperedCylinder: {
            const auto *cone = static_cast<const TaperedCylinderShape *>(shape);
            return lathe(leaf, cone->GetBottomRadius(), cone->GetTopRadius());
        }
        default:
            return triangles(leaf);
        }
    }

  private:
    // An emptied scratch buffer. Each thread reuses one, so that a steady step allocates nothing.
    static std::vector<RagdollVec3> &corners() {
        thread_local std::vector<RagdollVec3> all;
        all.clear();
        return all;
    }

    // Jolt's own triangles give a cylinder 8 sides. These 24 are within 0.9% of its radius.
    void lathe(const TransformedShape &leaf, float foot, float top) {
        constexpr int SIDES = 24;
        const AABox bounds = leaf.mShape->GetLocalBounds();
        const Mat44 frame = Mat44::sRotationTranslation(leaf.mShapeRotation, Vec3(leaf.mShapePositionCOM - centre_))
                                .PreScaled(leaf.GetShapeScale());
        RagdollVec3 rims[2][SIDES];
        for (int side = 0; side < SIDES; ++side) {
            const float angle = 2.0f * JPH_PI * float(side) / float(SIDES);
            const Vec3 outward(Cos(angle), 0.0f, Sin(angle));
            rims[0][side] = out(frame * (outward * foot + Vec3::sAxisY() * bounds.mMin.GetY()));
            rims[1][side] = out(frame * (outward * top + Vec3::sAxisY() * bounds.mMax.GetY()));
        }
        std::vector<RagdollVec3> &all = corners();
        for (int end = 0; end < 2; ++end) {
            const RagdollVec3 *rim = rims[end], *other = rims[1 - end];
            for (int side = 0; side < SIDES && (end == 0 ? foot : top) > 0.0f; ++side) {
                all.insert(all.end(), {rim[side], rim[(side + 1) % SIDES], other[(side + end) % SIDES]});
                if (side >= 2)
                    all.insert(all.end(), {rim[0], rim[side - 1], rim[side]});
            }
        }
        ragdoll_pieces_add_hull(to_, &surface_, all.data(), all.size() / 3, nullptr);
    }

    // Adds all the triangles of a convex shape, or those of any other shape in the wanted box.
    void triangles(const TransformedShape &leaf) {
        constexpr int BATCH = Shape::cGetTrianglesMinTrianglesRequested;
        Shape::GetTrianglesContext context;
        Float3 batch[3 * BATCH];
        std::vector<RagdollVec3> &all = corners();
        leaf.GetTrianglesStart(context, wanted_, centre_);
        while (const int count = leaf.GetTrianglesNext(context, BATCH, batch))
            for (int corner = 0; corner < 3 * count; ++corner)
                all.push_back({batch[corner].x, batch[corner].y, batch[corner].z});
        const bool is_solid = leaf.mShape->GetType() == EShapeType::Convex && all.size() >= 12;
        (is_solid ? ragdoll_pieces_add_hull : ragdoll_pieces_add_triangles)(to_, &surface_, all.data(), all.size() / 3,
                                                                            nullptr);
    }

    RagdollPieces *to_;
    const RagdollSurface &surface_;
    RVec3 centre_;
    AABox wanted_;
};

// Finds the bodies that changed in a tick. Jolt logs no changes, so each body is polled.
class Changes {
  public:
    struct Change {
        BodyID body;
        AABox bounds;
    };

    // What has changed since the revision `since`.
    std::vector<Change> list;
    uint64_t since = 0, revision = 0;
    // The speed of the fastest point of any body, in m/s.
    float top_speed = 0.0f;

    // Returns whether any body was made or destroyed.
    bool find(const PhysicsSystem &system, float dt) {
        list.clear();
        since = revision, top_speed = 0.0f, ++tick_;
        time_ = std::max(dt, float(RAGDOLL_STEP));
        movers_.swap(old_movers_);
        movers_.clear();
        for (const EBodyType type : {EBodyType::RigidBody, EBodyType::SoftBody})
            for (uint32 index = 0; index < system.GetNumActiveBodies(type); ++index)
                record(system, system.GetActiveBodiesUnsafe(type)[index]);
        for (const BodyID body : old_movers_)
            record(system, body);
        for (size_t left = std::min(PATROL, seen_.size()); left > 0; --left)
            record(system, seen_[next_ = (next_ + 1) % seen_.size()].body);
        if (count_ != system.GetNumBodies()) {
            for (size_t index = 0; index < seen_.size(); ++index)
                record(system, seen_[index].body);
            system.GetBodies(all_);
            for (const BodyID body : all_)
                record(system, body);
            is_altered_ = true;
        }
        // Jolt lists its active bodies in no fixed order.
        std::sort(list.begin(), list.end(), [](const Change &a, const Change &b) {
            return a.body != b.body ? a.body < b.body : a.bounds.mMin.ReduceMin() < b.bounds.mMin.ReduceMin();
        });
        return std::exchange(is_altered_, false);
    }

  private:
    // How many bodies are polled in each tick, round robin, besides the active ones.
    static constexpr size_t PATROL = 512;
    // A still body whose bounds moved less than this, in metres, is not reported as changed.
    static constexpr float SETTLING = 0.001f;

    struct Seen {
        BodyID body;
        AABox bounds;
        Quat rotation = Quat::sIdentity();
        // Never dereferenced. Null for a sensor, or for a body outside the broad phase.
        const Shape *shape = nullptr;
        ObjectLayer layer = 0;
        bool is_moving = false;
        uint64_t tick = 0;
    };

    void record(const PhysicsSystem &system, BodyID id) {
        if (id.IsInvalid())
            return;
        seen_.resize(std::max(seen_.size(), size_t(id.GetIndex()) + 1));
        Seen &seen = seen_[id.GetIndex()];
        const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (seen.body == id ? seen.tick == tick_ : !body)
            return;
        const Seen was = seen;
        seen = Seen();
        if (body) {
            const Shape *shape = body->IsInBroadPhase() && !body->IsSensor() ? body->GetShape() : nullptr;
            seen = {id,    body->GetWorldSpaceBounds(), body->GetRotation(),
                    shape, body->GetObjectLayer(),      is_moving(*body),
                    tick_};
        }
        count_ = count_ + !seen.body.IsInvalid() - !was.body.IsInvalid();
        is_altered_ |= seen.body != was.body;
        const bool is_same = seen.body == was.body && seen.shape == was.shape && seen.layer == was.layer;
        if (is_same && (!seen.shape || (!seen.is_moving && !was.is_moving && seen.bounds == was.bounds &&
                                        seen.rotation == was.rotation)))
            return;
        const float most = SETTLING * SETTLING;
        if (is_same && !seen.is_moving && seen.bounds.mMin.IsClose(was.bounds.mMin, most) &&
            seen.bounds.mMax.IsClose(was.bounds.mMax, most) && seen.rotation.IsClose(was.rotation, 100.0f * most)) {
            // Small moves add up.
            seen.bounds = was.bounds, seen.rotation = was.rotation;
            revision += was.is_moving;
            return;
        }
        ++revision;
        AABox now = seen.bounds;
        if (seen.is_moving) {
            const float speed = speed_near(*body, RVec3(now.GetCenter()), now.GetExtent().Length());
            now.ExpandBy(Vec3::sReplicate(speed * time_));
            top_speed = std::max(top_speed, speed);
            movers_.push_back(id);
        }
        if (is_same && now.Overlaps(was.bounds))
            now.Encapsulate(was.bounds);
        else if (was.shape)
            list.push_back({was.body, was.bounds});
        if (seen.shape)
            list.push_back({id, now});
    }

    // Each body's last recorded state, by its index.
    std::vector<Seen> seen_;
    std::vector<BodyID> movers_, old_movers_;
    BodyIDVector all_;
    size_t count_ = 0, next_ = 0;
    uint64_t tick_ = 0;
    float time_ = 0.0f;
    bool is_altered_ = false;
};

// Describes Jolt's bodies as props: their mass properties and their mounts.
class Masses {
  public:
    // Whether a body is a living character: a single upright capsule that cannot tip over.
    static bool is_walker(const Body &body, Vec3Arg gravity) {
        const Shape *shape = body.GetShape();
        while (shape->GetType() == EShapeType::Decorated)
            shape = static_cast<const DecoratedShape *>(shape)->GetInnerShape();
        if (body.IsStatic() || shape->GetSubType() != EShapeSubType::Capsule)
            return false;
        const Vec3 size = body.GetWorldSpaceBounds().GetSize(), up = gravity.NormalizedOr(Vec3::sAxisY()).Abs();
        const bool is_upright = size.Dot(Vec3::sReplicate(1.0f) - up) < 2.05f * size.ReduceMin();
        return is_upright && (body.IsKinematic() || count(free_ways(body, 3)) <= 1);
    }

    // Records the hinges and sliders that attach bodies to the level, or to much heavier bodies.
    void find_mounts(const PhysicsSystem &system) {
        mounts_.clear();
        for (const Ref<Constraint> &any : system.GetConstraints()) {
            if (any->GetType() != EConstraintType::TwoBodyConstraint || !any->GetEnabled())
                continue;
            const auto &joint = static_cast<const TwoBodyConstraint &>(*any);
            add_mount(joint, *joint.GetBody1(), *joint.GetBody2(), joint.GetConstraintToBody1Matrix());
            add_mount(joint, *joint.GetBody2(), *joint.GetBody1(), joint.GetConstraintToBody2Matrix());
        }
        std::stable_sort(mounts_.begin(), mounts_.end(),
                         [](const Mount &a, const Mount &b) { return a.body < b.body; });
    }

    bool describe(const Body &body, Vec3Arg gravity, RagdollMass &mass) const {
        const bool is_walking = is_walker(body, gravity);
        if (!is_walking && !(body.IsDynamic() && body.IsRigidBody()))
            return false;
        mass.inertia = out(Vec3::sReplicate(INFINITY));
        mass.mass = body.IsDynamic() ? weigh(body) : WALKER;
        if (is_walking) {
            mass.mount = RAGDOLL_MOUNT_WALKER;
            return true;
        }
        const MotionProperties &own = *body.GetMotionProperties();
        const Vec3 inverse = own.GetInverseInertiaDiagonal(), slides = free_ways(body, 0), turns = free_ways(body, 3);
        const auto invert = [](float it) { return it > 0.0f ? 1.0f / it : INFINITY; };
        const auto found = std::lower_bound(mounts_.begin(), mounts_.end(), body.GetID(),
                                            [](const Mount &it, BodyID id) { return it.body < id; });
        const Vec3 centre = body.GetShape()->GetCenterOfMass();
        Mount mount{body.GetID(), RAGDOLL_MOUNT_FREE, Vec3::sZero(),
                    body.GetRotation().Conjugated() * (slides + turns)};
        if (found != mounts_.end() && found->body == body.GetID())
            mount = *found;
        else if (count(slides + turns) == 1)
            mount.kind = count(turns) == 1 ? RAGDOLL_MOUNT_HINGE : RAGDOLL_MOUNT_SLIDER;
        std::copy(mount.play, mount.play + 2, mass.play);
        mass.inertia = {invert(inverse.GetX()), invert(inverse.GetY()), invert(inverse.GetZ())};
        mass.centre = out(centre), mass.axes = out(own.GetInertiaRotation().Normalized());
        mass.mount = mount.kind, mass.point = out(centre + mount.point), mass.axis = out(mount.axis);
        return true;
    }

  private:
    // A joint to a body at least this many times as heavy counts as a joint to the level.
    static constexpr float ANCHORING = 5.0f;
    // The assumed mass of a kinematic character, in kilograms.
    static constexpr float WALKER = 80.0f;

    struct Mount {
        BodyID body;
        RagdollMount kind;
        // In the body's frame. The point is relative to the centre of mass.
        Vec3 point, axis;
        float play[2] = {INFINITY, INFINITY};
    };

    // 1 for each world axis with free translation (`first` is 0) or free rotation (`first` is 3).
    static Vec3 free_ways(const Body &body, int first) {
        const unsigned bits = unsigned(body.GetMotionProperties()->GetAllowedDOFs()) >> first;
        return {float(bits & 1), float(bits >> 1 & 1), float(bits >> 2 & 1)};
    }

    static int count(Vec3Arg ways) { return int(ways.GetX() + ways.GetY() + ways.GetZ()); }

    // Jolt keeps no mass for a body that can only rotate, so its shape's mass is used.
    static float weigh(const Body &body) {
        const float inverse = body.GetMotionProperties()->GetInverseMass();
        return inverse > 0.0f ? 1.0f / inverse : body.GetShape()->GetMassProperties().mMass;
    }

    void add_mount(const TwoBodyConstraint &joint, const Body &body, const Body &holder, Mat44Arg frame) {
        if (!body.IsDynamic() || (holder.IsDynamic() && weigh(holder) < ANCHORING * weigh(body)))
            return;
        Mount mount{body.GetID(), RAGDOLL_MOUNT_HINGE, frame.GetTranslation(), frame.GetAxisX()};
        const auto stop = [&](const auto &it, float now) {
            const bool is_first = &body == joint.GetBody1();
            if (it.HasLimits() && !it.GetLimitsSpringSettings().HasStiffness())
                mount.play[is_first] = now - it.GetLimitsMin(), mount.play[!is_first] = it.GetLimitsMax() - now;
        };
        if (joint.GetSubType() == EConstraintSubType::Hinge) {
            const auto &hinge = static_cast<const HingeConstraint &>(joint);
            stop(hinge, hinge.GetCurrentAngle());
        } else if (joint.GetSubType() == EConstraintSubType::Slider) {
            const auto &slider = static_cast<const SliderConstraint &>(joint);
            mount.kind = RAGDOLL_MOUNT_SLIDER;
            stop(slider, slider.GetCurrentPosition());
        } else if (joint.GetSubType() == EConstraintSubType::Fixed) {
            mount.play[0] = mount.play[1] = 0.0f;
        } else if (joint.GetSubType() == EConstraintSubType::SixDOF) {
            int ways = 0;
            for (unsigned axis = 0; axis < 6; ++axis)
                if (!static_cast<const SixDOFConstraint &>(joint).IsFixedAxis(SixDOFConstraint::EAxis(axis)))
                    ++ways, mount.kind = axis < 3 ? RAGDOLL_MOUNT_SLIDER : RAGDOLL_MOUNT_HINGE,
                            mount.axis = frame.GetColumn3(axis % 3);
            if (ways != 1)
                return;
        } else {
            return;
        }
        mounts_.push_back(mount);
    }

    std::vector<Mount> mounts_;
};

// Keeps a cast's nearest hit among those whose normal opposes its direction.
template <typename Collector> struct Nearest : Collector {
    Vec3 direction, normal = Vec3::sZero();
    RVec3 origin;
    float length = 0.0f, fraction = 0.0f;
    BodyID body;

    void offer(BodyID id, float at, Vec3Arg outward) {
        if (outward.Dot(direction) < -1e-4f && (body.IsInvalid() || at < fraction || (at == fraction && id < body))) {
            body = id, fraction = at, normal = outward;
            this->UpdateEarlyOutFraction(std::min(this->GetEarlyOutFraction(), at + 1e-6f));
        }
    }
};

struct RayHits final : Nearest<CastRayCollector> {
    void AddHit(const RayCastResult &hit) override {
        const Vec3 front =
            GetContext()->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, origin + direction * (length * hit.mFraction));
        offer(hit.mBodyID, hit.mFraction, hit.mFraction > 0.0f && front.Dot(direction) > 0.0f ? -front : front);
    }
};

struct BallHits final : Nearest<CastShapeCollector> {
    void AddHit(const ShapeCastResult &hit) override {
        offer(hit.mBodyID2, hit.mFraction, -hit.mPenetrationAxis.NormalizedOr(direction));
    }
};

} // namespace jolt_detail

// Connects one PhysicsSystem, which must outlive the adapter, to one set of ragdolls. Both use
// metres.
class JoltAdapter {
  public:
    // Edits a body's surface, which starts with the body's friction and restitution, and its user
    // data as the user id. A surface with no `groups` stops nothing. Jobs may call this
    // concurrently.
    std::function<void(const JPH::Body &, RagdollSurface &)> edit_surface;

    // Ragdolls collide as if they were in this `layer`. Sensors are always ignored.
    JoltAdapter(JPH::PhysicsSystem &system, JPH::ObjectLayer layer) : system_(system), layer_(layer) {
        RagdollHost host = ragdoll_default_host();
        host.user = this;
        host.cast = &call<&JoltAdapter::cast>, host.gather = &call<&JoltAdapter::gather>;
        host.motion = &call<&JoltAdapter::motion>, host.mass = &call<&JoltAdapter::mass>;
        host.changes = &call<&JoltAdapter::changes>, host.revision = &call<&JoltAdapter::revision>;
        host.objects = &call<&JoltAdapter::objects>;
        (void)ragdoll_scenery_create_host(&host, &scenery_, nullptr);
    }

    ~JoltAdapter() { ragdoll_scenery_destroy(scenery_); }
    JoltAdapter(const JoltAdapter &) = delete;
    JoltAdapter &operator=(const JoltAdapter &) = delete;

    // The system, for any call that takes scenery.
    const RagdollScenery *scenery() const { return scenery_; }

    // Call this after each update of the system, with the same `dt`. It steps the `ragdolls`, and
    // applies their pushes as forces for the next update. It uses as many of the `jobs` as the
    // set's `threads` setting allows.
    RagdollStatus step(RagdollSet *ragdolls, float dt, JPH::JobSystem *jobs = nullptr, RagdollError *error = nullptr) {
        const bool is_altered = changes_.find(system_, dt);
        if (wants_mounts_.exchange(false) || is_altered)
            masses_.find_mounts(system_);
        RagdollStatus status = jobs ? ragdoll_step_on(ragdolls, &run_jobs, jobs, double(dt), scenery_, nullptr, error)
                                    : ragdoll_step(ragdolls, double(dt), scenery_, nullptr, error);
        RagdollSettings settings = ragdoll_default_settings();
        if (status != RAGDOLL_OK || (status = ragdoll_get_settings(ragdolls, &settings, error)) != RAGDOLL_OK ||
            dt <= 0.0f)
            return status;
        size_t count = 0;
        pushes_.resize(settings.max_events, ragdoll_default_push());
        status = ragdoll_read_pushes(ragdolls, pushes_.data(), pushes_.size(), &count, error);
        for (size_t index = 0; index < count; ++index) {
            const RagdollPush &push = pushes_[index];
            const JPH::EActivation wake = push.is_resting ? JPH::EActivation::DontActivate : JPH::EActivation::Activate;
            JPH::BodyInterface &bodies = system_.GetBodyInterfaceNoLock();
            bodies.AddForce(body_of(push.object), jolt_detail::in(push.impulse) / dt, jolt_detail::in(push.point),
                            wake);
            bodies.AddTorque(body_of(push.object), jolt_detail::in(push.angular_impulse) / dt, wake);
        }
        return status;
    }

  private:
    // In metres. Jolt's casts need a finite length.
    static constexpr float LONGEST_CAST = 1e4f;

    template <auto method, typename Answer, typename... Given> static Answer call(void *user, Given... given) {
        return (static_cast<const JoltAdapter *>(user)->*method)(given...);
    }

    static void run_jobs(void *user, uint32_t count, const RagdollJob *job) {
        auto *jobs = static_cast<JPH::JobSystem *>(user);
        JPH::JobSystem::Barrier *barrier = jobs->CreateBarrier();
        if (!barrier)
            return ragdoll_job_run(job);
        for (; count > 0; --count)
            barrier->AddJob(jobs->CreateJob("Ragdoll", JPH::Color::sOrange, [job] { ragdoll_job_run(job); }));
        jobs->WaitForJobs(barrier);
        jobs->DestroyBarrier(barrier);
    }

    const JPH::Body *find(JPH::BodyID id) const {
        const JPH::Body *body = id.IsInvalid() ? nullptr : system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
        return body && body->IsInBroadPhase() ? body : nullptr;
    }

    RagdollSurface surface(const JPH::Body &body) const {
        RagdollSurface surface = default_surface_;
        surface.friction = body.GetFriction(), surface.restitution = std::min(body.GetRestitution(), 1.0f);
        surface.user_id = body.GetUserData();
        surface.groups |= jolt_detail::Masses::is_walker(body, system_.GetGravity()) ? RAGDOLL_GROUP_CHARACTERS : 0;
        if (edit_surface)
            edit_surface(body, surface);
        surface.groups = body.IsSensor() ? 0 : surface.groups, surface.object = object_of(body.GetID());
        return surface;
    }

    bool cast(const RagdollCast *cast, RagdollHit *hit) const {
        using namespace jolt_detail;
        struct InGroups final : BodyFilter {
            const JoltAdapter *adapter;
            uint32_t groups;
            bool ShouldCollideLocked(const Body &body) const override { return adapter->surface(body).groups & groups; }
        } wanted;
        wanted.adapter = this, wanted.groups = cast->groups;
        const auto trees = system_.GetDefaultBroadPhaseLayerFilter(layer_);
        const auto layers = system_.GetDefaultLayerFilter(layer_);
        const NarrowPhaseQuery &query = system_.GetNarrowPhaseQueryNoLock();
        const RVec3 origin = in(cast->origin);
        const float length = std::min(cast->distance, LONGEST_CAST);
        const Vec3 path = in(cast->direction) * length;
        const auto run = [&](auto &&hits, auto ask) {
            hits.origin = origin, hits.direction = in(cast->direction), hits.length = length;
            ask(hits);
            if (hits.body.IsInvalid())
                return false;
            const RagdollSurface met = surface(*find(hits.body));
            hit->distance = hits.fraction * length, hit->normal = out(hits.normal);
            hit->friction = met.friction, hit->restitution = met.restitution, hit->groups = met.groups;
            hit->user_id = met.user_id, hit->report_pushes = met.report_pushes, hit->object = met.object;
            return true;
        };
        if (cast->radius == 0.0f) {
            RayCastSettings settings;
            settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
            return run(RayHits(), [&](RayHits &hits) {
                query.CastRay(RRayCast(origin, path), settings, hits, trees, layers, wanted);
            });
        }
        SphereShape ball(cast->radius);
        ball.SetEmbedded();
        ShapeCastSettings settings;
        settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
        settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
        const RShapeCast sweep(&ball, Vec3::sReplicate(1.0f), RMat44::sTranslation(origin), path);
        return run(BallHits(),
                   [&](BallHits &hits) { query.CastShape(sweep, settings, origin, hits, trees, layers, wanted); });
    }

    bool gather(const RagdollNearby *nearby, RagdollPieces *pieces) const {
        using namespace jolt_detail;
        thread_local std::vector<BodyID> near;
        struct Near final : CollideShapeBodyCollector {
            void AddHit(const BodyID &body) override { near.push_back(body); }
        } collector;
        const RVec3 centre = in(nearby->centre);
        const Vec3 half = in(nearby->half_size);
        // A moving body counts if it could be in the box at any of the times asked for.
        const float time = std::max(std::abs(nearby->times[0]), std::abs(nearby->times[1]));
        const auto box = [&](float speed) {
            const Vec3 reach = half + Vec3::sReplicate(speed * time);
            return AABox(centre - reach, centre + reach);
        };
        near.clear();
        system_.GetBroadPhaseQuery().CollideAABox(box(changes_.top_speed), collector,
                                                  system_.GetDefaultBroadPhaseLayerFilter(layer_),
                                                  system_.GetDefaultLayerFilter(layer_));
        std::sort(near.begin(), near.end());
        for (const BodyID id : near) {
            const Body &body = *find(id);
            const AABox wanted = box(speed_near(body, centre, half.Length()));
            const RagdollSurface own = surface(body);
            if ((own.groups & nearby->groups) && wanted.Overlaps(body.GetWorldSpaceBounds())) {
                Pieces leaves(pieces, own, centre, wanted);
                body.GetTransformedShape().CollectTransformedShapes(wanted, leaves);
            }
        }
        return true;
    }

    bool motion(RagdollObjectId object, RagdollMotion *motion) const {
        using namespace jolt_detail;
        const Body *body = find(body_of(object));
        if (!body)
            return false;
        motion->position = place(body->GetPosition()), motion->rotation = out(body->GetRotation());
        if (is_moving(*body))
            motion->velocity = out(body->GetPointVelocity(body->GetPosition())),
            motion->spin = out(body->GetAngularVelocity());
        return true;
    }

    bool mass(RagdollObjectId object, RagdollMass *mass) const {
        const JPH::Body *body = find(body_of(object));
        const bool gives_way = body && masses_.describe(*body, system_.GetGravity(), *mass);
        if (gives_way)
            wants_mounts_.store(true, std::memory_order_relaxed);
        return gives_way;
    }

    bool changes(const uint64_t *since, RagdollChanges *to) const {
        if (since && *since != changes_.since)
            return *since == changes_.revision;
        for (const auto &change : changes_.list) {
            const RagdollBounds bounds = {jolt_detail::place(change.bounds.mMin),
                                          jolt_detail::place(change.bounds.mMax)};
            ragdoll_changes_add(to, object_of(change.body), &bounds, nullptr);
        }
        return true;
    }

    uint64_t revision() const { return changes_.revision; }

    void objects(RagdollObjects *to) const {
        JPH::BodyIDVector all;
        system_.GetBodies(all);
        for (const JPH::BodyID id : all)
            if (const JPH::Body *body = find(id); body && !body->IsStatic())
                ragdoll_objects_add(to, object_of(id), surface(*body).user_id, nullptr);
    }

    JPH::PhysicsSystem &system_;
    JPH::ObjectLayer layer_;
    RagdollScenery *scenery_ = nullptr;
    RagdollSurface default_surface_ = ragdoll_default_surface();
    jolt_detail::Changes changes_;
    jolt_detail::Masses masses_;
    // Reading Jolt's constraints copies their list, so that is done only while ragdolls are near
    // props, or when a body is made or destroyed.
    mutable std::atomic<bool> wants_mounts_{false};
    std::vector<RagdollPush> pushes_;
};

} // namespace ragdoll
