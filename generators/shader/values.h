// How memory of each type holds a test's 32-bit value v.
//
// A u64 is v * (2^32 + 1). Both halves then depend on v, so an access that moves only one of them
// shows, and sums and order carry over. A float adds its integer form to 1.5 * 2^23 or 1.5 * 2^52,
// where floats are one apart: its sums are exact, and it is made with no floating-point
// instruction. The members of a composite are the low half and then copies of the high half.
#pragma once

#include <span>
#include <vector>

#include "generators/shader/dispatch.h"
#include "litmus/value_type.h"

namespace litmus::generators {

// What is read where the words are not those of one value. No generated test allows it.
inline constexpr std::uint32_t torn = 0xBAD1BAD1;

// The magnitude below which a float's exponent stays the same, and no sum overflows.
inline constexpr std::int64_t exact_range = 1 << 18;

// The word that holds the value 0, which the value's own is added to.
std::uint32_t word_of_zero(ValueType type, std::uint32_t word);
std::uint32_t word_of(Value value, ValueType type, std::uint32_t word);
Value value_in(std::span<const std::uint32_t> words, ValueType type);

// The bits of the float that is added to a location to raise its value by `step`.
std::uint64_t float_step(Value step, ValueType type);

// A dispatch's probes are the first word of each observed value, and then their later words.
std::vector<Probe> with_later_words(const std::vector<Probe>& first_words);
State values_in(const State& words, std::span<const Probe> probes);
State words_of(const State& values, std::span<const Probe> probes);

}  // namespace litmus::generators
