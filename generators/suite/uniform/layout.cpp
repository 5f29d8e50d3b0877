// Structures of random layout in workgroup memory. Each invocation fills its own, and after a
// barrier sums its neighbour's, so two members that a compiler lets overlap change a result.
#include <fmt/format.h>

#include <array>

#include "generators/suite/dice.h"
#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/families.h"
#include "generators/suite/uniform/launch.h"

namespace litmus::generators::suite {
namespace {

constexpr AxisOf<&Choice::gap> bits_axis{{"bits", "", "32"}};  // of the narrowest members
constexpr AxisOf<&Choice::base> seed_axis{{"seed"}};

struct Members {
  std::string_view name;
  bool vectors = false;
  bool matrices = false;
  std::uint32_t array_levels = 0;
  std::uint32_t struct_levels = 0;
};

constexpr std::array<Members, 6> member_kinds{{
    {"scalars"},
    {"vectors", true},
    {"matrices", true, true},
    {"arrays", true, false, 2},
    {"nested", true, false, 0, 2},
    {"mixed", true, true, 1, 1},
}};

struct ScalarWords {
  std::string_view scalar;
  std::string_view vector;
};

// A scalar, with the members and indices that lead to it.
struct Leaf {
  std::string path;
  std::string_view type;
};

class LayoutDice {
 public:
  explicit LayoutDice(const Choice& choice)
      : kinds_(member_kinds.at(choice.shape)),
        bits_(choice.gap),
        dice_(choice.base << 16 | choice.gap << 8 | choice.shape) {}

  // Declares a structure, adds its scalars to `leaves`, and returns its name.
  std::string structure(std::uint32_t levels, std::vector<Leaf>& leaves) {
    std::string members;
    const std::uint32_t count = 2 + dice_.below(kinds_.struct_levels == 0 ? 4 : 2);
    for (std::uint32_t each = 0; each < count; ++each) {
      std::vector<Leaf> within;
      std::string type =
          levels != 0 && !dice_.one_in(3) ? structure(levels - 1, within) : basic(within);
      std::string lengths;
      for (std::uint32_t level = dice_.below(kinds_.array_levels + 1); level > 0; --level) {
        const std::uint32_t length = 1 + dice_.below(3);
        lengths.insert(0, fmt::format("[{}]", length));
        within = repeated(within, length);
      }
      members += fmt::format(" {} m{}{};", type, each, lengths);
      if (each != 0 && dice_.one_in(6)) continue;  // a member that nothing uses
      for (const Leaf& leaf : within)
        leaves.push_back({fmt::format(".m{}{}", each, leaf.path), leaf.type});
    }
    std::string name = fmt::format("S{}", structures_++);
    declarations += fmt::format("struct {} {{{} }};\n", name, members);
    return name;
  }

  std::string declarations;

 private:
  static std::vector<Leaf> repeated(const std::vector<Leaf>& element, std::uint32_t length) {
    std::vector<Leaf> leaves;
    for (std::uint32_t at = 0; at < length; ++at) {
      for (const Leaf& leaf : element)
        leaves.push_back({fmt::format("[{}]{}", at, leaf.path), leaf.type});
    }
    return leaves;
  }

  ScalarWords any_scalar() {
    if (bits_ == 8 && !dice_.one_in(3))
      return dice_.pick<ScalarWords>({{"uint8_t", "u8vec"}, {"int8_t", "i8vec"}});
    if (bits_ == 16 && !dice_.one_in(3)) {
      return dice_.pick<ScalarWords>(
          {{"uint16_t", "u16vec"}, {"int16_t", "i16vec"}, {"float16_t", "f16vec"}});
    }
    return dice_.pick<ScalarWords>(
        {{"uint", "uvec"}, {"int", "ivec"}, {"float", "vec"}, {"bool", "bvec"}});
  }

  std::string basic(std::vector<Leaf>& leaves) {
    if (kinds_.matrices && dice_.one_in(3)) {
      const std::uint32_t columns = 2 + dice_.below(3);
      const std::uint32_t rows = 2 + dice_.below(3);
      leaves = repeated(repeated({{"", "float"}}, rows), columns);
      return fmt::format("mat{}x{}", columns, rows);
    }
    const auto [scalar, vector] = any_scalar();
    const std::uint32_t components = kinds_.vectors ? 1 + dice_.below(4) : 1;
    leaves = {{"", scalar}};
    if (components == 1) return std::string(scalar);
    leaves = repeated(leaves, components);
    return fmt::format("{}{}", vector, components);
  }

  Members kinds_;
  std::uint32_t bits_;
  Dice dice_;
  unsigned structures_ = 0;
};

GeneratedShader write_layout(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  Launch launch{.areas = {{"cells"}}, .inputs = input_numbers(size), .expected = Numbers(size)};
  LayoutDice dice(choice);
  std::string variables;
  std::string stores;
  std::string loads;
  std::uint32_t step = 0;
  for (const std::string_view variable : {"a", "b"}) {
    std::vector<Leaf> leaves;
    const std::string type = dice.structure(member_kinds.at(choice.shape).struct_levels, leaves);
    variables += fmt::format("shared {} {}[{}];\n", type, variable, size);
    for (const auto& [path, scalar] : leaves) {
      const std::uint32_t mask = scalar == "bool" ? 1 : 127;  // which every type holds exactly
      step += 37;
      stores += fmt::format("  {}[i]{} = {}((v + {}) & {});\n", variable, path, scalar, step, mask);
      loads += fmt::format("  sum = 3 * sum + uint({}[next]{});\n", variable, path);
      for (std::uint32_t i = 0; i < size; ++i) {
        launch.expected[i] =
            3 * launch.expected[i] + ((launch.inputs[(i + 1) % size] + step) & mask);
      }
    }
  }
  const std::string code = fmt::format(
      R"(#version 450
{0}#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = {1}) in;
layout(binding = 0) readonly buffer Inputs {{ uint rounds, one, inputs[]; }};
layout(binding = 1) writeonly buffer Results {{ uint results[]; }};
{2}{3}void main() {{
  uint i = gl_LocalInvocationIndex, next = (i + 1) % {1}, v = inputs[i], sum = 0;
{4}  barrier();
{5}  results[i] = sum;
}}
)",
      choice.dialect == Dialect::vulkan
          ? "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n"
          : "",
      size, dice.declarations, variables, stores, loads);
  Choice by_barrier = choice;
  by_barrier.sync = Sync::barrier;
  return with_launch(by_barrier, Language::glsl, code, launch);
}

}  // namespace

Family layout_family() {
  return {.name = "layout",
          .axes = {shape_axis_of(member_kinds, "uniform_layout_"), size_axis("1 5"), any_dialect(),
                   bits_axis({32, 16, 8}), seed_axis({0, 1, 2, 3, 4, 5, 6, 7, 8, 9})},
          .write = write_layout,
          .gate_share = [](const Choice& choice) { return choice.gap == 32 ? 0.1 : 0.03; },
          .smoke = "uniform_layout_vectors|uniform_layout_nested .size_5 .model_glsl450 .seed_0"};
}

}  // namespace litmus::generators::suite
