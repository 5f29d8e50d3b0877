#include "harness/amber/own_shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "generators/shader/values.h"

namespace litmus::amber {
namespace {

using generators::Column;
using generators::MemoryId;
using Kind = OwnShader::Bound::Kind;

constexpr std::uint32_t own_workgroup_size = 128;  // every device has it

class ShaderText {
 public:
  ShaderText(std::span<const Store> stores, std::uint32_t invocations) : stores_(stores) {
    made_.workgroups = (invocations + own_workgroup_size - 1) / own_workgroup_size;
    made_.glsl =
        fmt::format("layout(local_size_x = {}) in;\n", std::min(invocations, own_workgroup_size));
  }

  void bind_buffer(OwnShader::Bound bound, std::string_view members) {
    made_.glsl += fmt::format("layout(binding = {0}) buffer Block{0} {{ {1} }};\n",
                              made_.bindings.size(), members);
    made_.bindings.push_back(std::move(bound));
  }
  void bind_progress() { bind_buffer({Kind::progress}, "uint finished, repetitions;"); }

  std::string load(MemoryId memory, std::string_view word) {
    const Store& store = bound(memory);
    if (!store.memory.is_image()) return fmt::format("{}[{}]", store.name, word);
    const std::string texel = fmt::format("imageLoad({}).x", texel_of(store, word));
    return is_float(store) ? fmt::format("floatBitsToUint({})", texel) : texel;
  }

  std::string store(MemoryId memory, std::string_view word, std::string_view value) {
    const Store& store = bound(memory);
    if (!store.memory.is_image()) return fmt::format("{}[{}] = {}", store.name, word, value);
    return fmt::format("imageStore({}, {}({})))", texel_of(store, word),
                       is_float(store) ? "vec4(uintBitsToFloat" : "uvec4(uint", value);
  }

  OwnShader finish(std::string_view code) && {
    made_.glsl += fmt::format("\n{}", code);
    return std::move(made_);
  }

 private:
  static bool is_float(const Store& store) {
    return store.memory.format.kind == generators::TexelFormat::Kind::sfloat;
  }
  static std::string texel_of(const Store& store, std::string_view word) {
    return fmt::format("{0}, ivec2(({1}) % {2}u, ({1}) / {2}u)", store.name, word,
                       store.memory.image.x);
  }

  const Store& bound(MemoryId memory) {
    const Store& store = stores_[index(memory)];
    if (std::ranges::any_of(made_.bindings, [&](const OwnShader::Bound& each) {
          return each.kind == Kind::store && each.memory == memory;
        })) {
      return store;
    }
    if (!store.memory.is_image()) {
      bind_buffer({Kind::store, memory}, fmt::format("uint {}[];", store.name));
      return store;
    }
    made_.glsl += fmt::format("layout(binding = {}, {} {};\n", made_.bindings.size(),
                              is_float(store) ? "r32f) uniform image2D" : "r32ui) uniform uimage2D",
                              store.name);
    made_.bindings.push_back({Kind::store, memory});
    return store;
  }

  std::span<const Store> stores_;
  OwnShader made_;
};

// Word `i` as an expression, if the words that are not 0 form a few evenly spaced runs. Those of a
// test's instances do, and as DATA they could take megabytes.
std::optional<std::string> formula_for(std::vector<std::uint32_t> words) {
  constexpr std::size_t most_runs = 64;
  constexpr std::size_t longest_step = 4096;
  std::string formula;
  std::size_t runs = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    const std::uint32_t value = words[first];
    if (value == 0) continue;
    if (++runs > most_runs) return std::nullopt;
    std::size_t step = 1;
    std::size_t count = 0;
    for (std::size_t tried = 1; tried <= longest_step && count * tried < words.size(); ++tried) {
      std::size_t reached = 0;
      for (std::size_t at = first; at < words.size() && words[at] == value; at += tried) ++reached;
      if (reached > count) std::tie(step, count) = std::pair(tried, reached);
    }
    for (std::size_t i = 0; i < count; ++i) words[first + i * step] = 0;
    std::string condition = fmt::format("i < {}u", first + count * step);
    if (first >= step) condition = fmt::format("i >= {}u && {}", first, condition);
    if (step > 1) condition += fmt::format(" && i % {}u == {}u", step, first % step);
    formula += fmt::format("{} ? {:#x}u\n      : ", condition, value);
  }
  return formula + "0u";
}

std::string first_contents(const Store& store, ShaderText& shader) {
  if (store.variants.empty()) {
    if (auto formula = formula_for(store.memory.words)) return *std::move(formula);
  }
  OwnShader::Bound table{.kind = Kind::table, .name = store.name + "_contents"};
  if (store.variants.empty()) table.words = store.memory.words;
  for (const std::vector<std::uint32_t>& words : store.variants)
    table.words.insert(table.words.end(), words.begin(), words.end());
  const std::size_t size = store.memory.words.size();
  const std::string word =
      fmt::format("{}[repetitions % {}u * {}u + i]", table.name, table.words.size() / size, size);
  const std::string members = fmt::format("uint {}[];", table.name);
  shader.bind_buffer(std::move(table), members);
  return word;
}

std::string word_at(ShaderText& shader, const Column& column, std::uint32_t later = 0) {
  return shader.load(column.first.memory,
                     fmt::format("{}u + {}u * i", column.first.word + later, column.pitch));
}

// As generators::value_in.
std::string read_outcome(ShaderText& shader, std::span<const Column> columns) {
  std::string code;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ValueType type = columns[i].first.type;
    const std::uint32_t zero = generators::word_of_zero(type, 0);
    code += fmt::format("  outcome[{}] = int({}{});\n", i, word_at(shader, columns[i]),
                        zero == 0 ? "" : fmt::format(" - {:#x}u", zero));
    for (std::uint32_t word = 1; word < properties_of(type).words; ++word) {
      code += fmt::format(
          "  if ({1} != {2:#x}u + uint(outcome[{0}]) - uint(outcome[{0}] < 0))\n"
          "    outcome[{0}] = int({3:#x}u);  // torn\n",
          i, word_at(shader, columns[i], word), generators::word_of_zero(type, word),
          generators::torn);
    }
  }
  return code;
}

