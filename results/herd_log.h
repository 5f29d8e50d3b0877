// Results in the layouts of herd7 and litmus7, which mcompare7 and its kin read.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "litmus/test.h"
#include "results/result.h"

namespace litmus::results {

std::string herd_hash(const Test& test);
HerdFacts herd_facts(const Test& test, const TestResult& result);

// Those tools give up on a log in which one name stands for two tests, so a log keeps track.
class HerdLog {
 public:
  // The name that the log gives this test. The first to ask for a name keeps it.
  std::string name_for(std::string_view name, const std::string& hash);

  // The allowed states of a check, or the histogram of a run. Empty for a shader, and for a test
  // that reached no state, since an entry with no states would read as one that passed.
  std::string entry(const TestResult& result, const Environment& environment = {});

 private:
  std::map<std::string, std::string> hashes_;  // by name
};

// Indents any line that those tools would take for the start of an entry.
std::string hidden_from_herd(std::string text);

// "1:r0=1; [x]=0;". The variables in `unnamed` follow in a comment.
std::string herd_state(const std::vector<std::string>& variables, const State& state,
                       const std::vector<std::string>& unnamed = {});

}  // namespace litmus::results
