#include <spirv-tools/libspirv.hpp>

#include "harness/compile/rusticl/rusticl_compiler.h"
#include "harness/execute/interpreter/explore.h"
#include "tests/harness/compile/mesa/mesa_test.h"

namespace litmus::rusticl {
namespace {

namespace fs = std::filesystem;
using generators::Dispatch;
using generators::MemoryId;
using harness::Stages;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The body may use %a0, %a1, %b0 and %b1, which point to the words of its two arguments.
Dispatch kernel_of(const std::string& body) {
  const std::string text = R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Int64
    %std = OpExtInstImport "OpenCL.std"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "test" %item_id %group_id %shared
    OpDecorate %item_id BuiltIn LocalInvocationId
    OpDecorate %group_id BuiltIn WorkgroupId
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %ids = OpTypeVector %ulong 3
    %input = OpTypePointer Input %ids
    %global = OpTypePointer CrossWorkgroup %uint
    %local = OpTypePointer Workgroup %uint
    %signature = OpTypeFunction %void %global %global
    %none = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %seven = OpConstant %uint 7
    %on_local = OpConstant %uint 0x108
    %on_global = OpConstant %uint 0x208
    %item_id = OpVariable %input Input
    %group_id = OpVariable %input Input
    %shared = OpVariable %local Workgroup
    %main = OpFunction %void None %signature
    %a0 = OpFunctionParameter %global
    %b0 = OpFunctionParameter %global
    %entry = OpLabel
    %a1 = OpPtrAccessChain %global %a0 %one
    %b1 = OpPtrAccessChain %global %b0 %one
  )" + body + "\nOpReturn\nOpFunctionEnd";
  Dispatch dispatch{.memory_model = MemoryModel::opencl,
                    .memories = {{{1, 2}}, {{3, 4}}},
                    .bindings = {{MemoryId{0}, 0}, {MemoryId{1}, 1}},
                    .probes = {{MemoryId{0}, 1}, {MemoryId{1}, 1}}};
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_4).Assemble(text, &dispatch.spirv));
  return dispatch;
}

Dispatch storing() { return kernel_of("OpStore %b1 %seven"); }

class Rusticl : public mesa::WithMesa {
 protected:
  void SetUp() override {
    WithMesa::SetUp();
    if (!compiler) return;
    if (!exists(installed("libRusticlOpenCL.so.1"))) GTEST_SKIP() << "this Mesa has no Rusticl";
    kernels.emplace("", compiler->info());
  }

  fs::path installed(const std::string& library) const {
    return fs::path(compiler->info().driver_path).replace_filename(library);
  }
  interpreter::Exploration explored(const Dispatch& dispatch) {
    const auto compiled = kernels->compile(dispatch, Stages::checkpoints);
    if (!compiled) throw std::runtime_error(compiled.error().what);
    return interpreter::explore(compiled->code.value().launch, compiled->code.value().probes);
  }
  void expect_working() {
    EXPECT_THAT(explored(storing()).outcomes, ElementsAre(ElementsAre(2, 7)));
  }
  void expect_finding(const Dispatch& dispatch, Finding::Kind kind, const auto& what) {
    const auto compiled = kernels->compile(dispatch, Stages::checkpoints);
    ASSERT_FALSE(compiled);
    EXPECT_EQ(compiled.error().kind, kind);
    EXPECT_THAT(compiled.error().what, what);
  }

  std::optional<RusticlCompiler> kernels;
};

TEST_F(Rusticl, ALaunchHasItsArgumentsGridAndLocalMemory) {
  Dispatch dispatch = kernel_of(R"(
    %items = OpLoad %ids %item_id
    %item64 = OpCompositeExtract %ulong %items 0
    %item = OpUConvert %uint %item64
    %groups = OpLoad %ids %group_id
    %group64 = OpCompositeExtract %ulong %groups 1
    %group = OpUConvert %uint %group64
    %is_writer = OpIEqual %bool %item %one
    OpBranchConditional %is_writer %write %meet
    %write = OpLabel
    %first = OpLoad %uint %a0
    %sum = OpIAdd %uint %first %group
    OpStore %shared %sum
    OpBranch %meet
    %meet = OpLabel
    OpControlBarrier %two %two %on_local
    %is_reader = OpIEqual %bool %item %two
    OpBranchConditional %is_reader %read %end
    %read = OpLabel
    %seen = OpLoad %uint %shared
    %old = OpAtomicIAdd %uint %b1 %one %none %seen
    OpBranch %end
    %end = OpLabel)");
  dispatch.workgroups = {1, 3};
  dispatch.workgroup_size = 3;
  EXPECT_THAT(explored(dispatch).outcomes, ElementsAre(ElementsAre(2, 4 + 1 + 2 + 3)));
}

