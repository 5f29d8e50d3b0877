// An invocation's own variable, as registers that lie side by side.
#pragma once

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

class RegisterArray {
 public:
  RegisterArray() = default;
  // Those past `initial` start undefined.
  RegisterArray(Builder& builder, std::uint64_t length,
                std::span<const std::uint64_t> initial = {});

  Registers load(Builder& builder, Register at, std::uint64_t count) const;
  void store(Builder& builder, Register at, const Registers& values,
             std::uint32_t mask = ~0U) const;

 private:
  Register first_{};
  std::uint32_t length_ = 0;
};

}  // namespace litmus::nir
