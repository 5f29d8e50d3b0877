// What a SIMD-group does that the memory system can notice. The lanes produce these, and the memory
// system consumes them; neither knows more of the other.
#pragma once

#include <cstdint>

#include "compiler/agx/instruction.h"
#include "compiler/agx/launch.h"

namespace litmus::interpreter {

enum class WordId : std::uint32_t {};

// Names one load or atomic in flight, from its issue until its registers are used.
enum class LoadId : std::uint16_t { none };

// How many execution barriers a group has passed.
using Phase = std::uint32_t;

// Image writes are on no hardware slot. The four image words act as a wait for them.
inline constexpr std::uint8_t image_write_slot = agx::wait_slots;

// What memory and registers hold before anything is written to them.
inline constexpr std::uint32_t poison = 0xdeaddead;

// One aligned 32-bit word.
struct Access {
  enum class Kind : std::uint8_t { load, store, atomic };

  Kind kind = Kind::load;
  bool in_threadgroup_memory = false;
  bool through_image = false;  // an image load or write; an image atomic is an ordinary one
  bool coherent = false;
  agx::AtomicOp atomic = agx::AtomicOp::add;
  std::uint32_t operand = 0;
  std::uint32_t expected = 0;  // by a compare-exchange
  agx::Address address = 0;

  bool reads() const { return kind != Kind::store; }
  bool writes() const { return kind != Kind::load; }
  bool is_image_load() const { return through_image && reads(); }
  bool is_image_write() const { return through_image && writes(); }

  // The word after this access has acted on `old`.
  std::uint32_t result(std::uint32_t old) const;

  bool operator==(const Access&) const = default;
};

enum class FenceScope : std::uint8_t { none, threadgroup, device };

struct GroupEvent {
  enum class Kind : std::uint8_t {
    access,
    wait,
    fence,
    execution_barrier,
    // Each of these ends a segment of the group's run.
    use,   // of the registers that a load fills
    loop,  // a jump backwards
    stop,
    fault,
  };

  Kind kind = Kind::stop;
  std::uint8_t slot = 0;
  // Of a fence. For an execution barrier, that of a fence which every group has right before it.
  FenceScope scope = FenceScope::none;

  bool repeats = false;  // a loop to a state that the group has been in before
  LoadId load_id = LoadId::none;
  std::uint32_t offset = 0;  // of the instruction
  Phase phase = 0;
  WordId word{};
  std::uint32_t snapshot = 0;  // where an ending's lanes are kept; a barrier's twin, if not 0
  Access access;

  bool operator==(const GroupEvent&) const = default;
};

}  // namespace litmus::interpreter
