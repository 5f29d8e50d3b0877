#include "litmus/program/program.h"

#include <algorithm>

#include "litmus/control_flow.h"

namespace litmus::model {
namespace {

// Under OpenCL every access is non-private, an atomic orders its own class, every release makes
// available and every acquire makes visible.
void apply_opencl_defaults(Operation& operation) {
  Semantics& semantics = operation.semantics;
  if (operation.accesses_memory()) {
    operation.sharing = std::max(operation.sharing, Sharing::non_private);
    if (semantics.order != Order::relaxed) {
      semantics.classes = semantics.classes | StorageClasses{operation.storage};
    }
  }
  semantics.make_available = semantics.releases();
  semantics.make_visible = semantics.acquires();
}

class AgentBuilder {
 public:
  AgentBuilder(const Test& test, const Thread& thread) : test_(test), thread_(thread) {
    agent_.placement = thread.placement;
    agent_.steps.reserve(thread.instructions.size() + 1);
    for (const auto& [id, value] : thread.initial_registers) {
      const RegisterId own = slot(id);
      agent_.registers[index(own)] = value;
    }
    if (thread.starts_as_helper ||
        std::ranges::count(thread.instructions, Opcode::demote, &Instruction::opcode) != 0) {
      is_helper_ = add_register(std::nullopt);
      agent_.registers.back() = thread.starts_as_helper ? 1 : 0;
    }
  }

  RegisterId slot(RegisterId id) {
    const auto found = std::find(names_.begin(), names_.end(), id);
    return found == names_.end() ? add_register(id)
                                 : static_cast<RegisterId>(found - names_.begin());
  }

  Agent build() {
    std::vector<StepId> first_steps;
    for (std::uint32_t i = 0; i < thread_.instructions.size(); ++i) {
      first_steps.push_back(agent_.next_step());
      add(thread_.instructions[i], i);
    }
    first_steps.push_back(agent_.next_step());
    agent_.steps.push_back({.kind = Step::Kind::end});
    const ControlFlow flow(thread_.instructions);
    for (std::size_t i = 0; i < thread_.instructions.size(); ++i) {
      if (flow.target(i) != i) agent_.steps[first_steps[i]].target = first_steps[flow.target(i)];
    }
    return std::move(agent_);
  }

 private:
  RegisterId add_register(std::optional<RegisterId> name) {
    names_.push_back(name);
    agent_.registers.push_back(0);
    return static_cast<RegisterId>(names_.size() - 1);
  }

  Operand operand(const Operand& source) {
    const auto* id = std::get_if<RegisterId>(&source);
    return id != nullptr ? Operand{slot(*id)} : source;
  }

  Operation operation_of(const Instruction& instruction, std::uint32_t origin) const {
    Operation operation{.opcode = instruction.opcode,
                        .storage = instruction.storage,
                        .sharing = instruction.sharing,
                        .scope = instruction.scope,
                        .domain = instruction.scope,
                        .execution_scope = instruction.execution_scope,
                        .semantics = instruction.semantics,
                        .reference = instruction.reference,
                        .barrier = instruction.barrier,
                        .origin = origin};
    if (instruction.accesses_memory()) operation.location = test_.location_of(instruction);
    if (test_.memory_model == MemoryModel::opencl) apply_opencl_defaults(operation);
    return operation;
  }

