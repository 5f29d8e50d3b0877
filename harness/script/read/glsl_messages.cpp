#include "harness/script/read/glsl_messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/spirv/reader.h"
#include "compiler/spirv/source.h"
#include "harness/script/read/glsl_text.h"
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
  if (message.starts_with("memory exhausted")) return "brackets or statements are nested too deep";
  if (message.find("Recursion detected") != nowhere)
    return "a function calls itself, which GLSL does not allow";
  if (message.starts_with("'' :")) message.remove_prefix(4);
  message = message.substr(0, message.find(" for header name: "));
  message.remove_prefix(std::min(message.find_first_not_of(' '), message.size()));
  return message.substr(0, message.find_last_not_of(' ') + 1);
}

// `file` may be any name, after a #line directive.
[[noreturn]] void fail_on_line(std::string_view name, std::size_t number, std::string_view message,
                               const SourceText& source, const std::deque<SourceText>& included) {
  const std::string file = from_glslang_name(name);
  const auto found = std::ranges::find(included, file, &SourceText::file);
  const std::string_view line = file == source.file()     ? source.line(number)
                                : found != included.end() ? found->line(number)
                                                          : "";
  std::size_t column = column_in(line, message);
  std::string problem(tidied(message));
  // glslang quotes only one byte of such a character.
  if (problem.size() > 1 && problem[0] == '\'' && is_foreign(problem[1])) {
    column = std::ranges::find_if(line, is_foreign) - line.begin() + 1;
    problem =
        "expected only ASCII outside comments, found " + in_quotes(line.substr(column - 1, 3));
  }
  throw ParseError(fmt::format("{}:{}:{}: {}", file, number, column, problem));
}

}  // namespace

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
