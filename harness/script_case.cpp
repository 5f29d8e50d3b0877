#include "harness/script_case.h"

#include "generators/suite/shaders.h"
#include "harness/judge/blame_nir.h"
#include "harness/judge/blame_shader.h"
#include "harness/judge/symptoms/symptoms.h"
#include "harness/script/run/run_script.h"
#include "results/traits.h"

namespace litmus::harness {
namespace {

using results::TestResult;
using script::Answer;
using script::Script;

// The generator promises a shader without a fault, and computes its results on its own. So whatever
// the model finds is a fault of one of the two, and says nothing of a target.
TestResult disagreement(const Finding& found) {
  const bool is_limit = found.kind == Finding::Kind::limit;
  return results::concluded(
      {}, {is_limit ? found.kind : Finding::Kind::no_answer, Finding::Stage::plan,
           "a fault in litmus: the model does not confirm this generated test: " + found.what});
}

std::vector<results::Trait> traits_of_generated(const std::string& name) {
  const generators::GeneratedShader shader = generators::generate_shader(name).value();
  std::vector<results::Trait> traits =
      results::traits_of({.threads = {{.instructions = shader.outline}}});
  for (const auto& [axis, value] : shader.axes) {
    if (axis != "scope") traits.emplace_back(axis, value);
  }
  return traits;
}

// The inputs count too, so that the smallest of a group of failures has a small workgroup.
std::uint32_t size_of_generated(const Script& script) {
  return script.runs.front().shader.spirv.size() + script.buffers.front().bytes.size();
}

Checked answered(const Case& given, const script::AnswerOptions& options,
                 const std::function<TestResult(const Script&, const Answer&)>& judge) {
  std::string text;
  TestResult result = with_script(given, [&](const Script& script) {
    const Result<Answer> answer = script::answer(script, options);
    if (answer) text = answer->text + '\n';
    if (!given.is_file && (!answer || answer->finding))
      return disagreement(answer ? *answer->finding : answer.error());
    if (!answer) return results::concluded({.is_shader = true}, answer.error());
    TestResult judged = with_answer(judge(script, *answer), script, *answer);
    if (!given.is_file) judged.instructions = size_of_generated(script);
    return judged;
  });
  if (!given.is_file) result.traits = traits_of_generated(given.handle);
  return {std::move(result), std::move(text)};
}

std::optional<results::Blame> blame_for_generated(const Target& target, const Script& script,
                                                  const Answer& answer, Finding::Stage stage) {
  if (stage == Finding::Stage::transform) return results::Blame{"the --through command"};
  const std::string& mutant = target.environment.mutant;
  if (mutant.empty() || target.tool ||
      script::run_script(open_target({}), script, answer).status != results::Status::pass) {
    return std::nullopt;
  }
  return first_departure(script, mutant);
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

Checked run_script_case(const Target& target, const Case& given, script::AnswerOptions options,
                        Evidence evidence) {
  script::Blamer blamer;
  if (evidence == Evidence::with_mesa_blame && target.compiler) {
    blamer = [&](TestResult result, const Rerun& rerun) {
      return with_nir_blame(std::move(result), *target.compiler, rerun);
    };
  }
  options.chains = target.model_options().chains;
  Checked ran = answered(given, options, [&](const Script& script, const Answer& answer) {
    if (answer.outcomes.race && !options.chains && is_race_free_with_chains(script, options)) {
      return results::concluded({}, {Finding::Kind::unsupported, Finding::Stage::execute,
                                     "needs vulkanMemoryModelAvailabilityVisibilityChains"});
    }
    TestResult result = script::run_script(target, script, answer, blamer);
    if (!given.is_file && result.status == results::Status::fail && !result.blame)
      result.blame = blame_for_generated(target, script, answer, result.finding->stage);
    if (result.status == results::Status::fail && evidence != Evidence::leave_out)
      result.symptoms = symptoms_of(target, script, answer, result.finding->stage);
    return result;
  });
  if (!ran.result.observed) ran.result.observed.emplace();
  return ran;
}

}  // namespace litmus::harness
