#include "results/claims.h"

#include <fmt/format.h>

#include "litmus/format/format.h"
#include "results/text.h"

namespace litmus::results {
namespace {

struct Doubt {
  bool (*is_marked)(const TestResult&);
  Finding::Kind kind;
  std::string_view phrase;

  // A test that races only for want of chains is skipped, and what it does without them is moot.
  bool applies(const TestResult& result) const {
    if (result.is_shader) return false;  // its claims and hangs decide its status already
    return is_marked(result) && (!result.racy || result.status != Status::skip);
  }
};

constexpr std::array<Doubt, 3> doubts{{
    {[](const TestResult& result) { return result.is_claim && !result.condition_holds; },
     Finding::Kind::false_claim, "the `forall` or `~exists` is false"},
    {[](const TestResult& result) { return result.may_hang; }, Finding::Kind::hang,
     "an execution may hang, though fair scheduling is assumed"},
    {[](const TestResult& result) {
       return result.is_claim && result.condition_holds && result.thin_air;
     },
     Finding::Kind::undecided_claim,
     "the `forall` or `~exists` is undecided, since only some thin-air values were tried"},
}};

}  // namespace

std::vector<std::string_view> doubts_about(const TestResult& result) {
  std::vector<std::string_view> phrases;
  for (const Doubt& doubt : doubts) {
    const bool is_the_reason = result.finding && result.finding->kind == doubt.kind &&
                               result.finding->stage == Finding::Stage::plan;
    if (doubt.applies(result) && !is_the_reason) phrases.push_back(doubt.phrase);
  }
  return phrases;
}

void assert_claims(TestResult& result) {
  if (result.is_shader || has_extension(result.file, ".test")) return;
  if (result.status == Status::racy) result.status = Status::fail;
  for (const Doubt& doubt : doubts) {
    const Status asserted =
        doubt.kind == Finding::Kind::undecided_claim ? Status::error : Status::fail;
    if (!doubt.applies(result) || result.status == Status::fail || result.status == asserted)
      continue;
    const std::string before =
        result.status == Status::pass
            ? ""
            : fmt::format(" (otherwise {}: {})", name_of(result.status), result.reason);
    result = concluded(std::move(result),
                       {doubt.kind, Finding::Stage::plan, std::string(doubt.phrase) + before});
  }
}

void ClaimTally::add(const TestResult& result) {
  static_assert(doubts.size() == std::tuple_size_v<decltype(by_doubt_)>);
  for (std::size_t i = 0; i < doubts.size(); ++i) {
    if (doubts[i].applies(result) && by_doubt_[i].tests++ == 0)
      by_doubt_[i].first = result.handle();
  }
}

std::string ClaimTally::describe() const {
  std::string text;
  for (std::size_t i = 0; i < doubts.size(); ++i) {
    if (by_doubt_[i].tests == 0) continue;
    text += fmt::format("In {} {}. The first: {}\n", counted(by_doubt_[i].tests, "test"),
                        doubts[i].phrase, by_doubt_[i].first);
  }
  return printable(text);
}

}  // namespace litmus::results
