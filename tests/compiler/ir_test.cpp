#include <gmock/gmock.h>

#include <set>

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/divergence.h"
#include "compiler/ir/effects.h"
#include "compiler/mutants/mutants.h"
#include "compiler/pipeline.h"
#include "tests/compiler/ir_text.h"

namespace litmus::compiler {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(IrText, PrintsWhatItParsed) {
  const std::string text = R"(shader fragment size(4, 2, 1) sample_shading helpers_lowered
buffer @data binding(3) write_only
shared @tile bytes(64)

function main
b0:
  %0 = input pixel_x
  %1, %2 = load_pair non_private @tile[%0] words(0, 255) times_64
  %3 = rmw compare_exchange volatile device acquire visible buffer image @data[4], %1, %2
  barrier gather(subgroup) workgroup release available shared
  %4 = call f %3, @data
  branch %4, b1(4294967295), b2
b1(%5):
  halt
b2:
  return

function f
b0(%6, %7):
  return %6
)";
  EXPECT_EQ(print(parse_ir(text)), text);
}

TEST(IrText, SaysWhereAndWhatWasExpected) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"demote\n  frobnicate", "2:3: expected an operation"},
           {"store @nowhere[0], 1", "1:8: expected a declared variable"},
           {"%a = add 1, 4294967296", "1:13: expected a number up to 4294967295"},
           {"jump b1\nb2:", "2:1: expected 'b1'"}}) {
    EXPECT_THAT([&] { parse_ir(text); }, ThrowsMessage<InvalidIr>(message));
  }
}

TEST(Validate, NamesEachBrokenInvariant) {
  for (const auto& [body, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"%a = add %a, 1", "does not dominate"},
           {"branch 1, b1, b2\n b1:\n %a = is_helper\n jump b2\n b2:\n return %a",
            "does not dominate"},
           {"%a = is_helper\n %a = is_helper", "defined twice"},
           {"%a = add 1", "wrong number of operands"},
           {"jump b1(1)\n b1:", "do not match"},
           {"jump b7", "leads to no block"},
           {"return\n b1:", "no earlier block"},
           {"branch 1, b1, b2\n b1:\n jump b2\n b2:\n jump b1", "entered past its header"},
           {"%a = load acquire @data[0]", "only barriers and atomics"},
           {"store_pair @data[0] words(0, 1), 1, 2", "only plain workgroup accesses"},
           {"call nothing", "names no function"}}) {
    EXPECT_THAT([&] { shader_of(body); }, ThrowsMessage<InvalidIr>(HasSubstr(message))) << body;
  }
}

Function graph(const std::vector<std::vector<Word>>& successors) {
  Function function;
  for (const auto& targets : successors) {
    Block& block = function.blocks.emplace_back();
    block.parameters = {static_cast<ValueId>(function.blocks.size() - 1)};
    for (const Word target : targets) block.exit.edges.push_back({BlockId{target}});
  }
  return function;
}

TEST(OrderBlocks, PutsALoopsExitAfterItAndDropsTheUnreachable) {
  Function function = graph({{1}, {2, 3}, {}, {1}, {2}});
  order_blocks(function);
  std::vector<std::size_t> order;
  order.reserve(function.blocks.size());
  for (const Block& block : function.blocks) order.push_back(slot(block.parameters[0]));
  EXPECT_THAT(order, ::testing::ElementsAre(0, 1, 3, 2));
}

TEST(OrderBlocks, RefusesALoopWithTwoEntries) {
  Function function = graph({{1, 2}, {2}, {1}});
  EXPECT_THROW(order_blocks(function), UnsupportedSpirv);
}

TEST(Effects, APairedStoreWritesMemory) {
  EXPECT_EQ(written_modes(shader_of("store_pair @tile[0] words(0, 1), 1, 2")), Modes::shared);
  EXPECT_EQ(written_modes(shader_of("%a, %b = load_pair @tile[0] words(0, 1)")), Modes::none);
  EXPECT_EQ(written_modes(shader_of("%a = rmw add device @image[0], 1")), Modes::image);
}

std::vector<bool> divergent_values(const Shader& shader) {
  const Divergence divergence(shader, ControlFlow(shader.entry()));
  std::vector<bool> divergent(shader.value_count);
  for (Word id = 0; id < shader.value_count; ++id)
    divergent[id] = divergence.is_divergent(ValueId{id});
  return divergent;
}

TEST(Divergence, FollowsOperandsThroughBothResultsOfAPair) {
  EXPECT_THAT(divergent_values(shader_of(R"(
    %group = input workgroup_id_x
    %lane = input subgroup_lane
    %a, %b = load_pair @tile[%group] words(0, 1)
    %c, %d = load_pair @tile[%lane] words(0, 1)
    %old = rmw add device @data[0], 1
  )")),
              ::testing::ElementsAre(false, true, false, false, true, true, true));
}

TEST(Divergence, AJoinOrALoopDivergesWithItsCondition) {
  for (const bool per_lane : {false, true}) {
    const std::string condition = per_lane ? "%c = input local_index" : "%c = input subgroup_id";
    const Shader shader = shader_of(condition + R"(
      branch %c, b1, b2(0)
    b1:
      jump b2(1)
    b2(%joined):
      jump b3(0)
    b3(%count):
      %more = add %count, 1
      branch %c, b3(%more), b4
    b4:
    )");
    EXPECT_THAT(divergent_values(shader), ::testing::Each(per_lane));
    const Divergence divergence(shader, ControlFlow(shader.entry()));
    EXPECT_EQ(divergence.is_partial(1), per_lane);
    EXPECT_FALSE(divergence.is_partial(2));
    EXPECT_FALSE(divergence.is_partial(4));
  }
}

TEST(PassRunner, NamesThePassThatBrokeTheIr) {
  Shader shader = shader_of("%a = is_helper\n store @data[0], %a");
  const Pipeline pipeline{{{"careless", [](Shader& broken) {
                              broken.entry().blocks[0].instructions[0].results.clear();
                              return true;
                            }}}};
  EXPECT_THAT([&] { run_ir_passes(shader, pipeline); },
              ThrowsMessage<InvalidIr>(HasSubstr("after careless: main, b0")));
}

std::vector<std::string_view> passes_seen(const Pipeline& pipeline) {
  std::vector<std::string_view> seen;
  compile(shader_of("store @data[0], 1"), pipeline,
          {[&](std::string_view pass, const Shader&, bool) { seen.push_back(pass); },
           [&](std::string_view pass, const MachineShader&) { seen.push_back(pass); }});
  return seen;
}

TEST(Mutants, EachHasItsOwnNameAndAPassForBlameToName) {
  std::set<std::string_view> names;
  for (const Mutant& mutant : mutants()) {
    EXPECT_TRUE(names.insert(mutant.name).second) << mutant.name;
    EXPECT_EQ(find_mutant(mutant.name), &mutant);
    EXPECT_THAT(passes_seen(mutant.pipeline), ::testing::Contains(mutant.faulty_pass));
  }
  EXPECT_GE(names.size(), 40U);
  EXPECT_EQ(find_mutant("none"), nullptr);
}

}  // namespace
}  // namespace litmus::compiler
