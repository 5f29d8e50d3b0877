// The text of a user's file, and errors that point into it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace litmus::script {

// The contents of a file that another names, or nothing if it cannot be read.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// `name` as it is meant in the file `from`.
std::string path_beside(const std::string& from, std::string_view name);

class SourceText {
 public:
  // Drops a byte order mark, and makes every line end with one '\n'. Throws ParseError for what is
  // not text, or is too large.
  SourceText(std::string file, std::string_view contents);

  const std::string& file() const { return file_; }
  std::string_view text() const { return text_; }
  std::string_view line(std::size_t number) const;  // empty past the end

  // `part` must be a view of text().
  std::size_t line_of(std::string_view part) const;
  std::string where(std::string_view part) const;  // "file:line"
  [[noreturn]] void fail(std::string_view part, std::string_view message) const;

 private:
  std::string file_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_{0};
};

// For messages: in quotes, cut short, and with what might be invisible as \xNN.
std::string in_quotes(std::string_view token);

inline bool is_word_character(char c) {
  return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

}  // namespace litmus::script
