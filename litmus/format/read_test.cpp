#include <fmt/core.h>
#include <strings.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "litmus/format/format.h"
#include "litmus/format/opencl/opencl.h"
#include "litmus/limits.h"

namespace litmus {

std::string read_bounded(const std::string& path, std::size_t limit) {
  const auto unreadable = [&] {
    return ParseError(fmt::format("{}:1:1: expected a readable file: {}", path,
                                  std::generic_category().message(errno)));
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) throw unreadable();

  std::string text;
  std::array<char, 8192> chunk;
  while (text.size() <= limit && std::feof(file.get()) == 0) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw unreadable();
  }
  return text;
}

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() && strncasecmp(&path[path.size() - extension.size()],
                                                        extension.data(), extension.size()) == 0;
}

Test read_test(const std::string& path) {
  const std::string text = read_bounded(path, limits::file_bytes);
  const bool is_khronos = has_extension(path, ".test") && !is_opencl(text, path);
  return is_khronos ? parse_khronos(text, path) : parse_litmus(text, path);
}

}  // namespace litmus
