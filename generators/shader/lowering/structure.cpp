// Jumps that nest become ifs, loops, breaks and continues, as a person would have written them.
// Any others become one loop round a program counter.
#include <set>

#include "generators/shader/lowering/instructions.h"

namespace litmus::generators {
namespace {

class Structurer {
 public:
  Structurer(Code code, ThreadLowering& thread, const LowerInstruction& lower)
      : thread_(thread), lower_(lower) {
    std::vector<std::size_t> without_labels;  // each position, once the labels are gone
    for (const Instruction& each : code) {
      without_labels.push_back(code_.size());
      if (each.opcode != Opcode::label) code_.push_back(&each);
    }
    const ControlFlow flow(code);
    for (const Instruction* each : code_) {
      targets_.push_back(each->jumps() ? without_labels[flow.position_of(each->label)] : nowhere);
    }
  }

  ast::Block whole() { return function_body(0, code_.size()); }

 private:
  static constexpr std::size_t nowhere = ~std::size_t{0};

  // SPIR-V limits nesting, and its validator is very slow on deep nests.
  static constexpr unsigned deepest = 32;

  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t follow = nowhere;  // where control goes when it runs off the end
    std::size_t loop_head = nowhere;
    std::size_t loop_exit = nowhere;
    unsigned depth = 0;

    Range part(std::size_t from, std::size_t to, std::size_t then) const {
      return {from, to, then == end ? follow : then, loop_head, loop_exit, depth + 1};
    }
  };

  ast::Block function_body(std::size_t begin, std::size_t end) {
    ast::Block block;
    return nest({begin, end, end}, block) ? block : with_program_counter(begin, end);
  }

  // False if the jumps do not nest. Its helpers return where to go on, or then `nowhere`.
  bool nest(const Range& range, ast::Block& block) {
    if (range.depth > deepest) return false;
    for (std::size_t at = range.begin; at < range.end;) {
      const std::size_t back = at == range.loop_head ? nowhere : last_jump_to(at, range.end);
      if (back != nowhere) {
        at = nest_loop(at, back, range.depth + 1, block);
      } else if (code_[at]->jumps()) {
        at = nest_jump(at, range, block);
      } else {
        at = straight(at, block);
      }
      if (at == nowhere) return false;
    }
    return true;
  }

  std::size_t nest_loop(std::size_t head, std::size_t back, unsigned depth, ast::Block& block) {
    const bool always_repeats = code_[back]->opcode == Opcode::jump;
    ast::Block body;
    if (!nest({head, back, always_repeats ? head : back, head, back + 1, depth}, body))
      return nowhere;
    if (!always_repeats) body.push_back(ast::when(is_not_taken(back), {ast::Jump::leave_loop}));
    block.push_back(thread_.loop(std::move(body)));
    return back + 1;
  }

  std::size_t nest_jump(std::size_t at, const Range& range, ast::Block& block) {
    const bool always = code_[at]->opcode == Opcode::jump;
    const std::size_t target = targets_[at];
    if (target == range.loop_exit || target == range.loop_head) {
      const auto jump = target == range.loop_exit ? ast::Jump::leave_loop : ast::Jump::repeat_loop;
      block.push_back(always ? ast::Statement(jump) : ast::when(is_taken(at), {jump}));
      return always ? range.end : at + 1;
    }
    const std::size_t split = forward_within(at, range);
    if (split == nowhere || always) return split;

    const std::size_t last = split - 1;
    const std::size_t past_else =
        last > at && code_[last]->opcode == Opcode::jump ? forward_within(last, range) : nowhere;
    const std::size_t join = past_else == nowhere ? split : past_else;
    ast::If choice{is_not_taken(at)};
    if (!nest(range.part(at + 1, past_else == nowhere ? split : last, join), choice.then) ||
        !nest(range.part(split, join, join), choice.otherwise)) {
      return nowhere;
    }
    block.push_back(std::move(choice));
    return join;
  }

  std::size_t straight(std::size_t at, ast::Block& block) {
    if (code_[at]->opcode != Opcode::call_begin) {
      lower_(*code_[at], block);
      return at + 1;
    }
    const std::size_t past = past_call(at);
    if (!calls_.contains(at)) calls_[at] = {function_body(at + 1, past - 1)};
    block.push_back(calls_[at]);
    return past;
  }

  std::size_t forward_within(std::size_t jump, const Range& range) const {
    const std::size_t target = targets_[jump];
    if (target == range.follow) return range.end;
    return target > jump && target <= range.end ? target : nowhere;
  }

  std::size_t last_jump_to(std::size_t head, std::size_t end) const {
    for (std::size_t at = end; at-- > head;) {
      if (targets_[at] == head) return at;
    }
    return nowhere;
  }

  // The next position, past the whole of a call that begins here.
  std::size_t past_call(std::size_t at) const {
    int depth = 0;
    do {
      depth += code_[at]->opcode == Opcode::call_begin ? 1 : 0;
      depth -= code_[at]->opcode == Opcode::call_end ? 1 : 0;
      ++at;
    } while (depth > 0);
    return at;
  }

  ast::Expression is_taken(std::size_t at) {
    return thread_.condition(code_[at]->comparison, *code_[at]);
  }
  ast::Expression is_not_taken(std::size_t at) {
    return thread_.condition(negated(code_[at]->comparison), *code_[at]);
  }

  ast::Block with_program_counter(std::size_t begin, std::size_t end) {
    std::set<std::size_t> starts{begin, end};
    for (std::size_t at = begin; at < end; at = past_call(at)) {
      if (code_[at]->jumps()) starts.insert({at + 1, targets_[at]});
    }
    const ast::LocalId counter = thread_.temporary("next");
    ast::Block body;
    for (auto start = starts.begin(); *start != end; ++start) {
      const std::size_t stop = *std::next(start);
      ast::Block block;
      std::size_t at = *start;
      while (at < stop && !code_[at]->jumps()) at = straight(at, block);
      ast::Expression next = at == stop ? stop : targets_[at];
      if (at < stop && code_[at]->opcode == Opcode::branch) next = select(is_taken(at), next, stop);
      block.push_back(ast::Assign{counter, std::move(next)});
      body.push_back(ast::when(ast::equal(counter, *start), std::move(block)));
    }
    body.push_back(ast::when(ast::equal(counter, end), {ast::Jump::leave_loop}));
    return {ast::Assign{counter, begin}, thread_.loop(std::move(body))};
  }

  ThreadLowering& thread_;
  const LowerInstruction& lower_;
  std::vector<const Instruction*> code_;  // without its labels
  std::vector<std::size_t> targets_;
  std::map<std::size_t, ast::Call> calls_;  // kept, since a caller may be lowered twice
};

}  // namespace

ast::Block structure(Code code, ThreadLowering& thread, const LowerInstruction& lower) {
  return Structurer(code, thread, lower).whole();
}

ast::Block structure(Code code, ThreadLowering& thread) {
  return structure(code, thread,
                   [&](const Instruction& each, ast::Block& block) { thread.lower(each, block); });
}

}  // namespace litmus::generators
