// What OpenCL C's constructs mean, and how its mistakes are reported.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/litmus/opencl_c.h"

namespace litmus {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::judge_opencl;
using testing::opencl_text;

// The values with which `r` can end.
std::vector<Value> results_of(const std::string& body, const std::string& initial = "") {
  const litmus::Test test = parse_litmus(opencl_text({body}, "locations [0:r]", initial), "t");
  EXPECT_TRUE(parse_litmus(write_litmus(test), "t") == test) << body;
  std::vector<Value> values;
  for (const State& state : analyse(test, test.listed).allowed) values.push_back(state.at(0));
  return values;
}

std::string opencl_refusal(const std::string& text) {
  try {
    parse_litmus(text, "t");
  } catch (const ParseError& error) {
    return error.what();
  }
  return "accepted";
}

std::string first_instruction(const std::string& body) {
  const litmus::Test test = parse_litmus(opencl_text({body}, ""), "t");
  for (const Instruction& each : test.threads[0].instructions) {
    if (each.opcode < Opcode::compute) return write_instruction(test, each);
  }
  return "";
}

// Each case is computed by the reader from its text, and by the C++ compiler.
#define OPENCL_CASE(...) {#__VA_ARGS__, [](int a, int b) { return static_cast<int>(__VA_ARGS__); }}

TEST(OpenClC, OperatorsAgreeWithTheCompiler) {
  using uint = unsigned;
  const std::pair<std::string, int (*)(int, int)> cases[] = {
      OPENCL_CASE(a - b - 3 * a + b / 4 % 5),
      OPENCL_CASE((a & 6) | (b ^ ~a)),
      OPENCL_CASE(-a >> 2 << 1 != b),
      OPENCL_CASE((a >> 31) + (b >> 3) + (a << 4)),
      OPENCL_CASE(((uint)a >> 31) + ((uint)b >> 3)),
      OPENCL_CASE(((uint)a < (uint)b) + 2 * (a < b) + 4 * ((uint)a >= 0x80000000)),
      OPENCL_CASE(a > 0 ? b <= 0 ? 010 : 0x10 : +a),
      OPENCL_CASE(!a || (a > b && !(b == 2))),
      OPENCL_CASE((bool)a + !!b + true),
      OPENCL_CASE(a += b, a *= 3, b--, ++a, a ^= b, a %= 7, a - b),
      OPENCL_CASE(b = a++, b * 100 + a),
  };
  std::mt19937 random(1);
  std::uniform_int_distribution<int> small(-20, 20);
  for (const auto& [text, compute] : cases) {
    for (int i = 0; i < 25; ++i) {
      const int a = small(random) / (1 + i % 8);
      const int b = small(random) / (1 + i % 5);
      EXPECT_THAT(results_of("int a = *x, b = *y; int r = (" + text + ");",
                             fmt::format("x = {}; y = {}", a, b)),
                  ElementsAre(compute(a, b)))
          << text << " of " << a << " and " << b;
    }
  }
  EXPECT_THAT(results_of("int r = 1 | 2 ^ 3 & 4 == 4 < 5 << 1 + 1 || 0 && *x;"), ElementsAre(1));
  EXPECT_THAT(results_of("int r = 12 | 5 ^ 3 & 6 << 0 + 0;"), ElementsAre(15));
}

TEST(OpenClC, StatementsRunAsInC) {
  EXPECT_THAT(results_of(R"(
    int r = 0;
    for (int i = 0; i < 10; ++i) { if (i == 1) continue; else if (i == 4) break; r += i; }
    int i = 2;
    while (i--) r *= 10;
    do r++; while (false);
    { int r = 7; *x = r; }
    for (;;) { r += *x; return; }
    r = 0;)"),
              ElementsAre(508));
  EXPECT_THAT(results_of("0 && (*x = 1); 1 || (*x = 2); int r = *x;"), ElementsAre(0));
  EXPECT_THAT(results_of("if (*x) { int r = 1; }"), ElementsAre(0));
  EXPECT_THAT(results_of("int r;"), ElementsAre(0));
  EXPECT_THAT(results_of("r = s + *p;", "0:s = 3; int* P0:p = &x; [x] = 4"), ElementsAre(7));
}

TEST(OpenClC, PointersIndexArrays) {
  const std::string array = "atomic_int x[4] = {1, 2, ATOMIC_VAR_INIT(3)}; y = 2";
  EXPECT_THAT(results_of("int r = x[*y]; r += *(x + 3); r += *x;", array), ElementsAre(4));
  EXPECT_THAT(results_of("global int* p = &x[2]; p--; int r = atomic_load((atomic_int*)p);", array),
              ElementsAre(2));
  EXPECT_THAT(results_of("int r = 0; for (int i = 0; i < 4; i++) r += x[i];", array),
              ElementsAre(6));
  EXPECT_THAT(results_of("int r = 1; int* p = &r; *p += w;", "w = 5"), ElementsAre(6));
  EXPECT_THAT(judge_opencl({"x[*y]++;"}, "locations [x; x[2]; [y[0]]]", array).allowed,
              ElementsAre(State{1, 4, 2}));
}

TEST(OpenClC, EachAtomicFunctionComputesItsValue) {
  const std::pair<std::string, Value> cases[] = {
      {"atomic_store(x, 3)", 3},
      {"atomic_init(x, 3)", 3},
      {"atomic_exchange_explicit(x, 3, memory_order_relaxed)", 3},
      {"atomic_fetch_add(x, 3)", 9},
      {"atomic_fetch_sub(x, 2)", 4},
      {"atomic_fetch_and(x, 3)", 2},
      {"atomic_fetch_or(x, 3)", 7},
      {"atomic_fetch_xor(x, 3)", 5},
      {"atomic_fetch_min(x, -1)", -1},
      {"atomic_fetch_max(x, -1)", 6},
      {"atomic_fetch_min((atomic_uint*)x, -1)", 6},
      {"atomic_fetch_max((atomic_uint*)x, -1)", -1},
      {"*x = 2 * atomic_flag_test_and_set(x)", 2},
      {"atomic_flag_test_and_set(x)", 1},
      {"atomic_flag_clear(x)", 0},
      {"atomic_inc(x)", 7},
      {"atom_dec(x)", 5},
      {"atomic_xchg(x, 1)", 1},
      {"atomic_cmpxchg(x, 6, 1)", 1},
      {"atomic_cmpxchg(x, 1, 2)", 6},
  };
  for (const auto& [call, value] : cases) {
    EXPECT_THAT(results_of(call + "; int r = atomic_load(x);", "x = 6"), ElementsAre(value))
        << call;
  }
}

TEST(OpenClC, CallsHaveTheirOrdersScopesAndFlags) {
  const std::pair<std::string, std::string> cases[] = {
      {"r0 = atomic_load(x)", "ld.atom.seq_cst.dv.sc0 r0, x"},
      {"atomic_store_explicit(l, 1, memory_order_release)", "st.atom.rel.dv.sc1 l, 1"},
      {"r0 = atomic_load_explicit(x, memory_order_acq_rel, memory_scope_work_group)",
       "ld.atom.acq.wg.sc0 r0, x"},
      {"atomic_store_explicit(x, 1, memory_order_acquire, memory_scope_sub_group)",
       "st.atom.sg.sc0 x, 1"},
      {"r0 = atomic_add(x, 1)", "rmw.atom.wg.sc0.add r0, x, 1"},
      {"atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acquire, "
       "memory_scope_device)",
       "membar.acq.dv.semsc0.semsc1"},
      {"atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item)",
       ""},
      {"write_mem_fence(CLK_LOCAL_MEM_FENCE)", "membar.rel.wg.semsc1"},
      {"barrier(0)", "cbar.wg 1"},
      {"work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)", "cbar.acq_rel.dv.semsc0 1"},
      {"work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device)", "cbar.acq_rel.wg.semsc1 1"},
      {"sub_group_barrier(CLK_LOCAL_MEM_FENCE)", "cbar.acq_rel.sg.semsc1 1"},
  };
  for (const auto& [call, written] : cases) EXPECT_EQ(first_instruction(call + ";"), written);
}

TEST(OpenClC, CompareExchangeUpdatesWhatItExpected) {
  const auto outcomes = [](const std::string& kind, Value expected) {
    return judge_opencl({"int r = atomic_compare_exchange_" + kind + "(x, y, 9);"},
                        "locations [0:r; x; y]", fmt::format("x = 5; y = {}", expected))
        .allowed;
  };
  EXPECT_THAT(outcomes("strong", 5), ElementsAre(State{1, 9, 5}));
  EXPECT_THAT(outcomes("strong", 4), ElementsAre(State{0, 5, 5}));
  EXPECT_THAT(outcomes("weak", 5), ElementsAre(State{0, 5, 5}, State{1, 9, 5}));
  EXPECT_THAT(outcomes("weak", 4), ElementsAre(State{0, 5, 5}));
  EXPECT_THAT(results_of("int r = 1; SCAS(x, &r, r + 1);", "x = 3"), ElementsAre(3));
}

TEST(OpenClC, AWeakRetryLoopEndsAndAStuckOneDoesNot) {
  const std::string increment =
      "int e = atomic_load(x); while (!atomic_compare_exchange_weak(x, &e, e + 1));";
  const Analysis counted = judge_opencl({increment, increment}, "locations [x]");
  EXPECT_THAT(counted.allowed, ElementsAre(State{2}));
  EXPECT_FALSE(counted.hang);
  EXPECT_THAT(results_of("while (!atomic_compare_exchange_weak(x, y, 1)); r = *x;", "x = 3"),
              ElementsAre(1));
  EXPECT_TRUE(
      judge_opencl({"int e; do e = 1; while (!atomic_compare_exchange_weak(x, &e, 2));"}, "").hang);
}

TEST(OpenClC, OperandsAreEvaluatedInEveryOrder) {
  EXPECT_THAT(results_of("int r = atomic_inc(x) * 100 + atomic_inc(x) * 10 + atomic_inc(x);"),
              ElementsAre(12, 21, 102, 120, 201, 210));
  EXPECT_THAT(results_of("atomic_store(y + atomic_inc(x), atomic_inc(x) + 1); r = y[1];", "y[2]"),
              ElementsAre(0, 1));
  EXPECT_THAT(results_of("int r = atomic_inc(x) < atomic_inc(x);"), ElementsAre(0, 1));
  EXPECT_THAT(results_of("int r = (atomic_inc(x), atomic_inc(x));"), ElementsAre(1));
}

TEST(OpenClC, OutputHasTheUsersNames) {
  const litmus::Test test = parse_litmus(
      opencl_text({"int seen = y[1], r100 = 1, r01 = 2;"},
                  "exists 0:seen = 0 /\\ 0:r100 = 1 /\\ P0:r01 = 2 /\\ y[1] = 0", "y[2]"),
      "t");
  EXPECT_EQ(write_instruction(test, ThreadId{0}, 0), "P0: ld.nonpriv.sc0 seen, y[1]");
  EXPECT_EQ(write_condition(test, *test.condition),
            "exists (P0:seen == 0 /\\ P0:r100 == 1 /\\ P0:r01 == 2 /\\ y[1] == 0)");
  EXPECT_TRUE(analyse(test, {}).condition_holds);
  EXPECT_TRUE(parse_litmus(write_litmus(test), "t") == test);
}

TEST(OpenClC, AParameterInAConditionIsAnAddress) {
  EXPECT_FALSE(judge_opencl({";"}, "exists 0:x = 0").condition_holds);
  EXPECT_TRUE(judge_opencl({";"}, "forall 0:x != 0").condition_holds);
}

TEST(OpenClC, HerdsSpellingGivesTheSameTestAsDartagnans) {
  const litmus::Test placed = parse_litmus(R"(OPENCL t
    { x = 0; }
    P0@wg 0, dev 0 (local int* x) { if (*x == 0) *x = 1 << 2; }
    P1@wg 0, dev 0 (local int* x) { int r = *x; }
    P2@wg 1, dev 1 () {}
    exists (1:r = 4))",
                                           "t");
  const std::string threads =
      "\xEF\xBB\xBF/* c */ OpenCL t\r\n(* herd *) { int [x] = 0 };\r\n"
      "void P0 (volatile int *x) { (* herd *) if (*x == 0) /* c */ (*x) = 1 << 2; // c\r\n}\r\n"
      "P1 (int x[]) {\tint r = x[0]; } (* herd *) P2 (void) {}\r\n";
  for (const std::string tree :
       {"scopeTree (all_svm_devices (device (work_group P0 (work_item P1))) (device (work_group "
        "P2))) x: local",
        "scopes: (dev (wg 0 1)) (dev (wg 2))\nregions: x:local"}) {
    EXPECT_TRUE(parse_litmus(threads + tree + "\r\nexists 1:r=4", "t") == placed) << tree;
  }
}

