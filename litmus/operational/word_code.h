// A dispatch's code and memory, step for step in the form of the axiomatic search.
#pragma once

#include "litmus/operational/scalar_table.h"

namespace litmus::operational {

struct WordCode {
  // These origins mark two kinds of fence that order nothing. An invocation that can reach the
  // first cannot be put in this form. The second stands before a subgroup operation, whose step it
  // has as its `barrier`, and which is computed as if no other lane took part.
  static constexpr std::uint32_t inexpressible = ~std::uint32_t{0};
  static constexpr std::uint32_t collective = inexpressible - 1;

  model::Agent agent;  // its registers begin with the code's own
  std::vector<Value> memory;
  std::vector<std::uint32_t> first_words;  // by object. Workgroup 0's come after all the others
  std::uint32_t workgroup_words = 0;
};

WordCode to_words(const Workload& workload, ScalarTable& table);

}  // namespace litmus::operational
