#pragma once

#include "litmus/model/program.h"
#include "litmus/model/terms.h"

namespace litmus::model {

// One execution of an operation. A read-modify-write is one event. A control barrier's `barrier`
// names its dynamic instance.
struct Event : Operation {
  ThreadId thread{};
  Term read;
  Term written;
};

}  // namespace litmus::model
