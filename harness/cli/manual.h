// The man page and shell completion, made from the options themselves so that they cannot drift.
#pragma once

#include <string>
#include <vector>

namespace litmus::cli {

struct OptionHelp {
  std::vector<std::string> flags;  // none for a positional argument
  std::string argument;            // "FILE" or "a|b"; empty for a switch
  std::string description;
};

struct CommandHelp {
  std::string name;
  std::string description;
  std::vector<OptionHelp> options;
};

std::string man_page(const std::string& description, const std::vector<CommandHelp>& commands);

// For bash, and for zsh after `bashcompinit`.
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace litmus::cli
