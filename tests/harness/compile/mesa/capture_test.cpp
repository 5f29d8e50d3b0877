#include "compiler/agx/encoding.h"
#include "generators/shader/emit.h"
#include "harness/compile/nir/nir_worker.h"
#include "harness/execute/interpreter/explore.h"
#include "tests/harness/compile/mesa/mesa_test.h"

namespace litmus::mesa {
namespace {

namespace fs = std::filesystem;
using generators::Dispatch;
using generators::MemoryId;
using ::testing::ElementsAre;
using testing::glslc;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Dispatch storing_at(int index) {
  return {.spirv = glslc("comp", "layout(binding = 0) buffer A { uint a[]; }; void main() { a[" +
                                     std::to_string(index) + "] = 7; }"),
          .memories = {{{1, 2}}, {{3}}},
          .bindings = {{MemoryId{0}}},
          .probes = {{MemoryId{0}, 0}, {MemoryId{0}, 1}}};
}

interpreter::Exploration explored(MesaCompiler& compiler, const Dispatch& dispatch) {
  const harness::Executable compiled = compiler.compile(dispatch, nullptr).value().code.value();
  return interpreter::explore(compiled.launch, compiled.probes);
}

void expect_working(MesaCompiler& compiler) {
  EXPECT_THAT(explored(compiler, storing_at(1)).outcomes, ElementsAre(ElementsAre(1, 7)));
}

TEST_F(WithMesa, ReportsTheDriver) {
  EXPECT_THAT(compiler->info().driver_version, HasSubstr("Mesa"));
  EXPECT_TRUE(fs::exists(compiler->info().driver_path));
}

TEST_F(WithMesa, ALaunchReachesEveryKindOfMemory) {
  const Dispatch dispatch{
      .spirv = glslc("comp", R"(
        layout(local_size_x = 2) in;
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1, r32ui) uniform uimage2D image;
        layout(buffer_reference) buffer Far { uint word[]; };
        layout(push_constant) uniform P { Far far; };
        shared uint pair[2];
        void main() {
          pair[gl_LocalInvocationIndex] = a[gl_LocalInvocationIndex];
          barrier();
          if (gl_WorkGroupID.x != 2 || gl_LocalInvocationIndex != 1) return;
          far.word[1] = pair[0] + imageLoad(image, ivec2(2, 0)).x;
          imageStore(image, ivec2(0, 1), uvec4(far.word[0]));
          imageAtomicAdd(image, ivec2(2, 1), 1000u);
        })"),
      .workgroups = 3,
      .workgroup_size = 2,
      .memories = {{{10, 20}}, {{1, 2, 3, 4, 5, 6}, {3, 2}}, {{77, 0}}},
      .bindings = {{MemoryId{0}}, {MemoryId{1}, 1}},
      .push_constants = {.words = {0, 0}, .pointers = {{0, MemoryId{2}}}},
      .probes = {{MemoryId{2}, 1}, {MemoryId{1}, 3}, {MemoryId{1}, 4}, {MemoryId{1}, 5}}};
  const agx::Launch launch = compiler->compile(dispatch, nullptr).value().code.value().launch;
  EXPECT_THAT(launch.threadgroups, ElementsAre(3, 1, 1));
  EXPECT_THAT(launch.threadgroup_size, ElementsAre(2, 1, 1));
  EXPECT_THAT(explored(*compiler, dispatch).outcomes, ElementsAre(ElementsAre(13, 77, 5, 1006)));
  EXPECT_GT(compiler->time_in_driver().count(), 0);
}

TEST_F(WithMesa, AStoreJustPastABufferIsAFault) {
  EXPECT_TRUE(explored(*compiler, storing_at(2)).fault.has_value());
}

// Only with soft faults does Mesa move this load out of its branch and into the preamble.
TEST_F(WithMesa, ALoadThatItSpeculatesMayBeStray) {
  Dispatch dispatch = storing_at(0);
  dispatch.spirv = glslc("comp", R"(
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) restrict readonly buffer B { uint b[]; };
    void main() { if (a[0] == 0) a[1] = b[100]; else a[1] = 7; })");
  dispatch.bindings.push_back({MemoryId{1}, 1});
  harness::Executable compiled = compiler->compile(dispatch, nullptr).value().code.value();
  EXPECT_THAT(interpreter::explore(compiled.launch, compiled.probes).outcomes,
              ElementsAre(ElementsAre(1, 7)));
  compiled.launch.soft_faults = false;
  EXPECT_TRUE(interpreter::explore(compiled.launch, compiled.probes).fault.has_value());
}

