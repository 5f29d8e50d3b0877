#include "results/page/details.h"

#include <fmt/format.h>

#include <map>

#include "results/text.h"

namespace litmus::results::page {
namespace {

Json graph_entry(const Graph& graph) {
  Json json{{"events", Json::array()}, {"edges", Json::array()}, {"reasons", graph.reasons}};
  for (const auto& [thread, text, effect] : graph.events)
    json["events"].push_back(Json::array({thread, text, effect}));
  for (const auto& [from, to, relation, in_cycle] : graph.edges)
    json["edges"].push_back({from, to, relation, in_cycle});
  return json;
}

}  // namespace

void Details::set(const char* key, Json value) {
  block_[key][tests_ % tests_in_block] = std::move(value);
}

// A piece is a line, or one thread's cell of a line. Piece 0 stands for the test's name.
std::vector<std::uint32_t> Details::in_pieces(std::string_view text, std::string_view name) {
  std::vector<std::uint32_t> numbers;
  while (!text.empty()) {
    std::string_view piece = text.substr(0, std::min(text.find_first_of("|\n"), text.size()) + 1);
    const std::size_t named = name.empty() ? std::string_view::npos : piece.find(name);
    piece = named == 0 ? name : piece.substr(0, named);
    numbers.push_back(named == 0 ? 0 : pieces_.number_of(piece));
    text.remove_prefix(piece.size());
  }
  return numbers;
}

std::vector<std::uint32_t> Details::in_pieces(const std::vector<std::string>& lines) {
  return in_pieces(fmt::to_string(fmt::join(lines, "\n")));
}

// [state, count, whether it is forbidden].
Json Details::outcomes_of(const TestResult& result) {
  std::map<State, Sighting> outcomes;
  for (const State& state : result.allowed) outcomes.try_emplace(state);
  if (result.observed) {
    for (const Sighting& seen : *result.observed) outcomes[seen.state] = seen;
  }
  Json rows = Json::array();
  for (const auto& [state, seen] : outcomes) {
    rows.push_back({pieces_.number_of(describe_state(result.variables, state)), seen.count,
                    int{seen.forbidden}});
  }
  return rows;
}

void Details::add_evidence(const TestResult& result) {
  if (!result.trace.empty()) set("trace", in_pieces(result.trace));
  if (result.role_order != 1) set("order", result.role_order);
  if (result.blame) set("diff", in_pieces(result.blame->diff));
  Json exhibits = Json::array();
  for (const auto& [title, lines] : result.exhibits)
    exhibits.push_back(Json::array({title, in_pieces(lines)}));
  if (!exhibits.empty()) set("exhibits", std::move(exhibits));
  if (result.graph) {
    const Json graph = graph_entry(*result.graph);
    for (const char* key : {"events", "edges", "reasons"}) set(key, graph.at(key));
    set("layout", layouts_.number_of(*result.graph));
  }
}

void Details::add(const TestResult& result) {
  const bool is_generated = result.file.empty() && result.program.empty() && tools_.program_of;
  set("program",
      in_pieces(is_generated ? tools_.program_of(result.name) : result.program, result.name));
  const std::vector<std::string> no_launch;
  set("replay", in_pieces(replay_line(environment_, result.handle(),
                                      result.is_shader ? environment_.launch : no_launch),
                          result.name));
  set("outcomes", outcomes_of(result));
  if (result.allowed_is_cut) set("cut", true);
  if (!result.launch.empty()) set("launch", result.launch);
  // Not its hash, which cannot be compressed and is of use only to `litmus diff`.
  if (result.code) set("code", {result.code->barriers, result.code->waits});
  if (result.twin) {
    set("twin", result.twin->name);
    set("sightings", result.twin->sightings);
  }
  if (quota_.admits(result)) {
    add_evidence(result);
  } else if (result.graph || result.blame || !result.trace.empty()) {
    set("abridged", true);
  }
  if (++tests_ % tests_in_block == 0) end_block();
}

void Details::end_block() {
  parts_ += json_part(fmt::format("block{}", (tests_ - 1) / tests_in_block), block_);
  block_ = Json::object();
}

std::string Details::finish() {
  if (!block_.empty()) end_block();
  return std::move(parts_) + json_part("pieces", pieces_.texts()) +
         json_part("layouts", layouts_.lay_out(tools_.run_dot));
}

}  // namespace litmus::results::page
