#include "harness/judge/blame_nir.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "harness/attempt.h"
#include "harness/execute/nir_executor.h"
#include "harness/judge/nir_diff.h"
#include "results/line_diff.h"

namespace litmus::harness {
namespace {

using results::Blame;
using results::Exhibit;

// For all the stages together, each of which may take the model its whole time limit.
constexpr std::chrono::seconds judging_limit{60};

// The failure that a stage lets in, or nothing if it is sound, or why it cannot be judged.
using Judged = Result<std::optional<Finding>>;

// Until it has run, only a flag that is not printed says that workgroup memory starts as zeros.
constexpr std::string_view zeroing_pass = "nir_zero_initialize_shared_memory";
// After it a helper's writes are masked only where Honeykrisp's rules say that the hardware does
// so.
constexpr std::string_view guarding_pass = "nir_lower_helper_writes";

bool has_pass(std::span<const AfterPass<std::string>> stages, std::string_view pass) {
  return std::ranges::count(stages, pass, &AfterPass<std::string>::pass) != 0;
}

class StageJudge {
 public:
  StageJudge(Compiler& compiler, const Rerun& rerun) : compiler_(compiler), rerun_(rerun) {}

  // A stage that breaks NIR's own rules in a way that this driver's back end makes right is not
  // what made this test fail.
  Judged judge(std::size_t shader, std::size_t stage) {
    const NirText& text = shaders_.at(shader);
    const std::span all(text.stages);
    if (text.machine.driver == &nir::honeykrisp && has_pass(all.first(stage + 1), guarding_pass))
      return judge_as(nir::Form::final, shader, stage);
    Judged judged = judge_as(nir::Form::in_passes, shader, stage);
    if (!judged || !*judged) return judged;
    if ((*judged)->kind == Finding::Kind::unwritten_memory &&
        has_pass(all.subspan(stage + 1), zeroing_pass))
      return tl::unexpected<Finding>({.what = "workgroup memory is yet to be zeroed"});
    if (text.last.empty()) return judged;
    const Judged by_back_end = judge_as(nir::Form::final, shader, stage);
    return by_back_end && !*by_back_end ? by_back_end : judged;
  }

  // Those that have been compiled so far.
  const std::map<std::size_t, NirText>& shaders() const { return shaders_; }

  // Any other shader of the test is as spirv_to_nir left it.
  Judged judge_as(nir::Form form, std::size_t suspect, std::size_t stage) {
    if (spent_ > judging_limit) {
      return tl::unexpected<Finding>(
          {.what = fmt::format("the stages took the model more than {} seconds",
                               judging_limit.count())});
    }
    std::optional<Finding> unjudged;
    std::optional<Finding> cut;
    std::optional<Finding> failure = rerun_([&](std::size_t shader, const Module& module) {
      Result<Observation> seen = shader == suspect
                                     ? observe(shader, module, stage, form)
                                     : observe(shader, module, 0, nir::Form::in_passes);
      if (!seen) unjudged = seen.error();
      if (seen && seen->cut) cut = seen->cut;
      return seen;
    });
    if (failure && results::concluded({}, *failure).status != results::Status::fail)
      unjudged = unjudged.value_or(*failure);
    if (!failure && cut) unjudged = cut;
    if (!unjudged) return failure;
    return tl::make_unexpected(*unjudged);
  }

 private:
  Result<Observation> observe(std::size_t shader, const Module& module, std::size_t stage,
                              nir::Form form) {
    if (!shaders_.contains(shader)) {
      Result<Compiled> compiled = attempt<Compiled>(
          Finding::Stage::compile, [&] { return compiler_.compile(module.dispatch, Stages::all); });
      if (!compiled) return tl::make_unexpected(compiled.error());
      if (!compiled->nir) return unsupported(Finding::Stage::compile, "");
      shaders_[shader] = with_last_stage(*std::move(compiled->nir));
    }
    const NirText& text = shaders_[shader];
    if (text.stages.empty()) return unsupported(Finding::Stage::compile, "");
    const auto start = std::chrono::steady_clock::now();
    Result<Observation> seen = observe_nir(text.stages[stage].program, form, text.machine, module);
    spent_ += std::chrono::steady_clock::now() - start;
    return seen;
  }

  // The stages end with the text that the verdict rests on. A back end may run passes of its own
  // after that, and Mesa prints only after those that are called through its NIR_PASS macro.
  static NirText with_last_stage(NirText text) {
    if (text.stages.empty() || text.last.empty()) return text;
    const std::size_t lines = plain_nir(text.last).size();
    const auto same =
        std::find_if(text.stages.rbegin(), text.stages.rend(), [&](const auto& stage) {
          return plain_nir(stage.program).size() == lines &&
                 nir_diff(stage.program, text.last).empty();
        });
    if (same == text.stages.rend())
      text.stages.push_back({"the code after " + text.stages.back().pass, text.last});
    else
      text.stages.erase(same.base(), text.stages.end());
    return text;
  }

