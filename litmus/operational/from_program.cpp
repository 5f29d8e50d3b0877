#include "litmus/operational/from_program.h"

#include <algorithm>

namespace litmus::operational {
namespace {

using Source = model::Step;

constexpr ObjectId memory_object{0};
constexpr ObjectId results_object{1};
constexpr std::size_t results_window = 0;
constexpr std::uint8_t word_bytes = sizeof(Value);

std::set<BarrierId> barriers_of(const model::Agent& agent) {
  std::set<BarrierId> ids;
  for (const Source& step : agent.steps) {
    if (step.has_operation() && step.operation.opcode == Opcode::control_barrier)
      ids.insert(step.operation.barrier);
  }
  return ids;
}

bool fits(const model::Operation& operation) {
  if (operation.opcode == Opcode::control_barrier && operation.execution_scope != Scope::workgroup)
    return false;
  return (operation.accesses_memory() || operation.is_barrier()) &&
         operation.semantics.order != Order::sequential;
}

bool commutes(const model::Function& function) {
  const Operator op{function.code};
  return function == model::Function::of(op) && op != Operator::div && op < Operator::exchange;
}

Scalar word_address(std::uint32_t, const Scalar& base, const Scalar& word, const Scalar&) {
  return {base.bits + word.bits * word_bytes};
}

class Converter {
 public:
  explicit Converter(const model::Program& program) : program_(program) {}

  std::optional<ProgramWorkload> run() {
    if (program_.rules.model != MemoryModel::vulkan || !program_.system_synchronizes_with.empty() ||
        program_.agents.empty() || !survey() || !place_threads()) {
      return std::nullopt;
    }
    Workload& workload = result_.workload;
    workload.chains = program_.rules.chains;
    workload.objects.resize(2);
    std::vector<std::uint8_t>& bytes = workload.objects[index(memory_object)].bytes;
    for (const Value value : program_.memory) {
      for (unsigned i = 0; i < word_bytes; ++i)
        bytes.push_back(static_cast<std::uint32_t>(value) >> 8 * i);
    }
    workload.objects[index(results_object)].bytes.resize(word_bytes * program_.probes.size());
    for (const model::Probe& probe : program_.probes) {
      const auto* location = std::get_if<LocationId>(&probe);
      const std::size_t word = location != nullptr ? index(*location) : result_.probes.size();
      result_.probes.push_back({0,
                                location != nullptr ? memory_object : results_object,
                                {word * word_bytes, word_bytes}});
    }
    for (std::size_t invocation = 0; invocation < dispatch_.entries.size(); ++invocation) {
      StepId& entry = dispatch_.entries[invocation];
      if (entry != Dispatch::absent) entry = entry_of(result_.threads[invocation]);
    }
    workload.dispatches.push_back(std::move(dispatch_));
    return std::move(result_);
  }

 private:
  // A location must keep to one storage class. References matter only if one has two.
  bool survey() {
    std::vector<const model::Operation*> first(program_.memory.size());
    for (const model::Agent& agent : program_.agents) {
      for (const Source& step : agent.steps) {
        if (step.has_operation() && !fits(step.operation)) return false;
        for (std::size_t word = 0; step.accesses_memory() && word < step.extent; ++word) {
          const model::Operation*& other = first.at(index(step.operation.location) + word);
          if (other == nullptr) other = &step.operation;
          if (other->storage != step.operation.storage) return false;
          has_aliases_ |= other->reference != step.operation.reference;
        }
      }
    }
    return true;
  }

  bool place_threads() {
    std::map<std::uint32_t, std::map<std::uint32_t, std::vector<ThreadId>>> workgroups;
    std::map<std::uint32_t, std::set<BarrierId>> barriers;
    std::size_t subgroups = 0;
    std::size_t lanes = 0;
    for (std::size_t thread = 0; const model::Agent& agent : program_.agents) {
      const auto [subgroup, workgroup, queue_family] = agent.placement;
      const std::set<BarrierId> own = barriers_of(agent);
      if (queue_family != program_.agents.front().placement.queue_family ||
          barriers.try_emplace(workgroup, own).first->second != own) {
        return false;
      }
      workgroups[workgroup][subgroup].push_back(static_cast<ThreadId>(thread++));
      subgroups = std::max(subgroups, workgroups[workgroup].size());
      lanes = std::max(lanes, workgroups[workgroup][subgroup].size());
    }
    dispatch_.workgroups = workgroups.size();
    dispatch_.workgroup_size = subgroups * lanes;
    dispatch_.subgroup_size = lanes;
    dispatch_.entries.assign(workgroups.size() * subgroups * lanes, Dispatch::absent);
    result_.threads.resize(dispatch_.entries.size());
    for (std::size_t group = 0; const auto& workgroup : workgroups) {
      for (std::size_t subgroup = group++ * subgroups; const auto& members : workgroup.second) {
        for (std::size_t invocation = subgroup++ * lanes; const ThreadId thread : members.second) {
          dispatch_.entries[invocation] = 0;
          result_.threads[invocation++] = thread;
        }
      }
    }
    return true;
  }

