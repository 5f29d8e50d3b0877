// A device's usual shaders bound every spin, and so hide one that the compiler would delete.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/emit/emit.h"

namespace litmus::harness {

struct WrittenSpins {
  std::optional<Result<Module>> module;  // none if no spin can run as written
  std::vector<std::string> unchecked;    // about the spins that are bounded in it too
  std::string if_none_ends;              // what else is unchecked, if no instance of it ends
  std::string if_some_end;               // likewise, and empty if those are enough
};

WrittenSpins emit_written_spins(const Test& runnable, std::span<const Variable> observed,
                                generators::Route route, const Frame& frame);

}  // namespace litmus::harness
