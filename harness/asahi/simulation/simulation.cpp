#include "harness/asahi/simulation/simulation.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>
#include <stdexcept>

namespace litmus::asahi {
namespace {

std::uint64_t number_in(std::string_view text, std::string_view name, std::uint64_t least) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= least) return number;
  throw std::invalid_argument(
      fmt::format("the simulation's {} takes a number from {} up, not '{}'", name, least, text));
}

interpreter::Rule rule_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const interpreter::RuleText& each : interpreter::rules()) {
    if (!each.can_be_broken) continue;
    if (each.name == name) return each.rule;
    names.push_back(each.name);
  }
  throw std::invalid_argument(fmt::format("the simulation cannot break '{}'; it can break {}", name,
                                          fmt::join(names, ", ")));
}

void set_chip(std::string_view name, Simulation& simulation) {
  if (name.size() != 4 || name.front() != 'G' || name.back() < 'A' || name.back() > 'Z') {
    throw std::invalid_argument(
        fmt::format("the simulation's chip takes a name such as G13G or G14S, not '{}'", name));
  }
  simulation.generation = number_in(name.substr(1, 2), "chip generation", 1);
  simulation.variant = name.back();
}

void set_switch(std::string_view text, Simulation& simulation) {
  const std::string_view name = text.substr(0, text.find('='));
  const std::string_view value = text.substr(std::min(text.size(), name.size() + 1));
  if (name == "seed") {
    simulation.chance.seed = number_in(value, name, 0);
  } else if (name == "chip") {
    set_chip(value, simulation);
  } else if (name == "fault") {
    simulation.faults.insert(number_in(value, name, 1));
  } else if (name == "timeout") {
    simulation.time_outs.insert(number_in(value, name, 1));
  } else if (name == "break") {
    if (simulation.chance.broken)
      throw std::invalid_argument("the simulation breaks only one rule at a time");
    simulation.chance.broken = rule_named(value);
  } else if (text == "denied") {
    simulation.denied = true;
  } else {
    throw std::invalid_argument(
        fmt::format("the simulation has no switch '{}'; it has seed=N, chip=NAME, fault=N, "
                    "timeout=N, denied and break=RULE",
                    text));
  }
}

}  // namespace

Simulation parse_simulation(std::string_view switches) {
  if (!switches.empty() && !switches.starts_with(',')) {
    throw std::invalid_argument(
        fmt::format("expected a comma before the simulation's switch '{}'", switches));
  }
  Simulation simulation;
  for (const auto each : std::views::split(switches, ',') | std::views::drop(1))
    set_switch({each.begin(), each.end()}, simulation);
  return simulation;
}

}  // namespace litmus::asahi
