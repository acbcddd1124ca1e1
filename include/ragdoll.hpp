// Ownership and errors for C++17. Everything else is ragdoll.h, whose calls take these owners as they
// take pointers. docs/c.md is the guide. Licence: MIT OR Apache-2.0.
//
// Without exceptions, Owner and Body remain; what throws does not.

#ifndef RAGDOLL_HPP
#define RAGDOLL_HPP

#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ragdoll.h"

namespace ragdoll {

namespace detail {

// What an owner holds must not be destroyed by hand. Only an owner's argument finds these.
struct Owned {};
void ragdoll_desc_destroy(const Owned &) = delete;
void ragdoll_geometry_destroy(const Owned &) = delete;
void ragdoll_rig_destroy(const Owned &) = delete;
void ragdoll_scenery_destroy(const Owned &) = delete;
void ragdoll_set_destroy(const Owned &) = delete;
void ragdoll_world_destroy(const Owned &) = delete;

}  // namespace detail

// Owns an object of the library's. It moves, and does not copy.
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
  // Gives the object up, for you to destroy.
  [[nodiscard]] T *release() noexcept { return std::exchange(object_, nullptr); }
  void reset(T *object = nullptr) noexcept { Destroy(std::exchange(object_, object)); }
  // Destroys what it holds, and returns the place for a create call's result.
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

// Owns one ragdoll in a set, which must outlive it. Release it before ragdoll_restore: a restored set
// gives out again the handles that were made after the save.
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
  // Gives the ragdoll up, and leaves it in its set.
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

// An argument's type is the C function's, so that literals, NULL and braces convert as they do there.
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

// A C function without its last argument, which throws Error if it fails:
//   call(ragdoll_step)(set, dt, scenery, nullptr);
template <class... Parameters>
[[nodiscard]] auto call(RagdollStatus (*function)(Parameters...)) {
  return detail::checked(function, std::make_index_sequence<sizeof...(Parameters) - 1>());
}

// The same for a function that creates an object, whose owner it returns:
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
