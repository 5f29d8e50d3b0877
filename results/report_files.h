#pragma once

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
  void commit(const Heading& heading);

  const Summary& summary() const { return summary_; }

 private:
  std::vector<std::pair<ReportFormat, OutputFile>> files_;
  Summary summary_;
};

}  // namespace litmus::results
