// A compiled dispatch made ready on an Apple GPU, with its memories as plain words.
#pragma once

#include "compiler/agx/image.h"
#include "generators/shader/dispatch.h"
#include "harness/asahi/job.h"

namespace litmus::asahi {

class Pipeline {
 public:
  // `places` has one for each of the dispatch's memories. Throws as Job does.
  Pipeline(const Gpu& gpu, const generators::Dispatch& dispatch, const agx::Launch& launch,
           std::span<const agx::Placement> places);

  // Copies each input to the GPU's memory, launches, and copies all back to the outputs. Throws
  // std::runtime_error on a fault or a time-out.
  void run(std::chrono::milliseconds time_limit);

  // What each run starts from: at first the dispatch's own words. Runs leave it unchanged.
  std::span<std::uint32_t> input(generators::MemoryId id) { return memories_.at(index(id)).input; }
  std::span<std::uint32_t> output(generators::MemoryId id) {
    return memories_.at(index(id)).output;
  }

 private:
  struct Memory {
    agx::Placement place;
    std::span<std::uint8_t> on_gpu;
    std::vector<std::uint32_t> input, output;
  };

  Job job_;
  std::vector<Memory> memories_;
};

}  // namespace litmus::asahi
