#pragma once

#include <stdexcept>
#include <string>

namespace litmus::harness {

// The device or compiler cannot be loaded at all. what() says how to fix that.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TargetInfo {
  std::string device;    // "interp", "model" for NIR, or the device's name
  std::string compiler;  // as --compiler names it, or "driver"
  std::string driver_version;
  std::string driver_path;
  std::string gpu;
  std::string stress;  // what the user chose of how hard and how long a device runs each test
  std::string caveat;  // for the first line of a run
  bool chains = true;  // availability and visibility chains
};

}  // namespace litmus::harness
