// What litmus says about a failure must be true of the code, or not be said.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Statements = Shell;

TEST_F(Statements, ASpinThatHangsIsNotCalledGoneAndGetsNoScriptThatWouldPass) {
  const Finished shrunk = expect(0,
                                 "litmus shrink --mutant load_hoisted_from_loop --out bug "
                                 "mp.place_cross_wg.scope_dv.sync_fence."
                                 "payload_buffer.flag_buffer.mask_buffer.avail_sem.form_spin");
  EXPECT_THAT(shrunk.out, HasSubstr("is outside its loop"));
  EXPECT_THAT(read("bug/report.md"), HasSubstr("can hang the GPU"));
  expect(1, "test -e bug/test.stress.amber");
}

TEST_F(Statements, ABarrierAfterALongLoopIsNotCalledGone) {
  const Finished explained =
      expect(1,
             "litmus run uniform_rotate.size_33.model_glsl450.payload_buffer.declared_member "
             "--mutant load_sinks_below_barrier");
  EXPECT_THAT(explained.out, Not(HasSubstr("barrier is gone")));
}

TEST_F(Statements, NoOneProgramOfAPipelineIsBlamed) {
  expect(0, R"(litmus shrink "$SOURCE/examples/mailbox.litmus" --out bug --through \
               "cat {in} >copy && $SOURCE/tests/harness/relax-everything.sh copy {out}")");
  EXPECT_THAT(read("bug/report.md"), ::testing::StartsWith("# SPIR-V tool:"));
}

TEST_F(Statements, AUsersShaderIsNotTakenForABugReportsFile) {
  write("mixed/scan.litmus", message_passing());
  expect(1, R"(cp "$SOURCE/examples/scan.comp" mixed/scan.stress.comp && litmus check mixed)");
}

}  // namespace
}  // namespace litmus::testing
