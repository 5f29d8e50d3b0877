#include "harness/nir/text/body_reader.h"

#include <ranges>
#include <utility>

#include "harness/nir/text/block_order.h"
#include "harness/nir/text/read_line.h"

namespace litmus::nir {
namespace {

template <typename Elements>
void move_onto(Elements& to, Elements& from) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

}  // namespace

bool BodyReader::read(Cursor& cursor) {
  // Divergence is the compiler's own belief, and changes nothing that the shader means.
  if (!cursor.take("con ")) cursor.take("div ");

  if (cursor.at_digit() || cursor.rest().starts_with('@') || cursor.rest().starts_with("call ")) {
    add_instruction(cursor);
  } else if (cursor.take("block ")) {
    begin_block(cursor);
  } else if (cursor.take("if ")) {
    begin_if(cursor);
  } else if (cursor.take("loop")) {
    begin(cursor, {.part = Construct::Part::body, .header = function_.blocks.size()});
  } else if (cursor.take("}")) {
    if (constructs_.empty()) {
      finish(cursor);
      return false;
    }
    end_part(cursor);
  } else if (cursor.take("decl_var ")) {
    function_.variables.push_back(read_variable(cursor));
  } else if (cursor.take("preamble ")) {
    function_.preamble = cursor.until(' ');
  } else if (!read_jump(cursor)) {
    cursor.refuse();
  }
  cursor.expect_end();
  return true;
}

void BodyReader::begin_block(Cursor& cursor) {
  const std::uint32_t label = cursor.index("b");
  cursor.expect(":");
  if (!labels_.empty() && label <= labels_.back().first)
    cursor.refuse("the blocks of the NIR are out of order");
  const std::size_t block = function_.blocks.size();
  labels_.emplace_back(label, static_cast<BlockId>(block));
  function_.blocks.emplace_back();
  link(falling_, block);
  falling_.push_back({block, 0});
  is_open_ = true;
  has_jumped_ = false;
}

void BodyReader::add_instruction(Cursor& cursor) {
  std::vector<Instruction>& instructions = open_block(cursor).instructions;
  if (instructions.empty()) instructions.reserve(8);
  const Instruction& added = instructions.emplace_back(read_instruction(cursor));
  if (added.result) count(added.result->id);
  for (const Source& source : added.sources) count(source.id);
}

void BodyReader::begin_if(Cursor& cursor) {
  const Source tested = condition(cursor);
  Construct construct;
  // Nothing reaches an `if` that follows a jump.
  if (!has_jumped_) {
    open_block(cursor).exit = {.kind = Exit::Kind::branch, .condition = tested};
    construct.leaving.push_back({function_.blocks.size() - 1, 1});
  }
  begin(cursor, std::move(construct));
}

void BodyReader::begin(Cursor& cursor, Construct construct) {
  // A hint such as `// unroll` comes before the brace.
  if (cursor.take("  // "))
    cursor.through(" {");
  else
    cursor.expect(" {");
  if (constructs_.size() == deepest_nesting) cursor.refuse("the NIR is nested too deeply");
  constructs_.push_back(std::move(construct));
  is_open_ = has_jumped_ = false;
}

void BodyReader::end_part(Cursor& cursor) {
  using enum Construct::Part;
  Construct& construct = constructs_.back();
  is_open_ = has_jumped_ = false;
  if (construct.part == then && cursor.take(" else {")) {
    construct.part = otherwise;
    std::swap(falling_, construct.leaving);
    return;
  }
  move_onto(falling_, construct.continues);
  if (construct.part == body && cursor.take(" continue {")) {
    construct.part = continuing;
    return;
  }
  if (construct.part == body || construct.part == continuing) {
    if (construct.header == function_.blocks.size()) cursor.refuse("a loop of NIR has no block");
    link(falling_, construct.header);
  }
  move_onto(falling_, construct.leaving);
  constructs_.pop_back();
}

bool BodyReader::read_jump(Cursor& cursor) {
  const std::string_view word = cursor.identifier();
  if (word == "break" || word == "continue") {
    open_block(cursor);
    const auto outwards = std::views::reverse(constructs_);
    const auto loop = std::ranges::find_if(
        outwards, [](const Construct& open) { return open.part >= Construct::Part::body; });
    if (loop == outwards.end()) cursor.refuse("a jump of NIR is outside any loop");
    move_onto(word == "break" ? loop->leaving : loop->continues, falling_);
  } else if (word == "return" || word == "halt") {
    open_block(cursor).exit.kind = word == "halt" ? Exit::Kind::halt : Exit::Kind::leave_function;
  } else if (word == "goto") {
    read_goto(cursor);
  } else {
    return false;
  }
  falling_.clear();
  is_open_ = false;
  has_jumped_ = true;
  return true;
}

void BodyReader::read_goto(Cursor& cursor) {
  Exit& exit = open_block(cursor).exit;
  const std::size_t block = function_.blocks.size() - 1;
  exit.kind = Exit::Kind::jump;
  gotos_.push_back({{block, 0}, cursor.index(" b"), cursor.line()});
  if (!cursor.take(" if ")) return;
  exit.kind = Exit::Kind::branch;
  exit.condition = condition(cursor);
  gotos_.push_back({{block, 1}, cursor.index(" else b"), cursor.line()});
}

Block& BodyReader::open_block(const Cursor& cursor) {
  if (!is_open_) cursor.refuse("a line of NIR is outside any block");
  return function_.blocks.back();
}

Source BodyReader::condition(Cursor& cursor) {
  const Source source = read_source(cursor);
  count(source.id);
  return source;
}

void BodyReader::count(ValueId id) {
  function_.value_count = std::max(function_.value_count, static_cast<std::uint32_t>(id) + 1);
}

void BodyReader::link(Edges& edges, std::size_t block) {
  for (const Edge& edge : edges) {
    Exit& exit = function_.blocks[edge.block].exit;
    if (exit.kind != Exit::Kind::branch) exit.kind = Exit::Kind::jump;
    exit.targets[edge.target] = static_cast<BlockId>(block);
  }
  edges.clear();
}

BlockId BodyReader::labelled(std::uint32_t label, std::string_view line) const {
  const auto found = std::ranges::lower_bound(labels_, std::pair{label, BlockId{}});
  if (found == labels_.end() || found->first != label)
    Cursor(line).refuse("the NIR names a block that it does not have");
  return found->second;
}

void BodyReader::finish(const Cursor& cursor) {
  if (!cursor.rest().empty() || (!is_open_ && !has_jumped_)) cursor.refuse();
  for (const auto& [edge, label, line] : gotos_)
    function_.blocks[edge.block].exit.targets[edge.target] = labelled(label, line);
  for (Block& block : function_.blocks)
    for (Instruction& instruction : block.instructions)
      if (instruction.kind == Instruction::Kind::phi)
        for (Source& source : instruction.sources)
          source.from = labelled(static_cast<std::uint32_t>(source.from), instruction.line);
  if (!gotos_.empty()) gather_loops(function_);
}

}  // namespace litmus::nir
