#include "harness/script/lower/lower_script.h"

#include <fmt/core.h>

#include "compiler/errors.h"
#include "harness/script/lower/both_arms.h"
#include "harness/script/lower/context.h"
#include "harness/script/lower/tidy.h"
#include "litmus/limits.h"

namespace litmus::script {
namespace {

using lowering::Unsupported;

constexpr std::uint32_t most_invocations = std::uint32_t{1} << 30;

// Of a launch. The product stops just past the limit.
std::uint64_t volume(const std::array<std::uint32_t, 3>& size) {
  std::uint64_t product = 1;
  for (const std::uint32_t each : size) {
    product = std::min<std::uint64_t>(product * each, most_invocations + 1);
  }
  return product;
}

const EntryPoint& entry_point_of(const SpirvModule& module, const Run& run) {
  if (module.memory_model() == spv::MemoryModel::OpenCL)
    throw Unsupported("OpenCL kernels as shaders");
  const EntryPoint* entry = module.compute_entry_point(run.shader.entry_point);
  if (entry == nullptr) throw Unsupported("an entry point that is not GLCompute");
  if (!entry->workgroup_size || volume(*entry->workgroup_size) == 0) {
    throw Unsupported("an entry point that has no workgroup size");
  }
  if (std::max<std::uint64_t>(volume(run.groups), 1) * volume(*entry->workgroup_size) >
      most_invocations) {
    throw LimitExceeded(fmt::format("the launch has more than {} invocations", most_invocations));
  }
  return *entry;
}

// `where` follows the lowering, so that it can name the line of whatever is thrown.
void lower_run(const Script& script, const Run& run, Laps laps, Lowered& lowered,
               std::string& where) {
  const auto module = std::make_shared<const SpirvModule>(run.shader.spirv);
  const EntryPoint& entry = entry_point_of(*module, run);
  std::vector<operational::Object>& objects = lowered.workload.objects;
  lowering::MemoryMap memory = lowering::map_memory(script, run, *module, entry, objects);
  lowering::SourceLines lines(run.shader, *module);
  lowering::Context context(run, *module, memory, objects, entry);
  context.laps = laps;
  try {
    lower_entry_point(context);
  } catch (...) {
    where = lines.of(context.instruction());
    throw;
  }
  operational::Code code = std::move(context.code).finish();
  lowering::tidy(code);
  lowering::take_both_arms(code);

  auto names = std::make_shared<lowering::ShaderNames>(
      module, std::move(lines), std::move(memory.views), context.origins, code);
  names->workgroup_size = context.workgroup_size;
  names->is_glsl450 = context.is_glsl450();
  names->has_barrier_in_loop = context.has_barrier_in_loop;
  names->uses_subgroups = context.uses_subgroups;
  lowered.names.push_back(std::move(names));
  lowered.workload.dispatches.push_back(
      {.code = std::move(code),
       .windows = std::move(memory.windows),
       .workgroups = static_cast<std::uint32_t>(volume(run.groups)),
       .workgroup_size = context.invocations_in_workgroup(),
       .subgroup_size = run.subgroup_size});
}

}  // namespace

Result<Lowered> lower_script(const Script& script, Laps laps) {
  Lowered lowered{.workload = {.objects = lowering::objects_of(script)}};
  for (const Run& run : script.runs) {
    std::string where = run.shader.file;
    const auto unreadable = [&](std::string_view problem) {
      return tl::unexpected<Finding>(
          {Finding::Kind::unreadable, Finding::Stage::plan, fmt::format("{}: {}", where, problem)});
    };
    try {
      lower_run(script, run, laps, lowered, where);
    } catch (const Unsupported& feature) {
      return unsupported(Finding::Stage::plan,
                         fmt::format("{}: the model does not support {}", where, feature.what()));
    } catch (const compiler::SpirvError& error) {
      return unreadable(error.problem());
    } catch (const std::out_of_range&) {
      // The validator does not check the operands of every instruction.
      return unreadable("expected operands that suit the instruction");
    }
  }
  return lowered;
}

}  // namespace litmus::script
