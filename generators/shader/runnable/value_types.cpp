// The model computes on 32-bit integers. A location of another type runs only where its atomics
// are sure to give the same values; values.h says how it holds them.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "generators/shader/runnable/steps.h"
#include "generators/shader/values.h"
#include "litmus/control_flow.h"

namespace litmus::generators {
namespace {

// What all the writes to one location may do to its value.
struct Writes {
  std::int64_t largest = 0;  // of the values and operands
  std::int64_t added = 0;    // by all additions together, and by what may set bits
  bool has_registers = false;
  bool has_negatives = false;
  bool computes = false;
  bool is_bitwise = false;
  bool adds_in_loop = false;

  void include(Value value) {
    largest = std::max(largest, std::abs(std::int64_t{value}));
    has_negatives |= value < 0;
  }

  void include(Code code, std::size_t at) {
    const Instruction& write = code[at];
    const auto* constant = std::get_if<Value>(&write.value);
    has_registers |= constant == nullptr;
    const Value operand = constant != nullptr ? *constant : 1;
    include(operand);
    using enum Operator;
    const Operator op = write.reads() ? write.op : exchange;
    const bool adds = op == add || op == sub;
    if (op == exchange || op == compare_exchange || (adds && operand == 0)) return;
    computes = true;
    is_bitwise |= op == bit_and || op == bit_or || op == bit_xor;
    has_negatives |= op == sub;
    added += std::abs(std::int64_t{operand});
    adds_in_loop |= adds && at + 1 < code.size() && ControlFlow(code).reachable_from(at + 1)[at];
  }

  bool stay_exact() const {
    return !has_registers && !adds_in_loop && largest + added < exact_range;
  }
};

const char* missing_access(const Instruction& access, ValueType type) {
  const TypeProperties& properties = properties_of(type);
  if (access.storage == StorageClass::image &&
      (properties.is_composite || type == ValueType::f64)) {
    return "no image holds one";
  }
  if (access.sharing != Sharing::atomic) return nullptr;
  if (properties.is_composite) return "no atomic accesses one";
  if (access.opcode != Opcode::read_modify_write) return nullptr;
  using enum Operator;
  const bool is_for_floats =
      std::ranges::count(std::array{add, sub, min, max, exchange}, access.op) != 0;
  const bool exists = properties.is_float ? is_for_floats : access.op != mul && access.op != div;
  return exists ? nullptr : "it has no such read-modify-write";
}

bool mentions(const Test& test, const Predicate& predicate, LocationId location) {
  for (const Predicate::Term& term : {predicate.left, predicate.right}) {
    const auto* reference = std::get_if<ReferenceId>(std::get_if<Variable>(&term));
    if (reference != nullptr && test.references[index(*reference)].location == location)
      return true;
  }
  return std::ranges::any_of(predicate.operands,
                             [&](const Predicate& each) { return mentions(test, each, location); });
}

const char* obstacle(const Test& test, LocationId location) {
  const ValueType type = test.locations[index(location)].type;
  if (test.memory_model == MemoryModel::opencl) return "a kernel's locations are all u32";
  if (type == ValueType::f32 && test.filter && mentions(test, *test.filter, location)) {
    return "a filter cannot name one";
  }
  Writes writes;
  writes.include(test.locations[index(location)].initial);
  for (const Thread& thread : test.threads) {
    for (std::size_t at = 0; at < thread.instructions.size(); ++at) {
      const Instruction& each = thread.instructions[at];
      if (!each.accesses_memory() || test.location_of(each) != location) continue;
      if (const char* missing = missing_access(each, type)) return missing;
      if (each.writes()) writes.include(thread.instructions, at);
    }
  }
  if ((writes.computes || properties_of(type).is_float) && !writes.stay_exact()) {
    return "it must be written with constants that sum to less than 2^18, and not added to in a "
           "loop";
  }
  if (writes.is_bitwise && writes.has_negatives) {
    return "its bitwise operations need values that are never negative";
  }
  return nullptr;
}

}  // namespace

SkipReason check_value_types(const Test& test) {
  for (const Reference& reference : test.references) {
    const ValueType type = test.locations[index(reference.location)].type;
    if (type == ValueType::u32) continue;
    if (const char* reason = obstacle(test, reference.location)) {
      return fmt::format("{} has the type {}, and {}", reference.name, properties_of(type).name,
                         reason);
    }
  }
  return std::nullopt;
}

}  // namespace litmus::generators
