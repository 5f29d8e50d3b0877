#include "generators/shader/emit.h"

#include <fmt/format.h>

#include "generators/shader/legend.h"
#include "generators/shader/lowering/roles.h"
#include "generators/shader/values.h"

namespace litmus::generators {
namespace {

constexpr std::uint32_t largest_workgroup = 1024;

Result<InvocationId> lay_out_grid(const Test& test, const ThreadMap& threads,
                                  std::uint32_t subgroup_size, DispatchBuilder& builder) {
  switch (test.stage) {
    case ShaderStage::compute: {
      const std::uint32_t size = (threads.subgroups - 1) * subgroup_size + threads.lanes;
      if (size > largest_workgroup) {
        return unsupported(Finding::Stage::emit,
                           fmt::format("{} subgroups do not fit in a workgroup of {} invocations",
                                       threads.subgroups, largest_workgroup));
      }
      builder.set_grid(threads.workgroups, size);
      return InvocationId{ast::Builtin::workgroup, ast::Builtin::invocation, subgroup_size, size};
    }
    case ShaderStage::vertex: return InvocationId{.position = ast::Builtin::vertex};
    case ShaderStage::fragment: break;
  }
  return draw_quads(test, threads, threads.subgroups, pixel_quad(), builder);
}

Result<DispatchBuilder> lower_one_instance(const Test& test, std::span<const Variable> observed,
                                           const RoleOrder& order, std::uint32_t subgroup_size) {
  const ThreadMap threads(test);
  if (const SkipReason reason = check_roles(test, observed, order, threads, usual_subgroup_size)) {
    return unsupported(Finding::Stage::emit, *reason);
  }
  DispatchBuilder builder(test);
  return lay_out_grid(test, threads, subgroup_size, builder).map([&](const InvocationId& self) {
    Layout layout(test, observed, {}, builder);
    ast::Block code = layout.locate(0U, 0U);
    ast::append(code, lower_roles({test, layout, builder.shader}, order, threads, self));
    if (test.stage == ShaderStage::vertex) {
      draw_vertices(threads.subgroups, std::move(code), builder);
    } else {
      ast::append(builder.shader.main, std::move(code));
    }
    std::vector<Probe> first_words;
    for (const Column& column : layout.columns()) first_words.push_back(column.first);
    builder.dispatch.probes = with_later_words(first_words);
    return std::move(builder);
  });
}

}  // namespace

Result<Dispatch> emit_dispatch(const Test& runnable, std::span<const Variable> observed,
                               const RoleOrder& order, Route route, std::uint32_t subgroup_size) {
  return lower_one_instance(runnable, observed, order, subgroup_size)
      .and_then([&](DispatchBuilder builder) { return std::move(builder).assemble(route); });
}

Result<std::vector<NamedWord>> legend_of(const Test& runnable, std::span<const Variable> observed) {
  DispatchBuilder builder(runnable);
  return lay_out_grid(runnable, ThreadMap(runnable), usual_subgroup_size, builder)
      .map([&](const InvocationId&) { return Layout(runnable, observed, {}, builder).legend(); });
}

Result<std::string> emit_glsl(const Test& runnable, std::span<const Variable> observed,
                              const RoleOrder& order, std::uint32_t subgroup_size) {
  return lower_one_instance(runnable, observed, order, subgroup_size)
      .and_then(&DispatchBuilder::glsl);
}

Result<std::string> emit_opencl_c(const Test& runnable, std::span<const Variable> observed,
                                  const RoleOrder& order) {
  return lower_one_instance(runnable, observed, order, usual_subgroup_size)
      .and_then(&DispatchBuilder::opencl_c);
}

}  // namespace litmus::generators
