// A SIMD-group runs through the blocks in order, and r0l holds how many blocks each lane has yet
// to sit out. A lane takes an edge by putting its length there, and every block begins with
// `pop_exec 1`, which counts down and wakes the lanes at 0. Lanes therefore meet again at the
// first block that their paths share, whether or not the source was structured.
//
// A loop is followed by one more block, where its backward edges lead. If any lane is awake there,
// it adds the loop's length to the count of those that are not, and jumps back.
#include <algorithm>

#include "compiler/backend/select_memory.h"
#include "compiler/errors.h"
#include "compiler/ir/divergence.h"
#include "compiler/ir/effects.h"

namespace litmus::compiler {
namespace {

constexpr agx::Operand countdown = agx::reg(0, agx::Width::b16);
constexpr std::size_t largest_nest = 3;

agx::SpecialRegister special_register(Input input) {
  using Special = agx::SpecialRegister;
  const auto along = [&](Special x, Input first) {
    return Special(slot(x) + slot(input) - slot(first));
  };
  if (input <= Input::local_id_z) return along(Special::thread_in_threadgroup_x, Input::local_id_x);
  if (input <= Input::workgroup_id_z)
    return along(Special::threadgroup_in_grid_x, Input::workgroup_id_x);
  switch (input) {
    case Input::local_index: return Special::thread_index_in_threadgroup;
    case Input::subgroup_id: return Special::simdgroup_index_in_threadgroup;
    case Input::subgroup_lane: return Special::thread_index_in_simdgroup;
    case Input::began_as_helper: return Special::is_active_thread;
    default: return along(Special::thread_in_grid_x, Input::pixel_x);
  }
}

// The values that something needs in a register, and not merely as a condition.
std::vector<bool> needed_as_words(const Shader& shader) {
  std::vector<bool> needed(shader.value_count);
  const auto note = [&](const Operands& operands, bool first_is_condition) {
    for (std::size_t i = first_is_condition ? 1 : 0; i < operands.size(); ++i) {
      if (operands[i].is_value()) needed[operands[i].bits] = true;
    }
  };
  for (const Block& block : shader.entry().blocks) {
    for (const Instruction& in : block.instructions) {
      note(in.operands, in.op == Op::select || tests_for_zero(in));
    }
    for (const Edge& edge : block.exit.edges) note(edge.arguments, false);
  }
  return needed;
}

class Selector {
 public:
  explicit Selector(const Shader& shader) : emitter_(shader), function_(shader.entry()) {}

  MachineShader run() {
    lay_out();
    const Divergence divergence(emitter_.shader, flow_);
    for (std::size_t block = 0; block < function_.blocks.size(); ++block) {
      begin_block(start_[flow_.dominator(block)], flow_.in_loop(block));
      if (block == 0) initialise();
      if (is_worth_skipping(divergence, block)) {
        emitter_.emit({.op = agx::Op::jmp_none, .target = static_cast<int>(position() + 1)});
      }
      for (std::size_t i = 0; i < function_.blocks[block].instructions.size(); ++i)
        select(block, i);
      select_exit(block);
      for (const std::size_t header : loops_ending_[block]) close_loop(header);
    }
    if (!falls_off_the_end()) begin_block(0, false);
    emitter_.emit({agx::Op::stop});
    return std::move(emitter_.machine);
  }

 private:
  void lay_out() {
    const std::size_t count = function_.blocks.size();
    start_.resize(count);
    repeat_.resize(count);
    loops_ending_.resize(count);
    for (std::size_t header = count; header-- > 0;) {
      if (const auto end = flow_.loop_end(header)) loops_ending_[*end].push_back(header);
    }
    for (std::size_t block = 0; block < count; ++block) {
      start_[block] = end_++;
      for (const std::size_t header : loops_ending_[block]) repeat_[header] = end_++;
    }
  }

  // Only the last block ends the invocation, so every lane is awake for the stop.
  bool falls_off_the_end() const {
    const auto ends = [](const Block& block) { return block.exit.edges.empty(); };
    return std::find_if(function_.blocks.begin(), function_.blocks.end(), ends) ==
           function_.blocks.end() - 1;
  }

  // A block that all lanes run or none does is often idle, but one that some run seldom is.
  bool is_worth_skipping(const Divergence& divergence, std::size_t block) const {
    const auto& from = flow_.predecessors(block);
    return from.size() == 1 && function_.blocks[from[0]].exit.kind == Exit::Kind::branch &&
           !divergence.is_partial(block) && block + 1 < function_.blocks.size() &&
           function_.blocks[block].instructions.size() > 1;
  }

  std::size_t position() const { return emitter_.machine.blocks.size() - 1; }

  void begin_block(std::size_t dominator, bool in_loop) {
    emitter_.machine.blocks.push_back({.dominator = dominator, .in_loop = in_loop});
    if (position() != 0) emitter_.emit({agx::Op::pop_exec});
  }

