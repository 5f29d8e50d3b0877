// Recognises the sequences of barrier words that mean something. A part of one means nothing.
#pragma once

#include <span>

#include "harness/execute/interpreter/group_event.h"
#include "harness/execute/interpreter/lanes/decoded_program.h"

namespace litmus::interpreter {

class BarrierWords {
 public:
  struct Effect {
    bool completes_image_writes = false;  // before the fence
    FenceScope fence = FenceScope::none;
  };

  // Throws NotModelled for a word that Mesa does not emit.
  Effect next(agx::BarrierWord word);

  // A control barrier over images has two of the image words after its execution barrier. If they
  // are there, this is the effect of all four.
  Effect around_execution_barrier(std::span<const Line> following);

  // A sequence with an access in the middle is no sequence.
  void interrupt() { *this = {}; }

  bool operator==(const BarrierWords&) const = default;

 private:
  std::uint8_t device_words_ = 0;
  std::uint8_t image_words_ = 0;
  FenceScope last_fence_ = FenceScope::none;
};

}  // namespace litmus::interpreter
