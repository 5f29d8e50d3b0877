#include "harness/cli/manual.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/target.h"

namespace litmus::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '\'') {
      escaped += "\\(aq";
    } else {
      escaped += c == '-' ? "\\-" : std::string(1, c);
    }
  }
  return escaped;
}

}  // namespace

std::string man_page(const std::string& description, const std::vector<CommandHelp>& commands) {
  std::string page = fmt::format(R"(.TH LITMUS 1 "" "litmus {}"
.SH NAME
litmus \- GPU memory-model conformance suite and litmus harness
.SH SYNOPSIS
.B litmus
.I command
.RI [ options ]
.SH DESCRIPTION
{}
.SH COMMANDS
)",
                                 harness::version(), roff(description));
  for (const CommandHelp& command : commands) {
    page += fmt::format(".SS {}\n{}\n", command.name, roff(command.description));
    for (const OptionHelp& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                          roff(fmt::to_string(fmt::join(option.flags, ", "))),
                          roff(option.argument), roff(option.description));
    }
  }
  return page + R"(.SH EXIT STATUS
The first that applies:
.TP
.B 2
Bad usage, or a test file that cannot be read.
.TP
.B 125
The device or compiler cannot be loaded. \fBgit bisect run\fR skips the commit.
.TP
.B 1
A test failed.
.TP
.B 3
A test gave no answer, or a run judged nothing.
.TP
.B 0
Otherwise.
)";
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names += command.name + ' ';
    std::string flags;
    for (const OptionHelp& option : command.options) {
      if (option.flags.empty()) continue;
      flags += fmt::format("{} ", fmt::join(option.flags, " "));
      if (option.argument.find('|') == std::string::npos) continue;
      std::string choices = option.argument;
      std::ranges::replace(choices, '|', ' ');
      cases +=
          fmt::format("    '{} {}'*) words='{}' ;;\n", command.name, option.flags.back(), choices);
    }
    cases += fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", command.name, flags);
  }
  return fmt::format(R"(# shellcheck shell=bash
_litmus() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $current" in
{}  esac
  ((COMP_CWORD == 1)) && words='{}--help --version'
  # shellcheck disable=SC2207  # zsh has no mapfile
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _litmus litmus
)",
                     cases, names);
}

}  // namespace litmus::cli
