// The execution modes of SPV_KHR_float_controls, which only some instructions must respect.
#pragma once

#include "harness/script/arithmetic/arithmetic.h"
#include "harness/script/module/spirv_module.h"

namespace litmus::script::lowering {

Precision precision_of(const SpirvModule& module, const EntryPoint& entry, const Inst& in);

}  // namespace litmus::script::lowering
