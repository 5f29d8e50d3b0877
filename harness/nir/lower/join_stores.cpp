#include "harness/nir/lower/join_stores.h"

#include <optional>
#include <set>

namespace litmus::nir {

void join_stores(operational::Code& code) {
  using operational::Register;
  using operational::Step;
  std::set<Register> wide;  // addresses
  for (const Step& step : code.steps) {
    if (step.accesses_memory() && step.bytes == 8 && step.operation.sharing == Sharing::atomic) {
      wide.insert(step.operands[0]);
    }
  }
  if (wide.empty()) return;
  std::set<Register> variables{operational::workgroup_index, operational::local_index};
  for (const Step& step : code.steps) variables.insert(step.result);
  variables.erase(operational::zero);
  const auto known = [&](Register value) {
    const operational::Scalar& scalar = code.registers[index(value)];
    return variables.contains(value) || !scalar.is_exact() ? std::nullopt
                                                           : std::optional(scalar.bits);
  };
  const auto stores_known_word = [&](const Step& step) {
    return step.kind == Step::Kind::store && step.bytes == 4 && known(step.operands[0]) &&
           known(step.operands[1]);
  };
  for (std::size_t at = 0; at + 1 < code.steps.size(); ++at) {
    Step& low = code.steps[at];
    Step& high = code.steps[at + 1];
    if (!stores_known_word(low) || !stores_known_word(high) || low.operation != high.operation ||
        !wide.contains(low.operands[0]) || known(high.operands[0]) != *known(low.operands[0]) + 4) {
      continue;
    }
    code.registers.push_back({*known(high.operands[1]) << 32 | *known(low.operands[1])});
    low.operands[1] = Register(code.registers.size() - 1);
    low.bytes = 8;
    high = {.kind = Step::Kind::jump, .target = static_cast<operational::StepId>(at + 2)};
  }
}

}  // namespace litmus::nir
