// The state between the vertex program and the fragment program (PPP state), as far as it decides
// what runs on a covered pixel. A render stream changes it a record at a time.
#pragma once

#include <array>
#include <optional>

#include "harness/compile/mesa/cursor.h"

namespace litmus::mesa {

struct RasterState {
  // Both addresses are from the base of the code.
  struct FragmentShader {
    std::uint32_t pipeline = 0;
    std::uint32_t bindings = 0;  // of coefficient registers to varyings
    unsigned binding_count = 0;
  };

  void update(Cursor record, std::size_t size);
  bool shades_fragments() const;

  std::optional<FragmentShader> fragment_shader;
  // Either of two control words can, and either of two words about culling.
  std::array<bool, 4> drops_every_fragment{};
};

}  // namespace litmus::mesa
