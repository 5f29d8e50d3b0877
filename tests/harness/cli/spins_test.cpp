// Spins as written, on the software devices.
#include <thread>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::string on_an_image =
    " mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_image.mask_buffer_image.avail_sem."
    "form_spin";
const std::string on_a_buffer =
    "mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_buffer.mask_buffer.avail_atomic."
    "form_spin";

class Spins : public Shell {
 protected:
  void SetUp() override {
    if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "two workgroups need two cores";
  }

  static std::string run_on(const std::string& device) {
    return "litmus run --time 0.2 --json r.json -v --device " + device + ' ';
  }
  std::vector<std::string> unchecked() const { return report("r.json").tests.at(0).unchecked; }
};

TEST_F(Spins, TheOneThatMesaDeletesFailsOnLavapipe) {
  const Finished run = sh(run_on("26.1.6") + on_an_image);
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("with its spins as written: forbidden outcome"));

  // A GPU's default, under which the pass must own up to what it missed.
  write("p.json", R"({"format": 1, "stress": {"writer_patience": 0}})");
  const std::string out = expect(0, run_on("26.1.6") + "--profile p.json" + on_an_image).out;
  EXPECT_THAT(out, HasSubstr("Unchecked: A compiler could delete the spin of P1 unseen"));
  EXPECT_THAT(out, HasSubstr("1 pass left something unchecked"));
  EXPECT_THAT(unchecked(), ElementsAre(HasSubstr("could hang the device")));
}

TEST_F(Spins, OneOnABufferPassesEverywhere) {
  for (const char* device : {"lavapipe", "26.1.6", "swiftshader"}) {
    const Finished run = sh(run_on(device) + on_a_buffer);
    if (run.status != 125) {
      EXPECT_EQ(run.status, 0) << run.out;
    }
  }
  expect(0, run_on("pocl") + "cl_" + on_a_buffer);
}

TEST_F(Spins, WorkgroupsThatNeverMeetNeitherHangNorFail) {
  expect(0, "LP_NUM_THREADS=1 " + run_on("lavapipe") + on_a_buffer);
  EXPECT_THAT(unchecked(), ElementsAre(HasSubstr("no instance ran whole")));
}

TEST_F(Spins, ALocksPassSaysThatItRestsOnAnOverlap) {
  const Finished run = sh(run_on("26.1.6") +
                          "lock_ticket.place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_"
                          "buffer.mask_buffer.avail_sem");
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(unchecked(), ElementsAre(HasSubstr("only if two happened to overlap")));
}

TEST_F(Spins, NothingIsUncheckedWithoutOneOrOnTheInterpreter) {
  write("mp.litmus", message_passing());
  expect(0, run_on("lavapipe") + "mp.litmus");
  EXPECT_THAT(unchecked(), IsEmpty());
  expect(0, "litmus run --json r.json " + on_a_buffer);
  EXPECT_THAT(unchecked(), IsEmpty());
}

}  // namespace
}  // namespace litmus::testing
