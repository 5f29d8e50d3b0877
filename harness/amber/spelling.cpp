#include "harness/amber/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "harness/script/answer/numbers.h"
#include "harness/vulkan/module.h"
#include "results/line_diff.h"
#include "results/text.h"

namespace litmus::amber {
namespace {

using generators::TexelFormat;

// Amber takes a number for a float only if it has a point, and reads too large a one as infinite.
std::string spell_component(std::uint64_t bits, TexelFormat format) {
  using enum script::ScalarType::Kind;
  if (format.kind == TexelFormat::Kind::uint || format.kind == TexelFormat::Kind::unorm)
    return fmt::to_string(bits);
  if (format.kind != TexelFormat::Kind::sfloat) {
    return fmt::format("{:.0f}", script::number_in(bits, {signed_integer, format.bits}));
  }
  const auto value = static_cast<double>(script::number_in(bits, {floating, format.bits}));
  if (std::isinf(value)) return value < 0 ? "-1.0e999" : "1.0e999";
  return std::isnan(value) ? "NaN" : fmt::format("{:#}", value);
}

std::string spell_format(TexelFormat format) {
  constexpr std::array kinds{"UINT", "SINT", "SFLOAT", "UNORM", "SNORM"};
  std::string name;
  for (const char channel : std::string_view("RGBA", format.components))
    name += fmt::format("{}{}", channel, format.bits);
  return fmt::format("{}_{}", name, kinds.at(index(format.kind)));
}

std::string spell_data(const Store& store, std::span<const std::uint8_t> bytes) {
  const std::size_t line = 16 * store.element_bytes();
  std::string text = "DATA\n";
  for (std::size_t at = 0; at < bytes.size(); at += line) {
    text += "  " + spell_values(store, bytes.subspan(at, std::min(line, bytes.size() - at))) + '\n';
  }
  return text + "END";
}

std::string disassemble(const std::vector<std::uint32_t>& spirv, std::uint32_t options) {
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(spirv, &text, options)) {
    throw std::runtime_error("SPIRV-Tools cannot disassemble the module");
  }
  return text;
}

}  // namespace

std::string comment(std::string_view text) {
  const std::string shown = results::printable(text);
  std::string lines;
  for (const std::string_view line : results::split_lines(shown))
    lines += fmt::format("#{}{}\n", line.empty() ? "" : " ", line);
  return lines;
}

std::string spell_values(const Store& store, std::span<const std::uint8_t> bytes) {
  const TexelFormat format = store.has_texels ? store.memory.format : TexelFormat{};
  const std::size_t size = format.bits / 8;
  std::vector<std::string> values;
  for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], size);
    values.push_back(spell_component(bits, format));
  }
  return fmt::to_string(fmt::join(values, " "));
}

std::string spell_contents(const Store& store) {
  const generators::Memory& memory = store.memory;
  const std::size_t elements =
      memory.is_image() ? memory.image.count() : 4 * memory.words.size() / store.element_bytes();
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(memory.words.data()),
                        elements * store.element_bytes());
  const bool is_blank = store.is_reset || std::ranges::count(bytes, 0) == std::ssize(bytes);
  const std::string type = store.has_texels ? spell_format(memory.format) : "uint32";
  if (!memory.is_image()) {
    return fmt::format(
        "DATA_TYPE {} {}", type,
        is_blank ? fmt::format("SIZE {} FILL 0", elements) : spell_data(store, bytes));
  }
  std::string shape = fmt::format("DIM_{}D WIDTH {}", memory.dimensions, memory.image.x);
  if (memory.dimensions > 1) shape += fmt::format(" HEIGHT {}", memory.image.y);
  if (memory.dimensions > 2) shape += fmt::format(" DEPTH {}", memory.image.z);
  return fmt::format("FORMAT {} {} {}", type, shape,
                     is_blank ? "FILL 0" : spell_data(store, bytes));
}

std::string spell_words(std::span<const std::uint32_t> words) {
  return spell_contents({.memory = {.words = {words.begin(), words.end()}}});
}

// Amber ends a shader at the first END, even inside a word. Without names for ids, only a string
// can hold those letters, and there the assembler drops a backslash.
std::string spell_module(const std::vector<std::uint32_t>& spirv) {
  constexpr std::uint32_t plain = SPV_BINARY_TO_TEXT_OPTION_INDENT;
  std::string text = disassemble(spirv, plain | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
  if (text.find("END") != std::string::npos) text = disassemble(spirv, plain);
  for (std::size_t at = 0; (at = text.find("END", at)) != std::string::npos;)
    text.insert(++at, 1, '\\');
  return fmt::format("SPIRV-ASM TARGET_ENV spv1.{}\n{}END", vulkan::read_head(spirv).minor_version,
                     text);
}

std::string spell_glsl(std::string_view code) {
  return fmt::format("GLSL\n#version 450\n{}END", code);
}

}  // namespace litmus::amber
