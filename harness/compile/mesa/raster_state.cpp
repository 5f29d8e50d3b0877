#include "harness/compile/mesa/raster_state.h"

#include <fmt/core.h>

#include <algorithm>

namespace litmus::mesa {
namespace {

// The bit of a record's header that announces each part. The parts follow in this order.
enum class Part : std::uint8_t {
  control = 0,
  control_2 = 1,
  front_face = 2,
  front_face_2 = 3,
  front_stencil = 4,
  back_face = 5,
  back_face_2 = 6,
  back_stencil = 7,
  depth_bias_and_scissor = 8,
  region_clip = 10,
  viewports = 11,
  w_clamp = 16,
  output_select = 17,
  varying_counts_32 = 18,
  varying_counts_16 = 19,
  cull = 21,
  cull_2 = 22,
  fragment_shader = 23,
  occlusion_query = 24,
  occlusion_query_2 = 25,
  output_unknown = 26,
  output_size = 27,
  varying_2 = 28,
};

constexpr std::uint64_t part_bits = field(0, 9) | field(10, 2) | field(16, 4) | field(21, 8);
constexpr std::uint64_t viewport_count_bits = field(12, 4);
constexpr unsigned rasterizer_discard_bit = 17;

// Returns whether writes to the tag buffer, which holds the fragments to be shaded, are off.
bool read_control(Cursor& record) {
  if (bits(record.peek(4), 18) != 0) record.refuse_word("a stencil test in word");
  const std::uint64_t known = field(9) | field(14, 6) | field(21) | field(25, 2) | field(29, 3);
  return bits(record.take_known(known), 21) != 0;
}

void read_face(Cursor& record, std::uint64_t known) {
  constexpr std::uint64_t always = 7;
  if (bits(record.peek(4), 24, 3) != always) record.refuse_word("a depth test in word");
  record.take_known(known | field(21, 6));
}

// Returns whether the rasteriser discards everything.
bool read_cull(Cursor& record) {
  if (bits(record.peek(4), 0, 2) != 0) record.refuse_word("culling in word");
  return bits(record.take_known(field(7, 2) | field(10, 2) | field(15, 3)),
              rasterizer_discard_bit) != 0;
}

RasterState::FragmentShader read_fragment_shader(Cursor& record) {
  RasterState::FragmentShader shader;
  shader.binding_count = bits(record.take_known(field(0, 23)), 16, 7);
  shader.pipeline = record.take_known(field(0, 2) | field(6, 26));
  shader.bindings = record.take_known(field(2, 30));
  record.take_known(field(0, 4));
  return shader;
}

void read_part(Part part, std::size_t viewports, Cursor& record, RasterState& state) {
  auto& [control, control_2, cull, cull_2] = state.drops_every_fragment;
  switch (part) {
    case Part::control: control = read_control(record); return;
    case Part::control_2: control_2 = read_control(record); return;
    case Part::front_face:
    case Part::back_face: return read_face(record, field(0, 16));
    case Part::front_face_2:
    case Part::back_face_2: return read_face(record, field(28, 4));
    case Part::cull: cull = read_cull(record); return;
    case Part::cull_2:
      cull_2 =
          bits(record.take_known(field(5) | field(9) | field(12) | field(rasterizer_discard_bit)),
               rasterizer_discard_bit) != 0;
      return;
    case Part::fragment_shader: state.fragment_shader = read_fragment_shader(record); return;
    case Part::region_clip: return record.skip(8 * viewports);
    case Part::viewports: return record.skip(4 + 24 * viewports);
    case Part::varying_2: return record.skip(8);
    default: return record.skip(4);
  }
}

}  // namespace

void RasterState::update(Cursor record, std::size_t size) {
  const Cursor start = record;
  const std::uint32_t header = record.take_known(part_bits | viewport_count_bits);
  for (std::uint8_t bit = 0; bit < 32; ++bit) {
    if (bits(header & part_bits, bit) != 0)
      read_part(Part{bit}, bits(header, 12, 4) + 1, record, *this);
  }
  if (record.offset() != size) {
    start.refuse_word(
        fmt::format("the stream gives {} bytes, not {}, for header", size, record.offset()));
  }
}

bool RasterState::shades_fragments() const {
  return fragment_shader && std::ranges::count(drops_every_fragment, true) == 0;
}

}  // namespace litmus::mesa
