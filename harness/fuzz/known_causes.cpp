#include "harness/fuzz/known_causes.h"

#include <algorithm>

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

}  // namespace

KnownCauses::KnownCauses(const Target& target, const std::vector<std::string>& listed)
    : target_(target) {
  for (const std::string& name : listed) {
    // A shader has no essence, and a name of nothing explains nothing.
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

}  // namespace litmus::harness
