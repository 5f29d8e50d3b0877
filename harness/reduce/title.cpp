#include "harness/reduce/title.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

#include "litmus/control_flow.h"
#include "litmus/explain/explain.h"
#include "results/cause_text.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

using results::TestResult;

std::string before_first(std::string_view text, std::string_view mark) {
  return std::string(text.substr(0, text.find(mark)));
}

// The program of the command, past any variables that it sets. Of several, any may be at fault.
std::string tool_name(const std::string& command) {
  std::istringstream words(command);
  std::string word;
  while (words >> word && word.find('=') != std::string::npos) {
  }
  std::erase_if(word, [](char c) { return c == '\'' || c == '"'; });
  const std::string program = std::filesystem::path(word).filename();
  const bool runs_others = command.find_first_of("|&;\n") != std::string::npos || program == "sh" ||
                           program == "bash" || program == "env";
  return runs_others ? "SPIR-V tool" : program;
}

std::string culprit(const Failure& failure, const results::Environment& environment) {
  if (blames_tool(failure)) return tool_name(environment.through);
  const std::string version = before_first(environment.driver_version, " (");
  if (environment.compiler == "bundled") return "litmus's AGX compiler";
  if (environment.compiler == "driver")
    return fmt::format("{} ({})", before_first(environment.device, " ("), version);
  const bool is_kernel = failure.test.memory_model == MemoryModel::opencl;
  const char* on_agx = is_kernel ? "rusticl on asahi" : "honeykrisp";
  return fmt::format("{} ({})", environment.compiler == "mesa" ? on_agx : environment.compiler,
                     version);
}

std::vector<Instruction> instructions_of(const Test& test) {
  std::vector<Instruction> all;
  for (const Thread& thread : test.threads)
    all.insert(all.end(), thread.instructions.begin(), thread.instructions.end());
  return all;
}

// ", despite a control barrier at queue-family scope".
std::string despite_ordering(const Test& test) {
  constexpr std::array scopes{"subgroup", "workgroup", "queue-family", "device"};
  std::set<std::string_view> means;
  std::set<Scope> used;
  for (const Instruction& each : instructions_of(test)) {
    if (each.opcode == Opcode::control_barrier) {
      means.insert("a control barrier");
    } else if (each.opcode == Opcode::memory_barrier) {
      means.insert("memory barriers");
    } else if (each.semantics.order != Order::relaxed) {
      means.insert("release and acquire");
    }
    if (each.semantics.order != Order::relaxed) used.insert(each.scope);
  }
  if (means.empty()) return "";
  return fmt::format(
      ", despite {}{}", fmt::join(means, " and "),
      used.size() == 1 ? fmt::format(" at {} scope", scopes.at(index(*used.begin()))) : "");
}

std::string update_name(const Test& test) {
  constexpr std::array names{
      "add",  "sub",  "multiply", "divide",          "and", "or", "xor", "min", "max",
      "umin", "umax", "exchange", "compare-exchange"};
  std::set<std::string_view> used;
  for (const Instruction& each : instructions_of(test)) {
    if (each.opcode == Opcode::read_modify_write) used.insert(names.at(index(each.op)));
  }
  return fmt::format("atomic {}", fmt::join(used, " or "));
}

// It is what a deleted loop looks like from outside.
const char* after_a_spin(const Test& test) {
  for (const Thread& thread : test.threads) {
    const ControlFlow flow(thread.instructions);
    for (std::size_t at = 0; at < thread.instructions.size(); ++at) {
      if (flow.target(at) >= at) continue;
      for (const Instruction& each : flow.crossed_by(at)) {
        if (!each.reads() || each.sharing != Sharing::atomic) continue;
        return each.storage == StorageClass::image ? " after spinning on an image atomic"
                                                   : " after spinning on an atomic";
      }
    }
  }
  return "";
}

