#include <fmt/format.h>
#include <fnmatch.h>

#include <nlohmann/json.hpp>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/progress.h"
#include "harness/mutation/mutation.h"
#include "harness/process/ordered_pool.h"
#include "harness/select/advice.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using compiler::Mutant;
using Json = nlohmann::ordered_json;

std::vector<const Mutant*> chosen_mutants(const std::string& glob) {
  std::vector<const Mutant*> chosen;
  for (const Mutant& mutant : compiler::mutants()) {
    if (glob.empty() || fnmatch(glob.c_str(), std::string(mutant.name).c_str(), 0) == 0)
      chosen.push_back(&mutant);
  }
  if (!chosen.empty()) return chosen;
  std::vector<std::string> names;
  for (const Mutant& mutant : compiler::mutants()) names.emplace_back(mutant.name);
  throw harness::UsageError(harness::advice_on_mutants(glob, names));
}

struct Score {
  std::size_t killed = 0;
  std::size_t hunted = 0;
};

class Tally {
 public:
  std::string add(const Mutant& mutant, const harness::Hunt& hunt, bool counted) {
    if (hunt.kills == 0 && !mutant.equivalent_because.empty()) {
      equivalent_.push_back({{"name", mutant.name}, {"reason", mutant.equivalent_because}});
      return fmt::format("equivalent  {}: {}\n", mutant.name, mutant.equivalent_because);
    }
    Json& entry = hunted_.emplace_back(Json{
        {"name", mutant.name}, {"killed_by", hunt.kills}, {"description", mutant.description}});
    if (mutant.shortens_sequence) entry["shortens_sequence"] = true;
    Score& score = mutant.shortens_sequence ? shortened_ : others_;
    ++score.hunted;
    if (hunt.kills == 0) {
      return fmt::format("SURVIVED    {}: {}\n", mutant.name, mutant.description);
    }
    ++score.killed;
    const std::string blamed = hunt.first_kill->blame ? hunt.first_kill->blame->pass : "nothing";
    entry.update({{"test", hunt.first_kill->handle()},
                  {"faulty_pass", mutant.faulty_pass},
                  {"blamed", blamed}});
    if (!mutant.equivalent_because.empty()) {
      ++refuted_;
      return fmt::format("REFUTED     {} is not equivalent: {} kills it\n", mutant.name,
                         hunt.first_kill->handle());
    }
    const bool misblamed = blamed != mutant.faulty_pass;
    if (misblamed) ++misblamed_;
    return fmt::format("{:<12}{}, blaming {}{}\n            by {}{}\n",
                       misblamed ? "MISBLAMED" : "killed", mutant.name, blamed,
                       misblamed ? fmt::format(" and not {}", mutant.faulty_pass) : "",
                       counted ? results::counted(hunt.kills, "test") + ", such as " : "",
                       hunt.first_kill->handle());
  }

  bool passed() const {
    return others_.killed + shortened_.killed == hunted_.size() && misblamed_ == 0 && refuted_ == 0;
  }

  std::string closing() const {
    return fmt::format(
        "\n{}: {} of {} killed, and {} of {} that only shorten a barrier sequence; {} blamed on "
        "the wrong pass; {} set aside as equivalent.\n",
        passed() ? "PASSED" : "FAILED", others_.killed, results::counted(others_.hunted, "mutant"),
        shortened_.killed, shortened_.hunted, misblamed_, equivalent_.size());
  }

  std::string json() const {
    return Json{{"mutants", hunted_}, {"equivalent", equivalent_}}.dump(
               1, ' ', false, Json::error_handler_t::replace) +
           '\n';
  }

 private:
  Json hunted_ = Json::array();
  Json equivalent_ = Json::array();
  Score shortened_;
  Score others_;
  std::size_t misblamed_ = 0;
  std::size_t refuted_ = 0;
};

}  // namespace

results::ExitStatus mutants_command(const MutantsOptions& options) {
  const std::vector<const Mutant*> chosen = chosen_mutants(options.glob);
  if (options.list) {
    for (const Mutant* mutant : chosen)
      say(stdout, fmt::format("{}: {}\n", mutant->name, mutant->description));
    return results::ExitStatus::success;
  }
  std::optional<results::OutputFile> json;
  if (!options.reports.json.empty()) json.emplace(options.reports.json);
  const std::vector<harness::Case> tests =
      hunting_order(harness::Selection(options.tests, generators::Suite::gate));
  if (tests.empty()) throw harness::UsageError("no test was selected");
  for (const harness::Case& each : tests) {
    if (each.is_file) each.load();  // an unreadable file must be named, not taken for a miss
  }

  Tally tally;
  Progress progress(chosen.size());
  harness::OrderedPool pool(job_count(options.jobs));
  for (const Mutant* mutant : chosen) {
    pool.submit([&, mutant] {
      // Under --count the equivalent ones run too, which puts their claim to the test.
      harness::Hunt hunt;
      if (options.count || mutant->equivalent_because.empty()) {
        hunt = harness::hunt(*mutant, tests, options.count ? tests.size() : 1);
      }
      return [&, mutant, hunt = std::move(hunt)] {
        progress.clear();
        say(log_stream(options.reports),
            results::printable(tally.add(*mutant, hunt, options.count)));
        progress.advance(false);
      };
    });
  }
  pool.finish_all();
  progress.clear();
  if (json) json->commit(tally.json());
  say(log_stream(options.reports), tally.closing());
  return tally.passed() ? results::ExitStatus::success : results::ExitStatus::failed;
}

}  // namespace litmus::cli
