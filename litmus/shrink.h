#pragma once

#include <functional>

#include "litmus/test.h"

namespace litmus {

// Cuts threads, instructions, forms and locations, one at a time, for as long as `is_interesting`
// holds; so no single cut of the result is interesting. Every test that it is shown is well formed.
// What names a register or a location that is gone is dropped from the filter and the condition,
// and Khronos expectation lines, which would no longer be true, are dropped altogether.
Test shrink(Test test, const std::function<bool(const Test&)>& is_interesting);

}  // namespace litmus
