#include "harness/compile/mesa/render_stream.h"

#include <bit>

#include "harness/compile/mesa/cursor.h"
#include "harness/compile/mesa/raster_state.h"
#include "harness/compile/mesa/usc_words.h"

namespace litmus::mesa {
namespace {

enum class RenderBlock : std::uint8_t {
  raster_state = 0,
  barrier = 1,
  vertex_state = 2,
  draw = 3,
  link = 4,
  terminate = 6,
};

// Each of these bits announces one word. Those for tessellation are left out.
void skip_vertex_state(Cursor& stream) {
  constexpr std::uint64_t present = field(0, 4) | field(5);
  const std::size_t words = std::popcount(stream.take_known(block_type | present) & present);
  stream.skip(4 * (words | 1));  // the block is padded to 8 bytes
}

std::uint32_t read_triangles(Cursor& stream) {
  constexpr std::uint64_t triangle_list = 6;
  constexpr std::uint64_t count_instances_and_start = field(22, 3);
  if ((stream.peek(4) & ~block_type) != (triangle_list << 8 | count_instances_and_start)) {
    stream.refuse_word("a draw that is not a direct list of triangles in word");
  }
  stream.skip(4);
  const std::uint32_t vertices = stream.take(4);
  if (stream.peek(4) != 1) stream.refuse_word("a number of instances other than 1 in word");
  stream.skip(4);
  stream.take_known(0);  // the first vertex
  return vertices / 3;
}

std::vector<Varying> read_varyings(Cursor bindings, unsigned count) {
  constexpr std::uint64_t varying_source = 0;
  constexpr std::uint64_t depth_source = 1;
  std::vector<Varying> varyings(bits(bindings.take_known(field(0, 16)), 8, 8));
  for (unsigned i = 0; i < count; ++i) {
    const std::uint64_t word = bindings.peek(4);
    const std::uint64_t source = bits(word, 5, 3);
    const bool is_w = source == varying_source && bits(word, 8, 8) == 0;
    const bool is_scalar = bits(word, 0, 2) == 0;
    if (!is_scalar || (!is_w && source != depth_source) || bits(word, 16, 8) >= varyings.size()) {
      bindings.refuse_word("a varying other than the position in word");
    }
    varyings[bits(bindings.take_known(field(0, 24)), 16, 8)] =
        is_w ? Varying::inverse_w : Varying::depth;
  }
  return varyings;
}

Draw read_draw(GpuMemory& memory, agx::Address code_base, const RasterState& state,
               Cursor& stream) {
  Draw draw{.triangles = read_triangles(stream)};
  if (!state.shades_fragments()) return draw;
  const auto [pipeline, bindings, binding_count] = *state.fragment_shader;
  draw.fragments = read_usc_words(memory, code_base, pipeline);
  draw.fragments->threadgroup_memory_bytes = 0;  // it is the tile's, which no `local_load` may use
  if (binding_count != 0) {
    draw.varyings = read_varyings({memory, code_base + bindings, "the varyings"}, binding_count);
  }
  return draw;
}

}  // namespace

std::vector<Draw> read_draws(GpuMemory& memory, const RenderCommand& command) {
  constexpr std::uint64_t cache_flags =
      field(3, 4) | field(8) | field(11) | field(20) | field(24) | field(26);
  std::vector<Draw> draws;
  RasterState state;
  Cursor stream(memory, command.stream, "the render stream");
  for (int i = 0; i < most_blocks; ++i) {
    const std::uint64_t head = stream.peek(4);
    switch (static_cast<RenderBlock>(bits(head, 29, 3))) {
      case RenderBlock::raster_state:
        state.update({memory, stream.take_address(field(8, 8)), "the PPP state"},
                     4 * bits(head, 8, 8));
        break;
      case RenderBlock::barrier: stream.take_known(block_type | cache_flags); break;
      case RenderBlock::vertex_state: skip_vertex_state(stream); break;
      case RenderBlock::draw:
        draws.push_back(read_draw(memory, command.code_base, state, stream));
        break;
      case RenderBlock::link: stream.follow_link(); break;
      case RenderBlock::terminate: stream.take_known(block_type); return draws;
      default: stream.refuse_word("unknown word");
    }
  }
  refuse("the render stream does not end");
}

}  // namespace litmus::mesa
