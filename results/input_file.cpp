#include "results/input_file.h"

#include <fmt/format.h>

#include <cstring>

#include "results/output_file.h"
#include "results/result.h"

namespace litmus::results {

constexpr std::size_t max_input_megabytes = 64;

std::string read_input(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string text;
  std::vector<char> block(1 << 16);
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > max_input_megabytes << 20) {
      throw BadInput(fmt::format("{}: an input may hold {} MB at most", path, max_input_megabytes));
    }
  }
  if (!file || std::ferror(file.get())) throw BadInput(path + ": " + std::strerror(errno));
  return text;
}

}  // namespace litmus::results
