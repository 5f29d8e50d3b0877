#include "generators/shader/ast/source_printer.h"

#include <fmt/format.h>

#include <utility>

#include "generators/shader/ast/operators.h"

namespace litmus::generators::ast {

void SourcePrinter::print_main() {
  if (const std::vector<LocalId> locals = locals_in(shader_.main); !locals.empty()) {
    line(fmt::format("uint {};", names(locals, "")));
  }
  print(shader_.main);
}

void SourcePrinter::line(std::string_view text) {
  body_ += fmt::format("{:{}}{}\n", "", 2 * depth_, text);
}

std::string SourcePrinter::names(const std::vector<LocalId>& locals,
                                 std::string_view prefix) const {
  std::string text;
  for (const LocalId each : locals) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", prefix, shader_.locals[index(each)]);
  }
  return text;
}

std::string SourcePrinter::text(const Expression& expression) {
  const auto operand = [&](std::size_t i) {
    const Expression& each = expression.operands[i];
    return each.operands.empty() ? text(each) : fmt::format("({})", text(each));
  };
  switch (expression.operation) {
    case Operation::constant: return fmt::format("{}u", expression.value);
    case Operation::local: return local(LocalId{expression.value});
    case Operation::builtin: return builtin(static_cast<Builtin>(expression.value));
    case Operation::select: return fmt::format("{} ? {} : {}", operand(0), operand(1), operand(2));
    default: break;
  }
  const auto [opcode, token, is_signed] = binary_operator(expression.operation);
  if (!is_signed) return fmt::format("{} {} {}", operand(0), token, operand(1));
  std::string result = fmt::format("{} {} {}", cast("int", text(expression.operands[0])), token,
                                   cast("int", text(expression.operands[1])));
  return expression.operation >= Operation::equal ? result : cast("uint", result);
}

void SourcePrinter::print(const Block& block) {
  for (const Statement& statement : block) {
    statement.visit([this](const auto& each) { print(each); });
  }
}

void SourcePrinter::nested(const Block& block) {
  ++depth_;
  print(block);
  --depth_;
}

void SourcePrinter::print(const Assign& assign) {
  line(fmt::format("{} = {};", local(assign.local), text(assign.value)));
}

void SourcePrinter::print(const If& choice, std::string_view opening) {
  line(fmt::format("{}if ({}) {{", opening, text(choice.condition)));
  nested(choice.then);
  const Block& otherwise = choice.otherwise;
  if (otherwise.size() == 1 && std::holds_alternative<If>(otherwise.front())) {
    print(std::get<If>(otherwise.front()), "} else ");
    return;
  }
  if (!otherwise.empty()) line("} else {");
  nested(otherwise);
  line("}");
}

void SourcePrinter::print(const Loop& loop) {
  line("for (;;) {");
  nested(loop.body);
  line("}");
}

void SourcePrinter::print(const Call& call) {
  const std::string name = fmt::format("callee{}", calls_++);
  const std::vector<LocalId> locals = locals_in(call.body);
  line(fmt::format("{}({});", name, arguments(locals)));
  std::string caller = std::exchange(body_, {});
  const int caller_depth = std::exchange(depth_, 1);
  const bool was_in_callee = std::exchange(is_in_callee_, true);
  print(call.body);
  functions_ += fmt::format("void {}({}) {{\n{}}}\n\n", name, parameters(locals), body_);
  body_ = std::move(caller);
  depth_ = caller_depth;
  is_in_callee_ = was_in_callee;
}

void SourcePrinter::print(Jump jump) { line(jump == Jump::leave_loop ? "break;" : "continue;"); }

void SourcePrinter::print(const Comment& comment) { line("// " + comment.text); }

}  // namespace litmus::generators::ast
