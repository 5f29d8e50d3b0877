#include "harness/execute/interpreter/lane_survey.h"

#include <algorithm>
#include <map>
#include <set>

#include "harness/execute/interpreter/explore.h"
#include "harness/execute/interpreter/lanes/simd_group.h"

namespace litmus::interpreter {

class LaneSurvey {
 public:
  explicit LaneSurvey(const agx::Launch& launch)
      : environment_(launch), program_(launch.main, "program") {
    if (const auto fault = run_preamble(environment_)) throw Undecided(fault->what);
  }

  Survey run(std::span<const Thread> threads) && {
    std::vector<Sightings> lanes(threads.size());
    // A value that one thread writes may lead another to write a new one.
    for (std::size_t round = 0; round <= threads.size() && std::exchange(has_news_, false);
         ++round) {
      for (std::size_t i = 0; i < threads.size(); ++i) follow(threads[i], lanes[i]);
    }
    Survey survey;
    for (const Sightings& lane : lanes) {
      std::vector<Surveyed>& events = survey.lanes.emplace_back();
      for (const auto& [where, seen] : lane) events.push_back(seen);
    }
    for (const Line& line : program_.lines()) {
      using enum agx::Op;
      const agx::Op op = line.instruction.op;
      if (reached_.contains(line.offset)) continue;
      survey.missed_loads |= op == load || op == local_load || op == image_load;
      survey.missed_barriers |= op == threadgroup_barrier;
      survey.missed_stores |= op == store || op == local_store || op == image_write ||
                              op == atomic || op == local_atomic;
    }
    return survey;
  }

 private:
  static constexpr std::size_t most_values = 12;  // of a word
  static constexpr std::size_t most_forks = 160;  // of a thread
  static constexpr unsigned most_laps = 8;  // of a loop, so that most that count come to their end

  using Sightings = std::map<std::tuple<std::uint32_t, GroupEvent::Kind, agx::Address>, Surveyed>;

  struct Path {
    SimdGroup group;
    std::map<LoadId, std::vector<Access>> loads;
    std::map<std::uint32_t, unsigned> laps;  // by the jump's offset
  };

  // The initial value first.
  std::vector<std::uint32_t>& values_of(const Access& access) {
    std::vector<std::uint32_t>& values = values_[{access.in_threadgroup_memory, access.address}];
    if (values.empty()) {
      values.push_back(
          access.in_threadgroup_memory ? 0 : environment_.initial_word(access.address).value_or(0));
    }
    return values;
  }

  void note_write(const Access& write) {
    std::vector<std::uint32_t>& values = values_of(write);
    for (std::size_t i = 0, known = values.size(); i < known && values.size() < most_values; ++i) {
      const std::uint32_t result = write.result(values[i]);
      if (std::ranges::count(values, result) != 0) continue;
      values.push_back(result);
      has_news_ = true;
    }
  }

  bool is_in_loop(std::uint32_t offset) const {
    return std::ranges::any_of(program_.lines(), [&](const Line& line) {
      return is_jump(line.instruction.op) && line.offset >= offset &&
             std::int64_t{line.offset} + line.instruction.target <= offset;
    });
  }

  void note(const GroupEvent& event, const SimdGroup& group, Sightings& sightings) {
    const auto [entry, is_new] =
        sightings.try_emplace({event.offset, event.kind, event.access.address}, Surveyed{event});
    Surveyed& seen = entry->second;
    if (is_new) seen.is_in_loop = is_in_loop(event.offset);
    seen.is_by_helper |= (group.helpers_ & group.running_) != 0;
    seen.operands_vary |= seen.event.access != event.access;
    if (event.kind == GroupEvent::Kind::access && event.access.writes()) note_write(event.access);
  }

  // The words of one load take their first values together, then their second, and so on.
  void fork(Path& path, LoadId load_id) {
    const std::vector<Access> accesses = std::exchange(path.loads[load_id], {});
    const auto deliver = [&](Path& to, std::size_t choice) {
      std::vector<std::uint32_t> values;
      for (const Access& each : accesses) {
        const std::vector<std::uint32_t>& known = values_of(each);
        values.push_back(known[std::min(choice, known.size() - 1)]);
      }
      to.group.deliver(load_id, values);
    };
    std::size_t choices = 1;
    for (const Access& each : accesses) choices = std::max(choices, values_of(each).size());
    for (std::size_t choice = 1; choice < choices && forks_ < most_forks; ++choice, ++forks_)
      deliver(paths_.emplace_back(path), choice);
    deliver(path, 0);
  }

  // False once the path has ended.
  bool take_step(Path& path, Sightings& sightings) {
    SimdGroup& group = path.group;
    const Line& line = program_.line(group.next_line_);
    events_.clear();
    if (group.active_ != 0) reached_.insert(line.offset);
    // The other lanes are taken to have come too.
    const bool meets = line.instruction.op == agx::Op::threadgroup_barrier && group.active_ != 0;
    if (meets) group.active_ = environment_.grid.lanes_of(group.index());
    group.step(line, events_);
    if (meets) group.active_ = group.running_;
    for (const GroupEvent& event : events_) {
      if (event.kind == GroupEvent::Kind::stop) return false;
      if (event.kind == GroupEvent::Kind::loop) return ++path.laps[event.offset] < most_laps;
      if (event.kind == GroupEvent::Kind::use) {
        fork(path, event.load_id);
        continue;
      }
      if (event.load_id != LoadId::none) path.loads[event.load_id].push_back(event.access);
      note(event, group, sightings);
    }
    return true;
  }

  void follow(Thread thread, Sightings& sightings) {
    SimdGroup alone(
        program_, environment_,
        thread.threadgroup * environment_.grid.groups_each() + thread.index / agx::simd_width);
    alone.running_ = alone.active_ = LaneSet{1} << thread.index % agx::simd_width;
    paths_ = {{std::move(alone)}};
    forks_ = 0;
    while (!paths_.empty()) {
      Path path = std::move(paths_.front());
      paths_.erase(paths_.begin());
      try {
        while (take_step(path, sightings)) {
        }
      } catch (const Finding&) {
        continue;  // values that never come together may well lead to a stray address
      } catch (const NotModelled& missing) {
        throw Undecided(std::string(missing.what));
      }
    }
  }

  Environment environment_;
  DecodedProgram program_;
  std::map<std::pair<bool, agx::Address>, std::vector<std::uint32_t>> values_;
  bool has_news_ = true;
  std::set<std::uint32_t> reached_;  // offsets
  std::vector<Path> paths_;
  std::size_t forks_ = 0;
  std::vector<GroupEvent> events_;
};

Survey survey_lanes(const agx::Launch& launch, std::span<const Thread> threads) {
  return LaneSurvey(launch).run(threads);
}

}  // namespace litmus::interpreter
