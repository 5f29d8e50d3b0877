// The simulated kernel refuses what asahi_drm.h forbids.
#include "harness/asahi/simulation/simulated_kernel.h"

#include <gmock/gmock.h>

#include "harness/asahi/job.h"
#include "harness/calibrate/code.h"
#include "harness/target_info.h"

namespace litmus::asahi {
namespace {

using namespace uapi;  // NOLINT(google-build-using-namespace)
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::uint64_t kernel_start = std::uint64_t{1} << 36;
constexpr std::uint64_t kernel_end = kernel_start + (std::uint64_t{1} << 30);
constexpr std::uint32_t read_write = BindOperation::read_flag | BindOperation::write_flag;

class SimulatedKernel : public ::testing::Test {
 protected:
  template <typename Argument>
  int error_of(Argument argument) {
    return kernel->ioctl(request<Argument>, &argument);
  }
  int error_of(BindOperation operation) {
    return error_of(VmBind{vm, 1, sizeof operation, 0, &operation});
  }
  int error_of_submitting(CommandHeader header, ComputePayload payload, std::uint32_t cut = 0) {
    const struct {
      CommandHeader header;
      ComputePayload payload;
    } command{header, payload};
    const Sync done{.handle = sync};
    return error_of(Submit{&done, &command, 0, queue, 0, 1, std::uint32_t{sizeof command} - cut});
  }

  std::unique_ptr<Kernel> kernel = simulated_kernel({});
  std::uint32_t vm = kernel->ask(VmCreate{kernel_start, kernel_end}, "").vm;
  std::uint32_t object = kernel->ask(GemCreate{2 * page_bytes}, "").handle;
  std::uint32_t queue = kernel->ask(QueueCreate{.vm = vm}, "").queue;
  std::uint32_t sync = kernel->ask(SyncCreate{}, "").handle;
};

TEST_F(SimulatedKernel, ChecksPaddingFlagsAndHandles) {
  Params params;
  EXPECT_EQ(error_of(GetParams{.padding = 1, .params = &params}), EINVAL);
  EXPECT_EQ(error_of(VmCreate{kernel_start, kernel_end, 0, 1}), EINVAL);
  EXPECT_EQ(error_of(VmCreate{kernel_start, kernel_start + page_bytes}), EINVAL);
  EXPECT_EQ(error_of(VmCreate{kernel_end, kernel_start}), EINVAL);
  EXPECT_EQ(error_of(GemCreate{.size = page_bytes, .flags = 4}), EINVAL);
  EXPECT_EQ(error_of(GemCreate{.size = page_bytes, .vm = vm}), EINVAL);
  EXPECT_EQ(error_of(MmapOffset{object, 1}), EINVAL);
  EXPECT_EQ(error_of(QueueCreate{.vm = vm, .priority = 2}), EINVAL);
  EXPECT_EQ(error_of(QueueCreate{.vm = object}), ENOENT);
  EXPECT_EQ(error_of(GemClose{object}), 0);
  EXPECT_EQ(error_of(GemClose{object}), ENOENT);
}

TEST_F(SimulatedKernel, BindsOnlyWholePagesOfTheObjectOutsideItsOwnRange) {
  const auto error = [&](std::uint64_t offset, std::uint64_t size, std::uint64_t address) {
    return error_of(BindOperation{read_write, object, offset, size, address});
  };
  EXPECT_EQ(error(page_bytes, page_bytes, page_bytes), 0);
  EXPECT_EQ(error(4096, page_bytes, page_bytes), EINVAL);
  EXPECT_EQ(error(0, 4096, page_bytes), EINVAL);
  EXPECT_EQ(error(0, page_bytes, page_bytes + 4096), EINVAL);
  EXPECT_EQ(error(page_bytes, 2 * page_bytes, page_bytes), EINVAL);
  EXPECT_EQ(error(0, page_bytes, 0), EINVAL);
  EXPECT_EQ(error(0, page_bytes, std::uint64_t{1} << 39), EINVAL);
  EXPECT_EQ(error(0, 2 * page_bytes, kernel_start - page_bytes), EINVAL);
  EXPECT_EQ(error_of(BindOperation{0, object, 0, page_bytes, page_bytes}), EINVAL);

  const std::uint32_t other = kernel->ask(VmCreate{kernel_start, kernel_end}, "").vm;
  object = kernel->ask(GemCreate{page_bytes, GemCreate::private_to_vm_flag, other}, "").handle;
  EXPECT_EQ(error(0, page_bytes, page_bytes), EINVAL);
}

TEST_F(SimulatedKernel, ChecksASubmissionAndFaultsOnAStreamThatIsNotMapped) {
  const CommandHeader header{CommandHeader::compute, sizeof(ComputePayload)};
  const ComputePayload payload{.stream = page_bytes, .stream_end = page_bytes + 4};
  const SyncWait wait{.handles = &sync, .count = 1};
  EXPECT_EQ(error_of_submitting(header, payload, 8), EINVAL);
  EXPECT_EQ(error_of_submitting({header.type, header.size, 0, 1}, payload), EINVAL);
  EXPECT_EQ(error_of_submitting(header, {1, 0, payload.stream, payload.stream_end}), EINVAL);
  EXPECT_EQ(error_of(wait), EINVAL) << "it has no fence yet";

  EXPECT_EQ(error_of_submitting(header, payload), 0);
  EXPECT_EQ(error_of(wait), 0);
  EXPECT_EQ(kernel->fence_error(sync), EIO);
  EXPECT_THAT(kernel->cause(), HasSubstr("nothing is mapped at 0x4000"));
}

TEST(Simulation, PlaysAnotherChipAndARefusal) {
  const auto open = [](const char* switches) {
    return Gpu(simulated_kernel(parse_simulation(switches))).name();
  };
  EXPECT_THAT(open(",chip=G13C"), HasSubstr("M1 Max"));
  EXPECT_THAT([&] { open(",chip=G14G"); }, ThrowsMessage<harness::Unavailable>(HasSubstr("G14G")));
  EXPECT_THAT([&] { open(",denied"); },
              ThrowsMessage<harness::Unavailable>(HasSubstr("Permission denied")));
}

TEST(Simulation, PlaysAFaultAndATimeOutOnceEach) {
  const Gpu gpu(simulated_kernel(parse_simulation(",fault=1,timeout=2")));
  const agx::Launch launch{.main = calibrate::assemble({agx::Instruction{.op = agx::Op::stop}})};
  const auto run = [&] { Job(gpu, launch).run(std::chrono::seconds(1)); };
  EXPECT_THAT(run, ThrowsMessage<std::runtime_error>(HasSubstr("faulted")));
  EXPECT_THAT(run, ThrowsMessage<std::runtime_error>(HasSubstr("timed out")));
  EXPECT_NO_THROW(run());
}

TEST(Simulation, RefusesABadSwitchAndSaysWhatIsValid) {
  for (const auto& [switches, message] : {std::pair{"x", "a comma"},
                                          {",", "it has seed=N"},
                                          {",fault=0", "from 1 up"},
                                          {",seed=-1", "from 0 up"},
                                          {",chip=m2", "G14S"},
                                          {",break=dependencies", "device-fence"},
                                          {",break=values,break=coherence", "one rule"}}) {
    EXPECT_THAT([text = switches] { parse_simulation(text); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace litmus::asahi
