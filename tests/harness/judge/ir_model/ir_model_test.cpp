#include "harness/judge/ir_model/ir_model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/ir/builder.h"
#include "generators/shader/emit.h"
#include "generators/suite/random.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "litmus/format/format.h"
#include "litmus/limits.h"
#include "litmus/variables.h"

namespace litmus::ir_model {
namespace {

using compiler::Op;
using compiler::Shader;
using ::testing::HasSubstr;
using Kind = Finding::Kind;

// A test with all that it takes to judge its shader.
struct Subject {
  explicit Subject(const litmus::Test& test, generators::Route route = generators::Route::spirv)
      : runnable(generators::make_runnable(test).value().test), observed(observed_variables(test)) {
    runnable.filter.reset();
    analysis = analyse(runnable, observed);
    dispatch =
        generators::emit_dispatch(runnable, observed, generators::role_orders(runnable)[0], route)
            .value();
    shader = harness::translate(dispatch).value();
  }
  explicit Subject(std::string_view text) : Subject(parse_litmus(text, "subject")) {}

  Promise promise() const {
    return {
        .observed = observed, .allowed = analysis.allowed, .may_hang = analysis.hang.has_value()};
  }

  litmus::Test runnable;
  std::vector<Variable> observed;
  Analysis analysis;
  generators::Dispatch dispatch;
  Shader shader;
};

constexpr std::string_view spin_then_read = R"(Vulkan mp
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0                  | P1@sg 0, wg 1, qf 0                     ;
st.nonpriv.sc0 x, 1                  | LC0:                                    ;
st.atom.rel.dv.sc0.semsc0.semav y, 1 | ld.atom.acq.dv.sc0.semsc0.semvis r0, y  ;
                                     | beq r0, 0, LC0                          ;
                                     | ld.nonpriv.sc0 r1, x                    ;
exists (P1:r1 == 0))";

constexpr std::string_view atomic_payload = R"(Vulkan mp
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             ;
st.atom.dv.sc0 x, 1            | ld.atom.acq.dv.sc0.semsc0 r0, y ;
st.atom.rel.dv.sc0.semsc0 y, 1 | ld.atom.dv.sc0 r1, x            ;
exists (P1:r0 == 1 /\ P1:r1 == 0))";

// The standard pipeline with a faulty pass, named "fault", straight after another.
compiler::Pipeline with_fault(std::string_view after,
                              const std::function<void(compiler::Instruction&)>& damage) {
  compiler::Pipeline pipeline = compiler::standard_pipeline();
  const auto run = [damage](Shader& shader) {
    for (compiler::Block& block : shader.entry().blocks) {
      std::ranges::for_each(block.instructions, damage);
    }
    return true;
  };
  pipeline.ir.insert(std::ranges::find(pipeline.ir, after, &compiler::IrPass::name) + 1,
                     {"fault", run});
  return pipeline;
}

std::optional<Finding> check(const Shader& shader, Form form, const generators::Dispatch& dispatch,
                             const Promise& promise) {
  return Checker(promise).check(shader, form, dispatch);
}

struct Blame {
  std::string pass;
  Finding finding;
};

// The first stage that breaks the promise.
std::optional<Blame> blame_for(const Subject& subject, const compiler::Pipeline& pipeline,
                               harness::Stages stages = harness::Stages::all) {
  const auto compiled = harness::BundledCompiler(pipeline).compile(subject.dispatch, stages);
  Checker checker(subject.promise());
  for (const auto& [pass, shader] : compiled.value().ir_stages) {
    const Form form = pass == compiler::front_end_name ? Form::module : Form::compiled;
    if (auto found = checker.check(shader, form, subject.dispatch)) return Blame{pass, *found};
  }
  return std::nullopt;
}

void narrow_barriers(compiler::Instruction& instruction) {
  if (instruction.op == Op::barrier) instruction.scope = compiler::Scope::workgroup;
}

