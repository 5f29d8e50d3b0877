#include "harness/script/run/allowed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/script/answer/claims.h"
#include "harness/script/answer/numbers.h"
#include "harness/script/run/agreement.h"
#include "results/text.h"

namespace litmus::script {
namespace {

using operational::Contents;
using operational::Scalar;
using operational::Watch;

constexpr std::size_t most_scalars_named = 8;
// Of the work that a search may do. Orders grow as factorials, so more would seldom be enough.
constexpr double share_for_states = 0.2;

ScalarType type_or_bits(const std::optional<ScalarType>& type, const Watch& scalar) {
  return type.value_or(ScalarType{.bits = static_cast<std::uint8_t>(8 * scalar.extent.bytes)});
}

std::vector<std::uint8_t> one_execution(const Contents& contents) {
  std::vector<std::uint8_t> bytes(contents.cells.size() * contents.granule);
  for (std::uint64_t offset = 0; offset < bytes.size(); offset += contents.granule) {
    const auto cell = static_cast<std::uint8_t>(contents.granule);
    const std::uint64_t bits = contents.values({offset, cell}).front().bits;
    std::memcpy(&bytes[offset], &bits, cell);
  }
  return bytes;
}

// A word that keeps its value through a run needs no second look.
bool is_touched(const operational::Dispatch& dispatch, std::size_t buffer) {
  return std::ranges::any_of(dispatch.windows,
                             [&](const auto& window) { return index(window.object) == buffer; });
}

}  // namespace

Allowed::Allowed(const Script& script, const Answer& answer) : script_(script), answer_(answer) {
  for (std::uint32_t run = 0; run < script.runs.size(); ++run) {
    std::vector<Ending>& endings = endings_.emplace_back();
    for (std::uint32_t buffer = 0; buffer < script.buffers.size(); ++buffer) {
      const Contents& contents = answer.outcomes.endings.at(run).at(buffer);
      endings.push_back({one_execution(contents), contents.written()});
      if (contents.others.empty() || !is_touched(answer.lowered.workload.dispatches[run], buffer))
        continue;
      for (const Contents::Extent extent : endings.back().written) {
        const std::vector<Scalar> values = contents.values(extent);
        if (values.size() < 2 || std::ranges::any_of(values, is_undefined)) continue;
        varying_.push_back({run, operational::ObjectId{buffer}, extent});
        varying_types_.push_back(declaration_of(varying_.back()).type);
      }
    }
  }
  find_states();
}

// The endings keep each cell's values apart, so even the halves of one wide scalar need a search.
void Allowed::find_states() {
  const auto is_wide = [&](const Watch& one) {
    return one.extent.bytes > contents_of(one).granule;
  };
  if (varying_.size() > 1 || std::ranges::any_of(varying_, is_wide)) {
    Result<std::set<operational::State>> found =
        states_of(script_, answer_.lowered, share_for_states);
    if (found) {
      states_ = *std::move(found);
    } else {
      doubt_ = found.error().what;
    }
    return;
  }
  states_.emplace();
  if (varying_.empty()) states_->emplace();
  for (const Watch& only : varying_) {
    for (const Scalar& value : contents_of(only).values(only.extent)) states_->insert({value});
  }
}

Result<std::set<operational::State>> Allowed::states_of(const Script& script,
                                                        const Lowered& lowered,
                                                        double share_of_work) const {
  Script unclaimed = script;
  unclaimed.claims.clear();
  const Claims filter(unclaimed, lowered.workload);
  operational::Question question = filter.question();
  question.progress = [&](double share) {
    if (share > share_of_work) throw LimitExceeded("they have too many combinations to list");
  };
  const auto filtered = std::ssize(question.watched);
  question.watched.insert(question.watched.end(), varying_.begin(), varying_.end());
  return explore_script(script, lowered, question).map([&](operational::Outcomes outcomes) {
    if (filtered == 0) return std::move(outcomes.states);
    std::set<operational::State> states;
    for (const auto& state : outcomes.states) states.emplace(state.begin() + filtered, state.end());
    return states;
  });
}

const Contents& Allowed::contents_of(const Watch& scalar) const {
  return answer_.outcomes.endings[scalar.after][index(scalar.object)];
}

// As the latest run up to then that declares a scalar there has it.
Allowed::Declaration Allowed::declaration_of(const Watch& scalar) const {
  const auto [offset, bytes] = scalar.extent;
  for (std::size_t run = scalar.after + 1; run-- > 0;) {
    const Names& names = *answer_.lowered.names[run];
    const auto& windows = answer_.lowered.workload.dispatches[run].windows;
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const auto& [object, start, size] = windows[i];
      if (object != scalar.object || offset < start || offset - start >= size) continue;
      const std::uint64_t address = operational::address_of(i) + offset - start;
      const std::optional<ScalarType> type = names.type_at(address);
      if (type && type->bits == 8 * bytes) return {names.variable_at(address), type};
    }
  }
  return {fmt::format("{}(byte {})", script_.buffers[index(scalar.object)].name, offset)};
}

