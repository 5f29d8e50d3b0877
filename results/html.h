// The HTML report: one page with its style, script and data inside.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "results/result.h"

namespace litmus::results {

// What the page needs from outside this library. It does without one that is missing.
struct PageTools {
  // The text of the generated test with that name, or nothing.
  std::function<std::string(const std::string& name)> program_of;
  // What `dot -Tjson0` writes for some graphs, as far as it gets.
  std::function<std::string(const std::string& graphs)> run_dot;
};

class HtmlPage {
 public:
  HtmlPage(Heading heading, PageTools tools);
  ~HtmlPage();

  void add(const TestResult& result);
  std::string finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace litmus::results
