#include "tests/harness/cli/shell.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include "results/text.h"

namespace litmus::testing {

Finished Shell::sh(const std::string& command) const {
  using results::shell_word;
  const std::string out = streams_.path() / "out";
  const std::string err = streams_.path() / "err";
  const int status = std::system(
      fmt::format("cd {0} && BUILD={1} SOURCE={2} CORPUS={3} TMPDIR={4} PATH={1}/bin:$PATH "
                  "bash -c {5} </dev/null >{6} 2>{7}",
                  shell_word(folder_.path().string()), shell_word(LITMUS_BUILD_DIR),
                  shell_word(source_root().string()), shell_word(corpus().string()),
                  shell_word(streams_.path().string()), shell_word(command), shell_word(out),
                  shell_word(err))
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), read_file(err)};
}

Finished Shell::expect(int status, const std::string& command) const {
  Finished finished = sh(command);
  EXPECT_EQ(finished.status, status) << command << '\n' << finished.out << finished.err;
  return finished;
}

std::string message_passing(const std::string& name) {
  return "Vulkan " + name + R"(
{ x=0; y=0; }
P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             ;
st.atom.dv.sc0 x, 1            | ld.atom.acq.dv.sc0.semsc0 r0, y ;
st.atom.rel.dv.sc0.semsc0 y, 1 | ld.atom.dv.sc0 r1, x            ;
exists (P1:r0 == 1 /\ P1:r1 == 0)
)";
}

}  // namespace litmus::testing
