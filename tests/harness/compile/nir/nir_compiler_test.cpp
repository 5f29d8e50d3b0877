#include "harness/compile/nir/nir_compiler.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "harness/compile/nir/chip.h"
#include "harness/compile/nir/nir_worker.h"
#include "tests/harness/process/tools.h"

namespace litmus::mesa {
namespace {

namespace fs = std::filesystem;
using generators::Dispatch;
using harness::Stages;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Dispatch one_barrier() {
  static const std::vector<std::uint32_t> spirv = testing::glslc("comp", R"(
    layout(local_size_x = 256) in;
    layout(set = 1, binding = 3) workgroupcoherent buffer B { uint x[]; };
    layout(push_constant) uniform P { uint p; };
    void main() { x[gl_LocalInvocationIndex] = p; memoryBarrierBuffer(); barrier(); x[256] = x[0]; })");
  return {.spirv = spirv,
          .workgroup_size = 256,
          .memories = {{std::vector<std::uint32_t>(257)}},
          .bindings = {{.number = 3, .set = 1}},
          .push_constants = {{7}}};
}

class EachDriver : public ::testing::TestWithParam<const nir::Driver*> {
 protected:
  void SetUp() override {
    try {
      compiler.emplace(driver, "", gpu);
    } catch (const harness::Unavailable& missing) {
      // A Mesa that is there and does not load is a failure.
      ASSERT_THAT(missing.what(), HasSubstr("./dev mesa"));
      GTEST_SKIP() << missing.what();
    }
  }

  harness::NirText compile(const Dispatch& dispatch, Stages stages = Stages::checkpoints) {
    return compiler->compile(dispatch, stages).value().nir.value();
  }

