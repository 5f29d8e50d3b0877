#pragma once

#include <functional>
#include <string_view>

#include "generators/suite/family.h"
#include "generators/suite/suite.h"

namespace litmus::generators::suite {

// The names of the family's tests that the suite holds.
void list_family(const Family& family, Suite suite,
                 const std::function<void(std::string_view)>& visit);

}  // namespace litmus::generators::suite
