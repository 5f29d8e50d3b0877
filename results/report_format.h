// The file formats of a report. Each writes one test at a time, so memory stays flat.
#pragma once

#include <string>
#include <string_view>

#include "results/result.h"

namespace litmus::results {

struct ReportFormat {
  std::string (*head)(const Heading&, const Summary&);
  std::string (*entry)(const TestResult&);
  std::string_view separator;
  std::string_view tail;
};

ReportFormat json_format();
ReportFormat junit_format();
ReportFormat csv_format();  // deqp-runner's results.csv
ReportFormat html_format();

}  // namespace litmus::results
