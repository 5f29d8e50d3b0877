// Which tests a suite holds. Each test has a rank that depends on its own name and share alone.
// The gate holds those ranked below 1 and, for each pair of axis values, the lowest-ranked test
// that has both. So a new axis value brings new tests and leaves the sample of the old ones as it
// was.
#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>

#include "generators/suite/dice.h"
#include "generators/suite/family.h"
#include "generators/suite/names.h"

namespace litmus::generators::suite {
namespace {

constexpr double gate_rank_limit = 1;
constexpr double full_rank_limit = 19;

// FNV-1a. A default value has no segment and adds nothing, as it adds nothing to the name.
std::uint64_t hash_of(std::string_view segment) {
  if (segment.empty()) return 0;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char each : segment) hash = (hash ^ static_cast<std::uint8_t>(each)) * 0x100000001b3;
  return hash;
}

double to_unit_interval(std::uint64_t hash) {
  return static_cast<double>(scramble(hash) >> 11) * 0x1p-53;
}

struct Ranked {
  double rank = std::numeric_limits<double>::infinity();
  Choice choice;

  bool exists() const { return std::isfinite(rank); }
  void keep_lower(const Ranked& other) {
    if (other.rank < rank) *this = other;
  }
};

// Visits the valid choices of some axes, except twins, which enter a suite only with their tests.
class Enumeration {
 public:
  Enumeration(const Family& family, const std::vector<Axis>& axes, double rank_limit,
              std::function<void(const Choice&)> take)
      : family_(family), axes_(axes), rank_limit_(rank_limit), take_(std::move(take)) {
    for (const Axis& axis : axes) {
      first_value_.push_back(hashes_.size());
      for (const AxisValue& value : axis.values) hashes_.push_back(hash_of(value.segment));
    }
    lowest_with_pair_.resize(hashes_.size() * hashes_.size());
    path_.resize(axes.size());
    descend({.stage = family.stage, .memory_model = family.memory_model}, 0, 0);
  }

  const std::vector<Ranked>& lowest_with_each_pair() const { return lowest_with_pair_; }

 private:
  // Returns the lowest-ranked test that begins with `choice`.
  Ranked descend(Choice choice, std::size_t depth, std::uint64_t hash) {
    const Axis& axis = axes_[depth];
    Ranked lowest;
    for (std::size_t position = 0; position < axis.values.size(); ++position) {
      axis.set(choice, axis.values[position].code);
      if (axis.fits != nullptr && !axis.fits(choice)) continue;
      const std::size_t value = path_[depth] = first_value_[depth] + position;
      const std::uint64_t sum = hash + hashes_[value];
      const Ranked below =
          depth + 1 == axes_.size() ? rank(choice, sum) : descend(choice, depth + 1, sum);
      for (std::size_t above = 0; above < depth; ++above) {
        lowest_with_pair_[path_[above] * hashes_.size() + value].keep_lower(below);
      }
      lowest.keep_lower(below);
    }
    return lowest;
  }

  Ranked rank(const Choice& choice, std::uint64_t hash) {
    if (is_twin(family_, choice)) return {};
    const double rank = to_unit_interval(hash) / family_.gate_share(choice);
    if (rank < rank_limit_) take_(choice);
    return {rank, choice};
  }

  const Family& family_;
  const std::vector<Axis>& axes_;
  double rank_limit_;
  std::function<void(const Choice&)> take_;
  // The values of all axes are numbered in one sequence.
  std::vector<std::size_t> first_value_;
  std::vector<std::uint64_t> hashes_;
  std::vector<std::size_t> path_;
  std::vector<Ranked> lowest_with_pair_;
};

void add_matches(const Family& family, std::string_view patterns, std::set<Choice>& matches) {
  for (const std::vector<Axis>& axes : parse_patterns(family, patterns)) {
    bool matches_any = false;
    const Enumeration all(family, axes, std::numeric_limits<double>::infinity(),
                          [&](const Choice& choice) {
                            matches.insert(choice);
                            matches_any = true;
                          });
    if (!matches_any)
      throw std::logic_error(std::string(family.name) + " has a pattern that its rules reject");
  }
}

}  // namespace

// The sample is streamed. Only the few tests that are named by a pattern, a pair or a twin are
// kept.
void list_family(const Family& family, Suite suite,
                 const std::function<void(std::string_view)>& visit) {
  std::set<Choice> twins;
  const auto list = [&](const Choice& choice) {
    visit(spell(family, choice));
    if (const std::optional<Choice> twin = twin_of(family, choice)) twins.insert(*twin);
  };

  std::set<Choice> required;
  add_matches(family, family.smoke, required);
  if (suite != Suite::smoke) {
    add_matches(family, family.gate, required);
    const double limit = suite == Suite::gate ? gate_rank_limit : full_rank_limit;
    const Enumeration sample(family, family.axes, limit, [&](const Choice& choice) {
      required.erase(choice);
      list(choice);
    });
    for (const Ranked& lowest : sample.lowest_with_each_pair()) {
      if (lowest.exists() && lowest.rank >= limit) required.insert(lowest.choice);
    }
  }
  std::ranges::for_each(required, list);
  for (const Choice& twin : twins) visit(spell(family, twin));
}

}  // namespace litmus::generators::suite
