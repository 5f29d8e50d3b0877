#include "litmus/search/flow.h"

#include <fmt/core.h>

#include <algorithm>

#include "litmus/limits.h"

namespace litmus::model {
namespace {

// The step's access at each location that it may reach.
template <typename Visit>
void for_each_target(const Step& step, const Visit& visit) {
  if (!step.accesses_memory()) return;
  Operation access = step.operation;
  for (std::uint32_t element = 0; element < step.extent; ++element) {
    access.location = static_cast<LocationId>(index(step.operation.location) + element);
    visit(access);
  }
}

// Which registers can, from each step on, reach a branch, a write or a probe. A counter that feeds
// only itself is not live, so it does not keep a spin loop from repeating its state.
class Liveness {
 public:
  Liveness(const Program& program, ThreadId thread)
      : agent_(program.agents[index(thread)]),
        predecessors_(agent_.steps.size()),
        is_live_(agent_.steps.size() * agent_.registers.size()) {
    for (StepId at = 0; at < agent_.steps.size(); ++at) {
      const Step& step = agent_.steps[at];
      if (step.has_target()) predecessors_[step.target].push_back(at);
      if (step.falls_through()) predecessors_[at + 1].push_back(at);
    }
    for (StepId at = 0; at < agent_.steps.size(); ++at) {
      const Step::Kind kind = agent_.steps[at].kind;
      if (kind != Step::Kind::compute) mark_operands(at);
      if (kind != Step::Kind::end) continue;
      for (const Probe& probe : program.probes) {
        const auto* held = std::get_if<ThreadRegister>(&probe);
        if (held != nullptr && held->thread == thread) mark(at, held->id);
      }
    }
    spread();
  }

  std::vector<RegisterId> live_at(StepId at) const {
    std::vector<RegisterId> live;
    for (std::uint32_t id = 0; id < agent_.registers.size(); ++id) {
      if (is_live_[cell(at, RegisterId{id})]) live.push_back(RegisterId{id});
    }
    return live;
  }

 private:
  std::size_t cell(StepId at, RegisterId id) const {
    return at * agent_.registers.size() + index(id);
  }

  void mark(StepId at, RegisterId id) {
    if (is_live_[cell(at, id)]) return;
    is_live_[cell(at, id)] = true;
    unspread_.emplace_back(at, id);
  }

  void mark_operands(StepId at) {
    for (const Operand& operand : agent_.steps[at].operands) {
      if (const auto* id = std::get_if<RegisterId>(&operand)) mark(at, *id);
    }
  }

  void spread() {
    while (!unspread_.empty()) {
      const auto [at, id] = unspread_.back();
      unspread_.pop_back();
      for (const StepId before : predecessors_[at]) {
        const Step& step = agent_.steps[before];
        if (step.has_result() && step.result == id) {
          mark_operands(before);
        } else {
          mark(before, id);
        }
      }
    }
  }

  const Agent& agent_;
  std::vector<std::vector<StepId>> predecessors_;
  std::vector<bool> is_live_;
  std::vector<std::pair<StepId, RegisterId>> unspread_;
};

}  // namespace

Flow::Flow(const Program& program) : program_(program), uses_(program.memory.size()) {
  for (std::size_t thread = 0; thread < program.agents.size(); ++thread) {
    for (const Step& step : program.agents[thread].steps) {
      if (!step.has_operation()) continue;
      for_each_target(
          step, [&](const Operation& access) { note_access(program.agents[thread], access); });
      if (step.operation.opcode != Opcode::control_barrier) continue;
      Gathering& gathering = gatherings_[step.operation.barrier];
      gathering.resize(program.agents.size());
      gathering[thread] = std::max(gathering[thread], {step.operation.execution_scope});
    }
    find_writes_ahead(program.agents[thread]);
    find_loops(static_cast<ThreadId>(thread));
  }
}

const Flow::Path& Flow::path_of(const Operation& access) {
  std::vector<Path>& paths = uses_[index(access.location)].paths;
  for (const Path& path : paths) {
    if (path.reference == access.reference) return path;
  }
  return paths.emplace_back(Path{access.reference, std::uint64_t{1} << path_count_++ % 64});
}

void Flow::note_access(const Agent& agent, const Operation& access) {
  Use& use = uses_[index(access.location)];
  if (use.first_user == nullptr) use.first_user = &agent.placement;
  while (!share_instance(*use.first_user, agent.placement, use.spread)) {
    use.spread = static_cast<Scope>(index(use.spread) + 1);
  }
  use.narrowest = std::min(use.narrowest, access.scope);
  const Path& path = path_of(access);
  const bool is_alias = path.reference != use.paths.front().reference;
  use.may_race =
      use.may_race || is_alias || access.sharing != Sharing::atomic || use.narrowest < use.spread;
}

void Flow::find_loops(ThreadId thread) {
  const std::vector<Step>& steps = program_.agents[index(thread)].steps;
  std::vector<StepId> heads;
  for (StepId at = 0; at < steps.size(); ++at) {
    if (steps[at].has_target() && steps[at].target <= at) heads.push_back(steps[at].target);
  }
  if (heads.empty()) return;
  std::sort(heads.begin(), heads.end());
  heads.erase(std::unique(heads.begin(), heads.end()), heads.end());

  const Liveness liveness(program_, thread);
  std::size_t carried = 0;
  for (const Loop& loop : loops_) carried += loop.carried.size();
  for (const StepId head : heads) {
    carried += loops_.emplace_back(Loop{thread, head, liveness.live_at(head)}).carried.size();
    if (carried > limits::pending_values) {
      throw LimitExceeded(fmt::format("loops carry more than {} values", limits::pending_values));
    }
  }
}

void Flow::find_writes_ahead(const Agent& agent) {
  first_step_.push_back(writes_ahead_.size());
  writes_ahead_.resize(writes_ahead_.size() + agent.steps.size());
  const std::span ahead = std::span(writes_ahead_).last(agent.steps.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (StepId at = agent.steps.size(); at-- > 0;) {
      const Step& step = agent.steps[at];
      std::uint64_t bits = step.falls_through() ? ahead[at + 1] : 0;
      if (step.has_target()) bits |= ahead[step.target];
      if (step.operation.writes()) {
        for_each_target(step, [&](const Operation& write) { bits |= path_of(write).bit; });
      }
      changed = changed || bits != ahead[at];
      ahead[at] = bits;
    }
  }
}

bool Flow::gathers(BarrierId barrier, ThreadId thread, ThreadId other) const {
  const Gathering& gathering = gatherings_.at(barrier);
  return gathering[index(other)] &&
         share_instance(program_.agents[index(thread)].placement,
                        program_.agents[index(other)].placement,
                        *std::max(gathering[index(thread)], gathering[index(other)]));
}

}  // namespace litmus::model
