#include "results/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "results/text.h"
#include "results/worth.h"

namespace litmus::results {
namespace {

using Json = nlohmann::ordered_json;

constexpr int max_nesting = 16;
constexpr std::array<std::string_view, 6> standing_names{
    "", "known_failure", "unexpected_pass", "failure_not_judged", "pass_not_judged", "known_flake"};

constexpr std::array<std::pair<const char*, std::string Environment::*>, 9> optional_settings{{
    {"version", &Environment::version},
    {"driver_version", &Environment::driver_version},
    {"driver_path", &Environment::driver_path},
    {"gpu", &Environment::gpu},
    {"via", &Environment::via},
    {"through", &Environment::through},
    {"mutant", &Environment::mutant},
    {"stress", &Environment::stress},
    {"target_caveat", &Environment::caveat},
}};

constexpr std::array<std::string_view, 20> finding_kinds{"forbidden_outcome",
                                                         "race",
                                                         "hang",
                                                         "deadlock",
                                                         "divergent_barrier",
                                                         "stray_access",
                                                         "missing_wait",
                                                         "false_claim",
                                                         "false_expectation",
                                                         "unsupported",
                                                         "listed",
                                                         "never_ran",
                                                         "undecided_claim",
                                                         "limit",
                                                         "unreadable",
                                                         "no_answer",
                                                         "unreachable",
                                                         "unwritten_memory",
                                                         "invalid_module",
                                                         "out_of_budget"};
constexpr std::array<std::string_view, 6> finding_stages{"read",      "plan",    "emit",
                                                         "transform", "compile", "execute"};

// Written only when true.
constexpr std::array<std::pair<const char*, bool TestResult::*>, 4> model_marks{{
    {"is_shader", &TestResult::is_shader},
    {"is_claim", &TestResult::is_claim},
    {"may_hang", &TestResult::may_hang},
    {"thin_air", &TestResult::thin_air},
}};

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Every result goes to the journal, and a tree of its states is slow to build.
class ObjectText {
 public:
  void add(std::string_view key, std::string_view json) {
    text_.append(text_.size() > 1 ? "," : "").append(json_string(key)).append(":").append(json);
  }
  std::string finish() { return std::move(text_ += '}'); }

