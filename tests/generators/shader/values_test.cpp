#include "generators/shader/values.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>

#include "generators/shader/emit.h"
#include "litmus/format/format.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::generators {
namespace {

using ::testing::HasSubstr;
using testing::test_of;
using enum ValueType;

std::uint64_t bits_of(Value value, ValueType type) {
  return std::uint64_t{word_of(value, type, 1)} << 32 | word_of(value, type, 0);
}

std::string refusal_of(const std::string& code, const std::string& directives,
                       const std::string& assertions = "") {
  const Result<Runnable> runnable =
      make_runnable(test_of({{"sg 0, wg 0", code}}, assertions, directives));
  return runnable ? "" : runnable.error().what;
}

TEST(Values, KeepTheirSumsAndTheirOrderInEveryScalarType) {
  constexpr Value most = exact_range / 2 - 1;
  const auto as_double = [](Value value) { return std::bit_cast<double>(bits_of(value, f64)); };
  const auto as_float = [](Value value) { return std::bit_cast<float>(word_of(value, f32, 0)); };
  for (const Value a : {-most, -17, -1, 0, 1, 16, most}) {
    for (const Value b : {-most, -17, -1, 0, 1, 16, most}) {
      EXPECT_EQ(bits_of(a, u64) + bits_of(b, u64), bits_of(a + b, u64));
      EXPECT_EQ(as_double(a) + std::bit_cast<double>(float_step(b, f64)), as_double(a + b));
      EXPECT_EQ(as_float(a) + std::bit_cast<float>(static_cast<std::uint32_t>(float_step(b, f32))),
                as_float(a + b));
      EXPECT_EQ(bits_of(a, u64) < bits_of(b, u64),
                static_cast<unsigned>(a) < static_cast<unsigned>(b));
      EXPECT_EQ(as_double(a) < as_double(b), a < b);
    }
  }
}

TEST(Values, AreTornIfOneWordIsAnotherValues) {
  for (const ValueType type : {u64, f64, uvec3, struct2, struct3}) {
    const std::vector<Probe> probes = with_later_words({{.type = type}, {.word = 4, .type = f32}});
    const State whole = words_of({1, -2}, probes);
    EXPECT_EQ(values_in(whole, probes), (State{1, -2}));
    for (std::size_t word = 0; word < whole.size(); ++word) {
      State mixed = whole;
      mixed[word] = words_of({0, -2}, probes)[word];
      EXPECT_EQ(values_in(mixed, probes)[0], word == 1 ? 1 : static_cast<Value>(torn));
    }
  }
}

TEST(ValueTypes, AreRefusedWhereTheyCouldDifferFromTheModelsIntegers) {
  EXPECT_EQ(refusal_of("ld.sc0 r0, y; st.sc0 x, r0", "type x u64;"), "");
  EXPECT_THAT(refusal_of("ld.sc0 r0, y; st.sc0 x, r0", "type x f32;"), HasSubstr("constants"));
  EXPECT_THAT(refusal_of("rmw.atom.dv.sc0.add r0, x, 300000", "type x u64;"), HasSubstr("2^18"));
  EXPECT_THAT(refusal_of("LC0:; rmw.atom.dv.sc0.add r0, x, 1; beq r0, 0, LC0", "type x u64;"),
              HasSubstr("loop"));
  EXPECT_THAT(refusal_of("rmw.atom.dv.sc0.xor r0, x, -1", "type x u64;"), HasSubstr("negative"));
  EXPECT_THAT(refusal_of("rmw.atom.dv.sc0.or r0, x, 1", "type x f32;"), HasSubstr("no such"));
  EXPECT_THAT(refusal_of("st.atom.dv.sc0 x, 1", "type x struct1;"), HasSubstr("no atomic"));
  EXPECT_THAT(refusal_of("st.sc2 x, 1", "type x f64;"), HasSubstr("no image"));
  EXPECT_THAT(refusal_of("st.sc0 x, 1", "type x f32;", "filter (x == 1)"), HasSubstr("filter"));
  EXPECT_THAT(refusal_of("st.sc0 x, 1", "type x u64; stage kernel;"), HasSubstr("kernel"));
}

TEST(ValueTypes, MayShareOnlyTheirPadding) {
  const auto place = [](const char* type, int x, int y) {
    test_of({{"sg 0, wg 0", "st.sc0 x, 1; st.sc0 y, 1"}}, "",
            fmt::format("type x {}; word x {}; word y {};", type, x, y));
  };
  EXPECT_NO_THROW(place("struct3", 4, 7));
  EXPECT_THROW(place("struct3", 4, 6), ParseError);
  EXPECT_THROW(place("u64", 1, 4), ParseError);
  EXPECT_THROW(place("u16", 0, 4), ParseError);
}

TEST(Vertices, CannotBePutInOneSubgroup) {
  const litmus::Test test =
      test_of({{"sg 0, wg 0", "st.sc0 x, 1"}, {"sg 0, wg 0", "st.sc0 y, 1"}}, "", "stage vertex;");
  EXPECT_THAT(make_runnable(test).error().what, HasSubstr("share a subgroup"));
}

}  // namespace
}  // namespace litmus::generators
