#include "litmus/shrink.h"

#include <algorithm>
#include <optional>
#include <set>

#include "litmus/format/words.h"
#include "litmus/validate.h"
#include "litmus/variables.h"

namespace litmus {
namespace {

using Renaming = std::function<std::optional<Variable>(const Variable&)>;

// Nothing if every comparison in it has lost a variable.
std::optional<Predicate> renamed(Predicate predicate, const Renaming& rename) {
  if (predicate.kind == Predicate::Kind::compare) {
    for (Predicate::Term* term : {&predicate.left, &predicate.right}) {
      if (!std::holds_alternative<Variable>(*term)) continue;
      const std::optional<Variable> variable = rename(std::get<Variable>(*term));
      if (!variable) return std::nullopt;
      *term = *variable;
    }
    return predicate;
  }
  std::vector<Predicate> kept;
  for (Predicate& operand : predicate.operands) {
    if (auto survivor = renamed(std::move(operand), rename)) kept.push_back(std::move(*survivor));
  }
  if (kept.empty()) return std::nullopt;
  if (kept.size() == 1 && predicate.kind != Predicate::Kind::negation) return kept.front();
  predicate.operands = std::move(kept);
  return predicate;
}

void rename_variables(Test& test, const Renaming& rename) {
  std::vector<Variable> listed;
  for (const Variable& variable : test.listed) {
    if (const std::optional<Variable> survivor = rename(variable)) listed.push_back(*survivor);
  }
  test.listed = std::move(listed);
  if (test.filter) test.filter = renamed(std::move(*test.filter), rename);
  if (!test.condition) return;
  if (auto predicate = renamed(std::move(test.condition->predicate), rename)) {
    test.condition->predicate = std::move(*predicate);
  } else {
    test.condition.reset();
  }
}

// The id that follows from erasing `erased` from the list that both index.
template <typename Id>
Id after_erasing(Id id, Id erased) {
  return id > erased ? static_cast<Id>(index(id) - 1) : id;
}

void erase_thread(Test& test, ThreadId thread) {
  test.threads.erase(test.threads.begin() + index(thread));
  auto& pairs = test.system_synchronizes_with;
  std::erase_if(pairs,
                [&](const auto& pair) { return pair.first == thread || pair.second == thread; });
  for (auto& [first, second] : pairs) {
    first = after_erasing(first, thread);
    second = after_erasing(second, thread);
  }
  rename_variables(test, [&](const Variable& variable) -> std::optional<Variable> {
    const auto* held = std::get_if<ThreadRegister>(&variable);
    if (held == nullptr) return variable;
    if (held->thread == thread) return std::nullopt;
    return ThreadRegister{after_erasing(held->thread, thread), held->id};
  });
}

void erase_instructions(Test& test, const std::function<bool(const Instruction&)>& is_doomed) {
  for (Thread& thread : test.threads) std::erase_if(thread.instructions, is_doomed);
}

void change_instructions(Test& test, const std::function<void(Instruction&)>& change) {
  for (Thread& thread : test.threads) {
    std::for_each(thread.instructions.begin(), thread.instructions.end(), change);
  }
}

void erase_reference(Test& test, ReferenceId reference) {
  test.references.erase(test.references.begin() + index(reference));
  erase_instructions(test, [&](const Instruction& each) {
    return each.accesses_memory() && each.reference == reference;
  });
  change_instructions(
      test, [&](Instruction& each) { each.reference = after_erasing(each.reference, reference); });
  rename_variables(test, [&](const Variable& variable) -> std::optional<Variable> {
    const auto* named = std::get_if<ReferenceId>(&variable);
    if (named == nullptr) return variable;
    if (*named == reference) return std::nullopt;
    return after_erasing(*named, reference);
  });
}

// Clears up after a cut. Nothing if the cut has left the test ill formed.
std::optional<Test> tidied(Test test) {
  for (Thread& thread : test.threads) {
    std::set<LabelId> targets;
    for (const Instruction& each : thread.instructions) {
      if (each.jumps()) targets.insert(each.label);
    }
    std::erase_if(thread.instructions, [&](const Instruction& each) {
      return each.opcode == Opcode::label && !targets.contains(each.label);
    });
  }
  rename_variables(test, [&](const Variable& variable) -> std::optional<Variable> {
    const auto* held = std::get_if<ThreadRegister>(&variable);
    if (held == nullptr || has_register(test.threads[index(held->thread)], held->id))
      return variable;
    return std::nullopt;
  });
  std::erase_if(test.register_names, [&](const auto& named) {
    return std::ranges::none_of(
        test.threads, [&](const Thread& thread) { return has_register(thread, named.first); });
  });
  renumber_locations(test);
  if (!validate(test).empty()) return std::nullopt;
  return test;
}

class Shrinker {
 public:
  Shrinker(Test test, const std::function<bool(const Test&)>& is_interesting)
      : test_(std::move(test)), is_interesting_(is_interesting) {
    test_.expectations.clear();
    test_ = tidied(test_).value_or(test_);
  }

