#include "harness/amber/endings.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "harness/script/answer/numbers.h"

namespace litmus::amber {
namespace {

using generators::MemoryId;
using operational::Contents;
using operational::Scalar;
using script::ScalarType;

constexpr std::size_t elements_on_a_line = 8;

// The same rule as a run's: a float agrees with the model's if it is equal as a number.
bool has_other_spellings(const Scalar& value, std::uint8_t bytes) {
  const long double number = script::number_in(
      value.bits, {ScalarType::Kind::floating, static_cast<std::uint8_t>(8 * bytes)});
  return number == 0 || std::isnan(number);
}

// As unsigned words, which keep the order of floats of one sign.
std::optional<std::pair<std::uint32_t, std::uint32_t>> bounds_of(std::span<const Scalar> values,
                                                                 bool is_float) {
  std::set<std::uint32_t> ends;
  for (const Scalar& value : values) {
    const auto bits = static_cast<std::uint32_t>(value.bits);
    if (!is_float && !value.is_exact()) return std::nullopt;
    if (is_float && has_other_spellings(value, 4)) return std::nullopt;
    ends.insert(bits);
    if (value.is_exact()) continue;
    const auto number = std::bit_cast<float>(bits);
    ends.insert(std::bit_cast<std::uint32_t>(std::nextafter(number - value.error, -HUGE_VALF)));
    ends.insert(std::bit_cast<std::uint32_t>(std::nextafter(number + value.error, HUGE_VALF)));
  }
  if (is_float && (*ends.begin() ^ *ends.rbegin()) >> 31 != 0) return std::nullopt;
  return std::pair(*ends.begin(), *ends.rbegin());
}

std::vector<std::uint8_t> bytes_of_word(std::uint32_t word) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(word);
  return {bytes.begin(), bytes.end()};
}

class EndingChecks {
 public:
  EndingChecks(Experiment& experiment, std::uint32_t run, const script::Answer& answer,
               const script::Allowed& allowed)
      : stores_(experiment.stores),
        step_(experiment.steps.at(run)),
        run_(run),
        answer_(answer),
        allowed_(allowed) {}

  Coverage add() && {
    add_joint_check();
    std::set<MemoryId> bound;
    for (const generators::Binding& binding : step_.dispatch.bindings) bound.insert(binding.memory);
    for (const MemoryId memory : bound) add_expectations(memory);
    return coverage_;
  }

 private:
  const Contents& contents_of(MemoryId memory) const {
    return answer_.outcomes.endings.at(run_).at(index(memory));
  }

  bool is_float(const operational::Watch& scalar) const {
    const std::optional<ScalarType> type = allowed_.type_of(scalar);
    return type && type->kind == ScalarType::Kind::floating;
  }

  bool fits_in_a_table(const operational::Watch& scalar) const {
    const auto memory = static_cast<MemoryId>(scalar.object);
    const auto [offset, bytes] = scalar.extent;
    return scalar.after == run_ && offset % 4 == 0 && bytes >= 4 &&
           stores_[index(memory)].is_plain() &&
           std::ranges::all_of(contents_of(memory).values(scalar.extent), [&](const Scalar& value) {
             return value.is_exact() && !(is_float(scalar) && has_other_spellings(value, bytes));
           });
  }

  void add_joint_check() {
    if (!allowed_.is_joint()) return;
    OutcomeCheck check;
    std::vector<std::pair<std::size_t, unsigned>> parts;  // a varying scalar, and a shift
    for (std::size_t i = 0; i < allowed_.varying().size(); ++i) {
      const operational::Watch& scalar = allowed_.varying()[i];
      if (!fits_in_a_table(scalar)) continue;
      const auto memory = static_cast<MemoryId>(scalar.object);
      tabled_.emplace(memory, scalar.extent.offset);
      for (unsigned word = 0; word < scalar.extent.bytes / 4U; ++word) {
        parts.emplace_back(i, 32 * word);
        check.names.push_back(allowed_.name_of(scalar) + (word == 0 ? "" : ", high word"));
        check.columns.push_back(
            {{memory, static_cast<std::uint32_t>(scalar.extent.offset / 4 + word)}});
      }
    }
    if (parts.empty()) return;
    std::set<State> rows;
    for (const operational::State& state : allowed_.states()) {
      State row;
      for (const auto& [scalar, shift] : parts)
        row.push_back(static_cast<Value>(state[scalar].bits >> shift));
      rows.insert(std::move(row));
    }
    check.allowed.assign(rows.begin(), rows.end());
    step_.check = std::move(check);
    coverage_.checks_a_write = true;
  }

