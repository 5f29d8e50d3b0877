#include "harness/select/advice.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "generators/suite/name_advice.h"
#include "generators/suite/shaders.h"
#include "harness/select/selection.h"
#include "litmus/suggest.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

bool is_generated_name(const std::string& name) {
  return generators::is_shader_name(name) || generators::generate(name);
}

bool names_a_file(const std::string& text) {
  return has_test_extension(text) || script::has_script_extension(text);
}

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string::npos; }

std::size_t count_matches(const std::string& glob, const std::vector<std::string>& names) {
  return std::ranges::count_if(names, [&](const auto& name) { return matches_glob(glob, name); });
}

// Undoes the habits of regular expressions and of herd's names.
std::string as_plain_glob(std::string_view glob) {
  std::string plain;
  for (const unsigned char c : glob) {
    if (c == '^' || c == '$' || c == '\\') continue;
    if (c == '*' && plain.ends_with('.')) plain.pop_back();
    plain += c == '+' ? '_' : static_cast<char>(std::tolower(c));
  }
  return plain;
}

// Each run of letters that no segment holds becomes the closest segment.
std::string with_known_segments(const std::string& glob) {
  const std::vector<std::string> segments = generators::known_segments();
  std::string mended;
  for (std::size_t at = 0; at <= glob.size();) {
    const std::size_t end = std::min(glob.find_first_of(".*?[]", at), glob.size());
    const std::string word = glob.substr(at, end - at);
    const bool is_known = std::ranges::any_of(
        segments, [&](const std::string& each) { return each.find(word) != std::string::npos; });
    const std::vector<std::string> close =
        is_known ? std::vector<std::string>() : close_words(word, segments);
    mended += (close.empty() ? word : close.front()) + glob.substr(end, 1);
    at = end + 1;
  }
  return mended;
}

// The narrowest first.
std::vector<std::string> globs_like(const std::string& glob) {
  const std::string plain = as_plain_glob(glob);
  std::vector<std::string> globs;
  for (const std::string& stem : {glob, plain, with_known_segments(plain)}) {
    if (stem.empty()) continue;
    const bool is_open = stem.ends_with('*') || stem.ends_with('.');
    globs.push_back(stem);
    if (!is_open) globs.push_back(stem + ".*");
    const std::string begun = stem.ends_with('*') ? stem : stem + '*';
    globs.push_back(begun);
    if (!stem.starts_with('*')) globs.push_back('*' + begun);
  }
  return globs;
}

std::string better_glob(std::string_view option, const std::string& glob,
                        const std::vector<std::string>& names) {
  for (const std::string& other : globs_like(glob)) {
    if (const std::size_t count = count_matches(other, names); count != 0) {
      return fmt::format("`{} {}`, which matches {}", option, results::shell_word(other),
                         results::counted(count, "test"));
    }
  }
  return "";
}

std::string way_to_a_match(std::string_view option, const std::string& glob,
                           const std::vector<std::string>& names,
                           std::optional<generators::Suite> suite) {
  if (suite && option == "--filter" && is_generated_name(glob))
    return "The suite's sample leaves that test out; give its name with no --filter.";
  if (names_a_file(glob))
    return "It is matched against a test's name, not its file. Quote it, or the shell expands it.";
  if (const std::size_t at = glob.find_first_of(",| "); at != std::string::npos)
    return fmt::format("Give each glob a {} of its own.", option);
  const std::vector<std::string> shapes = generators::shapes_of_family(glob);
  const std::string better = better_glob(option, glob, names);
  if (!better.empty()) return fmt::format("A glob must match the whole name: try {}.", better);
  if (suite && !shapes.empty()) {
    return fmt::format("That is a family, and a name begins with one of its shapes: {}.",
                       one_of(shapes));
  }
  if (suite == generators::Suite::smoke && option == "--filter") {
    const std::string in_gate = better_glob(option, glob, names_in(generators::Suite::gate));
    if (!in_gate.empty()) return fmt::format("With `--suite gate`, try {}.", in_gate);
  }
  if (names.empty()) return "There is no test to match.";
  return fmt::format("A name looks like {}", names.front());
}

}  // namespace

bool matches_glob(const std::string& glob, const std::string& name) {
  return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

std::string guess_at_file(const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path given(path);
  if (const std::string stem = given.stem(); names_a_file(path) && is_generated_name(stem))
    return fmt::format(" A generated test has no file: give `{}` alone.", stem);
  std::error_code error;
  std::vector<std::string> neighbours;
  for (fs::directory_iterator entry(given.has_parent_path() ? given.parent_path() : ".", error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name == given.filename()) continue;
    if (names_a_file(name) || (!given.has_extension() && entry->is_directory(ignored))) {
      if (fs::path(name).stem() == given.stem())
        return fmt::format(" Did you mean `{}`?", (given.parent_path() / name).string());
      neighbours.push_back(name);
    }
  }
  std::ranges::sort(neighbours);
  // An extension is shared by all, so it must not make two names look alike.
  std::erase_if(neighbours, [&](const fs::path& each) {
    return close_words(given.stem().string(), {each.stem()}).empty();
  });
  const std::vector<std::string> close = close_words(given.filename().string(), neighbours);
  return close.empty()
             ? ""
             : fmt::format(" Did you mean `{}`?", (given.parent_path() / close.front()).string());
}

std::string no_such_test(const std::string& handle) {
  std::string missing = handle + ": no such file, folder or generated test";
  if (handle == "smoke" || handle == "gate" || handle == "full")
    return fmt::format("{}. A suite is chosen with `--suite {}`.", missing, handle);
  const bool is_path = handle.find('/') != std::string::npos;
  if (has_wildcard(handle) && !is_path) {
    return fmt::format("{}. A glob on names goes after --filter: `--filter {}`.", missing,
                       results::shell_word(handle));
  }
  if (const std::string guess = guess_at_file(handle); !guess.empty()) return missing + '.' + guess;
  if (is_path) return missing;
  if (handle.starts_with("random"))
    return missing + ". A random program is named `random.N`, as in random.7.";
  const std::string advice = generators::advice_on_name(handle);
  if (advice.empty()) return missing + " (`litmus gen --list` names those)";
  if (std::ranges::binary_search(generators::known_segments(), handle)) {
    return fmt::format("{}: {}\n  `litmus run --filter '{}.*'` runs a suite's tests of that shape.",
                       missing, advice, handle);
  }
  return fmt::format("{}: {}", missing, advice);
}

std::string advice_on_glob(std::string_view option, const std::string& glob,
                           const std::vector<std::string>& names,
                           std::optional<generators::Suite> suite) {
  return fmt::format("litmus: {} {} matches no test. {}", option, results::shell_word(glob),
                     way_to_a_match(option, glob, names, suite));
}

std::string advice_on_mutants(const std::string& glob, const std::vector<std::string>& names) {
  const std::string within = '*' + glob + '*';
  return fmt::format("no mutant matches {}; `litmus mutants --list` names them.{}", glob,
                     count_matches(within, names) == 0 ? did_you_mean(glob, names)
                                                       : fmt::format(" Did you mean `--mutant {}`?",
                                                                     results::shell_word(within)));
}

std::vector<std::string> names_in(generators::Suite suite) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view name) { names.emplace_back(name); };
  generators::for_each_name(suite, add);
  generators::for_each_shader_name(suite, add);
  return names;
}

}  // namespace litmus::harness
