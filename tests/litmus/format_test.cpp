#include "litmus/format/format.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "litmus/limits.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/support/files.h"

namespace litmus {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view tidy_text = R"(Vulkan mp
"Message passing"
{ x=0; y=0; }
 P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             ;
 st.av.dv.sc0 x, 1              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
 st.atom.rel.dv.sc0.semsc0 y, 1 | ld.vis.dv.sc0 r1, x             ;
filter (P1:r0 == 1)
~exists (P1:r1 == 0 /\ ~(x == -1 \/ y > 15))
)";

template <typename Parse>
std::string refusal(Parse parse, std::string_view text) {
  try {
    parse(text, "t");
  } catch (const ParseError& error) {
    return error.what();
  }
  return "accepted";
}

// The body starts on line 4.
std::string refusal_of_body(const std::string& body) {
  return refusal(parse_litmus, "Vulkan t\n{ x=0; }\nP0@sg 0, wg 0, qf 0;\n" + body);
}

std::vector<std::string> names(const litmus::Test& test, const std::vector<Variable>& variables) {
  std::vector<std::string> result;
  result.reserve(variables.size());
  for (const Variable& variable : variables) result.push_back(name_of(test, variable));
  return result;
}

TEST(LitmusFormat, WritesBackWhatItRead) {
  EXPECT_EQ(write_litmus(parse_litmus(tidy_text, "t")), tidy_text);
}

TEST(LitmusFormat, HowTheFileWasSavedChangesNothing) {
  const auto untidy =
      "\xEF\xBB\xBF// d\xC3\xA9j\xC3\xA0 vu\r\nVULKAN\tmp  (* a name *) \r\nCycle=Rfe Fre\r\n"
      "\"Message passing\"\r\n{\tx = 0 ;\r\ny=0x0};\r\n"
      "0@sg 0,wg 0,qf 0|P1@sg 0,wg 1,qf 0;\r\n"
      "st.av.dv.sc0\xC2\xA0x,1 (* | ; *) |ld.atom.acq.dv.sc0.semsc0 r0,y; // row\r\n\r\n"
      "st.atom.rel.dv.sc0.semsc0 y,1|ld.vis.dv.sc0 r1,x;\r\n<< config >>\r\n"
      "filter 1:r0=1;not exists P1:r1=0/\\not([x]=0xffffffff\\/y>0xf)";
  EXPECT_EQ(write_litmus(parse_litmus(untidy, "t")), tidy_text);
}

TEST(LitmusFormat, EveryExtensionRoundTrips) {
  for (const std::string_view text : {R"(Vulkan fragment
{ x=1; y aliases x; z=2; P3:r1=-4; }
{ stage fragment; helper P3; word x 64; physical y; opaque_addresses; sample_shading; ssw 3 3; }
 P3@sg 1, wg 2, qf 3              ;
 call                             ;
 LC7:                             ;
 rmw.atom.wg.sc2.cas r0, x, 1, r1 ;
 bne r0, 1, LC7                   ;
 endcall                          ;
 umin r2, r0, 3                   ;
 demote                           ;
 cbar.sg.execwg 2                 ;
locations [z; P3:r2;]
forall (true)
)",
                                      R"(Vulkan kernel
{ x=0; }
{ stage kernel; }
 P0@sg 0, wg 0, qf 0         ;
 st.atom.seq_cst.dv.sc0 x, 1 ;
 membar.seq_cst.wg.semsc1    ;
)"}) {
    EXPECT_EQ(write_litmus(parse_litmus(text, "t")), text);
  }
}

TEST(LitmusFormat, AnyNameRoundTrips) {
  litmus::Test test = parse_litmus(tidy_text, "t");
  for (const char* name : {"<script>alert(1)</script>,=1+1", "", " a ", "a\r\nb", "\"q\"", "{x}",
                           "a // b", "(* c", "<<", "back\\slash\\", "caf\xC3\xA9"}) {
    test.name = name;
    test.comments = {name};
    EXPECT_TRUE(parse_litmus(write_litmus(test), "t") == test) << name;
  }
}

TEST(LitmusFormat, TheNameIsTheRestOfTheFirstLine) {
  const std::string body = "{ }\nP0@sg 0, wg 0, qf 0; ;";
  EXPECT_EQ(parse_litmus("Vulkan a \"b\" {c}\n" + body, "t").name, "a \"b\" {c}");
  EXPECT_EQ(parse_litmus("Vulkan one line " + body, "t").name, "one line");
  EXPECT_EQ(parse_litmus("Vulkan\n" + body, "dir/file.litmus").name, "file");
}

