// These run on lavapipe.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "generators/shader/values.h"
#include "harness/execute/device/device_executor.h"
#include "harness/execute/device/tune.h"
#include "harness/transform/through.h"
#include "harness/vulkan/libraries.h"
#include "harness/vulkan/members.h"
#include "litmus/arithmetic.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/generators/shader/support/texts.h"
#include "tests/harness/process/tools.h"
#include "tests/support/files.h"

namespace litmus::device {
namespace {

using namespace std::chrono_literals;
using generators::Route;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using testing::test_of;
using testing::ThreadText;
using ::testing::ThrowsMessage;

using Rewrite = std::function<void(generators::Dispatch&)>;

Sample sample_on(DeviceExecutor& device, const litmus::Test& test, const generators::Stress& stress,
                 std::chrono::milliseconds time, Route route = Route::spirv,
                 const Rewrite& rewrite = {}) {
  harness::Frame frame = device.frame().value();
  frame.stress = stress;
  auto modules = harness::emit_all(generators::make_runnable(test).value().test,
                                   observed_variables(test), route, frame);
  if (!modules) throw std::runtime_error(modules.error().what);
  for (harness::Module& module : *modules) {
    if (rewrite) rewrite(module.dispatch);
  }
  return device.sample(*modules, time).value();
}

class OnLavapipe : public ::testing::Test {
 protected:
  Sample sample(const litmus::Test& test, Route route = Route::spirv) {
    return sample_on(target, test, stress, time, route, rewrite);
  }

  std::vector<State> outcomes(const litmus::Test& test, Route route = Route::spirv) {
    std::vector<State> states;
    for (const auto& [state, count] : sample(test, route).histogram) states.push_back(state);
    return states;
  }

  static std::vector<State> allowed(const litmus::Test& test) {
    return analyse(test, observed_variables(test)).allowed;
  }

