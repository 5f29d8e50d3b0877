#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/amber/endings.h"
#include "harness/amber/export.h"
#include "harness/script/answer/launch.h"
#include "harness/script/run/run_dispatch.h"
#include "harness/script/run/through.h"
#include "results/text.h"

namespace litmus::amber {
namespace {

using script::Answer;
using script::Script;

constexpr std::uint32_t repeats_of_a_shader = 100;

Answer sound_answer(const Script& script) {
  Result<Answer> answer = script::answer(script, {.chains = false});
  if (answer && !answer->finding) return *std::move(answer);
  if (!answer) throw Inexpressible("the model cannot say what it allows: " + answer.error().what);
  if (const Result<Answer> chained = script::answer(script); chained && !chained->finding) {
    throw Inexpressible(
        "it needs vulkanMemoryModelAvailabilityVisibilityChains, which Amber cannot enable");
  }
  throw Inexpressible("the shader has a fault of its own, so no driver can be judged by it: " +
                      answer->finding->what);
}

// In lower case, since Amber ends a shader at the letters END.
std::string store_name(std::size_t number, std::string_view given) {
  std::string name;
  for (const unsigned char c : given.substr(0, 32)) {
    if (std::isalnum(c) != 0) name += static_cast<char>(std::tolower(c));
  }
  return fmt::format("b{}_{}", number, name);
}

Experiment steps_of(const Script& script, const Answer& answer, const Destination& where) {
  Experiment experiment{.stores = std::vector<Store>(script.buffers.size())};
  for (std::size_t run = 0; run < script.runs.size(); ++run) {
    const Result<script::RunDispatch> launch = script::RunDispatch::make(script, run);
    if (!launch) throw Inexpressible(launch.error().what);
    generators::Dispatch dispatch = launch->over(snapshot_of(script));
    std::vector<generators::Memory> memories = std::exchange(dispatch.memories, {});
    if (memories.size() > script.buffers.size()) experiment.stores.push_back({"", memories.back()});
    for (std::size_t i = 0; i < script.buffers.size(); ++i) {
      Store& store = experiment.stores[i];
      if (memories[i].words.empty() || store.memory.is_image()) continue;
      store = {store_name(i, script.buffers[i].name), std::move(memories[i]),
               script.buffers[i].image.has_value()};
    }
    const bool needs_size = answer.lowered.names.at(run)->uses_subgroups;
    dispatch.subgroup_size =
        needs_size && (where.can_require_subgroup_size || script.runs[run].requires_subgroup_size)
            ? script.runs[run].subgroup_size
            : 0;
    experiment.steps.push_back({std::move(dispatch)});
  }
  return experiment;
}

}  // namespace

Written export_shader(Script script, std::string_view source, const harness::Target& target,
                      const Destination& where) {
  if (script.filter) {
    throw Inexpressible("its @Filter leaves executions out, and EXPECT has no such condition");
  }
  for (script::Run& run : script.runs) {
    if (run.requires_subgroup_size) continue;
    run.subgroup_size = where.frame ? where.frame->capacity.subgroup_size : target.subgroup_size;
  }
  const Answer answer = sound_answer(script);
  const script::Allowed allowed(script, answer);
  Script sent = with_fixed_sizes(script, answer.lowered, answer.outcomes);
  if (target.tool) sent = transformed(std::move(sent), *target.tool);

  Experiment experiment = steps_of(sent, answer, where);
  std::size_t left_out = 0;
  bool checks_a_write = false;
  for (std::uint32_t run = 0; run < script.runs.size(); ++run) {
    const Coverage coverage = add_checks(experiment, run, answer, allowed);
    left_out += coverage.left_out;
    checks_a_write |= coverage.checks_a_write;
  }
  if (!checks_a_write) throw Inexpressible("it writes nothing that EXPECT could check");
  const bool can_repeat = std::ranges::all_of(
      experiment.stores, [](const Store& store) { return !store.is_reset || store.is_plain(); });
  if (where.frame && can_repeat) experiment.repeats = repeats_of_a_shader;
  for (Store& store : experiment.stores) store.is_reset &= experiment.repeats > 1;
  if (!source.empty()) {
    experiment.steps.front().remark = fmt::format("The module was made from this:\n\n{}", source);
  }

  std::string about = fmt::format(
      "It runs {}\nas {},\nand fails on a result that the Vulkan memory model does not allow.\n",
      script.name, describe_launch(script, answer.lowered));
  if (target.tool) {
    about += fmt::format("The module is the output of {}.\n",
                         results::shell_word(target.environment.through));
  }
  if (!allowed.is_joint())
    about += "A word that may have several values is only held to their range.\n";
  if (left_out != 0) {
    about += fmt::format("It does not check {} that Amber cannot compare as the model does.\n",
                         results::counted(left_out, "value"));
  }
  return write_script({&experiment, 1}, where.file,
                      fmt::format("{}\nWritten by litmus {}.", about, harness::version()));
}

}  // namespace litmus::amber
