// A 2D image of 32-bit integer texels with one level: where its texels lie, and its descriptors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "compiler/agx/launch.h"

namespace litmus::agx {

struct Image {
  Address base = 0;  // a multiple of 16, below 2^40
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t row_bytes = 0;  // a multiple of 16 in a linear image; 0 in a tiled one

  // Square tiles lie row by row. Within one, the bits of x and y are interleaved, x lowest.
  std::uint32_t tile_side() const;
  std::uint32_t size_bytes() const;
  Address texel_address(std::uint32_t x, std::uint32_t y) const;

  bool operator==(const Image&) const = default;
};

// Where the 32-bit words of a buffer lie, or the texels of an image, counted row by row.
struct Placement {
  Address base = 0;
  std::optional<Image> image;

  Address address_of(std::uint32_t word) const;
  std::size_t size_bytes(std::size_t words) const;

  // `bytes` are those from `base`, and size_bytes() long.
  void write(std::span<const std::uint32_t> words, std::span<std::uint8_t> bytes) const;
  void read(std::span<const std::uint8_t> bytes, std::span<std::uint32_t> words) const;
};

// image_load takes a texture descriptor, and image_write one for the pixel back end (PBE).
using Descriptor = std::array<std::uint8_t, 24>;

Descriptor texture_descriptor(const Image& image);
Descriptor pbe_descriptor(const Image& image);

// Nothing for any other kind of image: another format, layers, levels, samples or compression.
std::optional<Image> read_texture_descriptor(const Descriptor& descriptor);
std::optional<Image> read_pbe_descriptor(const Descriptor& descriptor);

}  // namespace litmus::agx
