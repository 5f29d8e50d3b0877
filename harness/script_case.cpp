#include "harness/script_case.h"

#include "harness/script/run/run_script.h"

namespace litmus::harness {
namespace {

using results::TestResult;
using script::Answer;
using script::Script;

Checked answered(const Case& given, const script::AnswerOptions& options,
                 const std::function<TestResult(const Script&, const Answer&)>& judge) {
  std::string text;
  TestResult result = with_script(given, [&](const Script& script) {
    const Result<Answer> answer = script::answer(script, options);
    if (!answer) return results::concluded({.is_shader = true}, answer.error());
    text = answer->text + '\n';
    return with_answer(judge(script, *answer), script, *answer);
  });
  return {std::move(result), std::move(text)};
}

bool is_race_free_with_chains(const Script& script, script::AnswerOptions options) {
  options.chains = true;
  const Result<Answer> answer = script::answer(script, options);
  return answer && !answer->finding;
}

}  // namespace

Checked check_script(const Case& given, const script::AnswerOptions& options) {
  return answered(given, options, [](const Script&, const Answer& answer) {
    return answer.finding ? results::concluded({}, *answer.finding)
                          : TestResult{.status = results::Status::pass};
  });
}

Checked run_script_case(const Target& target, const Case& given, script::AnswerOptions options) {
  options.chains = target.model_options().chains;
  Checked ran = answered(given, options, [&](const Script& script, const Answer& answer) {
    if (answer.outcomes.race && !options.chains && is_race_free_with_chains(script, options)) {
      return results::concluded({}, {Finding::Kind::unsupported, Finding::Stage::execute,
                                     "needs vulkanMemoryModelAvailabilityVisibilityChains"});
    }
    return script::run_script(target, script, answer);
  });
  if (!ran.result.observed) ran.result.observed.emplace();
  return ran;
}

}  // namespace litmus::harness
