#include "harness/judge/symptoms/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "generators/shader/legend.h"
#include "generators/shader/lowering/thread_map.h"
#include "generators/shader/runnable/usage.h"
#include "harness/judge/symptoms/outline_code.h"
#include "litmus/arithmetic.h"
#include "litmus/control_flow.h"

namespace litmus::symptoms {
namespace {

bool is_operand_of(const Instruction& user, RegisterId id) {
  return user.value == Operand(id) || user.second == Operand(id);
}

std::optional<Effect> effect_asked_for(const Instruction& write) {
  const Value* value = std::get_if<Value>(&write.value);
  const Value* expected = std::get_if<Value>(&write.second);
  if (value == nullptr || expected == nullptr) return std::nullopt;
  return effect_of([&](Value old) {
    if (write.opcode == Opcode::store) return *value;
    const bool fails = write.op == Operator::compare_exchange && old != *expected;
    return fails ? old : apply(write.op, old, *value);
  });
}

class ThreadReader {
 public:
  ThreadReader(const Test& test, std::span<const Variable> observed, std::uint32_t subgroup_size)
      : test_(test), observed_(observed), subgroup_size_(subgroup_size) {}

  Source read(ThreadId id) const {
    const Thread& thread = test_.threads[index(id)];
    Source source{fmt::format("P{}", thread.number), invocation_of(id)};
    add_frame(source, id, Opcode::store);
    const ControlFlow flow(thread.instructions);
    const std::vector<bool> skippable = flow.skippable();
    bool is_helper = thread.starts_as_helper;
    bool has_met_loop = false;
    for (std::size_t at = 0; at < thread.instructions.size(); ++at) {
      const Instruction& each = thread.instructions[at];
      is_helper |= each.opcode == Opcode::demote && !skippable[at];
      Intent intent = intent_of(id, at, flow);
      has_met_loop |= intent.is_in_loop;
      intent.is_guarded = skippable[at] || (has_met_loop && !intent.is_in_loop);
      intent.is_by_helper = is_helper;
      if (each.accesses_memory() || intent.operation.is_barrier())
        source.intents.push_back(std::move(intent));
    }
    add_frame(source, id, Opcode::load);
    return source;
  }

 private:
  Invocation invocation_of(ThreadId id) const {
    const auto [workgroup, subgroup, lane] = threads_.invocations[index(id)];
    if (test_.stage == ShaderStage::fragment) return {subgroup, lane};
    return {workgroup, subgroup * subgroup_size_ + lane};
  }

  Scope reach_of(ThreadId id, LocationId location) const {
    const Invocation own = invocation_of(id);
    Scope reach = Scope::subgroup;
    for (const ThreadId each : usages_[index(location)].threads) {
      const Invocation other = invocation_of(each);
      if (other.workgroup != own.workgroup) return Scope::queue_family;
      if (other.local / subgroup_size_ != own.local / subgroup_size_) reach = Scope::workgroup;
    }
    return reach;
  }

  std::optional<Word> word_of(LocationId location) const {
    const std::string& name =
        std::ranges::find(test_.references, location, &Reference::location)->name;
    const auto named = std::ranges::find(legend_, name, &generators::NamedWord::name);
    if (named == legend_.end()) return std::nullopt;
    return Word{named->memory ? static_cast<std::uint32_t>(*named->memory) : Word::in_workgroup,
                named->word};
  }

  Intent intent_of(ThreadId id, std::size_t at, const ControlFlow& flow) const {
    const Code code = test_.threads[index(id)].instructions;
    const Instruction& given = code[at];
    Intent intent{{{given.opcode, given.storage, given.sharing, given.scope, given.scope,
                    given.execution_scope, given.semantics}}};
    intent.index = at;
    if (test_.memory_model == MemoryModel::opencl) {
      intent.operation.semantics.make_available = given.semantics.releases();
      intent.operation.semantics.make_visible = given.semantics.acquires();
    }
    for (std::size_t end = at; end < code.size(); ++end) {
      intent.is_before_demote |= code[end].opcode == Opcode::demote;
      if (!code[end].jumps() || flow.target(end) > at) continue;
      intent.is_in_loop = true;
      const Code body = code.subspan(flow.target(end), end + 1 - flow.target(end));
      intent.is_awaited |=
          given.reads() && std::ranges::any_of(body, [&](const Instruction& each) {
            return each.opcode == Opcode::branch && is_operand_of(each, given.result);
          });
    }
    if (!given.accesses_memory()) return intent;
    const LocationId location = test_.location_of(given);
    intent.location = test_.references[index(given.reference)].name;
    intent.word = word_of(location);
    intent.reach = reach_of(id, location);
    intent.is_constant = !usages_[index(location)].is_written;
    if (given.writes() && test_.locations[index(location)].type == ValueType::u32)
      intent.effect = effect_asked_for(given);
    intent.is_used =
        std::ranges::count(observed_, Variable(ThreadRegister{id, given.result})) != 0 ||
        std::ranges::any_of(code, [&](auto& each) { return is_operand_of(each, given.result); });
    return intent;
  }

