// The man page and shell completion, made from the options themselves so that they cannot drift.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace litmus::cli {

std::string man_page(const CLI::App& app);

// For bash, and for zsh after `bashcompinit`.
std::string bash_completion(const CLI::App& app);

}  // namespace litmus::cli
