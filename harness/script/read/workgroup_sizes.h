// The sizes in a module that are the host's to choose.
#pragma once

#include <set>

#include "harness/script/read/module_edit.h"

namespace litmus::script {

// Makes the workgroup a row of that many invocations, however the module states its size.
void set_workgroup_size(ModuleEdit& edit, const EntryPoint& entry, std::uint32_t invocations);

// An OpenCL kernel's `local` pointer becomes a workgroup array whose length is a specialisation
// constant of 1 that the host must set. This gives each such array a length that covers the launch,
// unless the array or its constant is among the `given`. Returns a sentence for each.
std::vector<std::string> size_workgroup_arrays(ModuleEdit& edit, const Shader& shader,
                                               const std::set<Id>& given);

}  // namespace litmus::script
