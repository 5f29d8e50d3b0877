// How the page's data is made small.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace litmus::results::page {

using Json = nlohmann::ordered_json;

// Whatever one test needs is in one block of this many, which unpacks in a few milliseconds.
inline constexpr std::size_t tests_in_block = 2048;

// An element with that id, holding the bytes in zlib's format and then in base64.
std::string binary_part(std::string_view id, std::string_view bytes);
std::string json_part(std::string_view id, const Json& json);

// Numbers each distinct text. The empty one is 0.
class TextTable {
 public:
  TextTable() { number_of(""); }

  std::uint32_t number_of(std::string_view text);
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<std::string> texts_;
};

}  // namespace litmus::results::page
