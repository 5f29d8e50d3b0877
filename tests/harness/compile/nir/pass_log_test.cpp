#include "harness/compile/nir/pass_log.h"

#include <gmock/gmock.h>

#include <spirv-tools/libspirv.hpp>

#include "tests/harness/process/tools.h"

namespace litmus::mesa {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string printed(const std::string& stage, const std::string& body) {
  return "shader: MESA_SHADER_" + stage + "\n\nimpl main {\n    if %0 {\n    }\n    " + body +
         "\n}\n";
}

TEST(PassLog, GivesEachShaderToThePassThatChangedIt) {
  const std::string log = "idle\nfirst\n" + printed("COMPUTE", "a") +
                          "\nskipping left_out\nouter\ninner\n" + printed("COMPUTE", "b") +
                          "\nidle\nouter (finished)\n" + printed("COMPUTE", "c") + "\nidle\n";
  EXPECT_THAT(split_pass_log(log, ShaderStage::compute),
              ElementsAre(FieldsAre("first", printed("COMPUTE", "a")),
                          FieldsAre("inner", printed("COMPUTE", "b")),
                          FieldsAre("outer", printed("COMPUTE", "c"))));
}

TEST(PassLog, LeavesOutOtherStagesAndAShaderThatIsCutOff) {
  const std::string log = "one\n" + printed("COMPUTE", "a") + "two\n" + printed("FRAGMENT", "b") +
                          "three\nshader: MESA_SHADER_FRAGMENT\nimpl main {\n";
  EXPECT_THAT(split_pass_log(log, ShaderStage::fragment),
              ElementsAre(FieldsAre("two", printed("FRAGMENT", "b"))));
  EXPECT_THAT(split_pass_log("", ShaderStage::compute), IsEmpty());
}

TEST(PassLog, FindsTheLastShaderAmongABackEndsForms) {
  const std::string log = "Structured NIR for it:\n" + printed("COMPUTE", "a") + "NIR for it:\n" +
                          printed("COMPUTE", "b") + "\nIR:\nblock 0 {\n}\n";
  EXPECT_EQ(last_shader_under("NIR for ", log, ShaderStage::compute), printed("COMPUTE", "b"));
  EXPECT_EQ(last_shader_under("NIR for ", log, ShaderStage::fragment), "");
}

TEST(PassLog, TheUnusedInitialiserLeavesAModuleValid) {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  for (const char* source :
       {"void main() {}",
        "layout(binding = 0) buffer B { int x; };\n"
        "int f() { int y = x; return y; } void main() { if (f() > 0) x = 1; }"}) {
    const std::vector<std::uint32_t> edited =
        with_unused_initialiser(testing::glslc("comp", source));
    EXPECT_TRUE(tools.Validate(edited)) << source;
    std::string text;
    tools.Disassemble(edited, &text);
    EXPECT_THAT(text, HasSubstr(" Function %")) << source;
  }
}

TEST(PassLog, EveryFunctionButTheEntryPointIsGivenAName) {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  std::vector<std::uint32_t> module;
  ASSERT_TRUE(tools.Assemble(R"(
    OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %1 "main"
    OpExecutionMode %1 LocalSize 1 1 1
    %2 = OpTypeVoid %3 = OpTypeFunction %2
    %1 = OpFunction %2 None %3 %4 = OpLabel OpReturn OpFunctionEnd
    %5 = OpFunction %2 None %3 %6 = OpLabel OpReturn OpFunctionEnd)",
                             &module));
  module = with_named_functions(module);
  EXPECT_TRUE(tools.Validate(module));
  std::string text;
  tools.Disassemble(module, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  EXPECT_THAT(text, HasSubstr("1 1 1\nOpName %5 \"f5\"\n%2"));
}

}  // namespace
}  // namespace litmus::mesa
