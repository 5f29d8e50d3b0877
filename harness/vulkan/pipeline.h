// A dispatch made ready on a device: compiled and recorded once, then run any number of times.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>

#include "generators/shader/dispatch.h"
#include "harness/vulkan/device.h"

namespace litmus::vulkan {

// With `none` the commands hold the dispatch alone, and input() and output() are empty.
enum class Copies : std::uint8_t { in_and_out, none };

class Pipeline {
 public:
  // The dispatch must have no missing_support() on the device.
  Pipeline(Device& device, const generators::Dispatch& dispatch,
           Copies copies = Copies::in_and_out);
  ~Pipeline();

  // Copies each input to device-local memory, dispatches, and copies all back to the outputs. A
  // time-out, a lost device or a message from a validation layer is a std::runtime_error, after
  // which the device is good for nothing.
  void run(std::chrono::milliseconds time_limit);

  // What each run starts from: at first the dispatch's own words. Runs leave it unchanged.
  std::span<std::uint32_t> input(generators::MemoryId memory);
  std::span<std::uint32_t> output(generators::MemoryId memory) const;

  // An image's address is the one that a buffer bound in its place would have. 0 without buffer
  // device addresses.
  std::uint64_t address(generators::MemoryId memory) const;

 private:
  class Recording;
  std::unique_ptr<Recording> recording_;
};

}  // namespace litmus::vulkan
