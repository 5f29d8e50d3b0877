#include "harness/judge/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "harness/attempt.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/script/run/through.h"
#include "results/digest.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

using Kind = Finding::Kind;
using Stage = Finding::Stage;

std::string describe(const Plan& plan, const State& state) {
  std::vector<std::string> names;
  names.reserve(plan.observed.size());
  for (const Variable& variable : plan.observed) names.push_back(name_of(plan.runnable, variable));
  return results::describe_state(names, state);
}

// What the bundled front end cannot read is judged as a user's shader would be.
Result<std::optional<Finding>> judge_output(const Plan& plan, ir_model::Checker& checker,
                                            const generators::Dispatch& output) {
  const Result<compiler::Shader> shader = translate(output);
  if (shader) return checker.check(*shader, ir_model::Form::module, output);
  if (output.stage != ShaderStage::compute || output.memory_model == MemoryModel::opencl) {
    return tl::make_unexpected(shader.error());
  }
  return script::judge_output(
      output, {plan.allowed, plan.race_filter(), plan.options.chains, plan.may_hang});
}

// The first fault that the model finds. Short of one, why some stage cannot be judged, if any.
Result<std::optional<Finding>> judge_in_model(const Plan& plan, std::span<const Trial> trials) {
  Result<std::optional<Finding>> found;
  ir_model::Checker checker(promise_of(plan));
  const auto check = [&](const Module& module, Stage stage, const char* where, const auto& step) {
    if (found && *found) return;
    auto checked = attempt<std::optional<Finding>>(stage, step);
    if (!checked) {
      found = tl::unexpected<Finding>(
          {checked.error().kind == Kind::limit ? Kind::limit : Kind::no_answer, stage,
           fmt::format("the model cannot judge {}: {}", where, checked.error().what)});
    } else if (const std::optional<Finding>& fault = *checked) {
      const std::string state = fault->state ? ", " + describe(plan, *fault->state) : "";
      found = Finding{
          fault->kind,  stage, fmt::format("the model finds in {} {}{}", where, fault->what, state),
          fault->state, {},    module.role_order};
    }
  };
  for (const Trial& trial : trials) {
    if (!trial.module) continue;
    const Module& module = *trial.module;
    // No reader has the vertex stage, whatever the tool writes, so only a device judges it.
    if (module.is_transformed && !module.stress && module.dispatch.stage != ShaderStage::vertex) {
      check(module, Stage::transform, "the --through command's output",
            [&] { return judge_output(plan, checker, module.dispatch); });
    }
    if (!trial.compiled) continue;
    for (const AfterPass<compiler::Shader>& stage : trial.compiled->ir_stages) {
      check(module, Stage::compile, "the compiler's IR", [&] {
        return checker.check(stage.program, ir_model::Form::compiled, module.dispatch);
      });
    }
  }
  return found;
}

Finding found_in(const NirText& nir, const Plan& plan, Finding failure, const Observation& seen) {
  std::vector<std::string> parts;
  if (failure.state) parts.push_back("a new outcome, " + describe(plan, *failure.state));
  if (seen.fault && (seen.fault->kind != Kind::hang || !plan.may_hang))
    parts.push_back(seen.fault->what);
  failure.what = fmt::to_string(fmt::join(parts, ", and "));
  return nir.blamed_for(std::move(failure));
}

std::optional<Finding> nothing_learned(const Plan& plan, const Observation& observation) {
  if (observation.cut) return observation.cut;
  const Histogram& seen = observation.histogram;
  if (seen.empty()) return Finding{Kind::never_ran, Stage::execute, "no execution ran to its end"};
  // A Khronos test may assume the very outcome that is forbidden; not seeing it is the point.
  if (!plan.filter_can_pass && plan.runnable.expectations.empty()) {
    return Finding{Kind::never_ran, Stage::plan,
                   "no execution that the model allows passes the filter"};
  }
  const auto passes = [&](const auto& entry) { return plan.passes_filter(entry.first); };
  if (plan.runnable.filter && plan.filter_can_pass && std::ranges::none_of(seen, passes)) {
    return Finding{Kind::never_ran, Stage::execute,
                   "no execution passed the filter, so the guarded path never ran"};
  }
  return std::nullopt;
}

