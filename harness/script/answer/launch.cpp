#include "harness/script/answer/launch.h"

#include <fmt/format.h>

#include <algorithm>

#include "litmus/format/format.h"
#include "results/text.h"

namespace litmus::script {
namespace {

constexpr std::size_t most_runs_listed = 4;

// "2 workgroups", "16 x 16 invocations".
std::string grid_of(const std::array<std::uint32_t, 3>& size, std::string_view noun) {
  const auto [x, y, z] = size;
  if (z > 1) return fmt::format("{} x {} x {} {}s", x, y, z, noun);
  return y > 1 ? fmt::format("{} x {} {}s", x, y, noun) : results::counted(x, noun);
}

bool is_zero(const Buffer& buffer) {
  return std::ranges::all_of(buffer.bytes, [](auto byte) { return byte == 0; });
}

bool is_amber(const Script& script) {
  return std::ranges::any_of(script.files,
                             [](const std::string& file) { return has_extension(file, ".amber"); });
}

}  // namespace

std::string describe_launch(const Script& script, const Lowered& lowered) {
  std::vector<std::string> runs;
  for (std::size_t i = 0; i < std::min(script.runs.size(), most_runs_listed); ++i) {
    const Run& run = script.runs[i];
    const Names& names = *lowered.names.at(i);
    const bool may_differ = names.uses_subgroups && !run.requires_subgroup_size;
    runs.push_back(fmt::format("{} of {}, in subgroups of {}{}", grid_of(run.groups, "workgroup"),
                               grid_of(names.workgroup_size, "invocation"), run.subgroup_size,
                               may_differ ? " (another size may give another answer)" : ""));
  }
  if (script.runs.size() > runs.size())
    runs.push_back(results::counted(script.runs.size() - runs.size(), "more run"));
  return fmt::to_string(fmt::join(runs, "; then "));
}

std::string describe_inputs(const Script& script) {
  std::string assumed;
  for (const std::string& assumption : script.assumptions)
    assumed += "Assumed: " + assumption + '\n';
  if (is_amber(script)) return assumed;
  std::vector<std::string_view> zeros;
  std::vector<std::string_view> given;
  for (const Buffer& buffer : script.buffers) {
    (is_zero(buffer) ? zeros : given).push_back(buffer.name);
  }
  std::vector<std::string> parts;
  if (!given.empty())
    parts.push_back(fmt::format("the given values in {}", fmt::join(given, ", ")));
  if (!zeros.empty()) parts.push_back(fmt::format("zeros in {}", fmt::join(zeros, ", ")));
  return parts.empty() ? assumed : fmt::format("Inputs: {}\n{}", fmt::join(parts, "; "), assumed);
}

std::string options_for_zero_parameters(const Script& script) {
  if (is_amber(script) || script.sets_its_launch) return "";
  const Run& run = script.runs.front();
  std::vector<std::string> options;
  if (run.push_constants && is_zero(script.buffers[index(*run.push_constants)]))
    options.emplace_back("--push");
  for (const Binding& binding : run.bindings) {
    if (binding.kind == Binding::Kind::uniform && binding.element == 0 &&
        is_zero(script.buffers[index(binding.buffer)]))
      options.push_back(fmt::format("--buffer {}:{}=...", binding.set, binding.binding));
  }
  return fmt::to_string(fmt::join(options, " or "));
}

std::string how_to_give_inputs(const Script& script) {
  if (is_amber(script)) return "give the script other data";
  if (script.sets_its_launch) return "give it another @Input or @Config";
  return fmt::format("give other inputs with {}--buffer",
                     script.runs.front().push_constants ? "--push or " : "");
}

std::string how_to_launch_less(const Script& script) {
  if (is_amber(script)) return "lower the workgroups of RUN, or the shader's workgroup size";
  if (script.sets_its_launch) return "lower the numbers of @Config";
  const bool has_one_workgroup = std::ranges::all_of(script.runs, [](const Run& run) {
    return run.groups == std::array<std::uint32_t, 3>{1, 1, 1};
  });
  return fmt::format("{} the workgroup size, in the shader or with --spec or -D",
                     has_one_workgroup ? "--groups is 1 already, so lower" : "lower --groups, or");
}

}  // namespace litmus::script
