// The launch options, parsed.
#pragma once

#include <map>

#include "harness/script/read/number.h"
#include "harness/script/read/read_script.h"

namespace litmus::script {

struct Launch {
  struct Values {
    std::string option;  // as it was typed, for messages
    std::vector<Number> numbers;

    // Decimals are values of the type, and hexadecimals are its bits. Throws ParseError.
    std::uint64_t bits(std::size_t index, ScalarType type) const;
    [[noreturn]] void fail(std::string_view message) const;
  };
  using SetAndBinding = std::pair<std::uint32_t, std::uint32_t>;

  std::optional<std::array<std::uint32_t, 3>> groups;
  std::optional<std::uint32_t> subgroup_size;
  std::map<SetAndBinding, Values> buffers;
  std::map<std::uint32_t, Values> specs;  // each has one number
  std::optional<Values> push;
};

// Throws ParseError, which names the option.
Launch parse_launch(const LaunchOptions& options);

bool is_subgroup_size(std::uint32_t size);
// Whether their product fits in a word.
bool can_count(const std::array<std::uint32_t, 3>& groups);

}  // namespace litmus::script
