#include "results/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "litmus/format/format.h"
#include "results/json.h"

namespace litmus::results {
namespace {

// "A=1 B='2 3'".
std::string assignments(const Environment& environment) {
  std::string text;
  for (const auto& [name, value] : environment.variables) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", shell_word(name), shell_word(value));
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  const auto is_plain = [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string shown;
  for (const char c : valid_utf8(text)) {
    const bool is_control = std::iscntrl(static_cast<unsigned char>(c)) && c != '\n' && c != '\t';
    if (is_control) {
      shown += "\uFFFD";
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-./:=+,@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string with_separators(std::uint64_t count) {
  return fmt::to_string(fmt::group_digits(count));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", with_separators(count), noun, count == 1 ? "" : plural);
}

std::string describe_state(std::span<const std::string> variables, const State& state) {
  std::string text;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : " ", variables[i], state.at(i));
  }
  return text;
}

std::string describe_target(const Environment& environment) {
  std::string text;
  if (environment.compiler.empty()) return "the memory model alone";
  const std::string machine =
      environment.on_interpreter() ? "the reference interpreter" : environment.device;
  if (environment.judges_nir()) {
    text = fmt::format(
        "Mesa's {} driver for chip {} ({}, {}), down to its last NIR and not its back end",
        environment.compiler, environment.gpu, environment.driver_version, environment.driver_path);
  } else if (!environment.on_interpreter() && environment.compiler == "driver") {
    text =
        fmt::format("{} with its own driver ({})", environment.device, environment.driver_version);
  } else if (environment.compiler == "mesa") {
    text = fmt::format("Mesa's AGX compiler ({}, {}), on {}", environment.driver_version,
                       environment.driver_path, machine);
  } else {
    text = fmt::format("the {} AGX compiler, on {}", environment.compiler, machine);
  }
  if (!environment.variables.empty()) text += ", under " + assignments(environment);
  if (!environment.mutant.empty()) text += ", with the seeded fault " + environment.mutant;
  if (environment.via == "glsl") text += ", by way of GLSL";
  if (!environment.through.empty()) text += ", through " + shell_word(environment.through);
  if (!environment.caveat.empty()) text += " (" + environment.caveat + ')';
  return text;
}

std::string_view caveat(const Environment& environment) {
  if (environment.compiler.empty()) return "";
  if (environment.judges_nir()) {
    return "The memory model judged the driver's last NIR, and nothing was executed. The back end "
           "below NIR is not judged.";
  }
  return environment.on_interpreter()
             ? "A pass is relative to the interpreter's rules, which are inferred and not yet "
               "checked against Apple hardware."
             : "A device run samples executions, so a pass is evidence and not proof.";
}

std::string replay_line(const Environment& environment, const std::string& test,
                        std::span<const std::string> launch) {
  std::string text = environment.variables.empty() ? "" : assignments(environment) + ' ';
  // Only `check` can turn chains off, or judge the expectations of a Khronos file.
  const bool is_check =
      environment.compiler.empty() && (!environment.chains || has_extension(test, ".test"));
  text += !is_check            ? "litmus explain "
          : environment.chains ? "litmus check "
                               : "litmus check --no-chains ";
  text += shell_word(test.starts_with('-') ? "./" + test : test);
  for (const std::string& word : environment.arguments) text += ' ' + shell_word(word);
  for (const std::string& word : launch) text += ' ' + shell_word(word);
  return environment.asserts ? text + " --assert" : text;
}

}  // namespace litmus::results
