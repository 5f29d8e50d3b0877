// What the commands do with a user's shader.
#include <filesystem>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using results::Status;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Shaders : public Shell {
 protected:
  Shaders() {
    // It races unless there is one workgroup.
    write("count.comp",
          "#version 450\nlayout(binding = 0) buffer B { uint count; };\n"
          "void main() {\n  count += 1;\n}\n");
    write("fine.comp",
          "#version 450\nlayout(binding = 0) buffer B { uint count; };\n"
          "void main() { atomicAdd(count, 1); }\n");
  }
};

TEST_F(Shaders, EachExampleGetsTheVerdictThatItStates) {
  std::size_t examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_root() / "examples")) {
    sh("litmus check --json r.json $SOURCE/examples/" + entry.path().filename().string());
    const results::TestResult result = report("r.json").tests.at(0);
    EXPECT_THAT(read_file(entry.path()),
                HasSubstr("`litmus check` says: " + std::string(name_of(result.status))))
        << result.reason;
    EXPECT_TRUE(result.condition_holds) << entry.path();
    ++examples;
  }
  EXPECT_GE(examples, 5U);
  EXPECT_THAT(expect(1, "litmus check $SOURCE/examples/spin-lock.comp -DSHARING=").out,
              HasSubstr("`coherent`"));
}

TEST_F(Shaders, ARaceIsExit1InEveryFormOfAShader) {
  expect(0, "glslc -g count.comp -o count.spv && spirv-dis count.spv -o COUNT.SPVASM");
  for (const std::string file : {"count.comp", "count.spv", "COUNT.SPVASM"}) {
    expect(1, "litmus check --assert --json r.json " + file);
    const results::TestResult result = report("r.json").tests.at(0);
    EXPECT_EQ(result.status, Status::racy);
    EXPECT_TRUE(result.racy && result.is_shader);
    EXPECT_THAT(result.reason, HasSubstr("count, invocation 0 of workgroup"));
    EXPECT_THAT(expect(0, "litmus check --groups 1 " + file).out, HasSubstr("count = 1\n"));
  }
  write("race.litmus", data_race);
  expect(0, "litmus check race.litmus fine.comp");
}

TEST_F(Shaders, EveryLaunchOptionReachesTheShader) {
  write("lib/terms.glsl", "const uint included = 10000;\n");
  write("sum.comp", R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #extension GL_KHR_shader_subgroup_basic : require
    #include "terms.glsl"
    layout(constant_id = 3) const uint special = 0;
    layout(push_constant) uniform P { uint pushed; };
    layout(set = 1, binding = 2) buffer B { uint sum; };
    void main() { if (gl_WorkGroupID.y == 2) sum += special + pushed + DEFINED + included + gl_SubgroupSize; })");
  EXPECT_THAT(expect(0,
                     "litmus check --buffer 1:2=10 --spec 3=200 -I lib -D DEFINED=500000 sum.comp "
                     "--groups 1,3 --push 3000 --subgroup-size 4")
                  .out,
              AllOf(HasSubstr("sum = 513214\n"), HasSubstr("1 x 3 workgroups")));
}

TEST_F(Shaders, MistakesAndMisuseAreExit2) {
  write("bad.comp", "#version 450\nvoid main() {\n  nothing = 1;\n}\n");
  for (const std::string command : {"check", "run", "explain", "compile --emit spvasm"}) {
    EXPECT_THAT(expect(2, "litmus " + command + " bad.comp").err, StartsWith("bad.comp:3:"))
        << command;
  }
  write("mp.litmus", message_passing());
  for (const std::string command : {"check", "run", "explain", "compile --emit spvasm"}) {
    EXPECT_THAT(expect(2, "litmus " + command + " mp.litmus --groups 3").err,
                HasSubstr("--groups 3` is for a shader"));
  }
  for (const std::string command : {"gen", "shrink", "mutants", "compile --emit glsl"})
    EXPECT_THAT(expect(2, "litmus " + command + " fine.comp").err, HasSubstr("is a shader"));
  EXPECT_THAT(expect(2, "litmus check fine.comp --groups 0").err, HasSubstr("--groups"));
  expect(2, "litmus check absent.comp");
}

TEST_F(Shaders, PastALimitTheAnswerNamesTheOptionToLower) {
  write(
      "wide.comp",
      "#version 450\nlayout(local_size_x = 1024) in;\nlayout(binding = 0) buffer B { uint a[]; };\n"
      "void main() { a[gl_GlobalInvocationID.x] = 1; }\n");
  EXPECT_THAT(expect(3, "litmus check wide.comp --groups 65535,60 --json r.json").err,
              HasSubstr("--groups"));
  EXPECT_EQ(report("r.json").tests.at(0).finding.value().kind, Finding::Kind::limit);
}

