// What the search found wrong, in words.
#pragma once

#include "harness/script/answer/sites.h"
#include "results/result.h"

namespace litmus::script {

struct Fault {
  Finding::Kind kind = Finding::Kind::race;
  std::string what;                // begins with a source line, as a compiler's message does
  std::string advice;              // may be empty
  std::vector<std::string> lines;  // the source lines that `what` names

  Finding finding(Finding::Stage stage) const {
    return {kind, stage, advice.empty() ? what : what + ". " + advice};
  }
};

// A race comes first, since it may be the cause of the others.
std::vector<Fault> faults_in(const Sites& sites, const operational::Outcomes& outcomes);

// What the pair lacks, in the words of the shader's memory model.
std::string lack_of(const Sites& sites, const operational::Race& race);

// The two accesses, and the race between them.
results::Graph race_graph(const Sites& sites, const operational::Race& race);

std::string describe_doubt(const Sites& sites, const operational::Undecided& doubt);

}  // namespace litmus::script
