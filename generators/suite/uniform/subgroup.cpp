// Neighbouring lanes swap values across subgroup barriers that only some subgroups reach. The other
// subgroups load what they would have been given, so the results do not depend on the size of a
// subgroup. No branch before a subgroup barrier divides a subgroup, so nothing has to reconverge.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/families.h"
#include "generators/suite/uniform/kernel.h"
#include "generators/suite/uniform/macros.h"

namespace litmus::generators::suite {
namespace {

struct Reach {
  std::string_view name;
  std::string_view head;  // of the statement that holds the barriers
};

constexpr std::array<Reach, 6> reaches{{
    {"all", ""},
    {"first", "if (gl_SubgroupID == 0) "},
    {"last", "if (gl_SubgroupID == gl_NumSubgroups - 1) "},
    {"odd", "if ((gl_SubgroupID & 1) == 1) "},
    {"alternate", "if ((gl_SubgroupID & 1) == round) "},
    {"turns", "for (uint turn = 0; turn <= (gl_SubgroupID & 1); ++turn) "},
}};

GeneratedShader write_subgroup(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  const StorageClasses ordered{class_of(choice.payload)};
  Kernel kernel{
      .launch = {.rounds = 2,
                 .areas = {{"cells", choice.payload, size}},
                 .inputs = input_numbers(size)},
      .round = fmt::format("uint partner = min(i ^ 1, N - 1);\n"
                           "uint given = inputs[partner] + round;\n"
                           "{}{{\n  cells_put(i, inputs[i] + round);\n  BARRIER();\n"
                           "  given = cells_get(partner);\n  BARRIER();\n}}\nv = 3 * v + given;",
                           reaches.at(choice.shape).head),
      .finish = fmt::format("cells_put(i, v);\n{}\nresults[i] = cells_get(N - 1 - i);",
                            barrier_statements(choice, Scope::workgroup, ordered)),
      .gathers = Scope::subgroup,
      .ordered = ordered,
      .uses_subgroups = true};
  const Numbers& inputs = kernel.launch.inputs;
  for (std::uint32_t i = size; i-- > 0;) {
    const std::uint32_t partners = inputs[std::min(i ^ 1, size - 1)];
    kernel.launch.expected.push_back(9 * inputs[i] + 4 * partners + 1);
  }
  GeneratedShader shader = as_glsl(choice, kernel);
  shader.outline.front().scope = Scope::subgroup;
  return shader;
}

}  // namespace

// In `alternate` every subgroup passes as many barriers, though never the same ones. lavapipe fails
// where the numbers differ, so those tests are left to the gate.
Family subgroup_family() {
  using enum Qualifier;
  return {
      .name = "subgroup",
      .axes = {shape_axis_of(reaches, "uniform_subgroup_"),
               size_axis("16 32 33 64 65 96 128 256 32x2 64x2"), any_dialect(), barrier_spellings(),
               any_bound_payload(), fitting_qualifiers({coherent, workgroup_coherent, non_private}),
               any_loop(), any_site()},
      .write = write_subgroup,
      .gate_share = [](const Choice& choice) { return 0.05 / invocations(choice); },
      .smoke = R"(
            uniform_subgroup_all .size_64 .model_glsl450 .sync_barrier .payload_workgroup
            uniform_subgroup_alternate .size_64 .sync_barrier
            uniform_subgroup_alternate .size_128 .model_glsl450 .sync_fence_barrier
                .payload_workgroup .loop_unrolled|loaded
          )"};
}

}  // namespace litmus::generators::suite
