// An Apple GPU of the G13 generation (the M1 family), reached through its kernel driver.
#pragma once

#include <memory>
#include <string>

#include "harness/asahi/kernel.h"

namespace litmus::asahi {

// Whoever shows a result from Gpu must say this.
inline constexpr std::string_view caveat =
    "this way of submitting to an Apple GPU has not run on hardware";

// As in "Apple M1 Max (G13C C0)".
std::string chip_name(const uapi::Params& params);

class Gpu {
 public:
  // Throws harness::Unavailable, naming the chip if it is not a G13.
  explicit Gpu(std::unique_ptr<Kernel> kernel);

  Kernel& kernel() const { return *kernel_; }
  const uapi::Params& params() const { return params_; }
  std::string name() const { return chip_name(params_); }

 private:
  std::unique_ptr<Kernel> kernel_;
  uapi::Params params_;
};

}  // namespace litmus::asahi
