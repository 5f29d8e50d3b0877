// The built binary, driven as a user drives it.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "results/json.h"
#include "tests/support/files.h"

namespace litmus::testing {

struct Finished {
  int status = -1;
  std::string out;
  std::string err;
};

// Each test has a folder of its own as its working folder. `litmus` is on the path there, $SOURCE
// is the checkout, $BUILD the build tree and $CORPUS the corpus.
class Shell : public ::testing::Test {
 protected:
  Finished sh(const std::string& command) const;
  // Fails the test, showing all that was printed, unless the command ends with `status`.
  Finished expect(int status, const std::string& command) const;

  void write(const std::string& name, std::string_view text) const { folder_.write(name, text); }
  std::string read(const std::string& name) const { return read_file(folder_.path() / name); }
  results::Report report(const std::string& name) const {
    return results::read_report(folder_.path() / name);
  }

 private:
  ScratchFolder folder_;
  ScratchFolder streams_;
};

// Release/acquire message passing between workgroups.
std::string message_passing(const std::string& name = "mp");

inline const std::string data_race =
    "Vulkan race\n{ x=0; }\nP0@sg 0, wg 0, qf 0 | P1@sg 0, wg 1, qf 0 ;\n"
    "st.sc0 x, 1 | ld.sc0 r0, x ;\n";

// An option that makes message_passing() fail.
inline const std::string relaxed =
    R"( --through "$SOURCE/tests/harness/relax-everything.sh {in} {out}" )";

}  // namespace litmus::testing
