#include "results/failure_groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "results/cause_text.h"

namespace litmus::results {
namespace {

constexpr std::string_view the_tool = "the --through command";
constexpr std::size_t members_for_each_adopted = 8;  // more than that would be a fault of their own
constexpr std::size_t most_values_of_an_axis = 3;
constexpr std::size_t longest_reason_kept = 1000;

TestSet set_of(const std::vector<std::size_t>& members) {
  TestSet set;
  for (const std::size_t each : members) set.insert(each);
  return set;
}

// "A, with payload image and op min or max".
std::string with_values(std::string title, const std::vector<AxisValues>& axes) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const char* joint = i == 0 ? ", with" : i + 1 == axes.size() ? " and" : ",";
    title += fmt::format("{} {} {}", joint, axes[i].axis, fmt::join(axes[i].values, " or "));
  }
  return title;
}

// Its first line, and the second too if the first only leads up to it.
std::string headline_of(const std::string& reason) {
  std::string text = reason.substr(0, longest_reason_kept);
  const std::size_t end = text.find('\n');
  if (end != std::string::npos && std::string_view(text).substr(0, end).ends_with(':'))
    text.replace(end, text.find_first_not_of(" \n", end) - end, " ");
  return text.substr(0, text.find('\n'));
}

}  // namespace

FailureGroups::Text FailureGroups::text_for(std::string text) {
  const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
  if (is_new) texts_.push_back(std::move(text));
  return entry->second;
}

void FailureGroups::add(const TestResult& result) {
  if (result.status == Status::pass) sample_.passes.add(result.traits);
  if (!has_group(result)) return;
  sample_.failures.add(result.traits);
  const bool is_by_tool = result.blame ? result.blame->pass == the_tool
                                       : result.fails() && result.finding &&
                                             result.finding->stage == Finding::Stage::transform;
  Failure failure{
      .handle = result.handle(),
      .reason = headline_of(result.reason),
      .finding = text_for(result.fails() ? describe_finding(result) : general_reason(result)),
      .pass = text_for(result.blame ? result.blame->pass : std::string(is_by_tool ? the_tool : "")),
      .is_by_tool = is_by_tool,
      .instructions = result.instructions,
      .is_shader = result.is_shader,
      .is_known =
          result.standing == Standing::known_failure || result.standing == Standing::known_flake};
  for (const std::string& each : result.symptoms)
    failure.symptoms.push_back({text_for(kind_of_symptom(each)), text_for(without_names(each))});

  // One of Mesa's passes, which comes with exhibits, is sought only once the groups are known.
  const bool has_pass = result.blame && !failure.is_by_tool && result.exhibits.empty();
  const bool is_own_fault =
      result.is_shader && result.finding && result.finding->stage <= Finding::Stage::plan;
  failure.clue = !result.fails()            ? Clue::message
                 : is_own_fault             ? Clue::own_fault
                 : has_pass                 ? Clue::pass
                 : !result.symptoms.empty() ? Clue::symptom
                                            : Clue::finding;
  failures_.push_back(std::move(failure));
}

// By failure. A kind of symptom that never comes alone may only follow from another, as a store is
// never made available once its barrier is gone. So a failure's first that does come alone is
// taken.
std::vector<FailureGroups::Text> FailureGroups::telling_symptoms() const {
  std::vector<bool> comes_alone(texts_.size());
  std::vector<std::size_t> sightings(texts_.size());
  for (const Failure& failure : failures_) {
    std::set<Text> kinds;
    for (const Symptom& each : failure.symptoms) kinds.insert(each.kind);
    for (const Text kind : kinds) ++sightings[kind];
    if (kinds.size() == 1) comes_alone[*kinds.begin()] = true;
  }
  std::vector<Text> telling;
  telling.reserve(failures_.size());
  for (const Failure& failure : failures_) {
    const auto best = std::ranges::max_element(failure.symptoms, {}, [&](const Symptom& each) {
      return comes_alone[each.kind] ? failures_.size() + 1 : sightings[each.kind];
    });
    telling.push_back(best == failure.symptoms.end() ? 0 : best->kind);
  }
  return telling;
}

std::vector<FailureGroups::Cause> FailureGroups::file_by_clue(
    std::map<std::pair<Text, bool>, Members>& unexplained) const {
  const std::vector<Text> telling = telling_symptoms();
  std::map<std::tuple<Clue, std::size_t, bool>, Members> filed;
  for (std::size_t at = 0; at < failures_.size(); ++at) {
    const Failure& failure = failures_[at];
    const Clue clue = failure.clue;
    switch (clue) {
      case Clue::message: filed[{clue, failure.finding, false}].push_back(at); break;
      case Clue::own_fault: filed[{clue, at, false}].push_back(at); break;
      case Clue::pass: filed[{clue, failure.pass, false}].push_back(at); break;
      case Clue::symptom: filed[{clue, telling[at], failure.is_by_tool}].push_back(at); break;
      case Clue::finding: unexplained[{failure.finding, failure.is_by_tool}].push_back(at); break;
    }
  }
  std::vector<Cause> causes;
  for (auto& [key, members] : filed) {
    std::map<Text, std::size_t> counts;
    for (const std::size_t each : members) ++counts[telling[each]];
    const auto commonest =
        std::ranges::max_element(counts, {}, [](auto& each) { return each.second; });
    causes.push_back({std::move(members), commonest->first});
  }
  return causes;
}

