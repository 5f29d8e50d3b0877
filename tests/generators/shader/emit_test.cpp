#include "generators/shader/emit.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "tests/generators/shader/support/operations.h"
#include "tests/generators/shader/support/texts.h"
#include "tests/support/files.h"

namespace litmus::generators {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::MemoryOperation;
using ::testing::Not;
using testing::test_of;

Result<Dispatch> emitted(const litmus::Test& test, Route route = Route::spirv) {
  return make_runnable(test).and_then([&](const Runnable& it) {
    return emit_dispatch(it.test, observed_variables(it.test), role_orders(it.test).back(), route);
  });
}

Dispatch dispatch_of(const litmus::Test& test, Route route = Route::spirv) {
  return emitted(test, route).value();
}

std::string skip_reason(const litmus::Test& test, Route route = Route::spirv) {
  const Result<Dispatch> dispatch = emitted(test, route);
  if (dispatch) return "";
  EXPECT_EQ(dispatch.error().kind, Finding::Kind::unsupported);
  return dispatch.error().what;
}

std::string disassembly_of(const litmus::Test& test, Route route = Route::spirv) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_5).Disassemble(dispatch_of(test, route).spirv, &text);
  return text;
}

// On one line, with single spaces.
std::string glsl_of(const litmus::Test& test) {
  const litmus::Test runnable = make_runnable(test).value().test;
  std::string text =
      emit_glsl(runnable, named_variables(runnable), role_orders(runnable).back()).value();
  std::ranges::replace(text, '\n', ' ');
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      text.end());
  return text;
}

// GLSL has no atomic subtraction, and makes every plain access to shared memory coherent.
std::vector<MemoryOperation> as_glsl_spells_them(std::vector<MemoryOperation> operations) {
  for (MemoryOperation& each : operations) {
    if (each.opcode == spv::OpAtomicISub) each.opcode = spv::OpAtomicIAdd;
    if (each.storage != spv::StorageClassWorkgroup || !each.semantics.empty()) continue;
    each.flags = spv::MemoryAccessNonPrivatePointerMask |
                 (each.opcode == spv::OpLoad ? spv::MemoryAccessMakePointerVisibleMask
                                             : spv::MemoryAccessMakePointerAvailableMask);
    each.scope = spv::ScopeWorkgroup;
  }
  std::ranges::sort(operations);
  return operations;
}

void expect_routes_to_agree(const litmus::Test& test) {
  const Dispatch direct = dispatch_of(test);
  const Dispatch via_glsl = dispatch_of(test, Route::glsl);
  EXPECT_EQ(testing::broken_environment_rule(direct.spirv), "");
  EXPECT_EQ(testing::broken_environment_rule(via_glsl.spirv), "");
  EXPECT_EQ(testing::memory_operations(via_glsl.spirv),
            as_glsl_spells_them(testing::memory_operations(direct.spirv)));
}

std::string every_access(int storage, std::string_view scope) {
  std::string code = fmt::format(
      "st.sc{0} x, 1; ld.sc{0} r0, a; st.nonpriv.sc{0} y, 2; ld.nonpriv.sc{0} r1, y; call; "
      "st.av.{1}.sc{0} x, r1; ld.vis.{1}.sc{0} r2, x; endcall; "
      "st.atom.rel.{1}.sc{0}.semsc0.semav z, 1; ld.atom.acq.{1}.sc{0}.semsc2.semvis r3, z; "
      "membar.acq_rel.{1}.semsc0.semsc2.semav.semvis; "
      "rmw.atom.acq_rel.{1}.sc{0}.semsc0.semav.semvis.cas r4, z, 1, r3",
      storage, scope);
  for (const std::string_view op : {"", ".add", ".sub", ".mul", ".div", ".and", ".or", ".xor",
                                    ".umin", ".umax", ".min", ".max"}) {
    if (storage == 2 && (op == ".min" || op == ".max")) continue;
    code += fmt::format("; rmw.atom.rel.{}.sc{}.semsc0{} r5, z, 3", scope, storage, op);
  }
  return code;
}

