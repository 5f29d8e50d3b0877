#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "litmus/test.h"

namespace litmus::generators {

// A name must keep its program, so anything new needs a new kind.
enum class RandomKind : std::uint8_t {
  mixed,    // "random.SEED"
  atomics,  // "random.atomics.SEED": every operation, and then a lock or a failed compare-exchange
  rounds,   // "random.rounds.SEED": a workgroup passes words round, with barriers in a loop or a
            // branch
};

// A small program that one dispatch can run, and the same on every platform.
// Most are race-free; the model says which. Its condition means nothing: judge the allowed states.
Test random_test(std::uint64_t seed, RandomKind kind = RandomKind::mixed);

std::string random_name(std::uint64_t seed, RandomKind kind);

// Nothing if no random program has that name.
std::optional<Test> random_test_named(std::string_view name);

}  // namespace litmus::generators
