// Decides a script's claims. A search that keeps whole states can be far dearer than one that keeps
// each word's values apart, so a slot is watched only where a claim relates it to another.
#pragma once

#include <map>
#include <tuple>

#include "harness/script/answer/truth.h"
#include "litmus/operational/explore.h"

namespace litmus::script {

struct Decision {
  Truth truth = Truth::yes;
  // The values that show it, as "result, byte 4 can be 7". Empty if it takes every execution to.
  std::string example;
  std::uint64_t other_examples = 0;  // parts of a conjunction that are just as bad
};

class Claims {
 public:
  // Both must outlive this, and this the question.
  Claims(const Script& script, const operational::Workload& workload);

  operational::Question question() const;
  const std::vector<Slot>& watched() const { return watched_; }

  // Over the executions that end and pass the filter.
  Decision decide(const Claim& claim, const operational::Outcomes& outcomes) const;

 private:
  using Place = std::tuple<std::uint32_t, BufferId, std::uint64_t, std::uint8_t>;

  static Place place_of(const Claim& claim, std::uint32_t slot);
  bool is_fixed(const Claim& claim, std::uint32_t slot) const;
  std::vector<std::uint32_t> varying_slots(const Claim& claim, const Predicate& part) const;
  void watch(const Claim& claim, std::span<const std::uint32_t> slots);
  operational::Scalar initial_value(const Slot& slot) const;
  operational::Scalar value_in(const operational::State& state, const Claim& claim,
                               std::uint32_t slot) const;
  void for_each_ending(const Claim& claim, const Predicate& part,
                       const operational::Outcomes& outcomes,
                       const std::function<void(const SlotValues&)>& visit) const;

  const Script& script_;
  const operational::Workload& workload_;
  std::vector<bool> is_reachable_;  // by buffer: some run has a window on it
  std::map<Place, std::size_t> positions_;
  std::vector<operational::Watch> watches_;
  std::vector<Slot> watched_;
};

}  // namespace litmus::script
