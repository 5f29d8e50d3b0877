#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace litmus::results {

// A stable 64-bit digest (FNV-1a), for noticing change. Not for security.
class Digest {
 public:
  Digest& add(std::string_view bytes);
  std::string hex() const;

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace litmus::results
