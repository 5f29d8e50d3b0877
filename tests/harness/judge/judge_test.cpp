#include "harness/pipeline.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/agx/encoding.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/execute/interpreter_executor.h"
#include "harness/process/ordered_pool.h"
#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "tests/harness/judge/mock_device.h"
#include "tests/support/files.h"

namespace litmus::harness {
namespace {

using agx::Op;
using results::Status;
using results::TestResult;
using ::testing::HasSubstr;

// May change the instruction, and says whether to keep it.
using Edit = std::function<bool(agx::Instruction&)>;

// Edits the finished bytes, so only the interpreter can notice.
class TamperingCompiler final : public Compiler {
 public:
  explicit TamperingCompiler(Edit edit) : edit_(std::move(edit)) {}

  Result<Compiled> compile(const generators::Dispatch& dispatch, Stages stages) override {
    Executable compiled = honest_.compile(dispatch, stages).value().code.value();
    std::vector<agx::Decoded> kept;
    std::map<std::int64_t, std::int32_t> moved_to;
    std::vector<std::uint8_t> code;
    for (agx::Decoded each : agx::decode_program(compiled.launch.main)) {
      moved_to[each.offset] = static_cast<std::int32_t>(code.size());
      if (!edit_(each.instruction)) continue;
      agx::encode(each.instruction, code);
      kept.push_back(each);
    }
    compiled.launch.main.clear();
    for (auto& [instruction, offset, size] : kept) {
      if (instruction.op == Op::jmp_any || instruction.op == Op::jmp_none) {
        instruction.target =
            moved_to.at(std::int64_t{offset} + instruction.target) - moved_to.at(offset);
      }
      agx::encode(instruction, compiled.launch.main);
    }
    return Compiled{compiled};
  }

 private:
  BundledCompiler honest_;
  Edit edit_;
};

// A device that saw what it is told to have seen. Asked for more variables, it saw zeros there.
class ScriptedDevice final : public MockDevice {
 public:
  explicit ScriptedDevice(Histogram histogram) : histogram_(std::move(histogram)) {}

  Result<Observation> execute(const Module& module, const Compiled&) override {
    if (is_lost_afterwards && runs_++ > 0) throw std::runtime_error("device lost");
    Observation observation;
    for (const auto& [state, count] : histogram_) {
      State padded = state;
      padded.resize(module.stress->observed.size());
      observation.histogram[padded] = count;
    }
    return observation;
  }

  bool is_lost_afterwards = false;

 private:
  Histogram histogram_;
  unsigned runs_ = 0;
};

TestResult judge_on(ScriptedDevice device, const litmus::Test& test, bool chains = true) {
  return run_test({.executor = std::make_unique<ScriptedDevice>(std::move(device)),
                   .environment = {.chains = chains}},
                  {test});
}

TestResult judge_edited(const litmus::Test& test, const Edit& edit = [](auto&) { return true; }) {
  return run_test({.compiler = std::make_unique<TamperingCompiler>(edit),
                   .executor = std::make_unique<InterpreterExecutor>()},
                  {test});
}

bool is_not_barrier_word(const agx::Instruction& instruction) {
  return instruction.op != Op::memory_barrier;
}

litmus::Test across_workgroups(const std::string& rest) {
  return parse_litmus(
      "Vulkan t\n{ x=0; y=0; }\nP0@sg 0, wg 0, qf 0 | P1@sg 0, wg 1, qf 0 ;\n" + rest, "t");
}

litmus::Test plain_message(const std::string& ending) {
  return across_workgroups(R"(
    st.av.dv.sc0 x, 1              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
    st.atom.rel.dv.sc0.semsc0 y, 1 | ld.vis.dv.sc0 r1, x ;
  )" + ending);
}

litmus::Test guarded_message() { return plain_message("filter (P1:r0 == 1) exists (P1:r1 == 0)"); }

TEST(Judge, EachRelaxedClassicReachesItsWeakOutcome) {
  for (const char* shape : {"mp", "sb", "lb", "s", "r", "2_2w"}) {
    const litmus::Test test =
        generators::generate(
            fmt::format(
                "{}.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.flag_buffer.avail_atomic",
                shape))
            ->test;
    const TestResult result = judge_edited(test);
    EXPECT_EQ(result.status, Status::pass) << shape;
    EXPECT_TRUE(std::ranges::any_of(*result.observed, [&](const results::Sighting& seen) {
      return holds(test.condition->predicate, observed_variables(test), seen.state);
    })) << shape;
  }
}

TEST(Judge, ReleaseAcquireMessagePassingDeliversThePayload) {
  const TestResult result = judge_edited(guarded_message());
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.observed, (std::vector<results::Sighting>{{{1, 1}, 1}}));
}

TEST(Judge, EachWordOfTheDeviceBarrierIsNeeded) {
  for (const agx::BarrierWord word : agx::device_barrier) {
    const TestResult result = judge_edited(guarded_message(), [&](const agx::Instruction& each) {
      return is_not_barrier_word(each) || each.barrier != word;
    });
    EXPECT_EQ(result.reason, "forbidden outcome P1:r0=1 P1:r1=0") << index(word);
    EXPECT_FALSE(result.trace.empty());
  }
}

TEST(Judge, TheWaitBeforeAReleaseIsNeeded) {
  const TestResult result =
      judge_edited(guarded_message(), [previous = Op::stop](const agx::Instruction& each) mutable {
        return std::exchange(previous, each.op) != Op::store || each.op != Op::wait;
      });
  EXPECT_EQ(result.reason, "forbidden outcome P1:r0=1 P1:r1=0");
}

TEST(Judge, ARegisterReadBeforeItsWaitIsBrokenCode) {
  const TestResult result =
      judge_edited(guarded_message(), [](const auto& each) { return each.op != Op::wait; });
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.reason, HasSubstr("broken code"));
}