  const nir::Driver& driver = *GetParam();
  const std::string gpu{driver.default_gpu};
  std::optional<NirCompiler> compiler;
};

INSTANTIATE_TEST_SUITE_P(Mesa, EachDriver,
                         ::testing::ValuesIn(nir::drivers().begin(), nir::drivers().end()),
                         [](const auto& each) { return std::string(each.param->name); });

TEST_P(EachDriver, GivesItsLastNirAndSaysWhatItIsFor) {
  const harness::NirText text = compile(one_barrier());
  EXPECT_THAT(text.last, AllOf(StartsWith("shader: MESA_SHADER_COMPUTE"), HasSubstr("@barrier")));
  EXPECT_EQ(text.assembly, "");
  EXPECT_EQ(text.machine.driver, &driver);
  EXPECT_EQ(text.machine.gpu, gpu);
  EXPECT_GE(text.machine.version >> 22, 25);
  EXPECT_EQ(text.machine.subgroup_size, compiler->subgroup_size());
  EXPECT_GT(compiler->time_in_driver().count(), 0);

  // No cache may stand in for the second compile.
  const harness::NirText again = compile(one_barrier(), Stages::all);
  EXPECT_EQ(again.last, text.last);
  EXPECT_NE(again.assembly, "");
}

TEST_P(EachDriver, GivesTheFragmentShaderAndNotTheVertexShader) {
  const Dispatch dispatch{
      .stage = ShaderStage::fragment,
      .spirv = testing::glslc("frag",
                              "layout(binding = 0) buffer B { uint x; }; void main() { x = 1; }"),
      .memories = {{{0}}},
      .bindings = {{}}};
  EXPECT_THAT(compile(dispatch).last,
              AllOf(StartsWith("shader: MESA_SHADER_FRAGMENT"), HasSubstr("@store_")));
}

TEST_P(EachDriver, GivesARequiredSubgroupSizeOrSkips) {
  Dispatch dispatch = one_barrier();
  for (const std::uint32_t size : {8, 32, 64, 128}) {
    dispatch.subgroup_size = size;
    if (const auto compiled = compiler->compile(dispatch, Stages::checkpoints)) {
      EXPECT_EQ(compiled->nir->machine.subgroup_size, size);
    } else {
      EXPECT_NE(size, compiler->subgroup_size());
      EXPECT_EQ(compiled.error().kind, Finding::Kind::unsupported);
      EXPECT_THAT(compiled.error().what, HasSubstr("subgroups of " + std::to_string(size)));
    }
  }
}

TEST_P(EachDriver, GoesOnAfterAModuleThatBreaksIt) {
  Dispatch broken = one_barrier();
  broken.entry_point = "absent";
  EXPECT_THROW(compile(broken), std::runtime_error);
  EXPECT_THAT(compile(one_barrier()).last, HasSubstr("@barrier"));
}

TEST_P(EachDriver, OutlastsTheMemoryOfItsShim) {
  const Dispatch empty = empty_dispatch();
  for (int i = 0; i < 700; ++i) ASSERT_NO_THROW(compile(empty)) << i;
}

TEST_P(EachDriver, IsFoundInABuildTreeOrNamesTheMesonOption) {
  const testing::ScratchFolder folder;
  const auto build = [&](const nir::Library& library) {
    const fs::path place = folder.path() / library.folder;
    create_directories(place);
    create_symlink(fs::path(compiler->info().driver_path).replace_filename(library.file),
                   place / library.file);
    return place / library.file;
  };
  const auto open = [&] { return NirCompiler(driver, folder.path(), gpu).info(); };
  EXPECT_THAT(open, ThrowsMessage<harness::Unavailable>(
                        HasSubstr("-Dvulkan-drivers=" + std::string(driver.meson_name))));
  const fs::path library = build(driver.library);
  EXPECT_THAT(open, ThrowsMessage<harness::Unavailable>(
                        AllOf(HasSubstr(driver.shim.file), HasSubstr("-Dtools=drm-shim"))));
  build(driver.shim);
  EXPECT_EQ(open().driver_path, library);
}

TEST_P(EachDriver, GivesConstantDataOnlyIfItsAssemblyListsIt) {
  Dispatch dispatch = one_barrier();
  dispatch.spirv = testing::glslc("comp", R"(
    layout(local_size_x = 256) in;
    layout(set = 1, binding = 3) buffer B { uint x[]; };
    const uint table[9] = uint[](0x1234567, 2, 3, 4, 5, 6, 7, 8, 0x9abcdef);
    void main() { x[gl_LocalInvocationIndex] = table[gl_LocalInvocationIndex % 9]; })");
  const std::string nir = compile(dispatch).last;
  if (driver.name == "radv") {
    EXPECT_THAT(nir, AllOf(HasSubstr("\nconstant_data: 01234567 00000002 "),
                           HasSubstr(" 00000008 09abcdef\nconstants: 36\n")));
  } else {
    EXPECT_THAT(nir, ::testing::Not(HasSubstr("constant_data")));
  }
}

TEST_P(EachDriver, DoesNotLoadForAChipThatItsShimLacks) {
  EXPECT_THAT([&] { NirCompiler(driver, "", "1"); },
              ThrowsMessage<harness::Unavailable>(HasSubstr("--gpu 1,")));
}

TEST(Chip, IsTheOneGivenThenTheShimsVariableThenTheDefault) {
  const nir::Driver& radv = *nir::find_driver("radv");
  const testing::ScopedVariable unset("AMDGPU_GPU_ID", "");
  EXPECT_EQ(choose_chip(radv, ""), "navi21");
  const testing::ScopedVariable set("AMDGPU_GPU_ID", "NAVI31");
  EXPECT_EQ(choose_chip(radv, ""), "navi31");
  EXPECT_EQ(choose_chip(radv, "navi21"), "navi21");
}

TEST(Chip, ThatAShimWouldTakeForAnotherIsRefused) {
  for (const nir::Driver* driver : nir::drivers()) {
    const std::string good(driver->default_gpu);
    EXPECT_EQ(choose_chip(*driver, good), good);
    for (const std::string& bad : {good + "x", good + " ", good.substr(1), std::string("17f")}) {
      EXPECT_THAT([&] { choose_chip(*driver, bad); },
                  ThrowsMessage<std::invalid_argument>(HasSubstr(driver->gpus)));
    }
  }
  const testing::ScopedVariable forced("RADV_FORCE_FAMILY", "vega10");
  EXPECT_THROW(choose_chip(*nir::find_driver("radv"), "navi21"), std::invalid_argument);
}

}  // namespace
}  // namespace litmus::mesa
