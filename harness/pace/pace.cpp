#include "harness/pace/pace.h"

#include <algorithm>

#include "litmus/shader_stage.h"

namespace litmus::harness {
namespace {

// The least n for which 1 - e^-n reaches 99.9%.
constexpr std::uint32_t enough_showings = 7;
// A compiler's fault can show where the twin does not, if only the threads overlap. These
// dispatches cost far less than compiling their shader did.
constexpr std::uint32_t short_run = 8;
// For a twin that may yet show something.
constexpr std::uint32_t trial_run = 64;

// Threads of different workgroups or quads overlap in one dispatch and not in the next.
bool overlaps_by_chance(const Test& test) {
  return distance_of(test) == Scope::device || !properties_of(test.stage).has_workgroups;
}

std::uint32_t least_dispatches(const Test& test) {
  return overlaps_by_chance(test) ? 4 * short_run : short_run;
}

GoesOn until_dispatch(std::uint32_t last) {
  return [last](std::uint32_t dispatches, const Histogram&) { return dispatches < last; };
}

}  // namespace

Scope distance_of(const Test& test) {
  for (const Scope scope : {Scope::subgroup, Scope::workgroup}) {
    const auto is_near = [&](const Thread& each) {
      return share_instance(each.placement, test.threads.front().placement, scope);
    };
    if (std::ranges::all_of(test.threads, is_near)) return scope;
  }
  return Scope::device;
}

GoesOn fixed_pace() { return until_dispatch(short_run); }

GoesOn fixed_pace(const Test& test) { return until_dispatch(least_dispatches(test)); }

GoesOn pace_after(const TwinRun& twin, const Test& test) {
  if (twin.dispatches) return until_dispatch(std::max(*twin.dispatches, least_dispatches(test)));
  return twin.sightings == 0 ? fixed_pace(test) : nullptr;
}

TwinPace::TwinPace(const Test& twin, bool is_promising)
    : twin_(twin), observed_(observed_variables(twin)), is_promising_(is_promising) {}

bool TwinPace::goes_on(std::uint32_t dispatches, const Histogram& latest) {
  if (dispatches == 1) showings_ = 0;
  const std::uint64_t sightings = count_witnesses(twin_, observed_, latest);
  has_shown_ |= sightings != 0;
  // Sightings then come in bursts, and a burst is one piece of evidence.
  showings_ += overlaps_by_chance(twin_) ? std::min<std::uint64_t>(sightings, 1) : sightings;
  if (showings_ >= enough_showings) needed_ = std::min(needed_.value_or(dispatches), dispatches);
  if (dispatches < short_run) return true;
  if (needed_) return dispatches < *needed_;
  return has_shown_ || (is_promising_ && dispatches < trial_run);
}

}  // namespace litmus::harness
