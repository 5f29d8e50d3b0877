// The value types in SPIR-V, and values to and from their words.
#pragma once

#include "generators/shader/ast/spirv_module.h"
#include "litmus/value_type.h"

namespace litmus::generators::ast {

// A structure is without offsets.
SpirvId spirv_type(SpirvModule& module, ValueType type);
// Of an image that holds a scalar type.
SpirvId spirv_image_type(SpirvModule& module, ValueType type);
void require_atomic(SpirvModule& module, ValueType type, spv::Op op);

// `id` is the type's. Every word after the first is `later`.
SpirvId pack_words(SpirvModule& module, SpirvCode& code, ValueType type, SpirvId id, SpirvId first,
                   SpirvId later);
SpirvWords unpack_words(SpirvModule& module, SpirvCode& code, ValueType type, SpirvId value);

}  // namespace litmus::generators::ast
