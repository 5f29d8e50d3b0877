// The memory and the dispatch round a uniform shader, and the Amber script that says them.
#pragma once

#include <span>

#include "generators/suite/choice.h"
#include "generators/suite/shaders.h"

namespace litmus::generators::suite {

using Numbers = std::vector<std::uint32_t>;

// Words that invocations share.
struct Area {
  std::string_view name;
  MemoryKind kind = MemoryKind::workgroup;
  std::uint32_t words = 1;
  bool is_per_group = true;  // each workgroup has its own stretch of the buffer or row of the image
  bool is_payload = true;  // it is declared as the choice says; a flag is only accessed atomically
};

// Binding 0 is `uint rounds, one, inputs[]`, binding 1 is the results, and the areas follow.
inline constexpr std::uint32_t first_area_binding = 2;

struct Launch {
  std::uint32_t groups = 1;
  std::uint32_t rounds = 0;
  std::vector<Area> areas;
  Numbers inputs;
  Numbers expected;
};

// All different, and none 0, so that a stale or misplaced word changes a result.
Numbers input_numbers(std::uint32_t count);

enum class Language : std::uint8_t { glsl, assembly };

GeneratedShader with_launch(const Choice& choice, Language language, const std::string& code,
                            const Launch& launch);

}  // namespace litmus::generators::suite
