#include "harness/select/budget_order.h"

#include <algorithm>
#include <map>
#include <random>

#include "generators/suite/shaders.h"

namespace litmus::harness {
namespace {

using Indices = std::vector<std::size_t>;

// The first of each list, then the second of each, and so on.
Indices in_turns(std::vector<Indices> lists) {
  Indices merged;
  for (std::size_t turn = 0; !lists.empty(); ++turn) {
    std::erase_if(lists, [&](const Indices& list) { return list.size() <= turn; });
    for (const Indices& list : lists) merged.push_back(list[turn]);
  }
  return merged;
}

std::string family_of_generated(const Case& given) {
  if (!given.read_script) return std::string(given.load().axes.front().value);
  return "uniform " + std::string(generators::generate_shader(given.handle)->axes.front().value);
}

}  // namespace

std::vector<std::size_t> budget_order(std::span<const Case> cases, std::uint64_t seed) {
  std::vector<Indices> families;
  std::map<std::string, Indices> by_shape;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    const std::string& handle = cases[at].handle;
    if (cases[at].is_file) {
      families.push_back({at});
    } else {
      by_shape[handle.substr(0, handle.find('.'))].push_back(at);
    }
  }
  std::mt19937_64 random(seed);
  std::map<std::string, std::vector<Indices>> by_family;
  for (auto& [shape, tests] : by_shape) {
    std::ranges::shuffle(tests, random);
    by_family[family_of_generated(cases[tests.front()])].push_back(std::move(tests));
  }
  for (auto& [family, shapes] : by_family) {
    std::ranges::shuffle(shapes, random);
    families.push_back(in_turns(std::move(shapes)));
  }
  return in_turns(std::move(families));
}

}  // namespace litmus::harness
