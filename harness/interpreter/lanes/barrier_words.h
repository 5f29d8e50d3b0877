// Recognises the sequences of barrier words that mean something. A part of one means nothing.
#pragma once

#include "harness/interpreter/event.h"

namespace litmus::interpreter {

class BarrierWords {
 public:
  struct Effect {
    bool completes_image_writes = false;  // before the fence
    FenceScope fence = FenceScope::none;
  };

  // Throws NotModelled for a word that Mesa does not emit.
  Effect next(agx::BarrierWord word);

  // Whether the first two image words have run, as they have at a control barrier over images.
  bool half_way_through_images() const { return image_words_ == 2; }

  // A sequence with an access in the middle is no sequence.
  void interrupt() { *this = {}; }

  bool operator==(const BarrierWords&) const = default;

 private:
  std::uint8_t device_words_ = 0;
  std::uint8_t image_words_ = 0;
  FenceScope last_fence_ = FenceScope::none;
};

}  // namespace litmus::interpreter