TEST(Routes, AgreeOnEveryAccessInEverySpelling) {
  for (const int storage : {0, 1, 2}) {
    for (const auto& [scope, spelling] :
         {std::pair{"sg", ""},
          {"wg", "readonly_loads; writeonly_stores; opaque_addresses;"},
          {"qf", "vector_components; word x 5; word y 6;"},
          {"dv", "stage fragment;"}}) {
      SCOPED_TRACE(fmt::format("sc{} {} {}", storage, scope, spelling));
      if (storage == 1 && scope == std::string_view("dv")) continue;
      expect_routes_to_agree(test_of({{"sg 0, wg 0", every_access(storage, scope)}}, "", spelling));
    }
  }
  expect_routes_to_agree(test_of({{"sg 0, wg 0", every_access(0, "dv")}}, "",
                                 "physical x; physical z; readonly_loads; writeonly_stores;"));
}

TEST(Routes, DeclareDeviceScopeForASignedAtomicAlone) {
  expect_routes_to_agree(test_of({{"sg 0, wg 0", "rmw.atom.dv.sc0.min r0, x, 1"}}));
}

TEST(Routes, AgreeOnEveryPublicTestThatCanRun) {
  SKIP_WITHOUT_CORPUS();
  int agreed = 0;
  for (const char* folder : {"khronos", "dartagnan", "readings", "large", "mesa-suspects"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(testing::corpus() / folder)) {
      if (entry.path().extension() != ".litmus" && entry.path().extension() != ".test") continue;
      SCOPED_TRACE(entry.path());
      const litmus::Test test = read_test(entry.path());
      if (const std::string reason = skip_reason(test); reason.empty()) {
        expect_routes_to_agree(test);
        ++agreed;
      } else {
        EXPECT_THAT(reason, ::testing::ContainsRegex("ssw|queue families|two storage classes|sc3|"
                                                     "spans workgroups|only part of a workgroup"));
      }
    }
  }
  EXPECT_GT(agreed, 200);
}

TEST(Routes, BothDeclareVariablesOfOneMemoryAliased) {
  const litmus::Test aliasing = test_of({{"sg 0, wg 0", "st.sc0 x, 1; ld.sc0 r0, a"}});
  const litmus::Test plain = test_of({{"sg 0, wg 0", "st.sc0 x, 1; ld.sc0 r0, x"}});
  for (const Route route : {Route::spirv, Route::glsl}) {
    EXPECT_THAT(disassembly_of(aliasing, route), HasSubstr("Aliased"));
    EXPECT_THAT(disassembly_of(plain, route), Not(HasSubstr("Aliased")));
  }
  const Dispatch dispatch = dispatch_of(aliasing);
  ASSERT_EQ(dispatch.bindings.size(), 3);
  EXPECT_EQ(dispatch.bindings[1].memory, dispatch.bindings[2].memory);
}

TEST(Emit, PlacesEachThreadInItsSubgroupAndWorkgroup) {
  const litmus::Test test = test_of({{"sg 3, wg 7", "st.sc0 x, 1"},
                                     {"sg 3, wg 2", "st.sc0 x, 2"},
                                     {"sg 5, wg 7", "st.sc0 x, 3"},
                                     {"sg 5, wg 7", "st.sc0 x, 4"}});
  EXPECT_EQ(dispatch_of(test).workgroups.x, 2);
  EXPECT_EQ(dispatch_of(test).workgroup_size.x, 34);
  EXPECT_THAT(glsl_of(test),
              HasSubstr("if (gl_WorkGroupID.x == 0u) { "
                        "if (gl_LocalInvocationIndex == 0u) { // P0 data[0u] = 1u; } "
                        "else if (gl_LocalInvocationIndex == 33u) { // P3 data[0u] = 4u; } "
                        "else if (gl_LocalInvocationIndex == 32u) { // P2 data[0u] = 3u; } } "
                        "else if (gl_LocalInvocationIndex == 0u) { // P1 data[0u] = 2u; }"));
}

