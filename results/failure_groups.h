// Four hundred failures are usually a few faults. This tells them apart, as docs/groups.md says.
// It uses only what a report holds, so a stored or merged report gets the groups that its run did.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/axis_rules.h"
#include "results/result.h"

namespace litmus::results {

struct FailureGroup : Group {
  std::string reason;      // the smallest test's
  bool is_shader = false;  // likewise

  bool is_new_failure() const { return status == Status::fail && known < tests; }
};

struct Grouping {
  std::vector<FailureGroup> groups;     // those with new failures first, and errors last
  std::vector<std::uint32_t> group_of;  // each result that has a group, in the order of adding
};

inline bool has_group(const TestResult& result) {
  return result.fails() || result.status == Status::error;
}

class FailureGroups {
 public:
  // Passes count too, at a few bytes each.
  void add(const TestResult& result);
  Grouping find() const;

 private:
  using Text = std::uint32_t;  // indexes `texts_`, whose first is empty

  // What a failure is filed under, the surest first.
  enum class Clue : std::uint8_t { message, own_fault, pass, symptom, finding };

  struct Symptom {
    Text kind = 0;
    Text wording = 0;  // without names
  };
  struct Failure {
    std::string handle;
    std::string reason;
    Clue clue = Clue::finding;
    Text finding = 0;  // or an error's message
    Text pass = 0;
    bool is_by_tool = false;
    std::vector<Symptom> symptoms;
    std::uint32_t instructions = 0;
    bool is_shader = false;
    bool is_known = false;
  };
  using Members = std::vector<std::size_t>;  // indexes `failures_`
  struct Cause {
    Members members;
    Text symptom = 0;  // the kind that they are filed under
  };

  Text text_for(std::string text);
  std::vector<Text> telling_symptoms() const;
  std::vector<Cause> file_by_clue(std::map<std::pair<Text, bool>, Members>& unexplained) const;
  void adopt(std::vector<Cause>& causes, Members& strays) const;
  std::string title_of(const Cause& cause) const;
  FailureGroup describe(const Cause& cause) const;

  std::vector<std::string> texts_{""};
  std::map<std::string, Text> numbers_{{"", 0}};
  Sample sample_;  // its failures are numbered as `failures_` are
  std::vector<Failure> failures_;
};

}  // namespace litmus::results
