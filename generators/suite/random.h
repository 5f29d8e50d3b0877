#pragma once

#include <cstdint>

#include "litmus/test.h"

namespace litmus::generators {

// A small program that one dispatch can run, named "random.SEED" and the same on every platform.
// Most are race-free; the model says which. Its condition means nothing: judge the allowed states.
Test random_test(std::uint64_t seed);

}  // namespace litmus::generators