  Register add_register(std::uint64_t bits) {
    dispatch_.code.registers.push_back({bits});
    return static_cast<Register>(dispatch_.code.registers.size() - 1);
  }

  Register register_for(const Operand& operand) {
    const auto* id = std::get_if<RegisterId>(&operand);
    return id != nullptr ? static_cast<Register>(first_register_ + index(*id))
                         : add_register(static_cast<std::uint32_t>(std::get<Value>(operand)));
  }

  Register add_with_result(Step step) {
    step.result = add_register(0);
    dispatch_.code.steps.push_back(step);
    return step.result;
  }

  Register address_for(const Source& source, Register word) {
    const ReferenceId reference = has_aliases_ ? source.operation.reference : ReferenceId{};
    const auto [window, is_new] = windows_.try_emplace(reference, dispatch_.windows.size());
    if (is_new) dispatch_.windows.push_back({memory_object});
    const Register base =
        add_register(address_of(window->second) + word_bytes * index(source.operation.location));
    if (source.has_fixed_address()) return base;
    dispatch_.code.steps.push_back({.kind = Step::Kind::check,
                                    .operands = {word, add_register(source.extent)},
                                    .operation = source.operation});
    return add_with_result({.operands = {base, word}, .function = {word_address}});
  }

  void add(const Source& source, ThreadId thread) {
    std::vector<Step>& steps = dispatch_.code.steps;
    const std::array operands{register_for(source.operands[0]), register_for(source.operands[1]),
                              register_for(source.operands[2])};
    Step step{.result = source.has_result() ? register_for(source.result) : zero,
              .operands = operands,
              .target = source.target,
              .function = {nullptr},
              .word_function = source.function,
              .operation = source.operation,
              .unequal = source.unequal};
    switch (source.kind) {
      case Source::Kind::label: return;
      case Source::Kind::compute: return steps.push_back(step);
      case Source::Kind::branch: step.operands = {add_with_result(step)}; [[fallthrough]];
      case Source::Kind::jump:
        step.kind = source.kind == Source::Kind::jump ? Step::Kind::jump : Step::Kind::branch;
        return steps.push_back(step);
      case Source::Kind::end: return add_end(thread);
      case Source::Kind::perform:
      case Source::Kind::compare_exchange: break;
    }
    step.operands = {};
    if (source.accesses_memory())
      step.operands = {address_for(source, operands[2]), operands[0], operands[1]};
    switch (source.operation.opcode) {
      case Opcode::load: step.kind = Step::Kind::load; break;
      case Opcode::store: step.kind = Step::Kind::store; break;
      case Opcode::memory_barrier: step.kind = Step::Kind::fence; break;
      case Opcode::control_barrier: step.kind = Step::Kind::barrier; break;
      default:
        step.kind = source.kind == Source::Kind::perform ? Step::Kind::update
                                                         : Step::Kind::compare_exchange;
        step.commutes = step.kind == Step::Kind::update && commutes(source.function);
    }
    steps.push_back(step);
  }

  void add_end(ThreadId thread) {
    for (std::size_t i = 0; i < program_.probes.size(); ++i) {
      const auto* held = std::get_if<ThreadRegister>(&program_.probes[i]);
      if (held == nullptr || held->thread != thread) continue;
      const Register address = add_register(address_of(results_window) + word_bytes * i);
      dispatch_.code.steps.push_back(
          {.kind = Step::Kind::store, .operands = {address, register_for(held->id)}});
    }
    dispatch_.code.steps.push_back({.kind = Step::Kind::end});
  }

  // Threads that are alike share their code, so that the search can see that they are.
  StepId entry_of(ThreadId thread) {
    const model::Agent& agent = program_.agents[index(thread)];
    const bool is_probed = std::ranges::any_of(program_.probes, [&](const model::Probe& probe) {
      const auto* held = std::get_if<ThreadRegister>(&probe);
      return held != nullptr && held->thread == thread;
    });
    for (const auto& [other, entry] : unprobed_) {
      if (!is_probed && other->steps == agent.steps && other->registers == agent.registers)
        return entry;
    }
    std::vector<Step>& steps = dispatch_.code.steps;
    const StepId entry = steps.size();
    first_register_ = dispatch_.code.registers.size();
    for (const Value value : agent.registers) add_register(static_cast<std::uint32_t>(value));
    std::vector<StepId> starts;
    for (const Source& source : agent.steps) {
      starts.push_back(steps.size());
      add(source, thread);
    }
    for (Step& step : std::span(steps).subspan(entry)) {
      if (step.kind == Step::Kind::jump || step.kind == Step::Kind::branch)
        step.target = starts[step.target];
    }
    if (!is_probed) unprobed_.emplace_back(&agent, entry);
    return entry;
  }

  const model::Program& program_;
  ProgramWorkload result_;
  Dispatch dispatch_{.windows = {{results_object}}};
  bool has_aliases_ = false;
  std::map<ReferenceId, std::size_t> windows_;
  std::vector<std::pair<const model::Agent*, StepId>> unprobed_;
  std::size_t first_register_ = 0;
};

}  // namespace

std::optional<ProgramWorkload> to_workload(const model::Program& program) {
  return Converter(program).run();
}

}  // namespace litmus::operational
