// NIR as it is between passes.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <shaderc/shaderc.hpp>

#include "tests/harness/nir/lower/bench.h"

namespace litmus::nir {
namespace {

using testing::HasSubstr;

Bench declaring(const std::string& glsl, const std::string& header = "") {
  Bench bench;
  bench.form = Form::in_passes;
  bench.header = header;
  const auto compiled = shaderc::Compiler().CompileGlslToSpv(
      "#version 450\n" + glsl + "\nvoid main() {}", shaderc_compute_shader, "test");
  EXPECT_EQ(compiled.GetErrorMessage(), "");
  bench.dispatch.spirv.assign(compiled.begin(), compiled.end());
  return bench;
}

std::string result_is(const std::string& value, int word = 0) {
  return fmt::format("\n@store_global ({}, %1{}) (wrmask=x)\n", value, word);
}

TEST(EarlyForms, TakeOffsetsFromTheModuleInEveryAddressFormat) {
  const Bench bench =
      declaring("layout(binding = 0, std140) buffer B { layout(offset = 4) uint a; uint b[2]; };");
  for (const char* shape : {"32x2", "32x3", "32x4", "64"}) {
    EXPECT_EQ(bench.endings(fmt::format(R"(
      {0} %20 = @vulkan_resource_index (%0) (desc_set=0, binding=0, desc_type=SSBO)
      {0} %21 = @load_vulkan_descriptor (%20) (desc_type=SSBO)
      {0} %22 = deref_cast (B *)%21 (ssbo B)  (ptr_stride=0, align_mul=4, align_offset=0)
      {0} %23 = deref_struct &%22->a (ssbo uint)
      @store_deref (%23, %1) (wrmask=x, access=none)
      32 %24 = @deref_atomic (%23, %6) (access=coherent, atomic_op=iadd)
      {0} %25 = deref_struct &%22->b (ssbo uint[2])
      {0} %26 = deref_array &(*%25)[%24] (ssbo uint)
      @store_deref (%26, %9) (wrmask=x, access=none))",
                                        shape),
                            9),
              (Endings{{0, 7, 0, 0, 0, 0, 0, 0, 9}}))
        << shape;
  }
}

TEST(EarlyForms, RefuseANameThatFitsTwoLayouts) {
  const Bench bench = declaring(
      "layout(binding = 0, std140) buffer A { uint a[2]; };"
      "layout(binding = 1, std430) buffer B { uint b[2]; };");
  EXPECT_THAT(bench.refusal("64 %20 = deref_cast (uint[2] *)%10 (global uint[2])\n"
                            "64 %21 = deref_array &(*%20)[1] (global uint)"),
              HasSubstr("which of the module's layouts"));
}

TEST(EarlyForms, KeepAnArrayOfStructuresApartInEachKindOfVariable) {
  for (const std::string mode : {"shader_temp", "shared"}) {
    const Bench bench = declaring("", fmt::format("decl_var {} INTERP_MODE_NONE none S[2] v\n",
                                                  mode == "shared" ? mode : ""));
    const std::string body = fmt::format(R"(
      32 %20 = deref_var &v ({0} S[2])
      32 %19 = @load_global (%13) (access=none)
      32 %21 = deref_array &(*%20)[%19] ({0} S)
      32 %22 = deref_array &(*%20)[1] ({0} S)
      32 %23 = deref_struct &%21->pair ({0} uvec2)
      32 %24 = deref_struct &%21->word ({0} uint)
      32 %25 = deref_struct &%22->pair ({0} uvec2)
      32x2 %26 = vec2 %3, %4
      @store_deref (%23, %26) (wrmask=xy, access=none)
      @store_deref (%24, %5) (wrmask=x, access=none)
      @copy_deref (%25, %23) (dst_access=0, src_access=0)
      32x2 %27 = vec2 %8, %9
      @store_deref (%25, %27) (wrmask=x, access=none)
      32x2 %28 = @load_deref (%25) (access=none)
      32 %29 = @load_deref (%24) (access=none)
      @store_global (%28, %10) (wrmask=xy))",
                                         mode);
    EXPECT_EQ(bench.endings(body + result_is("%29", 2), 3), (Endings{{8, 4, 5}})) << mode;
  }
}

