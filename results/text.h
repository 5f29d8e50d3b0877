// Small pieces of wording that several reports share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "results/result.h"

namespace litmus::results {

// Users' text with control characters replaced, so that it cannot drive a terminal or break XML.
// Line ends stay.
std::string printable(std::string_view text);

// One word of a POSIX shell command.
std::string shell_word(std::string_view text);

// "1 test", "1,200 tests".
std::string counted(std::uint64_t count, std::string_view noun);
std::string with_separators(std::uint64_t count);

// "P1:r0=1 x=0".
std::string describe_state(std::span<const std::string> variables, const State& state);

// "the bundled compiler, on the reference interpreter".
std::string describe_target(const Environment& environment);

// What a pass on this target does and does not show.
std::string_view caveat(const Environment& environment);

// The shell command that explains a test on the same target.
std::string replay_line(const Environment& environment, const std::string& test,
                        std::span<const std::string> launch = {});

}  // namespace litmus::results
