// What each stage has. Code asks this table, or switches on the stage with no default, so that a
// new stage fails to compile wherever it needs a decision.
#pragma once

#include <stdexcept>
#include <string_view>

#include "litmus/test.h"

namespace litmus {

struct StageProperties {
  std::string_view name;
  std::string_view glsl_extension;
  bool has_workgroups = false;  // and so workgroup memory, workgroup scope and control barriers
  bool has_quads = false;       // and so helper invocations. A test's subgroup is then one quad.
};

constexpr StageProperties properties_of(ShaderStage stage) {
  switch (stage) {
    case ShaderStage::compute:
      return {.name = "compute", .glsl_extension = "comp", .has_workgroups = true};
    case ShaderStage::fragment:
      return {.name = "fragment", .glsl_extension = "frag", .has_quads = true};
    case ShaderStage::vertex: return {.name = "vertex", .glsl_extension = "vert"};
  }
  throw std::logic_error("not a shader stage");
}

}  // namespace litmus
