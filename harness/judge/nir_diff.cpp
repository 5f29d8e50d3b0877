#include "harness/judge/nir_diff.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "results/line_diff.h"

namespace litmus::harness {
namespace {

using Lines = std::vector<std::string>;
using Names = std::map<std::string, std::string, std::less<>>;

std::string without_noise(std::string_view line) {
  const bool opens = line.ends_with('{');
  if (const std::size_t comment = line.find("//"); comment != std::string_view::npos)
    line = line.substr(0, comment);
  std::string plain;
  for (const char c : line)
    if (c != ' ' || (!plain.empty() && plain.back() != ' ')) plain += c;
  if (plain.starts_with("con ") || plain.starts_with("div ")) plain.erase(0, 4);
  if (plain.ends_with(' ')) plain.pop_back();
  return opens && !plain.ends_with('{') ? plain + " {" : plain;
}

// The line with each `%12` and `b3` replaced by what `rename` gives for it.
std::string with_names(std::string_view line, const auto& rename) {
  const auto is_in_word = [&](std::size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_');
  };
  std::string result;
  for (std::size_t at = 0; at < line.size();) {
    const bool may_begin = line[at] == '%' || (line[at] == 'b' && !is_in_word(at - 1));
    const std::size_t end =
        may_begin ? std::min(line.find_first_not_of("0123456789", at + 1), line.size()) : at;
    if (end > at + 1 && !is_in_word(end)) {
      result += rename(std::string(line.substr(at, end - at)));
      at = end;
    } else {
      result += line[at++];
    }
  }
  return result;
}

// Each function numbers its own values, so a name is known by its function's too.
class Listing {
 public:
  explicit Listing(std::string_view text) : lines(plain_nir(text)) {
    Names operations;
    std::string function;
    for (const std::string& indented : lines) {
      const std::string line = indented.substr(indented.find_first_not_of(' '));
      if (line.starts_with("impl ")) function = line;
      functions.push_back(function);
      const std::size_t equals = line.find(" = ");
      std::string first;
      with_names(line,
                 [&](const std::string& name) { return first = first.empty() ? name : first; });
      const bool defines =
          line.starts_with("block ") ||
          (first.starts_with('%') && line.find(first) < equals && equals != std::string::npos);
      defined.push_back(defines ? first : "");
      outlines.push_back(
          line.substr(0, line.find(' ', equals == std::string::npos ? 0 : equals + 3)));
      outlines.back() = with_names(outlines.back(), [](const std::string&) { return ""; });
      shapes.push_back(with_names(line, [&](const std::string& name) {
        return name == defined.back() ? "" : operations[function + name];
      }));
      if (defines) operations[function + first] = outlines.back();
    }
  }

  Lines lines;
  // One for each line.
  Lines functions;
  Lines defined;
  Lines shapes;    // with each value's operation for its number
  Lines outlines;  // the operation alone
};

// Gives what `after` defines the name that it has in `before`, where their keys line up.
void pair_names(const Listing& before, const Listing& after, Lines Listing::* keys, Names& names,
                std::set<std::string>& taken) {
  const auto views = [&](const Listing& of) {
    return std::vector<std::string_view>((of.*keys).begin(), (of.*keys).end());
  };
  std::size_t old_line = 0;
  std::size_t new_line = 0;
  for (const std::string& line : results::whole_diff(views(before), views(after))) {
    if (line[0] == ' ' && !before.defined[old_line].empty() && !after.defined[new_line].empty()) {
      const std::string own = after.functions[new_line] + after.defined[new_line];
      if (!names.contains(own) &&
          taken.insert(before.functions[old_line] + before.defined[old_line]).second)
        names[own] = before.defined[old_line];
    }
    if (line[0] != '+') ++old_line;
    if (line[0] != '-') ++new_line;
  }
}

}  // namespace

std::vector<std::string> plain_nir(std::string_view text) {
  Lines lines;
  std::size_t depth = 0;
  for (const std::string_view line : results::split_lines(text)) {
    const std::string plain = without_noise(line);
    if (plain.empty() || (lines.empty() && !plain.starts_with("decl_"))) continue;
    if (plain.starts_with('}') && depth > 0) --depth;
    lines.push_back(std::string(2 * depth, ' ') + plain);
    if (plain.ends_with('{')) ++depth;
  }
  return lines;
}

std::vector<std::string> nir_diff(std::string_view before_text, std::string_view after_text) {
  const Listing before(before_text);
  const Listing after(after_text);
  Names names;
  if (std::max(before.lines.size(), after.lines.size()) <= results::most_lines_compared) {
    std::set<std::string> taken;
    pair_names(before, after, &Listing::shapes, names, taken);
    pair_names(before, after, &Listing::outlines, names, taken);
  }
  // What is new keeps its own number, with a prime.
  std::string renamed;
  for (std::size_t at = 0; at < after.lines.size(); ++at) {
    renamed += with_names(after.lines[at], [&](const std::string& name) {
      const auto found = names.find(after.functions[at] + name);
      return found == names.end() ? name + '\'' : found->second;
    });
    renamed += '\n';
  }
  return results::line_diff(fmt::to_string(fmt::join(before.lines, "\n")), renamed);
}

}  // namespace litmus::harness
