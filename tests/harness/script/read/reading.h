#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "harness/script/read/read_script.h"
#include "litmus/format/format.h"

namespace litmus::script {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

template <typename Value = std::uint32_t>
std::vector<Value> values_in(const Buffer& buffer) {
  std::vector<Value> values(buffer.bytes.size() / sizeof(Value));
  std::copy_n(buffer.bytes.data(), values.size() * sizeof(Value),
              reinterpret_cast<std::uint8_t*>(values.data()));
  return values;
}

inline std::string refusal(std::string_view contents, const std::string& path,
                           const LaunchOptions& options = {}) {
  try {
    parse_script(contents, path, options);
  } catch (const ParseError& error) {
    return error.what();
  }
  return "accepted";
}

// With a byte order mark, CRLF, blanks at the ends of lines and no last newline.
inline std::string as_windows_saves(std::string_view text) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : text.substr(0, text.find_last_not_of('\n') + 1)) {
    saved += c == '\n' ? " \t\r\n" : std::string(1, c);
  }
  return saved;
}

}  // namespace litmus::script
