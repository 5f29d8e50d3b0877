#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/errors.h"
#include "compiler/pipeline.h"
#include "tests/compiler/ir_text.h"

namespace litmus::compiler {
namespace {

// The accesses, waits and barrier words in the packed bytes.
std::string ordering_in(std::string_view body) {
  std::vector<std::string> steps;
  for (const agx::Decoded& each :
       agx::decode_program(pack(select_instructions(shader_of(body))).code)) {
    const agx::Instruction& in = each.instruction;
    if (in.op == agx::Op::memory_barrier) {
      steps.push_back(fmt::format("{:02x}", slot(in.barrier)));
    } else if (in.op == agx::Op::threadgroup_barrier) {
      steps.emplace_back("execution_barrier");
    } else if (in.op >= agx::Op::load) {
      steps.push_back(fmt::format("{}{}{}", agx::name(in.op), in.coherent ? ".coherent" : "",
                                  in.mask == 0b11 ? ".xy" : ""));
    }
  }
  return fmt::format("{}", fmt::join(steps, " "));
}

TEST(SelectBarrier, EmitsNoMoreThanEachScopeAndClassNeed) {
  EXPECT_EQ(ordering_in("barrier device release shared"), "");
  EXPECT_EQ(ordering_in("barrier gather(subgroup)"), "");
  EXPECT_EQ(ordering_in("barrier gather(workgroup) workgroup release shared"), "execution_barrier");
  EXPECT_EQ(ordering_in("barrier subgroup release buffer"), "96");
  EXPECT_EQ(ordering_in("barrier workgroup acquire buffer"), "96");
  EXPECT_EQ(ordering_in("barrier queue_family release buffer"), "96 33 9a 9e 03 99 9d");
  EXPECT_EQ(ordering_in("barrier gather(workgroup) workgroup release image"),
            "96 aa ae execution_barrier a9 ad");
  EXPECT_EQ(ordering_in("barrier workgroup acquire release sequential shared"), "96");
}

TEST(SelectAccess, SetsTheCoherentBitsOnlyWhereAsked) {
  EXPECT_EQ(ordering_in(R"(
    store non_private @data[0], 1
    store coherent device @data[4], 1
    store atomic subgroup @data[8], 1
  )"),
            "store store.coherent store.coherent");
}

TEST(SelectAccess, MakesAVectorOfAPairOnlyForRisingNeighbours) {
  EXPECT_EQ(ordering_in("store_pair @tile[0] words(4, 5), 1, 2"), "local_store.xy");
  EXPECT_EQ(ordering_in("%a, %b = load_pair @tile[0] words(5, 4)"), "local_load local_load");
  EXPECT_EQ(ordering_in("%a, %b = load_pair @tile[0] words(4, 5) times_64"),
            "local_load local_load");
}

TEST(SelectAccess, CompletesAnImageWriteOnlyBeforeItsTexelIsUsedAgain) {
  EXPECT_EQ(ordering_in("store @image[0], 1\n %a = load @image[1]"), "image_write image_load");
  EXPECT_EQ(ordering_in("store @image[0], 1\n %a = load @image[0]"),
            "image_write aa ae a9 ad image_load");
}

TEST(InsertWaits, LetsAStorePassTheLoadBeforeIt) {
  EXPECT_EQ(ordering_in(R"(
    %seen = load atomic device @data[0]
    %unused = load atomic device @data[8]
    store atomic device @flag[0], 1
    store @data[4], %seen
  )"),
            "load.coherent load.coherent store.coherent wait store");
}

TEST(InsertWaits, CarriesALoadAcrossABranch) {
  EXPECT_EQ(ordering_in(R"(
    %c = input local_index
    %seen = load atomic device @data[0]
    branch %c, b1, b2
  b1:
    store atomic device @flag[0], 1
    jump b2
  b2:
    store @data[4], %seen
  )"),
            "load.coherent store.coherent wait store");
}

TEST(InsertWaits, DoesNotTrustAWaitInABlockThatMayBeIdle) {
  EXPECT_EQ(ordering_in(R"(
    %c = input local_index
    store @data[0], 1
    branch %c, b1, b2
  b1:
    barrier workgroup release buffer
    jump b2
  b2:
    barrier workgroup release buffer
  )"),
            "store wait 96 wait 96");
}

TEST(InsertWaits, NeverOverfillsASlot) {
  std::string stores;
  for (int i = 0; i < 9; ++i) stores += fmt::format("store @data[{}], 1\n", 4 * i);
  EXPECT_EQ(ordering_in(stores), "store store store store store store store store wait store");
}

TEST(AllocateRegisters, RefusesMoreThanTheFileHolds) {
  std::string loads;
  std::string stores;
  for (int i = 0; i < 128; ++i) {
    loads += fmt::format("%v{} = load @tile[{}]\n", i, 4 * i);
    stores += fmt::format("store @data[{}], %v{}\n", 4 * i, i);
  }
  EXPECT_THAT([&] { ordering_in(loads + stores); },
              ::testing::ThrowsMessage<UnsupportedSpirv>(::testing::HasSubstr("128 registers")));
}

enum class When : std::uint8_t { first, last };

// The error from a machine pass that does `harm` to a shader with a loop.
std::string error_after(When when, const std::function<void(MachineShader&)>& harm) {
  Pipeline pipeline = standard_pipeline();
  pipeline.machine.insert(when == When::first ? pipeline.machine.begin() : pipeline.machine.end(),
                          {"harm", harm});
  try {
    compile(shader_of(R"(
      jump b1
    b1:
      %seen = load atomic device @flag[0]
      branch %seen, b2, b1
    b2:
      store @data[0], %seen
    )"),
            pipeline);
  } catch (const InvalidIr& error) {
    return error.what();
  }
  return "";
}

agx::Instruction& first_of(agx::Op op, MachineShader& shader) {
  for (MachineBlock& block : shader.blocks) {
    const auto found = std::ranges::find(block.instructions, op, &agx::Instruction::op);
    if (found != block.instructions.end()) return *found;
  }
  throw std::logic_error("the shader has no such instruction");
}

TEST(ValidateMachine, NamesThePassTheBlockAndTheInstruction) {
  EXPECT_EQ(error_after(When::first, [](MachineShader&) {}), "");
  EXPECT_THAT(error_after(When::last,
                          [](MachineShader& shader) {
                            first_of(agx::Op::store, shader).src[2] = agx::reg(200);
                          }),
              ::testing::MatchesRegex("after harm: machine block 3: expected a source that has "
                                      "been written in `store .*r100.*`"));
}

TEST(ValidateMachine, RefusesEachBrokenInvariantBeforeAndAfterAllocation) {
  using agx::Op;
  using Shader = MachineShader;
  const std::vector<std::pair<std::string, std::function<void(Shader&)>>> harms{
      {"an earlier dominator", [](Shader& s) { s.blocks[1].dominator = 1; }},
      {"pop_exec first", [](Shader& s) { first_of(Op::pop_exec, s).op = Op::wait; }},
      {"a stop", [](Shader& s) { s.blocks.back().instructions.pop_back(); }},
      {"a stop", [](Shader& s) { s.blocks.front().instructions.push_back({Op::stop}); }},
      {"the loop's start", [](Shader& s) { first_of(Op::jmp_any, s).target = 0; }},
      {"a later block", [](Shader& s) { first_of(Op::jmp_any, s).op = Op::jmp_none; }},
      {"a register that exists", [](Shader& s) { first_of(Op::load, s).dest = agx::reg(256); }},
      {"a source that has been written", [](Shader& s) { first_of(Op::load, s).dest = {}; }},
  };
  for (const When when : {When::first, When::last}) {
    for (const auto& [rule, harm] : harms) {
      EXPECT_THAT(error_after(when, harm), ::testing::HasSubstr("expected " + rule));
    }
  }
}

TEST(ValidateMachine, RefusesAVectorThatOverrunsItsVirtualRegister) {
  EXPECT_THAT(
      error_after(When::first,
                  [](MachineShader& shader) { first_of(agx::Op::load, shader).mask = 0b11; }),
      ::testing::HasSubstr("expected a register that exists"));
}

}  // namespace
}  // namespace litmus::compiler
