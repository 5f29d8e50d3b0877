// A function's blocks in structured order: every construct comes before its merge block, and a
// loop's continue construct comes last in it. So only a loop's back edge goes backwards.
#pragma once

#include "harness/script/module/spirv_module.h"

namespace litmus::script::lowering {

struct Block {
  Id label{};
  std::span<const Inst> instructions;  // after the label; the last is the terminator
  std::optional<Id> loop_merge;        // if it is a loop's header
};

// Blocks that nothing leads to or names are left out.
std::vector<Block> structured_blocks(const SpirvModule& module, std::span<const Inst> function);

}  // namespace litmus::script::lowering