  Test run() {
    do {
      progressed_ = false;
      cut_threads_and_locations();
      cut_instructions();
      cut_forms();
      cut_semantics();
    } while (progressed_);
    return test_;
  }

 private:
  void attempt(const std::function<void(Test&)>& cut) {
    Test changed = test_;
    cut(changed);
    if (changed == test_) return;
    std::optional<Test> smaller = tidied(std::move(changed));
    if (!smaller || *smaller == test_ || !is_interesting_(*smaller)) return;
    test_ = std::move(*smaller);
    progressed_ = true;
  }

  // From the last, so that a cut does not move those still to be tried.
  void attempt_on_each_instruction(const std::function<void(Test&, Thread&, std::size_t)>& cut) {
    for (std::size_t thread = 0; thread < test_.threads.size(); ++thread) {
      for (std::size_t i = test_.threads[thread].instructions.size(); i-- > 0;) {
        if (i >= test_.threads[thread].instructions.size()) continue;
        attempt([&](Test& test) { cut(test, test.threads[thread], i); });
      }
    }
  }

  void cut_threads_and_locations() {
    for (std::size_t i = test_.threads.size(); i-- > 0;) {
      attempt([&](Test& test) { erase_thread(test, static_cast<ThreadId>(i)); });
    }
    for (std::size_t i = test_.references.size(); i-- > 0;) {
      attempt([&](Test& test) { erase_reference(test, static_cast<ReferenceId>(i)); });
    }
  }

  void cut_instructions() {
    attempt([](Test& test) {
      erase_instructions(test,
                         [](const Instruction& each) { return each.opcode >= Opcode::call_begin; });
    });
    attempt_on_each_instruction([](Test& test, Thread& thread, std::size_t i) {
      const Instruction doomed = thread.instructions[i];
      if (doomed.opcode != Opcode::control_barrier) {
        thread.instructions.erase(thread.instructions.begin() + i);
        return;
      }
      erase_instructions(test, [&](const Instruction& each) {
        return each.opcode == Opcode::control_barrier && each.barrier == doomed.barrier;
      });
    });
  }

  void cut_forms() {
    for (const auto& spelling : format::spelling_words) {
      attempt([&](Test& test) { test.spelling.*spelling.second = false; });
    }
    attempt([](Test& test) { test.system_synchronizes_with.clear(); });
    attempt([](Test& test) { test.filter.reset(); });
    attempt([](Test& test) {
      if (test.has_devices) as_one_device(test);
    });
    attempt([](Test& test) {
      if (test.has_devices) return;
      test.stage = ShaderStage::compute;
      test.memory_model = MemoryModel::vulkan;
    });
    for (std::size_t i = 0; i < test_.threads.size(); ++i) {
      attempt([&](Test& test) { test.threads[i].starts_as_helper = false; });
      attempt([&](Test& test) { test.threads[i].initial_registers.clear(); });
    }
    for (std::size_t i = 0; i < test_.references.size(); ++i) {
      attempt([&](Test& test) { test.references[i].physical = false; });
    }
    for (std::size_t i = 0; i < test_.locations.size(); ++i) {
      attempt([&](Test& test) { test.locations[i].word.reset(); });
      attempt([&](Test& test) { test.locations[i].type = ValueType::u32; });
      attempt([&](Test& test) { test.locations[i].host_visible = false; });
      attempt([&](Test& test) { test.locations[i].initial = 0; });
    }
  }

  // Every copy of an instruction changes together, as the arrivals at a control barrier must.
  void simplify_each(const std::function<void(Instruction&)>& simplify) {
    attempt_on_each_instruction([&](Test& test, Thread& thread, std::size_t i) {
      const Instruction original = thread.instructions[i];
      change_instructions(test, [&](Instruction& each) {
        if (each == original) simplify(each);
      });
    });
  }

  void cut_semantics() {
    simplify_each([](Instruction& each) {
      each.semantics = {};
      each.failure_order.reset();
    });
    simplify_each([](Instruction& each) { each.semantics.make_available = false; });
    simplify_each([](Instruction& each) { each.semantics.make_visible = false; });
    for (unsigned storage = 0; storage < storage_class_count; ++storage) {
      simplify_each([&](Instruction& each) {
        StorageClasses& classes = each.semantics.classes;
        classes = StorageClasses::from_bits(classes.bits() & ~(1U << storage));
      });
    }
    simplify_each([](Instruction& each) {
      if (each.opcode != Opcode::read_modify_write) return;
      each.op = Operator::exchange;
      each.second = Value{0};
      each.failure_order.reset();
    });
  }

  Test test_;
  const std::function<bool(const Test&)>& is_interesting_;
  bool progressed_ = false;
};

}  // namespace

Test shrink(Test test, const std::function<bool(const Test&)>& is_interesting) {
  return Shrinker(std::move(test), is_interesting).run();
}

}  // namespace litmus
