// What to tell a user whose command line does not parse.
#pragma once

#include <CLI/CLI.hpp>
#include <span>
#include <string>

namespace litmus::cli {

// `arguments` follow the program's name.
std::string advice_on_usage(const CLI::App& app, const CLI::ParseError& error,
                            std::span<const char* const> arguments);

}  // namespace litmus::cli
