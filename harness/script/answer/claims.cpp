#include "harness/script/answer/claims.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/script/answer/numbers.h"

namespace litmus::script {
namespace {

using operational::Outcomes;
using operational::Scalar;

constexpr std::size_t most_values_in_example = 8;

void add_conjuncts(const Predicate& predicate, std::vector<const Predicate*>& parts) {
  if (predicate.kind != Predicate::Kind::all_of) return parts.push_back(&predicate);
  for (const Predicate& operand : predicate.operands) add_conjuncts(operand, parts);
}

// What can be decided apart. A conjunction holds in every execution if each operand does.
std::vector<const Predicate*> parts_of(const Claim& claim) {
  if (claim.quantifier != Quantifier::for_all) return {&claim.predicate};
  std::vector<const Predicate*> parts;
  add_conjuncts(claim.predicate, parts);
  return parts;
}

void add_slots(const Predicate& predicate, std::vector<std::uint32_t>& slots) {
  for (const Predicate& operand : predicate.operands) add_slots(operand, slots);
  if (predicate.kind != Predicate::Kind::compare) return;
  if (predicate.left.slot) slots.push_back(*predicate.left.slot);
  if (predicate.right.slot) slots.push_back(*predicate.right.slot);
}

std::vector<std::uint32_t> slots_of(const Predicate& predicate) {
  std::vector<std::uint32_t> slots;
  add_slots(predicate, slots);
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  return slots;
}

operational::Contents::Extent extent_of(const Slot& slot) {
  return {slot.offset, static_cast<std::uint8_t>(slot.type.bits / 8)};
}

bool needs_states(const Claim& claim, std::span<const std::uint32_t> varying) {
  return varying.size() > 1 || claim.quantifier != Quantifier::for_all;
}

std::string example_of(const Claim& claim, const Predicate& part, const SlotValues& value_of) {
  std::vector<std::string> values;
  for (const std::uint32_t slot : slots_of(part)) {
    if (values.size() == most_values_in_example) {
      values.emplace_back("so on");
      break;
    }
    values.push_back(fmt::format("{} {} {}", claim.slots[slot].name,
                                 values.empty() ? "can be" : "is",
                                 describe_value(value_of(slot), claim.slots[slot].type)));
  }
  if (values.size() < 2) return values.empty() ? "" : values.front();
  return fmt::format("{} while {}", values.front(),
                     fmt::join(values.begin() + 1, values.end(), " and "));
}

}  // namespace

Claims::Claims(const Script& script, const operational::Workload& workload)
    : script_(script), workload_(workload), is_reachable_(workload.objects.size()) {
  for (const operational::Dispatch& dispatch : workload.dispatches) {
    for (const operational::Window& window : dispatch.windows)
      is_reachable_.at(index(window.object)) = true;
  }
  for (const Claim& claim : script.claims) {
    for (const Predicate* part : parts_of(claim)) {
      const std::vector<std::uint32_t> varying = varying_slots(claim, *part);
      if (needs_states(claim, varying)) watch(claim, varying);
    }
  }
  if (const auto& filter = script.filter) watch(*filter, varying_slots(*filter, filter->predicate));
}

operational::Question Claims::question() const {
  operational::Question question{.watched = watches_, .looks_past_races = !script_.claims.empty()};
  if (!script_.filter) return question;
  question.filter = [this](const operational::State& state) {
    const Claim& filter = *script_.filter;
    const auto value_of = [&](std::uint32_t slot) { return value_in(state, filter, slot); };
    return truth_of(filter.predicate, filter.slots, value_of) != Truth::no;
  };
  return question;
}

// `not exists p` is `forall not p`, and `exists p` is its negation.
Decision Claims::decide(const Claim& claim, const Outcomes& outcomes) const {
  Decision worst;
  for (const Predicate* part : parts_of(claim)) {
    Truth of_part = Truth::yes;
    const Truth of_others = worst.truth;
    for_each_ending(claim, *part, outcomes, [&](const SlotValues& value_of) {
      Truth truth = truth_of(*part, claim.slots, value_of);
      if (claim.quantifier != Quantifier::for_all) truth = negated(truth);
      of_part = std::min(of_part, truth);
      if (truth < worst.truth) worst = {truth, example_of(claim, *part, value_of)};
    });
    if (of_part == of_others && of_part != Truth::yes) ++worst.other_examples;
  }
  if (claim.quantifier == Quantifier::exists) worst.truth = negated(worst.truth);
  return worst;
}

void Claims::for_each_ending(const Claim& claim, const Predicate& part, const Outcomes& outcomes,
                             const std::function<void(const SlotValues&)>& visit) const {
  const std::vector<std::uint32_t> varying = varying_slots(claim, part);
  if (varying.empty()) {
    visit([&](std::uint32_t slot) { return initial_value(claim.slots[slot]); });
  } else if (needs_states(claim, varying)) {
    for (const operational::State& state : outcomes.states)
      visit([&](std::uint32_t slot) { return value_in(state, claim, slot); });
  } else if (claim.runs_before <= outcomes.endings.size() &&
             !outcomes.endings[claim.runs_before - 1].empty()) {
    const Slot& only = claim.slots[varying.front()];
    const auto& contents = outcomes.endings[claim.runs_before - 1].at(index(only.buffer));
    for (const Scalar& value : contents.values(extent_of(only))) {
      visit([&](std::uint32_t slot) {
        return slot == varying.front() ? value : initial_value(claim.slots[slot]);
      });
    }
  }
}

Claims::Place Claims::place_of(const Claim& claim, std::uint32_t slot) {
  const Slot& named = claim.slots[slot];
  return {claim.runs_before, named.buffer, named.offset, named.type.bits};
}

// As is the buffer of expected values in Amber's EQ_BUFFER.
bool Claims::is_fixed(const Claim& claim, std::uint32_t slot) const {
  return claim.runs_before == 0 || !is_reachable_.at(index(claim.slots[slot].buffer));
}

std::vector<std::uint32_t> Claims::varying_slots(const Claim& claim, const Predicate& part) const {
  std::vector<std::uint32_t> slots = slots_of(part);
  std::erase_if(slots, [&](std::uint32_t slot) { return is_fixed(claim, slot); });
  return slots;
}

void Claims::watch(const Claim& claim, std::span<const std::uint32_t> slots) {
  for (const std::uint32_t slot : slots) {
    if (!positions_.emplace(place_of(claim, slot), watches_.size()).second) continue;
    Slot& added = watched_.emplace_back(claim.slots[slot]);
    if (script_.runs.size() > 1) added.name += fmt::format(", after run {}", claim.runs_before);
    watches_.push_back({claim.runs_before - 1, static_cast<operational::ObjectId>(added.buffer),
                        extent_of(added)});
  }
}

Scalar Claims::initial_value(const Slot& slot) const {
  const std::vector<std::uint8_t>& bytes = workload_.objects.at(index(slot.buffer)).bytes;
  Scalar value;
  for (unsigned i = 0; i < extent_of(slot).bytes && slot.offset + i < bytes.size(); ++i)
    value.bits |= std::uint64_t{bytes[slot.offset + i]} << 8 * i;
  return value;
}

Scalar Claims::value_in(const operational::State& state, const Claim& claim,
                        std::uint32_t slot) const {
  return is_fixed(claim, slot) ? initial_value(claim.slots[slot])
                               : state.at(positions_.at(place_of(claim, slot)));
}

}  // namespace litmus::script
