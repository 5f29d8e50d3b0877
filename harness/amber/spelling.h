// Values, declarations and shaders as AmberScript spells them.
#pragma once

#include <span>
#include <string_view>

#include "harness/amber/experiment.h"

namespace litmus::amber {

// Whatever the text holds, each of its lines stays a comment.
std::string comment(std::string_view text);

// The elements in `bytes`, with a space between.
std::string spell_values(const Store& store, std::span<const std::uint8_t> bytes);

// "DATA_TYPE uint32 SIZE 4 FILL 0": what follows the name in a BUFFER or an IMAGE.
std::string spell_contents(const Store& store);
std::string spell_words(std::span<const std::uint32_t> words);

// What follows the name in a SHADER.
std::string spell_module(const std::vector<std::uint32_t>& spirv);
std::string spell_glsl(std::string_view code);

}  // namespace litmus::amber
