#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Dev = Shell;

// This rpm has only cmake, and this dnf refuses, so nothing is installed or built.
TEST_F(Dev, AsksDnfForWhatFedoraLacksByFedorasNames) {
  write("os-release", "ID=fedora-asahi-remix\nID_LIKE=fedora\n");
  write("rpm", "#!/bin/sh\n[ \"$4\" = cmake ]\n");
  write("dnf", "#!/bin/sh\necho \"$@\" >asked\nexit 7\n");
  write("sudo", "#!/bin/sh\nexec \"$@\"\n");
  expect(7, R"(chmod +x rpm dnf sudo; OS_RELEASE=os-release PATH=$PWD:$PATH "$SOURCE/dev" build)");
  const std::string asked = read("asked");
  EXPECT_THAT(asked, HasSubstr(" gcc-c++ ninja-build "));
  EXPECT_THAT(asked, HasSubstr(" spirv-tools-devel "));
  EXPECT_THAT(asked, Not(HasSubstr("-dev ")));
}

}  // namespace
}  // namespace litmus::testing
