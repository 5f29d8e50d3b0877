#include "harness/judge/blame_nir.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "harness/judge/nir_diff.h"
#include "litmus/operational/workload.h"
#include "results/test_text.h"

namespace litmus::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string shader_of(const std::string& body) {
  return "shader: MESA_SHADER_COMPUTE\ndecl_function main () (entrypoint)\nimpl main {\n"
         "    block b0:  // preds:\n" +
         body + "    block b9:\n}\n";
}

std::string storing(int value) {
  return shader_of(fmt::format(
      "64 %0 = load_const (0x{:x})\n32 %1 = load_const (0x{:x})\n@store_global (%1, %0)\n",
      operational::address_of(0), value));
}

// Each letter is a stage: sound, faulty, or one that cannot be read.
class Staged final : public Compiler {
 public:
  explicit Staged(std::vector<std::string> shaders) : shaders_(std::move(shaders)) {}

  Result<Compiled> compile(const generators::Dispatch& dispatch, Stages) override {
    NirText text{.machine = {&nir::honeykrisp}, .assembly = "stop\n"};
    for (const char letter : shaders_.at(dispatch.entry_point.size())) {
      text.stages.push_back(
          {text.stages.empty() ? "spirv_to_nir" : fmt::format("pass{}", text.stages.size()),
           letter == '?' ? shader_of("@mystery\n") : storing(letter == 's' ? 1 : 2)});
    }
    return Compiled{.nir = text};
  }

  results::TestResult blamed() {
    return with_nir_blame({}, *this, [&](const Observer& observe) -> std::optional<Finding> {
      Module module{{.memories = {{.words = {0}}}, .probes = {{}}}};
      for (std::size_t at = 0; at < shaders_.size(); ++at, module.dispatch.entry_point += 'x') {
        const Result<Observation> seen = observe(at, module);
        if (!seen) return seen.error();
        if (seen->histogram.contains({2}))
          return Finding{Finding::Kind::forbidden_outcome, {}, "2"};
      }
      return std::nullopt;
    });
  }

 private:
  std::vector<std::string> shaders_;
};

std::string pass_blamed(std::vector<std::string> shaders) {
  return Staged(std::move(shaders)).blamed().blame.value_or(results::Blame{"nothing"}).pass;
}

TEST(BlameNir, NamesThePassAfterWhichTheFailureStays) {
  EXPECT_EQ(pass_blamed({"fff"}), "spirv_to_nir");
  EXPECT_EQ(pass_blamed({"ssff"}), "pass2");
  EXPECT_EQ(pass_blamed({"sfsf"}), "pass3");
  EXPECT_EQ(pass_blamed({"?sf?f?"}), "pass2");
  EXPECT_EQ(pass_blamed({"sss", "s?", "ssf"}), "pass2");
  EXPECT_THAT(results::describe_blame(Staged({"sf"}).blamed()),
              HasSubstr("-  32 %1 = load_const (0x1)\n  +  32 %1 = load_const (0x2)\n"));
}

TEST(BlameNir, NeverGuessesAcrossAStageThatItCannotRead) {
  EXPECT_EQ(pass_blamed({"s??f"}), "one of the passes from pass1 to pass3");
  EXPECT_EQ(pass_blamed({"?f"}), "one of the passes from spirv_to_nir to pass1");
  EXPECT_EQ(pass_blamed({"ss?"}), "pass2 or a later pass, or the back end");
  EXPECT_EQ(pass_blamed({"s?", "ss"}), "pass1 or a later pass, or the back end");
  EXPECT_EQ(pass_blamed({"??"}), "nothing");
  EXPECT_THAT(results::describe_blame(Staged({"s?f"}).blamed()), HasSubstr("`@mystery`"));
  EXPECT_THAT(results::describe_blame(Staged({"sf?"}).blamed()), Not(HasSubstr("`@mystery`")));
}

TEST(BlameNir, LooksBelowNirWhenTheLastStageIsSound) {
  EXPECT_EQ(pass_blamed({"sfs"}), "the back end, below NIR");
  EXPECT_THAT(results::describe_blame(Staged({"ss"}).blamed()), HasSubstr("assembly:\n  stop\n"));
}

TEST(BlameNir, SaysHowToGetStagesWhereThereAreNone) {
  const results::TestResult result = Staged({""}).blamed();
  EXPECT_FALSE(result.blame);
  EXPECT_THAT(results::describe_blame(result),
              testing::AllOf(HasSubstr("stop"), HasSubstr("-Db_ndebug=false")));
}

TEST(NirDiff, ShowsNoLineThatWasOnlyRenumbered) {
  const std::string before = shader_of(
      "32   %0 = load_const (0x1)\n32   %1 = @load_shared (%0 (0x1))\n"
      "32   %2 = @load_shared (%1) (access=none)\n32   %3 = b2i32 %2\n@store_shared (%3, %1)\n");
  const std::string after = shader_of(
      "con 32 %0 = undefined\ncon 32 %1 = load_const (0x1)\ndiv 32 %2 = @load_shared (%1 (0x1))\n"
      "div 32 %3 = @load_shared (%2) (access=atomic)\ndiv 32 %4 = b2i32 %3\n"
      "@store_shared (%4, %0)\n");
  std::vector<std::string> changes = nir_diff(before, after);
  std::erase_if(changes, [](const std::string& line) { return line[0] == ' '; });
  EXPECT_THAT(changes,
              ElementsAre("+  32 %0' = undefined", "-  32 %2 = @load_shared (%1) (access=none)",
                          "+  32 %2 = @load_shared (%1) (access=atomic)",
                          "-  @store_shared (%3, %1)", "+  @store_shared (%3, %0')"));
}

}  // namespace
}  // namespace litmus::harness
