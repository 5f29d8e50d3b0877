#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace litmus::results {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

bool is_standard_output(const std::string& path);

// Whether the path is, or would become, an ordinary file and not a pipe, a terminal or "-".
bool is_ordinary_file(const std::string& path);

// Whether writing to one would overwrite the other. Neither need exist.
bool same_destination(const std::string& a, const std::string& b);

// A file that appears whole or not at all: until commit() succeeds, what was there stays. The
// path "-" is standard output. Throws std::system_error, naming the path.
class OutputFile {
 public:
  // Fails now if the folder cannot be written to, and not after an hour's run.
  explicit OutputFile(std::string path);

  void append(std::string_view text);
  // Hands back what was appended, a line at a time and without its end.
  void for_each_line(const std::function<void(std::string_view)>& take);
  // `head` goes before all that was appended.
  void commit(std::string_view head = {});

 private:
  void copy_to(std::FILE* destination, std::string_view head);
  void require(bool succeeded) const;

  std::string path_;
  File body_;  // has no name, so a killed run leaves nothing behind
};

void write_file(const std::string& path, std::string_view bytes);

}  // namespace litmus::results
