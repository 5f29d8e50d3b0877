#include "harness/script/run/walk.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/attempt.h"
#include "harness/execute/interpreter/explore.h"
#include "harness/pace/pace.h"
#include "harness/script/answer/launch.h"
#include "harness/script/answer/numbers.h"
#include "harness/script/answer/truth.h"
#include "harness/script/run/run_dispatch.h"
#include "harness/script/run/subgroups.h"

namespace litmus::script {
namespace {

using harness::attempt;
using Kind = Finding::Kind;
using Stage = Finding::Stage;

// Of the memories that one run leaves for the next. A device's are a sample in any case.
constexpr std::size_t most_sampled_starts = 4;
constexpr std::size_t most_starts = 1024;
constexpr std::size_t most_start_bytes = std::size_t{128} << 20;
// A longer trace costs more than the verdict, and nobody would read it.
constexpr std::uint64_t most_traced_invocations = 64;

struct Path {
  Snapshot memory;
  operational::State varying;  // so far
};

operational::Scalar value_at(const Snapshot& memory, const operational::Watch& scalar) {
  return {memory.read(static_cast<BufferId>(scalar.object), scalar.extent)};
}

operational::Scalar value_at(const Snapshot& memory, const Slot& slot) {
  return {memory.read(slot.buffer, {slot.offset, static_cast<std::uint8_t>(slot.type.bits / 8)})};
}

bool is_true(const Claim& claim, const Predicate& predicate, const Snapshot& memory) {
  const auto value_of = [&](std::uint32_t slot) { return value_at(memory, claim.slots[slot]); };
  return truth_of(predicate, claim.slots, value_of) != Truth::no;
}

// ": result, byte 4 is 7", for a conjunction of comparisons such as an EXPECT.
std::string counterexample(const Claim& claim, const Predicate& part, const Snapshot& memory) {
  if (part.kind == Predicate::Kind::compare && part.left.slot) {
    const Slot& slot = claim.slots[*part.left.slot];
    return fmt::format(": {} is {}", slot.name, describe_value(value_at(memory, slot), slot.type));
  }
  if (part.kind != Predicate::Kind::all_of) return "";
  for (const Predicate& operand : part.operands) {
    if (!is_true(claim, operand, memory)) return counterexample(claim, operand, memory);
  }
  return "";
}

class Walker {
 public:
  Walker(const harness::Target& target, const Subject& subject,
         std::span<const operational::Watch> shown, const harness::Observer& observer)
      : target_(target), subject_(subject), shown_(shown), observer_(observer) {}

  Walked walk() && {
    std::vector<Path> starts{{snapshot_of(subject_.sent)}};
    for (; run_ < subject_.sent.runs.size() && !walked_.finding; ++run_) {
      next_.clear();
      next_bytes_ = 0;
      walked_.finding = take_run(starts);
      starts = std::move(next_);
    }
    if (walked_.finding) return std::move(walked_);
    if (is_cut_) {
      walked_.finding = too_large("a run leaves more memories than the next can start from");
    } else if (walked_.sightings.empty()) {
      walked_.finding = {Kind::never_ran, Stage::execute,
                         subject_.written.filter ? "no execution passed the filter"
                                                 : "no execution ran to its end"};
    }
    return std::move(walked_);
  }

 private:
  bool is_last_run() const { return run_ + 1 == subject_.sent.runs.size(); }

  Finding too_large(std::string_view limit) const {
    return {Kind::limit, Stage::execute,
            fmt::format("the interpreter cannot hold this launch: {}; {}; or run it on a Vulkan "
                        "device with --device",
                        limit, how_to_launch_less(subject_.written))};
  }

  std::optional<Finding> take_run(const std::vector<Path>& starts) {
    const Result<RunDispatch> launch = RunDispatch::make(subject_.sent, run_);
    if (!launch) return launch.error();
    for (const Path& start : starts) {
      harness::Module module{launch->over(start.memory)};
      module.share_of_time = 1.0 / static_cast<double>(subject_.sent.runs.size() * starts.size());
      if (target_.is_paced) module.goes_on = harness::fixed_pace();
      if (!subject_.traits[run_].uses_subgroups) {
        module.dispatch.subgroup_size = 0;
      } else if (&start == starts.data()) {
        if (auto other = check_subgroup_layout(target_, module.dispatch)) return other;
      }
      const Result<harness::Compiled> compiled = compile(module.dispatch);
      if (!compiled) return compiled.error();
      const Result<harness::Observation> seen = execute(module, *compiled);
      if (!seen) return seen.error();

      for (const auto& [probed, count] : seen->histogram) {
        Path path{launch->after(start.memory, probed, subject_.answer.outcomes.endings[run_]),
                  start.varying};
        std::optional<Finding> finding = judge(std::move(path), count);
        if (!finding) continue;
        finding->trace = trace_to(module.dispatch, *compiled, probed);
        if (!compiled->has_only_nir() || finding->kind != Kind::forbidden_outcome) return finding;
        finding->what = "a " + finding->what + (seen->fault ? ", and " + seen->fault->what : "");
        return compiled->nir->blamed_for(*std::move(finding));
      }
      if (seen->fault && compiled->has_only_nir() && subject_.is_sound_unfiltered)
        return compiled->nir->blamed_for(*seen->fault);
      if (seen->fault && observer_ && subject_.is_sound_unfiltered) return seen->fault;
      if (seen->fault) return weigh(*seen->fault, module.dispatch);
      if (seen->cut) return seen->cut;
    }
    return std::nullopt;
  }

