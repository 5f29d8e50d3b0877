#include "litmus/control_flow.h"

#include <algorithm>

namespace litmus {

Comparison negated(Comparison comparison) {
  constexpr Comparison opposites[] = {Comparison::not_equal,     Comparison::equal,
                                      Comparison::greater_equal, Comparison::greater,
                                      Comparison::less_equal,    Comparison::less};
  return opposites[index(comparison)];
}

ControlFlow::ControlFlow(Code code) : code_(code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].opcode == Opcode::label) labels_.emplace(code[at].label, at);
  }
}

std::size_t ControlFlow::position_of(LabelId label) const {
  const auto found = labels_.find(label);
  return found == labels_.end() ? code_.size() : found->second;
}

std::size_t ControlFlow::target(std::size_t at) const {
  return code_[at].jumps() ? position_of(code_[at].label) : at;
}

Code ControlFlow::crossed_by(std::size_t at) const {
  return code_.first(std::max(at, target(at))).subspan(std::min(at, target(at)));
}

std::size_t ControlFlow::back_edges() const {
  std::size_t count = 0;
  for (std::size_t at = 0; at < code_.size(); ++at) count += target(at) < at ? 1 : 0;
  return count;
}

std::vector<bool> ControlFlow::reachable_from(std::size_t start) const {
  std::vector<bool> reached(code_.size());
  for (std::vector pending{start}; !pending.empty();) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (at == code_.size() || reached[at]) continue;
    reached[at] = true;
    pending.push_back(target(at));
    if (code_[at].opcode != Opcode::jump) pending.push_back(at + 1);
  }
  return reached;
}

std::vector<bool> ControlFlow::skippable() const {
  std::vector<bool> skipped(code_.size());
  for (std::size_t furthest = 0, at = 0; at < code_.size(); ++at) {
    skipped[at] = furthest > at;
    furthest = std::max(furthest, target(at));
  }
  return skipped;
}

std::vector<Code> ControlFlow::pieces() const {
  // The last position that a jump ties to each position.
  std::vector<std::size_t> tied(code_.size());
  for (std::size_t at = 0; at < code_.size(); ++at) {
    std::size_t& last = tied[std::min(at, target(at))];
    last = std::max({last, at, target(at)});
  }
  std::vector<Code> pieces;
  for (std::size_t begin = 0, last = 0, i = 0; i < code_.size(); ++i) {
    last = std::max(last, tied[i]);
    if (last > i) continue;
    pieces.push_back(code_.subspan(begin, i + 1 - begin));
    begin = i + 1;
  }
  return pieces;
}

}  // namespace litmus
