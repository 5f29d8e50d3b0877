// Broken and sound --through tools, each of which must get the verdict that it deserves.
#include <fmt/core.h>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using ::testing::HasSubstr;

class ToolFaults : public Shell {
 protected:
  // Through a tool that applies a sed script to the module's disassembly.
  results::TestResult edited(const std::string& test, const std::string& script,
                             const std::string& options = "") const {
    write("edit.sed", script);
    sh("litmus run " + test + " --json r.json " + options +
       " --through 'spirv-dis {in} | sed -E -f edit.sed | spirv-as --target-env spv1.5 -o {out} "
       "-'");
    return report("r.json").tests.at(0);
  }
};

const std::string buffers =
    ".place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_buffer.mask_buffer.avail_access";

TEST_F(ToolFaults, ALostCoherentIsTheToolsFault) {
  EXPECT_EQ(edited("glsl450_mp" + buffers, "").status, Status::pass);
  const results::TestResult result = edited("glsl450_mp" + buffers, "/ Coherent/d");
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.blame.value().pass, "the --through command");
}

TEST_F(ToolFaults, AMemoryBarrierMayCarryAControlBarriersSemanticsOnlyUnderGlsl450) {
  const std::string test =
      "mp.place_same_wg.scope_wg.sync_barrier.payload_buffer.flag_buffer.mask_buffer.avail_access";
  const std::string split = R"(
    s/OpControlBarrier (\S+) (\S+) (\S+)/OpMemoryBarrier \2 \3\nOpControlBarrier \1 \2 %uint_0/)";
  EXPECT_EQ(edited("glsl450_" + test, split).status, Status::pass);
  EXPECT_EQ(edited(test, split).status, Status::fail);
}

TEST_F(ToolFaults, AFailedExchangeThatLosesItsAcquireRaces) {
  const std::string relax = R"(s/(OpAtomicCompareExchange( \S+){4}) \S+/\1 %uint_0/)";
  EXPECT_THAT(edited("mp_failed_cas" + buffers, relax).reason, HasSubstr("a new race"));
}

TEST_F(ToolFaults, TwoDeclarationsOfOneBindingMustSayThatTheyAlias) {
  write("t.litmus", "Vulkan t\n{}\nP0@sg 0, wg 0, qf 0;\nst.av.dv.sc0 x, 1;\nld.sc0 r0, x;\n");
  EXPECT_EQ(edited("t.litmus", "", "--via glsl").status, Status::pass);
  EXPECT_THAT(edited("t.litmus", "/ Aliased/d", "--via glsl").reason, HasSubstr("a new race"));
}

TEST_F(ToolFaults, ALaunchPastTheInterpretersLimitIsALimit) {
  std::string threads = "P0@sg 0, wg 0, qf 0";
  std::string stores = "st.sc0 x0, 1";
  for (unsigned i = 1; i < 33; ++i) {
    threads += fmt::format(" | P{0}@sg 0, wg {0}, qf 0", i);
    stores += fmt::format(" | st.sc0 x{}, 1", i);
  }
  write("t.litmus", fmt::format("Vulkan t\n{{}}\n{};\n{};\n", threads, stores));
  const results::TestResult result = edited("t.litmus", "s/LocalSize [0-9]+/LocalSize 1024/");
  EXPECT_THAT(result.reason, HasSubstr("more than 1024 SIMD-groups"));
  EXPECT_EQ(result.finding, (Finding{Finding::Kind::limit, Finding::Stage::execute}));
}

TEST_F(ToolFaults, AGuardedReadThatNeverRanIsNoPass) {
  const results::TestResult result = edited("mp" + buffers, "/OpAtomicStore/d");
  EXPECT_EQ(result.status, Status::inconclusive);
  EXPECT_THAT(result.reason, HasSubstr("`P1: ld.vis.dv.sc0 r1, x` never ran"));
}

TEST_F(ToolFaults, AConditionThatNamesNothingStillSeesALostStore) {
  write("t.litmus", "Vulkan t\n{}\nP0@sg 0, wg 0, qf 0;\nst.atom.dv.sc0 x, 1;\nexists 0 == 0\n");
  EXPECT_EQ(edited("t.litmus", "/OpAtomicStore/d").reason, "forbidden outcome x=0");
}

}  // namespace
}  // namespace litmus::testing
