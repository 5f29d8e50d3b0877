// These run on PoCL, which is given OpenCL C, and on Rusticl's llvmpipe, which is given SPIR-V.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/execute/device/device_executor.h"
#include "harness/opencl/kernel.h"
#include "harness/transform/through.h"
#include "harness/vulkan/members.h"
#include "tests/harness/opencl/kernels.h"
#include "tests/harness/process/tools.h"

namespace litmus::device {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::kernel_of;
using ::testing::Key;
using ::testing::ThrowsMessage;

class OnOpenCl : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      target.emplace(find_device(GetParam()), DeviceOptions{});
    } catch (const harness::Unavailable& absent) {
      GTEST_SKIP() << absent.what();
    }
  }

  // In one order of the roles, since each is a kernel to build.
  Result<Sample> sample(const litmus::Test& test, const std::string& tool = "") {
    return harness::emit_all(test, observed_variables(test), generators::Route::spirv,
                             target->frame())
        .and_then([&](std::vector<harness::Module> modules) {
          harness::Module& first = modules.front();
          first.is_transformed = !tool.empty();
          if (!tool.empty()) first.dispatch.spirv = process::Through(tool)(first.dispatch.spirv);
          return target->sample({&first, 1}, 0ms);
        });
  }

  std::optional<DeviceExecutor> target;
};

INSTANTIATE_TEST_SUITE_P(Each, OnOpenCl, ::testing::Values("pocl", "rusticl"),
                         [](const auto& each) { return each.param; });

TEST_P(OnOpenCl, EveryThreadOfEveryInstanceRunsOnceWithOrWithoutATool) {
  const std::string add = "rmw.atom.dv.sc0.add r0, x, 1";
  const std::string add_locally = add + "; call; rmw.atom.wg.sc1.mul r0, z, 3; endcall";
  const litmus::Test test =
      kernel_of({{"sg 0, wg 0", "rmw.atom.wg.sc1.add r0, z, 1; " + add_locally},
                 {"sg 1, wg 0", add + "; rmw.atom.dv.sc0.min r0, y, -2"},
                 {"sg 0, wg 1", add},
                 {"sg 0, wg 1", add + "; add r1, 0, 0"}},
                "exists (x == 4 /\\ y == -2 /\\ z == 3)");
  for (const char* tool : {"", "spirv-opt -O {in} -o {out}"}) {
    const Sample seen = sample(test, tool).value();
    EXPECT_THAT(seen.histogram, ElementsAre(Key(State{4, -2, 3}))) << tool;
    EXPECT_EQ(seen.unfinished + seen.gave_up, 0) << tool;
  }
}

// A processor runs a work-group's subgroups one after another, so the spin is first half the time.
TEST_P(OnOpenCl, ASpinThatCannotEndIsDiscarded) {
  const Sample seen =
      sample(kernel_of({{"sg 0, wg 0", "st.atom.wg.sc0 x, 1"},
                        {"sg 1, wg 0", "LC0:; ld.atom.wg.sc0 r0, x; beq r0, 0, LC0"}},
                       "exists (P1:r0 == 0)"))
          .value();
  EXPECT_THAT(seen.histogram, ElementsAre(Key(State{1})));
  EXPECT_GT(seen.gave_up, 0);
}

TEST_P(OnOpenCl, SubgroupScopeRunsInRealSubgroupsOrIsSkipped) {
  const std::string barrier = "cbar.acq_rel.sg.semsc0 0";
  const Result<Sample> seen = sample(kernel_of(
      {{"sg 0, wg 0", "st.sc0 x, 1; " + barrier}, {"sg 0, wg 0", barrier + "; ld.sc0 r0, x"}},
      "exists (P1:r0 == 0)"));
  if (std::get<opencl::ListedDevice>(find_device(GetParam())).info.limits.subgroups == 0) {
    EXPECT_THAT(seen.error().what, HasSubstr("lacks subgroups"));
  } else {
    EXPECT_THAT(seen.value().histogram, ElementsAre(Key(State{1})));
  }
}

TEST(FindDevice, ByPositionOrByPartOfANameAndVulkansFirst) {
  const std::vector<ListedDevice> devices = list_devices().devices;
  const auto name_of = [](const ListedDevice& device) {
    return std::get<vulkan::ListedDevice>(device).info.name;
  };
  EXPECT_TRUE(std::ranges::is_sorted(devices, {}, &ListedDevice::index));
  EXPECT_EQ(name_of(find_device("0")), name_of(devices.front()));
  EXPECT_EQ(find_device(std::to_string(devices.size() - 1)).index(), devices.back().index());
  EXPECT_TRUE(std::holds_alternative<vulkan::ListedDevice>(find_device("LLVMpipe")));
  EXPECT_THAT([] { find_device("no such card"); },
              ThrowsMessage<harness::Unavailable>(HasSubstr("0: " + name_of(devices.front()))));
}

TEST(PoclsFiles, AreInOurFolderAndOldOnesAreDeleted) {
  namespace fs = std::filesystem;
  const testing::ScratchFolder home;
  const testing::ScopedVariable cache("XDG_CACHE_HOME", home.path());
  fs::create_directories(home.path() / "litmus/pocl");
  const std::string old_file = home.write("litmus/pocl/old", "");
  const std::string new_file = home.write("litmus/pocl/new", "");
  fs::last_write_time(old_file, fs::file_time_type::clock::now() - 25h);
  opencl::list_devices();
  EXPECT_FALSE(fs::exists(old_file));
  EXPECT_TRUE(fs::exists(new_file));
  EXPECT_FALSE(fs::exists(home.path() / "pocl"));
}

// Runs the source that it is sent, on the dispatch's memory.
process::Handler start_running(std::span<const std::string> arguments) {
  auto device = std::make_shared<opencl::Device>("", std::stoul(arguments.front()));
  return [device](process::Message& request) {
    const generators::Dispatch dispatch{
        .entry_point = "test", .memories = {{{0}}}, .bindings = {{generators::MemoryId{0}}}};
    opencl::Kernel(*device, dispatch, request.take<std::string>()).run(50ms);
    return process::Message();
  };
}

const process::Role running_role{"run-source", start_running};

TEST(Kernel, QuotesABuildLogAndGivesUpOnAHang) {
  const opencl::DeviceList list = opencl::list_devices();
  const auto pocl = std::ranges::find(list.devices, "Portable Computing Language",
                                      [](const auto& each) { return each.info.platform; });
  if (pocl == list.devices.end()) GTEST_SKIP() << "PoCL is not installed";
  process::WorkerPool workers(running_role, {std::to_string(pocl->index)}, pocl->runtime);
  const auto running = [&](const std::string& body) {
    return [&, body] {
      const std::string source = "kernel void test(volatile global uint *word) {" + body + '}';
      workers.ask(process::Message::of(source), 60s);
    };
  };
  EXPECT_THAT(running("*word = no_such_name;"),
              ThrowsMessage<std::runtime_error>(HasSubstr("no_such_name")));
  EXPECT_THAT(running("while (*word == 0) {}"),
              ThrowsMessage<std::runtime_error>(HasSubstr("did not finish the dispatch")));
}

}  // namespace
}  // namespace litmus::device

int main(int argc, char** argv) {
  using namespace litmus;
  process::serve_if_worker(
      argc, argv,
      {vulkan::list_role, opencl::list_role, device::sampling_role, device::running_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
