#include <fmt/core.h>

#include <algorithm>

#include "harness/script/read/descriptors.h"
#include "harness/script/read/limits.h"
#include "litmus/limits.h"

namespace litmus::script {
namespace {

// A format's name spells it out: Rgba8Snorm, Rg16f, R32ui.
void read_format(ImageShape& shape, const Type& image) {
  using Kind = ScalarType::Kind;
  if (image.image.format == spv::ImageFormat::Unknown) {
    shape.components = 4;
    shape.component = image.scalar;
    return;
  }
  const std::string name = last_enumerant(
      spv::Op::OpTypeImage, {1, 2, 0, 0, 0, 0, 0, static_cast<std::uint32_t>(image.image.format)});
  const std::size_t digits = name.find_first_of("0123456789");
  const std::size_t rest = std::min(name.find_first_not_of("0123456789", digits), name.size());
  const std::uint32_t bits = parse_word(name.substr(digits, rest - digits)).value_or(0);
  const std::string suffix = name.substr(rest);
  if (bits % 8 != 0) {
    throw LimitExceeded(fmt::format("litmus does not model the packed image format {}", name));
  }
  shape.components = digits;
  shape.component = {suffix == "f"                        ? Kind::floating
                     : suffix == "i" || suffix == "Snorm" ? Kind::signed_integer
                                                          : Kind::unsigned_integer,
                     static_cast<std::uint8_t>(bits)};
  shape.is_normalised = suffix.empty() || suffix == "Snorm";
}

}  // namespace

Buffer blank_image(const Type& image, const std::array<std::uint64_t, 3>& invocations) {
  ImageShape shape;
  read_format(shape, image);
  const spv::Dim kind = image.image.dimensions;
  shape.dimensions = kind == spv::Dim::Dim3D                               ? 3
                     : kind == spv::Dim::Dim1D || kind == spv::Dim::Buffer ? 1
                                                                           : 2;

  // Not every shader indexes by its invocation, so a small launch still gets some room.
  const double least = shape.dimensions == 1 ? 1024 : shape.dimensions == 2 ? 64 : 16;
  constexpr double cube_faces = 6;
  std::array<double, 3> size{1, 1, 1};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto along = static_cast<double>(invocations[i]);
    if (i < shape.dimensions) size[i] = std::max(along, least);
    if (i == shape.dimensions && (image.image.is_arrayed || kind == spv::Dim::Cube)) {
      size[i] = kind == spv::Dim::Cube ? cube_faces : std::max(along, cube_faces);
    }
  }
  if (kind == spv::Dim::Cube) size[0] = size[1] = std::max(size[0], size[1]);
  const double bytes = size[0] * size[1] * size[2] *
                       static_cast<double>(shape.components * size_of(shape.component));
  if (bytes > input_limits::buffer_bytes) {
    throw LimitExceeded(
        fmt::format("an image that covers the launch takes more than {} MiB; lower --groups",
                    input_limits::buffer_bytes >> 20));
  }
  std::ranges::copy(size, shape.size.begin());
  return {.bytes = std::vector<std::uint8_t>(static_cast<std::size_t>(bytes)), .image = shape};
}

}  // namespace litmus::script
