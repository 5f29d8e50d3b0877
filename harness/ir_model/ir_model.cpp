#include "harness/ir_model/ir_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/text.h"
#include "harness/ir_model/address_space.h"
#include "harness/ir_model/translation.h"
#include "litmus/model/outcomes.h"

namespace litmus::ir_model {
namespace {

model::Rules rules_for(const compiler::Shader& shader, Form form, const ModelOptions& options) {
  const bool is_compiled = form == Form::compiled;
  // The passes widen scopes, which loses no order unless scopes must be equal.
  const bool wants_equal_scopes =
      shader.memory_model == compiler::MemoryModel::opencl && !is_compiled;
  const bool is_opencl = shader.stage == compiler::Stage::kernel;
  return {.model = wants_equal_scopes ? model::MemoryModel::opencl
                   : is_opencl        ? model::MemoryModel::opencl_3_1
                                      : model::MemoryModel::vulkan,
          .chains = options.chains || is_opencl,
          .reached_by_semantics =
              shader.availability_lowered ? Sharing::coherent : Sharing::non_private,
          .cumulative_fences = is_compiled,
          .split_atomics = is_compiled};
}

std::optional<Violation> judge(const compiler::Shader& shader, const Translation& translation,
                               const Promise& promise) {
  if (translation.has_divergent_barrier) {
    return Violation{Violation::Kind::divergent_barrier,
                     "a control barrier that only some of the invocations it gathers can reach"};
  }
  const model::Program& program = translation.program;
  const model::Outcomes outcomes = model::find_outcomes(
      program,
      {.listed = program.probes.size(), .variables = promise.observed, .filter = promise.filter});
  if (outcomes.race) {
    const auto describe = [&](const model::Event& event) {
      return compiler::print(shader, *translation.origins[event.origin]);
    };
    return Violation{Violation::Kind::new_race,
                     fmt::format("a new race between `{}` and `{}`", describe(outcomes.race->first),
                                 describe(outcomes.race->second))};
  }
  for (const State& state : outcomes.states) {
    if (std::ranges::binary_search(promise.allowed, state)) continue;
    return Violation{Violation::Kind::new_outcome, "a new outcome", state};
  }
  if (outcomes.is_cut) throw LimitExceeded("the shader allows too many final states to list");

  if (!outcomes.hang.empty() && !promise.may_hang) {
    return Violation{Violation::Kind::never_ends, "an execution that never ends"};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Violation> check(const compiler::Shader& shader, Form form,
                               const generators::Dispatch& dispatch, const Promise& promise) {
  try {
    Translation translation = translate(shader, dispatch);
    translation.program.rules = rules_for(shader, form, promise.options);
    return judge(shader, translation, promise);
  } catch (const StrayAccess& stray) {
    return Violation{Violation::Kind::stray_access,
                     fmt::format("an access outside its memory: `{}`",
                                 compiler::print(shader, *stray.instruction))};
  }
}

compiler::Observer checkpoints(const compiler::Pipeline& pipeline,
                               const generators::Dispatch& dispatch, const Promise& promise,
                               std::optional<Violation>& found) {
  return {.after_ir = [&, passes_left = pipeline.ir.size()](
                          std::string_view pass, const compiler::Shader& shader, bool) mutable {
    const bool is_last = passes_left-- == 0;  // the front end is reported first
    if (found || (pass != compiler::splitting_name && !is_last)) return;
    found = check(shader, Form::compiled, dispatch, promise);
  }};
}

std::optional<Blame> blame(compiler::Shader shader, const compiler::Pipeline& pipeline,
                           const generators::Dispatch& dispatch, const Promise& promise) {
  std::optional<Blame> blamed;
  std::optional<compiler::Shader> before;
  const auto after_ir = [&](std::string_view pass, const compiler::Shader& after, bool) {
    if (blamed || after == before) return;
    if (auto violation = check(after, before ? Form::compiled : Form::module, dispatch, promise)) {
      blamed = Blame{std::string(pass), std::move(*violation),
                     before ? compiler::print(*before) : "", compiler::print(after)};
    }
    before = after;
  };
  compiler::run_ir_passes(shader, pipeline, {.after_ir = after_ir});
  return blamed;
}

}  // namespace litmus::ir_model