 private:
  std::string text_ = "{";
};

template <typename T>
std::string array_text(const std::vector<T>& elements, const auto& text_of) {
  std::string text = "[";
  for (const T& each : elements) text.append(text.size() > 1 ? "," : "").append(text_of(each));
  return text += ']';
}

Json graph_json(const Graph& graph) {
  Json json{{"events", Json::array()}, {"edges", Json::array()}, {"reasons", graph.reasons}};
  for (const auto& [thread, text, effect] : graph.events) {
    json["events"].push_back({{"thread", thread}, {"text", text}, {"effect", effect}});
  }
  for (const auto& [from, to, relation, in_cycle] : graph.edges) {
    json["edges"].push_back(
        {{"from", from}, {"to", to}, {"relation", relation}, {"in_cycle", in_cycle}});
  }
  return json;
}

void add_evidence(ObjectText& json, const TestResult& result) {
  if (result.discarded != 0) json.add("discarded", std::to_string(result.discarded));
  if (!result.unchecked.empty()) json.add("unchecked", dump(result.unchecked));
  if (result.role_order != 1) json.add("role_order", std::to_string(result.role_order));
  if (!result.symptoms.empty()) json.add("symptoms", dump(result.symptoms));
  if (!result.trace.empty()) json.add("trace", dump(result.trace));
  if (const auto& blame = result.blame)
    json.add("blame", dump({{"pass", blame->pass}, {"diff", blame->diff}}));
  if (!result.exhibits.empty()) {
    json.add("exhibits", array_text(result.exhibits, [](const Exhibit& each) {
               return dump({{"title", each.title}, {"lines", each.lines}});
             }));
  }
  if (result.graph) json.add("graph", dump(graph_json(*result.graph)));
  if (const auto& code = result.code) {
    json.add("code", fmt::format(R"({{"hash":{},"barriers":{},"waits":{}}})",
                                 json_string(code->hash), code->barriers, code->waits));
  }
  if (const auto& twin = result.twin) {
    json.add("twin", dump({{"name", twin->name},
                           {"sightings", twin->sightings},
                           {"confidence", twin->confidence()}}));
  }
  if (result.worth) json.add("worth", json_string(worth_names.at(index(*result.worth))));
}

std::string herd_text(const HerdFacts& facts) {
  ObjectText json;
  json.add("hash", json_string(facts.hash));
  json.add("condition", json_string(facts.condition));
  json.add("witnesses", std::to_string(facts.witnesses));
  if (!facts.unnamed.empty()) json.add("unnamed", array_text(facts.unnamed, json_string));
  if (facts.misses_filter) json.add("misses_filter", "true");
  return json.finish();
}

HerdFacts herd_from(const Json& json) {
  return {json.at("hash"), json.at("condition"), json.at("witnesses"),
          json.value("unnamed", std::vector<std::string>()), json.value("misses_filter", false)};
}

const Json& array_at(const Json& json, const char* key) {
  const Json& member = json.at(key);
  if (!member.is_array()) throw BadInput(fmt::format("\"{}\" must be an array", key));
  return member;
}

// The first state of a test gives the order of its variables.
State state_from(const Json& json, std::vector<std::string>& variables) {
  const auto& members = json.get_ref<const Json::object_t&>();
  if (variables.empty()) {
    for (const auto& member : members) variables.push_back(member.first);
  }
  if (members.size() != variables.size())
    throw BadInput("a test's states differ in their variables");
  State state;
  for (const std::string& variable : variables) state.push_back(json.at(variable));
  return state;
}

Graph graph_from(const Json& json) {
  Graph graph{.reasons = json.at("reasons")};
  for (const Json& event : array_at(json, "events")) {
    graph.events.push_back({event.at("thread"), event.at("text"), event.at("effect")});
  }
  for (const Json& edge : array_at(json, "edges")) {
    graph.edges.push_back(
        {edge.at("from"), edge.at("to"), edge.at("relation"), edge.at("in_cycle")});
    if (std::max(graph.edges.back().from, graph.edges.back().to) >= graph.events.size()) {
      throw BadInput("an edge names an event that its graph lacks");
    }
  }
  return graph;
}

void read_evidence(const Json& json, TestResult& result) {
  result.discarded = json.value("discarded", result.discarded);
  result.unchecked = json.value("unchecked", result.unchecked);
  result.role_order = json.value("role_order", result.role_order);
  result.symptoms = json.value("symptoms", result.symptoms);
  result.trace = json.value("trace", result.trace);
  if (const auto blame = json.find("blame"); blame != json.end()) {
    result.blame = Blame{blame->at("pass"), blame->at("diff")};
  }
  if (json.contains("exhibits")) {
    for (const Json& each : array_at(json, "exhibits"))
      result.exhibits.push_back({each.at("title"), each.at("lines")});
  }
  if (json.contains("graph")) result.graph = graph_from(json["graph"]);
  if (const auto code = json.find("code"); code != json.end()) {
    result.code = MachineCode{code->at("hash"), code->at("barriers"), code->at("waits")};
  }
  if (const auto twin = json.find("twin"); twin != json.end()) {
    result.twin = Twin{twin->at("name"), twin->at("sightings")};
  }
}

Status status_from(const std::string& name) {
  for (const Status status : all_statuses) {
    if (name_of(status) == name) return status;
  }
  throw BadInput(fmt::format("\"{}\" is not a status", name));
}

template <typename Enum>
Enum named(std::span<const std::string_view> names, const std::string& name, const char* what) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw BadInput(fmt::format("unknown {} \"{}\"", what, name));
  return static_cast<Enum>(found - names.begin());
}

std::vector<Trait> traits_from(const Json& owner) {
  std::vector<Trait> traits;
  if (!owner.contains("traits")) return traits;
  for (const auto& [axis, value] : owner["traits"].get_ref<const Json::object_t&>())
    traits.emplace_back(axis, value);
  return traits;
}

std::string traits_text(const std::vector<Trait>& traits) {
  ObjectText text;
  for (const auto& [axis, value] : traits) text.add(axis, json_string(value));
  return text.finish();
}

Group group_from(const Json& json) {
  return {json.at("title"),    status_from(json.at("status")), json.at("tests"), json.at("known"),
          json.at("smallest"), json.value("pass", ""),         traits_from(json)};
}

std::string group_text(const Group& group) {
  ObjectText json;
  json.add("title", json_string(group.title));
  json.add("status", json_string(name_of(group.status)));
  json.add("tests", std::to_string(group.tests));
  json.add("known", std::to_string(group.known));
  json.add("smallest", json_string(group.smallest));
  if (!group.pass.empty()) json.add("pass", json_string(group.pass));
  json.add("traits", traits_text(group.traits));
  return json.finish();
}

TestResult result_from(const Json& json) {
  TestResult result;
  result.name = json.at("name");
  result.file = json.value("file", "");
  result.status = status_from(json.at("status"));
  result.reason = json.value("reason", "");
  result.launch = json.value("launch", "");
  result.program = json.value("program", "");
  result.unreadable = json.value("unreadable", false);
  result.standing = named<Standing>(standing_names, json.value("baseline", ""), "baseline");
  if (const auto finding = json.find("finding"); finding != json.end()) {
    result.finding = {named<Finding::Kind>(finding_kinds, finding->at("kind"), "kind"),
                      named<Finding::Stage>(finding_stages, finding->at("stage"), "stage")};
  }
  result.racy = json.value("racy", false);
  result.condition_holds = json.value("condition_holds", false);
  for (const auto& [key, mark] : model_marks) result.*mark = json.value(key, false);
  for (const Json& state : array_at(json, "allowed")) {
    result.allowed.push_back(state_from(state, result.variables));
  }
  result.allowed_is_cut = json.value("allowed_is_cut", false);
  if (json.contains("observed")) {
    result.observed.emplace();
    for (const Json& seen : array_at(json, "observed")) {
      result.observed->push_back({state_from(seen.at("state"), result.variables), seen.at("count"),
                                  seen.value("forbidden", false)});
    }
  }
  read_evidence(json, result);
  if (json.contains("worth")) result.worth = worth_of(result.twin);
  if (json.contains("group")) result.group = json["group"];
  if (json.contains("herd")) result.herd = herd_from(json["herd"]);
  result.traits = traits_from(json);
  result.instructions = json.value("instructions", 0U);
  return result;
}

void require_known_format(const Json& format) {
  if (format != report_format) {
    throw BadInput(fmt::format("it has format {}, and this litmus reads format {}", dump(format),
                               report_format));
  }
}

Heading heading_from(const Json& json) {
  require_known_format(json.at("format"));
  Heading heading;
  const Json& settings = json.at("environment");
  Environment& environment = heading.environment;
  environment.device = settings.at("device");
  environment.compiler = settings.at("compiler");
  environment.seed = settings.at("seed");
  for (const auto& [key, member] : optional_settings) environment.*member = settings.value(key, "");
  environment.arguments = settings.value("arguments", environment.arguments);
  environment.chains = settings.value("chains", true);
  environment.variables = settings.value("variables", environment.variables);
  environment.skips = settings.value("skips", environment.skips);
  environment.flakes = settings.value("flakes", environment.flakes);
  environment.asserts = settings.value("assert", false);
  environment.launch = settings.value("launch", environment.launch);
  heading.unmatched_baseline = json.value("unmatched_baseline", heading.unmatched_baseline);
  if (json.contains("groups")) {
    for (const Json& each : array_at(json, "groups")) heading.groups.push_back(group_from(each));
  }
  if (const auto shard = json.find("shard"); shard != json.end()) {
    heading.shard = Shard{shard->at("index"), shard->at("count"), shard->at("selected"),
                          shard->at("selection")};
    if (heading.shard->index < 1 || heading.shard->index > heading.shard->count) {
      throw BadInput("its shard's index is outside its count");
    }
  }
  return heading;
}

}  // namespace

