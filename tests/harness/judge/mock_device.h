// A device with room for any test, whose results a test of the harness makes up.
#pragma once

#include "harness/pipeline.h"

namespace litmus::harness {

class MockDevice : public Executor {
 public:
  std::optional<Frame> frame() const override {
    return Frame{.capacity = {.subgroup_size = 32,
                              .workgroup_size = 1024,
                              .workgroup_words = 1024,
                              .quads = 64,
                              .loop_iterations = 1U << 20}};
  }
};

}  // namespace litmus::harness
