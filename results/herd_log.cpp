#include "results/herd_log.h"

#include <fmt/format.h>

#include <algorithm>

#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/digest.h"
#include "results/text.h"

namespace litmus::results {
namespace {

constexpr std::size_t hash_digits_in_a_name = 8;

// What every release of herdtools7 takes for a name. It drops a ".litmus" at the end.
std::string lexable_name(std::string_view name) {
  while (name.ends_with(".litmus")) name.remove_suffix(std::string_view(".litmus").size());
  std::string lexable(name.empty() ? "_" : name);
  const auto is_foreign = [](unsigned char c) {
    return std::isalnum(c) == 0 && std::string_view("_/.-+[]").find(c) == std::string_view::npos;
  };
  std::ranges::replace_if(lexable, is_foreign, '_');
  return lexable;
}

// herd7 reads a missing condition as "forall (true)".
std::string_view condition_of(const HerdFacts& facts) {
  return facts.condition.empty() ? std::string_view("forall (true)") : facts.condition;
}

Quantifier quantifier_of(const HerdFacts& facts) {
  const std::string_view condition = condition_of(facts);
  if (condition.starts_with("forall")) return Quantifier::for_all;
  return condition.starts_with("exists") ? Quantifier::exists : Quantifier::not_exists;
}

// The states of an entry, and what they make of its condition.
struct HerdStates {
  std::string lines;
  std::uint64_t total = 0;  // of what `HerdFacts::witnesses` counts a part
  bool validate = false;
  std::string flags;
};

HerdStates states_allowed(const TestResult& result) {
  HerdStates states{fmt::format("States {}\n", result.allowed.size()), result.allowed.size(),
                    result.condition_holds};
  for (const State& state : result.allowed)
    states.lines += herd_state(result.variables, state) + '\n';
  if (result.racy) states.flags += "Flag racy\n";
  if (result.may_hang) states.flags += "Flag may-hang\n";
  if (result.allowed_is_cut) states.flags += "Flag states-cut\n";
  return states;
}

HerdStates states_seen(const TestResult& result, const Environment& environment) {
  const HerdFacts& facts = *result.herd;
  HerdStates states;
  std::size_t listed = 0;
  for (const Sighting& seen : *result.observed) {
    // `check` lists no state that fails the filter, so it would look like a forbidden one.
    if (facts.misses_filter && !seen.forbidden) continue;
    ++listed;
    states.total += seen.count;
    states.lines += fmt::format("{:<6}{}>{}\n", seen.count, seen.forbidden ? '*' : ':',
                                herd_state(result.variables, seen.state, facts.unnamed));
  }
  states.lines.insert(0, environment.judges_nir()
                             ? fmt::format("What the model allows the NIR\nStates {}\n", listed)
                             : fmt::format("Histogram ({} states)\n", listed));
  const Quantifier quantifier = quantifier_of(facts);
  states.validate = quantifier == Quantifier::for_all
                        ? facts.witnesses == states.total
                        : (facts.witnesses != 0) == (quantifier == Quantifier::exists);
  return states;
}

std::string verdict_lines(const std::string& name, const HerdFacts& facts,
                          const HerdStates& states) {
  const std::uint64_t satisfying = std::min(facts.witnesses, states.total);
  const std::uint64_t others = states.total - satisfying;
  const bool negated = quantifier_of(facts) == Quantifier::not_exists;
  const char* const frequency = satisfying == 0 ? "Never" : others == 0 ? "Always" : "Sometimes";
  return fmt::format(
      "{}\nWitnesses\nPositive: {} Negative: {}\n{}Condition {}\nObservation {} {} {} {}\n",
      states.validate ? "Ok" : "No", negated ? others : satisfying, negated ? satisfying : others,
      states.flags, condition_of(facts), name, frequency, satisfying, others);
}

}  // namespace

std::string herd_hash(const Test& test) {
  // The name and the comments stand before the initial values, each quoted on one line.
  const std::string text = write_litmus(test);
  return Digest().add(std::string_view(text).substr(text.find("\n{"))).hex();
}

HerdFacts herd_facts(const Test& test, const TestResult& result) {
  HerdFacts facts{herd_hash(test), test.condition ? write_condition(test, *test.condition) : ""};
  const std::vector<Variable> named = named_variables(test);
  const std::vector<Variable> variables = result.observed ? observed_variables(test) : named;
  const auto satisfies = [&](const State& state) {
    return !test.condition || holds(test.condition->predicate, variables, state);
  };
  if (!result.observed) {
    facts.witnesses = std::ranges::count_if(result.allowed, satisfies);
    return facts;
  }
  for (const Variable& variable : variables) {
    if (std::ranges::find(named, variable) == named.end())
      facts.unnamed.push_back(name_of(test, variable));
  }
  facts.misses_filter = test.filter && !result.observed->empty() &&
                        std::ranges::none_of(*result.observed, [&](const Sighting& seen) {
                          return holds(*test.filter, variables, seen.state);
                        });
  for (const Sighting& seen : *result.observed) {
    if ((seen.forbidden || !facts.misses_filter) && satisfies(seen.state))
      facts.witnesses += seen.count;
  }
  return facts;
}

std::string HerdLog::name_for(std::string_view name, const std::string& hash) {
  std::string unique = lexable_name(name);
  while (hashes_.try_emplace(unique, hash).first->second != hash)
    unique += '+' + lexable_name(hash.substr(0, hash_digits_in_a_name));
  return unique;
}

std::string HerdLog::entry(const TestResult& result, const Environment& environment) {
  if (!result.herd) return "";
  const HerdFacts& facts = *result.herd;
  const std::string name = name_for(result.name, facts.hash);
  if (result.observed ? result.observed->empty() : result.status == Status::error) return "";

  constexpr std::array kinds{"Allowed", "Forbidden", "Required"};
  const HerdStates states =
      result.observed ? states_seen(result, environment) : states_allowed(result);
  std::string text = fmt::format("Test {} {}\n{}{}", name, kinds.at(index(quantifier_of(facts))),
                                 states.lines, verdict_lines(name, facts, states));
  // Equal runs on an exhaustive target give equal logs.
  if (!environment.is_exhaustive()) text += fmt::format("Time {} {:.2f}\n", name, result.seconds);
  text += fmt::format("Hash={}\n", facts.hash);
  if (name != result.name) text += hidden_from_herd(fmt::format("File={}\n", result.handle()));
  if (result.discarded != 0) text += fmt::format("Discarded {}\n", result.discarded);
  if (facts.misses_filter) text += "No execution that was seen passes the filter\n";
  return printable(text);
}

std::string hidden_from_herd(std::string text) {
  for (std::size_t at = 0; (at = text.find("Test", at)) != std::string::npos; at += 2) {
    const bool opens_line = at == 0 || text[at - 1] == '\n';
    if (opens_line && (text[at + 4] == ' ' || text[at + 4] == '\t')) text.insert(at, " ");
  }
  return text;
}

std::string herd_state(const std::vector<std::string>& variables, const State& state,
                       const std::vector<std::string>& unnamed) {
  std::string named;
  std::string others;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const std::string_view name = variables[i];
    std::string& text = std::ranges::find(unnamed, name) == unnamed.end() ? named : others;
    const bool is_element = name.ends_with(']');
    // A line that began with "Notes[0]" would be read as the verdict "No".
    if (!text.empty() || (is_element && std::isupper(static_cast<unsigned char>(name[0])) != 0))
      text += ' ';
    if (name.find(':') != std::string_view::npos) {
      text += name.substr(1);
    } else if (is_element) {
      text += name;
    } else {
      text.append("[").append(name).append("]");
    }
    text.append("=").append(std::to_string(state[i])).append(";");
  }
  return others.empty() ? named : fmt::format("{} # {}", named, others);
}

}  // namespace litmus::results
