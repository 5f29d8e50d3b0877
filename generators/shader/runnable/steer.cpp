// Invocations that run no thread must reach every control barrier too, and have no registers to
// branch on. So where a workgroup's next barrier depends on memory, one thread announces it in a
// word of workgroup memory, and the whole workgroup branches on that word. The threads keep their
// own jumps between one barrier and the next.
//
// The word needs a barrier that orders workgroup memory. The test's own last one serves if the
// choice is settled by then. Otherwise one is added right before the test's next.
#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/runnable/regions.h"
#include "generators/shader/runnable/steps.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

using Threads = std::vector<Thread*>;

std::vector<BarrierId> barrier_ids(const Thread& thread) {
  std::vector<BarrierId> ids;
  for (const Instruction& each : thread.instructions) {
    if (each.opcode == Opcode::control_barrier) ids.push_back(each.barrier);
  }
  return ids;
}

// Past all that the test names, even only in its condition.
RegisterId unused_register(const Test& test) {
  std::size_t last = 0;
  const auto note = [&](RegisterId id) { last = std::max(last, index(id)); };
  for (const Thread& thread : test.threads) {
    for (const auto& [id, value] : thread.initial_registers) note(id);
    for (const Instruction& each : thread.instructions) {
      note(each.result);
      for (const Operand& operand : {each.value, each.second}) {
        if (const auto* id = std::get_if<RegisterId>(&operand)) note(*id);
      }
    }
  }
  for (const Variable& variable : observed_variables(test)) {
    if (const auto* named = std::get_if<ThreadRegister>(&variable)) note(named->id);
  }
  return static_cast<RegisterId>(last + 1);
}

SkipReason check_barriers_match(const Threads& threads) {
  const Thread& first = *threads.front();
  const bool is_one_subgroup = std::ranges::all_of(
      threads, [&](const Thread* each) { return each->placement == first.placement; });
  for (const Thread* thread : threads) {
    const std::vector<BarrierId> ids = barrier_ids(*thread);
    if (std::set(ids.begin(), ids.end()).size() != ids.size())
      return fmt::format("P{} has one control barrier in two places", thread->number);
    if (!std::ranges::is_permutation(ids, barrier_ids(first))) {
      return fmt::format("P{} and P{} do not have the same control barriers", first.number,
                         thread->number);
    }
    for (const Instruction& each : thread->instructions) {
      if (each.opcode == Opcode::control_barrier && each.execution_scope == Scope::subgroup &&
          !is_one_subgroup) {
        return "a subgroup barrier does not keep the workgroup's subgroups together";
      }
    }
  }
  return std::nullopt;
}

class Steerer {
 public:
  Steerer(Test& test, const Threads& threads)
      : test_(test), threads_(threads), out_(threads.size()) {
    const std::vector<BarrierId> barriers = barrier_ids(*threads.front());
    end_ = barriers.size() + 1;
    unused_label_ = end_ + 1;
    for (const Thread* thread : threads) regions_.emplace_back(*thread, barriers);
    find_unused_ids();
    find_successors(Regions::start);
  }

  void rewrite() && {
    for (auto stop = successors_.begin(); stop != successors_.end(); ++stop) {
      const auto next = std::next(stop);
      write_stop(stop->first, stop->second, next == successors_.end() ? end_ : next->first);
    }
    write_all(label_of(end_));
    for (std::size_t i = 0; i < threads_.size(); ++i) {
      std::erase_if(out_[i], [&](const Instruction& each) {
        return each.opcode == Opcode::label && index(each.label) <= end_ &&
               !targets_.contains(index(each.label));
      });
      threads_[i]->instructions = std::move(out_[i]);
    }
  }

 private:
  void find_unused_ids() {
    for (const Thread& thread : test_.threads) {
      for (const BarrierId id : barrier_ids(thread)) {
        unused_barrier_ = std::max<std::uint32_t>(unused_barrier_, index(id) + 1);
      }
    }
    chosen_ = unused_register(test_);
    announced_ = static_cast<RegisterId>(index(chosen_) + 1);
  }

