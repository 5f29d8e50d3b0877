#include "harness/execute/interpreter/limits.h"

#include <fmt/core.h>

#include "harness/execute/interpreter/explore.h"

namespace litmus::interpreter {

void Work::give_up() {
  throw CutOff(fmt::format("search cut off after {} million units of work", max_work / 1'000'000));
}

}  // namespace litmus::interpreter
