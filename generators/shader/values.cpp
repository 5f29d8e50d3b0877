#include "generators/shader/values.h"

#include <bit>

namespace litmus::generators {
namespace {

constexpr std::int64_t both_halves = (std::int64_t{1} << 32) + 1;

}  // namespace

std::uint32_t word_of_zero(ValueType type, std::uint32_t word) {
  if (type == ValueType::f32) return std::bit_cast<std::uint32_t>(0x1.8p23F);
  return type == ValueType::f64 && word == 1 ? std::bit_cast<std::uint64_t>(0x1.8p52) >> 32 : 0;
}

std::uint32_t word_of(Value value, ValueType type, std::uint32_t word) {
  const std::uint32_t borrow = word != 0 && value < 0 ? 1 : 0;
  return word_of_zero(type, word) + static_cast<std::uint32_t>(value) - borrow;
}

Value value_in(std::span<const std::uint32_t> words, ValueType type) {
  const auto value = static_cast<Value>(words[0] - word_of_zero(type, 0));
  for (std::uint32_t word = 1; word < properties_of(type).words; ++word) {
    if (words[word] != word_of(value, type, word)) return static_cast<Value>(torn);
  }
  return value;
}

std::uint64_t float_step(Value step, ValueType type) {
  if (type == ValueType::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(step));
  return std::bit_cast<std::uint64_t>(static_cast<double>(step * both_halves));
}

std::vector<Probe> with_later_words(const std::vector<Probe>& first_words) {
  std::vector<Probe> probes = first_words;
  for (const Probe& first : first_words) {
    for (std::uint32_t word = 1; word < properties_of(first.type).words; ++word) {
      probes.push_back({first.memory, first.word + word});
    }
  }
  return probes;
}

State values_in(const State& words, std::span<const Probe> probes) {
  std::size_t next = probes.size();
  for (const Probe& probe : probes) next -= properties_of(probe.type).words - 1;
  State values(next);
  std::vector<std::uint32_t> own;
  for (std::size_t i = 0; i < values.size(); ++i) {
    own.assign(1, words[i]);
    while (own.size() < properties_of(probes[i].type).words) own.push_back(words[next++]);
    values[i] = value_in(own, probes[i].type);
  }
  return values;
}

State words_of(const State& values, std::span<const Probe> probes) {
  State words = values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ValueType type = probes[i].type;
    words[i] = static_cast<Value>(word_of(values[i], type, 0));
    for (std::uint32_t word = 1; word < properties_of(type).words; ++word) {
      words.push_back(static_cast<Value>(word_of(values[i], type, word)));
    }
  }
  return words;
}

}  // namespace litmus::generators
