// What an Amber script does, as data: shaders that run over some memory, and what must then hold.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "generators/shader/dispatch.h"

namespace litmus::amber {

// what() names the cause.
struct Inexpressible : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// EXPECT cannot say "one of these", so a shader compares each instance's outcome with a table.
struct OutcomeCheck {
  std::uint32_t instances = 1;
  std::vector<std::string> names;
  std::vector<generators::Column> columns;
  std::vector<State> allowed;  // sorted
  std::string filter;          // GLSL over `outcome`; an instance that fails it may have raced
  std::vector<generators::Column> marks;  // each holds `mark_token` if the instance ran whole
  std::optional<generators::Column> gave_up;
};
inline constexpr std::uint32_t mark_token = 0x8000'0001;

// Of the elements from `offset`, which counts bytes.
struct Expectation {
  generators::MemoryId memory{};
  std::uint64_t offset = 0;
  const char* comparison = "EQ";
  std::vector<std::uint8_t> bytes;
};

struct Step {
  generators::Dispatch dispatch;  // its memories are the experiment's, and are left out
  std::string remark;             // stands above the shader
  std::vector<Expectation> expectations;
  std::optional<OutcomeCheck> check;
};

struct Store {
  std::string name;                                  // fit for GLSL too
  generators::Memory memory;                         // with no words if nothing uses it
  bool has_texels = false;                           // or else its elements are words
  bool is_reset = false;                             // before each repetition
  std::vector<std::vector<std::uint32_t>> variants;  // if any, the repetitions take these in turn

  std::uint32_t element_bytes() const { return has_texels ? memory.format.bytes() : 4; }
  // Whether the script's own shaders can read and write its words.
  bool is_plain() const {
    using enum generators::TexelFormat::Kind;
    return !memory.is_image() ||
           (memory.dimensions == 2 && memory.format.bits == 32 && memory.format.components == 1 &&
            (memory.format.kind == uint || memory.format.kind == sfloat));
  }
};

struct Experiment {
  std::vector<Store> stores;  // by MemoryId
  std::vector<Step> steps;
  std::uint32_t repeats = 1;
};

}  // namespace litmus::amber