  // Returns whether it has one value, which is left to the caller.
  bool bound_scalar(MemoryId memory, Contents::Extent extent) {
    const std::vector<Scalar> values = contents_of(memory).values(extent);
    const bool floats = is_float({run_, static_cast<operational::ObjectId>(memory), extent});
    const bool is_number = stores_[index(memory)].has_texels;  // Amber compares it as one
    if (values.size() == 1 && values[0].is_exact() &&
        (!floats || is_number || !has_other_spellings(values[0], extent.bytes))) {
      return true;
    }
    if (tabled_.contains({memory, extent.offset}) ||
        std::ranges::any_of(values, script::is_undefined))
      return false;
    const bool is_word = !is_number && extent.bytes == 4 && extent.offset % 4 == 0;
    if (const auto bounds = is_word ? bounds_of(values, floats) : std::nullopt) {
      step_.expectations.push_back({memory, extent.offset, "GE", bytes_of_word(bounds->first)});
      step_.expectations.push_back({memory, extent.offset, "LE", bytes_of_word(bounds->second)});
      coverage_.checks_a_write = true;
    } else {
      ++coverage_.left_out;
    }
    return false;
  }

  // Of a buffer that anything writes, the words that nothing writes must be as they were.
  void add_expectations(MemoryId memory) {
    const Contents& contents = contents_of(memory);
    const std::vector<Contents::Extent> written = contents.written();
    if (written.empty()) return;
    Store& store = stores_[index(memory)];
    store.is_reset = true;
    std::vector<std::uint8_t> bytes(4 * store.memory.words.size());
    std::memcpy(bytes.data(), store.memory.words.data(), bytes.size());
    std::vector<bool> is_fixed(bytes.size(), true);
    for (const Contents::Extent extent : written) {
      std::fill_n(is_fixed.begin() + extent.offset, extent.bytes, bound_scalar(memory, extent));
      std::memcpy(&bytes[extent.offset], &contents.values(extent).front().bits, extent.bytes);
    }

    const std::size_t size = store.element_bytes();
    const std::size_t end =
        store.memory.is_image() ? store.memory.image.count() * size : bytes.size();
    const auto is_fixed_at = [&](std::size_t at) {
      return std::all_of(is_fixed.begin() + at, is_fixed.begin() + at + size, std::identity());
    };
    for (const Contents::Extent extent : written)
      coverage_.checks_a_write |= is_fixed_at(extent.offset - extent.offset % size);
    bool continues = false;
    for (std::size_t at = 0; at + size <= end; at += size) {
      const bool was_continuing = std::exchange(continues, is_fixed_at(at));
      if (!continues) continue;
      if (!was_continuing || step_.expectations.back().bytes.size() == elements_on_a_line * size)
        step_.expectations.push_back({memory, at});
      std::copy_n(&bytes[at], size, std::back_inserter(step_.expectations.back().bytes));
    }
  }

  std::vector<Store>& stores_;
  Step& step_;
  std::uint32_t run_;
  const script::Answer& answer_;
  const script::Allowed& allowed_;
  std::set<std::pair<MemoryId, std::uint64_t>> tabled_;
  Coverage coverage_;
};

}  // namespace

Coverage add_checks(Experiment& experiment, std::uint32_t run, const script::Answer& answer,
                    const script::Allowed& allowed) {
  return EndingChecks(experiment, run, answer, allowed).add();
}

}  // namespace litmus::amber
