// The parts of a variable, as its source would spell them.
#pragma once

#include "harness/script/module/types.h"

namespace litmus::script::lowering {

// "state.count", or "%19[0]" where members have no names.
std::string member_path(const std::string& whole, const Type& structure, std::size_t member);

struct Path {
  std::string text;
  const Type* type = nullptr;  // of the scalar or the pointer that begins there, if one does
};

// To the scalar at an offset, which may lie outside the variable.
Path path_to(std::string name, const Type& type, std::int64_t offset);

}  // namespace litmus::script::lowering
