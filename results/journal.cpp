// A header line, then a line for each test in the order of finishing: "position seconds digest
// JSON". A line without its end or its digest was torn by a crash, and ends the journal.
#include "results/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "results/digest.h"
#include "results/json.h"

namespace litmus::results {

constexpr std::string_view journal_signature = "litmus-journal 1 ";

Journal::Journal(std::string path, const std::string& run, std::uint64_t tests, Start start)
    : path_(std::move(path)) {
  const int descriptor = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0)
    throw BadInput(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
  file_.reset(fdopen(descriptor, "r+"));
  if (!std::filesystem::is_regular_file(path_)) throw BadInput(path_ + " is not a litmus journal");
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw JournalBusy(path_ + " is in use by another run");
  }
  std::string first(journal_signature.size(), '\0');
  first.resize(std::fread(first.data(), 1, first.size(), file_.get()));
  if (!journal_signature.starts_with(first)) throw BadInput(path_ + " is not a litmus journal");
  const std::string header = fmt::format("{}{}", journal_signature, run);
  if (start == Start::resume) read_entries(header, tests);
  require(ftruncate(descriptor, static_cast<off_t>(end_)) == 0);
  if (end_ == 0) append(header + '\n');
}

void Journal::read_entries(const std::string& header, std::uint64_t tests) {
  std::ifstream file(path_, std::ios::binary);
  std::string line;
  const auto next_whole_line = [&] { return std::getline(file, line) && !file.eof(); };
  if (!next_whole_line()) return;
  if (line != header) {
    throw BadInput(
        fmt::format("{} is from a run with other options, variables, tests or programs, so its "
                    "results do not hold for "
                    "this one; leave out --resume to start again",
                    path_));
  }
  end_ = line.size() + 1;
  earlier_.resize(tests);
  while (next_whole_line()) {
    const std::size_t json_start = std::min(line.find('{'), line.size());
    const std::string_view json = std::string_view(line).substr(json_start);
    std::uint64_t position = 0;
    float seconds = 0;
    std::string digest;
    std::istringstream(line.substr(0, json_start)) >> position >> seconds >> digest;
    if (position >= tests || digest != Digest().add(json).hex()) return;
    if (earlier_[position].size == 0) ++recalled_;
    earlier_[position] = {end_ + json_start, static_cast<std::uint32_t>(json.size()), seconds};
    end_ += line.size() + 1;
  }
}

void Journal::record(std::uint64_t position, const TestResult& result) {
  const std::string json = json_of(result);
  append(
      fmt::format("{} {:.6f} {} {}\n", position, result.seconds, Digest().add(json).hex(), json));
}

std::optional<TestResult> Journal::recall(std::uint64_t position) const {
  if (position >= earlier_.size() || earlier_[position].size == 0) return std::nullopt;
  const auto [offset, size, seconds] = earlier_[position];
  std::string json(size, '\0');
  require(pread(fileno(file_.get()), json.data(), size, static_cast<off_t>(offset)) == size);
  TestResult result = parse_result(json);
  result.seconds = seconds;
  return result;
}

void Journal::remove() { std::remove(path_.c_str()); }

// Unbuffered, so that the kernel has the line before the next test starts.
void Journal::append(const std::string& line) {
  const std::scoped_lock lock(appending_);
  for (std::size_t done = 0; done < line.size();) {
    const ssize_t written = pwrite(fileno(file_.get()), line.data() + done, line.size() - done,
                                   static_cast<off_t>(end_ + done));
    require(written > 0);
    done += written;
  }
  end_ += line.size();
}

void Journal::require(bool succeeded) const {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot use " + path_);
}

}  // namespace litmus::results
