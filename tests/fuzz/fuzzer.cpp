// One libFuzzer binary for all the targets. libFuzzer leaves options that begin with "--" to us.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/targets/target.h"

namespace {

using litmus::fuzz::Target;

// libFuzzer's entry points have no other way to share it.
Target chosen;

std::string_view option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return argument.substr(prefix.size());
  }
  return {};
}

void write_seeds(std::string_view folder) {
  std::size_t number = 0;
  for (const std::string& seed : chosen.seeds()) {
    std::ofstream file(fmt::format("{}/seed-{}", folder, number++), std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << seed;
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  const std::span<char*> arguments(*values, static_cast<std::size_t>(*count));
  const std::vector<Target> targets = litmus::fuzz::all_targets();
  const std::string_view name = option(arguments, "--target=");
  const auto found = std::ranges::find(targets, name, &Target::name);
  if (found == targets.end()) {
    if (!name.empty()) fmt::print(stderr, "no target is called {}; these are:\n", name);
    for (const Target& target : targets) fmt::print("{}\n", target.name);
    std::exit(name.empty() ? 0 : 2);
  }
  chosen = *found;
  if (const auto folder = option(arguments, "--seeds="); !folder.empty()) write_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
