#include "generators/suite/uniform/kernel.h"

#include <fmt/format.h>

#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/macros.h"

namespace litmus::generators::suite {
namespace {

std::string indented(std::string_view code) {
  std::string text;
  for (const std::string_view line : split(code, '\n')) {
    if (!line.empty()) text += fmt::format("  {}\n", line);
  }
  return text;
}

std::string block(std::string_view head, std::string_view body, std::string_view tail = "") {
  return fmt::format("{}{}{{\n{}}}{}\n", head, head.empty() ? "" : " ", indented(body), tail);
}

std::string preamble(const Choice& choice, const Kernel& kernel) {
  std::string text = "#version 450\n#extension GL_KHR_memory_scope_semantics : require\n";
  if (kernel.uses_subgroups) text += "#extension GL_KHR_shader_subgroup_basic : require\n";
  if (choice.initialiser == Initialiser::zero)
    text += "#extension GL_EXT_null_initializer : require\n";
  if (choice.dialect == Dialect::vulkan) text += "#pragma use_vulkan_memory_model\n";
  const WorkgroupSize size = size_of(choice);
  text += choice.sizing == Sizing::specialised
              ? "layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;\n"
              : fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;\n",
                            size.x, size.y, size.z);
  text += fmt::format("const uint N = {};\n", size.count());
  text +=
      "layout(binding = 0) readonly buffer Inputs { uint rounds, one, inputs[]; };\n"
      "layout(binding = 1) writeonly buffer Results { uint results[]; };\n";
  for (std::uint32_t binding = first_area_binding; const Area& area : kernel.launch.areas)
    text += area_macros(choice, area, binding++);
  return text + kernel.declarations;
}

std::string local_index(const WorkgroupSize& size) {
  if (size.count() == size.x) return "gl_LocalInvocationIndex";
  return fmt::format(
      "(gl_LocalInvocationID.z * {}u + gl_LocalInvocationID.y) * {}u + gl_LocalInvocationID.x",
      size.y, size.x);
}

// Defines BARRIER(). `one` is loaded, and is 1.
std::string barrier_at(Site site, const std::string& barrier) {
  const auto macro = [&](std::string_view pattern) {
    return "#define BARRIER() " + fmt::format(fmt::runtime(pattern), barrier) + '\n';
  };
  const std::string function = fmt::format("void meet() {{ {} }}\n", barrier);
  switch (site) {
    case Site::if_constant: return macro("if (N > 0) {{ {} }}");
    case Site::if_group: return macro("if (gl_WorkGroupID.y == 0) {{ {} }}");
    case Site::if_loaded: return macro("if (one != 0) {{ {} }}");
    case Site::else_loaded: return macro("if (one == 0) {{ v = 0; }} else {{ {} }}");
    case Site::switch_loaded:
      return macro("switch (one) {{ case 1u: {} break; default: v = 0; break; }}");
    case Site::call: return function + macro("meet()");
    case Site::call_deep:
      return function + "void meet_if(bool wanted) { if (wanted) meet(); }\n" +
             macro("meet_if(one != 0)");
    case Site::straight:
    case Site::guarded:
    case Site::returned:
    case Site::call_round: break;
  }
  return macro("{}");
}

std::string repeated(Loop loop, std::uint32_t rounds, const std::string& round) {
  switch (loop) {
    case Loop::constant:
      return block(fmt::format("for (uint round = 0; round < {}; ++round)", rounds), round);
    case Loop::loaded: return block("for (uint round = 0; round < rounds; ++round)", round);
    case Loop::do_while:
      return "uint round = 0;\n" + block("do", round, " while (++round < rounds);");
    case Loop::nested:
      return block(fmt::format("for (uint outer = 0; outer < {}; ++outer)", rounds),
                   block("for (uint round = outer; round < outer + one; ++round)", round));
    case Loop::unrolled: break;
  }
  std::string text;
  for (std::uint32_t each = 0; each < rounds; ++each)
    text += block("", fmt::format("const uint round = {};\n{}", each, round));
  return text;
}

}  // namespace

GeneratedShader as_glsl(const Choice& choice, const Kernel& kernel) {
  std::string text =
      preamble(choice, kernel) +
      barrier_at(choice.site, barrier_statements(choice, kernel.gathers, kernel.ordered));
  std::string round = kernel.round;
  if (choice.site == Site::call_round) {
    text += block("uint take_round(uint i, uint first, uint round, uint v)", round + "\nreturn v;");
    round = "v = take_round(i, first, round, v);";
  }
  std::string body = fmt::format("{}\n{}\n{}", kernel.setup,
                                 repeated(choice.loop, kernel.launch.rounds, round), kernel.finish);
  if (choice.site == Site::guarded) body = block("if (one != 0)", body);
  if (choice.site == Site::returned) body = "if (one == 0) return;\n" + body;
  text += block("void main()", fmt::format("uint i = {};\nuint first = gl_WorkGroupID.x * N;\n"
                                           "uint v = inputs[first + i];\n{}",
                                           local_index(size_of(choice)), body));
  return with_launch(choice, Language::glsl, text, kernel.launch);
}

}  // namespace litmus::generators::suite
