#include "results/report_files.h"

#include <algorithm>
#include <system_error>

#include "results/json.h"

namespace litmus::results {

ReportFormat json_format() { return {json_head, json_of, ",\n", json_tail}; }

std::vector<std::string> ReportPaths::given() const {
  std::vector<std::string> paths{json, junit, csv, html};
  std::erase(paths, "");
  return paths;
}

ReportFiles::ReportFiles(const ReportPaths& paths) {
  const std::vector<std::string> given = paths.given();
  const auto open = [&](const std::string& path, const ReportFormat& format) {
    if (path.empty()) return;
    const auto clashes = [&](const std::string& other) { return same_destination(path, other); };
    if (std::ranges::count_if(given, clashes) > 1) {
      throw BadInput("two reports cannot both be written to " + path);
    }
    try {
      files_.emplace_back(format, OutputFile(path));
    } catch (const std::system_error& error) {
      throw BadInput(error.what());
    }
  };
  open(paths.json, json_format());
  open(paths.junit, junit_format());
  open(paths.csv, csv_format());
  open(paths.html, html_format());
}

void ReportFiles::add(const TestResult& result) {
  for (std::size_t at = 0; at < files_.size(); ++at) {
    auto& [format, file] = files_[at];
    if (summary_.total() != 0) file.append(format.separator);
    const std::uint64_t first = file.appended();
    file.append(format.entry(result));
    if (result.fails() && result.alarming())
      failures_.try_emplace({result.handle(), at}, first, file.appended());
  }
  summary_.add(result);
}

void ReportFiles::amend(const TestResult& result) {
  for (std::size_t at = 0; at < files_.size(); ++at) {
    auto& [format, file] = files_[at];
    const auto [first, end] = failures_.at({result.handle(), at});
    file.replace(first, end, format.entry(result));
  }
}

void ReportFiles::commit(const Heading& heading) {
  for (auto& [format, file] : files_) {
    file.append(format.tail);
    file.commit(format.head(heading, summary_));
  }
}

}  // namespace litmus::results
