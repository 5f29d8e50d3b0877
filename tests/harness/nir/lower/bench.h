// Runs a few lines of NIR in the model.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/nir/lower/lower_shader.h"
#include "litmus/operational/explore.h"

namespace litmus::nir {

using Words = std::vector<std::uint64_t>;
using Endings = std::set<Words>;

constexpr std::uint32_t mesa_26_1 = 26U << 22 | 1U << 12;
constexpr std::uint32_t mesa_25_0 = 25U << 22;

// Memory 0 is a buffer of 16 words. In the body, %0 to %9 hold their own numbers, and %10 to %13
// the addresses of the buffer's first four words. Its first block, b0, is open, and its last must
// have a number below 99.
struct Bench {
  Bench();

  Lowered lower(const std::string& body) const;
  operational::Outcomes run(const std::string& body, std::size_t watched_words = 0) const;
  // What the buffer's first words can end as. Nothing, after a fault.
  Endings endings(const std::string& body, std::size_t words) const;
  // What Unknown says, or nothing.
  std::string refusal(const std::string& body) const;

  generators::Dispatch dispatch;
  Machine machine{.version = mesa_26_1};
  Form form = Form::final;
  Busy busy = Busy::many;
  std::string header;
};

// `text` must hold `from`, whose first place is changed.
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace litmus::nir
