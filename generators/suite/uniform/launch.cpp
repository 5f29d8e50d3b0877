#include "generators/suite/uniform/launch.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/suite/dice.h"
#include "generators/suite/uniform/axes.h"

namespace litmus::generators::suite {
namespace {

std::string data_buffer(std::string_view name, std::span<const std::uint32_t> words) {
  constexpr std::size_t per_line = 8;
  std::string text = fmt::format("BUFFER {} DATA_TYPE uint32 DATA\n", name);
  for (std::size_t at = 0; at < words.size(); at += per_line) {
    const auto line = words.subspan(at, std::min(per_line, words.size() - at));
    text += fmt::format("  {}\n", fmt::join(line, " "));
  }
  return text + "END\n";
}

std::string zeros(std::string_view name, std::size_t words) {
  return fmt::format("BUFFER {} DATA_TYPE uint32 SIZE {} FILL 0\n", name, words);
}

std::string binding(std::string_view name, std::string_view kind, std::uint32_t number) {
  return fmt::format("  BIND BUFFER {} AS {} DESCRIPTOR_SET 0 BINDING {}\n", name, kind, number);
}

std::string specialisations(const Choice& choice) {
  if (choice.sizing == Sizing::literal) return "";
  const auto [x, y, z] = size_of(choice);
  return fmt::format(
      " SPECIALIZE 0 AS uint32 {} SPECIALIZE 1 AS uint32 {} SPECIALIZE 2 AS uint32 {}", x, y, z);
}

std::vector<Instruction> outline_of(const Choice& choice, const Launch& launch) {
  const bool by_barrier = uses_control_barrier(choice.sync);
  const bool in_semantics = choice.qualifier == Qualifier::non_private;
  std::vector<Instruction> outline{
      {.opcode = by_barrier                    ? Opcode::control_barrier
                 : choice.sync == Sync::atomic ? Opcode::read_modify_write
                                               : Opcode::memory_barrier,
       .storage = class_of(choice.flag),
       .sharing = Sharing::atomic,
       .scope = by_barrier ? Scope::workgroup : choice.scope,
       .semantics = {Order::acquire_release, {}, in_semantics, in_semantics}}};
  for (const Area& area : launch.areas)
    outline.push_back({.opcode = Opcode::store, .storage = class_of(area.kind)});
  return outline;
}

}  // namespace

Numbers input_numbers(std::uint32_t count) {
  Numbers numbers(count);
  for (std::uint32_t at = 0; at < count; ++at)
    numbers[at] = (at + 1) << 8 | (scramble(at + 1) & 0xff);
  return numbers;
}

GeneratedShader with_launch(const Choice& choice, Language language, const std::string& code,
                            const Launch& launch) {
  Numbers given{launch.rounds, 1};
  given.insert(given.end(), launch.inputs.begin(), launch.inputs.end());
  std::string buffers = data_buffer("inputs", given) + data_buffer("expected", launch.expected) +
                        zeros("results", launch.expected.size());
  std::string bindings = binding("inputs", "storage", 0) + binding("results", "storage", 1);
  for (std::uint32_t next = first_area_binding; const Area& area : launch.areas) {
    const std::uint32_t rows = area.is_per_group ? launch.groups : 1;
    const std::uint32_t number = next++;
    if (area.kind == MemoryKind::image) {
      buffers += fmt::format("IMAGE {} DATA_TYPE uint32 DIM_2D WIDTH {} HEIGHT {} FILL 0\n",
                             area.name, area.words, rows);
      bindings += binding(area.name, "storage_image", number);
    } else if (area.kind == MemoryKind::buffer) {
      buffers += zeros(area.name, std::size_t{area.words} * rows);
      bindings += binding(area.name, "storage", number);
    }
  }
  const bool is_glsl = language == Language::glsl;
  return {.amber = fmt::format("#!amber\nSHADER compute shader {} TARGET_ENV spv1.5\n{}END\n\n{}\n"
                               "PIPELINE compute pipeline\n  ATTACH shader{}\n{}END\n\n"
                               "RUN pipeline {} 1 1\nEXPECT results EQ_BUFFER expected\n",
                               is_glsl ? "GLSL" : "SPIRV-ASM", code, buffers,
                               specialisations(choice), bindings, launch.groups),
          .glsl = is_glsl ? code : "",
          .outline = outline_of(choice, launch)};
}

}  // namespace litmus::generators::suite
