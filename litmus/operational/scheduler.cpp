#include "litmus/operational/scheduler.h"

#include <algorithm>
#include <tuple>

namespace litmus::operational {
namespace {

// The best set is not worth finding among thousands.
constexpr std::size_t most_seeds = 16;

bool chooses(const Shared<Invocation>& member) {
  return member && member->status == Invocation::Status::chooses;
}

struct Member {
  const Workgroup& workgroup;
  const Shared<Invocation>& invocation;
};

Member member_of(const Snapshot& state, InvocationId id) {
  const std::size_t size = state.workgroups.front()->members.size();
  const Workgroup& workgroup = *state.workgroups[*state.find(id / size)];
  return {workgroup, workgroup.members[id % size]};
}

template <typename Visit>
void for_each_chooser(const Workgroup& workgroup, const Visit& visit) {
  const std::size_t size = workgroup.members.size();
  for (std::uint32_t local = 0; local < size; ++local) {
    if (chooses(workgroup.members[local]))
      visit(static_cast<InvocationId>(workgroup.index * size + local));
  }
}

}  // namespace

// A store needs no rivals, since a later one can still be placed before it. A rival that waits for
// its workgroup stands for all of those that hold it up. Empty if there would be more than `most`.
std::vector<InvocationId> Scheduler::with_rivals(const Snapshot& state, InvocationId seed,
                                                 std::size_t most) {
  const Prepared& code = machine_.prepared(state);
  std::vector<InvocationId> set{seed};
  std::vector<std::pair<std::uint64_t, std::uint32_t>> locations_done;
  std::vector<std::uint32_t> workgroups_done;
  const auto add = [&](InvocationId id) {
    if (marks_.size() <= id) marks_.resize(id + 1);
    if (std::exchange(marks_[id], mark_) != mark_ && id != seed) set.push_back(id);
  };
  const auto is_new = [&](auto& done, const auto& item) {
    budget_.spend(2 + done.size() / 4);
    if (std::find(done.rbegin(), done.rend(), item) != done.rend()) return false;
    done.push_back(item);
    return true;
  };
  ++mark_;
  for (std::size_t i = 0; i < set.size(); ++i) {
    const auto [workgroup, chooser] = member_of(state, set[i]);
    if (code.steps[chooser->step].kind == Step::Kind::store) continue;
    const std::uint64_t location = machine_.location_of(state, *chooser);
    budget_.spend(6);
    if (!is_new(locations_done, std::pair(location, workgroup.index))) continue;
    const std::vector<Traits::Writer>& writers = machine_.traits_of(state, *chooser).writers;
    budget_.spend(10 + 4 * writers.size());
    for (const Traits::Writer& writer : writers) {
      if (!machine_.may_yet_write(state, writer, location, workgroup)) continue;
      const auto [its_workgroup, rival] = member_of(state, writer.invocation);
      if (chooses(rival)) {
        add(writer.invocation);
      } else if (is_new(workgroups_done, its_workgroup.index)) {
        budget_.spend(its_workgroup.members.size());
        for_each_chooser(its_workgroup, add);
      }
      if (set.size() > most) return {};
    }
  }
  return set;
}

void Scheduler::keep_one_of_each_kind(const Snapshot& state, std::vector<InvocationId>& choosers) {
  if (choosers.size() < 2 || lessons_.has_promises()) return;
  const Prepared& code = machine_.prepared(state);
  const Level apart = code.narrowest_grouping;
  const bool is_one_workgroup =
      code.synchronization.instance(choosers.front(), std::max(apart, Level::workgroup)).last >=
      choosers.back();
  std::uint64_t work = 0;
  std::vector<std::pair<Digest, InvocationId>> kinds;
  const Workgroup* previous = nullptr;
  Digest of_workgroup;
  for (const InvocationId id : choosers) {
    const auto [workgroup, chooser] = member_of(state, id);
    if (!is_one_workgroup && std::exchange(previous, &workgroup) != &workgroup) {
      of_workgroup = likeness(workgroup, lessons_, work);
    }
    const InvocationId subgroup =
        code.synchronization.instance(id, apart).first % workgroup.members.size();
    // Lanes differ to a subgroup operation, whatever they hold.
    const InvocationId lane = code.has_collectives ? id % workgroup.members.size() : 0;
    const Digest kind = digest_of(of_workgroup, subgroup, lane, likeness(chooser, work));
    if (kinds.empty() || kinds.back().first != kind) kinds.emplace_back(kind, id);
  }
  budget_.spend(work + 8 * choosers.size() + 8 * kinds.size());
  std::ranges::sort(kinds);
  const auto repeats = std::ranges::unique(kinds, {}, &std::pair<Digest, InvocationId>::first);
  kinds.erase(repeats.begin(), repeats.end());
  choosers.clear();
  for (const auto& [kind, id] : kinds) choosers.push_back(id);
  std::ranges::sort(choosers);
}

std::vector<InvocationId> Scheduler::next(const Snapshot& state, std::vector<InvocationId>& tried) {
  const auto is_tried = [&](InvocationId id) { return std::ranges::binary_search(tried, id); };
  std::vector<InvocationId> best;
  std::vector<std::pair<std::uint64_t, StepId>> seeds;
  for (const Shared<Workgroup>& workgroup : state.workgroups) {
    if (reductions_ == Reductions::on && (best.size() == 1 || seeds.size() == most_seeds)) break;
    budget_.spend(workgroup->members.size());
    for_each_chooser(*workgroup, [&](InvocationId id) {
      if (is_tried(id)) return;
      if (reductions_ == Reductions::off) return best.push_back(id);
      if (best.size() == 1 || seeds.size() == most_seeds) return;
      const Invocation& chooser = *workgroup->members[id % workgroup->members.size()];
      const std::pair seed(chooser.operands[0].bits, chooser.step);
      budget_.spend(2);
      if (std::ranges::count(seeds, seed) != 0) return;
      seeds.push_back(seed);
      std::vector<InvocationId> set =
          with_rivals(state, id, best.empty() ? limits::invocations : best.size() - 1);
      if (!set.empty()) best = std::move(set);
    });
  }
  std::erase_if(best, is_tried);
  std::ranges::sort(best);
  const auto added = tried.insert(tried.end(), best.begin(), best.end());
  std::inplace_merge(tried.begin(), added, tried.end());
  if (reductions_ == Reductions::on) keep_one_of_each_kind(state, best);
  return best;
}

}  // namespace litmus::operational
