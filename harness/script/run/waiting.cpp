#include "harness/script/run/waiting.h"

#include <optional>

namespace litmus::script {

bool may_wait(const operational::Code& code) {
  using Kind = operational::Step::Kind;
  std::optional<operational::StepId> last_read;
  for (operational::StepId at = 0; at < code.steps.size(); ++at) {
    const operational::Step& step = code.steps[at];
    if (step.accesses_memory() && step.operation.sharing == Sharing::atomic &&
        step.result != operational::zero) {
      last_read = at;
    }
    if ((step.kind == Kind::jump || step.kind == Kind::branch) && last_read >= step.target)
      return true;
  }
  return false;
}

}  // namespace litmus::script
