// Ownership and errors for C++17. Everything else is in ragdoll.h, whose functions accept these
// owners in place of pointers. docs/c.md is the guide. Licence: MIT OR Apache-2.0.
//
// With exceptions disabled, only Owner and Body are available.

#ifndef RAGDOLL_HPP
#define RAGDOLL_HPP

#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ragdoll.h"

namespace ragdoll {

namespace detail {

// Destroying an owner's object by hand is a compile error: argument-dependent lookup finds these
// deleted overloads, but only for an owner.
struct Owned {};
void ragdoll_desc_destroy(const Owned &) = delete;
void ragdoll_geometry_destroy(const Owned &) = delete;
void ragdoll_rig_destroy(const Owned &) = delete;
void ragdoll_scenery_destroy(const Owned &) = delete;
void ragdoll_set_destroy(const Owned &) = delete;
void ragdoll_world_destroy(const Owned &) = delete;

}  // namespace detail

// Owns one of the library's objects. It is move-only.
template <class T, void (*Destroy)(T *)>
class Owner : public detail::Owned {
 public:
  Owner() noexcept = default;
  explicit Owner(T *object) noexcept : object_(object) {}
  Owner(Owner &&other) noexcept : object_(other.release()) {}
  Owner &operator=(Owner &&other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Owner() { reset(); }

  T *get() const noexcept { return object_; }
  operator T *() const & noexcept { return object_; }
  // A temporary's pointer would dangle.
  operator T *() const && = delete;
  // Gives up ownership. The caller must then destroy the object.
  [[nodiscard]] T *release() noexcept { return std::exchange(object_, nullptr); }
  void reset(T *object = nullptr) noexcept { Destroy(std::exchange(object_, object)); }
  // Destroys the current object, and returns an out-parameter for a create call.
  T **out() noexcept {
    reset();
    return &object_;
  }

 private:
  T *object_ = nullptr;
};

using Desc = Owner<RagdollDesc, ragdoll_desc_destroy>;
using Geometry = Owner<RagdollGeometry, ragdoll_geometry_destroy>;
using Rig = Owner<RagdollRig, ragdoll_rig_destroy>;
using Scenery = Owner<RagdollScenery, ragdoll_scenery_destroy>;
using Set = Owner<RagdollSet, ragdoll_set_destroy>;
using World = Owner<RagdollWorld, ragdoll_world_destroy>;

// Owns one ragdoll in a set. The set must outlive the Body. Call release() before ragdoll_restore:
// a restored set reuses the handles that were made after the save.
class Body {
 public:
  Body() noexcept = default;
  Body(RagdollSet *set, RagdollId id) noexcept : set_(set), id_(id) {}
  Body(Body &&other) noexcept : set_(other.set_), id_(other.release()) {}
  Body &operator=(Body &&other) noexcept {
    Body taken(std::move(other));
    std::swap(set_, taken.set_);
    std::swap(id_, taken.id_);
    return *this;
  }
  ~Body() { reset(); }

  RagdollId get() const noexcept { return id_; }
  operator RagdollId() const & noexcept { return id_; }
  operator RagdollId() const && = delete;
  // Gives up ownership, and leaves the ragdoll in its set.
  [[nodiscard]] RagdollId release() noexcept { return std::exchange(id_, RagdollId{}); }
  void reset() noexcept {
    if (id_.bits != 0) (void)ragdoll_destroy(set_, release(), nullptr);
  }

 private:
  RagdollSet *set_ = nullptr;
  RagdollId id_{};
};

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

// A call's failure. It must not be thrown out of a callback that the library is running.
class Error : public std::runtime_error {
 public:
  explicit Error(const RagdollError &error) : runtime_error(error.message), status_(error.status) {}
  RagdollStatus status() const noexcept { return status_; }

 private:
  RagdollStatus status_;
};

namespace detail {

template <size_t Index, class... Types>
using At = std::tuple_element_t<Index, std::tuple<Types...>>;

// The lambda has the C function's parameter types, so literals, NULL and braces convert as usual.
template <class... Parameters, size_t... Index>
auto checked(RagdollStatus (*function)(Parameters...), std::index_sequence<Index...>) {
  return [function](At<Index, Parameters...>... arguments) {
    RagdollError failure;
    if (function(arguments..., &failure) != RAGDOLL_OK) throw Error(failure);
  };
}

inline Desc own(RagdollDesc *object) { return Desc(object); }
inline Geometry own(RagdollGeometry *object) { return Geometry(object); }
inline Rig own(RagdollRig *object) { return Rig(object); }
inline Scenery own(RagdollScenery *object) { return Scenery(object); }
inline Set own(RagdollSet *object) { return Set(object); }
inline World own(RagdollWorld *object) { return World(object); }

template <class... Parameters, size_t... Index>
auto making(RagdollStatus (*function)(Parameters...), std::index_sequence<Index...>) {
  return [function](At<Index, Parameters...>... arguments) {
    std::remove_pointer_t<At<sizeof...(Index), Parameters...>> object;
    RagdollError failure;
    if (function(arguments..., &object, &failure) != RAGDOLL_OK) throw Error(failure);
    return own(object);
  };
}

}  // namespace detail

// Wraps a C function so that it omits the last argument, and throws Error on failure:
//   call(ragdoll_step)(set, dt, scenery, nullptr);
template <class... Parameters>
[[nodiscard]] auto call(RagdollStatus (*function)(Parameters...)) {
  return detail::checked(function, std::make_index_sequence<sizeof...(Parameters) - 1>());
}

// Like call(), for a function that creates an object. The wrapper returns the object's owner:
//   Rig rig = make(ragdoll_rig_create)(desc);
template <class... Parameters>
[[nodiscard]] auto make(RagdollStatus (*function)(Parameters...)) {
  return detail::making(function, std::make_index_sequence<sizeof...(Parameters) - 2>());
}

// Adds a ragdoll to a set, as ragdoll_create does.
[[nodiscard]] inline Body make_body(RagdollSet *set, const RagdollRig *rig) {
  RagdollId id;
  call(ragdoll_create)(set, rig, &id);
  return Body(set, id);
}

#endif

}  // namespace ragdoll

#endif  // RAGDOLL_HPP
