// The rules of docs/interpreter.md that promise something, so that a GPU could refute them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace litmus::interpreter {

// A rule comes after those that its probes rely on.
enum class Rule : std::uint8_t {
  values,
  masking,
  registers_at_issue,
  writes_land,
  coherence,
  word_order,
  write_order,
  uniform_load,
  atomicity,
  dependencies,
  execution_barrier,
  threadgroup_memory,
  threadgroup_fence,
  device_fence,
  barrier_knowledge,
  store_after_acquire,
  cumulativity,
  sequential_fence,
  image_bounds,
  image_load_order,
  image_words,
  image_acquire,
  image_release,
};

struct RuleText {
  Rule rule;
  std::string_view name;
  std::string_view promise;
  bool can_be_broken = true;  // by run_once
};

std::span<const RuleText> rules();  // in the order of Rule
const RuleText& text_of(Rule rule);

}  // namespace litmus::interpreter