TEST(LitmusFormat, LeadingZerosTellLabelsApart) {
  const auto test = parse_litmus("Vulkan t\n{}\nP0@sg 0, wg 0, qf 0; LC1:; LC01:;", "t");
  EXPECT_NE(test.threads[0].instructions[0].label, test.threads[0].instructions[1].label);
}

TEST(LitmusFormat, RefusesIllFormedTestsWithThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"goto LC1;", "t:4:6: expected a label of P0"},
      {"LC1:;\nLC1:;", "t:5:1: expected a new label"},
      {"st.atom.acq.dv.sc0.semsc0 x, 1;", "t:4:1: expected no acquire on a store"},
      {"ld.atom.rel.dv.sc0.semsc0 r0, x;", "t:4:1: expected no release on a load"},
      {"st.atom.rel.dv.sc0 x, 1;", "t:4:1: expected at least one of semsc0"},
      {"st.atom.sc0 x, 1;", "t:4:1: expected a scope"},
      {"st.atom.dv.wg.sc0 x, 1;", "t:4:12: expected only one scope"},
      {"st.atom.seq_cst.dv.sc0 x, 1;", "t:4:1: expected 'seq_cst' only under"},
      {"st x, 1;", "t:4:1: expected a storage class"},
      {"st.sc9 x, 1;", "t:4:4: expected a scope, an order"},
      {"st.sc0 x, 4294967296;", "t:4:11: expected a number that fits in 32 bits"},
      {"st.sc0 x, 1 | ;", "t:4:13: expected ';' in a row of 1 column"},
      {"cbar.wg 1, 1, 2;", "t:4:10: expected one number: named and quorum"},
      {"demote;", "t:4:1: expected 'demote' only under"},
      {"call;\ngoto LC0;\nendcall;\nLC0:;", "t:7:1: expected no branch into or out of a call"},
      {"call;", "t:4:1: expected an 'endcall'"},
      {";\nexists (P1:r0 == 0)", "t:5:9: expected a thread of this test"},
      {";\nexists (P0:r0 == 0)", "t:5:12: expected a register of P0"},
      {";\nexists (q == 0)", "t:5:9: expected a location of this test"},
      {";\nexists (x == 0\n", "t:5:15: expected ')', found the end of the file"},
      {";\nexists (x == 0) x", "t:5:17: expected the end of the file"},
      {"; (* open", "t:4:3: expected '*)'"},
  };
  for (const auto& [body, message] : cases) EXPECT_THAT(refusal_of_body(body), StartsWith(message));
  EXPECT_THAT(refusal(parse_litmus,
                      "Vulkan t\n{ x=0; y=0; }\n{ word x 1; word y 1; }\nP0@sg 0, wg 0, qf "
                      "0;\nst.sc0 x, 1;\nld.sc0 r0, y;"),
              StartsWith("t:3:20: expected a word that no other location"));
  EXPECT_THAT(refusal(parse_litmus, ""), StartsWith("t:1:1: expected 'Vulkan'"));
  EXPECT_THAT(refusal(parse_litmus, "\xFF\xFEV"), HasSubstr("UTF-16"));
}

