// One value on each axis: all that a family needs to build one test.
#pragma once

#include <cstdint>

#include "generators/suite/uniform/values.h"
#include "litmus/test.h"

namespace litmus::generators::suite {

enum class Place : std::uint8_t {
  alone,  // there is one thread
  same_subgroup,
  same_workgroup,  // each in its own subgroup
  cross_workgroup,
  first_apart,  // the first thread has its own workgroup, and the others share one
  last_apart,
};

// What orders a thread's accesses.
enum class Sync : std::uint8_t {
  relaxed,
  atomic,            // a release store, an acquire load
  fence,             // a release fence before a relaxed store, an acquire fence after a load
  atomic_fence,      // a release store, an acquire fence
  fence_atomic,      // a release fence, an acquire load
  via_semantics,     // the payload too is released and acquired, all naming only the flag's class
  via_both,          // the same, but the payload's accesses name their own class too
  rmw,               // every access to a flag is an acquire-release read-modify-write
  rmw_fence,         // such a read-modify-write of one spare word between the accesses
  barrier,           // a workgroup control barrier with semantics
  subgroup_barrier,  // the same, gathering one subgroup
  fence_barrier,     // a release fence, a control barrier without semantics, an acquire fence
  seq_cst,
  seq_cst_fence,
  split,  // a read-modify-write taken apart into a load and a store
};

enum class MemoryKind : std::uint8_t { buffer, physical, workgroup, image };

// The storage classes in the semantics. The values are StorageClasses::bits().
enum class Mask : std::uint8_t {
  none,
  buffer,
  workgroup,
  buffer_workgroup,
  image,
  buffer_image,
  workgroup_image,
  all,
};

// How a write of the payload reaches its reader.
enum class Availability : std::uint8_t {
  atomic,       // the payload is a relaxed atomic
  plain,        // private accesses; under OpenCL, ordinary ones
  non_private,  // neither made available nor visible, which is enough for write-after-read
  access,       // each write makes itself available, and each read makes itself visible
  semantics,    // MakeAvailable on the release, MakeVisible on the acquire
  access_semantics,
  semantics_access,
  unused_load,  // the read is made visible by an atomic load whose value is unused
};

// Each has its row in forms.cpp.
enum class Form : std::uint8_t {
  plain,
  branch,
  spin,
  unused_acquire,
  unused_result,
  uniform,
  neighbours,
  vector,
  packed,
  early_load,
  early_neighbour,
  overwrite,
  read_only,
  write_only,
  call_payload,
  call_sync,
  fence_before,
  fence_after,
  mixed_scopes,
};

enum class Addressing : std::uint8_t { constant, opaque };

// When a fragment invocation becomes a helper.
enum class Helper : std::uint8_t {
  from_start,
  demoted,
  demoted_late,    // between two writes
  demoted_if_set,  // under a condition, in code that the live lanes run too
};

enum class Shading : std::uint8_t { pixel, sample };

enum class Heap : std::uint8_t { device_local, host_visible };

// What a GLSL450 module says of a buffer that is shared, and where.
enum class Declaration : std::uint8_t {
  coherent_member,
  coherent_variable,
  volatile_member,
  volatile_variable
};

// An axis that a family does not have stays at the value given here.
struct Choice {
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  std::uint8_t shape = 0;  // its meaning is the family's
  Place place = Place::alone;
  Scope scope = Scope::device;
  Scope inner_scope = Scope::workgroup;
  Sync sync = Sync::relaxed;
  MemoryKind payload = MemoryKind::buffer;
  MemoryKind flag = MemoryKind::buffer;
  Mask mask = Mask::none;
  Availability availability = Availability::atomic;
  ValueType payload_type = ValueType::u32;
  ValueType flag_type = ValueType::u32;
  Heap payload_heap = Heap::device_local;
  Heap flag_heap = Heap::device_local;
  Declaration declaration = Declaration::coherent_member;
  Operator op = Operator::exchange;
  Helper helper = Helper::from_start;
  Shading shading = Shading::pixel;
  std::uint8_t size = 0;  // of the workgroup, as `size_of` reads it
  Sizing sizing = Sizing::literal;
  Dialect dialect = Dialect::vulkan;
  Qualifier qualifier = Qualifier::coherent;
  Loop loop = Loop::unrolled;
  Site site = Site::straight;
  Parameter parameter = Parameter::none;
  Initialiser initialiser = Initialiser::none;
  std::uint16_t base = 0;  // the word of a pair's first half
  std::uint16_t gap = 0;   // from there to its second half
  Form form = Form::plain;
  Addressing addressing = Addressing::constant;

  auto operator<=>(const Choice&) const = default;
};

// Whether the value just chosen goes with those before it. It may not read a later axis.
using Rule = bool (*)(const Choice&);

constexpr StorageClass class_of(MemoryKind memory) {
  if (memory == MemoryKind::workgroup) return StorageClass::workgroup;
  return memory == MemoryKind::image ? StorageClass::image : StorageClass::buffer;
}

constexpr StorageClasses classes_of(Mask mask) {
  return StorageClasses::from_bits(static_cast<unsigned>(mask));
}

template <typename T, typename... Options>
constexpr bool is_one_of(T value, Options... options) {
  return ((value == options) || ...);
}

constexpr bool uses_control_barrier(Sync sync) {
  return is_one_of(sync, Sync::barrier, Sync::subgroup_barrier, Sync::fence_barrier);
}

constexpr bool orders_by_named_class(Sync sync) {
  return is_one_of(sync, Sync::via_semantics, Sync::via_both);
}

constexpr bool releases_by_fence(Sync sync) {
  return is_one_of(sync, Sync::fence, Sync::fence_atomic);
}

constexpr bool acquires_by_fence(Sync sync) {
  return is_one_of(sync, Sync::fence, Sync::atomic_fence);
}

// Whether the ordering stands between a thread's accesses, as opposed to travelling with a flag.
constexpr bool separates_accesses(Sync sync) {
  return uses_control_barrier(sync) || is_one_of(sync, Sync::rmw_fence, Sync::seq_cst_fence);
}

}  // namespace litmus::generators::suite