TEST(Emit, PutsASubgroupBarrierWhereTheWholeWorkgroupHasReconverged) {
  EXPECT_THAT(glsl_of(test_of({{"sg 0, wg 0", "st.sc0 x, 1; cbar.sg 0"},
                               {"sg 0, wg 0", "cbar.sg 0"},
                               {"sg 1, wg 0", "st.sc0 y, 1"}})),
              HasSubstr("void main() { "
                        "if (gl_LocalInvocationIndex == 0u) { // P0 data[0u] = 1u; } "
                        "controlBarrier(gl_ScopeSubgroup"));
}

TEST(Emit, WritesAFenceThatAllThreadsShareBesideTheirControlBarrier) {
  const std::string meeting = "membar.rel.wg.semsc0; cbar.wg 0";
  EXPECT_THAT(glsl_of(test_of({{"sg 0, wg 0", "st.sc0 x, 1; " + meeting},
                               {"sg 1, wg 0", meeting + "; membar.acq.wg.semsc0"}})),
              ::testing::ContainsRegex("= 1u; . memoryBarrier[^;]*; controlBarrier[^;]*; if "));
}

TEST(Emit, StoresOnlyObservedRegistersOverAValueThatNoTestHas) {
  const litmus::Test test =
      test_of({{"sg 0, wg 0", "ld.atom.dv.sc0 r0, x; ld.sc0 r1, y"}}, "exists (P0:r1 == 0)");
  EXPECT_THAT(glsl_of(test), AllOf(HasSubstr("results[0u] = p0_r1"), Not(HasSubstr("= p0_r0"))));
  const Dispatch dispatch = dispatch_of(test);
  const Probe probe = dispatch.probes.at(0);
  EXPECT_EQ(dispatch.memories[index(probe.memory)].words[probe.word], 0xBAD0BAD0);
}

TEST(Emit, UsesABarrierForWorkgroupMemoryOnlyOutsideTheTestAndOnlyIfItIsShared) {
  const testing::ThreadText writer{"sg 0, wg 0", "st.atom.wg.sc1 x, 1"};
  EXPECT_THAT(glsl_of(test_of({writer}, "exists (x == 1)")), Not(HasSubstr("Barrier")));
  EXPECT_THAT(glsl_of(test_of({writer, {"sg 1, wg 0", "ld.atom.wg.sc1 r0, x"}}, "exists (x == 1)")),
              ::testing::ContainsRegex(
                  "local.0u. = 0u; . controlBarrier[^B]*atomicStore[^B]*atomicLoad[^B]*"
                  "controlBarrier[^B]*= local.0u.;"));
}

TEST(Emit, WritesUsualJumpsAsIfsAndLoops) {
  const auto body = [](const std::string& code) {
    return glsl_of(test_of({{"sg 0, wg 0", code}}));
  };
  EXPECT_THAT(body("beq r0, 1, LC0; st.sc0 x, 1; goto LC1; LC0:; st.sc0 x, 2; LC1:"),
              HasSubstr("if (p0_r0 != 1u) { data[0u] = 1u; } else { data[0u] = 2u; }"));
  EXPECT_THAT(body("LC0:; ld.sc0 r0, x; bne r0, 0, LC1; goto LC0; LC1:"),
              HasSubstr("for (;;) { p0_r0 = data[0u]; if (p0_r0 != 0u) { break; } }"));
  EXPECT_THAT(body("LC0:; ld.sc0 r0, x; beq r0, 0, LC0"),
              HasSubstr("for (;;) { p0_r0 = data[0u]; if (p0_r0 != 0u) { break; } }"));
}

TEST(Emit, FlattensJumpsThatNestTooDeeplyForSpirv) {
  std::string code;
  for (int i = 0; i < 1100; ++i) code += "beq r0, 1, LC0;";
  EXPECT_THAT(disassembly_of(test_of({{"sg 0, wg 0", code + "LC0:"}})), HasSubstr("OpLoopMerge"));
}

