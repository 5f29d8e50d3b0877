#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "harness/cli/command_line.h"
#include "harness/cli/common.h"
#include "harness/target_info.h"
#include "harness/workers.h"
#include "litmus/format/format.h"

namespace litmus::cli {
namespace {

using results::ExitStatus;

// Otherwise the next file to be opened takes a closed stream's number, and the log goes into it.
// Read-only, so that a report which is sent there still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

ExitStatus give_up(ExitStatus status, const std::exception& cause) {
  complain(std::string("litmus: ") + cause.what());
  return status;
}

ExitStatus run_catching(int argc, const char* const* argv) {
  try {
    const ExitStatus status = run_command_line(argc, argv);
    flush(stdout);
    return status;
  } catch (const ParseError& error) {
    complain(error.what());  // editors look for file:line:column at the start of the line
    return ExitStatus::bad_usage;
  } catch (const harness::UsageError& error) {
    return give_up(ExitStatus::bad_usage, error);
  } catch (const results::BadInput& error) {
    return give_up(ExitStatus::bad_usage, error);
  } catch (const harness::Unavailable& error) {
    return give_up(ExitStatus::unavailable, error);
  } catch (const std::exception& error) {
    return give_up(ExitStatus::no_answer, error);
  }
}

}  // namespace
}  // namespace litmus::cli

int main(int argc, char** argv) {
  litmus::harness::serve_if_worker(argc, argv);
  litmus::cli::occupy_closed_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then an error that can be reported
  return static_cast<int>(litmus::cli::run_catching(argc, argv));
}
