#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/output_file.h"
#include "results/report_format.h"
#include "results/result.h"

namespace litmus::results {

// An empty path is a report that nobody asked for.
struct ReportPaths {
  std::string json;
  std::string junit;
  std::string csv;
  std::string html;

  std::vector<std::string> given() const;
};

class ReportFiles {
 public:
  // Throws BadInput if one of them cannot be written.
  explicit ReportFiles(const ReportPaths& paths);

  void add(const TestResult& result);
  // A new failure that was added, now with more evidence.
  void amend(const TestResult& result);
  void commit(const Heading& heading);

  const Summary& summary() const { return summary_; }

 private:
  std::vector<std::pair<ReportFormat, OutputFile>> files_;
  // Where each file has the entry of a new failure, by its handle and the file's index.
  std::map<std::pair<std::string, std::size_t>, std::pair<std::uint64_t, std::uint64_t>> failures_;
  Summary summary_;
};

}  // namespace litmus::results
