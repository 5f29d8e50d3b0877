#include "harness/compile/nir/transcript.h"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace litmus::mesa {

Transcript::Transcript(const std::vector<std::FILE*>& streams)
    : file_(memfd_create("transcript", 0)) {
  for (std::FILE* stream : streams) {
    std::fflush(stream);
    const int original = originals_.emplace_back(stream, dup(fileno(stream))).second.number();
    if (original < 0 || dup2(file_.number(), fileno(stream)) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot keep what the driver prints");
    }
  }
}

Transcript::~Transcript() {
  for (const auto& [stream, original] : originals_) dup2(original.number(), fileno(stream));
}

std::string Transcript::text() const {
  for (const auto& [stream, original] : originals_) std::fflush(stream);
  std::string text(lseek(file_.number(), 0, SEEK_CUR), '\0');
  if (pread(file_.number(), text.data(), text.size(), 0) != std::ssize(text)) {
    throw std::runtime_error("cannot read back what the driver printed");
  }
  return text;
}

}  // namespace litmus::mesa
