#include "harness/fuzz/known_causes.h"

#include <fmt/core.h>

#include <algorithm>

#include "generators/suite/axis.h"
#include "generators/suite/shaders.h"
#include "harness/attempt.h"
#include "harness/pipeline.h"
#include "results/traits.h"

namespace litmus::harness {
namespace {

// To find an essence takes a hundred runs, and a baseline may list a thousand tests. If none of the
// nearest is like the failure, it is reported as new.
constexpr std::size_t most_tried_for_one_failure = 24;

std::size_t count_missing(const std::set<std::string>& wanted, const std::set<std::string>& had) {
  return std::ranges::count_if(wanted,
                               [&](const std::string& each) { return !had.contains(each); });
}

// Its shape, its finding, its memory model, and each memory in whose place a buffer does not fail.
// Empty if it passes, or fails with buffers alone: that says too little to excuse another shader.
std::string essence_of_shader(const Target& target, const std::string& name) {
  const auto run = [&](const std::string& each) {
    return run_case(target, Case::named(each), Evidence::gather);
  };
  const results::TestResult result = run(name);
  if (result.status != results::Status::fail) return "";
  std::string plainest = name;
  std::string memories;
  std::string model;
  for (const std::string_view segment : generators::suite::split(name, '.')) {
    if (segment.starts_with("model_")) model = segment;
    if (!segment.starts_with("payload_") && !segment.starts_with("flag_")) continue;
    const std::string buffer = fmt::format("{}_buffer", segment.substr(0, segment.find('_')));
    if (segment == buffer) continue;
    const std::string plainer =
        std::string(plainest).replace(plainest.find(segment), segment.size(), buffer);
    if (generators::is_shader_name(plainer) && run(plainer).status == results::Status::fail) {
      plainest = plainer;
    } else {
      memories += segment;
    }
  }
  if (memories.empty()) return "";
  return fmt::format("{} {} {} {} {} {}", name.substr(0, name.find('.')), model, memories,
                     index(result.finding->kind), index(result.finding->stage),
                     result.blame ? result.blame->pass : "");
}

}  // namespace

KnownCauses::KnownCauses(const Target& target, const std::vector<std::string>& listed)
    : target_(target) {
  for (const std::string& name : listed) {
    if (generators::is_shader_name(name)) shaders_[name];
    // A name of nothing explains nothing.
    const Result<Test> test =
        attempt<Test>(Finding::Stage::read, [&] { return Case::named(name).load().test; });
    if (test) listed_.push_back({name, *test, features_of(*test)});
  }
}

std::optional<std::string> KnownCauses::listed_like(const Essence& failure) {
  for (const Listed& each : listed_) {
    if (each.essence && each.essence->explains(failure)) return each.name;
  }
  const std::set<std::string> wanted = features_of(failure.test);
  std::ranges::stable_sort(listed_, {}, [&](const Listed& each) {
    return std::tuple(each.name != failure.test.name, count_missing(wanted, each.features),
                      each.features.size(), results::instruction_count(each.test));
  });
  std::set<std::set<std::string>> tried;  // tests with the same features seldom differ in essence
  for (Listed& each : listed_) {
    if (tried.size() == most_tried_for_one_failure) break;
    if (each.is_tried || tried.contains(each.features)) continue;
    each.is_tried = true;
    const results::TestResult result = run_test(target_, {each.test}, Evidence::leave_out);
    if (result.status != results::Status::fail) continue;
    tried.insert(each.features);
    each.essence = essence_of(target_, each.test, result);
    if (each.essence->explains(failure)) return each.name;
  }
  return std::nullopt;
}

std::optional<std::string> KnownCauses::listed_like_shader(const results::TestResult& failure) {
  const std::string wanted = shaders_.empty() ? "" : essence_of_shader(target_, failure.name);
  if (wanted.empty()) return std::nullopt;
  const std::string shape = failure.name.substr(0, failure.name.find('.') + 1);
  for (std::size_t tried = 0; auto& [name, essence] : shaders_) {
    if (!name.starts_with(shape)) continue;
    if (!essence && tried++ < most_tried_for_one_failure)
      essence = essence_of_shader(target_, name);
    if (essence == wanted) return name;
  }
  return std::nullopt;
}

}  // namespace litmus::harness