TEST(Judge, TheCoherentBitIsNeededOnBothSides) {
  for (const Op side : {Op::store, Op::load}) {
    const TestResult result = judge_edited(guarded_message(), [&](agx::Instruction& each) {
      each.coherent = each.coherent && each.op != side;
      return true;
    });
    EXPECT_EQ(result.status, Status::fail);
  }
}

TEST(Judge, PublicTestsFailWithTheBarrierWordsStripped) {
  SKIP_WITHOUT_CORPUS();
  for (const char* file : {"dartagnan/Data-Race/mp-filter.litmus", "khronos/mp.test"}) {
    const litmus::Test test = read_test(testing::corpus() / file);
    EXPECT_EQ(judge_edited(test).status, Status::pass) << file;
    EXPECT_THAT(judge_edited(test, is_not_barrier_word).reason, HasSubstr("forbidden outcome"))
        << file;
  }
}

TEST(Judge, AFilterThatAssumesThePayloadCannotHideItsLoss) {
  const litmus::Test test = plain_message("filter (P1:r0 == 1 /\\ P1:r1 == 1)");
  EXPECT_EQ(judge_edited(test).status, Status::pass);
  EXPECT_EQ(judge_edited(test, is_not_barrier_word).status, Status::fail);
}

TEST(Judge, AFilterThatNothingPassesIsNoPass) {
  EXPECT_EQ(judge_edited(plain_message("filter (P1:r0 == 7)")).status, Status::inconclusive);
}

TEST(Judge, ARaceIsNamed) {
  const TestResult result = judge_edited(plain_message("exists (P1:r1 == 0)"));
  EXPECT_EQ(result.status, Status::racy);
  EXPECT_EQ(result.reason, "`P0: st.av.dv.sc0 x, 1` races with `P1: ld.vis.dv.sc0 r1, x`");
}

TEST(Judge, AnEndlessSpinFailsOnlyWhenItIsNotTheTestsOwn) {
  const auto spin_on = [](int value) {
    return across_workgroups(fmt::format(R"(
      st.atom.dv.sc0 x, 1 | LC0: ;
      st.atom.dv.sc0 x, 2 | ld.atom.dv.sc0 r0, x ;
                          | bne r0, {}, LC0 ;)",
                                         value));
  };
  EXPECT_EQ(judge_edited(spin_on(1)).status, Status::pass);
  EXPECT_EQ(judge_edited(spin_on(2)).status, Status::pass);
  EXPECT_EQ(judge_edited(spin_on(3)).status, Status::skip);
  const TestResult stale = judge_edited(spin_on(2), [](agx::Instruction& each) {
    each.coherent = false;
    return true;
  });
  EXPECT_THAT(stale.reason, HasSubstr("broken code"));
}

