// The memory model's vocabulary, as the IR carries it.
#pragma once

#include <cstdint>

namespace litmus::compiler {

// What a module declares. The front end puts each into the Vulkan model's terms.
enum class MemoryModel : std::uint8_t { vulkan, glsl450, opencl, opencl_3_1 };

// Narrowest first. A barrier whose execution scope is `invocation` gathers nobody.
enum class Scope : std::uint8_t { invocation, subgroup, workgroup, queue_family, device };

// A set of storage classes.
enum class Modes : std::uint8_t { none = 0, buffer = 1, shared = 2, image = 4 };

constexpr Modes operator|(Modes a, Modes b) {
  return static_cast<Modes>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr Modes operator&(Modes a, Modes b) {
  return static_cast<Modes>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}
constexpr Modes without(Modes a, Modes b) {
  return static_cast<Modes>(static_cast<unsigned>(a) & ~static_cast<unsigned>(b));
}
constexpr bool overlap(Modes a, Modes b) { return (a & b) != Modes::none; }

struct Semantics {
  bool acquire = false;
  bool release = false;
  bool sequential = false;  // OpenCL's; comes with both `acquire` and `release`
  bool make_available = false;
  bool make_visible = false;
  Modes modes = Modes::none;

  constexpr bool orders() const { return acquire || release; }

  constexpr Semantics release_half() const {
    return {.release = true, .make_available = make_available, .modes = modes};
  }
  constexpr Semantics acquire_half() const {
    return {.acquire = true, .make_visible = make_visible, .modes = modes};
  }
  constexpr Semantics operator|(const Semantics& other) const {
    return {acquire || other.acquire,           release || other.release,
            sequential || other.sequential,     make_available || other.make_available,
            make_visible || other.make_visible, modes | other.modes};
  }
  bool operator==(const Semantics&) const = default;
};

// Weakest first. A coherent store makes itself available and a coherent load makes itself
// visible, at the instruction's scope.
enum class Sharing : std::uint8_t { unshared, non_private, coherent, atomic };

}  // namespace litmus::compiler
