#include "harness/run/audit.h"

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "generators/shader/emit.h"
#include "harness/bundled/bundled_compiler.h"
#include "harness/interpreter/explore.h"
#include "results/line_diff.h"

namespace litmus::harness {
namespace {

// Without offsets, which every line after a change would differ in.
std::string listing(const std::vector<std::uint8_t>& code) {
  std::string text;
  for (const agx::Decoded& each : agx::decode_program(code))
    text += agx::print(each.instruction) + '\n';
  return text;
}

}  // namespace

Audit::Audit(const Prediction& prediction, const BundledCompiler* bundled)
    : prediction_(prediction),
      bundled_(bundled),
      promise_{
          .observed = prediction.observed(),
          .allowed = prediction.allowed(),
          .filter = prediction.judges_every_execution() ? nullptr : &*prediction.runnable().filter,
          .options = prediction.options(),
          .may_hang = prediction.may_hang()} {}

void Audit::check_tool_output(const generators::Dispatch& dispatch) {
  ++tool_outputs_;
  if (finding_) return;
  try {
    if (auto violation = check(translate(dispatch), ir_model::Form::module, dispatch, promise_)) {
      finding_ = Finding{"the --through command's output", tool_outputs_, *std::move(violation)};
      tool_at_fault_ = true;
    }
  } catch (const std::runtime_error& error) {
    gap_ = std::string("the model cannot judge the --through command's output: ") + error.what();
  }
}

Compiled Audit::compile_and_check(const generators::Dispatch& dispatch) {
  compiled_.push_back(dispatch);
  if (finding_) return bundled_->compile(dispatch, {});
  try {
    std::optional<ir_model::Violation> violation;
    Compiled compiled = bundled_->compile(
        dispatch, checkpoints(bundled_->pipeline(), dispatch, promise_, violation));
    if (violation)
      finding_ = Finding{"the compiler's IR", static_cast<std::uint32_t>(compiled_.size()),
                         *std::move(violation)};
    return compiled;
  } catch (const LimitExceeded& error) {
    gap_ = std::string("the model cannot judge the compiler's IR: ") + error.what();
    return bundled_->compile(dispatch, {});
  }
}

std::optional<results::Blame> Audit::blame() const {
  if (tool_at_fault_) return results::Blame{"the --through command"};
  for (const generators::Dispatch& dispatch : compiled_) {
    const auto blamed =
        ir_model::blame(translate(dispatch), bundled_->pipeline(), dispatch, promise_);
    if (!blamed) continue;
    if (blamed->ir_before.empty())
      return results::Blame{blamed->pass + ", or the module given to it"};
    return results::Blame{blamed->pass, results::line_diff(blamed->ir_before, blamed->ir_after)};
  }
  for (const generators::Dispatch& dispatch : compiled_) {
    if (auto blamed = blame_machine_pass(dispatch)) return blamed;
  }
  return std::nullopt;
}

std::optional<results::Blame> Audit::blame_machine_pass(
    const generators::Dispatch& dispatch) const {
  std::optional<results::Blame> blamed;
  std::string before;
  const auto try_stage = [&](std::string_view pass, const compiler::MachineShader& machine) {
    if (blamed) return;
    const Compiled stage = bind_memory(compiler::pack(machine), dispatch);
    std::string after = listing(stage.launch.main);
    if (breaks_on_interpreter(stage)) {
      blamed = results::Blame{std::string(pass)};
      if (!before.empty()) blamed->diff = results::line_diff(before, after);
    }
    before = std::move(after);
  };
  bundled_->compile(dispatch, {.after_machine = try_stage});
  return blamed;
}

bool Audit::breaks_on_interpreter(const Compiled& compiled) const {
  const auto [outcomes, fault, states] = interpreter::explore(compiled.launch, compiled.probes);
  if (fault && !(fault->never_ends && prediction_.may_hang())) return true;
  return std::ranges::any_of(outcomes, [&](const interpreter::Outcome& outcome) {
    return prediction_.forbids({outcome.begin(), outcome.end()});
  });
}

}  // namespace litmus::harness
