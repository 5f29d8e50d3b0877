#include "generators/suite/name_advice.h"

#include <gmock/gmock.h>

#include "generators/suite/shaders.h"

namespace litmus::generators {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string good_name =
    "mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_buffer.mask_buffer.avail_atomic";

std::string advice_with(const std::string& part, const std::string& in_its_place) {
  return advice_on_name(
      std::string(good_name).replace(good_name.find(part), part.size(), in_its_place));
}

TEST(NameAdvice, ABadValueGetsTheValidOnes) {
  EXPECT_EQ(advice_with("scope_dv", "scope_dev"),
            "`scope_dev` is not a value of `scope` in a test of `mp`. Did you mean `scope_dv`?\n"
            "  `scope` takes sg, wg, qf or dv.\n"
            "  After the segments before it, it can be qf or dv.\n"
            "  The nearest test is " +
                good_name);
}

TEST(NameAdvice, EachSlipInTheSegmentsIsNamed) {
  for (const auto& [part, wrong, said] : std::vector<std::array<std::string, 3>>{
           {"scope_dv", "scpoe_dv", "`scpoe_dv` does not begin with an axis of `mp`"},
           {"scope_dv", "dv", "`dv` does not begin with an axis of `mp`. Did you mean `scope_dv`?"},
           {".flag_buffer", "", "it lacks a segment for `flag`"},
           {".mask_buffer", "", "it lacks a segment for `mask`"},
           {"scope_dv", "scope_dv.scope_qf", "`scope_qf` gives `scope` a second time"},
           {"scope_dv.sync_fence", "sync_fence.scope_dv", "`scope_dv` is out of place"},
           {"avail_atomic", "avail_atomic.form_plain", "`form_plain` is the default"},
           {"avail_atomic", "avail_atomic.", "it has an empty segment"},
           {"payload_buffer", "payload_workgroup",
            "no test of `mp` has `payload_workgroup` with `place_cross_wg`."}}) {
    EXPECT_THAT(advice_with(part, wrong), AllOf(StartsWith(said), EndsWith(good_name)));
  }
}

TEST(NameAdvice, ABadShapeGetsThoseThatFit) {
  EXPECT_THAT(advice_with("mp", "MP"), AllOf(HasSubstr("Did you mean `mp`?"), HasSubstr(" lb, ")));
  EXPECT_THAT(advice_on_name("2+2W"), HasSubstr("Did you mean 2_2w"));
  EXPECT_THAT(advice_on_name("lock"), HasSubstr("lock_cas"));
  EXPECT_EQ(advice_on_name("README"), "");
}

TEST(NameAdvice, TheNearestTestIsOneInEveryFamily) {
  const auto is_valid = [](const std::string& name) {
    return is_shader_name(name) || generate(name);
  };
  const auto drop_each_segment = [&](std::string_view name) {
    for (std::size_t at = 0; (at = name.find('.', at + 1)) != std::string::npos;) {
      const std::string wrong = std::string(name).erase(at, name.find('.', at + 1) - at);
      if (is_valid(wrong)) continue;
      const std::string advice = advice_on_name(wrong);
      EXPECT_THAT(advice, HasSubstr("\n  The nearest test is ")) << wrong;
      EXPECT_TRUE(is_valid(advice.substr(advice.rfind(' ') + 1))) << wrong << '\n' << advice;
    }
  };
  for_each_name(Suite::smoke, drop_each_segment);
  for_each_shader_name(Suite::smoke, drop_each_segment);
}

}  // namespace
}  // namespace litmus::generators