TEST(Judge, ADeviceMustReachTheGuardedPath) {
  const litmus::Test branching = across_workgroups(R"(
    st.av.dv.sc0 x, 1              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
    st.atom.rel.dv.sc0.semsc0 y, 1 | bne r0, 1, LC0 ;
                                   | ld.vis.dv.sc0 r1, x ;
                                   | LC0: ;
    exists (P1:r0 == 1 /\ P1:r1 == 0))");
  for (const litmus::Test& test : {branching, guarded_message()}) {
    EXPECT_EQ(judge_on(ScriptedDevice({}), test).status, Status::inconclusive);
    EXPECT_EQ(judge_on(ScriptedDevice({{{0, 0}, 999}}), test).status, Status::inconclusive);
    EXPECT_EQ(judge_on(ScriptedDevice({{{0, 0}, 999}, {{1, 1}, 1}}), test).status, Status::pass);
    EXPECT_EQ(judge_on(ScriptedDevice({{{1, 1}, 999}, {{1, 0}, 1}}), test).status, Status::fail);
  }
}

TEST(Judge, AnOutcomeThatOnlyFitsTheGuardedPathDoesNotShowThatItRan) {
  const litmus::Test test = across_workgroups(R"(
    st.av.dv.sc0 x, 1              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
    st.atom.rel.dv.sc0.semsc0 y, 1 | add r1, 1, 0 ;
                                   | bne r0, 1, LC0 ;
                                   | ld.vis.dv.sc0 r1, x ;
                                   | LC0: ;
    exists (P1:r1 == 0))");
  EXPECT_EQ(judge_on(ScriptedDevice({{State{1}, 999}}), test).status, Status::inconclusive);
  EXPECT_EQ(judge_on(ScriptedDevice({{{1, 1}, 999}}), test).status, Status::pass);
}

TEST(Judge, APathThatNothingMayTakeNeedNotRun) {
  const litmus::Test test = across_workgroups(R"(
    st.atom.dv.sc0 x, 1 | ld.atom.dv.sc0 r0, x ;
                        | bne r0, 2, LC0 ;
                        | st.atom.dv.sc0 y, 1 ;
                        | LC0: ;
    exists (y == 1))");
  EXPECT_EQ(judge_on(ScriptedDevice({{State{0}, 999}}), test).status, Status::pass);
}

// Its spins wait if they have a bound, and otherwise not.
class SpinDeletingDevice final : public MockDevice {
 public:
  std::optional<Frame> frame() const override {
    std::optional<Frame> frame = MockDevice::frame();
    frame->stress.writer_patience = 1;
    return frame;
  }

  // Without a pace, only the shader of the spins as written has a rule for when to stop.
  Result<Observation> execute(const Module& module, const Compiled&) override {
    return Observation{
        .histogram = {{State(module.stress->observed.size(), module.goes_on ? 0 : 1), 9}}};
  }
};

TEST(Judge, ASpinThatFailsOnlyAsWrittenIsASymptom) {
  const litmus::Test test = across_workgroups(R"(
    st.atom.dv.sc0 y, 1 | LC0: ;
                        | ld.atom.dv.sc0 r0, y ;
                        | beq r0, 0, LC0 ;
    exists (P1:r0 == 0))");
  EXPECT_THAT(run_test({.executor = std::make_unique<SpinDeletingDevice>()}, {test}).symptoms,
              ::testing::ElementsAre("a spin with no bound seems not to wait"));
  const TestResult always = judge_on(ScriptedDevice({{State{0}, 9}}), test);
  EXPECT_EQ(always.status, Status::fail);
  EXPECT_THAT(always.symptoms, ::testing::IsEmpty());
}

TEST(Judge, AFailureStandsWhateverHappensAfterIt) {
  // Threads of one subgroup are run in both orders, and the device is lost in the second.
  litmus::Test test = guarded_message();
  test.threads[1].placement = test.threads[0].placement;
  for (const auto& [state, status] :
       {std::pair{State{1, 0}, Status::fail}, {State{1, 1}, Status::error}}) {
    ScriptedDevice device({{state, 1}});
    device.is_lost_afterwards = true;
    EXPECT_EQ(judge_on(std::move(device), test).status, status);
  }
}

