#include "compiler/limits.h"

#include <fmt/core.h>

#include "compiler/errors.h"

namespace litmus::compiler {

void Limit::refuse() const {
  throw UnsupportedSpirv(fmt::format("more than the limit of {} {}", most, what));
}

}  // namespace litmus::compiler