TEST_F(Rusticl, TwoArgumentsMayBeOneBuffer) {
  Dispatch dispatch = storing();
  dispatch.bindings[1].memory = MemoryId{0};
  EXPECT_THAT(explored(dispatch).outcomes, ElementsAre(ElementsAre(7, 4)));
}

TEST_F(Rusticl, FindsTheBuffersInMemoryThatTheDriverReuses) {
  for (int i = 0; i < 20; ++i) expect_working();
}

TEST_F(Rusticl, AStoreJustPastABufferIsAFault) {
  const Dispatch past = kernel_of("%a2 = OpPtrAccessChain %global %a0 %two\nOpStore %a2 %seven");
  EXPECT_TRUE(explored(past).fault.has_value());
}

TEST_F(Rusticl, AKernelThatDoesNothingLeavesMemoryAlone) {
  EXPECT_THAT(explored(kernel_of("")).outcomes, ElementsAre(ElementsAre(2, 4)));
}

TEST_F(Rusticl, AKernelMayCallLibclc) {
  const Dispatch dispatch = kernel_of(R"(
    %result = OpExtInst %uint %std u_mad_sat %seven %seven %two
    OpStore %b1 %result)");
  EXPECT_THAT(explored(dispatch).outcomes, ElementsAre(ElementsAre(2, 51)));
}

// Its stages come from the module with a name for each function, which must still be valid.
TEST_F(Rusticl, TakesAKernelWithAnUnnamedFunctionForBlame) {
  const Dispatch dispatch = kernel_of(R"(
    %nothing = OpFunctionCall %void %callee %a0 %b1
    OpReturn
    OpFunctionEnd
    %callee = OpFunction %void None %signature
    %unused = OpFunctionParameter %global
    %target = OpFunctionParameter %global
    %body = OpLabel
    OpStore %target %seven)");
  const auto compiled = kernels->compile(dispatch, Stages::all);
  ASSERT_TRUE(compiled && compiled->nir);
  EXPECT_EQ(compiled->nir->machine.driver, &nir::rusticl);
}

TEST_F(Rusticl, SkipsByNameWhatItDoesNotReport) {
  expect_finding(kernel_of("OpMemoryBarrier %none %on_global"), Finding::Kind::unsupported,
                 HasSubstr("SCOPE_ALL_DEVICES in CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"));
}

TEST_F(Rusticl, AKernelThatBreaksTheDriverCostsOneCompile) {
  EXPECT_THROW(explored(kernel_of("OpStore %one %seven")), std::runtime_error);
  expect_working();
}

TEST_F(Rusticl, TheUsersChoiceOfDriverDoesNotRedirectIt) {
  const testing::ScopedVariable driver("RUSTICL_ENABLE", "llvmpipe");
  expect_working();
}

TEST_F(Rusticl, OfAnotherVersionThanHoneykrispIsNotUsed) {
  harness::TargetInfo older = compiler->info();
  older.driver_version = "Mesa 1.2.3";
  kernels.emplace("", older);
  expect_finding(storing(), Finding::Kind::unsupported, HasSubstr("the Rusticl of Mesa 1.2.3"));
}

class RusticlInABuildTree : public Rusticl {
 protected:
  void link(const std::string& library, const fs::path& under) {
    create_directories(root / under);
    create_symlink(installed(library), root / under / library);
  }
  void open() {
    link("libvulkan_asahi.so", "src/asahi/vulkan");
    link("libasahi_noop_drm_shim.so", "src/asahi/drm-shim");
    kernels.emplace(root, mesa::MesaCompiler(root).info());
  }

  testing::ScratchFolder folder;
  fs::path root = folder.path() / "my mesa";
};

TEST_F(RusticlInABuildTree, IsFound) {
  link("libRusticlOpenCL.so.1", "src/gallium/targets/rusticl");
  open();
  expect_working();
}

TEST_F(RusticlInABuildTree, IsNeverReplacedByAnother) {
  open();
  expect_finding(storing(), Finding::Kind::unsupported,
                 AllOf(HasSubstr("-Dgallium-drivers=asahi"), HasSubstr("-Dgallium-rusticl=true")));
}

TEST_F(RusticlInABuildTree, ThatIsBrokenIsAnErrorAndNoSkip) {
  folder.write("my mesa/src/gallium/targets/rusticl/libRusticlOpenCL.so.1", "not a library");
  open();
  expect_finding(storing(), Finding::Kind::no_answer, HasSubstr("cannot load " + root.string()));
}

}  // namespace
}  // namespace litmus::rusticl

int main(int argc, char** argv) {
  litmus::process::serve_if_worker(argc, argv,
                                   {litmus::mesa::capture_role, litmus::rusticl::capture_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
