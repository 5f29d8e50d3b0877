// What is refused before anything is submitted.
#include <gmock/gmock.h>
#include <unistd.h>

#include "compiler/agx/encoding.h"
#include "harness/asahi/job.h"
#include "harness/asahi/program.h"
#include "tests/support/files.h"

namespace litmus::asahi {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

const uapi::Params m1{.generation = 13, .variant = 'G', .vm_start = 0x4000, .vm_end = 0x7fffff8000};

agx::Launch writing_register(unsigned number, std::uint32_t threads) {
  agx::Launch launch{.threadgroup_size = {threads, 1, 1}};
  agx::encode({agx::Op::mov_imm, agx::reg(2 * number), {agx::immediate(1)}}, launch.main);
  agx::encode({agx::Op::stop}, launch.main);
  return launch;
}

TEST(RenderNodes, ThatAreNotAsahisAreNamed) {
  const testing::ScratchFolder folder;
  const auto open = [&] { open_render_node(folder.path()); };
  EXPECT_THAT(open, ThrowsMessage<NoAppleGpu>(HasSubstr("has no render node")));
  folder.write("renderD129", "");
  EXPECT_THAT(open, ThrowsMessage<NoAppleGpu>(HasSubstr("renderD129 is not a GPU")));
}

TEST(RenderNodes, ThatCannotBeOpenedGiveTheCause) {
  const testing::ScratchFolder folder;
  std::filesystem::permissions(folder.write("renderD128", ""), std::filesystem::perms::none);
  constexpr uid_t nobody = 65534;  // root may open any file
  const uid_t user = geteuid();
  ASSERT_EQ(seteuid(user == 0 ? nobody : user), 0);
  EXPECT_THAT([&] { open_render_node(folder.path()); },
              ThrowsMessage<harness::Unavailable>(
                  HasSubstr("renderD128: Permission denied (join the group")));
  ASSERT_EQ(seteuid(user), 0);
}

TEST(Chips, AreNamedAsMesaNamesThem) {
  EXPECT_EQ(chip_name({.generation = 13, .variant = 'C', .revision = 0x20}),
            "Apple M1 Max (G13C C0)");
  EXPECT_EQ(chip_name({.generation = 14, .variant = 'G', .revision = 0x10}), "Apple M2 (G14G B0)");
}

// Steps that Mesa's compiler keeps to, at the last count of each.
TEST(Cores, HoldFewerThreadsOfMoreRegisters) {
  for (const auto& [halves, threads] : std::vector<std::pair<unsigned, unsigned>>{
           {104, 1024}, {112, 896}, {128, 832}, {160, 640}, {208, 512}, {232, 448}}) {
    EXPECT_EQ(most_threads(halves), threads);
    EXPECT_LT(most_threads(halves + 1), threads);
  }
  EXPECT_EQ(missing_support(m1, writing_register(51, 1024)), std::nullopt);
  EXPECT_THAT(missing_support(m1, writing_register(52, 1024)),
              Optional(HasSubstr("with 53 registers each a core of the GPU holds 896")));
}

TEST(Launches, ThatTheGpuCannotBeGivenHaveAReason) {
  const auto refusal = [](const auto& change) {
    agx::Launch launch = writing_register(1, 32);
    change(launch);
    return missing_support(m1, launch).value_or("");
  };
  EXPECT_THAT(refusal([](auto& l) { l.quad_coverage = {15}; }), HasSubstr("no draws"));
  EXPECT_THAT(refusal([](auto& l) { l.soft_faults = true; }), HasSubstr("soft faults turned off"));
  EXPECT_THAT(refusal([](auto& l) { l.preamble = {0xff, 0xff}; }), HasSubstr("cannot decode"));
  EXPECT_THAT(refusal([](auto& l) { l.threadgroups[0] = 1 << 27; }), HasSubstr("2^32 threads"));
  EXPECT_THAT(refusal([](auto& l) { l.threadgroup_memory_bytes = 32769; }), HasSubstr("32768"));
  EXPECT_THAT(refusal([](auto& l) { l.memory = {{0x7f00000000, {1}}}; }),
              HasSubstr("memory at 0x7f00000000"));
}

}  // namespace
}  // namespace litmus::asahi