std::string Allowed::name_of(const Watch& scalar) const {
  const std::string name = declaration_of(scalar).name;
  return script_.runs.size() == 1 ? name : fmt::format("{} after run {}", name, scalar.after + 1);
}

Watch Allowed::scalar_at(std::uint32_t run, std::size_t buffer, std::uint64_t offset) const {
  const std::vector<Contents::Extent>& written = endings_[run][buffer].written;
  const auto next = std::ranges::upper_bound(written, offset, {}, &Contents::Extent::offset);
  Watch scalar{run, static_cast<operational::ObjectId>(buffer)};
  if (next != written.begin() && offset < next[-1].offset + next[-1].bytes) {
    scalar.extent = next[-1];
  } else {
    const auto cell = static_cast<std::uint8_t>(contents_of(scalar).granule);
    scalar.extent = {offset / cell * cell, cell};
  }
  return scalar;
}

std::optional<std::string> Allowed::objection(const Watch& scalar, const Scalar& value) const {
  const std::vector<Scalar> allowed = contents_of(scalar).values(scalar.extent);
  if (std::ranges::binary_search(allowed, value)) return std::nullopt;
  const std::optional<ScalarType> type = declaration_of(scalar).type;
  const auto is_it = [&](const Scalar& one) {
    return agrees(value, one, scalar.extent.bytes, type);
  };
  if (std::ranges::any_of(allowed, is_it)) return std::nullopt;
  const ScalarType shown = type_or_bits(type, scalar);
  return fmt::format("{} = {}, where the model allows {}", name_of(scalar),
                     describe_value(value, shown), describe_values(allowed, shown));
}

std::optional<std::string> Allowed::objection(std::uint32_t run, const Snapshot& seen) const {
  std::optional<std::string> first;
  std::uint64_t more = 0;
  for (std::size_t buffer = 0; buffer < seen.buffers.size(); ++buffer) {
    const std::vector<std::uint8_t>& usual = endings_[run][buffer].bytes;
    const std::vector<std::uint8_t>& bytes = seen.buffers[buffer].bytes;
    for (std::uint64_t offset = 0; offset < bytes.size(); ++offset) {
      if (bytes[offset] == (offset < usual.size() ? usual[offset] : 0)) continue;
      const Watch scalar = scalar_at(run, buffer, offset);
      auto wrong = objection(scalar, {seen.read(static_cast<BufferId>(buffer), scalar.extent)});
      if (wrong && first) ++more;
      if (!first) first = std::move(wrong);
      offset = scalar.extent.offset + scalar.extent.bytes - 1;
    }
  }
  if (first && more != 0) *first += fmt::format(" (and {})", results::counted(more, "more value"));
  return first;
}

// A scalar that only one of the two forms writes must be looked at too.
std::optional<std::string> Allowed::objection(const operational::Outcomes& other) const {
  for (std::uint32_t run = 0; run < endings_.size(); ++run) {
    for (std::size_t buffer = 0; buffer < endings_[run].size(); ++buffer) {
      const Contents& theirs = other.endings.at(run).at(buffer);
      for (const auto& extents : {endings_[run][buffer].written, theirs.written()}) {
        for (const auto [start, bytes] : extents) {
          for (std::uint64_t offset = start; offset < start + bytes;) {
            const Watch scalar = scalar_at(run, buffer, offset);
            for (const Scalar& value : theirs.values(scalar.extent)) {
              if (auto wrong = objection(scalar, value)) return wrong;
            }
            offset = scalar.extent.offset + scalar.extent.bytes;
          }
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> Allowed::objection(const operational::State& together) const {
  if (!states_ || states_->contains(together)) return std::nullopt;
  const auto is_it = [&](const operational::State& state) {
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (!agrees(together[i], state[i], varying_[i].extent.bytes, varying_types_[i])) return false;
    }
    return true;
  };
  if (std::ranges::any_of(*states_, is_it)) return std::nullopt;
  std::vector<std::string> values;
  for (std::size_t i = 0; i < std::min(together.size(), most_scalars_named); ++i) {
    values.push_back(
        fmt::format("{} = {}", name_of(varying_[i]),
                    describe_value(together[i], type_or_bits(varying_types_[i], varying_[i]))));
  }
  return fmt::format("{}{}, which the model allows one by one but not together",
                     fmt::join(values, ", "), together.size() > values.size() ? " and so on" : "");
}

}  // namespace litmus::script
