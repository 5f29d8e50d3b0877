// The readers of both kinds of stream, on words written here.
#include <gmock/gmock.h>

#include <cstring>

#include "harness/compile/mesa/control_stream.h"
#include "harness/compile/mesa/render_stream.h"

namespace litmus::mesa {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

// One page at address 0, with the stream at its start.
class Page : public ::testing::Test, protected GpuMemory {
 protected:
  std::span<const std::uint8_t> from(agx::Address address) override {
    return std::span(page_).subspan(std::min<std::size_t>(address, page_.size()));
  }

  void write(std::size_t at, const Words& words) {
    std::memcpy(&page_[at], words.data(), words.size() * sizeof words[0]);
  }

 private:
  std::vector<std::uint8_t> page_ = std::vector<std::uint8_t>(1024);
};

class ControlStream : public Page {
 protected:
  void expect_refusal(const char* why) {
    EXPECT_THAT([&] { read_launches(*this, {}); },
                ThrowsMessage<std::runtime_error>(HasSubstr(why)));
  }
};

TEST_F(ControlStream, ThatLinksToItselfIsRefused) {
  write(0, {1U << 29, 0});
  expect_refusal("does not end");
}

TEST_F(ControlStream, ThatLeavesMappedMemoryIsRefused) {
  write(0, {1U << 29, 0x1000});
  expect_refusal("nothing is mapped at 0x1000");
}

TEST_F(ControlStream, WithStateThatALaunchCannotHoldIsRefused) {
  write(0, {0, 64});
  write(64, {0xdd});
  expect_refusal("unknown USC word 0xdd");
  write(64, {0x8d | 1U << 18});
  expect_refusal("scratch memory");
}

// A draw of two triangles, whose fragment program is one `wait`, and has two varyings.
class RenderStream : public Page {
 protected:
  static constexpr std::uint32_t record = 0x100;
  static constexpr std::uint32_t usc_words = 0x200;
  static constexpr std::uint32_t program = 0x280;
  static constexpr std::uint32_t bindings = 0x300;
  static constexpr std::uint32_t draw_block = 0x1c;
  static constexpr std::uint32_t end_block = 0x2c;
  // The record's words.
  static constexpr std::uint32_t control = record + 4;
  static constexpr std::uint32_t face = record + 8;
  static constexpr std::uint32_t cull = record + 0x28;

  void SetUp() override {
    write(0, {1U << 29 | 8});                     // a barrier
    write(4, {2U << 29 | 0b110, ~0U, ~0U, ~0U});  // two words for the vertex program, and padding
    write(0x14, {15 << 8, record});
    write(draw_block, {3U << 29 | 7 << 22 | 6 << 8, 6, 1, 0});
    write(end_block, {6U << 29});
    write(record, {1 << 1 | 1 << 2 | 1 << 11 | 1 << 21 | 1 << 23, 1 << 9, 7 << 24});
    write(record + 12, Words(7, ~0U));  // a viewport
    write(cull, {0, 2 << 16, usc_words, bindings, 0});
    // The tile's memory, the fragment properties, and then 6 bytes for the program and 2 to end.
    write(usc_words, {0x0100014d, 0x58, program << 16 | 0x0d, 0x88 << 16});
    write(program, {0x00880038, 0x00080008});
    write(bindings, {2 << 8, 1 << 16 | 3 << 2, 1 << 8 | 1 << 5 | 3 << 2});
  }

  std::vector<Draw> draws() { return read_draws(*this, {}); }

  // Each change is undone, so a test may try several.
  void expect_refusal(std::size_t at, const Words& words, const char* why) {
    write(at, words);
    EXPECT_THAT([&] { draws(); }, ThrowsMessage<std::runtime_error>(HasSubstr(why)));
    SetUp();
  }
};

TEST_F(RenderStream, GivesEachDrawsFragmentProgramAndVaryings) {
  const std::vector<Draw> found = draws();
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].triangles, 2);
  EXPECT_THAT(found[0].fragments.value().main, ElementsAre(0x38, 0, 0x88, 0));
  EXPECT_EQ(found[0].fragments.value().threadgroup_memory_bytes, 0);
  EXPECT_THAT(found[0].varyings, ElementsAre(Varying::depth, Varying::inverse_w));
}

TEST_F(RenderStream, KeepsItsStateAcrossALink) {
  write(end_block, {4U << 29, 0x80});
  write(0x80, {3U << 29 | 7 << 22 | 6 << 8, 9, 1, 0, 6U << 29});
  const std::vector<Draw> found = draws();
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[1].triangles, 3);
  EXPECT_TRUE(found[1].fragments.has_value());
}

TEST_F(RenderStream, ShadesNothingWithoutTagWritesOrTheRasteriser) {
  write(control, {1 << 21});
  EXPECT_FALSE(draws().at(0).fragments.has_value());
  SetUp();
  write(cull, {1 << 17});
  EXPECT_FALSE(draws().at(0).fragments.has_value());
}

TEST_F(RenderStream, GivesTheOffsetOfAnUnknownWord) {
  expect_refusal(end_block, {7U << 29},
                 "unknown word 0xe0000000 at offset 0x2c of the render stream");
  expect_refusal(4, {2U << 29 | 1 << 4},
                 "unknown bits 0x10 in word 0x40000010 at offset 0x4 of the render stream");
  expect_refusal(record, {1 << 9}, "0x00000200 at offset 0x0 of the PPP state at 0x100");
  expect_refusal(cull, {1 << 3}, "0x00000008 at offset 0x28 of the PPP state at 0x100");
  expect_refusal(usc_words + 4, {0x77}, "0x77 at offset 0x4 of the USC words at 0x200");
}

TEST_F(RenderStream, RefusesWhatCouldChangeWhichPixelsAreShaded) {
  expect_refusal(face, {1 << 24}, "a depth test");
  expect_refusal(control, {1 << 18}, "a stencil test");
  expect_refusal(cull, {1}, "culling");
  expect_refusal(usc_words + 4, {0x458}, "a discard of every pixel");
  expect_refusal(draw_block + 8, {2}, "instances");
  expect_refusal(draw_block, {3U << 29 | 1 << 26 | 6 << 8}, "not a direct list of triangles");
}

TEST_F(RenderStream, RefusesWhatItCannotFollow) {
  expect_refusal(0x14, {14 << 8}, "gives 56 bytes, not 60");
  expect_refusal(0x18, {0x1000}, "nothing is mapped at 0x1000");
  expect_refusal(bindings + 4, {2 << 8}, "a varying other than the position");
  expect_refusal(bindings + 4, {2 << 16}, "at offset 0x4 of the varyings");
  expect_refusal(end_block, {4U << 29 | 1 << 28, 0}, "a call to another stream");
  expect_refusal(end_block, {4U << 29, 0}, "does not end");
}

}  // namespace
}  // namespace litmus::mesa
