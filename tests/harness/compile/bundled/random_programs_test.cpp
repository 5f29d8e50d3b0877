// Random unstructured programs through every pass, against a direct reading of their IR.
#include <algorithm>
#include <map>
#include <random>

#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/rewrite.h"
#include "tests/compiler/ir_parser/parse.h"
#include "tests/harness/compile/bundled/execute.h"

namespace litmus::compiler {
namespace {

constexpr Word lanes = 4;
constexpr Word words_per_lane = 4;
constexpr VariableId results{0};
constexpr VariableId scratch{1};
constexpr VariableId locals{2};
constexpr Word fuel = 4 * words_per_lane;  // the offset of the local that bounds every loop

// Each lane keeps to its own words of the results and of workgroup memory.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {
    builder_.new_block();
    const Operand lane = builder_.input(Input::local_index);
    own_ = builder_.emit(Op::mul, lane, 4 * words_per_lane);
    for (Word word = 0; word < words_per_lane; ++word) {
      store(locals, 4 * word, builder_.emit(Op::add, lane, word));
      store(scratch, builder_.emit(Op::add, own_, 4 * word), word);
    }
    store(locals, fuel, 6);
    const BlockId end = builder_.new_block();
    region(end, {end}, 3);
    builder_.move_to(end);
    for (Word word = 0; word < words_per_lane; ++word) {
      const Operand at = builder_.emit(Op::add, own_, 4 * word);
      const Operand both = builder_.emit(Op::add, load(scratch, at), load(locals, 4 * word));
      store(results, at, builder_.emit(Op::bit_xor, load(results, at), both));
    }
    order_blocks(shader.entry());
  }

  Shader shader{.workgroup_size = {lanes, 1, 1},
                .variables = {{"results", Storage::buffer},
                              {"scratch", Storage::shared, 0, 4 * words_per_lane* lanes},
                              {"locals", Storage::local, 0, fuel + 4}},
                .functions = {{"main"}}};

 private:
  Word below(Word count) { return random_() % count; }
  Operand load(VariableId base, Operand at) {
    return builder_.append({Op::load, {base, at}}, 1)[0];
  }
  void store(VariableId base, Operand at, Operand value) {
    builder_.keep({Op::store, {base, at, value}});
  }

  std::pair<VariableId, Operand> place() {
    const VariableId base = below(2) == 0 ? locals : VariableId{below(2)};
    const Operand at =
        below(6) == 0 ? builder_.emit(Op::bit_and, expression(1), 12) : 4 * below(words_per_lane);
    return {base, base == locals ? at : builder_.emit(Op::add, own_, at)};
  }

  Operand expression(int depth) {
    if (depth == 0 && below(3) == 0) return below(4) == 0 ? static_cast<Word>(random_()) : below(4);
    if (depth == 0) return std::apply([&](auto... where) { return load(where...); }, place());
    const Operand a = expression(depth - 1);
    const Operand b = expression(below(depth));
    const auto op = static_cast<Op>(below(slot(Op::find_msb) + 1));
    return builder_.emit(op, a, effects_of(op).operands > 1 ? b : 0,
                         op == Op::select ? expression(0) : 0);
  }

  // Fills the current block and ends at `next`, or leaves for any of the blocks in `escapes`.
  void region(BlockId next, std::vector<BlockId> escapes, int depth) {
    for (Word count = below(4); count > 0; --count) {
      const auto [base, at] = place();
      store(base, at, expression(below(3)));
    }
    if (depth == 0) {
      builder_.block().exit = Exit::jump({below(4) == 0 ? escapes[below(escapes.size())] : next});
      return;
    }
    const BlockId inner = builder_.new_block();
    const BlockId rest = builder_.new_block();
    if (below(3) == 0) {
      const BlockId header = builder_.new_block();
      builder_.block().exit = Exit::jump({header});
      builder_.move_to(header);
      const Operand left = load(locals, fuel);
      store(locals, fuel, builder_.emit(Op::sub, left, 1));
      builder_.block().exit = Exit::branch(builder_.emit(Op::sless, 0, left), {inner}, {rest});
      fill(inner, header, escapes, {header, rest}, depth);
    } else {
      builder_.block().exit =
          Exit::branch(builder_.emit(Op::bit_and, expression(1), 1), {inner}, {rest});
      fill(inner, below(2) == 0 ? rest : next, escapes, {rest}, depth);
    }
    fill(rest, next, escapes, {}, depth);
  }

  void fill(BlockId block, BlockId next, std::vector<BlockId> escapes,
            const std::vector<BlockId>& more, int depth) {
    escapes.insert(escapes.end(), more.begin(), more.end());
    builder_.move_to(block);
    region(next, std::move(escapes), depth - 1);
  }

  std::mt19937 random_;
  Builder builder_{shader, shader.entry()};
  Operand own_;
};

void read_directly(const Shader& shader, Word lane, harness::Words& out) {
  std::vector<Word> values(shader.value_count);
  std::map<std::pair<Word, Word>, Word> memory;
  const auto get = [&](Operand operand) {
    return operand.is_value() ? values[operand.bits] : operand.bits;
  };
  for (const Block* block = shader.entry().blocks.data();;) {
    for (const Instruction& in : block->instructions) {
      std::array<Word, 3> words{};
      std::transform(in.operands.begin(), in.operands.end(), words.begin(), get);
      if (in.op == Op::store) {
        memory[{words[0], words[1]}] = words[2];
        if (in.base() == results) out[words[1] / 4] = words[2];
      } else {
        values[slot(in.results[0])] = in.op == Op::input ? lane
                                      : in.op == Op::load
                                          ? memory[{words[0], words[1]}]
                                          : evaluate(in.op, words[0], words[1], words[2]);
      }
    }
    const Exit& exit = block->exit;
    if (exit.edges.empty()) return;
    const bool second = exit.kind == Exit::Kind::branch && get(exit.operands[0]) == 0;
    block = &shader.entry()[exit.edges[second ? 1 : 0].target];
  }
}

TEST(RandomPrograms, ComputeWhatTheirIrSays) {
  const generators::Dispatch dispatch =
      harness::dispatch_of({}, {{harness::Words(lanes * words_per_lane)}});
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Shader shader = RandomProgram(seed).shader;
    harness::Words expected(lanes * words_per_lane);
    for (Word lane = 0; lane < lanes; ++lane) read_directly(shader, lane, expected);
    ASSERT_THAT(harness::outcomes_of(harness::bind_memory(compile(shader), dispatch)),
                ::testing::ElementsAre(expected))
        << "seed " << seed << '\n'
        << print(shader);
  }
}

TEST(RandomPrograms, PrintAndParseBackAfterEveryPass) {
  const auto round_trip = [](std::string_view pass, Shader shader, bool) {
    renumber_values(shader);
    EXPECT_TRUE(parse_ir(print(shader)) == shader) << pass << '\n' << print(shader);
  };
  for (unsigned seed = 0; seed < 20; ++seed) {
    Shader shader = RandomProgram(seed).shader;
    run_ir_passes(shader, standard_pipeline(), {round_trip});
  }
}

}  // namespace
}  // namespace litmus::compiler