TEST(LitmusFormat, RefusesInputPastALimit) {
  EXPECT_THAT(refusal_of_body(std::string(limits::file_bytes, ' ')), HasSubstr("at most"));
  EXPECT_THAT(refusal_of_body("; exists " + std::string(100'000, '(')), HasSubstr("nesting"));
  std::string rows;
  for (std::size_t i = 0; i <= limits::instructions; ++i) rows += "st.sc0 x, 1;";
  EXPECT_THAT(refusal_of_body(rows), HasSubstr("at most 4096 instructions"));
}

TEST(LitmusFormat, AFileThatCannotBeReadIsAParseError) {
  const testing::ScratchFolder folder;
  EXPECT_THROW(read_test(folder.path() / "absent.litmus"), ParseError);
  EXPECT_THROW(read_test(folder.path()), ParseError);
}

TEST(KhronosFormat, BecomesTheSameDataAsALitmusFile) {
  const auto test = parse_khronos(R"(// A comment
NEWWG
NEWSG
NEWTHREAD
st.av.scopedev.sc0 x
cbar.scopedev.semsc0.rel.acq 1
NEWWG
NEWSG
NEWTHREAD 4
st.ld.atom.scopewg.sc0 y = 2 3
SLOC y x
SSW 0 4
NOSOLUTION NOCHAINS consistent[X] && (#rs>1))",
                                  "some/k.test");
  EXPECT_EQ(write_litmus(test), R"x(Vulkan k
{ x=0; y aliases x; }
{ ssw 0 4; expect "NOSOLUTION NOCHAINS consistent[X] && (#rs>1)"; }
 P0@sg 0, wg 0, qf 0             | P4@sg 0, wg 1, qf 0      ;
 st.av.dv.sc0 x, 4               | rmw.atom.wg.sc0 r0, y, 3 ;
 cbar.acq_rel.dv.semsc0.execdv 1 |                          ;
filter (P4:r0 == 2)
)x");
}

TEST(KhronosFormat, RefusesIllFormedTestsWithThePlace) {
  EXPECT_THAT(refusal(parse_khronos, "st.sc0\nNEWWG"), StartsWith("t:1:7: expected a location"));
  EXPECT_THAT(refusal(parse_khronos, "ld.sc0 x = 1 2"), StartsWith("t:1:14: expected the end of"));
  EXPECT_THAT(refusal(parse_khronos, "ld.sc0 x\n"), HasSubstr("expected a SATISFIABLE"));
  EXPECT_THAT(refusal(parse_khronos, "ld.sc0 x\nSATISFIABLE #hb=0"), StartsWith("t:2:14:"));
}

TEST(Variables, ATestWithNoConditionObservesEveryLoadAndLocation) {
  litmus::Test test = parse_litmus(tidy_text, "t");
  test.condition.reset();
  EXPECT_THAT(names(test, named_variables(test)), ElementsAre("P1:r0"));
  EXPECT_THAT(names(test, observed_variables(test)), ElementsAre("P1:r0", "P1:r1", "x", "y"));
  test.condition = Condition{};
  EXPECT_THAT(names(test, observed_variables(test)), ElementsAre("P1:r0", "P1:r1", "x", "y"));
}

TEST(LitmusFormat, ADirectiveMayNameALocationThatHasNoInitialValue) {
  const auto with = [](const std::string& blocks) {
    return "Vulkan t\n" + blocks + "\nP0@sg 0, wg 0, qf 0;\nst.sc0 x, 1;\n";
  };
  EXPECT_EQ(parse_litmus(with("{} {word x 3; physical x}"), "t"),
            parse_litmus(with("{x=0} {word x 3; physical x}"), "t"));
  EXPECT_EQ(parse_litmus(with("{y aliases x}"), "t"),
            parse_litmus(with("{x=0; y aliases x}"), "t"));
  EXPECT_THAT(refusal(parse_litmus, with("{} {word xx 3}")),
              StartsWith("t:2:10: expected a location of this test, found 'xx'"));
}

TEST(KhronosFormat, APlainAccessMayStateAScope) {
  const std::string rest = ".sc0 x = 4\nSATISFIABLE consistent[X]";
  EXPECT_EQ(parse_khronos("st.scopewg" + rest, "t"), parse_khronos("st" + rest, "t"));
}

TEST(KhronosFormat, CountsWhereReadsTakeTheirValuesFrom) {
  const litmus::Test test = parse_khronos(R"(
    st.sc0 x = 1
    ld.sc0 x
    ld.sc0 y
    SATISFIABLE consistent[X] && #RFINIT=1 && #rf=1
    SATISFIABLE #RFINIT=2
    NOSOLUTION consistent[X] && #RFINIT=2
    NOSOLUTION #RFINIT=0)",
                                          "t");
  for (const Expectation& each : test.expectations) EXPECT_TRUE(meets(test, each)) << each.text;
}

TEST(Corpus, EveryFileRoundTrips) {
  SKIP_WITHOUT_CORPUS();
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(testing::corpus())) {
    if (entry.path().extension() != ".litmus" && entry.path().extension() != ".test") continue;
    const litmus::Test test = read_test(entry.path());
    EXPECT_TRUE(parse_litmus(write_litmus(test), "t") == test) << entry.path();
    ++count;
  }
  EXPECT_GE(count, 300);
}

}  // namespace
}  // namespace litmus
