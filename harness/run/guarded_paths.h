#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "harness/run/prediction.h"
#include "litmus/variables.h"

namespace litmus::harness {

using Sampler = std::function<Histogram(const Test& runnable, std::span<const Variable> observed)>;

// An access under a branch that some allowed execution performs, and none of those `seen` did. A
// run that never reached it says nothing about it.
std::optional<std::string> access_never_run(const Prediction& prediction, const Histogram& seen,
                                            const Sampler& sample);

}  // namespace litmus::harness
