#include "results/traits.h"

#include <fmt/format.h>

#include <algorithm>

namespace litmus::results {
namespace {

constexpr std::array scope_names{"subgroup", "workgroup", "queue family", "device"};
constexpr std::array class_names{"buffer", "workgroup", "image", "output"};

// Weakest first: a test is filed under the last one that it uses.
enum class Ordering : std::uint8_t { relaxed, on_atomic, on_fence, on_barrier, sequential };
constexpr std::array ordering_names{"relaxed", "release/acquire atomic", "fence", "control barrier",
                                    "sequentially consistent"};

Ordering ordering_of(const Instruction& instruction) {
  if (instruction.semantics.order == Order::sequential) return Ordering::sequential;
  if (instruction.opcode == Opcode::control_barrier) return Ordering::on_barrier;
  if (instruction.opcode == Opcode::memory_barrier) return Ordering::on_fence;
  return instruction.semantics.order == Order::relaxed ? Ordering::relaxed : Ordering::on_atomic;
}

bool has_scope(const Instruction& instruction) {
  return instruction.opcode == Opcode::memory_barrier ||
         instruction.opcode == Opcode::control_barrier ||
         (instruction.accesses_memory() && instruction.sharing >= Sharing::coherent);
}

}  // namespace

std::vector<Trait> traits_of(const Test& test) {
  std::size_t narrowest = scope_names.size();
  Ordering ordering = Ordering::relaxed;
  bool makes_available_or_visible = false;
  StorageClasses touched;
  for (const Thread& thread : test.threads) {
    for (const Instruction& instruction : thread.instructions) {
      if (has_scope(instruction)) narrowest = std::min(narrowest, index(instruction.scope));
      if (instruction.accesses_memory()) touched = touched | StorageClasses{instruction.storage};
      ordering = std::max(ordering, ordering_of(instruction));
      makes_available_or_visible |=
          instruction.semantics.make_available || instruction.semantics.make_visible;
    }
  }
  std::vector<std::string_view> storage;
  for (unsigned each = 0; each < storage_class_count; ++each) {
    if (touched.contains(static_cast<StorageClass>(each)))
      storage.emplace_back(class_names.at(each));
  }
  return {
      {"scope", narrowest < scope_names.size() ? scope_names.at(narrowest) : "none"},
      {"semantics", std::string(ordering_names.at(index(ordering))) +
                        (makes_available_or_visible ? " + available/visible" : "")},
      {"storage", storage.empty() ? "none" : fmt::to_string(fmt::join(storage, "+"))},
  };
}

std::uint32_t instruction_count(const Test& test) {
  std::uint32_t count = 0;
  for (const Thread& thread : test.threads) count += thread.instructions.size();
  return count;
}

}  // namespace litmus::results
