#include "harness/script/read/glsl_macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "harness/script/read/glsl_text.h"
#include "harness/script/read/limits.h"

namespace litmus::script {
namespace {

using GlslTokens = std::vector<std::string_view>;

// Takes one line from the code, with those that a backslash joins to it.
GlslTokens take_line(std::string_view& code) {
  GlslTokens tokens;
  while (!code.empty() && code[0] != '\n') {
    const std::size_t blank = code.starts_with("\\\n") ? 2
                              : std::isspace(static_cast<unsigned char>(code[0])) != 0
                                  ? 1
                                  : code.size() - after_comment(code).size();
    const std::size_t word = std::ranges::find_if_not(code, is_word_character) - code.begin();
    if (blank == 0)
      tokens.push_back(code.substr(0, word != 0 ? word : code.starts_with("##") ? 2 : 1));
    code.remove_prefix(blank != 0 ? blank : tokens.back().size());
  }
  if (!code.empty()) code.remove_prefix(1);
  return tokens;
}

struct Macro {
  std::optional<GlslTokens> parameters;
  GlslTokens body;
  bool is_expanding = false;
};

class Expander {
 public:
  Expander(const SourceText& source, std::string_view code, const FindInclude& find_include)
      : file_(&source), place_(code), find_include_(find_include) {}

  // Of two definitions, as in the arms of an #if, the longer stays.
  void define(std::span<const std::string_view> line) {
    if (line.empty()) return;
    Macro macro;
    auto body = line.begin() + 1;
    if (line.size() > 1 && line[1] == "(" && line[1].begin() == line[0].end()) {
      const auto close = std::ranges::find(line, ")");
      if (close <= body || close == line.end()) return;
      std::erase(macro.parameters.emplace(body + 1, close), ",");
      body = close + 1;
    }
    macro.body.assign(body, line.end());
    Macro& known = macros_[line[0]];
    if (macro.body.size() >= known.body.size()) known = std::move(macro);
  }

  void read(const SourceText& file, std::string_view code, std::size_t depth) {
    GlslTokens text;
    while (!code.empty()) {
      const GlslTokens line = take_line(code);
      if (line.empty() || line[0] != "#") {
        text.insert(text.end(), line.begin(), line.end());
        continue;
      }
      count(file, std::exchange(text, {}));
      if (line.size() > 2) follow_directive(file, line, depth);
    }
    count(file, text);
  }

 private:
  void follow_directive(const SourceText& file, const GlslTokens& line, std::size_t depth) {
    if (line[1] == "define") return define(std::span(line).subspan(2));
    if (line[1] == "undef") return void(macros_.erase(line[2]));
    if (line[1] == "if" || line[1] == "elif" || line[1] == "line") return count(file, line);
    if (line[1] != "include" || depth == input_limits::nesting) return;
    const SourceText* found = find_include_({line[2].begin(), line.back().end()}, file);
    if (found != nullptr && included_.insert(found).second) read(*found, found->text(), depth + 1);
  }

  void count(const SourceText& file, const GlslTokens& text) {
    file_ = &file;
    std::size_t operators = 0;
    expand(text, 0, [&](std::string_view token) {
      if (std::string_view(";,{}").find(token[0]) != std::string_view::npos) operators = 0;
      if (std::string_view("+-*/%&|^<>=?~![").find(token[0]) != std::string_view::npos &&
          ++operators > input_limits::glsl_operators) {
        refuse(input_limits::glsl_operators, "operators in one expression");
      }
    });
  }

  [[noreturn]] void refuse(std::size_t most, std::string_view what) const {
    file_->fail(place_, fmt::format("expected at most {} {}", most, what));
  }

  void spend(std::size_t tokens) {
    tokens_ += tokens;
    if (tokens_ > input_limits::glsl_tokens)
      refuse(input_limits::glsl_tokens, "tokens while macros are expanded");
  }

  // What is still to be read, last first. An empty token ends the innermost open macro.
  struct Pending {
    GlslTokens tokens;
    std::vector<Macro*> open;

    bool has_next() {
      for (; !tokens.empty() && tokens.back().empty(); tokens.pop_back(), open.pop_back())
        open.back()->is_expanding = false;
      return !tokens.empty();
    }
    std::string_view take() {
      const std::string_view token = tokens.back();
      tokens.pop_back();
      return token;
    }
  };

  void expand(const GlslTokens& text, std::size_t depth,
              const std::function<void(std::string_view)>& emit) {
    Pending pending{{text.rbegin(), text.rend()}};
    while (pending.has_next()) {
      const std::string_view token = pending.take();
      if (depth == 0 && pending.open.empty()) place_ = token;
      const auto found = macros_.find(token);
      if (found == macros_.end() || found->second.is_expanding ||
          (found->second.parameters && !(pending.has_next() && pending.tokens.back() == "("))) {
        emit(token);
        continue;
      }
      if (depth + pending.open.size() >= input_limits::macro_nesting)
        refuse(input_limits::macro_nesting, "macros within each other");
      Macro& macro = found->second;
      const GlslTokens body = substituted(macro, pending, depth);
      macro.is_expanding = true;
      pending.open.push_back(&macro);
      pending.tokens.emplace_back();
      pending.tokens.insert(pending.tokens.end(), body.rbegin(), body.rend());
    }
  }

  std::vector<GlslTokens> take_arguments(Pending& pending) {
    std::vector<GlslTokens> arguments(1);
    pending.take();
    for (std::size_t brackets = 1; pending.has_next();) {
      spend(1);
      const std::string_view token = pending.take();
      if (token == "(") ++brackets;
      if (token == ")" && --brackets == 0) break;
      if (token == "," && brackets == 1) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(token);
      }
    }
    return arguments;
  }

  GlslTokens substituted(const Macro& macro, Pending& pending, std::size_t depth) {
    std::map<std::string_view, GlslTokens> values;
    if (macro.parameters) {
      const std::vector<GlslTokens> arguments = take_arguments(pending);
      for (std::size_t i = 0; i < std::min(arguments.size(), macro.parameters->size()); ++i) {
        GlslTokens& value = values[(*macro.parameters)[i]];
        expand(arguments[i], depth + 1, [&](std::string_view token) { value.push_back(token); });
      }
    }
    GlslTokens body;
    spend(macro.body.size());
    for (const std::string_view& written : macro.body) {
      const auto value = values.find(written);
      for (const std::string_view token : value == values.end()
                                              ? std::span(&written, 1)
                                              : std::span(std::as_const(value->second))) {
        if (value != values.end()) spend(1);
        body.push_back(token);
        if (body.size() < 3 || body[body.size() - 2] != "##") continue;
        body.resize(body.size() - 2);
        spend(body.back().size() + token.size());
        body.back() = pasted_.emplace_back(std::string(body.back()).append(token));
      }
    }
    return body;
  }

  const SourceText* file_;
  std::string_view place_;  // of the outermost token that is being read
  const FindInclude& find_include_;
  std::map<std::string_view, Macro> macros_;
  std::set<const SourceText*> included_;
  std::deque<std::string> pasted_;
  std::size_t tokens_ = 0;
};

}  // namespace

void check_expansion(const SourceText& source, std::string_view code,
                     const std::vector<std::string>& defines, const FindInclude& find_include) {
  Expander expander(source, code, find_include);
  for (std::string_view define : defines) {
    GlslTokens line = take_line(define);
    if (const auto equals = std::ranges::find(line, "="); equals != line.end()) line.erase(equals);
    expander.define(line);
  }
  expander.read(source, code, 0);
}

}  // namespace litmus::script
