#include "harness/script/answer/endings.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/script/answer/numbers.h"
#include "results/text.h"

namespace litmus::script {
namespace {

using operational::Contents;
using operational::Scalar;

constexpr std::size_t shortest_fold = 3;
constexpr std::size_t shortest_series = 5;
constexpr std::size_t longest_row = 8;

struct Word {
  std::string name;
  ScalarType type;
  std::vector<Scalar> values;

  bool is_one_integer() const {
    return values.size() == 1 && values[0].is_exact() && type.kind != ScalarType::Kind::floating;
  }
  bool may_be_anything() const { return std::ranges::any_of(values, is_undefined); }
  long double number() const { return number_in(values[0].bits, type); }
  std::string text() const { return describe_values(values, type); }
};

// "tiles[].flag" for "tiles[2].flag", which is what the elements of one array share.
std::string without_indices(std::string name) {
  bool in_index = false;
  std::erase_if(name, [&](char c) {
    if (c == '[' || c == '(' || c == ']' || c == ')') in_index = c == '[' || c == '(';
    return in_index;
  });
  return name;
}

// The written words of one buffer. Each is named only when it is reached, since most never are.
class Listing {
 public:
  Listing(const Script& script, const Lowered& lowered, std::size_t buffer,
          const Contents& contents)
      : lowered_(lowered),
        buffer_(buffer),
        name_(script.buffers[buffer].name),
        contents_(contents),
        extents_(contents.written()) {}

  void add_to(std::vector<std::string>& lines, std::size_t most_lines) {
    for (std::size_t count = 0; next_ < extents_.size() && count < most_lines; ++count)
      lines.push_back(take_line());
    if (next_ == extents_.size()) return;
    lines.push_back(
        fmt::format("and {} of {}", results::counted(extents_.size() - next_, "more word"), name_));
  }

 private:
  // As the latest dispatch that declares a scalar there names it.
  Word word(std::size_t at) const {
    const auto [offset, bytes] = extents_[at];
    const auto bits = static_cast<std::uint8_t>(8 * bytes);
    for (std::size_t run = lowered_.names.size(); run-- > 0;) {
      const auto& windows = lowered_.workload.dispatches[run].windows;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        const auto& [object, start, size] = windows[i];
        if (index(object) != buffer_ || offset < start || offset - start >= size) continue;
        const std::uint64_t address = operational::address_of(i) + offset - start;
        const std::optional<ScalarType> type = lowered_.names[run]->type_at(address);
        if (!type || type->bits != bits) continue;
        return {lowered_.names[run]->variable_at(address), *type, contents_.values(extents_[at])};
      }
    }
    return {
        fmt::format("{}(byte {})", name_, offset), {.bits = bits}, contents_.values(extents_[at])};
  }

  std::uint64_t step_to(std::size_t at) const {
    return extents_[at].offset - extents_[at - 1].offset;
  }

  // How many evenly spaced words of one array, from `start` on, each go on from the one before.
  std::size_t length(std::size_t start, std::size_t most, const auto& goes_on) const {
    Word previous = word(start);
    const std::string array = without_indices(previous.name);
    std::size_t end = start + 1;
    for (; end < extents_.size() && end - start < most && step_to(end) == step_to(start + 1);
         ++end) {
      Word current = word(end);
      if (current.type != previous.type || without_indices(current.name) != array ||
          !goes_on(previous, current)) {
        break;
      }
      previous = std::move(current);
    }
    return end - start;
  }

  std::size_t equal_words(std::size_t start, std::size_t most) const {
    return length(start, most, [](const Word& a, const Word& b) {
      return a.values == b.values || (a.may_be_anything() && b.may_be_anything());
    });
  }

  std::size_t words_in_series(std::size_t start, std::size_t most) const {
    std::optional<long double> difference;
    return length(start, most, [&](const Word& a, const Word& b) {
      if (!a.is_one_integer() || !b.is_one_integer()) return false;
      if (!difference) difference = b.number() - a.number();
      return b.number() - a.number() == *difference;
    });
  }

  // Words with one exact value each, up to where a long fold begins.
  std::size_t words_in_row(std::size_t start) const {
    const auto is_plain = [](const Word& each) {
      return each.values.size() == 1 && each.values[0].is_exact();
    };
    const std::size_t plain = length(start, longest_row, [&](const Word& a, const Word& b) {
      return is_plain(a) && is_plain(b);
    });
    for (std::size_t i = 1; i < plain; ++i) {
      if (equal_words(start + i, longest_row) == longest_row ||
          words_in_series(start + i, longest_row) == longest_row) {
        return i;
      }
    }
    return plain;
  }

  std::string take(std::size_t count, const std::string& values) {
    const std::size_t first = std::exchange(next_, next_ + count);
    if (count == 1) return fmt::format("{} = {}", word(first).name, values);
    const bool has_gaps = step_to(first + 1) != extents_[first].bytes;
    return fmt::format("{}{} {} = {}", word(first).name,
                       has_gaps ? fmt::format(", {}, ...,", word(first + 1).name) : " to",
                       word(next_ - 1).name, values);
  }

  std::string take_line() {
    const auto text = [&](std::size_t i) { return word(next_ + i).text(); };
    const std::size_t row = words_in_row(next_);
    const std::size_t equal = equal_words(next_, extents_.size());
    if (equal >= std::max(shortest_fold, row)) return take(equal, text(0) + " each");
    const std::size_t series = words_in_series(next_, extents_.size());
    if (series >= std::max(shortest_series, row)) {
      return take(series,
                  fmt::format("{}, {}, {}, ..., {}", text(0), text(1), text(2), text(series - 1)));
    }
    std::vector<std::string> texts(row < shortest_fold ? 1 : row);
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = text(i);
    return take(texts.size(), fmt::to_string(fmt::join(texts, ", ")));
  }

  const Lowered& lowered_;
  std::size_t buffer_;
  const std::string& name_;
  const Contents& contents_;
  std::vector<Contents::Extent> extents_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<std::string> describe_endings(const Script& script, const Lowered& lowered,
                                          const std::vector<Contents>& endings,
                                          std::size_t most_lines) {
  std::vector<std::string> lines;
  for (std::size_t buffer = 0; buffer < script.buffers.size(); ++buffer)
    Listing(script, lowered, buffer, endings.at(buffer)).add_to(lines, most_lines);
  return lines;
}

}  // namespace litmus::script
