#include "tests/fuzz/targets/target.h"

#include "generators/suite/random.h"
#include "generators/suite/suite.h"

namespace litmus::fuzz {

std::vector<Target> all_targets() {
  return {litmus_target(), khronos_target(),  opencl_target(),  shader_target(),   spirv_target(),
          ir_target(),     agx_target(),      launch_target(),  baseline_target(), report_target(),
          amber_target(),  comments_target(), options_target(), nir_target()};
}

std::vector<Test> seed_tests() {
  constexpr std::size_t one_in = 4;
  constexpr std::uint64_t random_tests = 20;
  std::vector<Test> tests;
  std::size_t position = 0;
  generators::for_each_name(generators::Suite::smoke, [&](std::string_view name) {
    if (position++ % one_in == 0) tests.push_back(generators::generate(name)->test);
  });
  for (std::uint64_t seed = 0; seed < random_tests; ++seed) {
    tests.push_back(generators::random_test(seed));
  }
  return tests;
}

}  // namespace litmus::fuzz
