// A depth-first search of the machine's states, repeated until it learns nothing.
#include "litmus/operational/explore.h"

#include <algorithm>
#include <cassert>

#include "litmus/operational/scheduler.h"
#include "litmus/operational/tickets.h"

namespace litmus::operational {
namespace {

// Open addressing, since a node for each state would treble the memory.
class DigestSet {
 public:
  bool insert(const Digest& digest) {
    if (4 * size_ >= 3 * slots_.size()) grow();
    std::size_t at = digest.low & (slots_.size() - 1);
    for (; slots_[at] != Digest{}; at = (at + 1) & (slots_.size() - 1)) {
      if (slots_[at] == digest) return false;
    }
    slots_[at] = digest;
    ++size_;
    return true;
  }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return 2 * slots_.size() * sizeof(Digest); }

 private:
  void grow() {
    const std::vector<Digest> old =
        std::exchange(slots_, std::vector<Digest>(std::max<std::size_t>(64, 2 * slots_.size())));
    size_ = 0;
    for (const Digest& digest : old) {
      if (digest != Digest{}) insert(digest);
    }
  }

  std::vector<Digest> slots_;
  std::size_t size_ = 0;
};

class Pass {
 public:
  Pass(Machine& machine, Lessons& lessons, Budget& budget, Reductions reductions)
      : machine_(machine),
        lessons_(lessons),
        budget_(budget),
        scheduler_(machine, lessons, budget, reductions) {}

  // Whether what it assumed was true.
  bool run() {
    lessons_.begin_pass();
    arrive(machine_.start());
    while (!stack_.empty()) {
      // The first execution teaches most, so it is not worth searching on without its lessons.
      if (executions_ != 0 && !std::exchange(has_looked_, true) && is_outdated()) return false;
      step();
    }
    return !is_outdated();
  }

  std::size_t visited() const { return visited_.size(); }

 private:
  struct Frame {
    Snapshot state;
    std::vector<InvocationId> tried;
    std::vector<Choice> choices;       // the last is next
    std::vector<Snapshot> successors;  // instead of choices
    bool must_lead_on = false;         // some choice does that fairness would force
  };

  bool is_outdated() const { return lessons_.is_outdated(visited_.size() != 0); }

  bool is_new(const Snapshot& state) {
    std::uint64_t work = 20;
    const bool is_inserted = visited_.insert(digest_snapshot(state, lessons_, work));
    budget_.spend(work);
    const std::set<State>& states = machine_.notes().outcomes.states;
    Budget::hold(visited_.bytes() + std::max<std::int64_t>(state.bytes, 0) +
                 machine_.endings().bytes() +
                 states.size() * (80 + state.watched.size() * sizeof(Scalar)) +
                 stack_.size() * sizeof(Frame));
    return is_inserted;
  }

  void arrive(Snapshot state) {
    while (state.workgroups.empty()) {
      if (state.promises != 0) return;
      if (state.choices != 0 && !is_new(state)) return;
      if (machine_.end_dispatch(state)) continue;
      ++executions_;
      return;
    }
    if (is_new(state)) stack_.push_back({std::move(state)});
  }

  void step() {
    Frame& frame = stack_.back();
    if (!frame.successors.empty()) {
      Snapshot next = std::move(frame.successors.back());
      frame.successors.pop_back();
      return arrive(std::move(next));
    }
    if (frame.choices.empty()) return offer_choices(frame);
    const Choice choice = frame.choices.back();
    frame.choices.pop_back();
    Snapshot next = frame.state;
    std::size_t books = 0;
    for (const Store& store : next.memory) books += store.book_count();
    const std::size_t copied =
        next.workgroups.size() + books + 6 * next.memory.size() + 2 * next.watched.size();
    budget_.spend(40 + copied);
    next.bytes += copied * sizeof(void*);
    if (!machine_.take(next, choice)) return;
    frame.must_lead_on |= choice.is_last_write;
    if (frame.choices.empty() && frame.must_lead_on) {
      // What only the last state held is freed with it.
      next.bytes = std::min(next.bytes, frame.state.bytes + (next.bytes - frame.state.bytes) / 2);
      stack_.pop_back();
    }
    arrive(std::move(next));
  }