  ListedDevice device = find_device("lavapipe");
  DeviceExecutor target{device, {}};
  generators::Stress stress = target.frame()->stress;
  std::chrono::milliseconds time = 0ms;
  Rewrite rewrite;
};

litmus::Test message_passing(const std::string& reader_placement) {
  return test_of({{"sg 0, wg 0", "st.av.qf.sc0 x, 1; st.atom.rel.qf.sc0.semsc0 y, 1"},
                  {reader_placement,
                   "ld.atom.acq.qf.sc0.semsc0 r0, y; beq r0, 0, LC0; "
                   "ld.vis.qf.sc0 r1, x; LC0:"}},
                 "exists (P1:r0 == 1 /\\ P1:r1 == 0)");
}

TEST_F(OnLavapipe, EitherThreadGoesFirstInEveryPlacement) {
  for (const char* placement : {"sg 0, wg 0", "sg 1, wg 0", "sg 0, wg 1"}) {
    EXPECT_THAT(outcomes(message_passing(placement)), ElementsAre(State{0, 0}, State{1, 1}))
        << placement;
  }
}

TEST_F(OnLavapipe, AWorkgroupGoesRoundItsBarriersAsOftenAsMemorySays) {
  const std::string turn =
      "cbar.acq_rel.wg.semsc1 1; ld.atom.wg.sc1 r0, x; cbar.acq_rel.wg.semsc1 2; add r1, r1, 1; "
      "blt r0, 3, LC0";
  const litmus::Test test = test_of({{"sg 0, wg 0", "LC0:; rmw.atom.wg.sc1.add r2, x, 1; " + turn},
                                     {"sg 1, wg 0", "LC0:; " + turn}},
                                    "forall (P0:r1 == 3 /\\ P1:r1 == 3)");
  EXPECT_THAT(outcomes(test), ElementsAre(State{3, 3}));
}

TEST_F(OnLavapipe, EveryInstanceRunsOnceUnderEveryKindOfStress) {
  stress = {.teams = 3,
            .rounds = 5,
            .subgroup_copies = 2,
            .lane_copies = 2,
            .stride = 3,
            .patience = 100,
            .shuffle_workgroups = 1,
            .spread_workgroups = 1,
            .scratch_lines = 3,
            .scratch_before = 2,
            .scratch_workgroups = 2,
            .scratch_during = 4};
  const std::string add = "rmw.atom.qf.sc0.add r0, x, 1; rmw.atom.qf.sc2.add r0, y, 1";
  const std::string add_locally = add + "; rmw.atom.wg.sc1.add r0, z, 1";
  const litmus::Test test = test_of({{"sg 0, wg 0", add_locally},
                                     {"sg 1, wg 0", add_locally},
                                     {"sg 0, wg 1", add},
                                     {"sg 0, wg 1", add + "; add r1, 0, 0"}},
                                    "exists (x == 4 /\\ y == 4 /\\ z == 2)");
  constexpr int instances = 3 * 5 * 2 * 2;
  constexpr int orders = 2 * 2;
  constexpr int dispatches = 3;  // one in which lavapipe compiles, and two with the cores free
  for (const Route route : {Route::spirv, Route::glsl}) {
    EXPECT_THAT(sample(test, route).histogram,
                ElementsAre(std::pair{State{4, 4, 2}, instances * orders * dispatches}));
  }
}

TEST_F(OnLavapipe, TheDefaultsForAGpuRunToo) {
  stress = default_stress(/*software=*/false);
  const Sample seen = sample(message_passing("sg 0, wg 1"));
  EXPECT_THAT(seen.histogram, ElementsAre(Key(State{0, 0}), Key(State{1, 1})));
  EXPECT_EQ(seen.unfinished, 0);
}

TEST_F(OnLavapipe, EveryReadModifyWriteComputesWhatTheModelDoes) {
  for (const char* storage : {"sc0", "sc1", "sc2"}) {
    std::string code;
    int result = 0;
    for (const auto& [op, operands] : {std::pair{"add", "9"},
                                       {"sub", "30"},
                                       {"mul", "3"},
                                       {"div", "2"},
                                       {"max", "-40"},
                                       {"min", "5"},
                                       {"umin", "77"},
                                       {"umax", "-3"},
                                       {"and", "29"},
                                       {"or", "64"},
                                       {"xor", "1"},
                                       {"cas", "0, 5"},
                                       {"cas", "92, 6"},
                                       {"div", "-1"},
                                       {"div", "0"}}) {
      code += fmt::format("rmw.atom.wg.{}.{} r{}, x, {};", storage, op, result++, operands);
    }
    const litmus::Test test = test_of({{"sg 0, wg 0", code}});
    EXPECT_EQ(outcomes(test), allowed(test)) << storage;
  }
}

TEST_F(OnLavapipe, EverySpellingReachesTheSameWords) {
  for (const char* spelling :
       {"opaque_addresses; readonly_loads; writeonly_stores;",
        "physical x; physical y; writeonly_stores;", "type x u64; type y f32; type z f64;",
        "type x struct2; type y uvec3; type z struct3; physical y;",
        "type x struct3; word x 4; word y 7; opaque_addresses;",
        "host_visible x; physical x; glsl450; volatile;",
        "vector_components; word x 6; word y 7; word z 2;"}) {
    const litmus::Test test = test_of(
        {{"sg 0, wg 0", "st.sc0 x, 1; st.sc0 y, 2; call; st.sc1 z, 3; endcall; ld.sc0 r0, x"}}, "",
        spelling);
    EXPECT_EQ(outcomes(test), allowed(test)) << spelling;
  }
}

TEST_F(OnLavapipe, EachVertexRunsItsThreadOnce) {
  const std::string add = "rmw.atom.dv.sc0.add r0, x, 1";
  const litmus::Test test =
      test_of({{"sg 0, wg 0", add}, {"sg 0, wg 1", add}}, "", "stage vertex;");
  for (const Route route : {Route::spirv, Route::glsl}) {
    EXPECT_EQ(outcomes(test, route), allowed(test));
    EXPECT_EQ(sample(test, route).unfinished, 0);
  }
}

TEST_F(OnLavapipe, AFinalValueWithAStaleHalfIsTorn) {
  const litmus::Test test =
      test_of({{"sg 0, wg 0", "ld.sc0 r0, x"}}, "exists (x == 0 /\\ P0:r0 == 0)", "type x u64;");
  rewrite = [](generators::Dispatch& dispatch) {
    std::vector<std::uint32_t>& words = dispatch.memories.at(1).words;
    for (std::size_t high = 1; high < words.size(); high += 2) words[high] = 1;
  };
  EXPECT_THAT(outcomes(test), ElementsAre(State(2, static_cast<Value>(generators::torn))));
}

// Jumps in any direction. Each backward one spends fuel, so the thread ends.
std::vector<Instruction> random_jumps(std::mt19937& random) {
  constexpr unsigned blocks = 5;
  const RegisterId trail{0};
  const RegisterId fuel{1};
  std::vector<Instruction> code;
  const auto compute = [&](RegisterId result, Operator op, Value operand) {
    code.push_back({.opcode = Opcode::compute,
                    .result = result,
                    .op = op,
                    .value = result,
                    .second = operand});
  };
  for (unsigned block = 0; block < blocks; ++block) {
    code.push_back({.opcode = Opcode::label, .label = LabelId{block}});
    compute(trail, Operator::mul, 7);
    compute(trail, Operator::add, static_cast<Value>(block + 1));
    const auto target = static_cast<std::uint32_t>(random() % (blocks + 1));
    const bool goes_back = target <= block;
    if (goes_back) compute(fuel, Operator::add, 1);
    if (random() % 4 == 0) continue;
    code.push_back(
        {.opcode = goes_back || random() % 2 ? Opcode::branch : Opcode::jump,
         .comparison = goes_back ? Comparison::less : static_cast<Comparison>(random() % 6),
         .value = fuel,
         .second = static_cast<Value>(random() % 5),
         .label = LabelId{target}});
  }
  code.push_back({.opcode = Opcode::label, .label = LabelId{blocks}});
  return code;
}

TEST_F(OnLavapipe, AnyJumpsKeepTheirMeaning) {
  std::mt19937 random(1);
  for (int batch = 0; batch < 4; ++batch) {
    litmus::Test test;
    State expected;
    for (std::uint32_t i = 0; i < 24; ++i) {
      const Thread thread{
          .number = i, .placement = {.workgroup = i}, .instructions = random_jumps(random)};
      const litmus::Test alone{.threads = {thread}, .listed = {ThreadRegister{}}};
      expected.push_back(allowed(alone).at(0).at(0));
      test.threads.push_back(thread);
      test.listed.emplace_back(ThreadRegister{static_cast<ThreadId>(i)});
    }
    stress.rounds = 1;
    EXPECT_THAT(outcomes(test, batch % 2 ? Route::glsl : Route::spirv), ElementsAre(expected));
  }
}

TEST_F(OnLavapipe, AnInstanceWhoseSpinRanOutIsDiscarded) {
  const Sample seen = sample(test_of({{"sg 0, wg 0", "st.atom.wg.sc0 x, 1"},
                                      {"sg 1, wg 0", "LC0:; ld.atom.wg.sc0 r0, x; beq r0, 0, LC0"}},
                                     "exists (P1:r0 == 0)"));
  EXPECT_THAT(seen.histogram, ElementsAre(Key(State{1})));
  EXPECT_GT(seen.gave_up, 0);
}

TEST_F(OnLavapipe, OurSpinLimitComesBeforeTheDriversOwn) {
  stress.spin_limit = 100'000;
  const Sample seen = sample(test_of({{"sg 0, wg 0", "LC0:; ld.atom.wg.sc0 r0, x; beq r0, 0, LC0"}},
                                     "exists (P0:r0 == 0)"));
  EXPECT_THAT(seen.histogram, ::testing::IsEmpty());
  EXPECT_GT(seen.gave_up, 0);
}

TEST_F(OnLavapipe, AWrongSubgroupSizeLeavesInstancesOutAndNeverMisplacesThem) {
  std::get<vulkan::ListedDevice>(device).info.subgroup_size *= 2;
  DeviceExecutor misinformed(device, {});
  const litmus::Test test = message_passing("sg 1, wg 0");
  const Sample seen = sample_on(misinformed, test, stress, time);
  EXPECT_THAT(seen.histogram, ElementsAre(Key(State{0, 0}), Key(State{1, 1})));
  EXPECT_GT(seen.unfinished, 0);
}

TEST_F(OnLavapipe, AHelperAddsNothing) {
  const ThreadText adder{"sg 0, wg 0", "rmw.atom.qf.sc0.add r0, x, 1"};
  EXPECT_THAT(outcomes(test_of({adder, adder, {"sg 1, wg 0", adder.code}}, "exists (x == 3)",
                               "stage fragment; helper P1;")),
              ElementsAre(State{2}));
}

litmus::Test two_adders(ShaderStage stage) {
  const std::string add = "rmw.atom.qf.sc0.add r0, x, 1";
  return test_of({{"sg 0, wg 0", add}, {"sg 1, wg 0", add}}, "exists (x == 2)",
                 stage == ShaderStage::fragment ? "stage fragment;" : "");
}

auto does_not_run() {
  return ThrowsMessage<std::runtime_error>(HasSubstr("the dispatch did not run"));
}

TEST_F(OnLavapipe, AnEmptiedShaderIsAnError) {
  rewrite = [](generators::Dispatch& dispatch) {
    dispatch.spirv =
        testing::glslc(dispatch.stage == ShaderStage::fragment ? "frag" : "comp", "void main() {}");
  };
  for (const ShaderStage stage : {ShaderStage::compute, ShaderStage::fragment}) {
    EXPECT_THAT([&] { sample(two_adders(stage)); }, does_not_run());
  }
}

TEST_F(OnLavapipe, WhatADispatchLeftOutIsNotJudged) {
  stress = {.teams = 8};
  rewrite = [](generators::Dispatch& dispatch) { dispatch.workgroups.x -= 3; };
  for (const ShaderStage stage : {ShaderStage::compute, ShaderStage::fragment}) {
    const Sample seen = sample(two_adders(stage));
    EXPECT_THAT(seen.histogram, ElementsAre(Key(State{2})));
    EXPECT_GT(seen.unfinished, 0);
  }
}

TEST_F(OnLavapipe, TheTokenAloneVouchesForAnInstance) {
  // The marks of an earlier dispatch, in memory that a shader then leaves as it is.
  rewrite = [](generators::Dispatch& dispatch) {
    dispatch.spirv = testing::glslc("comp", "void main() {}");
    for (generators::Memory& memory : dispatch.memories) std::ranges::fill(memory.words, 1);
  };
  EXPECT_THAT([&] { sample(two_adders(ShaderStage::compute)); }, does_not_run());
}

// The shim completes every submission and runs none of it, not even the copies.
TEST(OverANoOpShim, EveryTestAndTuningIsAnError) {
  const std::filesystem::path prefix = vulkan::unpacked_mesa_prefix();
  const auto shim = vulkan::find_library(prefix, "libamdgpu_noop_drm_shim.so");
  if (!shim) GTEST_SKIP() << "run ./dev mesa to unpack RADV and its shim";
  vulkan::ListedDevice radv{.runtime = vulkan::runtime_of(shim->parent_path())};
  radv.runtime.preload = shim->filename();
  radv.runtime.variables = {
      "AMDGPU_GPU_ID=navi21",
      "VK_DRIVER_FILES=" + (prefix / "share/vulkan/icd.d/radeon_icd.json").string()};
  radv.info = process::WorkerPool(vulkan::list_role, {}, radv.runtime)
                  .ask({}, 30s)
                  .take<std::vector<vulkan::DeviceInfo>>()
                  .at(0);
  DeviceExecutor target(radv, {});
  for (const ShaderStage stage : {ShaderStage::compute, ShaderStage::fragment}) {
    const litmus::Test test = two_adders(stage);
    EXPECT_THAT([&] { sample_on(target, test, target.frame()->stress, 0ms); }, does_not_run());
    EXPECT_THAT([&] { tune(target, std::span(&test, 1), 0ms, 0); }, does_not_run());
  }
}

TEST_F(OnLavapipe, DeletingControlBarriersShowsAForbiddenOutcome) {
  const litmus::Test test =
      test_of({{"sg 0, wg 0", "st.nonpriv.sc0 x, 1; cbar.acq_rel.wg.semsc0.semav.semvis 0"},
               {"sg 1, wg 0", "cbar.acq_rel.wg.semsc0.semav.semvis 0; ld.nonpriv.sc0 r0, x"}},
              "exists (P1:r0 == 0)");
  EXPECT_THAT(outcomes(test), ElementsAre(State{1}));
  process::Through tool(
      fmt::format("'{}' {{in}} {{out}}",
                  (testing::source_root() / "tests/harness/delete-control-barriers.sh").string()));
  rewrite = [&](generators::Dispatch& dispatch) { dispatch.spirv = tool(dispatch.spirv); };
  EXPECT_THAT(outcomes(test), ElementsAre(State{0}, State{1}));
}

TEST_F(OnLavapipe, SubgroupsWithDifferentBarriersKeepTheirOrder) {
  const std::string barrier = "cbar.acq_rel.sg.semsc0.semav.semvis 0";
  const litmus::Test test = test_of({{"sg 0, wg 0", "st.nonpriv.sc0 x, 1; " + barrier},
                                     {"sg 0, wg 0", barrier + "; ld.nonpriv.sc0 r0, x"},
                                     {"sg 1, wg 0", "st.sc0 z, 1"}},
                                    "exists (P1:r0 == 0 /\\ z == 1)");
  for (const Route route : {Route::spirv, Route::glsl}) {
    EXPECT_THAT(outcomes(test, route), ElementsAre(State{1, 1}));
  }
}

TEST_F(OnLavapipe, SkipsNameWhatIsMissing) {
  const auto skip_reason = [&](const litmus::Test& test) {
    const auto modules = harness::emit_all(generators::make_runnable(test).value().test,
                                           observed_variables(test), Route::spirv, target.frame());
    return !modules && modules.error().kind == Finding::Kind::unsupported ? modules.error().what
                                                                          : "";
  };
  const ThreadText writer{"sg 0, wg 0", "st.sc1 x, 1"};
  EXPECT_THAT(skip_reason(test_of({writer}, "", "stage kernel;")), HasSubstr("OpenCL"));
  EXPECT_THAT(skip_reason(test_of({writer}, "", "word x 60000;")),
              HasSubstr("maxComputeSharedMemorySize"));
  EXPECT_THAT(skip_reason(test_of(std::vector(40, writer))), HasSubstr("share a subgroup"));
}

TEST_F(OnLavapipe, AKilledWorkerCostsOneTest) {
  const litmus::Test test = message_passing("sg 1, wg 0");
  const std::vector<State> before = outcomes(test);
  time = 30s;
  {
    // A worker that dies while idle is just replaced, so this goes on until one dies at work.
    const std::jthread killer([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        std::this_thread::sleep_for(100ms);
        std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
        for (pid_t worker = 0; !stop.stop_requested() && children >> worker;) kill(worker, SIGKILL);
      }
    });
    EXPECT_THAT([&] { sample(test); }, ThrowsMessage<std::runtime_error>(HasSubstr("signal 9")));
  }
  time = 0ms;
  EXPECT_EQ(outcomes(test), before);
}

}  // namespace
}  // namespace litmus::device

int main(int argc, char** argv) {
  using namespace litmus;
  process::serve_if_worker(argc, argv, {vulkan::list_role, device::sampling_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