TEST(IrModel, BlamesThePassThatAddsAnOutcome) {
  const auto blamed =
      blame_for(Subject(atomic_payload), with_fault("split_atomics", narrow_barriers));
  ASSERT_TRUE(blamed);
  EXPECT_EQ(blamed->pass, "fault");
  EXPECT_EQ(blamed->finding.kind, Kind::forbidden_outcome);
  EXPECT_EQ(blamed->finding.state, (State{1, 0}));
}

TEST(IrModel, BlamesThePassThatAddsARace) {
  const auto forget_coherence = [](compiler::Instruction& instruction) {
    if (instruction.sharing != compiler::Sharing::coherent) return;
    instruction.sharing = compiler::Sharing::non_private;
    instruction.scope = compiler::Scope::invocation;
  };
  const auto blamed =
      blame_for(Subject(spin_then_read), with_fault("lower_availability", forget_coherence));
  ASSERT_TRUE(blamed);
  EXPECT_EQ(blamed->pass, "fault");
  EXPECT_THAT(blamed->finding.what, HasSubstr("a new race between `"));
}

TEST(IrModel, JudgesALoadThatEveryIdleInvocationRuns) {
  constexpr std::string_view three_subgroups = R"(Vulkan mp
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0                  | P1@sg 2, wg 0, qf 0                     | P2@sg 1, wg 0, qf 0 ;
st.nonpriv.sc0 x, 1                  | ld.atom.acq.dv.sc0.semsc0.semvis r0, y  | st.atom.dv.sc0 y, 2 ;
st.atom.rel.dv.sc0.semsc0.semav y, 1 | bne r0, 1, LC0                          |                     ;
                                     | ld.nonpriv.sc0 r1, x                    |                     ;
                                     | LC0:                                    |                     ;
exists (P1:r0 == 1 /\ P1:r1 == 0))";
  const Subject subject(three_subgroups);
  ASSERT_GT(subject.dispatch.workgroup_size.x, limits::threads);

  const auto speculating = [&](compiler::Sharing sharing) {
    Shader shader = subject.shader;
    compiler::run_ir_passes(shader, compiler::standard_pipeline(), {});
    std::vector<compiler::Instruction>& entry = shader.entry().blocks.front().instructions;
    for (compiler::Block& block : shader.entry().blocks) {
      const auto load = std::ranges::find_if(block.instructions, [&](const auto& each) {
        return each.op == Op::load && each.sharing == sharing;
      });
      if (load == block.instructions.end()) continue;
      compiler::Instruction early = *load;
      early.results = {compiler::Builder(shader, shader.entry()).new_value()};
      entry.push_back(early);
      break;
    }
    return check(shader, Form::compiled, subject.dispatch, subject.promise());
  };
  EXPECT_FALSE(speculating(compiler::Sharing::atomic));
  const auto racing = speculating(compiler::Sharing::coherent);
  ASSERT_TRUE(racing);
  EXPECT_EQ(racing->kind, Kind::race);
}

TEST(IrModel, SeesASpinThatCanNoLongerEnd) {
  const auto store_zero = [](compiler::Instruction& instruction) {
    if (instruction.op == Op::store && instruction.is_atomic()) instruction.operands[2] = 0U;
  };
  const auto blamed = blame_for(Subject(spin_then_read), with_fault("split_atomics", store_zero));
  ASSERT_TRUE(blamed);
  EXPECT_EQ(blamed->finding.kind, Kind::hang);
}

TEST(IrModel, SeesAStrayAddress) {
  const auto displace = [](compiler::Instruction& instruction) {
    if (instruction.op == Op::store) instruction.operands[1] = 1U << 20;
  };
  const auto blamed = blame_for(Subject(atomic_payload), with_fault("split_atomics", displace));
  ASSERT_TRUE(blamed);
  EXPECT_EQ(blamed->finding.kind, Kind::stray_access);
}

