// What a script must ask of the device.
#pragma once

#include <set>

#include "harness/amber/experiment.h"

namespace litmus::amber {

struct Needs {
  std::uint32_t vulkan_minor = 2;
  std::set<std::string> lines;  // DEVICE_FEATURE and the like

  // Throws Inexpressible for what Amber cannot set up or enable.
  void add(const Experiment& experiment);
  std::string text() const;
};

}  // namespace litmus::amber
