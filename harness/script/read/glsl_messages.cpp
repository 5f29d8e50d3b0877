#include "harness/script/read/glsl_messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/spirv/reader.h"
#include "compiler/spirv/source.h"
#include "harness/script/read/limits.h"
#include "harness/script/read/number.h"
#include "litmus/format/format.h"

namespace litmus::script {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// glslang gives no column, but most of its messages begin with a token in quotes.
std::size_t column_in(std::string_view line, std::string_view message) {
  const std::size_t close = message.starts_with('\'') ? message.find("' :", 1) : nowhere;
  const std::string_view token = close == nowhere ? "" : message.substr(1, close - 1);
  for (std::size_t at = token.empty() ? nowhere : line.find(token); at != nowhere;
       at = line.find(token, at + 1)) {
    const auto joins = [&](std::size_t left) {
      return left < line.size() - 1 && is_word_character(line[left]) &&
             is_word_character(line[left + 1]);
    };
    if (!joins(at - 1) && !joins(at + token.size() - 1)) return at + 1;
  }
  const std::size_t first = line.find_first_not_of(" \t");
  return first == nowhere ? 1 : first + 1;
}

std::string_view tidied(std::string_view message) {
  if (message.starts_with("'' :")) message.remove_prefix(4);
  message = message.substr(0, message.find(" for header name: "));
  message.remove_prefix(std::min(message.find_first_not_of(' '), message.size()));
  return message.substr(0, message.find_last_not_of(' ') + 1);
}

// `file` may be any name, after a #line directive.
[[noreturn]] void fail_on_line(std::string_view file, std::size_t number, std::string_view message,
                               const SourceText& source, const std::deque<SourceText>& included) {
  const auto found = std::ranges::find(included, file, &SourceText::file);
  const std::string_view line = file == source.file()     ? source.line(number)
                                : found != included.end() ? found->line(number)
                                                          : "";
  throw ParseError(
      fmt::format("{}:{}:{}: {}", file, number, column_in(line, message), tidied(message)));
}

// The text after the comment that begins it, or all of it if none does.
std::string_view after_comment(std::string_view text) {
  if (text.starts_with("//")) return text.substr(std::min(text.find('\n'), text.size()));
  if (!text.starts_with("/*")) return text;
  return text.substr(std::min(text.find("*/", 2), text.size() - 2) + 2);
}

}  // namespace

std::string_view find_version(const SourceText& source, std::string_view code) {
  for (std::size_t before = nowhere; code.size() != before;) {
    before = code.size();
    code = after_comment(code.substr(std::min(code.find_first_not_of(" \t\n\f"), code.size())));
  }
  const std::string_view directive = code.substr(0, code.find_first_of("/\n"));
  std::string packed(directive);
  std::erase_if(packed, [](char c) { return c == ' ' || c == '\t'; });
  for (const std::string_view known : {"420", "430", "440", "450", "460", "310es", "320es"}) {
    const std::string plain = fmt::format("#version{}", known);
    if (packed == plain || (known[0] == '4' && packed == plain + "core")) return directive;
  }
  source.fail(code, fmt::format("expected #version 420 to 460, 310 es or 320 es, found {}",
                                code.empty() ? "no code" : in_quotes(directive)));
}

void check_expressions(const SourceText& source, std::string_view code) {
  std::size_t operators = 0;
  while (!(code = after_comment(code)).empty()) {
    if (std::string_view(";,{}#").find(code[0]) != nowhere) operators = 0;
    if (std::string_view("+-*/%&|^<>=?~![").find(code[0]) != nowhere &&
        ++operators > input_limits::glsl_operators) {
      source.fail(code, fmt::format("expected at most {} operators in one expression",
                                    input_limits::glsl_operators));
    }
    code.remove_prefix(1);
  }
}

void fail_with_glslang_log(std::string_view log, const SourceText& source, std::string_view start,
                           const std::deque<SourceText>& included) {
  // An error is "file:line: error: message" or "file: error: message".
  constexpr std::string_view marker = ": error: ";
  const std::size_t at = log.find(marker);
  if (at == nowhere) source.fail(start, log.substr(0, log.find('\n')));
  const std::string_view place = log.substr(0, at).substr(log.rfind('\n', at) + 1);
  const std::string_view message = log.substr(0, log.find('\n', at)).substr(at + marker.size());
  const std::size_t colon = place.rfind(':');
  const std::string_view file = place.substr(0, colon);
  const std::uint32_t line = colon == nowhere ? 0 : parse_word(place.substr(colon + 1)).value_or(0);
  if (line == 0) source.fail(start, tidied(message));
  fail_on_line(file, line, message, source, included);
}

void validate_glsl_module(const Shader& shader, const SourceText& source, std::string_view start,
                          const std::deque<SourceText>& included) {
  const auto fault = compiler::find_invalid(shader.spirv, {.is_lenient = true});
  if (!fault) return;
  const std::string problem = fault->problem();
  const std::string message =
      "the SPIR-V made from this is not valid: " + problem.substr(0, problem.find('\n'));
  std::map<std::uint32_t, std::string> files;
  std::optional<compiler::spirv::Inst> line;
  for (const compiler::spirv::Inst& in : compiler::spirv::read_instructions(shader.spirv)) {
    if (in.position() > fault->word()) break;
    if (in.opcode() == spv::Op::OpString) files[in.word(0)] = in.text(1);
    if (in.opcode() == spv::Op::OpLine) line = in;
  }
  if (!line) source.fail(start, message);
  fail_on_line(files[line->word(0)], line->word(1), message, source, included);
}

}  // namespace litmus::script
