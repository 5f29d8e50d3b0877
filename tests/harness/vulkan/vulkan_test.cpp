#include <gmock/gmock.h>

#include "generators/shader/emit.h"
#include "harness/target_info.h"
#include "harness/vulkan/device_list.h"
#include "harness/vulkan/members.h"
#include "harness/vulkan/pipeline.h"
#include "tests/harness/process/tools.h"

namespace litmus::vulkan {
namespace {

using namespace std::chrono_literals;
using generators::Dispatch;
using generators::MemoryId;
using process::Message;
using ::testing::ElementsAre;
using testing::glslc;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

// Runs twice, the second time with 100 added to the first word, and gives back every memory.
process::Handler start_running(std::span<const std::string> arguments) {
  return [device = std::make_shared<Device>(std::stoul(arguments[0]))](Message& request) {
    const auto dispatch = request.take<Dispatch>();
    const auto time_limit = request.take<std::chrono::milliseconds>();
    Pipeline pipeline(*device, dispatch);
    pipeline.run(time_limit);
    pipeline.input(MemoryId{0})[0] += 100;
    pipeline.run(time_limit);
    std::vector<Words> outputs;
    for (std::uint32_t i = 0; i < dispatch.memories.size(); ++i) {
      const auto words = pipeline.output(MemoryId{i});
      outputs.emplace_back(words.begin(), words.end());
    }
    return Message::of(outputs);
  };
}

const process::Role runner_role{"runner", start_running};

std::vector<Words> run_on(ListedDevice device, const Dispatch& dispatch,
                          std::chrono::milliseconds time_limit = 30s) {
  device.runtime.variables.emplace_back("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation");
  device.runtime.variables.emplace_back(
      "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
  process::WorkerPool pool(runner_role, {std::to_string(device.index)}, device.runtime);
  return pool.ask(Message::of(dispatch, time_limit), 60s).take<std::vector<Words>>();
}

class SoftwareDevices : public ::testing::Test {
 protected:
  void SetUp() override {
    std::erase_if(devices, [](const ListedDevice& device) { return !device.info.software; });
    if (devices.empty()) GTEST_SKIP() << "no software Vulkan device is installed";
  }

  // On each device that has the features, of which there must be one.
  void expect_outputs(const Dispatch& dispatch, const std::vector<Words>& expected) const {
    int ran = 0;
    for (const ListedDevice& device : devices) {
      if (missing_support(device.info, dispatch)) continue;
      EXPECT_EQ(run_on(device, dispatch), expected) << device.info.driver_version;
      ++ran;
    }
    EXPECT_GT(ran, 0);
  }

  std::vector<ListedDevice> devices = list_devices().devices;
};

TEST_F(SoftwareDevices, EachRunStartsFromTheInputsInEveryKindOfMemory) {
  const Dispatch dispatch{.spirv = glslc("comp", R"(
        layout(local_size_x = 2) in;
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) buffer Alias { uint alias[]; };
        layout(binding = 2, r32ui) uniform uimage2D image;
        layout(buffer_reference) buffer Far { uint word[]; };
        layout(push_constant) uniform P { Far far; };
        void main() {
          atomicAdd(a[0], 1u);
          atomicAdd(alias[1], 2u);
          imageAtomicAdd(image, ivec2(2, 1), 3u);
          far.word[gl_GlobalInvocationID.x] += imageLoad(image, ivec2(1, 0)).x;
        })"),
                          .workgroups = 2,
                          .workgroup_size = 2,
                          .memories = {{{10, 20}}, {{1, 2, 3, 4, 5, 6}, {3, 2}}, {{0, 1, 2, 3, 4}}},
                          .bindings = {{MemoryId{0}}, {MemoryId{0}, 1}, {MemoryId{1}, 2}},
                          .push_constants = {.words = {0, 0}, .pointers = {{0, MemoryId{2}}}}};
  expect_outputs(dispatch, {{114, 28}, {1, 2, 3, 4, 5, 18}, {2, 3, 4, 5, 4}});
}

// Covered lanes count themselves. Lane 3 then demotes, and the rest count again.
TEST_F(SoftwareDevices, QuadsHaveJustTheStatedCoverage) {
  Dispatch dispatch{.stage = ShaderStage::fragment,
                    .spirv = glslc("frag", R"(
        layout(binding = 0) buffer A { uint counts[]; };
        void main() {
          uvec2 pixel = uvec2(gl_FragCoord.xy);
          uint lane = pixel.x % 2 + 2 * pixel.y;
          atomicAdd(counts[pixel.x / 2], 1u << 4 * lane);
          if (lane == 3) demote;
          atomicAdd(counts[pixel.x / 2], 1u << 4 * lane);
        })"),
                    .workgroups = 2000,
                    .memories = {{Words(2000)}},
                    .bindings = {{MemoryId{0}}}};
  Words expected;
  for (std::uint32_t quad = 0; quad < dispatch.workgroups.x; ++quad) {
    dispatch.quad_coverage.push_back(quad % 16);
    expected.push_back((quad & 1) * 2 + (quad & 2) * 0x10 + (quad & 4) * 0x80 + (quad & 8) * 0x200);
  }
  expected[0] += 100;
  expect_outputs(dispatch, {expected});
  dispatch.sample_shading = true;
  expect_outputs(dispatch, {expected});
}

TEST_F(SoftwareDevices, AMessageFromTheValidationLayerIsAnError) {
  const Dispatch unbound{
      .spirv = glslc("comp", "layout(binding = 0) buffer A { uint a; }; void main() { a = 1; }"),
      .memories = {{{0}, 1}},
      .bindings = {{MemoryId{0}}}};
  EXPECT_THAT([&] { run_on(devices[0], unbound); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the validation layer says")));
}

TEST_F(SoftwareDevices, ADispatchThatTakesTooLongIsCutOff) {
  const Dispatch slow{.spirv = glslc("comp", R"(
        layout(binding = 0) buffer A { uint a; };
        void main() { for (uint i = 0; i < 60000; ++i) atomicAdd(a, 1u); })"),
                      .workgroups = 60000,
                      .memories = {{{0}}},
                      .bindings = {{MemoryId{0}}}};
  EXPECT_THAT([&] { run_on(devices[0], slow, 20ms); },
              ThrowsMessage<std::runtime_error>(HasSubstr("did not finish the dispatch")));
}

TEST(DeviceList, WithNoDriverIsEmptyAndSaysWhy) {
  const testing::ScopedVariable none("VK_DRIVER_FILES", "/nonexistent.json");
  const DeviceList list = list_devices();
  EXPECT_TRUE(list.devices.empty());
  EXPECT_THAT(list.problems, ElementsAre(HasSubstr("Vulkan")));
}

TEST(Support, NamesWhatIsMissing) {
  Dispatch dispatch{.spirv = glslc("comp", R"(
        layout(binding = 0) buffer A { uint a; };
        void main() { atomicAdd(a, 1u, gl_ScopeDevice, 0, 0); })"),
                    .workgroup_size = 65};
  DeviceInfo device{.limits = {.workgroups = 1, .workgroup_size = 64, .invocations = 64}};
  const auto expect_lacking = [&](const char* what) {
    EXPECT_THAT(missing_support(device, dispatch), ::testing::Optional(::testing::EndsWith(what)));
  };
  expect_lacking("vulkanMemoryModel");
  device.features.names = {"vulkanMemoryModel"};
  expect_lacking("vulkanMemoryModelDeviceScope");
  device.features.names.emplace_back("vulkanMemoryModelDeviceScope");
  expect_lacking("65 invocations in a workgroup, and the device allows 64");
  dispatch.workgroup_size = 64;
  EXPECT_EQ(missing_support(device, dispatch), std::nullopt);
}

}  // namespace
}  // namespace litmus::vulkan

int main(int argc, char** argv) {
  using namespace litmus;
  process::serve_if_worker(argc, argv, {vulkan::list_role, vulkan::runner_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
