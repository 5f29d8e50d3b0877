#include "harness/mutation/mutation.h"

#include <algorithm>

#include "harness/pipeline.h"

namespace litmus::harness {

std::vector<Case> hunting_order(const Selection& selection) {
  constexpr std::size_t stride = 97;
  std::vector<Case> listed;
  selection.for_each([&](const Case& each) { listed.push_back(each); });
  std::vector<Case> spread;
  for (std::size_t first = 0; first < stride; ++first) {
    for (std::size_t i = first; i < listed.size(); i += stride)
      spread.push_back(std::move(listed[i]));
  }
  // Litmus tests go first, since their blame comes from the model, which the hunt also tests.
  std::ranges::stable_partition(spread, [](const Case& each) { return !each.read_script; });
  return spread;
}

Hunt hunt(const compiler::Mutant& mutant, const std::vector<Case>& tests,
          std::uint64_t most_kills) {
  const Target faulty = open_target({.mutant = std::string(mutant.name)});
  const Target sound = open_target({});
  Hunt found;
  for (const Case& each : tests) {
    if (run_case(faulty, each, Evidence::leave_out).status != results::Status::fail ||
        run_case(sound, each, Evidence::leave_out).status != results::Status::pass) {
      continue;
    }
    if (!found.first_kill) found.first_kill = run_case(faulty, each);
    if (++found.kills == most_kills) break;
  }
  return found;
}

}  // namespace litmus::harness
