// The values of the `ops_` tests tell each read-modify-write from every other.
#include <gtest/gtest.h>

#include <algorithm>

#include "generators/suite/suite.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

using enum Operator;
constexpr std::array all_updates{add, sub,          bit_and,      bit_or,   bit_xor,         min,
                                 max, unsigned_min, unsigned_max, exchange, compare_exchange};

// Whether the test of `op`, with each use of it changed, can end in a state that it could not
// before.
template <typename Change>
bool is_caught(Operator op, Change change) {
  const std::string shape = op == min || op == max ? "ops_signed" : "ops_unsigned";
  litmus::Test test = generate(shape + ".place_cross_wg.scope_dv.payload_buffer").value().test;
  const std::vector<Variable> observed = observed_variables(test);
  const std::vector<State> allowed = analyse(test, observed).allowed;
  for (Instruction& each : test.threads.front().instructions) {
    if (each.opcode == Opcode::read_modify_write && each.op == op) change(each);
  }
  return !std::ranges::includes(allowed, analyse(test, observed).allowed);
}

TEST(Operations, NoneCanBeMistakenForAnother) {
  for (const Operator op : all_updates) {
    for (const Operator other : all_updates) {
      EXPECT_EQ(is_caught(op, [&](Instruction& each) { each.op = other; }), op != other)
          << index(op) << " as " << index(other);
    }
  }
  EXPECT_TRUE(
      is_caught(compare_exchange, [](Instruction& each) { std::swap(each.value, each.second); }));
}

}  // namespace
}  // namespace litmus::generators
