// Keeps the fuzz targets working in a build without libFuzzer.
#include <gtest/gtest.h>

#include "generators/suite/dice.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

TEST(FuzzTargets, AcceptTheirSeeds) {
  for (const Target& target : all_targets()) {
    const std::vector<std::string> seeds = target.seeds();
    EXPECT_FALSE(seeds.empty()) << target.name;
    for (const std::string& seed : seeds) {
      EXPECT_EQ(target.run(seed), Input::accepted) << target.name << ":\n" << seed;
    }
  }
}

TEST(FuzzTargets, RefuseSomeDamagedSeedsAndSurviveAll) {
  constexpr int attempts = 200;
  generators::suite::Dice dice(1);
  for (const Target& target : all_targets()) {
    const std::vector<std::string> seeds = target.seeds();
    int refused = 0;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      std::string input = dice.pick(seeds);
      const char other = input[dice.below(input.size())];
      input[dice.below(input.size())] = other;
      if (dice.one_in(4)) input.resize(dice.below(input.size()));
      EXPECT_NO_THROW(refused += target.run(input) == Input::refused ? 1 : 0)
          << target.name << ":\n"
          << input;
    }
    EXPECT_GT(refused, 0) << target.name;
  }
}

}  // namespace
}  // namespace litmus::fuzz
