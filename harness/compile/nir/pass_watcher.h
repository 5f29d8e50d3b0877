// A shader after each of a driver's passes. Mesa reads NIR_DEBUG once, so this has workers of its
// own, which start when they are first needed.
#pragma once

#include <atomic>

#include "harness/compile/compiler.h"
#include "harness/compile/mesa/locate.h"

namespace litmus::mesa {

class PassWatcher {
 public:
  PassWatcher(const nir::Driver& driver, const Installation& installation);

  // As NirText::stages: empty unless Mesa was built with assertions.
  std::vector<harness::AfterPass<std::string>> stages(generators::Dispatch dispatch);

 private:
  process::WorkerPool workers_;
  std::atomic<bool> is_silent_ = false;
};

}  // namespace litmus::mesa
