#include "harness/nir/text/shader.h"

#include <fmt/format.h>

#include "harness/nir/text/body_reader.h"
#include "harness/nir/text/read_line.h"

namespace litmus::nir {
namespace {

// The next line that is neither blank nor a comment, trimmed.
std::optional<Cursor> next_line(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\0'; };
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    if (!line.empty() && !line.starts_with("//")) return Cursor(line);
  }
  return std::nullopt;
}

Attribute read_header_line(Cursor& cursor) {
  const std::string_view name = cursor.until(':');
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789 ") != std::string_view::npos)
    cursor.refuse();
  cursor.expect(":");
  cursor.skip_spaces();
  return {name, cursor.rest()};
}

void read_body(Cursor& heading, std::string_view& text, Shader& shader) {
  // A body comes straight after its declaration.
  if (shader.functions.empty() || !shader.functions.back().blocks.empty() ||
      heading.through(" {") != shader.functions.back().name)
    heading.refuse("a function of NIR is not declared");
  heading.expect_end();
  BodyReader reader(shader.functions.back());
  while (std::optional<Cursor> line = next_line(text))
    if (!reader.read(*line)) return;
  heading.refuse("the NIR ends inside a function");
}

}  // namespace

Shader read_shader(std::string_view text) {
  if (text.size() > longest_text)
    Cursor(text.substr(0, text.find('\n')))
        .refuse(fmt::format("the NIR is longer than {} MiB", longest_text >> 20U));
  Shader shader;
  shader.header.reserve(24);
  while (std::optional<Cursor> line = next_line(text)) {
    if (shader.header.empty() != line->rest().starts_with("shader: "))
      line->refuse("the NIR is not one shader");
    if (line->take("decl_var "))
      shader.variables.push_back(read_variable(*line));
    else if (line->take("decl_function "))
      shader.functions.push_back(
          {.name = line->until(' '),
           .is_entry_point = line->rest().find(" (entrypoint)") != std::string_view::npos});
    else if (line->take("impl "))
      read_body(*line, text, shader);
    else if (shader.functions.empty())
      shader.header.push_back(read_header_line(*line));
    else
      line->refuse();
  }
  if (shader.header.empty()) throw Unknown("the NIR is empty", "");
  return shader;
}

}  // namespace litmus::nir
