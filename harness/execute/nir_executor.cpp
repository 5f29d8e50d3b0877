#include "harness/execute/nir_executor.h"

#include <fmt/core.h>

#include "generators/shader/values.h"
#include "harness/attempt.h"
#include "litmus/operational/to_program.h"
#include "litmus/search/outcomes.h"

namespace litmus::harness {
namespace {

using Kind = Finding::Kind;

std::string_view doubt_in(operational::Undecided::Cause cause) {
  using enum operational::Undecided::Cause;
  switch (cause) {
    case inexact_value: return "a value that Vulkan does not fix decides what is done";
    case load_buffering: return "a read may take its value from a write that comes of it";
    case mixed_atomics: break;
  }
  return "atomics of different sizes or scopes meet";
}

class NirSearch {
 public:
  NirSearch(const nir::Lowered& lowered, const Module& module)
      : lowered_(lowered), module_(module) {
    for (const auto& [memory, word, type] : module.dispatch.probes) {
      watched_.push_back({0,
                          static_cast<operational::ObjectId>(memory),
                          {word * sizeof(std::uint32_t), sizeof(std::uint32_t)}});
    }
  }

  // The search that answered for the source goes first, since the two differ over executions that
  // justify themselves.
  Observation run() const {
    const bool is_litmus_test = !module_.share_of_time;
    if (auto seen = is_litmus_test ? axiomatically() : std::nullopt) return *std::move(seen);
    try {
      return by_running();
    } catch (const operational::Undecided& doubt) {
      if (auto seen = is_litmus_test ? std::nullopt : axiomatically()) return *std::move(seen);
      throw std::runtime_error(fmt::format("{} at {}", doubt_in(doubt.cause), quote(doubt.site)));
    }
  }

 private:
  std::string quote(const model::Operation& operation) const {
    return fmt::format("`{}`", lowered_.origins.at(operation.origin));
  }
  std::string quote(const operational::Site& site) const {
    return quote(lowered_.workload.dispatches.front().code.steps[site.step].operation);
  }

  static Finding fault(Kind kind, std::string what) {
    return {kind, Finding::Stage::compile, std::move(what)};
  }
  Finding race(const auto& first, const auto& second) const {
    return fault(Kind::race,
                 fmt::format("a new race between {} and {}", quote(first), quote(second)));
  }
  static Finding hang() { return fault(Kind::hang, "an execution that never ends"); }

  State values_of(const auto& state, const auto& scalar_of) const {
    State words;
    words.reserve(state.size());
    for (const auto& each : state) words.push_back(static_cast<Value>(scalar_of(each).bits));
    return generators::values_in(words, module_.dispatch.probes);
  }

  // Nothing where only the other search can tell.
  std::optional<Observation> axiomatically() const try {
    operational::ScalarTable table;
    const std::optional<model::Program> program = to_program(lowered_.workload, watched_, table);
    if (!program) return std::nullopt;
    const model::Outcomes found = find_outcomes(*program, {.listed = watched_.size()});
    const bool strands_a_barrier =
        std::ranges::count(found.hang, model::Wait::Kind::at_barrier, &model::Wait::kind) != 0;
    if (found.stray_access || strands_a_barrier || found.is_cut || (found.race && module_.filter))
      return std::nullopt;
    Observation seen;
    for (const State& state : found.states)
      seen.histogram[values_of(state, [&](Value value) { return table.scalar_of(value); })] = 1;
    if (!found.hang.empty()) seen.fault = hang();
    if (found.race) seen.fault = race(found.race->first, found.race->second);
    return seen;
  } catch (const LimitExceeded&) {
    return std::nullopt;
  } catch (const operational::ScalarTable::Inexact&) {
    return std::nullopt;
  }

  Observation by_running() const {
    operational::Question question{watched_};
    if (module_.filter) {
      question.filter = [&](const auto& state) {
        return module_.filter(values_of(state, std::identity{}));
      };
    }
    operational::Outcomes found;
    Observation seen;
    try {
      found = explore(lowered_.workload, question);
    } catch (operational::CutShort& limit) {
      // Where every access is as good as atomic, a lost barrier makes no race and very many states.
      found.states = std::move(limit.states);
      seen.cut = fault(Kind::limit, limit.what());
    }
    if (!found.is_complete)
      seen.cut = fault(Kind::no_answer, "the search stops where the test hangs");
    seen.fault = first_fault(found);
    for (const operational::State& state : found.states) {
      seen.histogram[values_of(state, std::identity{})] = 1;
      if (seen.fault || module_.share_of_time ||
          std::ranges::all_of(state, &operational::Scalar::is_exact)) {
        continue;
      }
      seen.fault = fault(Kind::forbidden_outcome, "an outcome that is not defined");
    }
    return seen;
  }

  std::optional<Finding> first_fault(const operational::Outcomes& found) const {
    if (found.race) return race(found.race->first.site, found.race->second.site);
    if (found.stray) {
      return fault(Kind::stray_access,
                   "an access outside its memory: " + quote(found.stray->access.site));
    }
    if (found.divergence) {
      return fault(Kind::divergent_barrier,
                   "a control barrier that only some of the invocations it gathers reach: " +
                       quote(found.divergence->waiting));
    }
    if (found.unreachable) return fault(Kind::unreachable, "code that must never be reached");
    if (found.unwritten) {
      return fault(Kind::unwritten_memory, "a result that depends on memory never written: " +
                                               quote(found.unwritten->read.site));
    }
    if (!found.hang.empty()) return hang();
    return std::nullopt;
  }

  const nir::Lowered& lowered_;
  const Module& module_;
  std::vector<operational::Watch> watched_;
};

}  // namespace

Result<Observation> NirExecutor::execute(const Module& module, const Compiled& compiled) {
  const NirText& text = compiled.nir.value();
  return observe_nir(text.last, nir::Form::final, text.machine, module);
}

Result<Observation> observe_nir(std::string_view text, nir::Form form, const nir::Machine& machine,
                                const Module& module) {
  const auto unjudged = [&](Finding why) {
    why.what = fmt::format("the model cannot judge {}'s NIR: {}", machine.driver->title, why.what);
    return why;
  };
  const auto search = [&] {
    const nir::Lowered lowered =
        lower_shader(nir::read_shader(text), form, machine, module.dispatch,
                     module.share_of_time ? nir::Busy::many : nir::Busy::few);
    Observation seen = NirSearch(lowered, module).run();
    if (seen.cut) seen.cut = unjudged(*seen.cut);
    return seen;
  };
  return attempt<Observation>(Finding::Stage::compile, search).map_error(unjudged);
}

}  // namespace litmus::harness
