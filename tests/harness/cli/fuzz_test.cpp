// `litmus fuzz` beside a baseline, and `litmus gen --cycle`.
#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;

class Fuzz : public Shell {};

const std::string fuzz_with_baseline = "litmus fuzz --time 600 --baseline known.txt ";

TEST_F(Fuzz, GoesPastAListedCauseAndNoOther) {
  write("known.txt",
        "mp.place_cross_wg.scope_dv.sync_atomic.payload_image.flag_buffer.mask_image.avail_access,"
        "Fail\n");
  EXPECT_THAT(expect(0, fuzz_with_baseline + "--count 8 --mutant image_write_incoherent").out,
              HasSubstr("failed like mp."));
  EXPECT_THAT(expect(1, fuzz_with_baseline + "--mutant exchange_relaxed").out,
              HasSubstr("No listed test fails like it"));
}

// The listed test fails too, but for its own reason, and no pass can be blamed to tell them apart.
TEST_F(Fuzz, FindsASecondFaultBesideMesasKnownOnes) {
  write("known.txt",
        "s.place_cross_wg.scope_dv.sync_atomic.payload_image.flag_image.mask_image.avail_access,"
        "Fail\n");
  const std::string mesa = fuzz_with_baseline + "--compiler mesa ";
  const Finished alone = sh(mesa + "--count 8");
  if (alone.status == 125 || alone.out.find("26.1.6") == std::string::npos)
    GTEST_SKIP() << alone.err;
  EXPECT_EQ(alone.status, 0) << alone.out;
  EXPECT_THAT(alone.out, HasSubstr("failed like"));
  expect(1, mesa + "--count 8" + relaxed);
}

TEST_F(Fuzz, TakesAReportedProgramAsAKnownCause) {
  write("known.txt", "");
  const std::string run = fuzz_with_baseline + "--count 8 --mutant atomic_semantics_ignored";
  const std::string line =
      expect(1, run + " >log; s=$?; grep -o 'random[a-z.0-9]*,Fail' log; exit $s").out;
  write("known.txt", line);
  EXPECT_THAT(sh(run).out, HasSubstr("The baseline lists"));
}

TEST_F(Fuzz, ACycleIsWrittenCheckedAndRefused) {
  expect(0, "litmus gen --cycle 'Rfe PodRR Fre PodWW' --semantics fence --memory image --out t");
  expect(0, "litmus run t/MP.litmus");
  EXPECT_THAT(expect(2, "litmus gen --cycle 'Rfe PodRR Frx PodWW'").err,
              HasSubstr("edge 3, `Frx`"));
  expect(2, "litmus gen --cycle Rfe PodRR Fre PodWW");
  expect(2, "litmus gen --list --scope wg");
}

}  // namespace
}  // namespace litmus::testing