// The reader's second address is `stride` times the flag that it read, past the payload's.
std::optional<Finding> check_with_dependent_address(compiler::Word stride) {
  Subject subject(atomic_payload);
  compiler::run_ir_passes(subject.shader, compiler::standard_pipeline(), {});
  for (compiler::Block& block : subject.shader.entry().blocks) {
    const auto is_load = [](const auto& each) { return each.op == Op::load && each.is_atomic(); };
    const auto flag = std::ranges::find_if(block.instructions, is_load);
    if (flag == block.instructions.end()) continue;
    const auto payload = std::find_if(flag + 1, block.instructions.end(), is_load);
    const compiler::ValueId step = subject.shader.new_value();
    const compiler::ValueId offset = subject.shader.new_value();
    const compiler::Operand before = std::exchange(payload->operands[1], offset);
    block.instructions.insert(payload, {{Op::mul, {flag->results[0], stride}, {step}},
                                        {Op::add, {before, step}, {offset}}});
  }
  return check(subject.shader, Form::compiled, subject.dispatch, subject.promise());
}

TEST(IrModel, AnAddressMayDependOnAValueRead) {
  EXPECT_FALSE(check_with_dependent_address(0));
  EXPECT_EQ(check_with_dependent_address(1U << 20).value().kind, Kind::stray_access);
  EXPECT_EQ(check_with_dependent_address(2).value().kind, Kind::stray_access);
}

TEST(IrModel, SeesABarrierThatOnlySomeInvocationsReach) {
  const Subject subject(R"(Vulkan fence
{ x=0; }
P0@sg 0, wg 0, qf 0  | P1@sg 1, wg 0, qf 0  ;
membar.rel.wg.semsc0 | ld.atom.wg.sc0 r0, x ;
st.atom.wg.sc0 x, 1  |                      ;)");
  const auto gather = [](compiler::Instruction& instruction) {
    if (instruction.op == Op::barrier) instruction.execution = compiler::Scope::workgroup;
  };
  const auto blamed = blame_for(subject, with_fault("split_atomics", gather));
  ASSERT_TRUE(blamed);
  EXPECT_EQ(blamed->finding.kind, Kind::divergent_barrier);
}

TEST(IrModel, TheCheckpointsSeeAFaultInTheLastPass) {
  const compiler::Pipeline pipeline =
      with_fault(compiler::standard_pipeline().ir.back().name, narrow_barriers);
  EXPECT_TRUE(blame_for(Subject(atomic_payload), pipeline, harness::Stages::checkpoints));
}

TEST(IrModel, AHelpersAtomicCountsOnceNothingGuardsIt) {
  Subject subject(R"(Vulkan helper
{ x=0; }
{ stage fragment; }
P0@sg 0, wg 0, qf 0          | P1@sg 0, wg 0, qf 0          ;
demote                       | rmw.atom.dv.sc0.add r0, x, 1 ;
rmw.atom.dv.sc0.add r0, x, 1 |                              ;
forall (x == 1))");
  EXPECT_FALSE(check(subject.shader, Form::module, subject.dispatch, subject.promise()));
  subject.shader.helpers_lowered = true;
  EXPECT_EQ(check(subject.shader, Form::module, subject.dispatch, subject.promise()).value().state,
            State{2});
}

// No alarm shows that the shader allows no more than the test. An alarm whenever one state is
// withheld shows that it allows no less, so the translation has lost nothing.
TEST(IrModel, ARandomTestsShaderAllowsExactlyWhatTheTestDoes) {
  int judged = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Subject subject(generators::random_test(seed));
    if (subject.analysis.race || subject.analysis.allowed.empty()) continue;
    ++judged;
    const auto blamed = blame_for(subject, compiler::standard_pipeline());
    EXPECT_FALSE(blamed) << "seed " << seed << ": " << blamed->pass << ": " << blamed->finding.what;

    std::vector<State> fewer = subject.analysis.allowed;
    const State withheld = fewer[seed % fewer.size()];
    std::erase(fewer, withheld);
    const auto violation = check(subject.shader, Form::module, subject.dispatch,
                                 {.observed = subject.observed, .allowed = fewer});
    EXPECT_TRUE(violation && violation->state == withheld) << "seed " << seed;
  }
  EXPECT_GT(judged, 75);
}

}  // namespace
}  // namespace litmus::ir_model
