// The two shaders that a script adds to the one under test. They do what litmus's host does between
// dispatches, and use nothing but plain accesses and atomicAdd, so that a driver whose ordering is
// broken still runs them rightly.
#pragma once

#include <span>

#include "harness/amber/experiment.h"

namespace litmus::amber {

// The buffers that these shaders keep their counts in, by offset in bytes.
namespace tally {  // one for the script
inline constexpr std::uint32_t forbidden = 0;
inline constexpr std::uint32_t judged = 4;
inline constexpr std::uint32_t words_before_outcome = 2;
}  // namespace tally
namespace progress {  // one for each experiment
inline constexpr std::uint32_t finished = 0;
inline constexpr std::uint32_t words = 2;
}  // namespace progress

struct OwnShader {
  struct Bound {
    enum class Kind : std::uint8_t { tally, progress, store, table };

    Kind kind = Kind::store;
    generators::MemoryId memory{};
    std::string name;  // of a table, and its words
    std::vector<std::uint32_t> words;
  };

  std::string glsl;
  std::vector<Bound> bindings;  // by number
  std::uint32_t workgroups = 1;
};

// Gives each store that `is_reset` its first contents again.
OwnShader reset_shader(std::span<const Store> stores);

OwnShader check_shader(std::span<const Store> stores, const OutcomeCheck& check);

}  // namespace litmus::amber
