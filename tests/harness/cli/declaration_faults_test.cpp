// Tools that get a declaration or a type wrong. The smoke suite alone must catch each.
#include <algorithm>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;

class DeclarationFaults : public Shell {
 protected:
  // How many of those smoke tests fail when a sed script edits their disassembly. None may err.
  std::ptrdiff_t failures(const std::string& filter, const std::string& script) const {
    write("edit.sed", script);
    sh("litmus run --suite smoke --json r.json --filter '" + filter +
       "' --through 'spirv-dis {in} | sed -E -f edit.sed | spirv-as --target-env spv1.5 -o {out} "
       "-'");
    const auto tests = report("r.json").tests;
    for (const results::TestResult& each : tests) {
      EXPECT_THAT(each.status, ::testing::AnyOf(Status::pass, Status::fail, Status::skip))
          << each.name << ": " << each.reason;
    }
    return std::ranges::count(tests, Status::fail, &results::TestResult::status);
  }
};

TEST_F(DeclarationFaults, ASoundToolFailsNothing) {
  for (const char* filter : {"glsl450_*", "*type_*", "vert_*", "heap_*"})
    EXPECT_EQ(failures(filter, ""), 0) << filter;
}

TEST_F(DeclarationFaults, CoherentIsLostFromAVariableOrAMember) {
  const std::string buffers = "glsl450_*.payload_buffer.*";
  EXPECT_GT(failures(buffers, "/OpDecorate .* Coherent/d"), 0);
  EXPECT_GT(failures(buffers, "/OpMemberDecorate .* Coherent/d"), 0);
  EXPECT_GT(failures("glsl450_*.payload_physical.*", "/ Coherent/d"), 0);
  EXPECT_GT(failures("glsl450_*.decl_volatile*", "/ (Coherent|Volatile)/d"), 0);
}

// The atomics are past the bundled compiler, so there the model alone judges.
TEST_F(DeclarationFaults, AWideValueLosesItsHighHalf) {
  const std::string truncate = R"(s/(OpCompositeConstruct %v2uint \S+) \S+/\1 %uint_0/)";
  for (const char* filter :
       {"typed_*.type_u64", "typed_*.type_f64", "*.flagtype_u64", "rmw_*.type_u64"}) {
    EXPECT_GT(failures(filter, truncate), 0) << filter;
  }
}

TEST_F(DeclarationFaults, AStructureIsStoredOverItsPadding) {
  EXPECT_GT(failures("padding_*.type_struct3", "s/(OpMemberDecorate .* 2 Offset) 8/\\1 12/"), 0);
}

}  // namespace
}  // namespace litmus::testing
