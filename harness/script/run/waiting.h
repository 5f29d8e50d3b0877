#pragma once

#include "litmus/operational/workload.h"

namespace litmus::script {

// Whether an invocation might go round a loop until another has done something: whether a loop
// holds an atomic whose result is used.
bool may_wait(const operational::Code& code);

}  // namespace litmus::script
