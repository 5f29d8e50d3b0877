// The report holds no name, path, date or serial number: only what a chip and a version share with
// every other of their kind.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/agx/encoding.h"
#include "harness/calibrate/calibration.h"

namespace litmus::calibrate {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array standing_names{"refuted", "not_run", "not_refuted", "held"};

Json listing(const Code& code) {
  Json lines = Json::array();
  for (const agx::Instruction& instruction : code) lines.push_back(agx::print(instruction));
  return lines;
}

Json json_of(const Comparison& comparison) {
  const Probe& probe = comparison.probe;
  const char* const status = !comparison.refuted().empty() ? "refutes"
                             : comparison.trouble.empty()  ? "agrees"
                                                           : "no_answer";
  Json json{{"name", probe.name}, {"status", status}};
  if (!comparison.trouble.empty()) json["trouble"] = comparison.trouble;
  if (comparison.decides_its_rule()) json["decides"] = text_of(probe.rule).name;
  if (!probe.twin.empty()) json["twin"] = probe.twin;
  for (const auto& [place, first, second] : probe.threads) {
    json["threads"].push_back({{"threadgroup", place.threadgroup},
                               {"group", place.group},
                               {"lane", place.lane},
                               {"code", listing(first + probe.between + second)}});
  }
  json["variables"] = variables_of(probe);
  json["weak"] = probe.weak;
  json["instances"] = comparison.instances();
  json["seen"] = json["never_seen"] = Json::array();
  for (const auto& [outcome, count] : comparison.seen) {
    Json& sighting = json["seen"].emplace_back(Json{{"outcome", outcome}, {"count", count}});
    if (const auto rule = comparison.refuted_by(outcome)) sighting["refutes"] = text_of(*rule).name;
  }
  for (const Outcome& outcome : comparison.reachable) {
    if (!comparison.seen.contains(outcome)) json["never_seen"].push_back(outcome);
  }
  return json;
}

Json json_of(const MesaTrials& mesa) {
  if (!mesa.device) return {{"ran", false}, {"reason", "Vulkan lists no Honeykrisp device"}};
  Json json{{"ran", true},
            {"device", mesa.device->name},
            {"driver_version", mesa.device->driver_version}};
  for (const FaultTrial& trial : mesa.trials) {
    Json& fault = json["faults"].emplace_back(
        Json{{"number", trial.fault.number},
             {"title", trial.fault.title},
             {"test", trial.fault.smallest_test},
             {"status", trial.was_shown() ? "shown" : (trial.ran() ? "not_shown" : "no_answer")},
             {"reason", trial.reason},
             {"instances", trial.instances},
             {"forbidden", trial.forbidden},
             {"unchecked", trial.unchecked}});
    if (trial.twin_sightings) fault["twin_sightings"] = *trial.twin_sightings;
  }
  return json;
}

Json json_of(const asahi::uapi::Params& gpu) {
  return {{"name", asahi::chip_name(gpu)},
          {"chip_id", fmt::format("{:#x}", gpu.chip_id)},
          {"dies", gpu.dies},
          {"clusters", gpu.clusters},
          {"cores_per_cluster", gpu.cores_per_cluster},
          {"features", gpu.features}};
}

}  // namespace

std::string to_json(const Calibration& calibration) {
  const Effort& effort = calibration.effort;
  Json json{
      {"format", 1},
      {"kind", "calibration"},
      {"version", calibration.version},
      {"device", calibration.device},
      {"simulated", calibration.is_simulated},
      {"verdict",
       calibration.is_refuted() ? "refuted" : (calibration.is_whole() ? "agrees" : "incomplete")},
      {"gpu", json_of(calibration.gpu)},
      {"kernel", {{"release", calibration.kernel_release}, {"driver", calibration.kernel_driver}}},
      {"effort",
       {{"seed", effort.seed},
        {"teams", effort.crowd.teams},
        {"scratch_threadgroups", effort.crowd.scratch_threadgroups},
        {"seconds_each", std::chrono::duration<double>(effort.time_each).count()},
        {"probes_left_out", calibration.left_out}}},
      {"seconds", calibration.seconds}};
  for (const interpreter::RuleText& each : interpreter::rules()) {
    const Standing standing = calibration.standing_of(each.rule);
    json["rules"].push_back({{"name", each.name},
                             {"promise", each.promise},
                             {"status", standing_names.at(static_cast<std::size_t>(standing))}});
  }
  for (const std::string_view part : not_probed()) json["not_probed"].push_back(part);
  json["mesa"] = json_of(calibration.mesa);
  for (const Comparison& each : calibration.comparisons) json["probes"].push_back(json_of(each));
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace litmus::calibrate
