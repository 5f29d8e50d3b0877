#include "harness/compile/rusticl/kernel_stages.h"

#include <gmock/gmock.h>

#include "harness/nir/lower/lower_shader.h"
#include "litmus/operational/explore.h"

namespace litmus::rusticl {
namespace {

using generators::MemoryId;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Stage = harness::AfterPass<std::string>;

// The first argument is unused, so the second lies at offset 0.
const std::string argument = "decl_var uniform INTERP_MODE_NONE none uint64_t #0 (1, 0, 0)\n";
const std::string callee = "decl_function body ()\n\nimpl body {\n    block b0:\n}\n\n";
const std::string first_heading = "=== Printing nir for 'test' after spirv_to_nir\n";

std::string shader_text(const std::string& stage, const std::string& declarations,
                        const std::string& body = "") {
  return "shader: MESA_SHADER_" + stage + "\n" + declarations +
         "decl_function main () (entrypoint)\n\nimpl main {\n    block b0:\n" + body +
         "    block b1:\n}\n\n";
}

TEST(KernelStages, RunFromSpirvToNirIntoTheDriver) {
  const std::vector<Stage> stages =
      stages_in("nir_opt_cse\n" + shader_text("KERNEL", "") +  // of libclc
                first_heading + shader_text("KERNEL", argument + callee) + "nir_opt_dce\n" +
                "nir_inline_functions\n" + shader_text("KERNEL", argument + callee) +
                "=== Printing nir for 'test' before specialization\n" +
                shader_text("KERNEL", argument) + "nir_opt_sink\n" + shader_text("COMPUTE", ""));
  ASSERT_THAT(stages, ElementsAre(Field(&Stage::pass, "spirv_to_nir"),
                                  Field(&Stage::pass, "nir_inline_functions"),
                                  Field(&Stage::pass, "nir_opt_sink")));
  EXPECT_THAT(stages[0].program, HasSubstr("impl body"));
  EXPECT_THAT(stages[1].program, Not(HasSubstr("impl body")));
  EXPECT_THAT(stages[1].program, HasSubstr("impl main"));
  EXPECT_THAT(stages[2].program, HasSubstr(argument));
}

TEST(KernelStages, AreNoneFromAReleaseBuild) {
  EXPECT_THAT(stages_in(first_heading + shader_text("KERNEL", argument) +
                        "=== Printing nir for 'test' before specialization\n" +
                        shader_text("KERNEL", argument)),
              IsEmpty());
}

// The body leaves the second argument in %9. Returns the second word of its buffer.
std::uint64_t after_storing_through(const std::string& body) {
  const generators::Dispatch dispatch{.memory_model = MemoryModel::opencl,
                                      .spirv = {0x07230203, 0x10000, 0, 1, 0},
                                      .memories = {{{0, 0}}, {{0, 0}}},
                                      .bindings = {{MemoryId{0}, 0}, {MemoryId{1}, 1}}};
  const std::string text = shader_text("KERNEL", argument, R"(
    32 %0 = load_const (0x00000000)
    32 %1 = load_const (0x00000007)
)" + body + R"(
    64 %10 = deref_cast (uint *)%9 (global uint)  (ptr_stride=0, align_mul=0, align_offset=0)
    64 %11 = deref_ptr_as_array &(*%10)[1] (global uint)
    @store_deref (%11, %1) (wrmask=x, access=none)
)");
  const nir::Lowered lowered =
      lower_shader(nir::read_shader(text), nir::Form::in_passes,
                   {.driver = &nir::rusticl, .version = 26U << 22}, dispatch);
  const operational::Outcomes found =
      explore(lowered.workload, {{{0, operational::ObjectId{1}, {4, 4}}}});
  EXPECT_EQ(found.states.size(), 1U);
  return found.states.empty() ? 0 : found.states.begin()->at(0).bits;
}

TEST(KernelStages, ReachAnArgumentInEachOfItsForms) {
  for (const char* form : {
           "64 %2 = deref_var &#0 (uniform uint64_t)\n64 %9 = @load_deref (%2) (access=none)",
           "64 %9 = @load_kernel_input (%0) (base=0, range=8)",
           "64 %9 = @load_ubo (%0, %0) (access=none)",
           ("64 %2 = @load_sysval_agx (desc_set=8, binding=8, flags=0)\n"
            "64 %9 = @load_global_constant (%2) (access=none)"),
           "64 %2 = @load_preamble (base=0)\n64 %9 = @load_global_constant (%2) (access=none)",
       }) {
    EXPECT_EQ(after_storing_through(form), 7U) << form;
  }
}

TEST(KernelStages, DoNotGuessAmongTwoOfTheDriversValues) {
  EXPECT_THROW(after_storing_through("64 %2 = @load_sysval_agx (desc_set=0, binding=0, flags=0)\n"
                                     "64 %3 = @load_sysval_agx (desc_set=8, binding=8, flags=0)\n"
                                     "64 %9 = @load_global_constant (%3) (access=none)"),
               nir::Unknown);
}

}  // namespace
}  // namespace litmus::rusticl