TEST(OpenClC, AMistakeInABodyIsReportedWhereItIs) {
  const std::pair<std::string, std::string> cases[] = {
      {"*x = 1 *y = 2;", "4:8: expected a variable"},
      {"*x = *(y * 2);", "4:10: expected only an integer added"},
      {"int r = q;", "4:9: expected a parameter or a variable, found 'q'"},
      {"int r = x;", "4:5: expected an integer as the value"},
      {"x = 1;", "4:1: expected '*' before a parameter"},
      {"int r; int r;", "4:12: expected a name that this block has not declared"},
      {"float f;", "4:1: expected an integer type"},
      {"local int t;", "4:11: expected a private integer or a pointer"},
      {"int r = 1.5;", "4:10: expected ';'"},
      {"int r = 09;", "4:9: expected an integer that fits"},
      {"int* p; *p = 1;", "4:10: expected a pointer that has been set"},
      {"int* p = x; p = y;", "4:13: expected a pointer that stays within one array"},
      {"int e; atomic_load(&e);", "4:8: expected global or local memory"},
      {"atomic_load(x, memory_order_relaxed);", "4:1: expected 1 argument to 'atomic_load'"},
      {"atomic_load_explicit(x, relaxed);", "4:25: expected an order"},
      {"barrier(CLK_GLOBAL_MEM_FENCE, 2);", "4:31: expected a scope"},
      {"barrier(1);", "4:9: expected CLK_GLOBAL_MEM_FENCE"},
      {"atomic_fetch_mul(x, 2);", "4:1: expected an atomic function, a fence or a barrier"},
      {"int r = barrier(0);", "4:5: expected an integer as the value"},
      {"break;", "4:1: expected a loop round this statement"},
      {"uint r = *x; r /= 2;", "4:16: expected a division of signed integers"},
      {"x[1] = 0;", "4:2: expected an index into 'x' from 0 to 0, found 1"},
      {"*y = 1; x[*y] = 0;", "4:10: expected an index into 'x' from 0 to 0 in every execution"},
      {"r = *x + *x + *x + *x + *x;", "4:25: expected at most 4 unordered accesses"},
      {"/* open", "4:1: expected '*/'"},
  };
  for (const auto& [body, message] : cases) {
    EXPECT_THAT(opencl_refusal(opencl_text({body}, "")), HasSubstr("t:" + message)) << body;
  }
}

