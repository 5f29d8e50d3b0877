// Linear scan. An instruction writes only its active lanes, and a lane runs the blocks in order, so
// a register is free outside the span from its first mention to its last. One that is set before a
// loop and used in it must last to the loop's end.
#include <algorithm>
#include <array>

#include "compiler/backend/machine.h"
#include "compiler/limits.h"

namespace litmus::compiler {
namespace {

struct Span {
  std::size_t first = 0;  // 0 if never mentioned
  std::size_t last = 0;
};

std::vector<Span> find_spans(const MachineShader& shader) {
  std::vector<Span> spans(shader.virtual_words.size());
  std::vector<std::size_t> block_starts;
  std::size_t now = 0;
  for (const MachineBlock& block : shader.blocks) {
    block_starts.push_back(now + 1);
    const std::size_t block_end = now + block.instructions.size();
    for (const agx::Instruction& in : block.instructions) {
      ++now;
      for_each_register(in, [&](const agx::Operand& operand, Word) {
        Span& span = spans[operand.value / virtual_halves];
        // Reusing the register of a result that nothing reads would force a wait for it.
        const bool arrives_late = &operand == &in.dest && is_asynchronous(in);
        span = {span.first == 0 ? now : span.first, arrives_late ? block_end : now};
      });
    }
    if (!block.repeats_from) continue;
    const std::size_t loop_start = block_starts[*block.repeats_from];
    for (Span& span : spans) {
      if (span.first < loop_start && span.last >= loop_start) span.last = now;
    }
  }
  return spans;
}

using BusyUntil = std::array<std::size_t, max_registers.most>;  // for each register

// The lowest run that is free. It may be what the first instruction of the span reads last.
Word take(BusyUntil& file, Span span, Word words) {
  for (Word first = 0;; first += words) {
    max_registers.check(first + words);
    const auto run = file.begin() + first;
    if (std::all_of(run, run + words, [&](std::size_t until) { return until <= span.first; })) {
      std::fill_n(run, words, span.last);
      return first;
    }
  }
}

}  // namespace

void allocate_registers(MachineShader& shader) {
  const std::vector<Span> spans = find_spans(shader);
  std::vector<std::optional<Word>> assigned(spans.size());
  assigned[0] = 0;
  BusyUntil file{~std::size_t{0}};  // r0 is never free
  for (MachineBlock& block : shader.blocks) {
    for (agx::Instruction& in : block.instructions) {
      for_each_register(in, [&](agx::Operand& operand, Word) {
        const Word id = operand.value / virtual_halves;
        if (!assigned[id]) assigned[id] = take(file, spans[id], shader.virtual_words[id]);
        operand.value = 2 * *assigned[id] + operand.value % virtual_halves;
      });
    }
  }
  shader.virtual_words.clear();
}

}  // namespace litmus::compiler
