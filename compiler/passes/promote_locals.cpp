// No other invocation can reach a local variable, so a load of one is whatever this invocation
// last stored there. Each word is followed through the blocks as a value, with a parameter where
// paths disagree. An offset that is not constant selects among all the variable's words.
#include <algorithm>
#include <utility>

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/limits.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

class Promotion {
 public:
  explicit Promotion(Shader& shader)
      : shader_(shader), function_(shader.entry()), builder_(shader, function_) {
    for (const Variable& variable : shader.variables) {
      first_word_.push_back(word_count_);
      if (variable.storage == Storage::local)
        max_local_words.check(word_count_ += variable.bytes / 4);
    }
  }

  bool run() {
    if (word_count_ == 0) return false;
    const ControlFlow flow(function_);
    at_exit_.resize(function_.blocks.size());
    parameter_words_.resize(function_.blocks.size());
    for (std::size_t block = 0; block < function_.blocks.size(); ++block) {
      builder_.move_to(static_cast<BlockId>(block));
      enter(flow, block);
      promote(std::exchange(builder_.block().instructions, {}));
      at_exit_[block] = std::move(words_);
    }
    pass_arguments();
    substitution_.apply(function_);
    return changed_;
  }

 private:
  struct Span {
    std::size_t first, end;
  };

  bool is_local(Operand base) const {
    return base.is_variable() && shader_[base.variable()].storage == Storage::local;
  }

  // The words that an access may touch. A base that is not yet known may be any local.
  Span span_of(const Instruction& access) const {
    if (access.base().is_value()) return {0, word_count_};
    if (!is_local(access.base())) return {0, 0};
    const std::size_t first = first_word_[access.base().bits];
    const std::size_t end = first + shader_[access.base().variable()].bytes / 4;
    if (!access.offset().is_constant()) return {first, end};
    const std::size_t word = first + access.offset().bits / 4;
    return word < end ? Span{word, word + 1} : Span{0, 0};
  }

  std::vector<bool> stored_in_loop(const ControlFlow& flow, std::size_t header) const {
    std::vector<bool> stored(word_count_);
    if (!flow.loop_end(header)) return stored;
    for (std::size_t block = header; block <= *flow.loop_end(header); ++block) {
      for (const Instruction& in : function_.blocks[block].instructions) {
        if (!writes_memory(in)) continue;
        const Span span = span_of(in);
        std::fill(stored.begin() + span.first, stored.begin() + span.end, true);
      }
    }
    return stored;
  }

  void enter(const ControlFlow& flow, std::size_t block) {
    const auto& from = flow.predecessors(block);
    words_ = from.empty() ? Operands(word_count_) : at_exit_[from.front()];
    if (from.size() < 2) return;
    const std::vector<bool> stored = stored_in_loop(flow, block);
    for (std::size_t word = 0; word < word_count_; ++word) {
      const auto disagrees = [&](std::size_t other) {
        return other < block && at_exit_[other][word] != words_[word];
      };
      if (!stored[word] && std::none_of(from.begin(), from.end(), disagrees)) continue;
      words_[word] = builder_.block().parameters.emplace_back(builder_.new_value());
      parameter_words_[block].push_back(word);
    }
  }

  void promote(std::vector<Instruction> instructions) {
    for (Instruction& in : instructions) {
      substitution_.apply(in.operands);
      if (is_access(in) && is_local(in.base())) {
        promote_access(in);
        changed_ = true;
      } else if (const auto known = known_result(in)) {
        substitution_.replace(in.results[0], *known);
        changed_ = true;
      } else {
        builder_.keep(std::move(in));
      }
    }
  }

  // Offsets that have just become constant spare their users a chain of selects.
  static std::optional<Operand> known_result(const Instruction& in) {
    if (in.op != Op::add && in.op != Op::shl && in.op != Op::mul) return std::nullopt;
    return simplify(in.op, in.operands[0], in.operands[1]);
  }

  void promote_access(const Instruction& access) {
    if (access.op == Op::atomic) throw UnsupportedSpirv("an atomic on an invocation's own memory");
    const Span span = span_of(access);
    Operand loaded;
    for (std::size_t word = span.first; word < span.end; ++word) {
      const Word offset = 4 * (word - first_word_[access.base().bits]);
      const Operand hit =
          span.end - span.first == 1 ? 1 : builder_.emit(Op::equal, access.offset(), offset);
      if (access.op == Op::store) {
        words_[word] = builder_.emit(Op::select, hit, access.stored(), words_[word]);
      } else {
        loaded = builder_.emit(Op::select, hit, words_[word], loaded);
      }
    }
    if (access.op == Op::load) substitution_.replace(access.results[0], loaded);
  }

  void pass_arguments() {
    for (std::size_t block = 0; block < function_.blocks.size(); ++block) {
      for (Edge& edge : function_.blocks[block].exit.edges) {
        for (const std::size_t word : parameter_words_[slot(edge.target)]) {
          edge.arguments.push_back(at_exit_[block][word]);
          changed_ = true;
        }
      }
    }
  }

  Shader& shader_;
  Function& function_;
  Builder builder_;
  Substitution substitution_;
  bool changed_ = false;

  std::vector<std::size_t> first_word_;  // for each variable
  std::size_t word_count_ = 0;
  Operands words_;  // what every local word holds now
  std::vector<Operands> at_exit_;
  std::vector<std::vector<std::size_t>> parameter_words_;
};

}  // namespace

bool promote_locals(Shader& shader) { return Promotion(shader).run(); }

}  // namespace litmus::compiler
