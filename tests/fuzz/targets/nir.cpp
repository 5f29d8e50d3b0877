#include <shaderc/shaderc.hpp>

#include "harness/nir/lower/lower_shader.h"
#include "litmus/limits.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

constexpr const char* declarations = R"(#version 450
  layout(binding = 0) buffer B { uint flag; layout(row_major) mat2 m; uint data[]; };
  layout(binding = 1, r32ui) uniform uimage2D picture;
  void main() {})";

generators::Dispatch make_dispatch() {
  const auto module =
      shaderc::Compiler().CompileGlslToSpv(declarations, shaderc_compute_shader, "seed");
  return {.spirv = {module.begin(), module.end()},
          .workgroups = 2,
          .workgroup_size = 2,
          .memories = {{.words = std::vector<std::uint32_t>(16)}, {.words = {0, 0}, .image = 2}},
          .bindings = {{}, {generators::MemoryId{1}, 1}},
          .push_constants = {.words = {1, 2}}};
}

void check_code(const nir::Lowered& lowered) {
  const operational::Code& code = lowered.workload.dispatches.at(0).code;
  for (const operational::Step& step : code.steps) {
    require(step.target < code.steps.size(), "a jump leaves the code");
    require(step.operation.origin < lowered.origins.size(), "a step has no line");
    require(index(step.array) + step.length <= code.registers.size(), "an array has no registers");
    for (const operational::Register operand : step.operands)
      require(index(operand) < code.registers.size(), "an operand is not a register");
  }
}

// The bits of the first byte choose the driver, the form, the stage and the version.
Input read_and_lower(std::string_view input) {
  if (input.empty()) return Input::refused;
  static const generators::Dispatch compute = make_dispatch();
  const unsigned choice = bytes_of(input)[0];
  const nir::Driver& driver = choice % 4 == 3 ? nir::honeykrisp : *nir::drivers()[choice % 4];
  generators::Dispatch dispatch = compute;
  if ((choice & 8U) != 0) {
    dispatch.stage = ShaderStage::fragment;
    dispatch.quad_coverage = {0b0111, 0b1111};
  }
  const nir::Machine machine{&driver, std::string(driver.default_gpu),
                             (choice & 16U) != 0 ? 25U << 22 : 26U << 22 | 1U << 12};
  try {
    check_code(lower_shader(nir::read_shader(input.substr(1)),
                            (choice & 4U) != 0 ? nir::Form::final : nir::Form::in_passes, machine,
                            dispatch));
  } catch (const nir::Unknown&) {
    return Input::refused;
  } catch (const LimitExceeded&) {
    return Input::refused;
  }
  return Input::accepted;
}

constexpr const char* early = R"(shader: MESA_SHADER_COMPUTE
decl_var system INTERP_MODE_NONE none uvec3 #0 (SYSTEM_VALUE_LOCAL_INVOCATION_ID)
decl_var image INTERP_MODE_NONE coherent r32_uint uimage2D picture (~0, 0, 1)
decl_var shared INTERP_MODE_NONE none S[2] tile = null
decl_function set (32)
impl set {
  block b0:
  32 %0 = @load_param (param_idx=0)
  32 %1 = deref_cast (uint *)%0 (function_temp uint)  (ptr_stride=0)
  32 %2 = load_const (0x00000001 = 0.000000)
  @store_deref (%1, %2 (0x1)) (wrmask=x, access=none)
  return
  block b1:
}
decl_function main () (entrypoint)
impl main {
  decl_var  INTERP_MODE_NONE none uint own = { 0x00000002 }
  block b0:
  32 %0 = load_const (0x00000000)
  32 %1 = deref_var &own (function_temp uint)
  call set %1
  32 %2 = deref_var &#0 (system uvec3)
  32x3 %3 = @load_deref (%2) (access=none)
  32 %4 = mov %3.x
  32x3 %5 = @vulkan_resource_index (%0) (desc_set=0, binding=0, desc_type=SSBO)
  32x3 %6 = @load_vulkan_descriptor (%5) (desc_type=SSBO)
  32x3 %7 = deref_cast (B *)%6 (ssbo B)  (ptr_stride=0, align_mul=4, align_offset=0)
  32x3 %8 = deref_struct &%7->data (ssbo uint[])
  32 %9 = @deref_buffer_array_length (%8) (access=none)
  32x3 %10 = deref_array &(*%8)[%4] (ssbo uint)
  32 %11 = deref_var &tile (shared S[2])
  32 %12 = deref_array &(*%11)[1] (shared S)
  32 %13 = deref_struct &%12->word (shared uint)
  @copy_deref (%13, %1) (dst_access=0, src_access=0)
  loop {
    block b1:
    32 %14 = @deref_atomic_swap (%10, %0, %9) (access=coherent, atomic_op=cmpxchg)
    1 %15 = ieq %14, %0 (0x0)
    if %15 {
      block b2:
      break
    } else {
      block b3:
    }
    block b4:
  }
  block b5:
  @barrier (execution_scope=WORKGROUP, memory_scope=DEVICE, mem_semantics=ACQ|VISIBLE, mem_modes=image)
  32 %16 = deref_var &picture (image uimage2D)
  @image_deref_store (%16, %3, %0, %14, %0) (image_dim=2D, image_array=false, access=none)
  block b6:
}
)";

constexpr const char* late = R"(shader: MESA_SHADER_COMPUTE
shared_size: 16
decl_function main () (entrypoint)
impl main {
  con block b0:
  con 32 %0 = load_const (0x00000000)
  con 64x2 %1 = load_const (0x0000010000000000, 0x0000000000000004) = (1099511627776, 4)
  con 64 %2 = iadd.nuw %1.x, %1.y
  con 32 %3 = @decl_reg (num_components=1, num_array_elems=2, bit_size=32, divergent=1)
  goto b1
  div block b1:
  div 32 %4 = phi b0: %0 (0x0), b1: %6
  div 32 %5 = @load_shared (%4) (base=4, align_mul=4, align_offset=0)
  con 32 %6 = @reduce (%5) (reduction_op=iadd, cluster_size=0)
  @store_reg_indirect (%6, %3, %5) (base=0, wrmask=x)
  div 1 %7 = ult %6, %4
  goto b1 if %7 else b2
  con block b2:
  div 32 %8 = @global_atomic (%2, %6) (atomic_op=umax)
  @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=REL, mem_modes=global)
  goto b3
  block b3:
}
)";

std::vector<std::string> nir_seeds() {
  std::vector<std::string> seeds;
  for (char driver = 0; driver < 4; ++driver) {
    seeds.push_back(static_cast<char>('@' + driver) + std::string(early));
    seeds.push_back(static_cast<char>('D' + driver) + std::string(late));
  }
  return seeds;
}

}  // namespace

Target nir_target() { return {"nir", read_and_lower, nir_seeds}; }

}  // namespace litmus::fuzz
