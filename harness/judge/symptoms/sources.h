// The outlines of what goes into a tool or a compiler.
#pragma once

#include <set>
#include <span>

#include "harness/judge/symptoms/outline.h"
#include "harness/script/lower/lower_script.h"

namespace litmus::symptoms {

// One for each thread, by ThreadId.
std::vector<Source> sources_of(const Test& runnable, std::span<const Variable> observed,
                               std::uint32_t subgroup_size);

// A shader's invocations all run one piece of code, so the first and last of its first and
// last workgroups stand for them.
std::vector<Source> sources_of(const script::Lowered& shader);

// Those that they access, outside workgroup memory.
std::set<Word> words_of(std::span<const Source> sources);

}  // namespace litmus::symptoms