  void add(const Instruction& instruction, std::uint32_t origin) {
    Step step{.function = Function::of(instruction.op),
              .operands = {operand(instruction.value), operand(instruction.second)}};
    switch (instruction.opcode) {
      case Opcode::call_begin:
      case Opcode::call_end: return;
      case Opcode::compute: step.kind = Step::Kind::compute; break;
      case Opcode::demote:
        agent_.steps.push_back(
            {.kind = Step::Kind::compute, .operands = {Value{1}}, .result = *is_helper_});
        return;
      case Opcode::label: step.kind = Step::Kind::label; break;
      case Opcode::jump:
      case Opcode::branch:
        step.kind = instruction.opcode == Opcode::jump ? Step::Kind::jump : Step::Kind::branch;
        step.function = Function::of(instruction.comparison);
        step.is_free_choice = instruction.is_free_choice;
        break;
      default:
        step.operation = operation_of(instruction, origin);
        if (instruction.opcode == Opcode::read_modify_write &&
            instruction.op == Operator::compare_exchange) {
          step.kind = Step::Kind::compare_exchange;
          step.unequal = step.operation.semantics;
          step.unequal.order = instruction.failure_order.value_or(step.unequal.order);
          step.unequal = step.unequal.acquire_half();
        }
    }
    if (step.has_result()) step.result = slot(instruction.result);
    if (is_helper_ && instruction.writes()) {
      agent_.add_unless_helper(*is_helper_, step);
    } else {
      agent_.steps.push_back(step);
    }
  }

  const Test& test_;
  const Thread& thread_;
  Agent agent_;
  std::vector<std::optional<RegisterId>> names_;
  std::optional<RegisterId> is_helper_;
};

void add_constants(const Predicate& predicate, std::vector<Value>& values) {
  for (const Predicate::Term* term : {&predicate.left, &predicate.right}) {
    const auto* constant = std::get_if<Value>(term);
    if (constant == nullptr || predicate.kind != Predicate::Kind::compare) continue;
    values.push_back(*constant);
    if (predicate.comparison == Comparison::equal) continue;
    values.push_back(apply(Operator::add, *constant, 1));
    values.push_back(apply(Operator::sub, *constant, 1));
  }
  for (const Predicate& operand : predicate.operands) add_constants(operand, values);
}

std::vector<Value> constants_of(const Test& test) {
  std::vector<Value> values = {0, 1};
  if (test.filter) add_constants(*test.filter, values);
  if (test.condition) add_constants(test.condition->predicate, values);
  for (const Location& location : test.locations) values.push_back(location.initial);
  for (const Thread& thread : test.threads) {
    for (const Instruction& instruction : thread.instructions) {
      for (const Operand* operand : {&instruction.value, &instruction.second}) {
        const auto* constant = std::get_if<Value>(operand);
        if (constant != nullptr && *constant != 0) values.push_back(*constant);
      }
    }
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

void Agent::add_unless_helper(RegisterId is_helper, const Step& write) {
  const StepId skipped = next_step() + 3;
  steps.push_back({.kind = Step::Kind::branch, .operands = {is_helper}, .target = skipped});
  steps.push_back(write);
  steps.push_back({.kind = Step::Kind::jump, .target = write.has_result() ? skipped + 1 : skipped});
  if (write.has_result()) steps.push_back({.kind = Step::Kind::compute, .result = write.result});
}

Program to_program(const Test& test, std::span<const Variable> variables, bool chains) {
  Program program{.system_synchronizes_with = test.system_synchronizes_with,
                  .thin_air_values = constants_of(test)};
  const bool is_opencl = test.memory_model == MemoryModel::opencl;
  // OpenCL's happens-before is transitive across scopes, and has no switch.
  program.rules = {test.memory_model, chains || is_opencl, is_opencl, test.has_devices};
  for (const Location& location : test.locations) program.memory.push_back(location.initial);

  std::vector<AgentBuilder> builders;
  builders.reserve(test.threads.size());
  for (const Thread& thread : test.threads) builders.emplace_back(test, thread);
  for (const Variable& variable : variables) {
    if (const auto* held = std::get_if<ThreadRegister>(&variable)) {
      const RegisterId slot = builders[index(held->thread)].slot(held->id);
      program.probes.emplace_back(ThreadRegister{held->thread, slot});
    } else {
      program.probes.emplace_back(test.references[index(std::get<ReferenceId>(variable))].location);
    }
  }
  program.agents.reserve(builders.size());
  for (AgentBuilder& builder : builders) program.agents.push_back(builder.build());
  return program;
}

}  // namespace litmus::model