  // No execution hangs, so the next stop is one that every thread can reach.
  void find_successors(Stop stop) {
    if (stop == end_ || successors_.contains(stop)) return;
    std::set<Stop> common = regions_.front().successors(stop);
    for (const Regions& each : regions_) {
      const std::set<Stop> own = each.successors(stop);
      std::erase_if(common, [&](Stop next) { return !own.contains(next); });
    }
    if (common.empty()) common.insert(end_);
    has_cycle_ |= *common.begin() <= stop;
    successors_[stop] = common;
    for (const Stop next : common) find_successors(next);
  }

  bool orders_workgroup_memory(Stop stop) const {
    return stop != Regions::start && std::ranges::all_of(regions_, [&](const Regions& each) {
             const Instruction& barrier = each.barrier(stop);
             return std::min(barrier.scope, barrier.execution_scope) >= Scope::workgroup &&
                    barrier.semantics.acquires() && barrier.semantics.releases() &&
                    barrier.semantics.classes.contains(StorageClass::workgroup);
           });
  }

  void write_stop(Stop stop, const std::set<Stop>& successors, Stop following) {
    const bool chooses = successors.size() > 1;
    const auto decided = std::ranges::find_if(
        regions_, [&](const Regions& each) { return each.is_decided_at(stop); });
    const bool is_early = chooses && decided != regions_.end() && orders_workgroup_memory(stop);
    const std::size_t announcer = is_early ? decided - regions_.begin() : 0;
    const ReferenceId word = chooses ? add_word() : ReferenceId{};

    write_all(label_of(stop));
    if (is_early) {
      write(announcer, decided->code(stop, Regions::Keep::only_jumps, chosen_, unused_label_));
      out_[announcer].push_back(access(Opcode::store, word));
    }
    for (std::size_t i = 0; i < out_.size() && stop != Regions::start; ++i) {
      out_[i].push_back(regions_[i].barrier(stop));
    }
    if (is_early) write_load(word, successors.contains(stop));
    for (std::size_t i = 0; i < out_.size(); ++i) {
      const bool announces = chooses && !is_early && i == announcer;
      write(i, regions_[i].code(stop, Regions::Keep::everything,
                                announces ? std::optional(chosen_) : std::nullopt, unused_label_));
      if (announces) out_[i].push_back(access(Opcode::store, word));
    }
    if (chooses && !is_early) {
      write_barrier();
      write_load(word, false);
    }
    write_jumps(successors, following);
  }

  // Every load must be over before the word is stored to again.
  void write_load(ReferenceId word, bool store_may_follow) {
    write_all(access(Opcode::load, word));
    const bool all_order = std::ranges::all_of(successors_, [&](const auto& each) {
      return each.first == Regions::start || orders_workgroup_memory(each.first);
    });
    if (store_may_follow || (has_cycle_ && !all_order)) write_barrier();
  }

  void write_jumps(const std::set<Stop>& successors, Stop following) {
    const Stop otherwise = successors.contains(following) ? following : *successors.rbegin();
    for (const Stop next : successors) {
      if (next == otherwise) continue;
      write_all({.opcode = Opcode::branch,
                 .value = announced_,
                 .second = static_cast<Value>(next),
                 .label = label_of(next).label});
      targets_.insert(next);
    }
    if (otherwise == following) return;
    write_all({.opcode = Opcode::jump, .label = label_of(otherwise).label});
    targets_.insert(otherwise);
  }

  void write_barrier() {
    write_all({.opcode = Opcode::control_barrier,
               .scope = Scope::workgroup,
               .semantics = {Order::acquire_release, {StorageClass::workgroup}},
               .barrier = BarrierId{unused_barrier_++}});
  }

