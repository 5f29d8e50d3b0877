#include "results/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <vector>

namespace litmus::results {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t block_size = 1 << 16;

// Beside the file that the path leads to, so that a rename is atomic and a symbolic link survives.
std::string partial_name(const fs::path& destination) {
  return fmt::format("{}.{}.partial", destination.string(), getpid());
}

}  // namespace

bool is_standard_output(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

bool is_ordinary_file(const std::string& path) {
  if (is_standard_output(path) || path.starts_with("/dev/fd/") || path == "/dev/stderr")
    return false;
  return !fs::is_other(path);
}

bool same_destination(const std::string& a, const std::string& b) {
  if (!is_ordinary_file(a) || !is_ordinary_file(b)) {
    return (a == b && a != "/dev/null") || (is_standard_output(a) && is_standard_output(b));
  }
  const auto resolved = [](const std::string& path) {
    std::error_code error;
    auto result = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    return error ? std::filesystem::path(path) : result;
  };
  return resolved(a) == resolved(b);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (!is_ordinary_file(path_)) {
    body_.reset(std::tmpfile());
    require(body_ != nullptr);
    return;
  }
  errno = EISDIR;
  require(!fs::is_directory(path_));
  const std::string partial = partial_name(fs::weakly_canonical(path_));
  body_.reset(std::fopen(partial.c_str(), "w+be"));
  require(body_ != nullptr);
  fs::remove(partial);
}

void OutputFile::append(std::string_view text) {
  require(text.empty() || std::fwrite(text.data(), 1, text.size(), body_.get()) == text.size());
}

void OutputFile::for_each_line(const std::function<void(std::string_view)>& take) {
  require(fseeko(body_.get(), 0, SEEK_SET) == 0);
  std::vector<char> block(block_size);
  std::string rest;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), body_.get())) {
    rest.append(block.data(), size);
    std::size_t first = 0;
    for (std::size_t end = rest.size() - size; (end = rest.find('\n', end)) != std::string::npos;
         first = ++end)
      take(std::string_view(rest).substr(first, end - first));
    rest.erase(0, first);
  }
  require(std::ferror(body_.get()) == 0);
}

void OutputFile::commit(std::string_view head) {
  if (is_standard_output(path_)) return copy_to(stdout, head);
  if (!is_ordinary_file(path_)) {
    const File stream(std::fopen(path_.c_str(), "abe"));
    return copy_to(stream.get(), head);
  }
  const fs::path destination = fs::weakly_canonical(path_);
  const std::string partial = partial_name(destination);
  try {
    const File file(std::fopen(partial.c_str(), "wbe"));
    copy_to(file.get(), head);
    require(fsync(fileno(file.get())) == 0);
    if (fs::exists(destination)) fs::permissions(partial, fs::status(destination).permissions());
    fs::rename(partial, destination);
  } catch (const std::system_error&) {
    std::remove(partial.c_str());
    throw;
  }
}

void OutputFile::copy_to(std::FILE* destination, std::string_view head) {
  require(destination != nullptr);
  const auto write = [&](std::string_view text) {
    require(text.empty() || std::fwrite(text.data(), 1, text.size(), destination) == text.size());
  };
  require(fseeko(body_.get(), 0, SEEK_SET) == 0);
  write(head);
  std::vector<char> block(block_size);
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), body_.get()))
    write({block.data(), size});
  require(std::ferror(body_.get()) == 0);
  require(std::fflush(destination) == 0);
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void write_file(const std::string& path, std::string_view bytes) { OutputFile(path).commit(bytes); }

}  // namespace litmus::results
