// Where the descriptors lie in a set, for a driver that packs them by binding number.
#pragma once

#include <functional>
#include <vector>

#include "generators/shader/dispatch.h"

namespace litmus::nir {

struct DescriptorSize {
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;
  bool comes_last = false;  // after every binding of its set that does not say so
};

struct Descriptor {
  std::uint32_t binding = 0;  // indexes Dispatch::bindings
  std::uint32_t offset = 0;
};

struct SetLayout {
  std::vector<Descriptor> descriptors;
  std::uint32_t bytes = 0;
};

// One for each set of the pipeline's layout, of which there is at least one.
std::vector<SetLayout> lay_out_sets(
    const generators::Dispatch& dispatch,
    const std::function<DescriptorSize(const generators::Binding&)>& size_of);

}  // namespace litmus::nir
