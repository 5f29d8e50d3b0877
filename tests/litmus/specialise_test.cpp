#include "litmus/program/specialise.h"

#include <gtest/gtest.h>

#include "litmus/program/simplify_memory.h"

#include <algorithm>
#include <random>

#include "litmus/search/outcomes.h"

namespace litmus::model {
namespace {

using Kind = Step::Kind;

constexpr RegisterId id{0};
constexpr RegisterId scratch{1};
constexpr RegisterId counter{3};

Step atomic(Opcode opcode, std::uint32_t location, const Operand& value = 0,
            const Operand& element = 0, std::uint32_t extent = 1) {
  return {
      .operation = {.opcode = opcode, .sharing = Sharing::atomic, .location = LocationId{location}},
      .operands = {value, 0, element},
      .result = scratch,
      .extent = extent};
}

Program program_of(std::vector<Agent> agents, std::size_t locations) {
  Program program{.memory = std::vector<Value>(locations), .agents = std::move(agents)};
  for (std::uint32_t i = 0; i < locations; ++i) program.probes.emplace_back(LocationId{i});
  return program;
}

Outcomes outcomes_of(const Program& program) {
  return find_outcomes(program, {.listed = program.probes.size()});
}

// One thread raises a flag. The other writes 7 to the element that the flag's value picks.
Outcomes with_flag(Value raised) {
  const Agent raiser{.steps = {atomic(Opcode::store, 0, raised), {.kind = Kind::end}}};
  const Agent picker{
      .registers = {0, 0},
      .steps = {
          atomic(Opcode::load, 0), atomic(Opcode::store, 1, 7, scratch, 3), {.kind = Kind::end}}};
  return outcomes_of(program_of({raiser, picker}, 4));
}

TEST(Program, AnAddressMayDependOnAValueRead) {
  const Outcomes outcomes = with_flag(2);
  EXPECT_EQ(outcomes.states, (std::vector<State>{{2, 0, 0, 7}, {2, 7, 0, 0}}));
  EXPECT_FALSE(outcomes.stray_access);
}

TEST(Program, AnAddressPastItsExtentStrays) {
  EXPECT_TRUE(with_flag(3).stray_access);
  EXPECT_TRUE(with_flag(-1).stray_access);
}

// Forward branches and arithmetic, in a loop that runs twice. It ends by storing both variables.
std::vector<Step> random_code(std::mt19937& random) {
  const auto variable = [&] { return RegisterId{1 + static_cast<std::uint32_t>(random() % 2)}; };
  const auto operand = [&]() -> Operand {
    if (random() % 3 == 0) return static_cast<Value>(random() % 3);
    return random() % 3 == 0 ? id : variable();
  };
  constexpr StepId head = 3;
  constexpr StepId latch = 11;
  std::vector<Step> code;
  for (StepId at = 0; at < latch; ++at) {
    const StepId limit = at < head ? head : latch;
    const auto target = static_cast<StepId>(at + 1 + random() % (limit - at));
    const unsigned choice = random() % 8;
    if (at == head) {
      code.push_back({.kind = Kind::label});
    } else if (choice == 0) {
      code.push_back(atomic(Opcode::load, 0));
    } else if (choice == 1) {
      code.push_back({.kind = Kind::jump, .target = target});
    } else if (choice < 4) {
      code.push_back({.kind = Kind::branch,
                      .function = Function::of(Comparison::equal),
                      .operands = {operand(), operand()},
                      .target = target});
    } else {
      code.push_back({.kind = Kind::compute,
                      .function = Function::of(Operator::add),
                      .operands = {operand(), operand()},
                      .result = variable()});
    }
  }
  code.push_back({.kind = Kind::compute,
                  .function = Function::of(Operator::add),
                  .operands = {counter, 1},
                  .result = counter});
  code.push_back({.kind = Kind::branch,
                  .function = Function::of(Comparison::equal),
                  .operands = {counter, 1},
                  .target = head});
  code.push_back(atomic(Opcode::store, 1, scratch));
  code.push_back(atomic(Opcode::store, 2, RegisterId{2}));
  code.back().operation.sharing = Sharing::private_access;
  code.push_back({.kind = Kind::end});
  return code;
}

TEST(Specialiser, ChangesNoOutcome) {
  const Agent raiser{.steps = {atomic(Opcode::store, 0, 1), {.kind = Kind::end}}};
  const std::vector<Value> memory(3);
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const Agent code{.registers = {0, 0, 2, 0}, .steps = random_code(random)};
    Specialiser specialiser(code, memory);
    for (const Value invocation : {0, 1}) {
      Agent general = code;
      general.registers[index(id)] = invocation;
      Program program = program_of({raiser, specialiser.run({}, std::array{invocation})}, 3);
      simplify_memory(program);
      ASSERT_EQ(outcomes_of(program).states, outcomes_of(program_of({raiser, general}, 3)).states)
          << "seed " << seed;
    }
  }
}

TEST(Specialiser, LeavesNothingOfAnInvocationThatATableSendsAway) {
  Step look_up = atomic(Opcode::load, 0, 0, id, 2);
  look_up.operation.sharing = Sharing::private_access;
  const std::vector<Step> code{look_up,
                               {.kind = Kind::branch, .operands = {scratch}, .target = 3},
                               atomic(Opcode::store, 2, 1),
                               {.kind = Kind::end}};
  const std::vector<Value> memory{0, 1, 0};
  const Agent agent{.registers = {0, 0}, .steps = code};
  Specialiser specialiser(agent, memory);
  EXPECT_EQ(std::ranges::count_if(specialiser.run({}, std::array{0}).steps, &Step::accesses_memory),
            1);
  EXPECT_EQ(specialiser.run({}, std::array{1}).steps, std::vector<Step>{{.kind = Kind::end}});
}

TEST(Specialiser, UnrollsALoopThatNoReadSteers) {
  const Agent code{.registers = {0, 0, 0, 0},
                   .steps = {{.kind = Kind::label},
                             atomic(Opcode::store, 0, 1, counter, 3),
                             {.kind = Kind::compute,
                              .function = Function::of(Operator::add),
                              .operands = {counter, 1},
                              .result = counter},
                             {.kind = Kind::branch,
                              .function = Function::of(Comparison::not_equal),
                              .operands = {counter, 3}},
                             {.kind = Kind::end}}};
  const std::vector<Value> memory(3);
  const Agent unrolled = Specialiser(code, memory).run({}, {});
  EXPECT_FALSE(unrolled.may_loop());
  EXPECT_EQ(outcomes_of(program_of({unrolled}, 3)).states, (std::vector<State>{{1, 1, 1}}));
}

TEST(SimplifyMemory, KeepsTheWriteOfAnUpdateThatOnlyOneThreadMakes) {
  Step update = atomic(Opcode::read_modify_write, 0, 5);
  update.operation.sharing = Sharing::non_private;
  update.function = Function::of(Operator::add);
  Program program = program_of({{.registers = {0, 0}, .steps = {update, {.kind = Kind::end}}}}, 1);
  simplify_memory(program);
  EXPECT_EQ(outcomes_of(program).states, std::vector<State>{{5}});
}

}  // namespace
}  // namespace litmus::model