std::string json_head(const Heading& heading, const Summary& summary) {
  const Environment& environment = heading.environment;
  Json settings{{"device", environment.device},
                {"compiler", environment.compiler},
                {"seed", environment.seed}};
  for (const auto& [key, member] : optional_settings) {
    if (!(environment.*member).empty()) settings[key] = environment.*member;
  }
  if (!environment.arguments.empty()) settings["arguments"] = environment.arguments;
  settings["chains"] = environment.chains;
  if (!environment.variables.empty()) settings["variables"] = environment.variables;
  if (!environment.skips.empty()) settings["skips"] = environment.skips;
  if (!environment.flakes.empty()) settings["flakes"] = environment.flakes;
  if (environment.asserts) settings["assert"] = true;
  if (!environment.launch.empty()) settings["launch"] = environment.launch;
  if (!caveat(environment).empty()) settings["caveat"] = caveat(environment);

  std::string head =
      fmt::format("{{\"format\":{},\n\"environment\":{},\n", report_format, dump(settings));
  if (const auto& shard = heading.shard) {
    head += fmt::format("\"shard\":{},\n", dump({{"index", shard->index},
                                                 {"count", shard->count},
                                                 {"selected", shard->selected},
                                                 {"selection", shard->selection}}));
  }
  if (!heading.unmatched_baseline.empty()) {
    head += fmt::format("\"unmatched_baseline\":{},\n", dump(heading.unmatched_baseline));
  }
  if (!heading.groups.empty())
    head += fmt::format("\"groups\":{},\n", array_text(heading.groups, group_text));
  Json counts;
  for (const Status status : all_statuses) counts[name_of(status)] = summary.count(status);
  if (is_sampled(environment)) {
    Json passes;
    for (std::size_t at = 0; at < worth_names.size(); ++at)
      passes[worth_names.at(at)] = summary.passes(static_cast<Worth>(at));
    head += fmt::format("\"passes\":{},\n", dump(passes));
  }
  return head + fmt::format("\"summary\":{},\n\"tests\":[\n", dump(counts));
}

