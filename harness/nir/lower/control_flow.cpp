// Blocks and phis, in the order of the text. A block that no step leads to is left out, so what a
// constant switches off is never refused.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "harness/nir/lower/builder.h"
#include "litmus/limits.h"

namespace litmus::nir {

using script::lowering::Label;

// One call of one function.
class Call {
 public:
  Call(Builder& builder, const Function& function)
      : builder_(builder), code_(builder.code), blocks_(function.blocks), end_(code_.label()) {
    code_.spend(blocks_.size() + function.value_count);
    for (std::size_t at = 0; at < blocks_.size(); ++at) places_.push_back({code_.label()});
    find_loops();
  }

  void lower() && {
    places_[0].is_reached = true;
    std::vector<std::size_t> headers;  // of this function's loops that are open
    for (; at_ < blocks_.size(); ++at_) {
      if (places_[at_].is_reached) {
        code_.bind(places_[at_].entry);
        if (at_ > 0) builder_.trailing_fences_.clear();
        if (places_[at_].last) {
          headers.push_back(at_);
          open_loop(places_[at_]);
        }
        lower_block(blocks_[at_]);
      }
      for (; !headers.empty() && places_[headers.back()].last == at_; headers.pop_back()) {
        close_loop(places_[headers.back()]);
      }
    }
    code_.bind(end_);
  }

 private:
  struct Place {
    Label entry{};
    bool is_reached = false;
    // Of a loop's header.
    std::optional<std::size_t> last;  // the loop's last block
    Label latch{};                    // after that block, where every edge back goes first
    Label again{};
    bool repeats = false;
  };

  struct Phi {
    Value joined;
    std::optional<Value> only;  // while every edge so far brings the same
  };

  // A loop runs from the target of an edge back to its last source, or to the end of a loop that
  // begins within it.
  void find_loops() {
    for (std::size_t at = 0; at < blocks_.size(); ++at) {
      const Exit& exit = blocks_[at].exit;
      const std::size_t count =
          exit.kind == Exit::Kind::branch ? 2 : (exit.kind == Exit::Kind::jump ? 1 : 0);
      for (const BlockId target : std::span(exit.targets).first(count)) {
        if (index(target) >= blocks_.size()) builder_.refuse("a jump has no target, after");
        if (index(target) <= at) places_[index(target)].last = at;
      }
    }
    std::vector<std::size_t> later;  // the headers of the outermost loops from here on, last first
    for (std::size_t at = blocks_.size(); at-- > 0;) {
      std::optional<std::size_t>& last = places_[at].last;
      if (!last) continue;
      for (; !later.empty() && later.back() <= *last; later.pop_back()) {
        last = std::max(last, places_[later.back()].last);
      }
      later.push_back(at);
    }
  }

  // Laps are counted in every loop, and tidy() drops the count where no barrier reads it.
  void open_loop(Place& header) {
    if (builder_.loops_.size() == limits::nesting) {
      throw LimitExceeded(fmt::format("loops are nested more than {} deep", limits::nesting));
    }
    header.latch = code_.label();
    header.again = code_.label();
    builder_.loops_.push_back({code_.variable(), code_.gatherings()});
    code_.copy(builder_.loops_.back().laps, operational::zero);
    code_.bind(header.again);
  }

  void close_loop(const Place& header) {
    const Builder::Loop loop = builder_.loops_.back();
    builder_.loops_.pop_back();
    if (!header.repeats) return;
    code_.bind(header.latch);
    code_.copy(loop.laps, builder_.add(loop.laps, builder_.constant(1)));
    // Lanes that went on early wait here, or they would meet the others a lap apart.
    if (code_.gatherings() > loop.gatherings_before) {
      code_.append({.kind = operational::Step::Kind::collective});
    }
    code_.jump(header.again);
  }

