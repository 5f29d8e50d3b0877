#include "results/cause_text.h"

#include <re2/re2.h>

#include <span>

#include "results/text.h"

namespace litmus::results {
namespace {

constexpr std::size_t most_bytes_read = 2000;
constexpr std::size_t longest_general_reason = 240;

struct Rewrite {
  RE2 pattern;
  const char* replacement;
};

std::string rewritten(std::string text, std::span<const Rewrite> rewrites) {
  for (const auto& [pattern, replacement] : rewrites)
    RE2::GlobalReplace(&text, pattern, replacement);
  return text;
}

}  // namespace

std::string without_names(std::string_view symptom) {
  static const Rewrite rewrites[] = {
      {R"((load|store|read-modify-write) of [^ ,(]+(?:\([^)]*\))?)", R"(\1)"},
      {R"((?:P|invocation )\d+'s )", "a "},
      {R"((?:P|invocation )\d+ )", "a thread "},
      {R"(\ba (atomic|image))", R"(an \1)"},
      {R"(\bits (atomic|load|store|read-))", R"(a later \1)"},
  };
  return rewritten(std::string(symptom), rewrites);
}

std::string kind_of_symptom(std::string_view symptom) {
  static const Rewrite rewrites[] = {
      {"^an atomic (load|store)", R"(a \1)"},
      {"^an (?:atomic )?image (?:load|store|read-modify-write)", "an image access"},
      {"a later (?:atomic )?(?:load|store|read-modify-write)", "a later one"},
      {"(?:available|visible)$", "available or visible"},
      {"(read-modify-write) (?:is gone|has become .*)",
       R"(\1 is gone, or has become a load or a store)"},
  };
  // What deletes a load is seldom what deletes a store.
  static const Rewrite any_access[] = {
      {R"(\ban? (?:atomic )?(?:load|store|read-modify-write))", "an access"}};
  const std::string text = rewritten(without_names(symptom), rewrites);
  return text.find("is gone") != std::string::npos ? text : rewritten(text, any_access);
}

std::string general_reason(const TestResult& result) {
  static const Rewrite rewrites[] = {
      {"(?s)(no such file, folder or generated test).*", R"(\1)"},  // the rest is advice
      {"`[^`]*`", "`...`"},
      {R"("[^"\n]*")", R"("...")"},
      {R"((^|[\s(\[])'[^'\n]*')", R"(\1'...')"},
      {R"([^\s'"`(]*/[^\s'"`:,)]+)", "FILE"},
      {R"(FILE(?::\d+)+)", "FILE"},
      {R"((?:[\w:\[\]]+=-?\d+ ?)+(?:, and \d+ more)?)", "VALUES "},
      {R"(%\w+)", "%ID"},
      {R"(\b(P|r|LC|_)\d+\b)", R"(\1N)"},
      {R"(\b(?:0x[[:xdigit:]]+|\d+(?:[.,]\d+)*)\b)", "N"},
      {R"(\s+)", " "},
      {"^ | $", ""},
  };
  std::string text = printable(result.reason.substr(0, most_bytes_read));
  // A file may be named without a folder. A short name of a test may also be a word.
  if (!result.file.empty())
    RE2::GlobalReplace(&text, RE2::QuoteMeta(printable(result.file)), "FILE");
  if (result.name.find('.') != std::string::npos)
    RE2::GlobalReplace(&text, RE2::QuoteMeta(printable(result.name)), "NAME");
  text = rewritten(std::move(text), rewrites);
  if (text.size() <= longest_general_reason) return text;
  return printable(text.substr(
             0, std::min(text.rfind(' ', longest_general_reason), longest_general_reason))) +
         " ...";
}

std::string describe_finding(const TestResult& failure) {
  using enum Finding::Kind;
  const bool is_outcome = failure.reason.starts_with("forbidden outcome") ||
                          failure.reason.find("a new outcome") != std::string::npos;
  switch (failure.finding ? failure.finding->kind : is_outcome ? forbidden_outcome : no_answer) {
    case forbidden_outcome: return "a forbidden outcome";
    case race: return "a data race";
    case hang: return "an execution that never ends";
    case deadlock: return "a deadlock";
    case divergent_barrier: return "a control barrier that only some invocations reach";
    case stray_access: return "an access outside its memory";
    case missing_wait: return "a missing wait";
    case false_claim: return "a claim that does not hold";
    case false_expectation: return "an expectation that does not hold";
    case unreachable: return "unreachable code that is reached";
    case unwritten_memory: return "a result that depends on memory never written";
    default: return general_reason(failure);
  }
}

}  // namespace litmus::results
