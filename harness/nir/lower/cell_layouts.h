// Layouts for the variables whose layout nothing outside the shader can see. Each scalar has one
// cell, and a structure has the members that some deref of the shader names.
#pragma once

#include <map>

#include "harness/nir/text/shader.h"

namespace litmus::nir {

// Each function throws LimitExceeded.
class CellLayouts {
 public:
  explicit CellLayouts(const Shader& shader);

  std::uint64_t cells(std::string_view type) { return cells(type, 0); }
  std::uint64_t offset(std::string_view structure, std::string_view member);

 private:
  // The type of each member, or under an empty name that of an array's elements.
  using Parts = std::map<std::string_view, std::string_view>;

  std::uint64_t cells(std::string_view type, std::size_t depth);

  std::map<std::string_view, Parts> parts_;
  std::map<std::string, std::uint64_t, std::less<>> cells_;
};

}  // namespace litmus::nir
