// What NVK puts in the constant banks that `ldc_nv` reads: its root table and the descriptor sets.
#pragma once

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

class ConstantBanks {
 public:
  // Chips from Turing on have a handle for a uniform buffer, where others have its address.
  ConstantBanks(Builder& builder, bool has_handles);

  std::uint64_t address_of(std::uint64_t bank);
  Register address_of_handle(Register handle);

 private:
  std::uint64_t root();
  std::uint64_t only_bound_table() const;

  Builder& builder_;
  bool has_handles_;
  std::vector<std::uint64_t> sets_;
  std::uint64_t root_ = 0;
};

}  // namespace litmus::nir