// By halves, since lavapipe cuts a loop short after 65,535 iterations.
constexpr const char* look_up_text = R"(const uint columns = {}u, rows = {}u;
int outcome[columns];

// The rows are sorted.
bool is_allowed() {{
  for (uint low = 0u, high = rows; low < high;) {{
    uint row = (low + high) / 2u, c = 0u;
    while (c + 1u < columns && allowed[row * columns + c] == outcome[c]) ++c;
    if (allowed[row * columns + c] == outcome[c]) return true;
    if (allowed[row * columns + c] < outcome[c]) low = row + 1u; else high = row;
  }}
  return false;
}}

)";

}  // namespace

OwnShader reset_shader(std::span<const Store> stores) {
  std::size_t longest = 1;
  for (const Store& store : stores) {
    if (store.is_reset) longest = std::max(longest, store.memory.words.size());
  }
  ShaderText shader(stores, longest);
  shader.bind_progress();
  std::string code = "void main() {\n  uint i = gl_GlobalInvocationID.x;\n";
  for (std::uint32_t i = 0; i < stores.size(); ++i) {
    if (!stores[i].is_reset) continue;
    code += fmt::format("  if (i < {}u) {};\n", stores[i].memory.words.size(),
                        shader.store(MemoryId{i}, "i", first_contents(stores[i], shader)));
  }
  return std::move(shader).finish(code + "}\n");
}

OwnShader check_shader(std::span<const Store> stores, const OutcomeCheck& check) {
  ShaderText shader(stores, check.instances);
  shader.bind_buffer({Kind::tally}, "uint forbidden, judged; int first_forbidden[];");
  shader.bind_progress();
  OwnShader::Bound table{.kind = Kind::table, .name = "allowed"};
  for (const State& state : check.allowed)
    table.words.insert(table.words.end(), state.begin(), state.end());
  shader.bind_buffer(std::move(table), "int allowed[];");

  std::string code = fmt::format(look_up_text, check.columns.size(), check.allowed.size());
  code += fmt::format(
      "void main() {{\n  uint i = gl_GlobalInvocationID.x;  // which instance\n"
      "  if (i == 0u) ++repetitions;\n  if (i >= {}u) return;\n",
      check.instances);
  if (!check.marks.empty()) code += "  // Each of its threads leaves a mark as it ends.\n";
  for (const Column& mark : check.marks)
    code += fmt::format("  if ({} != {:#x}u) return;\n", word_at(shader, mark), mark_token);
  code += "  atomicAdd(finished, 1u);\n";
  if (check.gave_up) {
    code += fmt::format("  if ({} != 0u) return;  // a spin reached its limit\n",
                        word_at(shader, *check.gave_up));
  }
  code += read_outcome(shader, check.columns);
  if (!check.filter.empty()) {
    code += fmt::format("  if (!{}) return;  // it fails the filter, and may have raced\n",
                        check.filter);
  }
  return std::move(shader).finish(
      code +
      "  atomicAdd(judged, 1u);\n"
      "  if (is_allowed() || atomicAdd(forbidden, 1u) != 0u) return;\n"
      "  for (uint c = 0u; c < columns; ++c) first_forbidden[c] = outcome[c];\n}\n");
}

}  // namespace litmus::amber
