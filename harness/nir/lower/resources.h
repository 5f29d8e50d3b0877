// Vulkan's descriptors before a driver has lowered them. Each is known by its ordinal, and those
// of one array have ordinals in a row.
#pragma once

#include <functional>

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

class Resources {
 public:
  explicit Resources(Builder& builder);

  Register first_of(std::uint32_t set, std::uint32_t binding) const;
  Register binding(Register ordinal) const;  // its index in Dispatch::bindings
  Register address(Register ordinal) const;
  Register bytes(Register ordinal) const;
  // What `load_vulkan_descriptor` gives, in the address format that has this shape.
  Registers descriptor(Register ordinal, const Definition& shape) const;

 private:
  Register pick(Register ordinal, const std::function<std::uint64_t(std::size_t)>& of) const;

  Builder& builder_;
  std::vector<std::size_t> bindings_;  // by ordinal
};

}  // namespace litmus::nir
