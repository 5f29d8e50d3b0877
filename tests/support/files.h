#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace litmus::testing {

std::filesystem::path source_root();

// Public tests that are not ours to ship. They sit beside the checkout, or nowhere.
std::filesystem::path corpus();

std::string read_file(const std::filesystem::path& path);

// A folder that lasts as long as the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace litmus::testing

#define SKIP_WITHOUT_CORPUS()                                  \
  if (!std::filesystem::exists(::litmus::testing::corpus())) { \
    GTEST_SKIP() << "no corpus at ../shared/corpus";           \
  }
