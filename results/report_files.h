#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/failure_groups.h"
#include "results/html.h"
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
  explicit ReportFiles(const ReportPaths& paths, PageTools page_tools = {});

  // Before the first result, unless they are of the model alone.
  void begin(const Environment& environment) { csv_format_ = csv_format(environment); }
  void add(const TestResult& result);
  // Of all that was added. Nothing may be added after this.
  const std::vector<FailureGroup>& groups();
  // The smallest test of a group, now with its blame.
  void amend(const TestResult& result);
  // Whatever groups the heading and the results came with are replaced.
  void commit(Heading heading);

  const Summary& summary() const { return summary_; }

 private:
  struct Spooled {
    float seconds = 0;  // which its JSON leaves out
    bool has_group = false;
  };

  // A test's group is known only at the end, so the results wait on disk, as lines of JSON.
  std::optional<OutputFile> spool_;
  std::vector<Spooled> spooled_;
  std::optional<OutputFile> json_;
  std::optional<OutputFile> csv_;  // has no groups, and so need not wait
  ReportFormat csv_format_ = csv_format();
  std::optional<OutputFile> junit_;
  std::optional<OutputFile> html_;
  PageTools page_tools_;
  FailureGroups failures_;
  std::optional<Grouping> grouping_;
  std::map<std::string, TestResult> amended_;  // by handle
  Summary summary_;
};

}  // namespace litmus::results
