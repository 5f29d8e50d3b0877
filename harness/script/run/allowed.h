// The results that the model allows a script, and what is wrong with one that it does not.
#pragma once

#include "harness/script/answer/answer.h"
#include "harness/script/run/snapshot.h"

namespace litmus::script {

class Allowed {
 public:
  // The model must have found no fault. Both must outlive this.
  Allowed(const Script& script, const Answer& answer);

  // The first scalar whose value no execution gives it after that run: "sums[3] = 7, where the
  // model allows 6". A byte that no execution writes must be as it was.
  std::optional<std::string> objection(std::uint32_t run, const Snapshot& seen) const;
  // Likewise for every value in the model's own account of another form of the script.
  std::optional<std::string> objection(const operational::Outcomes& other) const;

  // The scalars that can end a run with more than one value, in the order of the runs.
  const std::vector<operational::Watch>& varying() const { return varying_; }
  // Whether they are judged together. If not, `doubt` says why.
  bool is_joint() const { return states_.has_value(); }
  const std::string& doubt() const { return doubt_; }
  // For values of all of them, each of which is allowed.
  std::optional<std::string> objection(const operational::State& together) const;
  // The states of all of them, from this form of the script or from another.
  Result<std::set<operational::State>> states_of(const Script& script, const Lowered& lowered,
                                                 double share_of_work = 1) const;
  const std::set<operational::State>& states() const { return states_.value(); }

  std::string name_of(const operational::Watch& scalar) const;
  std::optional<ScalarType> type_of(const operational::Watch& scalar) const {
    return declaration_of(scalar).type;
  }

 private:
  struct Declaration {
    std::string name;
    std::optional<ScalarType> type;
  };
  struct Ending {
    std::vector<std::uint8_t> bytes;  // in one execution
    std::vector<operational::Contents::Extent> written;
  };

  Declaration declaration_of(const operational::Watch& scalar) const;
  const operational::Contents& contents_of(const operational::Watch& scalar) const;
  operational::Watch scalar_at(std::uint32_t run, std::size_t buffer, std::uint64_t offset) const;
  std::optional<std::string> objection(const operational::Watch& scalar,
                                       const operational::Scalar& value) const;
  void find_states();

  const Script& script_;
  const Answer& answer_;
  std::vector<std::vector<Ending>> endings_;  // by run, then by buffer
  std::vector<operational::Watch> varying_;
  std::vector<std::optional<ScalarType>> varying_types_;
  std::optional<std::set<operational::State>> states_;
  std::string doubt_;
};

}  // namespace litmus::script