  ReferenceId add_word() {
    const auto word = static_cast<ReferenceId>(test_.references.size());
    std::string name = fmt::format("next{}", index(word));
    while (std::ranges::count(test_.references, name, &Reference::name) != 0) name += '_';
    test_.references.push_back({name, static_cast<LocationId>(test_.locations.size())});
    test_.locations.emplace_back();
    return word;
  }

  Instruction access(Opcode opcode, ReferenceId word) const {
    Instruction access{.opcode = opcode,
                       .reference = word,
                       .storage = StorageClass::workgroup,
                       .sharing = Sharing::atomic,
                       .scope = Scope::workgroup};
    if (opcode == Opcode::load) access.result = announced_;
    if (opcode == Opcode::store) access.value = chosen_;
    return access;
  }

  static Instruction label_of(Stop stop) {
    return {.opcode = Opcode::label, .label = static_cast<LabelId>(stop)};
  }

  void write(std::size_t thread, Code code) {
    out_[thread].insert(out_[thread].end(), code.begin(), code.end());
  }
  void write_all(const Instruction& instruction) {
    for (std::vector<Instruction>& code : out_) code.push_back(instruction);
  }

  Test& test_;
  const Threads& threads_;
  std::vector<Regions> regions_;               // by thread
  std::map<Stop, std::set<Stop>> successors_;  // of the stops that can be reached
  Stop end_ = 0;
  bool has_cycle_ = false;

  std::vector<std::vector<Instruction>> out_;
  std::set<Stop> targets_;
  RegisterId chosen_{};
  RegisterId announced_{};
  std::uint32_t unused_label_ = 0;
  std::uint32_t unused_barrier_ = 0;
};

Threads workgroup_of(Test& test, const Thread& thread) {
  Threads threads;
  for (Thread& other : test.threads) {
    if (share_instance(thread.placement, other.placement, Scope::workgroup))
      threads.push_back(&other);
  }
  return threads;
}

// Threads that disagree over the next barrier wait for ever.
SkipReason check_uniform(const Test& test) {
  if (!may_spin_forever(test)) return std::nullopt;
  return fmt::format("only part of the workgroup may reach the barrier: {}",
                     analyse(test, {}).hang.value_or("an execution never ends"));
}

}  // namespace

SkipReason steer_round_control_barriers(Test& test) {
  const auto has_jumps_and_barriers = [](const Thread& each) {
    return std::ranges::any_of(each.instructions, &Instruction::jumps) &&
           !barrier_ids(each).empty();
  };
  if (std::ranges::none_of(test.threads, has_jumps_and_barriers)) return std::nullopt;

  std::vector<Thread> threads = test.threads;
  std::vector<SkipReason> obstacles;
  obstacles.reserve(threads.size());
  for (Thread& thread : threads) obstacles.push_back(unroll_around_control_barriers(thread));

  std::vector<Threads> steered;
  for (std::size_t i = 0; i < threads.size(); ++i) {
    if (!obstacles[i]) continue;
    Threads workgroup = workgroup_of(test, test.threads[i]);
    if (std::ranges::count(steered, workgroup) != 0) continue;
    SkipReason reason = check_barriers_match(workgroup);
    if (!reason && steered.empty()) reason = check_uniform(test);
    if (reason) return fmt::format("{}, and {}", *obstacles[i], *reason);
    steered.push_back(std::move(workgroup));
  }
  std::vector<Threads> settled = steered;
  for (const Thread& thread : test.threads) {
    const Threads workgroup = workgroup_of(test, thread);
    if (std::ranges::count(settled, workgroup) != 0) continue;
    settled.push_back(workgroup);
    // A filter's guards need straight code.
    if (!test.filter && keep_counted_jumps(workgroup, unused_register(test))) continue;
    for (Thread* each : workgroup) *each = std::move(threads[each - test.threads.data()]);
  }
  for (const Threads& workgroup : steered) {
    if (!keep_counted_jumps(workgroup, unused_register(test))) Steerer(test, workgroup).rewrite();
  }
  return std::nullopt;
}

}  // namespace litmus::generators
