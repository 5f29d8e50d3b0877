#include "harness/judge/ir_model/compiled_form.h"

#include <optional>
#include <span>

namespace litmus::ir_model {
namespace {

using model::Operation;
using model::Step;
using model::StepId;

// For each step, the only one that can come straight before it, or straight after it.
using Neighbours = std::vector<std::optional<StepId>>;

// What the barriers offer that stand on one side of an atomic, with no access between, and that
// cover its scope and its storage class.
Semantics offered(const std::vector<Step>& steps, StepId atomic, const Neighbours& next,
                  Order half) {
  const Operation& own = steps[atomic].operation;
  Semantics result;
  std::size_t distance = 0;  // bounds the walk round a loop without an exit
  for (auto at = next[atomic]; at && !steps[*at].accesses_memory() && ++distance < steps.size();
       at = next[*at]) {
    const Operation& barrier = steps[*at].operation;
    const Semantics& given = barrier.semantics;
    const bool has_half = half == Order::release ? given.releases() : given.acquires();
    if (!has_half || barrier.scope < own.scope || !given.classes.contains(own.storage)) continue;
    result.classes = result.classes | given.classes;
    if (result.order != Order::sequential) {
      result.order = given.order == Order::sequential ? Order::sequential : half;
    }
  }
  return result;
}

// The atomic may have been relaxed all along, beside a barrier of the test's own. So it takes no
// class that would be the only tie between it and a later release or an earlier acquire.
StorageClasses borrowable(std::span<const Step> steps, StepId atomic, StorageClasses classes) {
  const StorageClass own = steps[atomic].operation.storage;
  unsigned alone = 0;
  unsigned with_own = 0;
  for (StepId at = 0; at < steps.size(); ++at) {
    const Semantics& other = steps[at].operation.semantics;
    if (at == atomic || !(at > atomic ? other.releases() : other.acquires())) continue;
    (other.classes.contains(own) ? with_own : alone) |= other.classes.bits();
  }
  return StorageClasses::from_bits(classes.bits() & (with_own | ~alone));
}

void adopt(Semantics& own, Order half, StorageClasses classes) {
  own.classes = own.classes | classes;
  if (own.order == Order::relaxed) own.order = half;
  if (own.order != half && own.order != Order::sequential) own.order = Order::acquire_release;
}

}  // namespace

void rejoin_split_atomics(model::Agent& agent) {
  const std::vector<Step> steps = agent.steps;
  Neighbours before(steps.size());
  Neighbours after(steps.size());
  std::vector<int> ways_in(steps.size());
  for (StepId at = 0; at < steps.size(); ++at) {
    const auto link = [&](StepId to) {
      before[to] = ++ways_in[to] == 1 && to > 0 ? std::optional(at) : std::nullopt;
      if (steps[at].kind != Step::Kind::branch) after[at] = to;
    };
    if (steps[at].falls_through()) link(at + 1);
    if (steps[at].has_target()) link(steps[at].target);
  }
  for (StepId at = 0; at < steps.size(); ++at) {
    if (!steps[at].accesses_memory() || steps[at].operation.sharing != Sharing::atomic) continue;
    Operation& atomic = agent.steps[at].operation;
    const Semantics release = offered(steps, at, before, Order::release);
    const Semantics acquire = offered(steps, at, after, Order::acquire);
    if (atomic.writes() && release.releases()) {
      adopt(atomic.semantics, Order::release, borrowable(steps, at, release.classes));
    }
    if (atomic.reads() && acquire.acquires()) {
      adopt(atomic.semantics, Order::acquire, borrowable(steps, at, acquire.classes));
      adopt(agent.steps[at].unequal, Order::acquire, borrowable(steps, at, acquire.classes));
    }
    // A sequentially consistent atomic is split into such a fence and then the rest.
    for (Semantics* own : {&atomic.semantics, &agent.steps[at].unequal}) {
      if (release.order == Order::sequential && own->order != Order::relaxed) {
        own->order = Order::sequential;
      }
    }
  }
}

void leave_availability_to_accesses(model::Agent& agent) {
  const bool may_loop = agent.may_loop();
  for (StepId at = 0; at < agent.steps.size(); ++at) {
    Operation& access = agent.steps[at].operation;
    if (access.sharing == Sharing::atomic) access.domain = Scope::device;
    if (access.sharing != Sharing::non_private) continue;
    for (StepId other = 0; other < agent.steps.size(); ++other) {
      Semantics& semantics = agent.steps[other].operation.semantics;
      if (!semantics.classes.contains(access.storage)) continue;
      if (access.writes() && (other > at || may_loop)) semantics.make_available = false;
      if (access.reads() && (other < at || may_loop)) semantics.make_visible = false;
    }
  }
}

}  // namespace litmus::ir_model
