// The model checks the generator of the uniform tests.
#include <gmock/gmock.h>

#include "generators/suite/shaders.h"
#include "harness/check.h"
#include "harness/pipeline.h"

namespace litmus::harness {
namespace {

using results::Status;

constexpr const char* exchange_of_64 =
    "uniform_exchange.size_64.model_glsl450.sync_barrier.payload_workgroup";

// As if the generator had written `wrong` in place of `right`.
Case miswritten(const std::string& right, const std::string& wrong) {
  std::string text = generators::generate_shader(exchange_of_64).value().amber;
  text.replace(text.find(right), right.size(), wrong);
  return {.handle = exchange_of_64,
          .read_script = [text] { return script::parse_script(text, "t.amber", {}); }};
}

TEST(GeneratedShader, IsAnErrorUnlessTheModelConfirmsIt) {
  const Target target = open_target({});
  EXPECT_EQ(run_case(target, miswritten("3 * v", "3 * v")).status, Status::pass);
  for (const Case& given : {miswritten("3 * v", "4 * v"), miswritten("barrier();", "")}) {
    for (const results::TestResult& result : {run_case(target, given), check(given, {}).result}) {
      EXPECT_EQ(result.status, Status::error);
      EXPECT_THAT(result.reason, ::testing::HasSubstr("does not confirm this generated test"));
    }
  }
}

TEST(GeneratedShader, IsFiledByItsAxesAndLikeALitmusTest) {
  EXPECT_THAT(run_case(open_target({}), Case::named(exchange_of_64)).traits,
              ::testing::IsSupersetOf(std::vector<results::Trait>{{"scope", "workgroup"},
                                                                  {"semantics", "control barrier"},
                                                                  {"storage", "workgroup"},
                                                                  {"size", "64"}}));
}

TEST(GeneratedShader, ARandomOnePasses) {
  const Target target = open_target({});
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const results::TestResult result =
        run_case(target, Case::named(generators::random_shader_name(seed)));
    // The layouts have types that the bundled compiler lacks.
    if (result.status == Status::skip && result.name.starts_with("uniform_layout_")) continue;
    EXPECT_EQ(result.status, Status::pass) << result.name << ": " << result.reason;
  }
}

}  // namespace
}  // namespace litmus::harness
