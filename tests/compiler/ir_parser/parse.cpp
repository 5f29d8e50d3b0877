#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/errors.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/keywords.h"
#include "compiler/ir/rewrite.h"
#include "compiler/ir/validate.h"
#include "tests/compiler/ir_parser/parse.h"
#include "tests/compiler/ir_parser/tokens.h"

namespace litmus::compiler {
namespace {

class IrParser {
 public:
  explicit IrParser(std::string_view text) : tokens_(text) {}

  Shader parse() {
    if (tokens_.take("shader")) parse_header();
    while (const auto storage = take_one_of<Storage>(keywords::storages)) parse_variable(*storage);
    if (tokens_.peek() != "function") parse_function("main");
    while (tokens_.take("function")) parse_function(tokens_.word("a function's name"));
    if (!tokens_.at_end()) tokens_.fail("an instruction, a block or a function");
    for (Function& function : shader_.functions) {
      for_each_instruction(function, [&](Instruction& in) { resolve_callee(in); });
    }
    return std::move(shader_);
  }

 private:
  template <typename Enum, std::size_t Count>
  std::optional<Enum> take_one_of(const keywords::List<Count>& words) {
    for (std::size_t i = 0; i < Count; ++i) {
      if (tokens_.take(words[i])) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }

  template <typename Enum, std::size_t Count>
  Enum expect_one_of(const keywords::List<Count>& words, std::string_view what) {
    const auto found = take_one_of<Enum>(words);
    if (!found) tokens_.fail(what);
    return *found;
  }

  template <typename Owner, std::size_t Count>
  bool take_flag(const std::array<keywords::Flag<Owner>, Count>& flags, Owner& owner) {
    const auto found = std::find_if(flags.begin(), flags.end(),
                                    [&](const auto& flag) { return tokens_.take(flag.word); });
    if (found != flags.end()) owner.*found->member = true;
    return found != flags.end();
  }

  // name(1, 2, 3)
  template <std::size_t Count>
  std::array<Word, Count> numbers(std::string_view name, Word largest = ~Word{0}) {
    std::array<Word, Count> found{};
    tokens_.expect(name);
    for (Word& number : found) {
      tokens_.expect(&number == found.data() ? "(" : ",");
      number = tokens_.number(largest);
    }
    tokens_.expect(")");
    return found;
  }

  void parse_header() {
    shader_.stage = expect_one_of<ShaderStage>(keywords::stages, "a stage");
    if (tokens_.peek() == "size") shader_.workgroup_size = numbers<3>("size");
    shader_.memory_model =
        take_one_of<MemoryModel>(keywords::memory_models).value_or(MemoryModel::vulkan);
    while (take_flag(keywords::shader_flags, shader_)) continue;
    tokens_.end_line();
  }

  void parse_variable(Storage storage) {
    tokens_.expect("@");
    if (variables_.contains(tokens_.peek())) tokens_.fail("a new name");
    const std::string_view name = tokens_.word("a variable's name");
    variables_[name] = static_cast<VariableId>(shader_.variables.size());
    Variable& variable = shader_.variables.emplace_back(Variable{std::string(name), storage});
    if (keywords::has_binding(storage)) {
      variable.binding = numbers<1>("binding")[0];
    } else {
      variable.bytes = numbers<1>("bytes")[0];
    }
    variable.readable = !tokens_.take("write_only");
    variable.aliased = tokens_.take("aliased");
    tokens_.end_line();
  }

  // The first block's label may be left out, and so may a last plain return.
  void parse_function(std::string_view name) {
    tokens_.skip_blank_lines();
    Function& function = shader_.functions.emplace_back(Function{std::string(name)});
    do {
      Block& block = function.blocks.emplace_back();
      if (function.blocks.size() > 1 || tokens_.peek() == "b0") {
        tokens_.expect(fmt::format("b{}", function.blocks.size() - 1));
        if (tokens_.take("(")) block.parameters = values(")");
        tokens_.expect(":");
        tokens_.end_line();
      }
      parse_block(block);
    } while (!at_end_of_function());
  }

  bool at_end_of_function() const { return tokens_.at_end() || tokens_.peek() == "function"; }

  void parse_block(Block& block) {
    while (!at_end_of_function()) {
      const auto exit = take_one_of<Exit::Kind>(keywords::exits);
      if (exit) {
        block.exit = parse_exit(*exit);
      } else {
        block.instructions.push_back(parse_instruction());
      }
      tokens_.end_line();
      if (exit) return;
    }
  }

  Exit parse_exit(Exit::Kind kind) {
    if (kind == Exit::Kind::jump) return Exit::jump(edge());
    if (kind != Exit::Kind::branch) return {kind, operands()};
    Exit exit{kind, {operand()}};
    while (tokens_.take(",")) exit.edges.push_back(edge());
    return exit;
  }

  Edge edge() {
    Edge parsed{BlockId{tokens_.number(~Word{0}, "b")}};
    if (tokens_.take("(")) {
      parsed.arguments = operands();
      tokens_.expect(")");
    }
    return parsed;
  }

  Instruction parse_instruction() {
    Instruction in;
    if (tokens_.peek() == "%") in.results = values("=");
    in.op = operation();
    if (in.op == Op::atomic) {
      in.atomic = expect_one_of<AtomicOp>(keywords::atomics, "an atomic operation");
      in.sharing = Sharing::atomic;
    }
    if (in.op == Op::input) in.input = expect_one_of<Input>(keywords::inputs, "an input");
    if (in.op == Op::call) {
      in.callee = static_cast<FunctionId>(callees_.size());
      callees_.push_back(tokens_.word("a function's name"));
    }
    while ((is_access(in) || in.op == Op::barrier) && take_attribute(in)) continue;
    if (is_access(in)) {
      parse_address(in);
      while (tokens_.take(",")) in.operands.push_back(operand());
    } else {
      in.operands = operands();
    }
    return in;
  }

  Op operation() {
    for (std::size_t op = 0; op < op_count; ++op) {
      if (tokens_.take(effects_of(static_cast<Op>(op)).name)) return static_cast<Op>(op);
    }
    tokens_.fail("an operation");
  }

  bool take_attribute(Instruction& in) {
    if (tokens_.take("gather")) {
      tokens_.expect("(");
      in.execution = expect_one_of<Scope>(keywords::scopes, "a scope");
      tokens_.expect(")");
    } else if (tokens_.take("volatile")) {
      in.is_volatile = true;
    } else if (const auto sharing = take_one_of<Sharing>(keywords::sharings)) {
      in.sharing = *sharing;
    } else if (const auto scope = take_one_of<Scope>(keywords::scopes)) {
      in.scope = *scope;
    } else if (tokens_.take("unequal")) {
      while (take_semantics(in.unequal)) continue;
    } else {
      return take_semantics(in.semantics);
    }
    return true;
  }

  bool take_semantics(Semantics& semantics) {
    const auto bit = take_one_of<unsigned>(keywords::mode_bits);
    if (bit) semantics.modes = semantics.modes | static_cast<Modes>(1U << *bit);
    return bit || take_flag(keywords::semantics, semantics);
  }

  void parse_address(Instruction& in) {
    in.operands.push_back(operand());
    tokens_.expect("[");
    in.operands.push_back(operand());
    tokens_.expect("]");
    if (!in.is_pair()) return;
    const auto elements = numbers<2>("words", 255);
    std::copy(elements.begin(), elements.end(), in.pair.elements.begin());
    in.pair.times_64 = tokens_.take("times_64");
  }

  ValueId value() {
    tokens_.expect("%");
    const auto [place, is_new] = values_.try_emplace(tokens_.word("a value's name"));
    if (is_new) place->second = shader_.new_value();
    return place->second;
  }

  std::vector<ValueId> values(std::string_view closer) {
    std::vector<ValueId> list{value()};
    while (tokens_.take(",")) list.push_back(value());
    tokens_.expect(closer);
    return list;
  }

  Operand operand() {
    if (tokens_.peek() == "%") return value();
    if (!tokens_.take("@")) return tokens_.number(~Word{0});
    if (!variables_.contains(tokens_.peek())) tokens_.fail("a declared variable");
    return variables_[tokens_.word("a variable's name")];
  }

  Operands operands() {
    if (tokens_.at_end_of_line()) return {};
    Operands list{operand()};
    while (tokens_.take(",")) list.push_back(operand());
    return list;
  }

  // An unknown name becomes an index past the end, which validation reports.
  void resolve_callee(Instruction& in) const {
    if (in.op != Op::call) return;
    const auto& all = shader_.functions;
    const auto named = [&](const Function& each) { return each.name == callees_[slot(in.callee)]; };
    in.callee = static_cast<FunctionId>(std::find_if(all.begin(), all.end(), named) - all.begin());
  }

  Tokens tokens_;
  Shader shader_;
  std::map<std::string_view, ValueId> values_;
  std::map<std::string_view, VariableId> variables_;
  std::vector<std::string_view> callees_;  // a call's `callee` indexes this until it is resolved
};

}  // namespace

Shader parse_ir(std::string_view text) {
  Shader shader = IrParser(text).parse();
  validate(shader);
  renumber_values(shader);
  return shader;
}

}  // namespace litmus::compiler