std::optional<results::MachineCode> machine_code_of(std::span<const Trial> trials) {
  results::Digest digest;
  results::MachineCode totals;
  for (const Trial& trial : trials) {
    if (trial.observation && trial.compiled->has_only_nir()) {
      // The header has a hash of the source, and fields that come and go between versions.
      const std::string& nir = trial.compiled->nir->last;
      const std::string_view body = std::string_view(nir).substr(nir.find("\nimpl ") + 1);
      digest.add(body);
      for (std::size_t at = 0; (at = body.find("@barrier ", at)) != std::string_view::npos; ++at)
        ++totals.barriers;
      continue;
    }
    if (!trial.observation || !trial.compiled->code) return std::nullopt;
    const agx::Launch& launch = trial.compiled->code->launch;
    for (const std::vector<std::uint8_t>* program : {&launch.main, &launch.preamble}) {
      digest.add({reinterpret_cast<const char*>(program->data()), program->size()});
    }
    const agx::OrderingCounts counts = agx::count_ordering(launch.main);
    totals.barriers += counts.barriers;
    totals.waits += counts.waits;
  }
  totals.hash = digest.hex();
  return totals;
}

}  // namespace

ir_model::Promise promise_of(const Plan& plan) {
  return {plan.observed, plan.allowed, plan.judges_every_execution ? nullptr : &*plan.filter,
          plan.options, plan.may_hang};
}

Observation sum_of(std::span<const Trial> trials) {
  Observation sum;
  for (const auto& [module, compiled, seen] : trials) {
    if (!seen) continue;
    for (const auto& [state, count] : seen->histogram) sum.histogram[state] += count;
    sum.discarded += seen->discarded;
    for (const std::string& each : seen->unchecked) {
      if (std::ranges::count(sum.unchecked, each) == 0) sum.unchecked.push_back(each);
    }
    if (!sum.cut) sum.cut = seen->cut;
    if (!seen->fault ||
        (sum.fault && (sum.fault->kind != Kind::hang || seen->fault->kind == Kind::hang)))
      continue;
    sum.fault = seen->fault;
    sum.fault->role_order = module->role_order;
  }
  return sum;
}

std::optional<Finding> failure_in(const Plan& plan, const Observation& seen) {
  const auto is_forbidden = [&](const auto& entry) { return plan.forbids(entry.first); };
  if (const auto first = std::ranges::find_if(seen.histogram, is_forbidden);
      first != seen.histogram.end()) {
    const auto others = std::ranges::count_if(seen.histogram, is_forbidden) - 1;
    return Finding{Kind::forbidden_outcome, Stage::execute,
                   "forbidden outcome " + describe(plan, first->first) +
                       (others == 0 ? "" : fmt::format(", and {} more", others)),
                   first->first};
  }
  if (!seen.fault || (seen.fault->kind == Kind::hang && plan.may_hang)) return std::nullopt;
  Finding fault = *seen.fault;
  fault.what = "broken code: " + fault.what;
  return fault;
}

Verdict judge(const Plan& plan, std::span<const Trial> trials) {
  const Result<std::optional<Finding>> judged = judge_in_model(plan, trials);
  const std::optional<Finding> in_model = judged.value_or(std::nullopt);
  Observation seen = sum_of(trials);
  // A failure stands even if the run could not go on after it.
  if (auto failure = failure_in(plan, seen); failure || in_model) {
    const Result<Compiled>& first = trials.front().compiled;
    if (failure && first && first->has_only_nir())
      failure = found_in(*first->nir, plan, *std::move(failure), seen);
    return {failure ? failure : in_model, in_model, std::move(seen)};
  }
  if (const Result<Observation>& last = trials.back().observation; !last) {
    // Otherwise a tool could turn a test into a skip by writing what nothing here can read.
    return {!judged && last.error().kind == Kind::unsupported ? judged.error() : last.error()};
  }
  std::optional<Finding> finding = judged ? nothing_learned(plan, seen) : judged.error();
  return {std::move(finding), std::nullopt, std::move(seen)};
}

results::TestResult with_verdict(results::TestResult result, const Plan& plan,
                                 std::span<const Trial> trials, const Verdict& verdict) {
  if (const auto& seen = verdict.seen) {
    // States that fail the filter are left out, unless one is forbidden or there are no others.
    const auto is_listed = [&](const auto& entry) { return plan.passes_filter(entry.first); };
    const bool lists_all =
        plan.judges_every_execution && std::ranges::none_of(seen->histogram, is_listed);
    if (lists_all) result.allowed = plan.allowed;
    for (const auto& entry : seen->histogram) {
      const bool forbidden = plan.forbids(entry.first);
      if (lists_all || forbidden || is_listed(entry)) {
        result.observed->push_back({entry.first, entry.second, forbidden});
      }
    }
    result.discarded = seen->discarded;
    result.unchecked = seen->unchecked;
    result.code = machine_code_of(trials);
  }
  if (verdict.finding) return concluded(std::move(result), *verdict.finding);
  result.status = results::Status::pass;
  result.reason = fmt::to_string(fmt::join(plan.changes, "; "));
  return result;
}

}  // namespace litmus::harness
