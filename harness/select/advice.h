// What to tell a user whose name or glob selects nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generators/suite/suite.h"

namespace litmus::harness {

bool matches_glob(const std::string& glob, const std::string& name);

// The whole message for what is neither a file nor a generated test.
std::string no_such_test(const std::string& handle);

// A sentence that names a file or test like this missing file, with a blank before it. May be
// empty.
std::string guess_at_file(const std::string& path);

// For a glob that matches none of `names`, which hold all of `suite`.
std::string advice_on_glob(std::string_view option, const std::string& glob,
                           const std::vector<std::string>& names,
                           std::optional<generators::Suite> suite);

std::string advice_on_mutants(const std::string& glob, const std::vector<std::string>& names);

std::vector<std::string> names_in(generators::Suite suite);

}  // namespace litmus::harness