TEST(Judge, AFilterAddsNoGuardToARaceFreeTest) {
  const TestResult result = judge_edited(across_workgroups(R"(
    ld.atom.dv.sc0 r0, x | ld.atom.dv.sc0 r0, y ;
    st.atom.dv.sc0 y, 1  | st.atom.dv.sc0 x, 1 ;
    filter (P0:r0 == 1 /\ P1:r0 == 1) exists (x == 1))"));
  EXPECT_EQ(result.observed, (std::vector<results::Sighting>{{{1, 1, 1}, 1}}));
}

// Both threads wait for a value at once, and the model of the IR must not keep guessing for one.
TEST(Judge, ALoopWithTwoExitsIsJudged) {
  const TestResult result = judge_edited(across_workgroups(R"(
    ld.sc0 r0, x        | LC0: ;
    blt r0, 0, LC0      | ld.atom.dv.sc0 r0, y ;
    st.sc0 x, r0        | beq r0, 11, LC1 ;
    LC0:                | add r1, r1, 1 ;
    st.atom.dv.sc0 y, 1 | blt r1, 2, LC0 ;
                        | goto LC2 ;
                        | LC1: ;
                        | st.sc0 x, r0 ;
                        | LC2: ;)"));
  EXPECT_EQ(result.status, Status::pass) << result.reason;
}

TEST(Judge, AnUnusedLoadStillMakesAWriteVisible) {
  const TestResult result = judge_edited(plain_message(R"(
    | ld.atom.dv.sc0 r3, y ;
    | ld.nonpriv.sc0 r2, x ;
    filter (P1:r0 == 1) exists (P1:r2 == 0))"));
  EXPECT_EQ(result.status, Status::pass) << result.reason;
}

TEST(Judge, ATestThatNeedsChainsIsSkippedWithoutThem) {
  SKIP_WITHOUT_CORPUS();
  const TestResult result = judge_on(
      ScriptedDevice({}), read_test(testing::corpus() / "khronos/mp3transitive.test"), false);
  EXPECT_EQ(result.status, Status::skip);
  EXPECT_THAT(result.reason, HasSubstr("Chains"));
}

TEST(Judge, EveryResultButAPassHasAFindingOfItsKindAndStage) {
  using Kind = Finding::Kind;
  using Stage = Finding::Stage;
  const auto without_waits = [](const auto& each) { return each.op != Op::wait; };
  litmus::Test with_the_host = guarded_message();
  with_the_host.system_synchronizes_with = {{ThreadId{0}, ThreadId{1}}};
  EXPECT_FALSE(judge_edited(guarded_message()).finding);
  EXPECT_EQ(judge_edited(guarded_message(), is_not_barrier_word).finding,
            (Finding{Kind::forbidden_outcome, Stage::execute}));
  EXPECT_EQ(judge_edited(guarded_message(), without_waits).finding,
            (Finding{Kind::missing_wait, Stage::execute}));
  EXPECT_EQ(judge_edited(plain_message("")).finding, (Finding{Kind::race, Stage::plan}));
  EXPECT_EQ(judge_edited(with_the_host).finding, (Finding{Kind::unsupported, Stage::plan}));
  EXPECT_EQ(judge_on(ScriptedDevice({}), guarded_message()).finding,
            (Finding{Kind::never_ran, Stage::execute}));
}

// Its front end loses every atomic's semantics.
class MisreadingCompiler final : public Compiler {
 public:
  Result<Compiled> compile(const generators::Dispatch& dispatch, Stages stages) override {
    Result<Compiled> compiled = BundledCompiler().compile(dispatch, stages);
    for (auto& [pass, shader] : compiled.value().ir_stages) {
      for_each_instruction(shader.entry(), [](auto& in) { in.semantics = {}; });
    }
    return compiled;
  }
};

TEST(Judge, BlamesTheFrontEndForAModuleThatIsAlreadyWrong) {
  const TestResult result = run_test({.compiler = std::make_unique<MisreadingCompiler>(),
                                      .executor = std::make_unique<InterpreterExecutor>()},
                                     {guarded_message()});
  EXPECT_EQ(result.finding, (Finding{Finding::Kind::race, Finding::Stage::compile}));
  EXPECT_EQ(result.blame, results::Blame{"translate_spirv, or the module given to it"});
}

TEST(OrderedPool, FinishesInTheOrderGivenAndPassesExceptionsOn) {
  std::vector<int> finished;
  OrderedPool pool(4);
  for (int i = 0; i < 5000; ++i) pool.submit([&, i] { return [&, i] { finished.push_back(i); }; });
  pool.submit([]() -> OrderedPool::Finish { throw std::range_error("last"); });
  EXPECT_THROW(pool.finish_all(), std::range_error);
  EXPECT_EQ(finished.size(), 5000);
  EXPECT_TRUE(std::ranges::is_sorted(finished));
}

}  // namespace
}  // namespace litmus::harness
