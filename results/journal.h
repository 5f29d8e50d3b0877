// Each result, written down the moment it is known, so that a run which is cut short can go on.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "results/output_file.h"
#include "results/result.h"

namespace litmus::results {

// Another run holds the journal.
struct JournalBusy : BadInput {
  using BadInput::BadInput;
};

class Journal {
 public:
  enum class Start : std::uint8_t { afresh, resume };

  // `run` is a digest of all that decides the results. Resuming the journal of another run is
  // BadInput; resuming where there is none starts afresh.
  Journal(std::string path, const std::string& run, std::uint64_t tests, Start start);

  // Thread-safe. Throws std::system_error when the disk is full.
  void record(std::uint64_t position, const TestResult& result);
  std::optional<TestResult> recall(std::uint64_t position) const;
  std::uint64_t recalled() const { return recalled_; }

  // Once the reports are safely written.
  void remove();

 private:
  struct Extent {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    float seconds = 0;
  };

  void read_entries(const std::string& header, std::uint64_t tests);
  void append(const std::string& line);
  void require(bool succeeded) const;

  std::string path_;
  File file_;
  std::mutex appending_;
  std::uint64_t end_ = 0;
  std::vector<Extent> earlier_;  // by position
  std::uint64_t recalled_ = 0;
};

}  // namespace litmus::results
