// A report's states are signed 32-bit words, so a float is there as its bits and a 64-bit scalar as
// two words.
#include <algorithm>

#include "harness/script/answer/answer.h"
#include "harness/script/answer/launch.h"
#include "harness/script/answer/numbers.h"

namespace litmus::script {
namespace {

State words_of(const operational::State& state, std::span<const Slot> slots) {
  State words;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const ScalarType type = slots[i].type;
    const bool extends_sign = type.kind == ScalarType::Kind::signed_integer && type.bits < 32;
    words.push_back(extends_sign ? static_cast<Value>(number_in(state[i].bits, type))
                                 : static_cast<Value>(state[i].bits));
    if (type.bits == 64) words.push_back(static_cast<Value>(state[i].bits >> 32));
  }
  return words;
}

void add_states(results::TestResult& result, const Answer& answer) {
  for (const Slot& slot : answer.watched) {
    result.variables.push_back(slot.name);
    if (slot.type.bits == 64) result.variables.push_back(slot.name + ", high word");
  }
  const std::size_t most = limits::listed_values / result.variables.size();
  for (const operational::State& state : answer.outcomes.states) {
    if (result.allowed.size() == most) break;
    result.allowed.push_back(words_of(state, answer.watched));
  }
  result.allowed_is_cut = answer.outcomes.states.size() > most || !answer.outcomes.is_complete;
  std::ranges::sort(result.allowed);
  result.allowed.erase(std::ranges::unique(result.allowed).begin(), result.allowed.end());
}

}  // namespace

results::TestResult with_answer(results::TestResult result, const Script& script,
                                const Answer& answer) {
  if (result.launch.empty()) result.launch = describe_launch(script, answer.lowered);
  result.racy = answer.outcomes.race.has_value();
  result.may_hang = !answer.outcomes.hang.empty();
  result.condition_holds = answer.claims_hold;
  result.is_claim = !script.claims.empty() && std::ranges::none_of(script.claims, [](auto& claim) {
    return claim.quantifier == Quantifier::exists;
  });
  // A target's sightings have variables of their own, which a report cannot mix with these.
  if (result.variables.empty() && !answer.watched.empty()) add_states(result, answer);
  return result;
}

}  // namespace litmus::script
