// OpenCL C, both as it is printed from a test and as it is translated from the test's module.
#include <gmock/gmock.h>

#include <regex>
#include <spirv-tools/libspirv.hpp>

#include "harness/opencl/to_c/to_c.h"
#include "tests/harness/opencl/kernels.h"
#include "tests/harness/process/tools.h"

namespace litmus::opencl {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string printed(const litmus::Test& test) {
  return generators::emit_opencl_c(test, observed_variables(test),
                                   generators::role_orders(test).front())
      .value();
}

// For each line with an atomic or a barrier, the words that say what it orders.
std::vector<std::string> orderings_in(const std::string& source) {
  const std::regex word(
      R"(atomic_(\w+)_explicit|item_(fence)|(\w+_barrier)|CLK_([A-Z]+)|memory_[a-z]+_(\w+)|\n)");
  std::vector<std::string> lines(1);
  for (std::sregex_iterator at(source.begin(), source.end(), word), end; at != end; ++at) {
    if (at->str() == "\n") {
      lines.emplace_back();
    } else {
      lines.back() += (lines.back().empty() ? "" : " ") + at->format("$1$2$3$4$5");
    }
  }
  std::erase(lines, "");
  return lines;
}

std::vector<std::string> orderings_of(const std::string& code) {
  const litmus::Test test = testing::kernel_with(code);
  const std::vector<std::string> orderings = orderings_in(printed(test));
  EXPECT_EQ(orderings_in(to_opencl_c(testing::dispatch_of(test).spirv).value()), orderings);
  return orderings;
}

TEST(OpenClC, KeepsEachOrderAndScope) {
  EXPECT_THAT(
      orderings_of("st.atom.rel.dv.sc0.semsc0 x, 1; ld.atom.seq_cst.wg.sc0 r0, y; "
                   "rmw.atom.acq_rel.sg.sc0.semsc0.xor r0, x, 1; membar.acq.dv.semsc1; "
                   "st.atom.wg.sc1 z, 1; cbar.acq_rel.wg.semsc0.semsc1 0"),
      ElementsAre("store release device", "load seq_cst work_group", "fetch_xor acq_rel sub_group",
                  "fence LOCAL acquire device", "store relaxed work_group",
                  "work_group_barrier GLOBAL LOCAL work_group"));
}

TEST(OpenClC, AddsFencesForWhatItCannotSay) {
  EXPECT_THAT(orderings_of("st.atom.rel.wg.sc0.semsc1 x, 1; ld.atom.acq.wg.sc0.semsc1 r0, y"),
              ElementsAre("fence GLOBAL LOCAL release work_group", "store release work_group",
                          "load acquire work_group", "fence GLOBAL LOCAL acquire work_group"));
  EXPECT_THAT(orderings_of("cbar.seq_cst.wg.semsc0 0"),
              ElementsAre("fence GLOBAL seq_cst work_group", "work_group_barrier GLOBAL work_group",
                          "fence GLOBAL seq_cst work_group"));
}

TEST(OpenClC, ClangTakesBothFormsAsEitherVersion) {
  const litmus::Test test = testing::kernel_of(
      {{"sg 0, wg 0",
        "call; st.sc1 x, 1; rmw.atom.acq_rel.dv.sc0.semsc0.mul r0, y, 3; endcall; div r1, r0, r0; "
        "cbar.acq_rel.wg.semsc1 0"},
       {"sg 1, wg 0",
        "LC0:; rmw.atom.dv.sc0.min r0, y, -1; blt r0, 0, LC0; cbar.acq_rel.wg.semsc1 0; "
        "ld.sc1 r1, x"}},
      "exists (P0:r1 == 0 /\\ P1:r1 == 0)");
  const testing::ScratchFolder folder;
  const std::string direct = folder.write("direct.cl", printed(test));
  const std::string translated =
      folder.write("translated.cl", to_opencl_c(testing::dispatch_of(test).spirv).value());
  for (const char* version : {"CL2.0", "CL3.0"}) {
    EXPECT_EQ(testing::shell(R"(clang-15 -target spir64 -fsyntax-only -cl-std="$1" "$2" "$3")",
                             {version, direct, translated}),
              "");
  }
}

TEST(OpenClC, WhatCannotBeTranslatedIsNamed) {
  std::vector<std::uint32_t> spirv;
  ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
                  .Assemble(R"(
      OpCapability Addresses
      OpCapability Kernel
      OpMemoryModel Physical64 OpenCL
      OpEntryPoint Kernel %main "test"
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %type = OpTypeFunction %void %uint
      %main = OpFunction %void None %type
      %word = OpFunctionParameter %uint
      %start = OpLabel
      %bits = OpBitCount %uint %word
      OpReturn
      OpFunctionEnd)",
                            &spirv));
  const Result<std::string> source = to_opencl_c(spirv);
  ASSERT_FALSE(source);
  EXPECT_EQ(source.error().kind, Finding::Kind::unsupported);
  EXPECT_THAT(source.error().what, HasSubstr("OpBitCount"));
}

}  // namespace
}  // namespace litmus::opencl
