#include "harness/execute/interpreter/run_once.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/execute/interpreter/lanes/simd_group.h"
#include "harness/execute/interpreter/random/random_memory.h"

namespace litmus::interpreter {
namespace {

// Each turn is of up to 2^n memory instructions, so that groups both overlap and overtake.
constexpr unsigned turn_lengths = 5;

// An access costs some 300 ns here and may be kept to the end, so this bounds the memory too.
constexpr std::size_t work_of_an_access = 150;

class RandomRun {
 public:
  RandomRun(Environment& environment, const Chance& chance)
      : environment_(environment),
        grid_(environment.grid),
        program_(environment.launch.main, "program"),
        random_(chance.seed),
        broken_(chance.broken),
        memory_(environment, random_, chance.broken) {
    for (unsigned group = 0; group < grid_.groups(); ++group) {
      groups_.push_back({SimdGroup(program_, environment, group)});
      runnable_.push_back(group);
    }
  }

  std::optional<Finding> run() {
    while (!runnable_.empty() && !fault_) {
      std::swap(runnable_[random_() % runnable_.size()], runnable_.back());
      const unsigned group = runnable_.back();
      runnable_.pop_back();
      unsigned steps = 1U << random_() % turn_lengths;
      bool goes_on = true;
      for (; steps != 0 && goes_on && !lingers(group); --steps) goes_on = step(group);
      if (goes_on) runnable_.push_back(group);
    }
    return fault_ ? fault_ : deadlock();
  }

  const RandomMemory& memory() const { return memory_; }

 private:
  struct Group {
    SimdGroup lanes;
    std::vector<GroupEvent> segment;
    std::size_t next = 0;
    std::optional<std::uint32_t> waits_at;  // the offset of an execution barrier
  };

  // Others get more turns while a load is out, so that it can read what they do meanwhile.
  bool lingers(unsigned group) {
    const Group& own = groups_[group];
    return own.next + 1 == own.segment.size() && own.segment.back().kind == GroupEvent::Kind::use &&
           random_() % 4 != 0;
  }

  // False if the group cannot go on by itself.
  bool step(unsigned group) {
    Group& own = groups_[group];
    if (own.next == own.segment.size()) {
      own.segment.clear();
      own.next = 0;
      own.lanes.run(own.segment);
    }
    const std::span<const GroupEvent> rest = std::span(own.segment).subspan(own.next++);
    const GroupEvent& event = rest.front();
    const auto is_of_another_instruction = [&](const GroupEvent& each) {
      return each.offset != event.offset;
    };
    switch (event.kind) {
      case GroupEvent::Kind::access: {
        const std::span accesses(rest.begin(),
                                 std::ranges::find_if(rest, is_of_another_instruction));
        environment_.work.spend(work_of_an_access * accesses.size());
        memory_.issue(group, accesses);
        own.next += accesses.size() - 1;
        break;
      }
      case GroupEvent::Kind::wait:
        memory_.wait(group, event.slot);
        // The fence that image words extend is an event of the same instruction.
        own.next += broken_ == Rule::image_release && rest[1].kind == GroupEvent::Kind::fence &&
                    !is_of_another_instruction(rest[1]);
        break;
      case GroupEvent::Kind::fence: memory_.fence(group, event.scope); break;
      case GroupEvent::Kind::use:
        own.lanes.deliver(event.load_id, memory_.take_values(group, event.load_id));
        break;
      case GroupEvent::Kind::loop: memory_.perform_all(group); break;
      case GroupEvent::Kind::execution_barrier: return arrive(group, event.offset);
      case GroupEvent::Kind::stop: memory_.stop(group); return false;
      case GroupEvent::Kind::fault:
        fault_ = own.lanes.fault();
        fault_->what += ", in " + grid_.describe(group);
        return false;
    }
    return true;
  }

  bool arrive(unsigned group, std::uint32_t offset) {
    if (broken_ == Rule::execution_barrier) {
      memory_.pass_execution_barrier(group);
      return true;
    }
    // Threadgroup memory that is out of order is still put in order here, or nothing could use it.
    if (broken_ == Rule::threadgroup_memory) memory_.fence(group, FenceScope::threadgroup);
    groups_[group].waits_at = offset;
    const auto has_arrived = [&](unsigned each) { return groups_[each].waits_at == offset; };
    if (!std::ranges::all_of(grid_.siblings(group), has_arrived)) return false;
    for (const unsigned sibling : grid_.siblings(group)) {
      groups_[sibling].waits_at.reset();
      memory_.pass_execution_barrier(sibling);
      runnable_.push_back(sibling);
    }
    return false;
  }

  std::optional<Finding> deadlock() const {
    for (unsigned group = 0; group < groups_.size(); ++group) {
      if (!groups_[group].waits_at) continue;
      return Finding{
          .kind = Finding::Kind::divergent_barrier,
          .what = fmt::format("divergent barrier, a deadlock: {} waits at {}",
                              grid_.describe(group), program_.describe(*groups_[group].waits_at))};
    }
    return std::nullopt;
  }

  Environment& environment_;
  const Grid& grid_;
  DecodedProgram program_;
  std::mt19937_64 random_;
  std::optional<Rule> broken_;
  RandomMemory memory_;
  std::vector<Group> groups_;
  std::vector<unsigned> runnable_;
  std::optional<Finding> fault_;
};

}  // namespace

std::optional<Finding> run_once(agx::Launch& launch, const Chance& chance) {
  Environment environment(launch);
  if (auto fault = run_preamble(environment)) return fault;
  environment.broken = chance.broken;
  RandomRun execution(environment, chance);
  if (auto fault = execution.run()) return fault;
  execution.memory().write_back(launch.memory);
  return std::nullopt;
}

}  // namespace litmus::interpreter
