#pragma once

#include <map>

#include "compiler/spirv/reader.h"

namespace litmus::nir {

bool is_update(const compiler::spirv::Inst& in);  // an atomic read-modify-write

// The words of a function's instruction that may be ids. A few literals are among them.
std::span<const std::uint32_t> possible_ids(const compiler::spirv::Inst& in);

// Takes out of the functions what any driver would: values that nothing uses, and stores to local
// variables that nothing reads. What is left is fit to be searched, and not to be run.
void drop_dead_code(std::vector<compiler::spirv::Inst>& module);

// For each vector, a bit for each component that may be used.
std::map<compiler::spirv::Id, std::uint32_t> find_used_components(
    std::span<const compiler::spirv::Inst> body);

}  // namespace litmus::nir