  Result<harness::Compiled> compile(const generators::Dispatch& dispatch) const {
    if (!target_.compiler || observer_) return harness::Compiled{};
    return attempt<harness::Compiled>(Stage::compile, [&] {
      return target_.compiler->compile(dispatch, harness::Stages::checkpoints);
    });
  }

  Result<harness::Observation> execute(const harness::Module& module,
                                       const harness::Compiled& compiled) const {
    const auto step = [&]() -> Result<harness::Observation> {
      try {
        return observer_ ? observer_(run_, module) : target_.executor->execute(module, compiled);
      } catch (const interpreter::Undecided& lack) {
        return unsupported(Stage::execute,
                           std::string("the interpreter cannot run it: ") + lack.what());
      }
    };
    return attempt<harness::Observation>(Stage::execute, step).map_error([&](Finding why) {
      if (why.kind == Kind::limit && compiled.code) return too_large(why.what);
      if (why.kind == Kind::no_answer && !compiled.code && subject_.traits[run_].may_wait) {
        why.what += "; if invocations wait for each other, Vulkan does not promise them progress";
      }
      return why;
    });
  }

  Trace trace_to(const generators::Dispatch& dispatch, const harness::Compiled& compiled,
                 const State& probed) const {
    const std::uint64_t invocations = dispatch.workgroups.count() * dispatch.workgroup_size.count();
    if (!compiled.code || invocations > most_traced_invocations) return {};
    const auto search = [&] { return target_.executor->trace_to(*compiled.code, probed); };
    return attempt<Trace>(Stage::execute, search).value_or(Trace{});
  }

  // The model schedules every invocation fairly, and the lanes of a SIMD-group move in step.
  Finding weigh(Finding fault, const generators::Dispatch& dispatch) const {
    if (!subject_.is_sound_unfiltered) {
      return {Kind::never_ran, Stage::execute,
              fault.what + "; that may be the fault of an execution that fails the filter"};
    }
    if (fault.kind == Kind::hang && subject_.traits[run_].may_wait &&
        dispatch.workgroup_size.count() > 1) {
      return {Kind::never_ran, Stage::execute,
              fault.what +
                  "; if invocations of one subgroup wait for each other, Vulkan does not "
                  "promise them progress"};
    }
    fault.what = "broken code: " + fault.what;
    return fault;
  }

  // lavapipe leaves a loop after 65,535 iterations, so a long wait goes on as if it had ended.
  Finding forbidden(const std::string& values) const {
    if (subject_.traits[run_].may_wait && target_.environment.device.starts_with("llvmpipe")) {
      return {
          Kind::never_ran, Stage::execute,
          fmt::format("the result is {}; but lavapipe gives up a loop that waits too long, and "
                      "Vulkan does not promise progress to invocations that wait for each other",
                      values)};
    }
    return {Kind::forbidden_outcome, Stage::execute, "forbidden result " + values};
  }

  std::optional<Finding> false_claim(const Snapshot& memory) const {
    for (const Claim& claim : subject_.written.claims) {
      if (claim.runs_before != run_ + 1 || claim.quantifier == Quantifier::exists) continue;
      const bool must_hold = claim.quantifier == Quantifier::for_all;
      if (is_true(claim, claim.predicate, memory) == must_hold) continue;
      return Finding{Kind::false_claim, Stage::execute,
                     fmt::format("{}: `{:.100}` is false on this target{}. Vulkan allows that much "
                                 "error, so the claim needs a wider tolerance",
                                 claim.where, claim.text,
                                 must_hold ? counterexample(claim, claim.predicate, memory) : "")};
    }
    return std::nullopt;
  }

  std::optional<Finding> judge(Path path, std::uint64_t count) {
    const std::optional<Claim>& filter = subject_.written.filter;
    if (filter && filter->runs_before == run_ + 1 &&
        !is_true(*filter, filter->predicate, path.memory)) {
      return std::nullopt;
    }
    for (const operational::Watch& scalar : subject_.allowed.varying()) {
      if (scalar.after == run_) path.varying.push_back(value_at(path.memory, scalar));
    }
    std::optional<std::string> wrong = subject_.allowed.objection(run_, path.memory);
    if (!wrong && is_last_run()) wrong = subject_.allowed.objection(path.varying);
    const std::optional<Finding> finding = wrong ? forbidden(*wrong) : false_claim(path.memory);
    if (is_last_run()) {
      operational::State state;
      for (const operational::Watch& scalar : shown_) {
        const std::size_t at = state.size();
        state.push_back(at < path.varying.size() ? path.varying[at]
                                                 : value_at(path.memory, scalar));
      }
      walked_.sightings[state] += count;
      if (finding && finding->kind == Kind::forbidden_outcome) walked_.forbidden = state;
    } else {
      keep(std::move(path));
    }
    return finding;
  }

  void keep(Path path) {
    const bool is_sampled = target_.executor->frame().has_value();
    if (next_.size() == (is_sampled ? most_sampled_starts : most_starts) ||
        next_bytes_ > most_start_bytes) {
      is_cut_ = !is_sampled;
      return;
    }
    for (const Snapshot::Held& held : path.memory.buffers) next_bytes_ += held.bytes.size();
    next_.push_back(std::move(path));
  }

  const harness::Target& target_;
  const Subject& subject_;
  std::span<const operational::Watch> shown_;
  const harness::Observer& observer_;
  std::uint32_t run_ = 0;
  std::vector<Path> next_;
  std::size_t next_bytes_ = 0;
  bool is_cut_ = false;
  Walked walked_;
};

}  // namespace

Walked walk(const harness::Target& target, const Subject& subject,
            std::span<const operational::Watch> shown, const harness::Observer& observer) {
  return Walker(target, subject, shown, observer).walk();
}

}  // namespace litmus::script
