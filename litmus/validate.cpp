#include "litmus/validate.h"

#include <fmt/core.h>

#include "litmus/control_flow.h"
#include "litmus/limits.h"
#include "litmus/shader_stage.h"
#include "litmus/value_type.h"

namespace litmus {
namespace {

// What the instruction's memory semantics should have been, if they are ill formed.
const char* expected_semantics(const Instruction& each, MemoryModel model) {
  const Semantics& given = each.semantics;
  if (each.accesses_memory() && each.sharing != Sharing::atomic && given != Semantics{}) {
    return "memory semantics only on an atomic or a barrier";
  }
  if (given.order != Order::sequential) {
    if (each.opcode == Opcode::store && given.acquires()) return "no acquire on a store";
    if (each.opcode == Opcode::load && given.releases()) return "no release on a load";
  }
  if (given.make_available && !given.releases()) return "'semav' only with a release";
  if (given.make_visible && !given.acquires()) return "'semvis' only with an acquire";
  if (each.failure_order &&
      (each.op != Operator::compare_exchange || model != MemoryModel::opencl ||
       *each.failure_order >= given.acquire_half().order)) {
    return "a failure order only on a kernel's 'cas' that has a stronger order";
  }
  if (model == MemoryModel::opencl) return nullptr;
  if (each.is_free_choice) return "'bmay' only under 'stage kernel'";
  if (given.order == Order::sequential) return "'seq_cst' only under 'stage kernel'";
  if (given.order != Order::relaxed) {
    return given.classes.empty() ? "at least one of semsc0 to semsc3" : nullptr;
  }
  if (each.opcode == Opcode::memory_barrier) return "an acquire or a release";
  return given.classes.empty() ? nullptr : "semsc only with an acquire or a release";
}

void validate_thread(const Test& test, ThreadId id, std::vector<Defect>& defects) {
  const Thread& thread = test.threads[index(id)];
  const auto add = [&](std::size_t at, std::string expected) {
    defects.push_back({{std::pair(id, at)}, std::move(expected)});
  };
  const bool has_helpers = properties_of(test.stage).has_quads;
  if (thread.starts_as_helper && !has_helpers) {
    defects.push_back({{id}, "a helper only under 'stage fragment'"});
  }
  const Code code = thread.instructions;
  const ControlFlow flow(code);
  std::vector<std::size_t> open_calls;
  std::map<LabelId, std::vector<std::size_t>> calls_around;  // each label's first mention
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& each = code[at];
    if (const char* expected = expected_semantics(each, test.memory_model)) {
      add(at, std::string(expected) + ", found '{}'");
    } else if (each.opcode == Opcode::demote && !has_helpers) {
      add(at, "'demote' only under 'stage fragment'");
    } else if (each.opcode == Opcode::call_begin) {
      if (open_calls.size() == limits::nesting) {
        add(at, fmt::format("calls at most {} deep", limits::nesting));
        return;
      }
      open_calls.push_back(at);
    } else if (each.opcode == Opcode::call_end && open_calls.empty()) {
      add(at, "a 'call' first, found '{}'");
    } else if (each.opcode == Opcode::call_end) {
      open_calls.pop_back();
    } else if (each.jumps() || each.opcode == Opcode::label) {
      if (calls_around.try_emplace(each.label, open_calls).first->second != open_calls) {
        add(at, "no branch into or out of a call");
      } else if (flow.target(at) == code.size()) {
        add(at, fmt::format("a label of P{}, found {{}}", thread.number));
      } else if (flow.target(at) != flow.position_of(each.label)) {
        add(at, "a new label, found {} again");
      }
    }
  }
  if (!open_calls.empty()) add(open_calls.back(), "an 'endcall' for this call");
}

// With two locations at one word, the model would see two where a shader has one.
void validate_words(const Test& test, std::vector<Defect>& defects) {
  std::map<std::pair<StorageClass, std::uint32_t>, LocationId> owners;
  for (const Thread& thread : test.threads) {
    for (const Instruction& each : thread.instructions) {
      if (!each.accesses_memory()) continue;
      const LocationId location = test.location_of(each);
      const std::optional<std::uint32_t> word = test.locations[index(location)].word;
      if (!word) continue;
      const TypeProperties& type = properties_of(test.locations[index(location)].type);
      if (*word % type.stride != 0) {
        defects.push_back(
            {{location},
             fmt::format("a multiple of {} as the word of a {}", type.stride, type.name)});
      }
      for (std::uint32_t at = *word; at < *word + type.words; ++at) {
        const LocationId owner = owners.try_emplace({each.storage, at}, location).first->second;
        if (owner == location) continue;
        defects.push_back(
            {{owner, location},
             "a word that no other location of its storage class has; 'aliases' gives "
             "one location two names"});
      }
    }
  }
}

}  // namespace

std::vector<Defect> validate(const Test& test) {
  std::vector<Defect> defects;
  if (test.threads.empty()) defects.push_back({{}, "a thread"});
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    validate_thread(test, static_cast<ThreadId>(i), defects);
  }
  validate_words(test, defects);
  return defects;
}

void as_one_device(Test& test) {
  test.has_devices = false;
  for (Thread& thread : test.threads) {
    thread.placement.queue_family = 0;
    for (Instruction& each : thread.instructions) {
      if (each.scope == Scope::queue_family) each.scope = Scope::device;
    }
  }
}

void renumber_locations(Test& test) {
  const std::vector<Location> before = std::exchange(test.locations, {});
  std::map<LocationId, LocationId> renumbered;
  for (Reference& reference : test.references) {
    const auto [entry, is_new] =
        renumbered.try_emplace(reference.location, static_cast<LocationId>(renumbered.size()));
    if (is_new) test.locations.push_back(before[index(reference.location)]);
    reference.location = entry->second;
  }
}

}  // namespace litmus