  void lower_block(const Block& block) {
    for (const Instruction& instruction : block.instructions) {
      builder_.move_to(instruction);
      if (instruction.kind != Instruction::Kind::phi) {
        builder_.lower(instruction);
        continue;
      }
      const auto phi = phis_.find(builder_.result().id);
      if (phi == phis_.end()) builder_.refuse("no edge leads to a phi");
      const bool is_plain = phi->second.only && !places_[at_].last;
      const Value& value = is_plain ? *phi->second.only : phi->second.joined;
      builder_.define(value.components, value.note);
    }
    switch (block.exit.kind) {
      case Exit::Kind::jump: return go_to(block.exit.targets[0]);
      case Exit::Kind::branch: return branch(block.exit);
      case Exit::Kind::leave_function: return code_.jump(end_);
      case Exit::Kind::halt: return code_.append({.kind = operational::Step::Kind::end});
    }
  }

  // Each edge has its own copies for the phis.
  void branch(const Exit& exit) {
    const Register condition = builder_.value_of(exit.condition).components[0];
    if (const auto known = code_.known(condition)) return go_to(exit.targets[*known != 0 ? 0 : 1]);
    const Label taken = code_.label();
    code_.branch(condition, taken);
    go_to(exit.targets[1]);
    code_.bind(taken);
    go_to(exit.targets[0]);
  }

  void go_to(BlockId target) {
    copy_to_phis(blocks_[index(target)]);
    Place& place = places_[index(target)];
    if (index(target) > at_) {
      place.is_reached = true;
      return code_.jump(place.entry);
    }
    if (!place.is_reached) builder_.refuse("a loop is entered past its header, after");
    place.repeats = true;
    code_.jump(place.latch);
  }

  // All at once, as one phi may be another's source.
  void copy_to_phis(const Block& block) {
    std::vector<std::pair<Register, Register>> copies;  // to, from
    for (const Instruction& instruction : block.instructions) {
      if (instruction.kind != Instruction::Kind::phi || !instruction.result) break;
      code_.spend(instruction.sources.size());
      const auto source = std::ranges::find(instruction.sources, BlockId(at_), &Source::from);
      if (source == instruction.sources.end()) {
        throw Unknown("a phi lacks a source for one of its edges", instruction.line);
      }
      const Value value = builder_.value_of(*source);
      const auto [found, is_new] = phis_.try_emplace(instruction.result->id, Phi{value, value});
      Phi& phi = found->second;
      if (is_new) {
        for (Register& each : phi.joined.components) each = code_.variable();
      }
      if (value.components.size() != phi.joined.components.size()) {
        throw Unknown("a phi's sources differ in size", instruction.line);
      }
      if (phi.only && phi.only->components != value.components) phi.only.reset();
      if (phi.joined.note == 0) phi.joined.note = value.note;
      for (std::size_t i = 0; i < value.components.size(); ++i) {
        copies.emplace_back(phi.joined.components[i], value.components[i]);
      }
    }
    code_.spend(copies.size() * copies.size() / 16);
    for (auto copy = copies.begin(); copy != copies.end(); ++copy) {
      if (std::ranges::count(copies.begin(), copy, copy->second,
                             &std::pair<Register, Register>::first) != 0) {
        copy->second = code_.append_with_result({.operands = {copy->second}});
      }
    }
    for (const auto& [to, from] : copies) code_.copy(to, from);
  }

  Builder& builder_;
  script::lowering::CodeBuilder& code_;
  std::span<const Block> blocks_;
  Label end_;
  std::vector<Place> places_;
  std::unordered_map<ValueId, Phi> phis_;
  std::size_t at_ = 0;
};

void Builder::call(const Function& function, std::vector<Value> arguments) {
  if (function.blocks.empty()) refuse("a function has no body");
  std::size_t depth = 0;
  for (const Frame* each = frame_; each != nullptr; each = each->caller) ++depth;
  if (depth > limits::nesting) {
    throw LimitExceeded(fmt::format("calls are nested more than {} deep", limits::nesting));
  }
  Call call(*this, function);
  Frame frame{&function, std::move(arguments), std::vector<Value>(function.value_count), frame_};
  const Instruction* const instruction = instruction_;
  const std::uint64_t attributes_read = attributes_read_;
  const std::uint32_t origin = code.origin();
  frame_ = &frame;
  std::move(call).lower();
  frame_ = frame.caller;
  instruction_ = instruction;
  attributes_read_ = attributes_read;
  code.set_origin(origin);
}

}  // namespace litmus::nir
