#include "harness/cli/run_journal.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "harness/cli/common.h"
#include "results/digest.h"
#include "results/json.h"

namespace litmus::cli {
namespace {

std::string run_digest(const results::Heading& heading, const std::vector<std::string>& programs) {
  results::Digest digest;
  digest.add(results::json_head(heading, {}));
  for (const std::string& program : programs) {
    struct stat status{};
    if (stat(program.c_str(), &status) != 0) continue;
    digest.add(
        fmt::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
  }
  return digest.hex();
}

// Anyone can write to the temporary folder, and a planted journal would be a planted pass.
std::string private_folder() {
  std::string folder = std::filesystem::temp_directory_path() / fmt::format("litmus-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw results::BadInput(folder + " cannot be made a private folder; give --journal FILE");
  }
  return folder;
}

void say_how_to_resume(int signal) {
  constexpr std::string_view hint =
      "\nlitmus: interrupted; the same command with --resume runs the rest\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, hint.data(), hint.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::string named_journal(const RunOptions& options) {
  if (!options.journal.empty()) return options.journal;
  const std::vector<std::string> reports = options.reports.given();
  const auto beside = std::ranges::find_if(reports, results::is_ordinary_file);
  return beside == reports.end() ? "" : *beside + ".journal";
}

std::unique_ptr<results::Journal> open_journal(const RunOptions& options,
                                               const results::Environment& environment,
                                               const results::Shard& shard) {
  using results::Journal;
  const results::Heading heading{environment, shard};
  const auto open_at = [&](const std::string& path) {
    return std::make_unique<Journal>(
        path, run_digest(heading, {"/proc/self/exe", environment.driver_path}), shard.selected,
        options.resume ? Journal::Start::resume : Journal::Start::afresh);
  };
  if (const std::string path = named_journal(options); !path.empty()) {
    for (const std::string& report : options.reports.given()) {
      if (results::same_destination(path, report)) {
        throw harness::UsageError("the journal and a report cannot both be written to " + path);
      }
    }
    return open_at(path);
  }
  try {
    return open_at(fmt::format("{}/{}.journal", private_folder(), run_digest(heading, {})));
  } catch (const results::JournalBusy&) {
    return nullptr;  // the very same run is going on elsewhere
  } catch (const std::runtime_error& error) {
    if (options.resume) throw;
    complain(fmt::format("litmus: this run keeps no journal: {}", error.what()));
    return nullptr;
  }
}

void mention_resume_when_interrupted() {
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, say_how_to_resume) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace litmus::cli