  void initialise() {
    if (function_.blocks.size() > 1) emitter_.move(countdown, agx::immediate(0));
    bool asks = false;
    for_each_instruction(function_, [&](const Instruction& in) { asks |= in.op == Op::is_helper; });
    if (asks) is_helper_ = read_input(Input::began_as_helper);
  }

  agx::Operand read_input(Input input) {
    if (input >= Input::workgroups_x && input <= Input::workgroups_z) {
      return emitter_.uniform(Uniform::Kind::workgroups, slot(input) - slot(Input::workgroups_x));
    }
    const agx::Operand read =
        emitter_.compute({.op = agx::Op::get_sr, .special = special_register(input)});
    if (input == Input::began_as_helper) {
      emitter_.select(read, {read, agx::immediate(0)}, agx::immediate(1), agx::immediate(0));
    }
    return read;
  }

  void select(std::size_t block, std::size_t index) {
    const Instruction& in = function_.blocks[block].instructions[index];
    if (is_access(in)) return memory_.select_access(block, index);
    if (is_comparison(in.op) && !needed_[slot(in.results[0])]) return;
    switch (in.op) {
      case Op::barrier: return memory_.select_barrier(in);
      case Op::input: return emitter_.bind(in.results[0], read_input(in.input));
      case Op::pointer: return emitter_.bind(in.results[0], emitter_.gather(in.operands));
      case Op::buffer_size: {
        const Word binding = emitter_.shader[in.base().variable()].binding;
        return emitter_.bind(in.results[0], emitter_.uniform(Uniform::Kind::buffer_size, binding));
      }
      case Op::is_helper: return emitter_.move(emitter_.place(in.results[0]), is_helper_);
      case Op::demote:
        if (!is_helper_.is_none()) emitter_.move(is_helper_, agx::immediate(1));
        return emitter_.emit({agx::Op::sample_mask, {}, {agx::immediate(255), agx::immediate(0)}});
      default: return select_arithmetic(emitter_, in);
    }
  }

  // The copies are parallel, and round a loop one parameter may be another's argument.
  void pass_arguments(const Edge& edge) {
    const std::vector<ValueId>& parameters = function_[edge.target].parameters;
    std::vector<agx::Operand> sources;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Operand argument = edge.arguments[i];
      const bool overwritten =
          std::find(parameters.begin(), parameters.begin() + i, argument) != parameters.begin() + i;
      sources.push_back(overwritten ? emitter_.gather({&argument, 1}) : emitter_.movable(argument));
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      emitter_.move(emitter_.place(parameters[i]), sources[i]);
    }
  }

  Word length(std::size_t from, const Edge& edge) const {
    const std::size_t to = slot(edge.target);
    return (to <= from ? repeat_[to] : start_[to]) - position();
  }

  void select_exit(std::size_t block) {
    const Exit& exit = function_.blocks[block].exit;
    if (exit.kind == Exit::Kind::branch) return select_branch(block, exit);
    if (exit.kind == Exit::Kind::jump) pass_arguments(exit.edges[0]);
    const Word blocks = exit.edges.empty() ? end_ - position() : length(block, exit.edges[0]);
    if (blocks > 1) emitter_.move(countdown, agx::immediate(blocks));
  }

  void select_branch(std::size_t block, const Exit& exit) {
    const Comparison comparison = select_condition(emitter_, exit.operands[0]);
    std::array<agx::Operand, 2> lengths;
    for (const std::size_t side : {0, 1}) {
      if (!exit.edges[side].arguments.empty()) throw InvalidIr("a branch's edge was not split");
      lengths[side] = resized(emitter_.source(length(block, exit.edges[side])), agx::Width::b16);
    }
    emitter_.select(countdown, comparison, lengths[0], lengths[1]);
  }

  void close_loop(std::size_t header) {
    begin_block(start_[header], true);
    emitter_.machine.blocks.back().repeats_from = start_[header];
    const auto count = [&](agx::Instruction step) {
      for (std::size_t left = position() - start_[header] + 1; left > 0; left -= step.nest) {
        step.nest = std::min(left, largest_nest);
        emitter_.emit(step);
      }
    };
    count({agx::Op::if_icmp, {}, {agx::immediate(0), agx::immediate(0)}});
    emitter_.emit({.op = agx::Op::jmp_any, .target = static_cast<int>(start_[header])});
    count({agx::Op::pop_exec});
  }

  Emitter emitter_;
  const Function& function_;
  const ControlFlow flow_{function_};
  MemorySelector memory_{emitter_};
  const std::vector<bool> needed_ = needed_as_words(emitter_.shader);
  agx::Operand is_helper_;

  // Positions among the machine's blocks.
  std::vector<std::size_t> start_;   // of each block
  std::vector<std::size_t> repeat_;  // of the block that closes each header's loop
  std::size_t end_ = 0;
  std::vector<std::vector<std::size_t>> loops_ending_;  // headers, innermost first
};

}  // namespace

MachineShader select_instructions(const Shader& shader) { return Selector(shader).run(); }

}  // namespace litmus::compiler
