#include <gmock/gmock.h>

#include "generators/shader/stress/written_spins.h"
#include "harness/execute/device/device_executor.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::device {
namespace {

// One workgroup always meets itself, so only the cut can make the instance give up.
TEST(ASpinAsWritten, IsDiscardedIfTheDriverCutsItShort) {
  DeviceExecutor device(find_device("lavapipe"), {});
  if (device.info().driver_version.find("22.3") == std::string::npos) {
    GTEST_SKIP() << "a later lavapipe never ends the loop";
  }
  const auto sample_until = [&](const std::string& value) {
    const litmus::Test test =
        testing::test_of({{"sg 0, wg 0", "LC0:; ld.atom.dv.sc0 r0, x; bne r0, " + value + ", LC0"}},
                         "exists (P0:r0 == 0)");
    const harness::Frame frame = device.frame().value();
    auto shader = emit_written_spins(test, observed_variables(test), {.as_written = {ThreadId{0}}},
                                     frame.stress, frame.capacity, generators::Route::spirv)
                      .value();
    const harness::Module module{std::move(shader.dispatch), std::move(shader.plan)};
    return device.sample({&module, 1}, {}).value();
  };
  EXPECT_EQ(sample_until("0").gave_up, 0);
  const Sample cut = sample_until("1");
  EXPECT_THAT(cut.histogram, ::testing::IsEmpty());
  EXPECT_GT(cut.gave_up, 0);
}

}  // namespace
}  // namespace litmus::device
