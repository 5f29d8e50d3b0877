// An exchange that loses its ordering fails a test of `smoke` on every kind of memory.
#include <fmt/core.h>

#include <algorithm>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

constexpr std::size_t kinds_of_memory = 6;  // four in shaders, and two in kernels

class OperationFaults : public Shell {
 protected:
  std::size_t failures(const std::string& prefix, const std::string& script) const {
    write("edit.sed", script);
    sh(fmt::format(
        "litmus run --filter '{0}*' --filter 'cl_{0}*' --json r.json --through 'spirv-dis {{in}} "
        ">{{out}}.txt; sed -E -f edit.sed {{out}}.txt | spirv-as --target-env "
        "spv$(sed -n \"s/^; Version: //p\" {{out}}.txt) -o {{out}} -'",
        prefix));
    return std::ranges::count(report("r.json").tests, results::Status::fail,
                              &results::TestResult::status);
  }
};

TEST_F(OperationFaults, AnExchangeOrAFailedOneLosesItsOrdering) {
  EXPECT_EQ(failures("lock_exchange", ""), 0);
  const std::string relax = R"(s/(OpAtomicExchange( \S+){3}) \S+/\1 %uint_0/)";
  EXPECT_GE(failures("lock_exchange", relax), kinds_of_memory);
  EXPECT_EQ(failures("mp_ops_unsigned", relax), kinds_of_memory);
  EXPECT_GE(failures("mp_failed_cas", R"(s/(OpAtomicCompareExchange( \S+){4}) \S+/\1 %uint_0/)"),
            kinds_of_memory);
}

}  // namespace
}  // namespace litmus::testing