std::string json_of(const TestResult& result) {
  const auto state_text = [&](const State& state) {
    ObjectText values;
    for (std::size_t i = 0; i < state.size(); ++i)
      values.add(result.variables[i], std::to_string(state[i]));
    return values.finish();
  };
  const auto sighting_text = [&](const Sighting& seen) {
    return R"({"state":)" + state_text(seen.state) + R"(,"count":)" + std::to_string(seen.count) +
           (seen.forbidden ? R"(,"forbidden":true})" : "}");
  };
  ObjectText json;
  json.add("name", json_string(result.name));
  if (!result.file.empty()) json.add("file", json_string(result.file));
  json.add("status", json_string(name_of(result.status)));
  json.add("reason", json_string(result.reason));
  if (const auto& finding = result.finding) {
    json.add("finding", dump({{"kind", finding_kinds.at(index(finding->kind))},
                              {"stage", finding_stages.at(index(finding->stage))}}));
  }
  if (result.group) json.add("group", std::to_string(*result.group));
  if (!result.launch.empty()) json.add("launch", json_string(result.launch));
  if (!result.program.empty()) json.add("program", json_string(result.program));
  if (result.unreadable) json.add("unreadable", "true");
  if (result.standing != Standing::unlisted)
    json.add("baseline", json_string(standing_names.at(index(result.standing))));
  json.add("racy", fmt::to_string(result.racy));
  json.add("condition_holds", fmt::to_string(result.condition_holds));
  for (const auto& [key, mark] : model_marks) {
    if (result.*mark) json.add(key, "true");
  }
  json.add("allowed", array_text(result.allowed, state_text));
  if (result.allowed_is_cut) json.add("allowed_is_cut", "true");
  if (result.observed) json.add("observed", array_text(*result.observed, sighting_text));
  add_evidence(json, result);
  if (result.herd) json.add("herd", herd_text(*result.herd));
  if (!result.traits.empty()) json.add("traits", traits_text(result.traits));
  if (result.instructions != 0) json.add("instructions", std::to_string(result.instructions));
  return json.finish();
}

TestResult parse_result(std::string_view text) {
  try {
    return result_from(Json::parse(text));
  } catch (const Json::exception& error) {
    throw BadInput(error.what());
  }
}

Report parse_report(std::istream& text, std::string_view file) {
  Report report;
  std::string section;
  bool may_be_fraction = false;
  // Each test is converted and dropped as it ends: the whole tree would take gigabytes.
  const auto take_tests = [&](int depth, Json::parse_event_t event, const Json& json) {
    if (depth > max_nesting) throw BadInput("it is nested too deeply");
    if (depth == 1 && event == Json::parse_event_t::key) section = json;
    if (depth == 1 && event == Json::parse_event_t::value && section == "format") {
      require_known_format(json);
    }
    if (event == Json::parse_event_t::key) may_be_fraction = json == "confidence";
    if (json.is_number_float() && !may_be_fraction)
      throw BadInput("expected a whole number, not " + dump(json));
    if (depth != 2 || event != Json::parse_event_t::object_end || section != "tests") return true;
    report.tests.push_back(result_from(json));
    return false;
  };
  try {
    const Json json = Json::parse(text, take_tests);
    report.heading = heading_from(json);
    if (!array_at(json, "tests").empty()) throw BadInput("each of \"tests\" must be an object");
    // Reports of 0.1.0 have the twins, from which the worth follows.
    for (TestResult& result : report.tests) {
      if (result.status == Status::pass && is_sampled(report.heading.environment))
        result.worth = worth_of(result.twin);
    }
  } catch (const std::exception& error) {
    throw BadInput(
        fmt::format("{}: not a usable litmus report, such as `litmus run --json` writes: {}", file,
                    error.what()));
  }
  return report;
}

Report read_report(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadInput(fmt::format("{}: {}", path, std::strerror(errno)));
  return parse_report(file, path);
}

std::string_view name_of(Standing standing) { return standing_names.at(index(standing)); }
std::string_view name_of(Finding::Kind kind) { return finding_kinds.at(index(kind)); }
std::string_view name_of(Finding::Stage stage) { return finding_stages.at(index(stage)); }

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  return std::ranges::all_of(text, is_plain) ? std::string(1, '"').append(text) + '"' : dump(text);
}

std::string valid_utf8(std::string_view text) { return Json::parse(dump(text)); }

}  // namespace litmus::results