TEST_F(Shaders, AFolderGivesItsShadersButNotATestsOwnCompiledForms) {
  write("mp.litmus", message_passing());
  expect(0,
         "litmus compile mp.litmus --emit spirv -o mp.spv && litmus compile mp.litmus --emit glsl "
         "-o mp.comp");
  expect(1, "litmus check . --json r.json");
  std::vector<std::string> files;
  for (const results::TestResult& result : report("r.json").tests) files.push_back(result.file);
  EXPECT_THAT(files, ::testing::ElementsAre("./count.comp", "./fine.comp", "./mp.litmus"));
  expect(0, "litmus check . --filter 'fine*'");
  expect(0, "litmus mutants . --mutant release_dropped");
}

TEST_F(Shaders, ARacyShaderFailsARunAndAllThatIsMadeOfIt) {
  const std::string run = "litmus run count.comp fine.comp --groups 3 ";
  EXPECT_THAT(expect(1, run + "--json r.json --csv r.csv --junit r.xml").out,
              AllOf(HasSubstr("FAILED: 1 of 2"), HasSubstr("Launch: 3 workgroups"),
                    HasSubstr("litmus explain count.comp --groups 3\n")));
  EXPECT_THAT(read("r.xml"), HasSubstr("<failure message=\"racy"));
  sh("for k in 1 2; do " + run + "--shard $k/2 --json $k.json; done");
  expect(1, "litmus merge 1.json 2.json");
  expect(0, run + "--baseline r.csv");
  EXPECT_THAT(expect(1, "litmus run count.comp --groups 1 --baseline r.csv").out,
              HasSubstr("unexpected pass"));
  expect(0, "litmus run count.comp fine.comp --groups 1 --json before.json");
  EXPECT_THAT(expect(1, "litmus diff before.json r.json").out,
              AllOf(HasSubstr("New failures"), HasSubstr("launch options")));
  expect(0, "echo count > skips && " + run + "--skips skips");
}

TEST_F(Shaders, ShardsOfAnotherLaunchOrIncludeDoNotMerge) {
  write("one.glsl", "const uint one = 1;\n");
  write("uses.comp",
        "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "
        "\"one.glsl\"\nvoid main() {}\n");
  const std::string run = "litmus run fine.comp uses.comp ";
  expect(0, run + "--shard 1/2 --json 1.json && " + run + "--shard 2/2 --json 2.json --groups 3");
  EXPECT_THAT(expect(2, "litmus merge 1.json 2.json").err, HasSubstr("launch options"));
  expect(0, "echo 'const uint two = 2;' >> one.glsl && " + run + "--shard 2/2 --json 2.json");
  EXPECT_THAT(expect(2, "litmus merge 1.json 2.json").err, HasSubstr("selection"));
}

TEST_F(Shaders, NoOutputOverwritesAShaderOrWhatItIncludes) {
  const std::string included = "const uint one = 1;\n";
  write("one.glsl", included);
  write("uses.comp",
        "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "
        "\"one.glsl\"\nvoid main() { BODY; }\n");
  for (const std::string command :
       {"check uses.comp -DBODY= --json one.glsl", "run . -DBODY= --csv one.glsl",
        "compile uses.comp -DBODY= --emit spvasm -o one.glsl", "check uses.comp --json one.glsl",
        "check --json count.comp fine.comp"}) {
    expect(2, "litmus " + command);
    EXPECT_EQ(read("one.glsl"), included) << command;
  }
  EXPECT_THAT(read("count.comp"), StartsWith("#version"));
}

TEST_F(Shaders, ExplainQuotesTheSourceAndThenGivesTheTargetsResult) {
  EXPECT_THAT(expect(1, "litmus explain count.comp").out, HasSubstr("     4 | count += 1;\n"));
  EXPECT_THAT(expect(0, "litmus explain fine.comp").out,
              AllOf(HasSubstr("count = 2\n"), HasSubstr("interpreter:\npass\n")));
}

TEST_F(Shaders, CompileTakesGlslAndAChosenRunOfAmber) {
  EXPECT_THAT(expect(0, "litmus compile fine.comp --emit ir").out, HasSubstr("rmw add"));
  write("two.amber", "#!amber\nSHADER compute s GLSL\n" + read("fine.comp") + R"(END
BUFFER b DATA_TYPE uint32 SIZE 1 FILL 0
PIPELINE compute p
ATTACH s
BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
RUN p 2 1 1
)");
  EXPECT_THAT(expect(2, "litmus compile two.amber --emit agx").err, HasSubstr("--run N"));
  EXPECT_EQ(expect(0, "litmus compile two.amber --emit agx --run 2").out,
            expect(0, "litmus compile fine.comp --emit agx").out);
}

}  // namespace
}  // namespace litmus::testing
