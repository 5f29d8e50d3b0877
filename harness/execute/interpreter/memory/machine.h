// The whole GPU as a transition system: SIMD-groups move through their events, and the accesses
// that they have issued are performed at any later time.
#pragma once

#include <optional>
#include <string>

#include "harness/execute/interpreter/memory/forgetting.h"
#include "harness/execute/interpreter/memory/memory_system.h"

namespace litmus::interpreter {

// What a group can do next.
enum class Move : std::uint8_t {
  none,
  unseen,  // nothing that another group does can tell when it happened
  fence,
  shared_threadgroup_access,
  execution_barrier,  // offered to the first group of the threadgroup, once all have arrived
  repeat,             // go round a loop that may never end
};

struct Readiness {
  Move move = Move::none;
  std::optional<std::size_t> awaited;  // the first access in flight that the group is held up by
};

// One line of a trace, not yet in words.
struct TraceEntry {
  enum class Timing : std::uint8_t {
    in_order,
    ahead_of_its_fence,  // the group ran past a fence while nobody could tell
    after_everything,    // a fence that nothing followed
  };

  unsigned group = 0;
  EventId event = EventId::none;
  Timing timing = Timing::in_order;
  Effect effect;
  bool has_unwaited = false;  // the group has accesses in flight that it has not waited for
};

class Machine {
 public:
  // The preamble has run.
  Machine(Environment& environment, Reductions reductions);

  // Fixes which words are shared, and so makes every earlier state meaningless.
  State start();

  Readiness readiness(const State& state, unsigned group) const;

  // Makes the move that `readiness` offers.
  void move(State& state, unsigned group, Move move);
  void perform(State& state, std::size_t index, Position chosen);

  void forget_useless(State& state) { forgetting_.apply(state); }

  // At an execution barrier, with no fence to take before the threadgroup passes it.
  bool is_at_barrier(const State& state, unsigned group) const;
  static bool has_ended(const State& state);
  std::optional<Finding> fault(const State& state) const;

  void record_into(std::vector<TraceEntry>* log) { log_ = log; }

  const Grid& grid() const { return grid_; }
  const DecodedProgram& program() const { return program_; }
  const WordTable& words() const { return words_; }
  WordId watch(agx::Address address) { return words_.device_word(address); }
  const Paths& paths() const { return paths_; }
  Paths& paths() { return paths_; }
  const Prospects& prospects() const { return prospects_; }
  Work& work() const { return work_; }
  const Views& views() const { return views_; }
  const MemorySystem& memory() const { return memory_; }

 private:
  bool needs_fence_first(const State& state, unsigned group, const GroupEvent& event) const;
  template <typename Predicate>
  Readiness once_performed(const State& state, unsigned group, Move move, Predicate needed) const;
  Readiness readiness_at_barrier(const State& state, unsigned group) const;
  void take_fence(State& state, unsigned group);
  void pass_event(State& state, unsigned group);
  void stop(State& state, unsigned group);
  void note(const State& state, unsigned group, EventId event, Effect effect = {});

  Reductions reductions_;
  const Grid& grid_;
  Work& work_;
  DecodedProgram program_;
  WordTable words_;
  Paths paths_;
  Views views_;
  MemorySystem memory_;
  Prospects prospects_;
  Forgetting forgetting_;
  std::vector<std::uint32_t> values_;
  std::vector<TraceEntry>* log_ = nullptr;
};

}  // namespace litmus::interpreter
