#include "harness/script/run/through.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "generators/shader/values.h"
#include "harness/script/answer/faults.h"

namespace litmus::script {
namespace {

constexpr Finding::Stage transforming = Finding::Stage::transform;
constexpr std::string_view tools_output = "the --through command's output";

// It is no skip, or a tool could hide a fault by writing what the model cannot follow.
tl::unexpected<Finding> unjudged(const Finding& why) {
  const bool is_limit = why.kind == Finding::Kind::limit;
  return tl::unexpected<Finding>(
      {is_limit ? Finding::Kind::limit : Finding::Kind::no_answer, transforming,
       fmt::format("the model cannot judge {}: {}", tools_output, why.what)});
}

tl::unexpected<Finding> found_in_output(Finding::Kind kind, const std::string& what) {
  return tl::unexpected<Finding>(
      {kind, transforming, fmt::format("the model finds in {}: {}", tools_output, what)});
}

Buffer buffer_of(const generators::Memory& memory, std::string name) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(memory.words.data());
  Buffer buffer{std::move(name), {bytes, bytes + memory.words.size() * sizeof(std::uint32_t)}};
  if (memory.is_image()) {
    using enum ScalarType::Kind;
    const bool is_float = memory.format.kind == generators::TexelFormat::Kind::sfloat;
    buffer.image = {.size = {memory.image.x, memory.image.y, 1},
                    .component = {is_float ? floating : unsigned_integer, memory.format.bits}};
  }
  for (const generators::Pointer& pointer : memory.pointers) {
    buffer.pointers.push_back(
        {pointer.word * sizeof(std::uint32_t), static_cast<BufferId>(pointer.target)});
  }
  return buffer;
}

// A generated dispatch has only whole storage buffers and images of scalars, in one set.
Script script_of(const generators::Dispatch& dispatch) {
  Script script{.name = "output"};
  Run run{.shader = {.file = "{out}", .spirv = dispatch.spirv},
          .groups = {dispatch.workgroups.x, 1, 1}};
  for (const generators::Memory& memory : dispatch.memories) {
    script.buffers.push_back(buffer_of(memory, fmt::format("memory{}", script.buffers.size())));
  }
  run.push_constants = static_cast<BufferId>(script.buffers.size());
  script.buffers.push_back(buffer_of(dispatch.push_constants, "push"));
  for (const generators::Binding& binding : dispatch.bindings) {
    const bool is_image = dispatch.memories[index(binding.memory)].is_image();
    run.bindings.push_back({.kind = is_image ? Binding::Kind::image : Binding::Kind::storage,
                            .binding = binding.number,
                            .buffer = static_cast<BufferId>(binding.memory)});
  }
  script.runs.push_back(std::move(run));
  return script;
}

State probed_values(const operational::State& state, const generators::Dispatch& dispatch) {
  State words;
  for (const operational::Scalar& value : state) words.push_back(static_cast<Value>(value.bits));
  return generators::values_in(words, dispatch.probes);
}

}  // namespace

Script transformed(Script script, process::Through& tool) {
  script.claims.clear();
  std::map<std::vector<std::uint32_t>, std::vector<std::uint32_t>> outputs;
  for (Run& run : script.runs) {
    const auto [output, is_new] = outputs.try_emplace(run.shader.spirv);
    if (is_new) output->second = tool(run.shader.spirv);
    run.shader = {"{out}", output->second, run.shader.entry_point};
  }
  return script;
}

Result<Answer> judge_output(const Script& output, const Allowed& allowed, bool chains) {
  Result<Answer> found = answer(output, {.chains = chains});
  if (!found) return unjudged(found.error());
  if (found->finding) return found_in_output(found->finding->kind, found->finding->what);
  const auto new_result = [](const std::string& values) {
    return found_in_output(Finding::Kind::forbidden_outcome, "a new result, " + values);
  };
  if (const auto wrong = allowed.objection(found->outcomes)) return new_result(*wrong);
  if (allowed.varying().empty() || !allowed.is_joint()) return found;

  const Result<std::set<operational::State>> states = allowed.states_of(output, found->lowered);
  if (!states) return unjudged(states.error());
  for (const operational::State& state : *states) {
    if (const auto wrong = allowed.objection(state)) return new_result(*wrong);
  }
  return found;
}

Result<std::optional<Finding>> judge_output(const generators::Dispatch& output,
                                            const Probed& promise) {
  const Script script = script_of(output);
  Result<Lowered> lowered = lower_script(script);
  if (!lowered) return tl::make_unexpected(lowered.error());
  lowered->workload.chains = promise.chains;

  operational::Question question;
  for (const auto& [memory, word, type] : output.probes) {
    question.watched.push_back({0,
                                static_cast<operational::ObjectId>(memory),
                                {word * sizeof(std::uint32_t), sizeof(std::uint32_t)}});
  }
  if (promise.filter) {
    question.filter = [&](const auto& state) {
      return promise.filter(probed_values(state, output));
    };
  }
  const Result<operational::Outcomes> outcomes = explore_script(script, *lowered, question);
  if (!outcomes) return tl::make_unexpected(outcomes.error());

  const std::vector<Fault> faults = faults_in({script, *lowered}, *outcomes);
  for (const Fault& fault : faults) {
    if (fault.kind != Finding::Kind::hang || !promise.may_hang)
      return Finding{fault.kind, transforming, "a new fault: " + fault.what};
  }
  for (const operational::State& state : outcomes->states) {
    if (!std::ranges::all_of(state, &operational::Scalar::is_exact)) {
      return Finding{Finding::Kind::forbidden_outcome, transforming, "an undefined outcome"};
    }
    if (State values = probed_values(state, output);
        !std::ranges::binary_search(promise.allowed, values)) {
      return Finding{Finding::Kind::forbidden_outcome, transforming, "a new outcome",
                     std::move(values)};
    }
  }
  if (faults.empty()) return std::nullopt;
  return tl::unexpected<Finding>(
      {Finding::Kind::no_answer, transforming, "the search stops where the test hangs"});
}

Result<Lowered> lower_output(const generators::Dispatch& output) {
  return lower_script(script_of(output));
}

}  // namespace litmus::script
