// Builds a dispatch's code step by step, and folds what is constant.
#pragma once

#include <map>

#include "harness/script/arithmetic/arithmetic.h"

namespace litmus::script::lowering {

using operational::Scalar;
using operational::Step;
using Registers = std::vector<Register>;

inline constexpr Scalar undefined{0, operational::any_value};

enum class Label : std::uint32_t {};

constexpr Register operator+(Register first, std::uint64_t count) {
  return Register(index(first) + count);
}

// Throws LimitExceeded.
class CodeBuilder final : public Emitter {
 public:
  CodeBuilder();

  Register constant(Scalar value) override;
  Register compute(operational::Function function, Register a, Register b = operational::zero,
                   Register c = operational::zero) override;
  Register select(Register condition, Register if_true, Register if_false) override;
  Register collective(operational::Collective collective, Register a,
                      Register b = operational::zero) override;

  Register number(std::uint64_t bits) { return constant({bits}); }
  // The bits of a constant that is exact.
  std::optional<std::uint64_t> known(Register value) const;
  Scalar initial(Register value) const { return code_.registers[index(value)]; }

  // Registers that are made one after another lie next to each other.
  Register variable(Scalar initial = {});
  void copy(Register to, Register from);
  void append(Step step);
  Register append_with_result(Step step);

  Label label();
  void bind(Label label) { labels_[index(label)] = code_.steps.size(); }
  void jump(Label label);
  void branch(Register condition, Label label);

  // Of the steps from here on.
  void set_origin(std::uint32_t origin) { origin_ = origin; }
  std::uint32_t origin() const { return origin_; }
  // How many steps so far gather a subgroup's lanes.
  std::size_t gatherings() const { return gatherings_; }
  // Counts work that makes no step, in scalars, so that every module is lowered or refused quickly.
  void spend(std::uint64_t work);

  operational::Code finish() &&;

 private:
  operational::Code code_;
  std::vector<bool> is_constant_;
  std::map<Scalar, Register> constants_;
  std::vector<operational::StepId> labels_;
  std::uint32_t origin_ = 0;
  std::size_t gatherings_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace litmus::script::lowering
