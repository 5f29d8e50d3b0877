#include "harness/cli/page_tools.h"

#include <fmt/core.h>

#include "harness/cli/common.h"
#include "harness/process/child.h"
#include "harness/select/program_text.h"

namespace litmus::cli {
namespace {

// dot is a process of its own so that a crash in it cannot lose a run's reports, and so that no
// other command pays for loading it. The page draws its own arrowheads.
class Dot {
 public:
  std::string operator()(const std::string& graphs) {
    process::Child dot(
        {{"/bin/sh", "-c",
          fmt::format("head -c {} <&{} | dot -Tjson0 -Earrowhead=none -Earrowtail=none 2>/dev/null",
                      graphs.size(), process::channel_descriptor)},
         process::current_environment()});
    const auto deadline = process::Clock::now() + std::chrono::minutes(1);
    dot.send(graphs.data(), graphs.size(), deadline);
    const auto ending = dot.wait(deadline);
    if (!(ending && ending->success) && !std::exchange(has_complained_, true)) {
      complain(fmt::format(
          "litmus: the page lists some graphs as text, since `dot` {}. Is graphviz installed?",
          ending ? ending->description : "did not end in a minute"));
    }
    return dot.take_output();
  }

 private:
  bool has_complained_ = false;
};

}  // namespace

results::PageTools page_tools() { return {harness::generated_text, Dot()}; }

}  // namespace litmus::cli