TEST(Emit, DeclaresReadOnlyAndWriteOnlyJustWhereTheyHoldOfTheWholeMemory) {
  const std::vector<testing::ThreadText> threads{
      {"sg 0, wg 0", "st.sc0 x, 1; ld.sc0 r0, a; st.nonpriv.sc0 y, 1; ld.vis.dv.sc0 r1, z"}};
  const std::string spelling = "readonly_loads; writeonly_stores;";
  const litmus::Test test = test_of(threads, "", spelling);
  EXPECT_THAT(glsl_of(test),
              AllOf(HasSubstr("binding = 1) buffer"), HasSubstr("binding = 2) buffer"),
                    HasSubstr("binding = 3) nonprivate writeonly buffer"),
                    HasSubstr("binding = 4) devicecoherent readonly buffer")));
  std::vector<MemoryId> bound;
  for (const Binding& binding : dispatch_of(test).bindings) bound.push_back(binding.memory);
  EXPECT_EQ(std::set(bound.begin(), bound.end()).size(), bound.size() - 1);
  expect_routes_to_agree(test_of(threads, "", spelling + "physical x; physical y; physical z;"));
}

TEST(Emit, StoresARegisterBeforeItsThreadBecomesAHelper) {
  const std::vector<testing::ThreadText> threads{
      {"sg 0, wg 0", "ld.sc0 r0, x; demote; ld.sc0 r1, x"}, {"sg 0, wg 0", "st.sc0 y, 1"}};
  const char* const extensions = "stage fragment; helper P1;";
  const litmus::Test test = test_of(threads, "exists (P0:r0 == 0)", extensions);
  EXPECT_THAT(glsl_of(test), HasSubstr("results[0u] = p0_r0; demote;"));
  EXPECT_THAT(dispatch_of(test).quad_coverage, ::testing::ElementsAre(0b1101));
  EXPECT_THAT(skip_reason(test_of(threads, "exists (P0:r1 == 0)", extensions)),
              HasSubstr("P0:r1 belongs to a helper"));
}

TEST(Emit, ShapesAKernelAsClangDoes) {
  const litmus::Test kernel = test_of(
      {{"sg 0, wg 0",
        "call; st.sc1 x, 1; endcall; st.atom.seq_cst.dv.sc0 y, 1; cbar.acq_rel.wg.semsc0 0"},
       {"sg 1, wg 0", "LC0:; ld.atom.acq.sg.sc0 r0, y; beq r0, 0, LC0; cbar.acq_rel.wg.semsc0 0"}},
      "", "stage kernel;");
  EXPECT_THAT(
      disassembly_of(kernel),
      AllOf(HasSubstr("OpEntryPoint Kernel"), Not(HasSubstr("Generic")),
            HasSubstr("OpFunctionParameter %_ptr_Workgroup__arr"),
            HasSubstr("%uint_1 %uint_16 %uint_1"),
            HasSubstr("OpControlBarrier %uint_2 %uint_2 %uint_520"), Not(HasSubstr("Merge"))));
  EXPECT_THAT(skip_reason(kernel, Route::glsl), HasSubstr("no GLSL form"));
}

TEST(Emit, SkipsASignedAtomicThatGlslCannotSay) {
  const litmus::Test on_image = test_of({{"sg 0, wg 0", "rmw.atom.dv.sc2.min r0, x, 1"}});
  EXPECT_EQ(skip_reason(on_image), "");
  EXPECT_THAT(skip_reason(on_image, Route::glsl), HasSubstr("on an r32ui image"));
  EXPECT_THAT(skip_reason(test_of({{"sg 0, wg 0", "rmw.atom.dv.sc0.max r0, x, 1"}}, "", "glsl450;"),
                          Route::glsl),
              HasSubstr("on a uint"));
}

}  // namespace
}  // namespace litmus::generators
