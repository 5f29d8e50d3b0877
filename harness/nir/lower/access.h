// What NIR says of an access and of a barrier, before anyone has said what it means.
#pragma once

#include <optional>

#include "litmus/semantics.h"

namespace litmus::nir {

enum class Space : std::uint8_t {
  ssbo,
  global,
  image,
  shared,
  constant,  // never written while the shader runs: a ubo, push constants, a driver's table
  scratch,   // the invocation's own
};

// An intrinsic's `access=`, less the flags that mean nothing here.
struct Flags {
  bool coherent = false;
  bool is_volatile = false;
  // Mesa 25.0 has no such flag. There the Rules find it on whatever may have been an atomic.
  bool atomic = false;
  bool reorderable = false;
  bool speculatable = false;
  bool includes_helpers = false;
  bool skips_helpers = false;
  bool scalar_cache = false;  // AMD's `smem-amd`
};

struct Access {
  enum class Kind : std::uint8_t { load, store, update };

  Kind kind = Kind::load;
  Space space = Space::ssbo;
  Flags flags;
};

// What an access promises to other invocations, and how far.
struct Promise {
  Sharing sharing = Sharing::non_private;
  Scope scope = Scope::device;   // within which it is atomic
  Scope domain = Scope::device;  // to which it is available, or from which it is visible
  // If not that of its space.
  std::optional<StorageClass> storage;
};

struct Modes {
  bool ssbo = false;
  bool global = false;
  bool image = false;
  bool shared = false;
};

struct Barrier {
  std::optional<Scope> execution;
  std::optional<Scope> memory;
  bool acquires = false;
  bool releases = false;
  bool makes_available = false;
  bool makes_visible = false;
  Modes modes;

  // As it is written, over these classes.
  Semantics semantics(StorageClasses classes) const {
    if (!memory || classes.empty() || (!acquires && !releases)) return {};
    return {!releases   ? Order::acquire
            : !acquires ? Order::release
                        : Order::acquire_release,
            classes, releases && makes_available, acquires && makes_visible};
  }
  // `ssbo` and `global` are both the model's buffer class.
  StorageClasses classes() const {
    const auto when = [](bool named, StorageClass storage) {
      return named ? StorageClasses{storage} : StorageClasses{};
    };
    return when(modes.ssbo || modes.global, StorageClass::buffer) |
           when(modes.image, StorageClass::image) | when(modes.shared, StorageClass::workgroup);
  }
};

}  // namespace litmus::nir