TEST(OpenClC, AMistakeOutsideTheBodiesIsReportedWhereItIs) {
  const std::pair<std::string, std::string> cases[] = {
      {"{ x = 0; x = 1 } P0 () {}", "2:10: expected a location that has no initial value yet"},
      {"{ p = &x } P0 () {}", "2:7: expected a number, since memory holds no addresses"},
      {"{ x[1] = {1, 2} } P0 () {}", "2:14: expected '}' at the array's length"},
      {"{ x[99999] } P0 () {}", "2:5: expected an array of 1 to 1024 elements"},
      {"{ 1:r = 0 } P0 () {}", "2:3: expected a thread of this test"},
      {"{} P0 (int x) {}", "2:12: expected a pointer, found 'x'"},
      {"{} P0@qf 0 () {}", "2:7: expected 'sg', 'wg' or 'dev'"},
      {"{} P0 () {} P1 () {} scopeTree (device P0)", "2:32: expected P1 in this scope tree"},
      {"{} P0@wg 0 () {} scopeTree (device P0)", "2:36: expected one place for P0"},
      {"{} P0 () { int a; } exists 0:b = 0", "2:30: expected a register of P0, found 'b'"},
      {"{} P0 () {", "2:11: expected '}'"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(opencl_refusal("OPENCL t\n" + text), HasSubstr("t:" + message)) << text;
  }
}

TEST(OpenClC, DeepOrLongCodeIsRefused) {
  const auto repeated = [](const std::string& piece, const std::string& end) {
    std::string body;
    for (int i = 0; i < 20'000; ++i) body += piece;
    return opencl_refusal(opencl_text({body + end}, ""));
  };
  for (const char* piece : {"(", "{", "- ", "if (1) ", "1 + ", "r = ", "1 ? 1 : ", "x[", "(int)"}) {
    EXPECT_THAT(repeated(piece, "1;"), HasSubstr("nesting at most 100 deep")) << piece;
  }
  EXPECT_THAT(repeated(";", ""), HasSubstr("at most 4096 statements"));
  std::string orders = "*x";
  for (int i = 0; i < 20; ++i) orders = fmt::format("atomic_add(x, *y + *z + {})", orders);
  EXPECT_THAT(opencl_refusal(opencl_text({orders + ";"}, "")), HasSubstr("4096 instructions"));
  EXPECT_THAT(results_of("r = 0; while (1);"), IsEmpty());
}

}  // namespace
}  // namespace litmus