TEST_F(WithMesa, AShaderThatDoesNothingLeavesMemoryAlone) {
  Dispatch idle = storing_at(0);
  idle.spirv = glslc("comp", "void main() {}");
  EXPECT_THAT(explored(*compiler, idle).outcomes, ElementsAre(ElementsAre(1, 2)));
}

TEST_F(WithMesa, AModuleThatBreaksTheDriverCostsOneCompile) {
  Dispatch cut = storing_at(1);
  cut.spirv.resize(cut.spirv.size() - 3);
  EXPECT_THROW(compiler->compile(cut, nullptr), std::runtime_error);
  expect_working(*compiler);
}

TEST_F(WithMesa, TheUsersVulkanVariablesDoNotRedirectIt) {
  const testing::ScopedVariable driver("VK_DRIVER_FILES", "/nonexistent.json");
  const testing::ScopedVariable layer("VK_INSTANCE_LAYERS", "VK_LAYER_nonexistent");
  const testing::ScopedVariable device("MESA_VK_VERSION_OVERRIDE", "1.0");
  MesaCompiler same("");
  expect_working(same);
}

class MesaFolder : public WithMesa {
 protected:
  fs::path install(const std::string& library, const fs::path& under) const {
    create_directories(root / under);
    copy_file(fs::path(compiler->info().driver_path).replace_filename(library),
              root / under / library);
    return root / under / library;
  }

  testing::ScratchFolder folder;
  fs::path root = folder.path() / "my mesa";
};

TEST_F(MesaFolder, MayBeAnInstallPrefix) {
  const fs::path driver = install("libvulkan_asahi.so", "lib64");
  install("libasahi_noop_drm_shim.so", "lib64");
  MesaCompiler own(root);
  EXPECT_EQ(own.info().driver_path, driver);
  expect_working(own);
}

TEST_F(MesaFolder, MayNameItsDriverInAManifest) {
  const fs::path driver = install("libvulkan_asahi.so", "unusual");
  install("libasahi_noop_drm_shim.so", "unusual");
  folder.write("my mesa/share/vulkan/icd.d/asahi_icd.json",
               R"({"ICD": {"library_path": ")" + driver.string() + R"("}})");
  EXPECT_EQ(MesaCompiler(root).info().driver_path, driver);
}

TEST_F(MesaFolder, MayBeABuildTree) {
  const fs::path driver = install("libvulkan_asahi.so", "src/asahi/vulkan");
  EXPECT_THAT([&] { MesaCompiler{root}; },
              ThrowsMessage<harness::Unavailable>(HasSubstr("-Dtools=drm-shim")));
  install("libasahi_noop_drm_shim.so", "src/asahi/drm-shim");
  MesaCompiler own(root);
  EXPECT_EQ(own.info().driver_path, driver);
  expect_working(own);
}

TEST_F(MesaFolder, WithABrokenDriverIsNeverReplacedByAnother) {
  install("libasahi_noop_drm_shim.so", "lib");
  folder.write("my mesa/lib/libvulkan_asahi.so", "not a library");
  EXPECT_THAT([&] { MesaCompiler{root}; },
              ThrowsMessage<harness::Unavailable>(HasSubstr("cannot load " + root.string())));
}

}  // namespace
}  // namespace litmus::mesa

int main(int argc, char** argv) {
  litmus::process::serve_if_worker(argc, argv,
                                   {litmus::mesa::capture_role, litmus::mesa::nir_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
