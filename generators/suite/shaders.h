// The suites' tests in which every invocation runs the same code. Each is an Amber script whose
// EXPECT the generator computes without reading the shader.
#pragma once

#include "generators/suite/suite.h"

namespace litmus::generators {

struct GeneratedShader {
  std::string amber;
  std::string glsl;  // the shader within it; empty if that is SPIR-V assembly
  // The accesses and the ordering that it rests on, by which reports file it beside litmus tests.
  std::vector<Instruction> outline;
  Coordinates axes;
};

// A suite is these and the names of `for_each_name`. Always in the same order.
void for_each_shader_name(Suite suite, const std::function<void(std::string_view)>& visit);

bool is_shader_name(std::string_view name);

// Nothing if the name is no shader's. It need not be in a suite.
std::optional<GeneratedShader> generate_shader(std::string_view name);

// Any valid name may come up, and a seed gives the same one on every platform.
std::string random_shader_name(std::uint64_t seed);

}  // namespace litmus::generators
