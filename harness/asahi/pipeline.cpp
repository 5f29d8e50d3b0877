#include "harness/asahi/pipeline.h"

namespace litmus::asahi {

Pipeline::Pipeline(const Gpu& gpu, const generators::Dispatch& dispatch, const agx::Launch& launch,
                   std::span<const agx::Placement> places)
    : job_(gpu, launch) {
  for (const agx::Placement& place : places) {
    const std::vector<std::uint32_t> zeros(dispatch.memories.at(memories_.size()).words.size());
    Memory& memory = memories_.emplace_back(
        Memory{place, job_.memory(place.base, place.size_bytes(zeros.size())), zeros, zeros});
    // The launch's words, and not the dispatch's, have the addresses in them.
    place.read(memory.on_gpu, memory.input);
  }
}

void Pipeline::run(std::chrono::milliseconds time_limit) {
  for (const Memory& memory : memories_) memory.place.write(memory.input, memory.on_gpu);
  job_.run(time_limit);
  for (Memory& memory : memories_) memory.place.read(memory.on_gpu, memory.output);
}

}  // namespace litmus::asahi