// A failure whose code showed nothing joins the largest group that has its finding and is like it:
// the failure has the group's least traits, or has no trait that is new to the group.
void FailureGroups::adopt(std::vector<Cause>& causes, Members& strays) const {
  const Failure& like = failures_[strays.front()];
  for (Cause& cause : causes) {
    const bool has_finding = std::ranges::any_of(cause.members, [&](std::size_t at) {
      const Failure& each = failures_[at];
      return each.clue == Clue::symptom && each.finding == like.finding &&
             each.is_by_tool == like.is_by_tool;
    });
    if (!has_finding) continue;
    const TestSet members = set_of(cause.members);
    TestSet unlike;
    for (const auto& [trait, failing] : sample_.failures.columns()) {
      if (members.count_shared(failing) == 0) unlike = unlike | failing;
    }
    if (const std::vector<AxisValues> least = least_values(sample_, members); !least.empty()) {
      TestSet with_least = sample_.failures.all();
      for (const AxisValues& each : least)
        with_least = with_least & each.tests_in(sample_.failures);
      unlike = unlike.without(with_least);
    }
    const auto adopted =
        std::ranges::stable_partition(strays, [&](std::size_t at) { return unlike.contains(at); });
    if (adopted.size() > 1 + cause.members.size() / members_for_each_adopted) continue;
    cause.members.insert(cause.members.end(), adopted.begin(), adopted.end());
    strays.erase(adopted.begin(), adopted.end());
  }
}

// A symptom keeps its own words, such as "an atomic load", where all the members have them.
std::string FailureGroups::title_of(const Cause& cause) const {
  std::set<Text> wordings;
  std::set<Text> findings;
  for (const std::size_t at : cause.members) {
    findings.insert(failures_[at].finding);
    for (const auto [kind, wording] : failures_[at].symptoms) {
      if (kind == cause.symptom) wordings.insert(wording);
    }
  }
  if (cause.symptom != 0) return texts_[wordings.size() == 1 ? *wordings.begin() : cause.symptom];
  const Failure& first = failures_[cause.members.front()];
  if (first.clue == Clue::own_fault) return texts_[first.finding] + " in " + first.handle;
  if (first.clue != Clue::pass) return texts_[first.finding];
  return fmt::format("the pass {} lets in {}", texts_[first.pass],
                     findings.size() == 1 ? texts_[first.finding] : "a failure");
}

FailureGroup FailureGroups::describe(const Cause& cause) const {
  // A new test before a known one, and one that shows only this cause before one that shows two.
  const Failure& smallest =
      failures_[*std::ranges::min_element(cause.members, {}, [&](std::size_t at) {
        const Failure& each = failures_[at];
        const bool shows_only_this = std::ranges::all_of(
            each.symptoms, [&](const Symptom& one) { return one.kind == cause.symptom; });
        return std::tuple(each.is_known,
                          cause.symptom != 0 && (each.symptoms.empty() || !shows_only_this),
                          each.instructions, each.handle.size(), at);
      })];
  FailureGroup group{{.title = title_of(cause),
                      .status = smallest.clue == Clue::message ? Status::error : Status::fail,
                      .tests = cause.members.size(),
                      .smallest = smallest.handle,
                      .pass = texts_[smallest.pass]},
                     smallest.reason,
                     smallest.is_shader};
  for (const std::size_t at : cause.members) {
    if (failures_[at].is_known) ++group.known;
    if (group.pass.empty()) group.pass = texts_[failures_[at].pass];
  }
  // Where only the axes tell of the cause, they get more room.
  const bool has_only_axes = smallest.clue == Clue::finding && cause.symptom == 0;
  const std::vector<AxisValues> least =
      least_values(sample_, set_of(cause.members), has_only_axes ? most_values_of_an_axis : 1);
  for (const auto& [axis, values] : least) {
    if (values.size() == 1) group.traits.emplace_back(axis, values.front());
  }
  if (group.status == Status::error) return group;
  if (!group.title.empty())
    group.title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(group.title[0])));
  group.title = with_values(std::move(group.title), least);
  return group;
}

Grouping FailureGroups::find() const {
  std::map<std::pair<Text, bool>, Members> unexplained;
  std::vector<Cause> causes = file_by_clue(unexplained);
  std::ranges::stable_sort(causes, std::greater(),
                           [](const Cause& each) { return each.members.size(); });
  for (auto& [finding, strays] : unexplained) adopt(causes, strays);
  for (const auto& [finding, strays] : unexplained) {
    for (const TestSet& part : split_by_axes(sample_, set_of(strays))) {
      std::ranges::copy_if(strays, std::back_inserter(causes.emplace_back().members),
                           [&](std::size_t at) { return part.contains(at); });
    }
  }

  std::vector<std::pair<FailureGroup, const Cause*>> described;
  described.reserve(causes.size());
  for (const Cause& cause : causes) described.emplace_back(describe(cause), &cause);
  std::ranges::stable_sort(described, std::greater(), [](const auto& each) {
    const FailureGroup& group = each.first;
    return std::tuple(group.status == Status::fail, group.tests - group.known, group.tests);
  });
  Grouping found{.group_of = std::vector<std::uint32_t>(failures_.size())};
  for (auto& [group, cause] : described) {
    for (const std::size_t at : cause->members) found.group_of[at] = found.groups.size();
    found.groups.push_back(std::move(group));
  }
  return found;
}

}  // namespace litmus::results
