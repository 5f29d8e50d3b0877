// The buffers that a bare shader is given.
#pragma once

#include <set>

#include "harness/script/module/spirv_module.h"
#include "harness/script/read/launch.h"

namespace litmus::script {

// As the user knows it: its own name, its block's, or its id.
std::string variable_name(const SpirvModule& module, const Shader& shader,
                          const GlobalVariable& variable);

// Gives the script's one run a zero-filled buffer for every descriptor, for the push constants and
// for every device address in those, and then puts the values of --buffer and --push there. The
// `given` variables will have their values from elsewhere.
void provide_buffers(Script& script, const SpirvModule& module, const Launch& launch,
                     const std::set<Id>& given);

// From the start of the buffer, each value is the scalar that one of the blocks declares where it
// falls, or else a word. Device addresses and the words at the `taken` offsets are stepped over.
void fill_values(Buffer& buffer, const std::vector<const Type*>& blocks,
                 const Launch::Values& values, std::set<std::uint64_t> taken);

// An image of zeros, in the declared format, that covers the invocations. Throws LimitExceeded.
Buffer blank_image(const Type& image, const std::array<std::uint64_t, 3>& invocations);

// The invocations of the run in each dimension.
std::array<std::uint64_t, 3> invocations_of(const SpirvModule& module, const Run& run);

}  // namespace litmus::script
