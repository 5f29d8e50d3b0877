#include "tests/harness/nir/lower/bench.h"

#include <fmt/core.h>

namespace litmus::nir {

Bench::Bench() {
  dispatch.memories.push_back({.words = std::vector<std::uint32_t>(16)});
  dispatch.bindings.push_back({});
}

Lowered Bench::lower(const std::string& body) const {
  std::string text = "shader: MESA_SHADER_COMPUTE\n" + header +
                     "decl_function main () (entrypoint)\nimpl main {\nblock b0:\n";
  for (int i = 0; i < 10; ++i) text += fmt::format("32 %{0} = load_const (0x{0:08x})\n", i);
  for (int i = 0; i < 4; ++i) {
    text +=
        fmt::format("64 %1{} = load_const (0x{:016x})\n", i, operational::address_of(0) + 4 * i);
  }
  text += body + "\nblock b99:\n}\n";
  Lowered lowered = lower_shader(read_shader(text), form, machine, dispatch, busy);
  lowered.origins.clear();
  return lowered;
}

operational::Outcomes Bench::run(const std::string& body, std::size_t watched_words) const {
  operational::Question question;
  for (std::size_t word = 0; word < watched_words; ++word) {
    question.watched.push_back({.extent = {4 * word, 4}});
  }
  return operational::explore(lower(body).workload, question);
}

Endings Bench::endings(const std::string& body, std::size_t words) const {
  const operational::Outcomes outcomes = run(body, words);
  if (outcomes.has_fault()) return {};
  Endings endings;
  for (const operational::State& state : outcomes.states) {
    Words ending;
    for (const operational::Scalar& each : state)
      ending.push_back(each.is_exact() ? each.bits : ~0UL);
    endings.insert(ending);
  }
  return endings;
}

std::string Bench::refusal(const std::string& body) const {
  try {
    lower(body);
  } catch (const Unknown& unknown) {
    return unknown.what();
  }
  return {};
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace litmus::nir
