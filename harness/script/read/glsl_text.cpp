#include "harness/script/read/glsl_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/script/read/number.h"

namespace litmus::script {

std::string_view after_comment(std::string_view text) {
  if (text.starts_with("//")) return text.substr(std::min(text.find('\n'), text.size()));
  if (!text.starts_with("/*")) return text;
  return text.substr(std::min(text.find("*/", 2), text.size() - 2) + 2);
}

bool is_foreign(unsigned char c) { return c > '~' || (c < ' ' && std::isspace(c) == 0); }

std::string to_glslang_name(std::string_view file) {
  std::string name;
  for (const unsigned char c : file) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '%' && c != '"' && c != '\\';
    name += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02x}", c);
  }
  return name;
}

std::string from_glslang_name(std::string_view name) {
  std::string file;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const auto byte =
        name[at] == '%' ? parse_word(fmt::format("0x{}", name.substr(at + 1, 2))) : std::nullopt;
    file += byte ? static_cast<char>(*byte) : name[at];
    if (byte) at += 2;
  }
  return file;
}

std::string with_ascii_comments(std::string_view code) {
  std::string text(code);
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t end = code.size() - after_comment(code.substr(at)).size();
    std::replace_if(&text[at], &text[end], is_foreign, '?');
    at = std::max(end, at + 1);
  }
  return text;
}

std::string_view find_version(const SourceText& source, std::string_view code) {
  for (std::size_t before = std::string_view::npos; code.size() != before;) {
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

}  // namespace litmus::script
