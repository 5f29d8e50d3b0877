// The parts of a variable, as its source would spell them.
#pragma once

#include "harness/script/lower/memory_map.h"

namespace litmus::script::lowering {

// "state.count", or "%19[0]" where members have no names.
std::string member_path(const std::string& whole, const Type& structure, std::size_t member);

struct Path {
  std::string text;
  const Type* type = nullptr;  // of the scalar or the pointer that begins there, if one does
  bool is_inside = false;      // every index on the way is in range
};

// To the scalar at an offset, which may lie outside the variable. Of variables that share the
// window, it goes through the first that has a scalar there.
Path path_in(const View& view, std::int64_t offset);

}  // namespace litmus::script::lowering