  Compiler& compiler_;
  const Rerun& rerun_;
  std::map<std::size_t, NirText> shaders_;
  std::chrono::steady_clock::duration spent_{};
};

// The fault comes in after the stage `sound`, and no later than `faulty`. None between was judged.
struct Bounds {
  std::optional<std::size_t> sound;
  std::optional<std::size_t> faulty;
  std::string failure;
  std::string why_unjudged;
  bool lacks_guards =
      false;  // the NIR is sound only if the hardware masks all of a helper's writes
};

// From the end, since a fault that a later pass takes out again is not this one.
Bounds find_bounds(StageJudge& judge, std::size_t shader) {
  Bounds bounds;
  for (std::size_t stage = judge.shaders().at(shader).stages.size();
       stage-- > 0 && !bounds.sound;) {
    const Judged judged = judge.judge(shader, stage);
    if (!judged)
      bounds.why_unjudged = judged.error().what;
    else if (*judged)
      bounds = {.faulty = stage, .failure = (*judged)->what};
    else
      bounds.sound = stage;
  }
  const NirText& text = judge.shaders().at(shader);
  if (bounds.sound && !bounds.faulty && text.machine.driver == &nir::honeykrisp &&
      !has_pass(text.stages, guarding_pass)) {
    const Judged unmasked = judge.judge_as(nir::Form::final, shader, *bounds.sound);
    if (unmasked && *unmasked) return {.failure = (*unmasked)->what, .lacks_guards = true};
  }
  return bounds;
}

void add_listings(std::vector<Exhibit>& exhibits, const NirText& text) {
  const std::string_view title = text.machine.driver->title;
  if (!text.last.empty())
    exhibits.push_back({fmt::format("{}'s last NIR", title), plain_nir(text.last)});
  std::vector<std::string_view> assembly = results::split_lines(text.assembly);
  // Turnip's statistics number the programs of its process, which depends on --jobs.
  std::erase_if(assembly, [](std::string_view line) {
    return line.starts_with("; ") && line.find(" prog ") != std::string_view::npos;
  });
  if (!assembly.empty())
    exhibits.push_back({fmt::format("{}'s assembly", title), {assembly.begin(), assembly.end()}});
}

void add_blame(results::TestResult& result, const NirText& text, const Bounds& bounds) {
  const auto& [sound, faulty, failure, why_unjudged, lacks_guards] = bounds;
  const std::vector<AfterPass<std::string>>& stages = text.stages;
  const std::size_t first = sound ? *sound + 1 : 0;
  if (faulty) {
    result.blame = Blame{first == *faulty ? stages[first].pass
                                          : fmt::format("one of the passes from {} to {}",
                                                        stages[first].pass, stages[*faulty].pass)};
    if (sound)
      result.blame->diff = nir_diff(stages[*sound].program, stages[*faulty].program);
    else
      result.exhibits.push_back({"The NIR after it", plain_nir(stages[*faulty].program)});
    result.exhibits.push_back({"In that NIR the model finds: " + failure});
  } else if (lacks_guards) {
    result.blame = Blame{std::string(guarding_pass)};
    result.exhibits.push_back(
        {"It changes nothing, and where a helper's writes are left to the hardware the model "
         "finds: " +
         failure});
  } else {
    add_listings(result.exhibits, text);
    if (sound) {
      result.blame =
          Blame{first == stages.size()
                    ? "the back end, below NIR"
                    : fmt::format("{} or a later pass, or the back end", stages[first].pass)};
    }
    if (first == stages.size())
      result.exhibits.push_back({"The NIR is sound after the last pass."});
  }
  if (!why_unjudged.empty()) {
    result.exhibits.push_back({fmt::format(
        "{} after {}, {}", sound || faulty ? "No closer:" : "No blame:", stages[first].pass,
        why_unjudged)});
  }
}

}  // namespace

results::TestResult with_nir_blame(results::TestResult result, Compiler& compiler,
                                   const Rerun& rerun) {
  StageJudge judge(compiler, rerun);
  const Judged at_first = judge.judge_as(nir::Form::in_passes, 0, 0);
  if (judge.shaders().empty()) {
    if (!at_first && !at_first.error().what.empty())
      result.exhibits.push_back({"No blame: " + at_first.error().what});
    return result;
  }
  if (const NirText& text = judge.shaders().begin()->second; text.stages.empty()) {
    add_listings(result.exhibits, text);
    result.exhibits.push_back({fmt::format(
        "To have a pass blamed, build Mesa with -Dbuildtype=debugoptimized -Db_ndebug=false and "
        "use --compiler {}:DIR.",
        text.machine.driver->name)});
    return result;
  }
  // Of several shaders, the first with a faulty stage, or else one that was not judged to its end.
  std::optional<std::pair<const NirText*, Bounds>> best;
  for (const auto& [shader, text] : judge.shaders()) {
    Bounds bounds = find_bounds(judge, shader);
    if (!best || bounds.faulty || best->second.why_unjudged.empty())
      best = {&text, std::move(bounds)};
    if (best->second.faulty) break;
  }
  add_blame(result, *best->first, best->second);
  return result;
}

}  // namespace litmus::harness
