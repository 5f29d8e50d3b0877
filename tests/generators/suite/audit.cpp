#include "tests/generators/suite/audit.h"

#include <algorithm>
#include <numeric>

#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

// The SPIR-V environment appendix, VUID-StandaloneSpirv-MemorySemantics-10866 to 10873.
std::string fault_in_semantics(const Instruction& instruction) {
  const Semantics& semantics = instruction.semantics;
  const bool is_relaxed = semantics.order == Order::relaxed;
  if (semantics.order == Order::sequential) return "sequential consistency";
  if (instruction.opcode == Opcode::store && semantics.acquires()) return "an acquire store";
  if (instruction.opcode == Opcode::load && semantics.releases()) return "a release load";
  if (instruction.opcode == Opcode::memory_barrier && is_relaxed) return "a relaxed fence";
  if (is_relaxed != semantics.classes.empty()) return "an order or a class without the other";
  if (semantics.make_available && !semantics.releases()) return "MakeAvailable without a release";
  if (semantics.make_visible && !semantics.acquires()) return "MakeVisible without an acquire";
  return "";
}

bool spins(const Thread& thread) {
  std::vector<LabelId> behind;
  return std::ranges::any_of(thread.instructions, [&](const Instruction& instruction) {
    if (instruction.opcode == Opcode::label) behind.push_back(instruction.label);
    return instruction.opcode == Opcode::branch &&
           std::ranges::count(behind, instruction.label) > 0;
  });
}

// Whether it waits for a flag that a thread of its own subgroup writes.
bool spins_on(const Thread& waiter, const Thread& writer) {
  if (&waiter == &writer || waiter.placement != writer.placement || !spins(waiter)) return false;
  return std::ranges::any_of(writer.instructions, &Instruction::writes);
}

auto barriers_of(const Thread& thread) {
  return std::ranges::count(thread.instructions, Opcode::control_barrier, &Instruction::opcode);
}

bool uses_workgroup_location(const Thread& thread, ReferenceId reference) {
  return std::ranges::any_of(thread.instructions, [&](const Instruction& instruction) {
    return instruction.accesses_memory() && instruction.reference == reference &&
           instruction.storage == StorageClass::workgroup;
  });
}

std::string fault_between(const Test& test, const Thread& one, const Thread& other) {
  if (one.placement.queue_family != other.placement.queue_family) return "two queue families";
  if (spins_on(one, other)) return "a spin within a subgroup";
  if (share_instance(one.placement, other.placement, Scope::workgroup)) {
    return barriers_of(one) == barriers_of(other) ? "" : "a barrier in part of a workgroup";
  }
  for (std::size_t each = 0; each < test.references.size(); ++each) {
    const auto reference = static_cast<ReferenceId>(each);
    if (uses_workgroup_location(one, reference) && uses_workgroup_location(other, reference)) {
      return "workgroup memory in two workgroups";
    }
  }
  return "";
}

class ProgramHasher {
 public:
  explicit ProgramHasher(const Test& test) : test_(test), observed_(observed_variables(test)) {}

  std::uint64_t hash_in_order(const std::vector<std::size_t>& order) {
    hash_ = 0;
    seen_.clear();
    const Spelling& spelling = test_.spelling;
    add(index(test_.stage) + 2 * index(test_.memory_model), spelling.opaque_addresses,
        spelling.read_only_loads, spelling.write_only_stores, spelling.vector_components,
        spelling.sample_shading);
    if (spelling.glsl450) add(true);
    if (spelling.volatile_memory || spelling.decorated_variables)
      add(spelling.volatile_memory, spelling.decorated_variables);
    if (test_.stage == ShaderStage::vertex) add(test_.stage);
    for (const std::size_t number : order) {
      const Thread& thread = test_.threads[number];
      for (const std::size_t other : order) {
        const Placement& there = test_.threads[other].placement;
        add(share_instance(thread.placement, there, Scope::subgroup),
            share_instance(thread.placement, there, Scope::workgroup));
      }
      add(thread.starts_as_helper, thread.initial_registers.size());
      for (const Instruction& each : thread.instructions) add_instruction(number, each);
    }
    return hash_;
  }

 private:
  template <typename... Fields>
  void add(Fields... fields) {
    for (const std::uint64_t field : {static_cast<std::uint64_t>(fields)...}) {
      hash_ = (hash_ + field + 1) * 0x9e3779b97f4a7c15;
      hash_ ^= hash_ >> 29;
    }
  }

  void add_operand(const Operand& operand) {
    std::visit([&](auto value) { add(operand.index(), value); }, operand);
  }

  void add_instruction(std::size_t thread, const Instruction& each) {
    const Semantics& semantics = each.semantics;
    add(each.opcode, each.storage, each.sharing, each.scope, each.execution_scope, each.op,
        semantics.order, semantics.classes.bits(), semantics.make_available,
        semantics.make_visible);
    add_operand(each.value);
    add_operand(each.second);
    if (!each.accesses_memory()) return;
    if (std::ranges::count(seen_, each.reference) == 0) seen_.push_back(each.reference);
    const Reference& reference = test_.references[index(each.reference)];
    const Location& location = test_.locations[index(reference.location)];
    const Variable result = ThreadRegister{static_cast<ThreadId>(thread), each.result};
    add(std::ranges::find(seen_, each.reference) - seen_.begin(), reference.physical,
        location.initial, location.word.value_or(~0U),
        each.reads() && std::ranges::count(observed_, result) > 0);
    if (location.type != ValueType::u32 || location.host_visible)
      add(location.type, location.host_visible);
  }

  const Test& test_;
  std::vector<Variable> observed_;
  std::vector<ReferenceId> seen_;
  std::uint64_t hash_ = 0;
};

}  // namespace

std::string fault_under_model(const Generated& generated) {
  const std::vector<Variable> observed = observed_variables(generated.test);
  const Analysis analysis = analyse(generated.test, observed);
  if (analysis.race) return "races: " + analysis.race->first + " and " + analysis.race->second;
  if (analysis.allowed.empty()) return "never ends";
  if (analysis.condition_holds != generated.is_twin) {
    return generated.is_twin ? "forbids its weak outcome" : "allows its outcome";
  }
  return "";
}

std::string fault_under_environment(const Test& test) {
  for (const Thread& thread : test.threads) {
    for (const Instruction& instruction : thread.instructions) {
      if (test.stage != ShaderStage::compute && instruction.scope == Scope::workgroup) {
        return "workgroup scope in a stage without workgroups";
      }
      std::string fault =
          test.memory_model == MemoryModel::opencl ? "" : fault_in_semantics(instruction);
      if (!fault.empty()) return fault;
    }
    for (const Thread& other : test.threads) {
      if (std::string fault = fault_between(test, thread, other); !fault.empty()) return fault;
    }
  }
  return "";
}

std::uint64_t program_hash(const Test& test) {
  ProgramHasher hasher(test);
  std::vector<std::size_t> order(test.threads.size());
  std::iota(order.begin(), order.end(), 0);
  std::uint64_t lowest = hasher.hash_in_order(order);
  while (std::ranges::next_permutation(order).found) {
    lowest = std::min(lowest, hasher.hash_in_order(order));
  }
  return lowest;
}

}  // namespace litmus::generators
