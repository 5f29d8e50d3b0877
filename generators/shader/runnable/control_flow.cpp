#include "generators/shader/runnable/control_flow.h"

#include <algorithm>

namespace litmus::generators {

Comparison negated(Comparison comparison) {
  constexpr Comparison opposites[] = {Comparison::not_equal,     Comparison::equal,
                                      Comparison::greater_equal, Comparison::greater,
                                      Comparison::less_equal,    Comparison::less};
  return opposites[index(comparison)];
}

std::size_t position_of(Code code, LabelId label) {
  const auto defines = [&](const Instruction& each) {
    return each.opcode == Opcode::label && each.label == label;
  };
  return std::ranges::find_if(code, defines) - code.begin();
}

bool jumps_back(Code code, std::size_t at) {
  return code[at].jumps() && position_of(code, code[at].label) < at;
}

bool has_loop(Code code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (jumps_back(code, i)) return true;
  }
  return false;
}

std::vector<Code> split_into_pieces(Code code) {
  // The last position that a jump ties to each position.
  std::vector<std::size_t> tied(code.size());
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!code[i].jumps()) continue;
    const std::size_t target = position_of(code, code[i].label);
    std::size_t& last = tied[std::min(i, target)];
    last = std::max({last, i, target});
  }
  std::vector<Code> pieces;
  for (std::size_t begin = 0, last = 0, i = 0; i < code.size(); ++i) {
    last = std::max(last, tied[i]);
    if (last > i) continue;
    pieces.push_back(code.subspan(begin, i + 1 - begin));
    begin = i + 1;
  }
  return pieces;
}

}  // namespace litmus::generators
