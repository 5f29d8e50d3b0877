#include "harness/cli/manual.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/examples.h"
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

// "-o, --out", and nothing for a positional argument.
std::string flags_of(const CLI::Option& option, const char* separator) {
  if (option.get_positional()) return "";
  return option.get_snames().empty()
             ? option.get_name()
             : "-" + option.get_snames().front() + separator + option.get_name();
}

}  // namespace

std::string man_page(const CLI::App& app) {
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
                                 harness::version(), roff(app.get_description()));
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS {}\n{}\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      std::string argument = option->get_expected_min() > 0 ? option->get_type_name() : "";
      if (argument.empty() && option->get_positional()) argument = option->get_name();
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flags_of(*option, ", ")),
                          roff(argument), roff(option->get_description()));
    }
    page += ".PP\nExamples:\n";
    for (const auto& [purpose, line] : examples_of(command->get_name()))
      page += fmt::format(".IP\n{}:\n.EX\n{}\n.EE\n", roff(purpose), roff(line));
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
A test failed, or a shader is racy.
.TP
.B 3
A test gave no answer, or a run judged nothing.
.TP
.B 0
Otherwise.
)";
}

std::string bash_completion(const CLI::App& app) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += command->get_name() + ' ';
    std::string flags;
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_positional() || option == command->get_help_ptr()) continue;
      flags += flags_of(*option, " ") + ' ';
      std::string choices = option->get_type_name();
      if (choices.find('|') == std::string::npos) continue;
      std::ranges::replace(choices, '|', ' ');
      cases += fmt::format("    '{} {}'*) words='{}' ;;\n", command->get_name(), option->get_name(),
                           choices);
    }
    cases += fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", command->get_name(), flags);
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
