#include "generators/suite/suite.h"

#include "generators/suite/names.h"

namespace litmus::generators {
namespace suite {

const std::vector<Family>& families() {
  static const std::vector<Family> all{cycle_family(),
                                       coherence_family(),
                                       one_thread_family(),
                                       atomicity_family(),
                                       release_sequence_family(),
                                       chain_family(),
                                       barrier_family(),
                                       lock_family(),
                                       dataflow_family(),
                                       dead_store_family(),
                                       paired_family(),
                                       helper_family(),
                                       fragment_family(),
                                       opencl_family(),
                                       glsl450_family(),
                                       typed_family(),
                                       heap_family(),
                                       vertex_family(),
                                       padding_family(),
                                       failed_exchange_family(),
                                       operations_family(),
                                       ordered_operations_family(),
                                       counter_family(),
                                       kernel_atomicity_family(),
                                       kernel_lock_family(),
                                       kernel_failed_exchange_family(),
                                       kernel_operations_family(),
                                       kernel_ordered_operations_family()};
  return all;
}

}  // namespace suite

void for_each_name(Suite suite, const std::function<void(std::string_view)>& visit) {
  for (const suite::Family& family : suite::families()) suite::list_family(family, suite, visit);
}

std::optional<Generated> generate(std::string_view name) {
  const std::optional<suite::Member> member = suite::parse_name(name);
  if (!member) return std::nullopt;
  const auto& [family, choice] = *member;

  suite::TestBuilder program(choice);
  family->build(choice, program);
  Generated generated{.test = std::move(program).finish(std::string(name)),
                      .is_twin = suite::is_twin(*family, choice),
                      .axes = suite::coordinates_of(*member)};

  const std::optional<suite::Choice> twin = suite::twin_of(*family, choice);
  if (twin && !generated.is_twin) generated.twin = suite::spell(*family, *twin);
  return generated;
}

}  // namespace litmus::generators
