#include "results/result.h"

#include <cmath>
#include <numeric>

namespace litmus::results {

std::string_view name_of(Status status) {
  constexpr std::array names{"pass", "fail", "racy", "skip", "inconclusive", "error"};
  return names.at(index(status));
}

double Twin::confidence() const { return 1 - std::exp(-static_cast<double>(sightings)); }

bool TestResult::alarming() const {
  return standing == Standing::unexpected_pass || is_no_longer_judged() ||
         (fails() && standing == Standing::unlisted);
}

std::vector<std::string_view> differing_settings(const Environment& a, const Environment& b) {
  std::vector<std::string_view> names;
  const auto compare = [&](std::string_view name, auto member) {
    if (a.*member != b.*member) names.push_back(name);
  };
  compare("device", &Environment::device);
  compare("compiler", &Environment::compiler);
  compare("--gpu", &Environment::gpu);
  compare("driver version", &Environment::driver_version);
  compare("Mesa's variables", &Environment::variables);
  compare("chains", &Environment::chains);
  compare("litmus version", &Environment::version);
  compare("--seed", &Environment::seed);
  compare("--via", &Environment::via);
  compare("--through", &Environment::through);
  compare("--mutant", &Environment::mutant);
  compare("--time or --profile", &Environment::stress);
  compare("--skips", &Environment::skips);
  compare("--flakes", &Environment::flakes);
  compare("--assert", &Environment::asserts);
  compare("launch options", &Environment::launch);
  return names;
}

namespace {

Status status_for(const Finding& finding) {
  using enum Finding::Kind;
  switch (finding.kind) {
    case race: return finding.stage == Finding::Stage::plan ? Status::racy : Status::fail;
    case forbidden_outcome:
    case hang:
    case deadlock:
    case divergent_barrier:
    case stray_access:
    case missing_wait:
    case unreachable:
    case unwritten_memory:
    case false_claim:
    case false_expectation: return Status::fail;
    case unsupported:
    case out_of_budget:
    case listed: return Status::skip;
    case never_ran: return Status::inconclusive;
    case undecided_claim:
    case limit:
    case unreadable:
    case invalid_module:
    case no_answer: break;
  }
  return Status::error;
}

}  // namespace

TestResult concluded(TestResult result, Finding finding) {
  // A target may lack a feature, but a shader that the model cannot follow has no answer at all.
  const bool is_beyond_model = result.is_shader && finding.kind == Finding::Kind::unsupported &&
                               finding.stage <= Finding::Stage::plan;
  result.status = is_beyond_model ? Status::error : status_for(finding);
  result.finding = {finding.kind, finding.stage};
  result.unreadable = finding.kind == Finding::Kind::unreadable;
  result.reason = std::move(finding.what);
  result.trace = std::move(finding.trace);
  result.role_order = finding.role_order;
  return result;
}

void Summary::add(const TestResult& result) {
  ++counts_.at(index(result.status));
  if (result.status == Status::pass || result.fails()) ++judged_;
  if (result.standing == Standing::known_failure) ++known_failures_;
  if (result.standing == Standing::known_flake) ++known_flakes_;
  if (result.standing == Standing::unexpected_pass) ++unexpected_passes_;
  if (result.alarming()) ++alarms_;
  if (result.is_new_error()) ++new_errors_;
  if (result.unreadable) ++unreadable_;
  if (result.worth) ++passes_.at(index(*result.worth));
}

std::uint64_t Summary::total() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

ExitStatus Summary::exit_status_of_check() const {
  if (unreadable_ != 0) return ExitStatus::bad_usage;
  if (alarms_ != 0) return ExitStatus::failed;
  return new_errors_ != 0 ? ExitStatus::no_answer : ExitStatus::success;
}

ExitStatus Summary::exit_status_of_run() const {
  const ExitStatus status = exit_status_of_check();
  return status == ExitStatus::success && judged_ == 0 ? ExitStatus::no_answer : status;
}

}  // namespace litmus::results