// By the relations in the cycle that forbids the outcome. Empty if there is no cycle.
std::string forbidden_effect(const Test& test, const results::Graph& graph) {
  using enum Explanation::Relation;
  // The event at which an edge of that relation starts.
  const auto in_cycle = [&](Explanation::Relation relation) -> const results::Graph::Node* {
    for (const results::Graph::Edge& edge : graph.edges) {
      if (edge.in_cycle && edge.relation == name_of(relation)) return &graph.events.at(edge.from);
    }
    return nullptr;
  };
  const auto in_memory_of = [](const results::Graph::Node& access) {
    return access.text.find(".sc2") != std::string::npos   ? " in an image"
           : access.text.find(".sc1") != std::string::npos ? " in workgroup memory"
                                                           : "";
  };
  std::string effect;
  if (const auto* reader = in_cycle(from_reads)) {
    if (reader->effect.find("writes") != std::string::npos && !in_cycle(location_ordered))
      return fmt::format("{}{} loses another thread's write", update_name(test),
                         in_memory_of(*reader));
    effect = fmt::format("a load reads a stale value{}", in_memory_of(*reader));
  } else if (const auto* writer = in_cycle(reads_from)) {
    effect = fmt::format("a load{} sees a later store", in_memory_of(*writer));
  } else if (const auto* first = in_cycle(modification_order)) {
    effect = fmt::format("stores{} land in the wrong order", in_memory_of(*first));
  } else if (const auto* overwritten = in_cycle(location_ordered)) {
    effect = fmt::format("stores{} land in the wrong order", in_memory_of(*overwritten));
  } else {
    return "";
  }
  return effect + after_a_spin(test) + despite_ordering(test);
}

std::string effect_of(const Failure& failure) {
  switch (failure.result.finding->kind) {
    case Finding::Kind::forbidden_outcome:
      return forbidden_effect(failure.test, failure.result.graph.value_or(results::Graph{}));
    case Finding::Kind::race: return "a race-free shader gets a data race";
    case Finding::Kind::hang: return "a shader that must end can hang";
    default: return before_first(failure.result.reason, "\n");
  }
}

// The folders of a path say nothing of the fault, and the module's are temporary.
std::string without_folders(std::string_view line) {
  std::istringstream words{std::string(line)};
  std::string kept;
  for (std::string word; words >> word;) kept += ' ' + word.substr(word.rfind('/') + 1);
  return kept;
}

std::string fault_of_tool(const process::ToolError& error) {
  if (!error.complaint.empty())
    return "writes invalid SPIR-V: " + before_first(error.complaint, "\n");
  const std::string said = without_folders(telling_line(error.printed));
  return error.fault + " on a valid module" + (said.empty() ? "" : ':' + said);
}

std::string fault_of_code(const Failure& failure) {
  const TestResult& result = failure.result;
  const std::string after =
      result.blame && !blames_tool(failure) ? "after " + result.blame->pass + ", " : "";
  const std::string effect = effect_of(failure);
  if (result.symptoms.empty())
    return after + (effect.empty() ? "a shader gives a result that no execution can" : effect);
  const std::string symptom = results::without_names(result.symptoms.front());
  return after + (effect.empty() ? symptom : before_first(symptom, ", so ") + ", so " + effect);
}

}  // namespace

bool blames_tool(const Failure& failure) {
  const TestResult& result = failure.result;
  return failure.of_tool || result.finding->stage == Finding::Stage::transform ||
         (result.blame && result.blame->pass == "the --through command");
}

std::string title_of(const Failure& failure, const results::Environment& environment) {
  constexpr std::size_t longest = 250;  // GitLab takes 255 characters, and GitHub 256
  const std::string what =
      failure.of_tool ? fault_of_tool(failure.of_tool->error) : fault_of_code(failure);
  std::string title = before_first(culprit(failure, environment) + ": " + what, "\n");
  if (title.size() > longest)
    title = title.substr(0, std::min(title.rfind(' ', longest), longest)) + " ...";
  return results::printable(title);
}

}  // namespace litmus::harness