  // If some invocations may spin for ever, others may still move.
  void offer_choices(Frame& frame) {
    if (frame.must_lead_on) return stack_.pop_back();
    const bool is_first_set = frame.tried.empty();
    const std::vector<InvocationId> choosers = scheduler_.next(frame.state, frame.tried);
    if (is_first_set && choosers.size() > 2) {
      if (auto rotated = rotate_tickets(frame.state, frame.tried, machine_, lessons_, budget_)) {
        frame.successors = *std::move(rotated);
        frame.must_lead_on = true;
        return;
      }
    }
    for (const InvocationId id : choosers) machine_.add_choices(frame.state, id, frame.choices);
    std::ranges::reverse(frame.choices);
    if (!choosers.empty()) return;
    machine_.look_for_hang(std::move(frame.state));
    ++executions_;
    stack_.pop_back();
  }

  Machine& machine_;
  Lessons& lessons_;
  Budget& budget_;
  Scheduler scheduler_;
  DigestSet visited_;
  std::vector<Frame> stack_;
  std::uint64_t executions_ = 0;
  bool has_looked_ = false;
};

void search(Machine& machine, Lessons& lessons, Budget& budget, Reductions reductions) {
  Notes& notes = machine.notes();
  try {
    for (bool is_done = false; !is_done;) {
      Pass pass(machine, lessons, budget, reductions);
      try {
        is_done = pass.run();
      } catch (const Lessons::Restart&) {
        continue;
      }
      notes.outcomes.visited = pass.visited();
    }
  } catch (const Machine::Finished&) {
    notes.outcomes.is_complete = false;
  } catch (const LimitExceeded& limit) {
    if (!notes.outcomes.has_fault() && !notes.doubt) {
      if (machine.has_made_a_poll_a_load()) throw;  // some of its states may not be real
      throw CutShort(limit, std::move(notes.outcomes.states));
    }
    notes.outcomes.is_complete = false;
  }
  notes.outcomes.is_complete &= !notes.doubt && !notes.outcomes.race;
  notes.outcomes.endings = machine.endings().take();
}

bool has_one_ending(const Outcomes& outcomes) {
  return outcomes.states.size() == 1 &&
         std::ranges::all_of(outcomes.endings, [](const std::vector<Contents>& memory) {
           return std::ranges::all_of(
               memory, [](const Contents& contents) { return contents.others.empty(); });
         });
}

}  // namespace

// Polls are far cheaper to search as loads. That can only add behaviours, so it has added none if
// there is then no fault and just one ending.
Outcomes explore(const Workload& workload, const Question& question) {
  if (workload.dispatches.empty()) return {};
  const bool wants_every_access = question.filter || question.reductions == Reductions::off;
  Budget budget(question.most_steps, question.progress);
  for (Polls polls = wants_every_access ? Polls::as_written : Polls::as_loads;;
       polls = Polls::as_written) {
    Lessons lessons(workload);
    if (wants_every_access) lessons.revisit_everything();
    Machine machine(workload, question, lessons, budget, polls);
    search(machine, lessons, budget, question.reductions);
    Notes& notes = machine.notes();
    if (machine.has_made_a_poll_a_load() &&
        (notes.doubt || notes.outcomes.has_fault() || !has_one_ending(notes.outcomes))) {
      budget.resume();
      continue;
    }
    if (notes.doubt && !notes.outcomes.has_fault()) throw Undecided(*notes.doubt);
    assert(notes.outcomes.is_complete || notes.outcomes.has_fault());
    return std::move(notes.outcomes);
  }
}

}  // namespace litmus::operational
