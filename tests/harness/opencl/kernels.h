#pragma once

#include <string>
#include <vector>

#include "generators/shader/emit.h"
#include "litmus/variables.h"
#include "tests/generators/shader/support/texts.h"

namespace litmus::testing {

inline Test kernel_of(const std::vector<ThreadText>& threads, std::string_view assertions = "") {
  return generators::make_runnable(test_of(threads, assertions, "stage kernel;")).value().test;
}

inline Test kernel_with(const std::string& code) { return kernel_of({{"sg 0, wg 0", code}}); }

inline generators::Dispatch dispatch_of(const Test& test) {
  return emit_dispatch(test, observed_variables(test), generators::role_orders(test).front(),
                       generators::Route::spirv)
      .value();
}

}  // namespace litmus::testing
