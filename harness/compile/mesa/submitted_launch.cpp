#include "harness/compile/mesa/submitted_launch.h"

#include <fmt/core.h>

#include <limits>

#include "compiler/agx/encoding.h"
#include "harness/compile/mesa/cursor.h"

namespace litmus::mesa {
namespace {

// Every vertex that litmus draws has z = 0 and w = 1.
float value_of(Varying varying) {
  if (varying == Varying::unbound) return std::numeric_limits<float>::quiet_NaN();
  return varying == Varying::depth ? 0 : 1;
}

// The vertex program and the rasteriser are not run, so the quads are those that were asked for. So
// is sample shading, of which the hardware is told nothing: it is a loop in the program.
agx::Launch over_quads(Draw draw, const RenderCommand& frame,
                       const generators::Dispatch& dispatch) {
  const std::uint32_t quads = dispatch.workgroups.x;
  if (draw.triangles != quads || frame.width != 2 * quads || frame.height != 2 ||
      frame.samples != 1) {
    refuse(fmt::format("{} quads became {} triangles in {} by {} pixels of {} samples", quads,
                       draw.triangles, frame.width, frame.height, frame.samples));
  }
  agx::Launch launch = std::move(draw.fragments).value();
  launch.quad_coverage = dispatch.quad_coverage;
  launch.sample_shading = dispatch.sample_shading;
  for (const Varying varying : draw.varyings) launch.varyings.push_back(value_of(varying));
  return launch;
}

}  // namespace

agx::Launch submitted_launch(KernelTap& tap, const generators::Dispatch& dispatch) {
  const Commands commands = tap.take_commands();
  std::vector<agx::Launch> launches;
  for (const ComputeCommand& command : commands.compute) {
    for (agx::Launch& launch : read_launches(tap, command)) launches.push_back(std::move(launch));
  }
  for (const RenderCommand& command : commands.render) {
    for (Draw& draw : read_draws(tap, command)) {
      if (draw.fragments) launches.push_back(over_quads(std::move(draw), command, dispatch));
    }
  }
  if (launches.size() > 1) refuse(fmt::format("one dispatch became {} launches", launches.size()));
  if (launches.empty()) {
    // The driver launches nothing for a shader that it has optimised away.
    agx::encode({.op = agx::Op::stop}, launches.emplace_back().main);
  } else if (launches.front().quad_coverage.empty() == (dispatch.stage == ShaderStage::fragment)) {
    refuse("the launch is of another stage than the dispatch");
  }
  launches.front().soft_faults = true;  // as the tap told the driver
  return std::move(launches.front());
}

}  // namespace litmus::mesa
