#include "litmus/format/draft.h"

namespace litmus::format {
namespace {

bool some_line_opens_block(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('{', at)) != std::string_view::npos; ++at) {
    const std::size_t before = at == 0 ? at : text.find_last_not_of(" \t", at - 1);
    if (before != std::string_view::npos && (text[before] == '\n' || text[before] == '\r')) {
      return true;
    }
  }
  return false;
}

// The rest of the line, short of a comment, or of the initial values if they share the line.
std::string_view unquoted_name(const Scanner& in) {
  std::string_view name = in.rest_of_line();
  if (!some_line_opens_block(in.rest())) name = name.substr(0, name.find('{'));
  for (const std::string_view comment : {" //", "\t//", " (*", "\t(*"}) {
    name = name.substr(0, name.find(comment));
  }
  return name.substr(0, name.find_last_not_of(" \t") + 1);
}

std::string read_name(Scanner& in) {
  if (in.at_line_start()) return stem_of(in.file());
  const std::string_view line = in.rest_of_line();
  if (line.starts_with('"') && line.find('"', 1) != std::string_view::npos) {
    Scanner ahead = in;
    ahead.quoted();
    if (ahead.at_line_start()) return in.quoted();
  }
  const std::string_view name = unquoted_name(in);
  in.advance(name.size());
  return name.empty() ? stem_of(in.file()) : std::string(name);
}

}  // namespace

void read_heading(Draft& draft) {
  Scanner& in = draft.in;
  draft.test.name = read_name(in);
  // herd's tools put free text here, such as "Cycle=Rfe PodRR Fre".
  while (in.peek() != '{') {
    if (in.at_end()) in.expected("'{' and the initial values");
    if (in.peek() == '"') {
      draft.test.comments.push_back(in.quoted());
    } else {
      in.advance(1);
    }
  }
}

}  // namespace litmus::format
