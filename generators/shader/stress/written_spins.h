// The counter and the store that end a spin early also keep a compiler from deleting it. So a test
// that spins has one more shader, without them, for a device on which a hang costs little.
#pragma once

#include <string>
#include <vector>

#include "generators/shader/stress/stress.h"

namespace litmus::generators {

// The threads that wait in a loop for another thread's write.
struct Spinners {
  std::vector<ThreadId> as_written;
  std::vector<ThreadId> bounded;  // as written, these might never end
  std::string why_bounded;
};

Spinners find_spinners(const Test& runnable, const Stress& stress);

// One instance, which starts once all its workgroups are running. Some spinner must be as written.
Result<StressDispatch> emit_written_spins(const Test& runnable, std::span<const Variable> observed,
                                          const Spinners& spinners, const Stress& stress,
                                          const Capacity& capacity, Route route);

}  // namespace litmus::generators
