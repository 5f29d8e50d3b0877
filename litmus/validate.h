// The rules of a well-formed test.
#pragma once

#include "litmus/test.h"

namespace litmus {

struct Defect {
  // The instruction at a position, a thread's start as a helper, or a location's word.
  using Part = std::variant<std::pair<ThreadId, std::size_t>, ThreadId, LocationId>;

  std::vector<Part> parts;
  std::string expected;  // completes "expected ...", with {} for the part as its file spells it
};

// Every id in the test must index its list.
std::vector<Defect> validate(const Test& test);

// Restates a kernel that has devices with just one, whose scope all_devices then is.
void as_one_device(Test& test);

// Numbers the locations in the order of their first names, and drops those that have none.
void renumber_locations(Test& test);

}  // namespace litmus
