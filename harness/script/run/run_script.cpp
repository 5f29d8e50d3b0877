#include "harness/script/run/run_script.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/attempt.h"
#include "harness/script/answer/launch.h"
#include "harness/script/run/run_dispatch.h"
#include "harness/script/run/subgroups.h"
#include "harness/script/run/through.h"
#include "harness/script/run/waiting.h"
#include "harness/script/run/walk.h"

namespace litmus::script {
namespace {

using operational::Watch;
using results::TestResult;

constexpr std::size_t most_scalars_shown = 16;

// Gives each run the size of subgroup that it will have. Returns whether the model must look again.
bool settle_subgroup_sizes(Script& script, const Lowered& lowered, std::uint32_t own) {
  bool matters = false;
  for (std::size_t i = 0; Run & run : script.runs) {
    const bool uses_subgroups = lowered.names.at(i++)->uses_subgroups;
    if (!uses_subgroups || !run.requires_subgroup_size) {
      matters |= uses_subgroups && run.subgroup_size != own;
      run.subgroup_size = own;
    }
    run.requires_subgroup_size = true;
  }
  return matters;
}

// A shader that is right only with subgroups of another size says nothing of this target.
Result<Answer> answer_again(const Script& script, const harness::Target& target) {
  Result<Answer> again = answer(script, {.chains = target.environment.chains});
  if (!again || !again->finding) return again;
  return unsupported(Finding::Stage::plan,
                     fmt::format("the shader is not right with this target's subgroups of {}: {}",
                                 own_subgroup_size(target), again->finding->what));
}

bool is_sound_unfiltered(Script script, bool chains) {
  if (!script.filter) return true;
  script.filter.reset();
  script.claims.clear();
  const Result<Answer> all = answer(script, {.chains = chains});
  return all && !all->finding;
}

// For the report: those that vary, or else the first that are written.
std::vector<Watch> scalars_to_show(const Script& script, const Answer& answer,
                                   const Allowed& allowed) {
  std::vector<Watch> shown = allowed.varying();
  const auto last = static_cast<std::uint32_t>(script.runs.size() - 1);
  for (std::uint32_t buffer = 0; buffer < script.buffers.size() && allowed.varying().empty();
       ++buffer) {
    for (const auto extent : answer.outcomes.endings[last][buffer].written()) {
      if (shown.size() < most_scalars_shown)
        shown.push_back({last, operational::ObjectId{buffer}, extent});
    }
  }
  shown.resize(std::min(shown.size(), most_scalars_shown));
  return shown;
}

// A report's states are 32-bit words, so a float is there as its bits.
State report_state(const operational::State& state, std::span<const Watch> shown) {
  State words;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    words.push_back(static_cast<Value>(state[i].bits));
    if (shown[i].extent.bytes == 8) words.push_back(static_cast<Value>(state[i].bits >> 32));
  }
  return words;
}

void add_sightings(TestResult& result, const Answer& answer, const Allowed& allowed,
                   std::span<const Watch> shown, const Walked& walked) {
  if (shown.empty()) return;
  operational::State only;
  for (const Watch& scalar : shown) {
    result.variables.push_back(allowed.name_of(scalar));
    if (scalar.extent.bytes == 8)
      result.variables.push_back(allowed.name_of(scalar) + ", high word");
    only.push_back(
        answer.outcomes.endings[scalar.after][index(scalar.object)].values(scalar.extent).front());
  }
  std::set<State> states;
  const std::size_t most = limits::listed_values / result.variables.size();
  if (allowed.varying().empty()) {
    states.insert(report_state(only, shown));
  } else if (allowed.is_joint()) {
    for (const operational::State& state : allowed.states()) {
      if (states.size() < most) states.insert(report_state(state, shown));
    }
  }
  result.allowed_is_cut = !allowed.is_joint() || states.size() == most;
  for (const auto& [state, count] : walked.sightings) {
    const bool is_forbidden = state == walked.forbidden;
    if (!is_forbidden && result.observed->size() >= most) continue;
    result.observed->push_back({report_state(state, shown), count, is_forbidden});
    // An inexact value is allowed without being listed.
    if (!walked.finding) states.insert(result.observed->back().state);
  }
  result.allowed.assign(states.begin(), states.end());
}

Result<TestResult> run_sound(const harness::Target& target, const Script& script,
                             const Answer& answer, TestResult result, const Blamer& blamer) {
  const bool chains = target.environment.chains;
  result.launch = describe_launch(script, answer.lowered);  // with the target's own subgroups
  const Allowed allowed(script, answer);
  Script sent = with_fixed_sizes(script, answer.lowered, answer.outcomes);
  Lowered lowered_output;
  if (target.tool) {
    Result<Answer> judged = harness::attempt<Answer>(Finding::Stage::transform, [&] {
      sent = transformed(std::move(sent), *target.tool);
      return judge_output(sent, allowed, chains);
    });
    if (!judged) return tl::make_unexpected(judged.error());
    lowered_output = std::move(judged->lowered);
  }

  const Lowered& lowered = target.tool ? lowered_output : answer.lowered;
  Subject subject{script, answer, allowed, sent, {}, is_sound_unfiltered(sent, chains)};
  for (std::size_t run = 0; run < script.runs.size(); ++run) {
    subject.traits.push_back(
        {lowered.names[run]->uses_subgroups, may_wait(lowered.workload.dispatches[run].code)});
    if (subject.traits.back().may_wait && !subject.is_sound_unfiltered &&
        target.executor->frame()) {
      return unsupported(Finding::Stage::plan,
                         "an execution that fails the filter might hang the device");
    }
  }
  const std::vector<Watch> shown = scalars_to_show(script, answer, allowed);
  Walked walked = walk(target, subject, shown);
  add_sightings(result, answer, allowed, shown, walked);

  if (!walked.finding) {
    result.status = results::Status::pass;
    if (!allowed.is_joint()) {
      result.reason = fmt::format("the {} words that vary were judged one by one: {}",
                                  allowed.varying().size(), allowed.doubt());
    }
    return result;
  }
  if (target.tool && walked.finding->kind == Finding::Kind::unsupported) {
    walked.finding->what += "; the model finds no fault in the --through command's output";
  }
  result = concluded(std::move(result), *std::move(walked.finding));
  if (!blamer || result.status != results::Status::fail) return result;
  return blamer(std::move(result), [&](const harness::Observer& observer) {
    return walk(target, subject, shown, observer).finding;
  });
}

}  // namespace

TestResult run_script(const harness::Target& target, const Script& script, const Answer& answer,
                      const Blamer& blamer) {
  const TestResult blank{.name = script.name, .observed = std::vector<results::Sighting>{}};
  if (answer.finding) return concluded(blank, *answer.finding);
  Result<TestResult> result = harness::attempt<TestResult>(Finding::Stage::execute, [&] {
    Script settled = script;
    if (!settle_subgroup_sizes(settled, answer.lowered, own_subgroup_size(target))) {
      return run_sound(target, settled, answer, blank, blamer);
    }
    return answer_again(settled, target).and_then([&](const Answer& again) {
      return run_sound(target, settled, again, blank, blamer);
    });
  });
  return result ? *std::move(result) : concluded(blank, result.error());
}

Result<generators::Dispatch> dispatch_for(const Script& script, std::size_t run) {
  return harness::attempt<generators::Dispatch>(Finding::Stage::emit, [&] {
    const Script sized = with_room_for_blocks(script);
    return RunDispatch::make(sized, run).map([&](const RunDispatch& launch) {
      return launch.over(snapshot_of(sized));
    });
  });
}

}  // namespace litmus::script