TEST(EarlyForms, PassAVariableToAFunctionAndBack) {
  const Bench bench = declaring("", R"(
    decl_var  INTERP_MODE_NONE none uint v = { 0x00000002 }
    decl_function add (32, 32)
    impl add {
      block b0:
      32 %0 = @load_param (param_idx=0)
      32 %1 = @load_param (param_idx=1)
      32 %2 = deref_cast (uint *)%0 (shader_temp uint)  (ptr_stride=0)
      32 %3 = @load_deref (%2) (access=none)
      32 %4 = iadd %3, %1
      @store_deref (%2, %4) (wrmask=x, access=none)
      return
      block b1:
    }
  )");
  EXPECT_EQ(bench.endings("32 %20 = deref_var &v (shader_temp uint)\ncall add %20, %3\n"
                          "call add %20, %4\n32 %21 = @load_deref (%20)" +
                              result_is("%21"),
                          1),
            Endings{{9}});
}

TEST(EarlyForms, ReadSystemValuesAndRegisters) {
  Bench bench = declaring(
      "", "decl_var system INTERP_MODE_NONE none uvec3 n (SYSTEM_VALUE_NUM_WORKGROUPS)\n");
  const std::string body = R"(
    32 %20 = @decl_reg (num_components=1, num_array_elems=3, bit_size=32, divergent=1)
    32 %21 = deref_var &n (system uvec3)
    32x3 %22 = @load_deref (%21) (access=none)
    32 %23 = mov %22.y
    @store_reg_indirect (%7, %20, %23) (base=1, wrmask=x, legacy_fsat=0)
    32 %24 = @load_reg (%20) (base=2, legacy_fabs=0, legacy_fneg=0))";
  EXPECT_EQ(bench.endings(body + result_is("%24"), 1), Endings{{7}});
  bench.header = replaced(bench.header, "NUM_WORKGROUPS", "RAY_TMIN");
  EXPECT_THAT(bench.refusal(body), HasSubstr("@load_deref (%21)"));
}

TEST(EarlyForms, LetABarrierMakeAvailableOrVisibleWithoutOrdering) {
  Bench bench = declaring("");
  bench.dispatch.workgroups = 2;
  const auto barrier = [](const char* semantics) {
    return fmt::format(
        "@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics={}, "
        "mem_modes=global)\n",
        semantics);
  };
  const std::string store = "@store_global (%1, %10) (access=none)\n";
  const std::string load = "32 %24 = @load_global (%10) (access=none)\n";
  const std::string available = barrier("NONE|AVAILABLE");
  const std::string visible = barrier("NONE|VISIBLE");
  const std::string sound =
      "32 %20 = @load_workgroup_index\n1 %21 = ieq %20, %0\nif %21 {\nblock b1:\n" + store +
      available + barrier("REL") +
      "@store_global (%1, %11) (access=coherent|atomic)\n} else {\nblock b2:\n"
      "32 %22 = @load_global (%11) (access=coherent|atomic)\n" +
      barrier("ACQ") + "1 %23 = ieq %22, %1\nif %23 {\nblock b3:\n" + visible + load +
      result_is("%24", 2) + "} else {\nblock b4:\n}\nblock b5:\n}";
  EXPECT_EQ(bench.endings(sound, 3), (Endings{{1, 1, 0}, {1, 1, 1}}));
  const std::pair<std::string, std::string> faults[] = {
      {store + available, available + store},
      {available + barrier("REL"), barrier("REL") + available},
      {visible + load, load + visible},
      {barrier("REL"), ""},
      {barrier("ACQ"), ""}};
  for (const auto& [from, to] : faults)
    EXPECT_TRUE(bench.run(replaced(sound, from, to)).race) << to;
}

TEST(Honeykrisp, ReachesABufferThroughItsPreambleInTheKnownVersionOnly) {
  Bench bench = declaring("", R"(
    decl_function @preamble ()
    impl @preamble {
      block b0:
      64 %0 = @load_preamble (base=4)
      32 %1 = load_const (0x00000000)
      32x4 %2 = @load_constant_agx (%0, %1) (access=speculatable, base=0, format=r32_uint)
      64 %3 = pack_64_2x32_split %2.x, %2.y
      @store_preamble (%3) (base=8)
      block b1:
    }
  )");
  bench.machine.driver = &honeykrisp;
  const std::string body = R"(
    preamble @preamble
    64 %20 = @load_preamble (base=8)
    @store_agx (%5, %20, %1) (access=none, base=1, format=r32_uint, sign_extend=0)
    32 %21 = @global_atomic_agx (%20, %1, %3) (atomic_op=iadd, sign_extend=1))";
  EXPECT_EQ(bench.endings(body, 3), (Endings{{0, 3, 5}}));
  bench.machine.version = mesa_25_0;
  EXPECT_THAT(bench.refusal(body), HasSubstr("only for Mesa 26.1"));
}

}  // namespace
}  // namespace litmus::nir
