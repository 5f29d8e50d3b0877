#include "compiler/agx/image.h"

#include <gtest/gtest.h>

#include <set>

namespace litmus::agx {
namespace {

TEST(Image, AnImageOneTexelHighIsARow) {
  const Image image{.base = 0x1000, .width = 7, .height = 1};
  EXPECT_EQ(image.texel_address(5, 0), 0x1000 + 5 * 4);
}

TEST(Image, ATileInterleavesXAndY) {
  const Image image{.width = 8, .height = 4};
  EXPECT_EQ(image.texel_address(1, 0), 1 * 4);
  EXPECT_EQ(image.texel_address(0, 1), 2 * 4);
  EXPECT_EQ(image.texel_address(2, 0), 4 * 4);
  EXPECT_EQ(image.texel_address(3, 3), 15 * 4);
  EXPECT_EQ(image.texel_address(4, 0), 16 * 4);
}

TEST(Image, EveryTexelHasItsOwnWordWithinTheSize) {
  for (const Image& image : {Image{.width = 5, .height = 3}, Image{.width = 130, .height = 70},
                             Image{.width = 3, .height = 2, .row_bytes = 16}}) {
    std::set<Address> words;
    for (std::uint32_t y = 0; y < image.height; ++y) {
      for (std::uint32_t x = 0; x < image.width; ++x) words.insert(image.texel_address(x, y));
    }
    EXPECT_EQ(words.size(), image.width * image.height);
    EXPECT_LT(*words.rbegin(), image.size_bytes());
  }
}

TEST(Image, DescriptorsReadBack) {
  for (const Image& image : {Image{.base = 0x12'3456'7890, .width = 300, .height = 9},
                             Image{.base = 0x80, .width = 3, .height = 2, .row_bytes = 64}}) {
    EXPECT_EQ(read_texture_descriptor(texture_descriptor(image)), image);
    EXPECT_EQ(read_pbe_descriptor(pbe_descriptor(image)), image);
  }
  EXPECT_EQ(read_texture_descriptor({}), std::nullopt);
}

}  // namespace
}  // namespace litmus::agx