  bool is_observed(LocationId location) const {
    return std::ranges::any_of(observed_, [&](const Variable& each) {
      const auto* reference = std::get_if<ReferenceId>(&each);
      return reference != nullptr && test_.references[index(*reference)].location == location;
    });
  }

  // The first thread of a location in workgroup memory stores its initial value and loads its final
  // one. If others use it too, a barrier sets that apart from the test.
  void add_frame(Source& source, ThreadId id, Opcode opcode) const {
    std::vector<Intent> frame;
    bool is_shared = false;
    for (std::size_t i = 0; i < test_.locations.size(); ++i) {
      const auto location = static_cast<LocationId>(i);
      const generators::Usage& usage = usages_[index(location)];
      if (usage.storage != StorageClass::workgroup ||
          (opcode == Opcode::load && !is_observed(location)) ||
          invocation_of(usage.threads.front()).workgroup != source.invocation.workgroup) {
        continue;
      }
      is_shared |= usage.threads.size() > 1;
      if (usage.threads.front() != id) continue;
      Intent& access = frame.emplace_back(Intent{{{opcode, usage.storage}, word_of(location)}});
      if (opcode == Opcode::store && test_.locations[i].type == ValueType::u32)
        access.effect = effect_of([&](Value) { return test_.locations[i].initial; });
    }
    if (is_shared) {
      frame.insert(opcode == Opcode::store ? frame.end() : frame.begin(),
                   Intent{{{Opcode::control_barrier}}});
    }
    source.intents.insert(source.intents.end(), frame.begin(), frame.end());
  }

  const Test& test_;
  std::span<const Variable> observed_;
  std::uint32_t subgroup_size_;
  generators::ThreadMap threads_{test_};
  std::vector<generators::Usage> usages_ = generators::location_usage(test_);
  std::vector<generators::NamedWord> legend_ = generators::legend_of(test_, observed_).value();
};

Source source_of(const script::Lowered& shader, Invocation invocation) {
  const operational::Dispatch& dispatch = shader.workload.dispatches.front();
  const Scope widest = dispatch.workgroups > 1                            ? Scope::queue_family
                       : dispatch.workgroup_size > dispatch.subgroup_size ? Scope::workgroup
                                                                          : Scope::subgroup;
  Source source{fmt::format("invocation {}",
                            invocation.workgroup * dispatch.workgroup_size + invocation.local),
                invocation};
  for (const auto& [action, address] : follow(shader.workload, invocation).actions) {
    Intent& intent = source.intents.emplace_back(Intent{action});
    const bool is_local = action.operation.storage == StorageClass::workgroup;
    intent.reach = is_local ? std::min(widest, Scope::workgroup) : widest;
    intent.is_guarded = true;
    if (action.word) intent.location = shader.names.front()->variable_at(address);
  }
  return source;
}

}  // namespace

std::vector<Source> sources_of(const Test& runnable, std::span<const Variable> observed,
                               std::uint32_t subgroup_size) {
  const ThreadReader reader(runnable, observed, subgroup_size);
  std::vector<Source> sources;
  sources.reserve(runnable.threads.size());
  for (std::size_t i = 0; i < runnable.threads.size(); ++i)
    sources.push_back(reader.read(static_cast<ThreadId>(i)));
  return sources;
}

std::vector<Source> sources_of(const script::Lowered& shader) {
  const operational::Dispatch& dispatch = shader.workload.dispatches.front();
  std::vector<Source> sources;
  for (const std::uint32_t workgroup : std::set{0U, dispatch.workgroups - 1}) {
    for (const std::uint32_t local : std::set{0U, dispatch.workgroup_size - 1})
      sources.push_back(source_of(shader, {workgroup, local}));
  }
  return sources;
}

std::set<Word> words_of(std::span<const Source> sources) {
  std::set<Word> words;
  for (const Source& source : sources) {
    for (const Intent& each : source.intents) {
      if (each.word && each.word->memory != Word::in_workgroup) words.insert(*each.word);
    }
  }
  return words;
}

}  // namespace litmus::symptoms
