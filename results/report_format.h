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
// deqp-runner's results.csv. On a device a fourth column says what each pass is worth.
ReportFormat csv_format(const Environment& environment = {});

}  // namespace litmus::results
