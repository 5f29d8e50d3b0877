// decl_var [qualifiers] [mode] INTERP_MODE_X access... [format] type name [(places)] [= value]
#include "harness/nir/text/read_line.h"

namespace litmus::nir {

Variable read_variable(Cursor& cursor) {
  Variable variable{.line = cursor.line()};
  std::vector<std::string_view>& words = variable.qualifiers;
  // A temporary's mode is not printed, which leaves two spaces.
  while (!cursor.rest().starts_with("INTERP_MODE_")) words.push_back(cursor.through(" "));
  if (words.empty()) cursor.refuse();
  variable.mode = words.back();
  words.pop_back();

  const std::size_t before_interpolation = words.size();
  do {
    words.push_back(cursor.until(' '));
  } while (cursor.take(" ") && !cursor.rest().starts_with('(') && !cursor.rest().starts_with("= "));
  if (words.size() < before_interpolation + 3) cursor.refuse();
  variable.name = words.back();
  words.pop_back();
  variable.type = words.back();
  words.pop_back();

  if (cursor.take("(")) {
    Cursor places(cursor.through(")"));
    do {
      variable.places.push_back(places.until(','));
    } while (places.take(", "));
    if (cursor.take(" compact")) words.emplace_back("compact");
    cursor.skip_spaces();
  }
  if (cursor.take("= ")) variable.initialiser = cursor.take_count(std::string_view::npos);
  cursor.expect_end();
  return variable;
}

}  // namespace litmus::nir
