#include "compiler/agx/image.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace litmus::agx {
namespace {

constexpr std::uint32_t texel_bytes = 4;
constexpr std::uint32_t largest_tile_side = 64;
constexpr unsigned address_shift = 4;

struct Field {
  unsigned first;
  unsigned count;

  std::uint64_t read(const Descriptor& descriptor) const {
    std::uint64_t window = 0;
    for (unsigned byte = (first + count + 7) / 8; byte-- > first / 8;) {
      window = window << 8 | descriptor[byte];
    }
    return window >> first % 8 & ((1ULL << count) - 1);
  }

  void write(Descriptor& descriptor, std::uint64_t value) const {
    for (unsigned i = 0; i < count; ++i) {
      descriptor[(first + i) / 8] |= (value >> i & 1) << (first + i) % 8;
    }
  }
};

// Both descriptors begin alike.
constexpr Field dimension_field{0, 4};
constexpr Field layout_field{4, 2};
constexpr Field channels_field{6, 7};
constexpr Field type_field{13, 3};
constexpr std::uint64_t two_dimensional = 2;
constexpr std::uint64_t linear_layout = 0;
constexpr std::uint64_t tiled_layout = 2;
constexpr std::uint64_t r32_channels = 0x21;
constexpr std::uint64_t unsigned_code = 2;
constexpr std::uint64_t signed_code = 3;

struct DescriptorFields {
  Field red_swizzle, width, height, address, level, compressed;
  Field stride;  // (row_bytes - stride_bias) >> stride_shift
  unsigned stride_bias, stride_shift;
  Field page_aligned_layers;  // of a tiled image; Mesa sets it in each that shaders may write
};

constexpr DescriptorFields texture_fields{{16, 3},  {28, 14},  {42, 14}, {66, 36}, {56, 4},
                                          {103, 1}, {110, 18}, 16,       4,        {126, 1}};
constexpr DescriptorFields pbe_fields{{16, 2}, {24, 14},  {38, 14}, {64, 36}, {100, 4},
                                      {59, 1}, {104, 21}, 4,        0,        {124, 1}};

Descriptor describe(const Image& image, const DescriptorFields& fields) {
  Descriptor descriptor{};
  dimension_field.write(descriptor, two_dimensional);
  layout_field.write(descriptor, image.row_bytes != 0 ? linear_layout : tiled_layout);
  channels_field.write(descriptor, r32_channels);
  type_field.write(descriptor, unsigned_code);
  fields.width.write(descriptor, image.width - 1);
  fields.height.write(descriptor, image.height - 1);
  fields.address.write(descriptor, image.base >> address_shift);
  if (image.row_bytes != 0) {
    fields.stride.write(descriptor, (image.row_bytes - fields.stride_bias) >> fields.stride_shift);
  } else {
    fields.page_aligned_layers.write(descriptor, 1);
  }
  return descriptor;
}

std::optional<Image> read(const Descriptor& descriptor, const DescriptorFields& fields) {
  const std::uint64_t layout = layout_field.read(descriptor);
  const std::uint64_t type = type_field.read(descriptor);
  if (dimension_field.read(descriptor) != two_dimensional ||
      channels_field.read(descriptor) != r32_channels ||
      (layout != linear_layout && layout != tiled_layout) ||
      (type != unsigned_code && type != signed_code) || fields.red_swizzle.read(descriptor) != 0 ||
      fields.level.read(descriptor) != 0 || fields.compressed.read(descriptor) != 0) {
    return std::nullopt;
  }
  Image image;
  image.base = fields.address.read(descriptor) << address_shift;
  image.width = fields.width.read(descriptor) + 1;
  image.height = fields.height.read(descriptor) + 1;
  if (layout == linear_layout) {
    image.row_bytes = (fields.stride.read(descriptor) << fields.stride_shift) + fields.stride_bias;
  }
  return image;
}

std::uint32_t round_up(std::uint32_t value, std::uint32_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

std::uint32_t Image::tile_side() const {
  return std::min(std::bit_ceil(std::min(width, height)), largest_tile_side);
}

std::uint32_t Image::size_bytes() const {
  if (row_bytes != 0) return row_bytes * height;
  return round_up(width, tile_side()) * round_up(height, tile_side()) * texel_bytes;
}

Address Image::texel_address(std::uint32_t x, std::uint32_t y) const {
  if (row_bytes != 0) return base + Address{y} * row_bytes + x * texel_bytes;
  const std::uint32_t side = tile_side();
  Address texel = Address{y / side * side} * round_up(width, side) + x / side * side * side;
  for (std::uint32_t bit = 1; bit < side; bit *= 2) texel += ((x & bit) + (y & bit) * 2) * bit;
  return base + texel * texel_bytes;
}

Address Placement::address_of(std::uint32_t word) const {
  if (image) return image->texel_address(word % image->width, word / image->width);
  return base + Address{word} * sizeof word;
}

std::size_t Placement::size_bytes(std::size_t words) const {
  return image ? image->size_bytes() : words * sizeof(std::uint32_t);
}

void Placement::write(std::span<const std::uint32_t> words, std::span<std::uint8_t> bytes) const {
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    std::memcpy(&bytes[address_of(i) - base], &words[i], sizeof words[i]);
  }
}

void Placement::read(std::span<const std::uint8_t> bytes, std::span<std::uint32_t> words) const {
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    std::memcpy(&words[i], &bytes[address_of(i) - base], sizeof words[i]);
  }
}

Descriptor texture_descriptor(const Image& image) {
  // A load gives 0, 0 and 1 after red.
  constexpr Field other_swizzles{19, 9};
  constexpr std::uint64_t one = 4, zero = 5;
  Descriptor descriptor = describe(image, texture_fields);
  other_swizzles.write(descriptor, zero | zero << 3 | one << 6);
  return descriptor;
}

Descriptor pbe_descriptor(const Image& image) {
  // The hardware ignores these two. Shaders read them to find a texel for an atomic.
  constexpr Field tile_width_log2{155, 4};
  constexpr Field tile_height_log2{159, 4};
  Descriptor descriptor = describe(image, pbe_fields);
  tile_width_log2.write(descriptor, std::countr_zero(image.tile_side()));
  tile_height_log2.write(descriptor, std::countr_zero(image.tile_side()));
  return descriptor;
}

std::optional<Image> read_texture_descriptor(const Descriptor& descriptor) {
  return read(descriptor, texture_fields);
}

std::optional<Image> read_pbe_descriptor(const Descriptor& descriptor) {
  return read(descriptor, pbe_fields);
}

}  // namespace litmus::agx
