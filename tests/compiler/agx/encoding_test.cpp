#include "compiler/agx/encoding.h"

#include <gmock/gmock.h>

#include <random>
#include <set>
#include <sstream>

#include "tests/support/files.h"

namespace litmus::agx {
namespace {

using Bytes = std::vector<std::uint8_t>;
using ::testing::HasSubstr;

Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i + 1 < hex.size(); i += 2) {
    bytes.push_back(std::stoul(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

Bytes encoded(const Instruction& instruction) {
  Bytes bytes;
  encode(instruction, bytes);
  return bytes;
}

std::string text_of(const std::string& hex) {
  const auto decoded = decode(from_hex(hex));
  return decoded ? print(decoded->instruction) : "unknown";
}

TEST(Encoding, MesasProgramsDecodeAndEncodeToTheSameBytes) {
  SKIP_WITHOUT_CORPUS();
  int instructions = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::corpus() / "agx")) {
    if (entry.path().extension() != ".txt") continue;
    std::istringstream listing(testing::read_file(entry.path()));
    for (std::string line; std::getline(listing, line);) {
      std::string offset;
      std::string hex;
      if (!(std::istringstream(line) >> offset >> hex)) continue;
      const Bytes bytes = from_hex(hex);
      const auto decoded = decode(bytes);
      ASSERT_TRUE(decoded) << line;
      EXPECT_EQ(encoded(decoded->instruction), bytes) << line;
      ++instructions;
    }
  }
  EXPECT_GT(instructions, 250);
}

TEST(Encoding, FieldsHaveTheirMeaning) {
  EXPECT_EQ(text_of("0e05c28658000000"), "iadd r1, ^r1.sx, u4.sx");
  EXPECT_EQ(text_of("0511140d10f01200"), "load r2, u10_u11, 1, i32, x, coherent, a");
  EXPECT_EQ(text_of("4511084d10c03200"), "store u12_u13, 0, r2, i32, xy, b");
  EXPECT_EQ(text_of("9500108d10500200"), "atomic _, u8_u9, 1, r1, exchange, a");
  EXPECT_EQ(text_of("2985540214000000"), "local_store u10l, 0, r1, i32, x");
  EXPECT_EQ(text_of("5209c2020000"), "if_icmp ^r1, 0, ne, nest 1");
  EXPECT_EQ(text_of("00c0e2ffffff"), "jmp_any by -30");
  EXPECT_EQ(text_of("aa8546020200"), "fadd $r1, r3, 0.5");
  EXPECT_EQ(text_of("f1118480007a"), "image_write _, 0, r2, 0, r4, d2, coherent");
  EXPECT_EQ(text_of("c510c03d00803000"), "uniform_store u6l, r2l, xy");
}

TEST(Encoding, FragmentInstructionsHaveTheirMeaning) {
  EXPECT_EQ(text_of("2185004000000000"), "iterate r1, 0");
  EXPECT_EQ(text_of("48010000"), "pixel_wait 1");
  EXPECT_EQ(text_of("417f0423"), "zs_emit 255, r2");
  EXPECT_EQ(text_of("41040440"), "zs_emit r1l, r2l");
  EXPECT_EQ(text_of("41040400"), "unknown");  // neither a depth nor a stencil value
  EXPECT_EQ(text_of("72043c00"), "get_sr r1l, coverage_mask");
  EXPECT_EQ(text_of("1604c244"), "hmul r1l, ^r1l.neg, 0.0625");
}

TEST(Encoding, BitsWithNoKnownMeaningDoNotDecode) {
  EXPECT_EQ(text_of("0511140d10d01200"), "unknown");  // one coherent bit of the two
  EXPECT_EQ(text_of("0511141d10f01200"), "unknown");  // bit 28
  EXPECT_EQ(text_of("0511140d10f012"), "unknown");    // cut short
}

TEST(Encoding, AnOperandThatDoesNotFitIsRefused) {
  EXPECT_THROW(encoded({.op = Op::iadd, .dest = reg(2), .src = {reg(2), immediate(256)}}),
               Unencodable);
  EXPECT_THROW(encoded({.op = Op::iadd, .dest = reg(3), .src = {reg(2), immediate(1)}}),
               Unencodable);
  EXPECT_THROW(encoded({.op = Op::mov_imm, .dest = reg(2, Width::b16), .src = {immediate(65536)}}),
               Unencodable);
  EXPECT_THROW(encoded({.op = Op::load, .dest = reg(2), .src = {uniform(0), immediate(0)}}),
               Unencodable);
}

TEST(Encoding, AHighRegisterTakesTheLongForm) {
  EXPECT_EQ(encoded({.op = Op::mov_imm, .dest = reg(2), .src = {immediate(7)}}).size(), 6);
  EXPECT_EQ(encoded({.op = Op::mov_imm, .dest = reg(200), .src = {immediate(7)}}).size(), 8);
}

TEST(Encoding, WhateverDecodesEncodesBackAndPrints) {
  std::mt19937 random(1);
  std::set<Op> seen;
  for (int round = 0; round < 300'000; ++round) {
    Bytes bytes(12);
    for (std::uint8_t& byte : bytes) byte = random() % 2 == 0 ? 0 : random();
    const auto decoded = decode(bytes);
    if (!decoded) continue;
    bytes.resize(decoded->size);
    ASSERT_EQ(encoded(decoded->instruction), bytes) << print(decoded->instruction);
    EXPECT_THAT(print(decoded->instruction), HasSubstr(std::string(name(decoded->instruction.op))));
    seen.insert(decoded->instruction.op);
  }
  EXPECT_GT(seen.size(), 25);
}

TEST(Listing, CountsBarriersAndWaitsAndShowsWhereDecodingEnds) {
  const Bytes code = from_hex("3800f596f5336800ffff");
  EXPECT_EQ(count_ordering(code).barriers, 3);
  EXPECT_EQ(count_ordering(code).waits, 1);
  EXPECT_THAT(disassemble(code),
              HasSubstr("   2: f596                   memory_barrier threadgroup\n"));
  EXPECT_THAT(disassemble(code), HasSubstr("   8: ffff                   (unknown)\n"));
}

}  // namespace
}  // namespace litmus::agx
