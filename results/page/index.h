// What the page unpacks when it opens: the heading, and all that it lists, filters or searches.
#pragma once

#include "results/page/packing.h"
#include "results/result.h"

namespace litmus::results::page {

class Index {
 public:
  explicit Index(Heading heading) : heading_(std::move(heading)) {}

  void add(const TestResult& result);
  // The parts "index" and "columns".
  std::string finish();

 private:
  // One fact about every test. Few values differ, so each test has only a number.
  struct Column {
    std::string key;
    TextTable values;
    std::vector<std::uint32_t> numbers;  // ends after the last test that has a value
  };

  void set(std::string_view key, std::string_view value);
  Json overview() const;

  Heading heading_;
  Summary summary_;
  std::uint64_t executions_ = 0;
  std::uint64_t discarded_ = 0;
  std::vector<std::string> names_;
  TextTable keys_;
  std::vector<Column> columns_;
};

}  // namespace litmus::results::page
