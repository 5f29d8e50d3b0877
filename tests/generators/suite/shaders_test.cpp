#include "generators/suite/shaders.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace litmus::generators {
namespace {

using ::testing::HasSubstr;

std::set<std::string> shader_names(Suite suite) {
  std::set<std::string> names;
  for_each_shader_name(suite, [&](std::string_view name) {
    EXPECT_TRUE(names.emplace(name).second) << name << " is listed twice";
  });
  return names;
}

TEST(Shaders, EachSuiteHoldsTheOneBefore) {
  const std::set<std::string> gate = shader_names(Suite::gate);
  EXPECT_TRUE(std::ranges::includes(gate, shader_names(Suite::smoke)));
  EXPECT_TRUE(std::ranges::includes(shader_names(Suite::full), gate));
}

TEST(Shaders, HaveNamesOfTheirOwnAndNoScriptTwice) {
  std::map<std::string, std::string> seen;
  for (const std::string& name : shader_names(Suite::gate)) {
    EXPECT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."), name.npos) << name;
    EXPECT_FALSE(generate(name)) << name;
    const auto [first, is_new] = seen.emplace(generate_shader(name).value().amber, name);
    EXPECT_TRUE(is_new) << name << " is the same script as " << first->second;
  }
}

TEST(Shaders, PutNoBranchBetweenABarrierAndItsAccesses) {
  const GeneratedShader shader =
      generate_shader("uniform_mirror.size_8x4.model_glsl450.sync_fence_barrier.payload_buffer")
          .value();
  EXPECT_THAT(shader.glsl, HasSubstr("local_size_x = 8, local_size_y = 4, local_size_z = 1"));
  EXPECT_THAT(shader.glsl, HasSubstr("#define BARRIER() memoryBarrierBuffer(); barrier();\n"));
  EXPECT_THAT(shader.glsl,
              HasSubstr("cells_put(i, v);\n    BARRIER();\n    v = 3 * v + cells_get("));
  EXPECT_THAT(shader.amber, HasSubstr(shader.glsl));
  EXPECT_THAT(shader.axes, ::testing::IsSupersetOf(Coordinates{
                               {"family", "workgroup"}, {"size", "8x4"}, {"site", "straight"}}));
}

TEST(Shaders, RefuseAllButTheOneSpellingOfAValidChoice) {
  const std::string axes = ".model_glsl450.sync_barrier.payload_buffer";
  EXPECT_TRUE(is_shader_name("uniform_transpose.size_33" + axes));
  for (const std::string& wrong :
       {"uniform_transpose.size_31" + axes, "uniform_scan.size_2048" + axes,
        "uniform_scan.size_64" + axes + ".init_zero",
        "uniform_scan.size_64" + axes + ".site_straight",
        "uniform_scan.size_64" + axes + ".declared_nonprivate"}) {
    EXPECT_FALSE(is_shader_name(wrong)) << wrong;
    EXPECT_FALSE(generate_shader(wrong)) << wrong;
  }
}

TEST(Shaders, ARandomNameIsValidAndEveryShapeComesUp) {
  const auto shape_of = [](const std::string& name) { return name.substr(0, name.find('.')); };
  std::set<std::string> drawn;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const std::string name = random_shader_name(seed);
    EXPECT_TRUE(is_shader_name(name)) << name;
    drawn.insert(shape_of(name));
  }
  for (const std::string& name : shader_names(Suite::gate))
    EXPECT_TRUE(drawn.contains(shape_of(name))) << name;
}

}  // namespace
}  // namespace litmus::generators
