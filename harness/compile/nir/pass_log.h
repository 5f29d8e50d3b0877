// The shaders among what a driver prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/compile/compiler.h"

namespace litmus::mesa {

// The log of NIR_DEBUG=print names each pass on a line, and has the shader after each that changed
// it. Returns the shaders of this stage, each with the line before it.
std::vector<harness::AfterPass<std::string>> split_pass_log(std::string_view log,
                                                            ShaderStage stage);

// The last of them whose line begins with `heading`. Empty if there is none.
std::string last_shader_under(std::string_view heading, std::string_view log, ShaderStage stage);

// Mesa prints nothing until a pass makes a change. Its first pass turns the initialisers of local
// variables into stores, so an unused one makes it print what spirv_to_nir made.
inline constexpr std::string_view first_pass = "nir_lower_variable_initializers";
std::vector<std::uint32_t> with_unused_initialiser(const std::vector<std::uint32_t>& spirv);
// A call is printed with its function's name, which without an OpName is the same for all.
std::vector<std::uint32_t> with_named_functions(std::vector<std::uint32_t> spirv);

}  // namespace litmus::mesa
