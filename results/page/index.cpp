#include "results/page/index.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "results/json.h"
#include "results/text.h"
#include "results/worth.h"

namespace litmus::results::page {
namespace {

// What the result means for the run. words.js has the same keys.
std::string_view state_of(const TestResult& result) {
  switch (result.standing) {
    case Standing::known_failure: return "known";
    case Standing::known_flake: return "flake";
    case Standing::unexpected_pass: return "fixed";
    case Standing::failure_not_judged:
    case Standing::pass_not_judged: return "unjudged";
    case Standing::unlisted: break;
  }
  if (result.fails()) return "new";
  return is_out_of_budget(result) ? "unrun" : name_of(result.status);
}

std::string marks_of(const TestResult& result) {
  std::vector<std::string_view> marks;
  if (result.is_claim && !result.condition_holds) marks.emplace_back("false claim");
  if (result.may_hang) marks.emplace_back("may hang");
  if (result.thin_air) marks.emplace_back("thin air");
  if (!result.unchecked.empty()) marks.emplace_back("partly unchecked");
  return fmt::to_string(fmt::join(marks, ", "));
}

// Rounded down, since sampling never gives certainty.
std::string percentage(const Twin& twin) {
  return fmt::format("{:g}", std::min(std::floor(1000 * twin.confidence()), 999.0) / 10);
}

Json group_entry(const Group& group) {
  return {{"title", group.title},  {"status", name_of(group.status)}, {"tests", group.tests},
          {"known", group.known},  {"smallest", group.smallest},      {"pass", group.pass},
          {"traits", group.traits}};
}

}  // namespace

void Index::set(std::string_view key, std::string_view value) {
  if (value.empty()) return;
  const std::size_t at = keys_.number_of(key) - 1;
  if (at == columns_.size()) columns_.push_back({std::string(key)});
  Column& column = columns_[at];
  column.numbers.resize(names_.size());
  column.numbers.back() = column.values.number_of(value);
}

void Index::add(const TestResult& result) {
  summary_.add(result);
  names_.push_back(result.name);
  set("file", result.file);
  set("state", state_of(result));
  set("status", name_of(result.status));
  set("baseline", name_of(result.standing));
  set("reason", result.reason);
  set("marks", marks_of(result));
  set("symptoms", fmt::to_string(fmt::join(result.symptoms, "\n")));
  set("unchecked", fmt::to_string(fmt::join(result.unchecked, "\n")));
  if (result.finding) set("finding", name_of(result.finding->kind));
  if (result.finding) set("stage", name_of(result.finding->stage));
  if (result.blame) set("blame", result.blame->pass);
  if (result.group) set("group", std::to_string(*result.group));
  for (const auto& [axis, value] : result.traits) set("axis." + axis, value);

  if (!is_sampled(heading_.environment)) return;
  if (result.status == Status::pass) {
    set("worth", worth_names.at(index(result.worth.value_or(worth_of(result.twin)))));
    if (result.twin) set("confidence", percentage(*result.twin));
  }
  if (result.discarded != 0) set("discarded", std::to_string(result.discarded));
  discarded_ += result.discarded;
  if (!result.observed) return;
  for (const Sighting& seen : *result.observed) executions_ += seen.count;
}

Json Index::overview() const {
  const Environment& environment = heading_.environment;
  const bool is_check = environment.compiler.empty();
  Json json{{"exit", is_check ? summary_.exit_status_of_check() : summary_.exit_status_of_run()},
            {"method", is_check                   ? "model"
                       : environment.judges_nir() ? "nir"
                       : is_sampled(environment)  ? "device"
                                                  : "interpreter"},
            {"target", describe_target(environment)},
            {"caveats", {environment.caveat, caveat(environment)}},
            {"version", environment.version},
            {"stress", environment.stress},
            {"executions", executions_},
            {"discarded", discarded_},
            {"unmatched", heading_.unmatched_baseline},
            {"groups", Json::array()}};
  if (heading_.shard) json["shard"] = {heading_.shard->index, heading_.shard->count};
  for (const Group& group : heading_.groups) json["groups"].push_back(group_entry(group));
  return json;
}

std::string Index::finish() {
  Json json = overview();
  json["block"] = tests_in_block;
  json["columns"] = Json::array();
  // Little-endian, and each column aligned for a typed array.
  std::string bytes;
  for (Column& column : columns_) {
    const std::size_t values = column.values.texts().size();
    const unsigned width = values <= 1 << 8 ? 1 : values <= 1 << 16 ? 2 : 4;
    bytes.resize((bytes.size() + width - 1) / width * width);
    json["columns"].push_back({{"key", column.key},
                               {"values", column.values.texts()},
                               {"offset", bytes.size()},
                               {"width", width}});
    column.numbers.resize(names_.size());
    for (const std::uint32_t number : column.numbers) {
      for (unsigned i = 0; i < width; ++i) bytes += static_cast<char>(number >> 8 * i);
    }
  }
  json["names"] = names_;
  return json_part("index", json) + binary_part("columns", bytes);
}

}  // namespace litmus::results::page
