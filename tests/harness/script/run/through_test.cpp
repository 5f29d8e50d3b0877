#include "harness/pipeline.h"
#include "litmus/format/format.h"
#include "tests/harness/script/run/running.h"

namespace litmus::script {
namespace {

TestResult run_through(const std::string& tool, const std::string& shader) {
  return run_on(harness::open_target({.through = tool}), script_from(shader));
}

MATCHER_P2(IsTheTools, kind, words, "") {
  return arg.finding && arg.finding->kind == kind &&
         arg.finding->stage == Finding::Stage::transform &&
         arg.reason.find(words) != std::string::npos;
}

// The bundled compiler has no doubles.
const std::string with_a_double =
    "/OpCapability Shader/a OpCapability Float64\n"
    "/= OpTypeVoid/a %double = OpTypeFloat 64\\n%half = OpConstant %double 0.5\n"
    "0,/^ *OpReturn$/s//%sum = OpFAdd %double %half %half\\nOpReturn/\n";

TEST(Through, AnOptimiserPasses) {
  EXPECT_THAT(run_through("spirv-opt -O {in} -o {out}", reduction), Passes());
}

TEST(Through, ADeletedBarrierIsANewRace) {
  const TestResult result = run_through(editing("/OpControlBarrier/d"), reduction);
  EXPECT_THAT(result, IsTheTools(Finding::Kind::race, "part["));
  EXPECT_EQ(result.status, Status::fail);
}

TEST(Through, AChangedConstantIsANewResult) {
  EXPECT_THAT(
      run_through(editing("s/%uint 1000/%uint 999/"), reduction),
      IsTheTools(Finding::Kind::forbidden_outcome, "sums[0] = 3015, where the model allows 3016"));
}

TEST(Through, ADeletedStoreIsANewResult) {
  const std::string shader =
      "layout(binding = 0) buffer B { uint x[]; }; void main() { x[gl_WorkGroupID.x] = 3; }";
  EXPECT_THAT(run_through(editing("/OpStore/d"), shader),
              IsTheTools(Finding::Kind::forbidden_outcome, "x[0] = 0, where the model allows 3"));
}

TEST(Through, ANewCombinationOfOldValuesIsANewResult) {
  const std::string tickets = R"(
    layout(binding = 0) buffer B { uint next; uint ticket[]; };
    void main() { ticket[gl_WorkGroupID.x] = atomicOr(next, 1); })";
  const std::string split =
      R"(s/(\S+) = OpAtomicOr (\S+) (\S+ \S+ \S+) (\S+)/\1 = OpAtomicLoad \2 \3\nOpAtomicStore \3 \4/)";
  EXPECT_THAT(run_through(editing(split), tickets),
              IsTheTools(Finding::Kind::forbidden_outcome, "ticket[0] = 0, ticket[1] = 0"));
}

TEST(Through, TheModelJudgesWhatTheCompilerSkips) {
  const std::string shader = R"(
    layout(binding = 0) buffer B { double x[]; };
    void main() { x[gl_WorkGroupID.x] += 0.5; })";
  EXPECT_THAT(run_through("cp {in} {out}", shader), Ends(Status::skip, "the model finds no fault"));
  EXPECT_THAT(run_through(editing("s/%double 0.5/%double 2/"), shader),
              IsTheTools(Finding::Kind::forbidden_outcome, "x[0] = 2"));
}

TEST(Through, AToolThatFailsIsAnError) {
  EXPECT_THAT(run_through("false {in} {out}", reduction),
              IsTheTools(Finding::Kind::no_answer, "false"));
}

TEST(Through, AFaultNeverReachesADevice) {
  for (harness::TargetOptions options : software_device_options()) {
    options.through = editing("/OpControlBarrier/d");
    const auto refuse = [](generators::Dispatch&) { ADD_FAILURE() << "it was run"; };
    EXPECT_THAT(run_on(tampered(options, {.before = refuse}), script_from(reduction)),
                IsTheTools(Finding::Kind::race, "part["));
  }
}

TestResult run_litmus_test(const std::string& edit) {
  const litmus::Test test = parse_litmus(R"(Vulkan mp
    { x=0; y=0; }
     P0@sg 0, wg 0, qf 0             | P1@sg 0, wg 1, qf 0                 ;
     st.atom.dv.sc0 x, 1             | ld.atom.acq.dv.sc0.semsc0 r0, y     ;
     st.atom.rel.dv.sc0.semsc0 y, 1  | ld.atom.dv.sc0 r1, x                ;
    exists (P1:r0 == 1 /\ P1:r1 == 0))",
                                         "mp.litmus");
  return harness::run_test(harness::open_target({.through = editing(with_a_double + edit)}),
                           {test});
}

TEST(Through, ALitmusTestIsJudgedWhereTheBundledCompilerCannotReadTheOutput) {
  EXPECT_THAT(run_litmus_test(""), Ends(Status::skip, "the bundled compiler does not support"));
  EXPECT_THAT(run_litmus_test(R"(s/(OpAtomicStore \S+ \S+) \S+/\1 %uint_0/)"),
              IsTheTools(Finding::Kind::forbidden_outcome, "P1:r0=1 P1:r1=0"));
}

}  // namespace
}  // namespace litmus::script
