#include "harness/cli/mistakes.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "litmus/suggest.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using OtherWords = std::map<std::string_view, std::string_view>;

// What other tools call the same things.
const OtherWords& other_words_for_commands() {
  static const OtherWords words{
      {"help", "--help"},  {"version", "--version"}, {"list", "gen --list"}, {"ls", "gen --list"},
      {"show", "gen"},     {"print", "gen"},         {"test", "run"},        {"verify", "check"},
      {"compare", "diff"}, {"reduce", "shrink"},     {"minimize", "shrink"}, {"minimise", "shrink"},
      {"why", "explain"},  {"replay", "explain"},    {"build", "compile"},   {"emit", "compile"},
      {"gpus", "devices"}, {"html", "report"},       {"man", "manual"}};
  return words;
}

const OtherWords& other_words_for_options() {
  static const OtherWords words{
      {"--timeout", "--time"},  {"--threads", "--jobs"},  {"--parallel", "--jobs"},
      {"--xml", "--junit"},     {"--driver", "--device"}, {"--match", "--filter"},
      {"--only", "--filter"},   {"--output", "--json"},   {"--graph", "--dot"},
      {"--state", "--outcome"}, {"--format", "--emit"}};
  return words;
}

std::vector<std::string> long_options_of(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

bool takes(const CLI::App& command, const std::string& option) {
  return command.get_option_no_throw(option) != nullptr;
}

std::string advice_on_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  const std::string unknown = fmt::format("litmus: `{}` is not a command.", word);
  std::error_code ignored;
  const auto other = other_words_for_commands().find(word);
  if (other != other_words_for_commands().end())
    return fmt::format("{} Did you mean `litmus {}`?", unknown, other->second);
  const bool is_test = word.find_first_of("./") != std::string::npos;
  if (const auto close = close_words(word, names); !close.empty() && !is_test)
    return fmt::format("{} Did you mean `litmus {}`?", unknown, close.front());
  if (is_test || std::filesystem::exists(word, ignored)) {
    return fmt::format("{0} `litmus run {1}` runs it, and `litmus check {1}` asks the model alone.",
                       unknown, results::shell_word(word));
  }
  return fmt::format("{} The commands are {}.", unknown, fmt::join(names, ", "));
}

std::string advice_on_option(const CLI::App& app, const CLI::App& command,
                             const std::string& option) {
  const std::string unknown =
      fmt::format("litmus: `{}` has no option {}.", command.get_name(), option);
  const auto other = other_words_for_options().find(option);
  if (other != other_words_for_options().end() && takes(command, std::string(other->second)))
    return fmt::format("{} Did you mean `{}`?", unknown, other->second);
  std::vector<std::string> takers;
  for (const CLI::App* each : app.get_subcommands({})) {
    if (takes(*each, option)) takers.push_back('`' + each->get_name() + '`');
  }
  if (!takers.empty()) return fmt::format("{} It is for {}.", unknown, one_of(takers));
  return unknown + did_you_mean(option, long_options_of(command));
}

// In place of CLI11's "TEST is required" and "At Most 1 required". Empty if neither applies.
std::string wrong_count(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    const auto given = static_cast<int>(option->count());
    if (option->get_required() && given == 0) {
      const std::string type = option->get_type_name();
      return fmt::format("`{}` needs {}{}{}. {}.", command.get_name(), name,
                         type.empty() ? "" : " ", type, option->get_description());
    }
    if (option->get_positional() && option->get_required() &&
        (given < option->get_expected_min() || given > option->get_expected_max())) {
      return fmt::format("`{}` takes {}, not {}. {}.", command.get_name(),
                         results::counted(option->get_expected_min(), "argument"), given,
                         option->get_description());
    }
  }
  return "";
}

std::vector<std::string> stray_words(const CLI::App& app, const CLI::App& command) {
  std::vector<std::string> lines;
  std::vector<std::string> words;
  for (const std::string& word : command.remaining()) {
    if (word.size() > 1 && word.starts_with('-') && word != "--") {
      lines.push_back(advice_on_option(app, command, word.substr(0, word.find('='))));
    } else {
      words.push_back(word);
    }
  }
  if (lines.empty() && !words.empty()) {
    lines.push_back(fmt::format("litmus: `{}` takes no argument such as {}.", command.get_name(),
                                results::shell_word(words.front())));
  }
  return lines;
}

}  // namespace

std::string advice_on_usage(const CLI::App& app, const CLI::ParseError& error,
                            std::span<const char* const> arguments) {
  const std::vector<CLI::App*> named = app.get_subcommands();
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (named.empty() || named.front()->get_name() != first) {
    if (first == "help" && !named.empty())
      return fmt::format("litmus: help is an option: `litmus {} --help`",
                         named.front()->get_name());
    if (!first.starts_with('-')) return advice_on_command(app, first);
    if (named.empty()) {
      return fmt::format("litmus: {} needs a command before it; `litmus --help` lists them.{}",
                         first, did_you_mean(first, long_options_of(app)));
    }
    return fmt::format("litmus: options go after the command: `litmus {} {} ...`",
                       named.front()->get_name(), first);
  }

  const CLI::App& command = *named.front();
  // CLI11 reads -json as -j with the value "son".
  for (const std::string word : arguments) {
    if (word.size() > 2 && word[0] == '-' && word[1] != '-' && takes(command, '-' + word))
      return fmt::format("litmus: a long option takes two dashes: -{}", word);
  }
  std::vector<std::string> lines = stray_words(app, command);
  // A stray option's value is taken for an argument, so a count of those would only mislead.
  const bool is_mismatch = dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr;
  const bool is_extra = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
  if (lines.empty() || !(is_mismatch || is_extra)) {
    const bool is_count = is_mismatch || dynamic_cast<const CLI::RequiredError*>(&error) != nullptr;
    const std::string plainly = is_count ? wrong_count(command) : "";
    lines.push_back("litmus: " + (plainly.empty() ? error.what() : plainly));
  }
  return fmt::format("{}\n`litmus {} --help` gives its options, and examples.",
                     fmt::join(lines, "\n"), command.get_name());
}

}  // namespace litmus::cli
