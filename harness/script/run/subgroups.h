// A target's subgroups, against the model's.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/target.h"

namespace litmus::script {

// What a dispatch gets if it requires no size.
std::uint32_t own_subgroup_size(const harness::Target& target);

// The model fills each subgroup in turn, in the order of the local indices. Vulkan does not promise
// that, so a device is asked with a shader of the same size. Returns a skip if it does otherwise.
std::optional<Finding> check_subgroup_layout(const harness::Target& target,
                                             const generators::Dispatch& dispatch);

}  // namespace litmus::script
