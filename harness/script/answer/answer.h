// What the memory model says of a script.
#pragma once

#include <functional>

#include "harness/script/lower/lower_script.h"
#include "litmus/operational/explore.h"
#include "results/result.h"

namespace litmus::script {

// In full, the source lines are quoted and far more claims and values are listed.
enum class Detail : std::uint8_t { brief, full };

struct AnswerOptions {
  bool chains = true;
  std::function<void(double)> progress;  // as in operational::Question
  Detail detail = Detail::brief;
};

struct Answer {
  Lowered lowered;
  operational::Outcomes outcomes;
  // The race, or else the first fault or false claim, at the stage `plan`. None for a pass.
  std::optional<Finding> finding;
  bool claims_hold = true;
  std::string text;  // for people: the launch, each fault, each claim, and the final values
  std::vector<Slot> watched;  // what the values of `outcomes.states` are
};

// A limit, an unsupported instruction or an undecided search is the reason for having no answer.
Result<Answer> answer(const Script& script, const AnswerOptions& options = {});

// Runs `explore`, and words its limits and doubts for the user.
Result<operational::Outcomes> explore_script(const Script& script, const Lowered& lowered,
                                             const operational::Question& question);

// The result with the launch, and the model's marks and states. Its status is left alone.
results::TestResult with_answer(results::TestResult result, const Script& script,
                                const Answer& answer);

}  // namespace litmus::script
