// Failures fall into groups by cause, and each says what happened to its code.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string spin_on_an_image =
    "mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_image.mask_buffer_image.avail_sem."
    "form_spin";
const std::string coherent_payload =
    "mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_buffer.mask_buffer.avail_access";
const std::string atomic_payload =
    "mp.place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_buffer.mask_buffer.avail_atomic";
const std::string signed_minimum =
    "rmw_2.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.op_min";

auto titled(const std::string& start) { return Field(&results::Group::title, StartsWith(start)); }

class Causes : public Shell {
 protected:
  std::vector<std::string> symptoms(const std::string& arguments) const {
    expect(1, "litmus run --json s.json " + arguments);
    return report("s.json").tests.at(0).symptoms;
  }

  // An option that edits the module's text with sed.
  std::string edited(const std::string& script) const {
    write("edit.sed", script);
    return " --through 'spirv-dis {in} | sed -E -f edit.sed | spirv-as --target-env spv1.5 - -o "
           "{out}' ";
  }
};

TEST_F(Causes, MachineCodeShowsWhatAMutantDid) {
  EXPECT_THAT(symptoms(spin_on_an_image + " --mutant spin_loop_deleted"),
              ElementsAre("P1's loop is gone"));
  EXPECT_THAT(symptoms(coherent_payload + " --mutant pointer_availability_dropped"),
              ElementsAre("P0's store of x is not coherent", "P1's load of x is not coherent"));
  EXPECT_THAT(symptoms(atomic_payload + " --mutant atomic_semantics_ignored"),
              Contains("no barrier orders P0's atomic store of x before its atomic store of y"));
  EXPECT_THAT(expect(1, "litmus explain --mutant spin_loop_deleted " + spin_on_an_image).out,
              HasSubstr("What happened to the code:\n  P1's loop is gone\n"));
}

TEST_F(Causes, AToolsOutputIsSetAgainstItsInput) {
  EXPECT_THAT(symptoms(signed_minimum + edited("s/OpAtomicSMin/OpAtomicUMin/")),
              Contains(HasSubstr("read-modify-write of x leaves another value")));
  EXPECT_THAT(
      symptoms("uniform_rotate.size_65.model_glsl450.payload_buffer" + edited("/ Coherent$/d")),
      Contains(AllOf(StartsWith("invocation 0's"), HasSubstr("is not coherent"))));
  EXPECT_THAT(
      symptoms("uniform_rotate.size_65.model_glsl450.payload_image" + edited("/ Coherent$/d")),
      Contains(AllOf(HasSubstr("'s image store of"), HasSubstr("is not coherent"))));
  EXPECT_THAT(
      symptoms("uniform_mirror.size_64.model_glsl450.sync_barrier.payload_workgroup.sizing_spec" +
               edited("s/(OpSpecConstant %uint) 64/\\1 1/")),
      ElementsAre("the workgroup has another size"));
}

// Each barrier over buffers and images becomes one over buffers and one over images.
TEST_F(Causes, ABarrierThatIsSplitByClassIsSeen) {
  EXPECT_THAT(
      symptoms(
          "glsl450_mp.place_cross_wg.scope_dv.sync_fence.payload_image.flag_buffer.mask_buffer_"
          "image.avail_access" +
          edited(
              R"(s/(.*) = OpConstant %uint 2116/\1_a = OpConstant %uint 68\n\1_b = OpConstant %uint 2052/
s/(.*) = OpConstant %uint 2114/\1_a = OpConstant %uint 66\n\1_b = OpConstant %uint 2050/
s/OpMemoryBarrier .*/&_a\n&_b/)")),
      Contains(
          "no single barrier names the memory of both P0's store of x and its atomic store of y"));
}

// RADV unrolls the loop, and loses the coherence of an image in it.
TEST_F(Causes, AnUnrolledLoopHasNotMovedItsBarriers) {
  const Finished run =
      sh("litmus run --compiler radv --json r.json uniform_reduction.size_32x32.model_vulkan."
         "sync_fence_barrier.payload_image.declared_workgroupcoherent.loop_constant");
  if (run.status != 1) GTEST_SKIP() << "this Mesa does not fail it\n" << run.err;
  EXPECT_THAT(report("r.json").tests.at(0).symptoms,
              ::testing::Not(Contains(HasSubstr("control barrier"))));
}

TEST_F(Causes, TwoFaultsOfAToolAreTwoGroupsAlsoWhenMergedOrReadBack) {
  const std::string run = fmt::format(
      "litmus run {0} {0}.form_spin {0}.addr_opaque {1} {1}.addr_opaque {2} {3}", coherent_payload,
      signed_minimum, atomic_payload, edited("s/OpAtomicSMin/OpAtomicUMin/\n/OpMemoryBarrier/d"));
  EXPECT_THAT(expect(1, run + "--json whole.json").out, HasSubstr("\n3 tests: No barrier orders"));
  EXPECT_THAT(
      report("whole.json").heading.groups,
      ElementsAre(titled("No barrier orders"), titled("A read-modify-write leaves another value")));
  expect(1, run + "--shard 1/2 --json 1.json; " + run + "--shard 2/2 --json 2.json");
  expect(1, "litmus merge 2.json 1.json --json merged.json");
  expect(0, "litmus report whole.json --json again.json");
  EXPECT_EQ(read("merged.json"), read("whole.json"));
  EXPECT_EQ(read("again.json"), read("whole.json"));
}

TEST_F(Causes, ErrorsOfOneMessageAreOneGroup) {
  expect(3, fmt::format("litmus run {} {} --json r.json --through 'echo cannot read {{in}} in $$ "
                        ">&2; false {{out}}'",
                        coherent_payload, atomic_payload));
  EXPECT_THAT(report("r.json").heading.groups, ElementsAre(Field(&results::Group::tests, 2)));
}

// The list is in sections, one for each cause.
TEST_F(Causes, HoneykrispsKnownFailuresFallApartAsTheirListDoes) {
  const std::string list = "docs/known-failures/mesa-26.1.6.txt";
  std::map<std::string, std::string> causes;
  std::string names;
  std::istringstream lines(read_file(source_root() / list));
  std::string section;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) section = line;
    if (!line.ends_with(",Fail")) continue;
    const std::string name = line.substr(0, line.find(','));
    causes[name] = section;
    if (causes.size() % 5 == 0) names += name + '\n';
  }
  write("names", names);
  const Finished run = sh(fmt::format(
      R"(litmus run $(cat names) --compiler mesa --json r.json --baseline "$SOURCE/{}")", list));
  if (run.status == 125) GTEST_SKIP() << run.err;
  const results::Report found = report("r.json");
  if (found.heading.environment.driver_version.find("26.1.6") == std::string::npos)
    GTEST_SKIP() << "the list is of another version";

  std::map<std::uint32_t, std::map<std::string, std::size_t>> counts;
  for (const results::TestResult& each : found.tests) {
    if (each.group) ++counts[*each.group][causes.at(each.name)];
  }
  std::size_t beside_their_like = 0;
  for (const auto& [group, by_cause] : counts) {
    std::size_t most = 0;
    for (const auto& [cause, count] : by_cause) most = std::max(most, count);
    beside_their_like += most;
  }
  EXPECT_LE(counts.size(), 12) << run.out;
  EXPECT_GE(100 * beside_their_like, 95 * found.tests.size()) << run.out;
  EXPECT_THAT(run.out, AllOf(HasSubstr("Known, by cause:"), HasSubstr("tests: A loop is gone")));
}

}  // namespace
}  // namespace litmus::testing
